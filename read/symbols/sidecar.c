#include "read/symbols/sidecar.h"

#include "read/profile/json_reader.h"

#include <unistd.h>

/* Names and files are indexes into the strings, or FSVG_NONE. */
typedef struct inline_frame {
    uint32_t name, file, line;
} inline_frame;

typedef struct symbol {
    uint32_t address, size, name;
    size_t first_frame, frame_count; /* innermost first; the last is the symbol's own */
    uint64_t described;              /* the one address that those frames are true of */
} symbol;

typedef struct symbol_table {
    fsvg_str debug_name, debug_id;
    FSVG_VEC(symbol) symbols;
    fsvg_map symbol_by_address;
    fsvg_int64s addresses; /* the keys of that map, as listed */
} symbol_table;

typedef struct fsvg_sidecar {
    const char *path;
    fsvg_strs strings;
    FSVG_VEC(symbol_table) tables;
    FSVG_VEC(inline_frame) frames;
} sidecar;

static uint32_t read_optional_index(fsvg_json *json)
{
    return fsvg_json_null(json) ? FSVG_NONE : fsvg_json_index(json);
}

static fsvg_status read_inline_frames(fsvg_json *json, sidecar *file)
{
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        inline_frame frame = {FSVG_NONE, FSVG_NONE, 0};
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "function"))
                frame.name = read_optional_index(json);
            else if (fsvg_json_key_is(json, "file"))
                frame.file = read_optional_index(json);
            else if (fsvg_json_key_is(json, "line"))
                frame.line = fsvg_json_line(json, 1);
        }
        FSVG_TRY(FSVG_PUSH(json->arena, file->frames, frame));
    }
    return FSVG_OK;
}

static fsvg_status read_symbols(fsvg_json *json, sidecar *file, symbol_table *table)
{
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        symbol entry = {.name = FSVG_NONE, .first_frame = file->frames.len};
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "rva"))
                entry.address = fsvg_json_index(json);
            else if (fsvg_json_key_is(json, "size") && !fsvg_json_null(json))
                entry.size = fsvg_json_index(json);
            else if (fsvg_json_key_is(json, "symbol"))
                entry.name = fsvg_json_index(json);
            else if (fsvg_json_key_is(json, "frames"))
                FSVG_TRY(read_inline_frames(json, file));
        }
        entry.frame_count = file->frames.len - entry.first_frame;
        FSVG_TRY(FSVG_PUSH(json->arena, table->symbols, entry));
    }
    return FSVG_OK;
}

static fsvg_status read_known_addresses(fsvg_json *json, symbol_table *table)
{
    fsvg_int64s pair = {0};
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        pair.len = 0;
        FSVG_TRY(fsvg_json_ints(json, &pair));
        if (pair.len != 2 || pair.items[1] < 0 || pair.items[1] >= FSVG_NONE)
            return fsvg_json_fail(json, "expected an address and the index of its symbol");
        FSVG_TRY(fsvg_map_set(json->arena, &table->symbol_by_address, (uint64_t)pair.items[0],
                              (uint32_t)pair.items[1]));
        FSVG_TRY(FSVG_PUSH(json->arena, table->addresses, pair.items[0]));
    }
    return FSVG_OK;
}

/* samply keeps one entry for a function, with the frames of the first address that it met there. */
static void find_described_addresses(symbol_table *table)
{
    for (size_t i = table->addresses.len; i-- > 0;) {
        uint64_t address = (uint64_t)table->addresses.items[i];
        uint32_t index = fsvg_map_get(&table->symbol_by_address, address);
        if (index < table->symbols.len)
            table->symbols.items[index].described = address;
    }
}

static fsvg_status read_table(fsvg_json *json, sidecar *file)
{
    symbol_table table = {0};
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "debug_name"))
            FSVG_TRY(fsvg_json_copy(json, &table.debug_name));
        else if (fsvg_json_key_is(json, "debug_id"))
            FSVG_TRY(fsvg_json_copy(json, &table.debug_id));
        else if (fsvg_json_key_is(json, "symbol_table"))
            FSVG_TRY(read_symbols(json, file, &table));
        else if (fsvg_json_key_is(json, "known_addresses"))
            FSVG_TRY(read_known_addresses(json, &table));
    }
    find_described_addresses(&table);
    return FSVG_PUSH(json->arena, file->tables, table);
}

static fsvg_status read_sidecar(fsvg_reader *reader, fsvg_input *in, sidecar *file)
{
    fsvg_json json = fsvg_json_from_input(in, &reader->scratch, reader->err);
    for (fsvg_json_object(&json); fsvg_json_next_key(&json);) {
        if (fsvg_json_key_is(&json, "string_table"))
            FSVG_TRY(fsvg_json_strings(&json, &file->strings));
        else if (fsvg_json_key_is(&json, "data"))
            for (fsvg_json_array(&json); fsvg_json_next_item(&json);)
                FSVG_TRY(read_table(&json, file));
    }
    return fsvg_json_finish(&json);
}

/* samply replaces the last extension, so profile.json.gz has profile.json.syms.json. The profile
 * may have been packed or unpacked since. */
static fsvg_status find_path(fsvg_reader *reader, const char **found)
{
    fsvg_str stem = fsvg_str_of(fsvg_input_path(reader->in)), path;
    for (int tries = 0; tries < 3 && stem.len > 0 && !*found; tries++) {
        FSVG_TRY(fsvg_arena_print(&reader->scratch, &path, "%.*s.syms.json", FSVG_SPREAD(stem)));
        if (access(path.ptr, F_OK) == 0)
            *found = path.ptr;
        fsvg_split extension = fsvg_str_split_last(stem, '.');
        stem = extension.found && !fsvg_str_has(extension.after, "/") ? extension.before
                                                                      : FSVG_STR("");
    }
    return FSVG_OK;
}

fsvg_status fsvg_sidecar_load(fsvg_reader *reader, sidecar **file)
{
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, *file, 1));
    FSVG_TRY(find_path(reader, &(*file)->path));
    if (!(*file)->path)
        return FSVG_OK;
    fsvg_input *in = NULL;
    fsvg_status status = fsvg_input_open((*file)->path, &in, reader->err);
    if (status == FSVG_OK)
        status = read_sidecar(reader, in, *file);
    fsvg_input_close(in);
    return status;
}

/* A debug id is a Breakpad id with dashes, and without its last digit when that is 0. */
static bool is_same_id(fsvg_str debug_id, fsvg_str breakpad_id)
{
    for (size_t i = 0; i < debug_id.len; i++) {
        if (debug_id.ptr[i] == '-')
            continue;
        if (breakpad_id.len == 0 ||
            fsvg_to_lower(debug_id.ptr[i]) != fsvg_to_lower(*breakpad_id.ptr))
            return false;
        breakpad_id = fsvg_str_skip(breakpad_id, 1);
    }
    return debug_id.len == 0 || breakpad_id.len == 0 || fsvg_str_is(breakpad_id, "0");
}

uint32_t fsvg_sidecar_find_library(const sidecar *file, const fsvg_library *library)
{
    fsvg_str name = library->debug_name.len > 0 ? library->debug_name : library->name;
    for (uint32_t i = 0; i < file->tables.len; i++) {
        const symbol_table *table = &file->tables.items[i];
        if (fsvg_str_equal(table->debug_name, name) &&
            is_same_id(table->debug_id, library->breakpad_id))
            return i;
    }
    return FSVG_NONE;
}

static uint32_t symbol_index_at(const symbol_table *table, uint64_t address)
{
    uint32_t known = fsvg_map_get(&table->symbol_by_address, address);
    for (uint32_t i = 0; known == FSVG_NONE && i < table->symbols.len; i++)
        if (address - table->symbols.items[i].address < table->symbols.items[i].size)
            return i;
    return known;
}

static fsvg_status look_up(fsvg_reader *reader, const sidecar *file, uint32_t index, fsvg_str *text)
{
    if (index == FSVG_NONE)
        return FSVG_OK;
    if (index >= file->strings.len)
        return fsvg_fail(reader->err, FSVG_ERR_SYNTAX,
                         "%s: a symbol names string %u, but \"string_table\" has %zu", file->path,
                         index, file->strings.len);
    *text = file->strings.items[index];
    return FSVG_OK;
}

fsvg_status fsvg_sidecar_find(fsvg_reader *reader, const sidecar *file, uint32_t library,
                              uint64_t address, fsvg_named_frames *frames)
{
    const symbol_table *table = &file->tables.items[library];
    uint32_t index = symbol_index_at(table, address);
    if (index == FSVG_NONE)
        return FSVG_OK;
    if (index >= table->symbols.len)
        return fsvg_fail(reader->err, FSVG_ERR_SYNTAX,
                         "%s: an address names symbol %u, but the \"symbol_table\" of %.*s has %zu",
                         file->path, index, FSVG_EXCERPT(table->debug_name), table->symbols.len);
    const symbol *entry = &table->symbols.items[index];
    /* What is inlined at one address says nothing of another in the same function. */
    bool is_exact = address == entry->described;
    size_t count = is_exact && entry->frame_count > 0 ? entry->frame_count : 1;
    for (size_t depth = 0; depth < count; depth++) {
        inline_frame frame = {FSVG_NONE, FSVG_NONE, 0};
        if (entry->frame_count > 0)
            frame = file->frames.items[entry->first_frame + entry->frame_count - 1 - depth];
        fsvg_named_frame named = {
            .function.line = is_exact || reader->options->lines ? 0 : frame.line,
            .position = {.line = is_exact ? frame.line : 0, .is_inlined = depth > 0}};
        FSVG_TRY(
            look_up(reader, file, depth == 0 ? entry->name : frame.name, &named.function.name));
        FSVG_TRY(look_up(reader, file, frame.file, &named.function.file));
        FSVG_TRY(FSVG_PUSH(&reader->scratch, *frames, named));
    }
    return FSVG_OK;
}
