/* The function table, or the table of changes, with the sandwiches of its first rows. */
#include "render/report/tabs.h"

#include "analyze/profile/sandwich.h"
#include "render/document/widgets.h"

enum {
    USUAL_ROWS = 150,
    FEWEST_ROWS = 5,
    HALF_FRAMES = 40,
    FEWEST_HALF_FRAMES = 4,
    HALF_ROWS = 14,
    SANDWICH_WIDTH = 600,
    FINEST_PART = 200,
};

static void put_place(const fsvg_tabs *tabs, uint32_t frame)
{
    fsvg_frame_text text = fsvg_frame_describe(tabs->summary->tree.frames, frame);
    fsvg_str place = fsvg_str_split_last(text.file.len ? text.file : text.module, '/').after;
    if (place.len == 0)
        return;
    fsvg_put(tabs->out, " <small>");
    fsvg_put_tab_name(tabs, place);
    if (text.file.len && text.line)
        fsvg_put_format(tabs->out, ":%u", text.line);
    fsvg_put(tabs->out, "</small>");
}

static void put_function_row(const fsvg_tabs *tabs, uint32_t index)
{
    const fsvg_tree *tree = &tabs->summary->tree;
    const fsvg_function *function = &tabs->summary->functions.items[index];
    fsvg_html_row(tabs->out);
    if (tree->before_total) {
        const fsvg_measure *measure = &tabs->summary->measure;
        fsvg_put_change_cell(tabs, function->before.self, function->cost.self);
        fsvg_html_number_cell(tabs->out,
                              fsvg_measure_text(measure, function->before.self, false).text);
        fsvg_html_number_cell(tabs->out,
                              fsvg_measure_text(measure, function->cost.self, false).text);
        fsvg_put_change_cell(tabs, function->before.total, function->cost.total);
    } else {
        fsvg_put_weight_cell(tabs, function->cost.self, tree->total[FSVG_ROOT]);
        fsvg_put_weight_cell(tabs, function->cost.total, tree->total[FSVG_ROOT]);
    }
    fsvg_html_name_cell(tabs->out, FSVG_STR(""));
    fsvg_put_function_link(tabs, index);
    put_place(tabs, function->frame);
}

static void put_function_table(const fsvg_tabs *tabs, size_t count)
{
    static const fsvg_html_column plain[] = {{"Self", true}, {"Total", true}, {"Function", false}};
    static const fsvg_html_column changes[] = {{"Self change", true},
                                               {"Self before", true},
                                               {"Self after", true},
                                               {"Total change", true},
                                               {"Function", false}};
    fsvg_html_card_begin(tabs->out, FSVG_STR(""), false);
    if (tabs->outline->profile->is_diff)
        fsvg_html_table_begin(tabs->out, "Changes", changes, FSVG_COUNT(changes));
    else
        fsvg_html_table_begin(tabs->out, "Functions", plain, FSVG_COUNT(plain));
    for (uint32_t i = 0; i < count; i++)
        put_function_row(tabs, i);
    fsvg_html_table_end(tabs->out);
    fsvg_html_card_end(tabs->out);
}

static fsvg_status put_halves(fsvg_tabs *tabs, fsvg_sandwich *sandwich)
{
    size_t frames = fsvg_tabs_budget(tabs, HALF_FRAMES, FEWEST_HALF_FRAMES), left_out = 0;
    fsvg_tab_graph graph = {
        .tree = &sandwich->callees,
        .callers = &sandwich->callers,
        .title = "Callers and callees",
        .layout = FSVG_LAYOUT_ICICLE,
        .frames = 2 * frames,
        .width = SANDWICH_WIDTH,
    };
    FSVG_TRY(fsvg_cut_rows(tabs, &sandwich->callers, FSVG_MIN(HALF_ROWS, frames - 1), &left_out));
    FSVG_TRY(fsvg_cut_rows(tabs, &sandwich->callees, FSVG_MIN(HALF_ROWS, frames - 1), &left_out));
    FSVG_TRY(fsvg_put_tab_graph(tabs, &graph, &left_out));
    fsvg_put_left_out(tabs, left_out, "or farthest frames");
    return FSVG_OK;
}

static fsvg_status put_sandwich(fsvg_tabs *tabs, uint32_t index, bool *chosen)
{
    const fsvg_summary *summary = tabs->summary;
    const fsvg_function *function = &summary->functions.items[index];
    for (size_t frame = 0; frame < summary->tree.frames->list.len; frame++)
        chosen[frame] = summary->functions.by_frame[frame] == index;
    int64_t least = FSVG_MAX(function->cost.total, function->before.total) / FINEST_PART;
    fsvg_sandwich sandwich;
    FSVG_TRY(fsvg_make_sandwich(&summary->tree, chosen, least, tabs->arena, &sandwich));
    fsvg_put_format(tabs->out, "<div id=\"function-%u\" class=\"pane%s\">", index,
                    index == tabs->outline->first_function ? " first" : "");
    fsvg_put(tabs->out, "<h3 class=\"caption\">");
    fsvg_put_tab_name(tabs, fsvg_function_label(function));
    fsvg_put(tabs->out, " <small>with its callers and callees</small></h3>\n");
    FSVG_TRY(put_halves(tabs, &sandwich));
    fsvg_put(tabs->out, "</div>\n");
    return FSVG_OK;
}

fsvg_status fsvg_put_functions_tab(fsvg_tabs *tabs)
{
    size_t all = tabs->summary->functions.len, top = tabs->outline->answer.top;
    size_t count = FSVG_MIN(all, fsvg_tabs_budget(tabs, top ? FSVG_MIN(top, all) : USUAL_ROWS,
                                                  top ? FSVG_MIN(top, FEWEST_ROWS) : FEWEST_ROWS));
    fsvg_put(tabs->out, "<div class=\"split\"><div>");
    put_function_table(tabs, count);
    fsvg_put_left_out(tabs, all - count, "functions");
    fsvg_put(tabs->out, "</div><div>\n");
    bool *chosen;
    FSVG_TRY(FSVG_ALLOC(tabs->arena, chosen, tabs->summary->tree.frames->list.len));
    for (size_t i = 0; i < tabs->sandwiches.len; i++)
        FSVG_TRY(put_sandwich(tabs, tabs->sandwiches.items[i], chosen));
    fsvg_put(tabs->out, "</div></div>\n");
    return FSVG_OK;
}
