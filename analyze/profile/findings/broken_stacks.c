/* Stacks that have lost callers: the outer ones to a limit on depth, or nearly all of them to code
 * that keeps no frame pointer. */
#include "analyze/profile/findings/detectors.h"

#include "model/names/name.h"

#include <math.h>

enum {
    TRUNCATED_PERCENT = 10,
    SHALLOWEST_LIMIT = 30, /* frames; profilers that stop sooner say so themselves */
    LOST_PERCENT = 20,
};

static bool is_entry_point(const fsvg_function *function)
{
    return fsvg_is_known(&fsvg_known_entry_points, fsvg_parse_name(function->name).symbol);
}

/* Marks the functions that start some stacks and are called in others; `any` says if there are. */
static fsvg_status find_false_roots(const fsvg_finder *finder, bool *is_false, bool *any)
{
    const fsvg_tree *tree = &finder->summary->tree;
    const fsvg_functions *functions = &finder->summary->functions;
    bool has_groups = false, has_recursion = memchr(functions->is_nested, true, tree->count);
    for (size_t frame = 0; frame < tree->frames->list.len; frame++)
        has_groups |= tree->frames->list.items[frame].kind == FSVG_FRAME_GROUP;
    int64_t *as_root;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, as_root, functions->len));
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
                      !fsvg_is_placeholder_name(function->name) && !is_entry_point(function);
        *any |= is_false[i];
    }
    return FSVG_OK;
}

typedef struct path {
    uint32_t depth, root; /* in functions, and the first of them */
} path;

/* A profiler that stops at a depth leaves stacks of about that depth whose first function is known
 * to have callers. */
static fsvg_status weigh_rootless(const fsvg_finder *finder, int64_t *weight)
{
    const fsvg_tree *tree = &finder->summary->tree;
    const uint32_t *function_of = finder->summary->functions.by_frame;
    bool *is_false_root, any = false;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, is_false_root, finder->summary->functions.len));
    FSVG_TRY(find_false_roots(finder, is_false_root, &any));
    if (!any)
        return FSVG_OK;
    path *paths;
    uint32_t deepest = 0;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, paths, tree->count));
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

static fsvg_status detect_truncated(const fsvg_finder *finder, double samples)
{
    const fsvg_summary *summary = finder->summary;
    int64_t weight = 0, total = summary->tree.total[FSVG_ROOT];
    double reported = samples > 0 ? (double)summary->profile->truncated_samples / samples : 0;
    if (reported >= 1)
        weight = total;
    else if (reported > 0)
        weight = (int64_t)round(reported * (double)total);
    else
        FSVG_TRY(weigh_rootless(finder, &weight));
    for (size_t i = 0; i < summary->functions.len; i++)
        if (fsvg_is_known(&fsvg_known_truncation_marks, summary->functions.items[i].name))
            weight = FSVG_MAX(weight, summary->functions.items[i].cost.total);
    if (!fsvg_reaches(summary, weight, TRUNCATED_PERCENT))
        return FSVG_OK;
    return fsvg_add_finding(
        finder, (fsvg_finding){.kind = FSVG_FINDING_TRUNCATED, .function = FSVG_NONE}, weight,
        "Truncated stacks, which have lost their outer callers, hold %s: raise the profiler's "
        "stack depth.",
        fsvg_share_text(summary, weight).text);
}

typedef enum frame_role {
    IGNORED, /* a thread, or the kernel, which has an unwinder of its own */
    ENTRY,
    GARBAGE, /* an address in no file, which is what following a false frame pointer gives */
    NATIVE,
    OTHER,
} frame_role;

static frame_role role_of(const fsvg_summary *summary, const fsvg_function *function)
{
    fsvg_frame_text text = fsvg_frame_describe(summary->tree.frames, function->frame);
    if (fsvg_function_owner(summary, function).origin == FSVG_ORIGIN_KERNEL)
        return IGNORED;
    if (is_entry_point(function) || fsvg_is_known(&fsvg_known_truncation_marks, function->name))
        return ENTRY;
    if (fsvg_str_is(function->name, "[unknown]") && !fsvg_str_has(text.module, "/"))
        return GARBAGE;
    return fsvg_str_has(text.module, "/") ? NATIVE : OTHER;
}

/* The frames of a stack that are not the kernel's. */
typedef struct user_stack {
    uint8_t functions; /* counted up to 3 */
    bool has_entry, has_garbage, ends_in_native;
} user_stack;

/* A native function alone, or one or two over garbage. Folded stacks count their thread as one. */
static bool has_lost_callers(user_stack stack)
{
    if (stack.has_entry || stack.functions == 0)
        return false;
    return stack.has_garbage ? stack.functions <= 2 : stack.functions == 1 && stack.ends_in_native;
}

static fsvg_status detect_lost_callers(const fsvg_finder *finder)
{
    const fsvg_summary *summary = finder->summary;
    const fsvg_tree *tree = &summary->tree;
    uint8_t *roles;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, roles, summary->functions.len));
    for (size_t i = 0; i < summary->functions.len; i++)
        roles[i] = (uint8_t)role_of(summary, &summary->functions.items[i]);
    if (!memchr(roles, NATIVE, summary->functions.len) &&
        !memchr(roles, GARBAGE, summary->functions.len))
        return FSVG_OK;

    user_stack *stacks;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, stacks, tree->count));
    int64_t weight = 0;
    bool has_calls = false; /* or else no stacks were recorded at all */
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t function = fsvg_function_at(summary, node), parent = tree->parent[node];
        frame_role role = function == FSVG_NONE ? IGNORED : (frame_role)roles[function];
        user_stack *stack = &stacks[node];
        *stack = stacks[parent];
        stack->has_entry |= role == ENTRY;
        stack->has_garbage |= role == GARBAGE;
        /* Debug information gives the caller of inlined code, whether or not the stack was walked.
         */
        bool is_inlined =
            stack->ends_in_native && tree->frames->list.items[tree->frame[node]].was_inlined;
        if ((role == NATIVE || role == OTHER) && !is_inlined) {
            stack->functions = (uint8_t)FSVG_MIN(stack->functions + 1, 3);
            stack->ends_in_native = role == NATIVE;
        }
        has_calls |=
            function != FSVG_NONE && !is_inlined && fsvg_function_at(summary, parent) != FSVG_NONE;
        weight += has_lost_callers(*stack) ? tree->self[node] : 0;
    }
    if (!has_calls || !fsvg_reaches(summary, weight, LOST_PERCENT))
        return FSVG_OK;
    return fsvg_add_finding(
        finder, (fsvg_finding){.kind = FSVG_FINDING_LOST_CALLERS, .function = FSVG_NONE}, weight,
        "Stacks that have lost their callers hold %s, so totals are too low: record with "
        "--call-graph dwarf, or build with -fno-omit-frame-pointer.",
        fsvg_share_text(summary, weight).text);
}

fsvg_status fsvg_detect_broken_stacks(const fsvg_finder *finder, double samples)
{
    FSVG_TRY(detect_truncated(finder, samples));
    return detect_lost_callers(finder);
}
