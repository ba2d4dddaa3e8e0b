#include "analyze/profile/packages.h"

static fsvg_str package_label(const fsvg_summary *summary, uint32_t package)
{
    return package ? fsvg_package_name(&summary->owners, package) : FSVG_STR(FSVG_NO_PACKAGE);
}

fsvg_status fsvg_weigh_packages(const fsvg_summary *summary, fsvg_arena *arena,
                                fsvg_label_shares *packages)
{
    size_t count = summary->owners.packages.texts.len;
    fsvg_label_share *shares;
    FSVG_TRY(FSVG_ALLOC(arena, shares, count));
    for (uint32_t id = 0; id < count; id++)
        shares[id] = (fsvg_label_share){.value = package_label(summary, id), .id = id};
    for (size_t i = 0; i < summary->functions.len; i++) {
        const fsvg_function *function = &summary->functions.items[i];
        fsvg_label_share *share = &shares[summary->owners.by_frame[function->frame].package];
        share->weight += function->cost.self;
        share->before += function->before.self;
    }
    *packages = (fsvg_label_shares){FSVG_STR("Package"), shares, count};
    return fsvg_rank_shares(packages, arena);
}

typedef struct grower {
    fsvg_arena *arena;
    fsvg_frames *frames;
    fsvg_ids origins;
    size_t count;
    uint32_t *parent, *frame;
    int64_t *self, *total, *before_self, *before_total;
} grower;

static fsvg_status add_node(grower *g, uint32_t parent, fsvg_frame_text text, uint32_t origin)
{
    uint32_t *frame = &g->frame[g->count];
    g->parent[g->count++] = parent;
    FSVG_TRY(fsvg_frames_add(g->arena, g->frames, &text, frame));
    FSVG_TRY(FSVG_EXTEND(g->arena, g->origins, g->frames->list.len));
    g->origins.items[*frame] = origin;
    return FSVG_OK;
}

static fsvg_status add_function(grower *g, const fsvg_summary *summary,
                                const fsvg_function *function, uint32_t *package_nodes)
{
    uint32_t package = summary->owners.by_frame[function->frame].package;
    uint32_t *group = &package_nodes[package];
    if (*group == 0) {
        fsvg_frame_text text = {.name = package_label(summary, package), .kind = FSVG_FRAME_GROUP};
        *group = (uint32_t)g->count;
        FSVG_TRY(add_node(g, FSVG_ROOT, text, package));
    }
    const size_t holders[] = {g->count, *group, FSVG_ROOT};
    for (size_t i = 0; i < FSVG_COUNT(holders); i++) {
        g->total[holders[i]] += function->cost.self;
        g->before_total[holders[i]] += function->before.self;
    }
    g->self[g->count] = function->cost.self;
    g->before_self[g->count] = function->before.self;
    return add_node(g, *group, fsvg_frame_describe(summary->tree.frames, function->frame),
                    function->frame);
}

fsvg_status fsvg_grow_package_tree(const fsvg_summary *summary, fsvg_arena *arena,
                                   fsvg_package_tree *packages)
{
    grower g = {.arena = arena, .count = 1};
    size_t package_count = summary->owners.packages.texts.len;
    size_t most = 1 + package_count + summary->functions.len;
    uint32_t *package_nodes;
    FSVG_TRY(FSVG_ALLOC(arena, package_nodes, package_count));
    FSVG_TRY(FSVG_ALLOC(arena, g.frames, 1));
    FSVG_TRY(fsvg_frames_init(arena, g.frames));
    FSVG_TRY(FSVG_EXTEND(arena, g.origins, g.frames->list.len));
    FSVG_TRY(FSVG_ALLOC(arena, g.parent, most));
    FSVG_TRY(FSVG_ALLOC(arena, g.frame, most));
    int64_t **columns[] = {&g.self, &g.total, &g.before_self, &g.before_total};
    for (size_t i = 0; i < FSVG_COUNT(columns); i++)
        FSVG_TRY(FSVG_ALLOC(arena, *columns[i], most));
    for (size_t i = 0; i < summary->functions.len; i++) {
        const fsvg_function *function = &summary->functions.items[i];
        if (function->cost.self > 0 || function->before.self > 0)
            FSVG_TRY(add_function(&g, summary, function, package_nodes));
    }
    bool is_diff = summary->profile->is_diff;
    packages->origins = g.origins.items;
    packages->tree = (fsvg_tree){
        .count = g.count,
        .parent = g.parent,
        .frame = g.frame,
        .self = g.self,
        .total = g.total,
        .before_self = is_diff ? g.before_self : NULL,
        .before_total = is_diff ? g.before_total : NULL,
        .frames = g.frames,
        .unit = summary->tree.unit,
        .scale = summary->tree.scale,
    };
    return FSVG_OK;
}
