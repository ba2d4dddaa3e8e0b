/* Selecting and grouping by label. */
#include "analyze/profile/select/steps.h"

#include "analyze/profile/breakdown.h"
#include "analyze/profile/condition.h"
#include "analyze/profile/match.h"
#include "base/sort.h"
#include "model/rewrite.h"

enum {
    MAX_LISTED = 8
};

/* A suggestion if one of `names` is near `wanted`, and otherwise the first few of them. */
static fsvg_status advise(fsvg_str wanted, const fsvg_strs *names, fsvg_arena *arena,
                          fsvg_str *advice)
{
    FSVG_TRY(fsvg_suggest(wanted, names->items, names->len, arena, advice));
    if (advice->len > 0)
        return FSVG_OK;
    for (size_t i = 0; i < FSVG_MIN(names->len, MAX_LISTED); i++)
        FSVG_TRY(fsvg_arena_print(arena, advice, "%s%s%.*s%s", advice->ptr, i ? ", " : "; it has ",
                                  FSVG_EXCERPT(names->items[i]),
                                  i + 1 == MAX_LISTED && i + 1 < names->len ? " and more" : ""));
    return FSVG_OK;
}

/* Describes why no sample has `key`, or none has a `value` for it. */
static fsvg_status explain_absence(const fsvg_selector *selector, fsvg_str key, fsvg_str value,
                                   fsvg_str *why)
{
    fsvg_arena *arena = selector->scratch;
    fsvg_breakdown labels;
    fsvg_strs keys = {0}, values = {0};
    fsvg_str advice;
    FSVG_TRY(fsvg_break_down(selector->profile, selector->profile->metric, arena, &labels));
    for (size_t i = 0; i < labels.len; i++) {
        const fsvg_label_shares *label = &labels.items[i];
        FSVG_TRY(FSVG_PUSH(arena, keys, label->key));
        for (size_t j = 0; j < label->len && fsvg_str_equal(label->key, key); j++)
            FSVG_TRY(FSVG_PUSH(arena, values, label->items[j].value));
    }
    if (values.len > 0) {
        FSVG_TRY(advise(value, &values, arena, &advice));
        return fsvg_arena_print(arena, why, "the profile has no such %.*s%s", FSVG_EXCERPT(key),
                                advice.ptr);
    }
    FSVG_TRY(advise(key, &keys, arena, &advice));
    return fsvg_arena_print(arena, why, "the profile has no label \"%.*s\"%s", FSVG_EXCERPT(key),
                            keys.len ? advice.ptr : ", nor any other");
}

/* By label set. A sample without the key has the empty value. */
static fsvg_status match_label_sets(const fsvg_selector *selector, const fsvg_condition *wanted,
                                    bool *matches)
{
    const fsvg_profile *profile = selector->profile;
    fsvg_map verdicts = {0};
    for (uint32_t set = 0; set < profile->label_sets.texts.len; set++) {
        uint32_t value = fsvg_profile_label_value(profile, set, wanted->key);
        value = value == FSVG_NONE ? 0 : value;
        uint32_t verdict = fsvg_map_get(&verdicts, value);
        fsvg_str text = fsvg_frames_string(&profile->frames, value);
        if (verdict != FSVG_NONE)
            matches[set] = verdict;
        else
            FSVG_TRY(fsvg_condition_holds(wanted, text, &matches[set], selector->err));
        FSVG_TRY(fsvg_map_set(selector->scratch, &verdicts, value, matches[set]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_select_where(const fsvg_selector *selector, const char *text)
{
    fsvg_profile *profile = selector->profile;
    fsvg_condition wanted;
    bool *matches, *keep, found = false;
    FSVG_TRY(fsvg_condition_parse("--where", fsvg_str_of(text), selector->scratch, &wanted,
                                  selector->err));
    FSVG_TRY(FSVG_ALLOC(selector->scratch, matches, profile->label_sets.texts.len));
    FSVG_TRY(match_label_sets(selector, &wanted, matches));
    FSVG_TRY(FSVG_ALLOC(selector->scratch, keep, profile->samples.len));
    for (size_t i = 0; i < profile->samples.len; i++) {
        keep[i] = matches[profile->samples.items[i].labels];
        found |= keep[i] != wanted.is_negated;
    }
    if (found)
        return fsvg_keep_samples(profile, keep, selector->scratch);

    fsvg_str why;
    FSVG_TRY(explain_absence(selector, wanted.key, wanted.value, &why));
    if (!wanted.is_negated)
        return fsvg_fail(selector->err, FSVG_ERR_USAGE, "--where %s matches nothing: %s", text,
                         why.ptr);
    fsvg_warn(selector->warnings, "--where %s leaves nothing out: %s", text, why.ptr);
    return FSVG_OK;
}

/* Lengthens each label set's stack, `groups[set]`, by a frame for its value of `key`. */
static fsvg_status push_groups(const fsvg_selector *selector, fsvg_str key, uint32_t *groups)
{
    fsvg_profile *profile = selector->profile;
    fsvg_str absent, why;
    bool found = false;
    FSVG_TRY(fsvg_arena_print(selector->scratch, &absent, "[no %.*s]", FSVG_SPREAD(key)));
    for (uint32_t set = 0; set < profile->label_sets.texts.len; set++) {
        uint32_t value = fsvg_profile_label_value(profile, set, key), frame;
        fsvg_frame_text text = {.name = absent, .kind = FSVG_FRAME_GROUP};
        if (value != FSVG_NONE)
            text.name = fsvg_frames_string(&profile->frames, value);
        found |= value != FSVG_NONE;
        FSVG_TRY(fsvg_profile_frame(profile, &text, &frame));
        FSVG_TRY(fsvg_profile_push(profile, frame, &groups[set]));
    }
    if (found)
        return FSVG_OK;
    FSVG_TRY(explain_absence(selector, key, FSVG_STR(""), &why));
    return fsvg_fail(selector->err, FSVG_ERR_USAGE, "--group-by: %s", why.ptr);
}

static fsvg_status make_groups(const fsvg_selector *selector, uint32_t *groups)
{
    const fsvg_strs *keys = &selector->selection->group_by;
    for (size_t i = 0; i < keys->len; i++)
        if (!fsvg_str_is(keys->items[i], "none"))
            FSVG_TRY(push_groups(selector, keys->items[i], groups));
    return FSVG_OK;
}

typedef struct regrouping {
    fsvg_rewrite to;
    const uint32_t *groups; /* by label set: the stack that its samples start from */
    uint32_t *moved_for;    /* by old stack: one more than the group that `to.moved` holds for */
    fsvg_ids path;
} regrouping;

static int by_group(const void *context, uint32_t a, uint32_t b)
{
    const regrouping *state = context;
    const fsvg_sample *samples = state->to.profile->samples.items;
    return FSVG_COMPARE(state->groups[samples[a].labels], state->groups[samples[b].labels]);
}

/* Copies what the sample's group does not have yet of its stack, less the format's own groups. */
static fsvg_status regroup(regrouping *state, fsvg_arena *scratch, fsvg_sample *sample)
{
    fsvg_rewrite *to = &state->to;
    uint32_t group = state->groups[sample->labels], old = sample->stack;
    for (; old != FSVG_ROOT && state->moved_for[old] != group + 1; old = to->old.parent.items[old])
        FSVG_TRY(FSVG_PUSH(scratch, state->path, old));
    sample->stack = old == FSVG_ROOT ? group : to->moved[old];
    while (state->path.len > 0) {
        old = state->path.items[--state->path.len];
        uint32_t frame = to->old.frame.items[old];
        if (to->profile->frames.list.items[frame].kind != FSVG_FRAME_GROUP)
            FSVG_TRY(fsvg_profile_push(to->profile, frame, &sample->stack));
        to->moved[old] = sample->stack;
        state->moved_for[old] = group + 1;
    }
    return FSVG_OK;
}

fsvg_status fsvg_group_by_labels(const fsvg_selector *selector)
{
    fsvg_profile *profile = selector->profile;
    fsvg_arena *scratch = selector->scratch;
    size_t count = profile->samples.len;
    regrouping state = {0};
    uint32_t *groups, *order;
    fsvg_sample *samples;
    FSVG_TRY(fsvg_rewrite_begin(profile, scratch, &state.to));
    FSVG_TRY(FSVG_ALLOC(scratch, groups, profile->label_sets.texts.len));
    FSVG_TRY(make_groups(selector, groups));
    state.groups = groups;

    FSVG_TRY(FSVG_ALLOC(scratch, state.moved_for, state.to.old.parent.len));
    FSVG_TRY(FSVG_ALLOC(scratch, order, count));
    FSVG_TRY(FSVG_ALLOC(scratch, samples, count));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    FSVG_TRY(fsvg_sort_ids(order, count, by_group, &state));
    for (size_t i = 0; i < count; i++) {
        samples[order[i]] = profile->samples.items[order[i]];
        FSVG_TRY(regroup(&state, scratch, &samples[order[i]]));
    }
    return fsvg_replace_samples(profile, samples);
}
