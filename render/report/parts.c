#include "render/report/parts.h"

#include "base/utf8.h"
#include "model/quantity.h"
#include "render/document/widgets.h"
#include "render/escape.h"

enum {
    LONGEST_NAME = 300,
    /* A graph of long names gets fewer frames, so that a budget of frames is one of bytes too. */
    BYTES_PER_FRAME = 260,
    BYTES_PER_GRAPH = 600,
    TREEMAP_PIXELS = 640,
};

size_t fsvg_tabs_budget(const fsvg_tabs *tabs, size_t usual, size_t least)
{
    return FSVG_MAX((size_t)((double)usual * tabs->detail), least);
}

static fsvg_status cut_side(const fsvg_tabs *tabs, const uint32_t *depth, size_t count, size_t rows,
                            const int64_t **self, const int64_t **total)
{
    int64_t *cut_self, *cut_total;
    FSVG_TRY(FSVG_ALLOC(tabs->arena, cut_self, count));
    FSVG_TRY(FSVG_ALLOC(tabs->arena, cut_total, count));
    for (size_t node = 0; node < count; node++) {
        cut_total[node] = depth[node] <= rows ? (*total)[node] : 0;
        cut_self[node] = depth[node] < rows ? (*self)[node] : cut_total[node];
    }
    *self = cut_self;
    *total = cut_total;
    return FSVG_OK;
}

fsvg_status fsvg_cut_rows(const fsvg_tabs *tabs, fsvg_tree *tree, size_t rows, size_t *left_out)
{
    uint32_t *depth;
    size_t deeper = 0;
    FSVG_TRY(FSVG_ALLOC(tabs->arena, depth, tree->count));
    for (size_t node = 1; node < tree->count; node++) {
        depth[node] = depth[tree->parent[node]] + 1;
        deeper += depth[node] > rows &&
                  (tree->total[node] > 0 || (tree->before_total && tree->before_total[node] > 0));
    }
    if (deeper == 0)
        return FSVG_OK;
    *left_out += deeper;
    if (tree->before_total)
        FSVG_TRY(cut_side(tabs, depth, tree->count, rows, &tree->before_self, &tree->before_total));
    return cut_side(tabs, depth, tree->count, rows, &tree->self, &tree->total);
}

typedef struct graph_context {
    const fsvg_tabs *tabs;
    const fsvg_tab_graph *graph;
} graph_context;

static fsvg_color fill_by_frame(void *context, const fsvg_tree *tree, uint32_t node)
{
    const graph_context *about = context;
    const fsvg_color *colors = about->graph->colors;
    return (colors ? colors : about->tabs->plan->frame_colors)[tree->frame[node]];
}

static fsvg_short_text amount_text(void *context, int64_t weight)
{
    const graph_context *about = context;
    return fsvg_measure_text(&about->tabs->summary->measure, weight, true);
}

/* For a graph whose width is not the whole that its shares are of. */
static void put_tooltip(void *context, const fsvg_tree *tree, uint32_t node, fsvg_output *text)
{
    const fsvg_tab_graph *graph = ((const graph_context *)context)->graph;
    fsvg_str name = fsvg_name_unmarked(fsvg_frame_name(tree->frames, tree->frame[node]));
    fsvg_put_str(text, node == FSVG_ROOT ? graph->root_name : name);
    fsvg_put_format(text, " (%s, %s%%)", amount_text(context, tree->total[node]).text,
                    fsvg_percent_text(tree->total[node], graph->hundred_percent, 2).text);
}

/* Memory outputs only: this takes back what it wrote to try again with fewer frames. */
static fsvg_status put_within_bytes(const fsvg_tabs *tabs, fsvg_graph *graph,
                                    fsvg_graph_result *result)
{
    size_t most = BYTES_PER_GRAPH + BYTES_PER_FRAME * graph->max_frames;
    size_t start = tabs->out->pending.len, sheet_start = tabs->sheet ? tabs->sheet->pending.len : 0;
    for (;;) {
        FSVG_TRY(fsvg_write_graph(graph, tabs->out, result, tabs->err));
        size_t size = tabs->out->pending.len - start;
        if (size <= most || graph->max_frames == 1)
            return FSVG_OK;
        double share = 0.9 * (double)most / (double)size;
        graph->max_frames = FSVG_MAX((size_t)((double)graph->max_frames * share), 1);
        tabs->out->pending.len = start;
        if (tabs->sheet)
            tabs->sheet->pending.len = sheet_start;
    }
}

fsvg_status fsvg_put_tab_graph(fsvg_tabs *tabs, const fsvg_tab_graph *graph, size_t *left_out)
{
    const fsvg_picture *asked = tabs->plan->picture;
    fsvg_picture picture = {
        .layout = graph->layout,
        .order = FSVG_ORDER_WEIGHT,
        .title = graph->title,
        .width = graph->width,
        .row_height = fsvg_report_row_height(asked),
        .negate = asked->negate,
        .image_height = asked->image_height || graph->layout != FSVG_LAYOUT_TREEMAP
                            ? asked->image_height
                            : TREEMAP_PIXELS,
        .min_width = asked->min_width,
        .total = {graph->fills_width, graph->tree->scale},
        .is_fragment = true,
    };
    graph_context context = {tabs, graph};
    fsvg_str id;
    FSVG_TRY(fsvg_arena_print(tabs->arena, &id, "g%zu-", tabs->graph_count++));
    fsvg_graph drawn = {
        .tree = graph->tree,
        .callers = graph->callers,
        .activity = graph->layout == FSVG_LAYOUT_HEAT_MAP ? &tabs->plan->activity : NULL,
        .picture = &picture,
        .is_bare = true,
        .id = id.ptr,
        .max_frames = graph->frames,
        .noise = fsvg_verdict_noise(tabs->plan->answer.verdict),
        .root_name = graph->root_name,
        .hooks = {.context = &context,
                  .fill = graph->tree->before_total ? NULL : fill_by_frame,
                  .tooltip = graph->fills_width ? put_tooltip : NULL,
                  .quantity = amount_text},
        .stylesheet = tabs->sheet,
    };
    fsvg_graph_result result;
    fsvg_put_format(tabs->out, "<div class=\"graph%s\">",
                    graph->layout == FSVG_LAYOUT_FLAME ? " rooted" : "");
    FSVG_TRY(put_within_bytes(tabs, &drawn, &result));
    if (graph->opening_row > 0)
        fsvg_put_format(tabs->out,
                        "<i class=\"opening\"><svg width=\"0\" height=\"%zu\" "
                        "aria-hidden=\"true\"></svg><b></b></i>",
                        graph->opening_row * picture.row_height);
    fsvg_put(tabs->out, "</div>\n");
    *left_out += result.left_out;
    return FSVG_OK;
}

void fsvg_put_tab_legend(const fsvg_tabs *tabs, fsvg_tab_legend kind)
{
    bool of_changes = kind != FSVG_LEGEND_COLORS;
    fsvg_legend legend = of_changes ? tabs->plan->change_legend : tabs->plan->legend;
    if (kind == FSVG_LEGEND_SELF_CHANGE)
        legend.title = FSVG_SELF_CHANGE_TITLE;
    fsvg_output *out = tabs->out;
    fsvg_put_format(out, "<p class=\"legend%s\" data-legend=\"%s\">",
                    !of_changes && tabs->plan->is_by_package ? " packages" : "",
                    of_changes ? "change" : "colors");
    fsvg_html_element(out, "small", NULL,
                      fsvg_str_of(legend.len ? legend.title : "Colours only tell names apart"));
    for (size_t i = 0; i < legend.len; i++) {
        bool is_noise =
            of_changes && i == legend.len / 2 && fsvg_verdict_noise(tabs->plan->answer.verdict);
        fsvg_put(out, "\n<span>");
        fsvg_html_swatch(out, legend.items[i].color);
        fsvg_put_tab_name(tabs, is_noise ? FSVG_STR(FSVG_NOISE_LABEL) : legend.items[i].label);
        fsvg_put(out, "</span>");
    }
    fsvg_put(out, "</p>\n");
}

void fsvg_put_left_out(const fsvg_tabs *tabs, size_t count, const char *what)
{
    if (count == 0)
        return;
    fsvg_put_format(tabs->out,
                    "<p class=\"aside\">Left out to keep this page small: %s of the lightest %s.%s"
                    "</p>\n",
                    fsvg_decimal_grouped((fsvg_decimal){(int64_t)count, 0}).text, what,
                    tabs->plan->picture->no_javascript ? "" : " Allow scripts to see more.");
}

fsvg_document fsvg_tab_document(const fsvg_tabs *tabs)
{
    return (fsvg_document){tabs->arena, .longest_cell = fsvg_tabs_budget(tabs, LONGEST_NAME, 80)};
}

void fsvg_put_tab_name(const fsvg_tabs *tabs, fsvg_str name)
{
    fsvg_str shown = fsvg_utf8_head(name, fsvg_tab_document(tabs).longest_cell);
    fsvg_put_xml(tabs->out, shown);
    fsvg_put(tabs->out, shown.len < name.len ? "…" : "");
}

bool fsvg_has_sandwich(const fsvg_tabs *tabs, uint32_t function)
{
    for (size_t i = 0; i < tabs->sandwiches.len; i++)
        if (tabs->sandwiches.items[i] == function)
            return true;
    return false;
}

void fsvg_link_functions(const fsvg_tabs *tabs, const uint32_t *order, fsvg_table *table)
{
    for (uint32_t row = 0; row < fsvg_table_rows(table); row++) {
        uint32_t i = order ? order[row] : row;
        fsvg_table_cell *cell = fsvg_table_name(table, row);
        fsvg_str link = {0};
        cell->swatch = tabs->plan->frame_colors[tabs->summary->functions.items[i].frame];
        if (fsvg_has_sandwich(tabs, i) && table->status == FSVG_OK)
            table->status = fsvg_arena_print(tabs->arena, &link, "function-%u", i);
        cell->link = link.ptr;
    }
}

void fsvg_put_weight(const fsvg_tabs *tabs, int64_t weight, int64_t whole)
{
    if (weight == 0) {
        fsvg_put(tabs->out, "–");
        return;
    }
    fsvg_put_xml(tabs->out,
                 fsvg_str_of(fsvg_measure_text(&tabs->summary->measure, weight, false).text));
    fsvg_put_format(tabs->out, " <small>%s%%</small>", fsvg_percent_text(weight, whole, 1).text);
}

void fsvg_put_change(const fsvg_tabs *tabs, int64_t before, int64_t after)
{
    if (before == after) {
        fsvg_put(tabs->out, "–");
        return;
    }
    fsvg_short_text change = fsvg_measure_change(&tabs->summary->measure, after - before, false);
    fsvg_html_element(tabs->out, "span", after > before ? "class=\"worse\"" : "class=\"better\"",
                      fsvg_str_of(change.text));
    fsvg_put_format(tabs->out, " <small>%s</small>",
                    after == 0 ? "removed" : fsvg_percent_change(after - before, before).text);
}
