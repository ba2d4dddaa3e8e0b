/* A verdict in sentences. They hold names and units from the input: escape them. */
#ifndef FSVG_RENDER_ANSWER_VERDICT_H
#define FSVG_RENDER_ANSWER_VERDICT_H

#include "analyze/compare/verdict.h"
#include "render/document/document.h"
#include "render/json.h"

/* A verdict with the unit and the factor that it is shown in. The measure's scale plays no part. */
typedef struct fsvg_verdict_view {
    const fsvg_verdict *verdict;
    fsvg_measure measure;
} fsvg_verdict_view;

/* "Regressed: parse grew by 25.7% of the earlier total". It goes on with the last block. */
void fsvg_put_headline(fsvg_verdict_view view, fsvg_document *document);
fsvg_status fsvg_headline_text(fsvg_verdict_view view, fsvg_arena *arena, fsvg_str *text);
/* The causes and savings, at most `most` of each, and what the verdict rests on. */
void fsvg_put_reasons(fsvg_verdict_view view, size_t most, fsvg_document *document);
/* One sentence for a cause, a saving or the total, going on with the last block. */
void fsvg_put_cause(fsvg_verdict_view view, const fsvg_cause *cause, fsvg_document *document);

/* What a gate has to say on standard error: nothing if it passed. */
fsvg_status fsvg_describe_gate(fsvg_verdict_view view, fsvg_arena *arena, fsvg_strs *lines);

/* Members of an open object. */
fsvg_status fsvg_emit_verdict(fsvg_verdict_view view, fsvg_arena *arena, fsvg_json_writer *json);

#endif
