#include "render/export/speedscope.h"

#include "base/sort.h"
#include "render/json.h"

static const char *const thread_keys[] = {FSVG_LABEL_PROCESS, FSVG_LABEL_THREAD, FSVG_LABEL_TID};

/* The samples that make one of the file's profiles. */
typedef struct group {
    uint32_t values[FSVG_COUNT(thread_keys)]; /* string ids, or FSVG_NONE */
    uint32_t side;
} group;

typedef struct writer {
    const fsvg_profile *profile;
    const fsvg_metric *metric;
    fsvg_arena *arena;
    fsvg_json_writer json;
    bool is_ordered; /* entries are events if so, and samples if not */
    fsvg_intern groups;
    uint32_t *group_by_sample; /* plus one */
    fsvg_ids entries;          /* those with weight, by group */
    uint32_t *number_by_frame; /* plus one */
    fsvg_ids used_frames, path;
    fsvg_int64s weights;
} writer;

static uint32_t sample_of(const writer *w, uint32_t entry)
{
    return w->is_ordered ? w->profile->events.items[entry].sample : entry;
}

static int64_t weight_of(const writer *w, uint32_t entry)
{
    return w->is_ordered ? fsvg_event_weight(w->metric, entry)
                         : fsvg_sample_weight(w->metric, entry);
}

static uint32_t group_of(const writer *w, uint32_t entry)
{
    return w->group_by_sample[sample_of(w, entry)] - 1;
}

static int by_group(const void *w, uint32_t a, uint32_t b)
{
    return FSVG_COMPARE(group_of(w, a), group_of(w, b));
}

static fsvg_status assign_group(writer *w, uint32_t sample_id)
{
    const fsvg_sample *sample = &w->profile->samples.items[sample_id];
    group key = {.side = sample->side};
    for (size_t i = 0; i < FSVG_COUNT(thread_keys); i++)
        key.values[i] =
            fsvg_profile_label_value(w->profile, sample->labels, fsvg_str_of(thread_keys[i]));
    uint32_t id;
    FSVG_TRY(
        fsvg_intern_add(w->arena, &w->groups, (fsvg_str){(const char *)&key, sizeof key}, &id));
    w->group_by_sample[sample_id] = id + 1;
    return FSVG_OK;
}

static fsvg_status list_entries(writer *w)
{
    size_t count = w->is_ordered ? w->profile->events.len : w->profile->samples.len;
    FSVG_TRY(FSVG_ALLOC(w->arena, w->group_by_sample, w->profile->samples.len));
    for (uint32_t entry = 0; entry < count; entry++) {
        if (weight_of(w, entry) == 0)
            continue;
        if (w->group_by_sample[sample_of(w, entry)] == 0)
            FSVG_TRY(assign_group(w, sample_of(w, entry)));
        FSVG_TRY(FSVG_PUSH(w->arena, w->entries, entry));
    }
    return fsvg_sort_ids(w->entries.items, w->entries.len, by_group, w);
}

/* speedscope knows times and bytes; all else is a plain number. */
static const char *unit_name(const char *unit)
{
    int places;
    return fsvg_unit_is_time(unit, &places) || strcmp(unit, FSVG_UNIT_BYTES) == 0 ? unit : "none";
}

static fsvg_status write_name(writer *w, const group *of)
{
    fsvg_buffer name = {0};
    if (w->profile->is_diff)
        FSVG_TRY(fsvg_buffer_append(w->arena, &name,
                                    fsvg_str_of(of->side == FSVG_BEFORE ? "before" : "after")));
    fsvg_str last = {0};
    for (size_t i = 0; i < FSVG_COUNT(thread_keys); i++) {
        if (of->values[i] == FSVG_NONE)
            continue;
        fsvg_str value = fsvg_frames_string(&w->profile->frames, of->values[i]);
        if (fsvg_str_equal(value, last))
            continue;
        FSVG_TRY(fsvg_buffer_append(w->arena, &name, fsvg_str_of(name.len > 0 ? " / " : "")));
        FSVG_TRY(fsvg_buffer_append(w->arena, &name, value));
        last = value;
    }
    fsvg_emit_string(&w->json, "name",
                     name.len > 0 ? fsvg_buffer_text(&name) : fsvg_str_of(w->metric->name));
    return FSVG_OK;
}

/* What the format has no place for, and a later merge needs. speedscope ignores it. */
static void write_additions(writer *w, const group *of)
{
    fsvg_emit_object(&w->json, "flamesvg");
    fsvg_emit_int(&w->json, "schema", 1);
    fsvg_emit_text(&w->json, "metric", w->metric->name);
    fsvg_emit_text(&w->json, "unit", w->metric->unit);
    if (of->side == FSVG_BEFORE)
        fsvg_emit_bool(&w->json, "before", true);
    fsvg_emit_object(&w->json, "labels");
    for (size_t i = 0; i < FSVG_COUNT(thread_keys); i++)
        if (of->values[i] != FSVG_NONE)
            fsvg_emit_string(&w->json, thread_keys[i],
                             fsvg_frames_string(&w->profile->frames, of->values[i]));
    fsvg_emit_object_end(&w->json);
    fsvg_emit_object_end(&w->json);
}

static fsvg_status write_stack(writer *w, uint32_t stack)
{
    FSVG_TRY(fsvg_stacks_unwind(w->arena, &w->profile->stacks, stack, &w->path));
    fsvg_emit_array(&w->json, NULL);
    for (size_t i = 0; i < w->path.len; i++) {
        uint32_t *number = &w->number_by_frame[w->path.items[i]];
        if (*number == 0) {
            FSVG_TRY(FSVG_PUSH(w->arena, w->used_frames, w->path.items[i]));
            *number = (uint32_t)w->used_frames.len;
        }
        fsvg_emit_int(&w->json, NULL, *number - 1);
    }
    fsvg_emit_array_end(&w->json);
    return FSVG_OK;
}

/* Neighbours with one stack become one sample. */
static fsvg_status write_samples(writer *w, size_t *next)
{
    uint32_t id = group_of(w, w->entries.items[*next]), last_stack = FSVG_NONE;
    w->weights.len = 0;
    fsvg_emit_array(&w->json, "samples");
    for (; *next < w->entries.len && group_of(w, w->entries.items[*next]) == id; ++*next) {
        uint32_t entry = w->entries.items[*next];
        uint32_t stack = w->profile->samples.items[sample_of(w, entry)].stack;
        if (stack != last_stack) {
            FSVG_TRY(write_stack(w, stack));
            FSVG_TRY(FSVG_PUSH(w->arena, w->weights, 0));
        }
        w->weights.items[w->weights.len - 1] += weight_of(w, entry);
        last_stack = stack;
    }
    fsvg_emit_array_end(&w->json);
    return FSVG_OK;
}

static fsvg_status write_profile(writer *w, size_t *next)
{
    group of;
    memcpy(&of, w->groups.texts.items[group_of(w, w->entries.items[*next])].ptr, sizeof of);
    fsvg_emit_object(&w->json, NULL);
    fsvg_emit_text(&w->json, "type", "sampled");
    FSVG_TRY(write_name(w, &of));
    fsvg_emit_text(&w->json, "unit", unit_name(w->metric->unit));
    write_additions(w, &of);
    FSVG_TRY(write_samples(w, next));

    fsvg_decimal total = {0, w->metric->scale};
    fsvg_emit_array(&w->json, "weights");
    for (size_t i = 0; i < w->weights.len; i++) {
        fsvg_emit_decimal(&w->json, NULL, (fsvg_decimal){w->weights.items[i], total.scale});
        total.digits += w->weights.items[i];
    }
    fsvg_emit_array_end(&w->json);
    fsvg_emit_int(&w->json, "startValue", 0);
    fsvg_emit_decimal(&w->json, "endValue", total);
    fsvg_emit_object_end(&w->json);
    return FSVG_OK;
}

static void write_frames(writer *w)
{
    fsvg_emit_object(&w->json, "shared");
    fsvg_emit_array(&w->json, "frames");
    for (size_t i = 0; i < w->used_frames.len; i++) {
        fsvg_frame_text frame = fsvg_frame_describe(&w->profile->frames, w->used_frames.items[i]);
        fsvg_emit_object(&w->json, NULL);
        fsvg_emit_string(&w->json, "name", frame.name);
        if (frame.file.len > 0)
            fsvg_emit_string(&w->json, "file", frame.file);
        if (frame.line > 0)
            fsvg_emit_int(&w->json, "line", frame.line);
        if (frame.module.len > 0)
            fsvg_emit_string(&w->json, "module", frame.module);
        if (frame.kind == FSVG_FRAME_GROUP)
            fsvg_emit_bool(&w->json, "group", true);
        fsvg_emit_object_end(&w->json);
    }
    fsvg_emit_array_end(&w->json);
    fsvg_emit_object_end(&w->json);
}

static fsvg_status write_file(writer *w, const char *title)
{
    FSVG_TRY(list_entries(w));
    FSVG_TRY(FSVG_ALLOC(w->arena, w->number_by_frame, w->profile->frames.list.len));
    fsvg_emit_object(&w->json, NULL);
    fsvg_emit_text(&w->json, "$schema", "https://www.speedscope.app/file-format-schema.json");
    fsvg_emit_text(&w->json, "exporter", "flamesvg");
    if (title)
        fsvg_emit_text(&w->json, "name", title);
    fsvg_emit_array(&w->json, "profiles");
    for (size_t next = 0; next < w->entries.len;)
        FSVG_TRY(write_profile(w, &next));
    fsvg_emit_array_end(&w->json);
    write_frames(w);
    fsvg_emit_object_end(&w->json);
    return FSVG_OK;
}

fsvg_status fsvg_write_speedscope(const fsvg_profile *profile, const char *title, fsvg_output *out)
{
    fsvg_arena arena = {0};
    writer w = {.profile = profile,
                .metric = fsvg_shown_metric(profile),
                .arena = &arena,
                .json = {.out = out, .indented_levels = 3},
                .is_ordered = profile->timing != FSVG_TIMING_NONE};
    fsvg_status status = write_file(&w, title);
    fsvg_arena_free(&arena);
    return status;
}
