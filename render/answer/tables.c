#include "render/answer/tables.h"

#include "analyze/profile/neighbours.h"
#include "base/sort.h"
#include "model/quantity.h"

enum {
    FUNCTION_ROWS = 20,
    SHARE_ROWS = 10,
};

static size_t row_limit(const fsvg_answer *answer, size_t usual)
{
    return answer->top ? answer->top : usual;
}

static void add_weight_and_share(fsvg_table *table, const fsvg_answer *answer, int64_t weight)
{
    fsvg_table_amount(table, &answer->summary.measure, weight);
    fsvg_table_share(table, weight, answer->summary.tree.total[FSVG_ROOT]);
}

static void add_both_sides(fsvg_table *table, const fsvg_answer *answer, int64_t before,
                           int64_t after)
{
    fsvg_table_amount(table, &answer->summary.measure, before);
    fsvg_table_amount(table, &answer->summary.measure, after);
    fsvg_table_change(table, &answer->summary.measure, after - before);
}

static void add_place(fsvg_table *table, const fsvg_answer *answer, uint32_t frame)
{
    fsvg_frame_text text = fsvg_frame_describe(answer->summary.tree.frames, frame);
    fsvg_str base = fsvg_str_split_last(text.file.len ? text.file : text.module, '/').after;
    if (text.file.len > 0 && text.line > 0)
        fsvg_table_print(table, "%.*s:%u", FSVG_SPREAD(base), text.line)->tone = FSVG_TONE_FAINT;
    else
        fsvg_table_add(table, base)->tone = FSVG_TONE_FAINT;
}

static void finish(fsvg_document *document, const fsvg_table *table, size_t count, const char *noun)
{
    size_t rest = count - fsvg_table_rows(table);
    fsvg_document_table(document, table);
    if (rest > 0)
        fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH,
                            "%s more %s%s; --top %zu lists them all.",
                            fsvg_decimal_grouped((fsvg_decimal){(int64_t)rest, 0}).text, noun,
                            rest == 1 ? "" : "s", count);
}

void fsvg_write_function_table(const fsvg_answer *answer, fsvg_document *document)
{
    static const fsvg_column columns[] = {
        {"Self", FSVG_COLUMN_NUMBER, 0},
        {"Self %", FSVG_COLUMN_NUMBER, 0},
        {"Total", FSVG_COLUMN_NUMBER, 0},
        {"Total %", FSVG_COLUMN_NUMBER, 0},
        {"Function", FSVG_COLUMN_CODE, 0},
        {"Package", FSVG_COLUMN_CODE, FSVG_COLUMN_OPTIONAL},
        {"File", FSVG_COLUMN_CODE, FSVG_COLUMN_OPTIONAL},
    };
    const fsvg_summary *summary = &answer->summary;
    fsvg_table table = FSVG_TABLE(document->arena, columns);
    for (size_t i = 0; i < FSVG_MIN(summary->functions.len, row_limit(answer, FUNCTION_ROWS));
         i++) {
        const fsvg_function *function = &summary->functions.items[i];
        uint32_t package = summary->owners.by_frame[function->frame].package;
        add_weight_and_share(&table, answer, function->cost.self);
        add_weight_and_share(&table, answer, function->cost.total);
        fsvg_table_add(&table, fsvg_function_label(function));
        fsvg_table_add(&table, fsvg_package_name(&summary->owners, package))->tone =
            FSVG_TONE_FAINT;
        add_place(&table, answer, function->frame);
    }
    finish(document, &table, summary->functions.len, "function");
}

static bool has_changed(const fsvg_function *function)
{
    return fsvg_self_change(function) != 0 || function->cost.total != function->before.total;
}

void fsvg_write_change_table(const fsvg_answer *answer, fsvg_document *document)
{
    static const fsvg_column columns[] = {
        {"Self before", FSVG_COLUMN_NUMBER, 0},
        {"After", FSVG_COLUMN_NUMBER, 0},
        {"Change", FSVG_COLUMN_NUMBER, 0},
        {"Of total", FSVG_COLUMN_NUMBER, 0},
        {"With callees", FSVG_COLUMN_NUMBER, FSVG_COLUMN_OPTIONAL},
        {"Function", FSVG_COLUMN_CODE, 0},
        {"Note", FSVG_COLUMN_TEXT, FSVG_COLUMN_OPTIONAL},
        {"File", FSVG_COLUMN_CODE, FSVG_COLUMN_OPTIONAL},
    };
    const fsvg_functions *functions = &answer->summary.functions;
    int64_t earlier_total = answer->summary.tree.before_total[FSVG_ROOT];
    fsvg_table table = FSVG_TABLE(document->arena, columns);
    size_t count = 0;
    while (count < functions->len && has_changed(&functions->items[count]))
        count++;
    if (count == 0) {
        fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH, "No function changed.");
        return;
    }
    for (size_t i = 0; i < FSVG_MIN(count, row_limit(answer, FUNCTION_ROWS)); i++) {
        const fsvg_function *function = &functions->items[i];
        add_both_sides(&table, answer, function->before.self, function->cost.self);
        fsvg_table_print(&table, "%s",
                         fsvg_percent_change(fsvg_self_change(function), earlier_total).text);
        fsvg_table_change(&table, &answer->summary.measure,
                          function->cost.total - function->before.total);
        fsvg_table_add(&table, fsvg_function_label(function));
        fsvg_table_print(&table, "%s",
                         function->before.total == 0 ? "new"
                         : function->cost.total == 0 ? "removed"
                                                     : "");
        add_place(&table, answer, function->frame);
    }
    finish(document, &table, count, "change");
}

/* A table of how the total divides, among the values of a label or among neighbours. */
static void write_shares(const fsvg_answer *answer, const char *title, fsvg_column_kind kind,
                         const fsvg_label_shares *shares, fsvg_document *document)
{
    const fsvg_column plain[] = {
        {"Total", FSVG_COLUMN_NUMBER, 0}, {"Share", FSVG_COLUMN_NUMBER, 0}, {title, kind, 0}};
    const fsvg_column compared[] = {{"Before", FSVG_COLUMN_NUMBER, 0},
                                    {"After", FSVG_COLUMN_NUMBER, 0},
                                    {"Change", FSVG_COLUMN_NUMBER, 0},
                                    {title, kind, 0}};
    bool is_diff = answer->summary.profile->is_diff;
    fsvg_table table =
        is_diff ? FSVG_TABLE(document->arena, compared) : FSVG_TABLE(document->arena, plain);
    for (size_t i = 0; i < FSVG_MIN(shares->len, row_limit(answer, SHARE_ROWS)); i++) {
        const fsvg_label_share *share = &shares->items[i];
        if (is_diff)
            add_both_sides(&table, answer, share->before, share->weight);
        else
            add_weight_and_share(&table, answer, share->weight);
        fsvg_table_add(&table, share->value);
    }
    finish(document, &table, shares->len, "row");
}

/* A last row has the samples without the label, so that the rows add up. */
fsvg_status fsvg_write_label_table(const fsvg_answer *answer, const fsvg_label_shares *label,
                                   fsvg_document *document)
{
    const fsvg_tree *tree = &answer->summary.tree;
    fsvg_label_share *rows,
        rest = {.weight = tree->total[FSVG_ROOT],
                .before = tree->before_total ? tree->before_total[FSVG_ROOT] : 0};
    FSVG_TRY(fsvg_arena_print(document->arena, &rest.value, "[no %s]", label->key.ptr));
    FSVG_TRY(FSVG_ALLOC(document->arena, rows, label->len + 1));
    for (size_t i = 0; i < label->len; i++) {
        rows[i] = label->items[i];
        rest.weight -= rows[i].weight;
        rest.before -= rows[i].before;
    }
    rows[label->len] = rest;
    fsvg_label_shares all = {label->key, rows, label->len + (rest.weight > 0 || rest.before > 0)};
    write_shares(answer, label->key.ptr, FSVG_COLUMN_TEXT, &all, document);
    return FSVG_OK;
}

static int heavier_first(const void *context, uint32_t left, uint32_t right)
{
    const fsvg_label_share *a = (const fsvg_label_share *)context + left;
    const fsvg_label_share *b = (const fsvg_label_share *)context + right;
    int order = FSVG_COMPARE(FSVG_MAX(b->weight, b->before), FSVG_MAX(a->weight, a->before));
    return order ? order : fsvg_str_compare(a->value, b->value);
}

/* `by_function` ends in one more: the weight that no function accounts for, named `rest`. */
static fsvg_status write_neighbours(const fsvg_answer *answer, const char *title, const char *rest,
                                    const fsvg_neighbour *by_function, fsvg_document *document)
{
    const fsvg_functions *functions = &answer->summary.functions;
    FSVG_VEC(fsvg_label_share) found = {0}, sorted = {0};
    fsvg_ids order = {0};
    for (size_t i = 0; i <= functions->len; i++) {
        if (by_function[i].weight == 0 && by_function[i].before == 0)
            continue;
        fsvg_str name =
            i < functions->len ? fsvg_function_label(&functions->items[i]) : fsvg_str_of(rest);
        FSVG_TRY(FSVG_PUSH(document->arena, order, (uint32_t)found.len));
        FSVG_TRY(FSVG_PUSH(document->arena, found,
                           (fsvg_label_share){name, by_function[i].weight, by_function[i].before}));
    }
    FSVG_TRY(fsvg_sort_ids(order.items, order.len, heavier_first, found.items));
    for (size_t i = 0; i < order.len; i++)
        FSVG_TRY(FSVG_PUSH(document->arena, sorted, found.items[order.items[i]]));
    write_shares(answer, title, FSVG_COLUMN_CODE,
                 &(fsvg_label_shares){.items = sorted.items, .len = sorted.len}, document);
    return FSVG_OK;
}

fsvg_status fsvg_write_neighbour_tables(const fsvg_answer *answer, fsvg_document *document)
{
    fsvg_neighbours around;
    FSVG_TRY(fsvg_find_neighbours(&answer->summary.tree, &answer->summary.functions,
                                  answer->sandwiched, document->arena, &around));
    FSVG_TRY(write_neighbours(answer, "Caller", "[no caller]", around.callers, document));
    return write_neighbours(answer, "Callee", "[self]", around.callees, document);
}
