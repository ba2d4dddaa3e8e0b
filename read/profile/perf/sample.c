/* A header and its frames become a sample: the thread gives its root and labels, and the event its
 * metric. */
#include "read/profile/perf/perf.h"

typedef struct fsvg_perf_thread {
    uint32_t root; /* a frame, or FSVG_NONE where the headers name no thread */
    uint32_t labels;
} perf_thread;

/* Either metric may be FSVG_NONE, and both are if --event-filter leaves the event out. */
typedef struct fsvg_perf_event {
    uint32_t period_metric, count_metric;
} perf_event;

typedef struct fsvg_perf_ended {
    uint32_t labels, depth;
    int64_t time;
    fsvg_weight weights[2];
    size_t weight_count;
} ended_sample;

static fsvg_status add_root(fsvg_reader *reader, const fsvg_perf_header *header, uint32_t *root)
{
    const fsvg_collapse_options *options = &reader->options->collapse;
    fsvg_str pid = header->pid.len > 0 ? header->pid : FSVG_STR("?");
    fsvg_str tid = header->tid.len > 0 ? header->tid : FSVG_STR("?");
    const fsvg_str pieces[] = {header->comm, FSVG_STR("-"), pid, FSVG_STR("/"), tid};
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

static fsvg_status add_thread(fsvg_perf_samples *samples, const fsvg_perf_header *header)
{
    fsvg_reader *reader = samples->reader;
    const struct {
        const char *key;
        fsvg_str value;
    } labels[] = {
        {FSVG_LABEL_THREAD, header->comm.len > 0 ? header->comm : header->tid},
        {FSVG_LABEL_PROCESS, header->pid},
        {FSVG_LABEL_TID, header->tid},
    };
    perf_thread thread = {.labels = FSVG_NO_LABELS};
    for (size_t i = 0; i < FSVG_COUNT(labels); i++)
        if (labels[i].value.len > 0)
            FSVG_TRY(fsvg_profile_label(reader->profile, fsvg_str_of(labels[i].key),
                                        labels[i].value, &thread.labels));
    FSVG_TRY(add_root(reader, header, &thread.root));
    return FSVG_PUSH(&reader->scratch, samples->threads, thread);
}

static fsvg_status add_event(fsvg_perf_samples *samples, const fsvg_perf_header *header)
{
    fsvg_reader *reader = samples->reader;
    const char *filter = reader->options->collapse.event_filter;
    perf_event event = {FSVG_NONE, FSVG_NONE};
    fsvg_str name;
    FSVG_TRY(fsvg_perf_metric_name(&reader->scratch, header->event, &name));
    if (filter && *filter && !fsvg_str_is(header->event, filter) && !fsvg_str_is(name, filter))
        return FSVG_PUSH(&reader->scratch, samples->events, event);

    fsvg_str count_unit = FSVG_STR(FSVG_UNIT_SAMPLES);
    bool has_period = header->period >= 0;
    if ((has_period || header->event.len > 0) && !fsvg_str_is(name, FSVG_METRIC_SAMPLES))
        FSVG_TRY(fsvg_profile_metric(reader->profile, name,
                                     has_period ? fsvg_perf_metric_unit(name) : count_unit,
                                     &event.period_metric));
    if (fsvg_str_equal(name, samples->recording->counted_metric))
        FSVG_TRY(fsvg_profile_metric(reader->profile, FSVG_STR(FSVG_METRIC_SAMPLES), count_unit,
                                     &event.count_metric));
    return FSVG_PUSH(&reader->scratch, samples->events, event);
}

fsvg_status fsvg_perf_begin_sample(fsvg_perf_samples *samples, const fsvg_perf_header *header)
{
    fsvg_arena *arena = &samples->reader->scratch;
    FSVG_TRY(fsvg_intern_add(arena, &samples->thread_texts, header->thread, &samples->thread));
    if (samples->thread == samples->threads.len)
        FSVG_TRY(add_thread(samples, header));
    FSVG_TRY(fsvg_intern_add(arena, &samples->event_texts, header->event, &samples->event));
    if (samples->event == samples->events.len)
        FSVG_TRY(add_event(samples, header));
    samples->time = header->time;
    samples->period = header->period >= 0 ? header->period : 1;
    samples->frames.len = 0;
    return FSVG_OK;
}

/* Cuts the stack at the innermost frame that --skip-after names, if it has one. */
static bool skip_callers(fsvg_perf_samples *samples)
{
    const fsvg_strs *names = &samples->reader->options->collapse.skip_after;
    for (size_t i = 0; names->len > 0 && i < samples->frames.len; i++) {
        fsvg_str name =
            fsvg_frame_name(&samples->reader->profile->frames, samples->frames.items[i]);
        for (size_t j = 0; j < names->len; j++) {
            if (fsvg_str_equal(fsvg_name_unmarked(name), fsvg_name_unmarked(names->items[j]))) {
                samples->frames.len = i + 1;
                return true;
            }
        }
    }
    return false;
}

fsvg_status fsvg_perf_end_sample(fsvg_perf_samples *samples)
{
    const perf_event *event = &samples->events.items[samples->event];
    const perf_thread *thread = &samples->threads.items[samples->thread];
    ended_sample ended = {.labels = thread->labels, .time = samples->time};
    if (event->period_metric != FSVG_NONE)
        ended.weights[ended.weight_count++] =
            (fsvg_weight){event->period_metric, {samples->period, 0}};
    if (event->count_metric != FSVG_NONE)
        ended.weights[ended.weight_count++] = (fsvg_weight){event->count_metric, {1, 0}};
    if (ended.weight_count == 0)
        return FSVG_OK;

    fsvg_arena *arena = &samples->reader->scratch;
    if (!skip_callers(samples) && thread->root != FSVG_NONE)
        FSVG_TRY(FSVG_PUSH(arena, samples->frames, thread->root));
    size_t depth = samples->frames.len;
    if (depth > FSVG_MAX_DEPTH)
        return fsvg_too_deep(samples->reader);
    FSVG_TRY(FSVG_RESERVE(arena, samples->path_frames, samples->path_frames.len + depth));
    uint32_t *root_first = samples->path_frames.items + samples->path_frames.len;
    for (size_t i = 0; i < depth; i++)
        root_first[i] = samples->frames.items[depth - 1 - i];
    samples->path_frames.len += depth;
    ended.depth = (uint32_t)depth;
    return FSVG_PUSH(arena, samples->ended, ended);
}

fsvg_status fsvg_perf_record_ended(fsvg_perf_samples *samples)
{
    fsvg_profile *profile = samples->reader->profile;
    const ended_sample *ended = samples->ended.items;
    size_t count = samples->ended.len;
    FSVG_TRY(FSVG_RESERVE(&samples->reader->scratch, samples->paths, count));
    fsvg_path *paths = samples->paths.items;
    for (size_t i = 0, first = 0; i < count; first += ended[i++].depth)
        paths[i] = (fsvg_path){samples->path_frames.items + first, ended[i].depth, FSVG_ROOT};
    FSVG_TRY(fsvg_stacks_push_paths(&profile->arena, &profile->stacks, paths, count));
    for (size_t i = 0; i < count; i++) {
        fsvg_sample sample = {.stack = paths[i].stack, .labels = ended[i].labels};
        FSVG_TRY(fsvg_profile_record(profile, sample, ended[i].time, ended[i].weights,
                                     ended[i].weight_count));
    }
    samples->ended.len = samples->path_frames.len = 0;
    return FSVG_OK;
}
