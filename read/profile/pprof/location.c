/* A pprof location is an address, and a frame for each function inlined there. */
#include "read/profile/pprof/pprof.h"

#include "read/symbols/symbol.h"

#include <inttypes.h>

/* A location's frames, innermost first. A count of 0 means not yet decoded. */
typedef struct fsvg_pprof_run {
    uint32_t first, count;
    uint32_t dropped; /* how many of the innermost drop_frames would take */
} frame_run;

typedef struct mapped_file {
    uint32_t index;
    fsvg_str message, path;
    fsvg_pprof_numbers row;
} mapped_file;

static fsvg_status find_mapping(const fsvg_pprof *file, uint64_t id, mapped_file *mapping)
{
    /* Like pprof, take an unknown mapping for none. */
    *mapping = (mapped_file){.index = fsvg_map_get(&file->mappings.by_id, id)};
    if (mapping->index == FSVG_NONE)
        return FSVG_OK;
    mapping->message = file->mappings.messages.items[mapping->index];
    FSVG_TRY(fsvg_pprof_decode(file, mapping->message, &mapping->row));
    return fsvg_pprof_string(file, mapping->message, mapping->row.of[FSVG_PPROF_MAPPING_FILE],
                             &mapping->path);
}

static uint32_t as_line(uint64_t line)
{
    return line <= UINT32_MAX ? (uint32_t)line : 0;
}

static fsvg_status add_function(const fsvg_pprof *file, fsvg_str message,
                                const mapped_file *mapping, fsvg_position position,
                                fsvg_located *located)
{
    fsvg_pprof_numbers row;
    fsvg_frame_text text = {0};
    fsvg_str system_name;
    FSVG_TRY(fsvg_pprof_decode(file, message, &row));
    FSVG_TRY(fsvg_pprof_string(file, message, row.of[FSVG_PPROF_FUNCTION_NAME], &text.name));
    FSVG_TRY(fsvg_pprof_string(file, message, row.of[FSVG_PPROF_FUNCTION_FILE], &text.file));
    FSVG_TRY(
        fsvg_pprof_string(file, message, row.of[FSVG_PPROF_FUNCTION_SYSTEM_NAME], &system_name));
    if (fsvg_str_is(system_name, FSVG_PPROF_GROUP))
        text.kind = FSVG_FRAME_GROUP;
    else if (text.name.len == 0)
        text.name = system_name;
    if (fsvg_str_drop_prefix(&system_name, FSVG_PPROF_HOME)) {
        position.file = text.file;
        text.file = system_name;
    }
    /* Where a binary was installed must not tell two runs' functions apart when a source file names
     * them. A mapping with no addresses is there only to say the module. */
    if (text.file.len == 0 || mapping->row.of[FSVG_PPROF_MAPPING_LIMIT] == 0)
        text.module = mapping->path;
    text.line = as_line(row.of[FSVG_PPROF_FUNCTION_START_LINE]);
    return fsvg_reader_locate(file->reader, &text, position, located);
}

static fsvg_status add_line(const fsvg_pprof *file, fsvg_pprof_locations *locations,
                            fsvg_str message, const mapped_file *mapping, bool is_inlined)
{
    fsvg_reader *reader = file->reader;
    fsvg_pprof_numbers row;
    uint32_t function;
    FSVG_TRY(fsvg_pprof_decode(file, message, &row));
    if (row.of[FSVG_PPROF_LINE_FUNCTION] == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_pprof_find(file, message, &file->functions, row.of[FSVG_PPROF_LINE_FUNCTION],
                             &function));
    uint64_t key = fsvg_pair(function, mapping->index);
    fsvg_position position = {.line = as_line(row.of[FSVG_PPROF_LINE_NUMBER]),
                              .is_inlined = is_inlined};
    fsvg_located located = {.frame = fsvg_map_get(&locations->frame_by_function, key)};
    /* A function with no start has the smallest line seen, whichever output is asked for. */
    if (located.frame == FSVG_NONE || fsvg_reader_wants_lines(reader) ||
        position.line - 1 < reader->profile->frames.list.items[located.frame].line - 1) {
        FSVG_TRY(add_function(file, file->functions.messages.items[function], mapping, position,
                              &located));
        FSVG_TRY(fsvg_map_set(&reader->scratch, &locations->frame_by_function, key, located.frame));
    }
    return FSVG_PUSH(&reader->scratch, locations->frames, located);
}

static fsvg_status look_up(const fsvg_pprof *file, fsvg_pprof_locations *locations,
                           uint64_t address, const mapped_file *mapping)
{
    const uint64_t *row = mapping->row.of;
    fsvg_library library = {.path = mapping->path};
    FSVG_TRY(fsvg_pprof_string(file, mapping->message, row[FSVG_PPROF_MAPPING_BUILD_ID],
                               &library.code_id));
    return fsvg_symbols_find(&locations->symbols, &library,
                             address - row[FSVG_PPROF_MAPPING_START] +
                                 row[FSVG_PPROF_MAPPING_OFFSET],
                             &locations->named);
}

/* pprof's own name for code without symbols is its file's, in brackets. */
static fsvg_status name_unknown(fsvg_reader *reader, uint64_t address, fsvg_str path,
                                fsvg_str *name)
{
    fsvg_str base = fsvg_str_split_last(path, '/').after;
    if (base.len == 0)
        return fsvg_arena_print(&reader->scratch, name, "0x%" PRIx64, address);
    if (reader->options->collapse.addrs)
        return fsvg_arena_print(&reader->scratch, name, "[%.*s <%" PRIx64 ">]", FSVG_SPREAD(base),
                                address);
    return fsvg_arena_print(&reader->scratch, name, "[%.*s]", FSVG_SPREAD(base));
}

static fsvg_status add_address(const fsvg_pprof *file, fsvg_pprof_locations *locations,
                               uint64_t address, const mapped_file *mapping)
{
    fsvg_reader *reader = file->reader;
    locations->named.len = 0;
    if (mapping->path.len > 0)
        FSVG_TRY(look_up(file, locations, address, mapping));
    for (size_t i = locations->named.len; i-- > 0;) {
        fsvg_named_frame *named = &locations->named.items[i];
        fsvg_located located;
        if (named->function.file.len == 0)
            named->function.module = mapping->path;
        FSVG_TRY(fsvg_reader_locate(reader, &named->function, named->position, &located));
        FSVG_TRY(FSVG_PUSH(&reader->scratch, locations->frames, located));
    }
    if (locations->named.len > 0)
        return FSVG_OK;
    fsvg_frame_text text = {.module = mapping->path};
    uint32_t frame;
    FSVG_TRY(name_unknown(reader, address, mapping->path, &text.name));
    FSVG_TRY(fsvg_reader_frame(reader, &text, &frame));
    if (mapping->path.len > 0)
        FSVG_TRY(fsvg_symbols_miss(&locations->symbols, frame));
    else
        locations->lacks_mappings = true;
    return FSVG_PUSH(&reader->scratch, locations->frames, (fsvg_located){.frame = frame});
}

static fsvg_status find_dropped(const fsvg_pprof *file, const fsvg_pprof_locations *locations,
                                frame_run *run)
{
    fsvg_reader *reader = file->reader;
    for (uint32_t i = 0; locations->dropped && i < run->count; i++) {
        fsvg_str name = fsvg_without_arguments(fsvg_frame_name(
            &reader->profile->frames, locations->frames.items[run->first + i].frame));
        bool is_dropped;
        bool is_kept = false;
        FSVG_TRY(fsvg_pattern_search(locations->dropped, name, &is_dropped, reader->err));
        if (locations->kept)
            FSVG_TRY(fsvg_pattern_search(locations->kept, name, &is_kept, reader->err));
        if (is_dropped && !is_kept)
            run->dropped = i + 1;
    }
    return FSVG_OK;
}

static fsvg_status decode_location(const fsvg_pprof *file, fsvg_pprof_locations *locations,
                                   fsvg_str message, frame_run *run)
{
    fsvg_pprof_numbers row;
    mapped_file mapping;
    FSVG_TRY(fsvg_pprof_decode(file, message, &row));
    FSVG_TRY(find_mapping(file, row.of[FSVG_PPROF_LOCATION_MAPPING], &mapping));
    size_t first = locations->frames.len;
    size_t lines = 0;
    fsvg_str rest = message;
    for (fsvg_proto_field field; fsvg_proto_next_field(&rest, &field);)
        lines += field.number == FSVG_PPROF_LOCATION_LINE;
    for (fsvg_proto_field field; fsvg_proto_next_field(&message, &field);)
        if (field.number == FSVG_PPROF_LOCATION_LINE)
            FSVG_TRY(add_line(file, locations, field.bytes, &mapping, --lines > 0));
    if (locations->frames.len == first)
        FSVG_TRY(add_address(file, locations, row.of[FSVG_PPROF_LOCATION_ADDRESS], &mapping));
    *run = (frame_run){(uint32_t)first, (uint32_t)(locations->frames.len - first), 0};
    return find_dropped(file, locations, run);
}

/* The pattern must match a whole name, whether or not --lines has closed that with a number. */
static fsvg_status compile_pattern(const fsvg_pprof *file, unsigned field, fsvg_pattern **pattern)
{
    fsvg_reader *reader = file->reader;
    fsvg_str source;
    FSVG_TRY(fsvg_pprof_string(file, file->bytes, file->numbers.of[field], &source));
    if (source.len == 0)
        return FSVG_OK;
    FSVG_TRY(
        fsvg_arena_print(&reader->scratch, &source, "^(?:%.*s)(?::\\d+)?$", FSVG_SPREAD(source)));
    fsvg_status status = fsvg_pattern_compile(fsvg_input_name(reader->in), source, &reader->scratch,
                                              pattern, reader->err);
    return status == FSVG_ERR_USAGE ? FSVG_ERR_SYNTAX : status;
}

fsvg_status fsvg_pprof_locations_init(const fsvg_pprof *file, fsvg_pprof_locations *locations)
{
    *locations =
        (fsvg_pprof_locations){.symbols = {.reader = file->reader, .counts_file_offsets = true}};
    FSVG_TRY(compile_pattern(file, FSVG_PPROF_DROP_FRAMES, &locations->dropped));
    FSVG_TRY(compile_pattern(file, FSVG_PPROF_KEEP_FRAMES, &locations->kept));
    return FSVG_ALLOC(&file->reader->scratch, locations->runs, file->locations.messages.len);
}

/* As in pprof, a dropped frame takes its callees with it, unless all its callers match too. */
fsvg_status fsvg_pprof_stack(const fsvg_pprof *file, fsvg_pprof_locations *locations,
                             fsvg_str place, const fsvg_int64s *ids, fsvg_sample *sample)
{
    bool may_drop = false;
    for (size_t at = ids->len; at-- > 0;) {
        uint32_t index;
        FSVG_TRY(fsvg_pprof_find(file, place, &file->locations, (uint64_t)ids->items[at], &index));
        frame_run *run = &locations->runs[index];
        if (run->count == 0)
            FSVG_TRY(decode_location(file, locations, file->locations.messages.items[index], run));
        uint32_t dropped = may_drop ? run->dropped : 0;
        for (uint32_t i = run->count; i-- > dropped;)
            FSVG_TRY(
                fsvg_reader_enter(file->reader, locations->frames.items[run->first + i], sample));
        if (dropped > 0)
            break;
        may_drop = may_drop || run->dropped == 0;
    }
    return FSVG_OK;
}
