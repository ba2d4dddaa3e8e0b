#include "analyze/profile/neighbours.h"

typedef enum position {
    OUTSIDE,
    MIDDLE, /* an outermost chosen node */
    INSIDE,
} position;

static void add(fsvg_neighbour *sum, const int64_t *weights, const int64_t *before, size_t node)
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
    FSVG_TRY(FSVG_ALLOC(arena, positions, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, neighbours->callers, functions->len + 1));
    FSVG_TRY(FSVG_ALLOC(arena, neighbours->callees, functions->len + 1));
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t parent = tree->parent[node];
        if (positions[parent] == MIDDLE)
            add(&neighbours->callees[slot_of(tree, functions, node)], tree->total,
                tree->before_total, node);
        if (positions[parent] != OUTSIDE) {
            positions[node] = INSIDE;
        } else if (chosen[tree->frame[node]]) {
            positions[node] = MIDDLE;
            add(&neighbours->callers[slot_of(tree, functions, parent)], tree->total,
                tree->before_total, node);
            add(&neighbours->callees[functions->len], tree->self, tree->before_self, node);
        }
    }
    return FSVG_OK;
}
