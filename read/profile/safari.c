/* Timeline recordings exported from Safari's Web Inspector. */
#include "read/formats.h"
#include "read/profile/json_reader.h"
#include "read/profile/sites.h"

/* One thread's samples. Times are nanoseconds. */
typedef struct samples {
    FSVG_VEC(fsvg_sample) stacks;
    fsvg_int64s ends, durations;
    fsvg_str thread, id;
} samples;

typedef struct parser {
    fsvg_reader *reader;
    fsvg_json json;
    fsvg_sites sites;
    fsvg_ids leaf_first;
} parser;

static fsvg_script_position read_position(fsvg_json *json)
{
    fsvg_script_position position = {0};
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "line"))
            position.line = fsvg_json_line(json, 1);
        else if (fsvg_json_key_is(json, "column"))
            position.column = fsvg_json_line(json, 1);
    }
    return position;
}

static fsvg_status read_stack(parser *p, fsvg_sample *stack)
{
    fsvg_json *json = &p->json;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        fsvg_sites_begin(&p->sites);
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "name"))
                FSVG_TRY(fsvg_json_keep(json, &p->sites.name));
            else if (fsvg_json_key_is(json, "url"))
                FSVG_TRY(fsvg_json_keep(json, &p->sites.file));
            else if (fsvg_json_key_is(json, "line"))
                p->sites.start.line = fsvg_json_line(json, 1);
            else if (fsvg_json_key_is(json, "column"))
                p->sites.start.column = fsvg_json_line(json, 1);
            else if (fsvg_json_key_is(json, "expressionLocation") &&
                     fsvg_reader_wants_lines(p->reader))
                p->sites.running = read_position(json);
        }
        uint32_t site;
        FSVG_TRY(fsvg_sites_add(p->reader, &p->sites, &site));
        FSVG_TRY(FSVG_PUSH(json->arena, p->leaf_first, site));
    }
    while (p->leaf_first.len > 0)
        FSVG_TRY(fsvg_sites_enter(p->reader, &p->sites, p->leaf_first.items[--p->leaf_first.len],
                                  stack));
    return FSVG_OK;
}

static fsvg_status read_traces(parser *p, samples *into)
{
    fsvg_json *json = &p->json;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        fsvg_sample stack = {0};
        int64_t end = 0;
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "timestamp"))
                end = fsvg_json_scaled(json, 9);
            else if (fsvg_json_key_is(json, "stackFrames"))
                FSVG_TRY(read_stack(p, &stack));
        }
        FSVG_TRY(FSVG_PUSH(json->arena, into->stacks, stack));
        FSVG_TRY(FSVG_PUSH(json->arena, into->ends, end));
    }
    return FSVG_OK;
}

static fsvg_status read_samples_member(parser *p, samples *into)
{
    fsvg_json *json = &p->json;
    if (fsvg_json_key_is(json, "sampleStackTraces") || fsvg_json_key_is(json, "stackTraces"))
        return read_traces(p, into);
    if (fsvg_json_key_is(json, "sampleDurations") || fsvg_json_key_is(json, "durations")) {
        for (fsvg_json_array(json); fsvg_json_next_item(json);)
            FSVG_TRY(FSVG_PUSH(json->arena, into->durations, fsvg_json_scaled(json, 9)));
    } else if (fsvg_json_key_is(json, "target") && fsvg_json_peek(json) == FSVG_JSON_OBJECT) {
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "name"))
                FSVG_TRY(fsvg_json_copy(json, &into->thread));
            else if (fsvg_json_key_is(json, "identifier"))
                FSVG_TRY(fsvg_json_copy(json, &into->id));
        }
    }
    return FSVG_OK;
}

static fsvg_status record(parser *p, const samples *from)
{
    fsvg_reader *reader = p->reader;
    FSVG_TRY(p->json.status);
    if (from->durations.len != from->stacks.len)
        return fsvg_json_fail(&p->json, "there are %zu stack traces, but %zu durations",
                              from->stacks.len, from->durations.len);
    uint32_t labels;
    fsvg_weight weights[2] = {[1].amount = {1, 0}};
    FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_TIME, FSVG_UNIT_MILLISECONDS,
                                fsvg_sampled(FSVG_RESOURCE_CPU, 0), &weights[0].metric));
    FSVG_TRY(fsvg_reader_samples(reader, FSVG_RESOURCE_CPU, &weights[1].metric));
    FSVG_TRY(fsvg_label_thread(reader->profile, FSVG_STR(""), from->thread, from->id, &labels));
    for (size_t i = 0; i < from->stacks.len; i++) {
        int64_t end = from->ends.items[i], duration = from->durations.items[i];
        if (duration < 0 || !fsvg_is_usable_time(duration) || !fsvg_is_usable_time(end))
            return fsvg_json_fail(&p->json, "the time of sample %zu is out of range", i);
        fsvg_sample sample = from->stacks.items[i];
        sample.labels = labels;
        weights[0].amount = fsvg_decimal_reduced(duration, 6);
        FSVG_TRY(fsvg_profile_record(reader->profile, sample, end - duration, weights, 2));
    }
    return FSVG_OK;
}

/* Newer recordings list the samples of the page and of each worker apart. */
static fsvg_status read_targets(parser *p)
{
    for (fsvg_json_array(&p->json); fsvg_json_next_item(&p->json);) {
        samples target = {0};
        for (fsvg_json_object(&p->json); fsvg_json_next_key(&p->json);)
            FSVG_TRY(read_samples_member(p, &target));
        FSVG_TRY(record(p, &target));
    }
    return FSVG_OK;
}

static fsvg_status read_safari(fsvg_reader *reader)
{
    parser p = {.reader = reader, .json = fsvg_reader_json(reader)};
    samples page = {0};
    fsvg_reader_timing(reader, FSVG_TIMING_SPANS);
    for (fsvg_json_object(&p.json); fsvg_json_next_key(&p.json);) {
        if (!fsvg_json_key_is(&p.json, "recording"))
            continue;
        for (fsvg_json_object(&p.json); fsvg_json_next_key(&p.json);)
            FSVG_TRY(fsvg_json_key_is(&p.json, "samples") ? read_targets(&p)
                                                          : read_samples_member(&p, &page));
    }
    FSVG_TRY(record(&p, &page));
    return fsvg_json_finish(&p.json);
}

static bool sniff_safari(fsvg_str head)
{
    static const char *const signs[] = {
        "recording.instrumentTypes", "recording.records",         "recording.sampleStackTraces",
        "recording.samples",         "recording.sampleDurations",
    };
    return fsvg_json_head_has(head, signs, FSVG_COUNT(signs));
}

const fsvg_format fsvg_format_safari = {
    .name = "safari",
    .summary = "Safari Web Inspector timeline recording",
    .sniff = sniff_safari,
    .read = read_safari,
};
