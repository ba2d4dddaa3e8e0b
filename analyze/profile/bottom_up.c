/* Each node's self weight goes to a new leaf under it, and all those leaves share the root's frame.
 * Their callers, as a sandwich finds them, are the tree turned over. */
#include "analyze/profile/bottom_up.h"

#include "analyze/profile/sandwich.h"

static bool has_self(const fsvg_tree *tree, size_t node)
{
    return tree->self[node] > 0 || (tree->before_self && tree->before_self[node] > 0);
}

static fsvg_status weigh_leaves(const fsvg_tree *tree, const int64_t *self, const int64_t *total,
                                size_t count, fsvg_arena *arena, const int64_t **weighed)
{
    int64_t *weights;
    FSVG_TRY(FSVG_ALLOC(arena, weights, count));
    memcpy(weights, total, tree->count * sizeof *weights);
    for (size_t node = 0, leaf = tree->count; node < tree->count; node++)
        if (has_self(tree, node))
            weights[leaf++] = self[node];
    *weighed = weights;
    return FSVG_OK;
}

/* The result has totals only, which is all that a sandwich reads. */
static fsvg_status add_leaves(const fsvg_tree *tree, fsvg_arena *arena, fsvg_tree *grown)
{
    *grown = (fsvg_tree){
        .count = tree->count, .frames = tree->frames, .unit = tree->unit, .scale = tree->scale};
    for (size_t node = 0; node < tree->count; node++)
        grown->count += has_self(tree, node);
    uint32_t *parent, *frame;
    FSVG_TRY(FSVG_ALLOC(arena, parent, grown->count));
    FSVG_TRY(FSVG_ALLOC(arena, frame, grown->count));
    grown->parent = memcpy(parent, tree->parent, tree->count * sizeof *parent);
    grown->frame = memcpy(frame, tree->frame, tree->count * sizeof *frame);
    for (size_t node = 0, leaf = tree->count; node < tree->count; node++)
        if (has_self(tree, node))
            parent[leaf++] = (uint32_t)node;
    if (tree->before_total)
        FSVG_TRY(weigh_leaves(tree, tree->before_self, tree->before_total, grown->count, arena,
                              &grown->before_total));
    return weigh_leaves(tree, tree->self, tree->total, grown->count, arena, &grown->total);
}

/* Makes the root's only child the root. */
static fsvg_status drop_root(fsvg_arena *arena, fsvg_tree *tree)
{
    if (tree->count == 1)
        return FSVG_OK;
    uint32_t *parent;
    FSVG_TRY(FSVG_ALLOC(arena, parent, --tree->count));
    for (size_t node = 1; node < tree->count; node++)
        parent[node] = tree->parent[node + 1] - 1;
    tree->parent = parent;
    tree->frame++;
    tree->self++;
    tree->total++;
    if (tree->before_total) {
        tree->before_self++;
        tree->before_total++;
    }
    return FSVG_OK;
}

static fsvg_status turn(const fsvg_tree *tree, int64_t min_total, fsvg_arena *arena,
                        fsvg_arena *scratch, fsvg_tree *turned)
{
    fsvg_tree grown;
    fsvg_sandwich sandwich;
    bool *chosen;
    FSVG_TRY(add_leaves(tree, scratch, &grown));
    FSVG_TRY(FSVG_ALLOC(scratch, chosen, tree->frames->list.len));
    chosen[0] = true;
    FSVG_TRY(fsvg_make_sandwich(&grown, chosen, min_total, arena, &sandwich));
    *turned = sandwich.callers;
    return drop_root(arena, turned);
}

fsvg_status fsvg_turn_bottom_up(const fsvg_tree *tree, int64_t min_total, fsvg_arena *arena,
                                fsvg_tree *turned)
{
    fsvg_arena scratch = {0};
    fsvg_status status = turn(tree, min_total, arena, &scratch, turned);
    fsvg_arena_free(&scratch);
    return status;
}
