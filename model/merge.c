#include "model/merge.h"

#include "model/weights.h"

static int64_t saturating_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static fsvg_status add_pprof_facts(fsvg_arena *arena, fsvg_pprof_facts *into,
                                   const fsvg_pprof_facts *from)
{
    for (size_t i = 0; i < from->numeric_keys.texts.len; i++)
        FSVG_TRY(fsvg_intern_add(arena, &into->numeric_keys, from->numeric_keys.texts.items[i],
                                 &(uint32_t){0}));
    if (into->is_known || !from->is_known)
        return FSVG_OK;
    into->is_known = true;
    into->period = from->period;
    FSVG_TRY(fsvg_arena_copy(arena, from->period_type, &into->period_type));
    return fsvg_arena_copy(arena, from->period_unit, &into->period_unit);
}

static fsvg_status add_facts(fsvg_profile *into, const fsvg_profile *from)
{
    for (size_t i = 0; i < from->sources.len; i++) {
        fsvg_str copy;
        FSVG_TRY(fsvg_arena_copy(&into->arena, from->sources.items[i], &copy));
        FSVG_TRY(FSVG_PUSH(&into->arena, into->sources, copy));
    }
    for (size_t i = 0; i < from->notes.len; i++)
        FSVG_TRY(fsvg_profile_note(into, "%.*s", FSVG_SPREAD(from->notes.items[i])));
    if (from->recorded_at != FSVG_NO_TIME &&
        (into->recorded_at == FSVG_NO_TIME || from->recorded_at < into->recorded_at))
        into->recorded_at = from->recorded_at;
    into->duration = saturating_sum(into->duration, from->duration);
    into->truncated_samples = saturating_sum(into->truncated_samples, from->truncated_samples);
    into->is_diff |= from->is_diff;
    into->is_partial |= from->is_partial;
    return add_pprof_facts(&into->arena, &into->pprof, &from->pprof);
}

static fsvg_status add_metric_like(fsvg_profile *into, const fsvg_metric *model, uint32_t *metric)
{
    FSVG_TRY(fsvg_profile_metric(into, fsvg_str_of(model->name), fsvg_str_of(model->unit), metric));
    into->metrics.items[*metric].is_gauge |= model->is_gauge;
    into->metrics.items[*metric].meaning = model->meaning;
    return FSVG_OK;
}

fsvg_status fsvg_profile_init_like(fsvg_profile *into, const fsvg_profile *from)
{
    FSVG_TRY(fsvg_profile_init(into));
    for (size_t i = 0; i < from->metrics.len; i++) {
        uint32_t metric;
        FSVG_TRY(add_metric_like(into, &from->metrics.items[i], &metric));
        into->metrics.items[metric].scale = from->metrics.items[i].scale;
    }
    into->metric = from->metric;
    into->timing = from->timing;
    into->format = from->format;
    into->traits = from->traits;
    return add_facts(into, from);
}

static fsvg_status add_samples(fsvg_profile *into, const fsvg_profile *from,
                               const uint32_t *metrics, fsvg_arena *scratch)
{
    uint32_t *frames, *labels, *stacks, *lines;
    FSVG_TRY(fsvg_import_frames(into, from, scratch, &frames));
    FSVG_TRY(fsvg_import_labels(into, from, scratch, &labels));
    FSVG_TRY(fsvg_import_stacks(into, from, frames, scratch, &stacks));
    FSVG_TRY(fsvg_import_lines(into, from, frames, scratch, &lines));
    fsvg_sample *samples;
    FSVG_TRY(FSVG_ALLOC(scratch, samples, from->samples.len));
    for (size_t i = 0; i < from->samples.len; i++) {
        fsvg_sample old = from->samples.items[i];
        samples[i] =
            (fsvg_sample){stacks[old.stack], labels[old.labels], old.side, lines[old.lines]};
    }
    return fsvg_import_samples(into, from, samples, metrics);
}

fsvg_status fsvg_profile_copy(fsvg_profile *copy, const fsvg_profile *from)
{
    FSVG_TRY(fsvg_profile_init_like(copy, from));
    fsvg_arena scratch = {0};
    fsvg_status status = add_samples(copy, from, NULL, &scratch);
    fsvg_arena_free(&scratch);
    return status;
}

/* Converting to the finer of two units loses nothing. */
static fsvg_status take_finer_unit(fsvg_profile *into, fsvg_metric *metric, const char *other)
{
    int places;
    if (!fsvg_unit_converts(metric->unit, other, &places) || places <= 0)
        return FSVG_OK;
    int from_scale = FSVG_MIN(places, metric->scale);
    FSVG_TRY(fsvg_metric_shift(metric, places - from_scale));
    metric->scale -= from_scale;
    metric->meaning.period *= (double)fsvg_power_of_ten(places);
    fsvg_str unit;
    FSVG_TRY(fsvg_arena_copy(&into->arena, fsvg_str_of(other), &unit));
    metric->unit = unit.ptr;
    return FSVG_OK;
}

bool fsvg_metrics_agree(const fsvg_metric *a, const fsvg_metric *b)
{
    int places;
    return fsvg_unit_converts(a->unit, b->unit, &places) &&
           fsvg_resources_agree(a->meaning.resource, b->meaning.resource);
}

/* `metric` is already in the finer unit. */
static void add_meaning(fsvg_metric *metric, const fsvg_metric *other)
{
    int places;
    fsvg_unit_converts(other->unit, metric->unit, &places);
    double factor = (double)fsvg_power_of_ten(places);
    fsvg_meaning meaning = other->meaning;
    meaning.period *= factor;
    metric->meaning = fsvg_meaning_of_sum(metric->meaning, fsvg_metric_total(metric), meaning,
                                          fsvg_metric_total(other) * factor);
}

/* The metric of `from` that joins this one of `into`, or FSVG_NONE. */
static uint32_t partner_of(const fsvg_profile *into, uint32_t metric, const fsvg_profile *from)
{
    if (metric == into->metric)
        return from->metric;
    const fsvg_metric *own = &into->metrics.items[metric];
    uint32_t found = fsvg_profile_find_metric(from, fsvg_str_of(own->name));
    if (found == FSVG_NONE || found == from->metric ||
        !fsvg_metrics_agree(own, &from->metrics.items[found]))
        return FSVG_NONE;
    return found;
}

/* Drops the metrics of `into` that `from` lacks, and fills `metrics` with new ids by old id. */
static fsvg_status pair_metrics(fsvg_profile *into, const fsvg_profile *from, uint32_t *metrics)
{
    for (size_t i = 0; i < from->metrics.len; i++)
        metrics[i] = FSVG_NONE;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < into->metrics.len; i++) {
        uint32_t partner = partner_of(into, i, from);
        if (partner == FSVG_NONE)
            continue;
        fsvg_metric *metric = &into->metrics.items[i];
        FSVG_TRY(take_finer_unit(into, metric, from->metrics.items[partner].unit));
        add_meaning(metric, &from->metrics.items[partner]);
        into->metrics.items[kept] = *metric;
        metrics[partner] = kept++;
    }
    into->metrics.len = kept;
    into->metric_index = (fsvg_intern){0};
    into->metric = metrics[from->metric];
    return FSVG_OK;
}

static fsvg_status merge(fsvg_profile *into, const fsvg_profile *from, fsvg_arena *scratch)
{
    uint32_t *metrics;
    FSVG_TRY(FSVG_ALLOC(scratch, metrics, from->metrics.len));
    FSVG_TRY(pair_metrics(into, from, metrics));
    if (from->timing == FSVG_TIMING_NONE)
        fsvg_profile_forget_order(into);
    FSVG_TRY(add_samples(into, from, metrics, scratch));

    if (into->timing != FSVG_TIMING_NONE && into->timing != from->timing) {
        into->timing = FSVG_TIMING_ORDER; /* their clocks cannot be compared */
        for (size_t i = 0; i < into->events.len; i++)
            into->events.items[i].time = FSVG_NO_TIME;
    }
    if (!fsvg_str_equal(fsvg_str_of(into->format), fsvg_str_of(from->format)))
        into->format = NULL;
    into->traits.is_folded &= from->traits.is_folded;
    into->traits.has_paths &= from->traits.has_paths;
    return add_facts(into, from);
}

static const char *name_of(const fsvg_profile *profile, const char *fallback)
{
    return profile->sources.len ? profile->sources.items[0].ptr : fallback;
}

static bool counts_samples(const fsvg_profile *profile)
{
    return fsvg_profile_find_metric(profile, FSVG_STR(FSVG_METRIC_SAMPLES)) != FSVG_NONE;
}

fsvg_status fsvg_profile_merge(fsvg_profile *into, const fsvg_profile *from, fsvg_error *err)
{
    fsvg_resource own = fsvg_shown_metric(into)->meaning.resource,
                  added = fsvg_shown_metric(from)->meaning.resource;
    if (!fsvg_resources_agree(own, added))
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "the metrics differ: %s measures %s, but %s measures %s; draw them one "
                         "at a time, or choose a metric that both have with --metric",
                         name_of(into, "one profile"), fsvg_resource_name(own),
                         name_of(from, "the other"), fsvg_resource_name(added));
    const char *unit = fsvg_shown_metric(into)->unit, *other = fsvg_shown_metric(from)->unit;
    int places;
    if (!fsvg_unit_converts(other, unit, &places))
        return fsvg_fail(err, FSVG_ERR_USAGE, "the units differ: %s is in %s, but %s is in %s; %s",
                         name_of(into, "one profile"), unit, name_of(from, "the other"), other,
                         counts_samples(into) && counts_samples(from)
                             ? "--metric samples counts both the same way"
                             : "choose a metric that both have with --metric");
    fsvg_arena scratch = {0};
    fsvg_status status = merge(into, from, &scratch);
    fsvg_arena_free(&scratch);
    return status;
}
