/* Frames that are only a name, classified by what calls them. The kernel and the likes of libc and
 * zlib call no code but their own, outside the few functions that start threads or take callbacks.
 */
#include "analyze/profile/owners/classify.h"

typedef enum role {
    UNINFORMATIVE,
    UNCLAIMED, /* may be anyone's */
    CLOSED,    /* what it calls has the same owner */
    OUTSIDE,   /* never runs under a closed frame, so a stack where it does proves nothing */
} role;

static role role_of(const fsvg_frame_text *text, const fsvg_attribution *found)
{
    fsvg_str name = fsvg_name_unmarked(text->name);
    if (found->origin == FSVG_ORIGIN_NONE)
        return UNINFORMATIVE;
    if (found->origin == FSVG_ORIGIN_KERNEL)
        return fsvg_is_known(&fsvg_known_kernel_entries, name) ? UNINFORMATIVE : CLOSED;
    if (found->origin != FSVG_ORIGIN_APPLICATION) {
        if (fsvg_is_placeholder_name(name)) /* a bare address in libc may be a gateway */
            return UNINFORMATIVE;
        return fsvg_is_known(&fsvg_known_closed_packages, found->package) &&
                       !fsvg_is_known(&fsvg_known_gateways, name)
                   ? CLOSED
                   : OUTSIDE;
    }
    bool is_only_a_name = found->is_guess && found->language == FSVG_LANGUAGE_OTHER &&
                          text->file.len == 0 && !fsvg_str_has(text->module, "/");
    return is_only_a_name && !fsvg_str_is(name, "main") ? UNCLAIMED : OUTSIDE;
}

/* An order that does not depend on which stack came first. */
static bool has_better_claim(const fsvg_attribution *claim, const fsvg_attribution *held)
{
    if (claim->origin != held->origin)
        return claim->origin > held->origin;
    return fsvg_str_compare(claim->package, held->package) < 0;
}

static fsvg_status hand_down(const fsvg_stacks *stacks, const uint8_t *roles, fsvg_arena *scratch,
                             fsvg_attribution *attributions)
{
    const uint32_t *parent = stacks->parent.items, *frame = stacks->frame.items;
    bool *leads_outside;
    uint32_t *claimant; /* by stack: the closed frame that its last frame runs under, or 0 */
    FSVG_TRY(FSVG_ALLOC(scratch, leads_outside, stacks->parent.len));
    FSVG_TRY(FSVG_ALLOC(scratch, claimant, stacks->parent.len));
    for (size_t stack = stacks->parent.len; stack-- > 1;)
        leads_outside[parent[stack]] |= leads_outside[stack] | (roles[frame[stack]] == OUTSIDE);
    for (size_t stack = 1; stack < stacks->parent.len; stack++) {
        uint32_t above = claimant[parent[stack]];
        if (roles[frame[stack]] == CLOSED) {
            /* Many of the kernel's functions have the names of libc's. */
            bool is_in_kernel = attributions[above].origin == FSVG_ORIGIN_KERNEL;
            claimant[stack] = is_in_kernel ? above : frame[stack];
        } else if (roles[frame[stack]] == UNCLAIMED && above != 0 && !leads_outside[stack]) {
            claimant[stack] = above;
            if (has_better_claim(&attributions[above], &attributions[frame[stack]]))
                attributions[frame[stack]] = attributions[above];
        }
    }
    return FSVG_OK;
}

fsvg_status fsvg_classify_by_callers(const fsvg_frames *frames, const fsvg_stacks *stacks,
                                     fsvg_arena *scratch, fsvg_attribution *attributions)
{
    uint8_t *roles;
    FSVG_TRY(FSVG_ALLOC(scratch, roles, frames->list.len));
    for (uint32_t frame = 1; frame < frames->list.len; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(frames, frame);
        roles[frame] = (uint8_t)role_of(&text, &attributions[frame]);
    }
    if (!memchr(roles, CLOSED, frames->list.len) || !memchr(roles, UNCLAIMED, frames->list.len))
        return FSVG_OK;
    return hand_down(stacks, roles, scratch, attributions);
}
