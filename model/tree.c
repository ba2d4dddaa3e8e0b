#include "model/tree.h"

#include "base/sort.h"

static fsvg_tree empty_tree(const fsvg_profile *profile, uint32_t metric)
{
    const fsvg_metric *shown = &profile->metrics.items[metric];
    return (fsvg_tree){.frames = &profile->frames, .unit = shown->unit, .scale = shown->scale};
}

static fsvg_status sum_up(const fsvg_tree *tree, const int64_t *self, fsvg_arena *arena,
                          const int64_t **totals)
{
    int64_t *total;
    FSVG_TRY(FSVG_ALLOC(arena, total, tree->count));
    /* Most nodes follow their parent, whose share can then wait in a register. */
    int64_t carried = 0;
    for (size_t node = tree->count - 1; node > 0; node--) {
        carried += self[node] + total[node];
        total[node] = carried;
        if (tree->parent[node] != node - 1) {
            total[tree->parent[node]] += carried;
            carried = 0;
        }
    }
    total[0] += self[0] + carried;
    *totals = total;
    return FSVG_OK;
}

fsvg_status fsvg_tree_set_weights(fsvg_tree *tree, const int64_t *after, const int64_t *before,
                                  fsvg_arena *arena)
{
    tree->self = after;
    tree->before_self = before;
    FSVG_TRY(sum_up(tree, after, arena, &tree->total));
    return before ? sum_up(tree, before, arena, &tree->before_total) : FSVG_OK;
}

fsvg_status fsvg_tree_merged(const fsvg_profile *profile, uint32_t metric, fsvg_arena *arena,
                             fsvg_tree *tree)
{
    *tree = empty_tree(profile, metric);
    tree->count = profile->stacks.parent.len;
    tree->parent = profile->stacks.parent.items;
    tree->frame = profile->stacks.frame.items;

    int64_t *after, *before = NULL;
    FSVG_TRY(FSVG_ALLOC(arena, after, tree->count));
    if (profile->is_diff)
        FSVG_TRY(FSVG_ALLOC(arena, before, tree->count));
    const fsvg_int64s *weights = &profile->metrics.items[metric].by_sample;
    for (size_t i = 0; i < weights->len; i++) {
        const fsvg_sample *sample = &profile->samples.items[i];
        int64_t *self = sample->side == FSVG_BEFORE ? before : after;
        if (self)
            self[sample->stack] += weights->items[i];
    }
    return fsvg_tree_set_weights(tree, after, before, arena);
}

/* A tree in time order, as it grows. */
typedef struct chart {
    const fsvg_profile *profile;
    fsvg_arena *arena;
    uint32_t *thread_by_labels; /* numbered from 1, in order of first sight */
    fsvg_ids parent, frame;
    fsvg_int64s after, before, start;
    uint32_t *open_node; /* by stack, for the last event's stack and its callers; otherwise 0 */
    uint32_t last_stack;
    fsvg_ids unopened;
    int64_t elapsed;
} chart;

static uint32_t thread_of(const chart *c, uint32_t event)
{
    const fsvg_profile *profile = c->profile;
    return c->thread_by_labels[profile->samples.items[profile->events.items[event].sample].labels];
}

static fsvg_status number_threads(chart *c)
{
    const fsvg_profile *profile = c->profile;
    FSVG_TRY(FSVG_ALLOC(c->arena, c->thread_by_labels, profile->label_sets.texts.len));
    fsvg_intern threads = {0};
    for (size_t i = 0; i < profile->events.len; i++) {
        uint32_t labels = profile->samples.items[profile->events.items[i].sample].labels;
        uint32_t *thread = &c->thread_by_labels[labels];
        if (*thread)
            continue;
        const uint32_t key[] = {
            fsvg_profile_label_value(profile, labels, FSVG_STR(FSVG_LABEL_PROCESS)),
            fsvg_profile_label_value(profile, labels, FSVG_STR(FSVG_LABEL_THREAD)),
            fsvg_profile_label_value(profile, labels, FSVG_STR(FSVG_LABEL_TID)),
        };
        FSVG_TRY(
            fsvg_intern_add(c->arena, &threads, (fsvg_str){(const char *)key, sizeof key}, thread));
        ++*thread;
    }
    return FSVG_OK;
}

static int by_thread_then_time(const void *context, uint32_t a, uint32_t b)
{
    const chart *c = context;
    const fsvg_event *events = c->profile->events.items;
    int order = FSVG_COMPARE(thread_of(c, a), thread_of(c, b));
    return order ? order : FSVG_COMPARE(events[a].time, events[b].time);
}

static fsvg_status add_node(chart *c, uint32_t parent, uint32_t frame)
{
    if (c->parent.len >= FSVG_NONE)
        return FSVG_ERR_MEMORY;
    FSVG_TRY(FSVG_PUSH(c->arena, c->parent, parent));
    FSVG_TRY(FSVG_PUSH(c->arena, c->frame, frame));
    FSVG_TRY(FSVG_PUSH(c->arena, c->after, 0));
    if (c->profile->is_diff)
        FSVG_TRY(FSVG_PUSH(c->arena, c->before, 0));
    return FSVG_PUSH(c->arena, c->start, c->elapsed);
}

static void close_down_to(chart *c, uint32_t stack)
{
    for (; c->last_stack != stack; c->last_stack = c->profile->stacks.parent.items[c->last_stack])
        c->open_node[c->last_stack] = 0;
}

static fsvg_status add_event(chart *c, const fsvg_sample *sample, int64_t weight)
{
    const fsvg_stacks *stacks = &c->profile->stacks;
    uint32_t shared = sample->stack;
    for (; shared != FSVG_ROOT && !c->open_node[shared]; shared = stacks->parent.items[shared])
        FSVG_TRY(FSVG_PUSH(c->arena, c->unopened, shared));
    close_down_to(c, shared);

    uint32_t node = c->open_node[shared];
    while (c->unopened.len > 0) {
        uint32_t stack = c->unopened.items[--c->unopened.len];
        FSVG_TRY(add_node(c, node, stacks->frame.items[stack]));
        node = c->open_node[stack] = (uint32_t)c->parent.len - 1;
    }
    c->last_stack = sample->stack;
    if (sample->side == FSVG_AFTER) {
        c->after.items[node] += weight;
        c->elapsed += weight;
    } else if (c->before.items) {
        c->before.items[node] += weight;
    }
    return FSVG_OK;
}

fsvg_status fsvg_tree_in_time_order(const fsvg_profile *profile, uint32_t metric, fsvg_arena *arena,
                                    fsvg_tree *tree, fsvg_error *err)
{
    if (profile->timing == FSVG_TIMING_NONE)
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "this profile does not record the order of its samples, so it cannot be "
                         "drawn in time order; use --order name or --order weight");
    chart c = {.profile = profile, .arena = arena};
    uint32_t *order;
    FSVG_TRY(FSVG_ALLOC(arena, order, profile->events.len));
    FSVG_TRY(FSVG_ALLOC(arena, c.open_node, profile->stacks.parent.len));
    FSVG_TRY(number_threads(&c));
    for (size_t i = 0; i < profile->events.len; i++)
        order[i] = (uint32_t)i;
    FSVG_TRY(fsvg_sort_ids(order, profile->events.len, by_thread_then_time, &c));

    FSVG_TRY(add_node(&c, 0, 0));
    for (size_t i = 0; i < profile->events.len; i++) {
        if (i > 0 && thread_of(&c, order[i]) != thread_of(&c, order[i - 1]))
            close_down_to(&c, FSVG_ROOT);
        int64_t weight = fsvg_event_weight(&profile->metrics.items[metric], order[i]);
        uint32_t sample = profile->events.items[order[i]].sample;
        if (weight > 0)
            FSVG_TRY(add_event(&c, &profile->samples.items[sample], weight));
    }
    *tree = empty_tree(profile, metric);
    tree->count = c.parent.len;
    tree->parent = c.parent.items;
    tree->frame = c.frame.items;
    tree->start = c.start.items;
    return fsvg_tree_set_weights(tree, c.after.items, c.before.items, arena);
}
