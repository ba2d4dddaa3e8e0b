/* A piece is the weights of one profile (a chunk), or of all those in a stretch of time (a bucket):
 * sample ids from the dictionary, and a column of weights for each metric. */
#ifndef FSVG_HISTORY_PIECE_H
#define FSVG_HISTORY_PIECE_H

#include "base/output.h"

/* Notes often hold figures, so a long stretch has no end of them. The first few are kept. */
enum {
    FSVG_MAX_PIECE_NOTES = 8
};

/* What profiles say of themselves. Sums stop at INT64_MAX. */
typedef struct fsvg_piece_facts {
    int64_t profiles, duration, truncated_samples;
    fsvg_str notes[FSVG_MAX_PIECE_NOTES];
    size_t note_count;
} fsvg_piece_facts;

/* Adds to `facts`, copying new notes into `arena`. */
fsvg_status fsvg_piece_facts_add(fsvg_piece_facts *facts, const fsvg_piece_facts *more,
                                 fsvg_arena *arena);

typedef struct fsvg_piece {
    fsvg_piece_facts facts;
    size_t metric_count;
    fsvg_ids samples;         /* ascending */
    fsvg_int64s weights;      /* sample by sample, `metric_count` for each; never negative */
    FSVG_VEC(double) periods; /* by metric, as in fsvg_meaning; empty if none is known */
} fsvg_piece;

static inline double fsvg_piece_period(const fsvg_piece *piece, size_t metric)
{
    return metric < piece->periods.len ? piece->periods.items[metric] : 0;
}

int64_t fsvg_piece_total(const fsvg_piece *piece, size_t metric);

/* Equal pieces give equal bytes. */
void fsvg_piece_encode(const fsvg_piece *piece, fsvg_output *out);
/* Overwrites `piece`, whose `metric_count` must be set. Its arrays grow in `arena`, and its notes
 * are slices of `bytes`. Fails with FSVG_ERR_SYNTAX, undescribed. */
fsvg_status fsvg_piece_decode(fsvg_str bytes, size_t sample_count, fsvg_arena *arena,
                              fsvg_piece *piece);

/* Adds pieces up in an array by sample id, with no hashing. The zero value is ready to start. */
typedef struct fsvg_sum {
    fsvg_arena arena;
    fsvg_piece result;
    fsvg_int64s totals; /* by metric */
    /* Pages that no sample falls in are never touched. */
    int64_t *weights;
    uint64_t *seen; /* a bit for each sample */
    size_t weight_room, sample_room;
} fsvg_sum;

/* A sum that was started must be finished before it starts again. */
fsvg_status fsvg_sum_start(fsvg_sum *sum, size_t sample_count, size_t metric_count);
/* Fails with FSVG_ERR_OVERFLOW, and adds nothing, if a metric's total would pass 2^63. */
fsvg_status fsvg_sum_add(fsvg_sum *sum, const fsvg_piece *piece);
/* Completes `sum->result`. */
fsvg_status fsvg_sum_finish(fsvg_sum *sum);

#endif
