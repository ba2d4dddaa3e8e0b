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

static fsvg_status copy_chains(const pruning *p, const fsvg_int64s *weights, fsvg_arena *arena,
                               fsvg_tree *tree)
{
    const chain *end = p->chains.items + p->chains.len;
    for (chain *c = p->chains.items; c < end; c++) {
        c->copy = (uint32_t)tree->count;
        tree->count += copied_length(p, c);
        if (c->total > 0)
            tree->pruned += c->last - c->first + 1 - copied_length(p, c);
    }
    uint32_t *parent, *frame;
    int64_t *self;
    FSVG_TRY(FSVG_ALLOC(arena, parent, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, frame, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, self, tree->count));
    for (const chain *c = p->chains.items; c < end - 1; c++) {
        if (c->copy == c[1].copy)
            continue;
        const chain *above = &p->chains.items[c->parent_chain];
        parent[c->copy] = above->copy + p->parent[c->first] - above->first;
        for (uint32_t node = c->copy + 1; node < c[1].copy; node++)
            parent[node] = node - 1;
        memcpy(frame + c->copy, p->profile->stacks.frame.items + c->first,
               (c[1].copy - c->copy) * sizeof *frame);
        self[c->copy] = is_heavy(p, c) ? 0 : c->total;
    }
    for (size_t i = 0; i < weights->len; i++) {
        uint32_t node = p->profile->samples.items[i].stack;
        const chain *c = chain_of(p, node);
        if (weights->items[i] > 0 && is_heavy(p, c))
            self[c->copy + node - c->first] += weights->items[i];
    }
    tree->parent = parent;
    tree->frame = frame;
    return fsvg_tree_set_weights(tree, self, NULL, arena);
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
        status = copy_chains(&p, &metric->by_sample, arena, tree);
    }
    fsvg_arena_free(&scratch);
    return status;
}
