#include "read/profile/firefox/firefox.h"

#include <cJSON.h>
#include <math.h>

typedef struct column_spec {
    const char *name; /* TABLE.COLUMN */
    int places;
} column_spec;

static const column_spec name_columns[FSVG_FIREFOX_COLUMNS] = {
    [FSVG_FX_STACK_FRAME] = {"stackTable.frame", 0},
    [FSVG_FX_STACK_PREFIX] = {"stackTable.prefix", 0},
    [FSVG_FX_STACK_PREFIX_OFFSET] = {"stackTable.prefixOffset", 0},
    [FSVG_FX_FRAME_FUNC] = {"frameTable.func", 0},
    [FSVG_FX_FRAME_LOCATION] = {"frameTable.location", 0},
    [FSVG_FX_FRAME_ADDRESS] = {"frameTable.address", 0},
    [FSVG_FX_FRAME_LIB] = {"frameTable.lib", 0},
    [FSVG_FX_FRAME_LINE] = {"frameTable.line", 0},
    [FSVG_FX_FRAME_COLUMN] = {"frameTable.column", 0},
    [FSVG_FX_FRAME_INLINE_DEPTH] = {"frameTable.inlineDepth", 0},
    [FSVG_FX_FRAME_ORIGINAL] = {"frameTable.originalLocation", 0},
    [FSVG_FX_FRAME_FLAGS] = {"frameTable.flags", 0},
    [FSVG_FX_FUNC_NAME] = {"funcTable.name", 0},
    [FSVG_FX_FUNC_IS_JS] = {"funcTable.isJS", 0},
    [FSVG_FX_FUNC_RESOURCE] = {"funcTable.resource", 0},
    [FSVG_FX_FUNC_FILE_NAME] = {"funcTable.fileName", 0},
    [FSVG_FX_FUNC_SOURCE] = {"funcTable.source", 0},
    [FSVG_FX_FUNC_LINE] = {"funcTable.lineNumber", 0},
    [FSVG_FX_FUNC_COLUMN] = {"funcTable.columnNumber", 0},
    [FSVG_FX_FUNC_ORIGINAL] = {"funcTable.originalLocation", 0},
    [FSVG_FX_FUNC_FLAGS] = {"funcTable.flags", 0},
    [FSVG_FX_RESOURCE_LIB] = {"resourceTable.lib", 0},
    [FSVG_FX_SOURCE_FILE_NAME] = {"sources.filename", 0},
    [FSVG_FX_ORIGINAL_SOURCE] = {"sourceLocationTable.source", 0},
    [FSVG_FX_ORIGINAL_LINE] = {"sourceLocationTable.line", 0},
    [FSVG_FX_ORIGINAL_COLUMN] = {"sourceLocationTable.column", 0},
};

static const column_spec sample_columns[FSVG_FX_SAMPLE_COLUMNS] = {
    [FSVG_FX_SAMPLE_STACK] = {"samples.stack", 0},
    [FSVG_FX_SAMPLE_TIME] = {"samples.time", 6},
    [FSVG_FX_SAMPLE_TIME_DELTA] = {"samples.timeDeltas", 6},
    [FSVG_FX_SAMPLE_WEIGHT] = {"samples.weight", FSVG_FIREFOX_WEIGHT_SCALE},
    [FSVG_FX_SAMPLE_CPU] = {"samples.threadCPUDelta", 0},
};

const char *fsvg_firefox_column_name(fsvg_firefox_column column)
{
    return name_columns[column].name;
}

/* A table being read. Its columns are those of `specs` whose names start with its own. */
typedef struct table {
    fsvg_str name;
    const column_spec *specs;
    fsvg_int64s *columns;
    size_t count;
    fsvg_str *weight_type;
    int64_t positions[FSVG_FIREFOX_COLUMNS]; /* in a row, plus one; 0 when the schema lacks it */
} table;

static size_t find_column(const table *t, fsvg_str key)
{
    for (size_t i = 0; i < t->count; i++) {
        fsvg_split name = fsvg_str_split(fsvg_str_of(t->specs[i].name), '.');
        if (fsvg_str_equal(name.before, t->name) && fsvg_str_equal(name.after, key))
            return i;
    }
    return FSVG_NOT_FOUND;
}

static int64_t read_cell(fsvg_json *json, int places)
{
    if (fsvg_json_null(json))
        return FSVG_FIREFOX_NULL;
    return fsvg_json_peek(json) == FSVG_JSON_BOOL ? fsvg_json_bool(json)
                                                  : fsvg_json_scaled(json, places);
}

static void read_schema(fsvg_json *json, table *t)
{
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        size_t column = find_column(t, json->key);
        if (column != FSVG_NOT_FOUND)
            t->positions[column] = (int64_t)fsvg_json_index(json) + 1;
    }
}

/* A row leaves out the nulls at its end. */
static fsvg_status read_rows(fsvg_json *json, table *t)
{
    size_t present[FSVG_FIREFOX_COLUMNS], count = 0;
    for (size_t i = 0; i < t->count; i++)
        if (t->positions[i] > 0)
            present[count++] = i;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        for (size_t i = 0; i < count; i++)
            FSVG_TRY(FSVG_PUSH(json->arena, t->columns[present[i]], FSVG_FIREFOX_NULL));
        fsvg_json_array(json);
        for (int64_t position = 1; fsvg_json_next_item(json); position++) {
            size_t i = 0;
            while (i < count && t->positions[present[i]] != position)
                i++;
            if (i == count)
                continue;
            fsvg_int64s *column = &t->columns[present[i]];
            column->items[column->len - 1] = read_cell(json, t->specs[present[i]].places);
        }
    }
    return json->status;
}

static fsvg_status read_table(fsvg_json *json, table *t)
{
    bool has_schema = false;
    fsvg_json early_rows = fsvg_json_from_text(json->name, FSVG_STR("[]"), json->arena, json->err);
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        size_t column = find_column(t, json->key);
        if (column != FSVG_NOT_FOUND) {
            for (fsvg_json_array(json); fsvg_json_next_item(json);)
                FSVG_TRY(FSVG_PUSH(json->arena, t->columns[column],
                                   read_cell(json, t->specs[column].places)));
        } else if (fsvg_json_key_is(json, "schema")) {
            read_schema(json, t);
            has_schema = true;
        } else if (fsvg_json_key_is(json, "data")) {
            FSVG_TRY(has_schema ? read_rows(json, t) : fsvg_json_defer(json, &early_rows));
        } else if (fsvg_json_key_is(json, "weightType") && t->weight_type) {
            FSVG_TRY(fsvg_json_copy(json, t->weight_type));
        }
    }
    FSVG_TRY(json->status);
    return read_rows(&early_rows, t);
}

static fsvg_status read_samples(fsvg_json *json, fsvg_firefox_samples *samples)
{
    table t = {FSVG_STR("samples"),    sample_columns,        samples->columns,
               FSVG_FX_SAMPLE_COLUMNS, &samples->weight_type, {0}};
    return read_table(json, &t);
}

static fsvg_status read_libraries(fsvg_json *json, fsvg_libraries *libraries)
{
    /* The first Gecko versions hold JSON in a string here; their addresses stay unnamed. */
    if (fsvg_json_peek(json) == FSVG_JSON_STRING)
        return FSVG_OK;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        fsvg_library library = {0};
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "name"))
                FSVG_TRY(fsvg_json_copy(json, &library.name));
            else if (fsvg_json_key_is(json, "path"))
                FSVG_TRY(fsvg_json_copy(json, &library.path));
            else if (fsvg_json_key_is(json, "debugName"))
                FSVG_TRY(fsvg_json_copy(json, &library.debug_name));
            else if (fsvg_json_key_is(json, "breakpadId"))
                FSVG_TRY(fsvg_json_copy(json, &library.breakpad_id));
            else if (fsvg_json_key_is(json, "codeId"))
                FSVG_TRY(fsvg_json_copy(json, &library.code_id));
            else if (fsvg_json_key_is(json, "start"))
                fsvg_parse_uint(fsvg_json_scalar(json), &library.start);
            else if (fsvg_json_key_is(json, "end"))
                fsvg_parse_uint(fsvg_json_scalar(json), &library.end);
            else if (fsvg_json_key_is(json, "offset"))
                fsvg_parse_uint(fsvg_json_scalar(json), &library.offset);
        }
        FSVG_TRY(FSVG_PUSH(json->arena, *libraries, library));
    }
    return FSVG_OK;
}

/* Reads the value of the cursor's key, if that is one of the tables. */
static fsvg_status read_tables_member(fsvg_json *json, fsvg_firefox_tables *tables)
{
    if (fsvg_json_key_is(json, "stringArray") || fsvg_json_key_is(json, "stringTable"))
        return fsvg_json_strings(json, &tables->strings);
    if (fsvg_json_key_is(json, "libs"))
        return read_libraries(json, &tables->libraries);
    for (size_t i = 0; i < FSVG_FIREFOX_COLUMNS; i++) {
        table t = {.name = fsvg_str_split(fsvg_str_of(name_columns[i].name), '.').before,
                   .specs = name_columns,
                   .columns = tables->columns,
                   .count = FSVG_FIREFOX_COLUMNS};
        if (fsvg_str_equal(json->key, t.name))
            return read_table(json, &t);
    }
    return FSVG_OK;
}

static fsvg_status read_thread(fsvg_firefox *file, fsvg_json *json, uint32_t process)
{
    fsvg_firefox_thread thread = {.process = process};
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(fsvg_json_copy(json, &thread.name));
        else if (fsvg_json_key_is(json, "processName"))
            FSVG_TRY(fsvg_json_copy(json, &thread.process_name));
        else if (fsvg_json_key_is(json, "processType"))
            FSVG_TRY(fsvg_json_copy(json, &thread.process_type));
        else if (fsvg_json_key_is(json, "tid"))
            FSVG_TRY(fsvg_json_copy(json, &thread.tid));
        else if (fsvg_json_key_is(json, "samples"))
            FSVG_TRY(read_samples(json, &thread.samples));
        else if (fsvg_json_key_is(json, "jsAllocations"))
            FSVG_TRY(read_samples(json, &thread.js_allocations));
        else if (fsvg_json_key_is(json, "nativeAllocations"))
            FSVG_TRY(read_samples(json, &thread.native_allocations));
        else
            FSVG_TRY(read_tables_member(json, &thread.tables));
    }
    return FSVG_PUSH(json->arena, file->threads, thread);
}

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* 0 unless it is a usable time: converters put all sorts of clocks in `meta`. */
static int64_t milliseconds_at(const cJSON *meta, const char *key)
{
    double nanoseconds = cJSON_GetNumberValue(member(meta, key)) * 1e6;
    return nanoseconds > 0 && nanoseconds < 0x1p62 ? llround(nanoseconds) : 0;
}

static const char *cpu_unit_of(const cJSON *meta)
{
    const cJSON *unit = member(member(meta, "sampleUnits"), "threadCPUDelta");
    fsvg_str name = fsvg_str_of(cJSON_GetStringValue(unit));
    if (fsvg_str_is(name, "ns"))
        return FSVG_UNIT_NANOSECONDS;
    if (fsvg_str_is(name, "µs"))
        return FSVG_UNIT_MICROSECONDS;
    return fsvg_str_has(name, "cycles") ? "cycles" : NULL;
}

static fsvg_status read_meta(fsvg_json *json, fsvg_firefox_process *process)
{
    cJSON *meta = fsvg_json_tree(json);
    const cJSON *version = member(meta, "preprocessedProfileVersion");
    process->version = cJSON_IsNumber(version) ? version->valueint : 0;
    process->interval = milliseconds_at(meta, "interval");
    process->start = milliseconds_at(meta, "startTime");
    process->cpu_unit = cpu_unit_of(meta);
    process->walks_native_stacks = cJSON_GetNumberValue(member(meta, "stackwalk")) > 0;
    process->is_vernier =
        fsvg_str_has(fsvg_str_of(cJSON_GetStringValue(member(meta, "product"))), "Vernier");
    cJSON_Delete(meta);
    return json->status;
}

static fsvg_status read_process_member(fsvg_firefox *file, fsvg_json *json, uint32_t index)
{
    fsvg_firefox_process *process = &file->processes.items[index];
    if (fsvg_json_key_is(json, "meta"))
        return read_meta(json, process);
    if (fsvg_json_key_is(json, "libs"))
        return read_libraries(json, &process->shared.libraries);
    if (fsvg_json_key_is(json, "shared"))
        for (fsvg_json_object(json); fsvg_json_next_key(json);)
            FSVG_TRY(read_tables_member(json, &process->shared));
    else if (fsvg_json_key_is(json, "threads"))
        for (fsvg_json_array(json); fsvg_json_next_item(json);)
            FSVG_TRY(read_thread(file, json, index));
    return FSVG_OK;
}

static fsvg_status enter_process(fsvg_firefox *file, fsvg_json *json, bool is_listed,
                                 uint32_t *current)
{
    fsvg_firefox_process process = {.parent = *current, .is_listed = is_listed};
    *current = (uint32_t)file->processes.len;
    fsvg_json_object(json);
    return FSVG_PUSH(json->arena, file->processes, process);
}

/* Child processes nest under "processes", and the old developer tools wrapped it all in "profile".
 */
fsvg_status fsvg_firefox_parse(fsvg_firefox *file, fsvg_json *json)
{
    uint32_t current = FSVG_NONE;
    FSVG_TRY(enter_process(file, json, false, &current));
    while (current != FSVG_NONE) {
        bool is_in_list = false;
        if (!fsvg_json_next_key(json)) {
            is_in_list = file->processes.items[current].is_listed;
            current = file->processes.items[current].parent;
        } else if (fsvg_json_key_is(json, "processes")) {
            fsvg_json_array(json);
            is_in_list = true;
        } else if (fsvg_json_key_is(json, "profile")) {
            FSVG_TRY(enter_process(file, json, false, &current));
        } else {
            FSVG_TRY(read_process_member(file, json, current));
        }
        if (is_in_list && fsvg_json_next_item(json))
            FSVG_TRY(enter_process(file, json, true, &current));
    }
    return fsvg_json_finish(json);
}
