#include "render/report/modules.h"

/* clang-format off */
#define MODULES(X) \
    X(dom) X(quantity) X(decode) X(tree) X(branch) X(chart) X(clock) X(time_chart) X(report) \
    X(filter) X(samples) X(noise) X(reshape) X(slice) X(activity) X(emptiness) X(search) X(state) \
    X(labels) X(legends) X(paint) X(viewport) X(gestures) X(graph) X(graph_keys) X(minimap) \
    X(heat_map) X(inspector) X(menu) X(grid) X(cells) X(view_graphs) X(view_heat) X(view_time) \
    X(view_calls) X(view_functions) X(squarify) X(view_treemap) X(view_summary) \
    X(line_costs) X(view_source) X(range) X(trail) X(toolbar) X(help) X(keys) X(app) X(main)
/* clang-format on */

#define DECLARE(name) extern const fsvg_str fsvg_template_report_##name##_js;
#define ADDRESS(name) &fsvg_template_report_##name##_js,

MODULES(DECLARE)

fsvg_status fsvg_report_modules(fsvg_arena *arena, fsvg_strs *modules)
{
    static const fsvg_str *const all[] = {MODULES(ADDRESS)};
    for (size_t i = 0; i < FSVG_COUNT(all); i++)
        FSVG_TRY(FSVG_PUSH(arena, *modules, *all[i]));
    return FSVG_OK;
}
