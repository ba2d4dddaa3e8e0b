/* Reads V8's profiles: flat lists of nodes, and the nested trees of heap and old CPU profiles. */
#include "read/profile/v8/v8.h"

typedef struct parser {
    fsvg_reader *reader;
    fsvg_json *json;
    fsvg_sites *sites;
    fsvg_v8_profile *v8;
} parser;

static const fsvg_v8_node blank_node = {
    .id = FSVG_NONE, .parent_id = FSVG_NONE, .parent = FSVG_NONE, .site = FSVG_NONE};

static fsvg_status read_function_member(parser *p, int first_line)
{
    if (fsvg_json_key_is(p->json, "functionName"))
        return fsvg_json_keep(p->json, &p->sites->name);
    if (fsvg_json_key_is(p->json, "url"))
        return fsvg_json_keep(p->json, &p->sites->file);
    if (fsvg_json_key_is(p->json, "lineNumber"))
        p->sites->start.line = fsvg_json_line(p->json, first_line);
    else if (fsvg_json_key_is(p->json, "columnNumber"))
        p->sites->start.column = fsvg_json_line(p->json, first_line);
    return FSVG_OK;
}

/* Before `callFrame`, a node described its function itself, perhaps on both sides of its children.
 * So each such member amends the node's site. */
static fsvg_status amend_site(parser *p, fsvg_v8_node *node)
{
    fsvg_sites *sites = p->sites;
    fsvg_sites_begin(sites);
    if (node->site != FSVG_NONE)
        FSVG_TRY(fsvg_sites_begin_like(p->reader, sites, node->site));
    FSVG_TRY(read_function_member(p, 1));
    return fsvg_sites_add(p->reader, sites, &node->site);
}

static fsvg_status read_ticks(parser *p, fsvg_v8_node *node)
{
    fsvg_json *json = p->json;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        uint32_t line = 0;
        int64_t count = 0;
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "line"))
                line = fsvg_json_line(json, 1);
            else if (fsvg_json_key_is(json, "ticks"))
                fsvg_parse_int(fsvg_json_scalar(json), &count);
        }
        FSVG_TRY(fsvg_count_line(json->arena, &p->v8->ticks, &node->ticks, line, count));
    }
    return FSVG_OK;
}

/* Any member of a node but its children. */
static fsvg_status read_node_member(parser *p, fsvg_v8_node *node)
{
    fsvg_json *json = p->json;
    if (fsvg_json_key_is(json, "callFrame")) {
        fsvg_sites_begin(p->sites);
        for (fsvg_json_object(json); fsvg_json_next_key(json);)
            FSVG_TRY(read_function_member(p, 0));
        return fsvg_sites_add(p->reader, p->sites, &node->site);
    }
    if (fsvg_json_key_is(json, "id")) {
        node->id = fsvg_json_index(json);
    } else if (fsvg_json_key_is(json, "parent")) {
        node->parent_id = fsvg_json_null(json) ? FSVG_NONE : fsvg_json_index(json);
    } else if (fsvg_json_key_is(json, "hitCount") || fsvg_json_key_is(json, "selfSize")) {
        p->v8->is_heap |= fsvg_json_key_is(json, "selfSize");
        node->self = fsvg_json_null(json) ? 0 : fsvg_json_scaled(json, 0);
        if (node->self < 0)
            return fsvg_json_fail(json, "a node's own weight is negative");
    } else if (fsvg_json_key_is(json, "functionName") || fsvg_json_key_is(json, "url") ||
               fsvg_json_key_is(json, "lineNumber")) {
        return amend_site(p, node);
    } else if (fsvg_reader_wants_lines(p->reader) && fsvg_json_key_is(json, "positionTicks")) {
        return read_ticks(p, node);
    }
    return FSVG_OK;
}

static fsvg_status read_listed_node(parser *p)
{
    fsvg_json *json = p->json;
    fsvg_v8_profile *v8 = p->v8;
    fsvg_v8_node node = blank_node;
    size_t first_edge = v8->edges.len;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (!fsvg_json_key_is(json, "children")) {
            FSVG_TRY(read_node_member(p, &node));
            continue;
        }
        for (fsvg_json_array(json); fsvg_json_next_item(json);)
            FSVG_TRY(FSVG_PUSH(json->arena, v8->edges, (fsvg_v8_edge){0, fsvg_json_index(json)}));
    }
    if (node.id == FSVG_NONE || node.site == FSVG_NONE)
        return fsvg_json_fail(json, "a node lacks its \"id\" or its \"callFrame\"");
    for (size_t i = first_edge; i < v8->edges.len; i++)
        v8->edges.items[i].parent_id = node.id;
    return FSVG_PUSH(json->arena, v8->nodes, node);
}

static fsvg_status enter_nested_node(parser *p, uint32_t *current)
{
    fsvg_v8_node node = blank_node;
    node.parent = *current;
    *current = (uint32_t)p->v8->nodes.len;
    fsvg_json_object(p->json);
    return FSVG_PUSH(p->json->arena, p->v8->nodes, node);
}

static fsvg_status read_nested_nodes(parser *p)
{
    fsvg_json *json = p->json;
    uint32_t current = FSVG_NONE;
    FSVG_TRY(enter_nested_node(p, &current));
    for (;;) {
        fsvg_v8_node *node = &p->v8->nodes.items[current];
        if (!fsvg_json_next_key(json)) {
            if (node->site == FSVG_NONE)
                return fsvg_json_fail(json, "a node lacks its \"callFrame\"");
            current = node->parent;
            if (current == FSVG_NONE)
                return json->status;
        } else if (fsvg_json_key_is(json, "children")) {
            fsvg_json_array(json);
        } else {
            FSVG_TRY(read_node_member(p, node));
            continue;
        }
        if (fsvg_json_next_item(json))
            FSVG_TRY(enter_nested_node(p, &current));
    }
}

/* A CPU sample is a node id, and a heap sample an object that holds one. */
static fsvg_status read_samples(fsvg_json *json, fsvg_ids *samples)
{
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        if (fsvg_json_peek(json) != FSVG_JSON_OBJECT) {
            FSVG_TRY(FSVG_PUSH(json->arena, *samples, fsvg_json_index(json)));
            continue;
        }
        for (fsvg_json_object(json); fsvg_json_next_key(json);)
            if (fsvg_json_key_is(json, "nodeId"))
                FSVG_TRY(FSVG_PUSH(json->arena, *samples, fsvg_json_index(json)));
    }
    return json->status;
}

/* Old profiles have `timestamps`, which become deltas from 0. */
static fsvg_status read_times(fsvg_json *json, bool are_absolute, fsvg_int64s *deltas)
{
    int64_t previous = 0;
    deltas->len = 0; /* some converters give a chunk its deltas twice */
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        int64_t time = fsvg_json_scaled(json, 3), delta;
        if (__builtin_sub_overflow(time, previous, &delta))
            return fsvg_json_fail(json, "a timestamp is out of range");
        FSVG_TRY(FSVG_PUSH(json->arena, *deltas, delta));
        previous = are_absolute ? time : 0;
    }
    return json->status;
}

fsvg_status fsvg_v8_read_member(fsvg_reader *reader, fsvg_json *json, fsvg_sites *sites,
                                fsvg_v8_profile *v8)
{
    parser p = {reader, json, sites, v8};
    if (fsvg_json_key_is(json, "nodes")) {
        for (fsvg_json_array(json); fsvg_json_next_item(json);)
            FSVG_TRY(read_listed_node(&p));
    } else if (fsvg_json_key_is(json, "head")) {
        return read_nested_nodes(&p);
    } else if (fsvg_json_key_is(json, "samples")) {
        return read_samples(json, &v8->samples);
    } else if (fsvg_json_key_is(json, "timeDeltas")) {
        return read_times(json, false, &v8->deltas);
    } else if (fsvg_json_key_is(json, "lines") && fsvg_reader_wants_lines(reader)) {
        for (fsvg_json_array(json); fsvg_json_next_item(json);)
            FSVG_TRY(FSVG_PUSH(json->arena, v8->lines, fsvg_json_line(json, 1)));
    } else if (fsvg_json_key_is(json, "timestamps")) {
        v8->has_old_clock = true;
        return read_times(json, true, &v8->deltas);
    } else if (fsvg_json_key_is(json, "startTime")) {
        v8->start = fsvg_json_scaled(json, 3);
    } else if (fsvg_json_key_is(json, "endTime")) {
        v8->end = fsvg_json_scaled(json, 3);
    }
    return json->status;
}
