/* A size report for a terminal, or as Markdown. */
#include "render/document/document.h"
#include "render/size/sections.h"
#include "render/size/words.h"

enum {
    USUAL_ROWS = 15,
    MARKDOWN_ROUTES = 50, /* a comment on a pull request must stay short */
};

static fsvg_status write_section(const fsvg_size_report *report, fsvg_section_kind kind,
                                 bool is_markdown, fsvg_document *prose)
{
    fsvg_size_section section;
    size_t rows = USUAL_ROWS;
    if (kind == FSVG_SECTION_ROUTES)
        rows = is_markdown ? MARKDOWN_ROUTES : SIZE_MAX;
    FSVG_TRY(fsvg_fill_size_section(report, kind, rows, false, prose->arena, &section));
    if (section.rows == 0)
        return FSVG_OK;
    fsvg_document_section(prose, section.id, section.title);
    if (section.caption)
        fsvg_document_print(prose, FSVG_BLOCK_PARAGRAPH, "%s", section.caption);
    fsvg_document_table(prose, &section.table);
    if (section.left_out > 0)
        fsvg_document_print(prose, FSVG_BLOCK_PARAGRAPH, "%s not shown; --top lists more.",
                            fsvg_count_text(section.left_out, "row").text);
    for (size_t i = 0; kind == FSVG_SECTION_BUDGETS && is_markdown && i < section.rows; i++) {
        const fsvg_size_gate *gate = &report->gates.items[i];
        fsvg_str text;
        if (gate->has_passed)
            break;
        FSVG_TRY(fsvg_describe_breach(report, gate, prose->arena, &text));
        fsvg_document_add(prose, FSVG_BLOCK_ITEM, text);
        fsvg_document_mark(prose, gate->budget->rule, NULL);
    }
    fsvg_document_end(prose);
    return prose->status;
}

static void write_total_change(const fsvg_size_comparison *comparison, fsvg_document *prose)
{
    fsvg_size_metric metric = comparison->metric;
    int64_t before = comparison->before->total.in[metric];
    int64_t after = comparison->after->total.in[metric];
    fsvg_document_print(prose, FSVG_BLOCK_PARAGRAPH, "Since the baseline: %s %s (%s), from %s.",
                        fsvg_size_change_text(after - before).text, fsvg_size_metric_name(metric),
                        fsvg_growth_text(before, after).text, fsvg_size_text(before).text);
}

fsvg_status fsvg_write_size_prose(const fsvg_size_report *report, bool is_markdown,
                                  fsvg_arena *arena, fsvg_output *out)
{
    fsvg_document prose = {.arena = arena};
    fsvg_str total;
    FSVG_TRY(fsvg_describe_total(report->summary, arena, &total));
    fsvg_document_print(&prose, FSVG_BLOCK_HEADING, "Size of %s", report->name.ptr);
    fsvg_document_print(&prose, FSVG_BLOCK_PARAGRAPH, "%s.", total.ptr);
    if (report->has_baseline)
        write_total_change(&report->comparison, &prose);
    for (int kind = 0; kind < FSVG_SECTION_KINDS; kind++)
        FSVG_TRY(write_section(report, kind, is_markdown, &prose));

    /* On a terminal these have just been shown as warnings. */
    const fsvg_strs *notes = &report->summary->bundle->notes.texts;
    if (is_markdown && notes->len > 0)
        fsvg_document_print(&prose, FSVG_BLOCK_HEADING, "Notes");
    for (size_t i = 0; is_markdown && i < FSVG_MIN(notes->len, USUAL_ROWS); i++)
        fsvg_document_add(&prose, FSVG_BLOCK_ITEM, notes->items[i]);
    return fsvg_write_document(&prose, is_markdown ? FSVG_MARKDOWN : FSVG_TEXT, out);
}
