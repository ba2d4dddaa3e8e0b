/* A label set made in one go. fsvg_profile_label keeps every set on the way, which is too much
 * where the input decides how many labels a sample has. */
#ifndef FSVG_MODEL_LABELS_H
#define FSVG_MODEL_LABELS_H

#include "model/profile.h"

/* Set the first two fields, and use it for one set after another. */
typedef struct fsvg_label_draft {
    fsvg_profile *profile;
    fsvg_arena *arena;
    fsvg_ids keys;
    fsvg_ids value_by_key; /* by string id: a string id plus one, or 0 */
    FSVG_VEC(fsvg_label) sorted;
} fsvg_label_draft;

/* Replaces any earlier value of the key. */
fsvg_status fsvg_draft_label(fsvg_label_draft *draft, fsvg_str key, fsvg_str value);
/* Empty when the key has none yet. */
fsvg_str fsvg_drafted_value(const fsvg_label_draft *draft, fsvg_str key);
/* Replaces `*labels` with that set plus the drafted labels, and empties the draft. */
fsvg_status fsvg_finish_labels(fsvg_label_draft *draft, uint32_t *labels);

/* The labels of a thread. Threads that share a name are told apart by `tid`. Any may be empty. */
fsvg_status fsvg_label_thread(fsvg_profile *profile, fsvg_str process, fsvg_str thread,
                              fsvg_str tid, uint32_t *labels);

#endif
