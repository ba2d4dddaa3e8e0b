/* A stack's new frames get consecutive ids, so the tree is a few long chains, in which each node
 * follows its parent. Totals are added up by chain, and only heavy chains are copied. */
#include "model/pruned.h"

enum {
    NODES_PER_INDEX_ENTRY = 32
};

typedef struct chain {
    uint32_t first;
    uint32_t last; /* the deepest node that has weight */
    uint32_t parent_chain;
    uint32_t copy; /* the id of `first` in the pruned tree */
    uint32_t leaf; /* of a light chain: the node there that takes its weight */
    int64_t total;
} chain;

typedef struct pruning {
    const fsvg_profile *profile;
    const uint32_t *parent;
    int64_t least;
    FSVG_VEC(chain) chains; /* then one that starts after the last node */
    uint32_t *index;        /* for every so many nodes, a chain at or before the first one's */
} pruning;

static fsvg_status find_chains(pruning *p, fsvg_arena *scratch)
{
    size_t count = p->profile->stacks.parent.len;
    FSVG_TRY(FSVG_ALLOC(scratch, p->index, count / NODES_PER_INDEX_ENTRY + 1));
    for (size_t start = 0; start < count; start += NODES_PER_INDEX_ENTRY) {
        size_t end = FSVG_MIN(start + NODES_PER_INDEX_ENTRY, count), found = 0;
        uint32_t firsts[NODES_PER_INDEX_ENTRY];
        for (size_t node = start; node < end; node++) { /* with no branch to mispredict */
            firsts[found] = (uint32_t)node;
            found += p->parent[node] + 1 != node;
        }
        p->index[start / NODES_PER_INDEX_ENTRY] = (uint32_t)FSVG_MAX(p->chains.len, 1) - 1;
        for (size_t i = 0; i < found; i++)
            FSVG_TRY(FSVG_PUSH(scratch, p->chains, (chain){.first = firsts[i], .last = firsts[i]}));
    }
    return FSVG_PUSH(scratch, p->chains, (chain){.first = (uint32_t)count});
}

static chain *chain_of(const pruning *p, uint32_t node)
{
    chain *found = &p->chains.items[p->index[node / NODES_PER_INDEX_ENTRY]];
    while (found[1].first <= node)
        found++;
    return found;
}

static chain *add_weight(const pruning *p, uint32_t node, int64_t weight)
{
    chain *holder = chain_of(p, node);
    holder->total += weight;
    holder->last = FSVG_MAX(holder->last, node);
    return holder;
}

static void weigh_chains(const pruning *p, const fsvg_int64s *weights)
{
    for (size_t i = 0; i < weights->len; i++) {
        if (weights->items[i] > 0)
            add_weight(p, p->profile->samples.items[i].stack, weights->items[i]);
    }
    for (chain *c = &p->chains.items[p->chains.len - 1]; c > p->chains.items; c--) {
        if (c->total > 0)
            c->parent_chain =
                (uint32_t)(add_weight(p, p->parent[c->first], c->total) - p->chains.items);
    }
}

static bool is_heavy(const pruning *p, const chain *c)
{
    return c == p->chains.items || c->total >= p->least;
}

/* All of a heavy chain is copied, and the first node of a light one that hangs from it. */
static uint32_t copied_length(const pruning *p, const chain *c)
{
    if (is_heavy(p, c))
        return c->last - c->first + 1;
    return c->total > 0 && is_heavy(p, &p->chains.items[c->parent_chain]);
}

static fsvg_status copy_chains(const pruning *p, fsvg_arena *arena, fsvg_tree *tree)
{
    const chain *end = p->chains.items + p->chains.len;
    for (chain *c = p->chains.items; c < end; c++) {
        c->copy = (uint32_t)tree->count;
        c->leaf = copied_length(p, c) ? c->copy : p->chains.items[c->parent_chain].leaf;
        tree->count += copied_length(p, c);
        if (c->total > 0)
            tree->pruned += c->last - c->first + 1 - copied_length(p, c);
    }
    uint32_t *parent, *frame;
    FSVG_TRY(FSVG_ALLOC(arena, parent, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, frame, tree->count));
    for (const chain *c = p->chains.items; c < end - 1; c++) {
        if (c->copy == c[1].copy)
            continue;
        const chain *above = &p->chains.items[c->parent_chain];
        parent[c->copy] = above->copy + p->parent[c->first] - above->first;
        for (uint32_t node = c->copy + 1; node < c[1].copy; node++)
            parent[node] = node - 1;
        memcpy(frame + c->copy, p->profile->stacks.frame.items + c->first,
               (c[1].copy - c->copy) * sizeof *frame);
    }
    tree->parent = parent;
    tree->frame = frame;
    return FSVG_OK;
}

static uint32_t copy_of(const pruning *p, uint32_t node)
{
    const chain *c = chain_of(p, node);
    return is_heavy(p, c) ? c->copy + node - c->first : c->leaf;
}

/* A leaf's two sums no longer tell the larger side of each stack in it, so that is added up too. */
static fsvg_status weigh_larger_sides(const pruning *p, const fsvg_int64s *weights,
                                      fsvg_arena *scratch, int64_t *larger)
{
    const fsvg_sample *samples = p->profile->samples.items;
    uint32_t *last; /* by stack: one of its samples */
    int64_t *falls; /* by that sample */
    FSVG_TRY(FSVG_ALLOC(scratch, last, p->profile->stacks.parent.len));
    FSVG_TRY(FSVG_ALLOC(scratch, falls, weights->len));
    for (uint32_t i = 0; i < weights->len; i++)
        last[samples[i].stack] = i;
    for (size_t i = 0; i < weights->len; i++)
        falls[last[samples[i].stack]] +=
            samples[i].side == FSVG_BEFORE ? weights->items[i] : -weights->items[i];
    for (size_t i = 0; i < weights->len; i++)
        if (falls[i] > 0)
            larger[copy_of(p, samples[i].stack)] += falls[i];
    return FSVG_OK;
}

static fsvg_status copy_weights(const pruning *p, const fsvg_int64s *weights, fsvg_arena *arena,
                                fsvg_arena *scratch, fsvg_tree *tree)
{
    int64_t *self[2] = {0}, *larger;
    for (int side = 0; side <= p->profile->is_diff; side++)
        FSVG_TRY(FSVG_ALLOC(arena, self[side], tree->count));
    for (size_t i = 0; i < weights->len; i++) {
        const fsvg_sample *sample = &p->profile->samples.items[i];
        if (weights->items[i] > 0 && self[sample->side])
            self[sample->side][copy_of(p, sample->stack)] += weights->items[i];
    }
    if (p->profile->is_diff) {
        FSVG_TRY(FSVG_ALLOC(arena, larger, tree->count));
        memcpy(larger, self[FSVG_AFTER], tree->count * sizeof *larger);
        FSVG_TRY(weigh_larger_sides(p, weights, scratch, larger));
        tree->larger_self = larger;
    }
    return fsvg_tree_set_weights(tree, self[FSVG_AFTER], self[FSVG_BEFORE], arena);
}

fsvg_status fsvg_tree_pruned(const fsvg_profile *profile, int64_t least, fsvg_arena *arena,
                             fsvg_tree *tree)
{
    const fsvg_metric *metric = fsvg_shown_metric(profile);
    pruning p = {profile, profile->stacks.parent.items, FSVG_MAX(least, 1), {0}, NULL};
    fsvg_arena scratch = {0};
    *tree = (fsvg_tree){.frames = &profile->frames, .unit = metric->unit, .scale = metric->scale};
    fsvg_status status = find_chains(&p, &scratch);
    if (status == FSVG_OK) {
        weigh_chains(&p, &metric->by_sample);
        status = copy_chains(&p, arena, tree);
    }
    if (status == FSVG_OK)
        status = copy_weights(&p, &metric->by_sample, arena, &scratch, tree);
    fsvg_arena_free(&scratch);
    return status;
}
