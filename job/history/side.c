#include "job/history/side.h"

#include "analyze/profile/condition.h"

enum {
    MAX_LISTED = 12
};

fsvg_status fsvg_side_conditions(const fsvg_history_side *side, fsvg_arena *arena, fsvg_str *text)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    for (size_t i = 0; i < side->where.len; i++) {
        fsvg_str quoted;
        FSVG_TRY(fsvg_condition_quote(side->where.items[i], arena, &quoted));
        fsvg_put_format(&out, "%s%s", i ? " " : "", quoted.ptr);
    }
    return fsvg_output_text(&out, text);
}

typedef struct test {
    fsvg_condition condition;
    fsvg_error *err;
} test;

static fsvg_status test_holds(void *context, fsvg_str value, bool *holds)
{
    const test *t = context;
    return fsvg_condition_holds(&t->condition, value, holds, t->err);
}

/* Leaves out a condition whose key the side already tests, through another option. */
static fsvg_status add_conditions(fsvg_job *job, const char *option, const fsvg_strs *texts,
                                  fsvg_history_side *side)
{
    size_t overriding = side->query.filters.len;
    for (size_t i = 0; i < texts->len; i++) {
        test *t;
        FSVG_TRY(FSVG_ALLOC(&job->arena, t, 1));
        t->err = &job->err;
        FSVG_TRY(
            fsvg_condition_parse(option, texts->items[i], &job->arena, &t->condition, &job->err));
        bool is_overridden = false;
        for (size_t f = 0; f < overriding; f++)
            is_overridden |= fsvg_str_equal(side->query.filters.items[f].key, t->condition.key);
        if (is_overridden)
            continue;
        FSVG_TRY(FSVG_PUSH(&job->arena, side->where, texts->items[i]));
        fsvg_filter filter = {t->condition.key, test_holds, .context = t};
        if (!t->condition.is_negated && !t->condition.pattern)
            filter.only_value = t->condition.value;
        FSVG_TRY(FSVG_PUSH(&job->arena, side->query.filters, filter));
    }
    return FSVG_OK;
}

/* The newest, if there are many. */
static void put_list(fsvg_output *out, const fsvg_intern *names)
{
    size_t count = names->texts.len, first = count > MAX_LISTED ? count - MAX_LISTED : 0;
    for (size_t i = first; i < count; i++)
        fsvg_put_format(out, "%s%.*s", i > first ? ", " : "", FSVG_EXCERPT(names->texts.items[i]));
    if (first > 0)
        fsvg_put_format(out, " and %zu more", first);
}

static fsvg_status put_metrics(fsvg_output *out, const fsvg_streams *streams)
{
    fsvg_intern names = {0};
    for (const fsvg_stream *s = streams->items; s < streams->items + streams->len; s++) {
        for (size_t i = 0; i < s->metrics.len; i++)
            FSVG_TRY(fsvg_intern_add(out->arena, &names, fsvg_str_of(s->metrics.items[i].name),
                                     &(uint32_t){0}));
    }
    put_list(out, &names);
    return FSVG_OK;
}

/* The values of a tag, or if there is no such tag or label, the keys that there are. */
static fsvg_status put_choices(fsvg_output *out, const fsvg_streams *streams, fsvg_str key)
{
    fsvg_intern keys = {0}, values = {0};
    uint32_t id;
    for (const fsvg_stream *s = streams->items; s < streams->items + streams->len; s++) {
        for (const fsvg_tag *tag = s->tags.items; tag && tag < s->tags.items + s->tags.len; tag++) {
            FSVG_TRY(fsvg_intern_add(out->arena, &keys, tag->key, &id));
            if (fsvg_str_equal(tag->key, key))
                FSVG_TRY(fsvg_intern_add(out->arena, &values, tag->value, &id));
        }
        for (size_t i = 0; i < s->label_keys.len; i++)
            FSVG_TRY(fsvg_intern_add(out->arena, &keys, s->label_keys.items[i], &id));
    }
    if (values.texts.len > 0) {
        fsvg_put_format(out, "; the values of %.*s are ", FSVG_EXCERPT(key));
        put_list(out, &values);
        fsvg_str displaced;
        FSVG_TRY(fsvg_arena_print(out->arena, &displaced, FSVG_DISPLACED_PREFIX "%.*s",
                                  FSVG_SPREAD(key)));
        if (fsvg_intern_find(&keys, displaced) != FSVG_NONE)
            fsvg_put_format(out, "; the profiles' own label of that name is %s", displaced.ptr);
    } else if (fsvg_intern_find(&keys, key) == FSVG_NONE) {
        fsvg_put_format(out, "; it has no tag or label \"%.*s\"%s", FSVG_EXCERPT(key),
                        keys.texts.len ? ", only " : "");
        put_list(out, &keys);
    }
    return FSVG_OK;
}

static fsvg_status put_what_is_missing(fsvg_output *out, const fsvg_history_side *side)
{
    const fsvg_query *query = &side->query;
    if (query->unmeasured.len > 0) {
        fsvg_put_format(out, " has a metric named \"%s\"; there are: ", query->metric);
        return put_metrics(out, &query->unmeasured);
    }
    fsvg_str conditions;
    FSVG_TRY(fsvg_side_conditions(side, out->arena, &conditions));
    fsvg_put_format(out, "%s%s", conditions.len ? " matches " : " lies", conditions.ptr);
    if (query->period.since > 0)
        fsvg_put_format(out, " from %s", fsvg_time_text(query->period.since).text);
    if (query->period.until < FSVG_END_OF_TIME)
        fsvg_put_format(out, " until %s", fsvg_time_text(query->period.until).text);

    fsvg_streams all = {0};
    FSVG_TRY(fsvg_history_streams(query->history, query->series, out->arena, &all));
    int64_t first = FSVG_END_OF_TIME, last = 0;
    for (size_t i = 0; i < all.len; i++) {
        first = FSVG_MIN(first, all.items[i].first);
        last = FSVG_MAX(last, all.items[i].last);
    }
    fsvg_put_format(out, "; the series covers %s", fsvg_stretch_text(first, last).text);
    for (size_t i = 0; i < query->filters.len; i++)
        FSVG_TRY(put_choices(out, &all, query->filters.items[i].key));
    return FSVG_OK;
}

static fsvg_status plan(fsvg_job *job, fsvg_history *history, fsvg_history_side *side)
{
    FSVG_TRY(fsvg_query_plan(history, &side->query, &job->arena));
    if (side->query.streams.len > 0)
        return FSVG_OK;
    fsvg_output out = fsvg_output_to_memory(&job->arena);
    fsvg_str missing;
    FSVG_TRY(put_what_is_missing(&out, side));
    FSVG_TRY(fsvg_output_text(&out, &missing));
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "%sno profile of series \"%s\"%s",
                     side->is_baseline ? "the baseline is empty: " : "", side->query.series,
                     missing.ptr);
}

static bool has_key(const fsvg_streams *streams, fsvg_str key)
{
    for (const fsvg_stream *s = streams->items; s < streams->items + streams->len; s++) {
        if (fsvg_tag_value(&s->tags, key).len > 0 || fsvg_stream_has_label(s, key))
            return true;
    }
    return false;
}

/* Later on, only the tags that the output needs are at hand to suggest. */
static fsvg_status check_group_key(fsvg_job *job, const fsvg_query *query, fsvg_str key)
{
    if (has_key(&query->streams, key))
        return FSVG_OK;
    fsvg_streams all = {0};
    FSVG_TRY(fsvg_history_streams(query->history, query->series, &job->arena, &all));
    if (has_key(&all, key))
        return FSVG_OK;
    fsvg_output out = fsvg_output_to_memory(&job->arena);
    fsvg_str choices;
    FSVG_TRY(put_choices(&out, &all, key));
    FSVG_TRY(fsvg_output_text(&out, &choices));
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "cannot group series \"%s\"%s", query->series,
                     choices.ptr);
}

/* Applies --range to a stand-in that has an event for each profile, and keeps the period of what
 * remains. Selecting afterwards would read every chunk, and leave gauges with the wrong divisor. */
static fsvg_status narrow_to_range(fsvg_job *job, fsvg_query *query, fsvg_profile *clock)
{
    FSVG_TRY(fsvg_profile_init(clock));
    fsvg_int64s times = {0};
    fsvg_weight one = {.amount = {1, 0}};
    FSVG_TRY(fsvg_query_times(query, &clock->arena, &times));
    FSVG_TRY(fsvg_profile_metric(clock, FSVG_STR("profiles"), FSVG_STR("profiles"), &one.metric));
    clock->timing = FSVG_TIMING_INSTANTS;
    for (size_t i = 0; i < times.len; i++)
        FSVG_TRY(fsvg_profile_record(clock, (fsvg_sample){0}, times.items[i], &one, 1));

    fsvg_selection range = {.range = job->settings.selection.range};
    FSVG_TRY(fsvg_select(clock, &range, &job->warnings, &job->err));
    query->period = (fsvg_period){FSVG_END_OF_TIME, 0};
    for (size_t i = 0; i < clock->events.len; i++) {
        query->period.since = FSVG_MIN(query->period.since, clock->events.items[i].time);
        query->period.until = FSVG_MAX(query->period.until, clock->events.items[i].time + 1);
    }
    return FSVG_OK;
}

fsvg_status fsvg_plan_side(fsvg_job *job, fsvg_history *history, fsvg_period period,
                           fsvg_history_side *side)
{
    side->query = (fsvg_query){
        .series = job->settings.history.series,
        .period = period,
        .metric = job->settings.read.metric,
    };
    FSVG_TRY(fsvg_history_choose_series(history, true, &side->query.series));
    if (side->is_baseline)
        FSVG_TRY(
            add_conditions(job, "--baseline-where", &job->settings.history.baseline_where, side));
    FSVG_TRY(add_conditions(job, "--where", &job->settings.selection.where, side));
    FSVG_TRY(plan(job, history, side));
    const fsvg_strs *group_keys = &job->settings.selection.group_by;
    for (size_t i = 0; i < group_keys->len; i++)
        if (!fsvg_str_is(group_keys->items[i], "none"))
            FSVG_TRY(check_group_key(job, &side->query, group_keys->items[i]));
    if (!job->settings.selection.range)
        return FSVG_OK;

    fsvg_profile clock;
    fsvg_status status = narrow_to_range(job, &side->query, &clock);
    fsvg_profile_release(&clock);
    FSVG_TRY(status);
    return plan(job, history, side);
}
