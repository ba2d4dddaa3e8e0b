#include "render/report/tabs.h"

static fsvg_status add_sandwich(fsvg_tabs *tabs, uint32_t function)
{
    if (function == FSVG_NONE || fsvg_has_sandwich(tabs, function))
        return FSVG_OK;
    return FSVG_PUSH(tabs->arena, tabs->sandwiches, function);
}

/* The evidence of the findings comes before the top of the table. */
static fsvg_status choose_sandwiches(fsvg_tabs *tabs)
{
    const fsvg_findings *findings = &tabs->plan->answer.findings;
    size_t most = fsvg_tabs_budget(tabs, FSVG_MOST_SANDWICHES, 1);
    FSVG_TRY(add_sandwich(tabs, tabs->plan->first_function));
    for (size_t i = 0; i < findings->len && tabs->sandwiches.len < most; i++)
        FSVG_TRY(add_sandwich(tabs, findings->items[i].function));
    for (uint32_t i = 0; i < tabs->summary->functions.len && tabs->sandwiches.len < most; i++)
        FSVG_TRY(add_sandwich(tabs, i));
    return FSVG_OK;
}

static fsvg_status put_extra_tab(fsvg_tabs *tabs)
{
    fsvg_put_str(tabs->out, tabs->plan->extra->html);
    return FSVG_OK;
}

fsvg_status fsvg_put_tabs(fsvg_tabs *tabs)
{
    static fsvg_status (*const put_view[FSVG_VIEW_COUNT])(fsvg_tabs *) = {
        [FSVG_VIEW_EXTRA] = put_extra_tab,        [FSVG_VIEW_SUMMARY] = fsvg_put_summary_tab,
        [FSVG_VIEW_FLAME] = fsvg_put_flame_tab,   [FSVG_VIEW_SIDES] = fsvg_put_sides_tab,
        [FSVG_VIEW_HEAT] = fsvg_put_heat_tab,     [FSVG_VIEW_TIME] = fsvg_put_time_tab,
        [FSVG_VIEW_CALLS] = fsvg_put_calls_tab,   [FSVG_VIEW_FUNCTIONS] = fsvg_put_functions_tab,
        [FSVG_VIEW_SOURCE] = fsvg_put_source_tab, [FSVG_VIEW_TREEMAP] = fsvg_put_treemap_tab,
    };
    const fsvg_report_plan *plan = tabs->plan;
    fsvg_page page = {.out = tabs->out, .tabs = plan->tabs, .home = plan->home};
    FSVG_TRY(choose_sandwiches(tabs));
    for (size_t tab = 0; tab < plan->tab_count; tab++) {
        fsvg_page_tab_begin(&page, tab);
        FSVG_TRY(put_view[plan->views[tab]](tabs));
        fsvg_page_tab_end(&page);
    }
    return FSVG_OK;
}
