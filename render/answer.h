/* What a profile or a comparison says, in tables and sentences or as JSON. */
#ifndef FSVG_RENDER_ANSWER_H
#define FSVG_RENDER_ANSWER_H

#include "analyze/compare/gate.h"
#include "analyze/compare/noise.h"
#include "analyze/profile/breakdown.h"
#include "analyze/profile/findings.h"
#include "render/document/document.h"

typedef struct fsvg_answer {
    fsvg_summary summary;
    fsvg_findings findings;
    fsvg_breakdown labels;
    bool *sandwiched;        /* by frame: those whose callers and callees to list; may be NULL */
    const fsvg_gate *gate;   /* may be NULL */
    const fsvg_noise *noise; /* of the shown metric; NULL for exact data */
    const char *title;       /* may be NULL */
    const char *subtitle;    /* may be NULL */
    size_t top;              /* rows in a list; 0 is a screenful, and in JSON all */
} fsvg_answer;

fsvg_status fsvg_compose_answer(const fsvg_answer *answer, fsvg_document *document);
void fsvg_write_answer_json(const fsvg_answer *answer, fsvg_output *out);

/* "parse grew from 1.00 s to 1.12 s, by ...". Holds a name from the input: escape it. */
fsvg_status fsvg_describe_gate_check(const fsvg_gate_check *check, const fsvg_measure *measure,
                                     fsvg_arena *arena, fsvg_str *text);
/* The gate's rule, as a sentence. */
fsvg_status fsvg_describe_gate_rule(const fsvg_gate *gate, fsvg_arena *arena, fsvg_str *text);

#endif
