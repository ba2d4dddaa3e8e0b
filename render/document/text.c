/* A document for a terminal or a log. Text is escaped first and measured after, in the columns that
 * a terminal gives it. */
#include "render/document/writers.h"

#include "base/utf8.h"
#include "render/escape.h"

#define ELLIPSIS "\xe2\x80\xa6"

enum {
    GAP = 2,
    NARROWEST = 8,      /* that a column is cut to */
    COMFORTABLE = 32,   /* optional columns go before any other is cut below this */
    WIDEST_PADDED = 80, /* with no width to fit, a longer cell ends its line, and the row goes on */
};

typedef struct writer {
    fsvg_output *out;
    fsvg_arena *arena;
    fsvg_output scratch;
    const fsvg_table *table;
    size_t *widths; /* by column of `table`; 0 leaves it out */
} writer;

static size_t width_of(fsvg_str text)
{
    size_t width = 0;
    while (text.len > 0)
        width += fsvg_code_point_columns(fsvg_utf8_next(&text));
    return width;
}

static fsvg_str head_of(fsvg_str text, size_t width)
{
    for (fsvg_str rest = text; rest.len > 0;) {
        size_t len = text.len - rest.len, next = fsvg_code_point_columns(fsvg_utf8_next(&rest));
        if (next > width)
            return fsvg_str_head(text, len);
        width -= next;
    }
    return text;
}

static fsvg_str tail_of(fsvg_str text, size_t width)
{
    for (size_t left = width_of(text); left > width;)
        left -= fsvg_code_point_columns(fsvg_utf8_next(&text));
    return text;
}

static void set_tone(fsvg_output *out, fsvg_tone tone, bool is_on)
{
    static const char *const colors[] = {"", "\x1b[2m", "\x1b[1m", "\x1b[31m", "\x1b[34m"};
    if (out->color && tone != FSVG_TONE_PLAIN)
        fsvg_put(out, is_on ? colors[tone] : "\x1b[0m");
}

/* The result lasts until the next call. */
static fsvg_status escape(writer *w, fsvg_str *text)
{
    w->scratch.pending.len = 0;
    fsvg_put_terminal(&w->scratch, *text);
    return fsvg_output_text(&w->scratch, text);
}

static fsvg_status measure(writer *w, size_t widest)
{
    const fsvg_table *table = w->table;
    FSVG_TRY(FSVG_ALLOC(w->arena, w->widths, table->column_count));
    for (size_t column = 0; column < table->column_count; column++) {
        if (!fsvg_table_shows(table, column))
            continue;
        w->widths[column] = 1;
        for (size_t row = 0; row <= fsvg_table_rows(table); row++) {
            fsvg_str text = fsvg_table_at(table, row, column).text;
            FSVG_TRY(escape(w, &text));
            size_t width = width_of(text);
            if (width <= widest)
                w->widths[column] = FSVG_MAX(w->widths[column], width);
        }
    }
    return FSVG_OK;
}

static size_t capped_width(const writer *w, size_t column, size_t cap)
{
    size_t width = w->widths[column];
    return w->table->columns[column].kind == FSVG_COLUMN_NUMBER ? width : FSVG_MIN(width, cap);
}

static bool fits(const writer *w, size_t cap, size_t room)
{
    size_t total = 0;
    for (size_t column = 0; column < w->table->column_count; column++)
        if (w->widths[column] > 0)
            total += capped_width(w, column, cap) + GAP;
    return total <= room + GAP;
}

/* Drops optional columns from the right, and then cuts the widest of the rest. */
static void fit(writer *w, size_t room)
{
    const fsvg_table *table = w->table;
    for (size_t column = table->column_count; column-- > 0 && !fits(w, COMFORTABLE, room);)
        if (table->columns[column].flags & FSVG_COLUMN_OPTIONAL)
            w->widths[column] = 0;
    size_t cap = room;
    while (cap > NARROWEST && !fits(w, cap, room))
        cap--;
    for (size_t column = 0; column < table->column_count; column++)
        w->widths[column] = capped_width(w, column, cap);
}

static fsvg_status put_row(writer *w, size_t row)
{
    fsvg_output *out = w->out;
    size_t at = 0, left = 0; /* where the cursor is, and where the column starts */
    for (size_t column = 0; column < w->table->column_count; column++) {
        size_t width = w->widths[column], start = left;
        fsvg_column_kind kind = w->table->columns[column].kind;
        fsvg_table_cell cell = fsvg_table_at(w->table, row, column);
        left += width > 0 ? width + GAP : 0;
        if (width == 0 || cell.text.len == 0)
            continue;
        FSVG_TRY(escape(w, &cell.text));
        fsvg_str head = cell.text, tail = {0};
        bool is_cut = out->columns > 0 && width_of(head) > width;
        if (is_cut && kind == FSVG_COLUMN_CODE && row > 0)
            tail = tail_of(cell.text, (width - 1) / 2);
        if (is_cut)
            head = head_of(cell.text, width - 1 - width_of(tail));
        size_t used = width_of(head) + is_cut + width_of(tail);
        start += kind == FSVG_COLUMN_NUMBER ? width - FSVG_MIN(used, width) : 0;
        if (at > 0 && at + GAP > start) {
            fsvg_put_char(out, '\n');
            at = 0;
        }
        fsvg_put_format(out, "%*s", (int)(start - at), "");
        at = start + used;
        fsvg_tone tone = row == 0 ? FSVG_TONE_STRONG : cell.tone;
        set_tone(out, tone, true);
        fsvg_put_str(out, head);
        fsvg_put(out, is_cut ? ELLIPSIS : "");
        fsvg_put_str(out, tail);
        set_tone(out, tone, false);
    }
    fsvg_put_char(out, '\n');
    return FSVG_OK;
}

static fsvg_status put_table(writer *w, const fsvg_table *table)
{
    w->table = table;
    FSVG_TRY(measure(w, w->out->columns > 0 ? SIZE_MAX : WIDEST_PADDED));
    if (w->out->columns > 0)
        fit(w, w->out->columns);
    for (size_t row = 0; row <= fsvg_table_rows(table); row++)
        FSVG_TRY(put_row(w, row));
    return FSVG_OK;
}

/* Phrases are escaped together, and each line again: joining or breaking may spell a command. */
static fsvg_status put_sentence(writer *w, const fsvg_block *block, fsvg_tone tone)
{
    fsvg_output *out = w->out;
    fsvg_buffer joined = {0};
    for (size_t i = 0; i < block->phrases.len; i++)
        FSVG_TRY(fsvg_buffer_append(w->arena, &joined, block->phrases.items[i].text));
    fsvg_str text = fsvg_buffer_text(&joined);
    FSVG_TRY(escape(w, &text));
    FSVG_RELEASE(w->arena, joined);

    const char *indent = block->kind == FSVG_BLOCK_ITEM ? "  " : "";
    size_t room = out->columns > strlen(indent) + 1 ? out->columns - strlen(indent) : SIZE_MAX;
    fsvg_put(out, *indent ? "- " : "");
    set_tone(out, tone, true);
    while (text.len > 0) {
        fsvg_str line = head_of(text, room);
        size_t space = fsvg_str_find_last(fsvg_str_head(text, line.len + 1), " ");
        if (line.len < text.len)
            line = fsvg_str_head(line, space);
        fsvg_put_terminal(out, line);
        text = fsvg_str_trim_start(fsvg_str_skip(text, line.len));
        if (text.len > 0)
            fsvg_put_format(out, "\n%s", indent);
    }
    set_tone(out, tone, false);
    fsvg_put_char(out, '\n');
    return FSVG_OK;
}

static bool is_title(fsvg_block_kind kind)
{
    return kind == FSVG_BLOCK_HEADING || kind == FSVG_BLOCK_SECTION || kind == FSVG_BLOCK_DETAILS;
}

/* A heading opens the whole document, so a table is not its own. */
static bool follows_closely(fsvg_block_kind before, fsvg_block_kind kind)
{
    if (before == FSVG_BLOCK_HEADING)
        return kind <= FSVG_BLOCK_NOTE;
    return is_title(before) || (before == FSVG_BLOCK_ITEM && kind == FSVG_BLOCK_ITEM);
}

fsvg_status fsvg_write_text_document(const fsvg_document *document, fsvg_output *out)
{
    writer w = {out, document->arena, .scratch = fsvg_output_to_memory(document->arena)};
    const fsvg_block *before = NULL;
    for (size_t i = 0; i < document->blocks.len; i++) {
        const fsvg_block *block = &document->blocks.items[i];
        if (block->kind != FSVG_BLOCK_TABLE &&
            (block->phrases.len == 0 || block->kind == FSVG_BLOCK_FIGURE))
            continue;
        if (before && !follows_closely(before->kind, block->kind))
            fsvg_put_char(out, '\n');
        before = block;
        if (block->kind == FSVG_BLOCK_TABLE)
            FSVG_TRY(put_table(&w, block->table));
        else if (block->kind == FSVG_BLOCK_PREFORMATTED)
            fsvg_put_terminal_lines(out, fsvg_block_text(block));
        else
            FSVG_TRY(put_sentence(&w, block,
                                  is_title(block->kind) ? FSVG_TONE_STRONG : FSVG_TONE_PLAIN));
    }
    return FSVG_OK;
}
