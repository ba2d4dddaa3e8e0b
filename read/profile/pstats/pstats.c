/* Python's cProfile data. It holds calls, not stacks, so the tree is an estimate. */
#include "read/profile/pstats/pstats.h"

#include "base/sort.h"
#include "read/formats.h"

#include <inttypes.h>

enum {
    FRAME_BUDGET = 4000000,
};

static fsvg_frame_text text_of(const fsvg_pstats_function *function)
{
    bool is_built_in = fsvg_str_is(function->file, "~");
    return (fsvg_frame_text){.name = function->name,
                             .file = is_built_in ? FSVG_STR("") : function->file,
                             .line = function->line};
}

/* cProfile does not name a method's class, so a file can have many an `__init__`. Only those get
 * their line as a part of their name, since lines move from one version to the next. */
static fsvg_status add_frames(fsvg_reader *reader, fsvg_pstats *stats)
{
    fsvg_arena *arena = &reader->scratch;
    fsvg_pstats_function *functions = stats->functions.items;
    fsvg_map first_by_name = {0};
    bool *has_namesake;
    FSVG_TRY(FSVG_ALLOC(arena, has_namesake, stats->functions.len));
    for (uint32_t i = 0; i < stats->functions.len; i++) {
        uint32_t first = i;
        FSVG_TRY(fsvg_map_claim(arena, &first_by_name, functions[i].name_key, &first));
        has_namesake[first] = has_namesake[i] = first != i;
    }
    for (uint32_t i = 0; i < stats->functions.len; i++) {
        fsvg_frame_text text = text_of(&functions[i]);
        if (has_namesake[i] && !reader->options->lines)
            FSVG_TRY(fsvg_arena_print(arena, &text.name, "%.*s:%" PRIu32, FSVG_SPREAD(text.name),
                                      text.line));
        FSVG_TRY(fsvg_reader_frame(reader, &text, &functions[i].at.frame));
    }
    return FSVG_OK;
}

static int by_caller_then_time(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_pstats_call *calls = context;
    return calls[a].caller != calls[b].caller ? FSVG_COMPARE(calls[a].caller, calls[b].caller)
                                              : FSVG_COMPARE(calls[b].total, calls[a].total);
}

static fsvg_status index_by_caller(fsvg_arena *arena, fsvg_pstats *stats)
{
    FSVG_TRY(FSVG_ALLOC(arena, stats->by_caller, stats->calls.len));
    FSVG_TRY(FSVG_ALLOC(arena, stats->first_made, stats->functions.len + 1));
    for (uint32_t i = 0; i < stats->calls.len; i++) {
        stats->by_caller[i] = i;
        stats->first_made[stats->calls.items[i].caller + 1]++;
    }
    for (size_t i = 0; i < stats->functions.len; i++)
        stats->first_made[i + 1] += stats->first_made[i];
    return fsvg_sort_ids(stats->by_caller, stats->calls.len, by_caller_then_time,
                         stats->calls.items);
}

static fsvg_status record_times(fsvg_reader *reader, fsvg_pstats *stats)
{
    uint32_t metric;
    fsvg_pstats_graph flat;
    FSVG_TRY(fsvg_reader_metric(reader, "time", FSVG_UNIT_NANOSECONDS,
                                fsvg_exact(FSVG_RESOURCE_WALL), &metric));
    FSVG_TRY(fsvg_pstats_flatten(&reader->scratch, stats, &flat));
    fsvg_call_graph graph = {.function_count = flat.function_count,
                             .sites = flat.sites.items,
                             .site_count = flat.sites.len,
                             .costs = &flat.costs};
    FSVG_TRY(fsvg_estimate_stacks(reader, &graph, metric, FSVG_NO_LABELS, FRAME_BUDGET));
    if (flat.is_short)
        FSVG_TRY(fsvg_reader_caveat(reader, "The profile has too much recursion to draw it all, so "
                                            "some functions show less than their total."));
    if (stats->has_untimed_calls)
        return fsvg_reader_caveat(
            reader, "The profile module does not time calls: own times are exact, but the tree and "
                    "the totals are an estimate. Record with cProfile.");
    return fsvg_profile_note(
        reader->profile,
        "cProfile records calls, not stacks, so the tree is an estimate from who called whom.");
}

/* Sets `stacks`, by function, to the shortest way to it from a function that nothing calls. */
static fsvg_status find_shortest_stacks(fsvg_reader *reader, const fsvg_pstats *stats,
                                        uint32_t *stacks)
{
    const fsvg_pstats_function *functions = stats->functions.items;
    fsvg_ids queue = {0};
    size_t done = 0;
    for (size_t turn = 0; turn < 2 * stats->functions.len; turn++) {
        bool is_leftover = turn >= stats->functions.len;
        uint32_t start = (uint32_t)(turn % stats->functions.len);
        while (is_leftover && done < queue.len) {
            uint32_t id = queue.items[done++];
            for (size_t i = stats->first_made[id]; i < stats->first_made[id + 1]; i++) {
                uint32_t callee = stats->calls.items[stats->by_caller[i]].callee;
                if (stacks[callee] != FSVG_ROOT)
                    continue;
                stacks[callee] = stacks[id];
                FSVG_TRY(fsvg_profile_push(reader->profile, functions[callee].at.frame,
                                           &stacks[callee]));
                FSVG_TRY(FSVG_PUSH(&reader->scratch, queue, callee));
            }
        }
        if (stacks[start] == FSVG_ROOT && (is_leftover || functions[start].is_root)) {
            FSVG_TRY(fsvg_profile_push(reader->profile, functions[start].at.frame, &stacks[start]));
            FSVG_TRY(FSVG_PUSH(&reader->scratch, queue, start));
        }
    }
    return FSVG_OK;
}

static fsvg_status record_count(fsvg_reader *reader, uint32_t metric, uint32_t stack, int64_t count)
{
    if (count == 0)
        return FSVG_OK;
    return fsvg_profile_record(reader->profile, (fsvg_sample){.stack = stack}, FSVG_NO_TIME,
                               &(fsvg_weight){metric, {count, 0}}, 1);
}

/* A function's calls are its own weight, under the callers that made them. */
static fsvg_status record_calls(fsvg_reader *reader, const fsvg_pstats *stats)
{
    fsvg_meaning counted = fsvg_exact(FSVG_RESOURCE_UNKNOWN);
    uint32_t all, primitive, *stacks;
    FSVG_TRY(fsvg_reader_metric(reader, "calls", "calls", counted, &all));
    FSVG_TRY(fsvg_reader_metric(reader, "primitive-calls", "calls", counted, &primitive));
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, stacks, stats->functions.len));
    FSVG_TRY(find_shortest_stacks(reader, stats, stacks));
    for (size_t id = 0; id < stats->functions.len; id++) {
        const fsvg_pstats_function *function = &stats->functions.items[id];
        int64_t left = function->calls;
        for (size_t i = 0; i < function->call_count; i++) {
            const fsvg_pstats_call *call = &stats->calls.items[function->first_call + i];
            uint32_t stack = stacks[call->caller];
            int64_t count = FSVG_MIN(call->count, left);
            FSVG_TRY(fsvg_profile_push(reader->profile, function->at.frame, &stack));
            FSVG_TRY(record_count(reader, all, stack, count));
            left -= count;
        }
        FSVG_TRY(record_count(reader, all, stacks[id], left));
        FSVG_TRY(record_count(reader, primitive, stacks[id], function->primitive_calls));
    }
    return FSVG_OK;
}

static fsvg_status read_pstats(fsvg_reader *reader)
{
    fsvg_pstats stats = {0};
    FSVG_TRY(fsvg_pstats_parse(reader, &stats));
    if (!stats.has_untimed_calls)
        FSVG_TRY(fsvg_pstats_add_unsaved(reader, &stats));
    FSVG_TRY(add_frames(reader, &stats));
    FSVG_TRY(index_by_caller(&reader->scratch, &stats));
    FSVG_TRY(record_times(reader, &stats));
    return record_calls(reader, &stats);
}

const fsvg_format fsvg_format_pstats = {
    .name = "pstats",
    .summary = "Python's cProfile data: python -m cProfile -o app.prof",
    .sniff = fsvg_pstats_sniff,
    .read = read_pstats,
};
