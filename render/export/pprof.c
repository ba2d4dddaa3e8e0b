#include "render/export/pprof.h"

#include "base/compress/gzip.h"
#include "base/protobuf.h"
#include "base/sort.h"
#include "model/pprof.h"

#include <math.h>

typedef struct pprof_writer {
    const fsvg_profile *profile;
    fsvg_arena *arena;
    fsvg_output *out;
    fsvg_output message, inner; /* a field of the profile, and a field of that */
    fsvg_intern strings;
    bool lacks_memory;

    int *places;          /* by metric: the power of ten from a weight to a value */
    uint32_t *stack_rank; /* by stack: its place among all, in order of their frames */
    bool has_lines;

    /* pprof's ids are these plus one. */
    fsvg_intern locations; /* each text is a `run` */
    fsvg_intern functions; /* each is a frame and a file */
    fsvg_map mappings;
    uint32_t *plain_locations; /* by frame: pprof's id of it alone at no line; 0 until it is used */
    FSVG_VEC(fsvg_location) run; /* the frames at one address, innermost first */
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

/* pprof compares or merges two profiles only if their period types are equal. Where there was
 * none to keep, the shown metric gives it, in Go's words. */
static void put_period(pprof_writer *writer, fsvg_str unit)
{
    const fsvg_profile *profile = writer->profile;
    const fsvg_metric *shown = fsvg_shown_metric(profile);
    fsvg_pprof_facts facts = profile->pprof;
    if (!facts.is_known) {
        double period =
            shown->meaning.period * pow(10, shown->scale + writer->places[profile->metric]);
        if (!(period >= 1 && period < 0x1p62))
            return;
        facts.period = llround(period);
        facts.period_type = fsvg_str_of(fsvg_str_is(unit, FSVG_UNIT_BYTES) ? "space" : shown->name);
        facts.period_unit = unit;
    }
    put_string(writer, &writer->message, FSVG_PPROF_TYPE_NAME, facts.period_type);
    put_string(writer, &writer->message, FSVG_PPROF_TYPE_UNIT, facts.period_unit);
    fsvg_proto_put_message(writer->out, FSVG_PPROF_PERIOD_TYPE, &writer->message);
    fsvg_proto_put_number(writer->out, FSVG_PPROF_PERIOD, (uint64_t)facts.period);
}

static fsvg_status put_sample_types(pprof_writer *writer)
{
    const fsvg_profile *profile = writer->profile;
    fsvg_str shown_unit = {0};
    FSVG_TRY(FSVG_ALLOC(writer->arena, writer->places, profile->metrics.len));
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const fsvg_metric *metric = &profile->metrics.items[i];
        fsvg_str unit;
        FSVG_TRY(whole_unit(writer, metric, &unit, &writer->places[i]));
        put_string(writer, &writer->message, FSVG_PPROF_TYPE_NAME, fsvg_str_of(metric->name));
        put_string(writer, &writer->message, FSVG_PPROF_TYPE_UNIT, unit);
        fsvg_proto_put_message(writer->out, FSVG_PPROF_SAMPLE_TYPE, &writer->message);
        shown_unit = i == profile->metric ? unit : shown_unit;
    }
    put_period(writer, shown_unit);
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

/* Of two samples with one stack. */
static int compare_lines(const fsvg_profile *profile, uint32_t left, uint32_t right)
{
    const fsvg_stacks *paths = &profile->lines.paths;
    int order = 0;
    for (; order == 0 && left != right;
         left = paths->parent.items[left], right = paths->parent.items[right]) {
        fsvg_location a = fsvg_lines_location(&profile->lines, paths->frame.items[left]);
        fsvg_location b = fsvg_lines_location(&profile->lines, paths->frame.items[right]);
        order = FSVG_COMPARE(fsvg_pair(a.line, a.is_inlined), fsvg_pair(b.line, b.is_inlined));
        order = order ? order : compare_strings(profile, a.file, b.file);
        order = order ? order : fsvg_frames_compare(&profile->frames, a.frame, b.frame);
    }
    return order;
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
    if (a_labels.len != b_labels.len)
        return FSVG_COMPARE(a_labels.len, b_labels.len);
    return a.side != b.side ? FSVG_COMPARE(a.side, b.side)
                            : compare_lines(profile, a.lines, b.lines);
}

/* Ends the run, and adds it to the sample as one location. */
static fsvg_status put_run(pprof_writer *writer)
{
    fsvg_location first = writer->run.items[0];
    bool is_plain = writer->run.len == 1 && first.line == 0 && first.file == 0;
    uint32_t id = is_plain ? writer->plain_locations[first.frame] : 0;
    if (id == 0) {
        fsvg_str key = {(const char *)writer->run.items, writer->run.len * sizeof first};
        FSVG_TRY(fsvg_intern_add(writer->arena, &writer->locations, key, &id));
        id++;
    }
    if (is_plain)
        writer->plain_locations[first.frame] = id;
    fsvg_proto_put_varint(&writer->inner, id);
    writer->run.len = 0;
    return FSVG_OK;
}

static fsvg_status put_stack(pprof_writer *writer, fsvg_sample sample)
{
    const fsvg_profile *profile = writer->profile;
    const fsvg_stacks *stacks = &profile->stacks, *paths = &profile->lines.paths;
    const fsvg_frame *frames = profile->frames.list.items;
    uint32_t path = writer->has_lines ? sample.lines : FSVG_NO_LINES;
    for (uint32_t stack = sample.stack; stack != FSVG_ROOT;) {
        fsvg_location at = {.frame = stacks->frame.items[stack]};
        fsvg_location next = fsvg_lines_location(&profile->lines, paths->frame.items[path]);
        if (next.frame == at.frame) {
            at = next;
            path = paths->parent.items[path];
        }
        stack = stacks->parent.items[stack];
        /* A location has one mapping. */
        const fsvg_frame *caller = &frames[stacks->frame.items[stack]];
        at.is_inlined &= stack != FSVG_ROOT && caller->kind == FSVG_FRAME_FUNCTION &&
                         caller->module == frames[at.frame].module;
        FSVG_TRY(FSVG_PUSH(writer->arena, writer->run, at));
        if (!at.is_inlined)
            FSVG_TRY(put_run(writer));
    }
    fsvg_proto_put_message(&writer->message, FSVG_PPROF_SAMPLE_LOCATION, &writer->inner);
    return FSVG_OK;
}

/* As the reader spells one: `100` or `100 ms`. A bare 0 would be no label at all to pprof. */
static bool parse_quantity(fsvg_str text, int64_t *number, fsvg_str *unit)
{
    fsvg_split parts = fsvg_str_split(text, ' ');
    *unit = parts.after;
    return fsvg_parse_int(parts.before, number) && (parts.found || text.ptr[0] != '0');
}

static bool is_numeric(const fsvg_profile *profile, fsvg_str key, fsvg_str values)
{
    if (fsvg_intern_find(&profile->pprof.numeric_keys, key) == FSVG_NONE &&
        !fsvg_str_is(key, "bytes"))
        return false;
    bool is_number = false;
    for (fsvg_str value, unit; fsvg_str_next_field(&values, ',', &value); is_number = true)
        if (!parse_quantity(value, &(int64_t){0}, &unit))
            return false;
    return is_number;
}

/* What came as a number, or is the size in Go's heap profiles, is one that -tagfocus can compare.
 */
static void put_label(pprof_writer *writer, fsvg_label label)
{
    fsvg_str key = fsvg_frames_string(&writer->profile->frames, label.key);
    fsvg_str values = fsvg_frames_string(&writer->profile->frames, label.value), value, unit;
    if (!is_numeric(writer->profile, key, values)) {
        put_string(writer, &writer->inner, FSVG_PPROF_LABEL_KEY, key);
        put_string(writer, &writer->inner, FSVG_PPROF_LABEL_TEXT, values);
        fsvg_proto_put_message(&writer->message, FSVG_PPROF_SAMPLE_LABEL, &writer->inner);
        return;
    }
    for (int64_t number;
         fsvg_str_next_field(&values, ',', &value) && parse_quantity(value, &number, &unit);) {
        put_string(writer, &writer->inner, FSVG_PPROF_LABEL_KEY, key);
        fsvg_proto_put_number(&writer->inner, FSVG_PPROF_LABEL_NUMBER, (uint64_t)number);
        put_string(writer, &writer->inner, FSVG_PPROF_LABEL_UNIT, unit);
        fsvg_proto_put_message(&writer->message, FSVG_PPROF_SAMPLE_LABEL, &writer->inner);
    }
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
    FSVG_TRY(put_stack(writer, sample));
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
    FSVG_TRY(FSVG_ALLOC(writer->arena, writer->plain_locations, profile->frames.list.len));
    for (size_t i = 0; i < profile->samples.len; i++)
        if (has_weight(profile, samples[i]))
            FSVG_TRY(put_sample(writer, samples[i]));
    return FSVG_OK;
}

/* `*id` is the mapping that names this module, written if it is new. Frames with no module get one
 * too, or pprof would put them in the first. */
static fsvg_status put_mapping(pprof_writer *writer, fsvg_str module, uint32_t *id)
{
    uint32_t new_id = *id = (uint32_t)writer->mappings.count + 1;
    FSVG_TRY(fsvg_map_claim(writer->arena, &writer->mappings, string_index(writer, module), id));
    if (*id != new_id)
        return FSVG_OK;
    fsvg_proto_put_number(&writer->message, FSVG_PPROF_ID, *id);
    put_string(writer, &writer->message, FSVG_PPROF_MAPPING_FILE, module);
    fsvg_proto_put_number(&writer->message, FSVG_PPROF_MAPPING_HAS_FUNCTIONS, true);
    fsvg_proto_put_number(&writer->message, FSVG_PPROF_MAPPING_HAS_FILES, writer->has_lines);
    fsvg_proto_put_number(&writer->message, FSVG_PPROF_MAPPING_HAS_LINES, writer->has_lines);
    fsvg_proto_put_number(&writer->message, FSVG_PPROF_MAPPING_HAS_INLINING, writer->has_lines);
    fsvg_proto_put_message(writer->out, FSVG_PPROF_MAPPING, &writer->message);
    return FSVG_OK;
}

static fsvg_status put_location(pprof_writer *writer, uint32_t id, fsvg_str run)
{
    fsvg_location at;
    uint32_t mapping, function;
    memcpy(&at, run.ptr, sizeof at);
    FSVG_TRY(put_mapping(writer, fsvg_frame_describe(&writer->profile->frames, at.frame).module,
                         &mapping));
    fsvg_proto_put_number(&writer->message, FSVG_PPROF_ID, id);
    fsvg_proto_put_number(&writer->message, FSVG_PPROF_LOCATION_MAPPING, mapping);
    for (; run.len > 0; run = fsvg_str_skip(run, sizeof at)) {
        memcpy(&at, run.ptr, sizeof at);
        const uint32_t key[] = {at.frame, at.file};
        FSVG_TRY(fsvg_intern_add(writer->arena, &writer->functions,
                                 (fsvg_str){(const char *)key, sizeof key}, &function));
        fsvg_proto_put_number(&writer->inner, FSVG_PPROF_LINE_FUNCTION, function + 1);
        fsvg_proto_put_number(&writer->inner, FSVG_PPROF_LINE_NUMBER, at.line);
        fsvg_proto_put_message(&writer->message, FSVG_PPROF_LOCATION_LINE, &writer->inner);
    }
    fsvg_proto_put_message(writer->out, FSVG_PPROF_LOCATION, &writer->message);
    return FSVG_OK;
}

/* pprof leaves a function's name alone unless its system name is the same. */
static fsvg_status put_function(pprof_writer *writer, uint32_t id, fsvg_str bytes)
{
    uint32_t key[2];
    memcpy(key, bytes.ptr, sizeof key);
    fsvg_frame_text frame = fsvg_frame_describe(&writer->profile->frames, key[0]);
    fsvg_str system_name = fsvg_str_of(frame.kind == FSVG_FRAME_GROUP ? FSVG_PPROF_GROUP : "");
    if (key[1] != 0) {
        FSVG_TRY(fsvg_arena_print(writer->arena, &system_name, FSVG_PPROF_HOME "%.*s",
                                  FSVG_SPREAD(frame.file)));
        frame.file = fsvg_frames_string(&writer->profile->frames, key[1]);
        frame.line = 0;
    }
    fsvg_output *message = &writer->message;
    fsvg_proto_put_number(message, FSVG_PPROF_ID, id);
    put_string(writer, message, FSVG_PPROF_FUNCTION_NAME, frame.name);
    put_string(writer, message, FSVG_PPROF_FUNCTION_SYSTEM_NAME, system_name);
    put_string(writer, message, FSVG_PPROF_FUNCTION_FILE, frame.file);
    fsvg_proto_put_number(message, FSVG_PPROF_FUNCTION_START_LINE, frame.line);
    fsvg_proto_put_message(writer->out, FSVG_PPROF_FUNCTION, message);
    return FSVG_OK;
}

static fsvg_status put_frames(pprof_writer *writer)
{
    for (uint32_t i = 0; i < writer->locations.texts.len; i++)
        FSVG_TRY(put_location(writer, i + 1, writer->locations.texts.items[i]));
    for (uint32_t i = 0; i < writer->functions.texts.len; i++)
        FSVG_TRY(put_function(writer, i + 1, writer->functions.texts.items[i]));
    return FSVG_OK;
}

/* Lines on one side of a comparison alone would all seem new. */
static bool has_comparable_lines(const fsvg_profile *profile)
{
    bool by_side[2] = {false, false};
    for (size_t i = 0; i < profile->samples.len; i++)
        by_side[profile->samples.items[i].side] |= profile->samples.items[i].lines != FSVG_NO_LINES;
    return by_side[FSVG_AFTER] && (by_side[FSVG_BEFORE] || !profile->is_diff);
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
        .has_lines = has_comparable_lines(profile),
    };
    fsvg_str bytes;
    FSVG_TRY(put_profile(&writer));
    FSVG_TRY(fsvg_output_text(&plain, &bytes));
    fsvg_buffer packed = {0};
    FSVG_TRY(fsvg_gzip(bytes, FSVG_GZIP_USUAL, arena, &packed));
    fsvg_put_str(out, fsvg_buffer_text(&packed));
    return FSVG_OK;
}
