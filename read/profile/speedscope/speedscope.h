/* A speedscope file as read. Its frames may follow the profiles that use them, so stacks are first
 * made of the file's own frame numbers. */
#ifndef FSVG_READ_PROFILE_SPEEDSCOPE_SPEEDSCOPE_H
#define FSVG_READ_PROFILE_SPEEDSCOPE_SPEEDSCOPE_H

#include "read/profile/json_reader.h"

typedef FSVG_VEC(fsvg_decimal) fsvg_decimals;

typedef struct fsvg_speedscope_profile {
    fsvg_str name, unit;
    fsvg_decimal start, end;
    bool is_evented;
    /* Sampled: each sample and its weight. Evented: the stack after each event, and its time. */
    fsvg_ids stacks;
    fsvg_decimals values;

    /* What we add to a file that we write, so that it merges as its sources would. */
    bool is_ours;
    fsvg_str metric, metric_unit;
    uint32_t labels;
    fsvg_side side;
} fsvg_speedscope_profile;

typedef struct fsvg_speedscope {
    bool has_running_lines; /* the format does not say which line a frame gives */
    fsvg_stacks stacks;     /* of frame numbers plus one */
    FSVG_VEC(fsvg_frame_text) frames;
    FSVG_VEC(fsvg_speedscope_profile) profiles;
} fsvg_speedscope;

fsvg_status fsvg_speedscope_parse(fsvg_reader *reader, fsvg_speedscope *file);

#endif
