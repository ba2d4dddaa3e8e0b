#include "read/symbols/source_map.h"

#include "base/json/json.h"
#include "read/size/web/source_names.h"
#include "read/size/web/url.h"

enum {
    DEEPEST_INDEX = 8 /* index maps inside index maps */
};

static fsvg_status name_sources(fsvg_arena *arena, fsvg_str root, fsvg_map_section *section)
{
    for (size_t i = 0; i < section->sources.len; i++) {
        fsvg_str name = section->sources.items[i], place = FSVG_STR(FSVG_UNNAMED_SOURCE);
        if (name.len > 0 && root.len > 0 && fsvg_url_parse(name).scheme.len == 0)
            FSVG_TRY(fsvg_arena_print(arena, &name, "%.*s%s%.*s", FSVG_SPREAD(root),
                                      fsvg_str_ends(root, "/") ? "" : "/", FSVG_SPREAD(name)));
        FSVG_TRY(fsvg_percent_decode(arena, name, &name));
        if (name.len > 0)
            FSVG_TRY(fsvg_source_place(arena, name, &place));
        FSVG_TRY(FSVG_PUSH(arena, section->places, place));
        section->sources.items[i] = fsvg_name_in_place(place);
    }
    return FSVG_OK;
}

/* With their escapes, so that they need not be decoded. */
static fsvg_status measure_contents(fsvg_json *json, fsvg_int64s *lengths)
{
    if (fsvg_json_peek(json) != FSVG_JSON_ARRAY)
        return json->status;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        uint64_t start = fsvg_json_offset(json);
        fsvg_json_skip(json);
        FSVG_TRY(FSVG_PUSH(json->arena, *lengths, (int64_t)(fsvg_json_offset(json) - start)));
    }
    return json->status;
}

static fsvg_status read_strings(fsvg_json *json, fsvg_strs *list)
{
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        fsvg_str copy;
        FSVG_TRY(fsvg_arena_copy(json->arena, fsvg_json_string(json), &copy));
        FSVG_TRY(FSVG_PUSH(json->arena, *list, copy));
    }
    return json->status;
}

static fsvg_status read_map(fsvg_json *json, fsvg_source_map *map);

static fsvg_status read_offset(fsvg_json *json, fsvg_map_section *offset)
{
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "line"))
            offset->line = fsvg_json_int(json);
        else if (fsvg_json_key_is(json, "column"))
            offset->column = fsvg_json_int(json);
    }
    if ((uint64_t)offset->line > INT32_MAX || (uint64_t)offset->column > INT32_MAX)
        return fsvg_json_fail(json, "a section's offset is out of range");
    return json->status;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST_INDEX deep */
static fsvg_status read_section(fsvg_json *json, fsvg_source_map *map)
{
    size_t first = map->sections.len;
    fsvg_map_section offset = {0};
    if (json->depth > (size_t)DEEPEST_INDEX * 3)
        return fsvg_json_fail(json, "index maps nest more than %d deep", DEEPEST_INDEX);
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "offset"))
            FSVG_TRY(read_offset(json, &offset));
        else if (fsvg_json_key_is(json, "map"))
            FSVG_TRY(read_map(json, map));
    }
    for (size_t i = first; i < map->sections.len; i++) {
        fsvg_map_section *section = &map->sections.items[i];
        section->column += section->line == 0 ? offset.column : 0;
        section->line += offset.line;
    }
    return json->status;
}

/* NOLINTNEXTLINE(misc-no-recursion): see read_section */
static fsvg_status read_map(fsvg_json *json, fsvg_source_map *map)
{
    fsvg_arena *arena = json->arena;
    fsvg_map_section section = {0};
    fsvg_str root = {0};
    bool is_index = false;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "mappings")) {
            FSVG_TRY(fsvg_arena_copy(arena, fsvg_json_string(json), &section.mappings));
        } else if (fsvg_json_key_is(json, "sourceRoot")) {
            FSVG_TRY(fsvg_arena_copy(arena, fsvg_json_string(json), &root));
        } else if (fsvg_json_key_is(json, "sources")) {
            FSVG_TRY(read_strings(json, &section.sources));
        } else if (map->has_names && fsvg_json_key_is(json, "names")) {
            FSVG_TRY(read_strings(json, &section.names));
        } else if (fsvg_json_key_is(json, "sourcesContent")) {
            FSVG_TRY(measure_contents(json, &section.lengths));
        } else if (fsvg_json_key_is(json, "sections")) {
            is_index = true;
            for (fsvg_json_array(json); fsvg_json_next_item(json);)
                FSVG_TRY(read_section(json, map));
        }
    }
    if (is_index || json->status != FSVG_OK)
        return json->status;
    if (!section.mappings.ptr)
        return fsvg_json_fail(json, "expected \"mappings\" or \"sections\"");
    FSVG_TRY(name_sources(arena, root, &section));
    return FSVG_PUSH(arena, map->sections, section);
}

static fsvg_status read_file(fsvg_input *in, fsvg_arena *arena, fsvg_source_map *map,
                             fsvg_error *err)
{
    /* A server may add a line that keeps the map from running as a script. */
    fsvg_str guard = fsvg_str_split(fsvg_input_peek(in, 64), '{').before;
    if (fsvg_str_starts(guard, ")]}"))
        fsvg_input_skip(in, guard.len);
    fsvg_json json = fsvg_json_from_input(in, arena, err);
    FSVG_TRY(read_map(&json, map));
    return fsvg_json_finish(&json);
}

fsvg_status fsvg_read_source_map(fsvg_input *in, fsvg_arena *arena, fsvg_source_map *map,
                                 fsvg_error *err)
{
    *map = (fsvg_source_map){0};
    return read_file(in, arena, map, err);
}

fsvg_status fsvg_read_named_source_map(fsvg_input *in, fsvg_arena *arena, fsvg_source_map *map,
                                       fsvg_error *err)
{
    *map = (fsvg_source_map){.has_names = true};
    return read_file(in, arena, map, err);
}
