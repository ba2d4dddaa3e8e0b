/* The call graph of macOS's `sample`, which Activity Monitor's Sample Process also writes. */
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/profile/outline.h"

#define CALL_GRAPH "Call graph:"
#define TITLE "Analysis of sampling "

typedef struct sample_reader {
    fsvg_reader *reader;
    fsvg_outline outline;
    int64_t interval; /* nanoseconds; 0 when unknown */
    uint32_t thread_labels;
} sample_reader;

/* `sample` records no thread state, but a thread in one of these calls is not running. */
static const char *const waiting_calls[] = {
    "__psynch_cvwait", "__select", "__semwait_signal",    "__ulock_wait",
    "__ulock_wait2",   "__wait4",  "__psynch_mutexwait",  "__workq_kernreturn",
    "kevent",          "kevent64", "kevent_id",           "mach_msg_trap",
    "mach_msg2_trap",  "poll",     "semaphore_wait_trap", "semaphore_timedwait_trap",
};

/* Takes the tree's lines and the count off a row such as `  + ! 12 main  (in shop) + 41`. */
static bool parse_row(fsvg_str *line, size_t *depth, int64_t *count)
{
    *depth = 0;
    while (*depth < line->len && line->ptr[*depth] && strchr(" +!:|", line->ptr[*depth]))
        ++*depth;
    fsvg_split parts = fsvg_str_split(fsvg_str_skip(*line, *depth), ' ');
    *line = fsvg_str_trim(parts.after);
    return fsvg_parse_int(parts.before, count) && *count >= 0 && line->len;
}

static bool sniff_sample(fsvg_str head)
{
    bool after_heading = false;
    for (fsvg_str line; fsvg_str_next_line(&head, &line);) {
        size_t depth;
        int64_t count;
        line = fsvg_str_trim(line);
        if (!line.len)
            continue;
        if (fsvg_str_starts(line, TITLE) && fsvg_str_has(line, " every "))
            return true;
        if (after_heading)
            return parse_row(&line, &depth, &count);
        after_heading = fsvg_str_is(line, CALL_GRAPH);
    }
    return false;
}

/* `... every 1 millisecond`, in nanoseconds; 0 if it is not there. */
static int64_t parse_interval(fsvg_str title)
{
    fsvg_str rest = fsvg_str_skip(title, fsvg_str_find_last(title, " every ")), word;
    fsvg_decimal amount;
    int64_t nanoseconds;
    if (!fsvg_str_drop_prefix(&rest, " every ") || !fsvg_str_next_word(&rest, &word) ||
        !fsvg_parse_decimal(word, &amount) ||
        !fsvg_str_starts(fsvg_str_trim(rest), "millisecond") ||
        !fsvg_shift_digits(amount.digits, 6 - amount.scale, &nanoseconds))
        return 0;
    return FSVG_MAX(nanoseconds, 0);
}

/* `main  (in shop) + 41  [0x10384b549]  main.c:12`; an unknown function is `???`. */
static fsvg_status parse_frame(fsvg_reader *reader, fsvg_str text, fsvg_outline_row *row)
{
    size_t module_at = fsvg_str_find_last(text, " (in "),
           address_at = fsvg_str_find_last(text, " [0x");
    fsvg_frame_text parts = {
        .name = fsvg_str_trim(fsvg_str_head(text, FSVG_MIN(module_at, address_at)))};
    if (module_at != FSVG_NOT_FOUND) {
        fsvg_str rest = fsvg_str_skip(fsvg_str_head(text, address_at), module_at + strlen(" (in "));
        parts.module = fsvg_str_head(rest, fsvg_str_find_last(rest, ")"));
        fsvg_str_drop_suffix(&parts.module, ".dylib");
    }
    fsvg_split source =
        fsvg_str_split_last(fsvg_str_split(fsvg_str_skip(text, address_at), ']').after, ':');
    uint64_t line;
    if (source.found && fsvg_parse_uint(source.after, &line) && line <= UINT32_MAX) {
        parts.file = fsvg_str_trim(source.before);
        parts.line = (uint32_t)line;
    }
    if (fsvg_str_is(parts.name, "???"))
        parts.name = FSVG_STR("[unknown]");
    fsvg_located located;
    FSVG_TRY(fsvg_qualify_frame(reader, &parts, FSVG_STR("")));
    FSVG_TRY(fsvg_reader_locate_running(reader, parts, &located));
    row->frame = located.frame;
    row->location = located.location;
    return FSVG_OK;
}

static bool is_waiting(const fsvg_frames *frames, uint32_t frame)
{
    fsvg_str name = fsvg_str_split_last(fsvg_frame_name(frames, frame), '`').after;
    fsvg_str module = fsvg_frames_string(frames, frames->list.items[frame].module);
    if (!fsvg_str_starts(module, "libsystem_kernel") && !fsvg_str_starts(module, "libSystem"))
        return false;
    for (size_t i = 0; i < FSVG_COUNT(waiting_calls); i++) {
        if (fsvg_str_is(fsvg_str_split(name, '$').before, waiting_calls[i]))
            return true;
    }
    return false;
}

static fsvg_status add_row(sample_reader *sample, fsvg_str line)
{
    fsvg_reader *reader = sample->reader;
    fsvg_profile *profile = reader->profile;
    fsvg_outline_row row = {0};
    fsvg_str text = line;
    if (!parse_row(&text, &row.depth, &row.amounts[0].digits))
        return fsvg_reader_stray(reader, "a count and a function", line);
    if (__builtin_mul_overflow(row.amounts[0].digits, sample->interval, &row.amounts[1].digits))
        return FSVG_ERR_OVERFLOW;
    if (fsvg_str_starts(text, "Thread_") && !fsvg_str_has(text, " (in ")) {
        fsvg_frame_text thread = {.name = text, .kind = FSVG_FRAME_GROUP};
        FSVG_TRY(fsvg_profile_frame(profile, &thread, &row.frame));
        sample->thread_labels = FSVG_NO_LABELS;
        FSVG_TRY(
            fsvg_profile_label(profile, FSVG_STR(FSVG_LABEL_THREAD), text, &sample->thread_labels));
    } else {
        FSVG_TRY(parse_frame(reader, text, &row));
    }
    const char *state = is_waiting(&profile->frames, row.frame) ? "waiting" : "running";
    row.labels = sample->thread_labels;
    FSVG_TRY(fsvg_profile_label(profile, FSVG_STR("state"), fsvg_str_of(state), &row.labels));
    return fsvg_outline_add(&sample->outline, &row);
}

static bool ends_call_graph(fsvg_str line)
{
    return fsvg_str_starts(line, "Total number in stack") ||
           fsvg_str_starts(line, "Sort by top of stack") || fsvg_str_starts(line, "Binary Images:");
}

/* Reads up to the call graph's first row. */
static bool find_call_graph(fsvg_input *in, int64_t *interval)
{
    for (fsvg_str line; fsvg_input_next_line(in, &line);) {
        line = fsvg_str_trim(line);
        if (fsvg_str_starts(line, TITLE))
            *interval = parse_interval(line);
        else if (fsvg_str_is(line, CALL_GRAPH))
            return true;
    }
    return false;
}

static fsvg_status read_call_graph(sample_reader *sample)
{
    fsvg_str line;
    bool is_whole = false;
    while (!is_whole && fsvg_input_next_line(sample->reader->in, &line)) {
        is_whole = ends_call_graph(fsvg_str_trim(line));
        if (!is_whole && fsvg_str_trim(line).len)
            FSVG_TRY(add_row(sample, line));
    }
    FSVG_TRY(fsvg_outline_finish(&sample->outline));
    if (is_whole)
        return FSVG_OK;
    return fsvg_reader_cut(sample->reader,
                           "The report ends inside its call graph, so some of it may be missing.");
}

static fsvg_status read_sample(fsvg_reader *reader)
{
    sample_reader sample = {.reader = reader, .outline = {.reader = reader}};
    if (!find_call_graph(reader->in, &sample.interval))
        return fsvg_malformed(reader, "expected a line \"" CALL_GRAPH "\"");
    FSVG_TRY(fsvg_outline_column_add(&sample.outline, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES,
                                     fsvg_sampled(FSVG_RESOURCE_WALL, 1), true));
    if (sample.interval)
        FSVG_TRY(fsvg_outline_column_add(&sample.outline, "time", FSVG_UNIT_NANOSECONDS,
                                         fsvg_sampled(FSVG_RESOURCE_WALL, 0), true));
    do
        FSVG_TRY(read_call_graph(&sample));
    while (find_call_graph(reader->in, &sample.interval));
    return FSVG_OK;
}

const fsvg_format fsvg_format_sample = {
    .name = "sample",
    .summary = "the report of macOS's sample command",
    .sniff = sniff_sample,
    .read = read_sample,
    .is_lines = true,
};
