/* A machine that is slow for a while stretches every function alike, and a change to the code only
 * a few. So most functions agree on how fast each run was, and a function that is measured against
 * them shows its change though the totals vary by more. The total keeps a test of its own.
 *
 * For this a function's weight is its own and that of the libraries it calls, so that a new call
 * into a library is one dissenting vote and not forty. */
#include "analyze/compare/variation.h"

#include <math.h>

#define DISSENT 9.0      /* squared standard errors: past this a function has changed */
#define SPEED_PRIOR 4.0  /* the most that a vote for equal speeds counts, in the same terms */
#define LEAST_VOTE 0.001 /* of the total: what slows a run mostly misses a lighter function */
#define EXACT_TOLERANCE 0.005
#define MEASURED_SHARE 0.9
#define PICTURE_SIGMAS 3.0

enum {
    MOST_VOTERS = 128,
    MEASURED_VOTERS = 10,
};

/* The risk of each false alarm. A profile has many functions, but one total. */
static const struct {
    double total, function;
} with_runs = {0.003, 0.0004}, with_one_run = {0.02, 0.0015};

#define RISK_OF_SAMENESS 0.05

typedef struct voter {
    double means[2];
    fsvg_run_sums sums;
    bool agrees;
} voter;

typedef FSVG_VEC(voter) voters;

static double squared(double x)
{
    return x * x;
}

static const fsvg_side_runs *runs_of(const fsvg_variation *v, int side)
{
    return &v->sides->by_side[side].runs;
}

/* A run's weight per profile. */
static double run_value(const fsvg_variation *v, const fsvg_run_sums *sums, int side, size_t run)
{
    const fsvg_side_runs *runs = runs_of(v, side);
    return fsvg_side_mean(v, side, sums->by_run[side][run]) * (double)fsvg_runs_profiles(runs) /
           (double)runs->profiles[run];
}

static double mean_of(const fsvg_variation *v, const fsvg_run_sums *sums, int side)
{
    double sum = 0;
    for (size_t run = 0; run < runs_of(v, side)->len; run++)
        sum += sums->by_run[side][run];
    return fsvg_side_mean(v, side, sum);
}

/* Of one run, over the square of the weight. */
static double typical_variance(const fsvg_variation *v, bool is_total)
{
    if (v->counting.is_exact)
        return 0;
    return (is_total ? 0 : squared(FSVG_TYPICAL_OF_FUNCTION)) +
           (is_total || !v->corrects ? squared(FSVG_TYPICAL_OF_TOTAL) : 0);
}

static fsvg_mean describe_side(const fsvg_variation *v, const fsvg_run_sums *sums, int side,
                               bool corrects)
{
    size_t count = runs_of(v, side)->len;
    fsvg_mean mean = {count, mean_of(v, sums, side), 0, 0, 0};
    for (size_t run = 0; run < count && count > 1; run++) {
        double expected = mean.value * (corrects ? v->speeds[side][run] : 1);
        mean.observed +=
            squared(run_value(v, sums, side, run) - expected) / (double)(count * (count - 1));
    }
    return mean;
}

/* A slow spell makes some runs slower, and a change to the code also the fastest. */
static bool fastest_runs_agree(const fsvg_variation *v, const fsvg_run_sums *sums, double change)
{
    double fastest[2];
    for (int side = 0; side < 2; side++) {
        double values[FSVG_MAX_RUNS];
        size_t count = runs_of(v, side)->len;
        for (size_t run = 0; run < count; run++)
            values[run] = run_value(v, sums, side, run);
        fastest[side] = fsvg_ranked(values, count, count / 12);
    }
    return (fastest[FSVG_AFTER] - fastest[FSVG_BEFORE]) * change >= change * change / 3;
}

static fsvg_estimate estimate(fsvg_variation *v, const fsvg_run_sums *sums, bool is_total)
{
    bool corrects = v->corrects && !is_total;
    double drift = corrects ? v->drift : 1;
    fsvg_mean means[] = {describe_side(v, sums, FSVG_AFTER, corrects),
                         describe_side(v, sums, FSVG_BEFORE, corrects)};
    fsvg_estimate result = {.before = means[FSVG_BEFORE].value, .after = means[FSVG_AFTER].value};
    means[FSVG_BEFORE].value *= drift;
    means[FSVG_BEFORE].observed *= squared(drift);
    result.change = result.after - means[FSVG_BEFORE].value;

    /* Small counts are skewed, so the error is also taken as if nothing had changed. */
    double rates[] = {v->counting.rates[FSVG_AFTER], v->counting.rates[FSVG_BEFORE] * drift};
    double own = rates[0] * means[0].value + rates[1] * means[1].value;
    double pooled = rates[1] * means[0].value + rates[0] * means[1].value, per_run = 0;
    double typical = typical_variance(v, is_total) * squared((means[0].value + means[1].value) / 2);
    if (corrects && !v->counting.is_exact)
        typical += v->speed_variance * squared(fmin(means[0].value, means[1].value));
    for (int side = 0; side < 2; side++) {
        fsvg_mean *mean = &means[side];
        mean->counting = rates[side] * mean->value + fmax(pooled - own, 0) / 2;
        mean->typical = typical / (double)mean->runs;
        per_run += fsvg_likely_variance(mean) * (double)fsvg_runs_profiles(runs_of(v, side));
    }
    fsvg_confidence *confidence = is_total ? &v->of_total : &v->of_function;
    result.margin = fsvg_margin(means, confidence);
    if (!corrects && !fastest_runs_agree(v, sums, result.change))
        result.margin = fmax(result.margin, fabs(result.change));
    result.reach = fabs(result.change) + fsvg_margin(means, &v->of_sameness);
    fsvg_confidence of_more_runs = {.risk = is_total ? with_runs.total : with_runs.function};
    result.one_run_of = fsvg_quantile(&of_more_runs, 0) * sqrt(per_run);
    return result;
}

fsvg_estimate fsvg_estimate_total(fsvg_variation *variation)
{
    return estimate(variation, &variation->total, true);
}

fsvg_estimate fsvg_estimate_part(fsvg_variation *variation, const fsvg_run_sums *sums)
{
    return estimate(variation, sums, false);
}

fsvg_status fsvg_attribute_stacks(const fsvg_summary *summary, fsvg_arena *scratch,
                                  uint32_t **by_stack)
{
    const fsvg_profile *profile = summary->profile;
    const uint32_t *parent = profile->stacks.parent.items, *frame = profile->stacks.frame.items;
    bool *is_own;
    uint32_t *inner;
    FSVG_TRY(FSVG_ALLOC(scratch, is_own, profile->frames.list.len));
    FSVG_TRY(FSVG_ALLOC(scratch, inner, profile->stacks.parent.len));
    for (size_t i = 0; i < profile->frames.list.len; i++)
        is_own[i] = summary->owners.by_frame[i].origin == FSVG_ORIGIN_APPLICATION;
    for (size_t stack = 1; stack < profile->stacks.parent.len; stack++)
        inner[stack] = is_own[frame[stack]] || !is_own[inner[parent[stack]]] ? frame[stack]
                                                                             : inner[parent[stack]];
    *by_stack = inner;
    return FSVG_OK;
}

/* The heaviest functions that both sides have, heaviest first. Also sums the total. */
static fsvg_status find_voters(fsvg_variation *v, const uint32_t *functions, fsvg_arena *scratch,
                               voters *all)
{
    const fsvg_profile *profile = v->summary->profile;
    const fsvg_int64s *weights = &fsvg_shown_metric(profile)->by_sample;
    size_t count = profile->frames.list.len;
    uint32_t *inner, *place;
    fsvg_side_sums *sums;
    fsvg_ids order;
    FSVG_TRY(fsvg_attribute_stacks(v->summary, scratch, &inner));
    v->frame_by_stack = inner;
    FSVG_TRY(FSVG_ALLOC(scratch, sums, count));
    FSVG_TRY(FSVG_ALLOC(scratch, place, count));
    for (size_t i = 0; i < weights->len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        sums[functions[inner[sample.stack]]].by_side[sample.side] += weights->items[i];
    }
    FSVG_TRY(fsvg_list_common(sums, count, scratch, &order));
    fsvg_keep_heavy(sums, v->counting.is_exact ? 0 : LEAST_VOTE, &order);
    FSVG_TRY(FSVG_EXTEND(scratch, *all, FSVG_MIN(order.len, MOST_VOTERS)));
    for (uint32_t i = 0; i < all->len; i++) {
        place[order.items[i]] = i + 1;
        for (int side = 0; side < 2; side++)
            all->items[i].means[side] =
                fsvg_side_mean(v, side, (double)sums[order.items[i]].by_side[side]);
    }
    for (size_t i = 0; i < weights->len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        uint32_t function = functions[inner[sample.stack]];
        uint32_t run = v->run_by_labels[sample.labels];
        v->total.by_run[sample.side][run] += (double)weights->items[i];
        if (place[function] > 0)
            all->items[place[function] - 1].sums.by_run[sample.side][run] +=
                (double)weights->items[i];
    }
    if (all->len > 0)
        v->heaviest = all->items[0].sums;
    return FSVG_OK;
}

static double own_tolerance(const fsvg_variation *v)
{
    return squared(v->counting.is_exact ? EXACT_TOLERANCE : FSVG_TYPICAL_OF_FUNCTION);
}

/* The squared standard errors by which a function departs from a ratio of the sides. */
static double departure(const fsvg_variation *v, const voter *one, double ratio)
{
    double variance = 0;
    for (int side = 0; side < 2; side++)
        variance += (v->counting.rates[side] * one->means[side] +
                     own_tolerance(v) * squared(one->means[side]) / (double)runs_of(v, side)->len) *
                    (side == FSVG_BEFORE ? squared(ratio) : 1);
    return squared(one->means[FSVG_AFTER] - ratio * one->means[FSVG_BEFORE]) / variance;
}

static double cost_of_ratio(const fsvg_variation *v, const voters *all, double ratio)
{
    /* Between shares, a tie is read as a new cost and not as a saving. */
    double cost = v->sides->is_normalized
                      ? log(ratio) / 100
                      : fmin(squared(log(ratio) / FSVG_TYPICAL_OF_TOTAL), SPEED_PRIOR);
    for (size_t i = 0; i < all->len; i++)
        cost += fmin(departure(v, &all->items[i], ratio), DISSENT);
    return cost;
}

/* The ratio of the sides on which most functions agree. */
static double elect_ratio(const fsvg_variation *v, voters *all)
{
    double best = 1, least = cost_of_ratio(v, all, 1);
    for (size_t i = 0; i < all->len; i++) {
        double ratio = all->items[i].means[FSVG_AFTER] / all->items[i].means[FSVG_BEFORE];
        double cost = cost_of_ratio(v, all, ratio);
        best = cost < least ? ratio : best;
        least = fmin(cost, least);
    }
    for (size_t i = 0; i < all->len; i++)
        all->items[i].agrees = departure(v, &all->items[i], best) < DISSENT;
    return best;
}

/* A run's speed is the mean of what the agreeing functions say, each by its precision. */
static void fit_speeds(fsvg_variation *v, const voters *all, double ratio)
{
    double precisions = 0, levels[2] = {0}, period = 0;
    for (int side = 0; side < 2; side++)
        period += v->counting.rates[side] * (double)runs_of(v, side)->len / 2;
    for (const voter *one = all->items; one < all->items + all->len; one++) {
        if (!one->agrees)
            continue;
        double usual = (one->means[FSVG_AFTER] + ratio * one->means[FSVG_BEFORE]) / 2;
        double precision = 1 / (period / usual + own_tolerance(v));
        precisions += precision;
        for (int side = 0; side < 2; side++) {
            levels[side] += precision * one->means[side] / usual;
            for (size_t run = 0; run < runs_of(v, side)->len; run++)
                v->speeds[side][run] += precision * run_value(v, &one->sums, side, run) / usual;
        }
    }
    if (precisions == 0)
        return;
    double scatter = 0, freedom = (double)(runs_of(v, 0)->len + runs_of(v, 1)->len - 2);
    for (int side = 0; side < 2; side++) {
        for (size_t run = 0; run < runs_of(v, side)->len; run++) {
            v->speeds[side][run] /= levels[side];
            scatter += squared(v->speeds[side][run] - 1) / fmax(freedom, 1);
        }
    }
    v->drift = levels[FSVG_AFTER] / levels[FSVG_BEFORE];
    v->speed_variance = 1 / precisions;
    /* An estimate helps if it errs by less than speeds differ: typically, or clearly here. */
    v->corrects = v->sides->is_normalized ||
                  v->speed_variance < fmax(squared(FSVG_TYPICAL_OF_TOTAL), scatter / 4);
}

/* Where the total changed, the majority may be what changed. That shows in a part that stayed as
 * it was, or in a majority of one. */
static bool is_drift_a_change(fsvg_variation *v, const voters *all)
{
    fsvg_estimate total = fsvg_estimate_total(v);
    double stayed = 0, most = 0;
    if (v->sides->is_normalized || !fsvg_is_significant(&total) ||
        (v->drift - 1) * total.before / total.change < 0.25)
        return false;
    for (const voter *one = all->items; one < all->items + all->len; one++) {
        double before = one->means[FSVG_BEFORE], change = one->means[FSVG_AFTER] - before;
        if (one->agrees)
            most = fmax(most, before);
        else if (fabs(change) < fabs(change - (v->drift - 1) * before))
            stayed += before;
    }
    return stayed >= 0.1 * total.before || most >= 0.75 * total.before;
}

/* Light functions vary far more for their weight, and would hide a change in a heavy one. */
static double measure_own_variance(const fsvg_variation *v, const voters *all)
{
    double values[2 * MEASURED_VOTERS], left = MEASURED_SHARE * mean_of(v, &v->total, FSVG_BEFORE);
    size_t count = 0;
    for (size_t i = 0; i < all->len && i < MEASURED_VOTERS && left > 0; i++) {
        left -= all->items[i].means[FSVG_BEFORE];
        for (int side = 0; side < 2; side++) {
            fsvg_mean mean = describe_side(v, &all->items[i].sums, side, v->corrects);
            if (mean.runs < 3)
                return typical_variance(v, false);
            values[count++] = fmax(mean.observed - v->counting.rates[side] * mean.value, 0) *
                              (double)mean.runs / squared(mean.value);
        }
    }
    return count ? fsvg_ranked(values, count, count * 2 / 3) : typical_variance(v, false);
}

fsvg_status fsvg_fit_variation(const fsvg_summary *summary, const fsvg_sides *sides,
                               const uint32_t *run_by_labels, double caution, fsvg_arena *scratch,
                               fsvg_variation *variation)
{
    bool has_runs = sides->by_side[0].runs.len > 1 && sides->by_side[1].runs.len > 1;
    *variation = (fsvg_variation){
        summary,
        sides,
        run_by_labels,
        .drift = 1,
        .of_total.risk = (has_runs ? with_runs.total : with_one_run.total) / caution,
        .of_function.risk = (has_runs ? with_runs.function : with_one_run.function) / caution,
        .of_sameness.risk = RISK_OF_SAMENESS,
    };
    voters all = {0};
    uint32_t *functions;
    FSVG_TRY(fsvg_identify_functions(&summary->profile->frames, scratch, &functions));
    FSVG_TRY(fsvg_find_counting(summary->profile, functions, sides, scratch, &variation->counting));
    FSVG_TRY(find_voters(variation, functions, scratch, &all));
    if (!variation->counting.is_exact || sides->is_normalized)
        fit_speeds(variation, &all, elect_ratio(variation, &all));
    variation->corrects = variation->corrects && !is_drift_a_change(variation, &all);
    if (!variation->corrects)
        variation->drift = 1;
    variation->own_variance = measure_own_variance(variation, &all);
    return FSVG_OK;
}

fsvg_noise fsvg_noise_of(const fsvg_variation *variation, double factor)
{
    fsvg_noise noise = {.drift = variation->drift};
    for (int side = 0; side < 2; side++) {
        noise.counting[side] = squared(PICTURE_SIGMAS) * variation->counting.rates[side] * factor;
        noise.spread[side] = squared(PICTURE_SIGMAS) * variation->own_variance /
                             (double)runs_of(variation, side)->len;
    }
    return noise;
}
