/* The function table, or the table of changes, with the sandwiches of its first rows. */
#include "render/report/tabs.h"

#include "analyze/profile/sandwich.h"
#include "render/answer/tables.h"

enum {
    USUAL_ROWS = 150,
    FEWEST_ROWS = 5,
    HALF_FRAMES = 40,
    FEWEST_HALF_FRAMES = 4,
    HALF_ROWS = 14,
    SANDWICH_WIDTH = 600,
    FINEST_PART = 200,
};

static fsvg_status put_function_table(const fsvg_tabs *tabs, size_t count)
{
    fsvg_document document = fsvg_tab_document(tabs);
    fsvg_table table =
        fsvg_function_table(tabs->summary, tabs->plan->answer.order, count, tabs->arena);
    fsvg_link_functions(tabs, tabs->plan->answer.order, &table);
    fsvg_document_section(&document, NULL, "");
    fsvg_document_table(&document, &table);
    fsvg_document_end(&document);
    return fsvg_write_document(&document, FSVG_HTML, tabs->out);
}

static fsvg_status put_halves(fsvg_tabs *tabs, fsvg_sandwich *sandwich)
{
    size_t frames = fsvg_tabs_budget(tabs, HALF_FRAMES, FEWEST_HALF_FRAMES), left_out = 0;
    fsvg_tab_graph graph = {
        .tree = &sandwich->callees,
        .callers = &sandwich->callers,
        .title = fsvg_nouns_of(tabs->summary)->sandwich,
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
                    index == tabs->plan->first_function ? " first" : "");
    fsvg_put(tabs->out, "<h3 class=\"caption\">");
    fsvg_put_tab_name(tabs, fsvg_function_label(function));
    const fsvg_nouns *nouns = fsvg_nouns_of(tabs->summary);
    fsvg_put_format(tabs->out, " <small>with its %s and %s</small></h3>\n", nouns->callers,
                    nouns->callees);
    FSVG_TRY(put_halves(tabs, &sandwich));
    fsvg_put(tabs->out, "</div>\n");
    return FSVG_OK;
}

fsvg_status fsvg_put_functions_tab(fsvg_tabs *tabs)
{
    size_t all = tabs->summary->functions.len, top = tabs->plan->answer.top;
    size_t count = FSVG_MIN(all, fsvg_tabs_budget(tabs, top ? FSVG_MIN(top, all) : USUAL_ROWS,
                                                  top ? FSVG_MIN(top, FEWEST_ROWS) : FEWEST_ROWS));
    fsvg_put(tabs->out, "<div class=\"split\"><div>");
    FSVG_TRY(put_function_table(tabs, count));
    fsvg_put_left_out(tabs, all - count, fsvg_nouns_of(tabs->summary)->many);
    fsvg_put(tabs->out, "</div><div>\n");
    bool *chosen;
    FSVG_TRY(FSVG_ALLOC(tabs->arena, chosen, tabs->summary->tree.frames->list.len));
    for (size_t i = 0; i < tabs->sandwiches.len; i++)
        FSVG_TRY(put_sandwich(tabs, tabs->sandwiches.items[i], chosen));
    fsvg_put(tabs->out, "</div></div>\n");
    return FSVG_OK;
}
