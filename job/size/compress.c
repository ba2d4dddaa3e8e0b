/* Compresses modules in parallel, and then estimates what their largest sources would save. */
#include "job/size/size.h"

#include "analyze/size/gzip.h"
#include "analyze/size/ranking.h"
#include "base/hash.h"
#include "base/parallel.h"

enum {
    ESTIMATED_SOURCES = 30
};

typedef struct task {
    fsvg_module *module;
    uint32_t headers;
    XXH128_hash_t *digest;
    fsvg_arena arena; /* of `packed` */
    fsvg_packed_runs packed;
    fsvg_status status;
    fsvg_error *err; /* in `arena`, once there is a failure */
} task;

typedef struct estimate {
    const task *of;
    fsvg_str bytes;
    uint32_t source;
    fsvg_status status;
} estimate;

typedef struct work {
    fsvg_bundle *bundle;
    fsvg_compression plan;
    fsvg_arena arena;
    FSVG_VEC(task) tasks;
    FSVG_VEC(estimate) estimates;
} work;

static fsvg_status load(const fsvg_module *module, fsvg_arena *arena, fsvg_str *bytes,
                        fsvg_error *err)
{
    *bytes = module->bytes;
    if (!bytes->ptr)
        FSVG_TRY(fsvg_read_file(module->file, arena, bytes, err));
    if (bytes->len != (uint64_t)module->size.in[FSVG_SIZE_RAW])
        return fsvg_fail(err, FSVG_ERR_IO, "%s changed while it was being read", module->name.ptr);
    return FSVG_OK;
}

static fsvg_status compress_module(task *t, bool brotli, fsvg_arena *scratch, fsvg_error *err)
{
    fsvg_str bytes;
    FSVG_TRY(load(t->module, scratch, &bytes, err));
    *t->digest = XXH3_128bits(bytes.ptr, bytes.len);
    FSVG_TRY(fsvg_weigh_gzip(bytes, t->module, t->headers, &t->arena, &t->packed));
    if (!fsvg_module_is_mapped(t->module))
        fsvg_arena_free(&t->arena);
    return brotli ? fsvg_weigh_brotli(bytes, t->module, err) : FSVG_OK;
}

static void run_task(void *context, size_t index)
{
    work *w = context;
    task *t = &w->tasks.items[index];
    fsvg_arena scratch = {0};
    fsvg_error err = {{0}};
    t->status = compress_module(t, w->plan.brotli, &scratch, &err);
    fsvg_arena_free(&scratch);
    if (t->status != FSVG_OK && FSVG_ALLOC(&t->arena, t->err, 1) == FSVG_OK)
        *t->err = err;
}

static fsvg_rank rank_task(const void *context, const void *item)
{
    (void)context;
    const fsvg_module *module = ((const task *)item)->module;
    return (fsvg_rank){module->size.in[FSVG_SIZE_RAW], module->name};
}

/* The largest go first, so that no thread is left with one at the end. */
static fsvg_status plan_tasks(work *w)
{
    fsvg_arena *arena = &w->bundle->arena;
    for (size_t i = 0; i < w->bundle->modules.len; i++) {
        fsvg_module *module = &w->bundle->modules.items[i];
        if (!module->file && !module->bytes.ptr)
            continue;
        task t = {.module = module, .headers = (uint32_t)module->sources.len};
        FSVG_TRY(fsvg_module_add_source(arena, module, FSVG_STR(FSVG_GZIP_HEADERS), FSVG_NONE));
        FSVG_TRY(FSVG_ALLOC(arena, t.digest, 1));
        module->digest = (fsvg_str){(const char *)t.digest, sizeof *t.digest};
        FSVG_TRY(FSVG_PUSH(&w->arena, w->tasks, t));
    }
    return FSVG_RANK(w->tasks, rank_task, NULL);
}

static bool can_estimate(const fsvg_module *module, const fsvg_source *source)
{
    return module->runs.len > 0 && module->digest.len > 0 && fsvg_is_bundled(module) &&
           !fsvg_is_bracketed(source->name);
}

static void run_estimate(void *context, size_t index)
{
    estimate *e = &((work *)context)->estimates.items[index];
    e->status = fsvg_estimate_saving(e->bytes, &e->of->packed, e->source,
                                     &e->of->module->sources.items[e->source].saved_if_removed);
}

static fsvg_status estimate_savings(work *w, fsvg_error *err)
{
    fsvg_source_ids largest;
    FSVG_TRY(fsvg_largest_sources(w->bundle, FSVG_SIZE_GZIP, ESTIMATED_SOURCES, can_estimate,
                                  &w->arena, &largest));
    for (size_t i = 0; i < w->tasks.len; i++) {
        estimate e = {.of = &w->tasks.items[i]};
        for (size_t j = 0; j < largest.len; j++) {
            if (&w->bundle->modules.items[largest.items[j].module] != e.of->module)
                continue;
            if (!e.bytes.ptr)
                FSVG_TRY(load(e.of->module, &w->arena, &e.bytes, err));
            e.source = largest.items[j].source;
            FSVG_TRY(FSVG_PUSH(&w->arena, w->estimates, e));
        }
    }
    fsvg_run_parallel(w->plan.jobs, w->estimates.len, run_estimate, w);
    for (size_t i = 0; i < w->estimates.len; i++)
        FSVG_TRY(w->estimates.items[i].status);
    return FSVG_OK;
}

static fsvg_status do_work(work *w, fsvg_error *err)
{
    FSVG_TRY(plan_tasks(w));
    fsvg_run_parallel(w->plan.jobs, w->tasks.len, run_task, w);
    for (size_t i = 0; i < w->tasks.len; i++) {
        const task *t = &w->tasks.items[i];
        if (t->status == FSVG_OK)
            continue;
        return t->err ? fsvg_fail(err, t->status, "%s", t->err->message) : FSVG_ERR_MEMORY;
    }
    return w->plan.estimates_savings && w->tasks.len > 0 ? estimate_savings(w, err) : FSVG_OK;
}

fsvg_status fsvg_compress_modules(fsvg_bundle *bundle, fsvg_compression plan, fsvg_error *err)
{
    work w = {.bundle = bundle, .plan = plan};
    fsvg_status status = do_work(&w, err);
    for (size_t i = 0; i < w.tasks.len; i++)
        fsvg_arena_free(&w.tasks.items[i].arena);
    fsvg_arena_free(&w.arena);
    return status;
}
