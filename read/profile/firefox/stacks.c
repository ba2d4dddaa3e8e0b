/* From a stack table, through the frame and function tables, to named stacks. */
#include "read/profile/firefox/firefox.h"

#include "read/profile/scripts.h"

#include <inttypes.h>

/* From versions 71 and 75 on, these bits say which cells of a row hold anything. */
enum {
    FRAME_HAS_ADDRESS = 1 << 1,
    FRAME_HAS_LINE = 1 << 4,
    FUNC_IS_JS = 1 << 0,
    FUNC_HAS_RESOURCE = 1 << 2,
    FUNC_HAS_SOURCE = 1 << 3,
    FUNC_HAS_LINE = 1 << 4,
};

/* A row of the frame table is no frame if it is dropped, and several where calls were inlined. */
typedef struct frame_range {
    uint32_t first, count;
    bool is_made;
} frame_range;

typedef struct namer {
    fsvg_firefox *file;
    fsvg_reader *reader;
    const fsvg_firefox_process *process;
    fsvg_firefox_tables tables; /* the thread's, filled in with the shared ones */
    frame_range *ranges;
    fsvg_located_list frames;
    fsvg_named_frames texts;
    bool is_unnamed; /* the row at hand is an address that no symbol covers */
} namer;

static int64_t cell(const namer *n, fsvg_firefox_column column, size_t row)
{
    return fsvg_firefox_cell(&n->tables.columns[column], row);
}

static int64_t flagged_cell(const namer *n, fsvg_firefox_column column, size_t row, int flag)
{
    int64_t flags =
        cell(n, column < FSVG_FX_FUNC_NAME ? FSVG_FX_FRAME_FLAGS : FSVG_FX_FUNC_FLAGS, row);
    return flags == FSVG_FIREFOX_NULL || (flags & flag) ? cell(n, column, row) : FSVG_FIREFOX_NULL;
}

static bool is_given(int64_t index)
{
    return index != FSVG_FIREFOX_NULL && index != -1;
}

static fsvg_status check_index(const namer *n, fsvg_firefox_column column, size_t row,
                               int64_t index, size_t count)
{
    if (index >= 0 && (uint64_t)index < count)
        return FSVG_OK;
    const char *name = fsvg_firefox_column_name(column);
    if (index != FSVG_FIREFOX_NULL)
        return fsvg_malformed(n->reader, "%s[%zu] is %" PRId64 ", but must be an index below %zu",
                              name, row, index, count);
    if (n->process->version == 0)
        return fsvg_malformed(n->reader, "%s[%zu] is missing", name, row);
    return fsvg_malformed(n->reader, "%s[%zu] is missing in this profile of format version %d",
                          name, row, n->process->version);
}

static fsvg_status string_at(const namer *n, fsvg_firefox_column column, size_t row, fsvg_str *text)
{
    int64_t index = cell(n, column, row);
    FSVG_TRY(check_index(n, column, row, index, n->tables.strings.len));
    *text = n->tables.strings.items[index];
    return FSVG_OK;
}

static uint32_t as_line(int64_t line)
{
    return line > 0 && line < INT32_MAX ? (uint32_t)line : 0;
}

/* The file that a cell of `column` names in the table of sources, if any. */
static fsvg_status find_source(const namer *n, fsvg_firefox_column column, size_t row,
                               int64_t source, fsvg_str *file)
{
    if (!is_given(source))
        return FSVG_OK;
    FSVG_TRY(check_index(n, column, row, source, n->tables.columns[FSVG_FX_SOURCE_FILE_NAME].len));
    return string_at(n, FSVG_FX_SOURCE_FILE_NAME, (size_t)source, file);
}

static fsvg_status find_file(const namer *n, size_t func, fsvg_str *file)
{
    if (is_given(cell(n, FSVG_FX_FUNC_FILE_NAME, func)))
        return string_at(n, FSVG_FX_FUNC_FILE_NAME, func, file);
    return find_source(n, FSVG_FX_FUNC_SOURCE, func,
                       flagged_cell(n, FSVG_FX_FUNC_SOURCE, func, FUNC_HAS_SOURCE), file);
}

/* A profile that has had source maps applied keeps both positions. Which bit of `flags` marks
 * the original one is not known, so where there are flags the compiled one is used. */
static fsvg_status find_original(const namer *n, fsvg_firefox_column column, size_t row,
                                 fsvg_str *file, fsvg_script_position *position)
{
    int64_t index = flagged_cell(n, column, row, 0);
    if (!is_given(index))
        return FSVG_OK;
    FSVG_TRY(check_index(n, column, row, index, n->tables.columns[FSVG_FX_ORIGINAL_SOURCE].len));
    row = (size_t)index;
    *position = (fsvg_script_position){as_line(cell(n, FSVG_FX_ORIGINAL_LINE, row)),
                                       as_line(cell(n, FSVG_FX_ORIGINAL_COLUMN, row))};
    return find_source(n, FSVG_FX_ORIGINAL_SOURCE, row, cell(n, FSVG_FX_ORIGINAL_SOURCE, row),
                       file);
}

static fsvg_script_position running_position(const namer *n, size_t frame)
{
    return (fsvg_script_position){
        as_line(flagged_cell(n, FSVG_FX_FRAME_LINE, frame, FRAME_HAS_LINE)),
        as_line(flagged_cell(n, FSVG_FX_FRAME_COLUMN, frame, FRAME_HAS_LINE))};
}

static fsvg_status add_script_frame(namer *n, fsvg_script_function function,
                                    fsvg_script_position running)
{
    fsvg_located located;
    FSVG_TRY(fsvg_locate_in_script(n->reader, function, running, &located));
    return FSVG_PUSH(&n->reader->scratch, n->frames, located);
}

/* A script's function is one, whether it was interpreted or compiled into some JIT library. */
static fsvg_status describe_script(namer *n, size_t frame, size_t func, const fsvg_frame_text *text)
{
    uint32_t column = as_line(flagged_cell(n, FSVG_FX_FUNC_COLUMN, func, FUNC_HAS_LINE));
    fsvg_script_function function = {text->name, text->file, {text->line, column}};
    fsvg_script_position running = running_position(n, frame);
    fsvg_str running_file = text->file;
    FSVG_TRY(find_original(n, FSVG_FX_FUNC_ORIGINAL, func, &function.address, &function.start));
    FSVG_TRY(find_original(n, FSVG_FX_FRAME_ORIGINAL, frame, &running_file, &running));
    if (!fsvg_str_equal(running_file, function.address))
        running = (fsvg_script_position){0};
    return add_script_frame(n, function, running);
}

static fsvg_status find_library(const namer *n, size_t frame, size_t func,
                                const fsvg_library **library)
{
    fsvg_firefox_column column = FSVG_FX_FRAME_LIB;
    size_t row = frame;
    int64_t index = flagged_cell(n, column, row, FRAME_HAS_ADDRESS);
    int64_t resource = flagged_cell(n, FSVG_FX_FUNC_RESOURCE, func, FUNC_HAS_RESOURCE);
    if (is_given(resource) && n->tables.columns[FSVG_FX_RESOURCE_LIB].len > 0) {
        /* Old versions leave this column short where resources are not libraries. */
        column = FSVG_FX_RESOURCE_LIB;
        row = (size_t)resource;
        index = cell(n, column, row);
    }
    *library = NULL;
    if (!is_given(index))
        return FSVG_OK;
    FSVG_TRY(check_index(n, column, row, index, n->tables.libraries.len));
    *library = &n->tables.libraries.items[index];
    return FSVG_OK;
}

static bool parse_address(fsvg_str name, uint64_t *address)
{
    return fsvg_str_starts(name, "0x") && fsvg_parse_hex(name, address);
}

/* The path, as perf gives it: the folder says whose library it is. */
static fsvg_str module_of(const fsvg_library *library)
{
    fsvg_str file = fsvg_str_split_last(library->path, '/').after;
    return fsvg_str_equal(file, library->name) ? library->path : library->name;
}

static fsvg_status symbolize(namer *n, const fsvg_library *library, uint64_t address)
{
    FSVG_TRY(fsvg_symbols_find(&n->file->symbols, library, address, &n->texts));
    n->is_unnamed = n->texts.len == 0;
    for (size_t i = 0; i < n->texts.len; i++)
        n->texts.items[i].function.module = module_of(library);
    return FSVG_OK;
}

static fsvg_status describe_processed(namer *n, size_t frame)
{
    int64_t index = cell(n, FSVG_FX_FRAME_FUNC, frame);
    FSVG_TRY(
        check_index(n, FSVG_FX_FRAME_FUNC, frame, index, n->tables.columns[FSVG_FX_FUNC_NAME].len));
    size_t func = (size_t)index;
    fsvg_frame_text text = {.line =
                                as_line(flagged_cell(n, FSVG_FX_FUNC_LINE, func, FUNC_HAS_LINE))};
    const fsvg_library *library;
    FSVG_TRY(string_at(n, FSVG_FX_FUNC_NAME, func, &text.name));
    FSVG_TRY(find_file(n, func, &text.file));
    FSVG_TRY(find_library(n, frame, func, &library));

    uint64_t address;
    if (library && parse_address(text.name, &address)) {
        int64_t exact = flagged_cell(n, FSVG_FX_FRAME_ADDRESS, frame, FRAME_HAS_ADDRESS);
        FSVG_TRY(symbolize(n, library, exact >= 0 ? (uint64_t)exact : address));
        if (n->texts.len > 0)
            return FSVG_OK;
    }
    int64_t flags = cell(n, FSVG_FX_FUNC_FLAGS, func);
    if (flags > 0 ? flags & FUNC_IS_JS : cell(n, FSVG_FX_FUNC_IS_JS, func) > 0)
        return describe_script(n, frame, func, &text);
    if (library)
        text.module = module_of(library);
    fsvg_position position = {.line = running_position(n, frame).line,
                              .is_inlined = cell(n, FSVG_FX_FRAME_INLINE_DEPTH, frame) > 0};
    return FSVG_PUSH(&n->reader->scratch, n->texts, (fsvg_named_frame){text, position});
}

static bool drop_number(fsvg_str *text, char separator, uint64_t *number)
{
    fsvg_split parts = fsvg_str_split_last(*text, separator);
    if (!parts.found || !fsvg_parse_uint(parts.after, number))
        return false;
    *text = parts.before;
    return true;
}

/* `url:line` or `url:line:column`. Wrapped scripts have several URLs, and the last is the script.
 */
static bool parse_position(fsvg_str position, fsvg_frame_text *text, uint32_t *column)
{
    uint64_t line;
    if (!drop_number(&position, ':', &line))
        return false;
    uint64_t earlier;
    if (drop_number(&position, ':', &earlier)) {
        *column = line < INT32_MAX ? (uint32_t)line : 0;
        line = earlier;
    }
    size_t arrow = fsvg_str_find_last(position, " -> ");
    text->file = arrow == FSVG_NOT_FOUND ? position : fsvg_str_skip(position, arrow + 4);
    text->line = line < INT32_MAX ? (uint32_t)line : 0;
    return true;
}

/* `name (url:line:column)[source]`, `name (in library) + offset`, a script's `url:line`, or a
 * label. */
static fsvg_frame_text parse_location(fsvg_str location, uint32_t *column)
{
    fsvg_frame_text text = {.name = location};
    size_t in = fsvg_str_find_last(location, " (in ");
    if (in != FSVG_NOT_FOUND && fsvg_str_has(fsvg_str_skip(location, in), ")")) {
        text.name = fsvg_str_head(location, in);
        text.module = fsvg_str_split(fsvg_str_skip(location, in + 5), ')').before;
        return text;
    }
    uint64_t source;
    fsvg_str rest = location;
    if (fsvg_str_drop_suffix(&rest, "]") && !drop_number(&rest, '[', &source))
        return text;
    size_t open = fsvg_str_find(rest, " (");
    if (open != FSVG_NOT_FOUND && fsvg_str_drop_suffix(&rest, ")")) {
        if (parse_position(fsvg_str_skip(rest, open + 2), &text, column))
            text.name = open > 0 ? fsvg_str_head(rest, open) : FSVG_STR(FSVG_ANONYMOUS);
    } else if (fsvg_str_has(rest, "://") && !fsvg_str_has(fsvg_str_split(rest, ':').before, " ") &&
               parse_position(rest, &text, column)) {
        text.name = FSVG_STR(FSVG_ANONYMOUS);
    }
    return text;
}

static const fsvg_library *library_holding(const namer *n, uint64_t address)
{
    for (size_t i = 0; i < n->tables.libraries.len; i++) {
        const fsvg_library *library = &n->tables.libraries.items[i];
        if (address >= library->start && address < library->end)
            return library;
    }
    return NULL;
}

/* Gecko ends every stack with an address, so kept as they are, addresses take all the self time. */
static fsvg_status describe_raw(namer *n, size_t frame)
{
    fsvg_str location;
    FSVG_TRY(string_at(n, FSVG_FX_FRAME_LOCATION, frame, &location));
    uint32_t column = 0;
    fsvg_frame_text text = parse_location(location, &column);
    if (text.file.len > 0)
        return add_script_frame(n,
                                (fsvg_script_function){text.name, text.file, {text.line, column}},
                                running_position(n, frame));
    uint64_t address;
    if (parse_address(location, &address)) {
        const fsvg_library *library = library_holding(n, address);
        if (library) {
            FSVG_TRY(symbolize(n, library, address - library->start + library->offset));
            text.module = module_of(library);
        }
        if (n->texts.len > 0)
            return FSVG_OK;
        n->is_unnamed = false; /* it is dropped with a caveat of its own, or was asked for */
        if (!n->reader->options->collapse.addrs) {
            n->file->dropped_addresses += n->process->walks_native_stacks;
            return FSVG_OK;
        }
    }
    return FSVG_PUSH(&n->reader->scratch, n->texts, (fsvg_named_frame){.function = text});
}

static fsvg_status make_frames(namer *n, size_t row)
{
    n->texts.len = 0;
    n->is_unnamed = false;
    bool is_raw = n->tables.columns[FSVG_FX_FRAME_LOCATION].len > 0;
    FSVG_TRY(is_raw ? describe_raw(n, row) : describe_processed(n, row));
    for (size_t i = 0; i < n->texts.len; i++) {
        const fsvg_named_frame *named = &n->texts.items[i];
        fsvg_located located;
        FSVG_TRY(fsvg_reader_locate(n->reader, &named->function, named->position, &located));
        FSVG_TRY(FSVG_PUSH(&n->reader->scratch, n->frames, located));
        if (n->is_unnamed)
            FSVG_TRY(fsvg_symbols_miss(&n->file->symbols, located.frame));
    }
    return FSVG_OK;
}

static fsvg_status push_frame_row(namer *n, size_t row, fsvg_sample *stack)
{
    frame_range *range = &n->ranges[row];
    if (!range->is_made) {
        uint32_t first = (uint32_t)n->frames.len;
        FSVG_TRY(make_frames(n, row));
        *range = (frame_range){first, (uint32_t)n->frames.len - first, true};
    }
    for (uint32_t i = 0; i < range->count; i++)
        FSVG_TRY(fsvg_reader_enter(n->reader, n->frames.items[range->first + i], stack));
    return FSVG_OK;
}

static fsvg_status find_parent(const namer *n, size_t row, const fsvg_firefox_stacks *stacks,
                               fsvg_sample *parent)
{
    *parent = (fsvg_sample){0};
    if (n->tables.columns[FSVG_FX_STACK_PREFIX].len > row) {
        int64_t prefix = cell(n, FSVG_FX_STACK_PREFIX, row);
        if (!is_given(prefix))
            return FSVG_OK;
        FSVG_TRY(check_index(n, FSVG_FX_STACK_PREFIX, row, prefix, row));
        *parent = stacks->items[prefix];
        return FSVG_OK;
    }
    int64_t offset = cell(n, FSVG_FX_STACK_PREFIX_OFFSET, row);
    FSVG_TRY(check_index(n, FSVG_FX_STACK_PREFIX_OFFSET, row, offset, row + 1));
    if (offset > 0)
        *parent = stacks->items[row - (size_t)offset];
    return FSVG_OK;
}

static fsvg_status make_stacks(namer *n, fsvg_firefox_stacks *stacks)
{
    fsvg_arena *arena = &n->reader->scratch;
    const fsvg_int64s *columns = n->tables.columns;
    size_t frame_count =
        FSVG_MAX(columns[FSVG_FX_FRAME_FUNC].len, columns[FSVG_FX_FRAME_LOCATION].len);
    FSVG_TRY(FSVG_ALLOC(arena, n->ranges, frame_count));
    FSVG_TRY(FSVG_EXTEND(arena, *stacks, columns[FSVG_FX_STACK_FRAME].len));
    for (size_t row = 0; row < stacks->len; row++) {
        int64_t frame = cell(n, FSVG_FX_STACK_FRAME, row);
        if (frame_count == 0)
            return check_index(n, FSVG_FX_FRAME_FUNC, 0, FSVG_FIREFOX_NULL, 0);
        FSVG_TRY(check_index(n, FSVG_FX_STACK_FRAME, row, frame, frame_count));
        FSVG_TRY(find_parent(n, row, stacks, &stacks->items[row]));
        FSVG_TRY(push_frame_row(n, (size_t)frame, &stacks->items[row]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_firefox_make_stacks(fsvg_firefox *file, const fsvg_firefox_thread *thread,
                                     fsvg_firefox_stacks *stacks)
{
    fsvg_firefox_process *process = &file->processes.items[thread->process];
    namer n = {.file = file, .reader = file->reader, .process = process, .tables = thread->tables};
    for (size_t i = 0; i < FSVG_FIREFOX_COLUMNS; i++)
        if (n.tables.columns[i].len == 0)
            n.tables.columns[i] = process->shared.columns[i];
    if (n.tables.strings.len == 0)
        n.tables.strings = process->shared.strings;
    if (n.tables.libraries.len == 0)
        n.tables.libraries = process->shared.libraries;

    *stacks = (fsvg_firefox_stacks){0};
    if (thread->tables.columns[FSVG_FX_STACK_FRAME].len > 0)
        return make_stacks(&n, stacks);
    if (process->shared_stacks.len == 0)
        FSVG_TRY(make_stacks(&n, &process->shared_stacks));
    *stacks = process->shared_stacks;
    return FSVG_OK;
}
