/* Writes the layout that encoding.h describes. */
#include "model/encoding.h"

#include "base/varint.h"

static void put_delta(fsvg_output *out, int64_t value, int64_t *previous)
{
    fsvg_put_signed_varint(out, (int64_t)((uint64_t)value - (uint64_t)*previous));
    *previous = value;
}

static void put_texts(fsvg_output *out, const fsvg_strs *texts)
{
    fsvg_put_varint(out, texts->len);
    for (size_t i = 0; i < texts->len; i++)
        fsvg_put_sized(out, texts->items[i]);
}

static void put_facts(fsvg_output *out, const fsvg_profile *profile)
{
    fsvg_put_varint(out, profile->is_diff);
    fsvg_put_varint(out, profile->timing);
    fsvg_put_varint(out, profile->metric);
    fsvg_put_varint(out, profile->recorded_at != FSVG_NO_TIME);
    if (profile->recorded_at != FSVG_NO_TIME)
        fsvg_put_signed_varint(out, profile->recorded_at);
    fsvg_put_signed_varint(out, profile->duration);
    fsvg_put_signed_varint(out, profile->truncated_samples);
    fsvg_put_sized(out, fsvg_str_of(profile->format));
    put_texts(out, &profile->sources);
    put_texts(out, &profile->notes);
}

static void put_strings(fsvg_output *out, const fsvg_strs *strings)
{
    fsvg_put_varint(out, strings->len - 1);
    for (size_t i = 1; i < strings->len; i++)
        fsvg_put_varint(out, strings->items[i].len);
    for (size_t i = 1; i < strings->len; i++)
        fsvg_put_str(out, strings->items[i]);
}

static void put_frames(fsvg_output *out, const fsvg_frame *frames, size_t count)
{
    fsvg_put_varint(out, count - 1);
    int64_t name = 0;
    for (size_t i = 1; i < count; i++)
        put_delta(out, frames[i].name, &name);
    for (size_t i = 1; i < count; i++)
        fsvg_put_varint(out, frames[i].file);
    for (size_t i = 1; i < count; i++)
        fsvg_put_varint(out, frames[i].module);
    for (size_t i = 1; i < count; i++)
        fsvg_put_varint(out, frames[i].detail);
    for (size_t i = 1; i < count; i++)
        fsvg_put_varint(out, frames[i].kind);
    for (size_t i = 1; i < count; i++)
        fsvg_put_varint(out, frames[i].line);
}

static void put_stacks(fsvg_output *out, const fsvg_stacks *stacks)
{
    size_t count = stacks->parent.len;
    fsvg_put_varint(out, count - 1);
    for (size_t i = 1; i < count; i++)
        fsvg_put_varint(out, i - 1 - stacks->parent.items[i]);
    for (size_t i = 1; i < count; i++)
        fsvg_put_varint(out, stacks->frame.items[i]);
}

static void put_label_sets(fsvg_output *out, const fsvg_profile *profile)
{
    size_t count = profile->label_sets.texts.len;
    fsvg_put_varint(out, count - 1);
    for (uint32_t set = 1; set < count; set++) {
        fsvg_labels labels = fsvg_profile_labels(profile, set);
        fsvg_put_varint(out, labels.len);
        for (size_t i = 0; i < labels.len; i++) {
            fsvg_put_varint(out, labels.items[i].key);
            fsvg_put_varint(out, labels.items[i].value);
        }
    }
}

static void put_lines(fsvg_output *out, const fsvg_lines *lines)
{
    size_t count = lines->locations.texts.len;
    fsvg_put_varint(out, count - 1);
    int64_t frame = 0;
    for (uint32_t i = 1; i < count; i++)
        put_delta(out, fsvg_lines_location(lines, i).frame, &frame);
    for (uint32_t i = 1; i < count; i++)
        fsvg_put_varint(out, fsvg_lines_location(lines, i).file);
    for (uint32_t i = 1; i < count; i++) {
        fsvg_location location = fsvg_lines_location(lines, i);
        fsvg_put_varint(out, (uint64_t)location.line * 2 + location.is_inlined);
    }
    put_stacks(out, &lines->paths);
}

static void put_samples(fsvg_output *out, const fsvg_profile *profile)
{
    const fsvg_sample *samples = profile->samples.items;
    size_t count = profile->samples.len;
    fsvg_put_varint(out, count);
    int64_t stack = 0;
    for (size_t i = 0; i < count; i++)
        put_delta(out, samples[i].stack, &stack);
    for (size_t i = 0; i < count; i++)
        fsvg_put_varint(out, (uint64_t)samples[i].labels * 2 + samples[i].side);
    int64_t lines = 0;
    for (size_t i = 0; i < count && !fsvg_lines_are_empty(&profile->lines); i++)
        put_delta(out, samples[i].lines, &lines);
}

static void put_events(fsvg_output *out, const fsvg_event *events, size_t count)
{
    fsvg_put_varint(out, count);
    for (size_t i = 0; i < count; i++)
        fsvg_put_varint(out, (uint64_t)events[i].sample * 2 + (events[i].time != FSVG_NO_TIME));
    int64_t time = 0;
    for (size_t i = 0; i < count; i++) {
        if (events[i].time != FSVG_NO_TIME)
            put_delta(out, events[i].time, &time);
    }
}

static void put_weights(fsvg_output *out, const fsvg_int64s *weights)
{
    fsvg_put_varint(out, weights->len);
    for (size_t i = 0; i < weights->len; i++)
        fsvg_put_varint(out, (uint64_t)weights->items[i]);
}

static void put_metric(fsvg_output *out, const fsvg_metric *metric)
{
    fsvg_put_sized(out, fsvg_str_of(metric->name));
    fsvg_put_sized(out, fsvg_str_of(metric->unit));
    fsvg_put_varint(out, metric->is_gauge);
    fsvg_put_varint(out, (uint64_t)metric->scale);
    fsvg_put_varint(out, metric->was_rounded);
    uint64_t period;
    memcpy(&period, &metric->meaning.period, sizeof period);
    fsvg_put_varint(out, metric->meaning.resource);
    fsvg_put_varint(out, metric->meaning.method);
    fsvg_put_varint(out, period);
    put_weights(out, &metric->by_sample);
    put_weights(out, &metric->by_event);
}

void fsvg_profile_encode(const fsvg_profile *profile, fsvg_output *out)
{
    fsvg_put(out, FSVG_ENCODING_MAGIC);
    fsvg_put_varint(out, FSVG_ENCODING_VERSION);
    put_facts(out, profile);
    put_strings(out, &profile->frames.strings.texts);
    put_frames(out, profile->frames.list.items, profile->frames.list.len);
    put_stacks(out, &profile->stacks);
    put_label_sets(out, profile);
    put_lines(out, &profile->lines);
    put_samples(out, profile);
    put_events(out, profile->events.items, profile->events.len);
    fsvg_put_varint(out, profile->metrics.len);
    for (size_t i = 0; i < profile->metrics.len; i++)
        put_metric(out, &profile->metrics.items[i]);
}
