/* Pyroscope's flamebearer JSON: a flame graph as drawn, a level at a time, with no parent links. */
#include "read/formats.h"
#include "read/profile/json_reader.h"
#include "read/profile/metric_names.h"

#include <inttypes.h>

enum {
    NANOSECONDS_PER_SECOND = 1000000000,
    SIDE_FIELDS = 3, /* gap, total, self; a name follows the one or two sides */
};

typedef struct document {
    fsvg_strs names;
    fsvg_int64s numbers, level_ends;
    fsvg_str format, units;
    int64_t sample_rate;
    bool is_query_answer, has_sides;
} document;

/* A node's place on each side. */
typedef struct bar {
    int64_t start[2], end[2];
    int64_t room[2]; /* its total, less its children so far */
    uint32_t stack;
} bar;

typedef FSVG_VEC(bar) bars;

typedef struct builder {
    fsvg_reader *reader;
    const document *doc;
    size_t sides;
    uint32_t *frames; /* by name, plus one */
    uint32_t metric, time_metric;
    bars above, level;
    size_t parent; /* in `above` */
} builder;

/* Protobuf's JSON has 64-bit numbers as strings. */
static fsvg_status read_quoted_ints(fsvg_json *json, fsvg_int64s *numbers)
{
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        int64_t number;
        if (!fsvg_parse_int(fsvg_json_scalar(json), &number))
            return fsvg_json_fail(json, "expected a whole number in a level");
        FSVG_TRY(FSVG_PUSH(json->arena, *numbers, number));
    }
    return json->status;
}

static fsvg_status read_level(fsvg_json *json, fsvg_int64s *numbers)
{
    if (fsvg_json_peek(json) != FSVG_JSON_OBJECT)
        return fsvg_json_ints(json, numbers);
    for (fsvg_json_object(json); fsvg_json_next_key(json);)
        if (fsvg_json_key_is(json, "values"))
            FSVG_TRY(read_quoted_ints(json, numbers));
    return json->status;
}

static fsvg_status read_member(fsvg_json *json, document *doc)
{
    if (fsvg_json_key_is(json, "names"))
        return fsvg_json_strings(json, &doc->names);
    if (fsvg_json_key_is(json, "format"))
        return fsvg_json_copy(json, &doc->format);
    if (fsvg_json_key_is(json, "units"))
        return fsvg_json_copy(json, &doc->units);
    doc->has_sides |= fsvg_json_key_is(json, "leftTicks") || fsvg_json_key_is(json, "rightTicks");
    if (fsvg_json_key_is(json, "sampleRate") && !fsvg_json_null(json)) {
        doc->sample_rate = fsvg_json_scaled(json, 0);
    } else if (fsvg_json_key_is(json, "levels")) {
        for (fsvg_json_array(json); fsvg_json_next_item(json);) {
            FSVG_TRY(read_level(json, &doc->numbers));
            FSVG_TRY(FSVG_PUSH(json->arena, doc->level_ends, (int64_t)doc->numbers.len));
        }
    }
    return FSVG_OK;
}

/* The older shape has at the top what the newer one keeps in two objects. The query API's answer
 * has only `flamegraph`, with neither a format nor a unit. */
static fsvg_status read_document(fsvg_reader *reader, document *doc)
{
    fsvg_json json = fsvg_reader_json(reader);
    for (fsvg_json_object(&json); fsvg_json_next_key(&json);) {
        doc->is_query_answer |= fsvg_json_key_is(&json, "flamegraph");
        if (fsvg_json_key_is(&json, "flamebearer") || fsvg_json_key_is(&json, "flamegraph") ||
            fsvg_json_key_is(&json, "metadata"))
            for (fsvg_json_object(&json); fsvg_json_next_key(&json);)
                FSVG_TRY(read_member(&json, doc));
        else
            FSVG_TRY(read_member(&json, doc));
    }
    if (doc->is_query_answer && doc->units.len == 0)
        doc->units = FSVG_STR("ticks");
    if (doc->is_query_answer && doc->has_sides)
        doc->format = FSVG_STR("double");
    return fsvg_json_finish(&json);
}

static fsvg_status add_metrics(builder *b)
{
    fsvg_reader *reader = b->reader;
    fsvg_str units = b->doc->units;
    b->time_metric = FSVG_NONE;
    if (units.len == 0 || fsvg_str_is(units, "samples")) {
        /* At this rate, which newer servers give, a tick is a nanosecond and no sample. */
        if (b->doc->sample_rate == NANOSECONDS_PER_SECOND)
            return fsvg_reader_metric(reader, FSVG_METRIC_TIME, FSVG_UNIT_NANOSECONDS,
                                      (fsvg_meaning){0}, &b->metric);
        if (b->doc->sample_rate > 0)
            FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_TIME, FSVG_UNIT_SECONDS,
                                        fsvg_sampled(FSVG_RESOURCE_UNKNOWN, 0), &b->time_metric));
        return fsvg_reader_samples(reader, FSVG_RESOURCE_UNKNOWN, &b->metric);
    }
    fsvg_str unit = fsvg_str_split_last(units, '_').after; /* as in lock_nanoseconds */
    FSVG_TRY(fsvg_profile_metric(reader->profile, units, unit, &b->metric));
    fsvg_profile_define(reader->profile, b->metric, fsvg_measuring(fsvg_resource_of_metric(units)));
    return FSVG_OK;
}

static fsvg_status record_self(const builder *b, uint32_t stack, size_t side, int64_t self)
{
    fsvg_sample sample = {.stack = stack,
                          .side = b->sides == 2 && side == 0 ? FSVG_BEFORE : FSVG_AFTER};
    fsvg_weight weights[2] = {{b->metric, {self, 0}}, {.metric = b->time_metric}};
    if (self == 0)
        return FSVG_OK;
    if (b->time_metric != FSVG_NONE &&
        !fsvg_decimal_from_double((double)self / (double)b->doc->sample_rate, &weights[1].amount))
        return FSVG_ERR_OVERFLOW;
    return fsvg_profile_record(b->reader->profile, sample, FSVG_NO_TIME, weights,
                               b->time_metric == FSVG_NONE ? 1 : 2);
}

static bool holds(const builder *b, const bar *parent, const bar *child)
{
    for (size_t side = 0; side < b->sides; side++)
        if (child->end[side] > child->start[side] &&
            (child->start[side] < parent->start[side] || child->end[side] > parent->end[side]))
            return false;
    return true;
}

/* Both levels run from left to right, so the search goes on from the last parent. */
static bool attach(builder *b, bar *child)
{
    while (b->parent < b->above.len && !holds(b, &b->above.items[b->parent], child))
        b->parent++;
    if (b->parent == b->above.len)
        return false;
    bar *parent = &b->above.items[b->parent];
    child->stack = parent->stack;
    for (size_t side = 0; side < b->sides; side++) {
        parent->room[side] -= child->end[side] - child->start[side];
        if (parent->room[side] < 0)
            return false;
    }
    return true;
}

static bool place(const builder *b, const int64_t *fields, bar *node)
{
    for (size_t side = 0; side < b->sides; side++, fields += SIDE_FIELDS) {
        int64_t gap = fields[0], total = fields[1], self = fields[2];
        int64_t previous_end = b->level.len > 0 ? b->level.items[b->level.len - 1].end[side] : 0;
        if (gap < 0 || self < 0 || total < self ||
            __builtin_add_overflow(previous_end, gap, &node->start[side]) ||
            __builtin_add_overflow(node->start[side], total, &node->end[side]))
            return false;
        node->room[side] = total;
    }
    return true;
}

static fsvg_status push_name(builder *b, int64_t name, uint32_t *stack)
{
    if (b->frames[name] == 0) {
        fsvg_frame_text text = {.name = b->doc->names.items[name]};
        FSVG_TRY(fsvg_reader_frame(b->reader, &text, &b->frames[name]));
        b->frames[name]++;
    }
    return fsvg_profile_push(b->reader->profile, b->frames[name] - 1, stack);
}

static fsvg_status add_node(builder *b, size_t depth, const int64_t *fields, bool is_root)
{
    size_t index = b->level.len;
    int64_t name = fields[b->sides * SIDE_FIELDS];
    bar node = {.stack = FSVG_ROOT};
    if (name < 0 || (uint64_t)name >= b->doc->names.len)
        return fsvg_malformed(b->reader,
                              "node %zu of level %zu has name %" PRId64 ", but there are %zu names",
                              index, depth, name, b->doc->names.len);
    if (!place(b, fields, &node))
        return fsvg_malformed(
            b->reader, "node %zu of level %zu has a negative number, or more self than total",
            index, depth);
    if (depth > 0 && !attach(b, &node))
        return fsvg_malformed(b->reader,
                              "node %zu of level %zu does not fit in any node of level %zu", index,
                              depth, depth - 1);
    if (!is_root)
        FSVG_TRY(push_name(b, name, &node.stack));
    return FSVG_PUSH(&b->reader->scratch, b->level, node);
}

/* A node's self is what its children leave of its total, so weight that was pruned stays in it. */
static fsvg_status record_level(const builder *b, const bars *level)
{
    for (size_t i = 0; i < level->len; i++)
        for (size_t side = 0; side < b->sides; side++)
            FSVG_TRY(record_self(b, level->items[i].stack, side, level->items[i].room[side]));
    return FSVG_OK;
}

static fsvg_status read_flamebearer(fsvg_reader *reader)
{
    document doc = {0};
    FSVG_TRY(read_document(reader, &doc));
    builder b = {.reader = reader, .doc = &doc, .sides = fsvg_str_is(doc.format, "double") ? 2 : 1};
    if (b.sides == 1 && doc.format.len > 0 && !fsvg_str_is(doc.format, "single"))
        return fsvg_malformed(reader,
                              "expected the format \"single\" or \"double\", found \"%.*s\"",
                              FSVG_EXCERPT(doc.format));
    reader->profile->is_diff = b.sides == 2;
    FSVG_TRY(add_metrics(&b));
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, b.frames, doc.names.len));

    size_t stride = b.sides * SIDE_FIELDS + 1, at = 0;
    for (size_t depth = 0; depth < doc.level_ends.len; depth++) {
        size_t count = (size_t)doc.level_ends.items[depth] - at;
        if (count % stride != 0)
            return fsvg_malformed(reader, "level %zu has %zu numbers, but a node takes %zu", depth,
                                  count, stride);
        bars spare = b.above;
        b.above = b.level;
        b.level = spare;
        b.level.len = b.parent = 0;
        for (size_t end = at + count; at < end; at += stride)
            FSVG_TRY(add_node(&b, depth, doc.numbers.items + at, depth == 0 && count == stride));
        FSVG_TRY(record_level(&b, &b.above));
    }
    return record_level(&b, &b.level);
}

static bool sniff_flamebearer(fsvg_str head)
{
    static const char *const signs[] = {"flamebearer", "flamegraph.names", "levels.0.0", "numTicks",
                                        "spyName"};
    static const char *const not_alone[] = {"names", "mappings", "sources", "version"};
    /* The older shape starts with its names, which may fill the head. So may a source map's. */
    return fsvg_json_head_has(head, signs, FSVG_COUNT(signs)) ||
           (head.len == FSVG_SNIFF_SIZE &&
            fsvg_json_head_keys(head, not_alone, FSVG_COUNT(not_alone)) == 1);
}

const fsvg_format fsvg_format_flamebearer = {
    .name = "flamebearer",
    .summary = "Pyroscope's JSON export, single or a comparison",
    .sniff = sniff_flamebearer,
    .read = read_flamebearer,
};
