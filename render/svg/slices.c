/* The caller's thread streams slices from the front, while helpers write others into memory from
 * the back, until they meet. */
#include "render/svg/slices.h"

#include <stdatomic.h>

#include "base/parallel.h"

enum {
    SLICES_PER_THREAD = 4, /* fewer would not pay for starting it */
    MOST_THREADS = 4,
};

typedef struct worker {
    fsvg_arena arena;
    fsvg_output out;
    fsvg_status status;
} worker;

typedef struct kept_slice {
    const fsvg_output *out; /* NULL if it was streamed */
    size_t start, end;
} kept_slice;

typedef struct slicing {
    fsvg_drawing *drawing;
    fsvg_slice_writer *write;
    const void *context;
    size_t count;
    atomic_size_t taken, taken_from_back;
    kept_slice *kept;
    fsvg_drawing *model; /* for helpers to copy, while the caller's changes */
    worker workers[MOST_THREADS];
} slicing;

static fsvg_status stream_front(slicing *s)
{
    for (size_t slice = 0; s->taken++ < s->count; slice++)
        FSVG_TRY(s->write(s->context, s->drawing, slice));
    return FSVG_OK;
}

static fsvg_status keep_back(slicing *s, worker *w)
{
    fsvg_drawing own = *s->model;
    w->out = own.scratch = fsvg_output_to_memory(&w->arena);
    own.arena = &w->arena;
    own.out = &w->out;
    while (s->taken++ < s->count) {
        size_t slice = s->count - ++s->taken_from_back, start = w->out.pending.len;
        FSVG_TRY(s->write(s->context, &own, slice));
        s->kept[slice] = (kept_slice){&w->out, start, w->out.pending.len};
    }
    return w->out.failure ? FSVG_ERR_MEMORY : FSVG_OK;
}

static void work(void *context, size_t index)
{
    slicing *s = context;
    s->workers[index].status = index == 0 ? stream_front(s) : keep_back(s, &s->workers[index]);
}

static fsvg_status put_kept(const slicing *s)
{
    for (size_t i = 0; i < MOST_THREADS; i++)
        FSVG_TRY(s->workers[i].status);
    for (const kept_slice *kept = s->kept; kept < s->kept + s->count; kept++) {
        if (kept->end > kept->start)
            fsvg_put_str(s->drawing->out, (fsvg_str){kept->out->pending.items + kept->start,
                                                     kept->end - kept->start});
    }
    return FSVG_OK;
}

/* Hooks, ids that are given once and a stylesheet's rules all need the frames in order. */
static bool needs_order(const fsvg_drawing *drawing)
{
    const fsvg_graph *graph = drawing->graph;
    return graph->hooks.context || graph->attributes || drawing->stylesheet;
}

fsvg_status fsvg_put_slices(fsvg_drawing *drawing, size_t count, fsvg_slice_writer *write,
                            const void *context)
{
    slicing s = {drawing, write, context, .count = count};
    size_t threads = FSVG_MIN(FSVG_MIN(count / SLICES_PER_THREAD, drawing->graph->threads),
                              (size_t)MOST_THREADS);
    if (threads < 2 || needs_order(drawing))
        return stream_front(&s);
    FSVG_TRY(FSVG_ALLOC(drawing->arena, s.kept, count));
    FSVG_TRY(FSVG_ALLOC(drawing->arena, s.model, 1));
    *s.model = *drawing;
    fsvg_run_parallel(threads, threads, work, &s);
    fsvg_status status = put_kept(&s);
    for (size_t i = 0; i < threads; i++)
        fsvg_arena_free(&s.workers[i].arena);
    return status;
}
