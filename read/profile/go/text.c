/* Go's profiles as `debug=1` writes them, with the metrics of their binary form:
 *
 *     heap profile: 1: 4096 [3: 12288] @ heap/1048576
 *     1: 4096 [3: 12288] @ 0x4b3a25 0x4b3b10
 *     #   0x4b3a24    main.load+0x44  /src/kiln.go:12
 *
 * In a log, anything may stand before a line and between lines. */
#include "model/labels.h"
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"

#include <math.h>

enum {
    MOST_VALUES = 4
};

typedef enum profile_kind {
    COUNTS,
    HEAP,
    WAITS,
} profile_kind;

typedef struct entry {
    fsvg_sample sample;
    int64_t values[MOST_VALUES];
} entry;

typedef struct text_reader {
    fsvg_reader *reader;
    profile_kind kind;
    fsvg_str name;          /* of a profile of counts */
    int64_t total;          /* of the first values, as the headers give it */
    int64_t period, cycles; /* bytes or events for a sample; cycles in a second */
    FSVG_VEC(entry) entries;
    bool in_entry, in_log;
    fsvg_frame_memo memo;
    fsvg_located_list leaf_first;
    fsvg_label_draft labels;
} text_reader;

static const size_t value_counts[] = {[COUNTS] = 1, [HEAP] = 4, [WAITS] = 2};

/* `1: 4096 [3: 12288] `, or numbers between spaces. */
static bool parse_values(fsvg_str text, size_t count, int64_t *values)
{
    for (size_t i = 0; i < count; i++) {
        fsvg_str word;
        if (!fsvg_str_next_word(&text, &word))
            return false;
        fsvg_str_drop_prefix(&word, "[");
        if (!fsvg_parse_int(fsvg_str_until(word, ":]"), &values[i]) || values[i] < 0)
            return false;
    }
    return fsvg_str_trim(text).len == 0;
}

typedef struct header {
    profile_kind kind;
    fsvg_str name;
    int64_t values[MOST_VALUES], period;
} header;

static bool parse_header(fsvg_str line, header *found)
{
    *found = (header){.kind = WAITS, .name = line, .period = 1};
    if (fsvg_str_is(line, "--- contention:") || fsvg_str_is(line, "--- mutex:"))
        return true;
    fsvg_split name = fsvg_str_split(line, ' ');
    found->name = name.before;
    found->kind = fsvg_str_drop_prefix(&name.after, "profile: total ") ? COUNTS : HEAP;
    if (found->kind == COUNTS)
        return parse_values(name.after, 1, found->values);
    fsvg_split rate = fsvg_str_split(name.after, '@');
    if (!fsvg_str_drop_prefix(&rate.before, "profile: ") ||
        !fsvg_str_drop_prefix(&rate.after, " heap/") || !fsvg_parse_int(rate.after, &found->period))
        return false;
    found->period /= 2; /* as the C++ profiler once wrote it */
    return parse_values(rate.before, MOST_VALUES, found->values);
}

/* From the start of the `count` words that come before `end`. */
static fsvg_str from_words_before(fsvg_str line, size_t end, size_t count)
{
    for (; count > 0; count--) {
        fsvg_split word = fsvg_str_split_last(fsvg_str_trim_end(fsvg_str_head(line, end)), ' ');
        end = word.found ? word.before.len + 1 : 0;
    }
    return fsvg_str_skip(line, end);
}

/* What Go wrote of a log's line; empty if that is nothing. */
static fsvg_str part_of_profile(fsvg_str line, profile_kind kind)
{
    static const char *const openings[] = {
        "# labels: {", "--- mutex:", "--- contention:", "cycles/second=", "sampling period="};
    for (fsvg_split hash = {.after = line}; (hash = fsvg_str_split(hash.after, '#')).found;) {
        fsvg_str frame = fsvg_str_trim_start(hash.after);
        if (frame.len < hash.after.len && fsvg_str_starts(frame, "0x"))
            return fsvg_str_skip(line, line.len - hash.after.len - 1);
    }
    size_t at;
    for (size_t i = 0; i < FSVG_COUNT(openings); i++)
        if ((at = fsvg_str_find(line, openings[i])) != FSVG_NOT_FOUND)
            return fsvg_str_skip(line, at);
    if ((at = fsvg_str_find_last(line, " profile: ")) != FSVG_NOT_FOUND)
        return from_words_before(line, at, 1);
    at = fsvg_str_ends(line, " @") ? line.len - 2 : fsvg_str_find(line, " @ 0x");
    return at == FSVG_NOT_FOUND ? FSVG_STR("") : from_words_before(line, at, value_counts[kind]);
}

/* A header, and soon after it a frame. */
static bool is_in_log(fsvg_str head)
{
    enum {
        MOST_LINES_TO_FRAME = 16
    };
    if (!fsvg_str_has(head, "#") || !fsvg_str_has(head, "@") || !fsvg_str_has(head, " @ 0x"))
        return false;
    header found;
    size_t patience = 0;
    for (fsvg_str line; fsvg_str_next_line(&head, &line);) {
        line = part_of_profile(fsvg_str_trim(line), COUNTS);
        if (patience > 0 && fsvg_str_starts(line, "#"))
            return true;
        patience = parse_header(line, &found) ? MOST_LINES_TO_FRAME : patience - (patience > 0);
    }
    return false;
}

static bool sniff_go_text(fsvg_str head)
{
    enum {
        LONGEST_HEADER = 512
    };
    header found;
    head = fsvg_str_trim_start(head);
    fsvg_str line = fsvg_str_split(fsvg_str_head(head, LONGEST_HEADER), '\n').before;
    if (!parse_header(fsvg_str_trim_end(line), &found))
        return is_in_log(head);
    /* Other profilers write the same headers, over bare addresses. */
    return fsvg_str_has(head, "\n#") || !fsvg_str_has(head, " @ 0x");
}

/* `0x4b3a24 main.load+0x44 /src/kiln.go:12`, or the address alone. */
static fsvg_status parse_frame(fsvg_reader *reader, fsvg_str text, fsvg_located *frame)
{
    fsvg_frame_text parts = {0};
    fsvg_str name;
    fsvg_str_next_word(&text, &parts.name);
    if (fsvg_str_next_word(&text, &name))
        parts.name = fsvg_split_offset(name).before;
    fsvg_split place = fsvg_str_split_last(fsvg_str_trim(text), ':');
    parts.file = place.before;
    parts.line = fsvg_line_number(place.after);
    return fsvg_reader_locate_running(reader, parts, frame);
}

/* Escapes stay as they are written. */
static bool take_quoted(fsvg_str *text, fsvg_str *content)
{
    *text = fsvg_str_split(*text, '"').after;
    size_t end = 0;
    while (end < text->len && text->ptr[end] != '"')
        end += text->ptr[end] == '\\' ? 2 : 1;
    bool is_closed = end < text->len;
    *content = fsvg_str_head(*text, end);
    *text = fsvg_str_skip(*text, end + 1);
    return is_closed;
}

static fsvg_status end_entry(text_reader *go)
{
    if (!go->in_entry)
        return FSVG_OK;
    go->in_entry = false;
    fsvg_sample *sample = &go->entries.items[go->entries.len - 1].sample;
    FSVG_TRY(
        fsvg_reader_enter_leaf_first(go->reader, go->leaf_first.items, go->leaf_first.len, sample));
    go->leaf_first.len = 0;
    return fsvg_finish_labels(&go->labels, &sample->labels);
}

static fsvg_status read_comment(text_reader *go, fsvg_str text)
{
    fsvg_located frame;
    if (fsvg_str_drop_prefix(&text, "labels:")) {
        for (fsvg_str key, value; take_quoted(&text, &key) && take_quoted(&text, &value);)
            FSVG_TRY(fsvg_draft_label(&go->labels, key, value));
    } else if (fsvg_str_starts(text, "0x")) {
        FSVG_TRY(fsvg_memo_frame(go->reader, &go->memo, text, parse_frame, &frame));
        FSVG_TRY(fsvg_list_frame(go->reader, &go->leaf_first, frame));
    }
    return FSVG_OK;
}

static fsvg_status read_header(text_reader *go, const header *found)
{
    if (go->name.len > 0 && (!fsvg_str_equal(go->name, found->name) || go->kind != found->kind))
        return fsvg_malformed(go->reader, "a profile of another kind starts here; keep each in a "
                                          "file of its own");
    if (go->name.len > 0)
        FSVG_TRY(fsvg_reader_caveat(go->reader, "The file holds several profiles, which add up."));
    go->kind = found->kind;
    go->period = found->period;
    if (__builtin_add_overflow(go->total, found->values[0], &go->total))
        return FSVG_ERR_OVERFLOW;
    return fsvg_arena_copy(&go->reader->scratch, found->name, &go->name);
}

static fsvg_status read_line(text_reader *go, fsvg_str line)
{
    header found;
    go->in_log |= go->name.len == 0 && line.len > 0 && !parse_header(line, &found);
    if (go->in_log && (line = part_of_profile(line, go->kind)).len == 0)
        return FSVG_OK;
    if (fsvg_str_drop_prefix(&line, "#"))
        return go->in_entry ? read_comment(go, fsvg_str_trim_start(line)) : FSVG_OK;
    FSVG_TRY(end_entry(go));
    entry added = {0};
    fsvg_split record = fsvg_str_split(line, '@'), setting = fsvg_str_split(line, '=');
    if (go->name.len > 0 && record.found &&
        parse_values(record.before, value_counts[go->kind], added.values)) {
        go->in_entry = true;
        return FSVG_PUSH(&go->reader->scratch, go->entries, added);
    }
    if (parse_header(line, &found))
        return read_header(go, &found);
    if (line.len == 0 ||
        (fsvg_str_is(setting.before, "cycles/second") &&
         fsvg_parse_int(setting.after, &go->cycles)) ||
        (fsvg_str_is(setting.before, "sampling period") &&
         fsvg_parse_int(setting.after, &go->period)))
        return FSVG_OK;
    if (go->in_log)
        return FSVG_OK;
    return fsvg_reader_stray(go->reader, "counts and addresses, as in \"2 @ 0x4b3a25\"", line);
}

static fsvg_status record(text_reader *go, const entry *at, uint32_t metric, int64_t value,
                          double factor)
{
    double scaled = (double)value * factor;
    if (!(scaled < 0x1p63))
        return FSVG_ERR_OVERFLOW;
    fsvg_weight weight = {metric, {factor == 1 ? value : (int64_t)scaled, 0}};
    return fsvg_profile_record(go->reader->profile, at->sample, FSVG_NO_TIME, &weight, 1);
}

static fsvg_status record_counts(text_reader *go)
{
    bool is_goroutines = fsvg_str_starts(go->name, "goroutine");
    bool is_threads = fsvg_str_is(go->name, "threadcreate");
    uint32_t metric;
    FSVG_TRY(fsvg_reader_metric(
        go->reader, go->name.ptr, is_goroutines ? "goroutines" : go->name.ptr,
        fsvg_exact(is_goroutines || is_threads ? FSVG_RESOURCE_THREADS : FSVG_RESOURCE_UNKNOWN),
        &metric));
    for (size_t i = 0; i < go->entries.len; i++)
        FSVG_TRY(record(go, &go->entries.items[i], metric, go->entries.items[i].values[0], 1));
    return FSVG_OK;
}

/* The text has the samples as they were taken. One of `size` bytes is taken with the probability
 * 1 - exp(-size / period). */
static fsvg_status record_heap(text_reader *go, size_t column, const char *const names[2],
                               fsvg_resource resource)
{
    fsvg_reader *reader = go->reader;
    double period = (double)go->period;
    fsvg_meaning meaning = period > 1 ? fsvg_sampled(resource, period) : fsvg_exact(resource);
    uint32_t objects, bytes;
    FSVG_TRY(fsvg_reader_metric(reader, names[0], "objects", meaning, &objects));
    FSVG_TRY(fsvg_reader_metric(reader, names[1], FSVG_UNIT_BYTES, meaning, &bytes));
    for (size_t i = 0; i < go->entries.len; i++) {
        const entry *at = &go->entries.items[i];
        int64_t count = at->values[column], size = at->values[column + 1];
        if (count == 0 || size == 0)
            continue;
        double factor = period > 1 ? 1 / (1 - exp(-(double)size / (double)count / period)) : 1;
        FSVG_TRY(record(go, at, objects, count, factor));
        FSVG_TRY(record(go, at, bytes, size, factor));
    }
    fsvg_metric *metrics = reader->profile->metrics.items;
    if (period > 1)
        fsvg_metric_count_samples(&metrics[objects], fsvg_metric_total(&metrics[bytes]) / period);
    /* With nothing in use, what was allocated is all that there is to show. */
    if (metrics[bytes].sum > 0)
        reader->profile->metric = bytes;
    return FSVG_OK;
}

/* Since 1.20, Go multiplies both the cycles and the counts of a mutex profile by its period before
 * it writes it. */
static double unapplied_period(const text_reader *go)
{
    for (size_t i = 0; go->period > 1 && i < go->entries.len; i++)
        if (go->entries.items[i].values[0] % go->period != 0 ||
            go->entries.items[i].values[1] % go->period != 0)
            return (double)go->period;
    return 1;
}

static fsvg_status record_waits(text_reader *go)
{
    fsvg_reader *reader = go->reader;
    fsvg_meaning meaning = fsvg_measuring(FSVG_RESOURCE_BLOCKED);
    double period = unapplied_period(go);
    uint32_t count, *delay = &reader->profile->metric;
    if (go->cycles <= 0)
        return fsvg_malformed(reader, "expected a line \"cycles/second=N\" after the header");
    FSVG_TRY(fsvg_reader_metric(reader, "contentions", "contentions", meaning, &count));
    FSVG_TRY(fsvg_reader_metric(reader, "delay", FSVG_UNIT_NANOSECONDS, meaning, delay));
    for (size_t i = 0; i < go->entries.len; i++) {
        const entry *at = &go->entries.items[i];
        FSVG_TRY(record(go, at, count, at->values[1], period));
        FSVG_TRY(record(go, at, *delay, at->values[0], period * 1e9 / (double)go->cycles));
    }
    return FSVG_OK;
}

static fsvg_status read_go_text(fsvg_reader *reader)
{
    static const char *const allocated[] = {"alloc_objects", "alloc_space"};
    static const char *const in_use[] = {"inuse_objects", "inuse_space"};
    text_reader go = {.reader = reader,
                      .labels = {.profile = reader->profile, .arena = &reader->scratch}};
    for (fsvg_str line; fsvg_next_whole_line(reader, &line);)
        FSVG_TRY(read_line(&go, fsvg_str_trim(line)));
    FSVG_TRY(end_entry(&go));
    if (go.name.len == 0)
        return fsvg_malformed(reader, "expected a header such as \"goroutine profile: total 4\"");
    for (size_t i = 0; i < go.entries.len && go.total > 0; i++)
        go.total -= go.entries.items[i].values[0];
    if (go.total > 0)
        FSVG_TRY(
            fsvg_reader_cut(reader, "The profile is cut off: its stacks fall short of its total."));
    if (go.kind != HEAP)
        return go.kind == WAITS ? record_waits(&go) : record_counts(&go);
    FSVG_TRY(record_heap(&go, 2, allocated, FSVG_RESOURCE_ALLOCATED));
    return record_heap(&go, 0, in_use, FSVG_RESOURCE_LIVE);
}

const fsvg_format fsvg_format_go_text = {
    .name = "go-text",
    .summary = "Go's goroutine, heap, block and mutex profiles with debug=1",
    .sniff = sniff_go_text,
    .read = read_go_text,
    .is_lines = true,
};
