/* A query's answer as one profile. Streams of one shape make a group, which becomes a profile, and
 * groups merge as files do. Within a group, streams whose kept tags are equal make a run, which is
 * added up by sample id before any stack is looked at. */
#include "history/query.h"

#include "base/sort.h"
#include "base/varint.h"
#include "history/export.h"
#include "model/merge.h"

__extension__ typedef __int128 wide;

typedef struct member {
    const fsvg_stream *stream;
    fsvg_tags tags; /* those that are kept */
    uint32_t group, run;
} member;

typedef struct merger {
    const fsvg_query *query;
    const fsvg_reading *reading;
    fsvg_arena arena, group_arena;
    fsvg_profile group;
    fsvg_exporter exporter;
    fsvg_piece_facts facts;
    member *members;
    uint32_t *order; /* of the members, by group and run */
} merger;

static bool is_kept(const fsvg_reading *reading, fsvg_str key)
{
    for (size_t i = 0; reading->tags && i < reading->tags->len; i++) {
        if (fsvg_str_equal(reading->tags->items[i], key))
            return true;
    }
    return !reading->tags;
}

static fsvg_status classify(merger *m, member *one, fsvg_intern *groups, fsvg_intern *runs)
{
    const fsvg_stream *stream = one->stream;
    for (size_t i = 0; i < stream->tags.len; i++) {
        if (is_kept(m->reading, stream->tags.items[i].key))
            FSVG_TRY(FSVG_PUSH(&m->arena, one->tags, stream->tags.items[i]));
    }
    fsvg_output out = fsvg_output_to_memory(&m->arena);
    fsvg_put_varint(&out, fsvg_stream_metric(stream, m->query->metric));
    fsvg_put_str(&out, stream->shape);
    fsvg_str key;
    FSVG_TRY(fsvg_output_text(&out, &key));
    FSVG_TRY(fsvg_intern_add(&m->arena, groups, key, &one->group));
    FSVG_RELEASE(&m->arena, out.pending);
    FSVG_TRY(fsvg_tags_encode(&one->tags, &m->arena, &key));
    return fsvg_intern_add(&m->arena, runs, key, &one->run);
}

static int by_group_and_run(const void *context, uint32_t a, uint32_t b)
{
    const member *members = context;
    return FSVG_COMPARE(fsvg_pair(members[a].group, members[a].run),
                        fsvg_pair(members[b].group, members[b].run));
}

static fsvg_status arrange(merger *m)
{
    const fsvg_streams *streams = &m->query->streams;
    FSVG_TRY(FSVG_ALLOC(&m->arena, m->members, streams->len));
    FSVG_TRY(FSVG_ALLOC(&m->arena, m->order, streams->len));
    fsvg_intern groups = {0}, runs = {0};
    for (uint32_t i = 0; i < streams->len; i++) {
        m->order[i] = i;
        m->members[i].stream = &streams->items[i];
        FSVG_TRY(classify(m, &m->members[i], &groups, &runs));
    }
    return fsvg_sort_ids(m->order, streams->len, by_group_and_run, m->members);
}

static fsvg_status start_sum(merger *m)
{
    return fsvg_sum_start(&m->query->history->sum, fsvg_query_sample_count(m->query),
                          m->exporter.shape->metrics.len);
}

static fsvg_status export_sum(merger *m)
{
    fsvg_sum *sum = &m->query->history->sum;
    FSVG_TRY(fsvg_sum_finish(sum));
    FSVG_TRY(fsvg_export_piece(&m->exporter, &sum->result, FSVG_NO_TIME));
    return start_sum(m);
}

static fsvg_status take_piece(void *context, const fsvg_piece *piece, int64_t time)
{
    merger *m = context;
    fsvg_piece_facts facts = piece->facts;
    if (piece->samples.len == 0) /* its notes are about samples that a filter removed */
        facts.note_count = 0;
    FSVG_TRY(fsvg_piece_facts_add(&m->facts, &facts, &m->arena));
    if (m->reading->keeps_order)
        return fsvg_export_piece(&m->exporter, piece, time);
    fsvg_sum *sum = &m->query->history->sum;
    fsvg_status status = fsvg_sum_add(sum, piece);
    if (status != FSVG_ERR_OVERFLOW)
        return status;
    /* The profile can make room by giving up decimals. */
    FSVG_TRY(export_sum(m));
    return fsvg_sum_add(sum, piece);
}

/* Reads the group that starts at `*next` in the order, and moves past it. */
static fsvg_status read_group(merger *m, size_t *next, fsvg_profile *profile)
{
    const member *head = &m->members[m->order[*next]];
    FSVG_TRY(fsvg_profile_init(profile));
    profile->metric = fsvg_stream_metric(head->stream, m->query->metric);
    profile->timing = m->reading->keeps_order ? FSVG_TIMING_INSTANTS : FSVG_TIMING_NONE;
    fsvg_arena_free(&m->group_arena);
    m->exporter = (fsvg_exporter){&m->query->history->dictionary, head->stream, profile,
                                  &m->group_arena, .id_key = m->reading->id_key};
    FSVG_TRY(fsvg_export_start(&m->exporter));
    FSVG_TRY(start_sum(m));

    fsvg_scan scan = {FSVG_ALL_TIME, m->reading->keeps_order, take_piece, m};
    for (uint32_t run = FSVG_NONE; *next < m->query->streams.len; ++*next) {
        const member *one = &m->members[m->order[*next]];
        if (one->group != head->group)
            break;
        if (one->run != run) {
            FSVG_TRY(export_sum(m));
            FSVG_TRY(fsvg_export_tags(&m->exporter, &one->tags));
            run = one->run;
        }
        FSVG_TRY(fsvg_query_scan(m->query, one->stream, &scan));
    }
    return export_sum(m);
}

static fsvg_status merge_group(merger *m, fsvg_profile *profile)
{
    fsvg_error *err = m->query->history->db.err;
    fsvg_status status = fsvg_profile_merge(profile, &m->group, err);
    if (status != FSVG_ERR_USAGE)
        return status;
    const fsvg_metric *some = fsvg_shown_metric(profile), *others = fsvg_shown_metric(&m->group);
    return fsvg_fail(err, status,
                     "the units differ: some of these profiles measure %s in %s, and others %s in "
                     "%s; choose between them with --metric or --where",
                     some->name, some->unit, others->name, others->unit);
}

static int64_t divide_all(fsvg_int64s *weights, int64_t factor, int64_t divisor)
{
    int64_t sum = 0;
    for (size_t i = 0; i < weights->len; i++) {
        weights->items[i] = (int64_t)(((wide)weights->items[i] * factor + divisor / 2) / divisor);
        sum += weights->items[i];
    }
    return sum;
}

/* Keeps enough decimals to give three figures of the smallest weight, so that none vanishes. */
static void take_mean(fsvg_metric *metric, int64_t count)
{
    int64_t factor = 1;
    while (metric->scale < FSVG_MAX_SCALE && factor / 100 < count &&
           (wide)metric->sum * factor / count < INT64_MAX / 20) {
        factor *= 10;
        metric->scale++;
    }
    metric->sum = divide_all(&metric->by_sample, factor, count);
    divide_all(&metric->by_event, factor, count);
}

static fsvg_status add_facts(const merger *m, fsvg_profile *profile)
{
    const fsvg_piece_facts *facts = &m->facts;
    profile->recorded_at = m->query->extent.since;
    profile->duration = facts->duration;
    profile->truncated_samples = facts->truncated_samples;
    for (size_t i = 0; i < facts->note_count; i++)
        FSVG_TRY(fsvg_profile_note(profile, "%.*s", FSVG_SPREAD(facts->notes[i])));
    for (size_t i = 0; i < profile->metrics.len && facts->profiles > 1; i++) {
        if (profile->metrics.items[i].is_gauge)
            take_mean(&profile->metrics.items[i], facts->profiles);
    }
    return FSVG_OK;
}

static fsvg_status merge_all(merger *m, fsvg_profile *profile)
{
    FSVG_TRY(arrange(m));
    size_t next = 0;
    FSVG_TRY(read_group(m, &next, profile));
    while (next < m->query->streams.len) {
        FSVG_TRY(read_group(m, &next, &m->group));
        FSVG_TRY(merge_group(m, profile));
        fsvg_profile_release(&m->group);
    }
    return add_facts(m, profile);
}

fsvg_status fsvg_query_read(const fsvg_query *query, fsvg_reading *reading, fsvg_profile *profile)
{
    *profile = (fsvg_profile){0};
    merger m = {.query = query, .reading = reading};
    fsvg_status status = merge_all(&m, profile);
    reading->profiles = m.facts.profiles;
    fsvg_profile_release(&m.group);
    fsvg_arena_free(&m.group_arena);
    fsvg_arena_free(&m.arena);
    return status;
}
