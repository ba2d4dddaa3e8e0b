#include "analyze/compare/gate.h"

#include "analyze/compare/sampling.h"

#include <math.h>

__extension__ typedef __int128 wide;

typedef struct variances {
    double *by_function;
    double total;
} variances;

/* Samples arrive independently, so n of them that weigh w in all add w * w / n to the variance of
 * a sum. The variance of a difference is that of both sides together. */
static void add_variances(const fsvg_profile *profile, const fsvg_gate_rule *rule,
                          const fsvg_functions *functions, variances *noise)
{
    uint32_t counting = fsvg_counting_metric(profile, profile->metric);
    if (counting == FSVG_NONE)
        return;
    const fsvg_metric *counts = &profile->metrics.items[counting];
    for (size_t i = 0; i < counts->by_sample.len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        double size = rule->sample_size[sample.side] > 0 ? rule->sample_size[sample.side] : 1;
        double count =
            fsvg_decimal_to_double((fsvg_decimal){counts->by_sample.items[i], counts->scale}) /
            size;
        if (count <= 0)
            continue;
        double weight = (double)fsvg_sample_weight(fsvg_shown_metric(profile), i);
        uint32_t function = functions->by_frame[profile->stacks.frame.items[sample.stack]];
        noise->total += weight * weight / count;
        if (function != FSVG_NONE)
            noise->by_function[function] += weight * weight / count;
    }
}

/* In whole numbers, so that growth of exactly the limit passes. */
static bool is_past_limit(int64_t growth, int64_t earlier_total, fsvg_decimal percent)
{
    return (wide)growth * 100 * fsvg_power_of_ten(percent.scale) >
           (wide)earlier_total * percent.digits;
}

static fsvg_gate_check judge(fsvg_gate_check check, double variance, int64_t earlier_total,
                             fsvg_decimal limit)
{
    int64_t growth = check.after - check.before;
    bool is_past = is_past_limit(growth, earlier_total, limit);
    /* Growth from nothing is measured against itself. */
    check.percent =
        100.0 * (double)growth / (double)(earlier_total ? earlier_total : FSVG_MAX(growth, 1));
    check.is_noise = is_past && (double)growth <= FSVG_NOISE_SIGMAS * sqrt(variance);
    check.passed = !is_past || check.is_noise;
    return check;
}

fsvg_status fsvg_run_gate(const fsvg_profile *profile, const fsvg_gate_rule *rule,
                          fsvg_arena *arena, fsvg_gate *gate)
{
    fsvg_tree tree;
    fsvg_functions functions;
    variances noise = {0};
    FSVG_TRY(fsvg_tree_merged(profile, profile->metric, arena, &tree));
    FSVG_TRY(fsvg_tabulate_functions(&tree, arena, &functions));
    FSVG_TRY(FSVG_ALLOC(arena, noise.by_function, functions.len));
    add_variances(profile, rule, &functions, &noise);

    int64_t earlier = tree.before_total ? tree.before_total[FSVG_ROOT] : 0;
    *gate = (fsvg_gate){.percent = rule->percent, .is_sampled = noise.total > 0, .passed = true};
    FSVG_VEC(fsvg_gate_check) excused = {0};
    for (size_t i = 0; i < functions.len; i++) {
        const fsvg_function *function = &functions.items[i];
        fsvg_gate_check check = {.subject = fsvg_function_label(function),
                                 .before = function->before.self,
                                 .after = function->cost.self};
        check = judge(check, noise.by_function[i], earlier, rule->percent);
        if (!check.passed)
            FSVG_TRY(FSVG_PUSH(arena, gate->checks, check));
        else if (check.is_noise)
            FSVG_TRY(FSVG_PUSH(arena, excused, check));
    }
    fsvg_gate_check total = {.subject = FSVG_STR("total"),
                             .is_total = true,
                             .before = earlier,
                             .after = tree.total[FSVG_ROOT]};
    FSVG_TRY(FSVG_PUSH(arena, gate->checks, judge(total, noise.total, earlier, rule->percent)));
    for (size_t i = 0; i < excused.len; i++)
        FSVG_TRY(FSVG_PUSH(arena, gate->checks, excused.items[i]));
    for (size_t i = 0; i < gate->checks.len; i++)
        gate->passed &= gate->checks.items[i].passed;
    return FSVG_OK;
}
