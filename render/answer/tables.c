#include "render/answer/tables.h"

enum {
    SMALL_PRINT = FSVG_COLUMN_OPTIONAL | FSVG_COLUMN_ASIDE
};

static void add_weight(fsvg_table *table, const fsvg_summary *summary, int64_t weight)
{
    fsvg_table_amount(table, &summary->measure, weight);
    fsvg_table_share(table, weight, summary->tree.total[FSVG_ROOT]);
}

static void add_both_sides(fsvg_table *table, const fsvg_summary *summary, int64_t before,
                           int64_t after)
{
    fsvg_table_amount(table, &summary->measure, before);
    fsvg_table_amount(table, &summary->measure, after);
    fsvg_table_change(table, &summary->measure, after - before);
}

static void add_place(fsvg_table *table, const fsvg_summary *summary, uint32_t frame)
{
    fsvg_frame_text text = fsvg_frame_describe(summary->tree.frames, frame);
    fsvg_str base = fsvg_str_split_last(text.file.len ? text.file : text.module, '/').after;
    fsvg_table_cell *cell = text.file.len > 0 && text.line > 0
                                ? fsvg_table_print(table, "%.*s:%u", FSVG_SPREAD(base), text.line)
                                : fsvg_table_add(table, base);
    cell->tone = FSVG_TONE_FAINT;
}

static void add_costs(fsvg_table *table, const fsvg_summary *summary, const fsvg_function *function)
{
    uint32_t package = summary->owners.by_frame[function->frame].package;
    add_weight(table, summary, function->cost.self);
    add_weight(table, summary, function->cost.total);
    fsvg_table_add(table, fsvg_function_label(function));
    fsvg_table_add(table, fsvg_package_name(&summary->owners, package))->tone = FSVG_TONE_FAINT;
}

static void add_changes(fsvg_table *table, const fsvg_summary *summary,
                        const fsvg_function *function)
{
    int64_t whole = summary->tree.before_total[FSVG_ROOT];
    const char *note = function->cost.total == 0 ? "removed" : "";
    add_both_sides(table, summary, function->before.self, function->cost.self);
    fsvg_table_print(table, "%s", fsvg_percent_change(fsvg_self_change(function), whole).text);
    fsvg_table_change(table, &summary->measure, function->cost.total - function->before.total);
    fsvg_table_add(table, fsvg_function_label(function));
    fsvg_table_add(table, fsvg_str_of(function->before.total == 0 ? "new" : note));
}

fsvg_table fsvg_function_table(const fsvg_summary *summary, const uint32_t *order, size_t count,
                               fsvg_arena *arena)
{
    const char *item = fsvg_wording_of(summary)->item;
    const fsvg_column costs[] = {
        {"Self", FSVG_COLUMN_NUMBER, 0},
        {"Self %", FSVG_COLUMN_NUMBER, FSVG_COLUMN_ASIDE},
        {"Total", FSVG_COLUMN_NUMBER, 0},
        {"Total %", FSVG_COLUMN_NUMBER, FSVG_COLUMN_ASIDE},
        {item, FSVG_COLUMN_CODE, 0},
        {"Package", FSVG_COLUMN_CODE, SMALL_PRINT},
        {"File", FSVG_COLUMN_CODE, SMALL_PRINT},
    };
    const fsvg_column changes[] = {
        {"Self before", FSVG_COLUMN_NUMBER, 0},
        {"After", FSVG_COLUMN_NUMBER, 0},
        {"Change", FSVG_COLUMN_NUMBER, 0},
        {"Of total", FSVG_COLUMN_NUMBER, FSVG_COLUMN_ASIDE},
        {"With callees", FSVG_COLUMN_NUMBER, FSVG_COLUMN_OPTIONAL},
        {item, FSVG_COLUMN_CODE, 0},
        {"Note", FSVG_COLUMN_TEXT, SMALL_PRINT},
        {"File", FSVG_COLUMN_CODE, SMALL_PRINT},
    };
    bool is_diff = summary->profile->is_diff;
    const fsvg_column *columns = is_diff ? changes : costs;
    fsvg_table table = {.arena = arena};
    for (size_t i = 0; i < (is_diff ? FSVG_COUNT(changes) : FSVG_COUNT(costs)); i++)
        fsvg_table_column(&table, columns[i].title, columns[i].kind, columns[i].flags);
    for (size_t i = 0; i < count; i++) {
        const fsvg_function *function = &summary->functions.items[order[i]];
        (is_diff ? add_changes : add_costs)(&table, summary, function);
        add_place(&table, summary, function->frame);
    }
    return table;
}

fsvg_table fsvg_share_table(const fsvg_summary *summary, fsvg_label_shares shares,
                            const char *weight, fsvg_column_kind kind, fsvg_arena *arena)
{
    bool is_diff = summary->profile->is_diff;
    fsvg_table table = {.arena = arena};
    if (is_diff) {
        fsvg_table_column(&table, "Before", FSVG_COLUMN_NUMBER, FSVG_COLUMN_OPTIONAL);
        fsvg_table_column(&table, "After", FSVG_COLUMN_NUMBER, 0);
        fsvg_table_column(&table, "Change", FSVG_COLUMN_NUMBER, 0);
    } else {
        fsvg_table_column(&table, weight, FSVG_COLUMN_NUMBER, 0);
        fsvg_table_column(&table, "Share", FSVG_COLUMN_NUMBER, FSVG_COLUMN_ASIDE);
    }
    fsvg_table_column(&table, shares.key.ptr, kind, 0);
    for (size_t i = 0; i < shares.len; i++) {
        if (is_diff)
            add_both_sides(&table, summary, shares.items[i].before, shares.items[i].weight);
        else
            add_weight(&table, summary, shares.items[i].weight);
        fsvg_table_add(&table, shares.items[i].value);
    }
    return table;
}
