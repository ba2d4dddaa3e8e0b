#include "analyze/profile/selection.h"

#include "analyze/profile/clock.h"
#include "analyze/profile/select/steps.h"
#include "model/quantity.h"
#include "model/rewrite.h"

#include <math.h>

typedef struct selecting {
    fsvg_selector selector;
    fsvg_arena *arena;
    fsvg_str applied; /* the options so far, as the user would type them */
    fsvg_str quoted;  /* the same for an output, which must not name what they removed */
} selecting;

static fsvg_status append(fsvg_arena *arena, fsvg_str *list, const char *option, const char *value)
{
    return fsvg_arena_print(arena, list, "%s%s%s %s", list->ptr, list->len ? " " : "", option,
                            value);
}

static fsvg_status record(selecting *run, const char *option, const char *value, const char *quoted)
{
    FSVG_TRY(append(run->arena, &run->applied, option, value));
    return append(run->arena, &run->quoted, option, quoted);
}

/* Frees the step's working memory, and refuses to go on with nothing. */
static fsvg_status finish_step(selecting *run, fsvg_status status)
{
    fsvg_arena_free(run->selector.scratch);
    if (status == FSVG_OK && run->applied.len > 0 &&
        fsvg_shown_metric(run->selector.profile)->sum == 0)
        return fsvg_fail(run->selector.err, FSVG_ERR_USAGE, "nothing is left after %s",
                         run->applied.ptr);
    return status;
}

/* What a filter's value names. */
typedef enum naming {
    NAMES_KEPT,
    NAMES_REMOVED,
    NAMES_EITHER, /* a condition, which may be negated */
} naming;

typedef struct filter {
    const char *option;
    fsvg_status (*run)(const fsvg_selector *selector, const char *value);
    naming names;
} filter;

static fsvg_status apply(selecting *run, filter step, const char *value)
{
    if (!value)
        return FSVG_OK;
    fsvg_str quoted = fsvg_str_of(step.names == NAMES_REMOVED ? FSVG_WITHHELD : value);
    if (step.names == NAMES_EITHER)
        FSVG_TRY(fsvg_condition_quote(quoted, run->arena, &quoted));
    FSVG_TRY(record(run, step.option, value, quoted.ptr));
    return finish_step(run, step.run(&run->selector, value));
}

static fsvg_status apply_each(selecting *run, filter step, const fsvg_strs *values)
{
    for (size_t i = 0; i < values->len; i++)
        FSVG_TRY(apply(run, step, values->items[i].ptr));
    return FSVG_OK;
}

static fsvg_status fold(selecting *run, const char *kind, fsvg_status step(const fsvg_selector *))
{
    FSVG_TRY(record(run, "--fold", kind, kind));
    return finish_step(run, step(&run->selector));
}

static fsvg_status run_steps(selecting *run)
{
    const fsvg_selection *selection = run->selector.selection;
    if (selection->app)
        FSVG_TRY(finish_step(run, fsvg_check_app(&run->selector)));
    FSVG_TRY(apply(run, (filter){"--range", fsvg_select_range, NAMES_KEPT}, selection->range));
    FSVG_TRY(
        apply_each(run, (filter){"--where", fsvg_select_where, NAMES_EITHER}, &selection->where));
    FSVG_TRY(
        apply_each(run, (filter){"--focus", fsvg_select_focus, NAMES_KEPT}, &selection->focus));
    FSVG_TRY(apply_each(run, (filter){"--ignore", fsvg_select_ignore, NAMES_REMOVED},
                        &selection->ignore));
    FSVG_TRY(
        apply(run, (filter){"--sandwich", fsvg_select_sandwich, NAMES_KEPT}, selection->sandwich));
    for (size_t i = 0; i < selection->base.len; i++)
        FSVG_TRY(record(run, "--base", selection->base.items[i].ptr, selection->base.items[i].ptr));
    if (selection->base.len > 0)
        FSVG_TRY(finish_step(run, fsvg_select_base(&run->selector)));
    FSVG_TRY(
        apply_each(run, (filter){"--hide", fsvg_select_hide, NAMES_REMOVED}, &selection->hide));
    if (selection->folds & FSVG_FOLD_RECURSION)
        FSVG_TRY(fold(run, "recursion", fsvg_fold_recursion));
    if (selection->folds & FSVG_FOLD_DEPENDENCIES)
        FSVG_TRY(fold(run, "dependencies", fsvg_fold_dependencies));
    if (selection->folds & FSVG_FOLD_PASSTHROUGH)
        FSVG_TRY(fold(run, "passthrough", fsvg_fold_passthrough));
    if (selection->base.len > 0 || selection->folds)
        FSVG_TRY(finish_step(run, fsvg_fit_lines(run->selector.profile, run->selector.scratch)));
    if (selection->reverse)
        FSVG_TRY(finish_step(run, fsvg_reverse_stacks(&run->selector)));
    if (selection->group_by.len > 0)
        FSVG_TRY(finish_step(run, fsvg_group_by_labels(&run->selector)));
    return FSVG_OK;
}

typedef struct totals {
    int64_t by_side[2];
} totals;

static totals weigh_sides(const fsvg_profile *profile)
{
    const fsvg_metric *metric = fsvg_shown_metric(profile);
    totals sums = {.by_side[FSVG_AFTER] = profile->is_diff ? 0 : metric->sum};
    for (size_t i = 0; profile->is_diff && i < metric->by_sample.len; i++)
        sums.by_side[profile->samples.items[i].side] += metric->by_sample.items[i];
    return sums;
}

static fsvg_status note_what_remains(fsvg_profile *profile, fsvg_str applied, totals whole,
                                     totals left)
{
    const int64_t *was = whole.by_side, *is = left.by_side;
    if (memcmp(was, is, sizeof whole.by_side) == 0)
        return fsvg_profile_note(profile, "With %s, 100%% of the profile remains.", applied.ptr);
    fsvg_short_text share = fsvg_percent_text(is[FSVG_AFTER], was[FSVG_AFTER], 1);
    if (profile->is_diff)
        return fsvg_profile_note(
            profile, "With %s, %s%% of the earlier profile and %s%% of the later one remain.",
            applied.ptr, fsvg_percent_text(is[FSVG_BEFORE], was[FSVG_BEFORE], 1).text, share.text);
    return fsvg_profile_note(profile, "With %s, %s%% of the profile remains.", applied.ptr,
                             share.text);
}

/* Which samples were truncated is not known, so their share is taken to stay the same. */
static void scale_truncated(fsvg_profile *profile, int64_t whole, int64_t left)
{
    if (left < whole)
        profile->truncated_samples =
            llround((double)profile->truncated_samples * ((double)left / (double)whole));
}

static fsvg_status select_and_prune(selecting *run)
{
    fsvg_profile *profile = run->selector.profile;
    totals whole = weigh_sides(profile);
    FSVG_TRY(run_steps(run));
    bool has_unused = run->applied.len > 0;
    if (has_unused) {
        totals left = weigh_sides(profile);
        scale_truncated(profile, whole.by_side[FSVG_AFTER], left.by_side[FSVG_AFTER]);
        FSVG_TRY(note_what_remains(profile, run->quoted, whole, left));
    } else {
        FSVG_TRY(fsvg_find_unused_labels(&run->selector, &has_unused));
    }
    return has_unused ? fsvg_prune(&run->selector) : FSVG_OK;
}

fsvg_status fsvg_select(fsvg_profile *profile, const fsvg_selection *selection,
                        const fsvg_warnings *warnings, fsvg_error *err)
{
    fsvg_arena arena = {0}, scratch = {0};
    selecting run = {
        {profile, selection, warnings, err, &scratch}, &arena, FSVG_STR(""), FSVG_STR("")};
    int64_t first = fsvg_first_time(profile, FSVG_AFTER), skipped;
    fsvg_status status = select_and_prune(&run);
    if (!__builtin_sub_overflow(fsvg_first_time(profile, FSVG_AFTER), first, &skipped) &&
        skipped < INT64_MAX / 2)
        profile->skipped_time = skipped;
    fsvg_arena_free(&scratch);
    fsvg_arena_free(&arena);
    return status;
}
