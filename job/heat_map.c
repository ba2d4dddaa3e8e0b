#include "job/heat_map.h"

#include "analyze/profile/heat.h"
#include "job/draw.h"

static fsvg_status draw_heat_map(fsvg_job *job, const fsvg_profile *profile, fsvg_arena *arena,
                                 fsvg_output *out)
{
    fsvg_summary summary;
    fsvg_activity activity;
    FSVG_TRY(fsvg_summarize(profile, profile->metric, job->settings.selection.app, arena, &summary,
                            &job->err));
    FSVG_TRY(fsvg_measure_activity(&summary, arena, &activity));
    fsvg_graph graph = {.tree = &summary.tree,
                        .picture = &job->settings.picture,
                        .activity = &activity,
                        .metric = fsvg_shown_metric(profile)->name,
                        .notes = profile->notes};
    return fsvg_job_draw(job, &graph, out);
}

fsvg_status fsvg_job_write_heat_map(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    if (job->settings.selection.sandwich)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "a sandwich cannot be a heat map; --focus shows when a function runs");
    FSVG_TRY(fsvg_require_heat(profile, &job->err));
    fsvg_arena arena = {0};
    fsvg_status status = draw_heat_map(job, profile, &arena, out);
    fsvg_arena_free(&arena);
    return status;
}
