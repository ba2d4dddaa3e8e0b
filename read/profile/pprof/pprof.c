/* pprof's profile.proto, as Go, gperftools, rbspy and many others write it. */
#include "read/profile/pprof/pprof.h"

#include "model/labels.h"
#include "read/formats.h"

#include <inttypes.h>

#define PPROF_NAMES_THEM "`go tool pprof -proto BINARY PROFILE` writes a copy with names."

/* A sample type: one column of every sample's values. */
typedef struct column {
    uint32_t metric;
    int scale;
} column;

typedef struct sample_reader {
    const fsvg_pprof *file;
    column *columns;
    uint32_t count_metric; /* `samples` where the file has none; else FSVG_NONE */
    int64_t count_period;  /* of the shown metric; 0 counts each entry once */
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
        if (field.number < FSVG_PPROF_STRING)
            return looks_like_message(field.bytes);
    }
    return false;
}

/* Our writer keeps fractions by a unit such as `samples/100`. */
static fsvg_str take_scale(fsvg_str unit, int *scale)
{
    fsvg_split divisor = fsvg_str_split_last(unit, '/');
    int64_t number;
    for (*scale = divisor.found && fsvg_parse_int(divisor.after, &number) ? FSVG_MAX_SCALE : 0;
         *scale > 0; --*scale)
        if (number == fsvg_power_of_ten(*scale))
            return divisor.before;
    return unit;
}

static fsvg_str our_unit(fsvg_str type, fsvg_str unit)
{
    static const struct {
        const char *unit, *short_name;
    } known[] = {
        {FSVG_UNIT_NANOSECONDS, "ns"},  {FSVG_UNIT_MICROSECONDS, "us"},
        {FSVG_UNIT_MILLISECONDS, "ms"}, {FSVG_UNIT_SECONDS, "s"},
        {FSVG_UNIT_BYTES, "b"},         {FSVG_UNIT_SAMPLES, "sample"},
    };
    for (size_t i = 0; i < FSVG_COUNT(known); i++) {
        fsvg_str plural = fsvg_str_of(known[i].unit);
        if (fsvg_str_is_any_case(unit, known[i].unit) ||
            fsvg_str_is_any_case(unit, known[i].short_name) ||
            fsvg_str_equal(unit, fsvg_str_head(plural, plural.len - 1)))
            return plural;
    }
    return unit.len == 0 || fsvg_str_is(unit, "count") ? fsvg_pprof_counted_unit(type) : unit;
}

static fsvg_status decode_type(const fsvg_pprof *file, fsvg_str message, fsvg_str *name,
                               fsvg_str *unit)
{
    fsvg_pprof_numbers row;
    FSVG_TRY(fsvg_pprof_decode(file, message, &row));
    FSVG_TRY(fsvg_pprof_string(file, message, row.of[FSVG_PPROF_TYPE_NAME], name));
    return fsvg_pprof_string(file, message, row.of[FSVG_PPROF_TYPE_UNIT], unit);
}

static fsvg_status add_column(const fsvg_pprof *file, size_t index, column *added)
{
    fsvg_profile *profile = file->reader->profile;
    fsvg_str name;
    fsvg_str unit;
    FSVG_TRY(decode_type(file, file->sample_types.items[index], &name, &unit));
    if (name.len == 0)
        name = FSVG_STR(FSVG_METRIC_SAMPLES);
    unit = our_unit(name, take_scale(unit, &added->scale));
    bool is_gauge = fsvg_str_starts(name, "inuse_") || fsvg_str_is(unit, "goroutines");
    while (fsvg_profile_find_metric(profile, name) != FSVG_NONE)
        FSVG_TRY(
            fsvg_arena_print(&file->reader->scratch, &name, "%.*s_%zu", FSVG_SPREAD(name), index));
    FSVG_TRY(fsvg_profile_metric(profile, name, unit, &added->metric));
    profile->metrics.items[added->metric].is_gauge = is_gauge;
    return FSVG_OK;
}

/* Some profilers write only a time. Their samples are worked out when they are asked for. */
static fsvg_status add_count_metric(sample_reader *samples)
{
    const fsvg_pprof *file = samples->file;
    fsvg_profile *profile = file->reader->profile;
    fsvg_str count = FSVG_STR(FSVG_METRIC_SAMPLES);
    int places;
    if (!fsvg_str_equal(fsvg_str_of(file->reader->options->metric), count) ||
        fsvg_profile_find_metric(profile, count) != FSVG_NONE ||
        !fsvg_unit_is_time(fsvg_shown_metric(profile)->unit, &places))
        return FSVG_OK;
    fsvg_str name;
    fsvg_str unit;
    FSVG_TRY(decode_type(file, file->period_type, &name, &unit));
    if (fsvg_str_is(our_unit(name, unit), fsvg_shown_metric(profile)->unit))
        samples->count_period = (int64_t)file->numbers.of[FSVG_PPROF_PERIOD];
    if (samples->count_period <= 0)
        FSVG_TRY(fsvg_reader_caveat(file->reader, "The profile has neither sample counts nor a "
                                                  "period, so each of its entries counts once."));
    return fsvg_profile_metric(profile, count, count, &samples->count_metric);
}

static fsvg_status add_metrics(sample_reader *samples)
{
    const fsvg_pprof *file = samples->file;
    fsvg_reader *reader = file->reader;
    size_t count = file->sample_types.len;
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, samples->columns, count));
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, samples->weights, count + 1));
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(add_column(file, i, &samples->columns[i]));

    fsvg_str name;
    FSVG_TRY(
        fsvg_pprof_string(file, file->bytes, file->numbers.of[FSVG_PPROF_DEFAULT_TYPE], &name));
    uint32_t named = fsvg_profile_find_metric(reader->profile, name);
    reader->profile->metric = named != FSVG_NONE ? named : samples->columns[count - 1].metric;
    return add_count_metric(samples);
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
                              &sample.stack));

    size_t count = samples->values.len;
    for (size_t i = 0; i < count; i++)
        samples->weights[i] = (fsvg_weight){samples->columns[i].metric,
                                            {samples->values.items[i], samples->columns[i].scale}};
    if (samples->count_metric != FSVG_NONE) {
        int64_t time = samples->values.items[profile->metric];
        int64_t number = samples->count_period > 0 ? time / samples->count_period : 1;
        samples->weights[count++] = (fsvg_weight){samples->count_metric, {number, 0}};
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
                             .file = &file,
                             .count_metric = FSVG_NONE};
    FSVG_TRY(add_metrics(&samples));
    FSVG_TRY(fsvg_pprof_locations_init(&file, &samples.locations));
    fsvg_status status = FSVG_OK;
    for (size_t i = 0; status == FSVG_OK && i < file.samples.len; i++)
        status = read_sample(&samples, file.samples.items[i]);
    if (status == FSVG_OK)
        status = fsvg_symbols_report(&samples.locations.symbols, PPROF_NAMES_THEM);
    fsvg_symbols_close(&samples.locations.symbols);
    FSVG_TRY(status);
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
