#include "read/profile/perf/tallies.h"

enum {
    /* A metric has a weight for every sample, so `-e 'syscalls:*'` would cost their product. */
    MOST_METRICS = 64
};

/* The first event of the highest rank is shown. */
typedef enum event_rank {
    RANK_OTHER,
    RANK_BLOCKED,
    RANK_CPU,
    RANK_NEARLY_CHOSEN, /* `--metric cycles` for `cycles:u` */
    RANK_CHOSEN,
} event_rank;

typedef struct fsvg_perf_tally {
    uint32_t metric; /* FSVG_NONE where only `samples` counts it */
    bool is_kept;
    event_rank rank;
    fsvg_resource resource;
    int64_t count, truncated;
} tally;

static bool chooses_an_event(const fsvg_reader *reader)
{
    const char *chosen = reader->options->metric;
    return chosen && !fsvg_str_is_any_case(fsvg_str_of(chosen), FSVG_METRIC_SAMPLES);
}

static fsvg_status rank_event(fsvg_reader *reader, const fsvg_perf_event *event, event_rank *rank)
{
    *rank = event->resource == FSVG_RESOURCE_CPU       ? RANK_CPU
            : event->resource == FSVG_RESOURCE_BLOCKED ? RANK_BLOCKED
                                                       : RANK_OTHER;
    if (!chooses_an_event(reader))
        return FSVG_OK;
    fsvg_perf_event chosen;
    FSVG_TRY(
        fsvg_perf_parse_event(&reader->scratch, fsvg_str_of(reader->options->metric), &chosen));
    if (fsvg_str_equal(chosen.metric, event->metric))
        *rank = RANK_CHOSEN;
    else if (fsvg_str_equal(chosen.metric, event->base))
        *rank = RANK_NEARLY_CHOSEN;
    return FSVG_OK;
}

/* The event that takes over has had no samples yet, so `samples` starts again from nothing. */
static fsvg_status show(fsvg_perf_tallies *tallies, uint32_t id)
{
    fsvg_profile *profile = tallies->reader->profile;
    tallies->shown = id;
    FSVG_TRY(fsvg_profile_metric(profile, FSVG_STR(FSVG_METRIC_SAMPLES),
                                 FSVG_STR(FSVG_UNIT_SAMPLES), &tallies->count_metric));
    fsvg_metric *counts = &profile->metrics.items[tallies->count_metric];
    counts->by_sample.len = counts->by_event.len = 0;
    counts->sum = 0;
    return FSVG_OK;
}

static fsvg_status add_tally(fsvg_perf_tallies *tallies, const fsvg_perf_event *event,
                             bool has_metric, fsvg_str unit)
{
    fsvg_reader *reader = tallies->reader;
    uint32_t id = (uint32_t)tallies->list.len;
    tally added = {.metric = FSVG_NONE, .resource = event->resource};
    FSVG_TRY(rank_event(reader, event, &added.rank));
    bool is_best = id == 0 || added.rank > tallies->list.items[tallies->shown].rank;
    added.is_kept = is_best || id < MOST_METRICS;
    if (added.is_kept && has_metric)
        FSVG_TRY(fsvg_profile_metric(reader->profile, event->metric, unit, &added.metric));
    FSVG_TRY(FSVG_PUSH(&reader->scratch, tallies->list, added));
    return is_best ? show(tallies, id) : FSVG_OK;
}

fsvg_status fsvg_perf_find_tally(fsvg_perf_tallies *tallies, fsvg_str name,
                                 const fsvg_perf_event *event, bool has_period, uint32_t *id)
{
    const char *filter = tallies->reader->options->collapse.event_filter;
    if (filter && *filter && !fsvg_str_is(name, filter) && !fsvg_str_is(event->metric, filter)) {
        tallies->has_filtered = true;
        *id = FSVG_NONE;
        return FSVG_OK;
    }
    FSVG_TRY(fsvg_intern_add(&tallies->reader->scratch, &tallies->names, event->metric, id));
    if (*id == tallies->list.len) {
        bool is_count =
            fsvg_str_is(fsvg_str_split(event->metric, '\0').before, FSVG_METRIC_SAMPLES);
        FSVG_TRY(add_tally(tallies, event, (has_period || name.len > 0) && !is_count,
                           has_period ? event->unit : FSVG_STR(FSVG_UNIT_SAMPLES)));
    }
    if (!tallies->list.items[*id].is_kept)
        *id = FSVG_NONE;
    return FSVG_OK;
}

fsvg_status fsvg_perf_add_to_tally(fsvg_perf_tallies *tallies, uint32_t id,
                                   const fsvg_perf_observation *seen)
{
    tally *sum = &tallies->list.items[id];
    sum->count++;
    sum->truncated += seen->is_truncated;
    fsvg_weight weights[2];
    size_t count = 0;
    if (sum->metric != FSVG_NONE)
        weights[count++] = (fsvg_weight){sum->metric, {seen->period, 0}};
    if (id == tallies->shown)
        weights[count++] = (fsvg_weight){tallies->count_metric, {1, 0}};
    return fsvg_profile_record(tallies->reader->profile, seen->sample, seen->time, weights, count);
}

bool fsvg_perf_shows_choice(const fsvg_perf_tallies *tallies)
{
    return tallies->list.len > 0 && tallies->list.items[tallies->shown].rank >= RANK_NEARLY_CHOSEN;
}

static void define_metrics(const fsvg_perf_tallies *tallies)
{
    fsvg_profile *profile = tallies->reader->profile;
    for (size_t i = 0; i < tallies->list.len; i++) {
        const tally *sum = &tallies->list.items[i];
        bool is_timed = sum->resource == FSVG_RESOURCE_BLOCKED;
        if (i == tallies->shown)
            fsvg_profile_define(profile, tallies->count_metric,
                                is_timed ? fsvg_exact(sum->resource)
                                         : fsvg_sampled(sum->resource, 1));
        if (sum->metric == FSVG_NONE)
            continue;
        fsvg_profile_define(profile, sum->metric,
                            is_timed ? fsvg_exact(sum->resource) : fsvg_sampled(sum->resource, 0));
        if (!is_timed)
            fsvg_metric_count_samples(&profile->metrics.items[sum->metric], (double)sum->count);
    }
}

static fsvg_status warn_of_other_events(const fsvg_perf_tallies *tallies)
{
    fsvg_reader *reader = tallies->reader;
    if (tallies->list.len > MOST_METRICS)
        FSVG_TRY(fsvg_reader_caveat(reader,
                                    "Of %zu events, the first %d and the one shown are kept as "
                                    "metrics; --metric reads any of them.",
                                    tallies->list.len, MOST_METRICS));
    if (chooses_an_event(reader))
        return FSVG_OK;
    fsvg_buffer others = {0};
    for (size_t i = 0; i < FSVG_MIN(tallies->list.len, MOST_METRICS); i++) {
        if (i == tallies->shown)
            continue;
        if (others.len > 0)
            FSVG_TRY(fsvg_buffer_append(&reader->scratch, &others, FSVG_STR(", ")));
        FSVG_TRY(fsvg_buffer_append(&reader->scratch, &others, tallies->names.texts.items[i]));
    }
    if (others.len > 0)
        fsvg_warn(reader->warnings, "%s: showing the event %.*s; %s chooses another: %.*s",
                  fsvg_input_name(reader->in),
                  FSVG_EXCERPT(tallies->names.texts.items[tallies->shown]),
                  reader->options->metric ? "--event-filter" : "--metric",
                  FSVG_SPREAD(fsvg_buffer_text(&others)));
    return FSVG_OK;
}

fsvg_status fsvg_perf_finish_tallies(fsvg_perf_tallies *tallies)
{
    fsvg_reader *reader = tallies->reader;
    if (tallies->list.len == 0 && tallies->has_filtered)
        return fsvg_fail(reader->err, FSVG_ERR_USAGE,
                         "%s: no sample has the event \"%s\"; give --event-filter its whole name, "
                         "as perf spells it",
                         fsvg_input_name(reader->in), reader->options->collapse.event_filter);
    if (tallies->list.len == 0)
        return FSVG_OK;
    define_metrics(tallies);
    const tally *shown = &tallies->list.items[tallies->shown];
    fsvg_profile *profile = reader->profile;
    profile->metric = shown->metric == FSVG_NONE ? tallies->count_metric : shown->metric;
    profile->truncated_samples = shown->truncated;
    if (shown->metric != FSVG_NONE && fsvg_perf_shows_choice(tallies)) {
        /* It goes by the user's spelling, which is what the caller looks for. */
        fsvg_str name;
        FSVG_TRY(fsvg_arena_copy(&profile->arena, fsvg_str_of(reader->options->metric), &name));
        profile->metrics.items[shown->metric].name = name.ptr;
        profile->metric_index = (fsvg_intern){0};
    }
    return warn_of_other_events(tallies);
}
