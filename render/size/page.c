/* A size report as one HTML page with no script. */
#include "render/document/page.h"
#include "render/document/widgets.h"
#include "render/size/page_maps.h"
#include "render/size/sections.h"
#include "render/size/sentences.h"
#include "render/size/words.h"
#include "render/svg/graph.h"

extern const fsvg_str fsvg_template_size_size_css;

enum {
    MOST_ROWS = 2000,
    MOST_SOURCES = 30,
    MOST_STORIES = 50,
    MOST_BREACHES = 10,
    MOST_NOTES = 50,
    OPEN_NOTES = 2,
};

static fsvg_status name_row(const fsvg_size_view *view, const char *kind, size_t row,
                            const char **id)
{
    fsvg_str text = {0};
    if (row < view->rows)
        FSVG_TRY(fsvg_arena_print(view->document->arena, &text, "%s-%zu", kind, row + 1));
    *id = text.ptr;
    return FSVG_OK;
}

static fsvg_status name_modules(const fsvg_size_view *view, const char *kind, fsvg_ids modules)
{
    for (size_t i = 0; i < modules.len && !fsvg_is_one_file(view->summary); i++)
        FSVG_TRY(name_row(view, kind, i, &view->module_ids[modules.items[i]]));
    return FSVG_OK;
}

/* Rows are named before any is filled, since tables link both ways. */
static fsvg_status name_rows(fsvg_size_view *view)
{
    const fsvg_size_summary *summary = view->summary;
    fsvg_arena *arena = view->document->arena;
    FSVG_TRY(FSVG_ALLOC(arena, view->route_ids, summary->routes.len));
    FSVG_TRY(FSVG_ALLOC(arena, view->entry_ids, summary->entries.len));
    FSVG_TRY(FSVG_ALLOC(arena, view->module_ids, summary->bundle->modules.len));
    FSVG_TRY(FSVG_ALLOC(arena, view->package_ids, summary->packages.len));
    for (size_t i = 0; i < summary->routes.len; i++)
        FSVG_TRY(name_row(view, "route", i, &view->route_ids[summary->routes.items[i].id]));
    for (size_t i = 0; i < summary->entries.len; i++)
        FSVG_TRY(name_row(view, "entry", i, &view->entry_ids[summary->entries.items[i].id]));
    for (size_t i = 0; i < summary->packages.len; i++)
        FSVG_TRY(name_row(view, "package", i, &view->package_ids[i]));
    FSVG_TRY(name_modules(view, "module", summary->loaded));
    FSVG_TRY(name_modules(view, "lazy-file", summary->lazy));
    return name_modules(view, "unused-file", summary->unused);
}

static void put_stat(const fsvg_size_view *view, fsvg_output *out, const char *label, int64_t bytes,
                     const char *hint)
{
    fsvg_html_stat(out, label, fsvg_str_of(fsvg_size_text(view->summary, bytes).text),
                   fsvg_str_of(hint));
}

static void put_metric_stat(const fsvg_size_view *view, fsvg_output *out, const char *name,
                            const fsvg_sizes *size, fsvg_size_metric metric, const char *hint)
{
    fsvg_str label;
    if (fsvg_arena_print(view->document->arena, &label, "%s, %s", name,
                         fsvg_size_metric_name(metric)) == FSVG_OK)
        put_stat(view, out, label.ptr, size->in[metric], hint);
    else
        view->document->status = FSVG_ERR_MEMORY;
}

static void add_stats(const fsvg_size_view *view)
{
    const fsvg_size_summary *summary = view->summary;
    fsvg_output out = fsvg_output_to_memory(view->document->arena);
    fsvg_html_stats_begin(&out);
    put_metric_stat(view, &out, "Total", &summary->total, summary->metric,
                    summary->routes.len > 0 ? "loaded at start" : "");
    if (summary->lazy.len > 0)
        put_metric_stat(view, &out, "All", &summary->all, summary->metric, "with lazy files");
    for (fsvg_size_metric metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        if (summary->has[metric] && metric != summary->metric)
            put_metric_stat(view, &out, "Total", &summary->total, metric,
                            fsvg_count_text(summary->loaded.len, "file").text);
    if (summary->debug_bytes > 0)
        put_stat(view, &out, "Without debug sections",
                 summary->total.in[FSVG_SIZE_RAW] - summary->debug_bytes, "raw");
    if (summary->packed_bytes > 0)
        put_stat(view, &out, "Packed", summary->packed_bytes, "the archive itself");
    if (summary->routes.len > 1)
        put_stat(view, &out, "Heaviest route", summary->routes.items[0].size.in[summary->metric],
                 summary->routes.items[0].name.ptr);
    if (summary->assets.len > 0)
        put_stat(view, &out, "Assets", summary->asset_bytes, "images and fonts");
    if (summary->unused.len > 0)
        put_stat(view, &out, "Unused", summary->unused_size.in[summary->metric],
                 fsvg_count_text(summary->unused.len, "file").text);
    fsvg_html_stats_end(&out);
    fsvg_document_figure(view->document, &out);
}

static fsvg_status add_verdict(const fsvg_size_view *view, const fsvg_size_page *page)
{
    size_t told = view->report->top > 0 ? view->report->top : fsvg_scaled(page, MOST_STORIES, 1);
    fsvg_size_stories stories;
    if (view->report->gates.budgets == 0 && !view->comparison->has_baseline)
        return FSVG_OK;
    fsvg_document_section(view->document, "verdict",
                          view->report->gates.budgets > 0 ? "This build " : "What changed");
    if (view->report->gates.budgets > 0)
        fsvg_tell_verdict(view);
    FSVG_TRY(fsvg_find_size_stories(view, &stories));
    FSVG_TRY(fsvg_tell_breaches(view, fsvg_scaled(page, MOST_BREACHES, 1), &stories, told));
    fsvg_tell_growth(view);
    fsvg_tell_stories(view, &stories, 0, told);
    fsvg_tell_untold(view, &stories, told);
    fsvg_document_end(view->document);
    return FSVG_OK;
}

static void add_notes(const fsvg_size_view *view, const fsvg_size_page *page)
{
    size_t count = view->summary->bundle->notes.texts.len;
    if (count > OPEN_NOTES) {
        fsvg_document_add(view->document, FSVG_BLOCK_DETAILS,
                          fsvg_str_of(fsvg_count_text(count, "warning").text));
        fsvg_document_set_id(view->document, "warnings");
    }
    fsvg_tell_notes(view, fsvg_scaled(page, MOST_NOTES, OPEN_NOTES));
    if (count > OPEN_NOTES)
        fsvg_document_end(view->document);
}

static bool precedes_route_maps(const fsvg_size_section *section)
{
    return strcmp(section->id, section->view->summary->entries.len > 0 ? "entries" : "routes") == 0;
}

static void add_contents(const fsvg_page_maps *maps)
{
    fsvg_output out = fsvg_output_to_memory(maps->view->document->arena);
    fsvg_put(&out, "<nav class=\"jump\" aria-label=\"Sections\">");
    for (size_t i = 0; i < maps->sections->len; i++) {
        const fsvg_size_section *section = &maps->sections->items[i];
        fsvg_put_format(&out, "<a href=\"#%s\">%s</a>\n", section->id, section->title);
        if (precedes_route_maps(section) && fsvg_route_maps_title(maps))
            fsvg_put_format(&out, "<a href=\"#route-maps\">%s</a>\n", fsvg_route_maps_title(maps));
    }
    fsvg_put(&out, "</nav>\n");
    fsvg_document_figure(maps->view->document, &out);
}

static fsvg_status add_body(fsvg_size_view *view, const fsvg_size_page *page, fsvg_error *err)
{
    fsvg_size_sections sections = {0};
    fsvg_page_maps maps = {.view = view, .page = page, .sections = &sections, .err = err};
    FSVG_TRY(name_rows(view));
    FSVG_TRY(fsvg_choose_route_maps(&maps));
    for (fsvg_section_group group = 0; group <= FSVG_SECTIONS_BUILD; group++)
        FSVG_TRY(fsvg_fill_size_sections(view, group, &sections));
    add_stats(view);
    FSVG_TRY(add_verdict(view, page));
    add_notes(view, page);
    add_contents(&maps);
    FSVG_TRY(fsvg_add_first_map(&maps));
    for (size_t i = 0; i < sections.len; i++) {
        fsvg_output figure = fsvg_output_to_memory(view->document->arena);
        bool is_lazy = strcmp(sections.items[i].id, "lazy") == 0;
        if (is_lazy)
            FSVG_TRY(fsvg_put_lazy_map(&maps, &figure));
        fsvg_add_size_section(&sections.items[i], is_lazy ? &figure : NULL);
        if (precedes_route_maps(&sections.items[i]))
            FSVG_TRY(fsvg_add_route_maps(&maps));
    }
    return FSVG_OK;
}

fsvg_status fsvg_write_size_page(const fsvg_size_report *report, const fsvg_size_page *page,
                                 fsvg_arena *arena, fsvg_output *out, fsvg_error *err)
{
    fsvg_document document = {.arena = arena, .is_whole_page = true};
    fsvg_size_view view =
        fsvg_view_sizes(report, &document, FSVG_HTML, fsvg_scaled(page, MOST_ROWS, 3),
                        fsvg_scaled(page, MOST_SOURCES, 3));
    fsvg_output graph_style = fsvg_output_to_memory(arena);
    fsvg_str styles[] = {{0}, fsvg_template_size_size_css};
    fsvg_put_graph_style(&graph_style);
    FSVG_TRY(fsvg_output_text(&graph_style, &styles[0]));
    fsvg_page shell = {
        .out = out,
        .picture = page->picture,
        .kind = "size report",
        .title = fsvg_str_of(page->picture->title),
        .subtitle = fsvg_str_of(page->picture->subtitle),
        .styles = styles,
        .style_count = FSVG_COUNT(styles),
        .sheet = page->sheet,
        .sheet_url = page->sheet_url,
    };
    if (!page->picture->title)
        FSVG_TRY(fsvg_arena_print(arena, &shell.title, "Size of %s", report->name.ptr));
    if (!page->picture->subtitle)
        FSVG_TRY(fsvg_describe_total(report->summary, arena, &shell.subtitle));
    fsvg_page_begin(&shell);
    FSVG_TRY(add_body(&view, page, err));
    fsvg_put(out, "<div class=\"sizes\">\n");
    FSVG_TRY(fsvg_write_document(&document, FSVG_HTML, out));
    fsvg_put(out, "</div>\n");
    fsvg_page_end(&shell);
    return FSVG_OK;
}
