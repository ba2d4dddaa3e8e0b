/* Of functions with one file, line and name, such as the methods that dataclasses generate or
 * nested comprehensions, cProfile saves only one. The time of the others is still in their callers'
 * totals, and the calls that they made are put down to the one that was saved. Both go to one
 * stand-in. */
#include "read/profile/pstats/pstats.h"

typedef struct balance {
    int64_t room;  /* its total, less its own time */
    int64_t made;  /* the time of its calls to other functions */
    int64_t moved; /* of that, what its namesakes made */
} balance;

static int64_t gap_of(const balance *b)
{
    return b->made < b->room - FSVG_PSTATS_ROUNDING ? b->room - b->made : 0;
}

static fsvg_status weigh(const fsvg_pstats *stats, balance *balances)
{
    for (size_t i = 0; i < stats->calls.len; i++) {
        const fsvg_pstats_call *call = &stats->calls.items[i];
        int64_t *made = &balances[call->caller].made;
        if (call->caller != call->callee && __builtin_add_overflow(*made, call->total, made))
            return FSVG_ERR_OVERFLOW;
    }
    for (size_t id = 0; id < stats->functions.len; id++) {
        const fsvg_pstats_function *function = &stats->functions.items[id];
        balance *b = &balances[id];
        b->room = FSVG_MAX(function->total - function->own, 0);
        /* The calls of a recursive function overlap, so they may well exceed its total. */
        if (!fsvg_pstats_is_recursive(function) && b->room < b->made - FSVG_PSTATS_ROUNDING)
            b->moved = b->made - b->room;
    }
    return FSVG_OK;
}

/* A function that is not recursive can only seem to call itself. */
static bool is_from_namesake(const fsvg_pstats *stats, const fsvg_pstats_call *call)
{
    return call->caller == call->callee &&
           !fsvg_pstats_is_recursive(&stats->functions.items[call->caller]);
}

/* Whether own times and what is missing are no longer than the run, give or take a little. */
static bool fits_in_run(const fsvg_pstats *stats, const balance *balances)
{
    double own = 0, missing = 0, uncalled = 0, longest = 0;
    for (size_t id = 0; id < stats->functions.len; id++) {
        const fsvg_pstats_function *function = &stats->functions.items[id];
        own += (double)function->own;
        missing += (double)(gap_of(&balances[id]) - balances[id].moved);
        uncalled += function->call_count == 0 ? (double)function->total : 0;
        if (function->is_root)
            longest = FSVG_MAX(longest, (double)function->total);
    }
    for (size_t i = 0; i < stats->calls.len; i++)
        if (is_from_namesake(stats, &stats->calls.items[i]))
            missing -= (double)stats->calls.items[i].total;
    return own + missing <= 1.05 * FSVG_MAX(FSVG_MAX(uncalled, longest), own);
}

/* Which of its calls a namesake made is not known, so each gives up the same share. */
static int64_t take_share(balance *caller, int64_t total)
{
    if (caller->moved == 0)
        return 0;
    double share = (double)caller->moved * ((double)total / (double)caller->made);
    int64_t most = FSVG_MIN(total, caller->moved);
    int64_t taken = share < (double)most ? (int64_t)(share + 0.5) : most;
    caller->made -= total;
    caller->moved -= taken;
    return taken;
}

/* Calls stay in the order of their callees, so all are listed again. */
static fsvg_status move_calls(fsvg_arena *arena, fsvg_pstats *stats, balance *balances)
{
    const fsvg_pstats_call *old = stats->calls.items;
    uint32_t unsaved = (uint32_t)stats->functions.len;
    memset(&stats->calls, 0, sizeof stats->calls);
    for (uint32_t id = 0; id < unsaved; id++) {
        fsvg_pstats_function *function = &stats->functions.items[id];
        size_t first = stats->calls.len;
        for (size_t i = 0; i < function->call_count; i++) {
            fsvg_pstats_call call = old[function->first_call + i];
            int64_t taken = is_from_namesake(stats, &call) ? call.total
                            : call.caller == id            ? 0
                                                : take_share(&balances[call.caller], call.total);
            call.total -= taken;
            if (taken > 0)
                FSVG_TRY(FSVG_PUSH(arena, stats->calls, (fsvg_pstats_call){unsaved, id, 0, taken}));
            FSVG_TRY(FSVG_PUSH(arena, stats->calls, call));
        }
        function->first_call = first;
        function->call_count = stats->calls.len - first;
    }
    return FSVG_OK;
}

fsvg_status fsvg_pstats_add_unsaved(fsvg_reader *reader, fsvg_pstats *stats)
{
    fsvg_arena *arena = &reader->scratch;
    uint32_t count = (uint32_t)stats->functions.len;
    balance *balances;
    int64_t *gaps;
    FSVG_TRY(FSVG_ALLOC(arena, balances, count));
    FSVG_TRY(FSVG_ALLOC(arena, gaps, count));
    FSVG_TRY(weigh(stats, balances));
    if (!fits_in_run(stats, balances))
        return fsvg_reader_caveat(
            reader, "The totals of this profile do not add up, as when several threads ran under "
                    "Python 3.12 or later; they are worked out from own times.");
    for (uint32_t id = 0; id < count; id++)
        gaps[id] = gap_of(&balances[id]);
    FSVG_TRY(move_calls(arena, stats, balances));

    fsvg_pstats_function unsaved = {.name = FSVG_STR("[unsaved calls]"),
                                    .name_key = UINT64_MAX,
                                    .first_call = stats->calls.len};
    for (uint32_t id = 0; id < count; id++) {
        if (gaps[id] == 0)
            continue;
        if (__builtin_add_overflow(unsaved.total, gaps[id], &unsaved.total))
            return FSVG_ERR_OVERFLOW;
        FSVG_TRY(FSVG_PUSH(arena, stats->calls, (fsvg_pstats_call){id, count, 0, gaps[id]}));
        unsaved.call_count++;
    }
    stats->ends_with_unsaved = true;
    return FSVG_PUSH(arena, stats->functions, unsaved);
}
