/* A flight recording as `jfr print --json` writes it: every event with its constants spelled out.
 */
#include "read/formats.h"
#include "read/profile/java.h"
#include "read/profile/jfr/events.h"
#include "read/profile/json_reader.h"

/* What `jfr print` cuts stacks to, without marking them, unless it is given --stack-depth. */
enum {
    PRINTED_DEPTH = 5
};

typedef struct jfr_json {
    fsvg_reader *reader;
    fsvg_json json;
    fsvg_jfr_events events;
    fsvg_buffer owner, method, descriptor, module, type, thread, name, early_values;
    fsvg_located_list leaf_first;
    size_t deepest;
    int64_t last_time;
} jfr_json;

static bool sniff_jfr_json(fsvg_str head)
{
    return fsvg_json_head_find(head, "recording.events", NULL) == FSVG_JSON_ARRAY;
}

static fsvg_status keep_string(jfr_json *jfr, fsvg_json *json, fsvg_buffer *buffer)
{
    buffer->len = 0;
    return fsvg_buffer_append(&jfr->reader->scratch, buffer, fsvg_json_string(json));
}

static fsvg_status keep_name(jfr_json *jfr, fsvg_json *json, fsvg_buffer *buffer)
{
    buffer->len = 0;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(keep_string(jfr, json, buffer));
    }
    return FSVG_OK;
}

static fsvg_status read_package(jfr_json *jfr, fsvg_json *json)
{
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "module"))
            FSVG_TRY(keep_name(jfr, json, &jfr->module));
    }
    return FSVG_OK;
}

static fsvg_status read_class(jfr_json *jfr, fsvg_json *json)
{
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(keep_string(jfr, json, &jfr->owner));
        else if (fsvg_json_key_is(json, "package"))
            FSVG_TRY(read_package(jfr, json));
    }
    return FSVG_OK;
}

static fsvg_status read_method(jfr_json *jfr, fsvg_json *json)
{
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(keep_string(jfr, json, &jfr->method));
        else if (fsvg_json_key_is(json, "descriptor"))
            FSVG_TRY(keep_string(jfr, json, &jfr->descriptor));
        else if (fsvg_json_key_is(json, "type"))
            FSVG_TRY(read_class(jfr, json));
    }
    return FSVG_OK;
}

static fsvg_status read_frame(jfr_json *jfr, fsvg_json *json)
{
    fsvg_java_frame java = {0};
    jfr->owner.len = jfr->method.len = jfr->descriptor.len = jfr->module.len = jfr->type.len = 0;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "method"))
            FSVG_TRY(read_method(jfr, json));
        else if (fsvg_json_key_is(json, "type"))
            FSVG_TRY(keep_string(jfr, json, &jfr->type));
        else if (fsvg_json_key_is(json, "lineNumber") && !fsvg_json_null(json))
            java.line = fsvg_json_int(json);
    }
    java.owner = fsvg_buffer_text(&jfr->owner);
    java.method = fsvg_buffer_text(&jfr->method);
    java.descriptor = fsvg_buffer_text(&jfr->descriptor);
    java.module = fsvg_buffer_text(&jfr->module);
    java.type = fsvg_buffer_text(&jfr->type);
    fsvg_located frame;
    FSVG_TRY(fsvg_java_add_frame(jfr->reader, &java, &jfr->name, &frame));
    return FSVG_PUSH(&jfr->reader->scratch, jfr->leaf_first, frame);
}

static fsvg_status read_stack(jfr_json *jfr, fsvg_json *json, fsvg_jfr_event *event)
{
    fsvg_located_list *frames = &jfr->leaf_first;
    frames->len = 0;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "truncated")) {
            event->is_truncated = fsvg_json_bool(json);
        } else if (fsvg_json_key_is(json, "frames")) {
            for (fsvg_json_array(json); fsvg_json_next_item(json);)
                FSVG_TRY(read_frame(jfr, json));
        }
    }
    jfr->deepest = FSVG_MAX(jfr->deepest, frames->len);
    return fsvg_reader_enter_leaf_first(jfr->reader, frames->items, frames->len, &event->sample);
}

static fsvg_status read_thread(jfr_json *jfr, fsvg_json *json, fsvg_jfr_event *event)
{
    int64_t system_id = 0, java_id = 0;
    jfr->thread.len = 0;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        bool is_preferred = fsvg_json_key_is(json, "javaName");
        if ((is_preferred || (fsvg_json_key_is(json, "osName") && !jfr->thread.len)) &&
            !fsvg_json_null(json))
            FSVG_TRY(keep_string(jfr, json, &jfr->thread));
        else if (fsvg_json_key_is(json, "osThreadId"))
            fsvg_parse_int(fsvg_json_scalar(json), &system_id);
        else if (fsvg_json_key_is(json, "javaThreadId"))
            fsvg_parse_int(fsvg_json_scalar(json), &java_id);
    }
    return fsvg_jfr_label_thread(&jfr->events, fsvg_buffer_text(&jfr->thread), system_id, java_id,
                                 &event->sample.labels);
}

/* Java's form of a time span: PT1M2.5S. */
static bool parse_duration(fsvg_str text, int64_t *nanoseconds)
{
    static const struct {
        char letter;
        int64_t seconds;
    } units[] = {{'H', 3600}, {'M', 60}, {'S', 1}};
    *nanoseconds = 0;
    if (!fsvg_str_drop_prefix(&text, "PT"))
        return false;
    for (size_t i = 0; i < FSVG_COUNT(units); i++) {
        fsvg_split parts = fsvg_str_split(text, units[i].letter);
        fsvg_decimal amount;
        int64_t part;
        if (!parts.found)
            continue;
        if (!fsvg_parse_decimal(parts.before, &amount) ||
            !fsvg_shift_digits(amount.digits, 9 - amount.scale, &part) ||
            __builtin_mul_overflow(part, units[i].seconds, &part) ||
            __builtin_add_overflow(*nanoseconds, part, nanoseconds))
            return false;
        text = parts.after;
    }
    return text.len == 0;
}

static fsvg_status read_weight(fsvg_json *json, fsvg_jfr_event *event)
{
    if (!fsvg_jfr_weighs_time(event->kind)) {
        event->weight = fsvg_json_int(json);
        return FSVG_OK;
    }
    fsvg_str text = fsvg_json_string(json);
    if (!parse_duration(text, &event->weight))
        return fsvg_json_fail(json, "expected a duration such as PT0.02S, found \"%.*s\"",
                              FSVG_EXCERPT(text));
    return FSVG_OK;
}

static fsvg_status read_time(jfr_json *jfr, fsvg_json *json, fsvg_jfr_event *event)
{
    fsvg_str text = fsvg_json_string(json);
    if (!fsvg_java_parse_time(text, &event->time))
        return fsvg_json_fail(json, "expected a date and time, found \"%.*s\"", FSVG_EXCERPT(text));
    fsvg_profile *profile = jfr->reader->profile;
    if (profile->recorded_at == FSVG_NO_TIME || event->time < profile->recorded_at)
        profile->recorded_at = event->time;
    jfr->last_time = FSVG_MAX(jfr->last_time, event->time);
    return FSVG_OK;
}

static fsvg_status read_collection_value(fsvg_json *json, fsvg_jfr_event *event)
{
    if (fsvg_json_key_is(json, "name"))
        return fsvg_json_copy(json, &event->name);
    if (fsvg_json_key_is(json, "cause"))
        return fsvg_json_copy(json, &event->cause);
    if (fsvg_json_key_is(json, "gcId"))
        event->collection = fsvg_json_int(json);
    return FSVG_OK;
}

static fsvg_status read_value(jfr_json *jfr, fsvg_json *json, fsvg_jfr_event *event)
{
    const fsvg_jfr_kind *kind = event->kind;
    if (fsvg_json_key_is(json, "stackTrace"))
        return read_stack(jfr, json, event);
    if (fsvg_json_key_is(json, "startTime"))
        return read_time(jfr, json, event);
    if (fsvg_json_key_is(json, "sampledThread") || fsvg_json_key_is(json, "eventThread"))
        return read_thread(jfr, json, event);
    if (fsvg_json_key_is(json, "state"))
        return fsvg_jfr_label_state(&jfr->events, fsvg_json_string(json), &event->sample.labels);
    if (kind->weight_field && fsvg_json_key_is(json, kind->weight_field))
        return read_weight(json, event);
    if (kind->resource == FSVG_RESOURCE_PAUSE)
        return read_collection_value(json, event);
    if (!kind->class_field || !fsvg_json_key_is(json, kind->class_field))
        return FSVG_OK;
    FSVG_TRY(keep_name(jfr, json, &jfr->owner));
    return fsvg_jfr_label_class(&jfr->events, fsvg_buffer_text(&jfr->owner), &event->sample.labels);
}

static fsvg_status read_values(jfr_json *jfr, fsvg_json *json, const fsvg_jfr_kind *kind)
{
    fsvg_jfr_event event = {.kind = kind, .time = FSVG_NO_TIME, .weight = 1};
    for (fsvg_json_object(json); fsvg_json_next_key(json);)
        FSVG_TRY(read_value(jfr, json, &event));
    FSVG_TRY(json->status);
    return fsvg_jfr_record(&jfr->events, &event);
}

static fsvg_status read_event(jfr_json *jfr)
{
    fsvg_reader *reader = jfr->reader;
    fsvg_json *json = &jfr->json;
    const fsvg_jfr_kind *kind = NULL;
    bool has_type = false;
    jfr->early_values.len = 0;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "type")) {
            kind = fsvg_jfr_find_kind(fsvg_json_string(json));
            has_type = true;
        } else if (fsvg_json_key_is(json, "values") && kind) {
            FSVG_TRY(read_values(jfr, json, kind));
        } else if (fsvg_json_key_is(json, "values") && !has_type) {
            FSVG_TRY(fsvg_buffer_append(&reader->scratch, &jfr->early_values, fsvg_json_raw(json)));
        }
    }
    if (!kind || !jfr->early_values.len || json->status != FSVG_OK)
        return json->status;
    fsvg_json values =
        fsvg_json_from_text(fsvg_input_name(reader->in), fsvg_buffer_text(&jfr->early_values),
                            &reader->scratch, reader->err);
    return read_values(jfr, &values, kind);
}

static fsvg_status read_recording(jfr_json *jfr)
{
    fsvg_json *json = &jfr->json;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (!fsvg_json_key_is(json, "events"))
            continue;
        for (fsvg_json_array(json); fsvg_json_next_item(json);)
            FSVG_TRY(read_event(jfr));
    }
    return FSVG_OK;
}

static fsvg_status read_jfr_json(fsvg_reader *reader)
{
    jfr_json jfr = {.reader = reader,
                    .json = fsvg_json_from_input(reader->in, &reader->scratch, reader->err),
                    .events = {.reader = reader}};
    fsvg_reader_timing(reader, FSVG_TIMING_INSTANTS);
    for (fsvg_json_object(&jfr.json); fsvg_json_next_key(&jfr.json);) {
        if (fsvg_json_key_is(&jfr.json, "recording"))
            FSVG_TRY(read_recording(&jfr));
    }
    FSVG_TRY(fsvg_json_finish(&jfr.json));
    if (reader->profile->recorded_at >= 0)
        reader->profile->duration = jfr.last_time - reader->profile->recorded_at;
    if (jfr.deepest == PRINTED_DEPTH)
        FSVG_TRY(fsvg_reader_caveat(reader,
                                    "No stack is deeper than 5 frames, which is where `jfr print` "
                                    "cuts them: add --stack-depth 2048, or draw the .jfr file."));
    return fsvg_jfr_finish(&jfr.events);
}

const fsvg_format fsvg_format_jfr_json = {
    .name = "jfr-json",
    .summary = "Java Flight Recorder, as `jfr print --json` writes it",
    .sniff = sniff_jfr_json,
    .read = read_jfr_json,
};
