/* The rules of --fold, which a report's script is handed so that it folds alike. */
#ifndef FSVG_ANALYZE_PROFILE_SELECT_FOLD_H
#define FSVG_ANALYZE_PROFILE_SELECT_FOLD_H

#include "analyze/profile/owners.h"

enum {
    FSVG_MAX_CYCLE = 16,         /* frames in one turn of a recursion that can be folded */
    FSVG_PASSED_ON_PERCENT = 99, /* of its weight, that a passthrough frame leaves to its callees */
    FSVG_MAIN_PATH_PERCENT = 95, /* of its weight, that the next frame of its chain must have */
};

/* Only runs of these are folded as dependencies, or as passing through. */
static inline bool fsvg_is_library_frame(const fsvg_frames *frames, const fsvg_owners *owners,
                                         size_t frame)
{
    return frame > 0 && frames->list.items[frame].kind == FSVG_FRAME_FUNCTION &&
           owners->by_frame[frame].origin != FSVG_ORIGIN_APPLICATION;
}

#endif
