#include "analyze/trends/trends.h"

enum {
    MIN_COLUMNS = 12,
    MIN_PROFILES_IN_CADENCE = 8,
    MAX_WIDENING = 4, /* of a column, to fit a cadence */
};

typedef struct survey {
    const fsvg_trend_request *request;
    fsvg_arena *arena;
    fsvg_trends *trends;

    /* The side that is being scanned. */
    const fsvg_probe *probe;
    fsvg_timeline *timeline;
    uint16_t *charts; /* by stack: a bit for each function that its weight counts toward */
    uint32_t *bands;  /* by label set */

    fsvg_trend_point *point;
    bool has_own_bands; /* the stream's labels decide them */
    size_t column;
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

/* Commits have charts of their own, so they are the last choice. */
static fsvg_str choose_stacking_key(const fsvg_trend_request *request)
{
    fsvg_queries queries = {.len = request->side_count};
    for (size_t i = 0; i < queries.len; i++)
        queries.items[i] = request->probes[i].query;
    for (size_t i = 0; i < request->group_by->len; i++) {
        if (!fsvg_str_is(request->group_by->items[i], "none"))
            return request->group_by->items[i];
    }
    const fsvg_streams *streams = &request->probes->query->streams;
    const fsvg_tags *newest = &streams->items[streams->len - 1].tags;
    for (size_t i = 0; i < newest->len; i++) {
        fsvg_str key = newest->items[i].key;
        if (!fsvg_str_equal(key, request->commits->key) && fsvg_tag_varies(&queries, key))
            return key;
    }
    return request->commits->key;
}

static fsvg_status chart_function(survey *s, fsvg_str name)
{
    fsvg_intern *names = &s->trends->functions;
    return names->texts.len == FSVG_MAX_TREND_FUNCTIONS
               ? FSVG_OK
               : fsvg_intern_add(s->arena, names, name, &(uint32_t){0});
}

static fsvg_status chart_causes(survey *s, const fsvg_verdict *verdict, size_t rank)
{
    const fsvg_causes *lists[] = {&verdict->causes, &verdict->savings};
    for (size_t i = 0; i < FSVG_COUNT(lists); i++) {
        if (rank < lists[i]->len && lists[i]->items[rank].is_past_limit)
            FSVG_TRY(chart_function(s, lists[i]->items[rank].name));
    }
    return FSVG_OK;
}

/* Every change's first cause comes before any second one. */
static fsvg_status choose_functions(survey *s)
{
    const fsvg_trend_request *request = s->request;
    for (size_t rank = 0; rank < FSVG_MAX_TREND_FUNCTIONS; rank++) {
        if (request->verdict)
            FSVG_TRY(chart_causes(s, request->verdict, rank));
        for (size_t i = 0; request->changes && i < request->changes->list.len; i++)
            FSVG_TRY(chart_causes(s, &request->changes->list.items[i].verdict, rank));
    }
    s->trends->changed = s->trends->functions.texts.len;
    for (size_t rank = 0; rank < FSVG_MAX_TREND_FUNCTIONS; rank++) {
        for (size_t side = 0; side < request->side_count; side++) {
            const fsvg_functions *table = &request->probes[side].summary.functions;
            if (rank < table->len && table->items[rank].cost.self > 0)
                FSVG_TRY(chart_function(s, fsvg_function_label(&table->items[rank])));
        }
    }
    return FSVG_OK;
}

static fsvg_status find_charts(survey *s)
{
    const fsvg_tree *tree = &s->probe->summary.tree;
    const fsvg_functions *table = &s->probe->summary.functions;
    unsigned inherited = (1u << s->trends->changed) - 1;
    uint16_t *by_function;
    FSVG_TRY(FSVG_ALLOC(s->arena, by_function, table->len));
    FSVG_TRY(FSVG_ALLOC(s->arena, s->charts, tree->count));
    for (size_t i = 0; i < table->len; i++) {
        uint32_t chart =
            fsvg_intern_find(&s->trends->functions, fsvg_function_label(&table->items[i]));
        by_function[i] = (uint16_t)(chart == FSVG_NONE ? 0 : 1u << chart);
    }
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t function = table->by_frame[tree->frame[node]];
        s->charts[node] = (uint16_t)((s->charts[tree->parent[node]] & inherited) |
                                     (function == FSVG_NONE ? 0u : by_function[function]));
    }
    return FSVG_OK;
}

static fsvg_status find_band(survey *s, fsvg_str value, uint32_t *band)
{
    FSVG_TRY(fsvg_intern_add(s->arena, &s->timeline->values, value, band));
    return FSVG_EXTEND(s->arena, s->timeline->bands, (size_t)*band + 1);
}

static fsvg_status find_bands(survey *s)
{
    const fsvg_profile *profile = &s->probe->profile;
    FSVG_TRY(FSVG_ALLOC(s->arena, s->bands, profile->label_sets.texts.len));
    for (uint32_t set = 0; set < profile->label_sets.texts.len; set++) {
        uint32_t value = fsvg_profile_label_value(profile, set, s->trends->stacking_key);
        FSVG_TRY(find_band(s, fsvg_frames_string(&profile->frames, value == FSVG_NONE ? 0 : value),
                           &s->bands[set]));
    }
    return FSVG_OK;
}

static void add_weight(void *context, uint32_t id, double weight)
{
    survey *s = context;
    fsvg_sample sample = s->probe->profile.samples.items[id];
    s->point->total += weight;
    for (unsigned charts = s->charts[sample.stack]; charts != 0; charts &= charts - 1)
        s->point->functions[__builtin_ctz(charts)] += weight;
    if (s->has_own_bands)
        s->timeline->bands.items[s->bands[sample.labels]].columns[s->column] += weight;
}

static fsvg_status add_to_point(survey *s, const fsvg_stream *stream, fsvg_period period,
                                fsvg_trend_point *point)
{
    fsvg_tally tally = {period, s->request->unit, add_weight, s, point->profiles, 0};
    s->point = point;
    FSVG_TRY(fsvg_tally_stream(s->probe, stream, &tally));
    point->profiles = tally.profiles;
    return FSVG_OK;
}

static fsvg_status add_to_timeline(survey *s, const fsvg_stream *stream)
{
    fsvg_timeline *timeline = s->timeline;
    uint32_t band = 0;
    s->has_own_bands = fsvg_stream_has_label(stream, s->trends->stacking_key);
    if (!s->has_own_bands)
        FSVG_TRY(find_band(s, fsvg_tag_value(&stream->tags, s->trends->stacking_key), &band));
    for (s->column = 0; s->column < timeline->len; s->column++) {
        int64_t start = timeline->start + (int64_t)s->column * timeline->step;
        fsvg_trend_point *point = &timeline->columns[s->column];
        double before = point->total;
        FSVG_TRY(add_to_point(s, stream, (fsvg_period){start, start + timeline->step}, point));
        if (!s->has_own_bands)
            timeline->bands.items[band].columns[s->column] += point->total - before;
    }
    return FSVG_OK;
}

static fsvg_status add_to_commits(survey *s, size_t side)
{
    const fsvg_commits *commits = s->request->commits;
    s->has_own_bands = false;
    for (size_t i = commits->len - FSVG_MIN(commits->len, FSVG_MAX_TREND_COLUMNS); i < commits->len;
         i++) {
        const fsvg_streams *streams = &commits->items[i].streams[side];
        for (size_t k = 0; k < streams->len; k++)
            FSVG_TRY(add_to_point(s, &streams->items[k], FSVG_ALL_TIME, &s->trends->by_commit[i]));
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

/* Columns that fit the profiles leave no gaps, and hold as many of each stream. */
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
static void divide_time(const fsvg_query *query, int64_t profiles, fsvg_timeline *timeline)
{
    fsvg_period extent = query->extent;
    int64_t most = FSVG_MIN(FSVG_MAX(profiles + 1, MIN_COLUMNS), FSVG_MAX_TREND_COLUMNS);
    int64_t length = extent.until - 1 - extent.since;
    timeline->step = fit_cadence(fsvg_round_length(length / (most - 1) + 1, FSVG_SECOND),
                                 find_cadence(&query->streams), length);
    timeline->start = extent.since - extent.since % timeline->step;
    timeline->len = (size_t)((extent.until - 1 - timeline->start) / timeline->step) + 1;
}

static fsvg_status survey_side(survey *s, size_t side)
{
    s->probe = &s->request->probes[side];
    s->timeline = &s->trends->timelines[side];
    const fsvg_query *query = s->probe->query;
    divide_time(query, s->request->profiles[side], s->timeline);
    FSVG_TRY(find_charts(s));
    FSVG_TRY(find_bands(s));
    for (size_t i = 0; i < query->streams.len; i++)
        FSVG_TRY(add_to_timeline(s, &query->streams.items[i]));
    for (size_t i = 0; i < s->timeline->bands.len; i++) {
        fsvg_trend_band *band = &s->timeline->bands.items[i];
        for (size_t column = 0; column < s->timeline->len; column++)
            band->total += band->columns[column];
    }
    return add_to_commits(s, side);
}

fsvg_status fsvg_find_trends(const fsvg_trend_request *request, fsvg_arena *arena,
                             fsvg_trends *trends)
{
    survey s = {.request = request, .arena = arena, .trends = trends};
    trends->side_count = request->side_count;
    trends->commits = request->commits;
    trends->stacking_key = choose_stacking_key(request);
    FSVG_TRY(FSVG_ALLOC(arena, trends->by_commit, request->commits->len));
    FSVG_TRY(choose_functions(&s));
    for (size_t side = 0; side < request->side_count; side++)
        FSVG_TRY(survey_side(&s, side));
    return FSVG_OK;
}
