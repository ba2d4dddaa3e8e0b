/* What fsvg_find_findings looks for. A detector adds its finding only if the cause is there. */
#ifndef FSVG_ANALYZE_PROFILE_FINDINGS_DETECTORS_H
#define FSVG_ANALYZE_PROFILE_FINDINGS_DETECTORS_H

#include "analyze/profile/findings/finder.h"

/* Too few samples, unnamed frames, broken stacks, idleness. */
fsvg_status fsvg_detect_doubts(const fsvg_finder *finder);
/* Stacks that a limit or a missing frame pointer cut short. `samples` is 0 when unknown. */
fsvg_status fsvg_detect_broken_stacks(const fsvg_finder *finder, double samples);
fsvg_status fsvg_detect_hottest(const fsvg_finder *finder);
/* The way into dependencies, a spread cost, a large package. */
fsvg_status fsvg_detect_costs(const fsvg_finder *finder);
/* For a metric that is all waits: the functions that they are under. */
fsvg_status fsvg_detect_waiters(const fsvg_finder *finder);
/* These two need the times of the samples to say all that they can. */
fsvg_status fsvg_detect_bursts(const fsvg_finder *finder);
fsvg_status fsvg_detect_pauses(const fsvg_finder *finder);

#endif
