#include "render/export/pprof.h"

#include "base/compress/gzip.h"
#include "base/protobuf.h"
#include "base/sort.h"
#include "model/pprof.h"

typedef struct pprof_writer {
    const fsvg_profile *profile;
    fsvg_arena *arena;
    fsvg_output *out;
    fsvg_output message, inner; /* a field of the profile, and a field of that */
    fsvg_intern strings;
    bool lacks_memory;

    int *places;           /* by metric: the power of ten from a weight to a value */
    uint32_t *stack_rank;  /* by stack: its place among all, in order of their frames */
    uint32_t *location_of; /* by frame; 0 until a sample uses it */
    fsvg_ids located_frames;
} pprof_writer;

static uint64_t string_index(pprof_writer *writer, fsvg_str text)
{
    uint32_t id = 0;
    if (fsvg_intern_add(writer->arena, &writer->strings, text, &id) != FSVG_OK)
        writer->lacks_memory = true;
    return id;
}

static void put_string(pprof_writer *writer, fsvg_output *out, unsigned field, fsvg_str text)
{
    fsvg_proto_put_number(out, field, string_index(writer, text));
}

/* The decimals that a metric's weights really use. */
static int decimals_used(const fsvg_metric *metric)
{
    int decimals = 0;
    for (size_t i = 0; i < metric->by_sample.len && decimals < metric->scale; i++)
        while (metric->by_sample.items[i] % fsvg_power_of_ten(metric->scale - decimals) != 0)
            decimals++;
    return decimals;
}

/* pprof's values are whole, so fractions need a finer unit: the next of time, or `UNIT/100`. */
static fsvg_status whole_unit(pprof_writer *writer, const fsvg_metric *metric, fsvg_str *unit,
                              int *places)
{
    static const char *const times[] = {FSVG_UNIT_NANOSECONDS, FSVG_UNIT_MICROSECONDS,
                                        FSVG_UNIT_MILLISECONDS, FSVG_UNIT_SECONDS};
    int decimals = decimals_used(metric);
    int to_nanoseconds;
    int64_t sum;
    if (fsvg_unit_is_time(metric->unit, &to_nanoseconds)) {
        int step = FSVG_MAX(to_nanoseconds - decimals, 0) / 3;
        *unit = fsvg_str_of(times[step]);
        *places = to_nanoseconds - 3 * step - metric->scale;
        if (fsvg_shift_digits(metric->sum, *places, &sum))
            return FSVG_OK;
    }
    *unit = fsvg_str_of(metric->unit);
    *places = decimals - metric->scale;
    if (decimals > 0)
        return fsvg_arena_print(writer->arena, unit, "%s/1%.*s", metric->unit, decimals,
                                "000000000");
    if (!fsvg_str_is(*unit, FSVG_UNIT_BYTES) &&
        fsvg_str_equal(*unit, fsvg_pprof_counted_unit(fsvg_str_of(metric->name))))
        *unit = FSVG_STR("count");
    return FSVG_OK;
}

static fsvg_status put_sample_types(pprof_writer *writer)
{
    const fsvg_profile *profile = writer->profile;
    FSVG_TRY(FSVG_ALLOC(writer->arena, writer->places, profile->metrics.len));
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const fsvg_metric *metric = &profile->metrics.items[i];
        fsvg_str unit;
        FSVG_TRY(whole_unit(writer, metric, &unit, &writer->places[i]));
        put_string(writer, &writer->message, FSVG_PPROF_TYPE_NAME, fsvg_str_of(metric->name));
        put_string(writer, &writer->message, FSVG_PPROF_TYPE_UNIT, unit);
        fsvg_proto_put_message(writer->out, FSVG_PPROF_SAMPLE_TYPE, &writer->message);
    }
    return FSVG_OK;
}

static fsvg_status sorted_ids(pprof_writer *writer, size_t count, fsvg_id_order *order,
                              uint32_t **ids)
{
    FSVG_TRY(FSVG_ALLOC(writer->arena, *ids, count));
    for (uint32_t i = 0; i < count; i++)
        (*ids)[i] = i;
    return fsvg_sort_ids(*ids, count, order, writer);
}

static int compare_siblings(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_profile *profile = ((const pprof_writer *)context)->profile;
    const fsvg_stacks *stacks = &profile->stacks;
    if (stacks->parent.items[a] != stacks->parent.items[b])
        return FSVG_COMPARE(stacks->parent.items[a], stacks->parent.items[b]);
    return fsvg_frames_compare(&profile->frames, stacks->frame.items[a], stacks->frame.items[b]);
}

/* Numbers the stacks in preorder. Sorted by parent, each comes after its own parent. */
static fsvg_status rank_stacks(pprof_writer *writer)
{
    const uint32_t *parent = writer->profile->stacks.parent.items;
    size_t count = writer->profile->stacks.parent.len;
    uint32_t *stacks;
    uint32_t *descendants;
    FSVG_TRY(sorted_ids(writer, count, compare_siblings, &stacks));
    FSVG_TRY(FSVG_ALLOC(writer->arena, descendants, count));
    FSVG_TRY(FSVG_ALLOC(writer->arena, writer->stack_rank, count));
    for (size_t stack = count; stack-- > 1;)
        descendants[parent[stack]] += descendants[stack] + 1;

    uint32_t current_parent = FSVG_NONE;
    uint32_t next_rank = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t stack = stacks[i];
        if (stack == FSVG_ROOT)
            continue;
        if (parent[stack] != current_parent) {
            current_parent = parent[stack];
            next_rank = writer->stack_rank[current_parent] + 1;
        }
        writer->stack_rank[stack] = next_rank;
        next_rank += descendants[stack] + 1;
    }
    return FSVG_OK;
}

static int compare_strings(const fsvg_profile *profile, uint32_t a, uint32_t b)
{
    return fsvg_str_compare(fsvg_frames_string(&profile->frames, a),
                            fsvg_frames_string(&profile->frames, b));
}

static int compare_samples(const void *context, uint32_t left, uint32_t right)
{
    const pprof_writer *writer = context;
    const fsvg_profile *profile = writer->profile;
    fsvg_sample a = profile->samples.items[left];
    fsvg_sample b = profile->samples.items[right];
    if (a.stack != b.stack)
        return FSVG_COMPARE(writer->stack_rank[a.stack], writer->stack_rank[b.stack]);
    fsvg_labels a_labels = fsvg_profile_labels(profile, a.labels);
    fsvg_labels b_labels = fsvg_profile_labels(profile, b.labels);
    for (size_t i = 0; i < a_labels.len && i < b_labels.len; i++) {
        int order = compare_strings(profile, a_labels.items[i].key, b_labels.items[i].key);
        if (order == 0)
            order = compare_strings(profile, a_labels.items[i].value, b_labels.items[i].value);
        if (order != 0)
            return order;
    }
    return a_labels.len != b_labels.len ? FSVG_COMPARE(a_labels.len, b_labels.len)
                                        : FSVG_COMPARE(a.side, b.side);
}

static fsvg_status put_stack(pprof_writer *writer, uint32_t stack)
{
    const fsvg_stacks *stacks = &writer->profile->stacks;
    for (; stack != FSVG_ROOT; stack = stacks->parent.items[stack]) {
        uint32_t frame = stacks->frame.items[stack];
        if (writer->location_of[frame] == 0) {
            FSVG_TRY(FSVG_PUSH(writer->arena, writer->located_frames, frame));
            writer->location_of[frame] = (uint32_t)writer->located_frames.len;
        }
        fsvg_proto_put_varint(&writer->inner, writer->location_of[frame]);
    }
    fsvg_proto_put_message(&writer->message, FSVG_PPROF_SAMPLE_LOCATION, &writer->inner);
    return FSVG_OK;
}

/* A size, as Go's heap profiles have under `bytes`, stays a number that -tagfocus can compare. */
static void put_label(pprof_writer *writer, fsvg_label label)
{
    fsvg_str key = fsvg_frames_string(&writer->profile->frames, label.key);
    fsvg_str value = fsvg_frames_string(&writer->profile->frames, label.value);
    uint64_t number;
    put_string(writer, &writer->inner, FSVG_PPROF_LABEL_KEY, key);
    if (fsvg_str_is(key, "bytes") && fsvg_parse_uint(value, &number) && value.ptr[0] != '0' &&
        number <= INT64_MAX)
        fsvg_proto_put_number(&writer->inner, FSVG_PPROF_LABEL_NUMBER, number);
    else
        put_string(writer, &writer->inner, FSVG_PPROF_LABEL_TEXT, value);
    fsvg_proto_put_message(&writer->message, FSVG_PPROF_SAMPLE_LABEL, &writer->inner);
}

static bool has_weight(const fsvg_profile *profile, uint32_t sample)
{
    for (size_t i = 0; i < profile->metrics.len; i++)
        if (fsvg_sample_weight(&profile->metrics.items[i], sample) != 0)
            return true;
    return false;
}

static fsvg_status put_sample(pprof_writer *writer, uint32_t id)
{
    const fsvg_profile *profile = writer->profile;
    fsvg_sample sample = profile->samples.items[id];
    FSVG_TRY(put_stack(writer, sample.stack));
    for (size_t i = 0; i < profile->metrics.len; i++) {
        int64_t value;
        if (!fsvg_shift_digits(fsvg_sample_weight(&profile->metrics.items[i], id),
                               writer->places[i], &value))
            return FSVG_ERR_OVERFLOW;
        fsvg_proto_put_varint(&writer->inner,
                              (uint64_t)(sample.side == FSVG_BEFORE ? -value : value));
    }
    fsvg_proto_put_message(&writer->message, FSVG_PPROF_SAMPLE_VALUE, &writer->inner);
    fsvg_labels labels = fsvg_profile_labels(profile, sample.labels);
    for (size_t i = 0; i < labels.len; i++)
        put_label(writer, labels.items[i]);
    fsvg_proto_put_message(writer->out, FSVG_PPROF_SAMPLE, &writer->message);
    return FSVG_OK;
}

static fsvg_status put_samples(pprof_writer *writer)
{
    const fsvg_profile *profile = writer->profile;
    uint32_t *samples;
    FSVG_TRY(rank_stacks(writer));
    FSVG_TRY(sorted_ids(writer, profile->samples.len, compare_samples, &samples));
    FSVG_TRY(FSVG_ALLOC(writer->arena, writer->location_of, profile->frames.list.len));
    for (size_t i = 0; i < profile->samples.len; i++)
        if (has_weight(profile, samples[i]))
            FSVG_TRY(put_sample(writer, samples[i]));
    return FSVG_OK;
}

/* `*id` is the mapping that names this module, written if it is new. Frames with no module get one
 * too, or pprof would put them in the first. */
static fsvg_status put_mapping(pprof_writer *writer, fsvg_map *mappings, fsvg_str module,
                               uint32_t *id)
{
    uint32_t new_id = *id = (uint32_t)mappings->count + 1;
    FSVG_TRY(fsvg_map_claim(writer->arena, mappings, string_index(writer, module), id));
    if (*id != new_id)
        return FSVG_OK;
    fsvg_proto_put_number(&writer->message, FSVG_PPROF_ID, *id);
    put_string(writer, &writer->message, FSVG_PPROF_MAPPING_FILE, module);
    fsvg_proto_put_number(&writer->message, FSVG_PPROF_MAPPING_HAS_FUNCTIONS, true);
    fsvg_proto_put_message(writer->out, FSVG_PPROF_MAPPING, &writer->message);
    return FSVG_OK;
}

/* A frame is a location and a function with the same id. With no system name to compare it to,
 * pprof leaves a function's name alone. */
static void put_frame(pprof_writer *writer, uint32_t id, const fsvg_frame_text *frame,
                      uint32_t mapping)
{
    fsvg_output *message = &writer->message;
    fsvg_proto_put_number(message, FSVG_PPROF_ID, id);
    fsvg_proto_put_number(message, FSVG_PPROF_LOCATION_MAPPING, mapping);
    fsvg_proto_put_number(&writer->inner, FSVG_PPROF_LINE_FUNCTION, id);
    fsvg_proto_put_message(message, FSVG_PPROF_LOCATION_LINE, &writer->inner);
    fsvg_proto_put_message(writer->out, FSVG_PPROF_LOCATION, message);

    fsvg_proto_put_number(message, FSVG_PPROF_ID, id);
    put_string(writer, message, FSVG_PPROF_FUNCTION_NAME, frame->name);
    if (frame->kind == FSVG_FRAME_GROUP)
        put_string(writer, message, FSVG_PPROF_FUNCTION_SYSTEM_NAME, FSVG_STR(FSVG_PPROF_GROUP));
    put_string(writer, message, FSVG_PPROF_FUNCTION_FILE, frame->file);
    fsvg_proto_put_number(message, FSVG_PPROF_FUNCTION_START_LINE, frame->line);
    fsvg_proto_put_message(writer->out, FSVG_PPROF_FUNCTION, message);
}

static fsvg_status put_frames(pprof_writer *writer)
{
    fsvg_map mappings = {0};
    for (uint32_t i = 0; i < writer->located_frames.len; i++) {
        fsvg_frame_text frame =
            fsvg_frame_describe(&writer->profile->frames, writer->located_frames.items[i]);
        uint32_t mapping;
        FSVG_TRY(put_mapping(writer, &mappings, frame.module, &mapping));
        put_frame(writer, i + 1, &frame, mapping);
    }
    return FSVG_OK;
}

static fsvg_status put_profile(pprof_writer *writer)
{
    const fsvg_profile *profile = writer->profile;
    fsvg_output *out = writer->out;
    string_index(writer, FSVG_STR(""));
    FSVG_TRY(put_sample_types(writer));
    FSVG_TRY(put_samples(writer));
    FSVG_TRY(put_frames(writer));
    if (profile->recorded_at != FSVG_NO_TIME)
        fsvg_proto_put_number(out, FSVG_PPROF_TIME, (uint64_t)profile->recorded_at);
    fsvg_proto_put_number(out, FSVG_PPROF_DURATION, (uint64_t)profile->duration);
    for (size_t i = 0; i < profile->notes.len; i++)
        put_string(writer, out, FSVG_PPROF_COMMENT, profile->notes.items[i]);
    put_string(writer, out, FSVG_PPROF_DEFAULT_TYPE, fsvg_str_of(fsvg_shown_metric(profile)->name));
    for (size_t i = 0; i < writer->strings.texts.len; i++)
        fsvg_proto_put_bytes(out, FSVG_PPROF_STRING, writer->strings.texts.items[i]);
    return writer->lacks_memory ? FSVG_ERR_MEMORY : FSVG_OK;
}

fsvg_status fsvg_write_pprof(const fsvg_profile *profile, fsvg_arena *arena, fsvg_output *out)
{
    fsvg_output plain = fsvg_output_to_memory(arena);
    pprof_writer writer = {
        .profile = profile,
        .arena = arena,
        .out = &plain,
        .message = fsvg_output_to_memory(arena),
        .inner = fsvg_output_to_memory(arena),
    };
    fsvg_str bytes;
    FSVG_TRY(put_profile(&writer));
    FSVG_TRY(fsvg_output_text(&plain, &bytes));
    fsvg_buffer packed = {0};
    FSVG_TRY(fsvg_gzip(bytes, FSVG_GZIP_USUAL, arena, &packed));
    fsvg_put_str(out, fsvg_buffer_text(&packed));
    return FSVG_OK;
}
