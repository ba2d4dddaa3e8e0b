#include "job/answer.h"

#include "analyze/profile/match.h"
#include "job/diff.h"

fsvg_measure fsvg_job_measure(const fsvg_job *job, const fsvg_profile *profile)
{
    const fsvg_picture *picture = &job->settings.picture;
    return fsvg_measure_of(fsvg_shown_metric(profile), picture->count_name, picture->factor);
}

fsvg_status fsvg_job_answer(fsvg_job *job, const fsvg_profile *profile, fsvg_answer *answer)
{
    const fsvg_settings *settings = &job->settings;
    *answer = (fsvg_answer){.title = settings->picture.title,
                            .subtitle = settings->picture.subtitle,
                            .top = settings->top};
    if (job->comparison && settings->compare.has_gate)
        answer->gate = &job->comparison->gate;
    FSVG_TRY(fsvg_summarize(profile, profile->metric, settings->selection.app, &job->arena,
                            &answer->summary, &job->err));
    answer->summary.measure = fsvg_job_measure(job, profile);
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
