/* The lines of functions, for text, Markdown and JSON. */
#ifndef FSVG_RENDER_ANSWER_LINES_H
#define FSVG_RENDER_ANSWER_LINES_H

#include "analyze/profile/annotation.h"
#include "render/document/document.h"
#include "render/json.h"

/* A section for each function that is shown. */
fsvg_status fsvg_compose_lines(const fsvg_summary *summary, const fsvg_annotations *lines,
                               fsvg_document *document);

/* The member `lines` of a function: those that have weight. */
void fsvg_emit_lines(const fsvg_summary *summary, const fsvg_annotation *annotation,
                     fsvg_json_writer *json);

#endif
