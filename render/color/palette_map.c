#include "render/color/palette_map.h"

#include "base/sort.h"

fsvg_status fsvg_read_palette_map(fsvg_input *in, fsvg_palette_map *map, fsvg_error *err)
{
    for (fsvg_str line, rest = {0}; fsvg_input_next_entry(in, &rest, &line);) {
        size_t arrow = fsvg_str_find_last(line, "->");
        fsvg_color color;
        if (arrow == FSVG_NOT_FOUND || !fsvg_parse_color(fsvg_str_skip(line, arrow + 2), &color))
            return fsvg_fail_at(err, in, FSVG_ERR_SYNTAX,
                                "expected name->rgb(r,g,b), found \"%.*s\"", FSVG_EXCERPT(line));
        FSVG_TRY(fsvg_palette_map_claim(map, fsvg_str_head(line, arrow), &color));
    }
    return fsvg_input_finish(in, err);
}

fsvg_status fsvg_palette_map_claim(fsvg_palette_map *map, fsvg_str name, fsvg_color *color)
{
    if (fsvg_str_has(name, "\n") || fsvg_str_has(name, "\r"))
        return FSVG_OK; /* the file could not hold it */
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(map->arena, &map->names, name, &id));
    if (id == map->colors.len)
        return FSVG_PUSH(map->arena, map->colors, *color);
    *color = map->colors.items[id];
    return FSVG_OK;
}

static int by_name(const void *names, uint32_t a, uint32_t b)
{
    return fsvg_str_compare(((const fsvg_str *)names)[a], ((const fsvg_str *)names)[b]);
}

fsvg_status fsvg_write_palette_map(const fsvg_palette_map *map, fsvg_output *out)
{
    uint32_t *ids;
    FSVG_TRY(FSVG_ALLOC(map->arena, ids, map->colors.len));
    for (uint32_t id = 0; id < map->colors.len; id++)
        ids[id] = id;
    FSVG_TRY(fsvg_sort_ids(ids, map->colors.len, by_name, map->names.texts.items));
    for (size_t i = 0; i < map->colors.len; i++) {
        fsvg_color color = map->colors.items[ids[i]];
        fsvg_put_str(out, map->names.texts.items[ids[i]]);
        fsvg_put_format(out, "->rgb(%u,%u,%u)\n", color >> 16, color >> 8 & 255, color & 255);
    }
    return FSVG_OK;
}
