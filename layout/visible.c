#include "layout/visible.h"

#include <stdlib.h>

#include "base/sort.h"

/* The nodes that are heavy enough, in the tree's order, so a parent is before its children. */
typedef struct candidates {
    const fsvg_tree *tree;
    fsvg_order order;
    fsvg_ids nodes;
    int64_t min_weight;
    size_t with_weight; /* in the whole tree */
    /* Candidate i has the children from children[first_child[i]] to children[first_child[i + 1]].
     */
    uint32_t *first_child, *children;
} candidates;

/* The greatest weight that more than `limit` of `weights` reach. The first is the greatest. */
static int64_t find_too_light(const int64_t *weights, size_t count, size_t limit)
{
    int64_t low = 0;
    int64_t high = weights[0];
    while (low < high) {
        int64_t middle = high - (high - low) / 2;
        size_t reaching = 0;
        for (size_t i = 0; i < count; i++)
            reaching += weights[i] >= middle;
        if (reaching > limit)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Raises the least weight until no more than `limit` candidates are left. */
static fsvg_status keep_heaviest(candidates *found, size_t limit)
{
    fsvg_ids *nodes = &found->nodes;
    if (nodes->len <= limit)
        return FSVG_OK;
    int64_t *weights = calloc(nodes->len, sizeof *weights);
    if (!weights)
        return FSVG_ERR_MEMORY;
    const int64_t *total = found->tree->total;
    for (size_t i = 0; i < nodes->len; i++)
        weights[i] = total[nodes->items[i]];
    int64_t too_light = find_too_light(weights, nodes->len, limit);
    free(weights);

    size_t kept = 1;
    for (size_t i = 1; i < nodes->len; i++)
        if (total[nodes->items[i]] > too_light)
            nodes->items[kept++] = nodes->items[i];
    nodes->len = kept;
    found->min_weight = too_light < INT64_MAX ? too_light + 1 : too_light;
    return FSVG_OK;
}

static fsvg_status find_candidates(candidates *found, size_t max_nodes, fsvg_arena *arena)
{
    const int64_t *total = found->tree->total;
    size_t count = found->tree->count;
    size_t limit = max_nodes ? FSVG_MIN(max_nodes, count) : count;
    size_t with_weight = 1;
    int64_t min_weight = found->min_weight;
    FSVG_TRY(FSVG_PUSH(arena, found->nodes, FSVG_ROOT));
    for (size_t node = 1; node < count; node++) {
        with_weight += total[node] > 0;
        if (__builtin_expect(total[node] < min_weight, true))
            continue;
        FSVG_TRY(FSVG_PUSH(arena, found->nodes, (uint32_t)node));
        if (found->nodes.len > 2 * limit) {
            FSVG_TRY(keep_heaviest(found, limit));
            min_weight = found->min_weight;
        }
    }
    found->with_weight = with_weight;
    return keep_heaviest(found, limit);
}

static uint32_t find_parent(const candidates *found, uint32_t child)
{
    const uint32_t *nodes = found->nodes.items;
    uint32_t parent = found->tree->parent[nodes[child]];
    uint32_t low = 0;
    uint32_t high = child - 1;
    if (nodes[high] == parent)
        return high;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (nodes[middle] < parent)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int sibling_order(const void *context, uint32_t a, uint32_t b)
{
    const candidates *found = context;
    const fsvg_tree *tree = found->tree;
    a = found->nodes.items[a];
    b = found->nodes.items[b];
    if (found->order == FSVG_ORDER_TIME && tree->start)
        return FSVG_COMPARE(tree->start[a], tree->start[b]);
    if (found->order == FSVG_ORDER_WEIGHT && tree->total[a] != tree->total[b])
        return FSVG_COMPARE(tree->total[b], tree->total[a]);
    return fsvg_frames_compare(tree->frames, tree->frame[a], tree->frame[b]);
}

static fsvg_status list_children(candidates *found, fsvg_arena *arena)
{
    uint32_t count = (uint32_t)found->nodes.len;
    uint32_t *parents;
    FSVG_TRY(FSVG_ALLOC(arena, parents, count));
    FSVG_TRY(FSVG_ALLOC(arena, found->children, count));
    FSVG_TRY(FSVG_ALLOC(arena, found->first_child, (size_t)count + 1));
    uint32_t *first = found->first_child;
    for (uint32_t i = 1; i < count; i++) {
        parents[i] = find_parent(found, i);
        first[parents[i]]++;
    }
    for (uint32_t i = 0; i < count; i++)
        first[i + 1] += first[i];
    for (uint32_t i = count - 1; i > 0; i--)
        found->children[--first[parents[i]]] = i;
    for (uint32_t i = 0; i < count; i++)
        if (first[i + 1] - first[i] > 1)
            FSVG_TRY(fsvg_sort_ids(found->children + first[i], first[i + 1] - first[i],
                                   sibling_order, found));
    return FSVG_OK;
}

static fsvg_status walk_depth_first(const candidates *found, uint32_t max_depth, fsvg_arena *arena,
                                    fsvg_visible *visible)
{
    fsvg_visible_node *items;
    struct pending {
        uint32_t candidate, parent;
    } * pending;
    FSVG_TRY(FSVG_ALLOC(arena, items, found->nodes.len));
    FSVG_TRY(FSVG_ALLOC(arena, pending, found->nodes.len));
    uint32_t len = 0;
    for (size_t waiting = 1; waiting > 0; len++) {
        struct pending next = pending[--waiting];
        uint32_t node = found->nodes.items[next.candidate];
        uint32_t depth = len ? items[next.parent].depth + 1 : 0;
        items[len] =
            (fsvg_visible_node){node, next.parent, len + 1, depth, found->tree->total[node]};
        visible->depth = FSVG_MAX(visible->depth, depth);
        const uint32_t *range = found->first_child + next.candidate;
        if (max_depth && depth == max_depth)
            visible->is_cut |= range[1] > range[0];
        else
            for (uint32_t i = range[1]; i > range[0]; i--)
                pending[waiting++] = (struct pending){found->children[i - 1], len};
    }
    for (uint32_t i = len - 1; i > 0; i--)
        items[items[i].parent].end = FSVG_MAX(items[items[i].parent].end, items[i].end);
    visible->items = items;
    visible->len = len;
    return FSVG_OK;
}

fsvg_status fsvg_find_visible(const fsvg_tree *tree, fsvg_visible_limits limits, fsvg_order order,
                              fsvg_arena *arena, fsvg_visible *visible)
{
    candidates found = {.tree = tree, .order = order, .min_weight = FSVG_MAX(limits.min_weight, 1)};
    FSVG_TRY(find_candidates(&found, limits.max_nodes, arena));
    FSVG_TRY(list_children(&found, arena));
    *visible = (fsvg_visible){.min_weight = found.min_weight};
    FSVG_TRY(walk_depth_first(&found, limits.max_depth, arena, visible));
    visible->left_out = tree->pruned + found.with_weight - visible->len;
    return FSVG_OK;
}

fsvg_status fsvg_count_children(const fsvg_tree *tree, const fsvg_visible *visible,
                                fsvg_arena *arena, uint32_t **counts)
{
    FSVG_TRY(FSVG_ALLOC(arena, *counts, visible->len));
    uint32_t *by_node = calloc(tree->count, sizeof *by_node);
    if (!by_node)
        return FSVG_ERR_MEMORY;
    for (size_t node = 1; node < tree->count; node++)
        by_node[tree->parent[node]] += tree->total[node] > 0;
    for (size_t i = 0; i < visible->len; i++)
        (*counts)[i] = by_node[visible->items[i].node];
    free(by_node);
    return FSVG_OK;
}
