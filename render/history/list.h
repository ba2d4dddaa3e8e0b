/* What a history holds: for each series its span, metrics and labels, and a table of its tags. */
#ifndef FSVG_RENDER_HISTORY_LIST_H
#define FSVG_RENDER_HISTORY_LIST_H

#include "history/stream.h"
#include "render/document/document.h"

/* The streams come by series, then oldest first. */
fsvg_status fsvg_compose_history_list(const fsvg_streams *streams, fsvg_document *document);

#endif
