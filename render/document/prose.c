#include "render/document/prose.h"

#include "render/document/text_width.h"
#include "render/escape.h"

static void start_block(fsvg_prose *prose, bool is_item)
{
    bool is_attached = prose->place == FSVG_PROSE_START ||
                       (prose->place == FSVG_PROSE_IN_LIST && is_item) ||
                       (prose->place == FSVG_PROSE_AFTER_HEADING && !prose->is_markdown);
    if (!is_attached)
        fsvg_put_char(prose->out, '\n');
    prose->place = is_item ? FSVG_PROSE_IN_LIST : FSVG_PROSE_AFTER_BLOCK;
}

static fsvg_status put_wrapped(fsvg_prose *prose, fsvg_str text, const char *indent)
{
    fsvg_output escaped = fsvg_output_to_memory(prose->arena);
    fsvg_put_terminal(&escaped, text);
    FSVG_TRY(fsvg_output_text(&escaped, &text));
    size_t columns = prose->out->columns;
    size_t room = columns > strlen(indent) + 1 ? columns - strlen(indent) : SIZE_MAX;
    for (;;) {
        fsvg_str line = fsvg_terminal_head(text, room);
        size_t space = fsvg_str_find_last(fsvg_str_head(text, line.len + 1), " ");
        if (line.len < text.len)
            line = fsvg_str_head(line, space);
        fsvg_put_str(prose->out, line);
        text = fsvg_str_trim_start(fsvg_str_skip(text, line.len));
        if (text.len == 0)
            return FSVG_OK;
        fsvg_put_format(prose->out, "\n%s", indent);
    }
}

static void put_markdown(fsvg_output *out, fsvg_str text, const char *code)
{
    size_t at = code && *code ? fsvg_str_find(text, code) : FSVG_NOT_FOUND;
    /* A short name may also lie inside an earlier word. */
    if (at != FSVG_NOT_FOUND && at > 0 && text.ptr[at - 1] != ' ')
        at = FSVG_NOT_FOUND;
    fsvg_put_markdown(out, fsvg_str_head(text, at));
    if (at == FSVG_NOT_FOUND)
        return;
    fsvg_put_markdown_code(out, fsvg_str_of(code), false);
    fsvg_put_markdown(out, fsvg_str_skip(text, at + strlen(code)));
}

static fsvg_status put_block(fsvg_prose *prose, fsvg_block block, fsvg_str text, const char *code)
{
    fsvg_output *out = prose->out;
    bool is_item = block == FSVG_BLOCK_ITEM, is_heading = block == FSVG_BLOCK_HEADING;
    start_block(prose, is_item);
    if (is_heading)
        prose->place = FSVG_PROSE_AFTER_HEADING;
    fsvg_put(out, is_item ? "- " : "");
    if (prose->is_markdown) {
        fsvg_put(out, is_heading ? "### " : "");
        put_markdown(out, text, code);
    } else {
        fsvg_put(out, is_heading && out->color ? "\x1b[1m" : "");
        FSVG_TRY(put_wrapped(prose, text, is_item ? "  " : ""));
        fsvg_put(out, is_heading && out->color ? "\x1b[0m" : "");
    }
    fsvg_put_char(out, '\n');
    return FSVG_OK;
}

void fsvg_prose_print(fsvg_prose *prose, fsvg_block block, const char *format, ...)
{
    if (prose->status != FSVG_OK)
        return;
    fsvg_str text;
    va_list args;
    va_start(args, format);
    prose->status = fsvg_arena_print_list(prose->arena, &text, format, args);
    va_end(args);
    if (prose->status == FSVG_OK)
        prose->status = put_block(prose, block, text, NULL);
}

void fsvg_prose_item(fsvg_prose *prose, fsvg_str text, const char *code)
{
    if (prose->status == FSVG_OK)
        prose->status = put_block(prose, FSVG_BLOCK_ITEM, text, code);
}

void fsvg_prose_table(fsvg_prose *prose, const fsvg_table *table)
{
    if (prose->status != FSVG_OK)
        return;
    start_block(prose, false);
    prose->status = prose->is_markdown ? fsvg_table_write_markdown(table, prose->out)
                                       : fsvg_table_write_text(table, prose->out);
}
