#include "read/profile/speedscope/speedscope.h"

#include "model/labels.h"

#include <inttypes.h>

enum {
    NEWEST_SCHEMA = 1
};

typedef struct parser {
    fsvg_reader *reader;
    fsvg_json json;
    fsvg_speedscope *file;
    fsvg_label_draft draft;
} parser;

static fsvg_status read_frame(parser *p)
{
    fsvg_json *json = &p->json;
    fsvg_frame_text text = {0};
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(fsvg_json_copy(json, &text.name));
        else if (fsvg_json_key_is(json, "file"))
            FSVG_TRY(fsvg_json_copy(json, &text.file));
        else if (fsvg_json_key_is(json, "line"))
            text.line = fsvg_json_line(json, 1);
        else if (fsvg_json_key_is(json, "module") && fsvg_json_peek(json) == FSVG_JSON_STRING)
            FSVG_TRY(fsvg_json_copy(json, &text.module));
        else if (fsvg_json_key_is(json, "group") && fsvg_json_peek(json) == FSVG_JSON_BOOL)
            text.kind = fsvg_json_bool(json) ? FSVG_FRAME_GROUP : FSVG_FRAME_FUNCTION;
    }
    return FSVG_PUSH(json->arena, p->file->frames, text);
}

static fsvg_status read_samples(parser *p, fsvg_ids *stacks)
{
    fsvg_json *json = &p->json;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        uint32_t stack = FSVG_ROOT;
        for (fsvg_json_array(json); fsvg_json_next_item(json);)
            FSVG_TRY(
                fsvg_stacks_push(json->arena, &p->file->stacks, fsvg_json_index(json) + 1, &stack));
        FSVG_TRY(FSVG_PUSH(json->arena, *stacks, stack));
    }
    return FSVG_OK;
}

static fsvg_status read_event(parser *p, uint32_t *stack, fsvg_decimal *at)
{
    fsvg_json *json = &p->json;
    fsvg_stacks *stacks = &p->file->stacks;
    bool opens = false, closes = false, has_time = false;
    uint32_t frame = FSVG_NONE;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "type")) {
            fsvg_str type = fsvg_json_string(json);
            opens = fsvg_str_is(type, "O");
            closes = fsvg_str_is(type, "C");
        } else if (fsvg_json_key_is(json, "frame")) {
            frame = fsvg_json_index(json);
        } else if (fsvg_json_key_is(json, "at")) {
            *at = fsvg_json_decimal(json);
            has_time = true;
        }
    }
    if (opens == closes || frame == FSVG_NONE || !has_time)
        return fsvg_json_fail(json,
                              "an event needs a \"type\" of O or C, a \"frame\" and an \"at\"");
    if (opens)
        return fsvg_stacks_push(json->arena, stacks, frame + 1, stack);
    if (*stack == FSVG_ROOT || stacks->frame.items[*stack] != frame + 1)
        return fsvg_json_fail(
            json, "an event closes frame %" PRIu32 ", which is not the innermost open one", frame);
    *stack = stacks->parent.items[*stack];
    return FSVG_OK;
}

static fsvg_status read_events(parser *p, fsvg_speedscope_profile *profile)
{
    uint32_t stack = FSVG_ROOT;
    for (fsvg_json_array(&p->json); fsvg_json_next_item(&p->json);) {
        fsvg_decimal at = {0};
        FSVG_TRY(read_event(p, &stack, &at));
        FSVG_TRY(FSVG_PUSH(p->json.arena, profile->stacks, stack));
        FSVG_TRY(FSVG_PUSH(p->json.arena, profile->values, at));
        profile->is_evented = true;
    }
    return FSVG_OK;
}

static fsvg_status read_labels(parser *p, uint32_t *labels)
{
    for (fsvg_json_object(&p->json); fsvg_json_next_key(&p->json);) {
        fsvg_str value = fsvg_json_string(&p->json);
        FSVG_TRY(fsvg_draft_label(&p->draft, p->json.key, value));
    }
    return fsvg_finish_labels(&p->draft, labels);
}

static fsvg_status read_our_additions(parser *p, fsvg_speedscope_profile *profile)
{
    fsvg_json *json = &p->json;
    profile->is_ours = true;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "metric"))
            FSVG_TRY(fsvg_json_copy(json, &profile->metric));
        else if (fsvg_json_key_is(json, "unit"))
            FSVG_TRY(fsvg_json_copy(json, &profile->metric_unit));
        else if (fsvg_json_key_is(json, "labels"))
            FSVG_TRY(read_labels(p, &profile->labels));
        else if (fsvg_json_key_is(json, "before"))
            profile->side = fsvg_json_bool(json) ? FSVG_BEFORE : FSVG_AFTER;
        else if (fsvg_json_key_is(json, "schema") && fsvg_json_int(json) > NEWEST_SCHEMA)
            return fsvg_json_fail(json, "a newer flamesvg wrote this file; upgrade to read it");
    }
    return FSVG_OK;
}

static fsvg_status read_profile(parser *p)
{
    fsvg_json *json = &p->json;
    fsvg_speedscope_profile profile = {0};
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(fsvg_json_copy(json, &profile.name));
        else if (fsvg_json_key_is(json, "unit"))
            FSVG_TRY(fsvg_json_copy(json, &profile.unit));
        else if (fsvg_json_key_is(json, "startValue"))
            fsvg_parse_decimal(fsvg_json_scalar(json), &profile.start);
        else if (fsvg_json_key_is(json, "endValue"))
            fsvg_parse_decimal(fsvg_json_scalar(json), &profile.end);
        else if (fsvg_json_key_is(json, "samples"))
            FSVG_TRY(read_samples(p, &profile.stacks));
        else if (fsvg_json_key_is(json, "events"))
            FSVG_TRY(read_events(p, &profile));
        else if (fsvg_json_key_is(json, "flamesvg"))
            FSVG_TRY(read_our_additions(p, &profile));
        else if (fsvg_json_key_is(json, "weights"))
            for (fsvg_json_array(json); fsvg_json_next_item(json);)
                FSVG_TRY(FSVG_PUSH(json->arena, profile.values, fsvg_json_decimal(json)));
    }
    if (profile.stacks.len != profile.values.len)
        return fsvg_json_fail(json, "a profile has %zu samples, but %zu weights",
                              profile.stacks.len, profile.values.len);
    return FSVG_PUSH(json->arena, p->file->profiles, profile);
}

static fsvg_status read_shared(parser *p)
{
    for (fsvg_json_object(&p->json); fsvg_json_next_key(&p->json);)
        if (fsvg_json_key_is(&p->json, "frames"))
            for (fsvg_json_array(&p->json); fsvg_json_next_item(&p->json);)
                FSVG_TRY(read_frame(p));
    return FSVG_OK;
}

static bool gives_running_lines(fsvg_str exporter)
{
    return fsvg_str_starts(exporter, "py-spy") || fsvg_str_starts(exporter, "rbspy") ||
           fsvg_str_starts(exporter, "Austin");
}

fsvg_status fsvg_speedscope_parse(fsvg_reader *reader, fsvg_speedscope *file)
{
    parser p = {reader,
                fsvg_reader_json(reader),
                file,
                {.profile = reader->profile, .arena = &reader->scratch}};
    FSVG_TRY(fsvg_stacks_init(&reader->scratch, &file->stacks));
    for (fsvg_json_object(&p.json); fsvg_json_next_key(&p.json);) {
        if (fsvg_json_key_is(&p.json, "shared"))
            FSVG_TRY(read_shared(&p));
        else if (fsvg_json_key_is(&p.json, "exporter"))
            file->has_running_lines = gives_running_lines(fsvg_json_scalar(&p.json));
        else if (fsvg_json_key_is(&p.json, "profiles"))
            for (fsvg_json_array(&p.json); fsvg_json_next_item(&p.json);)
                FSVG_TRY(read_profile(&p));
    }
    return fsvg_json_finish(&p.json);
}
