#include "read/profile/perf/data/header.h"

#include <inttypes.h>

enum {
    PIPE_HEADER_SIZE = 16,
    FILE_HEADER_SIZE = 104,
    SECTION_SIZE = 16,
    LARGEST_SECTION = 256 << 20,
    BUILD_ID_SIZE = 20,
    MISC_HAS_BUILD_ID_SIZE = 1 << 15,

    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_RELEASE = 4,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_EVENTS = 12,
    FEATURE_FOLDER = 24,
    FEATURES_READ = 1 << FEATURE_TRACING_DATA | 1 << FEATURE_BUILD_IDS | 1 << FEATURE_HOST |
                    1 << FEATURE_RELEASE | 1 << FEATURE_ARCHITECTURE | 1 << FEATURE_EVENTS |
                    1 << FEATURE_FOLDER,
};

typedef struct section {
    uint64_t offset, size;
} section;

fsvg_status fsvg_perf_refuse(const fsvg_perf_recording *recording, const char *what,
                             const char *options)
{
    const char *path = fsvg_input_path(recording->in);
    return fsvg_fail(recording->err, FSVG_ERR_FORMAT,
                     "%s: it has %s, which only perf decodes; run `perf script%s -i %s | flamesvg "
                     "-o out.svg`",
                     fsvg_input_name(recording->in), what, options, path ? "FILE" : "-");
}

static fsvg_status fail_at(const fsvg_perf_recording *recording, uint64_t offset, const char *what)
{
    return fsvg_fail(recording->err, FSVG_ERR_SYNTAX,
                     "%s: at byte %" PRIu64 ": %s is cut off or damaged",
                     fsvg_input_name(recording->in), offset, what);
}

const fsvg_perf_attr *fsvg_perf_find_attr(const fsvg_perf_recording *recording, uint64_t id)
{
    uint32_t index = fsvg_map_get(&recording->attr_by_id, id);
    return index == FSVG_NONE ? NULL : recording->attrs.items[index];
}

fsvg_status fsvg_perf_add_attr(fsvg_perf_recording *recording, fsvg_perf_cursor *attr,
                               fsvg_perf_cursor *ids)
{
    fsvg_arena *arena = &recording->arena;
    fsvg_perf_attr *added;
    FSVG_TRY(FSVG_ALLOC(arena, added, 1));
    FSVG_TRY(fsvg_perf_take_attr(attr, arena, added));
    added->index = (uint32_t)recording->attrs.len;
    while (ids->rest.len >= sizeof(uint64_t))
        FSVG_TRY(fsvg_map_set(arena, &recording->attr_by_id, fsvg_perf_u64(ids), added->index));
    return FSVG_PUSH(arena, recording->attrs, added);
}

static fsvg_status name_attr(fsvg_perf_recording *recording, uint32_t index, fsvg_str name)
{
    if (index >= recording->attrs.len || name.len == 0)
        return FSVG_OK;
    return fsvg_arena_copy(&recording->arena, name, &recording->attrs.items[index]->name);
}

fsvg_status fsvg_perf_name_event(fsvg_perf_recording *recording, uint64_t id, fsvg_str name)
{
    return name_attr(recording, fsvg_map_get(&recording->attr_by_id, id), name);
}

static fsvg_str take_string(fsvg_perf_cursor *in)
{
    fsvg_perf_cursor padded = fsvg_perf_part(in, fsvg_perf_u32(in));
    return fsvg_perf_text(&padded);
}

static fsvg_status read_event_names(fsvg_perf_recording *recording, fsvg_perf_cursor *in)
{
    uint32_t count = fsvg_perf_u32(in), attr_size = fsvg_perf_u32(in);
    for (uint32_t i = 0; i < count && !in->is_short; i++) {
        fsvg_perf_take(in, attr_size, 1);
        uint64_t id_count = fsvg_perf_u32(in);
        fsvg_str name = take_string(in);
        fsvg_perf_cursor ids = fsvg_perf_part(in, id_count * sizeof(uint64_t));
        FSVG_TRY(id_count > 0 ? fsvg_perf_name_event(recording, fsvg_perf_u64(&ids), name)
                              : name_attr(recording, i, name));
    }
    return FSVG_OK;
}

fsvg_perf_build fsvg_perf_take_build(fsvg_perf_cursor *in, fsvg_perf_tag tag)
{
    fsvg_perf_u32(in); /* the machine */
    fsvg_str id = fsvg_perf_take(in, BUILD_ID_SIZE + 4, 1);
    size_t size = id.len > 0 && (tag.misc & MISC_HAS_BUILD_ID_SIZE) ? (uint8_t)id.ptr[BUILD_ID_SIZE]
                                                                    : BUILD_ID_SIZE;
    return (fsvg_perf_build){fsvg_perf_text(in), fsvg_str_head(id, FSVG_MIN(size, BUILD_ID_SIZE))};
}

static fsvg_status read_builds(fsvg_perf_recording *recording, fsvg_perf_cursor *in)
{
    while (in->rest.len > 0) {
        fsvg_perf_tag tag = fsvg_perf_take_tag(in);
        fsvg_perf_cursor entry = fsvg_perf_part(in, (uint64_t)tag.size - FSVG_PERF_TAG_SIZE);
        FSVG_TRY(
            FSVG_PUSH(&recording->arena, recording->builds, fsvg_perf_take_build(&entry, tag)));
    }
    return FSVG_OK;
}

/* Among binary parts it has each tracepoint's format, as the text that tracefs shows. */
void fsvg_perf_read_tracing_data(fsvg_perf_recording *recording, fsvg_str data)
{
    static const char field[] = " next_pid;\toffset:";
    data = fsvg_str_skip(data, fsvg_str_find(data, "name: sched_switch\n"));
    data = fsvg_str_skip(data, fsvg_str_find(data, field));
    uint64_t offset;
    if (fsvg_str_drop_prefix(&data, field) &&
        fsvg_parse_uint(fsvg_str_split(data, ';').before, &offset))
        recording->next_tid_at = (uint32_t)offset;
}

fsvg_status fsvg_perf_add_feature(fsvg_perf_recording *recording, uint64_t feature,
                                  fsvg_perf_cursor *in)
{
    switch (feature) {
    case FEATURE_HOST:
        return fsvg_arena_copy(&recording->arena, take_string(in), &recording->host);
    case FEATURE_RELEASE:
        return fsvg_arena_copy(&recording->arena, take_string(in), &recording->release);
    case FEATURE_ARCHITECTURE:
        return fsvg_arena_copy(&recording->arena, take_string(in), &recording->architecture);
    case FEATURE_EVENTS:
        return read_event_names(recording, in);
    default:
        return FSVG_OK;
    }
}

static section take_section(fsvg_perf_cursor *in)
{
    uint64_t offset = fsvg_perf_u64(in);
    return (section){offset, fsvg_perf_u64(in)};
}

/* The cursor starts short if the input ends before the section does. */
static fsvg_status load(fsvg_perf_recording *recording, section wanted, fsvg_perf_cursor *in)
{
    *in = (fsvg_perf_cursor){.is_swapped = recording->is_swapped};
    FSVG_TRY(fsvg_input_read_at(recording->in, wanted.offset,
                                (size_t)FSVG_MIN(wanted.size, LARGEST_SECTION), &recording->arena,
                                &in->rest, recording->err));
    in->is_short = in->rest.len < wanted.size;
    return FSVG_OK;
}

static fsvg_status read_attrs(fsvg_perf_recording *recording, section table, uint64_t entry_size)
{
    fsvg_perf_cursor in, ids;
    FSVG_TRY(load(recording, table, &in));
    uint64_t id_bytes = 0;
    while (in.rest.len > 0 && !in.is_short) {
        fsvg_perf_cursor attr = fsvg_perf_part(&in, entry_size - SECTION_SIZE);
        section of_ids = take_section(&in);
        id_bytes += FSVG_MIN(of_ids.size, LARGEST_SECTION);
        if (id_bytes >= LARGEST_SECTION)
            return fail_at(recording, table.offset, "the table of events");
        FSVG_TRY(load(recording, of_ids, &ids));
        FSVG_TRY(fsvg_perf_add_attr(recording, &attr, &ids));
        in.is_short |= attr.is_short || ids.is_short;
    }
    return in.is_short ? fail_at(recording, table.offset, "the table of events") : FSVG_OK;
}

static fsvg_status read_feature(fsvg_perf_recording *recording, int feature, section place)
{
    if (feature == FEATURE_FOLDER)
        return fsvg_perf_refuse(recording, "its samples in other files of a folder", "");
    fsvg_perf_cursor in;
    FSVG_TRY(load(recording, place, &in));
    recording->is_cut |= in.is_short;
    if (in.is_short)
        return FSVG_OK;
    if (feature == FEATURE_TRACING_DATA)
        fsvg_perf_read_tracing_data(recording, in.rest);
    FSVG_TRY(feature == FEATURE_BUILD_IDS ? read_builds(recording, &in)
                                          : fsvg_perf_add_feature(recording, feature, &in));
    return in.is_short ? fail_at(recording, place.offset, "a section after the samples") : FSVG_OK;
}

/* After the records comes a table, with a section for each bit that is set. */
static fsvg_status read_features(fsvg_perf_recording *recording, uint32_t present)
{
    fsvg_perf_cursor table;
    uint64_t size = (uint64_t)__builtin_popcount(present) * SECTION_SIZE;
    FSVG_TRY(load(recording, (section){recording->end, size}, &table));
    recording->is_cut = table.is_short;
    for (int feature = 0; feature < 32 && !table.is_short; feature++) {
        if (!(present >> feature & 1))
            continue;
        section place = take_section(&table);
        if (FEATURES_READ >> feature & 1)
            FSVG_TRY(read_feature(recording, feature, place));
    }
    return FSVG_OK;
}

/* The bits are in words of the recording machine's size. One that is always set tells which. */
static uint32_t take_feature_bits(fsvg_perf_cursor *in)
{
    uint64_t bits = fsvg_perf_u64(in);
    return (uint32_t)(bits >> FEATURE_HOST & 1 || !(bits >> 32 >> FEATURE_HOST & 1) ? bits
                                                                                    : bits >> 32);
}

static fsvg_status read_file_header(fsvg_perf_recording *recording, fsvg_perf_cursor *in)
{
    uint64_t attr_size = fsvg_perf_u64(in);
    section attrs = take_section(in), records = take_section(in);
    take_section(in);
    uint32_t features = take_feature_bits(in);
    if (in->is_short || __builtin_add_overflow(records.offset, records.size, &recording->end))
        return fail_at(recording, 0, "the header");
    FSVG_TRY(read_attrs(recording, attrs, attr_size));
    /* perf fills in the size as it ends. */
    recording->is_cut = records.size == 0;
    if (recording->is_cut)
        recording->end = UINT64_MAX;
    else
        FSVG_TRY(read_features(recording, features));

    for (uint64_t left = records.offset, step; left > 0; left -= step) {
        step = FSVG_MIN(fsvg_input_peek(recording->in, 1).len, left);
        if (step == 0)
            return fail_at(recording, 0, "the header");
        fsvg_input_skip(recording->in, (size_t)step);
    }
    return FSVG_OK;
}

fsvg_status fsvg_perf_read_header(fsvg_perf_recording *recording)
{
    fsvg_perf_cursor in = {.rest = fsvg_input_peek(recording->in, FILE_HEADER_SIZE)};
    bool is_big_endian = fsvg_str_starts(in.rest, FSVG_PERF_BIG_ENDIAN_MAGIC);
    if (!is_big_endian && !fsvg_str_starts(in.rest, FSVG_PERF_MAGIC))
        return fsvg_fail_at(recording->err, recording->in, FSVG_ERR_SYNTAX,
                            "expected perf.data, which starts with " FSVG_PERF_MAGIC);
    in.is_swapped = recording->is_swapped =
        is_big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    fsvg_perf_u64(&in);
    recording->is_pipe = fsvg_perf_u64(&in) == PIPE_HEADER_SIZE;
    if (!recording->is_pipe)
        return read_file_header(recording, &in);
    recording->end = UINT64_MAX;
    fsvg_input_skip(recording->in, PIPE_HEADER_SIZE);
    return FSVG_OK;
}
