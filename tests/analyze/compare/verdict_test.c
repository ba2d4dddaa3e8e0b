/* Seeded simulations of the verdict's error rates, as docs/comparing.md states them. */
#include "tests/support/unit.h"

#include "analyze/compare/interval.h"
#include "analyze/compare/join.h"
#include "analyze/compare/verdict.h"

#include <math.h>
#include <stdio.h>

enum {
    PHASES = 4,
    FUNCTIONS = 24,
    CULPRIT = 5,
};

static double uniform(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return ((double)(*seed >> 11) + 0.5) / 9007199254740992.0;
}

static double normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(uniform(seed)));
    return radius * cos(6.283185307179586 * uniform(seed));
}

static int64_t poisson(uint64_t *seed, double mean)
{
    if (mean > 60)
        return llround(fmax(mean + sqrt(mean) * normal(seed), 0));
    int64_t count = 0;
    while ((mean += log(uniform(seed))) > 0)
        count++;
    return count;
}

typedef struct scenario {
    const char *name;
    size_t runs[2];         /* before, after */
    double samples;         /* in a usual run */
    double machine, own;    /* standard deviations between runs, as shares */
    int64_t hidden_period;  /* unless 0, weights are multiples of it, and their kind is not told */
    double added;           /* to the culprit, as a share of the total */
    double slowdown;        /* of everything, in the later runs */
    size_t unaffected_runs; /* the first so many of those are spared it */
    int least, most;        /* of 1,000 comparisons, that fail */
} scenario;

static void push(fsvg_profile *profile, const char *prefix, int number, uint32_t *stack)
{
    char name[32];
    uint32_t frame;
    snprintf(name, sizeof name, "%s%d", prefix, number);
    assert_ok(fsvg_profile_frame(profile, &(fsvg_frame_text){.name = fsvg_str_of(name)}, &frame));
    assert_ok(fsvg_profile_push(profile, frame, stack));
}

/* The functions weigh 1, 1/2, 1/3... in four phases. */
static double share_of(int function)
{
    double sum = 0;
    for (int i = 0; i < FUNCTIONS; i++)
        sum += 1.0 / (i + 1);
    return 1.0 / (function + 1) / sum;
}

static void record(const scenario *s, bool is_after, uint64_t *seed, fsvg_profile *profile,
                   fsvg_side_runs *runs)
{
    assert_ok(fsvg_profile_init(profile));
    assert_ok(
        fsvg_profile_metric(profile, FSVG_STR("samples"), FSVG_STR("samples"), &profile->metric));
    if (!s->hidden_period)
        fsvg_profile_define(profile, profile->metric, fsvg_sampled(FSVG_RESOURCE_CPU, 1));
    runs->len = s->runs[is_after];
    for (size_t run = 0; run < runs->len; run++) {
        double speed = exp(s->machine * normal(seed));
        speed *= is_after && run >= s->unaffected_runs ? 1 + s->slowdown : 1;
        runs->profiles[run] = 1;
        for (int i = 0; i < FUNCTIONS; i++) {
            double share = share_of(i) + (is_after && i == CULPRIT ? s->added : 0);
            int64_t count = poisson(seed, s->samples * share * speed * exp(s->own * normal(seed)));
            fsvg_weight weight = {profile->metric, {count * FSVG_MAX(s->hidden_period, 1), 0}};
            fsvg_sample sample = {0};
            push(profile, "main", 0, &sample.stack);
            push(profile, "phase", i % PHASES, &sample.stack);
            push(profile, "work", i, &sample.stack);
            assert_ok(fsvg_label_run(profile, run, &sample.labels));
            assert_ok(fsvg_profile_record(profile, sample, FSVG_NO_TIME, &weight, 1));
        }
    }
}

static void judge(const scenario *s, uint64_t *seed, fsvg_arena *arena, fsvg_verdict *verdict)
{
    fsvg_profile before, after;
    fsvg_sides sides = {.arena = arena};
    fsvg_error err;
    record(s, false, seed, &before, &sides.by_side[FSVG_BEFORE].runs);
    record(s, true, seed, &after, &sides.by_side[FSVG_AFTER].runs);
    assert_ok(fsvg_join_profiles(&before, &after, &(fsvg_join_options){0}, &sides, &err));
    assert_ok(fsvg_judge(&after, &sides, &(fsvg_judging){.is_gate = true, .limit = {5, 0}}, arena,
                         verdict, &err));
    fsvg_profile_release(&before);
    fsvg_profile_release(&after);
}

static void comparisons_fail_so_often(void **state)
{
    (void)state;
    static const scenario scenarios[] = {
        {"no change, 5 and 5", {5, 5}, 500, 0.12, 0.08, .most = 10},
        {"no change, many samples", {5, 5}, 100000, 0.12, 0.08, .most = 10},
        {"no change, few samples", {5, 5}, 40, 0.12, 0.08, .most = 10},
        {"no change, wild runs", {5, 5}, 2000, 0.25, 0.2, .most = 20},
        {"no change, 2 and 2", {2, 2}, 2000, 0.12, 0.08, .most = 10},
        {"no change, 10 and 1", {10, 1}, 500, 0.12, 0.08, .most = 50},
        {"no change, 1 and 1", {1, 1}, 500, 0.12, 0.08, .most = 50},
        {"no change, 1 and 1, in periods", {1, 1}, 500, 0.12, 0.08, 10007, .most = 50},
        {"no change, 5 and 5, in periods", {5, 5}, 200, 0.12, 0.08, 10007, .most = 10},
        {"a slow spell in 3 runs of 5", {5, 5}, 2000, 0.03, 0.03, 0, 0, 0.5, 2, .most = 10},
        {"a slow spell in 8 runs of 10", {10, 10}, 2000, 0.03, 0.03, 0, 0, 0.5, 2, .most = 10},
        {"all 15% slower, when quiet", {5, 5}, 5000, 0.02, 0.02, 0, 0, 0.15, 0, 950, 1000},
        {"all 50% slower", {5, 5}, 2000, 0.12, 0.08, 0, 0, 0.5, 0, 900, 1000},
        {"all twice as slow, 1 and 1", {1, 1}, 500, 0.12, 0.08, 0, 0, 1, 0, 900, 1000},
        {"10% more in one function", {5, 5}, 500, 0.12, 0.08, 0, 0.1, 0, 0, 950, 1000},
        {"20% more, 1 and 1", {1, 1}, 500, 0.12, 0.08, 0, 0.2, 0, 0, 950, 1000},
        {"20% more, 1 and 1, in periods", {1, 1}, 500, 0.12, 0.08, 10007, 0.2, 0, 0, 800, 1000},
    };
    for (const scenario *s = scenarios; s < scenarios + FSVG_COUNT(scenarios); s++) {
        uint64_t seed = 1;
        int trials = s->least > 0 ? 250 : 1000, failed = 0, named = 0, covered = 0;
        for (int trial = 0; trial < trials; trial++) {
            fsvg_arena arena = {0};
            fsvg_verdict verdict;
            judge(s, &seed, &arena, &verdict);
            const fsvg_cause *first = verdict.causes.len ? verdict.causes.items : NULL;
            double truth = s->added * s->samples * (double)FSVG_MAX(s->hidden_period, 1);
            failed += verdict.outcome == FSVG_REGRESSED;
            if (verdict.outcome == FSVG_REGRESSED && first && fsvg_str_is(first->name, "work5")) {
                named++;
                covered += first->low <= truth && truth <= first->high;
            }
            fsvg_arena_free(&arena);
        }
        int rate = failed * 1000 / trials;
        print_message("%s: %d in 1,000\n", s->name, rate);
        if (rate < s->least || rate > s->most)
            fail_msg("%s: %d in 1,000 fail", s->name, rate);
        if (s->added > 0 && (named < failed * 95 / 100 || covered < named * 95 / 100))
            fail_msg("%s: of %d, %d name the cause, and %d intervals hold its growth", s->name,
                     failed, named, covered);
    }
}

static void so_many_runs_would_do(void **state)
{
    (void)state;
    scenario few = {"", {5, 5}, 20000, .machine = 0.04, .own = 0.02}, enough = few;
    uint64_t seed = 2;
    int unchanged = 0, trials = 0;
    while (trials < 100) {
        fsvg_arena arena = {0};
        fsvg_verdict verdict;
        judge(&few, &seed, &arena, &verdict);
        if (verdict.outcome == FSVG_INCONCLUSIVE && verdict.runs_needed <= FSVG_MAX_RUNS) {
            enough.runs[0] = enough.runs[1] = (size_t)verdict.runs_needed;
            judge(&enough, &seed, &arena, &verdict);
            unchanged += verdict.outcome == FSVG_UNCHANGED;
            trials++;
        }
        fsvg_arena_free(&arena);
    }
    assert_in_range(unchanged, 60, 100);
}

static void quantiles_are_those_of_the_tables(void **state)
{
    (void)state;
    static const struct {
        double risk;
        size_t freedom;
        double want;
    } cases[] = {
        {0.025, 0, 1.960}, {0.025, 1, 12.706}, {0.025, 2, 4.303},   {0.005, 5, 4.032},
        {0.001, 8, 4.501}, {0.05, 9, 1.833},   {0.0005, 30, 3.646}, {0.001, 0, 3.090},
    };
    for (size_t i = 0; i < FSVG_COUNT(cases); i++)
        assert_float_equal(
            fsvg_quantile(&(fsvg_confidence){.risk = cases[i].risk}, cases[i].freedom),
            cases[i].want, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_those_of_the_tables),
        cmocka_unit_test(comparisons_fail_so_often),
        cmocka_unit_test(so_many_runs_would_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
