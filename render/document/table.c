#include "render/document/table.h"

#include "render/document/text_width.h"
#include "render/escape.h"

#define ELLIPSIS "\xe2\x80\xa6"

enum {
    GAP = 2,
    NARROWEST = 8,      /* that a column is cut to */
    COMFORTABLE = 32,   /* optional columns go before any other is cut below this */
    WIDEST_PADDED = 80, /* with no width to fit, a longer cell runs on and pushes its row along */
};

static void push_cell(fsvg_table *table, fsvg_status status, fsvg_str text)
{
    if (table->status == FSVG_OK)
        table->status = status;
    if (table->status == FSVG_OK)
        table->status = FSVG_PUSH(table->arena, table->cells, (fsvg_cell){text, FSVG_TONE_PLAIN});
}

void fsvg_table_add(fsvg_table *table, fsvg_str text)
{
    fsvg_status status = fsvg_arena_copy(table->arena, text, &text);
    push_cell(table, status, text);
}

void fsvg_table_print(fsvg_table *table, const char *format, ...)
{
    fsvg_str text = {0};
    va_list args;
    va_start(args, format);
    fsvg_status status = fsvg_arena_print_list(table->arena, &text, format, args);
    va_end(args);
    push_cell(table, status, text);
}

void fsvg_table_tone(fsvg_table *table, fsvg_tone tone)
{
    if (table->status == FSVG_OK && table->cells.len > 0)
        table->cells.items[table->cells.len - 1].tone = tone;
}

static size_t row_count(const fsvg_table *table)
{
    size_t columns = FSVG_MAX(table->column_count, 1);
    return (table->cells.len + columns - 1) / columns;
}

/* Row 0 is the titles. */
static fsvg_cell cell_at(const fsvg_table *table, size_t row, size_t column)
{
    if (row == 0)
        return (fsvg_cell){fsvg_str_of(table->columns[column].title), FSVG_TONE_STRONG};
    size_t index = (row - 1) * table->column_count + column;
    return index < table->cells.len ? table->cells.items[index] : (fsvg_cell){0};
}

static bool is_shown(const fsvg_table *table, size_t column)
{
    for (size_t row = 1; table->columns[column].is_optional && row <= row_count(table); row++)
        if (cell_at(table, row, column).text.len > 0)
            return true;
    return !table->columns[column].is_optional;
}

typedef struct text_layout {
    const fsvg_table *table;
    size_t *widths;      /* by column; 0 leaves it out */
    fsvg_output escaped; /* working memory */
} text_layout;

static fsvg_status escape(text_layout *layout, fsvg_str *text)
{
    layout->escaped.pending.len = 0;
    fsvg_put_terminal(&layout->escaped, *text);
    return fsvg_output_text(&layout->escaped, text);
}

static fsvg_status measure(text_layout *layout, size_t widest)
{
    const fsvg_table *table = layout->table;
    FSVG_TRY(FSVG_ALLOC(table->arena, layout->widths, table->column_count));
    for (size_t column = 0; column < table->column_count; column++) {
        if (!is_shown(table, column))
            continue;
        for (size_t row = 0; row <= row_count(table); row++) {
            fsvg_str text = cell_at(table, row, column).text;
            FSVG_TRY(escape(layout, &text));
            size_t width = fsvg_terminal_width(text);
            if (width <= widest || row == 0)
                layout->widths[column] = FSVG_MAX(layout->widths[column], FSVG_MAX(width, 1));
        }
    }
    return FSVG_OK;
}

static size_t capped_width(const text_layout *layout, size_t column, size_t cap)
{
    size_t width = layout->widths[column];
    return layout->table->columns[column].kind == FSVG_COLUMN_NUMBER ? width : FSVG_MIN(width, cap);
}

static bool fits(const text_layout *layout, size_t cap, size_t room)
{
    size_t total = 0;
    for (size_t column = 0; column < layout->table->column_count; column++)
        if (layout->widths[column] > 0)
            total += capped_width(layout, column, cap) + GAP;
    return total <= room + GAP;
}

/* Drops optional columns from the right, and then cuts the widest of the rest. */
static void fit(text_layout *layout, size_t room)
{
    const fsvg_table *table = layout->table;
    for (size_t column = table->column_count; column-- > 0 && !fits(layout, COMFORTABLE, room);)
        if (table->columns[column].is_optional)
            layout->widths[column] = 0;
    size_t cap = room;
    while (cap > NARROWEST && !fits(layout, cap, room))
        cap--;
    for (size_t column = 0; column < table->column_count; column++)
        layout->widths[column] = capped_width(layout, column, cap);
}

/* `text` is escaped already. */
static void put_cut(fsvg_output *out, fsvg_str head, bool is_cut, fsvg_str tail, fsvg_tone tone)
{
    static const char *const colors[] = {"", "\x1b[2m", "\x1b[1m", "\x1b[31m", "\x1b[34m"};
    bool is_colored = out->color && tone != FSVG_TONE_PLAIN;
    fsvg_put(out, is_colored ? colors[tone] : "");
    fsvg_put_str(out, head);
    fsvg_put(out, is_cut ? ELLIPSIS : "");
    fsvg_put_str(out, tail);
    fsvg_put(out, is_colored ? "\x1b[0m" : "");
}

static fsvg_status put_text_row(text_layout *layout, size_t row, fsvg_output *out)
{
    size_t spaces = 0; /* owed, and written only if text follows */
    for (size_t column = 0; column < layout->table->column_count; column++) {
        size_t width = layout->widths[column];
        if (width == 0)
            continue;
        fsvg_column_kind kind = layout->table->columns[column].kind;
        fsvg_cell cell = cell_at(layout->table, row, column);
        FSVG_TRY(escape(layout, &cell.text));
        fsvg_str head = cell.text, tail = {0};
        bool is_cut = out->columns > 0 && fsvg_terminal_width(head) > width;
        if (is_cut && kind == FSVG_COLUMN_CODE && row > 0)
            tail = fsvg_terminal_tail(cell.text, (width - 1) / 2);
        if (is_cut)
            head = fsvg_terminal_head(cell.text, width - 1 - fsvg_terminal_width(tail));
        size_t used = fsvg_terminal_width(head) + is_cut + fsvg_terminal_width(tail);
        size_t slack = width - FSVG_MIN(used, width);

        spaces += kind == FSVG_COLUMN_NUMBER ? slack : 0;
        if (cell.text.len > 0) {
            fsvg_put_format(out, "%*s", (int)spaces, "");
            spaces = 0;
            put_cut(out, head, is_cut, tail, cell.tone);
        }
        spaces += (kind == FSVG_COLUMN_NUMBER ? 0 : slack) + GAP;
    }
    fsvg_put_char(out, '\n');
    return FSVG_OK;
}

fsvg_status fsvg_table_write_text(const fsvg_table *table, fsvg_output *out)
{
    FSVG_TRY(table->status);
    text_layout layout = {.table = table, .escaped = fsvg_output_to_memory(table->arena)};
    FSVG_TRY(measure(&layout, out->columns > 0 ? SIZE_MAX : WIDEST_PADDED));
    if (out->columns > 0)
        fit(&layout, out->columns);
    for (size_t row = 0; row <= row_count(table); row++)
        FSVG_TRY(put_text_row(&layout, row, out));
    return FSVG_OK;
}

static void put_markdown_cell(const fsvg_table *table, size_t row, size_t column, fsvg_output *out)
{
    fsvg_cell cell = cell_at(table, row, column);
    bool is_bold = row > 0 && cell.tone == FSVG_TONE_STRONG && cell.text.len > 0;
    fsvg_put(out, is_bold ? " **" : " ");
    if (row > 0 && cell.text.len > 0 && table->columns[column].kind == FSVG_COLUMN_CODE)
        fsvg_put_markdown_code(out, cell.text, true);
    else
        fsvg_put_markdown(out, cell.text);
    fsvg_put(out, is_bold ? "** |" : " |");
}

fsvg_status fsvg_table_write_markdown(const fsvg_table *table, fsvg_output *out)
{
    FSVG_TRY(table->status);
    bool *shown;
    FSVG_TRY(FSVG_ALLOC(table->arena, shown, table->column_count));
    for (size_t column = 0; column < table->column_count; column++)
        shown[column] = is_shown(table, column);
    for (size_t row = 0; row <= row_count(table); row++) {
        fsvg_put_char(out, '|');
        for (size_t column = 0; column < table->column_count; column++)
            if (shown[column])
                put_markdown_cell(table, row, column, out);
        fsvg_put(out, row == 0 ? "\n|" : "");
        for (size_t column = 0; row == 0 && column < table->column_count; column++)
            if (shown[column])
                fsvg_put(out, table->columns[column].kind == FSVG_COLUMN_NUMBER ? "---:|" : "---|");
        fsvg_put_char(out, '\n');
    }
    return FSVG_OK;
}
