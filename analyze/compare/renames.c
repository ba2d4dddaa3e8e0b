/* A function that is gone and one that is new are the same if they stand in the same place: under
 * the same callers, and over the same callees. Where they call little, that proves little, so they
 * must also keep their name, or their scope and about their weight. Each pair makes its neighbours
 * easier to recognise. */
#include "analyze/compare/renames.h"

#include "analyze/known/known.h"
#include "analyze/profile/functions.h"
#include "base/sort.h"
#include "model/names/name.h"
#include "model/rewrite.h"

#include <math.h>

#define LEAST_SHARE 0.005
#define LEAST_OVERLAP 0.5
#define WEIGHT_TOLERANCE 0.35
#define WIDEST_TOLERANCE 0.5 /* with counting error */

enum {
    FEWEST_SAMPLES = 5, /* a rarer function may be missing from one side by chance */
    FEWEST_FOR_A_SHARE = 20,
    MOST_STRANGERS = 64,
    MOST_NEIGHBOURS = 8,
    MOST_ROUNDS = 16,
};

typedef struct neighbour {
    uint32_t function; /* its standing frame; 0 for the root, or for no callee */
    double weight;
} neighbour;

typedef FSVG_VEC(neighbour) neighbours;

/* A function that only one side has. */
typedef struct stranger {
    uint32_t function;
    fsvg_side side;
    fsvg_str own_name, scope, file;
    neighbours around[2]; /* its callers, then its callees */
} stranger;

typedef struct finder {
    const fsvg_profile *profile;
    const fsvg_sides *sides;
    fsvg_arena *arena;
    fsvg_tree tree;
    uint32_t *function; /* by frame */
    uint32_t *partner;  /* by function: itself, or its later name */
    bool *is_paired;
    double *weights[2]; /* by side and function; a recursive one counts several times */
    FSVG_VEC(stranger) strangers;
} finder;

static double side_total(const finder *f, fsvg_side side, size_t node)
{
    return (double)(side == FSVG_AFTER ? f->tree.total : f->tree.before_total)[node];
}

static double period_of(const finder *f, fsvg_side side)
{
    const fsvg_side_facts *facts = &f->sides->by_side[side];
    const fsvg_metric *metric = fsvg_shown_metric(f->profile);
    bool is_count = strcmp(metric->unit, FSVG_UNIT_SAMPLES) == 0;
    return fmax(facts->meaning.period, is_count) * facts->stretch *
           (double)fsvg_power_of_ten(metric->scale);
}

static int heavier_first(const void *context, uint32_t a, uint32_t b)
{
    const double *weights = context;
    return FSVG_COMPARE(weights[b], weights[a]);
}

static fsvg_status find_strangers(finder *f, fsvg_side side)
{
    const double *own = f->weights[side];
    double least =
        fmax(LEAST_SHARE * side_total(f, side, FSVG_ROOT), FEWEST_SAMPLES * period_of(f, side));
    fsvg_ids found = {0};
    for (uint32_t function = 1; function < f->profile->frames.list.len; function++)
        if (own[function] > 0 && own[function] >= least && f->weights[!side][function] == 0)
            FSVG_TRY(FSVG_PUSH(f->arena, found, function));
    FSVG_TRY(fsvg_sort_ids(found.items, found.len, heavier_first, own));
    for (size_t i = 0; i < FSVG_MIN(found.len, MOST_STRANGERS); i++) {
        fsvg_frame_text text = fsvg_frame_describe(&f->profile->frames, found.items[i]);
        fsvg_name name = fsvg_parse_name(text.name);
        fsvg_qualified_name parts;
        if (text.file.len == 0 && fsvg_is_placeholder_name(text.name))
            continue;
        fsvg_parse_symbol(name.symbol, &parts);
        stranger one = {found.items[i], side,
                        parts.len && parts.parts[parts.own].text.len ? parts.parts[parts.own].text
                                                                     : name.symbol,
                        .file = text.file.len ? text.file : name.file};
        one.scope = fsvg_str_head(name.symbol, (size_t)(one.own_name.ptr - name.symbol.ptr));
        one.file = fsvg_str_split_last(one.file.len ? one.file : text.module, '/').after;
        FSVG_TRY(FSVG_PUSH(f->arena, f->strangers, one));
    }
    return FSVG_OK;
}

static fsvg_status meet(finder *f, fsvg_map *known, stranger *one, bool is_callee, neighbour other)
{
    neighbours *list = &one->around[is_callee];
    uint32_t id = (uint32_t)list->len, index = (uint32_t)(one - f->strangers.items);
    FSVG_TRY(
        fsvg_map_claim(f->arena, known, fsvg_pair(2 * index + is_callee, other.function), &id));
    if (id == list->len)
        FSVG_TRY(FSVG_PUSH(f->arena, *list, (neighbour){other.function, 0}));
    list->items[id].weight += other.weight;
    return FSVG_OK;
}

/* Keeps the heaviest, as shares of them all. */
static void keep_heaviest(neighbours *list)
{
    double sum = 0;
    size_t kept = FSVG_MIN(list->len, MOST_NEIGHBOURS);
    for (size_t i = 0; i < kept; i++) {
        for (size_t later = i + 1; later < list->len; later++) {
            neighbour first = list->items[i];
            if (list->items[later].weight <= first.weight)
                continue;
            list->items[i] = list->items[later];
            list->items[later] = first;
        }
        sum += list->items[i].weight;
    }
    list->len = sum > 0 ? kept : 0;
    for (size_t i = 0; i < list->len; i++)
        list->items[i].weight /= sum;
}

static fsvg_status find_neighbours(finder *f)
{
    const fsvg_tree *tree = &f->tree;
    uint32_t *place; /* by function: its stranger, plus one */
    fsvg_map known = {0};
    FSVG_TRY(FSVG_ALLOC(f->arena, place, f->profile->frames.list.len));
    for (uint32_t i = 0; i < f->strangers.len; i++)
        place[f->strangers.items[i].function] = i + 1;
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t callee = f->function[tree->frame[node]];
        uint32_t caller = f->function[tree->frame[tree->parent[node]]];
        double weight = (double)(tree->total[node] + tree->before_total[node]);
        double self = (double)(tree->self[node] + tree->before_self[node]);
        if (place[callee]) {
            stranger *one = &f->strangers.items[place[callee] - 1];
            FSVG_TRY(meet(f, &known, one, true, (neighbour){0, self}));
            if (callee != caller)
                FSVG_TRY(meet(f, &known, one, false, (neighbour){caller, weight}));
        }
        if (place[caller] && callee != caller)
            FSVG_TRY(meet(f, &known, &f->strangers.items[place[caller] - 1], true,
                          (neighbour){callee, weight}));
    }
    for (size_t i = 0; i < 2 * f->strangers.len; i++)
        keep_heaviest(&f->strangers.items[i / 2].around[i % 2]);
    return FSVG_OK;
}

typedef struct overlap {
    double named;    /* in the same functions */
    double unnamed;  /* in the root, in their own code, or in functions not paired yet */
    double unpaired; /* in those last alone */
} overlap;

static bool is_unpaired(const finder *f, uint32_t function)
{
    return function != 0 && !f->is_paired[function] &&
           (f->weights[0][function] == 0 || f->weights[1][function] == 0);
}

static overlap overlap_of(const finder *f, const neighbours *a, const neighbours *b, bool is_callee)
{
    overlap found = {0};
    double unpaired[2] = {0};
    for (size_t i = 0; i < a->len; i++) {
        neighbour x = a->items[i];
        unpaired[0] += is_unpaired(f, x.function) ? x.weight : 0;
        for (size_t k = 0; k < b->len; k++)
            if (f->partner[x.function] == f->partner[b->items[k].function])
                *(x.function ? &found.named : &found.unnamed) += fmin(x.weight, b->items[k].weight);
    }
    for (size_t i = 0; i < b->len; i++)
        unpaired[1] += is_unpaired(f, b->items[i].function) ? b->items[i].weight : 0;
    found.unpaired = fmin(unpaired[0], unpaired[1]);
    found.unnamed += is_callee ? found.unpaired : 0;
    return found;
}

/* From 0 to 1, by means or beside all other work, whichever agree better; 0 past the tolerance. */
static double closeness(const finder *f, const stranger *gone, const stranger *fresh)
{
    double best = 0;
    for (int by_rest = 0; by_rest < 2; by_rest++) {
        double values[2], variance = 0;
        for (int side = 0; side < 2; side++) {
            double own = f->weights[side][(side == FSVG_AFTER ? fresh : gone)->function];
            double whole = by_rest ? side_total(f, side, FSVG_ROOT) - own
                                   : (double)f->sides->by_side[side].divisor;
            if (whole <= 0 || (by_rest && own < FEWEST_FOR_A_SHARE * period_of(f, side)))
                return best;
            values[side] = own / whole;
            variance += period_of(f, side) * values[side] / whole;
        }
        double larger = fmax(values[0], values[1]);
        double allowed =
            fmin(WEIGHT_TOLERANCE * larger + 2 * sqrt(variance), WIDEST_TOLERANCE * larger);
        best = fmax(best, 1 - fabs(values[0] - values[1]) / allowed);
    }
    return best;
}

static bool is_common(const finder *f, const stranger *one)
{
    return f->weights[one->side][one->function] >= 2 * FEWEST_SAMPLES * period_of(f, one->side);
}

/* 0 unless they may be the same. */
static double likeness(const finder *f, const stranger *gone, const stranger *fresh)
{
    overlap callers = overlap_of(f, &gone->around[0], &fresh->around[0], false);
    overlap callees = overlap_of(f, &gone->around[1], &fresh->around[1], true);
    bool same_name = fsvg_str_equal(gone->own_name, fresh->own_name);
    bool same_callees = callees.named >= LEAST_OVERLAP;
    bool same_callers = callers.named + (same_callees ? callers.unnamed : 0) >= LEAST_OVERLAP;
    /* Some of its callers may have been renamed with it. */
    same_callers |=
        callers.named >= LEAST_OVERLAP / 2 && callers.named + callers.unpaired >= LEAST_OVERLAP;
    /* A function that moved may have gained callers too. */
    if (!same_callers && !(same_name && callers.named > 0))
        return 0;
    double weights = closeness(f, gone, fresh);
    bool looks_alike = weights > 0 && fsvg_str_equal(gone->file, fresh->file) &&
                       fsvg_str_equal(gone->scope, fresh->scope) &&
                       (is_common(f, gone) || is_common(f, fresh)) &&
                       callees.named + callees.unnamed >= LEAST_OVERLAP;
    if (!same_name && !same_callees && !looks_alike)
        return 0;
    return callers.named + callees.named + callees.unnamed + weights + same_name;
}

/* The stranger of the other side that is most like this one, or NULL. */
static const stranger *best_match(const finder *f, const stranger *one)
{
    const stranger *best = NULL;
    double most = 0;
    for (size_t i = 0; i < f->strangers.len && !f->is_paired[one->function]; i++) {
        const stranger *other = &f->strangers.items[i];
        if (other->side == one->side || f->is_paired[other->function])
            continue;
        double score = one->side == FSVG_BEFORE ? likeness(f, one, other) : likeness(f, other, one);
        best = score > most ? other : best;
        most = fmax(score, most);
    }
    return best;
}

static size_t pair_mutual_matches(finder *f)
{
    size_t count = 0;
    for (size_t i = 0; i < f->strangers.len; i++) {
        const stranger *gone = &f->strangers.items[i];
        const stranger *fresh = gone->side == FSVG_BEFORE ? best_match(f, gone) : NULL;
        if (!fresh || best_match(f, fresh) != gone)
            continue;
        f->partner[gone->function] = fresh->function;
        f->is_paired[gone->function] = f->is_paired[fresh->function] = true;
        count++;
    }
    return count;
}

/* Most comparisons have no rename, which shows without a tree: a function that is gone lies wholly
 * in the stacks that joining added, and those are their own subtrees. */
static fsvg_status is_any_gone(const finder *f, fsvg_seam seam, bool *is_gone)
{
    const fsvg_profile *profile = f->profile;
    const fsvg_stacks *stacks = &profile->stacks;
    const fsvg_int64s *weights = &fsvg_shown_metric(profile)->by_sample;
    double whole = 0, *by_stack, *by_function;
    FSVG_TRY(FSVG_ALLOC(f->arena, by_stack, stacks->parent.len - seam.stack + 1));
    FSVG_TRY(FSVG_ALLOC(f->arena, by_function, profile->frames.list.len));
    for (size_t i = 0; i < weights->len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        whole += sample.side == FSVG_BEFORE ? (double)weights->items[i] : 0;
        if (sample.stack >= seam.stack)
            by_stack[sample.stack - seam.stack] += (double)weights->items[i];
    }
    *is_gone = false;
    for (size_t stack = stacks->parent.len; stack-- > seam.stack && !*is_gone;) {
        uint32_t parent = stacks->parent.items[stack];
        uint32_t function = f->function[stacks->frame.items[stack]];
        if (parent >= seam.stack)
            by_stack[parent - seam.stack] += by_stack[stack - seam.stack];
        by_function[function] += by_stack[stack - seam.stack];
        *is_gone = function >= seam.frame && by_function[function] >= LEAST_SHARE * whole;
    }
    return FSVG_OK;
}

static fsvg_status weigh(finder *f)
{
    size_t count = f->profile->frames.list.len;
    FSVG_TRY(fsvg_tree_merged(f->profile, f->profile->metric, f->arena, &f->tree));
    FSVG_TRY(FSVG_ALLOC(f->arena, f->partner, count));
    FSVG_TRY(FSVG_ALLOC(f->arena, f->is_paired, count));
    FSVG_TRY(FSVG_ALLOC(f->arena, f->weights[0], count));
    FSVG_TRY(FSVG_ALLOC(f->arena, f->weights[1], count));
    for (uint32_t frame = 0; frame < count; frame++)
        f->partner[frame] = frame;
    for (size_t node = 1; node < f->tree.count; node++)
        for (int side = 0; side < 2; side++)
            f->weights[side][f->function[f->tree.frame[node]]] += side_total(f, side, node);
    return FSVG_OK;
}

fsvg_status fsvg_pair_renamed(fsvg_profile *profile, fsvg_seam seam, fsvg_sides *sides,
                              fsvg_arena *scratch)
{
    finder f = {profile, sides, .arena = scratch};
    bool is_gone;
    FSVG_TRY(fsvg_identify_functions(&profile->frames, scratch, &f.function));
    FSVG_TRY(is_any_gone(&f, seam, &is_gone));
    if (!is_gone)
        return FSVG_OK;
    FSVG_TRY(weigh(&f));
    FSVG_TRY(find_strangers(&f, FSVG_BEFORE));
    size_t gone = f.strangers.len, paired = 0;
    FSVG_TRY(find_strangers(&f, FSVG_AFTER));
    if (gone == 0 || gone == f.strangers.len)
        return FSVG_OK;
    FSVG_TRY(find_neighbours(&f));
    for (size_t round = 0, more = 1; round < MOST_ROUNDS && more > 0; round++)
        paired += more = pair_mutual_matches(&f);
    if (paired == 0)
        return FSVG_OK;

    for (size_t i = 0; i < gone; i++) {
        uint32_t was = f.strangers.items[i].function;
        fsvg_rename rename = {
            fsvg_name_unmarked(fsvg_frame_name(&profile->frames, was)),
            fsvg_name_unmarked(fsvg_frame_name(&profile->frames, f.partner[was]))};
        if (!f.is_paired[was])
            continue;
        FSVG_TRY(fsvg_arena_copy(sides->arena, rename.before, &rename.before));
        FSVG_TRY(fsvg_arena_copy(sides->arena, rename.after, &rename.after));
        FSVG_TRY(FSVG_PUSH(sides->arena, sides->renames, rename));
    }
    for (uint32_t frame = 0; frame < profile->frames.list.len; frame++) {
        uint32_t function = f.function[frame];
        f.function[frame] = f.partner[function] != function ? f.partner[function] : frame;
    }
    return fsvg_replace_frames(profile, f.function, scratch);
}
