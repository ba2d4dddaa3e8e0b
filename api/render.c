/* The public functions that write a profile, a comparison or a size report to a callback. */
#include "api/context.h"

#include "job/diff.h"
#include "job/output.h"
#include "job/size/size.h"
#include "job/writers.h"

#include <errno.h>

/* A job of its own, so that rendering again and again takes no more memory. Must not move. */
typedef struct rendering {
    fsvg_context *context;
    int (*write)(void *user, const char *bytes, size_t size);
    void *user;
    fsvg_job job;
    fsvg_output out;
    fsvg_side_input sides[2]; /* by fsvg_side */
} rendering;

static int write_to_callback(void *context, const char *bytes, size_t count)
{
    const rendering *r = context;
    return r->write(r->user, bytes, count) == 0 ? 0 : ECANCELED;
}

static fsvg_status begin(rendering *r)
{
    const fsvg_job *own = &r->context->job;
    r->job = (fsvg_job){.settings = own->settings, .warnings = own->warnings, .sink = &r->out};
    r->out = fsvg_output_to_sink(&r->job.arena, "to the callback", write_to_callback, r);
    if (!r->write)
        return fsvg_fail(&r->job.err, FSVG_ERR_USAGE, "the callback is NULL");
    for (size_t i = 0; i < own->inputs.len; i++)
        FSVG_TRY(FSVG_PUSH(&r->job.arena, r->job.inputs, own->inputs.items[i]));
    return FSVG_OK;
}

static fsvg_result end(rendering *r, fsvg_status status)
{
    fsvg_job *job = &r->job;
    status = fsvg_job_finish(job, status);
    bool gate_failed = status == FSVG_OK && job->gate_failed;
    if (gate_failed)
        status = fsvg_fail(&job->err, FSVG_ERR_LIMIT, "%s", job->gate_messages.items[0].ptr);
    r->context->job.err = job->err;
    fsvg_profile_release(&r->sides[FSVG_BEFORE].profile);
    fsvg_profile_release(&r->sides[FSVG_AFTER].profile);
    fsvg_arena_free(&job->arena);
    fsvg_result result = fsvg_context_result(r->context, status);
    return gate_failed ? FSVG_GATE_FAILED : result;
}

static fsvg_status render_profile(rendering *r)
{
    const fsvg_profile *profile;
    FSVG_TRY(begin(r));
    FSVG_TRY(fsvg_job_prepare(&r->job, "svg"));
    fsvg_status status = fsvg_context_select(r->context, &r->sides[FSVG_AFTER].profile, &profile);
    r->job.err = r->context->job.err;
    FSVG_TRY(status);
    return fsvg_job_write_profile(&r->job, profile);
}

fsvg_result fsvg_render(fsvg_context *context,
                        int (*write)(void *user, const char *bytes, size_t size), void *user)
{
    rendering r = {context, write, .user = user};
    return context ? end(&r, render_profile(&r)) : FSVG_OUT_OF_MEMORY;
}

static fsvg_status render_diff(rendering *r, const fsvg_context *before)
{
    FSVG_TRY(begin(r));
    FSVG_TRY(fsvg_job_prepare(&r->job, "svg"));
    FSVG_TRY(fsvg_context_copy(before, &r->sides[FSVG_BEFORE].profile, &r->job.err));
    FSVG_TRY(fsvg_context_copy(r->context, &r->sides[FSVG_AFTER].profile, &r->job.err));
    r->sides[FSVG_BEFORE].runs = r->sides[FSVG_AFTER].runs = FSVG_ONE_RUN;
    return fsvg_job_diff(&r->job, r->sides);
}

fsvg_result fsvg_render_diff(fsvg_context *context, const fsvg_context *before,
                             int (*write)(void *user, const char *bytes, size_t size), void *user)
{
    rendering r = {context, write, .user = user};
    if (!context)
        return FSVG_OUT_OF_MEMORY;
    return end(&r, before ? render_diff(&r, before) : FSVG_ERR_MEMORY);
}

static fsvg_status check_paths(rendering *r, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!paths || !paths[i])
            return fsvg_fail(&r->job.err, FSVG_ERR_USAGE, "a path is NULL");
    }
    return FSVG_OK;
}

static fsvg_status render_runs(rendering *r, const char *const *paths, size_t earlier, size_t count)
{
    FSVG_TRY(begin(r));
    FSVG_TRY(check_paths(r, paths, count));
    r->job.settings.compare.has_divider = true;
    r->job.settings.compare.earlier_count = earlier;
    return fsvg_run_diff(&r->job, paths, count);
}

fsvg_result fsvg_render_runs(fsvg_context *context, const char *const *paths, size_t before_count,
                             size_t after_count,
                             int (*write)(void *user, const char *bytes, size_t size), void *user)
{
    rendering r = {context, write, .user = user};
    return context ? end(&r, render_runs(&r, paths, before_count, before_count + after_count))
                   : FSVG_OUT_OF_MEMORY;
}

static fsvg_status render_size(rendering *r, const char *const *paths, size_t count)
{
    FSVG_TRY(begin(r));
    FSVG_TRY(check_paths(r, paths, count));
    return fsvg_run_size(&r->job, paths, count);
}

fsvg_result fsvg_render_size(fsvg_context *context, const char *const *paths, size_t count,
                             int (*write)(void *user, const char *bytes, size_t size), void *user)
{
    rendering r = {context, write, .user = user};
    return context ? end(&r, render_size(&r, paths, count)) : FSVG_OUT_OF_MEMORY;
}
