/* Which frames of two profiles are the same code, though they are not written the same. */
#ifndef FSVG_ANALYZE_COMPARE_PAIRING_H
#define FSVG_ANALYZE_COMPARE_PAIRING_H

#include "model/profile.h"

typedef enum fsvg_address_rule {
    FSVG_ADDRESSES_PAIRED,   /* may differ between partners, unless they are the whole name */
    FSVG_ADDRESSES_KEPT,     /* must agree, except in a lambda's name: difffolded.pl's default */
    FSVG_ADDRESSES_STRIPPED, /* all become `0x...` */
} fsvg_address_rule;

/* `profile` holds the frames of both; the later profile's are its first `after_count`, and
 * `before_frames` lists the earlier one's. Gives by frame id the frame that stands for it, which
 * may be a new one, and says whether any paired across files. */
fsvg_status fsvg_pair_frames(fsvg_profile *profile, size_t after_count,
                             const fsvg_ids *before_frames, fsvg_address_rule addresses,
                             bool keeps_lines, fsvg_arena *arena, uint32_t **partners,
                             bool *has_moved);

#endif
