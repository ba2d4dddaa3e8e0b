/* The lines of the hottest functions, shaded by their weight. templates/report/view-source.js keeps
 * these rows and weighs them again, so each says where it is. */
#include "render/report/tabs.h"

#include "render/escape.h"

static void put_figures(const fsvg_tabs *tabs, fsvg_cost cost)
{
    const int64_t weights[] = {cost.self, cost.total};
    for (size_t i = 0; i < FSVG_COUNT(weights); i++) {
        fsvg_put(tabs->out, "<td align=\"right\" nowrap>");
        if (weights[i] > 0)
            fsvg_put_weight(tabs, weights[i], tabs->summary->tree.total[FSVG_ROOT]);
    }
}

static void put_index(const fsvg_tabs *tabs, fsvg_ids shown)
{
    fsvg_put(tabs->out, "<div class=\"card\"><div class=\"table\" tabindex=\"0\" role=\"group\" "
                        "aria-label=\"Functions with lines\"><table cellpadding=\"4\"><thead><tr>"
                        "<th align=\"right\">Self<th align=\"right\">Total<th align=\"left\">"
                        "Function</thead><tbody>");
    for (size_t i = 0; i < shown.len; i++) {
        const fsvg_function *function = &tabs->summary->functions.items[shown.items[i]];
        fsvg_put(tabs->out, "\n<tr>");
        put_figures(tabs, function->cost);
        fsvg_put_format(tabs->out, "<td class=\"name\"><a href=\"#source-%u\">", shown.items[i]);
        fsvg_put_tab_name(tabs, fsvg_function_label(function));
        fsvg_put(tabs->out, "</a>");
    }
    fsvg_put(tabs->out, "\n</tbody></table></div></div>\n");
}

static int64_t heaviest_line(const fsvg_annotation *annotation)
{
    int64_t most = 0;
    for (size_t i = 0; i < annotation->listings.len; i++) {
        const fsvg_listing *listing = &annotation->listings.items[i];
        for (size_t k = 0; k < listing->lines.len; k++)
            most = FSVG_MAX(most, listing->lines.items[k].cost.total);
    }
    return most;
}

static void put_line(const fsvg_tabs *tabs, uint32_t file, const fsvg_listed_line *row,
                     int64_t most)
{
    fsvg_put_format(tabs->out, "\n<tr data-at=\"%u:%u\"", file, row->line);
    if (row->cost.total > 0)
        fsvg_put_format(
            tabs->out, " class=\"shade-%d\"",
            1 + (int)((FSVG_LINE_SHADES - 1) * ((double)row->cost.total / (double)most)));
    fsvg_put_char(tabs->out, '>');
    put_figures(tabs, row->cost);
    fsvg_put_format(tabs->out, "<td align=\"right\">%u<td><pre>", row->line);
    fsvg_put_xml(tabs->out, row->text);
    fsvg_put(tabs->out, "</pre>");
}

static void put_listing(const fsvg_tabs *tabs, uint32_t function, const fsvg_listing *listing,
                        int64_t most)
{
    fsvg_str file = fsvg_listing_file(tabs->summary, function, listing);
    if (file.len > 0) {
        fsvg_put(tabs->out, "\n<tr class=\"file\"><td colspan=\"4\">");
        fsvg_put(tabs->out, fsvg_listing_is_elsewhere(tabs->summary, function, listing)
                                ? "Inlined from "
                                : "");
        fsvg_put_tab_name(tabs, file);
    }
    for (size_t i = 0; i < listing->lines.len; i++) {
        const fsvg_listed_line *row = &listing->lines.items[i];
        if (listing->has_source && i > 0 && row->line > row[-1].line + 1)
            fsvg_put(tabs->out, "\n<tr class=\"gap\"><td><td><td align=\"right\">⋮<td>");
        put_line(tabs, listing->file, row, most);
    }
}

static void put_pane(const fsvg_tabs *tabs, uint32_t row, bool is_first)
{
    const fsvg_function *function = &tabs->summary->functions.items[row];
    const fsvg_annotation *annotation = &tabs->plan->answer.lines.by_function[row];
    fsvg_output *out = tabs->out;
    fsvg_put_format(out,
                    "<div id=\"source-%u\" class=\"pane listing%s\" data-state=\"function=%u\">"
                    "<h3 class=\"caption\">",
                    row, is_first ? " first" : "", function->frame);
    fsvg_put_tab_name(tabs, fsvg_function_label(function));
    fsvg_put(out, " <small>by line</small></h3>\n<div class=\"card\"><div class=\"table\" "
                  "tabindex=\"0\" role=\"group\" aria-label=\"Lines\"><table><thead><tr>"
                  "<th align=\"right\">Self<th align=\"right\">Total<th align=\"right\">Line"
                  "<th align=\"left\">Source</thead><tbody>");
    int64_t most = heaviest_line(annotation);
    for (size_t i = 0; i < annotation->listings.len; i++)
        put_listing(tabs, row, &annotation->listings.items[i], most);
    fsvg_put_format(out, "\n<tr class=\"unplaced\"%s>",
                    annotation->unplaced.total > 0 ? "" : " hidden");
    put_figures(tabs, annotation->unplaced);
    fsvg_put(out,
             "<td><td>The profile gives no line for this.\n</tbody></table></div></div></div>\n");
}

fsvg_status fsvg_put_source_tab(fsvg_tabs *tabs)
{
    const fsvg_annotations *lines = &tabs->plan->answer.lines;
    fsvg_ids shown = lines->shown;
    shown.len = fsvg_tabs_budget(tabs, shown.len, 1);
    fsvg_put(tabs->out, "<div class=\"split sources\"><div>");
    put_index(tabs, shown);
    fsvg_put_left_out(tabs, lines->shown.len - shown.len + lines->left_out, "functions");
    fsvg_put(tabs->out, "</div><div>\n");
    for (size_t i = 0; i < shown.len; i++)
        put_pane(tabs, shown.items[i], i == 0);
    fsvg_put(tabs->out, "</div></div>\n");
    return FSVG_OK;
}
