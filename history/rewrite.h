/* Writing the whole dictionary anew: without the rows that nothing uses, or in a newer schema. */
#ifndef FSVG_HISTORY_REWRITE_H
#define FSVG_HISTORY_REWRITE_H

#include "history/dictionary.h"

/* Which rows are still needed, and the ids that they would have without the rest. */
typedef struct fsvg_renumbering {
    uint32_t *ids[FSVG_PART_COUNT]; /* by old id, in the same order; FSVG_NONE if not needed */
    size_t rows, unused_rows;
} fsvg_renumbering;

fsvg_status fsvg_dictionary_trace(fsvg_dictionary *dictionary, const bool *is_sample_used,
                                  fsvg_arena *arena, fsvg_renumbering *renumbering);
/* Stores the needed rows, or for NULL all, in the current schema. Leaves the dictionary closed. */
fsvg_status fsvg_dictionary_rewrite(fsvg_dictionary *dictionary,
                                    const fsvg_renumbering *renumbering);

#endif
