/* Several runs of one program in one profile. A label tells their samples apart while they are
 * merged and selected; before anything is shown it goes, and the weights become means. */
#ifndef FSVG_MODEL_RUNS_H
#define FSVG_MODEL_RUNS_H

#include "model/profile.h"

/* No option can name it. */
#define FSVG_LABEL_RUN "\x01run"

/* Replaces `*labels` with that set plus the run's. Samples without one are of run 0. */
fsvg_status fsvg_label_run(fsvg_profile *profile, size_t run, uint32_t *labels);

/* Both by label set, in `arena`: its run, and the same set without that. */
fsvg_status fsvg_split_run_labels(fsvg_profile *profile, fsvg_arena *arena, uint32_t **runs,
                                  uint32_t **rest);

/* Divides the weights of each side by its count. It adds enough decimals to give three figures of
 * the smallest weight, so that none vanishes. */
void fsvg_take_means(const fsvg_profile *profile, fsvg_metric *metric, const int64_t counts[2]);

#endif
