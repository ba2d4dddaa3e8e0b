/* Every name, frame, stack, label set, line and sample that the database has seen, each once. A row
 * refers only to earlier rows and earlier tables, and row 0 of each table is all zeros: the empty
 * string, the root's frame, the empty stack, no labels.
 *
 * Rows are stored in small blocks, which are read when first needed, and are found through an index
 * in the database. So a command costs what its own profiles hold, however much else there is. */
#ifndef FSVG_HISTORY_DICTIONARY_H
#define FSVG_HISTORY_DICTIONARY_H

#include "base/map.h"
#include "history/database.h"

typedef enum fsvg_part {
    FSVG_PART_STRINGS,
    FSVG_PART_FRAMES,
    FSVG_PART_STACKS,
    FSVG_PART_LABELS,
    FSVG_PART_LOCATIONS,
    FSVG_PART_PATHS,
    FSVG_PART_SAMPLES,
    FSVG_PART_COUNT,
} fsvg_part;

/* The columns. A stack is a shorter one plus a frame, a path of lines a shorter one plus a
 * location, and a label set a smaller one plus a label. */
enum {
    FSVG_ROW_PARENT = 0,
    FSVG_ROW_ITEM = 1, /* the frame or the location */
    FSVG_LABEL_KEY = 1,
    FSVG_LABEL_VALUE = 2,

    FSVG_SAMPLE_STACK = 0,
    FSVG_SAMPLE_LABELS,
    FSVG_SAMPLE_SIDE,
    FSVG_SAMPLE_LINES,

    FSVG_LOCATION_FRAME = 0,
    FSVG_LOCATION_FILE,
    FSVG_LOCATION_LINE,
    FSVG_LOCATION_IS_INLINED,

    FSVG_FRAME_NAME = 0,
    FSVG_FRAME_FILE,
    FSVG_FRAME_MODULE,
    FSVG_FRAME_DETAIL,
    FSVG_FRAME_KIND,
    FSVG_FRAME_LINE, /* the smallest seen; not part of a frame's identity */

    FSVG_MAX_ROW_WIDTH,
};

typedef struct fsvg_part_layout {
    uint32_t stored_as;
    size_t width, key_width;         /* the first `key_width` columns tell rows apart */
    int columns[FSVG_MAX_ROW_WIDTH]; /* the part whose ids each holds, or a higher number */
} fsvg_part_layout;

extern const fsvg_part_layout fsvg_part_layouts[FSVG_PART_COUNT];

typedef struct fsvg_dictionary {
    fsvg_database *db; /* NULL until it is opened */
    /* The first failure to read a block. It sticks, and such rows read as zeros. */
    fsvg_status status;
    fsvg_arena arena;
    fsvg_buffer plain;
    unsigned block_bits;
    struct {
        FSVG_VEC(struct fsvg_dictionary_block) blocks;
        size_t count;
        size_t indexed; /* the rows before this one can be found in the database */
        fsvg_map found; /* by hash, the rows that this command has looked up or added */
    } parts[FSVG_PART_COUNT];
} fsvg_dictionary;

/* Start from the zero value, and free the arena at the end. */
fsvg_status fsvg_dictionary_open(fsvg_dictionary *dictionary, fsvg_database *db);
/* Writes the blocks that have changed. */
fsvg_status fsvg_dictionary_save(fsvg_dictionary *dictionary);

static inline size_t fsvg_dictionary_count(const fsvg_dictionary *dictionary, fsvg_part part)
{
    return dictionary->parts[part].count;
}

/* These last as long as the dictionary. Check its `status` before relying on them. */
const uint32_t *fsvg_dictionary_row(fsvg_dictionary *dictionary, fsvg_part part, uint32_t id);
fsvg_str fsvg_dictionary_text(fsvg_dictionary *dictionary, uint32_t id);

/* Each makes a new last row. history/lookup.h looks for an equal one first. */
fsvg_status fsvg_dictionary_append(fsvg_dictionary *dictionary, fsvg_part part,
                                   const uint32_t *row);
fsvg_status fsvg_dictionary_append_text(fsvg_dictionary *dictionary, fsvg_str text);
/* Lowers a frame's line to `line`, unless that is 0. */
fsvg_status fsvg_dictionary_see_line(fsvg_dictionary *dictionary, uint32_t frame, uint32_t line);

#endif
