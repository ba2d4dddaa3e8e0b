/* Each half grows from the middle row outwards. A node of a half stands for a run of cursors into
 * the source tree; opening it moves each cursor one step and sorts the arrivals by frame. */
#include "analyze/profile/sandwich.h"

/* Every cursor climbs to the root, so a deep recursion with weight at each level would take the
 * square of its depth. Past this depth, all the cursors together get this many steps. */
enum {
    FREE_DEPTH = 256,
    MOST_DEEP_STEPS = 1 << 24,
};

typedef struct cursor {
    uint32_t node;
    uint32_t cut; /* the chosen node that this path began at */
} cursor;

typedef FSVG_VEC(cursor) cursors;

/* A node still to be opened. Its cursors are the last in the pool, from `start` on. */
typedef struct pending {
    uint32_t node, depth;
    size_t start;
} pending;

typedef struct half {
    const fsvg_tree *source;
    int64_t min_total;
    bool toward_callers;
    fsvg_arena *arena, *scratch;
    const uint32_t *first_child, *next_sibling; /* 0 is none */

    fsvg_ids parent, frame;
    fsvg_int64s total, before_total;

    cursors pool, arrivals;
    FSVG_VEC(pending) stack;
    uint32_t *child_by_frame; /* the newest node made for each frame */
    size_t deep_steps;
} half;

static bool has_weight(const fsvg_tree *tree, uint32_t node)
{
    return tree->total[node] > 0 || (tree->before_total && tree->before_total[node] > 0);
}

static fsvg_status add_node(half *side, uint32_t parent, uint32_t frame)
{
    FSVG_TRY(FSVG_PUSH(side->arena, side->parent, parent));
    FSVG_TRY(FSVG_PUSH(side->arena, side->frame, frame));
    FSVG_TRY(FSVG_PUSH(side->arena, side->total, 0));
    return side->source->before_total ? FSVG_PUSH(side->arena, side->before_total, 0) : FSVG_OK;
}

static void add_weight(half *side, uint32_t node, cursor at)
{
    uint32_t weighed = side->toward_callers ? at.cut : at.node;
    side->total.items[node] += side->source->total[weighed];
    if (side->source->before_total)
        side->before_total.items[node] += side->source->before_total[weighed];
}

/* Makes the children of `parent` from `side->arrivals`, and queues them to be opened. */
static fsvg_status add_children(half *side, pending parent)
{
    const fsvg_tree *source = side->source;
    uint32_t first = (uint32_t)side->parent.len;
    size_t queued = side->stack.len;
    for (size_t i = 0; i < side->arrivals.len; i++) {
        cursor at = side->arrivals.items[i];
        uint32_t *child = &side->child_by_frame[source->frame[at.node]];
        if (*child < first) {
            if (side->parent.len >= FSVG_NONE)
                return FSVG_ERR_MEMORY;
            *child = (uint32_t)side->parent.len;
            FSVG_TRY(add_node(side, parent.node, source->frame[at.node]));
            FSVG_TRY(FSVG_PUSH(side->scratch, side->stack, (pending){*child, parent.depth + 1, 0}));
        }
        add_weight(side, *child, at);
        side->stack.items[queued + *child - first].start++;
    }

    /* A counting sort: each `start` goes from a count to the run's end, and then down. */
    for (size_t i = queued; i < side->stack.len; i++)
        side->stack.items[i].start = side->pool.len += side->stack.items[i].start;
    for (size_t i = side->arrivals.len; i-- > 0;) {
        cursor at = side->arrivals.items[i];
        uint32_t child = side->child_by_frame[source->frame[at.node]];
        side->pool.items[--side->stack.items[queued + child - first].start] = at;
    }
    return FSVG_OK;
}

static fsvg_status step(half *side, cursor at)
{
    if (side->toward_callers) {
        uint32_t caller = side->source->parent[at.node];
        return caller == FSVG_ROOT
                   ? FSVG_OK
                   : FSVG_PUSH(side->scratch, side->arrivals, (cursor){caller, at.cut});
    }
    for (uint32_t child = side->first_child[at.node]; child; child = side->next_sibling[child])
        FSVG_TRY(FSVG_PUSH(side->scratch, side->arrivals, (cursor){child, at.cut}));
    return FSVG_OK;
}

static bool is_worth_opening(const half *side, uint32_t node)
{
    return side->total.items[node] >= side->min_total ||
           (side->source->before_total && side->before_total.items[node] >= side->min_total);
}

static bool can_afford(half *side, pending open)
{
    if (!side->toward_callers || open.depth <= FREE_DEPTH)
        return true;
    side->deep_steps += side->pool.len - open.start;
    return side->deep_steps <= MOST_DEEP_STEPS + side->source->count;
}

static fsvg_status grow(half *side, const fsvg_ids *cuts)
{
    FSVG_TRY(FSVG_ALLOC(side->scratch, side->child_by_frame, side->source->frames->list.len));
    FSVG_TRY(add_node(side, FSVG_ROOT, 0));
    for (size_t i = 0; i < cuts->len; i++) {
        uint32_t cut = cuts->items[i];
        FSVG_TRY(FSVG_PUSH(side->scratch, side->arrivals, (cursor){cut, cut}));
        add_weight(side, FSVG_ROOT, (cursor){cut, cut});
    }
    for (pending open = {FSVG_ROOT, 0, 0};;) {
        FSVG_TRY(FSVG_RESERVE(side->scratch, side->pool, side->pool.len + side->arrivals.len));
        FSVG_TRY(add_children(side, open));
        if (side->stack.len == 0)
            return FSVG_OK;
        open = side->stack.items[--side->stack.len];
        side->arrivals.len = 0;
        if (is_worth_opening(side, open.node) && can_afford(side, open))
            for (size_t i = open.start; i < side->pool.len; i++)
                FSVG_TRY(step(side, side->pool.items[i]));
        side->pool.len = open.start;
    }
}

static fsvg_status what_children_leave(const half *side, const int64_t *total, const int64_t **self)
{
    int64_t *rest;
    FSVG_TRY(FSVG_ALLOC(side->arena, rest, side->parent.len));
    rest[FSVG_ROOT] = total[FSVG_ROOT];
    for (size_t node = 1; node < side->parent.len; node++) {
        rest[node] = total[node];
        rest[side->parent.items[node]] -= total[node];
    }
    *self = rest;
    return FSVG_OK;
}

static fsvg_status make_half(half side, const fsvg_ids *cuts, fsvg_tree *tree)
{
    FSVG_TRY(grow(&side, cuts));
    *tree = (fsvg_tree){
        .count = side.parent.len,
        .parent = side.parent.items,
        .frame = side.frame.items,
        .total = side.total.items,
        .before_total = side.before_total.items,
        .frames = side.source->frames,
        .unit = side.source->unit,
        .scale = side.source->scale,
    };
    if (tree->before_total)
        FSVG_TRY(what_children_leave(&side, tree->before_total, &tree->before_self));
    return what_children_leave(&side, tree->total, &tree->self);
}

/* Finds the outermost chosen nodes, and links the children of all that lies inside them. */
static fsvg_status find_cuts(half *side, const bool *chosen, fsvg_ids *cuts)
{
    const fsvg_tree *tree = side->source;
    bool *is_inside;
    uint32_t *first_child, *next_sibling;
    FSVG_TRY(FSVG_ALLOC(side->scratch, is_inside, tree->count));
    FSVG_TRY(FSVG_ALLOC(side->scratch, first_child, tree->count));
    FSVG_TRY(FSVG_ALLOC(side->scratch, next_sibling, tree->count));
    for (uint32_t node = 1; node < tree->count; node++) {
        uint32_t parent = tree->parent[node];
        if (!(is_inside[parent] || chosen[tree->frame[node]]) || !has_weight(tree, node))
            continue;
        is_inside[node] = true;
        if (is_inside[parent]) {
            next_sibling[node] = first_child[parent];
            first_child[parent] = node;
        } else {
            FSVG_TRY(FSVG_PUSH(side->scratch, *cuts, node));
        }
    }
    side->first_child = first_child;
    side->next_sibling = next_sibling;
    return FSVG_OK;
}

fsvg_status fsvg_make_sandwich(const fsvg_tree *tree, const bool *chosen, int64_t min_total,
                               fsvg_arena *arena, fsvg_sandwich *sandwich)
{
    fsvg_arena scratch = {0};
    fsvg_ids cuts = {0};
    half side = {.source = tree, .min_total = min_total, .arena = arena, .scratch = &scratch};
    fsvg_status status = find_cuts(&side, chosen, &cuts);
    if (status == FSVG_OK)
        status = make_half(side, &cuts, &sandwich->callees);
    side.toward_callers = true;
    if (status == FSVG_OK)
        status = make_half(side, &cuts, &sandwich->callers);
    fsvg_arena_free(&scratch);
    return status;
}
