/* stackprof's JSON, by itself or inside rack-mini-profiler's flame graph page. */
#include "read/profile/stackprof/stackprof.h"
#include "read/formats.h"
#include "read/profile/json_reader.h"

static fsvg_status read_key_as_id(fsvg_json *json, int64_t *id)
{
    if (fsvg_parse_int(json->key, id))
        return FSVG_OK;
    return fsvg_json_fail(json, "expected a frame's id, found \"%.*s\"", FSVG_EXCERPT(json->key));
}

static fsvg_status read_edges(fsvg_json *json, fsvg_stackprof *file)
{
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        fsvg_stackprof_edge edge = {.caller = (uint32_t)file->frames.len};
        FSVG_TRY(read_key_as_id(json, &edge.callee));
        edge.samples = fsvg_json_int(json);
        FSVG_TRY(FSVG_PUSH(json->arena, file->edges, edge));
    }
    return FSVG_OK;
}

static fsvg_status read_lines(fsvg_json *json, fsvg_stackprof *file, fsvg_stackprof_frame *frame)
{
    fsvg_int64s counts = {0};
    for (fsvg_json_object(json); fsvg_json_next_key(json); counts.len = 0) {
        int64_t line;
        if (!fsvg_parse_int(json->key, &line) || fsvg_json_peek(json) != FSVG_JSON_ARRAY)
            continue;
        FSVG_TRY(fsvg_json_ints(json, &counts));
        FSVG_TRY(fsvg_stackprof_add_line(json->arena, file, frame, line, &counts));
    }
    FSVG_RELEASE(json->arena, counts);
    return FSVG_OK;
}

static fsvg_status read_frame(fsvg_json *json, fsvg_stackprof *file)
{
    fsvg_stackprof_frame frame = {0};
    FSVG_TRY(read_key_as_id(json, &frame.id));
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(fsvg_json_copy(json, &frame.text.name));
        else if (fsvg_json_key_is(json, "file"))
            FSVG_TRY(fsvg_json_copy(json, &frame.text.file));
        else if (fsvg_json_key_is(json, "line"))
            frame.text.line = fsvg_json_line(json, 1);
        else if (fsvg_json_key_is(json, "samples"))
            frame.self = fsvg_json_int(json);
        else if (fsvg_json_key_is(json, "edges"))
            FSVG_TRY(read_edges(json, file));
        else if (fsvg_json_key_is(json, "lines"))
            FSVG_TRY(read_lines(json, file, &frame));
    }
    return FSVG_PUSH(json->arena, file->frames, frame);
}

/* Where the profile starts in rack-mini-profiler's page; 0 if `head` is no such page. */
static size_t find_in_page(fsvg_str head)
{
    static const char assignment[] = "var graph = {";
    if (!fsvg_str_starts(fsvg_str_trim_start(head), "<"))
        return 0;
    size_t at = fsvg_str_find(head, assignment);
    return at == FSVG_NOT_FOUND ? 0 : at + strlen(assignment) - 1;
}

static fsvg_status read_stackprof(fsvg_reader *reader)
{
    size_t page_start = find_in_page(fsvg_input_peek(reader->in, FSVG_SNIFF_SIZE));
    fsvg_input_skip(reader->in, page_start);
    fsvg_json json = fsvg_reader_json(reader);
    fsvg_stackprof file = {0};
    for (fsvg_json_object(&json); fsvg_json_next_key(&json);) {
        if (fsvg_json_key_is(&json, "mode"))
            FSVG_TRY(fsvg_json_copy(&json, &file.mode));
        else if (fsvg_json_key_is(&json, "interval") && !fsvg_json_null(&json))
            file.interval = fsvg_json_int(&json);
        else if (fsvg_json_key_is(&json, "raw"))
            FSVG_TRY(fsvg_json_ints(&json, &file.raw));
        else if (fsvg_json_key_is(&json, "raw_lines") && fsvg_reader_wants_lines(reader))
            FSVG_TRY(fsvg_json_ints(&json, &file.raw_lines));
        else if (fsvg_json_key_is(&json, "raw_timestamp_deltas"))
            FSVG_TRY(fsvg_json_ints(&json, &file.deltas));
        else if (fsvg_json_key_is(&json, "frames"))
            for (fsvg_json_object(&json); fsvg_json_next_key(&json);)
                FSVG_TRY(read_frame(&json, &file));
    }
    FSVG_TRY(page_start > 0 ? json.status : fsvg_json_finish(&json));
    return fsvg_stackprof_record(reader, &file);
}

static bool sniff_stackprof(fsvg_str head)
{
    static const char *const signs[] = {"gc_samples", "missed_samples", "raw.0",
                                        "raw_timestamp_deltas"};
    head = fsvg_str_skip(head, find_in_page(head));
    return fsvg_json_head_has(head, signs, FSVG_COUNT(signs)) ||
           (fsvg_str_has(head, "\"total_samples\"") &&
            fsvg_json_head_find(head, "frames", NULL) == FSVG_JSON_OBJECT);
}

const fsvg_format fsvg_format_stackprof = {
    .name = "stackprof",
    .summary = "Ruby stackprof as JSON, or rack-mini-profiler's flame graph page",
    .sniff = sniff_stackprof,
    .read = read_stackprof,
};
