/* Several runs of one program in one profile. A label tells their samples apart while they are
 * merged and selected; before anything is shown it goes, and the weights become means. */
#ifndef FSVG_MODEL_RUNS_H
#define FSVG_MODEL_RUNS_H

#include "model/profile.h"

/* No option can name it. */
#define FSVG_LABEL_RUN "\x01run"

enum {
    FSVG_MAX_RUNS = 32 /* of more profiles, neighbours add up to one run */
};

typedef struct fsvg_side_runs {
    size_t len;
    int64_t profiles[FSVG_MAX_RUNS]; /* in each; never 0 */
} fsvg_side_runs;

#define FSVG_ONE_RUN ((fsvg_side_runs){1, {1}})

int64_t fsvg_runs_profiles(const fsvg_side_runs *runs);

/* Replaces `*labels` with that set plus the run's. Samples without one are of run 0. */
fsvg_status fsvg_label_run(fsvg_profile *profile, size_t run, uint32_t *labels);

/* Makes all samples the run's. Their order is lost: runs share no clock. */
fsvg_status fsvg_assign_run(fsvg_profile *profile, size_t run, fsvg_arena *scratch);

/* Both by label set, in `arena`: its run, and the same set without that. */
fsvg_status fsvg_split_run_labels(fsvg_profile *profile, fsvg_arena *arena, uint32_t **runs,
                                  uint32_t **rest);

/* Gives each sample the labels that `labels` has for its own, adding up equal ones. */
fsvg_status fsvg_relabel(fsvg_profile *profile, const uint32_t *labels, fsvg_arena *scratch);

/* Divides the weights of each side by its count. It adds enough decimals to give three figures of
 * the smallest weight, so that none vanishes. */
void fsvg_take_means(const fsvg_profile *profile, fsvg_metric *metric, const int64_t counts[2]);

#endif
