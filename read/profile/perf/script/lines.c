#include "read/profile/perf/script/lines.h"

#include "read/blocks.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/profile/perf/collector.h"
#include "read/profile/perf/script/block.h"
#include "read/profile/perf/script/frames.h"
#include "read/profile/perf/script/header.h"

typedef enum sample_state {
    BETWEEN_SAMPLES,
    IN_OTHER_RECORD, /* a PERF_RECORD_ line, from the --show-*-events options */
    AFTER_HEADER,    /* which may have had a frame of its own */
    IN_CALL_GRAPH,
} sample_state;

typedef struct line_reader {
    fsvg_reader *reader;
    fsvg_perf_layout layout;
    fsvg_perf_collector collector;
    fsvg_intern threads, events; /* their texts, numbered as the collector numbers them */
    bool wants_waits, shows_exits, has_cpu_wide_switches, ends_mid_line;

    sample_state state;
    bool was_header_indented;
    fsvg_perf_sample sample; /* with no event, the deferred part of others */
    fsvg_perf_call_graph graph;
} line_reader;

static fsvg_status end_sample(line_reader *walk)
{
    bool is_open = walk->state >= AFTER_HEADER;
    walk->state = BETWEEN_SAMPLES;
    if (!is_open)
        return FSVG_OK;
    fsvg_perf_call_graph *graph = &walk->graph;
    fsvg_perf_sample *sample = &walk->sample;
    FSVG_TRY(fsvg_perf_end_call_graph(graph));
    sample->frames = graph->frames.items;
    sample->depth = graph->frames.len;
    graph->frames.len = graph->last_line_at = 0;
    if (sample->event == FSVG_NONE)
        return fsvg_perf_add_deferred(&walk->collector, sample);
    sample->cookie = graph->cookie;
    return fsvg_perf_add_sample(&walk->collector, sample);
}

static fsvg_status find_thread(line_reader *walk, const fsvg_perf_header *header, uint32_t *thread)
{
    FSVG_TRY(fsvg_intern_add(&walk->reader->scratch, &walk->threads, header->thread, thread));
    if (*thread < walk->collector.threads.len)
        return FSVG_OK;
    return fsvg_perf_add_thread(&walk->collector, header->comm, header->pid, header->tid);
}

/* `prev_comm=a ... ==> next_comm=b next_pid=7 next_prio=120`, or `a:6 [120] S ==> b:7 [120]`. */
static bool parse_next_tid(fsvg_str details, uint32_t *tid)
{
    fsvg_str next = fsvg_str_skip(details, fsvg_str_find(details, " ==> "));
    size_t field = fsvg_str_find(next, " next_pid=");
    fsvg_str digits =
        field != FSVG_NOT_FOUND
            ? fsvg_str_split(fsvg_str_split(fsvg_str_skip(next, field), '=').after, ' ').before
            : fsvg_str_split_last(fsvg_str_head(next, fsvg_str_find(next, " [")), ':').after;
    uint64_t number = 0;
    bool is_found = fsvg_parse_uint(digits, &number);
    *tid = (uint32_t)number;
    return is_found;
}

static fsvg_status open_sample(line_reader *walk, const fsvg_perf_header *header, fsvg_str line)
{
    walk->state = AFTER_HEADER;
    walk->was_header_indented = fsvg_str_starts(line, " ");
    walk->graph.cookie = 0;
    walk->sample = (fsvg_perf_sample){
        .event = FSVG_NONE,
        .time = header->time,
        .period = header->period >= 0 ? header->period : 1,
    };
    return find_thread(walk, header, &walk->sample.thread);
}

static fsvg_status begin_sample(line_reader *walk, const fsvg_perf_header *header, fsvg_str line)
{
    fsvg_perf_sample *sample = &walk->sample;
    FSVG_TRY(open_sample(walk, header, line));
    FSVG_TRY(fsvg_intern_add(&walk->reader->scratch, &walk->events, header->event, &sample->event));
    if (sample->event == walk->collector.events.len)
        FSVG_TRY(fsvg_perf_add_event(&walk->collector, header->event, header->period >= 0));
    sample->names_next = walk->wants_waits && parse_next_tid(header->details, &sample->next_tid);
    return header->frame.len > 0 ? fsvg_perf_add_frame_line(&walk->graph, header->frame) : FSVG_OK;
}

static fsvg_status read_switch(line_reader *walk, const fsvg_perf_header *header,
                               fsvg_perf_switch kind)
{
    uint32_t thread;
    FSVG_TRY(find_thread(walk, header, &thread));
    return fsvg_perf_add_switch(&walk->collector, thread, header->time, kind);
}

static fsvg_status read_record(line_reader *walk, const fsvg_perf_header *header, fsvg_str line)
{
    fsvg_str text = header->record;
    fsvg_str last_word = fsvg_str_split_last(text, ' ').after;
    if (fsvg_str_starts(text, FSVG_PERF_DEFERRED)) {
        FSVG_TRY(open_sample(walk, header, line));
        fsvg_str_drop_suffix(&last_word, "]");
        fsvg_parse_hex(last_word, &walk->sample.cookie);
        return FSVG_OK;
    }
    walk->state = IN_OTHER_RECORD;
    uint64_t lost;
    if (fsvg_str_starts(text, "PERF_RECORD_LOST ") && fsvg_parse_uint(last_word, &lost))
        walk->collector.lost += lost;
    if (fsvg_str_starts(text, "PERF_RECORD_EXIT")) {
        walk->shows_exits = true;
        return read_switch(walk, header, FSVG_PERF_EXITED);
    }
    if (!fsvg_str_drop_prefix(&text, "PERF_RECORD_SWITCH"))
        return FSVG_OK;
    walk->has_cpu_wide_switches |= fsvg_str_drop_prefix(&text, "_CPU_WIDE");
    return read_switch(walk, header,
                       fsvg_str_starts(text, " OUT preempt") ? FSVG_PERF_PREEMPTED
                       : fsvg_str_starts(text, " OUT")       ? FSVG_PERF_BLOCKED
                                                             : FSVG_PERF_SWITCH_IN);
}

static fsvg_status read_header(line_reader *walk, const fsvg_perf_header *header, fsvg_str line)
{
    FSVG_TRY(end_sample(walk));
    return header->record.len > 0 ? read_record(walk, header, line)
                                  : begin_sample(walk, header, line);
}

static fsvg_status read_frame_line(line_reader *walk, fsvg_str line)
{
    if (walk->state == IN_OTHER_RECORD)
        return FSVG_OK;
    if (walk->state == BETWEEN_SAMPLES) {
        if (walk->layout.has_headers)
            return fsvg_reader_stray(walk->reader, "a sample's header before its frames",
                                     fsvg_str_trim(line));
        fsvg_perf_header none = {.time = FSVG_NO_TIME, .period = -1};
        FSVG_TRY(begin_sample(walk, &none, FSVG_STR("")));
    }
    /* Before a call graph, an address on the header is that of data, not of code. */
    if (walk->state == AFTER_HEADER)
        walk->graph.frames.len = 0;
    walk->state = IN_CALL_GRAPH;
    return fsvg_perf_add_frame_line(&walk->graph, line);
}

static bool has_frames(const line_reader *walk)
{
    return walk->graph.frames.len > 0 || walk->graph.waiting.len > 0;
}

static bool is_source_line(const line_reader *walk, fsvg_str line)
{
    return walk->state >= AFTER_HEADER && has_frames(walk) && fsvg_str_starts(line, "  ") &&
           line.ptr[2] != ' ';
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

static bool expects_frames(const line_reader *walk)
{
    return walk->state == IN_CALL_GRAPH ||
           (walk->state == AFTER_HEADER && !walk->was_header_indented && !has_frames(walk));
}

/* Without timestamps, only the layout tells a header from a frame whose tab became spaces. */
static bool parse_untimed_header(const line_reader *walk, fsvg_str line, fsvg_perf_header *header)
{
    if (walk->layout.has_times || !walk->layout.has_headers || is_ignored(line) ||
        (expects_frames(walk) && line.ptr[0] == ' '))
        return false;
    *header = fsvg_perf_parse_untimed_header(line);
    if (walk->layout.has_events)
        return header->event.len > 0 || header->record.len > 0;
    return header->frame.len > 0 || !is_source_line(walk, line);
}

static fsvg_status read_line(line_reader *walk, fsvg_str line)
{
    line = fsvg_str_trim_end(line);
    if (line.len == 0)
        return end_sample(walk);
    fsvg_perf_header header;
    bool is_comment = fsvg_str_starts(line, "# ");
    if (!is_comment && fsvg_perf_parse_timed_header(line, &header))
        return read_header(walk, &header, line);
    if (expects_frames(walk) && fsvg_perf_is_unindented_frame(line))
        return read_frame_line(walk, line);
    if (!is_comment && parse_untimed_header(walk, line, &header))
        return read_header(walk, &header, line);
    if (fsvg_perf_is_frame(line))
        return read_frame_line(walk, line);
    if (is_source_line(walk, line))
        return fsvg_perf_add_source_line(&walk->graph, line);
    if (is_ignored(line) || (walk->state == IN_OTHER_RECORD && fsvg_is_space(line.ptr[0])) ||
        fsvg_str_starts(line, "PERF_RECORD_"))
        return FSVG_OK;
    return fsvg_reader_stray(walk->reader, "a sample's header or a frame", line);
}

/* Takes the lines from `first` on whose frames are known, and says how many in `*count`. */
static fsvg_status take_known_frames(line_reader *walk, const fsvg_perf_block *block, size_t first,
                                     size_t *count, fsvg_str *text)
{
    fsvg_ids *frames = &walk->graph.frames;
    *count = 0;
    if (walk->graph.waiting.len > 0 ||
        (walk->state != IN_CALL_GRAPH && (walk->state != AFTER_HEADER || frames->len > 0)))
        return FSVG_OK;
    const fsvg_perf_line *lines = block->lines.items + first;
    size_t most = block->lines.len - first, taken = 0, bytes = 0;
    FSVG_TRY(FSVG_RESERVE(&walk->reader->scratch, *frames, frames->len + most));
    uint32_t *added = frames->items + frames->len;
    for (; taken < most && lines[taken].frame; taken++) {
        added[taken] = lines[taken].frame;
        bytes += lines[taken].len;
    }
    if (taken == 0)
        return FSVG_OK;
    frames->len += *count = taken;
    walk->graph.last_line_at = frames->len - 1;
    walk->state = IN_CALL_GRAPH;
    *text = fsvg_str_skip(*text, bytes);
    fsvg_input_count_lines(walk->reader->in, taken);
    return FSVG_OK;
}

static fsvg_status take_other_line(line_reader *walk, fsvg_perf_block *block,
                                   const fsvg_perf_line *line, fsvg_str *text)
{
    fsvg_str whole_line = fsvg_str_head(*text, line->len);
    *text = fsvg_str_skip(*text, line->len);
    fsvg_input_count_lines(walk->reader->in, 1);
    if (whole_line.ptr[0] != '\t' || !fsvg_perf_is_frame(whole_line))
        return read_line(walk, whole_line);
    FSVG_TRY(read_frame_line(walk, whole_line));
    const fsvg_perf_call_graph *graph = &walk->graph;
    if (walk->state == IN_CALL_GRAPH && graph->frames.len == graph->last_line_at + 1)
        fsvg_perf_remember_frame(block, line, graph->frames.items[graph->last_line_at]);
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
        walk->ends_mid_line = true;
    for (size_t i = 0, known = 0; i < block->lines.len; i += FSVG_MAX(known, 1)) {
        FSVG_TRY(take_known_frames(walk, block, i, &known, &text));
        if (known == 0)
            FSVG_TRY(take_other_line(walk, block, &block->lines.items[i], &text));
        if (walk->graph.frames.len > FSVG_MAX_DEPTH)
            return fsvg_too_deep(walk->reader);
    }
    return FSVG_OK;
}

fsvg_status fsvg_perf_read_lines(fsvg_reader *reader, fsvg_perf_layout layout)
{
    static const fsvg_block_format format = {sizeof(fsvg_perf_block), split_block, read_block};
    line_reader walk = {
        .reader = reader,
        .layout = layout,
        .wants_waits = fsvg_perf_wants_waits(reader),
        .graph = {.reader = reader},
    };
    fsvg_perf_init_collector(&walk.collector, reader);
    fsvg_status status = fsvg_read_in_blocks(reader, &format, &walk);
    if (status == FSVG_OK)
        status = end_sample(&walk);
    fsvg_arena_free(&walk.graph.cache.arena);
    FSVG_TRY(status);
    if (walk.ends_mid_line)
        fsvg_warn_of_cut_line(reader);
    walk.collector.waits.may_hide_exits = walk.has_cpu_wide_switches && !walk.shows_exits;
    FSVG_TRY(fsvg_perf_finish_collecting(&walk.collector));
    return fsvg_perf_finish_frames(&walk.graph);
}
