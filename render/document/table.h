/* A table of typed cells, filled once for every writer. Texts may hold any bytes: the writers
 * escape them. Running out of memory sticks, and is reported when the document is written.
 *
 *     static const fsvg_column columns[] = {{"Self", FSVG_COLUMN_NUMBER, 0}, ...};
 *     fsvg_table table = FSVG_TABLE(arena, columns);
 *     fsvg_table_amount(&table, measure, self);
 *     fsvg_table_add(&table, name)->link = "functions";
 *     fsvg_document_table(document, &table);
 */
#ifndef FSVG_RENDER_DOCUMENT_TABLE_H
#define FSVG_RENDER_DOCUMENT_TABLE_H

#include "analyze/profile/measure.h"

typedef enum fsvg_column_kind {
    FSVG_COLUMN_TEXT,   /* left-aligned; loses its end on a narrow terminal */
    FSVG_COLUMN_NUMBER, /* right-aligned; never cut */
    FSVG_COLUMN_CODE,   /* a name or path: loses its middle, and is a code span in Markdown */
} fsvg_column_kind;

enum {
    /* Left out when all its cells are empty, or the terminal or the page is too narrow. */
    FSVG_COLUMN_OPTIONAL = 1,
    /* HTML puts its cells in small print inside those of the column before. */
    FSVG_COLUMN_ASIDE = 2,
};

typedef struct fsvg_column {
    const char *title;
    fsvg_column_kind kind;
    unsigned flags;
} fsvg_column;

/* Colour must never be the only sign of anything. */
typedef enum fsvg_tone {
    FSVG_TONE_PLAIN,
    FSVG_TONE_FAINT,
    FSVG_TONE_STRONG, /* bold, in Markdown too */
    FSVG_TONE_WORSE,
    FSVG_TONE_BETTER,
} fsvg_tone;

/* A stretch of a cell's text that leads somewhere. */
typedef struct fsvg_table_link {
    size_t start, len;
    const char *id;
    struct fsvg_table_link *next;
} fsvg_table_link;

/* Links and ids are ours, never from the input, and lack the `#`. Only HTML has them. */
typedef struct fsvg_table_cell {
    fsvg_str text;
    const char *link;       /* the id that it leads to */
    fsvg_table_link *links; /* or those of its parts, in order */
    const char *id;         /* of its row, if it is the first cell */
    fsvg_tone tone;
    uint32_t swatch; /* 0xRRGGBB before the text, unless 0 */
    double bar;      /* a bar of this fraction after the text, unless 0 */
} fsvg_table_cell;

typedef struct fsvg_table {
    fsvg_arena *arena;
    const fsvg_column *columns;
    size_t column_count;
    FSVG_VEC(fsvg_table_cell) cells; /* row by row */
    fsvg_status status;
    fsvg_table_cell lost; /* stands in for a cell that there was no memory for */
} fsvg_table;

#define FSVG_TABLE(memory, list)                                                                   \
    ((fsvg_table){.arena = (memory), .columns = (list), .column_count = FSVG_COUNT(list)})

/* Adds a column, before any cell. The title is not copied. */
void fsvg_table_column(fsvg_table *table, const char *title, fsvg_column_kind kind, unsigned flags);

/* Each adds the next cell, copying its text; a row ends when it is full. The result is never NULL,
 * and may be changed until the next cell is added. */
fsvg_table_cell *fsvg_table_add(fsvg_table *table, fsvg_str text);
fsvg_table_cell *fsvg_table_print(fsvg_table *table, const char *format, ...) FSVG_PRINTF(2, 3);
fsvg_table_cell *fsvg_table_count(fsvg_table *table, int64_t count);
fsvg_table_cell *fsvg_table_amount(fsvg_table *table, const fsvg_measure *measure, int64_t weight);
/* Signed, and worse when it is more. */
fsvg_table_cell *fsvg_table_change(fsvg_table *table, const fsvg_measure *measure, int64_t change);
/* A percentage with its bar. */
fsvg_table_cell *fsvg_table_share(fsvg_table *table, int64_t part, int64_t whole);

/* Goes on with the last cell. `link` may be NULL. */
void fsvg_table_append(fsvg_table *table, fsvg_str text, const char *link);

static inline fsvg_tone fsvg_tone_of_change(int64_t change)
{
    return change > 0 ? FSVG_TONE_WORSE : change < 0 ? FSVG_TONE_BETTER : FSVG_TONE_PLAIN;
}

size_t fsvg_table_rows(const fsvg_table *table);
/* Row 0 is the titles. A last row that is not full ends in empty cells. */
fsvg_table_cell fsvg_table_at(const fsvg_table *table, size_t row, size_t column);
/* The first cell that is no number in the row of this index, counted from 0; never NULL. */
fsvg_table_cell *fsvg_table_name(fsvg_table *table, size_t index);
/* False for an optional column with nothing in it. */
bool fsvg_table_shows(const fsvg_table *table, size_t column);

#endif
