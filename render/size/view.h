/* A size report on its way into one document, and the links between its parts. */
#ifndef FSVG_RENDER_SIZE_VIEW_H
#define FSVG_RENDER_SIZE_VIEW_H

#include "render/document/document.h"
#include "render/size/report.h"

#define FSVG_MAP_ID_PREFIX "map-of-"

typedef struct fsvg_size_view {
    const fsvg_size_report *report;
    const fsvg_size_summary *summary;
    const fsvg_size_comparison *comparison;
    fsvg_document *document;
    fsvg_notation notation;
    size_t rows, sample_rows; /* the most in a table, and in one of the largest sources or parts */

    /* Ids on a page, or NULL for what has no row there. A route's is that of its map if it has one.
     * Routes, entries and modules go by their ids in the bundle. */
    const char **route_ids, **entry_ids, **module_ids, **package_ids;
} fsvg_size_view;

static inline fsvg_size_view fsvg_view_sizes(const fsvg_size_report *report,
                                             fsvg_document *document, fsvg_notation notation,
                                             size_t rows, size_t sample_rows)
{
    return (fsvg_size_view){.report = report,
                            .summary = report->summary,
                            .comparison = &report->comparison,
                            .document = document,
                            .notation = notation,
                            .rows = report->top > 0 ? report->top : rows,
                            .sample_rows = report->top > 0 ? report->top : sample_rows};
}

static inline const char *fsvg_id_among(const char *const *ids, uint32_t index)
{
    return ids && index != FSVG_NONE ? ids[index] : NULL;
}

/* What a row of a comparison links to. */
static inline const char *fsvg_id_of_change(const fsvg_size_view *view,
                                            const fsvg_size_change *change)
{
    if (change->is == FSVG_NONE)
        return NULL;
    switch (change->scope) {
    case FSVG_SCOPE_ROUTE:
        return fsvg_id_among(view->route_ids, view->summary->routes.items[change->is].id);
    case FSVG_SCOPE_LAZY:
        return fsvg_id_among(view->entry_ids, view->summary->entries.items[change->is].id);
    case FSVG_SCOPE_MODULE:
    case FSVG_SCOPE_SOURCE:
        return fsvg_id_among(view->module_ids, change->is);
    case FSVG_SCOPE_PACKAGE:
        return fsvg_id_among(view->package_ids, change->is);
    default:
        return NULL;
    }
}

/* A single file needs no table of modules. */
static inline bool fsvg_is_one_file(const fsvg_size_summary *summary)
{
    return summary->loaded.len == 1 && summary->routes.len == 0;
}

#endif
