/* Selecting by the names of frames, and turning stacks round. */
#include "analyze/profile/select/steps.h"

#include "analyze/profile/match.h"
#include "analyze/profile/owners.h"
#include "model/rewrite.h"

/* The frames that some sample still passes through. */
static fsvg_status list_names_in_use(const fsvg_selector *selector, fsvg_strs *names)
{
    const fsvg_profile *profile = selector->profile;
    bool *stack_seen, *frame_seen;
    FSVG_TRY(FSVG_ALLOC(selector->scratch, stack_seen, profile->stacks.parent.len));
    FSVG_TRY(FSVG_ALLOC(selector->scratch, frame_seen, profile->frames.list.len));
    for (size_t i = 0; i < profile->samples.len; i++)
        for (uint32_t stack = profile->samples.items[i].stack; !stack_seen[stack];
             stack = profile->stacks.parent.items[stack])
            stack_seen[stack] = frame_seen[profile->stacks.frame.items[stack]] = true;
    for (uint32_t frame = 1; frame < profile->frames.list.len; frame++)
        if (frame_seen[frame])
            FSVG_TRY(FSVG_PUSH(selector->scratch, *names,
                               fsvg_name_unmarked(fsvg_frame_name(&profile->frames, frame))));
    return FSVG_OK;
}

static bool any(const bool *flags, size_t count)
{
    return count > 0 && memchr(flags, true, count) != NULL;
}

/* An error where nothing would be left, and otherwise a warning. */
static fsvg_status report_no_match(const fsvg_selector *selector, const char *option,
                                   const char *wanted, bool is_fatal)
{
    fsvg_strs names = {0};
    fsvg_str suggestion;
    FSVG_TRY(list_names_in_use(selector, &names));
    FSVG_TRY(
        fsvg_suggest(fsvg_str_of(wanted), names.items, names.len, selector->scratch, &suggestion));
    const char *advice = suggestion.len ? suggestion.ptr : "; --format text lists them";
    if (is_fatal)
        return fsvg_fail(selector->err, FSVG_ERR_USAGE, "%s \"%s\" matches no function%s", option,
                         wanted, advice);
    fsvg_warn(selector->warnings, "%s \"%s\" matches no function%s", option, wanted, advice);
    return FSVG_OK;
}

static fsvg_status match(const fsvg_selector *selector, const char *option, const char *pattern,
                         bool **matches)
{
    return fsvg_match_frames(&selector->profile->frames, option, pattern, selector->scratch,
                             matches, selector->err);
}

fsvg_status fsvg_check_app(const fsvg_selector *selector)
{
    const fsvg_frames *frames = &selector->profile->frames;
    const char *app = selector->selection->app;
    bool *matches;
    FSVG_TRY(match(selector, "--app", app, &matches));
    if (any(matches, frames->list.len))
        return FSVG_OK;
    fsvg_owners owners; /* it may yet match a file, a library or a package */
    FSVG_TRY(fsvg_find_owners(frames, app, selector->scratch, &owners, selector->err));
    for (size_t frame = 1; frame < frames->list.len; frame++)
        if (owners.by_frame[frame].origin == FSVG_ORIGIN_APPLICATION)
            return FSVG_OK;
    return report_no_match(selector, "--app", app, false);
}

static fsvg_status keep_stacks(const fsvg_selector *selector, const char *option,
                               const char *pattern, bool with_match)
{
    fsvg_profile *profile = selector->profile;
    bool *matches, *has_match, *keep;
    FSVG_TRY(match(selector, option, pattern, &matches));
    if (!any(matches, profile->frames.list.len))
        return report_no_match(selector, option, pattern, with_match);

    const uint32_t *parent = profile->stacks.parent.items, *frame = profile->stacks.frame.items;
    size_t count = profile->stacks.parent.len;
    FSVG_TRY(FSVG_ALLOC(selector->scratch, has_match, count));
    for (size_t stack = 1; stack < count; stack++)
        has_match[stack] = has_match[parent[stack]] | matches[frame[stack]];
    FSVG_TRY(FSVG_ALLOC(selector->scratch, keep, profile->samples.len));
    for (size_t i = 0; i < profile->samples.len; i++)
        keep[i] = has_match[profile->samples.items[i].stack] == with_match;
    return fsvg_keep_samples(profile, keep, selector->scratch);
}

fsvg_status fsvg_select_focus(const fsvg_selector *selector, const char *pattern)
{
    return keep_stacks(selector, "--focus", pattern, true);
}

fsvg_status fsvg_select_sandwich(const fsvg_selector *selector, const char *pattern)
{
    return keep_stacks(selector, "--sandwich", pattern, true);
}

fsvg_status fsvg_select_ignore(const fsvg_selector *selector, const char *pattern)
{
    return keep_stacks(selector, "--ignore", pattern, false);
}

fsvg_status fsvg_select_hide(const fsvg_selector *selector, const char *pattern)
{
    size_t count = selector->profile->frames.list.len;
    bool *matches;
    uint32_t *frames;
    FSVG_TRY(match(selector, "--hide", pattern, &matches));
    if (!any(matches, count))
        return report_no_match(selector, "--hide", pattern, false);
    FSVG_TRY(FSVG_ALLOC(selector->scratch, frames, count));
    for (uint32_t frame = 0; frame < count; frame++)
        frames[frame] = matches[frame] ? FSVG_NONE : frame;
    return fsvg_replace_frames(selector->profile, frames, selector->scratch);
}

static fsvg_status find_bases(const fsvg_selector *selector, bool *is_base)
{
    const fsvg_frames *frames = &selector->profile->frames;
    const fsvg_strs *bases = &selector->selection->base;
    for (size_t i = 0; i < bases->len; i++) {
        bool found = false;
        for (uint32_t frame = 1; frame < frames->list.len; frame++) {
            fsvg_str name = fsvg_frame_name(frames, frame);
            if (fsvg_str_equal(name, bases->items[i]) ||
                fsvg_str_equal(fsvg_name_unmarked(name), bases->items[i]))
                is_base[frame] = found = true;
        }
        if (!found)
            FSVG_TRY(report_no_match(selector, "--base", bases->items[i].ptr, bases->len == 1));
    }
    return FSVG_OK;
}

fsvg_status fsvg_select_base(const fsvg_selector *selector)
{
    bool *is_base;
    fsvg_rewrite to;
    FSVG_TRY(FSVG_ALLOC(selector->scratch, is_base, selector->profile->frames.list.len));
    FSVG_TRY(find_bases(selector, is_base));
    FSVG_TRY(fsvg_rewrite_begin(selector->profile, selector->scratch, &to));
    to.moved[FSVG_ROOT] = FSVG_NONE;
    for (size_t old = 1; old < to.old.parent.len; old++) {
        uint32_t frame = to.old.frame.items[old];
        to.moved[old] = is_base[frame] ? FSVG_ROOT : to.moved[to.old.parent.items[old]];
        if (to.is_used[old] && to.moved[old] != FSVG_NONE)
            FSVG_TRY(fsvg_profile_push(to.profile, frame, &to.moved[old]));
    }
    return fsvg_rewrite_end(&to, selector->scratch);
}

fsvg_status fsvg_reverse_stacks(const fsvg_selector *selector)
{
    fsvg_rewrite to;
    FSVG_TRY(fsvg_rewrite_begin(selector->profile, selector->scratch, &to));
    for (size_t i = 0; i < to.profile->samples.len; i++) {
        uint32_t leaf = to.profile->samples.items[i].stack;
        if (to.moved[leaf] != FSVG_ROOT)
            continue;
        for (uint32_t old = leaf; old != FSVG_ROOT; old = to.old.parent.items[old])
            FSVG_TRY(fsvg_profile_push(to.profile, to.old.frame.items[old], &to.moved[leaf]));
    }
    FSVG_TRY(fsvg_rewrite_end(&to, selector->scratch));
    return fsvg_reverse_lines(selector->profile, selector->scratch);
}
