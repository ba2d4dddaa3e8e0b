/* pprof's profile.proto, as Go, gperftools, rbspy and many others write it. */
#include "read/profile/pprof/pprof.h"

#include "model/labels.h"
#include "read/formats.h"

#include <inttypes.h>

#define PPROF_NAMES_THEM "`go tool pprof -proto BINARY PROFILE` writes a copy with names."

typedef struct sample_reader {
    const fsvg_pprof *file;
    fsvg_pprof_metrics metrics;
    fsvg_weight *weights;
    fsvg_pprof_locations locations;
    fsvg_int64s location_ids, values;
    fsvg_intern label_keys; /* the length and bytes of each label of a sample */
    fsvg_ids label_sets;
    fsvg_buffer label_key;
    fsvg_strs label_messages;
    fsvg_label_draft draft;
} sample_reader;

/* A message of small field numbers that starts as no text does: with a control character. */
static bool looks_like_message(fsvg_str bytes)
{
    if (bytes.len == 0 || (unsigned char)bytes.ptr[0] >= ' ')
        return false;
    bool has_number = false;
    for (fsvg_proto_field field; fsvg_proto_next_field(&bytes, &field);) {
        if (field.number >= FSVG_PPROF_FIELD_LIMIT)
            return false;
        has_number = has_number || (field.is_bytes ? field.number == FSVG_PPROF_SAMPLE_VALUE
                                                   : field.number == FSVG_PPROF_ID);
    }
    return has_number && bytes.len == 0;
}

/* There is no magic number: the first table's first row must make sense. */
static bool sniff_pprof(fsvg_str head)
{
    for (fsvg_proto_field field; fsvg_proto_next_field(&head, &field);) {
        if (field.number >= FSVG_PPROF_FIELD_LIMIT)
            return false;
        if (field.number == FSVG_PPROF_STRING)
            return field.is_bytes && field.bytes.len == 0;
        /* A sample type holds numbers, where OpenTelemetry's first field holds messages. */
        fsvg_str inside = field.bytes;
        fsvg_proto_field first;
        if (field.number == FSVG_PPROF_SAMPLE_TYPE && fsvg_proto_next_field(&inside, &first) &&
            first.is_bytes)
            return false;
        if (field.number < FSVG_PPROF_STRING)
            return looks_like_message(field.bytes);
    }
    return false;
}

static fsvg_status decode_label(const fsvg_pprof *file, fsvg_str message, fsvg_label_draft *draft)
{
    fsvg_reader *reader = file->reader;
    fsvg_pprof_numbers row;
    fsvg_str key;
    fsvg_str value;
    fsvg_str unit;
    FSVG_TRY(fsvg_pprof_decode(file, message, &row));
    FSVG_TRY(fsvg_pprof_string(file, message, row.of[FSVG_PPROF_LABEL_KEY], &key));
    FSVG_TRY(fsvg_pprof_string(file, message, row.of[FSVG_PPROF_LABEL_TEXT], &value));
    FSVG_TRY(fsvg_pprof_string(file, message, row.of[FSVG_PPROF_LABEL_UNIT], &unit));
    int64_t number = (int64_t)row.of[FSVG_PPROF_LABEL_NUMBER];
    if (value.len == 0 && (number != 0 || unit.len > 0)) {
        FSVG_TRY(fsvg_intern_add(&reader->profile->arena, &reader->profile->pprof.numeric_keys, key,
                                 &(uint32_t){0}));
        unit.len = fsvg_str_equal(unit, key) ? 0 : unit.len;
        FSVG_TRY(fsvg_arena_print(&reader->scratch, &value, "%" PRId64 "%s%.*s", number,
                                  unit.len > 0 ? " " : "", FSVG_SPREAD(unit)));
    }
    /* pprof::base marks what -diff_base subtracted, which the sign says already. */
    if (value.len == 0 || fsvg_str_is(key, "pprof::base"))
        return FSVG_OK;
    fsvg_str earlier = fsvg_drafted_value(draft, key);
    if (earlier.len > 0)
        FSVG_TRY(fsvg_arena_print(&reader->scratch, &value, "%.256s,%.*s", earlier.ptr,
                                  FSVG_SPREAD(value)));
    return fsvg_draft_label(draft, key, value);
}

static fsvg_status find_labels(sample_reader *samples, uint32_t *labels)
{
    fsvg_arena *arena = &samples->file->reader->scratch;
    uint32_t id;
    FSVG_TRY(
        fsvg_intern_add(arena, &samples->label_keys, fsvg_buffer_text(&samples->label_key), &id));
    if (id < samples->label_sets.len) {
        *labels = samples->label_sets.items[id];
        return FSVG_OK;
    }
    for (size_t i = 0; i < samples->label_messages.len; i++)
        FSVG_TRY(decode_label(samples->file, samples->label_messages.items[i], &samples->draft));
    FSVG_TRY(fsvg_finish_labels(&samples->draft, labels));
    return FSVG_PUSH(arena, samples->label_sets, *labels);
}

static fsvg_status add_label(sample_reader *samples, fsvg_str message)
{
    fsvg_arena *arena = &samples->file->reader->scratch;
    fsvg_str length = {(const char *)&message.len, sizeof message.len};
    FSVG_TRY(fsvg_buffer_append(arena, &samples->label_key, length));
    FSVG_TRY(fsvg_buffer_append(arena, &samples->label_key, message));
    return FSVG_PUSH(arena, samples->label_messages, message);
}

static fsvg_status decode_sample(sample_reader *samples, fsvg_str message, uint32_t *labels)
{
    const fsvg_pprof *file = samples->file;
    samples->location_ids.len = samples->values.len = 0;
    samples->label_key.len = samples->label_messages.len = 0;
    fsvg_str rest = message;
    for (fsvg_proto_field field; fsvg_proto_next_field(&rest, &field);) {
        if (field.number == FSVG_PPROF_SAMPLE_LOCATION)
            FSVG_TRY(fsvg_pprof_append(file, &field, &samples->location_ids));
        else if (field.number == FSVG_PPROF_SAMPLE_VALUE)
            FSVG_TRY(fsvg_pprof_append(file, &field, &samples->values));
        else if (field.number == FSVG_PPROF_SAMPLE_LABEL)
            FSVG_TRY(add_label(samples, field.bytes));
    }
    if (rest.len > 0)
        return fsvg_pprof_fail(file, rest, "expected a field of a sample; the file is damaged");
    if (samples->values.len != file->sample_types.len)
        return fsvg_pprof_fail(file, message, "expected %zu values in a sample, found %zu",
                               file->sample_types.len, samples->values.len);
    return samples->label_messages.len > 0 ? find_labels(samples, labels) : FSVG_OK;
}

static fsvg_status read_sample(sample_reader *samples, fsvg_str message)
{
    fsvg_profile *profile = samples->file->reader->profile;
    fsvg_sample sample = {.stack = FSVG_ROOT, .labels = FSVG_NO_LABELS};
    FSVG_TRY(decode_sample(samples, message, &sample.labels));
    FSVG_TRY(fsvg_pprof_stack(samples->file, &samples->locations, message, &samples->location_ids,
                              &sample));

    size_t count = samples->values.len;
    const fsvg_pprof_metrics *metrics = &samples->metrics;
    for (size_t i = 0; i < count; i++) {
        const fsvg_pprof_column *column = &metrics->columns[i];
        samples->weights[i] = (fsvg_weight){column->metric, {.scale = column->scale}};
        if (__builtin_mul_overflow(samples->values.items[i], column->factor,
                                   &samples->weights[i].amount.digits))
            return FSVG_ERR_OVERFLOW;
    }
    if (metrics->count_metric != FSVG_NONE) {
        int64_t time = samples->values.items[profile->metric];
        int64_t number = metrics->count_period > 0 ? time / metrics->count_period : 1;
        samples->weights[count++] = (fsvg_weight){metrics->count_metric, {number, 0}};
    }
    return fsvg_profile_record(profile, sample, FSVG_NO_TIME, samples->weights, count);
}

static fsvg_status add_facts(const fsvg_pprof *file)
{
    fsvg_profile *profile = file->reader->profile;
    int64_t time = (int64_t)file->numbers.of[FSVG_PPROF_TIME];
    int64_t duration = (int64_t)file->numbers.of[FSVG_PPROF_DURATION];
    profile->recorded_at = time > 0 ? time : FSVG_NO_TIME;
    profile->duration = FSVG_MAX(duration, 0);
    for (size_t i = 0; i < file->comments.len; i++) {
        fsvg_str comment;
        FSVG_TRY(fsvg_pprof_string(file, file->bytes, (uint64_t)file->comments.items[i], &comment));
        /* pprof hides the comments that start with '#'. */
        if (comment.len > 0 && comment.ptr[0] != '#')
            FSVG_TRY(fsvg_profile_note(profile, "%.*s", FSVG_SPREAD(comment)));
    }
    return FSVG_OK;
}

/* In a delta of Go's heap, memory in use may fall while allocations only grow. Only a metric that
 * has negative values compares two sides. */
static bool shows_negative_values(const fsvg_reader *reader)
{
    const fsvg_profile *profile = reader->profile;
    uint32_t chosen = fsvg_profile_find_metric(profile, fsvg_str_of(reader->options->metric));
    const fsvg_metric *shown =
        &profile->metrics.items[chosen != FSVG_NONE ? chosen : profile->metric];
    for (size_t i = 0; i < profile->samples.len; i++)
        if (profile->samples.items[i].side == FSVG_BEFORE && fsvg_sample_weight(shown, i) > 0)
            return true;
    return false;
}

static fsvg_status read_pprof(fsvg_reader *reader)
{
    fsvg_pprof file;
    FSVG_TRY(fsvg_pprof_index(reader, &file));
    sample_reader samples = {.draft = {.profile = reader->profile, .arena = &reader->scratch},
                             .file = &file};
    FSVG_TRY(fsvg_pprof_add_metrics(&file, &samples.metrics));
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, samples.weights, file.sample_types.len + 1));
    FSVG_TRY(fsvg_pprof_locations_init(&file, &samples.locations));
    fsvg_status status = FSVG_OK;
    for (size_t i = 0; status == FSVG_OK && i < file.samples.len; i++)
        status = read_sample(&samples, file.samples.items[i]);
    if (status == FSVG_OK)
        status = fsvg_symbols_report(&samples.locations.symbols, PPROF_NAMES_THEM);
    fsvg_symbols_close(&samples.locations.symbols);
    FSVG_TRY(status);
    fsvg_pprof_define_metrics(&file);
    reader->profile->is_diff = shows_negative_values(reader);
    if (samples.locations.lacks_mappings)
        FSVG_TRY(fsvg_reader_caveat(reader,
                                    "Some addresses have no function names, and the profile "
                                    "does not say which file they are in. " PPROF_NAMES_THEM));
    return add_facts(&file);
}

const fsvg_format fsvg_format_pprof = {
    .name = "pprof",
    .summary = "pprof's protocol buffer, from Go, rbspy and others",
    .sniff = sniff_pprof,
    .read = read_pprof,
};
