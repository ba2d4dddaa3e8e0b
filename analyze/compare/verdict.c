#include "analyze/compare/verdict.h"

#include "analyze/compare/blur.h"
#include "analyze/compare/causes.h"
#include "analyze/profile/selection.h"
#include "base/sort.h"

#include <math.h>
#include <stdlib.h>

#define NEARLY_ALL 0.75

enum {
    USUAL_LIMIT = 5,
    MOST_RUNS_NEEDED = 1000000,
};

typedef struct judge {
    fsvg_variation variation;
    fsvg_estimate total;
    int scale; /* of the weights that are judged */
    fsvg_arena *arena, *scratch;
    fsvg_verdict *verdict;
} judge;

const char *fsvg_outcome_name(fsvg_outcome outcome)
{
    static const char *const names[] = {"unchanged", "inconclusive", "improved", "regressed"};
    return names[outcome];
}

/* Growth from nothing is measured against itself. */
static double percent_of(double change, double whole)
{
    return change == 0 ? 0 : 100 * change / (whole > 0 ? whole : fabs(change));
}

/* The interval takes in both the change in weight and that change corrected for speed. Shares have
 * only the latter. */
static fsvg_cause measure(const judge *j, const fsvg_estimate *estimate, bool is_total)
{
    double one = (double)fsvg_power_of_ten(j->scale);
    double stretch = j->verdict->is_normalized && !is_total ? j->variation.drift : 1;
    double change = estimate->after - stretch * estimate->before;
    double low = fmin(estimate->change - estimate->margin, change);
    return (fsvg_cause){
        .name = FSVG_STR(""),
        .file = FSVG_STR(""),
        .through = FSVG_STR(""),
        .before = stretch * estimate->before / one,
        .after = estimate->after / one,
        .low = fmax(low, -stretch * estimate->before) / one,
        .high = fmax(estimate->change + estimate->margin, change) / one,
        .percent = percent_of(change, stretch * j->total.before),
    };
}

static fsvg_status copy_name(const judge *j, uint32_t function, fsvg_str *name)
{
    const fsvg_functions *functions = &j->variation.summary->functions;
    return fsvg_arena_copy(j->arena,
                           function == FSVG_NONE ? FSVG_STR("")
                                                 : fsvg_function_label(&functions->items[function]),
                           name);
}

static fsvg_status trace_path(const judge *j, const fsvg_culprit *culprit, fsvg_cause *cause)
{
    const fsvg_variation *v = &j->variation;
    const fsvg_tree *tree = &v->summary->tree;
    const fsvg_functions *functions = &v->summary->functions;
    uint32_t best = FSVG_ROOT;
    double most = -INFINITY, all = 0;
    for (uint32_t node = 1; node < tree->count; node++) {
        if (functions->by_frame[tree->frame[node]] != culprit->function ||
            functions->is_nested[node])
            continue;
        double change = fsvg_side_mean(v, FSVG_AFTER, (double)tree->total[node]) -
                        v->drift * fsvg_side_mean(v, FSVG_BEFORE, (double)tree->before_total[node]);
        change = culprit->estimate.change < 0 ? -change : change;
        best = change > most ? node : best;
        most = fmax(change, most);
        all += change;
    }
    cause->has_other_paths = most < NEARLY_ALL * all;
    fsvg_ids frames = {0};
    FSVG_TRY(fsvg_stacks_unwind(j->scratch, &v->summary->profile->stacks, best, &frames));
    for (size_t i = 0; i < frames.len; i++) {
        uint32_t function = functions->by_frame[frames.items[i]];
        fsvg_str name;
        if (function == FSVG_NONE)
            continue;
        FSVG_TRY(copy_name(j, function, &name));
        FSVG_TRY(FSVG_PUSH(j->arena, cause->path, name));
    }
    FSVG_RELEASE(j->scratch, frames);
    return FSVG_OK;
}

static int larger_first(const void *left, const void *right)
{
    const fsvg_cause *a = left, *b = right;
    int order = FSVG_COMPARE(fabs(b->own_percent), fabs(a->own_percent));
    order = order ? order : fsvg_str_compare(a->name, b->name);
    return order ? order : fsvg_str_compare(a->file, b->file);
}

static fsvg_status list_causes(const judge *j, const fsvg_culprits *culprits, fsvg_causes *causes)
{
    const fsvg_summary *summary = j->variation.summary;
    for (size_t i = 0; i < culprits->len; i++) {
        const fsvg_culprit *culprit = &culprits->items[i];
        fsvg_cause cause = measure(j, &culprit->estimate, false);
        fsvg_frame_text text = fsvg_frame_describe(
            summary->tree.frames, summary->functions.items[culprit->function].frame);
        cause.is_past_limit = culprit->is_past_limit;
        cause.own_percent =
            culprit->share < NEARLY_ALL ? culprit->share * cause.percent : cause.percent;
        FSVG_TRY(copy_name(j, culprit->function, &cause.name));
        FSVG_TRY(copy_name(j, culprit->through, &cause.through));
        FSVG_TRY(fsvg_arena_copy(j->arena, text.file.len ? text.file : text.module, &cause.file));
        FSVG_TRY(trace_path(j, culprit, &cause));
        FSVG_TRY(FSVG_PUSH(j->arena, *causes, cause));
    }
    if (causes->len > 1)
        qsort(causes->items, causes->len, sizeof *causes->items, larger_first);
    return FSVG_OK;
}

/* Only those that the selection kept. A line that shifted is not worth a mention. */
static fsvg_status list_renames(const judge *j)
{
    const fsvg_renames *all = &j->variation.sides->renames;
    const fsvg_functions *functions = &j->variation.summary->functions;
    for (size_t i = 0; i < all->len; i++) {
        fsvg_rename rename = all->items[i];
        size_t at = 0;
        while (at < functions->len && !fsvg_str_equal(functions->items[at].name, rename.after))
            at++;
        if (at == functions->len)
            continue;
        j->verdict->is_restructured = true;
        if (!fsvg_str_equal(rename.before, rename.after) &&
            fsvg_str_equal(fsvg_without_place(rename.before), fsvg_without_place(rename.after)))
            continue;
        FSVG_TRY(fsvg_arena_copy(j->arena, rename.before, &rename.before));
        FSVG_TRY(fsvg_arena_copy(j->arena, rename.after, &rename.after));
        FSVG_TRY(FSVG_PUSH(j->arena, j->verdict->renames, rename));
    }
    return FSVG_OK;
}

static bool are_sides_identical(const judge *j)
{
    const fsvg_variation *v = &j->variation;
    const fsvg_functions *functions = &v->summary->functions;
    for (size_t i = 0; i < functions->len; i++) {
        const fsvg_function *function = &functions->items[i];
        if (fsvg_side_mean(v, FSVG_AFTER, (double)function->cost.total) !=
            fsvg_side_mean(v, FSVG_BEFORE, (double)function->before.total))
            return false;
    }
    return j->total.change == 0;
}

static bool any_is_past(const fsvg_causes *causes)
{
    for (size_t i = 0; i < causes->len; i++)
        if (causes->items[i].is_past_limit)
            return true;
    return false;
}

/* Between unchanged and inconclusive. */
static fsvg_status weigh_doubt(judge *j, fsvg_culprit doubt)
{
    fsvg_verdict *verdict = j->verdict;
    fsvg_decimal limit = verdict->rule.limit;
    double whole = j->total.before;
    bool has_total = !verdict->is_normalized || j->total.change != 0;
    if (has_total && fsvg_is_past_limit(j->total.reach, whole, limit)) {
        fsvg_estimate heaviest = fsvg_estimate_part(&j->variation, &j->variation.heaviest);
        verdict->visible_in_function = percent_of(heaviest.margin, whole);
        doubt = (fsvg_culprit){.function = FSVG_NONE, .estimate = j->total};
    }
    if (verdict->is_identical || doubt.estimate.margin == 0 ||
        !fsvg_is_past_limit(doubt.estimate.reach, whole, limit))
        return FSVG_OK;
    verdict->outcome = FSVG_INCONCLUSIVE;
    verdict->aim = limit.digits > 0 ? fsvg_decimal_to_double(limit) : 1;
    verdict->doubted_percent = percent_of(doubt.estimate.change, whole);
    verdict->visible_percent = fmax(percent_of(doubt.estimate.margin, whole), verdict->aim);
    double ratio = percent_of(doubt.estimate.one_run_of, whole) / verdict->aim;
    double more = 2 * (double)FSVG_MIN(verdict->runs[0], verdict->runs[1]);
    verdict->runs_needed = llround(fmin(fmax(ratio * ratio + 2, more), MOST_RUNS_NEEDED));
    return copy_name(j, doubt.function, &verdict->doubted);
}

static void judge_total(judge *j)
{
    fsvg_verdict *verdict = j->verdict;
    const fsvg_estimate *total = &j->total;
    verdict->total = measure(j, total, true);
    verdict->has_total_changed = fsvg_is_significant(total);
    verdict->total.is_past_limit =
        verdict->has_total_changed &&
        fsvg_is_past_limit(fabs(total->change), total->before, verdict->rule.limit);
    verdict->is_even = verdict->has_total_changed && !verdict->is_normalized &&
                       (j->variation.drift - 1) * total->before / total->change >= 0.5;
}

static fsvg_status decide(judge *j)
{
    fsvg_verdict *verdict = j->verdict;
    const fsvg_sides *sides = j->variation.sides;
    j->scale = fsvg_shown_metric(j->variation.summary->profile)->scale;
    verdict->counting = j->variation.counting;
    verdict->is_normalized = sides->is_normalized;
    verdict->doubted = FSVG_STR("");
    for (int side = 0; side < 2; side++)
        verdict->runs[side] = fsvg_runs_profiles(&sides->by_side[side].runs);
    if (!verdict->rule.is_gate)
        verdict->rule.limit = (fsvg_decimal){verdict->counting.is_exact ? 0 : USUAL_LIMIT, 0};
    j->total = fsvg_estimate_total(&j->variation);
    judge_total(j);
    if (verdict->rule.is_for_picture)
        return FSVG_OK;
    verdict->is_identical = are_sides_identical(j);

    fsvg_change_causes found;
    FSVG_TRY(fsvg_attribute_change(&j->variation, verdict->rule.limit, j->scratch, &found));
    FSVG_TRY(list_causes(j, &found.grown, &verdict->causes));
    FSVG_TRY(list_causes(j, &found.shrunk, &verdict->savings));
    verdict->is_restructured = found.has_moves || sides->has_moved;
    FSVG_TRY(list_renames(j));
    if (any_is_past(&verdict->causes) || (verdict->total.is_past_limit && j->total.change > 0))
        verdict->outcome = FSVG_REGRESSED;
    else if (any_is_past(&verdict->savings) || verdict->total.is_past_limit)
        verdict->outcome = FSVG_IMPROVED;
    else
        return weigh_doubt(j, found.doubt);
    return FSVG_OK;
}

/* A change of everything is no matter of speed once it is beyond noise. */
static void keep_noise(const judge *j, double factor)
{
    j->verdict->noise = fsvg_noise_of(&j->variation, factor);
    if (j->verdict->is_even)
        j->verdict->noise.drift = 1;
}

static fsvg_status take_means(fsvg_profile *profile, const fsvg_sides *sides,
                              const uint32_t *labels, fsvg_arena *scratch, fsvg_error *err)
{
    const int64_t divisors[] = {sides->by_side[0].divisor, sides->by_side[1].divisor};
    if (sides->by_side[0].runs.len > 1 || sides->by_side[1].runs.len > 1) {
        FSVG_TRY(fsvg_relabel(profile, labels, scratch));
        /* Selecting all drops the labels that are now unused. */
        FSVG_TRY(fsvg_select(profile, &(fsvg_selection){0}, &(fsvg_warnings){0}, err));
    }
    for (size_t i = 0; i < profile->metrics.len; i++)
        fsvg_take_means(profile, &profile->metrics.items[i], divisors);
    return FSVG_OK;
}

static fsvg_status judge_runs(judge *j, fsvg_profile *profile, const fsvg_sides *sides,
                              fsvg_error *err)
{
    const fsvg_judging *rule = &j->verdict->rule;
    uint32_t *runs, *labels;
    fsvg_summary summary = {.profile = profile};
    FSVG_TRY(fsvg_split_run_labels(profile, j->scratch, &runs, &labels));
    FSVG_TRY(rule->is_for_picture
                 ? fsvg_find_profile_owners(profile, rule->app, j->scratch, &summary.owners, err)
                 : fsvg_summarize(profile, profile->metric, rule->app, j->scratch, &summary, err));
    FSVG_TRY(fsvg_fit_variation(&summary, sides, runs, fmax(rule->caution, 1), j->scratch,
                                &j->variation));
    FSVG_TRY(decide(j));
    FSVG_TRY(take_means(profile, sides, labels, j->scratch, err));
    keep_noise(j, (double)fsvg_power_of_ten(fsvg_shown_metric(profile)->scale - j->scale));
    return FSVG_OK;
}

fsvg_status fsvg_judge(fsvg_profile *profile, const fsvg_sides *sides, const fsvg_judging *rule,
                       fsvg_arena *arena, fsvg_verdict *verdict, fsvg_error *err)
{
    fsvg_arena scratch = {0};
    judge j = {.arena = arena, .scratch = &scratch, .verdict = verdict};
    *verdict = (fsvg_verdict){.rule = *rule};
    fsvg_status status = judge_runs(&j, profile, sides, err);
    fsvg_arena_free(&scratch);
    return status;
}

fsvg_status fsvg_judge_summary(const fsvg_summary *summary, fsvg_arena *arena,
                               fsvg_verdict *verdict)
{
    fsvg_side_facts facts = {FSVG_ONE_RUN, fsvg_shown_metric(summary->profile)->meaning, 1, 1};
    fsvg_sides sides = {.by_side = {facts, facts}};
    judge j = {.arena = arena, .scratch = arena, .verdict = verdict};
    uint32_t *runs;
    *verdict = (fsvg_verdict){0};
    FSVG_TRY(FSVG_ALLOC(arena, runs, summary->profile->label_sets.texts.len));
    FSVG_TRY(fsvg_fit_variation(summary, &sides, runs, 1, arena, &j.variation));
    FSVG_TRY(decide(&j));
    keep_noise(&j, 1);
    return FSVG_OK;
}
