/* What each source of a module costs in the real compressed file, and what leaving it out saves. */
#ifndef FSVG_ANALYZE_SIZE_GZIP_H
#define FSVG_ANALYZE_SIZE_GZIP_H

#include "model/bundle.h"

/* A run, or a few kilobytes of a longer one, and where it ends in the compressed stream. */
typedef struct fsvg_packed_run {
    uint64_t end, end_bit;
    uint32_t source;
} fsvg_packed_run;

typedef FSVG_VEC(fsvg_packed_run) fsvg_packed_runs;

/* Compresses `bytes` as zlib does at level 9, and sets the gzip size of the module and of each of
 * its sources. `headers` is the source that takes the wrapper and the code tables. The module's
 * memory is only overwritten, so modules can be weighed on several threads. */
fsvg_status fsvg_weigh_gzip(fsvg_str bytes, fsvg_module *module, uint32_t headers,
                            fsvg_arena *arena, fsvg_packed_runs *packed);

/* An estimate of how much smaller the gzip file would be without this source. Only the text around
 * the source is compressed again, so the cost does not grow with the file. */
fsvg_status fsvg_estimate_saving(fsvg_str bytes, const fsvg_packed_runs *packed, uint32_t source,
                                 int64_t *saved);

/* Sets the module's brotli size, at quality 11, and shares it out as the gzip size is. */
fsvg_status fsvg_weigh_brotli(fsvg_str bytes, fsvg_module *module, fsvg_error *err);

#endif
