/* Folded stacks: `main;parse;lex 42`, or with two counts for a comparison. */
#include "read/profile/folded/folded.h"

#include "read/formats.h"

static fsvg_status read_as(fsvg_folded_reading reading)
{
    fsvg_reader *reader = reading.reader;
    uint32_t metric;
    FSVG_TRY(fsvg_profile_metric(reader->profile, FSVG_STR(FSVG_METRIC_SAMPLES),
                                 FSVG_STR(FSVG_UNIT_SAMPLES), &metric));
    FSVG_TRY(fsvg_profile_metric(reader->profile, FSVG_STR("lines"), FSVG_STR("lines"), &metric));
    fsvg_reader_timing(reader, FSVG_TIMING_ORDER);
    reader->checks_depth = true;
    FSVG_TRY(fsvg_folded_read_lines(&reading));
    if (reading.has_two_counts)
        return fsvg_folded_split_sides(reader);
    reader->profile->metrics.len = 1;
    return FSVG_OK;
}

static fsvg_status read_folded(fsvg_reader *reader)
{
    return read_as((fsvg_folded_reading){reader, .has_two_counts = !reader->options->from});
}

static fsvg_status read_folded_diff(fsvg_reader *reader)
{
    return read_as((fsvg_folded_reading){reader, .needs_two_counts = true, .has_two_counts = true});
}

/* Any text has lines that end in a number, so they must be the rule or look like stacks. */
static bool sniff_folded(fsvg_str head)
{
    size_t stacks = 0, deep_stacks = 0, strays = 0;
    /* The head's last line may be cut. */
    fsvg_str rest = head.len < FSVG_SNIFF_SIZE ? head : fsvg_str_split_last(head, '\n').before;
    fsvg_str line;
    while (fsvg_str_next_line(&rest, &line)) {
        fsvg_counted parts;
        fsvg_folded_kind kind = fsvg_folded_classify(line, &parts);
        strays += kind == FSVG_FOLDED_STRAY;
        stacks += kind == FSVG_FOLDED_STACK;
        deep_stacks += kind == FSVG_FOLDED_STACK && fsvg_str_split(parts.stack, ';').found;
    }
    if (stacks > 0 && stacks >= strays)
        return true;
    return deep_stacks * 20 >= strays && !fsvg_str_split(head, '\0').found;
}

const fsvg_format fsvg_format_folded = {
    .name = "folded",
    .summary = "one stack per line: main;parse;lex 42",
    .sniff = sniff_folded,
    .read = read_folded,
    .is_lines = true,
};

const fsvg_format fsvg_format_folded_diff = {
    .name = "folded-diff",
    .summary = "a stack and its counts before and after: main;parse;lex 42 57",
    .read = read_folded_diff,
    .is_lines = true,
};
