/* What fsvg_find_findings looks for. A detector adds its finding only if the cause is there. */
#ifndef FSVG_ANALYZE_PROFILE_FINDINGS_DETECTORS_H
#define FSVG_ANALYZE_PROFILE_FINDINGS_DETECTORS_H

#include "analyze/profile/findings.h"

typedef struct fsvg_inquiry {
    const fsvg_summary *summary;
    fsvg_arena *arena, *scratch;
    fsvg_findings *findings;
} fsvg_inquiry;

/* Too few samples, unnamed frames, truncated stacks, idleness. */
fsvg_status fsvg_detect_doubts(const fsvg_inquiry *inquiry);
/* The hottest function, the way into dependencies, a large package, a spread cost. */
fsvg_status fsvg_detect_costs(const fsvg_inquiry *inquiry);

bool fsvg_is_unnamed_function(const fsvg_summary *summary, const fsvg_function *function);
bool fsvg_is_idle_function(const fsvg_summary *summary, const fsvg_function *function);

/* Whether `weight` is at least `percent` of the profile's total. */
static inline bool fsvg_reaches(const fsvg_summary *summary, int64_t weight, double percent)
{
    return weight > 0 && 100 * (double)weight >= percent * (double)summary->tree.total[FSVG_ROOT];
}

/* "41.2% (1.24 s)" */
fsvg_short_text fsvg_share_text(const fsvg_summary *summary, int64_t weight);
/* The function's name at a length that a sentence can bear. */
fsvg_status fsvg_brief_name(const fsvg_inquiry *inquiry, uint32_t function, const char **name);

/* Completes `finding` with its share and its sentence, and adds it if there is room. */
fsvg_status fsvg_add_finding(const fsvg_inquiry *inquiry, fsvg_finding finding, int64_t weight,
                             const char *format, ...) FSVG_PRINTF(4, 5);

#endif
