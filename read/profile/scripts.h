/* The functions of scripts, which are known by their place as much as by their name. */
#ifndef FSVG_READ_PROFILE_SCRIPTS_H
#define FSVG_READ_PROFILE_SCRIPTS_H

#include "model/names/name.h"
#include "read/reader.h"

/* Both count from 1, and are 0 when unknown. */
typedef struct fsvg_script_position {
    uint32_t line, column;
} fsvg_script_position;

typedef struct fsvg_script_function {
    fsvg_str name, address; /* either may be empty */
    fsvg_script_position start;
} fsvg_script_function;

/* As fsvg_reader_locate. A function with no name becomes `(anonymous) FILE:LINE:COLUMN`. Under
 * --symbols, a source map gives the original name, file and lines. */
fsvg_status fsvg_locate_in_script(fsvg_reader *reader, fsvg_script_function function,
                                  fsvg_script_position running, fsvg_located *located);

/* Once the samples are recorded: a caveat if much of their weight is under minified names. */
fsvg_status fsvg_report_minified(fsvg_reader *reader);

#endif
