/* The script-free layer of a report. */
#ifndef FSVG_RENDER_REPORT_TABS_H
#define FSVG_RENDER_REPORT_TABS_H

#include "render/report/parts.h"

/* The fields up to `err` must be set. */
fsvg_status fsvg_put_tabs(fsvg_tabs *tabs);

/* The contents of each tab. */
fsvg_status fsvg_put_summary_tab(fsvg_tabs *tabs);
fsvg_status fsvg_put_flame_tab(fsvg_tabs *tabs);
fsvg_status fsvg_put_sides_tab(fsvg_tabs *tabs);
fsvg_status fsvg_put_heat_tab(fsvg_tabs *tabs);
fsvg_status fsvg_put_time_tab(fsvg_tabs *tabs);
fsvg_status fsvg_put_calls_tab(fsvg_tabs *tabs);
fsvg_status fsvg_put_functions_tab(fsvg_tabs *tabs);
fsvg_status fsvg_put_source_tab(fsvg_tabs *tabs);
fsvg_status fsvg_put_treemap_tab(fsvg_tabs *tabs);

#endif
