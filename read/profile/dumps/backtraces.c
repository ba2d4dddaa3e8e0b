/* Backtraces of native threads, each one sample. Their frames are numbered from the leaf:
 *
 *     Thread 2 (Thread 0x7f00 (LWP 412) "oven"):          gdb, and pstack, which runs it
 *     #0  0x000055d0 in fire (heat=3) at oven.c:12
 *
 *     TID 412:                                            eu-stack
 *     #0  0x000055d0 fire - /usr/bin/oven
 *         oven.c:12:5
 *
 *     Stack trace of thread 412:                          coredumpctl
 *     #0  0x000055d0 fire (oven + 0x11d0)
 */
#include "model/labels.h"
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/symbols/symbol.h"

enum {
    LONGEST_FRAME = 4096,    /* with its variables, in a backtrace that names no thread */
    CONTINUATION_INDENT = 4, /* `bt full` indents variables by more */
};

typedef struct backtrace_reader {
    fsvg_reader *reader;
    uint32_t metric, labels;
    fsvg_frame_memo memo;
    fsvg_located_list leaf_first;
    uint64_t last_number;
    bool in_frame;
    fsvg_buffer frame; /* its lines so far, after the number and the address */
    bool is_gdb;       /* that frame is */
    fsvg_buffer key, plain_line;
    bool skips_frame; /* on opening a core dump, gdb shows where it stopped */
} backtrace_reader;

static bool parse_thread(fsvg_str line, fsvg_str *tid, fsvg_str *name)
{
    uint64_t number;
    *name = FSVG_STR("");
    if (!fsvg_str_drop_suffix(&line, ":"))
        return false;
    if (fsvg_str_drop_prefix(&line, "TID ") ||
        fsvg_str_drop_prefix(&line, "Stack trace of thread ")) {
        *tid = line;
        return fsvg_parse_uint(line, &number);
    }
    fsvg_split id = fsvg_str_split(line, '(');
    if (!fsvg_str_drop_prefix(&id.before, "Thread ") || !id.found || !fsvg_str_ends(line, ")"))
        return false;
    fsvg_split quoted = fsvg_str_split(id.after, '"');
    size_t lwp = fsvg_str_find(quoted.before, "LWP ");
    fsvg_str system_id = fsvg_str_skip(quoted.before, lwp == FSVG_NOT_FOUND ? 0 : lwp);
    bool has_id =
        fsvg_str_drop_prefix(&system_id, "LWP ") || fsvg_str_drop_prefix(&system_id, "process ");
    *tid = fsvg_str_until(has_id ? system_id : id.before, " )");
    *name = fsvg_str_split_last(quoted.after, '"').before;
    return id.before.len > 0 && fsvg_is_digit(id.before.ptr[0]);
}

typedef struct numbered {
    uint64_t number;
    fsvg_str text;
    bool is_gdb;
} numbered;

static bool parse_numbered(fsvg_str line, numbered *found)
{
    uint64_t address;
    fsvg_split parts = fsvg_str_split(line, ' ');
    if (!fsvg_str_drop_prefix(&parts.before, "#") || !fsvg_parse_uint(parts.before, &found->number))
        return false;
    found->text = fsvg_str_trim_start(parts.after);
    parts = fsvg_str_split(found->text, ' ');
    bool has_address =
        fsvg_str_starts(parts.before, "0x") && fsvg_parse_hex(parts.before, &address);
    if (has_address)
        found->text = fsvg_str_trim_start(parts.after);
    found->is_gdb = !has_address || fsvg_str_drop_prefix(&found->text, "in ");
    return true;
}

/* PHP, sanitizers and many logs number frames too, but name no thread, and no arguments. */
static bool sniff_backtraces(fsvg_str head)
{
    fsvg_str rest = head, before, line, tid, name;
    if (!fsvg_str_has(head, "#")) /* much the quicker search */
        return false;
    for (size_t at; (at = fsvg_str_find(rest, "#0  ")) != FSVG_NOT_FOUND;) {
        fsvg_split start = fsvg_str_split_last(fsvg_str_head(rest, at), '\n');
        numbered first;
        before = fsvg_str_trim(fsvg_str_split_last(start.before, '\n').after);
        rest = fsvg_str_skip(rest, at);
        fsvg_str_next_line(&rest, &line);
        if (fsvg_str_trim(start.after).len > 0 || !parse_numbered(line, &first))
            continue;
        bool has_place = fsvg_str_has(line, ") at ") || fsvg_str_has(line, ") from ") ||
                         fsvg_str_ends(fsvg_str_trim_end(line), " ()");
        if (parse_thread(before, &tid, &name) ||
            (has_place && fsvg_str_has(fsvg_str_head(rest, LONGEST_FRAME), "#1  ")))
            return true;
    }
    return false;
}

/* `FILE:LINE`, perhaps with a column. */
static void parse_place(fsvg_str text, fsvg_frame_text *parts)
{
    for (int i = 0; i < 2; i++) {
        fsvg_split place = fsvg_str_split_last(text, ':');
        uint32_t line = place.found ? fsvg_line_number(place.after) : 0;
        if (line == 0)
            return;
        parts->file = text = place.before;
        parts->line = line;
    }
}

/* The name, then `(ARGUMENTS) at FILE:LINE` or `(ARGUMENTS) from LIBRARY`. An argument may be any
 * text, and a name without debug information has its own list of types. */
static fsvg_frame_text split_gdb_frame(fsvg_str text)
{
    fsvg_frame_text parts = {.name =
                                 fsvg_str_head(text, fsvg_find_outside_brackets(text, 0, " ("))};
    fsvg_str rest = fsvg_str_skip(text, parts.name.len);
    size_t at = fsvg_str_find_last(rest, ") at ");
    if (at != FSVG_NOT_FOUND)
        parse_place(fsvg_str_skip(rest, at + strlen(") at ")), &parts);
    if (parts.line == 0 && (at = fsvg_str_find_last(rest, ") from ")) != FSVG_NOT_FOUND &&
        !fsvg_str_ends(rest, ")"))
        parts.module = fsvg_str_skip(rest, at + strlen(") from "));
    return parts;
}

static fsvg_frame_text split_elfutils_frame(fsvg_str text)
{
    fsvg_split lines = fsvg_str_split(text, '\n');
    fsvg_frame_text parts = {.name = lines.before};
    fsvg_str_drop_prefix(&parts.name, "- 1 "); /* a return address, under -a */
    size_t dash = fsvg_str_starts(parts.name, "- ") ? 0 : fsvg_str_find_last(parts.name, " - ");
    size_t offset = fsvg_str_find_last(parts.name, " + 0x");
    if (dash != FSVG_NOT_FOUND) {
        parts.module = fsvg_str_split(fsvg_str_skip(parts.name, dash + 1), '-').after;
        parts.module = fsvg_str_trim(dash > 0 ? parts.module : fsvg_str_skip(parts.name, 1));
        parts.name.len = dash;
    } else if (offset != FSVG_NOT_FOUND) {
        fsvg_split module = fsvg_str_split_last(fsvg_str_head(parts.name, offset), '(');
        parts.name = module.before;
        parts.module = fsvg_str_is(module.after, "n/a") ? FSVG_STR("") : module.after;
    }
    parts.name = fsvg_str_trim(parts.name);
    parse_place(fsvg_str_split_last(lines.after, '\n').after, &parts);
    return parts;
}

/* A name, a module and a file, each ended by a newline, then a line number as bytes. */
static fsvg_status parse_key(fsvg_reader *reader, fsvg_str key, fsvg_located *frame)
{
    fsvg_frame_text parts = {0};
    fsvg_str_next_field(&key, '\n', &parts.name);
    fsvg_str_next_field(&key, '\n', &parts.module);
    fsvg_str_next_field(&key, '\n', &parts.file);
    memcpy(&parts.line, key.ptr, sizeof parts.line);
    /* A symbol's version, as in `pthread_cond_wait@@GLIBC_2.3.2`, is no part of the function. */
    parts.name = fsvg_without_arguments(fsvg_str_head(parts.name, fsvg_str_find(parts.name, "@@")));
    parts.name = fsvg_str_head(parts.name, fsvg_str_find(parts.name, "@GLIBC"));
    if (parts.name.len == 0 || fsvg_str_is(parts.name, "??") || fsvg_str_is(parts.name, "n/a"))
        FSVG_TRY(fsvg_name_after_module(reader, &parts));
    return fsvg_reader_locate_running(reader, parts, frame);
}

/* Arguments differ from one line to the next, so frames are remembered without them. */
static fsvg_status end_frame(backtrace_reader *b)
{
    fsvg_arena *arena = &b->reader->scratch;
    if (!b->in_frame)
        return FSVG_OK;
    b->in_frame = false;
    fsvg_str text = fsvg_buffer_text(&b->frame);
    fsvg_frame_text parts = b->is_gdb ? split_gdb_frame(text) : split_elfutils_frame(text);
    const fsvg_str texts[] = {parts.name, parts.module, parts.file};
    fsvg_located frame;
    b->key.len = 0;
    for (size_t i = 0; i < FSVG_COUNT(texts); i++) {
        FSVG_TRY(fsvg_buffer_append(arena, &b->key, texts[i]));
        FSVG_TRY(FSVG_PUSH(arena, b->key, '\n'));
    }
    FSVG_TRY(
        fsvg_buffer_append(arena, &b->key, (fsvg_str){(char *)&parts.line, sizeof parts.line}));
    FSVG_TRY(fsvg_memo_frame(b->reader, &b->memo, fsvg_buffer_text(&b->key), parse_key, &frame));
    return fsvg_list_frame(b->reader, &b->leaf_first, frame);
}

static fsvg_status end_stack(backtrace_reader *b)
{
    fsvg_sample sample = {.labels = b->labels};
    if (b->leaf_first.len == 0)
        return FSVG_OK;
    FSVG_TRY(
        fsvg_reader_enter_leaf_first(b->reader, b->leaf_first.items, b->leaf_first.len, &sample));
    b->leaf_first.len = 0;
    b->labels = FSVG_NO_LABELS;
    return fsvg_profile_record(b->reader->profile, sample, FSVG_NO_TIME,
                               &(fsvg_weight){b->metric, {1, 0}}, 1);
}

static fsvg_status start_frame(backtrace_reader *b, numbered found, fsvg_str line)
{
    if (found.number == 0)
        FSVG_TRY(end_stack(b));
    /* One may also come again, when the user selects it. */
    b->in_frame = !b->skips_frame &&
                  (found.number == 0 || (b->leaf_first.len > 0 && found.number > b->last_number));
    if (!b->skips_frame && found.number > (b->leaf_first.len > 0 ? b->last_number + 1 : 0))
        FSVG_TRY(fsvg_reader_stray(b->reader, "the frame before this one", line));
    if (b->in_frame)
        b->last_number = found.number;
    b->skips_frame = false;
    b->is_gdb = found.is_gdb;
    b->frame.len = 0;
    return fsvg_buffer_append(&b->reader->scratch, &b->frame, found.text);
}

/* In a terminal, gdb colours addresses, names and files. */
static fsvg_status remove_colours(backtrace_reader *b, fsvg_str *line)
{
    if (!fsvg_str_split(*line, '\033').found)
        return FSVG_OK;
    b->plain_line.len = 0;
    for (fsvg_str rest = *line; rest.len > 0;) {
        fsvg_split escape = fsvg_str_split(rest, '\033');
        FSVG_TRY(fsvg_buffer_append(&b->reader->scratch, &b->plain_line, escape.before));
        rest = escape.after;
        if (!fsvg_str_drop_prefix(&rest, "["))
            continue;
        while (rest.len > 0 && fsvg_is_one_of(rest.ptr[0], "0123456789;?"))
            rest = fsvg_str_skip(rest, 1);
        rest = fsvg_str_skip(rest, 1);
    }
    *line = fsvg_buffer_text(&b->plain_line);
    return FSVG_OK;
}

/* A debugger prints many other kinds of line: none of those is a fault. */
static fsvg_status read_line(backtrace_reader *b, fsvg_str raw)
{
    FSVG_TRY(remove_colours(b, &raw));
    fsvg_str line = fsvg_str_trim(raw), tid, name;
    numbered found;
    bool is_frame = parse_numbered(line, &found);
    if (!is_frame && b->in_frame && fsvg_indent_of(raw) == CONTINUATION_INDENT) {
        FSVG_TRY(FSVG_PUSH(&b->reader->scratch, b->frame, b->is_gdb ? ' ' : '\n'));
        return fsvg_buffer_append(&b->reader->scratch, &b->frame, line);
    }
    FSVG_TRY(end_frame(b));
    if (is_frame)
        return start_frame(b, found, line);
    b->skips_frame |= fsvg_str_starts(line, "Core was generated by ");
    b->reader->profile->truncated_samples += fsvg_str_starts(line, "(More stack frames follow");
    if (!parse_thread(line, &tid, &name))
        return FSVG_OK;
    FSVG_TRY(end_stack(b));
    b->skips_frame = false;
    b->labels = FSVG_NO_LABELS;
    return fsvg_label_thread(b->reader->profile, FSVG_STR(""), name, tid, &b->labels);
}

static fsvg_status read_backtraces(fsvg_reader *reader)
{
    backtrace_reader b = {.reader = reader};
    fsvg_reader_timing(reader, FSVG_TIMING_ORDER);
    FSVG_TRY(fsvg_reader_samples(reader, FSVG_RESOURCE_WALL, &b.metric));
    for (fsvg_str line; fsvg_input_next_line(reader->in, &line);)
        FSVG_TRY(read_line(&b, line));
    FSVG_TRY(end_frame(&b));
    return end_stack(&b);
}

const fsvg_format fsvg_format_backtraces = {
    .name = "backtraces",
    .summary = "gdb's `thread apply all bt`, pstack, eu-stack or coredumpctl",
    .sniff = sniff_backtraces,
    .read = read_backtraces,
    .is_lines = true,
};
