/* What a profile or a comparison says, in tables and sentences or as JSON. */
#ifndef FSVG_RENDER_ANSWER_H
#define FSVG_RENDER_ANSWER_H

#include "analyze/compare/verdict.h"
#include "analyze/profile/annotation.h"
#include "analyze/profile/breakdown.h"
#include "analyze/profile/findings.h"
#include "render/history/changes.h"

typedef struct fsvg_answer {
    fsvg_summary summary;
    fsvg_findings findings;
    fsvg_breakdown labels;
    fsvg_annotations lines; /* none is shown unless an option asks for them */
    bool *sandwiched;       /* by frame: those whose callers and callees to list; may be NULL */
    fsvg_function_order sort;
    uint32_t *order;             /* of the functions, by that */
    const fsvg_verdict *verdict; /* NULL unless it is a comparison */
    fsvg_strs cautions;          /* what may make the verdict wrong */
    fsvg_changes_view changes;   /* over the commits of a history; may have none */
    const char *title;           /* may be NULL */
    const char *subtitle;        /* may be NULL */
    size_t top;                  /* rows in a list; 0 is a screenful, and in JSON all */
} fsvg_answer;

fsvg_status fsvg_compose_answer(const fsvg_answer *answer, fsvg_document *document);
fsvg_status fsvg_write_answer_json(const fsvg_answer *answer, fsvg_arena *arena, fsvg_output *out);

/* The verdict's reasons and cautions, to follow its headline. */
void fsvg_compose_reasons(const fsvg_answer *answer, fsvg_document *document);

#endif
