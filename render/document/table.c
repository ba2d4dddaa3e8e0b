#include "render/document/table.h"

#include "model/quantity.h"

void fsvg_table_column(fsvg_table *table, const char *title, fsvg_column_kind kind, unsigned flags)
{
    fsvg_column *columns;
    if (FSVG_ALLOC(table->arena, columns, table->column_count + 1) != FSVG_OK) {
        table->status = FSVG_ERR_MEMORY;
        return;
    }
    for (size_t i = 0; i < table->column_count; i++)
        columns[i] = table->columns[i];
    columns[table->column_count++] = (fsvg_column){title, kind, flags};
    table->columns = columns;
}

static fsvg_table_cell *push_cell(fsvg_table *table, fsvg_status status, fsvg_str text)
{
    if (table->status == FSVG_OK)
        table->status = status;
    if (table->status == FSVG_OK)
        table->status = FSVG_PUSH(table->arena, table->cells, (fsvg_table_cell){.text = text});
    return table->status == FSVG_OK ? &table->cells.items[table->cells.len - 1] : &table->lost;
}

fsvg_table_cell *fsvg_table_add(fsvg_table *table, fsvg_str text)
{
    fsvg_status status = fsvg_arena_copy(table->arena, text, &text);
    return push_cell(table, status, text);
}

fsvg_table_cell *fsvg_table_print(fsvg_table *table, const char *format, ...)
{
    fsvg_str text = {0};
    va_list args;
    va_start(args, format);
    fsvg_status status = fsvg_arena_print_list(table->arena, &text, format, args);
    va_end(args);
    return push_cell(table, status, text);
}

fsvg_table_cell *fsvg_table_count(fsvg_table *table, int64_t count)
{
    return fsvg_table_add(table, fsvg_str_of(fsvg_decimal_grouped((fsvg_decimal){count, 0}).text));
}

fsvg_table_cell *fsvg_table_amount(fsvg_table *table, const fsvg_measure *measure, int64_t weight)
{
    return fsvg_table_add(table, fsvg_str_of(fsvg_measure_text(measure, weight, false).text));
}

fsvg_table_cell *fsvg_table_change(fsvg_table *table, const fsvg_measure *measure, int64_t change)
{
    fsvg_table_cell *cell =
        fsvg_table_add(table, fsvg_str_of(fsvg_measure_change(measure, change, false).text));
    cell->tone = fsvg_tone_of_change(change);
    return cell;
}

fsvg_table_cell *fsvg_table_share(fsvg_table *table, int64_t part, int64_t whole)
{
    fsvg_table_cell *cell = fsvg_table_print(table, "%s%%", fsvg_percent_text(part, whole, 1).text);
    cell->bar = whole > 0 ? (double)part / (double)whole : 0;
    return cell;
}

static fsvg_status append(fsvg_arena *arena, fsvg_table_cell *cell, fsvg_str text, const char *link)
{
    fsvg_table_link **end = &cell->links;
    while (*end)
        end = &(*end)->next;
    if (link) {
        FSVG_TRY(FSVG_ALLOC(arena, *end, 1));
        **end = (fsvg_table_link){cell->text.len, text.len, link, NULL};
    }
    char *joined;
    FSVG_TRY(FSVG_ALLOC(arena, joined, cell->text.len + text.len));
    memcpy(joined, cell->text.ptr, cell->text.len);
    memcpy(joined + cell->text.len, text.ptr, text.len);
    cell->text = (fsvg_str){joined, cell->text.len + text.len};
    return FSVG_OK;
}

void fsvg_table_append(fsvg_table *table, fsvg_str text, const char *link)
{
    if (table->status == FSVG_OK && table->cells.len > 0 && text.len > 0)
        table->status = append(table->arena, &table->cells.items[table->cells.len - 1], text, link);
}

size_t fsvg_table_rows(const fsvg_table *table)
{
    size_t columns = FSVG_MAX(table->column_count, 1);
    return (table->cells.len + columns - 1) / columns;
}

fsvg_table_cell fsvg_table_at(const fsvg_table *table, size_t row, size_t column)
{
    if (row == 0)
        return (fsvg_table_cell){.text = fsvg_str_of(table->columns[column].title)};
    size_t index = (row - 1) * table->column_count + column;
    return index < table->cells.len ? table->cells.items[index] : (fsvg_table_cell){0};
}

fsvg_table_cell *fsvg_table_name(fsvg_table *table, size_t index)
{
    size_t column = 0;
    while (column + 1 < table->column_count && table->columns[column].kind == FSVG_COLUMN_NUMBER)
        column++;
    index = index * table->column_count + column;
    return index < table->cells.len ? &table->cells.items[index] : &table->lost;
}

bool fsvg_table_shows(const fsvg_table *table, size_t column)
{
    if (!(table->columns[column].flags & FSVG_COLUMN_OPTIONAL))
        return true;
    for (size_t i = column; i < table->cells.len; i += table->column_count)
        if (table->cells.items[i].text.len > 0)
            return true;
    return false;
}
