#include "analyze/profile/findings.h"

#include "analyze/profile/findings/detectors.h"

const char *fsvg_finding_kind_name(fsvg_finding_kind kind)
{
    static const char *const names[] = {
        [FSVG_FINDING_HOTTEST] = "hottest",
        [FSVG_FINDING_DEPENDENCY_CALLER] = "dependency-caller",
        [FSVG_FINDING_SPREAD] = "spread",
        [FSVG_FINDING_PACKAGE] = "package",
        [FSVG_FINDING_WAITING] = "waiting",
        [FSVG_FINDING_BURSTS] = "bursts",
        [FSVG_FINDING_PAUSES] = "pauses",
        [FSVG_FINDING_UNNAMED] = "unnamed",
        [FSVG_FINDING_TRUNCATED] = "truncated",
        [FSVG_FINDING_LOST_CALLERS] = "lost-callers",
        [FSVG_FINDING_IDLE] = "idle",
        [FSVG_FINDING_FEW_SAMPLES] = "few-samples",
    };
    return names[kind];
}

static fsvg_status detect(const fsvg_finder *finder)
{
    const fsvg_wording *wording = fsvg_wording_of(finder->summary);
    if (wording->has_calls)
        FSVG_TRY(fsvg_detect_doubts(finder));
    FSVG_TRY(wording->is_waiting ? fsvg_detect_waiters(finder) : fsvg_detect_hottest(finder));
    FSVG_TRY(fsvg_detect_pauses(finder));
    if (wording->is_waiting || !wording->has_calls)
        return FSVG_OK;
    FSVG_TRY(fsvg_detect_bursts(finder));
    return fsvg_detect_costs(finder);
}

fsvg_status fsvg_find_findings(const fsvg_summary *summary, fsvg_arena *arena,
                               fsvg_findings *findings)
{
    findings->len = 0;
    if (summary->profile->is_diff || summary->tree.total[FSVG_ROOT] == 0)
        return FSVG_OK;
    fsvg_arena scratch = {0};
    fsvg_status status = detect(&(fsvg_finder){summary, arena, &scratch, findings});
    fsvg_arena_free(&scratch);
    return status;
}
