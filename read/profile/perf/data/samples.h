/* Decodes samples, whose fields are those that their event asked for. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_SAMPLES_H
#define FSVG_READ_PROFILE_PERF_DATA_SAMPLES_H

#include "read/profile/perf/data/chunk.h"
#include "read/profile/perf/data/header.h"

/* Set `recording`, in whose arena it grows, and leave the rest zero. */
typedef struct fsvg_perf_sample_decoder {
    fsvg_perf_recording *recording;
    fsvg_intern counters; /* those that samples read, by id and thread */
    FSVG_VEC(uint64_t) last_values;
} fsvg_perf_sample_decoder;

/* Fills `record`, and keeps its parts in `chunk`. The caller checks whether `in` ran short. */
fsvg_status fsvg_perf_take_sample(fsvg_perf_sample_decoder *decoder, fsvg_perf_cursor *in,
                                  fsvg_perf_tag tag, fsvg_perf_chunk *chunk,
                                  fsvg_perf_record *record);
/* A count of addresses, and those. */
void fsvg_perf_take_chain(fsvg_perf_cursor *in, fsvg_perf_chunk *chunk,
                          fsvg_perf_raw_sample *sample);

/* Other records end in some of a sample's fields. Takes those off, for the thread and the time. */
void fsvg_perf_take_trailer(const fsvg_perf_recording *recording, fsvg_perf_cursor *in,
                            fsvg_perf_record *record);

/* Whose address it is, by a record's `misc`. */
uint64_t fsvg_perf_context_of(fsvg_perf_tag tag);

#endif
