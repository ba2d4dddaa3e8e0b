/* Selecting once for each column would cost as much as that many queries. Instead the selection is
 * applied once, to a profile whose samples are labelled with their ids. That tells which ids stay
 * and in which function they end, and the columns are then plain sums over pieces. */
#include "job/history/trends.h"

#include "analyze/profile/functions.h"
#include "base/sort.h"

#include <math.h>
#include <stdlib.h>

#define ID_KEY "\x01id"

enum {
    MIN_COLUMNS = 12,
    MIN_PROFILES_IN_CADENCE = 8,
    MAX_WIDENING = 4, /* of a column, to fit a cadence */
};

/* What the selection makes of a stored sample. */
typedef struct fate {
    bool is_kept;
    uint32_t function; /* among the top ones, or FSVG_NONE */
    uint32_t band;     /* by the sample's own labels */
} fate;

typedef struct survey {
    fsvg_arena *arena;
    fsvg_trends *trends;
    const char *unit;
    fsvg_intern commit_ids;

    fsvg_timeline *timeline;
    fate *fates;

    /* The stream and the column that are being scanned. */
    uint32_t metric, band; /* the band is FSVG_NONE if no tag decides it */
    double factor;
    size_t column;
    fsvg_trend_point point;
} survey;

int64_t fsvg_round_length(int64_t least, int64_t unit)
{
    static const int64_t seconds[] = {1,    10,   30,   60,    120,   240,  600,
                                      1800, 3600, 7200, 10800, 21600, 43200};
    for (size_t i = 0; i < FSVG_COUNT(seconds); i++) {
        int64_t length = seconds[i] * FSVG_SECOND;
        if (length >= least && length % unit == 0)
            return length;
    }
    int64_t length = FSVG_DAY;
    while (length < least || length < unit)
        length *= 2;
    return length;
}

static bool varies(const fsvg_history_side *sides, size_t side_count, fsvg_str key)
{
    fsvg_str first = fsvg_tag_value(&sides->query.streams.items->tags, key);
    for (const fsvg_history_side *side = sides; side < sides + side_count; side++) {
        for (size_t i = 0; i < side->query.streams.len; i++) {
            if (!fsvg_str_equal(first, fsvg_tag_value(&side->query.streams.items[i].tags, key)))
                return true;
        }
    }
    return false;
}

static fsvg_str choose_commit_key(const fsvg_history_side *sides, size_t side_count)
{
    static const char *const keys[] = {"commit", "revision", "sha", "version", "release"};
    for (size_t i = 0; i < FSVG_COUNT(keys); i++) {
        if (varies(sides, side_count, fsvg_str_of(keys[i])))
            return fsvg_str_of(keys[i]);
    }
    return FSVG_STR("");
}

/* Commits have charts of their own, so they are the last choice. */
static fsvg_str choose_stacking_key(const fsvg_selection *selection, const fsvg_history_side *sides,
                                    size_t side_count, fsvg_str commit_key)
{
    for (size_t i = 0; i < selection->group_by.len; i++) {
        if (!fsvg_str_is(selection->group_by.items[i], "none"))
            return selection->group_by.items[i];
    }
    const fsvg_streams *streams = &sides->query.streams;
    const fsvg_tags *newest = &streams->items[streams->len - 1].tags;
    for (size_t i = 0; i < newest->len; i++) {
        fsvg_str key = newest->items[i].key;
        if (!fsvg_str_equal(key, commit_key) && varies(sides, side_count, key))
            return key;
    }
    return commit_key;
}

static fsvg_status tabulate(const fsvg_profile *profile, fsvg_arena *arena, fsvg_functions *table)
{
    fsvg_tree tree;
    FSVG_TRY(fsvg_tree_merged(profile, profile->metric, arena, &tree));
    return fsvg_tabulate_functions(&tree, arena, table);
}

static fsvg_status choose_functions(survey *s, const fsvg_functions *table)
{
    fsvg_intern *names = &s->trends->functions;
    for (size_t i = 0; i < table->len && names->texts.len < FSVG_MAX_TREND_FUNCTIONS; i++) {
        const fsvg_function *function = &table->items[i];
        if (function->cost.self > 0 || function->before.self > 0)
            FSVG_TRY(
                fsvg_intern_add(s->arena, names, fsvg_function_label(function), &(uint32_t){0}));
    }
    return FSVG_OK;
}

static fsvg_status find_band(survey *s, fsvg_str value, uint32_t *band)
{
    FSVG_TRY(fsvg_intern_add(s->arena, &s->timeline->values, value, band));
    return FSVG_EXTEND(s->arena, s->timeline->bands, (size_t)*band + 1);
}

static fsvg_str label_text(const fsvg_profile *profile, fsvg_sample sample, fsvg_str key)
{
    uint32_t value = fsvg_profile_label_value(profile, sample.labels, key);
    return fsvg_frames_string(&profile->frames, value == FSVG_NONE ? 0 : value);
}

static fsvg_status record_fates(survey *s, fsvg_profile *probe, size_t id_count)
{
    fsvg_functions table;
    FSVG_TRY(tabulate(probe, &probe->arena, &table));
    if (s->trends->functions.texts.len == 0)
        FSVG_TRY(choose_functions(s, &table));
    for (size_t i = 0; i < probe->samples.len; i++) {
        fsvg_sample sample = probe->samples.items[i];
        uint64_t id;
        if (!fsvg_parse_uint(label_text(probe, sample, FSVG_STR(ID_KEY)), &id) || id >= id_count)
            continue;
        fate *found = &s->fates[id];
        found->is_kept = sample.side == FSVG_AFTER;
        found->function = table.by_frame[probe->stacks.frame.items[sample.stack]];
        if (found->function != FSVG_NONE)
            found->function = fsvg_intern_find(&s->trends->functions,
                                               fsvg_function_label(&table.items[found->function]));
        FSVG_TRY(find_band(s, label_text(probe, sample, s->trends->stacking_key), &found->band));
    }
    return FSVG_OK;
}

static fsvg_status find_fates(survey *s, const fsvg_query *query, fsvg_selection selection)
{
    FSVG_TRY(FSVG_ALLOC(s->arena, s->fates, fsvg_query_sample_count(query)));
    selection.group_by = (fsvg_strs){0};
    selection.reverse = false;
    fsvg_profile probe;
    fsvg_reading reading = {.tags = &(fsvg_strs){0}, .id_key = ID_KEY};
    fsvg_status status = fsvg_query_read(query, &reading, &probe);
    if (status == FSVG_OK)
        status = fsvg_select(&probe, &selection, &(fsvg_warnings){0}, query->history->db.err);
    if (status == FSVG_OK)
        status = record_fates(s, &probe, fsvg_query_sample_count(query));
    fsvg_profile_release(&probe);
    /* The selection may leave nothing of one side of a comparison. */
    return status == FSVG_ERR_USAGE ? FSVG_OK : status;
}

static fsvg_status take_piece(void *context, const fsvg_piece *piece, int64_t time)
{
    (void)time;
    survey *s = context;
    s->point.profiles += FSVG_MIN(piece->facts.profiles, UINT32_MAX);
    for (size_t i = 0; i < piece->samples.len; i++) {
        const fate *sample = &s->fates[piece->samples.items[i]];
        if (!sample->is_kept)
            continue;
        double weight =
            s->factor * (double)piece->weights.items[i * piece->metric_count + s->metric];
        s->point.total += weight;
        if (sample->function != FSVG_NONE)
            s->point.self[sample->function] += weight;
        if (s->band == FSVG_NONE)
            s->timeline->bands.items[sample->band].columns[s->column] += weight;
    }
    return FSVG_OK;
}

static void add_point(fsvg_trend_point *into, const fsvg_trend_point *point)
{
    into->profiles += point->profiles;
    into->total += point->total;
    for (size_t i = 0; i < FSVG_MAX_TREND_FUNCTIONS; i++)
        into->self[i] += point->self[i];
}

/* NULL for a stream that has no commit. The pointer lasts until the next call. */
static fsvg_status find_commit(survey *s, const fsvg_stream *stream, fsvg_commit **commit)
{
    fsvg_str name = fsvg_tag_value(&stream->tags, s->trends->commit_key);
    *commit = NULL;
    if (name.len == 0)
        return FSVG_OK;
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(s->arena, &s->commit_ids, name, &id));
    if (id == s->trends->commits.len)
        FSVG_TRY(FSVG_PUSH(s->arena, s->trends->commits,
                           (fsvg_commit){.name = name, .first = stream->first}));
    *commit = &s->trends->commits.items[id];
    (*commit)->first = FSVG_MIN((*commit)->first, stream->first);
    return FSVG_OK;
}

static fsvg_status survey_stream(survey *s, const fsvg_query *query, const fsvg_stream *stream)
{
    s->metric = fsvg_stream_metric(stream, query->metric);
    const fsvg_metric *metric = &stream->metrics.items[s->metric];
    int places = 0;
    fsvg_unit_converts(metric->unit, s->unit, &places);
    s->factor = pow(10, places - metric->scale);
    s->band = FSVG_NONE;
    if (!fsvg_stream_has_label(stream, s->trends->stacking_key))
        FSVG_TRY(find_band(s, fsvg_tag_value(&stream->tags, s->trends->stacking_key), &s->band));
    fsvg_commit *commit;
    FSVG_TRY(find_commit(s, stream, &commit));

    fsvg_timeline *timeline = s->timeline;
    for (s->column = 0; s->column < timeline->len; s->column++) {
        int64_t start = timeline->start + (int64_t)s->column * timeline->step;
        fsvg_scan scan = {{start, start + timeline->step}, FSVG_END_OF_TIME, take_piece, s};
        s->point = (fsvg_trend_point){0};
        FSVG_TRY(fsvg_query_scan(query, stream, &scan));
        add_point(&timeline->columns[s->column], &s->point);
        if (commit)
            add_point(&commit->point, &s->point);
        if (s->band != FSVG_NONE)
            timeline->bands.items[s->band].columns[s->column] += s->point.total;
    }
    return FSVG_OK;
}

/* The time between the profiles of the longest stream, if it is a round part of a day; else 0. */
static int64_t find_cadence(const fsvg_streams *streams)
{
    const fsvg_stream *longest = streams->items;
    for (size_t i = 1; i < streams->len; i++)
        longest = streams->items[i].profiles > longest->profiles ? &streams->items[i] : longest;
    if (longest->profiles < MIN_PROFILES_IN_CADENCE)
        return 0;
    int64_t gap = (longest->last - longest->first) / (longest->profiles - 1);
    gap = (gap + FSVG_SECOND / 2) / FSVG_SECOND * FSVG_SECOND;
    return gap > 0 && FSVG_DAY % gap == 0 ? gap : 0;
}

/* Columns that held one profile and two by turns would show a swing that never happened. */
static int64_t fit_cadence(int64_t step, int64_t cadence, int64_t length)
{
    if (cadence == 0)
        return step;
    if (cadence >= step)
        return cadence <= length ? cadence : step;
    int64_t fitted = fsvg_round_length(step, cadence);
    return fitted <= MAX_WIDENING * step ? fitted : step;
}

/* Few profiles get few columns, which would otherwise be thin and far apart. */
static void divide_time(const fsvg_history_side *side, fsvg_timeline *timeline)
{
    fsvg_period extent = side->query.extent;
    int64_t most = FSVG_MIN(FSVG_MAX(side->profiles + 1, MIN_COLUMNS), FSVG_MAX_TREND_COLUMNS);
    int64_t length = extent.until - 1 - extent.since;
    timeline->step = fit_cadence(fsvg_round_length(length / (most - 1) + 1, FSVG_SECOND),
                                 find_cadence(&side->query.streams), length);
    timeline->start = extent.since - extent.since % timeline->step;
    timeline->len = (size_t)((extent.until - 1 - timeline->start) / timeline->step) + 1;
}

static fsvg_status survey_side(survey *s, const fsvg_history_side *side,
                               const fsvg_selection *selection)
{
    divide_time(side, s->timeline);
    FSVG_TRY(find_fates(s, &side->query, *selection));
    for (size_t i = 0; i < side->query.streams.len; i++)
        FSVG_TRY(survey_stream(s, &side->query, &side->query.streams.items[i]));
    for (size_t i = 0; i < s->timeline->bands.len; i++) {
        fsvg_trend_band *band = &s->timeline->bands.items[i];
        for (size_t column = 0; column < s->timeline->len; column++)
            band->total += band->columns[column];
    }
    return FSVG_OK;
}

static int by_age(const void *left, const void *right)
{
    const fsvg_commit *a = left, *b = right;
    return a->first != b->first ? FSVG_COMPARE(a->first, b->first)
                                : fsvg_str_compare(a->name, b->name);
}

fsvg_status fsvg_find_trends(fsvg_job *job, const fsvg_selection *selection,
                             const fsvg_history_side *sides, size_t side_count,
                             const fsvg_profile *answer, fsvg_trends *trends)
{
    survey s = {.arena = &job->arena, .trends = trends, .unit = fsvg_shown_metric(answer)->unit};
    trends->commit_key = choose_commit_key(sides, side_count);
    trends->stacking_key = choose_stacking_key(selection, sides, side_count, trends->commit_key);
    /* In a comparison, the top functions are those that changed most. */
    if (side_count > 1 && !selection->reverse) {
        fsvg_functions table;
        FSVG_TRY(tabulate(answer, &job->arena, &table));
        FSVG_TRY(choose_functions(&s, &table));
    }
    for (size_t i = 0; i < side_count; i++) {
        s.timeline = &trends->timelines[i];
        FSVG_TRY(survey_side(&s, &sides[i], selection));
    }
    if (trends->commits.len > 1)
        qsort(trends->commits.items, trends->commits.len, sizeof *trends->commits.items, by_age);
    return FSVG_OK;
}
