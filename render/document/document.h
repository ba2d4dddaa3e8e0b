/* What a report says, apart from how it is written: a flat list of blocks, which one writer each
 * turns into terminal text, Markdown or HTML. Sections and details are the blocks between a
 * beginning and its end. Texts may hold any bytes and are copied; only the writers escape. The
 * first failure sticks, and is reported on writing.
 *
 *     fsvg_document document = {.arena = arena};
 *     fsvg_document_section(&document, "gate", "Gate failed");
 *     fsvg_document_print(&document, FSVG_BLOCK_ITEM, "%s grew by %s.", name, amount);
 *     fsvg_document_mark(&document, fsvg_str_of(name), "functions");
 *     fsvg_document_table(&document, &table);
 *     fsvg_document_end(&document);
 *     return fsvg_write_document(&document, FSVG_MARKDOWN, out);
 */
#ifndef FSVG_RENDER_DOCUMENT_DOCUMENT_H
#define FSVG_RENDER_DOCUMENT_DOCUMENT_H

#include "base/output.h"
#include "render/document/table.h"

typedef enum fsvg_block_kind {
    /* Sentences. A terminal wraps them. */
    FSVG_BLOCK_HEADING,
    FSVG_BLOCK_PARAGRAPH,
    FSVG_BLOCK_ITEM,    /* of a list */
    FSVG_BLOCK_CAPTION, /* secondary: how to read a table, or what it leaves out */
    FSVG_BLOCK_NOTE,    /* must not be missed */
    /* Each has a title, and lasts until its FSVG_BLOCK_END. */
    FSVG_BLOCK_SECTION,
    FSVG_BLOCK_DETAILS, /* closed at first; text always shows what it holds */
    FSVG_BLOCK_END,

    FSVG_BLOCK_TABLE,
    FSVG_BLOCK_PREFORMATTED, /* lines of source */
    FSVG_BLOCK_FIGURE,       /* finished HTML, which the other writers skip */
} fsvg_block_kind;

/* A stretch of a sentence. */
typedef struct fsvg_phrase {
    fsvg_str text;
    bool is_code;     /* a name or path */
    fsvg_tone tone;   /* any but faint is bold in Markdown */
    const char *link; /* as in a cell */
} fsvg_phrase;

typedef struct fsvg_block {
    fsvg_block_kind kind;
    FSVG_VEC(fsvg_phrase) phrases;
    const char *id;          /* ours, for links in HTML; may be NULL */
    bool is_open;            /* for details, in HTML */
    fsvg_block_kind ended;   /* for an end: what it ends */
    const fsvg_table *table; /* for a table */
} fsvg_block;

typedef struct fsvg_document {
    fsvg_arena *arena;
    size_t longest_cell; /* HTML cuts a cell of more bytes, unless this is 0 */
    bool is_whole_page; /* in HTML, its titles come right under the page's, and not under a tab's */
    FSVG_VEC(fsvg_block) blocks;
    fsvg_ids open; /* the sections and details that have not ended */
    fsvg_status status;
} fsvg_document;

/* Each starts a block: any kind but an end, a table or a figure. */
void fsvg_document_add(fsvg_document *document, fsvg_block_kind kind, fsvg_str text);
void fsvg_document_print(fsvg_document *document, fsvg_block_kind kind, const char *format, ...)
    FSVG_PRINTF(3, 4);
void fsvg_document_section(fsvg_document *document, const char *id, const char *title);
/* Ends the innermost section or details. */
void fsvg_document_end(fsvg_document *document);
/* Takes the table as it is now, and a copy of its columns. */
void fsvg_document_table(fsvg_document *document, const fsvg_table *table);

/* Takes what was written to `html`, an output to memory, which must then be left alone. */
void fsvg_document_figure(fsvg_document *document, fsvg_output *html);

/* Each goes on with the last block. */
void fsvg_document_phrase(fsvg_document *document, fsvg_phrase phrase);
void fsvg_document_append(fsvg_document *document, const char *format, ...) FSVG_PRINTF(2, 3);
void fsvg_document_set_id(fsvg_document *document, const char *id);
void fsvg_document_set_open(fsvg_document *document, bool is_open);
/* Makes code of `name`, where it first begins a word of the last phrase. `link` may be NULL. */
void fsvg_document_mark(fsvg_document *document, fsvg_str name, const char *link);

/* The phrases of the last block, joined and not escaped, for a message or a field of JSON. */
fsvg_status fsvg_document_last_text(fsvg_document *document, fsvg_str *text);

typedef enum fsvg_notation {
    FSVG_TEXT, /* fitted to `out->columns`; nothing is cut when that is 0 */
    FSVG_MARKDOWN,
    FSVG_HTML, /* what goes inside a page: see render/document/page.h */
} fsvg_notation;

fsvg_status fsvg_write_document(const fsvg_document *document, fsvg_notation notation,
                                fsvg_output *out);

#endif
