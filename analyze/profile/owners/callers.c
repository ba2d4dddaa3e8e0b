/* Frames that are only a name, judged by what calls them. The kernel and the likes of libc and zlib
 * call no code but their own, outside the few functions that start threads or take callbacks. */
#include "analyze/profile/owners/clues.h"

static const char closed_packages[] = "libc libm libz libzstd liblz4 ";

static const char gateways[] =
    "_start __libc_start* start_thread clone clone3 __clone* __GI___clone* qsort* __GI___qsort* "
    "msort_* bsearch __pthread_once* pthread_once* __restore_rt __run_exit_handlers exit __GI_exit "
    "__cxa_* __nptl_* __call_tls_dtors __start_context _dl_* call_init* ";

/* In reversed stacks, these seem to call the code that they interrupted. */
static const char kernel_entries[] =
    "entry_* asm_* el0t_* ret_from_* system_call* tracesys page_fault apic_timer_interrupt ";

typedef enum role {
    UNINFORMATIVE,
    UNCLAIMED, /* may be anyone's */
    CLOSED,    /* what it calls has the same owner */
    OUTSIDE,   /* never runs under a closed frame, so a stack where it does proves nothing */
} role;

static role role_of(const fsvg_frame_text *text, const fsvg_verdict *verdict)
{
    fsvg_str name = fsvg_name_unmarked(text->name);
    if (verdict->origin == FSVG_ORIGIN_NONE)
        return UNINFORMATIVE;
    if (verdict->origin == FSVG_ORIGIN_KERNEL)
        return fsvg_is_listed(kernel_entries, name) ? UNINFORMATIVE : CLOSED;
    if (verdict->origin != FSVG_ORIGIN_APPLICATION) {
        if (fsvg_is_placeholder_name(name)) /* a bare address in libc may be a gateway */
            return UNINFORMATIVE;
        return fsvg_is_listed(closed_packages, verdict->package) && !fsvg_is_listed(gateways, name)
                   ? CLOSED
                   : OUTSIDE;
    }
    bool is_only_a_name = verdict->is_guess && verdict->language == FSVG_LANGUAGE_OTHER &&
                          text->file.len == 0 && !fsvg_str_has(text->module, "/");
    return is_only_a_name && !fsvg_str_is(name, "main") ? UNCLAIMED : OUTSIDE;
}

/* An order that does not depend on which stack came first. */
static bool has_better_claim(const fsvg_verdict *claim, const fsvg_verdict *held)
{
    if (claim->origin != held->origin)
        return claim->origin > held->origin;
    return fsvg_str_compare(claim->package, held->package) < 0;
}

static fsvg_status hand_down(const fsvg_stacks *stacks, const uint8_t *roles, fsvg_arena *scratch,
                             fsvg_verdict *verdicts)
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
            bool is_in_kernel = verdicts[above].origin == FSVG_ORIGIN_KERNEL;
            claimant[stack] = is_in_kernel ? above : frame[stack];
        } else if (roles[frame[stack]] == UNCLAIMED && above != 0 && !leads_outside[stack]) {
            claimant[stack] = above;
            if (has_better_claim(&verdicts[above], &verdicts[frame[stack]]))
                verdicts[frame[stack]] = verdicts[above];
        }
    }
    return FSVG_OK;
}

fsvg_status fsvg_judge_by_callers(const fsvg_frames *frames, const fsvg_stacks *stacks,
                                  fsvg_arena *scratch, fsvg_verdict *verdicts)
{
    uint8_t *roles;
    FSVG_TRY(FSVG_ALLOC(scratch, roles, frames->list.len));
    for (uint32_t frame = 1; frame < frames->list.len; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(frames, frame);
        roles[frame] = (uint8_t)role_of(&text, &verdicts[frame]);
    }
    if (!memchr(roles, CLOSED, frames->list.len) || !memchr(roles, UNCLAIMED, frames->list.len))
        return FSVG_OK;
    return hand_down(stacks, roles, scratch, verdicts);
}
