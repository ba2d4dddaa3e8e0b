/* Visual Studio's call tree: exported as CSV with a Level column, or copied from the CPU Usage
 * tool, which draws each level as a bar before the name. */
#include "read/formats.h"
#include "read/profile/tables/call_table.h"

static const char *const name_titles[] = {"Function Name", "Name"};

/* Time comes before calls, which say nothing of what a call costs. */
static const fsvg_table_measure measures[] = {
    {"Exclusive Samples", FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, .is_count = true,
     .resource = FSVG_RESOURCE_CPU},
    {"Inclusive Samples", FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, true, true,
     .resource = FSVG_RESOURCE_CPU},
    {"Self CPU [unit, %]", FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, .is_count = true,
     .resource = FSVG_RESOURCE_CPU},
    {"Total CPU [unit, %]", FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES, true, true,
     .resource = FSVG_RESOURCE_CPU},
    {.title = "Self CPU [ms, %]",
     .metric = "time",
     .unit = FSVG_UNIT_MILLISECONDS,
     .resource = FSVG_RESOURCE_CPU},
    {.title = "Self CPU (ms)",
     .metric = "time",
     .unit = FSVG_UNIT_MILLISECONDS,
     .resource = FSVG_RESOURCE_CPU},
    {"Total CPU [ms, %]", "time", FSVG_UNIT_MILLISECONDS, .is_total = true,
     .resource = FSVG_RESOURCE_CPU},
    {"Total CPU (ms)", "time", FSVG_UNIT_MILLISECONDS, .is_total = true,
     .resource = FSVG_RESOURCE_CPU},
    {.title = "Elapsed Exclusive Time",
     .metric = "time",
     .unit = FSVG_UNIT_MILLISECONDS,
     .resource = FSVG_RESOURCE_WALL},
    {"Elapsed Inclusive Time", "time", FSVG_UNIT_MILLISECONDS, .is_total = true,
     .resource = FSVG_RESOURCE_WALL},
    {.title = "Elapsed Exclusive Time %",
     .metric = "time",
     .unit = "percent",
     .resource = FSVG_RESOURCE_WALL},
    {"Elapsed Inclusive Time %", "time", "percent", .is_total = true,
     .resource = FSVG_RESOURCE_WALL},
    {"Exclusive Bytes", "alloc", FSVG_UNIT_BYTES, .is_count = true,
     .resource = FSVG_RESOURCE_ALLOCATED},
    {"Exclusive Allocations", "allocations", "allocations", .is_count = true,
     .resource = FSVG_RESOURCE_ALLOCATED},
    {"Number of Calls", "calls", "calls", .is_count = true},
};

static bool sniff_visual_studio(fsvg_str head)
{
    return fsvg_call_table_sniff(head, "Function Name", "Level") ||
           fsvg_call_table_sniff(head, "Function Name", "Total CPU") ||
           fsvg_call_table_sniff(head, "Name", "Total CPU [");
}

/* `|| + name` has children and `||| - name` has none. */
static size_t take_bars(fsvg_str *name)
{
    size_t depth = 0;
    while (fsvg_str_drop_prefix(name, "|"))
        depth++;
    *name = fsvg_str_trim(*name);
    if (!fsvg_str_drop_prefix(name, "+ "))
        fsvg_str_drop_prefix(name, "- ");
    return depth;
}

static fsvg_status add_row(fsvg_call_table *table, const fsvg_name_columns *columns,
                           fsvg_outline_row *row)
{
    const fsvg_csv *csv = &table->csv;
    fsvg_frame_text text = {.name = fsvg_str_trim(fsvg_csv_field(csv, columns->name)),
                            .module = fsvg_str_trim(fsvg_csv_field(csv, columns->module)),
                            .file = fsvg_str_trim(fsvg_csv_field(csv, columns->file))};
    fsvg_str level_text = fsvg_csv_field(csv, columns->level);
    fsvg_decimal level = {0};
    if (columns->level == FSVG_NOT_FOUND)
        level.digits = (int64_t)take_bars(&text.name);
    else if (!fsvg_take_local_number(&level_text, FSVG_NUMBER_WHOLE, &level) || level_text.len)
        return fsvg_reader_stray(table->reader, "a level in the call tree", csv->line);
    row->depth = (size_t)level.digits;
    bool is_process =
        row->depth == 0 && (columns->level != FSVG_NOT_FOUND || fsvg_str_has(text.name, "(PID"));
    if (is_process)
        FSVG_TRY(fsvg_profile_label(table->reader->profile, FSVG_STR(FSVG_LABEL_PROCESS), text.name,
                                    &row->labels));
    else
        FSVG_TRY(fsvg_reader_frame(table->reader, &text, &row->frame));
    return fsvg_outline_add(&table->outline, row);
}

static fsvg_status read_visual_studio(fsvg_reader *reader)
{
    fsvg_call_table table;
    fsvg_name_columns columns;
    FSVG_TRY(
        fsvg_call_table_open(&table, reader, name_titles, FSVG_COUNT(name_titles), &columns.name));
    FSVG_TRY(fsvg_call_table_measure(&table, measures, FSVG_COUNT(measures),
                                     "export the Call Tree view"));
    columns.level = fsvg_csv_column(&table.csv, "Level");
    table.is_copied = columns.level == FSVG_NOT_FOUND;
    columns.module =
        FSVG_MIN(fsvg_csv_column(&table.csv, "Module Name"), fsvg_csv_column(&table.csv, "Module"));
    columns.file = fsvg_csv_column(&table.csv, "Source File");
    return fsvg_call_table_read(&table, &columns, add_row);
}

const fsvg_format fsvg_format_visual_studio = {
    .name = "visual-studio",
    .summary = "Visual Studio's call tree, exported as CSV or copied",
    .sniff = sniff_visual_studio,
    .read = read_visual_studio,
    .is_lines = true,
};
