#include "analyze/profile/lanes.h"

#include "base/sort.h"

typedef FSVG_VEC(fsvg_lane) lane_list;

static fsvg_str label_text(const fsvg_profile *profile, uint32_t string)
{
    return fsvg_frames_string(&profile->frames, string == FSVG_NONE ? 0 : string);
}

/* Gives each label set its lane. */
static fsvg_status list_lanes(const fsvg_profile *profile, fsvg_arena *arena, uint32_t *lane_of,
                              lane_list *list)
{
    fsvg_map known = {0};
    for (uint32_t labels = 0; labels < profile->label_sets.texts.len; labels++) {
        uint32_t process = fsvg_profile_label_value(profile, labels, FSVG_STR(FSVG_LABEL_PROCESS));
        uint32_t thread = fsvg_profile_label_value(profile, labels, FSVG_STR(FSVG_LABEL_THREAD));
        lane_of[labels] = (uint32_t)list->len;
        FSVG_TRY(fsvg_map_claim(arena, &known, fsvg_pair(process, thread), &lane_of[labels]));
        if (lane_of[labels] == list->len)
            FSVG_TRY(FSVG_PUSH(arena, *list,
                               (fsvg_lane){.process = label_text(profile, process),
                                           .thread = label_text(profile, thread)}));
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
    uint32_t *lane_of;
    FSVG_TRY(FSVG_ALLOC(arena, lane_of, profile->label_sets.texts.len));
    FSVG_TRY(list_lanes(profile, arena, lane_of, &list));
    for (uint32_t event = 0; event < profile->events.len; event++) {
        int64_t weight = fsvg_event_weight(fsvg_shown_metric(profile), event);
        if (weight == 0)
            continue;
        uint32_t labels = profile->samples.items[profile->events.items[event].sample].labels;
        fsvg_lane *lane = &list.items[lane_of[labels]];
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

static fsvg_status plant_runs(sweep *at, fsvg_arena *arena, fsvg_tree *tree)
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
        status = plant_runs(&at, arena, tree);
    *left_out += at.left_out;
    fsvg_arena_free(&scratch);
    return status;
}
