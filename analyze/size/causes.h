/* Why something changed in size, in a few parts that add up to the change exactly. */
#ifndef FSVG_ANALYZE_SIZE_CAUSES_H
#define FSVG_ANALYZE_SIZE_CAUSES_H

#include "analyze/size/changes.h"

/* In the order that they are told in. */
typedef enum fsvg_size_cause_kind {
    FSVG_CAUSE_NOW_LOADED,       /* a file, less what only moved into it from another */
    FSVG_CAUSE_NO_LONGER_LOADED, /* the same, for what only moved out */
    FSVG_CAUSE_PACKAGE,
    FSVG_CAUSE_SOURCE,   /* in no package */
    FSVG_CAUSE_FILE,     /* one with no source map, or an asset */
    FSVG_CAUSE_UNMAPPED, /* the bytes of a file that its map gives to no source */
    FSVG_CAUSE_KINDS,
} fsvg_size_cause_kind;

typedef struct fsvg_size_cause {
    fsvg_size_cause_kind kind;
    fsvg_str name;
    int64_t change;
    fsvg_move move;     /* of most of those bytes, in the whole build */
    fsvg_str mostly;    /* for a file: the package, source or symbol that is over half of them */
    int64_t only_moved; /* for a file: bytes from or to its other files, not in `change` */
    uint32_t is;        /* its module or summarised package in the later build, or FSVG_NONE */
} fsvg_size_cause;

enum {
    FSVG_MOST_SIZE_CAUSES = 5
};

typedef struct fsvg_size_causes {
    fsvg_size_cause items[FSVG_MOST_SIZE_CAUSES];
    size_t len;
    /* What is left of the change: that many smaller causes, and what compression made of it all. */
    int64_t rest;
    size_t smaller;
} fsvg_size_causes;

typedef struct fsvg_size_explainer fsvg_size_explainer;

/* The comparison must have its sources. The explainer lives as long as `arena`. */
fsvg_status fsvg_start_explaining(const fsvg_size_comparison *comparison, fsvg_arena *arena,
                                  fsvg_size_explainer **result);

/* For anything that a budget can name. With `from_nothing`, the causes are its largest parts, and
 * add up to its size. */
fsvg_status fsvg_explain_size(fsvg_size_explainer *explainer, const fsvg_size_change *subject,
                              bool from_nothing, fsvg_size_causes *causes);

#endif
