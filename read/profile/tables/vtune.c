/* Intel VTune's top-down report as CSV: one space of indent for each level. */
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/profile/tables/call_table.h"

static const char *const name_titles[] = {"Function Stack", "Source Function Stack"};

/* The Total columns are percentages or seconds, as the report was set up, so they are not used. */
static const fsvg_table_measure measures[] = {
    {.title = "CPU Time:Self",
     .metric = "cpu",
     .unit = FSVG_UNIT_SECONDS,
     .resource = FSVG_RESOURCE_CPU},
    {.title = "CPU Time: Self",
     .metric = "cpu",
     .unit = FSVG_UNIT_SECONDS,
     .resource = FSVG_RESOURCE_CPU},
    {.title = "CPU Time:Effective Time:Self",
     .metric = "effective",
     .unit = FSVG_UNIT_SECONDS,
     .resource = FSVG_RESOURCE_CPU},
    {.title = "Wait Time:Self",
     .metric = "wait",
     .unit = FSVG_UNIT_SECONDS,
     .resource = FSVG_RESOURCE_BLOCKED},
    {"Clockticks:Self", "cycles", "cycles", .is_count = true, .resource = FSVG_RESOURCE_CPU},
    {"Instructions Retired:Self", "instructions", "instructions", .is_count = true,
     .resource = FSVG_RESOURCE_CPU},
    {"Allocation Size:Self", "alloc", FSVG_UNIT_BYTES, .is_count = true,
     .resource = FSVG_RESOURCE_ALLOCATED},
};

static bool sniff_vtune(fsvg_str head)
{
    return fsvg_call_table_sniff(head, name_titles[0], "") ||
           fsvg_call_table_sniff(head, name_titles[1], "");
}

static fsvg_str known_text(const fsvg_csv *csv, size_t column)
{
    fsvg_str text = fsvg_str_trim(fsvg_csv_field(csv, column));
    return fsvg_str_is(text, "[Unknown]") ? FSVG_STR("") : text;
}

static fsvg_status add_row(fsvg_call_table *table, const fsvg_name_columns *columns,
                           fsvg_outline_row *row)
{
    fsvg_str name = fsvg_csv_field(&table->csv, columns->name);
    fsvg_frame_text text = {.name = fsvg_str_trim(name),
                            .module = known_text(&table->csv, columns->module),
                            .file = known_text(&table->csv, columns->file)};
    row->depth = fsvg_indent_of(name);
    if (table->outline.path.len || !fsvg_str_is(text.name, "Total")) {
        FSVG_TRY(fsvg_qualify_frame(table->reader, &text, FSVG_STR("")));
        FSVG_TRY(fsvg_reader_frame(table->reader, &text, &row->frame));
    }
    return fsvg_outline_add(&table->outline, row);
}

static fsvg_status read_vtune(fsvg_reader *reader)
{
    fsvg_call_table table;
    fsvg_name_columns columns = {0};
    FSVG_TRY(
        fsvg_call_table_open(&table, reader, name_titles, FSVG_COUNT(name_titles), &columns.name));
    FSVG_TRY(fsvg_call_table_measure(&table, measures, FSVG_COUNT(measures),
                                     "export with -column=\"CPU Time:Self\",\"Module\""));
    columns.module = fsvg_csv_column(&table.csv, "Module");
    columns.file = fsvg_csv_column(&table.csv, "Source File");
    return fsvg_call_table_read(&table, &columns, add_row);
}

const fsvg_format fsvg_format_vtune = {
    .name = "vtune",
    .summary = "Intel VTune's top-down report as CSV",
    .sniff = sniff_vtune,
    .read = read_vtune,
    .is_lines = true,
};
