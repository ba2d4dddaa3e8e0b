/* A place stands in a stack for frames that are more than an id: an address that is named only when
 * all are known, or a frame with its line. The stacks are built again from them at the end. */
#ifndef FSVG_READ_PROFILE_PERF_PLACES_H
#define FSVG_READ_PROFILE_PERF_PLACES_H

#include "read/profile/perf/names.h"

/* In a stack, place `i` is this plus `i`. */
#define FSVG_PERF_FIRST_PLACE 0x80000000U

/* The zero value is empty. It grows in the reader's scratch arena. */
typedef struct fsvg_perf_places {
    fsvg_perf_frames frames; /* of each place in turn, outermost first */
    fsvg_ids ends;
} fsvg_perf_places;

/* Makes the next place of the frames added since the last. */
fsvg_status fsvg_perf_close_place(fsvg_reader *reader, fsvg_perf_places *places, uint32_t *place);

/* Replaces each place by its frames and lines, and applies --skip-after. */
fsvg_status fsvg_perf_expand_places(fsvg_reader *reader, const fsvg_perf_places *places);

#endif
