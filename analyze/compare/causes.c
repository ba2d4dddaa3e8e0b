/* When a function grows, so do all its callers, and often its callees. To name one of them, start
 * from the function in which the growth is most concentrated, and then:
 *
 *   go down while a callee holds nearly all of it, or holds a part with less unchanged work;
 *   go up from a library to the application's function that calls it;
 *   go up from a helper to one caller, if what the helper does for its other callers did not grow.
 *
 * That function's samples are then set aside, and the search repeats on the rest. Savings are found
 * in the same way, with the sign turned. Only functions that changed enough are suspects, and each
 * sample is reduced to its chain of those, so a round does not cost the whole tree. */
#include "analyze/compare/causes.h"

#include "analyze/compare/moves.h"
#include "base/sort.h"

#include <math.h>

#define NEARLY_ALL 0.75
#define MOST 0.6
#define A_PART 0.15
#define LIBRARY_SHARE 0.3 /* of a library's growth, for one caller to be named in its place */
#define LEAST_PERCENT 2.0 /* smaller changes are not listed, unless the limit is lower */

enum {
    MOST_SUSPECTS = 512,
    MOST_CAUSES = 16,
    MOST_ROUNDS = 48,
};

/* The part of one function's samples that also lies under, or over, another. */
typedef struct overlap {
    double means[2];
    double steps; /* between the two, times the weight */
} overlap;

typedef struct suspect {
    uint32_t function;
    bool is_application, is_settled;
    fsvg_run_sums sums;
    fsvg_estimate whole, left; /* of all its samples, and of those not set aside */
    overlap below, above;      /* with the function that was last surveyed */
} suspect;

/* A stack reduced to its suspects. Chain 0 is empty. */
typedef struct chain {
    uint32_t parent, suspect;
    bool is_set_aside;
} chain;

typedef struct row {
    uint32_t chain;
    uint16_t side, run;
    double weight;
} row;

typedef struct search {
    fsvg_variation *variation;
    fsvg_decimal limit;
    double whole; /* the earlier total */
    double sign;
    bool has_moves;
    FSVG_VEC(suspect) suspects;
    FSVG_VEC(chain) chains;
    FSVG_VEC(row) rows;
} search;

bool fsvg_is_past_limit(double change, double whole, fsvg_decimal percent)
{
    return (long double)change * 100 * (long double)fsvg_power_of_ten(percent.scale) >
           (long double)whole * (long double)percent.digits;
}

/* A change counts only as far as both the weights and the correction for speed show it. */
static double size_of(const search *s, const fsvg_estimate *estimate)
{
    double corrected = s->sign * estimate->change / s->variation->drift;
    if (s->variation->sides->is_normalized)
        return corrected;
    return fmin(corrected, s->sign * (estimate->after - estimate->before));
}

static double least_size(const search *s)
{
    return s->whole * fmin(LEAST_PERCENT, fsvg_decimal_to_double(s->limit)) / 100;
}

static bool counts(const search *s, const fsvg_estimate *estimate)
{
    return size_of(s, estimate) > least_size(s) && fsvg_is_significant(estimate);
}

static bool is_past(const search *s, const fsvg_estimate *estimate)
{
    return fsvg_is_past_limit(size_of(s, estimate), s->whole, s->limit);
}

/* High for a large change with little unchanged weight beside it. */
static double concentration(double change, double before, double after)
{
    return change * change / (before + after);
}

static int by_score(const void *context, uint32_t a, uint32_t b)
{
    const double *scores = context;
    return FSVG_COMPARE(scores[b], scores[a]);
}

static fsvg_status choose_suspects(search *s, fsvg_arena *scratch)
{
    const fsvg_summary *summary = s->variation->summary;
    double *scores;
    fsvg_ids order = {0};
    FSVG_TRY(FSVG_ALLOC(scratch, scores, summary->functions.len));
    for (uint32_t i = 0; i < summary->functions.len; i++) {
        const fsvg_function *function = &summary->functions.items[i];
        double before = fsvg_side_mean(s->variation, FSVG_BEFORE, (double)function->before.total);
        double after = fsvg_side_mean(s->variation, FSVG_AFTER, (double)function->cost.total);
        double change = after / s->variation->drift - before;
        scores[i] = concentration(change, before, after);
        /* These take the samples of whatever they interrupt. */
        if (fabs(change) > least_size(s) && !fsvg_is_known(&fsvg_known_preemptions, function->name))
            FSVG_TRY(FSVG_PUSH(scratch, order, i));
    }
    FSVG_TRY(fsvg_sort_ids(order.items, order.len, by_score, scores));
    FSVG_TRY(FSVG_EXTEND(scratch, s->suspects, FSVG_MIN(order.len, MOST_SUSPECTS)));
    for (size_t i = 0; i < FSVG_MIN(order.len, MOST_SUSPECTS); i++) {
        const fsvg_function *function = &summary->functions.items[order.items[i]];
        s->suspects.items[i].function = order.items[i];
        s->suspects.items[i].is_application =
            fsvg_function_owner(summary, function).origin == FSVG_ORIGIN_APPLICATION &&
            !fsvg_is_unnamed_function(summary, function);
    }
    return FSVG_OK;
}

static fsvg_status chain_stacks(search *s, fsvg_arena *scratch, uint32_t *by_node)
{
    const fsvg_summary *summary = s->variation->summary;
    const fsvg_tree *tree = &summary->tree;
    uint32_t *place; /* by function: its suspect, plus one */
    fsvg_map known = {0};
    FSVG_TRY(FSVG_ALLOC(scratch, place, summary->functions.len));
    for (uint32_t i = 0; i < s->suspects.len; i++)
        place[s->suspects.items[i].function] = i + 1;
    FSVG_TRY(FSVG_EXTEND(scratch, s->chains, 1));
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t function = summary->functions.by_frame[tree->frame[node]];
        uint32_t parent = by_node[node] = by_node[tree->parent[node]];
        if (function == FSVG_NONE || place[function] == 0 || summary->functions.is_nested[node])
            continue;
        by_node[node] = (uint32_t)s->chains.len;
        FSVG_TRY(fsvg_map_claim(scratch, &known, fsvg_pair(parent, function), &by_node[node]));
        if (by_node[node] == s->chains.len)
            FSVG_TRY(FSVG_PUSH(scratch, s->chains, (chain){parent, place[function] - 1, false}));
    }
    return FSVG_OK;
}

/* A program that has less to do idles more. A wait that the application asks for does count. */
static fsvg_status forget_idle_stacks(const fsvg_variation *variation, fsvg_arena *scratch,
                                      uint32_t *by_node)
{
    const fsvg_summary *summary = variation->summary;
    bool *is_idle;
    FSVG_TRY(FSVG_ALLOC(scratch, is_idle, summary->functions.len));
    for (size_t i = 0; i < summary->functions.len; i++) {
        const fsvg_function *function = &summary->functions.items[i];
        is_idle[i] = fsvg_function_owner(summary, function).origin != FSVG_ORIGIN_APPLICATION &&
                     fsvg_is_idle_function(summary, function);
    }
    for (size_t node = 1; node < summary->tree.count; node++) {
        uint32_t function = summary->functions.by_frame[variation->frame_by_stack[node]];
        if (function != FSVG_NONE && is_idle[function])
            by_node[node] = 0;
    }
    return FSVG_OK;
}

static fsvg_status reduce_samples(search *s, fsvg_arena *scratch)
{
    const fsvg_profile *profile = s->variation->summary->profile;
    const fsvg_int64s *weights = &fsvg_shown_metric(profile)->by_sample;
    uint32_t *by_node;
    fsvg_map known = {0};
    FSVG_TRY(FSVG_ALLOC(scratch, by_node, s->variation->summary->tree.count));
    FSVG_TRY(chain_stacks(s, scratch, by_node));
    FSVG_TRY(forget_idle_stacks(s->variation, scratch, by_node));
    for (size_t i = 0; i < weights->len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        row one = {by_node[sample.stack], (uint16_t)sample.side,
                   (uint16_t)s->variation->run_by_labels[sample.labels], 0};
        uint32_t id = (uint32_t)s->rows.len;
        if (one.chain == 0)
            continue;
        FSVG_TRY(
            fsvg_map_claim(scratch, &known, fsvg_pair(one.chain, 2u * one.run + one.side), &id));
        if (id == s->rows.len)
            FSVG_TRY(FSVG_PUSH(scratch, s->rows, one));
        s->rows.items[id].weight += (double)weights->items[i];
    }
    return FSVG_OK;
}

static void weigh_what_is_left(search *s)
{
    const chain *chains = s->chains.items;
    for (size_t i = 0; i < s->suspects.len; i++)
        s->suspects.items[i].sums = (fsvg_run_sums){0};
    for (size_t i = 0; i < s->rows.len; i++) {
        const row *one = &s->rows.items[i];
        for (uint32_t at = one->chain; at && !chains[one->chain].is_set_aside;
             at = chains[at].parent)
            s->suspects.items[chains[at].suspect].sums.by_run[one->side][one->run] += one->weight;
    }
    for (size_t i = 0; i < s->suspects.len; i++)
        s->suspects.items[i].left = fsvg_estimate_part(s->variation, &s->suspects.items[i].sums);
}

static void set_aside(search *s, const suspect *one)
{
    for (chain *at = s->chains.items + 1; at < s->chains.items + s->chains.len; at++)
        at->is_set_aside |=
            &s->suspects.items[at->suspect] == one || s->chains.items[at->parent].is_set_aside;
}

/* Finds how the samples of `center` overlap with each other suspect's. */
static void survey(search *s, const suspect *center)
{
    const chain *chains = s->chains.items;
    suspect *suspects = s->suspects.items;
    for (size_t i = 0; i < s->suspects.len; i++)
        suspects[i].below = suspects[i].above = (overlap){0};
    for (const row *one = s->rows.items; one < s->rows.items + s->rows.len; one++) {
        int steps = 0;
        uint32_t at = chains[one->chain].is_set_aside ? 0 : one->chain;
        for (; at && &suspects[chains[at].suspect] != center; at = chains[at].parent)
            steps++;
        double weight = fsvg_side_mean(s->variation, one->side, one->weight);
        for (at = at ? one->chain : 0; at; at = chains[at].parent, steps--) {
            suspect *other = &suspects[chains[at].suspect];
            overlap *shared = steps > 0 ? &other->below : &other->above;
            if (steps == 0)
                continue;
            shared->means[one->side] += weight;
            shared->steps += weight * fabs((double)steps);
        }
    }
}

static double growth_in(const search *s, const overlap *shared)
{
    return s->sign * (shared->means[FSVG_AFTER] - s->variation->drift * shared->means[FSVG_BEFORE]);
}

static double distance(const overlap *shared)
{
    return shared->steps / (shared->means[0] + shared->means[1]);
}

static double growth_of(const search *s, const suspect *one)
{
    return s->sign * one->left.change;
}

/* The weight on the side that has less of it. */
static double base_of(const search *s, const suspect *one)
{
    return s->sign > 0 ? s->variation->drift * one->left.before : one->left.after;
}

/* Naming another function must not let a change slip under the limit. */
static bool may_stand_for(const search *s, const suspect *other, const suspect *one)
{
    return !other->is_settled && counts(s, &other->left) &&
           (is_past(s, &other->left) || !is_past(s, &one->left));
}

static double score_of(const suspect *one)
{
    return concentration(one->left.change, one->left.before, one->left.after);
}

static suspect *pick(search *s)
{
    suspect *best = NULL;
    for (suspect *one = s->suspects.items; one < s->suspects.items + s->suspects.len; one++) {
        if (one->is_settled || !counts(s, &one->left))
            continue;
        int order = best ? is_past(s, &one->left) - is_past(s, &best->left) : 1;
        if (order > 0 || (order == 0 && score_of(one) > score_of(best)))
            best = one;
    }
    return best;
}

static suspect *step_down(search *s, const suspect *from)
{
    suspect *deepest = NULL, *purest = NULL;
    double growth = growth_of(s, from), base = base_of(s, from);
    for (suspect *one = s->suspects.items; one < s->suspects.items + s->suspects.len; one++) {
        double held = growth_in(s, &one->below);
        if (held < A_PART * growth || !may_stand_for(s, one, from))
            continue;
        if (held >= NEARLY_ALL * growth &&
            (!deepest || distance(&one->below) > distance(&deepest->below)))
            deepest = one;
        bool is_purer = growth_of(s, one) * base >= 1.25 * growth * base_of(s, one);
        if (growth < MOST * (growth + base) && is_purer &&
            (!purest || score_of(one) > score_of(purest)))
            purest = one;
    }
    return deepest ? deepest : purest;
}

static bool holds_everything(const search *s, const suspect *one)
{
    return one->whole.before >= 0.9 * s->whole;
}

/* Whether the helper's work for its other callers clearly did not grow with that for this one. */
static bool only_caller_grew(const search *s, const suspect *helper, const overlap *shared)
{
    double wholes[] = {[FSVG_AFTER] = helper->left.after, [FSVG_BEFORE] = helper->left.before};
    double shares[2], variance = 0;
    if (wholes[0] <= 0 || wholes[1] <= 0)
        return false;
    for (int side = 0; side < 2; side++) {
        shares[side] = shared->means[side] / wholes[side];
        variance += s->variation->counting.rates[side] / wholes[side];
    }
    double pooled = (shared->means[0] + shared->means[1]) / (wholes[0] + wholes[1]);
    double gain = s->sign * (shares[FSVG_AFTER] - shares[FSVG_BEFORE]);
    double others = 1 - shares[s->sign > 0 ? FSVG_BEFORE : FSVG_AFTER];
    double others_growth = growth_of(s, helper) - growth_in(s, shared);
    return others >= 0.05 && others_growth < others * growth_of(s, helper) / 2 &&
           gain > 2.5 * sqrt(fmax(pooled * (1 - pooled), 0) * variance);
}

static suspect *step_up(search *s, const suspect *from)
{
    suspect *nearest = NULL;
    for (suspect *one = s->suspects.items; one < s->suspects.items + s->suspects.len; one++) {
        double share = growth_in(s, &one->above) / growth_of(s, from);
        if (share < LIBRARY_SHARE || !may_stand_for(s, one, from) || holds_everything(s, one))
            continue;
        bool is_border = !from->is_application && one->is_application;
        bool is_caller = share >= NEARLY_ALL && (one->is_application || !from->is_application) &&
                         only_caller_grew(s, from, &one->above);
        if ((is_border || is_caller) &&
            (!nearest || distance(&one->above) < distance(&nearest->above)))
            nearest = one;
    }
    return nearest;
}

/* Recursion could lead round in a circle, so the steps are limited. Leaves the result surveyed. */
static suspect *follow(search *s, suspect *from, suspect *step(search *, const suspect *))
{
    survey(s, from);
    for (int i = 0; i < 8; i++) {
        suspect *next = step(s, from);
        if (!next)
            break;
        survey(s, from = next);
    }
    return from;
}

static uint32_t main_callee(const search *s, const suspect *from)
{
    const suspect *nearest = NULL;
    for (const suspect *one = s->suspects.items; one < s->suspects.items + s->suspects.len; one++)
        if (growth_in(s, &one->below) >= MOST * growth_of(s, from) &&
            (!nearest || distance(&one->below) < distance(&nearest->below)))
            nearest = one;
    return nearest ? nearest->function : FSVG_NONE;
}

/* A caller of causes that were named is one too only for a change of its own. */
static bool is_remainder(const search *s, const suspect *one)
{
    const fsvg_variation *v = s->variation;
    const fsvg_function *function = &v->summary->functions.items[one->function];
    double own = fsvg_side_mean(v, FSVG_AFTER, (double)function->cost.self) -
                 v->drift * fsvg_side_mean(v, FSVG_BEFORE, (double)function->before.self);
    return !counts(s, &one->whole) || (growth_of(s, one) < s->sign * one->whole.change / 2 &&
                                       s->sign * own < growth_of(s, one) / 2 &&
                                       (holds_everything(s, one) || !is_past(s, &one->left)));
}

/* A change in a library may be beyond noise, and yet be lost in the weight of the application's
 * function that calls it. That function is still the one to name. `from` must be surveyed. */
static suspect *heavy_border(search *s, const suspect *from)
{
    suspect *nearest = NULL;
    for (suspect *one = s->suspects.items; one < s->suspects.items + s->suspects.len; one++)
        if (one->is_application && growth_in(s, &one->above) >= NEARLY_ALL * growth_of(s, from) &&
            (!nearest || distance(&one->above) < distance(&nearest->above)))
            nearest = one;
    if (from->is_application || !nearest || nearest->is_settled || holds_everything(s, nearest) ||
        size_of(s, &nearest->left) < MOST * size_of(s, &from->left) ||
        (is_past(s, &from->left) && !is_past(s, &nearest->whole)))
        return NULL;
    return nearest;
}

static fsvg_status add_culprit(search *s, suspect *one, fsvg_arena *scratch, fsvg_culprits *found)
{
    fsvg_culprit culprit = {one->function, FSVG_NONE, one->whole,
                            is_past(s, &one->left) && is_past(s, &one->whole),
                            fmin(one->left.change / one->whole.change, 1)};
    suspect *border = heavy_border(s, one);
    if (border) {
        culprit.function = border->function;
        culprit.estimate.before = border->whole.before;
        culprit.estimate.after = border->whole.after;
        border->is_settled = true;
        survey(s, one = border);
    }
    culprit.through = main_callee(s, one);
    set_aside(s, one);
    return FSVG_PUSH(scratch, *found, culprit);
}

static fsvg_status find_all(search *s, double sign, fsvg_arena *scratch, fsvg_culprits *found)
{
    s->sign = sign;
    for (size_t i = 0; i < s->chains.len; i++)
        s->chains.items[i].is_set_aside = false;
    for (size_t i = 0; i < s->suspects.len; i++) {
        s->suspects.items[i].is_settled = false;
        s->suspects.items[i].left = s->suspects.items[i].whole;
    }
    suspect *one;
    for (int round = 0; round < MOST_ROUNDS && found->len < MOST_CAUSES && (one = pick(s));
         round++) {
        one = follow(s, follow(s, one, step_down), step_up);
        one->is_settled = true;
        bool has_moved;
        FSVG_TRY(fsvg_is_moved_work(s->variation, one->function, sign, scratch, &has_moved));
        s->has_moves |= has_moved;
        if (has_moved)
            continue;
        if (!is_remainder(s, one))
            FSVG_TRY(add_culprit(s, one, scratch, found));
        set_aside(s, one);
        weigh_what_is_left(s);
    }
    return FSVG_OK;
}

static fsvg_culprit find_doubt(search *s)
{
    fsvg_culprit doubt = {.function = FSVG_NONE,
                          .estimate = fsvg_estimate_part(s->variation, &s->variation->heaviest)};
    for (const suspect *one = s->suspects.items; one < s->suspects.items + s->suspects.len; one++) {
        s->sign = one->whole.change < 0 ? -1 : 1;
        bool is_known = counts(s, &one->whole) && is_past(s, &one->whole);
        if (!is_known && one->whole.reach > doubt.estimate.reach)
            doubt = (fsvg_culprit){.function = one->function, .estimate = one->whole};
    }
    return doubt;
}

fsvg_status fsvg_attribute_change(fsvg_variation *variation, fsvg_decimal limit,
                                  fsvg_arena *scratch, fsvg_change_causes *found)
{
    search s = {variation, limit, .whole = fsvg_estimate_total(variation).before};
    *found = (fsvg_change_causes){0};
    FSVG_TRY(choose_suspects(&s, scratch));
    if (s.suspects.len > 0) {
        FSVG_TRY(reduce_samples(&s, scratch));
        weigh_what_is_left(&s);
    }
    for (size_t i = 0; i < s.suspects.len; i++)
        s.suspects.items[i].whole = s.suspects.items[i].left;
    FSVG_TRY(find_all(&s, 1, scratch, &found->grown));
    FSVG_TRY(find_all(&s, -1, scratch, &found->shrunk));
    found->has_moves = s.has_moves;
    found->doubt = find_doubt(&s);
    return FSVG_OK;
}
