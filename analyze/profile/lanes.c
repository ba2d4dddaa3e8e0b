#include "analyze/profile/lanes.h"

#include "base/sort.h"

typedef FSVG_VEC(fsvg_lane) lane_list;

typedef struct thread_key {
    uint32_t process, name, id; /* string ids */
} thread_key;

static uint32_t label_string(const fsvg_profile *profile, uint32_t labels, const char *key)
{
    uint32_t string = fsvg_profile_label_value(profile, labels, fsvg_str_of(key));
    return string == FSVG_NONE ? 0 : string;
}

static fsvg_status make_title(const fsvg_frames *frames, thread_key key, bool needs_id,
                              fsvg_arena *arena, fsvg_str *title)
{
    fsvg_str process = fsvg_frames_string(frames, key.process);
    fsvg_str name = fsvg_frames_string(frames, key.name);
    fsvg_str id = fsvg_frames_string(frames, needs_id && key.id != key.name ? key.id : 0);
    return fsvg_arena_print(arena, title, "%.*s%s%.*s%s%.*s", FSVG_SPREAD(process),
                            process.len && name.len + id.len ? " · " : "", FSVG_SPREAD(name),
                            name.len && id.len ? " " : "", FSVG_SPREAD(id));
}

fsvg_status fsvg_find_threads(const fsvg_profile *profile, fsvg_arena *arena, fsvg_threads *threads)
{
    FSVG_VEC(thread_key) keys = {0};
    fsvg_intern known = {0};
    fsvg_map ids_by_name = {0}; /* how many ids each process and name has */
    uint32_t *by_labels;
    FSVG_TRY(FSVG_ALLOC(arena, by_labels, profile->label_sets.texts.len));
    for (uint32_t labels = 0; labels < profile->label_sets.texts.len; labels++) {
        thread_key key = {label_string(profile, labels, FSVG_LABEL_PROCESS),
                          label_string(profile, labels, FSVG_LABEL_THREAD),
                          label_string(profile, labels, FSVG_LABEL_TID)};
        FSVG_TRY(fsvg_intern_add(arena, &known, (fsvg_str){(const char *)&key, sizeof key},
                                 &by_labels[labels]));
        if (by_labels[labels] < keys.len)
            continue;
        FSVG_TRY(FSVG_PUSH(arena, keys, key));
        uint32_t ids = fsvg_map_get(&ids_by_name, fsvg_pair(key.process, key.name));
        FSVG_TRY(fsvg_map_set(arena, &ids_by_name, fsvg_pair(key.process, key.name),
                              (ids == FSVG_NONE ? 0 : ids) + (key.id != 0)));
    }
    *threads = (fsvg_threads){.by_labels = by_labels};
    FSVG_TRY(FSVG_EXTEND(arena, threads->titles, keys.len));
    for (size_t i = 0; i < keys.len; i++) {
        thread_key key = keys.items[i];
        bool needs_id =
            key.name == 0 || fsvg_map_get(&ids_by_name, fsvg_pair(key.process, key.name)) > 1;
        FSVG_TRY(make_title(&profile->frames, key, needs_id, arena, &threads->titles.items[i]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_count_threads(const fsvg_profile *profile, fsvg_arena *arena, size_t *count)
{
    fsvg_threads threads;
    bool *is_counted;
    FSVG_TRY(fsvg_find_threads(profile, arena, &threads));
    FSVG_TRY(FSVG_ALLOC(arena, is_counted, threads.titles.len));
    *count = 0;
    for (size_t i = 0; i < profile->samples.len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        uint32_t thread = threads.by_labels[sample.labels];
        if (thread == 0 || is_counted[thread] || sample.side == FSVG_BEFORE ||
            fsvg_sample_weight(fsvg_shown_metric(profile), i) == 0)
            continue;
        is_counted[thread] = true;
        ++*count;
    }
    return FSVG_OK;
}

static int heavier_lane_first(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_lane *lanes = context;
    return FSVG_COMPARE(lanes[b].weight, lanes[a].weight);
}

fsvg_status fsvg_find_lanes(const fsvg_profile *profile, fsvg_arena *arena, fsvg_lanes *lanes)
{
    lane_list list = {0};
    fsvg_threads threads;
    FSVG_TRY(fsvg_find_threads(profile, arena, &threads));
    for (size_t i = 0; i < threads.titles.len; i++)
        FSVG_TRY(FSVG_PUSH(arena, list, (fsvg_lane){.title = threads.titles.items[i]}));
    for (uint32_t event = 0; event < profile->events.len; event++) {
        int64_t weight = fsvg_event_weight(fsvg_shown_metric(profile), event);
        if (weight == 0)
            continue;
        uint32_t labels = profile->samples.items[profile->events.items[event].sample].labels;
        fsvg_lane *lane = &list.items[threads.by_labels[labels]];
        lane->weight += weight;
        FSVG_TRY(FSVG_PUSH(arena, lane->events, event));
    }

    fsvg_ids order = {0};
    fsvg_lane *sorted;
    for (uint32_t i = 0; i < list.len; i++)
        if (list.items[i].weight > 0)
            FSVG_TRY(FSVG_PUSH(arena, order, i));
    FSVG_TRY(fsvg_sort_ids(order.items, order.len, heavier_lane_first, list.items));
    FSVG_TRY(FSVG_ALLOC(arena, sorted, order.len));
    for (size_t i = 0; i < order.len; i++)
        sorted[i] = list.items[order.items[i]];
    *lanes = (fsvg_lanes){sorted, order.len};
    return FSVG_OK;
}

static int shorter_first(const void *steps, uint32_t a, uint32_t b)
{
    return FSVG_COMPARE(((const int64_t *)steps)[a], ((const int64_t *)steps)[b]);
}

/* A thread that seldom runs is still sampled as often as the busiest, so this is the least of the
 * lanes' median steps. */
fsvg_status fsvg_usual_interval(const fsvg_profile *profile, const fsvg_lanes *lanes,
                                fsvg_arena *arena, int64_t *interval)
{
    enum {
        MOST_STEPS = 1000
    };
    int64_t *steps, least = INT64_MAX;
    uint32_t *order;
    FSVG_TRY(FSVG_ALLOC(arena, steps, MOST_STEPS));
    FSVG_TRY(FSVG_ALLOC(arena, order, MOST_STEPS));
    for (size_t lane = 0; lane < lanes->len; lane++) {
        fsvg_ids events = lanes->items[lane].events;
        uint32_t count = 0;
        for (size_t i = 1; i < events.len; i += events.len / MOST_STEPS + 1) {
            int64_t from = profile->events.items[events.items[i - 1]].time;
            int64_t to = profile->events.items[events.items[i]].time;
            order[count] = count;
            count += from != FSVG_NO_TIME && to > from &&
                     !__builtin_sub_overflow(to, from, &steps[count]);
        }
        FSVG_TRY(fsvg_sort_ids(order, count, shorter_first, steps));
        if (count > 0)
            least = FSVG_MIN(least, steps[order[count / 2]]);
    }
    *interval = least == INT64_MAX ? 1 : least;
    return FSVG_OK;
}

typedef struct run {
    uint32_t stack;
    int64_t start, weight;
} run;

/* A walk through a lane's events. The runs that are open are those of `stack` and its callers. */
typedef struct sweep {
    const fsvg_stacks *stacks;
    fsvg_arena *arena;
    int64_t min_weight, elapsed;
    uint32_t stack;
    int64_t *opened_at;   /* by stack: where its open run starts */
    FSVG_VEC(run) closed; /* children before their parent */
    size_t left_out;
} sweep;

/* A parent's id is smaller than its child's, so the larger of two stacks is never the caller that
 * they share. */
static fsvg_status move_to(sweep *at, uint32_t stack)
{
    const uint32_t *parent = at->stacks->parent.items;
    for (uint32_t old = at->stack, fresh = stack; old != fresh;) {
        if (fresh > old) {
            at->opened_at[fresh] = at->elapsed;
            fresh = parent[fresh];
            continue;
        }
        int64_t weight = at->elapsed - at->opened_at[old];
        if (weight >= at->min_weight)
            FSVG_TRY(FSVG_PUSH(at->arena, at->closed, (run){old, at->opened_at[old], weight}));
        else
            at->left_out++;
        old = parent[old];
    }
    at->stack = stack;
    return FSVG_OK;
}

static fsvg_status build_tree(sweep *at, fsvg_arena *arena, fsvg_tree *tree)
{
    uint32_t *parent, *frame;
    int64_t *self, *total, *start, *latest_node = at->opened_at;
    tree->count = at->closed.len + 1;
    FSVG_TRY(FSVG_ALLOC(arena, parent, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, frame, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, self, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, total, tree->count));
    FSVG_TRY(FSVG_ALLOC(arena, start, tree->count));
    self[FSVG_ROOT] = total[FSVG_ROOT] = at->elapsed;
    for (uint32_t node = 1; node < tree->count; node++) {
        run next = at->closed.items[at->closed.len - node];
        latest_node[next.stack] = node;
        parent[node] = (uint32_t)latest_node[at->stacks->parent.items[next.stack]];
        frame[node] = at->stacks->frame.items[next.stack];
        start[node] = next.start;
        self[node] = total[node] = next.weight;
        self[parent[node]] -= next.weight;
    }
    tree->parent = parent;
    tree->frame = frame;
    tree->self = self;
    tree->total = total;
    tree->start = start;
    return FSVG_OK;
}

static int earlier_first(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_event *events = context;
    return FSVG_COMPARE(events[a].time, events[b].time);
}

static fsvg_status sort_by_time(const fsvg_event *events, fsvg_arena *arena, fsvg_ids *order)
{
    size_t sorted = 1;
    while (sorted < order->len &&
           earlier_first(events, order->items[sorted - 1], order->items[sorted]) <= 0)
        sorted++;
    if (sorted >= order->len)
        return FSVG_OK;
    uint32_t *copy;
    FSVG_TRY(FSVG_ALLOC(arena, copy, order->len));
    order->items = memcpy(copy, order->items, order->len * sizeof *copy);
    return fsvg_sort_ids(copy, order->len, earlier_first, events);
}

static fsvg_status sweep_lane(const fsvg_profile *profile, fsvg_ids order, sweep *at)
{
    FSVG_TRY(sort_by_time(profile->events.items, at->arena, &order));
    FSVG_TRY(FSVG_ALLOC(at->arena, at->opened_at, profile->stacks.parent.len));
    for (size_t i = 0; i < order.len; i++) {
        uint32_t sample = profile->events.items[order.items[i]].sample;
        FSVG_TRY(move_to(at, profile->samples.items[sample].stack));
        at->elapsed += fsvg_event_weight(fsvg_shown_metric(profile), order.items[i]);
    }
    return move_to(at, FSVG_ROOT);
}

fsvg_status fsvg_lane_tree(const fsvg_profile *profile, const fsvg_lane *lane, int64_t min_weight,
                           fsvg_arena *arena, fsvg_tree *tree, size_t *left_out)
{
    const fsvg_metric *metric = fsvg_shown_metric(profile);
    *tree = (fsvg_tree){.frames = &profile->frames, .unit = metric->unit, .scale = metric->scale};
    fsvg_arena scratch = {0};
    sweep at = {.stacks = &profile->stacks, .arena = &scratch, .min_weight = min_weight};
    fsvg_status status = sweep_lane(profile, lane->events, &at);
    if (status == FSVG_OK)
        status = build_tree(&at, arena, tree);
    *left_out += at.left_out;
    fsvg_arena_free(&scratch);
    return status;
}
