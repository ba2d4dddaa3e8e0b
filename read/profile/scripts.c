#include "read/profile/scripts.h"

#include "read/addresses.h"

#include <inttypes.h>

/* --lines closes every name with its line. */
static fsvg_status name_by_place(fsvg_reader *reader, fsvg_script_function *function)
{
    fsvg_script_position start = function->start;
    fsvg_str address = function->address;
    fsvg_str_drop_suffix(&address, "/");
    fsvg_str file = fsvg_str_split_last(fsvg_str_split_last(address, '/').after, '\\').after;
    function->name = FSVG_STR(FSVG_ANONYMOUS);
    if (file.len == 0 || start.line == 0 || reader->options->lines)
        return FSVG_OK;
    return fsvg_arena_print(&reader->scratch, &function->name,
                            FSVG_ANONYMOUS " %.*s:%" PRIu32 "%s%.0" PRIu32, FSVG_SPREAD(file),
                            start.line, start.column > 0 ? ":" : "", start.column);
}

fsvg_status fsvg_locate_in_script(fsvg_reader *reader, fsvg_script_function function,
                                  fsvg_script_position running, fsvg_located *located)
{
    FSVG_TRY(fsvg_clean_address(&reader->scratch, function.address, &function.address));
    if (function.name.len == 0 || fsvg_str_is(function.name, FSVG_ANONYMOUS))
        FSVG_TRY(name_by_place(reader, &function));
    fsvg_frame_text text = {
        .name = function.name, .file = function.address, .line = function.start.line};
    return fsvg_reader_locate(reader, &text, (fsvg_position){.line = running.line}, located);
}
