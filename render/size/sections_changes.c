/* The tables that compare a build with its baseline and with its budgets. */
#include "render/size/fillers.h"

#include "render/size/words.h"

static void add_growth(fsvg_table *table, const char *text, int64_t growth)
{
    fsvg_table_print(table, "%s", text)->tone = fsvg_tone_of_change(growth);
}

/* Something that only moved has no growth to show, so its move stands there. */
static void add_change(fsvg_size_section *section, const fsvg_size_change *change, bool shows_raw)
{
    const fsvg_size_view *view = section->view;
    int64_t before = change->before.in[view->comparison->metric];
    int64_t after = change->after.in[view->comparison->metric];
    int64_t raw = change->after.in[FSVG_SIZE_RAW] - change->before.in[FSVG_SIZE_RAW];
    fsvg_move move = fsvg_move_of(change);
    fsvg_section_size(section, before);
    fsvg_section_size(section, after);
    add_growth(&section->table, fsvg_size_change_text(view->summary, after - before).text,
               after - before);
    add_growth(&section->table,
               move == FSVG_MOVE_NONE ? fsvg_growth_text(before, after).text : fsvg_move_name(move),
               move > FSVG_MOVE_REMOVED ? 0 : after - before);
    if (shows_raw)
        fsvg_table_print(&section->table, "%s", fsvg_size_change_text(view->summary, raw).text);
}

fsvg_status fsvg_fill_changes(fsvg_size_section *section, fsvg_scope scope)
{
    static const char *const names[FSVG_SCOPES] = {
        [FSVG_SCOPE_ROUTE] = "Route",     [FSVG_SCOPE_LAZY] = "Entry",
        [FSVG_SCOPE_MODULE] = "Module",   [FSVG_SCOPE_PACKAGE] = "Package",
        [FSVG_SCOPE_SECTION] = "Section", [FSVG_SCOPE_SOURCE] = "Source",
        [FSVG_SCOPE_ASSET] = "Asset",
    };
    const fsvg_size_view *view = section->view;
    const fsvg_size_comparison *comparison = view->comparison;
    fsvg_size_metric metric = fsvg_has_one_size(scope) ? FSVG_SIZE_RAW : comparison->metric;
    /* In a site they come from content hashes, whereas in firmware each byte may count. */
    bool counts_slight = view->report->top == 0 &&
                         (view->notation == FSVG_MARKDOWN || view->summary->routes.len > 0);
    if (scope == FSVG_SCOPE_MODULE && comparison->in[scope].len == 1)
        return FSVG_OK;
    fsvg_section_column(section, names[scope], FSVG_COLUMN_CODE, false);
    fsvg_section_column(section, "Before", FSVG_COLUMN_NUMBER, true);
    fsvg_section_column(section, "After", FSVG_COLUMN_NUMBER, false);
    if (scope == FSVG_SCOPE_SECTION)
        fsvg_section_column(section, "Change", FSVG_COLUMN_NUMBER, false);
    else
        fsvg_section_metric_column(section, metric, " change", false);
    fsvg_section_column(section, "Growth", FSVG_COLUMN_NUMBER, false);
    if (metric != FSVG_SIZE_RAW)
        fsvg_section_metric_column(section, FSVG_SIZE_RAW, " change", true);
    for (size_t i = 0; i < comparison->in[scope].len; i++) {
        const fsvg_size_change *change = &comparison->in[scope].items[i];
        if (!fsvg_is_change(comparison, change))
            continue;
        if (counts_slight && fsvg_is_slight(comparison, change)) {
            section->slight++;
            continue;
        }
        fsvg_table_cell *name = fsvg_section_row(
            section,
            scope == FSVG_SCOPE_SOURCE ? fsvg_short_source_name(change->name) : change->name, 0);
        if (!name)
            continue;
        name->link = fsvg_id_of_change(view, change);
        add_change(section, change, metric != FSVG_SIZE_RAW);
    }
    return FSVG_OK;
}

fsvg_status fsvg_fill_budgets(fsvg_size_section *section)
{
    const fsvg_size_summary *summary = section->view->summary;
    const fsvg_size_gates *gates = &section->view->report->gates;
    fsvg_table *table = &section->table;
    fsvg_section_column(section, "Subject", FSVG_COLUMN_CODE, false);
    fsvg_section_column(section, "Size", FSVG_COLUMN_NUMBER, false);
    fsvg_section_column(section, "Limit", FSVG_COLUMN_NUMBER, true);
    fsvg_section_column(section, "Result", FSVG_COLUMN_TEXT, false);
    fsvg_section_column(section, "Rule", FSVG_COLUMN_CODE, true);
    for (size_t i = 0; i < gates->len; i++) {
        const fsvg_size_gate *gate = &gates->items[i];
        fsvg_table_cell *name = fsvg_section_row(section, gate->name, 0), *result;
        if (!name)
            continue;
        name->link = gate->subject ? fsvg_id_of_change(section->view, gate->subject) : NULL;
        fsvg_table_print(table, "%s", fsvg_size_text(summary, gate->actual).text);
        fsvg_table_print(table, "%s",
                         gate->budget->is_ban ? "none" : fsvg_size_text(summary, gate->limit).text);
        if (gate->budget->is_ban)
            result = fsvg_table_print(table, "%s", gate->has_passed ? "ok, not found" : "BANNED");
        else if (gate->has_passed)
            result = fsvg_table_print(table, "ok, %s to spare",
                                      fsvg_size_text(summary, gate->limit - gate->actual).text);
        else
            result = fsvg_table_print(table, "OVER by %s",
                                      fsvg_size_text(summary, gate->actual - gate->limit).text);
        result->tone = gate->has_passed ? FSVG_TONE_PLAIN : FSVG_TONE_WORSE;
        fsvg_table_add(table, gate->budget->rule);
    }
    return FSVG_OK;
}
