/* GHC's time and allocation report, from +RTS -p or -P: a tree of cost centres, with one space of
 * indent for each level. */
#include "read/profile/ghc/ghc.h"

#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/profile/outline.h"
#include "read/profile/tables/local_number.h"

#include <math.h>

/* The numbers that end a row; only -P writes the last two. */
enum {
    NUMBER,
    ENTRIES,
    OWN_TIME_SHARE,
    OWN_ALLOC_SHARE,
    TIME_SHARE,
    ALLOC_SHARE,
    TICKS,
    BYTES,
    NUMBER_COUNT
};

typedef struct ghc_reader {
    fsvg_reader *reader;
    fsvg_outline outline;
    double total_ticks, tick_microseconds, total_bytes;
    bool is_exact;
    size_t module_column;
} ghc_reader;

fsvg_status fsvg_ghc_add_cost_centre(fsvg_reader *reader, fsvg_str label, fsvg_str module,
                                     fsvg_str source, uint32_t *frame)
{
    fsvg_frame_text text = {.module = module};
    FSVG_TRY(fsvg_arena_print(&reader->scratch, &text.name, "%.*s.%.*s", FSVG_SPREAD(module),
                              FSVG_SPREAD(label)));
    size_t drive = source.len > 2 && source.ptr[1] == ':' && !fsvg_is_digit(source.ptr[2]) ? 2 : 0;
    fsvg_split place = fsvg_str_split(fsvg_str_skip(source, drive), ':');
    if (place.found) {
        uint64_t line;
        text.file = fsvg_str_head(source, drive + place.before.len);
        char separator = fsvg_str_drop_prefix(&place.after, "(") ? ',' : ':';
        if (fsvg_parse_uint(fsvg_str_split(place.after, separator).before, &line))
            text.line = (uint32_t)FSVG_MIN(line, UINT32_MAX);
    }
    return fsvg_reader_frame(reader, &text, frame);
}

fsvg_status fsvg_ghc_add_metrics(fsvg_reader *reader)
{
    const struct {
        const char *name, *unit;
        fsvg_meaning meaning;
    } metrics[FSVG_GHC_METRICS] = {
        {"time", FSVG_UNIT_MICROSECONDS, fsvg_sampled(FSVG_RESOURCE_CPU, 0)},
        {"bytes", FSVG_UNIT_BYTES, fsvg_exact(FSVG_RESOURCE_ALLOCATED)},
        {"entries", "entries", fsvg_exact(FSVG_RESOURCE_UNKNOWN)},
        {FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, fsvg_sampled(FSVG_RESOURCE_CPU, 1)},
        {"ticks", "ticks", fsvg_sampled(FSVG_RESOURCE_CPU, 1)},
    };
    for (size_t i = 0; i < FSVG_GHC_METRICS; i++)
        FSVG_TRY(fsvg_reader_metric(reader, metrics[i].name, metrics[i].unit, metrics[i].meaning,
                                    &(uint32_t){0}));
    return FSVG_OK;
}

fsvg_status fsvg_ghc_choose_metric(fsvg_reader *reader)
{
    const fsvg_collapse_options *options = &reader->options->collapse;
    if (options->time + options->ticks + options->bytes > 1)
        return fsvg_fail(reader->err, FSVG_ERR_USAGE,
                         "give only one of --time, --ticks and --bytes");
    if (!options->ticks && !options->bytes)
        return FSVG_OK;
    return fsvg_profile_choose_metric(reader->profile, options->ticks ? "ticks" : "bytes",
                                      reader->err);
}

static bool is_tree_header(fsvg_str line)
{
    return fsvg_str_starts(fsvg_str_trim(line), "COST CENTRE") && fsvg_str_has(line, " entries");
}

static bool sniff_ghc(fsvg_str head)
{
    for (fsvg_str line; fsvg_str_next_line(&head, &line);) {
        if (is_tree_header(line) ||
            fsvg_str_ends(fsvg_str_trim(line), "Time and Allocation Profiling Report  (Final)"))
            return true;
    }
    return false;
}

static double number_after(fsvg_str line, char mark)
{
    fsvg_str rest = fsvg_str_split(line, mark).after;
    fsvg_decimal value;
    return fsvg_take_local_number(&rest, FSVG_NUMBER_WHOLE, &value) ? (double)value.digits : 0;
}

static fsvg_status read_heading(ghc_reader *ghc)
{
    for (fsvg_str line; fsvg_input_next_line(ghc->reader->in, &line);) {
        if (is_tree_header(line)) {
            ghc->is_exact = fsvg_str_has(line, " ticks");
            ghc->module_column = fsvg_str_find(line, "MODULE");
            return FSVG_OK;
        }
        line = fsvg_str_trim(line);
        if (fsvg_str_starts(line, "total time")) { /* = 0.02 secs (20 ticks @ 1000 us, ...) */
            ghc->total_ticks = number_after(line, '(');
            ghc->tick_microseconds =
                number_after(line, '@') * (fsvg_str_has(line, " ms") ? 1000 : 1);
        } else if (fsvg_str_starts(line, "total alloc")) {
            ghc->total_bytes = number_after(line, '=');
        }
    }
    return fsvg_malformed(ghc->reader, "expected the heading of the cost-centre tree");
}

static bool take_numbers(fsvg_str *line, size_t count, fsvg_decimal *numbers)
{
    while (count) {
        fsvg_split parts = fsvg_str_split_last(fsvg_str_trim_end(*line), ' ');
        if (!fsvg_parse_decimal(parts.after, &numbers[--count]) || numbers[count].digits < 0)
            return false;
        *line = parts.before;
    }
    return true;
}

/* Before GHC 8 a label could hold spaces, and only its column tells where it ends. Columns are
 * counted in characters. */
static fsvg_str take_label(const ghc_reader *ghc, fsvg_str *line)
{
    size_t end = 0;
    for (size_t column = 0; end < line->len && column < ghc->module_column; end++)
        column += ((uint8_t)line->ptr[end] & 0xC0) != 0x80;
    fsvg_str label = fsvg_str_trim(fsvg_str_head(*line, end));
    if (label.len && end < line->len && line->ptr[end - 1] == ' ' && line->ptr[end] != ' ')
        *line = fsvg_str_skip(*line, end);
    else if (!fsvg_str_next_word(line, &label))
        label.len = 0;
    return label;
}

/* To the three decimals that a share such as 12.3% has. */
static bool scale_share(fsvg_decimal percent, double whole, fsvg_decimal *part)
{
    return fsvg_decimal_from_double(round(fsvg_decimal_to_double(percent) * 10 * whole), part) &&
           (part->scale += 3) <= FSVG_MAX_SCALE;
}

static bool weigh_row(const ghc_reader *ghc, const fsvg_decimal *numbers, fsvg_decimal *amounts)
{
    amounts[FSVG_GHC_ENTRIES] = numbers[ENTRIES];
    if (ghc->is_exact) {
        amounts[FSVG_GHC_BYTES] = numbers[BYTES];
        amounts[FSVG_GHC_TICKS] = numbers[TICKS];
    } else if (!scale_share(numbers[OWN_TIME_SHARE], ghc->total_ticks, &amounts[FSVG_GHC_TICKS]) ||
               !fsvg_decimal_from_double(
                   round(fsvg_decimal_to_double(numbers[OWN_ALLOC_SHARE]) * ghc->total_bytes / 100),
                   &amounts[FSVG_GHC_BYTES])) {
        return false;
    }
    amounts[FSVG_GHC_SAMPLES] = amounts[FSVG_GHC_TIME] = amounts[FSVG_GHC_TICKS];
    int64_t *time = &amounts[FSVG_GHC_TIME].digits;
    return ghc->tick_microseconds < 1e15 &&
           !__builtin_mul_overflow(*time, (int64_t)ghc->tick_microseconds, time);
}

static fsvg_status add_row(ghc_reader *ghc, fsvg_str line)
{
    fsvg_decimal numbers[NUMBER_COUNT];
    fsvg_outline_row row = {.depth = fsvg_indent_of(line)};
    fsvg_str rest = line, module;
    bool has_numbers = take_numbers(&rest, ghc->is_exact ? NUMBER_COUNT : TICKS, numbers) &&
                       weigh_row(ghc, numbers, row.amounts);
    fsvg_str label = take_label(ghc, &rest);
    if (!has_numbers || !label.len || !fsvg_str_next_word(&rest, &module))
        return fsvg_reader_stray(ghc->reader, "a cost centre, its module and its numbers", line);
    FSVG_TRY(fsvg_ghc_add_cost_centre(ghc->reader, label, module, fsvg_str_trim(rest), &row.frame));
    return fsvg_outline_add(&ghc->outline, &row);
}

static fsvg_status read_ghc(fsvg_reader *reader)
{
    ghc_reader ghc = {.reader = reader, .outline = {.reader = reader}};
    FSVG_TRY(read_heading(&ghc));
    if (ghc.tick_microseconds == 0)
        return fsvg_malformed(reader, "expected a \"total time\" line before the cost centres");
    FSVG_TRY(fsvg_ghc_add_metrics(reader));
    for (uint32_t metric = 0; metric < FSVG_GHC_METRICS; metric++)
        ghc.outline.columns[ghc.outline.column_count++].metric = metric;
    for (fsvg_str line; fsvg_next_whole_line(reader, &line);) {
        if (fsvg_str_trim(line).len)
            FSVG_TRY(add_row(&ghc, line));
    }
    FSVG_TRY(fsvg_outline_finish(&ghc.outline));
    int64_t ticks = reader->profile->metrics.items[FSVG_GHC_TICKS].sum;
    if (ghc.is_exact && (double)ticks < ghc.total_ticks)
        FSVG_TRY(fsvg_reader_cut(
            reader,
            "The cost centres fall short of the total time, so the report may be cut off."));
    if (!ghc.is_exact) {
        reader->profile->metrics.items[FSVG_GHC_BYTES].meaning.method = FSVG_METHOD_UNKNOWN;
        FSVG_TRY(fsvg_reader_caveat(reader, "Time and bytes are estimated from rounded "
                                            "percentages; +RTS -P or -pj records exact ones."));
    }
    return fsvg_ghc_choose_metric(reader);
}

const fsvg_format fsvg_format_ghc = {
    .name = "ghc",
    .summary = "GHC's .prof report, from +RTS -p or -P",
    .sniff = sniff_ghc,
    .read = read_ghc,
    .is_lines = true,
};
