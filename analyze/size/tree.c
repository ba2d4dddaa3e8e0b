#include "analyze/size/tree.h"

#include "analyze/size/packages.h"

enum {
    FINEST_PART = 1 << 18 /* smaller parts of a module than this are joined before any layout */
};

typedef struct grower {
    const fsvg_size_tree_plan *plan;
    fsvg_arena *arena;
    fsvg_frames *frames;
    fsvg_stacks stacks;
    FSVG_VEC(fsvg_size_node) nodes;
    fsvg_int64s before;
    fsvg_intern packages; /* by place in the summary */
    bool is_before;       /* the side being added */
} grower;

static fsvg_status descend(grower *g, fsvg_str name, uint32_t *node)
{
    uint32_t frame;
    fsvg_size_node child = g->nodes.items[*node];
    FSVG_TRY(fsvg_frames_add(g->arena, g->frames, &(fsvg_frame_text){.name = name}, &frame));
    FSVG_TRY(fsvg_stacks_push(g->arena, &g->stacks, frame, node));
    if (*node < g->nodes.len)
        return FSVG_OK;
    child = (fsvg_size_node){.module = child.module, .source = FSVG_NONE, .package = child.package};
    FSVG_TRY(FSVG_PUSH(g->arena, g->before, 0));
    return FSVG_PUSH(g->arena, g->nodes, child);
}

static void weigh(grower *g, uint32_t node, const fsvg_sizes *size)
{
    if (g->is_before)
        g->before.items[node] += size->in[g->plan->comparison->metric];
    else
        fsvg_sizes_add(&g->nodes.items[node].size, size);
}

static void note_move(grower *g, uint32_t node, const fsvg_size_change *row, const fsvg_sizes *size)
{
    g->nodes.items[node].moved[fsvg_move_of(row)] += size->in[g->plan->comparison->metric];
}

static fsvg_status descend_to_package(grower *g, fsvg_package_place place, uint32_t *node)
{
    const fsvg_size_summary *summary = g->plan->comparison->after;
    uint32_t package = fsvg_intern_find(&g->packages, place.name);
    fsvg_str label = place.name;
    if (package != FSVG_NONE && summary->packages.items[package].copies.len > 1) {
        label = place.folder;
        fsvg_str_drop_prefix(&label, "node_modules/");
        if (place.version.len > 0)
            FSVG_TRY(fsvg_arena_print(g->arena, &label, "%.*s@%.*s", FSVG_SPREAD(place.name),
                                      FSVG_SPREAD(place.version)));
    }
    FSVG_TRY(descend(g, label, node));
    g->nodes.items[*node].package = package;
    return FSVG_OK;
}

static fsvg_status descend_to_source(grower *g, const fsvg_bundle *bundle,
                                     const fsvg_module *module, const fsvg_source *source,
                                     uint32_t *node)
{
    fsvg_package_place place = fsvg_package_of(bundle, source);
    fsvg_str path = source->name, part;
    if (!fsvg_is_bundled(module) || source->parent != FSVG_NONE || fsvg_is_bracketed(path)) {
        FSVG_TRY(descend(g, path, node));
        if (place.name.len > 0)
            g->nodes.items[*node].package = fsvg_intern_find(&g->packages, place.name);
        return FSVG_OK;
    }
    if (place.name.len > 0) {
        FSVG_TRY(descend_to_package(g, place, node));
        path = place.file;
    }
    while (fsvg_str_next_field(&path, '/', &part))
        FSVG_TRY(descend(g, part, node));
    return FSVG_OK;
}

/* What is kept for each source, and last for the module. */
typedef struct branch {
    uint32_t node; /* FSVG_NONE when it is too small */
    uint32_t joined;
    bool has_children;
} branch;

static fsvg_status add_joined(grower *g, const fsvg_module *module, branch *branches)
{
    size_t count = module->sources.len;
    uint32_t *others;
    FSVG_TRY(FSVG_ALLOC(g->arena, others, count + 1));
    for (size_t i = 0; i < count; i++) {
        const fsvg_source *source = &module->sources.items[i];
        size_t parent = source->parent == FSVG_NONE ? count : source->parent;
        if (branches[i].node != FSVG_NONE || branches[parent].node == FSVG_NONE)
            continue;
        if (others[parent] == FSVG_ROOT) {
            fsvg_str name = source->name;
            if (branches[parent].joined > 1)
                FSVG_TRY(fsvg_arena_print(
                    g->arena, &name, "[%s small parts]",
                    fsvg_decimal_grouped((fsvg_decimal){branches[parent].joined, 0}).text));
            others[parent] = branches[parent].node;
            FSVG_TRY(descend(g, name, &others[parent]));
        }
        weigh(g, others[parent], &source->size);
    }
    return FSVG_OK;
}

static fsvg_status add_sources(grower *g, const fsvg_bundle *bundle, uint32_t id, uint32_t top)
{
    const fsvg_size_comparison *comparison = g->plan->comparison;
    const fsvg_module *module = &bundle->modules.items[id];
    const uint32_t *rows = fsvg_source_rows(comparison, !g->is_before, id);
    fsvg_size_metric metric = comparison->after->metric;
    size_t count = module->sources.len;
    int64_t least = g->plan->earlier_modules ? 0 : module->size.in[metric] / FINEST_PART;
    branch *branches;
    FSVG_TRY(FSVG_ALLOC(g->arena, branches, count + 1));
    branches[count].node = top;
    for (uint32_t i = 0; i < count; i++) {
        const fsvg_source *source = &module->sources.items[i];
        branch *parent = &branches[source->parent == FSVG_NONE ? count : source->parent];
        parent->has_children = true;
        branches[i].node = parent->node;
        if (parent->node == FSVG_NONE || source->size.in[metric] < least) {
            branches[i].node = FSVG_NONE;
            parent->joined++;
            continue;
        }
        FSVG_TRY(descend_to_source(g, bundle, module, source, &branches[i].node));
        if (!g->is_before)
            g->nodes.items[branches[i].node].source = i;
        if (rows && rows[i] != FSVG_NONE)
            note_move(g, branches[i].node, &comparison->sources.items[rows[i]], &source->size);
    }
    for (size_t i = 0; i < count; i++)
        if (branches[i].node != FSVG_NONE && !branches[i].has_children)
            weigh(g, branches[i].node, &module->sources.items[i].size);
    return add_joined(g, module, branches);
}

/* An earlier module goes under the name and id of the later one that continues it. */
static fsvg_status add_module(grower *g, uint32_t id)
{
    const fsvg_size_tree_plan *plan = g->plan;
    const fsvg_size_comparison *comparison = plan->comparison;
    const fsvg_bundle *before = comparison->before->bundle, *after = comparison->after->bundle;
    fsvg_size_change pair = {.was = g->is_before ? id : comparison->earlier[id],
                             .is = g->is_before ? comparison->later[id] : id};
    const fsvg_module *module = &(g->is_before ? before : after)->modules.items[id];
    const fsvg_module *named = pair.is == FSVG_NONE ? module : &after->modules.items[pair.is];
    bool is_divided = plan->earlier_modules
                          ? fsvg_source_rows(comparison, !g->is_before, id) != NULL
                          : fsvg_module_is_mapped(module);
    bool is_root = is_divided && plan->modules.len == 1 &&
                   (!plan->earlier_modules || plan->earlier_modules->len <= 1);
    uint32_t node = FSVG_ROOT;
    if (!is_root)
        FSVG_TRY(descend(g, named->name, &node));
    if (!g->is_before || !is_root)
        g->nodes.items[node].module = pair.is;
    g->nodes.items[node].is_module = true;
    if (is_divided)
        return add_sources(g, g->is_before ? before : after, id, node);
    weigh(g, node, &module->size);
    pair.is_used = named->use;
    pair.was_used = pair.was == FSVG_NONE ? FSVG_USE_UNUSED : before->modules.items[pair.was].use;
    note_move(g, node, &pair, &module->size);
    return FSVG_OK;
}

static fsvg_status finish(grower *g, fsvg_size_tree *result)
{
    const fsvg_size_comparison *comparison = g->plan->comparison;
    bool compares = g->plan->earlier_modules != NULL;
    fsvg_size_metric metric = compares ? comparison->metric : comparison->after->metric;
    size_t count = g->nodes.len;
    int64_t *self, *total, *before_total;
    FSVG_TRY(FSVG_ALLOC(g->arena, self, count));
    FSVG_TRY(FSVG_ALLOC(g->arena, total, count));
    FSVG_TRY(FSVG_ALLOC(g->arena, before_total, count));
    for (size_t i = 0; i < count; i++) {
        self[i] = g->nodes.items[i].size.in[metric];
        before_total[i] = g->before.items[i];
    }
    for (size_t i = count; i-- > 0;) {
        uint32_t parent = g->stacks.parent.items[i];
        total[i] = g->nodes.items[i].size.in[metric];
        if (i == FSVG_ROOT)
            continue;
        fsvg_sizes_add(&g->nodes.items[parent].size, &g->nodes.items[i].size);
        for (int move = 0; move < FSVG_MOVES; move++)
            g->nodes.items[parent].moved[move] += g->nodes.items[i].moved[move];
        before_total[parent] += before_total[i];
    }
    result->nodes = g->nodes.items;
    result->tree = (fsvg_tree){
        .count = count,
        .parent = g->stacks.parent.items,
        .frame = g->stacks.frame.items,
        .self = self,
        .total = total,
        .before_self = compares ? g->before.items : NULL,
        .before_total = compares ? before_total : NULL,
        .frames = g->frames,
        .unit = FSVG_UNIT_BYTES,
    };
    return FSVG_OK;
}

fsvg_status fsvg_grow_size_tree(const fsvg_size_tree_plan *plan, fsvg_arena *arena,
                                fsvg_size_tree *tree)
{
    const fsvg_size_summary *summary = plan->comparison->after;
    grower g = {.plan = plan, .arena = arena};
    fsvg_size_node root = {.module = FSVG_NONE, .source = FSVG_NONE, .package = FSVG_NONE};
    FSVG_TRY(FSVG_ALLOC(arena, g.frames, 1));
    FSVG_TRY(fsvg_frames_init(arena, g.frames));
    FSVG_TRY(fsvg_stacks_init(arena, &g.stacks));
    FSVG_TRY(FSVG_PUSH(arena, g.nodes, root));
    FSVG_TRY(FSVG_PUSH(arena, g.before, 0));
    for (size_t i = 0; i < summary->packages.len; i++) {
        uint32_t id;
        FSVG_TRY(fsvg_intern_add(arena, &g.packages, summary->packages.items[i].name, &id));
    }
    for (size_t i = 0; i < plan->modules.len; i++)
        FSVG_TRY(add_module(&g, plan->modules.items[i]));
    g.is_before = true;
    for (size_t i = 0; plan->earlier_modules && i < plan->earlier_modules->len; i++)
        FSVG_TRY(add_module(&g, plan->earlier_modules->items[i]));
    return finish(&g, tree);
}
