/* The public functions that make and fill a context. */
#include "api/context.h"

#include "job/load.h"
#include "job/writers.h"
#include "model/merge.h"

#include <stdlib.h>

const char *fsvg_version(void)
{
    return FSVG_VERSION_TEXT;
}

fsvg_context *fsvg_new(void)
{
    return calloc(1, sizeof(fsvg_context));
}

void fsvg_free(fsvg_context *context)
{
    if (!context)
        return;
    fsvg_profile_release(&context->profile);
    fsvg_arena_free(&context->job.arena);
    free(context);
}

const char *fsvg_message(const fsvg_context *context)
{
    if (!context)
        return fsvg_explain(FSVG_ERR_MEMORY, NULL);
    return fsvg_explain(context->outcome, &context->job.err);
}

void fsvg_on_warning(fsvg_context *context, void (*warn)(void *user, const char *message),
                     void *user)
{
    if (context)
        context->job.warnings = (fsvg_warnings){warn, user};
}

fsvg_result fsvg_context_result(fsvg_context *context, fsvg_status status)
{
    context->outcome = status;
    switch (status) {
    case FSVG_OK:
        return FSVG_SUCCESS;
    case FSVG_ERR_MEMORY:
        return FSVG_OUT_OF_MEMORY;
    case FSVG_ERR_USAGE:
        return FSVG_BAD_USAGE;
    case FSVG_ERR_IO:
        return FSVG_IO_FAILED;
    default:
        return FSVG_BAD_INPUT;
    }
}

/* Any later output may want the lines. */
static fsvg_status prepare_to_load(fsvg_job *job)
{
    job->settings.read.keep_lines = true;
    return fsvg_job_prepare(job, "svg");
}

static fsvg_status load_file(fsvg_context *context, const char *path)
{
    if (!path)
        return fsvg_fail(&context->job.err, FSVG_ERR_USAGE, "the path is NULL");
    FSVG_TRY(prepare_to_load(&context->job));
    return fsvg_job_add_file(&context->job, path, &context->profile);
}

fsvg_result fsvg_load_file(fsvg_context *context, const char *path)
{
    return context ? fsvg_context_result(context, load_file(context, path)) : FSVG_OUT_OF_MEMORY;
}

static fsvg_status load_memory(fsvg_context *context, fsvg_str bytes)
{
    fsvg_job *job = &context->job;
    fsvg_input *in;
    if (!bytes.ptr && bytes.len > 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "the bytes are NULL");
    FSVG_TRY(prepare_to_load(job));
    FSVG_TRY(fsvg_input_from_memory("memory", bytes, &in, &job->err));
    fsvg_status status = fsvg_job_add_input(job, in, &context->profile);
    fsvg_input_close(in);
    return status;
}

fsvg_result fsvg_load_memory(fsvg_context *context, const void *bytes, size_t size)
{
    if (!context)
        return FSVG_OUT_OF_MEMORY;
    return fsvg_context_result(context, load_memory(context, (fsvg_str){bytes, size}));
}

static fsvg_status begin_profile(fsvg_context *context)
{
    fsvg_profile *profile = &context->profile;
    FSVG_TRY(fsvg_job_prepare(&context->job, "svg"));
    fsvg_profile_release(profile);
    FSVG_TRY(fsvg_profile_init(profile));
    profile->timing = context->job.settings.read.keep_order ? FSVG_TIMING_ORDER : FSVG_TIMING_NONE;
    return fsvg_profile_metric(profile, FSVG_STR(FSVG_METRIC_SAMPLES), FSVG_STR(FSVG_UNIT_SAMPLES),
                               &profile->metric);
}

static fsvg_status add_stack(fsvg_context *context, const char *const *names, size_t depth,
                             double amount)
{
    fsvg_profile *profile = &context->profile;
    fsvg_weight weight = {.metric = profile->metric};
    if (amount < 0 || !fsvg_decimal_from_double(amount, &weight.amount))
        return fsvg_fail(&context->job.err, FSVG_ERR_USAGE,
                         "a weight must be a number from 0 to 2^63");
    if (depth > FSVG_MAX_DEPTH || (depth > 0 && !names))
        return fsvg_fail(&context->job.err, FSVG_ERR_USAGE,
                         "a stack needs its names, and may have at most 1,000,000");
    if (profile->metrics.len == 0)
        FSVG_TRY(begin_profile(context));

    fsvg_sample sample = {.stack = FSVG_ROOT};
    for (size_t i = 0; i < depth; i++) {
        uint32_t frame;
        FSVG_TRY(
            fsvg_profile_frame(profile, &(fsvg_frame_text){.name = fsvg_str_of(names[i])}, &frame));
        FSVG_TRY(fsvg_profile_push(profile, frame, &sample.stack));
    }
    /* A stack with no time of its own follows the last one that had one. */
    size_t events = profile->events.len;
    int64_t time = events > 0 ? profile->events.items[events - 1].time : FSVG_NO_TIME;
    return fsvg_profile_record(profile, sample, time, &weight, 1);
}

fsvg_result fsvg_add_stack(fsvg_context *context, const char *const *names, size_t depth,
                           double weight)
{
    if (!context)
        return FSVG_OUT_OF_MEMORY;
    return fsvg_context_result(context, add_stack(context, names, depth, weight));
}

static fsvg_status check_weight(const fsvg_profile *profile, fsvg_error *err)
{
    if (profile->metrics.len > 0 && fsvg_shown_metric(profile)->sum > 0)
        return FSVG_OK;
    return fsvg_fail(err, FSVG_ERR_USAGE,
                     "the profile is empty: load one, or add a stack with a weight above 0");
}

fsvg_status fsvg_context_copy(const fsvg_context *context, fsvg_profile *copy, fsvg_error *err)
{
    FSVG_TRY(check_weight(&context->profile, err));
    return fsvg_profile_copy(copy, &context->profile);
}

fsvg_status fsvg_context_select(fsvg_context *context, fsvg_profile *storage,
                                const fsvg_profile **selected)
{
    fsvg_job *job = &context->job;
    *selected = &context->profile;
    if (!context->is_selecting)
        return check_weight(*selected, &job->err);
    *selected = storage;
    FSVG_TRY(fsvg_context_copy(context, storage, &job->err));
    return fsvg_select(storage, &job->settings.selection, &job->warnings, &job->err);
}
