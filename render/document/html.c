/* A document as part of a page, in the classes of templates/page/page.css. `cellpadding`, `align`
 * and `nowrap` are old, but they are all the layout there is where styles are blocked. */
#include "render/document/writers.h"

#include "base/utf8.h"
#include "render/document/widgets.h"
#include "render/escape.h"

enum {
    LONGEST_UNBROKEN = 28, /* bytes in a cell */
    OPEN_ROWS = 16,        /* a longer table may scroll */
};

static void put_id(fsvg_output *out, const char *id)
{
    if (id)
        fsvg_put_format(out, " id=\"%s\"", id);
}

static void put_phrase(fsvg_output *out, fsvg_phrase phrase, size_t longest)
{
    static const char *const tones[] = {NULL, "muted", "strong", "worse", "better"};
    const char *tone = tones[phrase.tone], *tag = phrase.is_code ? "code" : "span";
    fsvg_str shown = longest > 0 ? fsvg_utf8_head(phrase.text, longest) : phrase.text;
    if (phrase.link)
        fsvg_put_format(out, "<a href=\"#%s\">", phrase.link);
    if (tone)
        fsvg_put_format(out, "<%s class=\"%s\">", tag, tone);
    else if (phrase.is_code)
        fsvg_put(out, "<code>");
    fsvg_put_xml(out, shown);
    fsvg_put(out, shown.len < phrase.text.len ? "…" : "");
    if (tone || phrase.is_code)
        fsvg_put_format(out, "</%s>", tag);
    fsvg_put(out, phrase.link ? "</a>" : "");
}

static void put_phrases(fsvg_output *out, const fsvg_block *block)
{
    for (size_t i = 0; i < block->phrases.len; i++)
        put_phrase(out, block->phrases.items[i], 0);
}

static void put_sentence(fsvg_output *out, const char *tag, const char *attributes,
                         const fsvg_block *block)
{
    fsvg_put_format(out, "<%s%s", tag, attributes);
    put_id(out, block->id);
    fsvg_put_char(out, '>');
    put_phrases(out, block);
    fsvg_put_format(out, "</%s>\n", tag);
}

/* Cells need no end tag, so an aside simply follows the cell before it. */
static void open_cell(fsvg_output *out, const fsvg_column *column, size_t row, bool is_name,
                      bool is_short)
{
    const char *extra = column->flags & FSVG_COLUMN_OPTIONAL ? " extra" : "";
    if (row == 0 || column->kind == FSVG_COLUMN_NUMBER)
        fsvg_put_format(out, "<%s align=\"%s\"%s%s>", row == 0 ? "th" : "td",
                        column->kind == FSVG_COLUMN_NUMBER ? "right" : "left",
                        row == 0 ? "" : " nowrap", *extra ? " class=\"extra\"" : "");
    else
        fsvg_put_format(out, "<td class=\"%s%s%s\">", is_name ? "name" : "more",
                        is_short ? " short" : "", extra);
}

static void put_cell_text(fsvg_output *out, fsvg_table_cell cell, size_t longest)
{
    fsvg_str rest = cell.text;
    for (const fsvg_table_link *link = cell.links; link; link = link->next) {
        fsvg_str name = {cell.text.ptr + link->start, link->len};
        fsvg_put_xml(out, fsvg_str_head(rest, (size_t)(name.ptr - rest.ptr)));
        put_phrase(out, (fsvg_phrase){name, false, cell.tone, link->id}, longest);
        rest = fsvg_str_skip(cell.text, link->start + link->len);
    }
    put_phrase(out, (fsvg_phrase){rest, false, cell.tone, cell.link}, longest);
}

static void put_row(const fsvg_document *document, const fsvg_table *table, fsvg_ids shown,
                    size_t row, fsvg_output *out)
{
    bool has_name = false;
    fsvg_put(out, "\n<tr");
    put_id(out, fsvg_table_at(table, row, 0).id);
    fsvg_put_char(out, '>');
    for (size_t i = 0; i < shown.len; i++) {
        const fsvg_column *column = &table->columns[shown.items[i]];
        fsvg_table_cell cell = fsvg_table_at(table, row, shown.items[i]);
        bool is_aside = column->flags & FSVG_COLUMN_ASIDE;
        if (is_aside && (row == 0 || cell.text.len == 0))
            continue;
        if (is_aside) {
            fsvg_put(out, " <small>");
            cell.tone = cell.tone == FSVG_TONE_FAINT ? FSVG_TONE_PLAIN : cell.tone;
        } else {
            open_cell(out, column, row, !has_name, cell.text.len <= LONGEST_UNBROKEN);
            has_name |= column->kind != FSVG_COLUMN_NUMBER;
        }
        if (cell.swatch)
            fsvg_html_swatch(out, cell.swatch);
        put_cell_text(out, cell, document->longest_cell);
        fsvg_put(out, is_aside ? "</small>" : "");
        if (cell.bar > 0)
            fsvg_html_bar(out, cell.bar, FSVG_HTML_ACCENT);
    }
}

/* The wrapper scrolls on a narrow screen, so the keyboard must be able to reach it. */
static fsvg_status put_table(const fsvg_document *document, const fsvg_table *table,
                             fsvg_output *out)
{
    fsvg_ids shown = {0};
    const char *subject = NULL;
    for (uint32_t column = 0; column < table->column_count; column++) {
        if (fsvg_table_shows(table, column))
            FSVG_TRY(FSVG_PUSH(document->arena, shown, column));
        if (!subject && table->columns[column].kind != FSVG_COLUMN_NUMBER)
            subject = table->columns[column].title;
    }
    fsvg_put_format(out, "<div class=\"table%s\" tabindex=\"0\" role=\"group\" aria-label=\"By ",
                    fsvg_table_rows(table) > OPEN_ROWS ? " long" : "");
    fsvg_put_xml(out, fsvg_str_of(subject));
    fsvg_put(out, "\"><table cellpadding=\"4\"><thead>");
    for (size_t row = 0; row <= fsvg_table_rows(table); row++) {
        put_row(document, table, shown, row, out);
        fsvg_put(out, row == 0 ? "</thead><tbody>" : "");
    }
    fsvg_put(out, "\n</tbody></table></div>\n");
    return FSVG_OK;
}

static void put_opening(fsvg_output *out, const fsvg_block *block, const char *heading)
{
    bool is_section = block->kind == FSVG_BLOCK_SECTION;
    fsvg_put(out, is_section ? "<section class=\"card\"" : "<details class=\"fold\"");
    put_id(out, block->id);
    fsvg_put(out, block->is_open ? " open>" : ">");
    if (is_section && block->phrases.len == 0)
        return;
    fsvg_put_format(out, "<%s>", is_section ? heading : "summary");
    put_phrases(out, block);
    fsvg_put_format(out, "</%s>\n", is_section ? heading : "summary");
}

static bool is_item(const fsvg_document *document, size_t index)
{
    return index < document->blocks.len && document->blocks.items[index].kind == FSVG_BLOCK_ITEM;
}

fsvg_status fsvg_write_html_document(const fsvg_document *document, fsvg_output *out)
{
    const char *heading = document->is_whole_page ? "h2" : "h3";
    for (size_t i = 0; i < document->blocks.len; i++) {
        const fsvg_block *block = &document->blocks.items[i];
        switch (block->kind) {
        case FSVG_BLOCK_HEADING:
            put_sentence(out, heading, "", block);
            break;
        case FSVG_BLOCK_PARAGRAPH:
            put_sentence(out, "p", "", block);
            break;
        case FSVG_BLOCK_CAPTION:
            put_sentence(out, "p", " class=\"aside\"", block);
            break;
        case FSVG_BLOCK_NOTE:
            put_sentence(out, "p", " class=\"note\"", block);
            break;
        case FSVG_BLOCK_ITEM:
            fsvg_put(out, i > 0 && is_item(document, i - 1) ? "" : "<ul class=\"items\">\n");
            put_sentence(out, "li", "", block);
            fsvg_put(out, is_item(document, i + 1) ? "" : "</ul>\n");
            break;
        case FSVG_BLOCK_SECTION:
        case FSVG_BLOCK_DETAILS:
            put_opening(out, block, heading);
            break;
        case FSVG_BLOCK_END:
            fsvg_put(out, block->ended == FSVG_BLOCK_SECTION ? "</section>\n" : "</details>\n");
            break;
        case FSVG_BLOCK_TABLE:
            FSVG_TRY(put_table(document, block->table, out));
            break;
        case FSVG_BLOCK_PREFORMATTED:
            put_sentence(out, "pre", " tabindex=\"0\"", block);
            break;
        case FSVG_BLOCK_FIGURE:
            fsvg_put_str(out, fsvg_block_text(block));
            break;
        }
    }
    return FSVG_OK;
}
