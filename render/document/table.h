/* One table, written as aligned terminal text or as Markdown. Cells may hold any bytes: they are
 * escaped here. Running out of memory while filling a table sticks, and is reported on writing. */
#ifndef FSVG_RENDER_DOCUMENT_TABLE_H
#define FSVG_RENDER_DOCUMENT_TABLE_H

#include "base/output.h"

typedef enum fsvg_column_kind {
    FSVG_COLUMN_TEXT,   /* left-aligned; loses its end on a narrow terminal */
    FSVG_COLUMN_NUMBER, /* right-aligned; never cut */
    FSVG_COLUMN_CODE,   /* a name or path: loses its middle, and is a code span in Markdown */
} fsvg_column_kind;

typedef struct fsvg_column {
    const char *title;
    fsvg_column_kind kind;
    bool is_optional; /* left out when all its cells are empty, or the terminal is too narrow */
} fsvg_column;

/* Colour for a terminal that welcomes it. It must never be the only sign of anything. */
typedef enum fsvg_tone {
    FSVG_TONE_PLAIN,
    FSVG_TONE_FAINT,
    FSVG_TONE_STRONG, /* bold, in Markdown too */
    FSVG_TONE_WORSE,
    FSVG_TONE_BETTER,
} fsvg_tone;

typedef struct fsvg_cell {
    fsvg_str text;
    fsvg_tone tone;
} fsvg_cell;

/* fsvg_table table = {.arena = arena, .columns = columns, .column_count = FSVG_COUNT(columns)}; */
typedef struct fsvg_table {
    fsvg_arena *arena;
    const fsvg_column *columns;
    size_t column_count;
    FSVG_VEC(fsvg_cell) cells; /* row by row */
    fsvg_status status;
} fsvg_table;

/* Each adds the next cell, copying its text; a row ends when it is full. */
void fsvg_table_add(fsvg_table *table, fsvg_str text);
void fsvg_table_print(fsvg_table *table, const char *format, ...) FSVG_PRINTF(2, 3);
/* Sets the tone of the cell last added. */
void fsvg_table_tone(fsvg_table *table, fsvg_tone tone);

/* Fitted to `out->columns`; nothing is cut when that is 0. */
fsvg_status fsvg_table_write_text(const fsvg_table *table, fsvg_output *out);
fsvg_status fsvg_table_write_markdown(const fsvg_table *table, fsvg_output *out);

#endif
