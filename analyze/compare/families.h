/* An unnamed function is known only by its position: a line, or a serial number. A family is those
 * of one kind that stand in one named function. */
#ifndef FSVG_ANALYZE_COMPARE_FAMILIES_H
#define FSVG_ANALYZE_COMPARE_FAMILIES_H

#include "model/profile.h"

/* One profile of two that are being joined. */
typedef struct fsvg_paired_side {
    fsvg_profile *profile;
    size_t frame_count;
    uint32_t *partners; /* by frame: the later profile's frame that stands for it */
    double whole;       /* the weight of a run, where the earlier side's is 1 */
} fsvg_paired_side;

typedef struct fsvg_family_member {
    fsvg_str position; /* its line and column, or its serial numbers */
    uint32_t frame;    /* one of those that have the position */
    uint32_t family;
    double weight;    /* with callees */
    uint32_t partner; /* for the caller: a member of the other side, or FSVG_NONE */
} fsvg_family_member;

typedef struct fsvg_family {
    fsvg_frame_text text; /* of one function that could stand for it */
    fsvg_ids members[2];  /* by side */
} fsvg_family;

typedef struct fsvg_families {
    FSVG_VEC(fsvg_family) list; /* empty unless both sides have unnamed functions */
    FSVG_VEC(fsvg_family_member) members[2];
    uint32_t *member_of[2]; /* by frame: one more than its member; 0 for a named function */
} fsvg_families;

fsvg_status fsvg_find_families(const fsvg_paired_side sides[2], fsvg_arena *arena,
                               fsvg_families *families);

#endif
