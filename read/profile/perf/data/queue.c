#include "read/profile/perf/data/queue.h"

enum {
    /* For a recording that marks no rounds, as `perf inject --jit` leaves it. */
    MOST_HELD = (128 << 20) / FSVG_PERF_CHUNK_SIZE
};

typedef struct fsvg_perf_run {
    uint64_t time, number; /* of records at one time, the earlier in the file goes first */
    const fsvg_perf_record *first;
    fsvg_perf_chunk *chunk;
} run;

static bool is_before(const run *a, const run *b)
{
    return a->time != b->time ? a->time < b->time : a->number < b->number;
}

fsvg_status fsvg_perf_spare_chunk(fsvg_perf_queue *queue, fsvg_perf_chunk **chunk)
{
    if (queue->spare.len == 0)
        return FSVG_ALLOC(&queue->arena, *chunk, 1);
    *chunk = queue->spare.items[--queue->spare.len];
    return FSVG_OK;
}

static fsvg_status add_run(fsvg_perf_queue *queue, run added)
{
    FSVG_TRY(FSVG_PUSH(&queue->arena, queue->runs, added));
    run *runs = queue->runs.items;
    size_t at = queue->runs.len - 1;
    for (; at > 0 && is_before(&added, &runs[(at - 1) / 2]); at = (at - 1) / 2)
        runs[at] = runs[(at - 1) / 2];
    runs[at] = added;
    added.chunk->runs++;
    return FSVG_OK;
}

fsvg_status fsvg_perf_enqueue(fsvg_perf_queue *queue, fsvg_perf_chunk *chunk)
{
    queue->settled = chunk->settled;
    if (!chunk->first)
        return FSVG_PUSH(&queue->arena, queue->spare, chunk);
    FSVG_TRY(FSVG_RESERVE(&queue->arena, queue->spare, queue->spare.len + queue->held + 1));
    queue->held++;
    for (fsvg_perf_record *record = chunk->first, *last; record;) {
        FSVG_TRY(add_run(queue, (run){record->time, queue->run_count++, record, chunk}));
        do {
            last = record;
            record = record->next;
        } while (record && record->time >= last->time);
        last->next = NULL;
    }
    return FSVG_OK;
}

static void replace_first(fsvg_perf_queue *queue, run moved)
{
    run *runs = queue->runs.items;
    size_t at = 0;
    for (size_t child = 1; child < queue->runs.len; at = child, child = 2 * child + 1) {
        child += child + 1 < queue->runs.len && is_before(&runs[child + 1], &runs[child]);
        if (!is_before(&runs[child], &moved))
            break;
        runs[at] = runs[child];
    }
    runs[at] = moved;
}

const fsvg_perf_record *fsvg_perf_dequeue(fsvg_perf_queue *queue)
{
    if (queue->runs.len == 0)
        return NULL;
    run next = queue->runs.items[0];
    if (next.time > queue->settled && queue->held <= MOST_HELD)
        return NULL;
    const fsvg_perf_record *record = next.first;
    next.first = record->next;
    if (next.first) {
        next.time = next.first->time;
        __builtin_prefetch(next.first->next);
        replace_first(queue, next);
        return record;
    }
    if (--next.chunk->runs == 0) {
        queue->spare.items[queue->spare.len++] = next.chunk;
        queue->held--;
    }
    replace_first(queue, queue->runs.items[--queue->runs.len]);
    return record;
}
