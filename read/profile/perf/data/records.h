/* Decodes one record: into a chunk, or into what is known of the recording as a whole. */
#ifndef FSVG_READ_PROFILE_PERF_DATA_RECORDS_H
#define FSVG_READ_PROFILE_PERF_DATA_RECORDS_H

#include "read/profile/perf/data/samples.h"

/* Set `samples.recording` and leave the rest zero. */
typedef struct fsvg_perf_decoder {
    fsvg_perf_sample_decoder samples;
    bool has_samples;
    /* perf empties each processor's buffer in turn, and then marks a round. So a record may be
     * older than those of the round before, but not than any of the one before that. */
    uint64_t latest, latest_of_last_round, settled;
    /* The kernel tells of lost events as it goes, and newer versions of perf again at the end. */
    uint64_t lost_on_the_way, lost_in_all;
} fsvg_perf_decoder;

/* `body` follows the tag. The chunk must not be full. */
fsvg_status fsvg_perf_decode(fsvg_perf_decoder *decoder, fsvg_perf_tag tag, fsvg_str body,
                             fsvg_perf_chunk *chunk);

#endif
