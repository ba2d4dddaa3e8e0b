/* The line that starts a sample. A thread's name is free text, so the fields are found from an
 * anchor, the timestamp or else the event, and by the widths that perf pads them to. */
#include "read/profile/perf/script/header.h"

#include "model/profile.h"

enum {
    TID_WIDTH = 5,
    PERIOD_WIDTH = 10,
    ADDRESS_WIDTH = 16,
    SHORTEST_ADDRESS = 6,
    LARGEST_TID = 1 << 22,
};

static bool is_hex_digit(char c)
{
    return fsvg_is_digit(c) || (c >= 'a' && c <= 'f');
}

static bool is_made_of(fsvg_str word, const char *characters)
{
    for (size_t i = 0; i < word.len; i++)
        if (word.ptr[i] == '\0' || !strchr(characters, word.ptr[i]))
            return false;
    return word.len > 0;
}

static bool is_address(fsvg_str word)
{
    for (size_t i = 0; i < word.len; i++)
        if (!is_hex_digit(word.ptr[i]))
            return false;
    return word.len > 0 && word.len <= ADDRESS_WIDTH;
}

static fsvg_str text_before(fsvg_str line, fsvg_str word)
{
    return fsvg_str_head(line, (size_t)(word.ptr - line.ptr));
}

static fsvg_str text_from(fsvg_str line, fsvg_str word)
{
    return fsvg_str_skip(line, (size_t)(word.ptr - line.ptr));
}

static fsvg_str last_word(fsvg_str text)
{
    text = fsvg_str_trim_end(text);
    size_t start = text.len;
    while (start > 0 && !fsvg_is_space(text.ptr[start - 1]))
        start--;
    return fsvg_str_skip(text, start);
}

/* The word with its padding, less the space that follows the field before it. */
static size_t field_width(fsvg_str line, fsvg_str word)
{
    fsvg_str before = text_before(line, word);
    size_t filled = fsvg_str_trim_end(before).len;
    return before.len + word.len - (filled > 0 ? filled + 1 : 0);
}

bool fsvg_perf_is_frame(fsvg_str line)
{
    fsvg_str word;
    return line.len > 0 && fsvg_is_space(line.ptr[0]) && fsvg_str_next_word(&line, &word) &&
           is_address(word);
}

bool fsvg_perf_is_unindented_frame(fsvg_str line)
{
    fsvg_split address = fsvg_str_split(line, ' ');
    return is_address(address.before) &&
           (address.before.len >= SHORTEST_ADDRESS || fsvg_str_ends(fsvg_str_trim_end(line), ")"));
}

/* Finds an address padded as perf pads one. A data address may come before the sampled one, and a
 * physical one, with nothing after it, behind. */
static fsvg_str find_padded_frame(fsvg_str text)
{
    fsvg_str frame = {0};
    fsvg_str rest = fsvg_str_trim_end(text);
    fsvg_str word;
    while (fsvg_str_next_word(&rest, &word) && !fsvg_str_is(word, "=>"))
        if (is_address(word) && field_width(text, word) >= ADDRESS_WIDTH &&
            (rest.len > 0 || frame.len == 0))
            frame = text_from(text, word);
    return frame;
}

/* `text` follows the event, and may be a tracepoint's arguments. */
static fsvg_str find_frame(fsvg_str text)
{
    fsvg_str frame = find_padded_frame(text);
    if (frame.len == 0 && fsvg_perf_is_frame(text) && fsvg_str_ends(fsvg_str_trim_end(text), ")"))
        frame = text;
    return fsvg_str_head(frame, fsvg_str_find(frame, " => "));
}

static bool is_id(fsvg_str word)
{
    uint64_t id;
    return fsvg_parse_uint(word, &id) || fsvg_str_is(word, "-1");
}

static bool is_ids(fsvg_str word)
{
    fsvg_split ids = fsvg_str_split(word, '/');
    return is_id(ids.before) && (!ids.found || is_id(ids.after));
}

static bool is_cpu(fsvg_str word)
{
    return word.len >= 5 && fsvg_str_drop_prefix(&word, "[") && fsvg_str_drop_suffix(&word, "]") &&
           is_made_of(word, "-0123456789");
}

/* Takes off the fields between the tid and the timestamp: cpu, misc and tod. */
static fsvg_str without_context(fsvg_str text)
{
    fsvg_str word = last_word(text);
    if (word.len > 8 && word.ptr[2] == ':' && is_made_of(word, "0123456789:.")) {
        text = text_before(text, last_word(text_before(text, word)));
        word = last_word(text);
    }
    if (is_made_of(word, "KUHGgMESp")) {
        fsvg_str previous = last_word(text_before(text, word));
        if (is_ids(previous) || is_cpu(previous)) {
            text = text_before(text, word);
            word = previous;
        }
    }
    return fsvg_str_trim_end(is_cpu(word) ? text_before(text, word) : text);
}

/* With no timestamp after it, a short number that is not padded is the end of a thread's name. */
static void parse_thread(fsvg_str text, fsvg_perf_header *header)
{
    header->thread = text = without_context(text);
    fsvg_str word = last_word(text);
    if (is_ids(word) &&
        (header->has_time || word.len > 2 || field_width(text, word) >= TID_WIDTH)) {
        fsvg_split ids = fsvg_str_split_last(word, '/');
        header->pid = ids.before;
        header->tid = ids.after;
        text = text_before(text, word);
    }
    header->comm = fsvg_str_trim(text);
}

static bool parse_period(fsvg_str word, int64_t *period)
{
    return word.len > 0 && fsvg_is_digit(word.ptr[0]) && fsvg_parse_int(word, period);
}

/* perf stamps the sums of --off-cpu with nearly 2^64 nanoseconds, which is no time. */
static bool parse_time(fsvg_str word, int64_t *time)
{
    if (!fsvg_is_digit(word.ptr[0]) || !fsvg_str_drop_suffix(&word, ":") ||
        !memchr(word.ptr, '.', word.len))
        return false;
    fsvg_decimal seconds;
    if (fsvg_parse_decimal(word, &seconds) &&
        fsvg_shift_digits(seconds.digits, 9 - seconds.scale, time))
        return true;
    *time = FSVG_NO_TIME;
    return is_made_of(word, "0123456789.");
}

/* A line of the --show-*-events options, or the user's part of a deferred call chain. */
static fsvg_str find_record(fsvg_str line, fsvg_str word)
{
    fsvg_str rest = text_from(line, word);
    bool is_record =
        fsvg_str_starts(rest, "PERF_RECORD_") || fsvg_str_starts(rest, FSVG_PERF_DEFERRED);
    return fsvg_str_head(rest, is_record ? rest.len : 0);
}

/* `text` starts at the end of the timestamp. */
static void parse_after_time(fsvg_str text, fsvg_perf_header *header)
{
    fsvg_str rest = text;
    fsvg_str word = {0};
    if (!fsvg_str_next_word(&rest, &word))
        return;
    bool is_padded_address = (size_t)(word.ptr - text.ptr) + word.len > ADDRESS_WIDTH + 1 &&
                             !fsvg_str_has(fsvg_str_split(fsvg_str_trim(rest), ' ').before, ":");
    if (!is_padded_address && parse_period(word, &header->period)) {
        text = text_from(text, (fsvg_str){word.ptr + word.len, 0});
        if (!fsvg_str_next_word(&rest, &word))
            return;
    }
    header->record = find_record(text, word);
    if (header->record.len > 0)
        return;
    if (fsvg_str_ends(word, ":")) {
        header->event = fsvg_str_head(word, word.len - 1);
        text = text_from(text, (fsvg_str){word.ptr + word.len, 0});
    }
    header->details = text;
    if (text.len > 0)
        header->frame = find_frame(text);
}

bool fsvg_perf_parse_timed_header(fsvg_str line, fsvg_perf_header *header)
{
    *header = (fsvg_perf_header){.time = FSVG_NO_TIME, .period = -1};
    fsvg_str rest = line;
    fsvg_str word;
    while (fsvg_str_next_word(&rest, &word)) {
        if (parse_time(word, &header->time)) {
            header->has_time = true;
            parse_thread(text_before(line, word), header);
            parse_after_time(fsvg_str_skip(text_from(line, word), word.len), header);
            return true;
        }
    }
    return false;
}

/* A thread's name may end in a colon too (`sshd: ann`), but no number comes before that. */
static fsvg_str find_event(fsvg_str text)
{
    fsvg_str event = {0};
    fsvg_str previous = {0};
    fsvg_str word;
    for (; fsvg_str_next_word(&text, &word); previous = word) {
        if (word.len < 2 || !fsvg_str_ends(word, ":"))
            continue;
        if (is_ids(previous) || is_cpu(previous))
            return word;
        if (event.len == 0 || fsvg_str_trim(text).len == 0)
            event = word;
    }
    return event;
}

fsvg_perf_header fsvg_perf_parse_untimed_header(fsvg_str line)
{
    fsvg_perf_header header = {.time = FSVG_NO_TIME, .period = -1};
    fsvg_str rest = line;
    for (fsvg_str word; fsvg_str_next_word(&rest, &word);) {
        header.record = find_record(line, word);
        if (header.record.len > 0) {
            parse_thread(text_before(line, word), &header);
            return header;
        }
    }
    header.frame = find_padded_frame(line);
    fsvg_str text = header.frame.len > 0 ? text_before(line, header.frame) : line;
    fsvg_str event = find_event(text);
    if (event.len > 0) {
        header.event = fsvg_str_head(event, event.len - 1);
        header.frame = find_frame(fsvg_str_skip(text_from(line, event), event.len));
        text = text_before(line, event);
    }
    fsvg_str word = last_word(text);
    int64_t period;
    if (parse_period(word, &period) &&
        (field_width(text, word) >= PERIOD_WIDTH || period > LARGEST_TID)) {
        header.period = period;
        text = text_before(text, word);
    }
    parse_thread(text, &header);
    return header;
}
