/* What a function of a built script was called in its source.
 *
 * A profiler places a function at its parameters, and a source map names tokens. So the name is
 * that of the token before the parameters which spells the built name. The script's text says which
 * that is; without the text, the token must lie where a minifier would have put it. */
#ifndef FSVG_READ_SYMBOLS_MINIFIED_H
#define FSVG_READ_SYMBOLS_MINIFIED_H

#include "read/symbols/finder.h"
#include "read/symbols/originals.h"

typedef struct fsvg_built_script {
    fsvg_originals originals; /* empty if it has no map */
    fsvg_strs lines;          /* with a byte for each column; none if only the map is there */
} fsvg_built_script;

/* Reads the script at this address and its map, or either. The result lives as long as the finder's
 * arena. */
fsvg_status fsvg_load_built_script(fsvg_file_finder *finder, fsvg_str address,
                                   fsvg_built_script *script, fsvg_error *err);

/* False if the text shows that no function starts there. Both count from 0. */
bool fsvg_may_start_function(const fsvg_built_script *script, uint32_t line, uint32_t column);

/* Replaces each dotted part of `*name` for which the map has another. */
fsvg_status fsvg_restore_name(const fsvg_built_script *script, uint32_t line, uint32_t column,
                              fsvg_arena *arena, fsvg_str *name);

#endif
