/* Samples arrive independently, so a weight w made of samples that weigh p has the variance p * w.
 * Most formats state p. Folded stacks do not: their numbers may be samples, microseconds or
 * periods. Most functions are the same on both sides, though, and how much they differ gives p.
 * Measured times are lumpy too: a wait for the processor falls whole on the function that ran. */
#include "analyze/compare/counting.h"

#include "analyze/compare/interval.h"
#include "base/sort.h"

#include <math.h>

#define MEDIAN_OF_A_SQUARE 0.455 /* of a standard normal variable */
#define DOUBT_OF_A_MEDIAN 3.0    /* of the logarithm, times the root of the count */
/* Of a run's measured time: the most that a lump is taken to be. A briefer function is seldom
 * interrupted, and says nothing about that. */
#define TIMED_SHARE 0.005

enum {
    FEWEST_FUNCTIONS = 6,
    MOST_FUNCTIONS = 64,
    MOST_STACKS = 1024,
};

static double lighter_side(const fsvg_side_sums *sums)
{
    return (double)FSVG_MIN(sums->by_side[0], sums->by_side[1]);
}

static int by_lighter_side(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_side_sums *sums = context;
    return FSVG_COMPARE(lighter_side(&sums[b]), lighter_side(&sums[a]));
}

fsvg_status fsvg_list_common(const fsvg_side_sums *sums, size_t count, fsvg_arena *arena,
                             fsvg_ids *common)
{
    *common = (fsvg_ids){0};
    for (uint32_t i = 1; i < count; i++)
        if (sums[i].by_side[0] > 0 && sums[i].by_side[1] > 0)
            FSVG_TRY(FSVG_PUSH(arena, *common, i));
    return fsvg_sort_ids(common->items, common->len, by_lighter_side, sums);
}

double fsvg_keep_heavy(const fsvg_side_sums *sums, double share, fsvg_ids *common)
{
    double whole = 0;
    for (size_t i = 0; i < common->len; i++)
        whole += lighter_side(&sums[common->items[i]]);
    while (common->len > 1 && lighter_side(&sums[common->items[common->len - 1]]) < share * whole)
        common->len--;
    return whole;
}

/* The middle one of the functions' estimates, erring high by the doubt in a median of so few. */
static double period_by_scatter(const fsvg_side_sums *own, const uint32_t *chosen, size_t count)
{
    double values[MOST_FUNCTIONS];
    for (size_t i = 0; i < count; i++)
        values[i] = (double)own[chosen[i]].by_side[FSVG_AFTER] /
                    (double)own[chosen[i]].by_side[FSVG_BEFORE];
    double ratio = fsvg_ranked(values, count, count / 2);
    for (size_t i = 0; i < count; i++) {
        double after = (double)own[chosen[i]].by_side[FSVG_AFTER];
        double before = (double)own[chosen[i]].by_side[FSVG_BEFORE];
        values[i] = (after - ratio * before) * (after - ratio * before) / ratio / (after + before);
    }
    return fsvg_ranked(values, count, (count - 1) / 2) / MEDIAN_OF_A_SQUARE *
           exp(DOUBT_OF_A_MEDIAN / sqrt((double)count));
}

/* No stack holds less than one sample, so one sample weighs no more than the light stacks do. */
static double light_weight(const fsvg_profile *profile)
{
    const fsvg_int64s *weights = &fsvg_shown_metric(profile)->by_sample;
    double values[MOST_STACKS];
    size_t count = 0;
    for (size_t i = 0; i < weights->len; i += weights->len / MOST_STACKS + 1)
        if (weights->items[i] > 0)
            values[count++] = (double)weights->items[i];
    return count ? fsvg_ranked(values, count, count / 4) : 0;
}

static bool is_stated(fsvg_meaning meaning)
{
    return meaning.method == FSVG_METHOD_EXACT || meaning.period > 0;
}

static bool is_timed(const fsvg_profile *profile, const fsvg_sides *sides)
{
    fsvg_meaning one = sides->by_side[0].meaning, other = sides->by_side[1].meaning;
    int places;
    return (is_stated(one) || is_stated(other)) && one.period == 0 && other.period == 0 &&
           fsvg_unit_is_time(fsvg_shown_metric(profile)->unit, &places);
}

/* Negative if the functions are too few. */
static fsvg_status measure_period(const fsvg_profile *profile, const uint32_t *functions,
                                  const fsvg_sides *sides, fsvg_arena *scratch, double *period)
{
    const fsvg_int64s *weights = &fsvg_shown_metric(profile)->by_sample;
    fsvg_side_sums *own;
    fsvg_ids common;
    FSVG_TRY(FSVG_ALLOC(scratch, own, profile->frames.list.len));
    for (size_t i = 0; i < weights->len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        own[functions[profile->stacks.frame.items[sample.stack]]].by_side[sample.side] +=
            weights->items[i];
    }
    FSVG_TRY(fsvg_list_common(own, profile->frames.list.len, scratch, &common));
    double most = light_weight(profile);
    if (is_timed(profile, sides)) {
        double whole = fsvg_keep_heavy(own, TIMED_SHARE, &common);
        most = TIMED_SHARE * whole /
               (double)FSVG_MIN(sides->by_side[0].divisor, sides->by_side[1].divisor);
    }
    *period = -1;
    if (common.len >= FEWEST_FUNCTIONS)
        *period =
            fmin(period_by_scatter(own, common.items, FSVG_MIN(common.len, MOST_FUNCTIONS)), most);
    return FSVG_OK;
}

/* Judged on the later side, which is never scaled. */
static bool counts_whole_samples(const fsvg_profile *profile)
{
    const fsvg_metric *metric = fsvg_shown_metric(profile);
    int64_t one = fsvg_power_of_ten(metric->scale);
    for (size_t i = 0; i < metric->by_sample.len && one > 1; i++)
        if (profile->samples.items[i].side == FSVG_AFTER && metric->by_sample.items[i] % one != 0)
            return false;
    return strcmp(metric->unit, FSVG_UNIT_SAMPLES) == 0;
}

bool fsvg_repeats_exactly(fsvg_meaning meaning, const char *unit)
{
    int places;
    return meaning.method == FSVG_METHOD_EXACT && !fsvg_unit_is_time(unit, &places) &&
           meaning.resource != FSVG_RESOURCE_BLOCKED && meaning.resource != FSVG_RESOURCE_THREADS;
}

fsvg_status fsvg_find_counting(const fsvg_profile *profile, const uint32_t *functions,
                               const fsvg_sides *sides, fsvg_arena *scratch,
                               fsvg_counting *counting)
{
    const fsvg_metric *metric = fsvg_shown_metric(profile);
    const fsvg_side_facts *facts = sides->by_side;
    double one = (double)fsvg_power_of_ten(metric->scale), measured = 0, assumed = 0;
    *counting = (fsvg_counting){.is_exact = true};
    if (!is_stated(facts[0].meaning) && !is_stated(facts[1].meaning)) {
        FSVG_TRY(measure_period(profile, functions, sides, scratch, &measured));
        assumed = counts_whole_samples(profile);
        counting->source = measured >= 0 ? FSVG_COUNTING_MEASURED
                           : assumed > 0 ? FSVG_COUNTING_ASSUMED
                                         : FSVG_COUNTING_UNKNOWN;
    } else if (is_timed(profile, sides)) {
        FSVG_TRY(measure_period(profile, functions, sides, scratch, &measured));
    }
    for (int side = 0; side < 2; side++) {
        /* A baseline that was saved in a poorer format is of the same kind as the other side. */
        fsvg_meaning meaning = facts[is_stated(facts[side].meaning) ? side : !side].meaning;
        double period = fmax(fmax(meaning.period, assumed) * one * facts[side].stretch, measured);
        counting->rates[side] = period / (double)facts[side].divisor;
        counting->is_exact &= fsvg_repeats_exactly(meaning, metric->unit);
    }
    return FSVG_OK;
}
