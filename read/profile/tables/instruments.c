/* An Instruments call tree after Edit > Deep Copy: columns between tabs, and one space of indent
 * for each level. */
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/profile/tables/call_table.h"

static const char *const name_titles[] = {"Symbol Name", "Symbol Names"};

/* Amounts are rounded to three figures or so, which makes a self column more exact than what a
 * total leaves over. */
static const fsvg_table_measure measures[] = {
    {.title = "Self Weight",
     .metric = "time",
     .unit = FSVG_UNIT_MILLISECONDS,
     .resource = FSVG_RESOURCE_CPU},
    {.title = "Self (ms)",
     .metric = "time",
     .unit = FSVG_UNIT_MILLISECONDS,
     .resource = FSVG_RESOURCE_CPU},
    {"Weight", "time", FSVG_UNIT_MILLISECONDS, .is_total = true, .resource = FSVG_RESOURCE_CPU},
    {"Running Time", "time", FSVG_UNIT_MILLISECONDS, .is_total = true,
     .resource = FSVG_RESOURCE_CPU},
    {"Bytes Used", "bytes", FSVG_UNIT_BYTES, .is_total = true},
    {"Count", "allocations", "allocations", true, true, FSVG_RESOURCE_UNKNOWN},
    {"# Self", FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, .is_count = true,
     .resource = FSVG_RESOURCE_CPU},
    {"# Samples", FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, true, true,
     .resource = FSVG_RESOURCE_CPU},
};

/* The CPU Profiler instrument gives the same titles to cycles. */
static const fsvg_table_measure cycle_measures[] = {
    {.title = "Self Weight", .metric = "cycles", .unit = "cycles", .resource = FSVG_RESOURCE_CPU},
    {"Weight", "cycles", "cycles", .is_total = true, .resource = FSVG_RESOURCE_CPU},
    {"Cycles", "cycles", "cycles", .is_total = true, .resource = FSVG_RESOURCE_CPU},
};

static bool sniff_instruments(fsvg_str head)
{
    for (size_t i = 0; i < FSVG_COUNT(name_titles); i++) {
        if (!fsvg_call_table_sniff(head, name_titles[i], ""))
            continue;
        for (size_t j = 0; j < FSVG_COUNT(measures); j++) {
            if (fsvg_call_table_sniff(head, name_titles[i], measures[j].title))
                return true;
        }
    }
    return fsvg_call_table_sniff(head, name_titles[0], "Cycles");
}

static bool counts_cycles(fsvg_str head)
{
    static const char *const units[] = {" Kc ", " Mc ", " Gc ", " Tc ", " K ", " M ", " G "};
    fsvg_str first_cell = FSVG_STR("");
    for (fsvg_str line; !first_cell.len && fsvg_str_next_line(&head, &line);) {
        line = fsvg_str_trim(line);
        if (line.len && fsvg_is_digit(line.ptr[0]))
            first_cell = fsvg_str_split(line, '\t').before;
    }
    for (size_t i = 0; i < FSVG_COUNT(units); i++) {
        if (fsvg_str_has(first_cell, units[i]))
            return true;
    }
    return false;
}

/* Above the functions may stand `shop (412)`, and `Main Thread  0x1a2b` or `Main Thread (0x1a2b)`.
 * NULL for anything else. */
static const char *heading_key(fsvg_str name, size_t ancestors)
{
    fsvg_split words = fsvg_str_split_last(name, ' ');
    uint64_t id;
    if (!words.found)
        return NULL;
    bool is_bracketed =
        fsvg_str_drop_prefix(&words.after, "(") && fsvg_str_drop_suffix(&words.after, ")");
    if (ancestors < 2 && fsvg_str_starts(words.after, "0x") && fsvg_parse_hex(words.after, &id))
        return FSVG_LABEL_THREAD;
    bool has_pid = is_bracketed && fsvg_parse_uint(words.after, &id);
    return ancestors == 0 && has_pid ? FSVG_LABEL_PROCESS : NULL;
}

static fsvg_status add_row(fsvg_call_table *table, const fsvg_name_columns *columns,
                           fsvg_outline_row *row)
{
    fsvg_outline *outline = &table->outline;
    fsvg_str cell = fsvg_csv_field(&table->csv, columns->name);
    fsvg_frame_text text = {.name = fsvg_str_trim(cell)};
    row->depth = fsvg_indent_of(cell);
    size_t ancestors = 0;
    while (ancestors < FSVG_MIN(outline->path.len, 2) &&
           outline->path.items[ancestors].row.depth < row->depth)
        ancestors++;
    const char *key = heading_key(text.name, ancestors);
    if (key) {
        row->labels = ancestors ? outline->path.items[0].row.labels : FSVG_NO_LABELS;
        FSVG_TRY(fsvg_profile_label(outline->reader->profile, fsvg_str_of(key), text.name,
                                    &row->labels));
    } else {
        FSVG_TRY(fsvg_reader_frame(outline->reader, &text, &row->frame));
    }
    return fsvg_outline_add(outline, row);
}

static fsvg_status read_instruments(fsvg_reader *reader)
{
    bool in_cycles = counts_cycles(fsvg_input_peek(reader->in, 4096));
    fsvg_call_table table;
    fsvg_name_columns columns = {0};
    FSVG_TRY(
        fsvg_call_table_open(&table, reader, name_titles, FSVG_COUNT(name_titles), &columns.name));
    FSVG_TRY(fsvg_call_table_measure(&table, in_cycles ? cycle_measures : measures,
                                     in_cycles ? FSVG_COUNT(cycle_measures) : FSVG_COUNT(measures),
                                     "copy the call tree of a Time Profiler or Allocations track"));
    table.is_copied = true;
    return fsvg_call_table_read(&table, &columns, add_row);
}

const fsvg_format fsvg_format_instruments = {
    .name = "instruments",
    .summary = "an Instruments call tree, from Edit > Deep Copy",
    .sniff = sniff_instruments,
    .read = read_instruments,
    .is_lines = true,
};
