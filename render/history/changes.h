/* The commits at which something changed, in sentences and as JSON. */
#ifndef FSVG_RENDER_HISTORY_CHANGES_H
#define FSVG_RENDER_HISTORY_CHANGES_H

#include "analyze/trends/changes.h"
#include "render/document/document.h"
#include "render/json.h"

/* A section. `count_name`, unless NULL, replaces the unit; `factor` is as in fsvg_measure. */
typedef struct fsvg_changes_view {
    const fsvg_commit_changes *changes;
    const char *count_name;
    double factor;
} fsvg_changes_view;

void fsvg_compose_commit_changes(fsvg_changes_view view, size_t top, fsvg_document *document);
/* A member of an open object. */
fsvg_status fsvg_emit_commit_changes(fsvg_changes_view view, fsvg_arena *arena,
                                     fsvg_json_writer *json);

#endif
