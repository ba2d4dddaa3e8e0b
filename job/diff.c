#include "job/diff.h"

#include "analyze/compare/join.h"
#include "job/answer.h"
#include "job/options/part.h"
#include "job/output.h"
#include "job/runs.h"
#include "job/writers.h"
#include "render/answer/verdict.h"

static fsvg_status start_comparison(fsvg_job *job)
{
    return job->comparison ? FSVG_OK : FSVG_ALLOC(&job->arena, job->comparison, 1);
}

/* What is missing from a side would pass for a saving. */
static fsvg_status check_whole(fsvg_job *job, const fsvg_side_input *input, const char *side)
{
    fsvg_str caution;
    if (!input->profile.is_partial)
        return FSVG_OK;
    if (job->settings.compare.has_gate)
        return fsvg_fail(&job->err, FSVG_ERR_SYNTAX,
                         "cannot apply --fail-above: %s%s is cut off, or much of it could not be "
                         "read; record it again",
                         input->runs.len > 1 ? "a run of " : "",
                         input->runs.len == 1 && input->profile.sources.len == 1
                             ? input->profile.sources.items[0].ptr
                             : side);
    FSVG_TRY(fsvg_arena_print(&job->arena, &caution,
                              "Part of %s is missing, so this verdict may be wrong.", side));
    return FSVG_PUSH(&job->arena, job->comparison->cautions, caution);
}

fsvg_status fsvg_job_compare(fsvg_job *job, fsvg_side_input inputs[2])
{
    const fsvg_compare_options *asked = &job->settings.compare;
    /* A gate judges alike whatever it writes. */
    bool is_difffolded = job->writer->is_difffolded && !asked->has_gate;
    fsvg_join_options options = {
        .addresses = is_difffolded ? FSVG_ADDRESSES_KEPT : FSVG_ADDRESSES_PAIRED,
        .keeps_lines = is_difffolded || job->settings.read.lines,
        .keeps_names = is_difffolded,
    };
    if (asked->strip_hex)
        options.addresses = FSVG_ADDRESSES_STRIPPED;
    if (asked->normalize)
        options.normalizing = is_difffolded ? FSVG_NORMALIZE_TRUNCATING : FSVG_NORMALIZE_EXACTLY;
    FSVG_TRY(start_comparison(job));
    FSVG_TRY(check_whole(job, &inputs[FSVG_BEFORE], "the earlier side"));
    FSVG_TRY(check_whole(job, &inputs[FSVG_AFTER], "the later side"));
    fsvg_sides *sides = &job->comparison->sides;
    sides->arena = &job->arena;
    for (int side = 0; side < 2; side++)
        sides->by_side[side].runs = inputs[side].runs;
    FSVG_TRY(fsvg_join_profiles(&inputs[FSVG_BEFORE].profile, &inputs[FSVG_AFTER].profile, &options,
                                sides, &job->err));
    fsvg_profile_release(&inputs[FSVG_BEFORE].profile);
    return FSVG_OK;
}

fsvg_status fsvg_job_judge(fsvg_job *job, fsvg_profile *profile)
{
    const fsvg_compare_options *asked = &job->settings.compare;
    fsvg_verdict *verdict = &job->comparison->verdict;
    fsvg_judging rule = {asked->has_gate, asked->fail_above, .app = job->settings.selection.app};
    rule.is_for_picture = !asked->has_gate && !(job->writer->parts & FSVG_OUTPUT_TABLES);
    FSVG_TRY(fsvg_judge(profile, &job->comparison->sides, &rule, &job->arena, verdict, &job->err));
    if (!asked->has_gate)
        return FSVG_OK;
    job->gate_failed = verdict->outcome == FSVG_REGRESSED;
    return fsvg_describe_gate((fsvg_verdict_view){verdict, fsvg_job_measure(job, profile)},
                              &job->arena, &job->gate_messages);
}

fsvg_status fsvg_job_diff(fsvg_job *job, fsvg_side_input inputs[2])
{
    fsvg_profile *joined = &inputs[FSVG_AFTER].profile;
    FSVG_TRY(fsvg_job_compare(job, inputs));
    FSVG_TRY(fsvg_select(joined, &job->settings.selection, &job->warnings, &job->err));
    FSVG_TRY(fsvg_job_judge(job, joined));
    return fsvg_job_write_profile(job, joined);
}

static fsvg_status count_earlier(fsvg_job *job, const char *const *paths, size_t count,
                                 size_t *earlier)
{
    const fsvg_compare_options *asked = &job->settings.compare;
    size_t piped = 0;
    for (size_t i = 0; i < count; i++)
        piped += strcmp(paths[i], "-") == 0;
    *earlier = asked->has_divider ? asked->earlier_count : 1;
    if (!asked->has_divider && count > 2)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "too many arguments; put --vs between the earlier runs and the later "
                         "ones, or name two folders");
    if (*earlier == 0 || *earlier >= count)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "each side needs at least one run");
    if (piped > 1)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "only one of the two sides' profiles can come from standard input");
    return FSVG_OK;
}

static fsvg_status diff_files(fsvg_job *job, const char *const *paths, size_t count,
                              fsvg_side_input inputs[2])
{
    size_t earlier;
    FSVG_TRY(count_earlier(job, paths, count, &earlier));
    FSVG_TRY(fsvg_job_prepare(job, "svg"));
    job->settings.read.keep_times = false; /* a comparison has no findings */
    FSVG_TRY(start_comparison(job));
    fsvg_run_paths runs[2];
    FSVG_TRY(fsvg_job_list_runs(job, paths, earlier, &runs[FSVG_BEFORE]));
    FSVG_TRY(fsvg_job_list_runs(job, paths + earlier, count - earlier, &runs[FSVG_AFTER]));
    fsvg_profile *profiles[] = {&inputs[0].profile, &inputs[1].profile};
    FSVG_TRY(fsvg_job_load_runs(job, runs, profiles, &job->comparison->cautions));
    for (int side = 0; side < 2; side++)
        inputs[side].runs = runs[side].runs;
    return fsvg_job_diff(job, inputs);
}

fsvg_status fsvg_run_diff(fsvg_job *job, const char *const *operands, size_t count)
{
    fsvg_side_input inputs[2] = {0};
    fsvg_status status = diff_files(job, operands, count, inputs);
    fsvg_profile_release(&inputs[FSVG_BEFORE].profile);
    fsvg_profile_release(&inputs[FSVG_AFTER].profile);
    return status;
}
