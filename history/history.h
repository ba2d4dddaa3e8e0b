/* Profiles kept over time, in one SQLite file. Opening begins a transaction; nothing changes on
 * the disk unless fsvg_history_commit or fsvg_history_prune succeeds. Queries are in query.h. */
#ifndef FSVG_HISTORY_HISTORY_H
#define FSVG_HISTORY_HISTORY_H

#include "history/dictionary.h"
#include "history/piece.h"
#include "history/stream.h"

/* The series of a database that was never told one. */
#define FSVG_DEFAULT_SERIES "default"

/* A time at which a stream's buckets are out of date. */
typedef struct fsvg_stale_time {
    int64_t stream, time;
    size_t metric_count;
} fsvg_stale_time;

/* The fields are for history/ alone. Must not move while open. */
typedef struct fsvg_history {
    fsvg_database db;
    fsvg_arena arena;
    fsvg_dictionary dictionary; /* opened when first needed */
    FSVG_VEC(fsvg_stale_time) stale;
    fsvg_map claimed; /* the chunks, by row, that stand for a profile of this transaction */
    uint64_t pieces_read;

    /* Working space, reused from piece to piece. */
    fsvg_buffer plain;
    fsvg_output encoded;
    fsvg_piece piece;
    fsvg_sum sum;
} fsvg_history;

/* Unless only to read, it brings an older schema up to date, as part of the transaction. Every
 * later failure is described in `err` too. Close `history` whatever the outcome. */
fsvg_status fsvg_history_open(fsvg_history *history, const char *path, fsvg_access access,
                              fsvg_error *err);
void fsvg_history_close(fsvg_history *history);

/* Replaces a NULL `*series` with the only one there is. Fails, listing them, if there are several,
 * or if `must_exist` and there is none by that name. The name lasts until the history closes. */
fsvg_status fsvg_history_choose_series(fsvg_history *history, bool must_exist, const char **series);
/* Those of a series, or for NULL of all. */
fsvg_status fsvg_history_streams(fsvg_history *history, const char *series, fsvg_arena *arena,
                                 fsvg_streams *streams);

typedef struct fsvg_entry {
    const char *series;
    fsvg_tags tags;
    int64_t time;
} fsvg_entry;

/* Stores the profile, unless an earlier transaction stored an equal one under the same series, tags
 * and time. Each stored one excuses one: equal profiles of one transaction are no retries. */
fsvg_status fsvg_history_add(fsvg_history *history, const fsvg_entry *entry,
                             const fsvg_profile *profile, bool *is_new);
fsvg_status fsvg_history_commit(fsvg_history *history);

typedef struct fsvg_pruning {
    const char *series; /* NULL is all of them */
    int64_t before;
    bool is_dry_run;

    int64_t removed, kept; /* the outcome, in profiles */
} fsvg_pruning;

/* Removes the profiles older than `before`, commits, and gives their space back. */
fsvg_status fsvg_history_prune(fsvg_history *history, fsvg_pruning *pruning,
                               const fsvg_warnings *warnings);

#endif
