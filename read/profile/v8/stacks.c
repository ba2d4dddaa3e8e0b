/* Turns V8's nodes into stacks, and finds the line of each sample. */
#include "read/profile/v8/v8.h"

#include <inttypes.h>

static fsvg_status index_nodes(fsvg_reader *reader, const fsvg_v8_profile *v8,
                               fsvg_map *index_by_id)
{
    for (uint32_t i = 0; i < v8->nodes.len; i++) {
        uint32_t index = i;
        if (v8->nodes.items[i].id != FSVG_NONE)
            FSVG_TRY(fsvg_map_claim(&reader->scratch, index_by_id, v8->nodes.items[i].id, &index));
    }
    return FSVG_OK;
}

static fsvg_status link_nodes(fsvg_reader *reader, fsvg_v8_profile *v8, const fsvg_map *index_by_id)
{
    size_t broken = 0;
    for (size_t i = 0; i < v8->nodes.len; i++) {
        fsvg_v8_node *node = &v8->nodes.items[i];
        if (node->parent == FSVG_NONE && node->parent_id != FSVG_NONE) {
            node->parent = fsvg_map_get(index_by_id, node->parent_id);
            broken += node->parent == FSVG_NONE;
        }
    }
    for (size_t i = 0; i < v8->edges.len; i++) {
        uint32_t child = fsvg_map_get(index_by_id, v8->edges.items[i].child_id);
        if (child == FSVG_NONE)
            broken++;
        else
            v8->nodes.items[child].parent = fsvg_map_get(index_by_id, v8->edges.items[i].parent_id);
    }
    if (broken == 0)
        return FSVG_OK;
    return fsvg_reader_damage(reader, "Calls to or from a node that the file lacks: %zu.", broken);
}

static fsvg_status enter_node(const fsvg_v8_stacks *stacks, const fsvg_v8_node *node,
                              fsvg_sample *place)
{
    if (node->parent == FSVG_NONE &&
        fsvg_str_is(fsvg_site_name(stacks->sites, node->site), "(root)"))
        return FSVG_OK;
    return fsvg_sites_enter(stacks->reader, stacks->sites, node->site, place);
}

fsvg_status fsvg_v8_make_stacks(fsvg_reader *reader, fsvg_sites *sites, fsvg_v8_profile *v8,
                                fsvg_v8_stacks *stacks)
{
    *stacks = (fsvg_v8_stacks){.reader = reader, .sites = sites, .tree = v8};
    FSVG_TRY(index_nodes(reader, v8, &stacks->index_by_id));
    FSVG_TRY(link_nodes(reader, v8, &stacks->index_by_id));
    FSVG_RELEASE(&reader->scratch, v8->edges);
    FSVG_TRY(FSVG_EXTEND(&reader->scratch, stacks->places, v8->nodes.len));
    fsvg_sample *places = stacks->places.items;
    for (size_t i = 0; i < v8->nodes.len; i++)
        places[i].stack = FSVG_NONE;

    fsvg_ids path = {0}; /* a node, and those of its ancestors that have no stack yet */
    for (uint32_t i = 0; i < v8->nodes.len; i++) {
        uint32_t at = i;
        for (; at != FSVG_NONE && places[at].stack == FSVG_NONE; at = v8->nodes.items[at].parent) {
            if (path.len == v8->nodes.len)
                return fsvg_malformed(reader, "a node of the call tree is its own ancestor");
            FSVG_TRY(FSVG_PUSH(&reader->scratch, path, at));
        }
        fsvg_sample place = at == FSVG_NONE ? (fsvg_sample){0} : places[at];
        while (path.len > 0) {
            at = path.items[--path.len];
            FSVG_TRY(enter_node(stacks, &v8->nodes.items[at], &place));
            places[at] = place;
        }
    }
    /* One more, for samples whose node is missing. */
    return FSVG_PUSH(&reader->scratch, stacks->places, (fsvg_sample){0});
}

/* Replaces `*place`, a node's index, with the place of a line in that node. */
static fsvg_status place_at_line(fsvg_v8_stacks *stacks, uint32_t line, uint32_t *place)
{
    fsvg_reader *reader = stacks->reader;
    const fsvg_v8_node *node = &stacks->tree->nodes.items[*place];
    if (line == 0 || stacks->places.items[*place].stack == FSVG_ROOT)
        return FSVG_OK;
    uint64_t key = fsvg_pair(*place, line);
    *place = (uint32_t)stacks->places.len;
    FSVG_TRY(fsvg_map_claim(&reader->scratch, &stacks->by_line, key, place));
    if (*place < stacks->places.len)
        return FSVG_OK;
    uint32_t site;
    FSVG_TRY(fsvg_sites_begin_like(reader, stacks->sites, node->site));
    stacks->sites->running.line = line;
    FSVG_TRY(fsvg_sites_add(reader, stacks->sites, &site));
    fsvg_sample sample = {0};
    if (node->parent != FSVG_NONE)
        sample = stacks->places.items[node->parent];
    FSVG_TRY(fsvg_sites_enter(reader, stacks->sites, site, &sample));
    return FSVG_PUSH(&reader->scratch, stacks->places, sample);
}

static fsvg_status deal_ticks(fsvg_v8_stacks *stacks, fsvg_ids *samples)
{
    fsvg_v8_profile *tree = stacks->tree;
    for (size_t i = 0; i < samples->len; i++)
        if (samples->items[i] < tree->nodes.len)
            tree->nodes.items[samples->items[i]].ticks.samples++;
    for (size_t i = 0; i < samples->len; i++) {
        if (samples->items[i] == tree->nodes.len)
            continue;
        uint32_t line = fsvg_deal_line(&tree->ticks, &tree->nodes.items[samples->items[i]].ticks);
        FSVG_TRY(place_at_line(stacks, line, &samples->items[i]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_v8_place_samples(fsvg_v8_stacks *stacks, fsvg_v8_profile *v8)
{
    fsvg_ids *samples = &v8->samples;
    bool has_lines = v8->lines.len == samples->len;
    size_t lost = 0;
    uint32_t first_lost = 0;
    for (size_t i = 0; i < samples->len; i++) {
        uint32_t index = fsvg_map_get(&stacks->index_by_id, samples->items[i]);
        if (index == FSVG_NONE && lost++ == 0)
            first_lost = samples->items[i];
        samples->items[i] = index == FSVG_NONE ? (uint32_t)stacks->tree->nodes.len : index;
        if (has_lines && index != FSVG_NONE)
            FSVG_TRY(place_at_line(stacks, v8->lines.items[i], &samples->items[i]));
    }
    if (!has_lines && stacks->tree->ticks.len > 0)
        FSVG_TRY(deal_ticks(stacks, samples));
    if (lost == 0)
        return FSVG_OK;
    return fsvg_reader_damage(stacks->reader,
                              "Samples that have no stack, because the file lacks their node "
                              "(such as node %" PRIu32 "): %zu.",
                              first_lost, lost);
}
