/* A caller is known by the byte before its return address. That byte is part of the call, so it has
 * the call's line, and its function even where the call never returns. */
#include "read/profile/perf/data/stacks.h"

#include "read/profile/perf/places.h"

enum {
    MOST_SIGNALS = 64,
    SMALLEST_FRAME = 8,
};

static const fsvg_perf_space *space_of(const fsvg_perf_view *view, uint64_t context)
{
    return context == FSVG_PERF_KERNEL_CONTEXT ? view->kernel
           : context == FSVG_PERF_USER_CONTEXT ? view->user
                                               : view->guest;
}

static fsvg_status follow_chain(fsvg_perf_sites *sites, const fsvg_perf_view *view,
                                const fsvg_perf_raw_sample *raw, uint32_t *places,
                                fsvg_perf_sample *sample)
{
    const fsvg_perf_space *space = space_of(view, raw->context);
    size_t depth = 0;
    bool is_caller = false;
    for (size_t i = 0; i < raw->depth; i++) {
        uint64_t address = raw->chain[i];
        if (address == FSVG_PERF_DEFERRED_CONTEXT) {
            sample->cookie = i + 1 < raw->depth ? raw->chain[i + 1] : 0;
            break;
        }
        if (address >= FSVG_PERF_FIRST_CONTEXT) {
            space = space_of(view, address);
            is_caller = false;
            continue;
        }
        uint32_t site;
        FSVG_TRY(fsvg_perf_find_site(sites, space, address - (is_caller && address > 0), &site));
        places[depth++] = FSVG_PERF_FIRST_PLACE + site;
        is_caller = true;
    }
    sample->depth = depth;
    return FSVG_OK;
}

static fsvg_status unwind(fsvg_perf_sites *sites, const fsvg_perf_space *space,
                          const fsvg_perf_user_stack *user, uint32_t *places, size_t room,
                          fsvg_perf_sample *sample)
{
    fsvg_registers registers = user->registers;
    fsvg_unwound step = FSVG_UNWOUND_INTERRUPTED;
    for (size_t i = 0; i < room && step <= FSVG_UNWOUND_INTERRUPTED; i++) {
        uint64_t address = registers.value[FSVG_REGISTER_IP];
        uint32_t site;
        FSVG_TRY(fsvg_perf_find_site(sites, space, address - (step == FSVG_UNWOUND_CALLER), &site));
        if (i > 0 && sites->list.items[site].module == FSVG_PERF_NO_MODULE)
            break; /* what passed for a return address was none */
        const fsvg_unwind_rule *rule;
        FSVG_TRY(fsvg_perf_rule_at(sites, site, &rule));
        step = fsvg_unwind_step(rule, &user->copy, &registers);
        /* A signal's handler returns to the very start of a function that never called it. */
        if (step == FSVG_UNWOUND_INTERRUPTED)
            FSVG_TRY(fsvg_perf_find_site(sites, space, address, &site));
        places[sample->depth++] = FSVG_PERF_FIRST_PLACE + site;
    }
    sample->is_truncated = step != FSVG_UNWOUND_OUTERMOST;
    if (sample->is_truncated)
        places[sample->depth++] = FSVG_PERF_FIRST_PLACE + FSVG_PERF_TRUNCATED_SITE;
    return FSVG_OK;
}

/* The limit is a setting of the kernel's that no recording holds, so a longer chain disproves it.
 */
static void mark_if_at_limit(fsvg_perf_sites *sites, uint32_t limit, uint32_t *places,
                             fsvg_perf_sample *sample)
{
    sites->exceeds_limit |= sample->depth > limit;
    sample->is_truncated = sample->depth == limit && !sites->exceeds_limit;
    if (sample->is_truncated)
        places[sample->depth++] = FSVG_PERF_FIRST_PLACE + FSVG_PERF_LIMIT_SITE;
}

fsvg_status fsvg_perf_walk_stack(fsvg_perf_sites *sites, const fsvg_perf_view *view,
                                 const fsvg_perf_raw_sample *raw, fsvg_arena *arena,
                                 fsvg_ids *places, fsvg_perf_sample *sample)
{
    size_t room = raw->user ? raw->user->copy.bytes.len / SMALLEST_FRAME + MOST_SIGNALS : 0;
    FSVG_TRY(FSVG_RESERVE(arena, *places, places->len + raw->depth + room + 1));
    uint32_t *added = places->items + places->len;
    sample->cookie = raw->cookie;
    FSVG_TRY(follow_chain(sites, view, raw, added, sample));
    if (raw->user)
        FSVG_TRY(unwind(sites, view->user, raw->user, added, room, sample));
    else if (raw->count_count > 0)
        mark_if_at_limit(sites, raw->counts[0].attr->most_frames, added, sample);
    places->len += sample->depth;
    return FSVG_OK;
}
