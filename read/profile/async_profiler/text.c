/* What async-profiler prints by default: its heaviest stacks, then a table of where all stacks end.
 *
 *     --- 70000000 ns (70.00%), 7 samples
 *       [ 0] org.demo.Oven.heat
 *       [ 1] org.demo.Main.main
 *
 *         70000000   70.00%        7  org.demo.Oven.heat
 */
#include "read/formats.h"
#include "read/profile/async_profiler/frames.h"
#include "read/profile/dumps/printed_frames.h"

#define TITLE "--- Execution profile ---"

typedef struct amounts {
    int64_t samples, weight;
} amounts;

typedef struct text_reader {
    fsvg_reader *reader;
    uint32_t samples_metric, weight_metric;
    fsvg_frame_memo memo;
    fsvg_located_list leaf_first;
    amounts stack;
    bool in_stack, in_table;
    FSVG_VEC(amounts) listed; /* in stacks that end there, by frame */
    int64_t unseen;           /* of the samples that the summary counts */
    int64_t without_callers;
    double lightest, heaviest; /* of one sample */
} text_reader;

static bool parse_amount(fsvg_str *rest, int64_t *amount)
{
    fsvg_str word;
    return fsvg_str_next_word(rest, &word) && fsvg_parse_int(word, amount) && *amount >= 0;
}

static bool parse_heading(fsvg_str line, amounts *found, fsvg_str *unit)
{
    fsvg_str share;
    return fsvg_str_drop_prefix(&line, "--- ") && parse_amount(&line, &found->weight) &&
           fsvg_str_next_word(&line, unit) && fsvg_str_next_word(&line, &share) &&
           fsvg_str_ends(share, "%),") && parse_amount(&line, &found->samples);
}

static bool sniff_text(fsvg_str head)
{
    enum {
        MOST_BEFORE = 4096 /* such as `Profiling for 30 seconds` */
    };
    head = fsvg_str_head(head, MOST_BEFORE);
    size_t at = fsvg_str_find(head, "--- ");
    fsvg_str line = fsvg_str_split(fsvg_str_skip(head, at), '\n').before, unit;
    amounts found;
    return fsvg_str_is(fsvg_str_trim_end(line), TITLE) || parse_heading(line, &found, &unit);
}

static fsvg_status add_metrics(text_reader *text, fsvg_str unit)
{
    fsvg_reader *reader = text->reader;
    /* Nanoseconds may be of CPU time, of wall-clock time or of waiting for locks. */
    fsvg_resource resource =
        fsvg_str_is(unit, "bytes") ? FSVG_RESOURCE_ALLOCATED : FSVG_RESOURCE_UNKNOWN;
    FSVG_TRY(fsvg_reader_samples(reader, resource, &text->samples_metric));
    return fsvg_async_profiler_metric(reader, unit, resource, &text->weight_metric);
}

static fsvg_status record(text_reader *text, uint32_t stack, amounts added)
{
    fsvg_weight weights[] = {{text->samples_metric, {added.samples, 0}},
                             {text->weight_metric, {added.weight, 0}}};
    text->unseen -= FSVG_MIN(text->unseen, added.samples);
    return fsvg_profile_record(text->reader->profile, (fsvg_sample){.stack = stack}, FSVG_NO_TIME,
                               weights, FSVG_COUNT(weights));
}

static fsvg_status end_stack(text_reader *text)
{
    fsvg_sample sample = {0};
    size_t depth = text->leaf_first.len;
    text->in_stack = false;
    text->leaf_first.len = 0;
    if (depth == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_reader_enter_leaf_first(text->reader, text->leaf_first.items, depth, &sample));
    FSVG_TRY(record(text, sample.stack, text->stack));
    uint32_t leaf = text->leaf_first.items[0].frame;
    FSVG_TRY(FSVG_EXTEND(&text->reader->scratch, text->listed, (size_t)leaf + 1));
    text->listed.items[leaf].samples += text->stack.samples;
    text->listed.items[leaf].weight += text->stack.weight;
    double each = (double)text->stack.weight / (double)FSVG_MAX(text->stack.samples, 1);
    text->lightest = text->heaviest > 0 ? FSVG_MIN(text->lightest, each) : each;
    text->heaviest = FSVG_MAX(text->heaviest, each);
    return FSVG_OK;
}

/* `leaf` may be FSVG_NONE. */
static fsvg_status record_unlisted(text_reader *text, uint32_t leaf, amounts added)
{
    fsvg_profile *profile = text->reader->profile;
    uint32_t stack = FSVG_ROOT;
    if (added.samples == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_push_group(profile, FSVG_STR("[callers left out]"), &stack));
    if (leaf != FSVG_NONE)
        FSVG_TRY(fsvg_profile_push(profile, leaf, &stack));
    FSVG_TRY(record(text, stack, added));
    text->without_callers += added.samples;
    return FSVG_OK;
}

static fsvg_status read_row(text_reader *text, fsvg_str line)
{
    fsvg_str rest = line, share;
    amounts row;
    fsvg_located leaf;
    if (!parse_amount(&rest, &row.weight) || !fsvg_str_next_word(&rest, &share) ||
        !parse_amount(&rest, &row.samples))
        return fsvg_reader_stray(text->reader, "a weight, a share, a count and a function", line);
    FSVG_TRY(fsvg_memo_frame(text->reader, &text->memo, fsvg_str_trim(rest),
                             fsvg_async_profiler_frame, &leaf));
    FSVG_TRY(FSVG_EXTEND(&text->reader->scratch, text->listed, (size_t)leaf.frame + 1));
    amounts *listed = &text->listed.items[leaf.frame];
    amounts known = {FSVG_MIN(row.samples, listed->samples), FSVG_MIN(row.weight, listed->weight)};
    *listed = (amounts){listed->samples - known.samples, listed->weight - known.weight};
    return record_unlisted(text, leaf.frame,
                           (amounts){row.samples - known.samples, row.weight - known.weight});
}

static fsvg_status read_summary(text_reader *text, fsvg_str line)
{
    fsvg_split parts = fsvg_str_split(line, ':');
    fsvg_str key = fsvg_str_trim_end(parts.before);
    int64_t count;
    if (!parse_amount(&parts.after, &count))
        return FSVG_OK;
    if (fsvg_str_is(key, "skipped"))
        text->unseen -= FSVG_MIN(text->unseen, count);
    bool overflows = fsvg_str_is(key, "Total samples") &&
                     __builtin_add_overflow(text->unseen, count, &text->unseen);
    return overflows ? FSVG_ERR_OVERFLOW : FSVG_OK;
}

static fsvg_status read_line(text_reader *text, fsvg_str line)
{
    fsvg_str unit;
    if (text->in_stack && fsvg_str_starts(line, "[")) {
        fsvg_located frame;
        FSVG_TRY(fsvg_memo_frame(text->reader, &text->memo,
                                 fsvg_str_trim(fsvg_str_split(line, ']').after),
                                 fsvg_async_profiler_frame, &frame));
        return fsvg_list_frame(text->reader, &text->leaf_first, frame);
    }
    if (line.len == 0)
        return FSVG_OK;
    FSVG_TRY(end_stack(text));
    if (text->in_table && fsvg_is_digit(line.ptr[0]))
        return read_row(text, line);
    if (parse_heading(line, &text->stack, &unit)) {
        text->in_stack = true;
        return add_metrics(text, unit);
    }
    if (fsvg_str_ends(line, "percent  samples  top")) {
        text->in_table = true;
        return add_metrics(text, fsvg_str_split(line, ' ').before);
    }
    text->in_table &= !fsvg_str_is(line, TITLE);
    return read_summary(text, line);
}

static fsvg_status read_text(fsvg_reader *reader)
{
    fsvg_profile *profile = reader->profile;
    text_reader text = {.reader = reader};
    for (fsvg_str line; fsvg_next_whole_line(reader, &line);)
        FSVG_TRY(read_line(&text, fsvg_str_trim(line)));
    FSVG_TRY(end_stack(&text));
    if (profile->metrics.len == 0)
        return FSVG_OK;

    const fsvg_metric *counts = &profile->metrics.items[text.samples_metric];
    const fsvg_metric *weights = &profile->metrics.items[text.weight_metric];
    double rest = (double)text.unseen * (double)weights->sum / (double)FSVG_MAX(counts->sum, 1);
    /* Samples of bytes or of waits are uneven, so their number says little. */
    if (strcmp(weights->unit, FSVG_UNIT_BYTES) == 0 || text.heaviest > 2 * text.lightest)
        profile->metric = text.weight_metric;
    FSVG_TRY(
        record_unlisted(&text, FSVG_NONE, (amounts){text.unseen, (int64_t)FSVG_MIN(rest, 0x1p62)}));
    if (text.without_callers == 0)
        return FSVG_OK;
    return fsvg_reader_caveat(reader,
                              "The text has only the heaviest stacks: %s of %s samples lack their "
                              "callers. Record with `-o jfr` for all of them.",
                              fsvg_decimal_grouped((fsvg_decimal){text.without_callers, 0}).text,
                              fsvg_decimal_grouped((fsvg_decimal){counts->sum, 0}).text);
}

const fsvg_format fsvg_format_async_profiler_text = {
    .name = "async-profiler-text",
    .summary = "async-profiler's default text, or -o traces",
    .sniff = sniff_text,
    .read = read_text,
    .is_lines = true,
};
