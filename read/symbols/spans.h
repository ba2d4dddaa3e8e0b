/* Ranges of addresses, each with an id, to be found by any address in them. */
#ifndef FSVG_READ_SYMBOLS_SPANS_H
#define FSVG_READ_SYMBOLS_SPANS_H

#include "base/arena.h"

typedef struct fsvg_span {
    uint64_t start, end;
    uint32_t id;
} fsvg_span;

typedef FSVG_VEC(fsvg_span) fsvg_spans;

/* Sorts them and cuts their overlaps. What starts first wins, and then the lowest id. */
void fsvg_spans_sort(fsvg_spans *spans);

/* The same for things whose lengths are not known: each is cut where the next starts. */
void fsvg_spans_end_at_next(fsvg_spans *spans);
/* Adds what `more` covers and `spans` does not. Both are sorted, and `spans` stays so. */
fsvg_status fsvg_spans_fill(fsvg_arena *arena, fsvg_spans *spans, const fsvg_spans *more);

/* Of sorted spans: how many start at or before the address, and the one that holds it or NULL. */
size_t fsvg_spans_rank(const fsvg_spans *spans, uint64_t address);
const fsvg_span *fsvg_spans_find(const fsvg_spans *spans, uint64_t address);

#endif
