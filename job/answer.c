#include "job/answer.h"

#include "analyze/profile/match.h"
#include "job/annotate.h"
#include "job/diff.h"

fsvg_measure fsvg_job_measure(const fsvg_job *job, const fsvg_profile *profile)
{
    const fsvg_picture *picture = &job->settings.picture;
    return fsvg_measure_of(fsvg_shown_metric(profile), picture->count_name, picture->factor);
}

/* A file may be a comparison already. */
static fsvg_status add_verdict(fsvg_job *job, fsvg_answer *answer)
{
    fsvg_verdict *verdict;
    if (job->comparison) {
        answer->verdict = &job->comparison->verdict;
        answer->cautions = job->comparison->cautions;
        return FSVG_OK;
    }
    FSVG_TRY(FSVG_ALLOC(&job->arena, verdict, 1));
    answer->verdict = verdict;
    return fsvg_judge_summary(&answer->summary, &job->arena, verdict);
}

fsvg_status fsvg_job_answer(fsvg_job *job, const fsvg_profile *profile, fsvg_answer *answer)
{
    const fsvg_settings *settings = &job->settings;
    *answer = (fsvg_answer){
        .title = settings->picture.title,
        .subtitle = settings->picture.subtitle,
        .top = settings->top,
        .sort = settings->sort,
        .changes = {job->changes, settings->picture.count_name, settings->picture.factor}};
    FSVG_TRY(fsvg_summarize(profile, profile->metric, settings->selection.app, &job->arena,
                            &answer->summary, &job->err));
    answer->summary.measure = fsvg_job_measure(job, profile);
    FSVG_TRY(fsvg_order_functions(&answer->summary.functions, answer->sort, &job->arena,
                                  &answer->order));
    FSVG_TRY(fsvg_job_annotate(job, answer));
    if (profile->is_diff)
        FSVG_TRY(add_verdict(job, answer));
    /* In reversed stacks callers and callees have changed places, and the sentences would lie. */
    if (!settings->selection.reverse)
        FSVG_TRY(fsvg_find_findings(&answer->summary, &job->arena, &answer->findings));
    return fsvg_break_down(profile, profile->metric, &job->arena, &answer->labels);
}

fsvg_status fsvg_job_write_prose(fsvg_job *job, const fsvg_profile *profile, bool is_markdown,
                                 fsvg_output *out)
{
    fsvg_answer answer;
    FSVG_TRY(fsvg_job_answer(job, profile, &answer));
    if (job->settings.selection.sandwich)
        FSVG_TRY(fsvg_match_frames(&profile->frames, "--sandwich", job->settings.selection.sandwich,
                                   &job->arena, &answer.sandwiched, &job->err));
    fsvg_document document = {.arena = &job->arena};
    FSVG_TRY(fsvg_compose_answer(&answer, &document));
    return fsvg_write_document(&document, is_markdown ? FSVG_MARKDOWN : FSVG_TEXT, out);
}
