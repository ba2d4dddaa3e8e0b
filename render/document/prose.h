/* Headings, sentences and tables, written as terminal text or as Markdown. Texts may hold any
 * bytes. The first failure sticks: check `status` at the end. */
#ifndef FSVG_RENDER_DOCUMENT_PROSE_H
#define FSVG_RENDER_DOCUMENT_PROSE_H

#include "render/document/table.h"

typedef struct fsvg_prose {
    fsvg_output *out;
    fsvg_arena *arena;
    bool is_markdown;
    fsvg_status status;
    enum {
        FSVG_PROSE_START,
        FSVG_PROSE_AFTER_HEADING,
        FSVG_PROSE_IN_LIST,
        FSVG_PROSE_AFTER_BLOCK,
    } place;
} fsvg_prose;

typedef enum fsvg_block {
    FSVG_BLOCK_HEADING,
    FSVG_BLOCK_PARAGRAPH,
    FSVG_BLOCK_ITEM, /* of a list */
} fsvg_block;

/* On a terminal the text is wrapped to its width. */
void fsvg_prose_print(fsvg_prose *prose, fsvg_block block, const char *format, ...)
    FSVG_PRINTF(3, 4);
/* An item in which Markdown shows the first occurrence of `code`, unless NULL, as code. */
void fsvg_prose_item(fsvg_prose *prose, fsvg_str text, const char *code);
void fsvg_prose_table(fsvg_prose *prose, const fsvg_table *table);

#endif
