/* DTrace aggregations keyed by stack(), ustack() or jstack(): frames leaf first, then a count. */
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/symbols/symbol.h"

/* DTrace indents frames by 14 spaces, and other keys, such as execname, by 2. */
enum {
    KEY_INDENT = 2
};

typedef struct dtrace_line {
    fsvg_located at;
    bool may_be_key;
} dtrace_line;

typedef struct dtrace_reader {
    fsvg_reader *reader;
    fsvg_frame_memo memo;
    FSVG_VEC(dtrace_line) pending;
    bool has_deep_frames, saw_count;
    uint32_t metric;
} dtrace_reader;

static bool looks_like_frame(fsvg_str text)
{
    uint64_t address;
    return fsvg_str_has(text, "`") ||
           (fsvg_str_starts(text, "0x") && fsvg_parse_hex(text, &address));
}

/* dtrace's own messages, and the table in which it names each probe that fires. */
static bool is_banner(fsvg_str text)
{
    fsvg_str cpu, id, probe;
    uint64_t number;
    if (fsvg_str_starts(text, "dtrace: ") || fsvg_str_is(text, "^C"))
        return true;
    if (!fsvg_str_next_word(&text, &cpu) || !fsvg_str_next_word(&text, &id) ||
        !fsvg_str_next_word(&text, &probe))
        return false;
    return fsvg_str_has(probe, ":") && (fsvg_str_is(cpu, "CPU") || (fsvg_parse_uint(cpu, &number) &&
                                                                    fsvg_parse_uint(id, &number)));
}

static bool sniff_dtrace(fsvg_str head)
{
    bool in_stack = false, saw_frame = false;
    for (fsvg_str line; fsvg_str_next_line(&head, &line);) {
        fsvg_str text = fsvg_str_trim(line);
        uint64_t count;
        if (!text.len)
            continue;
        if (fsvg_str_starts(text, "CPU ") && fsvg_str_ends(text, "FUNCTION:NAME"))
            return true;
        bool is_indented = fsvg_indent_of(line) > 0;
        bool ends_in_count = fsvg_parse_uint(fsvg_str_split_last(text, ' ').after, &count);
        if (ends_in_count && is_indented && in_stack && saw_frame && !looks_like_frame(text))
            return true;
        in_stack = is_indented && !ends_in_count;
        saw_frame = in_stack && (saw_frame || looks_like_frame(text) ||
                                 fsvg_str_starts(fsvg_split_offset(text).after, "+0x"));
    }
    return false;
}

/* ``libc.so.1`read+0x1a`` */
static fsvg_status parse_frame(fsvg_reader *reader, fsvg_str text, fsvg_located *located)
{
    bool is_inlined = fsvg_str_drop_prefix(&text, "->");
    fsvg_split offset = fsvg_split_offset(text);
    fsvg_split place = fsvg_str_split(offset.before, '`');
    fsvg_frame_text parts = {.name = place.found ? place.after : place.before,
                             .module = place.found ? place.before : FSVG_STR("")};
    /* perf-map-agent names a Java method as Ljava/io/File;::read. */
    if (fsvg_str_has(parts.name, ";") && fsvg_str_has(parts.name, "/"))
        fsvg_str_drop_prefix(&parts.name, "L");
    if (fsvg_str_has(parts.name, "::"))
        parts.name = fsvg_without_arguments(parts.name);
    FSVG_TRY(fsvg_qualify_frame(reader, &parts, is_inlined ? FSVG_STR("_[i]") : offset.after));
    *located = (fsvg_located){0};
    return fsvg_reader_frame(reader, &parts, &located->frame);
}

/* Where the last of `a->b->c`, a JIT's way to list inlined calls, starts; 0 if there is one name.
 */
static size_t last_inlined_call(fsvg_str text)
{
    if (!memchr(text.ptr, '>', text.len))
        return 0;
    size_t at = fsvg_str_find_last(text, "->");
    if (at == FSVG_NOT_FOUND || at + 2 == text.len ||
        fsvg_str_ends(fsvg_str_head(text, at), "operator") || text.ptr[at + 2] == ' ')
        return 0;
    return at;
}

static fsvg_status add_frames(dtrace_reader *dtrace, fsvg_str text, size_t indent)
{
    fsvg_reader *reader = dtrace->reader;
    dtrace_line line = {.may_be_key = indent == KEY_INDENT && !looks_like_frame(text)};
    /* A leaf's offset differs from sample to sample, and would split every function. */
    if (!reader->options->collapse.include_offset || !dtrace->has_deep_frames)
        text = fsvg_split_offset(text).before;
    dtrace->has_deep_frames |= indent > KEY_INDENT;
    do {
        size_t start = last_inlined_call(text);
        FSVG_TRY(fsvg_memo_frame(reader, &dtrace->memo, fsvg_str_skip(text, start), parse_frame,
                                 &line.at));
        if (dtrace->pending.len == FSVG_MAX_DEPTH)
            return fsvg_too_deep(reader);
        FSVG_TRY(FSVG_PUSH(&reader->scratch, dtrace->pending, line));
        text.len = start;
    } while (text.len);
    return FSVG_OK;
}

/* Keys become roots, whether they were printed before the frames or, as `last_key`, after them. */
static fsvg_status end_stack(dtrace_reader *dtrace, fsvg_str last_key, int64_t count)
{
    fsvg_profile *profile = dtrace->reader->profile;
    const dtrace_line *lines = dtrace->pending.items;
    fsvg_sample sample = {.stack = FSVG_ROOT};
    for (size_t i = 0; i < dtrace->pending.len && dtrace->has_deep_frames; i++) {
        if (lines[i].may_be_key)
            FSVG_TRY(fsvg_push_group(profile, fsvg_frame_name(&profile->frames, lines[i].at.frame),
                                     &sample.stack));
    }
    if (last_key.len)
        FSVG_TRY(fsvg_push_group(profile, last_key, &sample.stack));
    for (size_t i = dtrace->pending.len; i--;) {
        if (!lines[i].may_be_key || !dtrace->has_deep_frames)
            FSVG_TRY(fsvg_profile_push(profile, lines[i].at.frame, &sample.stack));
    }
    dtrace->pending.len = 0;
    dtrace->has_deep_frames = false;
    dtrace->saw_count = true;
    return fsvg_profile_record(profile, sample, FSVG_NO_TIME,
                               &(fsvg_weight){dtrace->metric, {count, 0}}, 1);
}

static fsvg_status read_line(dtrace_reader *dtrace, fsvg_str line)
{
    fsvg_str text = fsvg_str_trim(line);
    size_t indent = fsvg_indent_of(line);
    int64_t count;
    if (!text.len) /* also between a kernel stack and its user stack */
        return FSVG_OK;
    if (fsvg_is_digit(text.ptr[0]) && fsvg_parse_int(text, &count))
        return end_stack(dtrace, FSVG_STR(""), count);
    if (indent <= KEY_INDENT && !looks_like_frame(text)) {
        fsvg_split last = fsvg_str_split_last(text, ' ');
        if (is_banner(text))
            return FSVG_OK;
        if (indent && fsvg_str_ends(last.before, "  ") && dtrace->pending.len &&
            fsvg_parse_int(last.after, &count) && count >= 0)
            return end_stack(dtrace, fsvg_str_trim(last.before), count);
        if (!indent) /* a script may print a title of its own */
            return dtrace->saw_count
                       ? fsvg_reader_stray(dtrace->reader, "an indented frame or count", line)
                       : FSVG_OK;
    }
    return add_frames(dtrace, text, indent);
}

static fsvg_status read_dtrace(fsvg_reader *reader)
{
    dtrace_reader dtrace = {.reader = reader};
    FSVG_TRY(fsvg_profile_metric(reader->profile, FSVG_STR(FSVG_METRIC_SAMPLES),
                                 FSVG_STR(FSVG_UNIT_SAMPLES), &dtrace.metric));
    for (fsvg_str line; fsvg_next_whole_line(reader, &line);)
        FSVG_TRY(read_line(&dtrace, line));
    if (dtrace.pending.len)
        return fsvg_reader_stray(reader, "a count after the last stack", FSVG_STR(""));
    return FSVG_OK;
}

const fsvg_format fsvg_format_dtrace = {
    .name = "dtrace",
    .summary = "DTrace's stack aggregations: @[ustack()] = count()",
    .sniff = sniff_dtrace,
    .read = read_dtrace,
    .is_lines = true,
};
