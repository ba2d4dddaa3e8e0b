/* Flame graphs that were already drawn. Ours carry exact weights; boxes.c reads the others. */
#include "read/profile/svg/svg.h"

#include "read/formats.h"
#include "read/profile/metric_names.h"
#include "read/profile/outline.h"

enum {
    NEWEST_VERSION = 1
};

typedef struct svg_reader {
    fsvg_reader *reader;
    fsvg_svg_boxes foreign;
    bool is_ours, in_nodes;
    int scale;
    fsvg_outline outline;
    fsvg_outline_row row;    /* the next frame of the open run */
    size_t depth, run_depth; /* of elements; `run_depth` is 0 outside a run */
    bool needs_title;
} svg_reader;

static bool sniff_svg(fsvg_str head)
{
    for (;;) {
        head = fsvg_str_trim_start(head);
        if (fsvg_str_starts(head, "<!DOCTYPE svg") || fsvg_str_starts(head, "<svg"))
            return true;
        const char *end = fsvg_str_starts(head, "<?") ? "?>" : "-->";
        if (!fsvg_str_starts(head, "<?") && !fsvg_str_starts(head, "<!--"))
            return false;
        head = fsvg_str_skip(fsvg_str_skip(head, fsvg_str_find(head, end)), strlen(end));
    }
}

static fsvg_status open_picture(svg_reader *svg, const fsvg_element *root)
{
    fsvg_reader *reader = svg->reader;
    fsvg_str version_text = fsvg_element_get(root, "data-flamesvg");
    uint64_t version, scale = 0, left_out;
    if (!fsvg_parse_uint(version_text, &version) || version > NEWEST_VERSION)
        return fsvg_malformed(reader, "a newer flamesvg drew this (picture version %.*s); upgrade",
                              FSVG_EXCERPT(version_text));
    if (fsvg_str_is(fsvg_element_get(root, "data-kind"), "sandwich"))
        return fsvg_malformed(reader, "a --sandwich picture shows each sample twice and cannot be "
                                      "read back; use a flame graph of the profile");
    if (fsvg_str_is(fsvg_element_get(root, "data-kind"), "heatmap"))
        return fsvg_malformed(reader, "a heat map holds no stacks and cannot be read back; use the "
                                      "profile, or a report of it");
    if (fsvg_element_has(root, "data-scale") &&
        (!fsvg_parse_uint(fsvg_element_get(root, "data-scale"), &scale) || scale > FSVG_MAX_SCALE))
        return fsvg_malformed(reader, "expected a data-scale from 0 to %d", FSVG_MAX_SCALE);
    svg->is_ours = true;
    svg->scale = (int)scale;

    uint32_t metric;
    fsvg_str name = fsvg_element_get(root, "data-metric"),
             unit = fsvg_element_get(root, "data-unit");
    FSVG_TRY(name.len && unit.len ? fsvg_profile_metric(reader->profile, name, unit, &metric)
                                  : fsvg_svg_add_metric(reader->profile, unit, &metric));
    fsvg_profile_define(reader->profile, metric, fsvg_measuring(fsvg_resource_of_metric(name)));
    svg->outline.columns[0] = (fsvg_outline_column){metric, true, FSVG_AFTER};
    svg->outline.columns[1] = (fsvg_outline_column){metric, true, FSVG_BEFORE};
    svg->outline.column_count = 2;
    reader->profile->is_diff = fsvg_element_has(root, "data-diff");
    if (!fsvg_parse_uint(fsvg_element_get(root, "data-left-out"), &left_out) || !left_out)
        return FSVG_OK;
    return fsvg_reader_caveat(reader,
                              "Read from a picture: %.*s frames that were too narrow to draw count "
                              "as their callers' own.",
                              FSVG_EXCERPT(fsvg_element_get(root, "data-left-out")));
}

static fsvg_status take_number(svg_reader *svg, fsvg_str *text, int64_t *number)
{
    fsvg_split parts = fsvg_str_split(*text, ' ');
    if (!fsvg_parse_int(parts.before, number) || *number < 0)
        return fsvg_malformed(svg->reader, "expected a depth or a weight, found \"%.*s\"",
                              FSVG_EXCERPT(parts.before));
    *text = parts.after;
    return FSVG_OK;
}

static fsvg_status take_depth(svg_reader *svg, fsvg_str *text)
{
    int64_t depth;
    FSVG_TRY(take_number(svg, text, &depth));
    svg->row.depth = (size_t)depth;
    return FSVG_OK;
}

/* Takes `WEIGHT`, or in a comparison `AFTER BEFORE`. */
static fsvg_status take_weights(svg_reader *svg, fsvg_str *text, bool has_before)
{
    fsvg_decimal *amounts = svg->row.amounts;
    amounts[0] = amounts[1] = (fsvg_decimal){0, svg->scale};
    svg->reader->profile->is_diff |= has_before;
    FSVG_TRY(take_number(svg, text, &amounts[0].digits));
    return has_before ? take_number(svg, text, &amounts[1].digits) : FSVG_OK;
}

static fsvg_status add_frame(svg_reader *svg, fsvg_str name)
{
    svg->needs_title = false;
    svg->row.frame = FSVG_NONE;
    if (svg->row.depth)
        FSVG_TRY(fsvg_profile_frame(svg->reader->profile, &(fsvg_frame_text){.name = name},
                                    &svg->row.frame));
    FSVG_TRY(fsvg_outline_add(&svg->outline, &svg->row));
    svg->row.depth++;
    return FSVG_OK;
}

/* A run is frames of equal weight, each the only child of the one before: a <rect> for each. */
static fsvg_status open_ours(svg_reader *svg, const fsvg_element *element)
{
    fsvg_str run = fsvg_element_get(element, "data-r");
    if (run.len) {
        svg->run_depth = svg->depth;
        FSVG_TRY(take_depth(svg, &run));
        return take_weights(svg, &run, fsvg_str_has(run, " "));
    }
    svg->in_nodes = fsvg_str_is(element->name, "metadata") &&
                    fsvg_str_is(fsvg_element_get(element, "class"), "fgt");
    if (!svg->run_depth || svg->depth != svg->run_depth + 1 || !fsvg_str_is(element->name, "rect"))
        return FSVG_OK;
    fsvg_str weights = fsvg_element_get(element, "data-w");
    if (weights.len)
        FSVG_TRY(take_weights(svg, &weights, fsvg_str_has(weights, " ")));
    svg->needs_title = true;
    return fsvg_element_has(element, "data-n") ? add_frame(svg, fsvg_element_get(element, "data-n"))
                                               : FSVG_OK;
}

/* A treemap lists its nodes, a line each. */
static fsvg_status read_nodes(svg_reader *svg, fsvg_str lines)
{
    svg->in_nodes = false;
    for (fsvg_str line; fsvg_str_next_line(&lines, &line);) {
        if (!fsvg_str_trim(line).len)
            continue;
        FSVG_TRY(take_depth(svg, &line));
        FSVG_TRY(take_weights(svg, &line, svg->reader->profile->is_diff));
        FSVG_TRY(add_frame(svg, line));
    }
    return FSVG_OK;
}

static fsvg_status on_open(void *context, const fsvg_element *element)
{
    svg_reader *svg = context;
    if (++svg->depth == 1 && fsvg_element_has(element, "data-flamesvg"))
        return open_picture(svg, element);
    return svg->is_ours ? open_ours(svg, element) : fsvg_svg_boxes_open(&svg->foreign, element);
}

static fsvg_status on_close(void *context, fsvg_str name, fsvg_str text)
{
    svg_reader *svg = context;
    if (svg->depth-- == svg->run_depth)
        svg->run_depth = 0;
    if (!svg->is_ours)
        return fsvg_svg_boxes_close(&svg->foreign, name, text);
    if (svg->in_nodes)
        return read_nodes(svg, text);
    if (!svg->needs_title)
        return FSVG_OK;
    if (!fsvg_str_is(name, "title"))
        return fsvg_malformed(svg->reader, "a frame has lost its <title>");
    fsvg_str first_line = fsvg_str_split(text, '\n').before;
    return add_frame(svg, fsvg_str_head(first_line, fsvg_str_find_last(first_line, " (")));
}

static fsvg_status read_svg(fsvg_reader *reader)
{
    static const fsvg_xml_handler handler = {on_open, on_close};
    svg_reader svg = {
        .reader = reader, .foreign = {.reader = reader}, .outline = {.reader = reader}};
    FSVG_TRY(fsvg_xml_read(reader->in, &handler, &svg, reader->err));
    return svg.is_ours ? fsvg_outline_finish(&svg.outline) : fsvg_svg_boxes_record(&svg.foreign);
}

const fsvg_format fsvg_format_svg = {
    .name = "svg",
    .summary = "a flame graph drawn by flamesvg, flamegraph.pl or inferno",
    .sniff = sniff_svg,
    .read = read_svg,
};
