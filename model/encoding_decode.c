/* Reads the layout that encoding.h describes. Rows are added through the model's own functions and
 * must come back with the next id, so a table that holds a row twice is refused. */
#include "model/encoding.h"

#include "base/varint.h"
#include "model/weights.h"

#include <inttypes.h>
#include <math.h>

typedef struct decoder {
    fsvg_unpacker in;
    fsvg_profile *profile;
    fsvg_arena scratch;
    fsvg_str format;
    uint64_t version;
} decoder;

static fsvg_status require(decoder *d, bool condition)
{
    return condition && !d->in.broken ? FSVG_OK : FSVG_ERR_SYNTAX;
}

static int64_t take_delta(decoder *d, int64_t previous)
{
    return (int64_t)((uint64_t)previous + (uint64_t)fsvg_unpack_signed(&d->in));
}

/* `count` values below `limit`. */
static fsvg_status take_column(decoder *d, size_t count, size_t limit, uint32_t **column)
{
    FSVG_TRY(FSVG_ALLOC(&d->scratch, *column, count));
    for (size_t i = 0; i < count; i++)
        (*column)[i] = fsvg_unpack_id(&d->in, limit);
    return require(d, true);
}

static fsvg_status take_delta_column(decoder *d, size_t count, size_t limit, uint32_t **column)
{
    FSVG_TRY(FSVG_ALLOC(&d->scratch, *column, count));
    int64_t id = 0;
    for (size_t i = 0; i < count; i++) {
        id = take_delta(d, id);
        FSVG_TRY(require(d, (uint64_t)id < limit));
        (*column)[i] = (uint32_t)id;
    }
    return FSVG_OK;
}

static fsvg_status take_texts(decoder *d, fsvg_strs *texts)
{
    fsvg_arena *arena = &d->profile->arena;
    for (size_t left = fsvg_unpack_count(&d->in); left > 0 && !d->in.broken; left--) {
        fsvg_str copy;
        FSVG_TRY(fsvg_arena_copy(arena, fsvg_unpack_sized(&d->in), &copy));
        FSVG_TRY(FSVG_PUSH(arena, *texts, copy));
    }
    return require(d, true);
}

static fsvg_status take_facts(decoder *d)
{
    fsvg_profile *profile = d->profile;
    profile->is_diff = fsvg_unpack(&d->in, 1);
    profile->timing = (fsvg_timing)fsvg_unpack(&d->in, FSVG_TIMING_SPANS);
    profile->metric = (uint32_t)fsvg_unpack(&d->in, UINT32_MAX);
    profile->recorded_at = fsvg_unpack(&d->in, 1) ? fsvg_unpack_signed(&d->in) : FSVG_NO_TIME;
    profile->duration = fsvg_unpack_signed(&d->in);
    profile->truncated_samples = fsvg_unpack_signed(&d->in);
    d->format = fsvg_unpack_sized(&d->in);
    FSVG_TRY(take_texts(d, &profile->sources));
    return take_texts(d, &profile->notes);
}

static fsvg_status take_strings(decoder *d)
{
    size_t count = fsvg_unpack_count(&d->in);
    uint32_t *lengths;
    FSVG_TRY(take_column(d, count, d->in.rest.len, &lengths));
    for (size_t i = 0; i < count; i++) {
        uint32_t id;
        FSVG_TRY(fsvg_intern_add(&d->profile->arena, &d->profile->frames.strings,
                                 fsvg_unpack_bytes(&d->in, lengths[i]), &id));
        FSVG_TRY(require(d, id == i + 1));
    }
    return FSVG_OK;
}

static fsvg_status take_frames(decoder *d)
{
    const fsvg_frames *frames = &d->profile->frames;
    size_t count = fsvg_unpack_count(&d->in), strings = frames->strings.texts.len;
    uint32_t *name, *file, *module, *detail, *kind;
    FSVG_TRY(take_delta_column(d, count, strings, &name));
    FSVG_TRY(take_column(d, count, strings, &file));
    FSVG_TRY(take_column(d, count, strings, &module));
    FSVG_TRY(take_column(d, count, strings, &detail));
    FSVG_TRY(take_column(d, count, FSVG_FRAME_GROUP + 1, &kind));
    for (size_t i = 0; i < count; i++) {
        fsvg_frame_text text = {
            .name = fsvg_frames_string(frames, name[i]),
            .file = fsvg_frames_string(frames, file[i]),
            .module = fsvg_frames_string(frames, module[i]),
            .detail = fsvg_frames_string(frames, detail[i]),
            .kind = (fsvg_frame_kind)kind[i],
            .line = (uint32_t)fsvg_unpack(&d->in, UINT32_MAX),
        };
        uint32_t id;
        FSVG_TRY(fsvg_profile_frame(d->profile, &text, &id));
        FSVG_TRY(require(d, id == i + 1));
    }
    return FSVG_OK;
}

static fsvg_status take_tree(decoder *d, size_t items, fsvg_stacks *tree)
{
    size_t count = fsvg_unpack_count(&d->in);
    uint32_t *distance;
    FSVG_TRY(take_column(d, count, count, &distance));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t frame = fsvg_unpack_id(&d->in, items);
        FSVG_TRY(require(d, distance[i] <= i));
        uint32_t stack = i - distance[i];
        FSVG_TRY(fsvg_stacks_push(&d->profile->arena, tree, frame, &stack));
        FSVG_TRY(require(d, stack == i + 1));
    }
    return FSVG_OK;
}

static fsvg_status take_stacks(decoder *d)
{
    return take_tree(d, d->profile->frames.list.len, &d->profile->stacks);
}

static fsvg_status take_lines(decoder *d)
{
    fsvg_profile *profile = d->profile;
    if (d->version < 2)
        return FSVG_OK;
    size_t count = fsvg_unpack_count(&d->in);
    uint32_t *frame, *file;
    FSVG_TRY(take_delta_column(d, count, profile->frames.list.len, &frame));
    FSVG_TRY(take_column(d, count, profile->frames.strings.texts.len, &file));
    for (size_t i = 0; i < count; i++) {
        uint64_t code = fsvg_unpack(&d->in, (uint64_t)UINT32_MAX * 2 + 1);
        fsvg_location location = {frame[i], file[i], (uint32_t)(code / 2), code % 2};
        uint32_t id;
        FSVG_TRY(fsvg_lines_add(&profile->arena, &profile->lines, location, &id));
        profile->frames.list.items[location.frame].was_inlined |= location.is_inlined;
        FSVG_TRY(require(d, id == i + 1));
    }
    return take_tree(d, count + 1, &profile->lines.paths);
}

static fsvg_status take_label_set(decoder *d, uint32_t *id)
{
    const fsvg_strs *strings = &d->profile->frames.strings.texts;
    size_t count = fsvg_unpack_count(&d->in);
    fsvg_label *labels;
    FSVG_TRY(FSVG_ALLOC(&d->scratch, labels, count));
    for (size_t i = 0; i < count; i++) {
        labels[i].key = fsvg_unpack_id(&d->in, strings->len);
        labels[i].value = fsvg_unpack_id(&d->in, strings->len);
        FSVG_TRY(require(d, i == 0 || fsvg_str_compare(strings->items[labels[i - 1].key],
                                                       strings->items[labels[i].key]) < 0));
    }
    fsvg_str set = {(const char *)labels, count * sizeof *labels};
    return fsvg_intern_add(&d->profile->arena, &d->profile->label_sets, set, id);
}

static fsvg_status take_label_sets(decoder *d)
{
    size_t count = fsvg_unpack_count(&d->in);
    for (size_t i = 0; i < count; i++) {
        uint32_t id;
        FSVG_TRY(take_label_set(d, &id));
        FSVG_TRY(require(d, id == i + 1));
    }
    return FSVG_OK;
}

static fsvg_status take_samples(decoder *d)
{
    fsvg_profile *profile = d->profile;
    size_t count = fsvg_unpack_count(&d->in);
    uint32_t *stacks, *codes, *lines = NULL;
    FSVG_TRY(take_delta_column(d, count, profile->stacks.parent.len, &stacks));
    FSVG_TRY(take_column(d, count, profile->label_sets.texts.len * 2, &codes));
    if (!fsvg_lines_are_empty(&profile->lines))
        FSVG_TRY(take_delta_column(d, count, profile->lines.paths.parent.len, &lines));
    for (size_t i = 0; i < count; i++) {
        fsvg_sample sample = {stacks[i], codes[i] / 2, (fsvg_side)(codes[i] % 2),
                              lines ? lines[i] : FSVG_NO_LINES};
        uint32_t id;
        FSVG_TRY(fsvg_profile_sample(profile, sample, &id));
        FSVG_TRY(require(d, id == i));
    }
    return FSVG_OK;
}

static fsvg_status take_events(decoder *d)
{
    fsvg_profile *profile = d->profile;
    size_t count = fsvg_unpack_count(&d->in);
    FSVG_TRY(require(d, count == 0 ||
                            (profile->samples.len > 0 && profile->timing != FSVG_TIMING_NONE)));
    FSVG_TRY(FSVG_EXTEND(&profile->arena, profile->events, count));
    fsvg_event *events = profile->events.items;
    for (size_t i = 0; i < count; i++) {
        uint64_t code = fsvg_unpack(&d->in, (uint64_t)profile->samples.len * 2 - 1);
        events[i] = (fsvg_event){(uint32_t)(code / 2), code % 2 ? 0 : FSVG_NO_TIME};
    }
    int64_t time = 0;
    for (size_t i = 0; i < count; i++) {
        if (events[i].time != FSVG_NO_TIME)
            events[i].time = time = take_delta(d, time);
    }
    return FSVG_OK;
}

static fsvg_status take_weights(decoder *d, size_t max_count, fsvg_int64s *weights, int64_t *sum)
{
    size_t count = fsvg_unpack_count(&d->in);
    FSVG_TRY(require(d, count <= max_count));
    FSVG_TRY(FSVG_EXTEND(&d->profile->arena, *weights, count));
    *sum = 0;
    for (size_t i = 0; i < count; i++) {
        weights->items[i] = (int64_t)fsvg_unpack(&d->in, (uint64_t)(INT64_MAX - *sum));
        *sum += weights->items[i];
    }
    return require(d, true);
}

static fsvg_status take_meaning(decoder *d, fsvg_meaning *meaning)
{
    if (d->version < 2)
        return FSVG_OK;
    meaning->resource = (fsvg_resource)fsvg_unpack_id(&d->in, FSVG_RESOURCE_COUNT);
    meaning->method = (fsvg_method)fsvg_unpack_id(&d->in, FSVG_METHOD_COUNT);
    uint64_t period = fsvg_unpack(&d->in, INT64_MAX);
    memcpy(&meaning->period, &period, sizeof period);
    return require(d, isfinite(meaning->period));
}

static fsvg_status take_metrics(decoder *d)
{
    fsvg_profile *profile = d->profile;
    size_t count = fsvg_unpack_count(&d->in);
    for (size_t i = 0; i < count; i++) {
        fsvg_str name = fsvg_unpack_sized(&d->in);
        fsvg_str unit = fsvg_unpack_sized(&d->in);
        uint32_t id;
        FSVG_TRY(fsvg_profile_metric(profile, name, unit, &id));
        FSVG_TRY(require(d, id == i));
        fsvg_metric *metric = &profile->metrics.items[id];
        metric->is_gauge = fsvg_unpack(&d->in, 1);
        metric->scale = (int)fsvg_unpack(&d->in, FSVG_MAX_SCALE);
        metric->was_rounded = fsvg_unpack(&d->in, 1);
        FSVG_TRY(take_meaning(d, &metric->meaning));
        int64_t event_sum;
        FSVG_TRY(take_weights(d, profile->samples.len, &metric->by_sample, &metric->sum));
        FSVG_TRY(take_weights(d, profile->events.len, &metric->by_event, &event_sum));
    }
    return require(d, profile->metric < count && d->in.rest.len == 0);
}

static const struct {
    const char *name;
    fsvg_status (*take)(decoder *d);
} sections[] = {
    {"facts", take_facts},     {"names", take_strings},     {"frames", take_frames},
    {"stacks", take_stacks},   {"labels", take_label_sets}, {"lines", take_lines},
    {"samples", take_samples}, {"events", take_events},     {"metrics", take_metrics},
};

fsvg_status fsvg_profile_decode(fsvg_str bytes, const char *name, fsvg_profile *profile,
                                fsvg_str *format, fsvg_error *err)
{
    decoder d = {.in = {.rest = bytes}, .profile = profile};
    if (fsvg_str_drop_prefix(&d.in.rest, FSVG_ENCODING_MAGIC))
        d.version = fsvg_unpack(&d.in, UINT64_MAX);
    if (d.version == 0)
        return fsvg_fail(err, FSVG_ERR_FORMAT, "%s: the data is not a flamesvg profile", name);
    if (d.version > FSVG_ENCODING_VERSION)
        return fsvg_fail(err, FSVG_ERR_FORMAT,
                         "%s: the profile was stored by a newer flamesvg (version %" PRIu64
                         " of the encoding; this one reads up to %d); upgrade to read it",
                         name, d.version, FSVG_ENCODING_VERSION);

    for (size_t i = 0; i < FSVG_COUNT(sections); i++) {
        fsvg_status status = sections[i].take(&d);
        fsvg_arena_free(&d.scratch);
        if (status == FSVG_ERR_SYNTAX || d.in.broken)
            return fsvg_fail(err, FSVG_ERR_SYNTAX,
                             "%s: the stored profile is damaged: its %s are invalid near byte %zu",
                             name, sections[i].name, bytes.len - d.in.rest.len);
        FSVG_TRY(status);
    }
    if (format)
        *format = d.format;
    return FSVG_OK;
}
