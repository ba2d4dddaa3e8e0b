/* What pprof's reader and writer agree on: the field numbers of profile.proto, and how a profile's
 * metrics and frames are spelled in it. */
#ifndef FSVG_MODEL_PPROF_H
#define FSVG_MODEL_PPROF_H

#include "base/str.h"

enum fsvg_pprof_field {
    FSVG_PPROF_SAMPLE_TYPE = 1,
    FSVG_PPROF_SAMPLE = 2,
    FSVG_PPROF_MAPPING = 3,
    FSVG_PPROF_LOCATION = 4,
    FSVG_PPROF_FUNCTION = 5,
    FSVG_PPROF_STRING = 6,
    FSVG_PPROF_DROP_FRAMES = 7,
    FSVG_PPROF_KEEP_FRAMES = 8,
    FSVG_PPROF_TIME = 9,
    FSVG_PPROF_DURATION = 10,
    FSVG_PPROF_PERIOD_TYPE = 11,
    FSVG_PPROF_PERIOD = 12,
    FSVG_PPROF_COMMENT = 13,
    FSVG_PPROF_DEFAULT_TYPE = 14,
    FSVG_PPROF_FIELD_LIMIT = 16,

    FSVG_PPROF_ID = 1, /* of a mapping, a location or a function */

    FSVG_PPROF_TYPE_NAME = 1,
    FSVG_PPROF_TYPE_UNIT = 2,

    FSVG_PPROF_SAMPLE_LOCATION = 1,
    FSVG_PPROF_SAMPLE_VALUE = 2,
    FSVG_PPROF_SAMPLE_LABEL = 3,

    FSVG_PPROF_LABEL_KEY = 1,
    FSVG_PPROF_LABEL_TEXT = 2,
    FSVG_PPROF_LABEL_NUMBER = 3,
    FSVG_PPROF_LABEL_UNIT = 4,

    FSVG_PPROF_MAPPING_START = 2,
    FSVG_PPROF_MAPPING_LIMIT = 3,
    FSVG_PPROF_MAPPING_OFFSET = 4,
    FSVG_PPROF_MAPPING_FILE = 5,
    FSVG_PPROF_MAPPING_BUILD_ID = 6,
    FSVG_PPROF_MAPPING_HAS_FUNCTIONS = 7,
    FSVG_PPROF_MAPPING_HAS_FILES = 8,
    FSVG_PPROF_MAPPING_HAS_LINES = 9,
    FSVG_PPROF_MAPPING_HAS_INLINING = 10,

    FSVG_PPROF_LOCATION_MAPPING = 2,
    FSVG_PPROF_LOCATION_ADDRESS = 3,
    FSVG_PPROF_LOCATION_LINE = 4,

    FSVG_PPROF_LINE_FUNCTION = 1,
    FSVG_PPROF_LINE_NUMBER = 2,

    FSVG_PPROF_FUNCTION_NAME = 2,
    FSVG_PPROF_FUNCTION_SYSTEM_NAME = 3,
    FSVG_PPROF_FUNCTION_FILE = 4,
    FSVG_PPROF_FUNCTION_START_LINE = 5,
};

/* The system name of a frame that stands for a thread or a label, and is no function. */
#define FSVG_PPROF_GROUP "(group)"
/* pprof's lines are all in their function's file. So for lines in another, such as a macro's, the
 * function is written again with that file, and a system name of this and its own file. */
#define FSVG_PPROF_HOME "(defined in) "

/* Our unit for a sample type that pprof measures in "count". */
static inline fsvg_str fsvg_pprof_counted_unit(fsvg_str type)
{
    if (fsvg_str_is(type, "sample"))
        return FSVG_STR("samples");
    if (fsvg_str_is(type, "goroutine"))
        return FSVG_STR("goroutines");
    return fsvg_str_ends(type, "_objects") ? FSVG_STR("objects") : type;
}

#endif
