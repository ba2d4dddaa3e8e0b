#include "analyze/profile/findings.h"

#include "analyze/profile/findings/detectors.h"
#include "model/names/short.h"
#include "model/quantity.h"

#include <stdio.h>

fsvg_status fsvg_summarize(const fsvg_profile *profile, uint32_t metric, const char *app,
                           fsvg_arena *arena, fsvg_summary *summary, fsvg_error *err)
{
    *summary = (fsvg_summary){
        .profile = profile,
        .metric = metric,
        .measure = fsvg_measure_of(&profile->metrics.items[metric], NULL, 0),
    };
    FSVG_TRY(fsvg_find_profile_owners(profile, app, arena, &summary->owners, err));
    FSVG_TRY(fsvg_tree_merged(profile, metric, arena, &summary->tree));
    return fsvg_tabulate_functions(&summary->tree, arena, &summary->functions);
}

const char *fsvg_finding_kind_name(fsvg_finding_kind kind)
{
    static const char *const names[] = {
        "hottest", "dependency-caller", "spread", "package",
        "unnamed", "truncated",         "idle",   "few-samples",
    };
    return names[kind];
}

fsvg_short_text fsvg_share_text(const fsvg_summary *summary, int64_t weight)
{
    fsvg_short_text share;
    snprintf(share.text, sizeof share.text, "%.8s%% (%.80s)",
             fsvg_percent_text(weight, summary->tree.total[FSVG_ROOT], 1).text,
             fsvg_measure_text(&summary->measure, weight, true).text);
    return share;
}

fsvg_status fsvg_brief_name(const fsvg_inquiry *inquiry, uint32_t function, const char **name)
{
    const fsvg_function *named = &inquiry->summary->functions.items[function];
    fsvg_str file = fsvg_frame_describe(inquiry->summary->tree.frames, named->frame).file, brief;
    FSVG_TRY(fsvg_shorten_name(fsvg_function_label(named), inquiry->arena, &brief));
    if (file.len > 0 && (named->name.len == 0 || fsvg_str_is(named->name, "(anonymous)")))
        FSVG_TRY(fsvg_arena_print(inquiry->arena, &brief, "%s in %.*s", brief.ptr,
                                  FSVG_EXCERPT(fsvg_str_split_last(file, '/').after)));
    *name = brief.ptr;
    return FSVG_OK;
}

fsvg_status fsvg_add_finding(const fsvg_inquiry *inquiry, fsvg_finding finding, int64_t weight,
                             const char *format, ...)
{
    fsvg_findings *findings = inquiry->findings;
    if (findings->len == FSVG_MAX_FINDINGS)
        return FSVG_OK;
    va_list args;
    va_start(args, format);
    fsvg_status status = fsvg_arena_print_list(inquiry->arena, &finding.text, format, args);
    va_end(args);
    finding.fraction = (double)weight / (double)inquiry->summary->tree.total[FSVG_ROOT];
    findings->items[findings->len++] = finding;
    return status;
}

fsvg_status fsvg_find_findings(const fsvg_summary *summary, fsvg_arena *arena,
                               fsvg_findings *findings)
{
    findings->len = 0;
    if (summary->profile->is_diff || summary->tree.total[FSVG_ROOT] == 0)
        return FSVG_OK;
    fsvg_arena scratch = {0};
    fsvg_inquiry inquiry = {summary, arena, &scratch, findings};
    fsvg_status status = fsvg_detect_doubts(&inquiry);
    if (status == FSVG_OK)
        status = fsvg_detect_costs(&inquiry);
    fsvg_arena_free(&scratch);
    return status;
}
