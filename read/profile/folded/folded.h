/* The parts of the folded reader. */
#ifndef FSVG_READ_PROFILE_FOLDED_FOLDED_H
#define FSVG_READ_PROFILE_FOLDED_FOLDED_H

#include "read/reader.h"

typedef enum fsvg_folded_kind {
    FSVG_FOLDED_IGNORED,
    FSVG_FOLDED_STRAY,
    FSVG_FOLDED_STACK,
} fsvg_folded_kind;

/* A line's last word, and the text before it. */
typedef struct fsvg_counted {
    fsvg_str stack, count;
} fsvg_counted;

/* Takes `5`, `5.`, `5.25` or `2.5e+06`, and the blank before it, off the end of the text. */
bool fsvg_folded_split_count(fsvg_str text, fsvg_counted *parts);
fsvg_folded_kind fsvg_folded_classify(fsvg_str text, fsvg_counted *parts);

/* Whether a text that starts with `head` is folded stacks. */
bool fsvg_folded_sniff(fsvg_str head);

/* `worker 7 50` is a name and a count if any line at all has one count, and a pipe cannot be read
 * twice. So every line is read as having one, and the other is taken off the names at the end. */
typedef struct fsvg_folded_reading {
    fsvg_reader *reader;
    bool needs_two_counts; /* a line with one is a stray */
    bool has_two_counts;   /* on every line so far; while it holds, metric 1 counts lines */
    bool lacks_newline;    /* at the end */
} fsvg_folded_reading;

fsvg_status fsvg_folded_read_lines(fsvg_folded_reading *reading);
/* Replaces a profile that had two counts on every line with the comparison that it stands for. */
fsvg_status fsvg_folded_split_sides(fsvg_reader *reader);

#endif
