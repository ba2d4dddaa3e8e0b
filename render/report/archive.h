/* The data blocks of a report: its profile, which read/profile/report.c reads back, and the
 * analysis that its script is handed. */
#ifndef FSVG_RENDER_REPORT_ARCHIVE_H
#define FSVG_RENDER_REPORT_ARCHIVE_H

#include "analyze/profile/thin.h"
#include "render/report/plan.h"

/* Each gives a whole element, which lives as long as `arena`. */
fsvg_status fsvg_pack_profile(const fsvg_profile *profile, fsvg_arena *arena, fsvg_str *block);
/* `thinned` is what was packed in place of the plan's profile, or NULL. */
fsvg_status fsvg_pack_analysis(const fsvg_report_plan *plan, const fsvg_thinned *thinned,
                               fsvg_arena *arena, fsvg_str *block);

#endif
