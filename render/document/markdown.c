/* A document as the Markdown of GitHub and GitLab. */
#include "render/document/writers.h"

#include "render/escape.h"

typedef struct place {
    bool in_table, in_details;
} place;

/* Older renderers take all inside `details` for HTML, where backticks protect no tag. */
static void put_code(fsvg_output *out, fsvg_str text, place at)
{
    if (!at.in_details || !fsvg_str_has(text, "<")) {
        fsvg_put_markdown_code(out, text, at.in_table);
        return;
    }
    fsvg_put(out, "<code>");
    fsvg_put_markdown(out, text);
    fsvg_put(out, "</code>");
}

static void put_phrase(fsvg_output *out, fsvg_phrase phrase, bool is_bold, place at)
{
    if (phrase.text.len == 0)
        return;
    fsvg_put(out, is_bold ? "**" : "");
    if (phrase.is_code)
        put_code(out, phrase.text, at);
    else
        fsvg_put_markdown(out, phrase.text);
    fsvg_put(out, is_bold ? "**" : "");
}

static void put_sentence(fsvg_output *out, const char *lead, const fsvg_block *block,
                         bool in_details)
{
    fsvg_put(out, lead);
    for (size_t i = 0; i < block->phrases.len; i++)
        put_phrase(out, block->phrases.items[i], block->phrases.items[i].tone > FSVG_TONE_FAINT,
                   (place){.in_details = in_details});
    fsvg_put_char(out, '\n');
}

static fsvg_status put_table(const fsvg_table *table, bool in_details, fsvg_arena *arena,
                             fsvg_output *out)
{
    fsvg_ids shown = {0};
    for (uint32_t column = 0; column < table->column_count; column++)
        if (fsvg_table_shows(table, column))
            FSVG_TRY(FSVG_PUSH(arena, shown, column));
    for (size_t row = 0; row <= fsvg_table_rows(table); row++) {
        for (size_t i = 0; i < shown.len; i++) {
            fsvg_table_cell cell = fsvg_table_at(table, row, shown.items[i]);
            bool is_code = row > 0 && table->columns[shown.items[i]].kind == FSVG_COLUMN_CODE;
            fsvg_put(out, i == 0 ? "| " : " | ");
            put_phrase(out, (fsvg_phrase){.text = cell.text, .is_code = is_code},
                       cell.tone == FSVG_TONE_STRONG, (place){true, in_details});
        }
        fsvg_put(out, row == 0 ? " |\n|" : " |");
        for (size_t i = 0; row == 0 && i < shown.len; i++)
            fsvg_put(out,
                     table->columns[shown.items[i]].kind == FSVG_COLUMN_NUMBER ? "---:|" : "---|");
        fsvg_put_char(out, '\n');
    }
    return FSVG_OK;
}

/* A summary is HTML, in which Markdown's escapes mean nothing. */
static void put_summary(fsvg_output *out, const fsvg_block *block)
{
    fsvg_put(out, "<details><summary>");
    for (size_t i = 0; i < block->phrases.len; i++) {
        const fsvg_phrase *phrase = &block->phrases.items[i];
        fsvg_put(out, phrase->is_code ? "<code>" : "");
        fsvg_put_markdown_html(out, phrase->text);
        fsvg_put(out, phrase->is_code ? "</code>" : "");
    }
    fsvg_put(out, "</summary>\n");
}

static bool is_written(const fsvg_block *block)
{
    if (block->kind == FSVG_BLOCK_END)
        return block->ended == FSVG_BLOCK_DETAILS;
    return block->kind == FSVG_BLOCK_TABLE || block->kind == FSVG_BLOCK_DETAILS ||
           (block->kind != FSVG_BLOCK_FIGURE && block->phrases.len > 0);
}

fsvg_status fsvg_write_markdown_document(const fsvg_document *document, fsvg_output *out)
{
    const fsvg_block *before = NULL;
    size_t open_details = 0;
    for (size_t i = 0; i < document->blocks.len; i++) {
        const fsvg_block *block = &document->blocks.items[i];
        if (!is_written(block))
            continue;
        if (before && (before->kind != FSVG_BLOCK_ITEM || block->kind != FSVG_BLOCK_ITEM))
            fsvg_put_char(out, '\n');
        before = block;
        switch (block->kind) {
        case FSVG_BLOCK_HEADING:
        case FSVG_BLOCK_SECTION:
            put_sentence(out, "### ", block, open_details > 0);
            break;
        case FSVG_BLOCK_DETAILS:
            put_summary(out, block);
            open_details++;
            break;
        case FSVG_BLOCK_END:
            fsvg_put(out, "</details>\n");
            open_details--;
            break;
        case FSVG_BLOCK_TABLE:
            FSVG_TRY(put_table(block->table, open_details > 0, document->arena, out));
            break;
        case FSVG_BLOCK_PREFORMATTED:
            fsvg_put_markdown_lines(out, fsvg_block_text(block));
            break;
        default:
            put_sentence(out, block->kind == FSVG_BLOCK_ITEM ? "- " : "", block, open_details > 0);
        }
    }
    return FSVG_OK;
}
