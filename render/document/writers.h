/* The writers behind fsvg_write_document. */
#ifndef FSVG_RENDER_DOCUMENT_WRITERS_H
#define FSVG_RENDER_DOCUMENT_WRITERS_H

#include "render/document/document.h"

fsvg_status fsvg_write_text_document(const fsvg_document *document, fsvg_output *out);
fsvg_status fsvg_write_markdown_document(const fsvg_document *document, fsvg_output *out);
fsvg_status fsvg_write_html_document(const fsvg_document *document, fsvg_output *out);

/* The text of a preformatted block or a figure. */
static inline fsvg_str fsvg_block_text(const fsvg_block *block)
{
    return block->phrases.len > 0 ? block->phrases.items[0].text : FSVG_STR("");
}

#endif
