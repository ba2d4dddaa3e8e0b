/* A query's answer as one profile. Streams of one shape make a group, which becomes a profile, and
 * groups merge as files do. Within a group, streams whose kept tags are equal make a class, which
 * is added up by sample id before any stack is looked at. */
#include "history/query.h"

#include "base/sort.h"
#include "base/varint.h"
#include "history/batches.h"
#include "history/export.h"
#include "model/merge.h"

typedef struct member {
    const fsvg_stream *stream;
    fsvg_tags tags; /* those that are kept */
    uint32_t group, class;
} member;

typedef struct merger {
    const fsvg_query *query;
    const fsvg_reading *reading;
    fsvg_batches *batches; /* NULL unless runs are told apart */
    fsvg_arena arena, group_arena;
    fsvg_profile group;
    fsvg_exporter exporter;
    fsvg_piece_facts facts;
    member *members;
    uint32_t *order; /* of the members, by group and class */
    const member *current;
    size_t run; /* of the pieces in the sum */
} merger;

static bool is_kept(const fsvg_reading *reading, fsvg_str key)
{
    for (size_t i = 0; reading->tags && i < reading->tags->len; i++) {
        if (fsvg_str_equal(reading->tags->items[i], key))
            return true;
    }
    return !reading->tags;
}

static fsvg_status classify(merger *m, member *one, fsvg_intern *groups, fsvg_intern *classes)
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
    return fsvg_intern_add(&m->arena, classes, key, &one->class);
}

static int by_group_and_class(const void *context, uint32_t a, uint32_t b)
{
    const member *members = context;
    return FSVG_COMPARE(fsvg_pair(members[a].group, members[a].class),
                        fsvg_pair(members[b].group, members[b].class));
}

static fsvg_status arrange(merger *m)
{
    const fsvg_streams *streams = &m->query->streams;
    FSVG_TRY(FSVG_ALLOC(&m->arena, m->members, streams->len));
    FSVG_TRY(FSVG_ALLOC(&m->arena, m->order, streams->len));
    fsvg_intern groups = {0}, classes = {0};
    for (uint32_t i = 0; i < streams->len; i++) {
        m->order[i] = i;
        m->members[i].stream = &streams->items[i];
        FSVG_TRY(classify(m, &m->members[i], &groups, &classes));
    }
    return fsvg_sort_ids(m->order, streams->len, by_group_and_class, m->members);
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

/* Ends the sum, and labels the pieces that follow. */
static fsvg_status turn_to(merger *m, const member *one, size_t run)
{
    FSVG_TRY(export_sum(m));
    m->current = one;
    m->run = run;
    FSVG_TRY(fsvg_export_tags(&m->exporter, &one->tags));
    return m->batches ? fsvg_label_run(m->exporter.profile, run, &m->exporter.tags) : FSVG_OK;
}

static fsvg_status take_piece(void *context, const fsvg_piece *piece, int64_t time)
{
    merger *m = context;
    FSVG_TRY(fsvg_piece_facts_add(&m->facts, &piece->facts, &m->arena));
    size_t run = m->batches ? fsvg_batches_deal(m->batches, piece, time) : 0;
    if (run != m->run)
        FSVG_TRY(turn_to(m, m->current, run));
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
    m->exporter = (fsvg_exporter){&m->query->history->dictionary,
                                  head->stream,
                                  profile,
                                  &m->group_arena,
                                  m->reading->id_key,
                                  .keeps_lines = m->reading->keeps_lines};
    FSVG_TRY(fsvg_export_start(&m->exporter));
    FSVG_TRY(start_sum(m));

    int64_t longest = m->batches ? m->batches->longest : FSVG_END_OF_TIME;
    fsvg_scan scan = {FSVG_ALL_TIME, m->reading->keeps_order ? 0 : longest, take_piece, m};
    for (m->current = NULL; *next < m->query->streams.len; ++*next) {
        const member *one = &m->members[m->order[*next]];
        if (one->group != head->group)
            break;
        if (!m->current || one->class != m->current->class)
            FSVG_TRY(turn_to(m, one, 0));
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

static fsvg_status add_facts(const merger *m, fsvg_profile *profile)
{
    const fsvg_piece_facts *facts = &m->facts;
    profile->recorded_at = m->query->extent.since;
    profile->duration = facts->duration;
    profile->truncated_samples = facts->truncated_samples;
    for (size_t i = 0; i < facts->note_count; i++)
        FSVG_TRY(fsvg_profile_note(profile, "%.*s", FSVG_SPREAD(facts->notes[i])));
    const int64_t counts[] = {facts->profiles, facts->profiles};
    for (size_t i = 0; i < profile->metrics.len && !m->batches; i++) {
        if (profile->metrics.items[i].is_gauge)
            fsvg_take_means(profile, &profile->metrics.items[i], counts);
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

static fsvg_status read_all(const fsvg_query *query, fsvg_reading *reading, fsvg_batches *batches,
                            fsvg_profile *profile)
{
    *profile = (fsvg_profile){0};
    merger m = {.query = query, .reading = reading, .batches = batches};
    fsvg_status status = merge_all(&m, profile);
    reading->profiles = m.facts.profiles;
    fsvg_profile_release(&m.group);
    fsvg_arena_free(&m.group_arena);
    fsvg_arena_free(&m.arena);
    return status;
}

fsvg_status fsvg_query_read(const fsvg_query *query, fsvg_reading *reading, fsvg_profile *profile)
{
    return read_all(query, reading, NULL, profile);
}

static bool has_empty_run(const fsvg_side_runs *runs)
{
    for (size_t i = 0; i < runs->len; i++) {
        if (runs->profiles[i] == 0)
            return true;
    }
    return false;
}

static fsvg_status read_runs(const fsvg_query *query, fsvg_reading *reading, size_t most,
                             fsvg_arena *arena, fsvg_batches *batches, fsvg_profile *profile)
{
    FSVG_TRY(fsvg_batches_plan(query, most, arena, batches));
    FSVG_TRY(read_all(query, reading, batches, profile));
    if (!has_empty_run(&batches->runs))
        return FSVG_OK;
    /* Buckets fell badly; single profiles always deal evenly. */
    fsvg_profile_release(profile);
    FSVG_TRY(fsvg_batches_plan(query, most, arena, batches));
    batches->longest = 0;
    FSVG_TRY(read_all(query, reading, batches, profile));
    return has_empty_run(&batches->runs)
               ? fsvg_database_damaged(&query->history->db, "a profile is invalid")
               : FSVG_OK;
}

fsvg_status fsvg_query_read_runs(const fsvg_query *query, fsvg_reading *reading, size_t most,
                                 fsvg_profile *profile, fsvg_side_runs *runs)
{
    fsvg_arena arena = {0};
    fsvg_batches batches = {0};
    *profile = (fsvg_profile){0};
    fsvg_status status = read_runs(query, reading, most, &arena, &batches, profile);
    *runs = batches.runs;
    fsvg_arena_free(&arena);
    return status;
}
