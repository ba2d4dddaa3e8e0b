/* GHC's profile from +RTS -pj: a table of cost centres, and a nested tree that refers to them. */
#include "base/json/json.h"
#include "read/formats.h"
#include "read/profile/ghc/ghc.h"

#include <inttypes.h>

typedef struct ghc_node {
    uint32_t parent, stack;
    int64_t id, ticks, bytes, entries;
    uint64_t offset;
} ghc_node;

typedef struct ghc_json {
    fsvg_reader *reader;
    fsvg_json json;
    int64_t tick_microseconds;
    fsvg_map frames_by_id;
    FSVG_VEC(ghc_node) nodes; /* parents first */
} ghc_json;

static bool sniff_ghc_json(fsvg_str head)
{
    static const char *const keys[] = {"cost_centres", "tick_interval", "rts_arguments"};
    return fsvg_json_head_keys(head, keys, FSVG_COUNT(keys)) != 0;
}

static fsvg_status read_cost_centre(ghc_json *ghc)
{
    fsvg_json *json = &ghc->json;
    fsvg_arena *arena = &ghc->reader->scratch;
    fsvg_str label = {0}, module = {0}, source = {0};
    int64_t id = -1;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "id"))
            id = fsvg_json_int(json);
        else if (fsvg_json_key_is(json, "label"))
            FSVG_TRY(fsvg_arena_copy(arena, fsvg_json_string(json), &label));
        else if (fsvg_json_key_is(json, "module"))
            FSVG_TRY(fsvg_arena_copy(arena, fsvg_json_string(json), &module));
        else if (fsvg_json_key_is(json, "src_loc"))
            FSVG_TRY(fsvg_arena_copy(arena, fsvg_json_string(json), &source));
    }
    if (id < 0)
        return fsvg_json_fail(json, "a cost centre has no id");
    uint32_t frame;
    FSVG_TRY(fsvg_ghc_add_cost_centre(ghc->reader, label, module, source, &frame));
    return fsvg_map_set(arena, &ghc->frames_by_id, (uint64_t)id, frame);
}

static int64_t read_count(fsvg_json *json)
{
    int64_t count = fsvg_json_int(json);
    if (count < 0)
        fsvg_json_describe(json, "expected a count, found %" PRId64, count);
    return count;
}

static fsvg_status open_node(ghc_json *ghc, uint32_t *node)
{
    ghc_node opened = {.parent = *node, .id = -1, .offset = fsvg_json_offset(&ghc->json)};
    fsvg_json_object(&ghc->json);
    *node = (uint32_t)ghc->nodes.len;
    return FSVG_PUSH(&ghc->reader->scratch, ghc->nodes, opened);
}

static fsvg_status read_tree(ghc_json *ghc)
{
    fsvg_json *json = &ghc->json;
    uint32_t at = FSVG_NONE;
    FSVG_TRY(open_node(ghc, &at));
    while (at != FSVG_NONE) {
        ghc_node *node = &ghc->nodes.items[at];
        bool among_children = false;
        if (!fsvg_json_next_key(json)) {
            at = node->parent;
            among_children = at != FSVG_NONE;
        } else if (fsvg_json_key_is(json, "children")) {
            fsvg_json_array(json);
            among_children = true;
        } else if (fsvg_json_key_is(json, "id")) {
            node->id = fsvg_json_int(json);
        } else if (fsvg_json_key_is(json, "ticks")) {
            node->ticks = read_count(json);
        } else if (fsvg_json_key_is(json, "alloc")) {
            node->bytes = read_count(json);
        } else if (fsvg_json_key_is(json, "entries")) {
            node->entries = read_count(json);
        }
        if (among_children && fsvg_json_next_item(json))
            FSVG_TRY(open_node(ghc, &at));
    }
    return json->status;
}

static fsvg_status record_nodes(ghc_json *ghc)
{
    fsvg_reader *reader = ghc->reader;
    fsvg_weight weights[FSVG_GHC_METRICS];
    FSVG_TRY(fsvg_ghc_add_metrics(reader));
    for (size_t i = 0; i < ghc->nodes.len; i++) {
        ghc_node *node = &ghc->nodes.items[i];
        uint32_t frame = fsvg_map_get(&ghc->frames_by_id, (uint64_t)node->id);
        if (frame == FSVG_NONE)
            return fsvg_fail(reader->err, FSVG_ERR_SYNTAX,
                             "%s: at byte %" PRIu64 ": no cost centre has the id %" PRId64,
                             fsvg_input_name(reader->in), node->offset, node->id);
        node->stack = node->parent == FSVG_NONE ? FSVG_ROOT : ghc->nodes.items[node->parent].stack;
        FSVG_TRY(fsvg_profile_push(reader->profile, frame, &node->stack));
        int64_t amounts[] = {0, node->bytes, node->entries, node->ticks, node->ticks};
        if (__builtin_mul_overflow(node->ticks, ghc->tick_microseconds, &amounts[0]))
            return FSVG_ERR_OVERFLOW;
        for (uint32_t metric = 0; metric < FSVG_GHC_METRICS; metric++)
            weights[metric] = (fsvg_weight){metric, {amounts[metric], 0}};
        FSVG_TRY(fsvg_profile_record(reader->profile, (fsvg_sample){.stack = node->stack},
                                     FSVG_NO_TIME, weights, FSVG_COUNT(weights)));
    }
    return FSVG_OK;
}

static fsvg_status read_ghc_json(fsvg_reader *reader)
{
    ghc_json ghc = {.reader = reader,
                    .json = fsvg_json_from_input(reader->in, &reader->scratch, reader->err)};
    fsvg_json *json = &ghc.json;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "tick_interval")) {
            ghc.tick_microseconds = read_count(json);
        } else if (fsvg_json_key_is(json, "profile")) {
            FSVG_TRY(read_tree(&ghc));
        } else if (fsvg_json_key_is(json, "cost_centres")) {
            for (fsvg_json_array(json); fsvg_json_next_item(json);)
                FSVG_TRY(read_cost_centre(&ghc));
        }
    }
    FSVG_TRY(fsvg_json_finish(json));
    if (!ghc.tick_microseconds)
        return fsvg_json_fail(json, "expected a \"tick_interval\"");
    FSVG_TRY(record_nodes(&ghc));
    return fsvg_ghc_choose_metric(reader);
}

const fsvg_format fsvg_format_ghc_json = {
    .name = "ghc-json",
    .summary = "GHC's JSON profile, from +RTS -pj",
    .sniff = sniff_ghc_json,
    .read = read_ghc_json,
};
