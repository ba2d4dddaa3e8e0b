/* bpftrace maps keyed by kstack or ustack. Each map is a metric, and other keys become roots:
 *
 *     @cpu[
 *         kernel_leaf+12
 *     ,
 *         user_leaf+7
 *         main+40
 *     , bash]: 5
 */
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/profile/metric_names.h"
#include "read/symbols/symbol.h"

typedef struct bpftrace_reader {
    fsvg_reader *reader;
    fsvg_frame_memo memo;
    bool in_entry, has_stack;
    fsvg_buffer map;
    uint32_t keys; /* a stack of the entry's other keys */
    fsvg_located_list leaf_first;
    size_t last_stack_start;
    uint32_t counting_metric, samples_metric; /* the first map of counts is also `samples` */
} bpftrace_reader;

static bool parse_opening(fsvg_str line, fsvg_str *map, fsvg_str *keys)
{
    if (!fsvg_str_drop_prefix(&line, "@"))
        return false;
    fsvg_split parts = fsvg_str_split(line, '[');
    *map = parts.before;
    *keys = parts.after;
    return parts.found && !fsvg_str_has(*map, " ") && !fsvg_str_has(*map, ";");
}

static bool sniff_bpftrace(fsvg_str head)
{
    if (!fsvg_str_has(head, "@"))
        return false;
    for (fsvg_str line, map, keys; fsvg_str_next_line(&head, &line);) {
        if (parse_opening(fsvg_str_trim(line), &map, &keys) &&
            (!keys.len || fsvg_str_ends(keys, ",")))
            return true;
    }
    return false;
}

/* Takes ` (/usr/lib/libc.so.6)` off the end. */
static void take_module(fsvg_str *text, fsvg_frame_text *parts)
{
    size_t module_at = fsvg_str_find_last(*text, " (");
    fsvg_str module = fsvg_str_skip(*text, module_at);
    if (fsvg_str_drop_prefix(&module, " (") && fsvg_str_drop_suffix(&module, ")") && module.len &&
        (module.ptr[0] == '/' || module.ptr[0] == '[')) {
        parts->module = fsvg_str_is(module, "[unknown]") ? FSVG_STR("") : module;
        *text = fsvg_str_head(*text, module_at);
    }
}

/* Takes `@src/kiln.c:12` off the end. */
static void take_source(fsvg_str *text, fsvg_frame_text *parts)
{
    fsvg_split place = fsvg_str_split_last(*text, ':');
    fsvg_split file = fsvg_str_split(place.before, '@');
    uint64_t line;
    if (!file.found || !fsvg_parse_uint(place.after, &line))
        return;
    parts->file = file.after;
    parts->line = line <= UINT32_MAX ? (uint32_t)line : 0;
    *text = file.before;
}

/* `vfs_read+153`, with debug information `[inlined] fire+0@kiln.c:12`, or in perf mode
 * `7f2a1c read+18 (/usr/lib/libc.so.6)`. */
static fsvg_status parse_frame(fsvg_reader *reader, fsvg_str text, fsvg_located *frame)
{
    fsvg_frame_text parts = {0};
    fsvg_split address = fsvg_str_split(text, ' ');
    uint64_t number;
    if (address.found && address.before.len >= 4 && fsvg_parse_hex(address.before, &number))
        text = address.after;
    fsvg_str_drop_prefix(&text, "[inlined] ");
    fsvg_str_drop_suffix(&text, " (inlined)");
    take_module(&text, &parts);
    take_source(&text, &parts);
    fsvg_split offset = fsvg_split_offset(text);
    parts.name = fsvg_without_arguments(offset.before);
    if (reader->options->collapse.include_offset)
        FSVG_TRY(fsvg_arena_print(&reader->scratch, &parts.name, "%.*s%.*s",
                                  FSVG_SPREAD(parts.name), FSVG_SPREAD(offset.after)));
    return fsvg_reader_locate_running(reader, parts, frame);
}

/* A map has no unit, but by custom its name says what it sums. */
static const char *unit_of(fsvg_str map)
{
    static const char *const units[][2] = {
        {"ns", FSVG_UNIT_NANOSECONDS},  {"nsecs", FSVG_UNIT_NANOSECONDS},
        {"us", FSVG_UNIT_MICROSECONDS}, {"usecs", FSVG_UNIT_MICROSECONDS},
        {"ms", FSVG_UNIT_MILLISECONDS}, {"msecs", FSVG_UNIT_MILLISECONDS},
        {"bytes", FSVG_UNIT_BYTES},
    };
    for (size_t i = 0; i < FSVG_COUNT(units); i++) {
        if (fsvg_str_is(fsvg_str_split_last(map, '_').after, units[i][0]))
            return units[i][1];
    }
    return FSVG_UNIT_SAMPLES;
}

static bool is_kernel_entry(fsvg_str name)
{
    static const char *const starts[] = {"entry_SYSCALL", "entry_SYSENTER", "asm_exc_",
                                         "asm_sysvec_",   "asm_common_",    "el0t_",
                                         "el0_sync",      "ret_from_fork"};
    for (size_t i = 0; i < FSVG_COUNT(starts); i++) {
        if (fsvg_str_starts(name, starts[i]))
            return true;
    }
    return false;
}

/* User code calls the kernel, whether the key is [kstack, ustack] or [ustack, kstack]. */
static fsvg_status join_stacks(bpftrace_reader *bpftrace, fsvg_sample *sample)
{
    fsvg_reader *reader = bpftrace->reader;
    const fsvg_located *frames = bpftrace->leaf_first.items;
    size_t count = bpftrace->leaf_first.len, start = bpftrace->last_stack_start;
    sample->stack = bpftrace->keys;
    if (!start ||
        !is_kernel_entry(fsvg_frame_name(&reader->profile->frames, frames[count - 1].frame)))
        return fsvg_reader_enter_leaf_first(reader, frames, count, sample);
    FSVG_TRY(fsvg_reader_enter_leaf_first(reader, frames, start, sample));
    return fsvg_reader_enter_leaf_first(reader, frames + start, count - start, sample);
}

static fsvg_status record_entry(bpftrace_reader *bpftrace, int64_t value)
{
    fsvg_profile *profile = bpftrace->reader->profile;
    fsvg_str map = fsvg_buffer_text(&bpftrace->map);
    const char *unit = unit_of(map);
    fsvg_weight weights[] = {{0, {value, 0}}, {0, {value, 0}}};
    size_t known = profile->metrics.len;
    FSVG_TRY(fsvg_profile_metric(profile, map.len ? map : FSVG_STR("@"), fsvg_str_of(unit),
                                 &weights[0].metric));
    if (weights[0].metric == known && fsvg_unit_is_time(unit, &(int){0}))
        fsvg_profile_define(profile, weights[0].metric,
                            fsvg_measuring(fsvg_resource_of_metric(map)));
    if (bpftrace->counting_metric == FSVG_NONE && strcmp(unit, FSVG_UNIT_SAMPLES) == 0) {
        bpftrace->counting_metric = weights[0].metric;
        FSVG_TRY(fsvg_profile_metric(profile, FSVG_STR(FSVG_METRIC_SAMPLES), fsvg_str_of(unit),
                                     &bpftrace->samples_metric));
        if (!map.len && weights[0].metric == 0)
            profile->metric = bpftrace->samples_metric;
    }
    weights[1].metric = bpftrace->samples_metric;
    bool is_samples_too =
        weights[0].metric == bpftrace->counting_metric && weights[0].metric != weights[1].metric;
    fsvg_sample sample = {0};
    FSVG_TRY(join_stacks(bpftrace, &sample));
    return fsvg_profile_record(profile, sample, FSVG_NO_TIME, weights, is_samples_too ? 2 : 1);
}

/* The text between frames: keys, commas and perhaps the closing `]: 5`. */
static fsvg_status read_keys(bpftrace_reader *bpftrace, fsvg_str keys, fsvg_str line)
{
    size_t end = fsvg_str_find_last(keys, "]:");
    fsvg_str value = fsvg_str_trim(fsvg_str_skip(fsvg_str_skip(keys, end), 2));
    keys = fsvg_str_trim(fsvg_str_head(keys, end));
    /* An empty stack leaves a gap among the keys. */
    bpftrace->has_stack |=
        !keys.len || keys.ptr[0] == ',' || fsvg_str_ends(keys, ",") || fsvg_str_has(keys, ", ,");
    for (fsvg_str key; bpftrace->has_stack && fsvg_str_next_field(&keys, ',', &key);) {
        if (fsvg_str_trim(key).len)
            FSVG_TRY(
                fsvg_push_group(bpftrace->reader->profile, fsvg_str_trim(key), &bpftrace->keys));
    }
    if (end == FSVG_NOT_FOUND) {
        bpftrace->last_stack_start = bpftrace->leaf_first.len;
        return FSVG_OK;
    }
    bpftrace->in_entry = false;
    int64_t number;
    if (!bpftrace->has_stack)
        return FSVG_OK;
    if (!fsvg_parse_int(value, &number) || number < 0)
        return fsvg_reader_stray(bpftrace->reader, "a count or a sum after the stack", line);
    return record_entry(bpftrace, number);
}

static fsvg_status open_entry(bpftrace_reader *bpftrace, fsvg_str map, fsvg_str line)
{
    if (bpftrace->in_entry)
        FSVG_TRY(fsvg_reader_stray(bpftrace->reader, "\"]: COUNT\" before the next entry", line));
    bpftrace->in_entry = true;
    bpftrace->has_stack = false;
    bpftrace->keys = FSVG_ROOT;
    bpftrace->map.len = bpftrace->leaf_first.len = bpftrace->last_stack_start = 0;
    return fsvg_buffer_append(&bpftrace->reader->scratch, &bpftrace->map, map);
}

/* Outside an entry a script prints what it likes. */
static fsvg_status read_line(bpftrace_reader *bpftrace, fsvg_str line)
{
    fsvg_str text = fsvg_str_trim(line), map, keys;
    fsvg_str_drop_prefix(&text, "^C");
    if (parse_opening(text, &map, &keys)) {
        FSVG_TRY(open_entry(bpftrace, map, line));
        return read_keys(bpftrace, keys, line);
    }
    if (!bpftrace->in_entry || !text.len)
        return FSVG_OK;
    if (text.ptr[0] == ',' || text.ptr[0] == ']')
        return read_keys(bpftrace, text, line);
    fsvg_located frame;
    FSVG_TRY(fsvg_memo_frame(bpftrace->reader, &bpftrace->memo, text, parse_frame, &frame));
    return fsvg_list_frame(bpftrace->reader, &bpftrace->leaf_first, frame);
}

static fsvg_status read_bpftrace(fsvg_reader *reader)
{
    bpftrace_reader bpftrace = {.reader = reader, .counting_metric = FSVG_NONE};
    for (fsvg_str line; fsvg_next_whole_line(reader, &line);)
        FSVG_TRY(read_line(&bpftrace, line));
    if (bpftrace.in_entry)
        FSVG_TRY(fsvg_reader_stray(reader, "\"]: COUNT\" after the last stack", FSVG_STR("")));
    if (!reader->profile->metrics.len)
        return fsvg_malformed(reader, "expected a map with a stack as its key, such as "
                                      "@[ustack] = count()");
    return FSVG_OK;
}

const fsvg_format fsvg_format_bpftrace = {
    .name = "bpftrace",
    .summary = "bpftrace's maps of stacks: @[ustack] = count()",
    .sniff = sniff_bpftrace,
    .read = read_bpftrace,
    .is_lines = true,
};
