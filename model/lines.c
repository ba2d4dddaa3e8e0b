#include "model/lines.h"

fsvg_status fsvg_lines_init(fsvg_arena *arena, fsvg_lines *lines)
{
    *lines = (fsvg_lines){0};
    FSVG_TRY(fsvg_lines_add(arena, lines, (fsvg_location){0}, &(uint32_t){0}));
    return fsvg_stacks_init(arena, &lines->paths);
}

fsvg_status fsvg_lines_add(fsvg_arena *arena, fsvg_lines *lines, fsvg_location location,
                           uint32_t *id)
{
    fsvg_str key = {(const char *)&location, sizeof location};
    return fsvg_intern_add(arena, &lines->locations, key, id);
}
