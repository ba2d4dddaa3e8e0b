/* The lines of a call graph, and the names that stackcollapse-perf.pl's users expect of them. */
#include "read/profile/perf/perf.h"

#include "read/symbols/symbol.h"

typedef struct frame_line {
    fsvg_str address, symbol, module;
} frame_line;

static fsvg_str without_offset(fsvg_str text)
{
    fsvg_split offset = fsvg_str_split_last(text, '+');
    uint64_t value;
    bool has_offset =
        offset.found && fsvg_str_starts(offset.after, "0x") && fsvg_parse_hex(offset.after, &value);
    return has_offset ? offset.before : text;
}

/* The offset of the parenthesis that the last one closes, or FSVG_NOT_FOUND. */
static size_t find_last_group(fsvg_str text)
{
    size_t depth = 0;
    for (size_t i = fsvg_str_ends(text, ")") ? text.len : 0; i-- > 0;) {
        depth += text.ptr[i] == ')';
        if (text.ptr[i] == '(' && --depth == 0)
            return i;
    }
    return FSVG_NOT_FOUND;
}

/* `text` is ` symbol (module)`. Fields such as `insn` may follow the module, and a path may hold
 * any parentheses. */
static void split_module(fsvg_str text, frame_line *line)
{
    size_t open = find_last_group(text);
    if (open != FSVG_NOT_FOUND && open > 0 && text.ptr[open - 1] == ' ') {
        line->symbol = fsvg_str_head(text, open);
        line->module = fsvg_str_skip(fsvg_str_head(text, text.len - 1), open + 1);
        return;
    }
    size_t start = FSVG_MIN(fsvg_str_find(text, " (/"), fsvg_str_find(text, " (["));
    line->symbol = fsvg_str_head(text, start);
    if (start == FSVG_NOT_FOUND)
        return;
    fsvg_str rest = fsvg_str_skip(text, start + 2);
    line->module = fsvg_str_head(rest, fsvg_str_find(rest, ") "));
    fsvg_str_drop_suffix(&line->module, ")");
}

static frame_line parse_frame_line(fsvg_str text)
{
    frame_line line = {0};
    text = fsvg_str_trim(text);
    while (line.address.len < text.len && !fsvg_is_space(text.ptr[line.address.len]))
        line.address = fsvg_str_head(text, line.address.len + 1);
    split_module(fsvg_str_skip(text, line.address.len), &line);
    line.symbol = without_offset(fsvg_str_trim(line.symbol));
    line.module = without_offset(line.module);
    fsvg_str_drop_suffix(&line.module, " (deleted)");
    if (fsvg_str_is(line.module, "inlined") || fsvg_str_is(line.module, "[unknown]"))
        line.module.len = 0;
    return line;
}

static bool is_kernel(fsvg_str module)
{
    fsvg_str file = fsvg_str_split_last(module, '/').after;
    return fsvg_str_starts(module, "[") || fsvg_str_starts(file, "vmlinux") ||
           fsvg_str_ends(file, "vmlinux") || fsvg_str_ends(file, ".ko") ||
           fsvg_str_has(file, ".ko.");
}

static bool is_jit(fsvg_str module)
{
    fsvg_str file = fsvg_str_split_last(module, '/').after;
    return (fsvg_str_starts(file, "perf-") && fsvg_str_ends(file, ".map")) ||
           (fsvg_str_starts(file, "jitted-") && fsvg_str_ends(file, ".so"));
}

/* Quotes go and `;` becomes `:`, but for the one in a Rust array type. */
static fsvg_status tidy_name(fsvg_arena *arena, fsvg_str name, bool is_java, const char *mark,
                             fsvg_str *tidy)
{
    name = fsvg_without_arguments(name);
    if (is_java && fsvg_str_has(name, "/"))
        fsvg_str_drop_prefix(&name, "L");
    char *text;
    FSVG_TRY(FSVG_ALLOC(arena, text, name.len + strlen(mark) + 1));
    size_t len = 0;
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        if (c == ';' && !fsvg_str_starts(fsvg_str_skip(name, i), "; "))
            c = ':';
        if (c != '"' && c != '\'')
            text[len++] = c;
    }
    if (!fsvg_name_mark((fsvg_str){text, len}))
        len = (size_t)(stpcpy(text + len, mark) - text);
    *tidy = (fsvg_str){text, len};
    return FSVG_OK;
}

static const char *mark_for(const fsvg_collapse_options *options, fsvg_str module)
{
    if ((options->kernel || options->all) && is_kernel(module))
        return "_[k]";
    return (options->jit || options->all) && is_jit(module) ? "_[j]" : "";
}

static fsvg_status name_unknown(fsvg_arena *arena, const fsvg_collapse_options *options,
                                const frame_line *line, const char *mark, fsvg_str *name)
{
    fsvg_str file = fsvg_str_split_last(line->module, '/').after;
    if (file.len == 0)
        file = FSVG_STR("unknown");
    if (options->addrs)
        return fsvg_arena_print(arena, name, "[%.*s <%.*s>]%s", FSVG_SPREAD(file),
                                FSVG_SPREAD(line->address), mark);
    return fsvg_arena_print(arena, name, "[%.*s]%s", FSVG_SPREAD(file), mark);
}

/* The arrow of `outer->inlined`. One with a space before it gives a return type. */
static size_t find_inlining(fsvg_str symbol)
{
    size_t at = fsvg_str_has(symbol, "->") ? fsvg_find_outside_brackets(symbol, 0, "->") : 0;
    bool joins_names = at > 0 && at < symbol.len - 2 && symbol.ptr[at - 1] != ' ';
    return joins_names ? at : FSVG_NOT_FOUND;
}

static fsvg_status add_frame(fsvg_reader *reader, const fsvg_frame_text *text, fsvg_ids *frames)
{
    uint32_t frame;
    FSVG_TRY(fsvg_reader_frame(reader, text, &frame));
    return FSVG_PUSH(&reader->scratch, *frames, frame);
}

fsvg_status fsvg_perf_add_frames(fsvg_reader *reader, fsvg_arena *arena, fsvg_str line,
                                 bool is_java, fsvg_ids *frames)
{
    const fsvg_collapse_options *options = &reader->options->collapse;
    frame_line parts = parse_frame_line(line);
    const char *mark = mark_for(options, parts.module);
    /* A JIT's files are named after the process, so no two runs would have a function in common. */
    fsvg_frame_text text = {.module = is_jit(parts.module) ? FSVG_STR("[jit]") : parts.module};
    if (parts.symbol.len == 0 || fsvg_str_is(parts.symbol, "[unknown]")) {
        FSVG_TRY(name_unknown(arena, options, &parts, mark, &text.name));
        return add_frame(reader, &text, frames);
    }

    size_t first = frames->len;
    for (fsvg_str rest = parts.symbol; rest.len > 0; mark = "_[i]") {
        fsvg_str name = fsvg_str_head(rest, find_inlining(rest));
        rest = fsvg_str_skip(rest, name.len + 2);
        FSVG_TRY(tidy_name(arena, name, is_java, mark, &text.name));
        FSVG_TRY(add_frame(reader, &text, frames));
    }
    for (size_t low = first, high = frames->len - 1; low < high; low++, high--) {
        uint32_t outer = frames->items[low];
        frames->items[low] = frames->items[high];
        frames->items[high] = outer;
    }
    return FSVG_OK;
}

fsvg_status fsvg_perf_place_frame(fsvg_reader *reader, fsvg_arena *arena, fsvg_str source,
                                  uint32_t *frame)
{
    fsvg_frame_text text = fsvg_frame_describe(&reader->profile->frames, *frame);
    source = fsvg_str_trim(source);
    fsvg_str_drop_suffix(&source, " (inlined)");
    /* Without debug information it is `module[address]`. */
    source = fsvg_str_split(source, '[').before;
    if (source.len == 0 || fsvg_str_starts(source, "??") || fsvg_str_starts(source, ":"))
        return FSVG_OK;

    fsvg_split place = fsvg_str_split_last(source, ':');
    uint64_t line;
    if (place.found && fsvg_parse_uint(place.after, &line) && line <= UINT32_MAX) {
        text.file = place.before;
        text.line = (uint32_t)line;
    }
    if (!reader->options->collapse.srcline)
        return fsvg_reader_frame(reader, &text, frame);
    fsvg_str name = fsvg_name_unmarked(text.name);
    fsvg_str mark = fsvg_str_skip(text.name, name.len);
    FSVG_TRY(fsvg_arena_print(arena, &text.name, "%.*s:%.*s%.*s", FSVG_SPREAD(name),
                              FSVG_SPREAD(source), FSVG_SPREAD(mark)));
    return fsvg_profile_frame(reader->profile, &text, frame);
}
