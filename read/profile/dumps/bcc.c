/* What BCC's tools, and their libbpf twins, print without -f. Frames are leaf first. profile,
 * offcputime and stackcount end a stack with its process and its count:
 *
 *         vfs_read
 *         --
 *         main
 *         -                oven (412)
 *             5
 *
 * mallocstacks and memleak start one with `4096 bytes allocated at:` or `4096 bytes in 2
 * allocations from stack`. */
#include "model/labels.h"
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/symbols/symbol.h"

#define PROCESS_MARK "-                "

typedef struct tool {
    const char *start, *later; /* of the line that announces it */
    const char *metric, *unit;
    fsvg_meaning meaning;
} tool;

enum {
    ALLOCATED,
    OUTSTANDING,
    UNANNOUNCED,
    OFF_CPU,
};

static const tool tools[] = {
    [ALLOCATED] =
        {NULL, NULL, "bytes", FSVG_UNIT_BYTES, {FSVG_RESOURCE_ALLOCATED, FSVG_METHOD_EXACT, 0}},
    [OUTSTANDING] =
        {NULL, NULL, "bytes", FSVG_UNIT_BYTES, {FSVG_RESOURCE_LIVE, FSVG_METHOD_EXACT, 0}},
    [UNANNOUNCED] = {NULL, NULL, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, {0}},
    [OFF_CPU] = {"Tracing off-CPU time (us)",
                 "",
                 "off-cpu",
                 FSVG_UNIT_MICROSECONDS,
                 {FSVG_RESOURCE_BLOCKED, FSVG_METHOD_EXACT, 0}},
    {"Sampling ",
     " by ",
     FSVG_METRIC_SAMPLES,
     FSVG_UNIT_SAMPLES,
     {FSVG_RESOURCE_CPU, FSVG_METHOD_SAMPLED, 1}},
    {"Tracing ",
     " functions for \"",
     "calls",
     "calls",
     {FSVG_RESOURCE_UNKNOWN, FSVG_METHOD_EXACT, 0}},
};

typedef struct weighed {
    fsvg_sample sample;
    int64_t amount;
} weighed;

typedef struct bcc_reader {
    fsvg_reader *reader;
    const tool *tool;
    fsvg_frame_memo memo;
    fsvg_located_list leaf_first;
    fsvg_buffer process;
    bool has_bytes; /* before the frames */
    int64_t bytes;
    /* They are held to the end, since memleak reports again and again, and only the last time
     * counts. */
    FSVG_VEC(weighed) stacks;
    bool is_switching; /* the stack being listed is in the scheduler */
    size_t switches;
} bcc_reader;

static const tool *announced_by(fsvg_str line)
{
    for (size_t i = UNANNOUNCED + 1; i < FSVG_COUNT(tools); i++)
        if (fsvg_str_starts(line, tools[i].start) && fsvg_str_has(line, tools[i].later) &&
            (fsvg_str_ends(line, "Hit Ctrl-C to end.") || fsvg_str_ends(line, " secs.")))
            return &tools[i];
    return NULL;
}

static const tool *parse_bytes(fsvg_str line, int64_t *bytes)
{
    if (line.len == 0 || !fsvg_is_digit(line.ptr[0]))
        return NULL;
    fsvg_split number = fsvg_str_split(line, ' ');
    if (!fsvg_parse_int(number.before, bytes) || !fsvg_str_drop_prefix(&number.after, "bytes "))
        return NULL;
    if (fsvg_str_is(number.after, "allocated at:"))
        return &tools[ALLOCATED];
    return fsvg_str_ends(number.after, " allocations from stack") ? &tools[OUTSTANDING] : NULL;
}

static bool sniff_bcc(fsvg_str head)
{
    enum {
        MOST_LINES = 600 /* a stack of the kernel and one of a program, and some warnings */
    };
    fsvg_str line;
    int64_t bytes;
    for (size_t i = 0; i < MOST_LINES && fsvg_str_next_line(&head, &line); i++) {
        if (line.len == 0 || !fsvg_is_one_of(line.ptr[0], " \t0123456789ST"))
            continue;
        if (fsvg_str_starts(line, "    " PROCESS_MARK))
            return true;
        line = fsvg_str_trim(line);
        if (parse_bytes(line, &bytes))
            return true;
        /* stackcount announces itself before folded stacks too. */
        if (announced_by(line) && fsvg_str_has(head, "\n  "))
            return true;
    }
    return false;
}

/* `fire`, which options turn into `#3 0x55d0 fire+0x1f [oven]` or `... (oven+0x11d0)`. */
static fsvg_status parse_frame(fsvg_reader *reader, fsvg_str text, fsvg_located *frame)
{
    fsvg_frame_text parts = {0};
    uint64_t number;
    for (int i = 0; i < 3; i++) {
        fsvg_str rest = text, word = {0};
        fsvg_str_next_word(&rest, &word);
        bool is_index = fsvg_str_drop_prefix(&word, "#"), is_address = word.len >= 6;
        fsvg_str_drop_prefix(&word, "[<");
        fsvg_str_drop_suffix(&word, ">]");
        if (rest.len > 0 && (is_index || is_address) && fsvg_parse_hex(word, &number))
            text = fsvg_str_trim_start(rest);
    }
    fsvg_split last = fsvg_str_split_last(text, ' ');
    bool is_libbpf = fsvg_str_starts(last.after, "(") && fsvg_str_has(last.after, "+0x");
    if (is_libbpf ||
        (last.found && fsvg_str_starts(last.after, "[") && !fsvg_str_starts(text, "[Missed"))) {
        parts.module = fsvg_str_until(fsvg_str_skip(last.after, 1), is_libbpf ? ")" : "]");
        parts.module = fsvg_split_offset(parts.module).before;
        text = last.before;
    }
    /* Some versions print Python's bytes as they are written in a program. */
    if (fsvg_str_ends(text, "'") && fsvg_str_drop_prefix(&text, "b'"))
        fsvg_str_drop_suffix(&text, "'");
    parts.name = fsvg_without_arguments(fsvg_split_offset(text).before);
    if (parts.name.len == 0 || fsvg_str_is(parts.name, "[unknown]"))
        FSVG_TRY(fsvg_name_after_module(reader, &parts));
    *frame = (fsvg_located){0};
    return fsvg_reader_frame(reader, &parts, &frame->frame);
}

static fsvg_status end_stack(bcc_reader *bcc, fsvg_sample sample, int64_t amount)
{
    FSVG_TRY(fsvg_reader_enter_leaf_first(bcc->reader, bcc->leaf_first.items, bcc->leaf_first.len,
                                          &sample));
    bcc->switches += bcc->is_switching;
    bcc->leaf_first.len = bcc->process.len = 0;
    bcc->has_bytes = bcc->is_switching = false;
    return FSVG_PUSH(&bcc->reader->scratch, bcc->stacks, (weighed){sample, amount});
}

/* The process is `oven (412)` or `oven [412]`. Its name is the root, as with -f. */
static fsvg_status end_counted_stack(bcc_reader *bcc, int64_t count)
{
    fsvg_profile *profile = bcc->reader->profile;
    fsvg_sample sample = {0};
    if (bcc->process.len > 0) {
        fsvg_str name = fsvg_str_split_last(fsvg_buffer_text(&bcc->process), ' ').before;
        if (fsvg_str_ends(name, "'") && fsvg_str_drop_prefix(&name, "b'"))
            fsvg_str_drop_suffix(&name, "'");
        FSVG_TRY(fsvg_push_group(profile, name, &sample.stack));
        FSVG_TRY(fsvg_label_thread(profile, FSVG_STR(""), name, FSVG_STR(""), &sample.labels));
    }
    return end_stack(bcc, sample, count);
}

static fsvg_status end_sized_stack(bcc_reader *bcc)
{
    return bcc->has_bytes ? end_stack(bcc, (fsvg_sample){0}, bcc->bytes) : FSVG_OK;
}

static bool names_process(const bcc_reader *bcc, fsvg_str *text)
{
    int64_t pid;
    if (fsvg_str_drop_prefix(text, PROCESS_MARK))
        return true;
    if (!fsvg_str_ends(*text, "]") || bcc->has_bytes)
        return false;
    return fsvg_parse_int(fsvg_str_until(fsvg_str_split_last(*text, '[').after, "]"), &pid);
}

static fsvg_status read_indented(bcc_reader *bcc, fsvg_str text)
{
    int64_t count;
    fsvg_located frame;
    if (fsvg_str_is(text, "--") || fsvg_str_starts(text, "addr = "))
        return FSVG_OK;
    if (fsvg_is_digit(text.ptr[0]) && fsvg_parse_int(text, &count))
        return bcc->has_bytes ? end_sized_stack(bcc) : end_counted_stack(bcc, count);
    if (names_process(bcc, &text)) {
        bcc->process.len = 0;
        return fsvg_buffer_append(&bcc->reader->scratch, &bcc->process, text);
    }
    bcc->is_switching |= fsvg_str_is(text, "schedule") || fsvg_str_is(text, "__schedule");
    FSVG_TRY(fsvg_memo_frame(bcc->reader, &bcc->memo, text, parse_frame, &frame));
    return fsvg_list_frame(bcc->reader, &bcc->leaf_first, frame);
}

/* Lines at the margin are the tool's messages. */
static fsvg_status read_line(bcc_reader *bcc, fsvg_str line)
{
    fsvg_str_drop_prefix(&line, "^C");
    fsvg_str text = fsvg_str_trim(line);
    int64_t bytes;
    const tool *found = parse_bytes(text, &bytes);
    if (text.len == 0)
        return FSVG_OK;
    if (!found && fsvg_is_space(line.ptr[0]))
        return read_indented(bcc, text);
    FSVG_TRY(end_sized_stack(bcc));
    if (found) {
        bcc->has_bytes = true;
        bcc->bytes = bytes;
    }
    if (found || (found = announced_by(text))) {
        bcc->tool = found;
        bcc->leaf_first.len = 0;
    }
    if (fsvg_str_ends(text, " stacks with outstanding allocations:"))
        bcc->stacks.len = 0;
    if (fsvg_str_starts(text, "WARNING: ") && fsvg_str_has(text, " stack traces "))
        return fsvg_reader_caveat(bcc->reader,
                                  "BCC lost some stacks; raise its --stack-storage-size.");
    return FSVG_OK;
}

static fsvg_status record_stacks(bcc_reader *bcc)
{
    const tool *known = bcc->tool;
    fsvg_weight weight = {0};
    /* libbpf's offcputime may not announce itself. Only lost stacks are outside the scheduler. */
    if (known == &tools[UNANNOUNCED] && bcc->switches * 10 >= bcc->stacks.len * 9)
        known = &tools[OFF_CPU];
    FSVG_TRY(fsvg_reader_metric(bcc->reader, known->metric, known->unit, known->meaning,
                                &weight.metric));
    for (size_t i = 0; i < bcc->stacks.len; i++) {
        weight.amount.digits = bcc->stacks.items[i].amount;
        FSVG_TRY(fsvg_profile_record(bcc->reader->profile, bcc->stacks.items[i].sample,
                                     FSVG_NO_TIME, &weight, 1));
    }
    return FSVG_OK;
}

static fsvg_status read_bcc(fsvg_reader *reader)
{
    bcc_reader bcc = {.reader = reader, .tool = &tools[UNANNOUNCED]};
    for (fsvg_str line; fsvg_next_whole_line(reader, &line);)
        FSVG_TRY(read_line(&bcc, line));
    FSVG_TRY(end_sized_stack(&bcc));
    FSVG_TRY(record_stacks(&bcc));
    if (bcc.leaf_first.len > 0)
        return fsvg_reader_stray(reader, "a count after the last stack", FSVG_STR(""));
    return FSVG_OK;
}

const fsvg_format fsvg_format_bcc = {
    .name = "bcc",
    .summary = "BCC's profile, offcputime, stackcount and memleak",
    .sniff = sniff_bcc,
    .read = read_bcc,
    .is_lines = true,
};
