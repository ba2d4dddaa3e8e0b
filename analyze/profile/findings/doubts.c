/* Reasons not to trust a profile. */
#include "analyze/profile/findings/detectors.h"

#include <math.h>

enum {
    ENOUGH_SAMPLES = 100,
    UNNAMED_PERCENT = 40,
    IDLE_PERCENT = 50,
};

/* 0 when the weights are measured, not sampled. */
static double count_samples(const fsvg_summary *summary)
{
    fsvg_meaning meaning = summary->profile->metrics.items[summary->metric].meaning;
    if (meaning.method == FSVG_METHOD_EXACT)
        return 0;
    const fsvg_metric *weights = &summary->profile->metrics.items[summary->metric];
    uint32_t counting =
        strcmp(weights->unit, FSVG_UNIT_SAMPLES) == 0
            ? summary->metric
            : fsvg_profile_find_metric(summary->profile, FSVG_STR(FSVG_METRIC_SAMPLES));
    if (counting == FSVG_NONE)
        return 0;
    const fsvg_metric *counts = &summary->profile->metrics.items[counting];
    int64_t sum = 0;
    for (size_t i = 0; i < counts->by_sample.len; i++)
        sum += fsvg_sample_weight(weights, i) > 0 ? counts->by_sample.items[i] : 0;
    /* Fractions, and counts that the user gave another name, are not samples. */
    if (counts->scale > 0 || strcmp(summary->measure.unit, weights->unit) != 0)
        return 0;
    return (double)sum;
}

static fsvg_status detect_few_samples(const fsvg_finder *finder, double samples)
{
    if (samples == 0 || samples >= ENOUGH_SAMPLES)
        return FSVG_OK;
    /* Two standard errors of a share near one half. */
    long points = FSVG_MIN(lround(100 / sqrt(samples)), 50);
    return fsvg_add_finding(
        finder, (fsvg_finding){.kind = FSVG_FINDING_FEW_SAMPLES, .function = FSVG_NONE},
        finder->summary->tree.total[FSVG_ROOT],
        "With only %ld sample%s, a share may be off by %ld points: record for longer or at a "
        "higher rate.",
        lround(samples), samples == 1 ? "" : "s", points);
}

typedef struct class_weight {
    int64_t self;
    uint32_t heaviest;
} class_weight;

static class_weight weigh_class(const fsvg_summary *summary,
                                bool belongs(const fsvg_summary *, const fsvg_function *))
{
    class_weight found = {0, FSVG_NONE};
    const fsvg_functions *functions = &summary->functions;
    for (uint32_t i = 0; i < functions->len && functions->items[i].cost.self > 0; i++)
        if (belongs(summary, &functions->items[i])) {
            found.self += functions->items[i].cost.self;
            found.heaviest = FSVG_MIN(found.heaviest, i);
        }
    return found;
}

static fsvg_status detect_unnamed(const fsvg_finder *finder)
{
    const fsvg_summary *summary = finder->summary;
    class_weight unnamed = weigh_class(summary, fsvg_is_unnamed_function);
    unnamed.self += summary->tree.self[FSVG_ROOT];
    if (!fsvg_reaches(summary, unnamed.self, UNNAMED_PERCENT))
        return FSVG_OK;
    return fsvg_add_finding(
        finder, (fsvg_finding){.kind = FSVG_FINDING_UNNAMED, .function = unnamed.heaviest},
        unnamed.self, "Unnamed frames hold %s: profile a build that has its symbols.",
        fsvg_share_text(summary, unnamed.self).text);
}

static fsvg_status detect_idle(const fsvg_finder *finder)
{
    const fsvg_summary *summary = finder->summary;
    class_weight idle = weigh_class(summary, fsvg_is_idle_function);
    if (!fsvg_reaches(summary, idle.self, IDLE_PERCENT))
        return FSVG_OK;
    const char *name;
    FSVG_TRY(fsvg_brief_name(finder, idle.heaviest, &name));
    return fsvg_add_finding(
        finder, (fsvg_finding){.kind = FSVG_FINDING_IDLE, .function = idle.heaviest, .name = name},
        idle.self,
        "The program is mostly idle, with %s in waits such as %s: record under load, or leave that "
        "out with --ignore.",
        fsvg_share_text(summary, idle.self).text, name);
}

fsvg_status fsvg_detect_doubts(const fsvg_finder *finder)
{
    double samples = count_samples(finder->summary);
    FSVG_TRY(detect_few_samples(finder, samples));
    FSVG_TRY(detect_unnamed(finder));
    FSVG_TRY(fsvg_detect_broken_stacks(finder, samples));
    return detect_idle(finder);
}
