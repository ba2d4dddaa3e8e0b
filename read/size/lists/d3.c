/* The JSON of d3-hierarchy and d3-flame-graph: {name, value, children}. */
#include "base/json/json.h"
#include "read/size/lists/rows.h"

/* Kept until the end, since a name may come after the children. Node 0 is the root. */
typedef struct node {
    fsvg_str name;
    fsvg_decimal value;
    uint32_t parent, source;
} node;

typedef struct document {
    fsvg_json json;
    fsvg_arena *arena;
    FSVG_VEC(node) nodes;
    int scale; /* the finest among the values */
} document;

static fsvg_status read_value(document *d, node *at)
{
    fsvg_json *json = &d->json;
    if (fsvg_json_null(json))
        return FSVG_OK;
    uint64_t quoted;
    if (fsvg_json_peek(json) != FSVG_JSON_STRING)
        at->value = fsvg_json_decimal(json);
    else if (fsvg_parse_uint(fsvg_json_string(json), &quoted) && quoted <= INT64_MAX)
        at->value = (fsvg_decimal){(int64_t)quoted, 0};
    else
        return fsvg_json_fail(json, "expected a number as the value, found text");
    if (at->value.digits < 0)
        return fsvg_json_fail(json, "expected a value of 0 or more, found %s",
                              fsvg_decimal_text(at->value).text);
    while (at->value.scale > 0 && at->value.digits % 10 == 0)
        at->value = (fsvg_decimal){at->value.digits / 10, at->value.scale - 1};
    d->scale = FSVG_MAX(d->scale, at->value.scale);
    return FSVG_OK;
}

/* Reads keys until the node ends or its children begin. */
static fsvg_status read_keys(document *d, node *at, bool *is_in_children)
{
    fsvg_json *json = &d->json;
    *is_in_children = false;
    while (!*is_in_children && fsvg_json_next_key(json)) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(fsvg_arena_copy(d->arena, fsvg_json_scalar(json), &at->name));
        else if (fsvg_json_key_is(json, "value") ||
                 (fsvg_json_key_is(json, "size") && at->value.digits == 0))
            FSVG_TRY(read_value(d, at));
        else
            *is_in_children = fsvg_json_key_is(json, "children");
    }
    if (*is_in_children)
        fsvg_json_array(json);
    return FSVG_OK;
}

static fsvg_status read_nodes(document *d)
{
    fsvg_json *json = &d->json;
    bool is_forest = fsvg_json_peek(json) == FSVG_JSON_ARRAY, is_in_children = is_forest;
    if (is_forest)
        fsvg_json_array(json);
    else
        fsvg_json_object(json);
    FSVG_TRY(FSVG_PUSH(d->arena, d->nodes, (node){.parent = FSVG_NONE, .source = FSVG_NONE}));
    for (uint32_t at = 0; at != FSVG_NONE;) {
        if (is_in_children && fsvg_json_next_item(json)) {
            FSVG_TRY(FSVG_PUSH(d->arena, d->nodes, (node){.parent = at}));
            at = (uint32_t)d->nodes.len - 1;
            fsvg_json_object(json);
        } else if (is_forest && at == 0) {
            break;
        }
        FSVG_TRY(read_keys(d, &d->nodes.items[at], &is_in_children));
        if (!is_in_children)
            at = d->nodes.items[at].parent;
        is_in_children = true;
    }
    return fsvg_json_finish(json);
}

static fsvg_status add_node(fsvg_size_list *list, document *d, node *at, int scale)
{
    int64_t size;
    if (!fsvg_shift_digits(at->value.digits, scale - at->value.scale, &size))
        return FSVG_ERR_OVERFLOW;
    if (at->parent != FSVG_NONE)
        at->source = d->nodes.items[at->parent].source;
    if (at->parent != FSVG_NONE || at->name.len > 0)
        FSVG_TRY(fsvg_hierarchy_descend(
            &list->tree, at->name.len > 0 ? at->name : FSVG_STR(FSVG_UNNAMED), &at->source));
    return fsvg_list_weigh(list, at->source, size);
}

fsvg_status fsvg_read_d3(fsvg_size_list *list, int *scale)
{
    fsvg_size_reader *reader = list->reader;
    document d = {.json = fsvg_json_from_input(reader->in, &reader->scratch, reader->err),
                  .arena = &reader->scratch};
    FSVG_TRY(read_nodes(&d));
    if (scale)
        *scale = d.scale;
    else if (d.scale > 0)
        FSVG_TRY(fsvg_bundle_note(reader->bundle, "The values in %s are rounded to whole numbers",
                                  fsvg_input_name(reader->in)));
    for (size_t i = 0; i < d.nodes.len; i++)
        FSVG_TRY(add_node(list, &d, &d.nodes.items[i], scale ? d.scale : 0));
    return fsvg_list_settle(list, false);
}
