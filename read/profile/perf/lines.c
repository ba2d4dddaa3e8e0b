/* Walks the lines, and tells headers, frames and the rest apart. */
#include "read/profile/perf/perf.h"

#include "read/blocks.h"
#include "read/profile/perf/block.h"
#include "read/profile/perf/cache.h"

typedef enum sample_state {
    BETWEEN_SAMPLES,
    IN_OTHER_RECORD, /* a PERF_RECORD_ line, from the --show-*-events options */
    AFTER_HEADER,    /* which may have had a frame of its own */
    IN_CALL_GRAPH,
} sample_state;

typedef struct line_reader {
    fsvg_perf_samples samples;
    fsvg_perf_cache caches[2]; /* Java's names are tidied differently */
    bool is_java;
    sample_state state;
    bool was_header_indented;
    size_t last_line_at; /* where the last line's frames start among the sample's */
} line_reader;

static fsvg_perf_cache *cache_of(line_reader *walk)
{
    return &walk->caches[walk->is_java];
}

static fsvg_status add_frames(line_reader *walk, fsvg_str text)
{
    walk->last_line_at = walk->samples.frames.len;
    return fsvg_perf_cache_add(cache_of(walk), text, &walk->samples.frames);
}

static fsvg_status end_sample(line_reader *walk)
{
    bool is_open = walk->state >= AFTER_HEADER;
    walk->state = BETWEEN_SAMPLES;
    return is_open ? fsvg_perf_end_sample(&walk->samples) : FSVG_OK;
}

static fsvg_status begin_sample(line_reader *walk, const fsvg_perf_header *header, fsvg_str line)
{
    FSVG_TRY(end_sample(walk));
    if (fsvg_str_starts(header->event, "PERF_RECORD_")) {
        walk->state = IN_OTHER_RECORD;
        return FSVG_OK;
    }
    FSVG_TRY(fsvg_perf_begin_sample(&walk->samples, header));
    walk->state = AFTER_HEADER;
    walk->was_header_indented = fsvg_str_starts(line, " ");
    walk->is_java = fsvg_str_starts(header->comm, "java");
    if (header->time != FSVG_NO_TIME) {
        fsvg_perf_recording *recording = walk->samples.recording;
        recording->first_time = FSVG_MIN(recording->first_time, header->time);
        recording->last_time = FSVG_MAX(recording->last_time, header->time);
    }
    return header->frame.len > 0 ? add_frames(walk, header->frame) : FSVG_OK;
}

static fsvg_status read_frame_line(line_reader *walk, fsvg_str whole_line)
{
    if (walk->state == IN_OTHER_RECORD)
        return FSVG_OK;
    if (walk->state == BETWEEN_SAMPLES) {
        if (walk->samples.recording->has_headers)
            return fsvg_reader_stray(walk->samples.reader, "a sample's header before its frames",
                                     fsvg_str_trim(whole_line));
        fsvg_perf_header none = {.time = FSVG_NO_TIME, .period = -1};
        FSVG_TRY(begin_sample(walk, &none, FSVG_STR("")));
    }
    /* Before a call graph, an address on the header is that of data, not of code. */
    if (walk->state == AFTER_HEADER)
        walk->samples.frames.len = 0;
    walk->state = IN_CALL_GRAPH;
    return add_frames(walk, whole_line);
}

static fsvg_status read_source_line(line_reader *walk, fsvg_str line)
{
    fsvg_reader *reader = walk->samples.reader;
    if (!reader->options->collapse.srcline && !reader->options->lines)
        return FSVG_OK;
    fsvg_ids *frames = &walk->samples.frames;
    if (walk->last_line_at >= frames->len)
        return FSVG_OK;
    return fsvg_perf_cache_place(cache_of(walk), line, &frames->items[walk->last_line_at]);
}

static bool is_source_line(const line_reader *walk, fsvg_str line)
{
    return walk->state >= AFTER_HEADER && walk->samples.frames.len > 0 &&
           fsvg_str_starts(line, "  ") && line.ptr[2] != ' ';
}

/* Comments, and the lines of the insn, regs, brstack and srccode fields. */
static bool is_ignored(fsvg_str line)
{
    static const char *const starts[] = {"#", " ilen:", " insn:", " ABI:", " 0x", "|"};
    for (size_t i = 0; i < FSVG_COUNT(starts); i++)
        if (fsvg_str_starts(line, starts[i]))
            return true;
    return false;
}

/* Without timestamps, only the layout tells a header from a frame whose tab became spaces. */
static bool parse_untimed_header(const line_reader *walk, fsvg_str line, fsvg_perf_header *header)
{
    const fsvg_perf_recording *recording = walk->samples.recording;
    bool is_under_header = walk->state == IN_CALL_GRAPH ||
                           (walk->state == AFTER_HEADER && !walk->was_header_indented &&
                            walk->samples.frames.len == 0);
    if (recording->has_times || !recording->has_headers || is_ignored(line) ||
        (is_under_header && line.ptr[0] == ' '))
        return false;
    *header = fsvg_perf_parse_untimed_header(line);
    if (recording->has_events)
        return header->event.len > 0;
    return header->frame.len > 0 || !is_source_line(walk, line);
}

static fsvg_status read_line(line_reader *walk, fsvg_str whole_line)
{
    fsvg_str line = fsvg_str_trim_end(whole_line);
    if (line.len == 0)
        return end_sample(walk);
    fsvg_perf_header header;
    if (!fsvg_str_starts(line, "# ") &&
        (fsvg_perf_parse_timed_header(line, &header) || parse_untimed_header(walk, line, &header)))
        return begin_sample(walk, &header, line);
    if (fsvg_perf_is_frame(line))
        return read_frame_line(walk, whole_line);
    if (is_source_line(walk, line))
        return read_source_line(walk, line);
    if (is_ignored(line) || (walk->state == IN_OTHER_RECORD && fsvg_is_space(line.ptr[0])) ||
        fsvg_str_starts(line, "PERF_RECORD_"))
        return FSVG_OK;
    return fsvg_reader_stray(walk->samples.reader, "a sample's header or a frame", line);
}

/* Takes the lines from `first` on whose frames are known, and says how many in `*count`. */
static fsvg_status take_known_frames(line_reader *walk, const fsvg_perf_block *block, size_t first,
                                     size_t *count, fsvg_str *text)
{
    fsvg_ids *frames = &walk->samples.frames;
    *count = 0;
    if (walk->state != IN_CALL_GRAPH && (walk->state != AFTER_HEADER || frames->len > 0))
        return FSVG_OK;
    const fsvg_perf_line *lines = block->lines.items + first;
    size_t most = block->lines.len - first, taken = 0, bytes = 0;
    FSVG_TRY(FSVG_RESERVE(&walk->samples.reader->scratch, *frames, frames->len + most));
    uint32_t *added = frames->items + frames->len;
    for (bool is_java = walk->is_java; taken < most && lines[taken].frames[is_java]; taken++) {
        added[taken] = lines[taken].frames[is_java];
        bytes += lines[taken].len;
    }
    if (taken == 0)
        return FSVG_OK;
    frames->len += *count = taken;
    walk->last_line_at = frames->len - 1;
    walk->state = IN_CALL_GRAPH;
    *text = fsvg_str_skip(*text, bytes);
    fsvg_input_count_lines(walk->samples.reader->in, taken);
    return FSVG_OK;
}

static fsvg_status take_other_line(line_reader *walk, fsvg_perf_block *block,
                                   const fsvg_perf_line *line, fsvg_str *text)
{
    fsvg_str whole_line = fsvg_str_head(*text, line->len);
    *text = fsvg_str_skip(*text, line->len);
    fsvg_input_count_lines(walk->samples.reader->in, 1);
    if (whole_line.ptr[0] != '\t' || !fsvg_perf_is_frame(whole_line))
        return read_line(walk, whole_line);
    FSVG_TRY(read_frame_line(walk, whole_line));
    const fsvg_ids *frames = &walk->samples.frames;
    if (walk->state == IN_CALL_GRAPH && frames->len == walk->last_line_at + 1)
        fsvg_perf_remember_frame(block, line, walk->is_java, frames->items[walk->last_line_at]);
    return FSVG_OK;
}

static fsvg_status split_block(void *block, fsvg_arena *arena, fsvg_str text)
{
    return fsvg_perf_split_block(block, arena, text);
}

static fsvg_status read_block(void *worker, void *shared)
{
    fsvg_perf_block *block = worker;
    line_reader *walk = shared;
    fsvg_str text = block->text;
    if (!fsvg_str_ends(text, "\n") && !fsvg_str_ends(text, ")"))
        walk->samples.recording->ends_mid_line = true;
    for (size_t i = 0, known = 0; i < block->lines.len; i += FSVG_MAX(known, 1)) {
        FSVG_TRY(take_known_frames(walk, block, i, &known, &text));
        if (known == 0)
            FSVG_TRY(take_other_line(walk, block, &block->lines.items[i], &text));
        if (walk->samples.frames.len > FSVG_MAX_DEPTH)
            return fsvg_too_deep(walk->samples.reader);
    }
    return fsvg_perf_record_ended(&walk->samples);
}

fsvg_status fsvg_perf_read_lines(fsvg_reader *reader, fsvg_perf_recording *recording)
{
    static const fsvg_block_format format = {sizeof(fsvg_perf_block), split_block, read_block};
    line_reader walk = {
        .samples = {.reader = reader, .recording = recording},
        .caches = {{.reader = reader}, {.reader = reader, .is_java = true}},
    };
    reader->checks_depth = true;
    fsvg_status status = fsvg_read_in_blocks(reader, &format, &walk);
    for (size_t i = 0; i < FSVG_COUNT(walk.caches); i++)
        fsvg_perf_cache_clear(&walk.caches[i]);
    FSVG_TRY(status);
    FSVG_TRY(end_sample(&walk));
    return fsvg_perf_record_ended(&walk.samples);
}
