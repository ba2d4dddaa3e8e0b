/* A stack's new frames get consecutive ids, so the tree is a few long chains, in which each node
 * follows its parent. Totals are added up by chain, and only heavy chains are copied. */
#include "model/pruned.h"

enum {
    GROUP = 32 /* nodes: a bit for each */
};

typedef struct chain {
    uint32_t first;
    uint32_t last, next_to_last; /* the deepest nodes with a sample or another chain on them */
    uint32_t parent_chain;
    uint32_t copied; /* of its nodes; the last of those takes the weight of the others */
    uint32_t copy;   /* in the pruned tree: its first node, or else the leaf that stands for it */
    int64_t total, last_total;
} chain;

typedef struct group {
    uint32_t firsts; /* the nodes that start a chain */
    uint32_t earlier_chains;
} group;

typedef struct pruning {
    const fsvg_profile *profile;
    const uint32_t *parent;
    int64_t least;
    chain *chains;
    uint32_t chain_count;
    group *groups;
} pruning;

/* With a constant `count`, compilers turn this into vector code. */
static inline uint32_t find_firsts(const uint32_t *parent, uint32_t start, uint32_t count,
                                   const uint32_t bits[GROUP])
{
    uint32_t firsts = 0;
    for (uint32_t i = 0; i < count; i++)
        firsts |= bits[i] & -(uint32_t)(parent[i] + 1 != start + i);
    return firsts;
}

static fsvg_status find_chains(pruning *p, fsvg_arena *scratch)
{
    uint32_t count = (uint32_t)p->profile->stacks.parent.len, groups = count / GROUP + 1;
    uint32_t bits[GROUP];
    for (uint32_t i = 0; i < GROUP; i++)
        bits[i] = 1U << i;
    FSVG_TRY(FSVG_ALLOC(scratch, p->groups, groups));
    for (uint32_t i = 0, start = 0; i < groups; i++, start += GROUP) {
        uint32_t firsts = i + 1 < groups
                              ? find_firsts(p->parent + start, start, GROUP, bits)
                              : find_firsts(p->parent + start, start, count - start, bits);
        p->groups[i] = (group){firsts, p->chain_count};
        p->chain_count += (uint32_t)__builtin_popcount(firsts);
    }
    FSVG_TRY(FSVG_ALLOC(scratch, p->chains, p->chain_count));
    chain *next = p->chains;
    for (uint32_t i = 0; i < groups; i++) {
        for (uint32_t firsts = p->groups[i].firsts; firsts; firsts &= firsts - 1, next++)
            next->first = next->last = next->next_to_last =
                i * GROUP + (uint32_t)__builtin_ctz(firsts);
    }
    return FSVG_OK;
}

static chain *chain_of(const pruning *p, uint32_t node)
{
    group own = p->groups[node / GROUP];
    uint32_t started = (uint32_t)__builtin_popcount(own.firsts << (GROUP - 1 - node % GROUP));
    return &p->chains[own.earlier_chains + started - 1];
}

static chain *add_weight(const pruning *p, uint32_t node, int64_t weight)
{
    chain *holder = chain_of(p, node);
    holder->total += weight;
    if (node > holder->last) {
        holder->next_to_last = holder->last;
        holder->last = node;
        holder->last_total = 0;
    }
    if (node == holder->last)
        holder->last_total += weight;
    else
        holder->next_to_last = FSVG_MAX(holder->next_to_last, node);
    return holder;
}

static void weigh_chains(const pruning *p, const fsvg_int64s *weights)
{
    for (size_t i = 0; i < weights->len; i++) {
        if (weights->items[i] > 0)
            add_weight(p, p->profile->samples.items[i].stack, weights->items[i]);
    }
    for (chain *c = p->chains + p->chain_count - 1; c > p->chains; c--) {
        if (c->total > 0)
            c->parent_chain = (uint32_t)(add_weight(p, p->parent[c->first], c->total) - p->chains);
    }
}

static bool is_heavy(const pruning *p, const chain *c)
{
    return c == p->chains || c->total >= p->least;
}

/* A heavy chain is copied up to the first node of a light end, and a light one that hangs from
 * that part gives its first node. */
static uint32_t count_copied(const pruning *p, const chain *c)
{
    const chain *above = &p->chains[c->parent_chain];
    if (!is_heavy(p, c))
        return c->total > 0 && is_heavy(p, above) &&
               p->parent[c->first] - above->first < above->copied;
    uint32_t end = c->last_total < p->least ? FSVG_MIN(c->next_to_last + 1, c->last) : c->last;
    return end - c->first + 1;
}

static uint32_t copy_in(const chain *c, uint32_t node)
{
    return c->copied ? c->copy + FSVG_MIN(node - c->first, c->copied - 1) : c->copy;
}

static uint32_t copy_of(const pruning *p, uint32_t node)
{
    return copy_in(chain_of(p, node), node);
}

static uint32_t copy_of_parent(const pruning *p, const chain *c)
{
    return copy_in(&p->chains[c->parent_chain], p->parent[c->first]);
}

static fsvg_status copy_chains(const pruning *p, fsvg_arena *arena, fsvg_tree *tree)
{
    const chain *end = p->chains + p->chain_count;
    for (chain *c = p->chains; c < end; c++) {
        c->copied = count_copied(p, c);
        c->copy = c->copied ? (uint32_t)tree->count : copy_of_parent(p, c);
        tree->count += c->copied;
        if (c->total > 0)
            tree->pruned += c->last - c->first + 1 - c->copied;
    }
    uint32_t *parent, *frame;
    FSVG_TRY(FSVG_ALLOC(arena, parent, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, frame, tree->count));
    for (const chain *c = p->chains; c < end; c++) {
        for (uint32_t i = 0; i < c->copied; i++) {
            parent[c->copy + i] = i > 0 ? c->copy + i - 1 : copy_of_parent(p, c);
            frame[c->copy + i] = p->profile->stacks.frame.items[c->first + i];
        }
    }
    tree->parent = parent;
    tree->frame = frame;
    return FSVG_OK;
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
    pruning p = {profile, profile->stacks.parent.items, .least = FSVG_MAX(least, 1)};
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
