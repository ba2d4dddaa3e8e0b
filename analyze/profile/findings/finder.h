/* What detectors share: the profile's summary, and the means to word a finding. */
#ifndef FSVG_ANALYZE_PROFILE_FINDINGS_FINDER_H
#define FSVG_ANALYZE_PROFILE_FINDINGS_FINDER_H

#include "analyze/profile/findings.h"

typedef struct fsvg_finder {
    const fsvg_summary *summary;
    fsvg_arena *arena, *scratch;
    fsvg_findings *findings;
} fsvg_finder;

static inline fsvg_owner fsvg_owner_at(const fsvg_summary *summary, size_t node)
{
    return summary->owners.by_frame[summary->tree.frame[node]];
}

/* FSVG_NONE for the root and for groups. */
static inline uint32_t fsvg_function_at(const fsvg_summary *summary, size_t node)
{
    return summary->functions.by_frame[summary->tree.frame[node]];
}

/* The first index of the largest weight; there is at least one. */
static inline uint32_t fsvg_heaviest(const int64_t *weights, size_t count)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = weights[i] > weights[best] ? i : best;
    return best;
}

/* Whether `weight` is at least `percent` of the profile's total. */
static inline bool fsvg_reaches(const fsvg_summary *summary, int64_t weight, double percent)
{
    return weight > 0 && 100 * (double)weight >= percent * (double)summary->tree.total[FSVG_ROOT];
}

/* "41.2% (1.24 s)" */
fsvg_short_text fsvg_share_text(const fsvg_summary *summary, int64_t weight);
/* "; its total is 55.0%", which ties a `part` of a function's weight to its row in the table. Empty
 * when the two read the same. */
fsvg_short_text fsvg_total_clause(const fsvg_summary *summary, uint32_t function, int64_t part);
/* The function's name at a length that a sentence can bear. */
fsvg_status fsvg_brief_name(const fsvg_finder *finder, uint32_t function, const char **name);

/* Completes `finding` with its sentence and, unless it is 0, the share of `weight`, and adds it if
 * there is room. */
fsvg_status fsvg_add_finding(const fsvg_finder *finder, fsvg_finding finding, int64_t weight,
                             const char *format, ...) FSVG_PRINTF(4, 5);

#endif
