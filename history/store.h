/* Where pieces are kept. Level 0 holds the chunks, and each level above holds buckets of one
 * length, aligned to it. A bucket is only a shortcut: one that exists is the exact sum of the
 * chunks in its span, and a reader that finds none goes down a level. */
#ifndef FSVG_HISTORY_STORE_H
#define FSVG_HISTORY_STORE_H

#include "history/history.h"

enum {
    FSVG_CHUNK_LEVEL = 0,
    FSVG_TOP_LEVEL = 7,
};

typedef struct fsvg_place {
    int64_t id;   /* of the piece's row */
    int64_t time; /* of a chunk, or of a bucket's start */
} fsvg_place;

typedef FSVG_VEC(fsvg_place) fsvg_places;

/* The highest level whose buckets are no longer than `span`. */
int fsvg_store_level_within(int64_t span);
/* Appends the fewest pieces, from `level` down, that hold each chunk in the period once. */
fsvg_status fsvg_store_cover(fsvg_history *history, int64_t stream, int level, fsvg_period period,
                             fsvg_arena *arena, fsvg_places *places);

/* Opens the dictionary, unless that is done. Reading and writing pieces need it. */
fsvg_status fsvg_store_prepare(fsvg_history *history);
size_t fsvg_store_sample_count(const fsvg_history *history);

/* Into `history->piece`; its plain bytes are left in `history->plain`. */
fsvg_status fsvg_store_read(fsvg_history *history, int64_t id, size_t metric_count);
/* The plain bytes last until the next piece is encoded, inserted or replaced. */
fsvg_status fsvg_store_encode(fsvg_history *history, const fsvg_piece *piece, fsvg_str *plain);
fsvg_status fsvg_store_insert(fsvg_history *history, int64_t stream, int level, int64_t time,
                              const fsvg_piece *piece);
fsvg_status fsvg_store_replace(fsvg_history *history, int64_t id, const fsvg_piece *piece);

/* Rebuilds the buckets that hold the times in `history->stale`, and empties that. */
fsvg_status fsvg_store_update_buckets(fsvg_history *history);

#endif
