/* What the user may ask of a reader. The zero value is the default. */
#ifndef FSVG_READ_OPTIONS_H
#define FSVG_READ_OPTIONS_H

#include "base/input.h"
#include "model/bundle.h"

/* The options of stackcollapse-perf.pl and inferno's collapsers. */
typedef struct fsvg_collapse_options {
    bool pid, tid, kernel, jit, all, addrs, srcline;
    bool expand_inline, no_inline, context; /* refused for perf's text, where perf must do it */
    const char *event_filter;
    fsvg_strs skip_after;
    bool include_offset, no_modules;
    bool time, ticks, bytes; /* GHC's names for its metrics */
} fsvg_collapse_options;

typedef struct fsvg_read_options {
    const char *from;    /* a format's name; NULL goes by content */
    const char *metric;  /* NULL is the format's default */
    const char *symbols; /* a folder of ELF files or source maps */
    fsvg_division by;    /* for a binary's size; FSVG_BY_PATH leaves it open */
    bool lines, no_demangle, strict;
    size_t jobs; /* 0 is one per processor */

    bool keep_order; /* a view or a filter needs the events */
    bool keep_times; /* they are wanted, but only if they have times */
    bool keep_lines; /* those within functions, even without the order */
    /* An option names a label or a grouping, so a reader that by default leaves some samples out,
     * as jstack's does idle threads, can tell whether the user asked for them. */
    const fsvg_strs *where;
    const fsvg_strs *group_by;

    fsvg_collapse_options collapse;
    fsvg_progress progress;
} fsvg_read_options;

#endif
