#include "job/report.h"

#include "analyze/profile/condition.h"
#include "analyze/profile/heat.h"
#include "analyze/profile/match.h"
#include "job/answer.h"
#include "job/draw.h"

static fsvg_status answer_profile(void *context, const fsvg_profile *profile, fsvg_answer *answer)
{
    fsvg_job *job = context;
    const char *sandwich = job->settings.selection.sandwich;
    FSVG_TRY(fsvg_job_answer(job, profile, answer));
    if (!sandwich)
        return FSVG_OK;
    return fsvg_match_frames(&profile->frames, "--sandwich", sandwich, &job->arena,
                             &answer->sandwiched, &job->err);
}

/* The pattern may name what a filter removed. */
static const char *quote_app(const fsvg_selection *selection)
{
    bool removes = selection->range || selection->sandwich ||
                   selection->where.len + selection->focus.len + selection->ignore.len +
                           selection->base.len + selection->hide.len >
                       0;
    return selection->app && removes ? FSVG_WITHHELD : selection->app;
}

fsvg_status fsvg_write_report(fsvg_job *job, const fsvg_profile *profile,
                              const fsvg_report_extra *extra, fsvg_output *out)
{
    if (job->settings.picture.layout == FSVG_LAYOUT_HEAT_MAP)
        FSVG_TRY(fsvg_require_heat(profile, &job->err));
    fsvg_output sheet = fsvg_output_to_memory(&job->arena);
    fsvg_report report = {
        .profile = profile,
        .picture = &job->settings.picture,
        .extra = extra,
        .app = quote_app(&job->settings.selection),
        .opens_on_lines = job->settings.annotate != NULL,
        .answer = answer_profile,
        .context = job,
        .jobs = job->settings.read.jobs,
        .warnings = &job->warnings,
    };
    if (!report.picture->css_file)
        return fsvg_render_report(&report, out, &job->err);

    fsvg_str rules;
    report.sheet = &sheet;
    FSVG_TRY(fsvg_job_stylesheet_link(job, &report.sheet_url));
    FSVG_TRY(fsvg_render_report(&report, out, &job->err));
    FSVG_TRY(fsvg_output_text(&sheet, &rules));
    return fsvg_job_write_stylesheet(job, rules);
}
