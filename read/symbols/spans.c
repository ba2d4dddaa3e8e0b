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

void fsvg_spans_sort(fsvg_spans *spans)
{
    if (spans->len > 1)
        qsort(spans->items, spans->len, sizeof *spans->items, by_start);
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
