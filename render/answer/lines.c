#include "render/answer/lines.h"

#include "model/quantity.h"

static void add_weight(fsvg_table *table, const fsvg_summary *summary, int64_t weight)
{
    if (weight == 0) {
        fsvg_table_add(table, FSVG_STR(""));
        fsvg_table_add(table, FSVG_STR(""));
        return;
    }
    fsvg_table_amount(table, &summary->measure, weight);
    fsvg_table_share(table, weight, summary->tree.total[FSVG_ROOT]);
}

static void add_row(fsvg_table *table, const fsvg_summary *summary, fsvg_cost cost,
                    const char *line, fsvg_str text)
{
    add_weight(table, summary, cost.self);
    add_weight(table, summary, cost.total);
    fsvg_table_add(table, fsvg_str_of(line));
    fsvg_table_add(table, text);
}

static fsvg_table line_table(const fsvg_summary *summary, const fsvg_listing *listing,
                             fsvg_arena *arena)
{
    static const fsvg_column columns[] = {
        {"Self", FSVG_COLUMN_NUMBER, 0},  {"Self %", FSVG_COLUMN_NUMBER, 0},
        {"Total", FSVG_COLUMN_NUMBER, 0}, {"Total %", FSVG_COLUMN_NUMBER, 0},
        {"Line", FSVG_COLUMN_NUMBER, 0},  {"Source", FSVG_COLUMN_TEXT, FSVG_COLUMN_OPTIONAL},
    };
    fsvg_table table = FSVG_TABLE(arena, columns);
    for (size_t i = 0; i < listing->lines.len; i++) {
        const fsvg_listed_line *row = &listing->lines.items[i];
        if (listing->has_source && i > 0 && row->line > row[-1].line + 1)
            add_row(&table, summary, (fsvg_cost){0}, "...", FSVG_STR(""));
        if (listing->has_source || row->cost.total > 0)
            add_row(&table, summary, row->cost,
                    fsvg_decimal_text((fsvg_decimal){row->line, 0}).text, row->text);
    }
    return table;
}

/* A table of Markdown would lose the indentation, and a terminal's width would cut the code. */
static fsvg_status add_preformatted(fsvg_document *document, const fsvg_table *table)
{
    fsvg_document inner = {.arena = document->arena};
    fsvg_output out = fsvg_output_to_memory(document->arena);
    fsvg_str text;
    fsvg_document_table(&inner, table);
    FSVG_TRY(fsvg_write_document(&inner, FSVG_TEXT, &out));
    FSVG_TRY(fsvg_output_text(&out, &text));
    fsvg_document_add(document, FSVG_BLOCK_PREFORMATTED, text);
    return FSVG_OK;
}

static void append_cost(fsvg_document *document, const fsvg_summary *summary, fsvg_cost cost)
{
    int64_t whole = summary->tree.total[FSVG_ROOT];
    fsvg_document_append(document, "self %s (%s%%), total %s (%s%%)",
                         fsvg_measure_text(&summary->measure, cost.self, true).text,
                         fsvg_percent_text(cost.self, whole, 1).text,
                         fsvg_measure_text(&summary->measure, cost.total, true).text,
                         fsvg_percent_text(cost.total, whole, 1).text);
}

static fsvg_status add_listing(const fsvg_summary *summary, uint32_t row,
                               const fsvg_listing *listing, fsvg_document *document)
{
    fsvg_table table = line_table(summary, listing, document->arena);
    fsvg_str file = fsvg_listing_file(summary, row, listing);
    if (fsvg_table_rows(&table) == 0)
        return table.status;
    if (file.len > 0) {
        fsvg_document_add(document, FSVG_BLOCK_PARAGRAPH,
                          fsvg_str_of(fsvg_listing_is_elsewhere(summary, row, listing)
                                          ? "Inlined from "
                                          : "In "));
        fsvg_document_phrase(document, (fsvg_phrase){.text = file, .is_code = true});
    }
    if (listing->has_source)
        return add_preformatted(document, &table);
    fsvg_document_table(document, &table);
    return FSVG_OK;
}

static fsvg_status add_function(const fsvg_summary *summary, uint32_t row,
                                const fsvg_annotation *annotation, fsvg_document *document)
{
    const fsvg_function *function = &summary->functions.items[row];
    fsvg_document_section(document, NULL, "");
    fsvg_document_phrase(document,
                         (fsvg_phrase){.text = fsvg_function_label(function), .is_code = true});
    fsvg_document_append(document, ": ");
    append_cost(document, summary, function->cost);
    for (size_t i = 0; i < annotation->listings.len; i++)
        FSVG_TRY(add_listing(summary, row, &annotation->listings.items[i], document));
    if (annotation->unplaced.total > 0) {
        fsvg_document_print(document, FSVG_BLOCK_CAPTION, "The profile gives no line for ");
        append_cost(document, summary, annotation->unplaced);
        fsvg_document_append(document, ".");
    }
    fsvg_document_end(document);
    return FSVG_OK;
}

fsvg_status fsvg_compose_lines(const fsvg_summary *summary, const fsvg_annotations *lines,
                               fsvg_document *document)
{
    for (size_t i = 0; i < lines->shown.len; i++) {
        uint32_t row = lines->shown.items[i];
        FSVG_TRY(add_function(summary, row, &lines->by_function[row], document));
    }
    if (lines->left_out > 0)
        fsvg_document_print(document, FSVG_BLOCK_CAPTION, "%s; --top %zu lists them all.",
                            fsvg_count_text(lines->left_out, "more function").text,
                            lines->shown.len + lines->left_out);
    return document->status;
}

void fsvg_emit_lines(const fsvg_summary *summary, const fsvg_annotation *annotation,
                     fsvg_json_writer *json)
{
    fsvg_emit_array(json, "lines");
    for (size_t i = 0; i < annotation->listings.len; i++) {
        const fsvg_listing *listing = &annotation->listings.items[i];
        for (size_t k = 0; k < listing->lines.len; k++) {
            const fsvg_listed_line *row = &listing->lines.items[k];
            if (row->cost.total == 0)
                continue;
            fsvg_emit_object(json, NULL);
            fsvg_emit_int(json, "line", row->line);
            if (listing->file)
                fsvg_emit_string(json, "file",
                                 fsvg_frames_string(&summary->profile->frames, listing->file));
            fsvg_emit_decimal(json, "self", fsvg_measure_amount(&summary->measure, row->cost.self));
            fsvg_emit_decimal(json, "total",
                              fsvg_measure_amount(&summary->measure, row->cost.total));
            if (listing->has_source)
                fsvg_emit_string(json, "source", row->text);
            fsvg_emit_object_end(json);
        }
    }
    fsvg_emit_array_end(json);
}
