/* The rows of a list of sizes as they become a tree, and the readers of each kind of list. */
#ifndef FSVG_READ_SIZE_LISTS_ROWS_H
#define FSVG_READ_SIZE_LISTS_ROWS_H

#include "read/size/lists/list.h"

typedef struct fsvg_path_step {
    size_t end; /* just after a slash */
    uint32_t row;
} fsvg_path_step;

typedef struct fsvg_size_list {
    fsvg_size_reader *reader;
    fsvg_hierarchy tree;
    int64_t top;         /* the size stated for the whole, as in du's line for "." */
    fsvg_str total_name; /* of a row that may be the sum of the others */
    int64_t total;
    bool has_unit; /* in its header or after some number, so that its sizes are bytes */
    bool splits_at_backslash;
    fsvg_buffer folder;             /* the one last entered */
    FSVG_VEC(fsvg_path_step) steps; /* through that folder */
    fsvg_intern folders;            /* those that were entered from afar */
    fsvg_ids folder_rows;
    uint64_t rows, strays;
    fsvg_error first_stray;
} fsvg_size_list;

/* Finds or adds the row for a path, to be weighed now or later. */
fsvg_status fsvg_list_find(fsvg_size_list *list, fsvg_str path, uint32_t *row);
/* FSVG_NONE is the row of the whole. The pointer lasts until the next row is added. */
int64_t *fsvg_list_size_of(fsvg_size_list *list, uint32_t row);
fsvg_status fsvg_list_weigh(fsvg_size_list *list, uint32_t row, int64_t size);
/* Skips the line last taken, to be warned about once; fails under --strict. */
fsvg_status fsvg_list_stray(fsvg_size_list *list, fsvg_str line);
/* Leaves each folder only what its parts do not explain. Unless the sizes of folders are known to
 * be totals, one that is smaller than its parts shows that none is, and all stay as they are. */
fsvg_status fsvg_list_settle(fsvg_size_list *list, bool has_totals);

bool fsvg_is_du_line(fsvg_str line);
fsvg_status fsvg_read_du(fsvg_size_list *list);

typedef enum fsvg_row_kind {
    FSVG_ROW_OTHER,
    FSVG_ROW_TITLES, /* several texts, none of which names a size */
    FSVG_ROW_HEADER,
    FSVG_ROW_DATA,
} fsvg_row_kind;

/* What the fields of a row hold. */
typedef struct fsvg_row_look {
    fsvg_row_kind kind;
    size_t amounts, texts;
    bool ends_in_count;
    /* Some title names a size or its unit, a number of any kind, or the paths, as any of Bloaty's
     * do. */
    bool titles_size, titles_value, titles_path;
    /* Some number has a unit of bytes; some text has an extension, a slash or a blank. */
    bool has_unit, has_extension, has_slash, has_blank;
} fsvg_row_look;

/* Never allocates. */
fsvg_row_look fsvg_look_at_row(fsvg_str line);
fsvg_status fsvg_read_size_table(fsvg_size_list *list, bool has_header);

fsvg_status fsvg_read_d3(fsvg_size_list *list, int *scale);

#endif
