#include "read/profile/perf/collector.h"

#include "model/quantity.h"

enum {
    STEPS_AT_ONCE = 128,
    KEPT_FOR_EACH_LOST = 20, /* with fewer, its totals are unfit to compare */
};

typedef struct fsvg_perf_thread {
    uint32_t root; /* a frame, or FSVG_NONE where the recording names no thread */
    uint32_t labels;
    uint32_t task; /* FSVG_NONE for the idle thread, and where the id is unknown */
} thread;

typedef struct fsvg_perf_source {
    uint32_t tally; /* FSVG_NONE leaves its samples out */
    bool is_switch;
} source;

/* A sample, or with no event a switch. Its frames are kept apart. */
typedef struct fsvg_perf_step {
    fsvg_perf_sample sample;
    fsvg_perf_switch kind;
} step;

void fsvg_perf_init_collector(fsvg_perf_collector *c, fsvg_reader *reader)
{
    *c = (fsvg_perf_collector){
        .reader = reader,
        .tallies = {.reader = reader},
        .waits = {.tallies = &c->tallies},
        .first_time = INT64_MAX,
    };
    reader->checks_depth = true;
}

static fsvg_status add_root(fsvg_reader *reader, fsvg_str comm, fsvg_str pid, fsvg_str tid,
                            uint32_t *root)
{
    const fsvg_collapse_options *options = &reader->options->collapse;
    const fsvg_str pieces[] = {comm, FSVG_STR("-"), pid.len > 0 ? pid : FSVG_STR("?"),
                               FSVG_STR("/"), tid.len > 0 ? tid : FSVG_STR("?")};
    size_t count = options->pid ? 3 : 1;
    fsvg_buffer name = {0};
    for (size_t i = 0; i < (options->tid ? FSVG_COUNT(pieces) : count); i++)
        FSVG_TRY(fsvg_buffer_append(&reader->scratch, &name, pieces[i]));
    for (size_t i = 0; i < name.len; i++)
        if (name.items[i] == ' ')
            name.items[i] = '_';

    *root = FSVG_NONE;
    fsvg_frame_text text = {.name = fsvg_buffer_text(&name), .kind = FSVG_FRAME_GROUP};
    fsvg_status status = name.len > 0 ? fsvg_profile_frame(reader->profile, &text, root) : FSVG_OK;
    FSVG_RELEASE(&reader->scratch, name);
    return status;
}

/* A thread that is renamed is still the same task. */
static fsvg_status find_task(fsvg_perf_collector *c, fsvg_str tid, uint32_t *task)
{
    uint64_t number;
    *task = FSVG_NONE;
    if (!fsvg_parse_uint(tid, &number) || number == 0)
        return FSVG_OK;
    *task = (uint32_t)c->deferred.len;
    FSVG_TRY(fsvg_map_claim(&c->reader->scratch, &c->task_by_tid, number, task));
    return FSVG_EXTEND(&c->reader->scratch, c->deferred, (size_t)*task + 1);
}

fsvg_status fsvg_perf_add_thread(fsvg_perf_collector *c, fsvg_str comm, fsvg_str pid, fsvg_str tid)
{
    const struct {
        const char *key;
        fsvg_str value;
    } labels[] = {
        {FSVG_LABEL_THREAD, comm.len > 0 ? comm : tid},
        {FSVG_LABEL_PROCESS, pid},
        {FSVG_LABEL_TID, tid},
    };
    thread added = {.labels = FSVG_NO_LABELS};
    for (size_t i = 0; i < FSVG_COUNT(labels); i++)
        if (labels[i].value.len > 0)
            FSVG_TRY(fsvg_profile_label(c->reader->profile, fsvg_str_of(labels[i].key),
                                        labels[i].value, &added.labels));
    FSVG_TRY(add_root(c->reader, comm, pid, tid, &added.root));
    FSVG_TRY(find_task(c, tid, &added.task));
    return FSVG_PUSH(&c->reader->scratch, c->threads, added);
}

fsvg_status fsvg_perf_add_event(fsvg_perf_collector *c, fsvg_str name, bool has_period)
{
    fsvg_perf_event event;
    FSVG_TRY(fsvg_perf_parse_event(&c->reader->scratch, name, &event));
    source added = {.is_switch = event.is_switch};
    FSVG_TRY(fsvg_perf_find_tally(&c->tallies, name, &event, has_period, &added.tally));
    return FSVG_PUSH(&c->reader->scratch, c->events, added);
}

static fsvg_status take_step(fsvg_perf_collector *c, const step *taken, uint32_t stack)
{
    const fsvg_perf_sample *sample = &taken->sample;
    const thread *owner = &c->threads.items[sample->thread];
    fsvg_perf_observation seen = {
        .sample = {.stack = stack, .labels = owner->labels},
        .time = sample->time,
        .period = sample->period,
        .is_truncated = sample->is_truncated,
    };
    if (sample->event == FSVG_NONE)
        return fsvg_perf_note_switch(&c->waits, owner->task, taken->kind, &seen);

    const source *event = &c->events.items[sample->event];
    if (event->tally != FSVG_NONE)
        FSVG_TRY(fsvg_perf_add_to_tally(&c->tallies, event->tally, &seen));
    if (!event->is_switch || sample->time == FSVG_NO_TIME)
        return FSVG_OK;
    if (owner->task != FSVG_NONE)
        FSVG_TRY(fsvg_perf_note_stack(&c->waits, owner->task, &seen));
    if (!sample->names_next)
        return FSVG_OK;
    return fsvg_perf_note_handover(&c->waits, owner->task,
                                   fsvg_map_get(&c->task_by_tid, sample->next_tid), &seen);
}

static fsvg_status take_pending(fsvg_perf_collector *c)
{
    fsvg_profile *profile = c->reader->profile;
    const step *steps = c->pending.list.items;
    size_t count = c->pending.list.len;
    FSVG_TRY(FSVG_RESERVE(&c->reader->scratch, c->paths, count));
    fsvg_path *paths = c->paths.items;
    for (size_t i = 0, first = 0; i < count; first += steps[i++].sample.depth)
        paths[i] = (fsvg_path){c->pending.frames.items + first, (uint32_t)steps[i].sample.depth,
                               FSVG_ROOT, 0};
    FSVG_TRY(fsvg_stacks_push_paths(&profile->arena, &profile->stacks, paths, count));
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(take_step(c, &steps[i], paths[i].stack));
    c->pending.list.len = c->pending.frames.len = 0;
    return FSVG_OK;
}

static uint32_t *put_reversed(uint32_t *to, const fsvg_perf_sample *sample)
{
    const uint32_t *from = sample->frames;
    size_t depth = sample->depth;
    for (size_t i = 0; i < depth; i++)
        to[i] = from[depth - 1 - i];
    return to + depth;
}

/* The stack is the thread's root, then the frames of `outer` if given, then the step's own. */
static fsvg_status enqueue(fsvg_perf_collector *c, step added, const fsvg_perf_sample *outer)
{
    fsvg_ids *frames = &c->pending.frames;
    uint32_t root = c->threads.items[added.sample.thread].root;
    size_t depth = (root != FSVG_NONE) + (outer ? outer->depth : 0) + added.sample.depth;
    if (depth > FSVG_MAX_DEPTH)
        return fsvg_too_deep(c->reader);
    FSVG_TRY(FSVG_RESERVE(&c->reader->scratch, *frames, frames->len + depth));
    uint32_t *to = frames->items + frames->len;
    if (root != FSVG_NONE)
        *to++ = root;
    put_reversed(outer ? put_reversed(to, outer) : to, &added.sample);
    frames->len += added.sample.depth = depth;
    FSVG_TRY(FSVG_PUSH(&c->reader->scratch, c->pending.list, added));
    return c->pending.list.len < STEPS_AT_ONCE ? FSVG_OK : take_pending(c);
}

/* Without `rest`, whose record was lost or never written, the stacks are the kernel's part alone.
 */
static fsvg_status release_deferred(fsvg_perf_collector *c, fsvg_perf_steps *held,
                                    const fsvg_perf_sample *rest)
{
    for (size_t i = 0, first = 0; i < held->list.len; first += held->list.items[i++].sample.depth) {
        step next = held->list.items[i];
        next.sample.frames = held->frames.items + first;
        bool is_completed = rest && next.sample.cookie == rest->cookie;
        if (next.sample.cookie != 0)
            next.sample.is_truncated = !is_completed || rest->is_truncated;
        FSVG_TRY(enqueue(c, next, is_completed ? rest : NULL));
    }
    FSVG_RELEASE(&c->reader->scratch, held->list);
    FSVG_RELEASE(&c->reader->scratch, held->frames);
    return FSVG_OK;
}

/* A task's later steps are held too: its waits need the whole stack of the sample before them. */
static fsvg_status add_step(fsvg_perf_collector *c, step added)
{
    const fsvg_perf_sample *sample = &added.sample;
    if (sample->time != FSVG_NO_TIME) {
        c->first_time = FSVG_MIN(c->first_time, sample->time);
        c->last_time = FSVG_MAX(c->last_time, sample->time);
    }
    uint32_t task = c->threads.items[sample->thread].task;
    if (task == FSVG_NONE)
        return enqueue(c, added, NULL);
    fsvg_perf_steps *held = &c->deferred.items[task];
    if (held->list.len > 0 && sample->cookie != 0 &&
        sample->cookie != held->list.items[0].sample.cookie)
        FSVG_TRY(release_deferred(c, held, NULL));
    if (held->list.len == 0 && sample->cookie == 0)
        return enqueue(c, added, NULL);

    fsvg_arena *arena = &c->reader->scratch;
    FSVG_TRY(FSVG_RESERVE(arena, held->frames, held->frames.len + sample->depth));
    for (size_t i = 0; i < sample->depth; i++)
        held->frames.items[held->frames.len++] = sample->frames[i];
    return FSVG_PUSH(arena, held->list, added);
}

fsvg_status fsvg_perf_add_sample(fsvg_perf_collector *c, const fsvg_perf_sample *sample)
{
    const source *event = &c->events.items[sample->event];
    c->kept++;
    if (event->tally == FSVG_NONE && !event->is_switch)
        return FSVG_OK;
    return add_step(c, (step){.sample = *sample});
}

fsvg_status fsvg_perf_add_deferred(fsvg_perf_collector *c, const fsvg_perf_sample *rest)
{
    uint32_t task = c->threads.items[rest->thread].task;
    if (task == FSVG_NONE || rest->cookie == 0)
        return FSVG_OK;
    return release_deferred(c, &c->deferred.items[task], rest);
}

fsvg_status fsvg_perf_add_switch(fsvg_perf_collector *c, uint32_t thread_id, int64_t time,
                                 fsvg_perf_switch kind)
{
    if (c->threads.items[thread_id].task == FSVG_NONE || time == FSVG_NO_TIME)
        return FSVG_OK;
    return add_step(c, (step){{.thread = thread_id, .event = FSVG_NONE, .time = time}, kind});
}

fsvg_status fsvg_perf_finish_collecting(fsvg_perf_collector *c)
{
    for (size_t i = 0; i < c->deferred.len; i++)
        FSVG_TRY(release_deferred(c, &c->deferred.items[i], NULL));
    FSVG_TRY(take_pending(c));
    FSVG_TRY(fsvg_perf_finish_waits(&c->waits, c->last_time));

    fsvg_profile *profile = c->reader->profile;
    if (c->last_time > c->first_time)
        profile->duration = c->last_time - c->first_time;
    if (c->first_time == INT64_MAX)
        fsvg_reader_timing(c->reader, FSVG_TIMING_ORDER);
    profile->is_partial |= c->lost > c->kept / KEPT_FOR_EACH_LOST;
    if (c->lost > 0) {
        fsvg_decimal lost = {(int64_t)FSVG_MIN(c->lost, INT64_MAX), 0};
        FSVG_TRY(
            fsvg_reader_caveat(c->reader,
                               "perf lost %s while recording, so totals may be too low; record "
                               "at a lower frequency (-F) or with a larger buffer (-m).",
                               fsvg_quantity_text(lost, "events").text));
    }
    return fsvg_perf_finish_tallies(&c->tallies);
}
