#include "analyze/profile/findings/finder.h"

#include "model/names/short.h"
#include "model/quantity.h"

#include <stdio.h>

fsvg_short_text fsvg_share_text(const fsvg_summary *summary, int64_t weight)
{
    fsvg_short_text share;
    snprintf(share.text, sizeof share.text, "%.8s%% (%.80s)",
             fsvg_percent_text(weight, summary->tree.total[FSVG_ROOT], 1).text,
             fsvg_measure_text(&summary->measure, weight, true).text);
    return share;
}

fsvg_short_text fsvg_total_clause(const fsvg_summary *summary, uint32_t function, int64_t part)
{
    int64_t whole = summary->tree.total[FSVG_ROOT];
    fsvg_short_text clause = {""};
    fsvg_short_text total =
        fsvg_percent_text(summary->functions.items[function].cost.total, whole, 1);
    if (strcmp(total.text, fsvg_percent_text(part, whole, 1).text) != 0)
        snprintf(clause.text, sizeof clause.text, "; its total is %.8s%%", total.text);
    return clause;
}

fsvg_status fsvg_brief_name(const fsvg_finder *finder, uint32_t function, const char **name)
{
    const fsvg_function *named = &finder->summary->functions.items[function];
    fsvg_str file = fsvg_frame_describe(finder->summary->tree.frames, named->frame).file, brief;
    FSVG_TRY(fsvg_shorten_name(fsvg_function_label(named), finder->arena, &brief));
    if (file.len > 0 && (named->name.len == 0 || fsvg_str_is(named->name, "(anonymous)")))
        FSVG_TRY(fsvg_arena_print(finder->arena, &brief, "%s in %.*s", brief.ptr,
                                  FSVG_EXCERPT(fsvg_str_split_last(file, '/').after)));
    *name = brief.ptr;
    return FSVG_OK;
}

fsvg_status fsvg_add_finding(const fsvg_finder *finder, fsvg_finding finding, int64_t weight,
                             const char *format, ...)
{
    fsvg_findings *findings = finder->findings;
    if (findings->len == FSVG_MAX_FINDINGS)
        return FSVG_OK;
    va_list args;
    va_start(args, format);
    fsvg_status status = fsvg_arena_print_list(finder->arena, &finding.text, format, args);
    va_end(args);
    if (weight > 0)
        finding.fraction = (double)weight / (double)finder->summary->tree.total[FSVG_ROOT];
    findings->items[findings->len++] = finding;
    return status;
}
