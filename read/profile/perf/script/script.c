/* The text of `perf script`: for each sample a header, then its frames, innermost first. */
#include "read/formats.h"
#include "read/profile/perf/script/header.h"
#include "read/profile/perf/script/lines.h"
#include "read/signature.h"

enum {
    LINES_SNIFFED = 64,  /* perf's own warnings may come first */
    ADDRESS_COLUMN = 17, /* where an address ends, after a tab */
    SHORTEST_ADDRESS = 6,
};

/* A thread's name may start with '#' too. */
static bool is_comment(fsvg_str line)
{
    fsvg_perf_header header;
    return fsvg_str_starts(line, "# ") ||
           (fsvg_str_starts(line, "#") && !fsvg_perf_parse_timed_header(line, &header));
}

static bool next_content_line(fsvg_str *rest, fsvg_str *line)
{
    while (fsvg_str_next_line(rest, line))
        if (fsvg_str_trim(*line).len > 0 && !is_comment(*line))
            return true;
    return false;
}

static fsvg_perf_header parse_any_header(fsvg_str line)
{
    fsvg_perf_header header;
    return fsvg_perf_parse_timed_header(line, &header) ? header
                                                       : fsvg_perf_parse_untimed_header(line);
}

static bool is_tabbed_frame(fsvg_str line)
{
    return fsvg_str_starts(line, "\t") && fsvg_perf_is_frame(line);
}

static bool is_padded_frame(fsvg_str line)
{
    return is_tabbed_frame(line) && line.len >= ADDRESS_COLUMN &&
           line.ptr[ADDRESS_COLUMN - 1] != ' ' &&
           (line.len == ADDRESS_COLUMN || line.ptr[ADDRESS_COLUMN] == ' ') &&
           !fsvg_str_has(fsvg_str_trim(fsvg_str_head(line, ADDRESS_COLUMN)), " ");
}

/* Whether nothing but perf would write this header, given the text that follows it. */
static bool is_surely_header(const fsvg_perf_header *header, fsvg_str rest)
{
    bool has_time = header->has_time;
    bool has_event = header->event.len > 0 || header->record.len > 0;
    fsvg_str next = fsvg_str_split(rest, '\n').before;
    if (has_time && has_event && header->tid.len > 0)
        return true;
    return (has_time || (has_event && (header->tid.len > 0 || header->period >= 0))) &&
           (header->frame.len > 0 || fsvg_perf_is_frame(next) ||
            (has_event && fsvg_perf_is_unindented_frame(next)));
}

/* As `-F ip,sym` does without call graphs. A table's numbers are shorter than a whole address, and
 * a folded line ends in one. */
static bool names_a_place(fsvg_str line)
{
    fsvg_str frame = fsvg_str_trim(fsvg_perf_parse_untimed_header(line).frame);
    fsvg_decimal count;
    return fsvg_str_split(frame, ' ').before.len >= SHORTEST_ADDRESS &&
           !fsvg_parse_decimal(fsvg_str_split_last(frame, ' ').after, &count);
}

/* The commonest input is ruled out at once. A header has a space within a thread name's length. */
static bool is_folded_stack(fsvg_str line)
{
    fsvg_str start = fsvg_str_split(line, ' ').before;
    return start.len > ADDRESS_COLUMN && fsvg_str_has(start, ";") &&
           fsvg_is_digit(line.ptr[line.len - 1]);
}

static bool sniff_perf(fsvg_str head)
{
    if (fsvg_str_starts(head, "# ========") && fsvg_str_has(head, "\n# captured on"))
        return !fsvg_str_has(head, "\n# Event count (approx.): "); /* which is `perf report` */
    fsvg_str line;
    for (int i = 0; i < LINES_SNIFFED && next_content_line(&head, &line); i++) {
        if (is_folded_stack(line))
            return false;
        fsvg_perf_header header = parse_any_header(line);
        if (is_padded_frame(line) || is_surely_header(&header, head))
            return true;
        if (i == 0 && names_a_place(line) && !fsvg_is_listed_symbol(line))
            return true;
    }
    return false;
}

/* The first sure header in `text`, or failing that the first line that could be one. */
static bool find_first_header(fsvg_str text, fsvg_perf_header *first, bool *is_sure)
{
    bool found = false;
    fsvg_str line;
    while (next_content_line(&text, &line)) {
        if (is_tabbed_frame(line))
            continue;
        fsvg_perf_header header = parse_any_header(line);
        if (header.record.len > 0)
            continue;
        *is_sure = is_surely_header(&header, text) ||
                   (line.ptr[0] != ' ' && is_tabbed_frame(fsvg_str_split(text, '\n').before));
        bool is_source_line = fsvg_str_starts(line, "  ") && line.ptr[2] != ' ' &&
                              header.frame.len == 0 && header.tid.len == 0;
        if (*is_sure || (!found && !is_source_line)) {
            *first = header;
            found = true;
        }
        if (*is_sure)
            break;
    }
    return found;
}

/* Learns from the first sample which fields were printed. */
static fsvg_perf_layout survey(fsvg_input *in)
{
    fsvg_perf_header first = {0};
    bool has_headers = false, is_sure = false;
    for (size_t size = FSVG_SNIFF_SIZE; !is_sure && size <= FSVG_MAX_LINE / 4; size *= 8) {
        fsvg_str head = fsvg_str_head(fsvg_input_peek(in, size), size);
        if (head.len == size)
            head = fsvg_str_split_last(head, '\n').before;
        has_headers = find_first_header(head, &first, &is_sure);
        is_sure = is_sure || (has_headers && first.frame.len > 0);
    }
    return (fsvg_perf_layout){has_headers, first.has_time, first.event.len > 0};
}

/* For a tracepoint, perf prints no frame without -g, nor by default once -F adds any field. */
static void warn_if_frameless(const fsvg_reader *reader)
{
    const fsvg_frames *frames = &reader->profile->frames;
    for (size_t i = 1; i < frames->list.len; i++)
        if (frames->list.items[i].kind == FSVG_FRAME_FUNCTION)
            return;
    if (frames->list.len > 1)
        fsvg_warn(reader->warnings,
                  "%s: the samples name only their threads; for functions, record with -g and run "
                  "`perf script -F +ip,+sym,+dso`",
                  fsvg_input_name(reader->in));
}

static fsvg_status read_perf(fsvg_reader *reader)
{
    const fsvg_collapse_options *options = &reader->options->collapse;
    if (options->no_inline)
        return fsvg_fail(reader->err, FSVG_ERR_USAGE,
                         "--no-inline needs perf.data itself; for text, give it to `perf script`");
    if (options->expand_inline || options->context)
        return fsvg_fail(reader->err, FSVG_ERR_USAGE,
                         "%s needs perf.data itself; for text, let perf do it, with `perf script "
                         "--inline%s`",
                         options->context ? "--context" : "--inline",
                         options->context ? " -F +srcline | flamesvg --srcline" : "");

    fsvg_perf_layout layout = survey(reader->in);
    fsvg_reader_timing(reader, layout.has_times ? FSVG_TIMING_INSTANTS : FSVG_TIMING_ORDER);
    FSVG_TRY(fsvg_perf_read_lines(reader, layout));
    warn_if_frameless(reader);
    return FSVG_OK;
}

const fsvg_format fsvg_format_perf = {
    .name = "perf",
    .summary = "the text of Linux `perf script`",
    .sniff = sniff_perf,
    .read = read_perf,
    .is_lines = true,
};
