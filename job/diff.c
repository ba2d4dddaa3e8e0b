#include "job/diff.h"

#include "analyze/compare/join.h"
#include "job/answer.h"
#include "job/load.h"
#include "job/output.h"
#include "job/writers.h"

fsvg_status fsvg_job_compare(fsvg_job *job, fsvg_profile *before, fsvg_profile *after)
{
    const fsvg_compare_options *asked = &job->settings.compare;
    bool is_difffolded = job->writer->is_difffolded;
    fsvg_join_options options = {
        .addresses = is_difffolded ? FSVG_ADDRESSES_KEPT : FSVG_ADDRESSES_PAIRED,
    };
    if (asked->strip_hex)
        options.addresses = FSVG_ADDRESSES_STRIPPED;
    if (asked->normalize)
        options.normalizing = is_difffolded ? FSVG_NORMALIZE_TRUNCATING : FSVG_NORMALIZE_EXACTLY;
    FSVG_TRY(FSVG_ALLOC(&job->arena, job->comparison, 1));
    job->comparison->rule.percent = asked->fail_above;
    return fsvg_join_profiles(before, after, &options, job->comparison->rule.sample_size,
                              &job->err);
}

static fsvg_status describe_gate(fsvg_job *job, const fsvg_gate *gate, fsvg_measure measure)
{
    fsvg_str text;
    for (size_t i = 0; i < gate->checks.len; i++) {
        const fsvg_gate_check *check = &gate->checks.items[i];
        if (check->passed && !(check->is_noise && gate->passed))
            continue;
        FSVG_TRY(fsvg_describe_gate_check(check, &measure, &job->arena, &text));
        FSVG_TRY(fsvg_arena_print(&job->arena, &text, "gate %s: %s",
                                  gate->passed ? "passed" : "failed", text.ptr));
        FSVG_TRY(FSVG_PUSH(&job->arena, job->gate_messages, text));
    }
    if (job->gate_messages.len == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_describe_gate_rule(gate, &job->arena, &text));
    return FSVG_PUSH(&job->arena, job->gate_messages, text);
}

fsvg_status fsvg_job_gate(fsvg_job *job, const fsvg_profile *profile)
{
    fsvg_comparison *comparison = job->comparison;
    if (!job->settings.compare.has_gate)
        return FSVG_OK;
    FSVG_TRY(fsvg_run_gate(profile, &comparison->rule, &job->arena, &comparison->gate));
    job->gate_failed = !comparison->gate.passed;
    return describe_gate(job, &comparison->gate, fsvg_job_measure(job, profile));
}

fsvg_status fsvg_job_diff(fsvg_job *job, fsvg_profile *before, fsvg_profile *after)
{
    FSVG_TRY(fsvg_job_compare(job, before, after));
    fsvg_profile_release(before);
    FSVG_TRY(fsvg_select(after, &job->settings.selection, &job->warnings, &job->err));
    FSVG_TRY(fsvg_job_gate(job, after));
    return fsvg_job_write_profile(job, after);
}

static fsvg_status diff_files(fsvg_job *job, const char *const *paths, fsvg_profile *before,
                              fsvg_profile *after)
{
    if (strcmp(paths[0], "-") == 0 && strcmp(paths[1], "-") == 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "only one of the two profiles can come from standard input");
    FSVG_TRY(fsvg_job_prepare(job, "svg"));
    FSVG_TRY(fsvg_job_load(job, &paths[0], 1, before));
    FSVG_TRY(fsvg_job_load(job, &paths[1], 1, after));
    return fsvg_job_diff(job, before, after);
}

fsvg_status fsvg_run_diff(fsvg_job *job, const char *const *operands, size_t count)
{
    (void)count;
    fsvg_profile before = {0}, after = {0};
    fsvg_status status = diff_files(job, operands, &before, &after);
    fsvg_profile_release(&before);
    fsvg_profile_release(&after);
    return status;
}
