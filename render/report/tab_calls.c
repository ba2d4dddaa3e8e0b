/* The call tree, as nested elements that open and close. */
#include "render/report/tabs.h"

#include "layout/visible.h"
#include "render/document/widgets.h"

enum {
    USUAL_CALLS = 400,
    FEWEST_CALLS = 8,
    DEEPEST_CALL = 200, /* browsers flatten elements nested past 512 */
    DEEPEST_INDENT = 40,
};

static void put_call_figures(const fsvg_tabs *tabs, uint32_t node)
{
    const fsvg_tree *tree = &tabs->summary->tree;
    fsvg_put(tabs->out, " <b>");
    fsvg_put_weight(tabs, tree->total[node], tree->total[FSVG_ROOT]);
    fsvg_put(tabs->out, "</b> <b>");
    if (tree->before_total)
        fsvg_put_change(tabs, tree->before_total[node], tree->total[node]);
    else
        fsvg_put_weight(tabs, tree->self[node], tree->total[FSVG_ROOT]);
    fsvg_put(tabs->out, "</b>");
}

/* Without styles nothing else indents a row. */
static void put_call(const fsvg_tabs *tabs, const fsvg_visible_node *call)
{
    const fsvg_tree *tree = &tabs->summary->tree;
    fsvg_str name = fsvg_name_unmarked(fsvg_frame_name(tree->frames, tree->frame[call->node]));
    fsvg_put(tabs->out, "<i class=\"bare\">");
    for (uint32_t level = 1; level < FSVG_MIN(call->depth, DEEPEST_INDENT); level++)
        fsvg_put(tabs->out, "\xE2\x80\x82"); /* an en space */
    fsvg_put(tabs->out, "</i>");
    fsvg_put_tab_name(tabs, name.len ? name : FSVG_STR("[unnamed]"));
    put_call_figures(tabs, call->node);
}

/* In a comparison, a call is as worth showing as its two sides together. */
static fsvg_status find_calls(const fsvg_tabs *tabs, fsvg_visible *calls)
{
    fsvg_tree ranked = tabs->summary->tree;
    if (ranked.before_total) {
        int64_t *both;
        FSVG_TRY(FSVG_ALLOC(tabs->arena, both, ranked.count));
        for (size_t node = 0; node < ranked.count; node++)
            both[node] = ranked.total[node] + ranked.before_total[node];
        ranked.total = both;
    }
    fsvg_visible_limits limits = {.max_nodes = fsvg_tabs_budget(tabs, USUAL_CALLS, FEWEST_CALLS)};
    limits.max_depth = (uint32_t)FSVG_MIN(limits.max_nodes - 1, DEEPEST_CALL);
    return fsvg_find_visible(&ranked, limits, FSVG_ORDER_WEIGHT, tabs->arena, calls);
}

fsvg_status fsvg_put_calls_tab(fsvg_tabs *tabs)
{
    fsvg_output *out = tabs->out;
    fsvg_visible calls;
    FSVG_TRY(find_calls(tabs, &calls));
    fsvg_put_format(out,
                    "<div class=\"card calls\" tabindex=\"0\" role=\"group\" aria-label=\"%s\">"
                    "<p class=\"head\">%s <b>%s</b> <b>%s</b></p>\n",
                    fsvg_nouns_of(tabs->summary)->tree, fsvg_wording_of(tabs->summary)->item,
                    tabs->plan->profile->is_diff ? "Total after" : "Total",
                    tabs->plan->profile->is_diff ? "Change" : "Self");
    for (uint32_t i = 1; i < calls.len; i++) {
        const fsvg_visible_node *call = &calls.items[i];
        bool is_leaf = call->end == i + 1, is_hottest = call->depth == i;
        fsvg_put(out, is_leaf      ? "<div>"
                      : is_hottest ? "<details open><summary>"
                                   : "<details><summary>");
        put_call(tabs, call);
        fsvg_put(out, is_leaf ? "</div>" : "</summary>");
        uint32_t next_depth = i + 1 < calls.len ? calls.items[i + 1].depth : 1;
        for (uint32_t depth = call->depth; depth > next_depth; depth--)
            fsvg_put(out, "</details>");
        fsvg_put_char(out, '\n');
    }
    fsvg_put(out, "</div>\n");
    fsvg_put_left_out(tabs, calls.left_out,
                      fsvg_wording_of(tabs->summary)->has_calls ? "or deepest calls"
                                                                : "or deepest rows");
    return FSVG_OK;
}
