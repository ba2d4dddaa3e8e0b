/* speedscope's own format, sampled or evented, which py-spy, rbspy and dotnet-trace write. */
#include "read/profile/speedscope/speedscope.h"
#include "read/formats.h"
#include "read/profile/metric_names.h"

#include <inttypes.h>

/* One of the file's profiles, as it is recorded. */
typedef struct recorder {
    fsvg_reader *reader;
    const fsvg_speedscope_profile *from;
    const fsvg_sample *stacks; /* ours, by the file's */
    fsvg_sample sample;
    uint32_t metric, count_metric;
    int places;      /* from this profile's unit to the metric's */
    int time_places; /* and to nanoseconds */
    bool is_time;
} recorder;

/* pyinstrument and dotnet-trace end a stack with a frame that stands for its caller's own time. */
static bool marks_self_time(const fsvg_frame_text *frame)
{
    return frame->file.len == 0 &&
           (fsvg_str_is(frame->name, "[self]") || fsvg_str_is(frame->name, "CPU_TIME"));
}

static fsvg_status name_stacks(fsvg_reader *reader, const fsvg_speedscope *file,
                               fsvg_sample **stacks)
{
    fsvg_located *frames;
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, frames, file->frames.len));
    bool is_ours = file->profiles.len > 0 && file->profiles.items[0].is_ours;
    for (size_t i = 0; i < file->frames.len; i++) {
        const fsvg_frame_text *text = &file->frames.items[i];
        if (!is_ours && marks_self_time(text))
            frames[i].frame = FSVG_NONE;
        else if (file->has_running_lines)
            FSVG_TRY(fsvg_reader_locate_running(reader, *text, &frames[i]));
        else
            FSVG_TRY(fsvg_reader_frame(reader, text, &frames[i].frame));
    }
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, *stacks, file->stacks.parent.len));
    for (size_t i = 1; i < file->stacks.parent.len; i++) {
        uint32_t frame = file->stacks.frame.items[i] - 1;
        if (frame >= file->frames.len)
            return fsvg_malformed(reader,
                                  "a stack has frame %" PRIu32 ", but shared.frames has %zu", frame,
                                  file->frames.len);
        (*stacks)[i] = (*stacks)[file->stacks.parent.items[i]];
        if (frames[frame].frame != FSVG_NONE)
            FSVG_TRY(fsvg_reader_enter(reader, frames[frame], &(*stacks)[i]));
    }
    return FSVG_OK;
}

/* a + sign * b, with fewer decimals where the digits need the room. */
static bool add_decimals(fsvg_decimal a, int sign, fsvg_decimal b, fsvg_decimal *sum)
{
    for (int scale = FSVG_MAX(a.scale, b.scale); scale >= 0; scale--) {
        int64_t x, y;
        if (fsvg_shift_digits(a.digits, scale - a.scale, &x) &&
            fsvg_shift_digits(b.digits, scale - b.scale, &y) &&
            !__builtin_mul_overflow(y, sign, &y) && !__builtin_add_overflow(x, y, &x)) {
            *sum = fsvg_decimal_reduced(x, scale);
            return true;
        }
    }
    return false;
}

static fsvg_status record(recorder *r, size_t index, fsvg_decimal start, fsvg_decimal amount)
{
    if (amount.digits < 0)
        return fsvg_malformed(r->reader,
                              r->from->is_evented
                                  ? "time runs backwards after event %zu of \"%.*s\""
                                  : "weight %zu of \"%.*s\" is negative",
                              index, FSVG_EXCERPT(r->from->name));
    int64_t time;
    if (!r->is_time || !fsvg_shift_digits(start.digits, r->time_places - start.scale, &time) ||
        !fsvg_is_usable_time(time))
        time = FSVG_NO_TIME;
    int scale = FSVG_MIN(FSVG_MAX(amount.scale - r->places, 0), FSVG_MAX_SCALE);
    if (!fsvg_shift_digits(amount.digits, scale - amount.scale + r->places, &amount.digits))
        return FSVG_ERR_OVERFLOW;
    fsvg_weight weights[] = {{r->metric, fsvg_decimal_reduced(amount.digits, scale)},
                             {r->count_metric, {1, 0}}};
    r->sample.stack = r->stacks[r->from->stacks.items[index]].stack;
    r->sample.lines = r->stacks[r->from->stacks.items[index]].lines;
    return fsvg_profile_record(r->reader->profile, r->sample, time, weights,
                               r->count_metric == FSVG_NONE ? 1 : 2);
}

static fsvg_status record_samples(recorder *r)
{
    fsvg_decimal now = r->from->start;
    for (size_t i = 0; i < r->from->stacks.len; i++) {
        FSVG_TRY(record(r, i, now, r->from->values.items[i]));
        if (!add_decimals(now, 1, r->from->values.items[i], &now))
            return FSVG_ERR_OVERFLOW;
    }
    return FSVG_OK;
}

/* Time with no frame open is idle, and is not counted. */
static fsvg_status record_events(recorder *r)
{
    const fsvg_speedscope_profile *from = r->from;
    for (size_t i = 0; i < from->stacks.len; i++) {
        bool is_last = i + 1 == from->stacks.len, is_open = from->stacks.items[i] != FSVG_ROOT;
        fsvg_decimal at = from->values.items[i], length;
        if (!add_decimals(is_last ? from->end : from->values.items[i + 1], -1, at, &length))
            return FSVG_ERR_OVERFLOW;
        if (is_last && is_open)
            FSVG_TRY(fsvg_reader_damage(r->reader,
                                        "Frames of \"%.*s\" are never closed, and last to its end.",
                                        FSVG_EXCERPT(from->name)));
        if (length.digits > 0 ? is_open : length.digits < 0 && !is_last)
            FSVG_TRY(record(r, i, at, length));
    }
    return FSVG_OK;
}

/* Weights with no unit are counts already, and we write runs of samples as one. */
static fsvg_status add_metrics(recorder *r)
{
    const fsvg_speedscope_profile *from = r->from;
    fsvg_profile *profile = r->reader->profile;
    fsvg_str name = FSVG_STR(FSVG_METRIC_SAMPLES), unit = FSVG_STR(FSVG_UNIT_SAMPLES);
    r->is_time = from->unit.len > 0 && fsvg_unit_is_time(from->unit.ptr, &r->time_places);
    bool has_unit = r->is_time || fsvg_str_is(from->unit, FSVG_UNIT_BYTES);
    if (has_unit) {
        name = r->is_time ? FSVG_STR(FSVG_METRIC_TIME) : from->unit;
        unit = from->unit;
    }
    if (from->metric.len > 0 && from->metric_unit.len > 0) {
        name = from->metric;
        unit = has_unit ? unit : from->metric_unit;
    }
    FSVG_TRY(fsvg_profile_metric(profile, name, unit, &r->metric));
    if (!fsvg_unit_converts(unit.ptr, profile->metrics.items[r->metric].unit, &r->places))
        return fsvg_malformed(r->reader, "the metric %.*s has two units", FSVG_EXCERPT(name));
    r->count_metric = FSVG_NONE;
    if (has_unit && !from->is_evented && !from->is_ours)
        return fsvg_reader_metric(r->reader, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES,
                                  (fsvg_meaning){0}, &r->count_metric);
    return FSVG_OK;
}

/* Profiles that share a name are threads of their own. `seen` counts them by that label. */
static fsvg_status label_thread(recorder *r, fsvg_map *seen)
{
    fsvg_reader *reader = r->reader;
    uint32_t *labels = &r->sample.labels;
    FSVG_TRY(fsvg_label_thread(reader->profile, FSVG_STR(""), r->from->name, FSVG_STR(""), labels));
    uint32_t earlier = fsvg_map_get(seen, *labels), count = earlier == FSVG_NONE ? 1 : earlier + 1;
    FSVG_TRY(fsvg_map_set(&reader->scratch, seen, *labels, count));
    if (count == 1)
        return FSVG_OK;
    return fsvg_profile_label(reader->profile, FSVG_STR(FSVG_LABEL_TID),
                              fsvg_str_of(fsvg_decimal_text((fsvg_decimal){count, 0}).text),
                              labels);
}

/* Where entries weigh the same, each is one sample. Otherwise they may be sums, or measured. */
static bool has_equal_samples(const fsvg_speedscope *file)
{
    const fsvg_decimal *first = NULL;
    for (size_t i = 0; i < file->profiles.len; i++) {
        const fsvg_speedscope_profile *from = &file->profiles.items[i];
        for (size_t k = 0; k < from->values.len; k++) {
            const fsvg_decimal *value = &from->values.items[k];
            first = first ? first : value;
            if (from->is_evented || from->is_ours || value->digits != first->digits ||
                value->scale != first->scale)
                return false;
        }
    }
    return true;
}

static void define_metrics(fsvg_profile *profile, const fsvg_speedscope *file)
{
    bool is_sampled = has_equal_samples(file);
    double samples = 0;
    for (size_t i = 0; i < file->profiles.len; i++)
        samples += (double)file->profiles.items[i].values.len;
    for (uint32_t i = 0; i < profile->metrics.len; i++) {
        fsvg_metric *metric = &profile->metrics.items[i];
        fsvg_profile_define(profile, i,
                            fsvg_measuring(fsvg_resource_of_metric(fsvg_str_of(metric->name))));
        if (is_sampled)
            fsvg_metric_count_samples(metric, samples);
    }
}

static fsvg_timing timing_of(const fsvg_speedscope *file)
{
    for (size_t i = 0; i < file->profiles.len; i++) {
        const fsvg_speedscope_profile *profile = &file->profiles.items[i];
        int places;
        if (profile->unit.len == 0 || !fsvg_unit_is_time(profile->unit.ptr, &places))
            return FSVG_TIMING_ORDER;
    }
    return FSVG_TIMING_SPANS;
}

static fsvg_status read_speedscope(fsvg_reader *reader)
{
    fsvg_speedscope file = {0};
    fsvg_sample *stacks;
    fsvg_map threads = {0};
    FSVG_TRY(fsvg_speedscope_parse(reader, &file));
    FSVG_TRY(name_stacks(reader, &file, &stacks));
    fsvg_reader_timing(reader, timing_of(&file));
    for (size_t i = 0; i < file.profiles.len; i++) {
        const fsvg_speedscope_profile *from = &file.profiles.items[i];
        recorder r = {.reader = reader,
                      .from = from,
                      .stacks = stacks,
                      .sample = {.labels = from->labels, .side = from->side}};
        if (from->stacks.len == 0)
            continue;
        if (!from->is_ours)
            FSVG_TRY(label_thread(&r, &threads));
        FSVG_TRY(add_metrics(&r));
        FSVG_TRY(from->is_evented ? record_events(&r) : record_samples(&r));
    }
    define_metrics(reader->profile, &file);
    return FSVG_OK;
}

static bool sniff_speedscope(fsvg_str head)
{
    static const char *const signs[] = {"shared.frames", "profiles.0.samples", "profiles.0.events",
                                        "profiles.0.weights", "activeProfileIndex"};
    return fsvg_json_head_has(head, signs, FSVG_COUNT(signs));
}

const fsvg_format fsvg_format_speedscope = {
    .name = "speedscope",
    .summary = "speedscope JSON, sampled or evented: py-spy, rbspy, dotnet-trace",
    .sniff = sniff_speedscope,
    .read = read_speedscope,
};
