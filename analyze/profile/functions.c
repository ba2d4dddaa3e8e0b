#include "analyze/profile/functions.h"

#include "base/sort.h"

#include <stdlib.h>

typedef FSVG_VEC(fsvg_function) function_list;

/* Two frames are one function if they agree in name, in place and in being the kernel's. */
typedef struct identities {
    fsvg_intern texts;
    fsvg_map by_name_and_place;
    fsvg_map only_placed; /* by name: its one function with a place, or AMBIGUOUS */
    function_list list;
} identities;

#define AMBIGUOUS (FSVG_NONE - 1)

static fsvg_status identify(identities *known, const fsvg_frames *frames, uint32_t frame,
                            fsvg_arena *arena, uint32_t *function)
{
    fsvg_frame_text text = fsvg_frame_describe(frames, frame);
    fsvg_str shown = fsvg_name_unmarked(text.name);
    uint32_t name = frames->list.items[frame].name;
    if (shown.len < text.name.len && fsvg_name_mark(text.name) != 'k') {
        name = fsvg_intern_find(&frames->strings, shown);
        if (name == FSVG_NONE) {
            FSVG_TRY(fsvg_intern_add(arena, &known->texts, shown, &name));
            name += (uint32_t)frames->strings.texts.len;
        }
    }
    uint32_t place = frames->list.items[frame].file;
    place = place ? place : frames->list.items[frame].module;

    /* perf gives an inlined copy no module. */
    uint32_t placed = fsvg_map_get(&known->only_placed, name);
    if (place == 0 && placed < AMBIGUOUS && fsvg_name_mark(text.name) == 'i') {
        *function = placed;
        return FSVG_OK;
    }
    *function = (uint32_t)known->list.len;
    FSVG_TRY(fsvg_map_claim(arena, &known->by_name_and_place, fsvg_pair(name, place), function));
    if (*function < known->list.len) {
        /* Which frame stands for the function must not depend on the order of the input. */
        uint32_t *standing = &known->list.items[*function].frame;
        *standing = fsvg_frames_compare(frames, frame, *standing) < 0 ? frame : *standing;
        return FSVG_OK;
    }
    if (place != 0)
        FSVG_TRY(fsvg_map_set(arena, &known->only_placed, name,
                              placed == FSVG_NONE ? *function : AMBIGUOUS));
    return FSVG_PUSH(arena, known->list, (fsvg_function){.name = shown, .frame = frame});
}

static fsvg_status identify_all(const fsvg_frames *frames, fsvg_arena *arena, uint32_t *by_frame,
                                function_list *list)
{
    identities known = {0};
    memset(by_frame, 0xff, frames->list.len * sizeof *by_frame);
    for (int placed = 1; placed >= 0; placed--)
        for (uint32_t id = 1; id < frames->list.len; id++) {
            const fsvg_frame *frame = &frames->list.items[id];
            if (frame->kind == FSVG_FRAME_FUNCTION && (frame->file || frame->module) == placed)
                FSVG_TRY(identify(&known, frames, id, arena, &by_frame[id]));
        }
    *list = known.list;
    return FSVG_OK;
}

fsvg_status fsvg_identify_functions(const fsvg_frames *frames, fsvg_arena *arena,
                                    uint32_t **by_frame)
{
    function_list list;
    FSVG_TRY(FSVG_ALLOC(arena, *by_frame, frames->list.len));
    FSVG_TRY(identify_all(frames, arena, *by_frame, &list));
    for (uint32_t *id = *by_frame; id < *by_frame + frames->list.len; id++)
        *id = *id < list.len ? list.items[*id].frame : 0;
    return FSVG_OK;
}

typedef struct walk {
    const fsvg_tree *tree;
    const uint32_t *by_frame;
    size_t function_count;
    bool *is_nested;
} walk;

/* A child that does not directly follow its parent. Few do not, and those hang in a list. */
typedef struct branch {
    uint32_t node;
    uint32_t next; /* 0 ends the list */
    uint32_t depth;
} branch;

typedef FSVG_VEC(branch) branches;

static fsvg_status list_branches(const fsvg_tree *tree, fsvg_arena *scratch, branches *all,
                                 uint32_t **first_by_parent)
{
    uint32_t *first;
    FSVG_TRY(FSVG_ALLOC(scratch, first, tree->count));
    FSVG_TRY(FSVG_EXTEND(scratch, *all, 1));
    for (uint32_t node = (uint32_t)tree->count; node-- > 1;) {
        uint32_t parent = tree->parent[node];
        if (parent == node - 1)
            continue;
        FSVG_TRY(FSVG_PUSH(scratch, *all, (branch){node, first[parent], 0}));
        first[parent] = (uint32_t)all->len - 1;
    }
    *first_by_parent = first;
    return FSVG_OK;
}

/* Walks depth first with the path's functions in an array. A function is on the path if it is still
 * at the depth where it last opened, so nothing has to be undone on the way back. */
static fsvg_status mark_nested(const walk *at, fsvg_arena *scratch)
{
    const uint32_t *parent = at->tree->parent, *frame = at->tree->frame, *by_frame = at->by_frame;
    size_t count = at->tree->count;
    branches all = {0}, waiting = {0};
    uint32_t *first, *path, *opened_at;
    FSVG_TRY(list_branches(at->tree, scratch, &all, &first));
    FSVG_TRY(FSVG_ALLOC(scratch, path, count));
    FSVG_TRY(FSVG_ALLOC(scratch, opened_at, at->function_count));
    FSVG_TRY(FSVG_RESERVE(scratch, waiting, all.len));
    waiting.items[waiting.len++] = (branch){.node = FSVG_ROOT};
    while (waiting.len > 0) {
        branch start = waiting.items[--waiting.len];
        for (uint32_t node = start.node, depth = start.depth;; node++, depth++) {
            uint32_t function = path[depth] = by_frame[frame[node]];
            if (function != FSVG_NONE) {
                uint32_t opened = opened_at[function];
                if ((opened < depth) & (path[opened] == function))
                    at->is_nested[node] = true;
                else
                    opened_at[function] = depth;
            }
            for (uint32_t i = first[node]; i != 0; i = all.items[i].next)
                waiting.items[waiting.len++] = (branch){all.items[i].node, 0, depth + 1};
            if (node + 1 == count || parent[node + 1] != node)
                break;
        }
    }
    return FSVG_OK;
}

static void add_costs(const walk *at, const int64_t *self, const int64_t *total, fsvg_cost *costs)
{
    for (size_t node = 1; node < at->tree->count; node++) {
        uint32_t function = at->by_frame[at->tree->frame[node]];
        if (function == FSVG_NONE)
            continue;
        costs[function].self += self[node];
        costs[function].total += at->is_nested[node] ? 0 : total[node];
    }
}

fsvg_status fsvg_costs_by_key(const fsvg_tree *tree, const uint32_t *keys, size_t count,
                              fsvg_arena *arena, fsvg_cost **costs)
{
    walk at = {.tree = tree, .by_frame = keys, .function_count = count};
    FSVG_TRY(FSVG_ALLOC(arena, at.is_nested, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, *costs, count));
    FSVG_TRY(mark_nested(&at, arena));
    add_costs(&at, tree->self, tree->total, *costs);
    return FSVG_OK;
}

static fsvg_status weigh(const walk *at, function_list *list, fsvg_arena *scratch)
{
    const fsvg_tree *tree = at->tree;
    fsvg_cost *costs, *before;
    FSVG_TRY(FSVG_ALLOC(scratch, costs, list->len));
    FSVG_TRY(FSVG_ALLOC(scratch, before, list->len));
    FSVG_TRY(mark_nested(at, scratch));
    add_costs(at, tree->self, tree->total, costs);
    if (tree->before_total)
        add_costs(at, tree->before_self, tree->before_total, before);
    for (size_t i = 0; i < list->len; i++) {
        list->items[i].cost = costs[i];
        list->items[i].before = before[i];
    }
    return FSVG_OK;
}

typedef struct ranking {
    const fsvg_function *items;
    const fsvg_frames *frames;
} ranking;

/* The earlier side of a plain profile is zero, so its changes are its weights. */
static int larger_change_first(const void *context, uint32_t left, uint32_t right)
{
    const ranking *rank = context;
    const fsvg_function *a = &rank->items[left], *b = &rank->items[right];
    int order = FSVG_COMPARE(llabs(fsvg_self_change(b)), llabs(fsvg_self_change(a)));
    if (order == 0)
        order = FSVG_COMPARE(fsvg_self_change(b), fsvg_self_change(a));
    if (order == 0)
        order = FSVG_COMPARE(llabs(b->cost.total - b->before.total),
                             llabs(a->cost.total - a->before.total));
    if (order == 0)
        order = FSVG_COMPARE(b->cost.self, a->cost.self);
    return order ? order : fsvg_frames_compare(rank->frames, a->frame, b->frame);
}

static fsvg_status tabulate(const fsvg_tree *tree, fsvg_arena *arena, fsvg_arena *scratch,
                            fsvg_functions *functions)
{
    function_list list;
    uint32_t *by_frame, *order, *position;
    FSVG_TRY(FSVG_ALLOC(arena, by_frame, tree->frames->list.len));
    FSVG_TRY(identify_all(tree->frames, scratch, by_frame, &list));
    walk at = {.tree = tree, .by_frame = by_frame, .function_count = list.len};
    FSVG_TRY(FSVG_ALLOC(arena, at.is_nested, tree->count));
    FSVG_TRY(weigh(&at, &list, scratch));

    FSVG_TRY(FSVG_ALLOC(scratch, order, list.len));
    FSVG_TRY(FSVG_ALLOC(scratch, position, list.len));
    size_t count = 0;
    for (uint32_t i = 0; i < list.len; i++) {
        position[i] = FSVG_NONE;
        if (list.items[i].cost.total > 0 || list.items[i].before.total > 0)
            order[count++] = i;
    }
    FSVG_TRY(
        fsvg_sort_ids(order, count, larger_change_first, &(ranking){list.items, tree->frames}));

    fsvg_function *items;
    FSVG_TRY(FSVG_ALLOC(arena, items, count));
    for (uint32_t i = 0; i < count; i++) {
        items[i] = list.items[order[i]];
        position[order[i]] = i;
    }
    for (size_t frame = 0; frame < tree->frames->list.len; frame++)
        if (by_frame[frame] != FSVG_NONE)
            by_frame[frame] = position[by_frame[frame]];
    *functions = (fsvg_functions){items, count, by_frame, at.is_nested};
    return FSVG_OK;
}

fsvg_status fsvg_tabulate_functions(const fsvg_tree *tree, fsvg_arena *arena,
                                    fsvg_functions *functions)
{
    fsvg_arena scratch = {0};
    fsvg_status status = tabulate(tree, arena, &scratch, functions);
    fsvg_arena_free(&scratch);
    return status;
}

static int larger_total_first(const void *context, uint32_t left, uint32_t right)
{
    const fsvg_function *a = (const fsvg_function *)context + left;
    const fsvg_function *b = (const fsvg_function *)context + right;
    return FSVG_COMPARE(llabs(b->cost.total - b->before.total),
                        llabs(a->cost.total - a->before.total));
}

fsvg_status fsvg_order_functions(const fsvg_functions *functions, fsvg_function_order by,
                                 fsvg_arena *arena, uint32_t **order)
{
    FSVG_TRY(FSVG_ALLOC(arena, *order, functions->len));
    for (uint32_t i = 0; i < functions->len; i++)
        (*order)[i] = i;
    return by == FSVG_BY_SELF
               ? FSVG_OK
               : fsvg_sort_ids(*order, functions->len, larger_total_first, functions->items);
}

fsvg_status fsvg_find_recursion(const fsvg_profile *profile, fsvg_arena *arena,
                                fsvg_functions *functions)
{
    const fsvg_stacks *stacks = &profile->stacks;
    fsvg_tree shape = {
        .count = stacks->parent.len, .parent = stacks->parent.items, .frame = stacks->frame.items};
    function_list list;
    uint32_t *by_frame;
    FSVG_TRY(FSVG_ALLOC(arena, by_frame, profile->frames.list.len));
    FSVG_TRY(identify_all(&profile->frames, arena, by_frame, &list));
    walk at = {.tree = &shape, .by_frame = by_frame, .function_count = list.len};
    FSVG_TRY(FSVG_ALLOC(arena, at.is_nested, shape.count));
    *functions = (fsvg_functions){list.items, list.len, by_frame, at.is_nested};
    return mark_nested(&at, arena);
}
