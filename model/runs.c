#include "model/runs.h"

#include "model/rewrite.h"

__extension__ typedef __int128 wide;

int64_t fsvg_runs_profiles(const fsvg_side_runs *runs)
{
    int64_t sum = 0;
    for (size_t i = 0; i < runs->len; i++)
        sum += runs->profiles[i];
    return sum;
}

fsvg_status fsvg_label_run(fsvg_profile *profile, size_t run, uint32_t *labels)
{
    fsvg_short_text number = fsvg_decimal_text((fsvg_decimal){(int64_t)run, 0});
    return run == 0 ? FSVG_OK
                    : fsvg_profile_label(profile, FSVG_STR(FSVG_LABEL_RUN),
                                         fsvg_str_of(number.text), labels);
}

fsvg_status fsvg_relabel(fsvg_profile *profile, const uint32_t *labels, fsvg_arena *scratch)
{
    fsvg_sample *samples;
    FSVG_TRY(FSVG_ALLOC(scratch, samples, profile->samples.len));
    for (size_t i = 0; i < profile->samples.len; i++) {
        samples[i] = profile->samples.items[i];
        samples[i].labels = labels[samples[i].labels];
    }
    return fsvg_replace_samples(profile, samples);
}

fsvg_status fsvg_assign_run(fsvg_profile *profile, size_t run, fsvg_arena *scratch)
{
    size_t count = profile->label_sets.texts.len;
    uint32_t *labels;
    FSVG_TRY(FSVG_ALLOC(scratch, labels, count));
    for (uint32_t set = 0; set < count; set++) {
        labels[set] = set;
        FSVG_TRY(fsvg_label_run(profile, run, &labels[set]));
    }
    profile->timing = FSVG_TIMING_NONE;
    return fsvg_relabel(profile, labels, scratch);
}

fsvg_status fsvg_split_run_labels(fsvg_profile *profile, fsvg_arena *arena, uint32_t **runs,
                                  uint32_t **rest)
{
    size_t count = profile->label_sets.texts.len;
    uint32_t key = fsvg_intern_find(&profile->frames.strings, FSVG_STR(FSVG_LABEL_RUN));
    FSVG_VEC(fsvg_label) others = {0};
    FSVG_TRY(FSVG_ALLOC(arena, *runs, count));
    FSVG_TRY(FSVG_ALLOC(arena, *rest, count));
    for (uint32_t set = 0; set < count; set++) {
        fsvg_labels labels = fsvg_profile_labels(profile, set);
        uint64_t run = 0;
        others.len = 0;
        for (size_t i = 0; i < labels.len; i++) {
            if (labels.items[i].key != key)
                FSVG_TRY(FSVG_PUSH(arena, others, labels.items[i]));
            else if (fsvg_parse_uint(fsvg_frames_string(&profile->frames, labels.items[i].value),
                                     &run))
                (*runs)[set] = (uint32_t)run;
        }
        fsvg_str bytes = {(const char *)others.items, others.len * sizeof *others.items};
        FSVG_TRY(fsvg_intern_add(&profile->arena, &profile->label_sets, bytes, &(*rest)[set]));
    }
    return FSVG_OK;
}

/* Rounds a running sum, not each weight, so that the errors do not add up. */
typedef struct divider {
    int64_t factor, divisor, seen, given;
} divider;

static void divide(divider *by, int64_t *weight)
{
    by->seen += *weight;
    *weight = (int64_t)(((wide)by->seen * by->factor + by->divisor / 2) / by->divisor) - by->given;
    by->given += *weight;
}

void fsvg_take_means(const fsvg_profile *profile, fsvg_metric *metric, const int64_t counts[2])
{
    int64_t factor = 1, most = FSVG_MAX(counts[0], counts[1]);
    int64_t fewest = FSVG_MIN(counts[0], counts[1]);
    if (most == 1)
        return;
    while (metric->scale < FSVG_MAX_SCALE && factor / 100 < most &&
           (wide)metric->sum * factor / fewest < INT64_MAX / 20) {
        factor *= 10;
        metric->scale++;
    }
    divider samples[] = {{factor, counts[0], 0, 0}, {factor, counts[1], 0, 0}};
    divider events[] = {samples[0], samples[1]};
    for (size_t i = 0; i < metric->by_sample.len; i++)
        divide(&samples[profile->samples.items[i].side], &metric->by_sample.items[i]);
    for (size_t i = 0; i < metric->by_event.len; i++)
        divide(&events[profile->samples.items[profile->events.items[i].sample].side],
               &metric->by_event.items[i]);
    metric->sum = samples[0].given + samples[1].given;
}
