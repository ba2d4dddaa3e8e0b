/* What each line of a function costs. A line's self weight is spent on it, and its total includes
 * what it calls; a sample counts once for a line, however deep the recursion. */
#ifndef FSVG_ANALYZE_PROFILE_ANNOTATION_H
#define FSVG_ANALYZE_PROFILE_ANNOTATION_H

#include "analyze/profile/summary.h"

typedef struct fsvg_listed_line {
    uint32_t line;
    fsvg_cost cost;
    fsvg_str text; /* empty without source */
} fsvg_listed_line;

/* A function's lines in one file, in their order. Some cost only in other metrics. */
typedef struct fsvg_listing {
    uint32_t file; /* as in a location: 0 is the function's own */
    FSVG_VEC(fsvg_listed_line) lines;
    bool has_source;
} fsvg_listing;

typedef struct fsvg_annotation {
    FSVG_VEC(fsvg_listing) listings; /* its own file first; none if it has no lines */
    fsvg_cost unplaced;              /* for which the profile gives no line */
    bool is_shown;
} fsvg_annotation;

/* The functions whose lines an output shows. */
typedef struct fsvg_annotations {
    fsvg_annotation *by_function; /* by row of the function table */
    fsvg_ids shown;               /* rows */
    size_t left_out;              /* that were asked for */
} fsvg_annotations;

/* NULL unless it is shown. */
static inline const fsvg_annotation *fsvg_shown_annotation(const fsvg_annotations *annotations,
                                                           uint32_t function)
{
    bool is_shown = annotations->by_function && annotations->by_function[function].is_shown;
    return is_shown ? &annotations->by_function[function] : NULL;
}

bool fsvg_shows_source(const fsvg_annotations *annotations);

/* Fills `by_function`, which lives as long as `arena`. Not for a comparison. */
fsvg_status fsvg_annotate(const fsvg_summary *summary, fsvg_arena *arena,
                          fsvg_annotations *annotations);

/* Gives the lines their text, and adds those around them and at `start`, unless that is 0. A line's
 * text is cut where it is too long to read. */
fsvg_status fsvg_add_source(fsvg_listing *listing, const fsvg_strs *source, uint32_t start,
                            uint32_t context, fsvg_arena *arena);

/* The path of the listing's file; may be empty. */
fsvg_str fsvg_listing_file(const fsvg_summary *summary, uint32_t function,
                           const fsvg_listing *listing);
/* Whether that is known to be another than the function's own. */
bool fsvg_listing_is_elsewhere(const fsvg_summary *summary, uint32_t function,
                               const fsvg_listing *listing);

#endif
