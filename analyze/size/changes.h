/* How one build differs from an earlier one: a row for each thing on either side. Why a row changed
 * is in analyze/size/causes.h. */
#ifndef FSVG_ANALYZE_SIZE_CHANGES_H
#define FSVG_ANALYZE_SIZE_CHANGES_H

#include "analyze/size/summary.h"

typedef enum fsvg_scope {
    /* These three have one row each. */
    FSVG_SCOPE_TOTAL,
    FSVG_SCOPE_ALL,
    FSVG_SCOPE_ASSETS,
    FSVG_SCOPE_ROUTE,
    FSVG_SCOPE_LAZY,
    FSVG_SCOPE_MODULE,
    FSVG_SCOPE_PACKAGE,
    FSVG_SCOPE_SECTION,
    /* No budget names these. */
    FSVG_SCOPE_SOURCE,
    FSVG_SCOPE_ASSET,
    FSVG_SCOPES,
} fsvg_scope;

const char *fsvg_scope_name(fsvg_scope scope);

/* Such things have the same size in every metric. */
static inline bool fsvg_has_one_size(fsvg_scope scope)
{
    return scope == FSVG_SCOPE_ASSETS || scope == FSVG_SCOPE_ASSET || scope == FSVG_SCOPE_SECTION;
}

typedef struct fsvg_size_change {
    fsvg_scope scope;
    fsvg_str name;            /* the later one, if it is still there */
    fsvg_sizes before, after; /* 0 on a side that lacks it. */
    /* Among each side's summarised routes, entries or packages, or its modules or assets; for a
     * source, a module that holds it. FSVG_NONE if absent. */
    uint32_t was, is;
    /* For a module or a source, the most needed of its copies; unused if absent. */
    fsvg_module_use was_used, is_used;
    uint32_t package; /* for a source: a row of FSVG_SCOPE_PACKAGE, or FSVG_NONE */
    /* For a source of a binary that is divided by file: its file's row among `sources`, which is
     * its own for the file itself. Else FSVG_NONE. */
    uint32_t file;
} fsvg_size_change;

typedef FSVG_VEC(fsvg_size_change) fsvg_size_changes;

typedef struct fsvg_size_comparison {
    const fsvg_size_summary *before, *after; /* with no baseline, `before` is empty */
    bool has_baseline;
    fsvg_size_metric metric; /* the one shown, or raw if the baseline lacks it */
    /* The largest change comes first. Sources are listed only if they changed, and only by
     * fsvg_compare_sources. */
    fsvg_size_changes in[FSVG_SCOPES];
    bool is_comparable[FSVG_SCOPES]; /* the baseline records such things */
    uint32_t *earlier, *later;       /* a module's counterpart on the other side, or FSVG_NONE */

    /* From fsvg_compare_sources: every source, changed or not. */
    fsvg_size_changes sources;
    uint32_t **source_rows[2]; /* see fsvg_source_rows */
} fsvg_size_comparison;

/* `before` may be NULL. Lives as long as `arena`. */
fsvg_status fsvg_compare_sizes(const fsvg_size_summary *before, const fsvg_size_summary *after,
                               fsvg_arena *arena, fsvg_size_comparison *comparison);
/* A step of its own, since a binary may have a million sources. */
fsvg_status fsvg_compare_sources(fsvg_size_comparison *comparison, fsvg_arena *arena);

/* For each source of a module, its row in `sources`; FSVG_NONE if it has children or no owner. NULL
 * if the module, or its counterpart, has no source map. */
static inline const uint32_t *fsvg_source_rows(const fsvg_size_comparison *comparison,
                                               bool is_after, uint32_t module)
{
    return comparison->source_rows[is_after] ? comparison->source_rows[is_after][module] : NULL;
}

static inline int64_t fsvg_growth_of(const fsvg_size_comparison *comparison,
                                     const fsvg_size_change *change)
{
    return change->after.in[comparison->metric] - change->before.in[comparison->metric];
}

/* False where the baseline may lack it only because it did not record it. */
bool fsvg_is_comparable(const fsvg_size_comparison *comparison, const fsvg_size_change *change);
/* A source's compressed size moves with its neighbours', so only its own bytes make a change, or
 * its moving between the files loaded at start and the others. */
bool fsvg_is_change(const fsvg_size_comparison *comparison, const fsvg_size_change *change);
/* A change of a few bytes, such as new content hashes make in every file that names another. */
bool fsvg_is_slight(const fsvg_size_comparison *comparison, const fsvg_size_change *change);

typedef enum fsvg_move {
    FSVG_MOVE_NONE,
    FSVG_MOVE_NEW,
    FSVG_MOVE_REMOVED,
    FSVG_MOVE_NOW_LAZY,
    FSVG_MOVE_WAS_LAZY,
    FSVG_MOVE_NOW_UNUSED,
    FSVG_MOVE_WAS_UNUSED,
    FSVG_MOVES,
} fsvg_move;

fsvg_move fsvg_move_of(const fsvg_size_change *change);
/* "", "new", "removed", "now lazy", "was lazy", "now unused", "was unused". */
const char *fsvg_move_name(fsvg_move move);

#endif
