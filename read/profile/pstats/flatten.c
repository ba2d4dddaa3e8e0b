/* cProfile counts a moment once for each function and each call on the stack, however often they
 * are on it. So where functions call each other in a circle, as Python's imports do, the times of
 * calls do not add up, and no stack can be read off them.
 *
 * Each such group is replaced by a tree. The time that enters the group is cut into pieces, and its
 * functions take turns, outermost first, to add themselves to as much as their total. A function
 * gets those pieces that its callers have promised it, and then those that went back into the
 * circle. It also marks as much as it spends itself or outside the group: those pieces end in it.
 * A stack thus holds a function once, and once more if it ends there. */
#include "read/profile/pstats/pstats.h"

#include "base/sort.h"

enum {
    MOST_STEPS = 8000000,
    LOOKS_FOR_A_STEP = 16,
};

/* Bits, to ask for several. */
typedef enum piece_state {
    UNMARKED = 1,
    OPEN = 2,   /* marked by a recursive function, so others may still come before its end */
    SEALED = 4, /* marked, and finished unless nothing else is left */
} piece_state;

typedef struct piece {
    int64_t amount;
    uint32_t node, innermost; /* in the graph, and the function that it stands for */
    uint32_t entry, end;      /* functions */
    piece_state state;
    uint32_t next, origin; /* pieces: in its list, and the one that it was cut from */
    bool holds_caller;     /* of the function at hand */
} piece;

/* Piece 0 is none. */
typedef struct piece_list {
    uint32_t first, last;
} piece_list;

typedef struct member {
    uint32_t number, lowest, next_call; /* for Tarjan's search */
    uint32_t group;                     /* from 1, once it is known */
    uint32_t exit_node;
    int64_t entering, leaving; /* the group, here */
    int64_t to_seal, to_open;  /* what it has yet to mark */
    int64_t missing;           /* of its total */
    int64_t promised;
    piece_list offers;
    bool is_placed;
} member;

typedef struct flattener {
    fsvg_arena *arena;
    fsvg_pstats *stats;
    fsvg_pstats_graph *graph;
    member *members; /* by function */
    FSVG_VEC(piece) pieces;
    piece_list spare, spare_open;
    size_t first_unmarked;
    fsvg_ids ready;
    size_t steps;
    int64_t sum; /* of own times; every time here is a part of it */
} flattener;

static fsvg_status add_site(flattener *f, uint32_t from, uint32_t to, fsvg_located at, int64_t cost)
{
    FSVG_TRY(FSVG_PUSH(f->arena, f->graph->sites, (fsvg_cost_site){from, to, at}));
    return FSVG_PUSH(f->arena, f->graph->costs, cost);
}

static fsvg_pstats_call *made_call(const flattener *f, size_t index)
{
    return &f->stats->calls.items[f->stats->by_caller[index]];
}

static bool stays_inside(const flattener *f, const fsvg_pstats_call *call)
{
    return f->members[call->caller].group == f->members[call->callee].group;
}

static bool is_recursive(const flattener *f, uint32_t id)
{
    return fsvg_pstats_is_recursive(&f->stats->functions.items[id]);
}

/* Gives the function's exit node its own time and its calls out of the group. */
static fsvg_status add_exits(flattener *f, uint32_t id, int64_t *group_total)
{
    const fsvg_pstats_function *function = &f->stats->functions.items[id];
    member *m = &f->members[id];
    m->leaving = function->own;
    FSVG_TRY(add_site(f, m->exit_node, FSVG_NONE, function->at, function->own));
    for (size_t i = f->stats->first_made[id]; i < f->stats->first_made[id + 1]; i++) {
        const fsvg_pstats_call *call = made_call(f, i);
        if (stays_inside(f, call))
            continue;
        m->leaving += call->total;
        FSVG_TRY(add_site(f, m->exit_node, call->callee, function->at, call->total));
    }
    *group_total += m->leaving;
    return FSVG_OK;
}

/* Gives a function up to `*missing` more, as time of functions that were not saved. */
static fsvg_status add_unsaved_time(flattener *f, uint32_t id, int64_t *missing)
{
    uint32_t unsaved = (uint32_t)f->stats->functions.len - 1;
    const fsvg_pstats_function *functions = f->stats->functions.items;
    member *m = &f->members[id];
    int64_t amount = FSVG_MIN(*missing, functions[id].total - m->leaving);
    if (amount <= 0 || *missing <= FSVG_PSTATS_ROUNDING)
        return FSVG_OK;
    if (__builtin_add_overflow(f->sum, amount, &f->sum))
        return FSVG_ERR_OVERFLOW;
    *missing -= amount;
    m->leaving += amount;
    uint32_t node = m->exit_node;
    if (id != unsaved) {
        node = (uint32_t)f->graph->function_count++;
        FSVG_TRY(add_site(f, m->exit_node, node, functions[id].at, amount));
    }
    return add_site(f, node, FSVG_NONE, functions[unsaved].at, amount);
}

/* A group lasts as long as the calls into it, and as each of its functions. What its `total` lacks
 * was spent in unsaved functions: in their stand-in, or else where recursion hides their calls. */
static fsvg_status fill_group(flattener *f, const uint32_t *ids, size_t count, int64_t *total)
{
    uint32_t unsaved = (uint32_t)f->stats->functions.len - 1;
    int64_t called = 0, longest = 0;
    for (size_t i = 0; i < count; i++) {
        const fsvg_pstats_function *function = &f->stats->functions.items[ids[i]];
        longest = FSVG_MAX(longest, ids[i] == unsaved ? 0 : function->total);
        for (size_t k = 0; k < function->call_count; k++) {
            const fsvg_pstats_call *call = &f->stats->calls.items[function->first_call + k];
            if (!stays_inside(f, call) && __builtin_add_overflow(called, call->total, &called))
                return FSVG_ERR_OVERFLOW;
        }
    }
    int64_t wanted = FSVG_MAX(called, longest), missing = wanted - *total;
    if (f->members[unsaved].group == f->members[ids[0]].group)
        FSVG_TRY(add_unsaved_time(f, unsaved, &missing));
    for (size_t i = 0; i < count; i++)
        if (is_recursive(f, ids[i]))
            FSVG_TRY(add_unsaved_time(f, ids[i], &missing));
    *total = wanted - missing;
    return FSVG_OK;
}

/* Scales the calls into the group so that they and the calls from nowhere add up to `total`. They
 * are off by rounding, or by more where threads share one profiler. */
static void settle_entries(flattener *f, const uint32_t *ids, size_t count, int64_t total)
{
    const fsvg_pstats_function *functions = f->stats->functions.items;
    fsvg_pstats_call *calls = f->stats->calls.items;
    double called = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < functions[ids[i]].call_count; k++) {
            const fsvg_pstats_call *call = &calls[functions[ids[i]].first_call + k];
            called += stays_inside(f, call) ? 0 : (double)call->total;
        }
    int64_t left = total;
    for (size_t i = 0; i < count; i++) {
        int64_t uncalled = called < (double)left ? left - (int64_t)called : 0;
        if (functions[ids[i]].is_root)
            left -= f->members[ids[i]].entering = FSVG_MIN(uncalled, functions[ids[i]].total);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < functions[ids[i]].call_count; k++) {
            fsvg_pstats_call *call = &calls[functions[ids[i]].first_call + k];
            if (stays_inside(f, call) || call->total == 0)
                continue;
            double part = (double)call->total;
            double share = part < called ? (double)left * part / called + 0.5 : (double)left;
            call->total = share < (double)left ? (int64_t)share : left;
            called -= part;
            left -= call->total;
            f->members[ids[i]].entering += call->total;
        }
    f->members[ids[0]].entering += left;
}

static void append(flattener *f, piece_list *list, uint32_t id)
{
    f->pieces.items[id].next = 0;
    *(list->first ? &f->pieces.items[list->last].next : &list->first) = id;
    list->last = id;
}

/* `list` may be NULL. */
static fsvg_status add_piece(flattener *f, piece added, piece_list *list)
{
    if (added.amount == 0)
        return FSVG_OK;
    FSVG_TRY(FSVG_PUSH(f->arena, f->pieces, added));
    if (list)
        append(f, list, (uint32_t)f->pieces.len - 1);
    return FSVG_OK;
}

static piece cut(flattener *f, size_t id, int64_t most)
{
    piece part = f->pieces.items[id];
    part.amount = FSVG_MIN(part.amount, most);
    part.origin = (uint32_t)id;
    f->pieces.items[id].amount -= part.amount;
    return part;
}

/* What a function wants: `amount` of the pieces in `states`, which it will mark as `mark`, or not
 * at all for 0. */
typedef struct demand {
    uint32_t function;
    unsigned states;
    piece_state mark;
    int64_t *amount;
} demand;

static fsvg_status take_piece(flattener *f, demand wanted, size_t id)
{
    const piece *source = &f->pieces.items[id];
    bool is_in_it = source->entry == wanted.function;
    f->steps++;
    if (source->amount == 0 || !(source->state & wanted.states) || (is_in_it && !wanted.mark))
        return FSVG_OK;
    piece part = cut(f, id, *wanted.amount);
    if (wanted.mark) {
        *wanted.amount -= part.amount;
        part.state = wanted.mark;
        part.end = wanted.function;
    }
    if (!is_in_it) {
        uint32_t node = (uint32_t)f->graph->function_count++;
        FSVG_TRY(add_site(f, part.node, node, f->stats->functions.items[part.innermost].at,
                          part.amount));
        part.node = node;
        part.innermost = wanted.function;
        f->members[wanted.function].missing -= part.amount;
    }
    return add_piece(f, part, NULL);
}

static fsvg_status take_from(flattener *f, demand wanted, piece_list *list)
{
    while (list->first && f->pieces.items[list->first].amount == 0)
        list->first = f->pieces.items[list->first].next;
    for (uint32_t id = list->first; id && *wanted.amount > 0; id = f->pieces.items[id].next)
        FSVG_TRY(take_piece(f, wanted, id));
    return FSVG_OK;
}

/* There is always enough: what is unmarked is what the functions still to come have to mark. */
static fsvg_status mark_pieces(flattener *f, demand wanted)
{
    FSVG_TRY(take_from(f, wanted, &f->members[wanted.function].offers));
    FSVG_TRY(take_from(f, wanted, &f->spare));
    while (*wanted.amount > 0 && f->first_unmarked < f->pieces.len) {
        FSVG_TRY(take_piece(f, wanted, f->first_unmarked));
        f->first_unmarked += *wanted.amount > 0;
    }
    return FSVG_OK;
}

/* Finds the pieces that hold the placed function which calls this one longest. */
static void find_caller(flattener *f, uint32_t id, size_t end)
{
    const fsvg_pstats_function *function = &f->stats->functions.items[id];
    fsvg_pstats_call best = {.caller = FSVG_NONE};
    for (size_t i = 0; i < function->call_count; i++) {
        const fsvg_pstats_call *call = &f->stats->calls.items[function->first_call + i];
        if (call->caller != id && stays_inside(f, call) && f->members[call->caller].is_placed &&
            call->total > best.total)
            best = *call;
    }
    piece *pieces = f->pieces.items;
    for (size_t i = 1; i < end; i++)
        pieces[i].holds_caller =
            pieces[i].innermost == best.caller || pieces[pieces[i].origin].holds_caller;
}

/* Takes what was promised to others or is finished, below the function's caller if it can. */
static fsvg_status take_any(flattener *f, uint32_t id, size_t end)
{
    int64_t *missing = &f->members[id].missing;
    f->steps += end / LOOKS_FOR_A_STEP;
    find_caller(f, id, end);
    for (int round = 0; round < 4; round++) {
        demand wanted = {id, round % 2 ? SEALED : UNMARKED | OPEN, 0, missing};
        for (size_t i = end - 1; i > 0 && *missing > 0; i--)
            if (f->pieces.items[i].amount > 0 && f->pieces.items[i].holds_caller == (round < 2) &&
                (f->pieces.items[i].state & wanted.states))
                FSVG_TRY(take_piece(f, wanted, i));
    }
    return FSVG_OK;
}

/* Pieces from `first_own` on hold the function already. */
static fsvg_status reach_total(flattener *f, uint32_t id, size_t first_own)
{
    member *m = &f->members[id];
    demand wanted = {id, UNMARKED | OPEN, 0, &m->missing};
    if (f->steps < MOST_STEPS) {
        FSVG_TRY(take_from(f, wanted, &m->offers));
        FSVG_TRY(take_from(f, wanted, &f->spare_open));
        FSVG_TRY(take_from(f, wanted, &f->spare));
    }
    if (m->missing > 0 && f->steps < MOST_STEPS)
        FSVG_TRY(take_any(f, id, first_own));
    f->graph->is_short |= m->missing > 0;
    return FSVG_OK;
}

/* Moves up to `*amount` from a list to the offers of a callee. */
static fsvg_status offer(flattener *f, piece_list *from, member *callee, int64_t *amount)
{
    while (from->first && *amount > 0) {
        piece part = cut(f, from->first, *amount);
        *amount -= part.amount;
        callee->promised += part.amount;
        if (f->pieces.items[from->first].amount == 0)
            from->first = f->pieces.items[from->first].next;
        FSVG_TRY(add_piece(f, part, &callee->offers));
    }
    return FSVG_OK;
}

/* Open pieces have to come round to their function again, which recursive callees lead to. */
static fsvg_status promise(flattener *f, uint32_t id, bool to_recursive, piece_list *unmarked,
                           piece_list *open)
{
    for (size_t i = f->stats->first_made[id]; i < f->stats->first_made[id + 1]; i++) {
        const fsvg_pstats_call *call = made_call(f, i);
        member *callee = &f->members[call->callee];
        if (!stays_inside(f, call) || callee->is_placed ||
            is_recursive(f, call->callee) != to_recursive)
            continue;
        int64_t amount = FSVG_MIN(call->total, callee->missing - callee->promised);
        int64_t held_back = FSVG_MIN(amount, callee->to_seal + callee->to_open);
        amount -= held_back;
        if (to_recursive)
            FSVG_TRY(offer(f, open, callee, &amount));
        amount += held_back;
        FSVG_TRY(offer(f, unmarked, callee, &amount));
        FSVG_TRY(offer(f, open, callee, &amount));
        if (callee->promised >= callee->missing)
            FSVG_TRY(FSVG_PUSH(f->arena, f->ready, call->callee));
    }
    return FSVG_OK;
}

static void sort_piece(flattener *f, uint32_t id, piece_list *unmarked, piece_list *open)
{
    const piece *at = &f->pieces.items[id];
    if (at->amount > 0 && at->state != SEALED)
        append(f, at->state == OPEN ? open : unmarked, id);
}

static void make_spare(flattener *f, piece_list list)
{
    for (uint32_t id = list.first, next; id; id = next) {
        next = f->pieces.items[id].next;
        sort_piece(f, id, &f->spare, &f->spare_open);
    }
}

static fsvg_status place(flattener *f, uint32_t id)
{
    member *m = &f->members[id];
    if (m->is_placed)
        return FSVG_OK;
    m->is_placed = true;
    size_t first_own = f->pieces.len;
    FSVG_TRY(mark_pieces(f, (demand){id, UNMARKED, SEALED, &m->to_seal}));
    FSVG_TRY(
        mark_pieces(f, (demand){id, UNMARKED, f->steps < MOST_STEPS ? OPEN : SEALED, &m->to_open}));
    FSVG_TRY(reach_total(f, id, first_own));

    piece_list unmarked = {0}, open = {0};
    for (uint32_t i = m->offers.first, next; i; i = next) {
        next = f->pieces.items[i].next;
        bool is_own = f->pieces.items[i].innermost == id;
        sort_piece(f, i, is_own ? &unmarked : &f->spare, is_own ? &open : &f->spare_open);
    }
    for (size_t i = first_own; i < f->pieces.len; i++)
        sort_piece(f, (uint32_t)i, &unmarked, &open);
    if (f->steps < MOST_STEPS) {
        FSVG_TRY(promise(f, id, false, &unmarked, &open));
        FSVG_TRY(promise(f, id, true, &unmarked, &open));
    }
    make_spare(f, unmarked);
    make_spare(f, open);
    return FSVG_OK;
}

/* What a function can have spent under a second call of itself went into the circle first. */
static int64_t most_reentered(const flattener *f, uint32_t id)
{
    int64_t left = f->members[id].leaving;
    for (size_t i = f->stats->first_made[id]; i < f->stats->first_made[id + 1]; i++) {
        const fsvg_pstats_call *call = made_call(f, i);
        if (is_recursive(f, id) && stays_inside(f, call) && call->callee != id)
            left -= FSVG_MIN(left, call->total);
    }
    return f->members[id].leaving - left;
}

/* Makes pieces of what enters at this function. Those are in its total, so it must mark at once
 * what the rest of that has no room for. */
static fsvg_status add_entry(flattener *f, uint32_t id, int64_t group_total)
{
    member *m = &f->members[id];
    int64_t total = FSVG_MIN(f->stats->functions.items[id].total, group_total);
    total = FSVG_MAX(total, FSVG_MAX(m->entering, m->leaving));
    m->missing = total - m->entering;
    m->to_open = most_reentered(f, id);
    m->to_seal = m->leaving - m->to_open;
    int64_t at_once = FSVG_MAX(m->leaving - m->missing, 0);
    int64_t sealed = FSVG_MIN(at_once, m->to_seal);
    m->to_seal -= sealed;
    m->to_open -= at_once - sealed;
    const int64_t amounts[] = {m->entering - at_once, at_once - sealed, sealed};
    for (size_t i = 0; i < FSVG_COUNT(amounts); i++) {
        piece added = {.amount = amounts[i],
                       .node = id,
                       .innermost = id,
                       .entry = id,
                       .end = id,
                       .state = (piece_state)(UNMARKED << i)};
        FSVG_TRY(add_piece(f, added, added.state == SEALED ? NULL : &m->offers));
    }
    return FSVG_OK;
}

static fsvg_status make_tree(flattener *f, const uint32_t *ids, size_t count, int64_t total)
{
    f->pieces.len = 0;
    FSVG_TRY(FSVG_EXTEND(f->arena, f->pieces, 1));
    f->spare = f->spare_open = (piece_list){0};
    f->first_unmarked = 1;
    for (size_t i = 0; i < count; i++) {
        FSVG_TRY(add_entry(f, ids[i], total));
        if (f->members[ids[i]].missing == 0)
            FSVG_TRY(FSVG_PUSH(f->arena, f->ready, ids[i]));
    }
    for (size_t i = 0; i < count; i++) {
        while (f->ready.len > 0)
            FSVG_TRY(place(f, f->ready.items[--f->ready.len]));
        FSVG_TRY(place(f, ids[i]));
    }
    for (size_t i = 1; i < f->pieces.len; i++) {
        piece done = f->pieces.items[i];
        fsvg_located at = f->stats->functions.items[done.innermost].at;
        if (done.amount > 0)
            FSVG_TRY(add_site(f, done.node, f->members[done.end].exit_node,
                              done.innermost == done.end ? (fsvg_located){0} : at, done.amount));
    }
    return FSVG_OK;
}

static int longest_first(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_pstats_function *functions = context;
    return FSVG_COMPARE(functions[b].total, functions[a].total);
}

/* The groups that this one calls have been added. */
static fsvg_status add_group(flattener *f, uint32_t *ids, size_t count)
{
    uint32_t group = ids[0] + 1;
    FSVG_TRY(fsvg_sort_ids(ids, count, longest_first, f->stats->functions.items));
    for (size_t i = 0; i < count; i++) {
        f->members[ids[i]].group = group;
        f->members[ids[i]].exit_node = count == 1 ? ids[i] : (uint32_t)f->graph->function_count++;
    }
    int64_t total = 0;
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(add_exits(f, ids[i], &total));
    if (f->stats->ends_with_unsaved)
        FSVG_TRY(fill_group(f, ids, count, &total));
    settle_entries(f, ids, count, total);
    return count == 1 ? FSVG_OK : make_tree(f, ids, count, total);
}

/* Tarjan's search for strongly connected components. */
typedef struct search {
    fsvg_ids path, ungrouped;
    uint32_t count;
} search;

static fsvg_status visit(flattener *f, search *s, uint32_t id)
{
    member *m = &f->members[id];
    m->number = m->lowest = ++s->count;
    m->next_call = f->stats->first_made[id];
    FSVG_TRY(FSVG_PUSH(f->arena, s->ungrouped, id));
    return FSVG_PUSH(f->arena, s->path, id);
}

static fsvg_status take_step(flattener *f, search *s)
{
    uint32_t id = s->path.items[s->path.len - 1];
    member *m = &f->members[id];
    for (; m->next_call < f->stats->first_made[id + 1]; m->next_call++) {
        uint32_t callee = made_call(f, m->next_call)->callee;
        if (f->members[callee].number == 0)
            return visit(f, s, callee);
        if (f->members[callee].group == 0)
            m->lowest = FSVG_MIN(m->lowest, f->members[callee].lowest);
    }
    s->path.len--;
    if (m->lowest < m->number)
        return FSVG_OK;
    size_t end = s->ungrouped.len;
    while (s->ungrouped.items[--s->ungrouped.len] != id)
        continue;
    return add_group(f, s->ungrouped.items + s->ungrouped.len, end - s->ungrouped.len);
}

fsvg_status fsvg_pstats_flatten(fsvg_arena *arena, fsvg_pstats *stats, fsvg_pstats_graph *graph)
{
    flattener f = {.arena = arena, .stats = stats, .graph = graph};
    for (size_t i = 0; i < stats->functions.len; i++)
        if (__builtin_add_overflow(f.sum, stats->functions.items[i].own, &f.sum))
            return FSVG_ERR_OVERFLOW;

    search s = {0};
    *graph = (fsvg_pstats_graph){.function_count = stats->functions.len};
    FSVG_TRY(FSVG_ALLOC(arena, f.members, stats->functions.len));
    for (uint32_t id = 0; id < stats->functions.len; id++) {
        if (f.members[id].number == 0)
            FSVG_TRY(visit(&f, &s, id));
        while (s.path.len > 0)
            FSVG_TRY(take_step(&f, &s));
    }
    return FSVG_OK;
}
