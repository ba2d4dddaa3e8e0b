/* The tables that compare a build with its baseline and with its budgets. */
#include "render/size/sections.h"

#include "render/size/words.h"

static void add_growth(fsvg_table *table, fsvg_short_text text, int64_t growth)
{
    fsvg_table_print(table, "%s", text.text)->tone = fsvg_tone_of_change(growth);
}

fsvg_status fsvg_fill_changes(fsvg_size_section *section, fsvg_scope scope)
{
    static const char *const names[FSVG_SCOPES] = {"", "Route", "Module", "Package", "Source"};
    static const char *const titles[FSVG_SIZE_METRICS] = {"Raw change", "Gzip change",
                                                          "Brotli change", "Memory change"};
    const fsvg_size_comparison *comparison = &section->report->comparison;
    fsvg_size_metric metric = comparison->metric;
    bool is_one_file = comparison->in[FSVG_SCOPE_MODULE].len == 1;
    if (!section->report->has_baseline || (scope == FSVG_SCOPE_MODULE && is_one_file))
        return FSVG_OK;
    fsvg_section_column(section, names[scope], FSVG_COLUMN_CODE, false);
    fsvg_section_column(section, "Before", FSVG_COLUMN_NUMBER, false);
    fsvg_section_column(section, "After", FSVG_COLUMN_NUMBER, false);
    fsvg_section_column(section, titles[metric], FSVG_COLUMN_NUMBER, false);
    fsvg_section_column(section, "Growth", FSVG_COLUMN_NUMBER, false);
    fsvg_section_column(section, titles[FSVG_SIZE_RAW], FSVG_COLUMN_NUMBER, true);
    fsvg_section_column(section, "Moved", FSVG_COLUMN_TEXT, true);
    for (size_t i = 0; i < comparison->in[scope].len; i++) {
        const fsvg_change *change = &comparison->in[scope].items[i];
        fsvg_str name =
            scope == FSVG_SCOPE_SOURCE ? fsvg_short_source_name(change->name) : change->name;
        if (!fsvg_is_change(comparison, change) || !fsvg_section_row(section, name, 0))
            continue;
        int64_t before = change->before.in[metric], after = change->after.in[metric];
        int64_t raw = change->after.in[FSVG_SIZE_RAW] - change->before.in[FSVG_SIZE_RAW];
        fsvg_section_size(section, before);
        fsvg_section_size(section, after);
        add_growth(&section->table, fsvg_size_change_text(after - before), after - before);
        add_growth(&section->table, fsvg_growth_text(before, after), after - before);
        fsvg_table_print(&section->table, "%s",
                         metric == FSVG_SIZE_RAW ? "" : fsvg_size_change_text(raw).text);
        bool has_moved = change->was != FSVG_NONE && change->is != FSVG_NONE &&
                         change->was_loaded != change->is_loaded;
        const char *move = change->is_loaded ? "now loaded at start" : "no longer loaded at start";
        fsvg_table_print(&section->table, "%s", has_moved ? move : "");
    }
    return FSVG_OK;
}

fsvg_status fsvg_fill_budgets(fsvg_size_section *section)
{
    const fsvg_size_gates *gates = &section->report->gates;
    fsvg_table *table = &section->table;
    fsvg_section_column(section, "Subject", FSVG_COLUMN_CODE, false);
    fsvg_section_column(section, "Size", FSVG_COLUMN_NUMBER, false);
    fsvg_section_column(section, "Limit", FSVG_COLUMN_NUMBER, false);
    fsvg_section_column(section, "Result", FSVG_COLUMN_TEXT, false);
    fsvg_section_column(section, "Rule", FSVG_COLUMN_CODE, false);
    for (size_t i = 0; i < gates->len; i++) {
        const fsvg_size_gate *gate = &gates->items[i];
        if (!fsvg_section_row(section, gate->subject->name, 0))
            continue;
        fsvg_table_print(table, "%s", fsvg_size_text(gate->actual).text);
        fsvg_table_print(table, "%s", fsvg_size_text(gate->limit).text);
        if (gate->has_passed) {
            fsvg_table_print(table, "ok, %s to spare",
                             fsvg_size_text(gate->limit - gate->actual).text);
        } else {
            fsvg_table_print(table, "OVER by %s", fsvg_size_text(gate->actual - gate->limit).text)
                ->tone = FSVG_TONE_WORSE;
        }
        fsvg_table_add(table, gate->budget->rule);
    }
    return FSVG_OK;
}
