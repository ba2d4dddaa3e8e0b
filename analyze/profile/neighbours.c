#include "analyze/profile/neighbours.h"

typedef enum position {
    OUTSIDE,
    MIDDLE, /* an outermost chosen node */
    INSIDE,
} position;

static void add(fsvg_label_share *sum, const int64_t *weights, const int64_t *before, size_t node)
{
    sum->weight += weights[node];
    sum->before += before ? before[node] : 0;
}

static size_t slot_of(const fsvg_tree *tree, const fsvg_functions *functions, size_t node)
{
    return FSVG_MIN(functions->by_frame[tree->frame[node]], functions->len);
}

fsvg_status fsvg_find_neighbours(const fsvg_tree *tree, const fsvg_functions *functions,
                                 const bool *chosen, fsvg_arena *arena, fsvg_neighbours *neighbours)
{
    uint8_t *positions;
    fsvg_label_share *callers, *callees; /* by function, and one more for none */
    FSVG_TRY(FSVG_ALLOC(arena, positions, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, callers, functions->len + 1));
    FSVG_TRY(FSVG_ALLOC(arena, callees, functions->len + 1));
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t parent = tree->parent[node];
        if (positions[parent] == MIDDLE)
            add(&callees[slot_of(tree, functions, node)], tree->total, tree->before_total, node);
        if (positions[parent] != OUTSIDE) {
            positions[node] = INSIDE;
        } else if (chosen[tree->frame[node]]) {
            positions[node] = MIDDLE;
            add(&callers[slot_of(tree, functions, parent)], tree->total, tree->before_total, node);
            add(&callees[functions->len], tree->self, tree->before_self, node);
        }
    }
    for (uint32_t i = 0; i < functions->len; i++)
        callers[i].value = callees[i].value = fsvg_function_label(&functions->items[i]);
    callers[functions->len].value = FSVG_STR("[no caller]");
    callees[functions->len].value = FSVG_STR("[self]");
    neighbours->callers = (fsvg_label_shares){FSVG_STR("Caller"), callers, functions->len + 1};
    neighbours->callees = (fsvg_label_shares){FSVG_STR("Callee"), callees, functions->len + 1};
    FSVG_TRY(fsvg_rank_shares(&neighbours->callers, arena));
    return fsvg_rank_shares(&neighbours->callees, arena);
}
