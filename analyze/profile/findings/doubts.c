/* Reasons not to trust a profile. */
#include "analyze/profile/findings/detectors.h"

#include "analyze/compare/sampling.h"
#include "analyze/profile/owners/clues.h"

#include <math.h>

enum {
    ENOUGH_SAMPLES = 100,
    UNNAMED_PERCENT = 40,
    TRUNCATED_PERCENT = 10,
    IDLE_PERCENT = 50,
    SHALLOWEST_LIMIT = 30, /* frames; profilers that stop sooner say so themselves */
};

/* Where threads sleep, by the last word of the function's name. */
static const char waits[] =
    "(idle) idle sleep sleep0 sleepNanos0 usleep nanosleep __nanosleep clock_nanosleep* "
    "__clock_nanosleep* __GI___clock_nanosleep epoll_wait epoll_pwait* epollWait epollwait __poll "
    "__GI___poll ppoll __select kevent kevent64 futex_wait* __futex_abstimed_wait* "
    "pthread_cond_wait* pthread_cond_timedwait* __psynch_cvwait __semwait_signal "
    "__workq_kernreturn __ulock_wait mach_msg_trap mach_msg2_trap semaphore_wait_trap park gopark "
    "wait0 _wait_for_tstate_lock PollWrapper NtWaitFor* ZwWaitFor* native_safe_halt "
    "pv_native_safe_halt default_idle intel_idle* mwait_idle* poll_idle acpi_idle_* cpu_idle "
    "cpu_do_idle xen_hypercall_sched_op waitForReferencePendingList accept0 socketAccept "
    "parkNanos WaitForWorkerEvents ";

/* An application may well have functions of its own by these names. */
static const char library_waits[] = "wait select poll pause ";

bool fsvg_is_idle_function(const fsvg_summary *summary, const fsvg_function *function)
{
    fsvg_str name = function->name;
    if (!fsvg_str_is(name, "(idle)"))
        name = fsvg_str_until(name, "( ");
    size_t start = name.len;
    while (start > 0 && !strchr(".:#`!", name.ptr[start - 1]))
        start--;
    name = fsvg_str_skip(name, start);
    if (fsvg_is_listed(waits, name))
        return true;
    fsvg_owner owner = summary->owners.by_frame[function->frame];
    bool is_library = owner.origin == FSVG_ORIGIN_RUNTIME ||
                      (owner.package == 0 && name.len == function->name.len);
    /* Queues and futures have a `poll` that does not sleep. */
    return is_library && fsvg_is_listed(library_waits, name) &&
           (!fsvg_str_is(name, "poll") || name.ptr == function->name.ptr);
}

/* An anonymous function has a file; a frame without symbols has not. */
bool fsvg_is_unnamed_function(const fsvg_summary *summary, const fsvg_function *function)
{
    if (function->name.len == 0)
        return summary->tree.frames->list.items[function->frame].file == 0;
    return fsvg_is_placeholder_name(function->name);
}

/* 0 when the weights are measured, not sampled. */
static double count_samples(const fsvg_summary *summary)
{
    uint32_t counting = fsvg_counting_metric(summary->profile, summary->metric);
    if (counting == FSVG_NONE)
        return 0;
    const fsvg_metric *counts = &summary->profile->metrics.items[counting];
    const fsvg_metric *weights = &summary->profile->metrics.items[summary->metric];
    int64_t sum = 0;
    for (size_t i = 0; i < counts->by_sample.len; i++)
        sum += fsvg_sample_weight(weights, i) > 0 ? counts->by_sample.items[i] : 0;
    /* Fractions, and counts that the user gave another name, are not samples. */
    if (counts->scale > 0 || strcmp(summary->measure.unit, weights->unit) != 0)
        return 0;
    return (double)sum / fsvg_sample_size(counts);
}

static fsvg_status detect_few_samples(const fsvg_inquiry *inquiry, double samples)
{
    if (samples == 0 || samples >= ENOUGH_SAMPLES)
        return FSVG_OK;
    /* Two standard errors of a share near one half. */
    long points = FSVG_MIN(lround(100 / sqrt(samples)), 50);
    return fsvg_add_finding(
        inquiry, (fsvg_finding){.kind = FSVG_FINDING_FEW_SAMPLES, .function = FSVG_NONE},
        inquiry->summary->tree.total[FSVG_ROOT],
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

static fsvg_status detect_unnamed(const fsvg_inquiry *inquiry)
{
    const fsvg_summary *summary = inquiry->summary;
    class_weight unnamed = weigh_class(summary, fsvg_is_unnamed_function);
    unnamed.self += summary->tree.self[FSVG_ROOT];
    if (!fsvg_reaches(summary, unnamed.self, UNNAMED_PERCENT))
        return FSVG_OK;
    return fsvg_add_finding(
        inquiry, (fsvg_finding){.kind = FSVG_FINDING_UNNAMED, .function = unnamed.heaviest},
        unnamed.self, "Unnamed frames hold %s: profile a build that has its symbols.",
        fsvg_share_text(summary, unnamed.self).text);
}

static fsvg_status detect_idle(const fsvg_inquiry *inquiry)
{
    const fsvg_summary *summary = inquiry->summary;
    class_weight idle = weigh_class(summary, fsvg_is_idle_function);
    if (!fsvg_reaches(summary, idle.self, IDLE_PERCENT))
        return FSVG_OK;
    const char *name;
    FSVG_TRY(fsvg_brief_name(inquiry, idle.heaviest, &name));
    return fsvg_add_finding(
        inquiry, (fsvg_finding){.kind = FSVG_FINDING_IDLE, .function = idle.heaviest, .name = name},
        idle.self,
        "The program is mostly idle, with %s in waits such as %s: record under load, or leave that "
        "out with --ignore.",
        fsvg_share_text(summary, idle.self).text, name);
}

/* Marks the functions that start some stacks and are called in others; `any` says if there are. */
static fsvg_status find_false_roots(const fsvg_inquiry *inquiry, bool *is_false, bool *any)
{
    const fsvg_tree *tree = &inquiry->summary->tree;
    const fsvg_functions *functions = &inquiry->summary->functions;
    bool has_groups = false, has_recursion = memchr(functions->is_nested, true, tree->count);
    for (size_t frame = 0; frame < tree->frames->list.len; frame++)
        has_groups |= tree->frames->list.items[frame].kind == FSVG_FRAME_GROUP;
    int64_t *as_root;
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, as_root, functions->len));
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t parent = tree->parent[node];
        bool starts = parent == FSVG_ROOT ||
                      (has_groups && functions->by_frame[tree->frame[parent]] == FSVG_NONE);
        if (!starts && !(has_recursion && functions->is_nested[node]))
            continue;
        uint32_t function = functions->by_frame[tree->frame[node]];
        if (function != FSVG_NONE && functions->is_nested[node])
            is_false[function] = true;
        else if (function != FSVG_NONE)
            as_root[function] += tree->total[node];
    }
    for (size_t i = 0; i < functions->len; i++) {
        const fsvg_function *function = &functions->items[i];
        is_false[i] = as_root[i] > 0 && (is_false[i] || as_root[i] < function->cost.total) &&
                      !fsvg_is_placeholder_name(function->name) &&
                      !fsvg_is_listed("(anonymous* <main>* <module>* ", function->name);
        *any |= is_false[i];
    }
    return FSVG_OK;
}

typedef struct path {
    uint32_t depth, root; /* in functions, and the first of them */
} path;

/* A profiler that stops at a depth leaves stacks of about that depth whose first function is known
 * to have callers. */
static fsvg_status weigh_rootless(const fsvg_inquiry *inquiry, int64_t *weight)
{
    const fsvg_tree *tree = &inquiry->summary->tree;
    const uint32_t *function_of = inquiry->summary->functions.by_frame;
    bool *is_false_root, any = false;
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, is_false_root, inquiry->summary->functions.len));
    FSVG_TRY(find_false_roots(inquiry, is_false_root, &any));
    if (!any)
        return FSVG_OK;
    path *paths;
    uint32_t deepest = 0;
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, paths, tree->count));
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t function = function_of[tree->frame[node]];
        paths[node] = paths[tree->parent[node]];
        if (function != FSVG_NONE && paths[node].depth++ == 0)
            paths[node].root = function;
        if (tree->self[node] > 0)
            deepest = FSVG_MAX(deepest, paths[node].depth);
    }
    for (size_t node = 1; node < tree->count && deepest >= SHALLOWEST_LIMIT; node++)
        if (paths[node].depth >= deepest - deepest / 4 && is_false_root[paths[node].root])
            *weight += tree->self[node];
    return FSVG_OK;
}

static fsvg_status detect_truncated(const fsvg_inquiry *inquiry, double samples)
{
    const fsvg_summary *summary = inquiry->summary;
    int64_t weight = 0, total = summary->tree.total[FSVG_ROOT];
    double reported = samples > 0 ? (double)summary->profile->truncated_samples / samples : 0;
    if (reported >= 1)
        weight = total;
    else if (reported > 0)
        weight = (int64_t)round(reported * (double)total);
    else
        FSVG_TRY(weigh_rootless(inquiry, &weight));
    for (size_t i = 0; i < summary->functions.len; i++)
        if (fsvg_is_listed("[truncated] (truncated) <truncated> runtime._Truncated ",
                           summary->functions.items[i].name))
            weight = FSVG_MAX(weight, summary->functions.items[i].cost.total);
    if (!fsvg_reaches(summary, weight, TRUNCATED_PERCENT))
        return FSVG_OK;
    return fsvg_add_finding(
        inquiry, (fsvg_finding){.kind = FSVG_FINDING_TRUNCATED, .function = FSVG_NONE}, weight,
        "Truncated stacks, which have lost their outer callers, hold %s: raise the profiler's "
        "stack depth.",
        fsvg_share_text(summary, weight).text);
}

fsvg_status fsvg_detect_doubts(const fsvg_inquiry *inquiry)
{
    double samples = count_samples(inquiry->summary);
    FSVG_TRY(detect_few_samples(inquiry, samples));
    FSVG_TRY(detect_unnamed(inquiry));
    FSVG_TRY(detect_truncated(inquiry, samples));
    return detect_idle(inquiry);
}
