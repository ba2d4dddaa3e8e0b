/* Moving samples from one profile into another. */
#ifndef FSVG_MODEL_MERGE_H
#define FSVG_MODEL_MERGE_H

#include "model/profile.h"

/* Adds another profile. The two shown metrics become one if they can be added; otherwise this
 * fails, naming both. Other metrics survive where both profiles have them, and so does order. */
fsvg_status fsvg_profile_merge(fsvg_profile *into, const fsvg_profile *from, fsvg_error *err);

/* Initialises `copy`; release it whatever the outcome. Equal strings in `from` become one. */
fsvg_status fsvg_profile_copy(fsvg_profile *copy, const fsvg_profile *from);

/* Whether two metrics can be added or compared: their units convert and their resources agree. */
bool fsvg_metrics_agree(const fsvg_metric *a, const fsvg_metric *b);

/* The pieces of that, for code that rewrites stacks or labels on the way. */

/* Initialises `into` with the metrics, notes and other facts of `from`, and no samples. */
fsvg_status fsvg_profile_init_like(fsvg_profile *into, const fsvg_profile *from);
/* Each copies all that `from` has, and gives the new ids by old id in an array in `arena`. */
fsvg_status fsvg_import_frames(fsvg_profile *into, const fsvg_profile *from, fsvg_arena *arena,
                               uint32_t **frames);
fsvg_status fsvg_import_labels(fsvg_profile *into, const fsvg_profile *from, fsvg_arena *arena,
                               uint32_t **labels);
/* A frame mapped to FSVG_NONE is left out of the stacks that hold it. */
fsvg_status fsvg_import_stacks(fsvg_profile *into, const fsvg_profile *from, const uint32_t *frames,
                               fsvg_arena *arena, uint32_t **stacks);
/* The paths of lines; a location whose frame is mapped to 0 or FSVG_NONE is left out of them. */
fsvg_status fsvg_import_lines(fsvg_profile *into, const fsvg_profile *from, const uint32_t *frames,
                              fsvg_arena *arena, uint32_t **lines);
/* Adds the weights of each sample `i` of `from`, and its events, to `samples[i]`; a stack of
 * FSVG_NONE drops it. `metrics` gives new metric ids, FSVG_NONE to drop one; NULL keeps the ids. */
fsvg_status fsvg_import_samples(fsvg_profile *into, const fsvg_profile *from,
                                const fsvg_sample *samples, const uint32_t *metrics);

#endif
