/* What a report shows, worked out once, however often its tabs are drawn to fit a size. */
#ifndef FSVG_RENDER_REPORT_PLAN_H
#define FSVG_RENDER_REPORT_PLAN_H

#include "analyze/profile/activity.h"
#include "analyze/profile/lanes.h"
#include "analyze/profile/packages.h"
#include "render/color/color.h"
#include "render/report/report.h"

typedef enum fsvg_view {
    FSVG_VIEW_EXTRA,
    FSVG_VIEW_SUMMARY,
    FSVG_VIEW_FLAME,
    FSVG_VIEW_SIDES,
    FSVG_VIEW_HEAT,
    FSVG_VIEW_TIME,
    FSVG_VIEW_CALLS,
    FSVG_VIEW_FUNCTIONS,
    FSVG_VIEW_SOURCE,
    FSVG_VIEW_TREEMAP,
    FSVG_VIEW_COUNT,
} fsvg_view;

enum {
    FSVG_MOST_SANDWICHES = 12,
    FSVG_SUMMARY_ROWS = 10,
    FSVG_SUMMARY_LABELS = 8,
    FSVG_LINE_SHADES = 5,
    /* A deep graph opens where its trunk forks: no callee there has this much of its caller. */
    FSVG_TRUNK_PERCENT = 75,
    FSVG_CONTEXT_ROWS = 2, /* of the trunk, that stay in view */
};

#define FSVG_SELF_CHANGE_TITLE "Change in self weight"

typedef struct fsvg_report_plan {
    const fsvg_profile *profile;
    const fsvg_picture *picture;
    const fsvg_report_extra *extra;
    const char *app;
    bool opens_on_lines;
    fsvg_answer answer;

    fsvg_str title, subtitle;
    fsvg_tab tabs[FSVG_VIEW_COUNT];
    fsvg_view views[FSVG_VIEW_COUNT]; /* by tab */
    size_t tab_count, home;

    const fsvg_color *frame_colors, *package_colors;
    fsvg_legend legend;        /* of `frame_colors`; empty when they mean nothing */
    fsvg_legend change_legend; /* from "removed" to "new" */
    bool is_by_package;

    fsvg_lanes lanes; /* none unless the order of the samples says something */
    fsvg_activity activity;
    fsvg_tree bottom_up;
    uint32_t first_function; /* whose sandwich is open at first, or FSVG_NONE */
} fsvg_report_plan;

/* Completes a plan whose `answer` is made. It borrows from `report` and `arena`. */
fsvg_status fsvg_plan_report(const fsvg_report *report, fsvg_arena *arena, fsvg_report_plan *plan,
                             fsvg_error *err);

/* The line under the heading while a metric is shown. */
fsvg_status fsvg_report_subtitle(const fsvg_report_plan *plan, uint32_t metric,
                                 const fsvg_measure *measure, fsvg_arena *arena,
                                 fsvg_str *subtitle);

static inline const char *fsvg_ranking_title(const fsvg_summary *summary)
{
    return summary->profile->is_diff ? "Largest changes in self"
                                     : fsvg_wording_of(summary)->ranking;
}

static inline size_t fsvg_report_row_height(const fsvg_picture *picture)
{
    return picture->row_height ? picture->row_height : 20;
}

#endif
