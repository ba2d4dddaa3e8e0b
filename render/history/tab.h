/* The History tab of a query's HTML report. */
#ifndef FSVG_RENDER_HISTORY_TAB_H
#define FSVG_RENDER_HISTORY_TAB_H

#include "analyze/trends/trends.h"
#include "render/history/changes.h"

typedef struct fsvg_history_view {
    const fsvg_trends *trends;
    const char *metric;
    fsvg_measure measure;      /* its scale plays no part */
    fsvg_str conditions[2];    /* by fsvg_side: "region=eu" */
    fsvg_changes_view changes; /* without any, in a comparison or where there are no commits */
    size_t top;
} fsvg_history_view;

fsvg_status fsvg_compose_history_tab(const fsvg_history_view *view, fsvg_document *document);

#endif
