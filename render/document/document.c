#include "render/document/document.h"

#include "render/document/writers.h"

static bool keep(fsvg_document *document, fsvg_status status)
{
    if (document->status == FSVG_OK)
        document->status = status;
    return document->status == FSVG_OK;
}

/* NULL after a failure. */
static fsvg_block *last_block(fsvg_document *document)
{
    bool has_one = document->status == FSVG_OK && document->blocks.len > 0;
    return has_one ? &document->blocks.items[document->blocks.len - 1] : NULL;
}

static void push_block(fsvg_document *document, fsvg_block block)
{
    if (block.kind == FSVG_BLOCK_SECTION || block.kind == FSVG_BLOCK_DETAILS)
        keep(document, FSVG_PUSH(document->arena, document->open, (uint32_t)document->blocks.len));
    keep(document, FSVG_PUSH(document->arena, document->blocks, block));
}

static void push_phrase(fsvg_document *document, fsvg_phrase phrase)
{
    fsvg_block *block = last_block(document);
    if (block && phrase.text.len > 0)
        keep(document, FSVG_PUSH(document->arena, block->phrases, phrase));
}

static void print_phrase(fsvg_document *document, const char *format, va_list args)
    FSVG_PRINTF(2, 0);

static void print_phrase(fsvg_document *document, const char *format, va_list args)
{
    fsvg_phrase phrase = {0};
    if (keep(document, fsvg_arena_print_list(document->arena, &phrase.text, format, args)))
        push_phrase(document, phrase);
}

void fsvg_document_phrase(fsvg_document *document, fsvg_phrase phrase)
{
    if (keep(document, fsvg_arena_copy(document->arena, phrase.text, &phrase.text)))
        push_phrase(document, phrase);
}

void fsvg_document_append(fsvg_document *document, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_phrase(document, format, args);
    va_end(args);
}

void fsvg_document_add(fsvg_document *document, fsvg_block_kind kind, fsvg_str text)
{
    push_block(document, (fsvg_block){.kind = kind});
    fsvg_document_phrase(document, (fsvg_phrase){.text = text});
}

void fsvg_document_print(fsvg_document *document, fsvg_block_kind kind, const char *format, ...)
{
    push_block(document, (fsvg_block){.kind = kind});
    va_list args;
    va_start(args, format);
    print_phrase(document, format, args);
    va_end(args);
}

void fsvg_document_set_id(fsvg_document *document, const char *id)
{
    fsvg_block *block = last_block(document);
    if (block)
        block->id = id;
}

void fsvg_document_set_open(fsvg_document *document, bool is_open)
{
    fsvg_block *block = last_block(document);
    if (block)
        block->is_open = is_open;
}

void fsvg_document_section(fsvg_document *document, const char *id, const char *title)
{
    fsvg_document_add(document, FSVG_BLOCK_SECTION, fsvg_str_of(title));
    fsvg_document_set_id(document, id);
}

void fsvg_document_end(fsvg_document *document)
{
    if (document->status != FSVG_OK || document->open.len == 0)
        return;
    fsvg_block_kind ended = document->blocks.items[document->open.items[--document->open.len]].kind;
    push_block(document, (fsvg_block){.kind = FSVG_BLOCK_END, .ended = ended});
}

void fsvg_document_table(fsvg_document *document, const fsvg_table *table)
{
    fsvg_table *copy = NULL;
    fsvg_column *columns = NULL;
    if (!keep(document, table->status) || !keep(document, FSVG_ALLOC(document->arena, copy, 1)) ||
        !keep(document, FSVG_ALLOC(document->arena, columns, table->column_count)))
        return;
    *copy = *table;
    copy->columns = memcpy(columns, table->columns, table->column_count * sizeof *columns);
    push_block(document, (fsvg_block){.kind = FSVG_BLOCK_TABLE, .table = copy});
}

void fsvg_document_figure(fsvg_document *document, fsvg_output *html)
{
    fsvg_phrase phrase = {0};
    push_block(document, (fsvg_block){.kind = FSVG_BLOCK_FIGURE});
    if (keep(document, fsvg_output_text(html, &phrase.text)))
        push_phrase(document, phrase);
}

/* A short name may also lie inside an earlier word. */
static size_t find_word(fsvg_str text, fsvg_str word)
{
    for (size_t at = 0; word.len > 0 && at + word.len <= text.len; at++)
        if ((at == 0 || text.ptr[at - 1] == ' ') && memcmp(text.ptr + at, word.ptr, word.len) == 0)
            return at;
    return FSVG_NOT_FOUND;
}

void fsvg_document_mark(fsvg_document *document, fsvg_str name, const char *link)
{
    fsvg_block *block = last_block(document);
    if (!block || block->phrases.len == 0)
        return;
    fsvg_phrase around = block->phrases.items[block->phrases.len - 1];
    fsvg_str text = around.text;
    size_t at = find_word(text, name);
    if (at == FSVG_NOT_FOUND)
        return;
    block->phrases.len--;
    around.text = fsvg_str_head(text, at);
    push_phrase(document, around);
    push_phrase(document, (fsvg_phrase){{text.ptr + at, name.len}, true, around.tone, link});
    around.text = fsvg_str_skip(text, at + name.len);
    push_phrase(document, around);
}

fsvg_status fsvg_document_last_text(fsvg_document *document, fsvg_str *text)
{
    const fsvg_block *block = last_block(document);
    fsvg_output joined = fsvg_output_to_memory(document->arena);
    FSVG_TRY(document->status);
    for (size_t i = 0; block && i < block->phrases.len; i++)
        fsvg_put_str(&joined, block->phrases.items[i].text);
    return fsvg_output_text(&joined, text);
}

fsvg_status fsvg_write_document(const fsvg_document *document, fsvg_notation notation,
                                fsvg_output *out)
{
    static fsvg_status (*const writers[])(const fsvg_document *, fsvg_output *) = {
        [FSVG_TEXT] = fsvg_write_text_document,
        [FSVG_MARKDOWN] = fsvg_write_markdown_document,
        [FSVG_HTML] = fsvg_write_html_document,
    };
    FSVG_TRY(document->status);
    return writers[notation](document, out);
}
