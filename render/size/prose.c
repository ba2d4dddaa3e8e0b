/* A size report for a terminal, and as Markdown. Both start "Size of ", by which an earlier report
 * is known when it is about to be replaced. */
#include "render/size/sections.h"
#include "render/size/sentences.h"
#include "render/size/words.h"

enum {
    USUAL_ROWS = 15,
    /* In a comment on a pull request. */
    OPEN_BREACHES = 5,
    OPEN_STORIES = 8,
    FOLDED_STORIES = 50,
};

static void add_heading(const fsvg_size_view *view)
{
    fsvg_document_print(view->document, FSVG_BLOCK_HEADING, "Size of %s", view->report->name.ptr);
    if (view->report->gates.budgets > 0) {
        fsvg_document_append(view->document, ": ");
        fsvg_tell_verdict(view);
    } else if (view->comparison->has_baseline && view->notation == FSVG_MARKDOWN) {
        fsvg_document_append(view->document, ": passed, with no budget set");
    }
}

/* With a title, they are folded away under it. */
static fsvg_status add_sections(const fsvg_size_view *view, fsvg_section_group group,
                                const char *title)
{
    fsvg_size_sections sections = {0};
    FSVG_TRY(fsvg_fill_size_sections(view, group, &sections));
    bool is_folded = title && sections.len > 0;
    if (is_folded)
        fsvg_document_add(view->document, FSVG_BLOCK_DETAILS, fsvg_str_of(title));
    for (size_t i = 0; i < sections.len; i++)
        fsvg_add_size_section(&sections.items[i], NULL);
    if (is_folded)
        fsvg_document_end(view->document);
    return FSVG_OK;
}

fsvg_status fsvg_write_size_text(const fsvg_size_report *report, fsvg_arena *arena,
                                 fsvg_output *out)
{
    fsvg_document document = {.arena = arena};
    fsvg_size_view view = fsvg_view_sizes(report, &document, FSVG_TEXT, USUAL_ROWS, USUAL_ROWS);
    fsvg_size_stories stories;
    size_t told = report->top > 0 ? report->top : SIZE_MAX;
    add_heading(&view);
    FSVG_TRY(fsvg_tell_total(&view));
    fsvg_tell_left_out(&view);
    fsvg_tell_growth(&view);
    FSVG_TRY(fsvg_find_size_stories(&view, &stories));
    fsvg_tell_stories(&view, &stories, 0, told);
    fsvg_tell_untold(&view, &stories, told);
    FSVG_TRY(add_sections(&view, FSVG_SECTIONS_BUDGETS, NULL));
    FSVG_TRY(add_sections(&view, FSVG_SECTIONS_CHANGES, NULL));
    FSVG_TRY(add_sections(&view, FSVG_SECTIONS_BUILD, NULL));
    return fsvg_write_document(&document, FSVG_TEXT, out);
}

static fsvg_status add_reasons(const fsvg_size_view *view)
{
    fsvg_size_stories stories;
    size_t told = view->report->top > 0 ? view->report->top : FOLDED_STORIES;
    size_t open = FSVG_MIN(told, OPEN_STORIES);
    FSVG_TRY(fsvg_find_size_stories(view, &stories));
    FSVG_TRY(fsvg_tell_breaches(view, OPEN_BREACHES, &stories, open));
    if (view->comparison->has_baseline)
        fsvg_tell_growth(view);
    else
        FSVG_TRY(fsvg_tell_total(view));
    fsvg_tell_stories(view, &stories, 0, open);
    if (FSVG_MIN(stories.len, told) > open) {
        fsvg_document_add(view->document, FSVG_BLOCK_DETAILS, FSVG_STR("More changes"));
        fsvg_tell_stories(view, &stories, open, told);
        fsvg_document_end(view->document);
    }
    fsvg_tell_untold(view, &stories, told);
    return FSVG_OK;
}

/* With a baseline or a budget it is a comment on a pull request, which shows only the verdict and
 * its reasons until it is unfolded. */
fsvg_status fsvg_write_size_markdown(const fsvg_size_report *report, fsvg_arena *arena,
                                     fsvg_output *out)
{
    fsvg_document document = {.arena = arena};
    fsvg_size_view view = fsvg_view_sizes(report, &document, FSVG_MARKDOWN, USUAL_ROWS, USUAL_ROWS);
    bool is_comment = report->comparison.has_baseline || report->gates.budgets > 0;
    size_t notes = report->summary->bundle->notes.texts.len;
    add_heading(&view);
    FSVG_TRY(add_reasons(&view));
    fsvg_tell_left_out(&view);
    if (notes > 0) {
        fsvg_document_add(&document, is_comment ? FSVG_BLOCK_DETAILS : FSVG_BLOCK_SECTION,
                          fsvg_str_of(fsvg_count_text(notes, "warning").text));
        fsvg_tell_notes(&view, USUAL_ROWS);
        fsvg_document_end(&document);
    }
    FSVG_TRY(add_sections(&view, FSVG_SECTIONS_CHANGES, "The changes, in tables"));
    FSVG_TRY(add_sections(&view, FSVG_SECTIONS_BUILD, is_comment ? "The whole build" : NULL));
    return fsvg_write_document(&document, FSVG_MARKDOWN, out);
}
