/* The one binary encoding of a whole profile. It is laid out in columns, so that it deflates well,
 * and it keeps every id. Numbers are varints: `u` is unsigned, `s` zigzagged, and `text` a `u`
 * length followed by the bytes. `x[n]` is n values in a row. A `delta` is an `s` added to the value
 * before it, the first to 0. Row 0 of the tables marked * is fixed, and is neither counted nor
 * stored. Version 1 lacks what is marked +.
 *
 *   header    "FSVG", u version
 *   facts     u is_diff, u timing, u shown metric, u has recorded_at, s recorded_at (if it has),
 *             s duration, s truncated samples, text format
 *   sources   u n, text[n]
 *   notes     u n, text[n]
 *   strings*  u n, u length[n], all their bytes
 *   frames*   u n, delta name[n], u file[n], u module[n], u detail[n], u kind[n], u line[n]
 *   stacks*   u n, u (id - 1 - parent)[n], u frame[n]
 *   labels*   u n, then for each set: u k, (u key, u value)[k]
 *   locations*+  u n, delta frame[n], u file[n], u (line * 2 + is_inlined)[n]
 *   paths*+   as stacks, with locations for frames
 *   samples   u n, delta stack[n], u (labels * 2 + side)[n], delta lines[n]+ if there are paths
 *   events    u n, u (sample * 2 + has time)[n], delta time (modulo 2^64) of those that have one
 *   metrics   u n, then for each: text name, text unit, u is_gauge, u scale, u was_rounded,
 *             u resource+, u method+, u (the bits of the period, a double)+,
 *             u k, u by_sample[k], u k, u by_event[k]
 */
#ifndef FSVG_MODEL_ENCODING_H
#define FSVG_MODEL_ENCODING_H

#include "base/output.h"
#include "model/profile.h"

#define FSVG_ENCODING_MAGIC "FSVG"

enum {
    FSVG_ENCODING_VERSION = 2
};

/* A failure to write sticks in `out`. */
void fsvg_profile_encode(const fsvg_profile *profile, fsvg_output *out);

/* Fills a profile that is initialised and still empty, checking every count, id and sum. `name`
 * is for messages. A profile's `format` must be static, so that field is left alone, and the
 * stored one is given as a slice of `bytes` in `*format`, unless that is NULL. */
fsvg_status fsvg_profile_decode(fsvg_str bytes, const char *name, fsvg_profile *profile,
                                fsvg_str *format, fsvg_error *err);

#endif
