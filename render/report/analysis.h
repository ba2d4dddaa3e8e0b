/* What a report's script is handed beside the profile: all that does not depend on the reader's
 * choices, and the constants of the rest. templates/report/report.js describes the fields. */
#ifndef FSVG_RENDER_REPORT_ANALYSIS_H
#define FSVG_RENDER_REPORT_ANALYSIS_H

#include "analyze/profile/thin.h"
#include "render/report/plan.h"

/* As JSON, to an output in memory. `thinned` is what stands in for the plan's profile, or NULL. */
fsvg_status fsvg_write_analysis(const fsvg_report_plan *plan, const fsvg_thinned *thinned,
                                fsvg_output *out);

#endif
