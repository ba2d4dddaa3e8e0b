/* Stacks from a graph without cycles, built from the inside out. Each self cost is a parcel that
 * travels from callee to caller, collecting frames, until it reaches a root; parcels are split on
 * the way, but never lost. A function hands each caller exactly its share of all that it holds. */
#include "read/profile/call_graph/flow.h"

enum {
    /* A parcel is split in proportion only into pieces above this fraction of the total. Smaller
     * ones go whole to a caller with room, which keeps the number of stacks near that of calls. */
    FINEST_SHARE = 20000,
    DEPTH_PAST_BUDGET = 128,
};

typedef struct parcel {
    int64_t amount;
    uint32_t path, next; /* `next` is held by the same function */
} parcel;

/* A way out of a function: up an edge or, for FSVG_NONE, to the root. */
typedef struct outlet {
    uint32_t edge;
    int64_t room, taken;
} outlet;

typedef struct estimate {
    fsvg_flow *flow;
    size_t spent;
    int64_t finest;
    uint32_t *first_parcel, *first_caller; /* by function; the callers are edges, heaviest first */
    uint32_t *next_caller;                 /* by edge */
    FSVG_VEC(parcel) parcels;
    FSVG_VEC(outlet) outlets;
} estimate;

/* Gives `amount` to the function that `edge` leaves, on a path that is `path` under that. */
static fsvg_status hand_to(estimate *work, uint32_t edge, uint32_t path, int64_t amount)
{
    uint32_t *first = &work->first_parcel[work->flow->edges.items[edge].function];
    FSVG_TRY(fsvg_flow_extend(work->flow, edge, &path));
    parcel handed = {amount, path, *first};
    *first = (uint32_t)work->parcels.len;
    work->spent++;
    return FSVG_PUSH(&work->flow->arena, work->parcels, handed);
}

static fsvg_status link_edges(estimate *work)
{
    const fsvg_flow *flow = work->flow;
    int64_t total = 0;
    for (size_t i = 0; i < flow->edges.len; i++) {
        uint32_t id = flow->lightest_first[i];
        const fsvg_flow_edge *edge = &flow->edges.items[id];
        if (edge->callee == FSVG_NONE) {
            if (__builtin_add_overflow(total, edge->cost, &total))
                return FSVG_ERR_OVERFLOW;
            FSVG_TRY(hand_to(work, id, FSVG_NONE, edge->cost));
        } else if (edge->acyclic > 0) {
            work->next_caller[id] = work->first_caller[edge->callee];
            work->first_caller[edge->callee] = id;
        }
    }
    work->finest = total / FINEST_SHARE + 1;
    return FSVG_OK;
}

/* amount * part / whole, rounded down. */
static int64_t share_of(int64_t amount, int64_t part, double whole)
{
    double share = (double)amount / whole * (double)part;
    return share >= (double)amount ? amount : (int64_t)share;
}

/* Gives the outlets room for `held` in all, in proportion to their costs. */
static fsvg_status open_outlets(estimate *work, uint32_t function, int64_t held)
{
    fsvg_flow *flow = work->flow;
    work->outlets.len = 0;
    double whole = 0, uncalled = flow->uncalled[function];
    for (uint32_t id = work->first_caller[function]; id != FSVG_NONE; id = work->next_caller[id]) {
        FSVG_TRY(
            FSVG_PUSH(&flow->arena, work->outlets, (outlet){id, flow->edges.items[id].acyclic, 0}));
        whole += (double)flow->edges.items[id].acyclic;
    }
    /* Costs lost in rounding or at a dump's edges would otherwise litter the root. */
    if (work->outlets.len == 0 || uncalled >= (double)work->finest) {
        int64_t room = uncalled >= 1 && uncalled < (double)held ? (int64_t)uncalled : held;
        FSVG_TRY(FSVG_PUSH(&flow->arena, work->outlets, (outlet){FSVG_NONE, room, 0}));
        whole += (double)room;
    }
    int64_t left = held;
    for (size_t i = work->outlets.len; i-- > 1;) {
        int64_t *room = &work->outlets.items[i].room;
        *room = FSVG_MIN(whole == (double)held ? *room : share_of(held, *room, whole), left);
        left -= *room;
    }
    work->outlets.items[0].room = left;
    return FSVG_OK;
}

static bool is_past_budget(const estimate *work, int64_t amount, uint32_t path)
{
    return work->spent > work->flow->budget &&
           (amount < work->finest || work->flow->steps.items[path].depth > DEPTH_PAST_BUDGET);
}

/* Sets what each outlet takes of `amount`, and returns the end of those that take any. `*first` is
 * the first with room, and `held` the room of all. */
static size_t divide(estimate *work, int64_t amount, int64_t held, size_t *first)
{
    outlet *outlets = work->outlets.items;
    while (outlets[*first].room == 0)
        ++*first;
    int64_t left = amount;
    size_t end = *first;
    for (size_t i = *first; amount >= work->finest && i < work->outlets.len; i++) {
        int64_t share = share_of(amount, outlets[i].room, (double)held);
        if (share < work->finest)
            continue;
        outlets[i].taken = FSVG_MIN(share, FSVG_MIN(left, outlets[i].room));
        left -= outlets[i].taken;
        end = i + 1;
    }
    for (size_t i = *first; left > 0; i++) {
        int64_t more = FSVG_MIN(left, outlets[i].room - outlets[i].taken);
        outlets[i].taken += more;
        left -= more;
        end = FSVG_MAX(end, i + 1);
    }
    return end;
}

static fsvg_status send_pieces(estimate *work, parcel moving, size_t first, size_t end)
{
    fsvg_flow *flow = work->flow;
    int64_t unsent = moving.amount;
    fsvg_flow_stack cut = {0, moving.path, true};
    for (size_t i = first; i < end; i++) {
        outlet *way = &work->outlets.items[i];
        int64_t amount = way->taken;
        way->room -= amount;
        way->taken = 0;
        unsent -= amount;
        if (amount == 0)
            continue;
        if (way->edge == FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(&flow->arena, flow->stacks,
                               (fsvg_flow_stack){amount, moving.path, false}));
        else if (is_past_budget(work, amount, moving.path))
            cut.amount += amount;
        else
            FSVG_TRY(hand_to(work, way->edge, moving.path, amount));
        if (unsent > 0)
            work->spent += flow->steps.items[moving.path].depth;
    }
    return cut.amount > 0 ? FSVG_PUSH(&flow->arena, flow->stacks, cut) : FSVG_OK;
}

static fsvg_status empty_function(estimate *work, uint32_t function)
{
    int64_t held = 0;
    for (uint32_t i = work->first_parcel[function]; i != FSVG_NONE; i = work->parcels.items[i].next)
        held += work->parcels.items[i].amount;
    if (held == 0)
        return FSVG_OK;
    FSVG_TRY(open_outlets(work, function, held));
    size_t first = 0;
    for (uint32_t i = work->first_parcel[function]; i != FSVG_NONE;
         i = work->parcels.items[i].next) {
        parcel moving = work->parcels.items[i];
        size_t end = divide(work, moving.amount, held, &first);
        FSVG_TRY(send_pieces(work, moving, first, end));
        held -= moving.amount;
    }
    return FSVG_OK;
}

fsvg_status fsvg_flow_make_stacks(fsvg_flow *flow)
{
    size_t count = flow->graph->function_count;
    estimate work = {.flow = flow};
    FSVG_TRY(FSVG_ALLOC(&flow->arena, work.first_parcel, count));
    FSVG_TRY(FSVG_ALLOC(&flow->arena, work.first_caller, count));
    FSVG_TRY(FSVG_RESERVE(&flow->arena, work.parcels, count + 1)); /* so that it is never NULL */
    FSVG_TRY(FSVG_ALLOC(&flow->arena, work.next_caller, flow->edges.len));
    for (size_t i = 0; i < count; i++)
        work.first_parcel[i] = work.first_caller[i] = FSVG_NONE;
    FSVG_TRY(link_edges(&work));
    for (size_t i = 0; i < flow->callees_first.len; i++)
        FSVG_TRY(empty_function(&work, flow->callees_first.items[i]));
    FSVG_RELEASE(&flow->arena, work.parcels);
    return FSVG_OK;
}
