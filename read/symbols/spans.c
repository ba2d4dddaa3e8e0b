#include "read/symbols/spans.h"

#include "base/sort.h"

#include <stdlib.h>

static int by_start(const void *left, const void *right)
{
    const fsvg_span *a = left;
    const fsvg_span *b = right;
    if (a->start != b->start)
        return FSVG_COMPARE(a->start, b->start);
    return a->id != b->id ? FSVG_COMPARE(a->id, b->id) : FSVG_COMPARE(b->end, a->end);
}

static void put_in_order(fsvg_spans *spans)
{
    size_t ordered = 1;
    while (ordered < spans->len &&
           by_start(&spans->items[ordered - 1], &spans->items[ordered]) <= 0)
        ordered++;
    if (ordered < spans->len)
        qsort(spans->items, spans->len, sizeof *spans->items, by_start);
}

void fsvg_spans_end_at_next(fsvg_spans *spans)
{
    put_in_order(spans);
    size_t kept = 0;
    for (size_t i = 0; i < spans->len; i++) {
        fsvg_span span = spans->items[i], *last = kept > 0 ? &spans->items[kept - 1] : NULL;
        if (span.start >= span.end || (last && last->start == span.start))
            continue;
        if (last)
            last->end = FSVG_MIN(last->end, span.start);
        spans->items[kept++] = span;
    }
    spans->len = kept;
}

/* Joins it to the last if they touch and have one id. */
static fsvg_status append(fsvg_arena *arena, fsvg_spans *spans, fsvg_span span)
{
    fsvg_span *last = spans->len > 0 ? &spans->items[spans->len - 1] : NULL;
    if (span.start >= span.end)
        return FSVG_OK;
    if (!last || last->end != span.start || last->id != span.id)
        return FSVG_PUSH(arena, *spans, span);
    last->end = span.end;
    return FSVG_OK;
}

fsvg_status fsvg_spans_fill(fsvg_arena *arena, fsvg_spans *spans, const fsvg_spans *more)
{
    fsvg_spans merged = {0};
    size_t next = 0;
    uint64_t covered = 0;
    if (more->len == 0)
        return FSVG_OK;
    FSVG_TRY(FSVG_RESERVE(arena, merged, spans->len + more->len));
    for (size_t i = 0; i < more->len; i++) {
        fsvg_span added = more->items[i];
        for (; next < spans->len && spans->items[next].start < added.end; next++) {
            fsvg_span kept = spans->items[next];
            FSVG_TRY(append(arena, &merged,
                            (fsvg_span){FSVG_MAX(added.start, covered), kept.start, added.id}));
            FSVG_TRY(append(arena, &merged, kept));
            covered = kept.end;
        }
        added.start = FSVG_MAX(added.start, covered);
        FSVG_TRY(append(arena, &merged, added));
    }
    for (; next < spans->len; next++)
        FSVG_TRY(append(arena, &merged, spans->items[next]));
    FSVG_RELEASE(arena, *spans);
    *spans = merged;
    return FSVG_OK;
}

void fsvg_spans_sort(fsvg_spans *spans)
{
    put_in_order(spans);
    size_t kept = 0;
    uint64_t covered = 0;
    for (size_t i = 0; i < spans->len; i++) {
        fsvg_span span = spans->items[i];
        span.start = FSVG_MAX(span.start, covered);
        if (span.start >= span.end)
            continue;
        spans->items[kept++] = span;
        covered = span.end;
    }
    spans->len = kept;
}

size_t fsvg_spans_rank(const fsvg_spans *spans, uint64_t address)
{
    size_t low = 0;
    size_t high = spans->len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (spans->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const fsvg_span *fsvg_spans_find(const fsvg_spans *spans, uint64_t address)
{
    size_t rank = fsvg_spans_rank(spans, address);
    return rank > 0 && address < spans->items[rank - 1].end ? &spans->items[rank - 1] : NULL;
}
