/* Puts cycles back into stacks. A function on a cycle is short of its inclusive cost by what the
 * cycles took, and gets that back from stacks that do not hold it yet: `eval;spin` becomes
 * `eval;build_class;eval;spin`. No function is given more than it is short of, so a cycle that no
 * longer fits whole goes in without the functions that have enough. */
#include "read/profile/call_graph/flow.h"

#include "base/sort.h"

enum {
    /* A cycle tries stacks of about its own weight first, so that it takes few. */
    LIGHTER_BY = 128,
    MOST_MISFITS = 16,
    /* Looking at a frame is this much cheaper than making one. */
    LOOKS_FOR_A_FRAME = 64,
};

/* All levels of a function together. */
typedef struct function {
    int64_t shortfall;
    uint32_t edge; /* one that leaves it on a cycle, or FSVG_NONE */
    bool is_reentered;
    size_t mark;
    fsvg_ids stacks; /* that hold it; those before `first_live` are used up */
    size_t first_live;
} function;

typedef struct splicer {
    fsvg_flow *flow;
    function *functions;
    size_t mark;     /* of the functions on the stack at hand */
    fsvg_ids frames; /* its steps, outermost first */
    size_t looks;
} splicer;

/* The edges of a cycle, to start with the one at `pivot`. */
typedef struct loop {
    const uint32_t *edges;
    size_t len, pivot;
    int64_t left;
    bool may_have_gaps;
} loop;

static function *function_of(const splicer *s, uint32_t id)
{
    const fsvg_level *levels = s->flow->graph->levels;
    return &s->functions[levels ? levels[id].whole : id];
}

static function *source_of(const splicer *s, uint32_t edge)
{
    return function_of(s, s->flow->edges.items[edge].function);
}

static function *function_at(const splicer *s, uint32_t step)
{
    return source_of(s, s->flow->steps.items[step].edge);
}

static bool has_budget(const splicer *s)
{
    return s->looks / LOOKS_FOR_A_FRAME <= s->flow->budget;
}

/* Lists a stack under the functions in it, and takes its amount off the shortfall of any that are
 * not marked. */
static fsvg_status index_stack(splicer *s, uint32_t id)
{
    fsvg_flow *flow = s->flow;
    fsvg_flow_stack stack = flow->stacks.items[id];
    for (uint32_t step = stack.path; step != FSVG_NONE; step = flow->steps.items[step].inner) {
        function *f = function_at(s, step);
        if (f->edge == FSVG_NONE || (f->stacks.len > 0 && f->stacks.items[f->stacks.len - 1] == id))
            continue;
        f->shortfall -= f->mark == s->mark ? 0 : stack.amount;
        FSVG_TRY(FSVG_PUSH(&flow->arena, f->stacks, id));
    }
    return FSVG_OK;
}

static int64_t capped_sum(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

/* A function's inclusive cost is that of the calls that enter it for the first time. */
static fsvg_status find_shortfalls(splicer *s)
{
    fsvg_flow *flow = s->flow;
    const fsvg_level *levels = flow->graph->levels;
    FSVG_TRY(FSVG_ALLOC(&flow->arena, s->functions, flow->graph->function_count));
    for (uint32_t i = 0; i < flow->graph->function_count; i++) {
        function *f = function_of(s, i);
        f->edge = FSVG_NONE;
        f->is_reentered |= !levels || levels[i].is_reentry;
        if (flow->uncalled[i] >= 1 && !(levels && levels[i].is_reentry))
            f->shortfall = capped_sum(f->shortfall, (int64_t)FSVG_MIN(flow->uncalled[i], 0x1p62));
    }
    for (size_t i = 0; i < flow->edges.len; i++) {
        const fsvg_flow_edge *edge = &flow->edges.items[i];
        if (edge->callee == FSVG_NONE || edge->callee == edge->function ||
            (levels && levels[edge->callee].is_reentry))
            continue;
        function *f = function_of(s, edge->callee);
        f->shortfall = capped_sum(f->shortfall, edge->cost);
    }
    for (size_t i = flow->cycle_edges.len; i-- > 0;)
        source_of(s, flow->cycle_edges.items[i])->edge = flow->cycle_edges.items[i];
    for (uint32_t i = 0; i < flow->stacks.len; i++)
        FSVG_TRY(index_stack(s, i));
    return FSVG_OK;
}

static fsvg_status look_at(splicer *s, uint32_t stack)
{
    fsvg_flow *flow = s->flow;
    s->mark++;
    s->frames.len = 0;
    for (uint32_t step = flow->stacks.items[stack].path; step != FSVG_NONE;
         step = flow->steps.items[step].inner) {
        function_at(s, step)->mark = s->mark;
        FSVG_TRY(FSVG_PUSH(&flow->arena, s->frames, step));
    }
    s->looks += s->frames.len;
    return FSVG_OK;
}

static bool can_be_added(const splicer *s, const function *f)
{
    return f->mark == s->mark ? f->is_reentered : f->shortfall > 0;
}

/* How much of the stack at hand can take the loop; 0 if that would help no function. */
static int64_t room_for(splicer *s, const loop *l)
{
    int64_t room = l->left;
    bool helps = false;
    s->looks += l->len;
    for (size_t i = 0; i < l->len; i++) {
        const function *f = source_of(s, l->edges[i]);
        if (!can_be_added(s, f) && !l->may_have_gaps)
            return 0;
        if (f->mark != s->mark && f->shortfall > 0) {
            room = FSVG_MIN(room, f->shortfall);
            helps = true;
        }
    }
    return helps ? room : 0;
}

/* Moves as much as fits of the stack at hand to a copy that has the loop before frame `at`. */
static fsvg_status splice(splicer *s, loop *l, uint32_t stack, size_t at, int64_t room)
{
    fsvg_flow *flow = s->flow;
    fsvg_flow_stack copy = flow->stacks.items[stack];
    copy.amount = FSVG_MIN(copy.amount, room);
    copy.path = s->frames.items[at];
    flow->stacks.items[stack].amount -= copy.amount;
    l->left -= copy.amount;
    for (size_t i = l->len; i-- > 0;) {
        uint32_t edge = l->edges[(l->pivot + i) % l->len];
        if (can_be_added(s, source_of(s, edge)))
            FSVG_TRY(fsvg_flow_extend(flow, edge, &copy.path));
    }
    while (at-- > 0)
        FSVG_TRY(fsvg_flow_extend(flow, flow->steps.items[s->frames.items[at]].edge, &copy.path));
    s->looks += (size_t)flow->steps.items[copy.path].depth * LOOKS_FOR_A_FRAME;
    FSVG_TRY(FSVG_PUSH(&flow->arena, flow->stacks, copy));
    return index_stack(s, (uint32_t)flow->stacks.len - 1);
}

/* What the neediest function of the loop can still get from it. */
static int64_t demand_of(const splicer *s, const loop *l)
{
    int64_t most = 0;
    for (size_t i = 0; i < l->len; i++) {
        const function *f = source_of(s, l->edges[i]);
        if (f->shortfall <= 0 && !f->is_reentered && !l->may_have_gaps)
            return 0;
        most = FSVG_MAX(most, f->shortfall);
    }
    return has_budget(s) ? FSVG_MIN(most, l->left) : 0;
}

/* Tries the stacks that hold the loop's pivot and weigh more than `least`. */
static fsvg_status splice_at_pivot(splicer *s, loop *l, int64_t least)
{
    function *pivot = source_of(s, l->edges[l->pivot]);
    size_t end = pivot->stacks.len, misfits = 0;
    for (size_t i = pivot->first_live; i < end && misfits < MOST_MISFITS; i++, s->looks++) {
        uint32_t stack = pivot->stacks.items[i];
        int64_t amount = s->flow->stacks.items[stack].amount;
        pivot->first_live += amount == 0 && i == pivot->first_live;
        if (amount <= least)
            continue;
        if (demand_of(s, l) == 0)
            break;
        FSVG_TRY(look_at(s, stack));
        int64_t room = room_for(s, l);
        misfits = room > 0 ? 0 : misfits + 1;
        size_t at = s->frames.len - 1;
        while (function_at(s, s->frames.items[at]) != pivot)
            at--;
        if (room > 0)
            FSVG_TRY(splice(s, l, stack, at, room));
    }
    return FSVG_OK;
}

static fsvg_status splice_cycle(splicer *s, const fsvg_flow_cycle *cycle, bool may_have_gaps)
{
    loop l = {s->flow->cycle_edges.items + cycle->first, cycle->len, 0,
              may_have_gaps ? INT64_MAX : cycle->cost, may_have_gaps};
    for (int64_t least = demand_of(s, &l); least > 0;) {
        least /= LIGHTER_BY;
        for (l.pivot = 0; l.pivot < l.len && demand_of(s, &l) > 0; l.pivot++, s->looks += l.len)
            if (may_have_gaps || source_of(s, l.edges[l.pivot])->is_reentered)
                FSVG_TRY(splice_at_pivot(s, &l, least));
    }
    return FSVG_OK;
}

/* The last resort, for a cost that is known to be right: any stack that lacks the function. */
static fsvg_status splice_anywhere(splicer *s, function *f)
{
    fsvg_flow *flow = s->flow;
    loop l = {&f->edge, 1, 0, INT64_MAX, true};
    for (int64_t least = demand_of(s, &l); least > 0;) {
        least /= LIGHTER_BY;
        size_t end = flow->stacks.len;
        for (uint32_t stack = 0; stack < end && demand_of(s, &l) > 0; stack++, s->looks++) {
            if (flow->stacks.items[stack].amount <= least)
                continue;
            FSVG_TRY(look_at(s, stack));
            if (s->frames.len == 0)
                continue;
            size_t at = s->frames.len - 1;
            while (at > 0 && function_at(s, s->frames.items[at])->edge == FSVG_NONE)
                at--;
            if (f->mark != s->mark)
                FSVG_TRY(splice(s, &l, stack, at > 0 ? at : s->frames.len - 1, f->shortfall));
        }
    }
    return FSVG_OK;
}

static int heaviest_first(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_flow_cycle *cycles = context;
    return FSVG_COMPARE(cycles[b].cost, cycles[a].cost);
}

fsvg_status fsvg_flow_splice_cycles(fsvg_flow *flow)
{
    splicer s = {.flow = flow, .mark = 1};
    uint32_t *order;
    if (flow->cycles.len == 0)
        return FSVG_OK;
    FSVG_TRY(find_shortfalls(&s));
    FSVG_TRY(FSVG_ALLOC(&flow->arena, order, flow->cycles.len));
    for (uint32_t i = 0; i < flow->cycles.len; i++)
        order[i] = i;
    FSVG_TRY(fsvg_sort_ids(order, flow->cycles.len, heaviest_first, flow->cycles.items));
    for (int may_have_gaps = 0; may_have_gaps < 2; may_have_gaps++)
        for (size_t i = 0; i < flow->cycles.len; i++)
            FSVG_TRY(splice_cycle(&s, &flow->cycles.items[order[i]], may_have_gaps));
    for (uint32_t i = 0; flow->graph->levels && i < flow->graph->function_count; i++)
        if (function_of(&s, i)->edge != FSVG_NONE)
            FSVG_TRY(splice_anywhere(&s, function_of(&s, i)));
    flow->is_short = !has_budget(&s);
    return FSVG_OK;
}
