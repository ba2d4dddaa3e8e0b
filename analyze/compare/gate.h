/* Whether a comparison shows growth past a limit. The table of changes is the function table of a
 * comparison: see analyze/profile/functions.h. */
#ifndef FSVG_ANALYZE_COMPARE_GATE_H
#define FSVG_ANALYZE_COMPARE_GATE_H

#include "analyze/profile/functions.h"

/* Growth within this many standard errors is taken for sampling noise. */
enum {
    FSVG_NOISE_SIGMAS = 3
};

typedef struct fsvg_gate_rule {
    fsvg_decimal percent; /* of the earlier total */
    /* By side, what one sample weighs in the counting metric's unit: see
     * analyze/compare/sampling.h. */
    double sample_size[2];
} fsvg_gate_rule;

typedef struct fsvg_gate_check {
    fsvg_str subject; /* a function's name, or "total" */
    bool is_total;
    int64_t before, after;
    double percent; /* the growth, as a share of the earlier total */
    bool passed;
    bool is_noise; /* past the limit, but passed as sampling noise */
} fsvg_gate_check;

typedef struct fsvg_gate {
    fsvg_decimal percent;
    /* The functions that fail, most growth first; the total; the functions excused as noise. */
    FSVG_VEC(fsvg_gate_check) checks;
    bool is_sampled; /* so the noise rule applied */
    bool passed;
} fsvg_gate;

/* Judges the shown metric of a comparison. The result borrows from `profile` and `arena`. */
fsvg_status fsvg_run_gate(const fsvg_profile *profile, const fsvg_gate_rule *rule,
                          fsvg_arena *arena, fsvg_gate *gate);

#endif
