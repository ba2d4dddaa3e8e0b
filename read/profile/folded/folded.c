/* Folded stacks: `main;parse;lex 42`, or with two counts for a comparison. */
#include "read/profile/folded/folded.h"

#include "read/formats.h"

enum {
    DISK_BLOCK = 4096
};

/* A line that is cut in its count still parses. But a full disk or a killed writer leaves whole
 * blocks, which an editor that omits the last newline hardly ever does. */
static void notice_cut(const fsvg_folded_reading *reading)
{
    fsvg_reader *reader = reading->reader;
    if (!reading->lacks_newline || fsvg_input_offset(reader->in) % DISK_BLOCK != 0)
        return;
    reader->profile->is_partial = true;
    fsvg_warn(reader->warnings, "%s seems cut off: it ends at a block of the disk, with no newline",
              fsvg_input_name(reader->in));
}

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
    notice_cut(&reading);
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

const fsvg_format fsvg_format_folded = {
    .name = "folded",
    .summary = "one stack per line: main;parse;lex 42",
    .sniff = fsvg_folded_sniff,
    .read = read_folded,
    .is_lines = true,
    .traits = {.is_folded = true},
};

const fsvg_format fsvg_format_folded_diff = {
    .name = "folded-diff",
    .summary = "a stack and its counts before and after: main;parse;lex 42 57",
    .read = read_folded_diff,
    .is_lines = true,
    .traits = {.is_folded = true},
};
