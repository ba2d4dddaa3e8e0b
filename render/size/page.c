/* A size report as one HTML page with no script. */
#include "render/document/page.h"
#include "render/document/document.h"
#include "render/document/widgets.h"
#include "render/escape.h"
#include "render/size/map.h"
#include "render/size/sections.h"
#include "render/size/words.h"

extern const fsvg_str fsvg_template_size_size_css;

enum {
    MOST_ROUTE_MAPS = 50,
    OPEN_ROUTE_MAPS = 4,
    MOST_CELLS = 8000, /* on all the screens of a map that can be drilled into */
    MOST_ROWS = 2000,
    MOST_SOURCES = 30,
    OPEN_ROWS = 16, /* a longer table scrolls */
    MOST_NOTES = 50,
    LONGEST_UNBROKEN = 36, /* bytes in a cell */
    MAP_WIDTH = 1200,
};

typedef struct writer {
    const fsvg_size_report *report;
    const fsvg_size_summary *summary;
    const fsvg_size_page *page;
    fsvg_arena *arena;
    fsvg_output *out;
    fsvg_error *err;
    fsvg_size_section sections[FSVG_SECTION_KINDS];
    const fsvg_size_map *first_map;
} writer;

/* Down the page; the changes and the budgets come first, as they do in text. */
static const fsvg_section_kind section_order[FSVG_SECTION_KINDS] = {
    FSVG_SECTION_BUDGETS,        FSVG_SECTION_ROUTE_CHANGES,  FSVG_SECTION_PACKAGE_CHANGES,
    FSVG_SECTION_SOURCE_CHANGES, FSVG_SECTION_MODULE_CHANGES, FSVG_SECTION_ROUTES,
    FSVG_SECTION_PACKAGES,       FSVG_SECTION_DUPLICATES,     FSVG_SECTION_SOURCES,
    FSVG_SECTION_MODULES,        FSVG_SECTION_CONTENTS,       FSVG_SECTION_LAZY,
    FSVG_SECTION_UNUSED,
};

static size_t scaled(const writer *w, size_t usual, size_t least)
{
    return FSVG_MAX(usual * w->page->detail / 100, least);
}

typedef struct map_place {
    const char *id;
    fsvg_str name; /* of its root; empty for the report's */
    const char *title;
    size_t width, height;
} map_place;

static void put_legend(const writer *w, fsvg_legend legend)
{
    fsvg_html_share shares[16];
    size_t count = FSVG_MIN(legend.len, FSVG_COUNT(shares));
    for (size_t i = 0; i < count; i++)
        shares[i] =
            (fsvg_html_share){.name = legend.items[i].label, .color = legend.items[i].color};
    if (count > 1)
        fsvg_html_legend(w->out, shares, count);
}

static int64_t weight_of(const writer *w, fsvg_ids modules)
{
    int64_t weight = 0;
    for (size_t i = 0; i < modules.len; i++)
        weight += w->summary->bundle->modules.items[modules.items[i]].size.in[w->summary->metric];
    return weight;
}

static fsvg_status put_map(writer *w, fsvg_size_tree_plan plan, map_place place)
{
    if (weight_of(w, plan.modules) == 0)
        return FSVG_OK;
    fsvg_picture picture = *w->page->picture;
    if (picture.layout == FSVG_LAYOUT_DEFAULT || !plan.has_sources)
        picture.layout = FSVG_LAYOUT_TREEMAP;
    if (!picture.width || !plan.has_sources)
        picture.width = place.width;
    if (!picture.image_height || !plan.has_sources)
        picture.image_height = place.height;
    picture.title = place.title;
    picture.max_bytes = 0;

    fsvg_size_map *map;
    FSVG_TRY(FSVG_ALLOC(w->arena, map, 1));
    FSVG_TRY(fsvg_prepare_size_map(w->report, plan, &picture, w->arena, map));
    w->first_map = w->first_map ? w->first_map : map;
    map->captions = plan.has_sources ? map : w->first_map;
    fsvg_graph graph = map->graph;
    graph.is_bare = true;
    graph.id = place.id;
    graph.root_name = place.name.len > 0 ? place.name : graph.root_name;
    graph.flat_first_screen = plan.modules.len > 1;
    graph.max_cells = scaled(w, FSVG_MOST_MAP_CELLS, 3);
    graph.max_frames = scaled(w, MOST_CELLS, 0) * w->page->detail / 100 + graph.max_cells;
    graph.stylesheet = w->page->sheet;
    fsvg_put(w->out, "<div class=\"graph\">");
    FSVG_TRY(fsvg_write_graph(&graph, w->out, NULL, w->err));
    fsvg_put(w->out, "</div>\n");
    if (plan.has_sources)
        put_legend(w, plan.earlier_modules ? fsvg_change_legend() : graph.legend);
    return FSVG_OK;
}

static void put_stat(const writer *w, const char *label, int64_t bytes, const char *hint)
{
    fsvg_html_stat(w->out, label, fsvg_str_of(fsvg_size_text(bytes).text), fsvg_str_of(hint));
}

static void put_files_stat(const writer *w, const char *label, fsvg_ids modules)
{
    if (modules.len > 0)
        put_stat(w, label, weight_of(w, modules), fsvg_count_text(modules.len, "file").text);
}

static void put_stats(const writer *w)
{
    static const char *const labels[FSVG_SIZE_METRICS] = {"Total, raw", "Total, gzip",
                                                          "Total, brotli", "Total, memory"};
    const fsvg_size_summary *summary = w->summary;
    const fsvg_size_comparison *comparison = &w->report->comparison;
    fsvg_html_stats_begin(w->out);
    put_stat(w, labels[summary->metric], summary->total.in[summary->metric],
             summary->routes.len > 0 ? "loaded at start" : "");
    for (fsvg_size_metric metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        if (summary->has[metric] && metric != summary->metric)
            put_stat(w, labels[metric], summary->total.in[metric],
                     fsvg_count_text(summary->loaded.len, "file").text);
    if (w->report->has_baseline) {
        int64_t before = comparison->before->total.in[comparison->metric];
        int64_t after = summary->total.in[comparison->metric];
        fsvg_html_stat(w->out, "Since the baseline",
                       fsvg_str_of(fsvg_size_change_text(after - before).text),
                       fsvg_str_of(fsvg_growth_text(before, after).text));
    }
    if (summary->routes.len > 1)
        put_stat(w, "Heaviest route", summary->routes.items[0].size.in[summary->metric],
                 summary->routes.items[0].name.ptr);
    put_files_stat(w, "Lazy", summary->lazy);
    put_files_stat(w, "Unused", summary->unused);
    fsvg_html_stats_end(w->out);
}

static fsvg_status put_breaches(const writer *w)
{
    const fsvg_size_gates *gates = &w->report->gates;
    for (size_t i = 0; i < FSVG_MIN(gates->len, 5) && !gates->items[i].has_passed; i++) {
        fsvg_str text;
        FSVG_TRY(fsvg_describe_breach(w->report, &gates->items[i], w->arena, &text));
        fsvg_put(w->out, "<p class=\"note\"><b class=\"worse\">Over budget:</b> ");
        fsvg_put_xml(w->out, text);
        fsvg_put(w->out, "</p>\n");
    }
    return FSVG_OK;
}

static void put_notes(const writer *w)
{
    const fsvg_strs *notes = &w->summary->bundle->notes.texts;
    if (notes->len > 2)
        fsvg_put_format(w->out, "<details class=\"fold notes\"><summary>%s</summary>\n",
                        fsvg_count_text(notes->len, "warning").text);
    for (size_t i = 0; i < FSVG_MIN(notes->len, scaled(w, MOST_NOTES, 2)); i++)
        fsvg_html_note(w->out, notes->items[i]);
    if (notes->len > 2)
        fsvg_put(w->out, "</details>\n");
}

static void put_contents(const writer *w)
{
    fsvg_put(w->out, "<nav class=\"jump\" aria-label=\"Sections\">");
    for (size_t i = 0; i < FSVG_SECTION_KINDS; i++) {
        const fsvg_size_section *section = &w->sections[section_order[i]];
        if (section->rows > 0)
            fsvg_put_format(w->out, "<a href=\"#%s\">%s</a>\n", section->id, section->title);
    }
    fsvg_put(w->out, "</nav>\n");
}

static fsvg_status put_table(const writer *w, const fsvg_size_section *section)
{
    fsvg_document document = {.arena = w->arena};
    fsvg_document_table(&document, &section->table);
    if (section->left_out > 0)
        fsvg_document_print(&document, FSVG_BLOCK_CAPTION, "%s not shown.",
                            fsvg_count_text(section->left_out, "more row").text);
    return fsvg_write_document(&document, FSVG_HTML, w->out);
}

static fsvg_status put_route_maps(writer *w)
{
    const fsvg_size_summary *summary = w->summary;
    size_t count = FSVG_MIN(summary->routes.len, scaled(w, MOST_ROUTE_MAPS, 0));
    fsvg_put(w->out, "<div class=\"route-maps\">\n");
    for (size_t i = 0; i < count; i++) {
        const fsvg_route_summary *route = &summary->routes.items[i];
        fsvg_str id, title;
        FSVG_TRY(fsvg_arena_print(w->arena, &id, "route%zu-", i));
        FSVG_TRY(fsvg_arena_print(w->arena, &title, "The files of %s", route->name.ptr));
        fsvg_put_format(w->out, "<details class=\"fold\"%s><summary>",
                        i < OPEN_ROUTE_MAPS ? " open" : "");
        fsvg_put_xml(w->out, route->name);
        fsvg_put(w->out, "</summary>\n");
        fsvg_short_text files = fsvg_count_text(route->modules.len, "file");
        FSVG_TRY(put_map(
            w, (fsvg_size_tree_plan){.modules = route->modules},
            (map_place){id.ptr, fsvg_str_of(files.text), title.ptr, MAP_WIDTH / 2 - 20, 230}));
        fsvg_put(w->out, "</details>\n");
    }
    fsvg_put(w->out, "</div>\n");
    return FSVG_OK;
}

static fsvg_status put_section(writer *w, fsvg_section_kind kind)
{
    const fsvg_size_section *section = &w->sections[kind];
    if (section->rows == 0)
        return FSVG_OK;
    fsvg_put_format(w->out, "<section class=\"card%s\" id=\"%s\">\n<h2>%s</h2>\n",
                    section->rows > OPEN_ROWS ? " long" : "", section->id, section->title);
    if (section->caption)
        fsvg_html_element(w->out, "p", "class=\"muted\"", fsvg_str_of(section->caption));
    if (kind == FSVG_SECTION_LAZY)
        FSVG_TRY(put_map(w, (fsvg_size_tree_plan){.modules = w->summary->lazy, .has_sources = true},
                         (map_place){"lazy-", FSVG_STR("lazy"), "Lazy files", MAP_WIDTH, 300}));
    FSVG_TRY(put_table(w, section));
    if (kind == FSVG_SECTION_ROUTES)
        FSVG_TRY(put_route_maps(w));
    fsvg_put(w->out, "</section>\n");
    return FSVG_OK;
}

static fsvg_status put_body(writer *w)
{
    const fsvg_size_report *report = w->report;
    fsvg_size_tree_plan plan = {
        .modules = w->summary->loaded,
        .earlier_modules = report->has_baseline ? &report->comparison.before->loaded : NULL,
        .has_sources = true,
    };
    fsvg_put(w->out, "<div class=\"sizes\">\n");
    put_stats(w);
    FSVG_TRY(put_breaches(w));
    put_notes(w);
    put_contents(w);
    fsvg_put_format(
        w->out,
        "<section class=\"card\" id=\"map\">\n<h2>%s</h2>\n<p class=\"muted\">Areas are "
        "%s bytes%s. Point at a cell for its details, and click to look inside.</p>\n",
        w->summary->routes.len > 0 ? "Loaded at start" : "Map",
        fsvg_size_metric_name(report->comparison.metric),
        report->has_baseline ? ", before or after, whichever is more" : "");
    FSVG_TRY(put_map(w, plan, (map_place){"map-", {0}, "Modules by size", MAP_WIDTH, 480}));
    fsvg_put(w->out, "</section>\n");
    for (size_t i = 0; i < FSVG_SECTION_KINDS; i++)
        FSVG_TRY(put_section(w, section_order[i]));
    fsvg_put(w->out, "</div>\n");
    return FSVG_OK;
}

fsvg_status fsvg_write_size_page(const fsvg_size_report *report, const fsvg_size_page *page,
                                 fsvg_arena *arena, fsvg_output *out, fsvg_error *err)
{
    writer w = {report, report->summary, page, arena, out, err, {{0}}, NULL};
    for (int kind = 0; kind < FSVG_SECTION_KINDS; kind++) {
        bool is_sample = kind == FSVG_SECTION_SOURCES || kind == FSVG_SECTION_CONTENTS;
        size_t rows = scaled(&w, is_sample ? MOST_SOURCES : MOST_ROWS, 3);
        FSVG_TRY(fsvg_fill_size_section(report, kind, rows, true, arena, &w.sections[kind]));
    }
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
    FSVG_TRY(put_body(&w));
    fsvg_page_end(&shell);
    return FSVG_OK;
}
