/* In a profile of locks, of time off the CPU or of threads, nearly every stack ends in the same few
 * functions of the runtime. What tells them apart is the code that chose to wait. */
#include "analyze/profile/findings/detectors.h"

#include "model/quantity.h"

enum {
    WAITER_PERCENT = 10,
    MOST_WAITERS = 3,
};

/* Gives by node the node of its waiter: the innermost function of the application, else of a
 * dependency. Failing those, a thread is known by how it starts, and a wait by its last call. */
static fsvg_status find_waiters(const fsvg_finder *finder, bool counts_threads, uint32_t **by_node)
{
    const fsvg_summary *summary = finder->summary;
    uint32_t *waiter;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, waiter, summary->tree.count));
    for (uint32_t node = 1; node < summary->tree.count; node++) {
        uint32_t above = waiter[node] = waiter[summary->tree.parent[node]];
        uint32_t function = fsvg_function_at(summary, node);
        if (function == FSVG_NONE)
            continue;
        fsvg_origin origin = fsvg_owner_at(summary, node).origin;
        fsvg_origin held = fsvg_owner_at(summary, above).origin;
        bool is_start = above == 0 || fsvg_is_known(&fsvg_known_entry_points,
                                                    fsvg_frame_name(summary->tree.frames,
                                                                    summary->tree.frame[above]));
        if (origin == FSVG_ORIGIN_NONE || (origin == FSVG_ORIGIN_KERNEL && above != 0))
            continue;
        if (origin == FSVG_ORIGIN_RUNTIME && held == origin ? is_start || !counts_threads
                                                            : above == 0 || origin <= held)
            waiter[node] = node;
    }
    *by_node = waiter;
    return FSVG_OK;
}

static fsvg_status add_waiter(const fsvg_finder *finder, const uint32_t *waiters, uint32_t waiter,
                              int64_t weight, bool counts_threads)
{
    const fsvg_summary *summary = finder->summary;
    int64_t *by_leaf;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, by_leaf, summary->functions.len));
    for (size_t node = 1; node < summary->tree.count; node++) {
        uint32_t function = fsvg_function_at(summary, node);
        if (function != FSVG_NONE && fsvg_function_at(summary, waiters[node]) == waiter)
            by_leaf[function] += summary->tree.self[node];
    }
    uint32_t leaf = fsvg_heaviest(by_leaf, summary->functions.len);
    const fsvg_function *last = &summary->functions.items[leaf];
    fsvg_finding finding = {.kind = FSVG_FINDING_WAITING, .function = waiter};
    const char *place = "", *lead = "";
    FSVG_TRY(fsvg_brief_name(finder, waiter, &finding.name));
    /* The kernel's scheduler ends every stack that was switched out. */
    if (leaf != waiter && fsvg_function_owner(summary, last).origin != FSVG_ORIGIN_KERNEL) {
        FSVG_TRY(fsvg_brief_name(finder, leaf, &place));
        lead = by_leaf[leaf] == weight ? ", in " : ", above all in ";
    }
    fsvg_short_text total = fsvg_total_clause(summary, waiter, weight);
    if (!counts_threads)
        return fsvg_add_finding(finder, finding, weight, "%s accounts for %s of the waiting%s%s%s.",
                                finding.name, fsvg_share_text(summary, weight).text, lead, place,
                                total.text);
    bool is_one = fsvg_decimal_to_double(fsvg_measure_amount(&summary->measure, weight)) == 1;
    const char *verb =
        fsvg_is_wait(summary, last) ? (is_one ? "waits" : "wait") : (is_one ? "is" : "are");
    return fsvg_add_finding(finder, finding, weight, "%s (%s%%) %s under %s%s%s%s.",
                            fsvg_measure_text(&summary->measure, weight, true).text,
                            fsvg_percent_text(weight, summary->tree.total[FSVG_ROOT], 1).text, verb,
                            finding.name, lead, place, total.text);
}

fsvg_status fsvg_detect_waiters(const fsvg_finder *finder)
{
    const fsvg_summary *summary = finder->summary;
    bool counts_threads =
        fsvg_resource_is_level(summary->profile->metrics.items[summary->metric].meaning.resource);
    uint32_t *waiters;
    int64_t *weights;
    FSVG_TRY(find_waiters(finder, counts_threads, &waiters));
    FSVG_TRY(FSVG_ALLOC(finder->scratch, weights, summary->functions.len + 1));
    for (size_t node = 1; node < summary->tree.count; node++)
        if (waiters[node] != 0)
            weights[fsvg_function_at(summary, waiters[node])] += summary->tree.self[node];
    for (int i = 0; i < MOST_WAITERS; i++) {
        uint32_t waiter = fsvg_heaviest(weights, summary->functions.len + 1);
        if (!fsvg_reaches(summary, weights[waiter], WAITER_PERCENT))
            break;
        FSVG_TRY(add_waiter(finder, waiters, waiter, weights[waiter], counts_threads));
        weights[waiter] = 0;
    }
    return FSVG_OK;
}
