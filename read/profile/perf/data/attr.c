#include "read/profile/perf/data/attr.h"

#include <inttypes.h>

enum {
    FIRST_VERSION_SIZE = 64,
    USUAL_MOST_FRAMES = 127, /* kernel.perf_event_max_stack */

    FLAG_INHERIT = 1,
    FLAG_SAMPLE_ID_ALL = 18,
    FLAG_NO_USER_CHAIN = 22,
};

static fsvg_status guess_name(fsvg_arena *arena, uint32_t type, uint64_t config, fsvg_str *name)
{
    static const char *const by_type[][10] = {
        {"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
         "bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"},
        {"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations",
         "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"},
    };
    uint32_t number = (uint32_t)config; /* a hybrid processor's PMU is in the upper half */
    if (type >= FSVG_COUNT(by_type) || number >= FSVG_COUNT(*by_type))
        return fsvg_arena_print(arena, name, "event-%" PRIu32 "-%#" PRIx64, type, config);
    *name = fsvg_str_of(by_type[type][number]);
    return FSVG_OK;
}

/* These are bit fields, which a big-endian machine lays out from the top. */
static bool has_flag(const fsvg_perf_cursor *in, uint64_t flags, int bit)
{
    bool is_big_endian = in->is_swapped != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    return flags >> (is_big_endian ? 63 - bit : bit) & 1;
}

fsvg_status fsvg_perf_take_attr(fsvg_perf_cursor *in, fsvg_arena *arena, fsvg_perf_attr *attr)
{
    uint32_t type = fsvg_perf_u32(in), size = fsvg_perf_u32(in);
    fsvg_perf_cursor body = fsvg_perf_part(in, FSVG_MAX(size, FIRST_VERSION_SIZE) - 8);
    uint64_t config = fsvg_perf_u64(&body);
    attr->period = fsvg_perf_u64(&body);
    attr->fields = fsvg_perf_u64(&body);
    attr->read_format = fsvg_perf_u64(&body);
    uint64_t flags = fsvg_perf_u64(&body);
    fsvg_perf_take(&body, 3, 8);
    attr->branch_fields = fsvg_perf_u64(&body);
    attr->registers = fsvg_perf_u64(&body);
    fsvg_perf_take(&body, 5, 4);
    uint16_t most_frames = fsvg_perf_u16(&body);

    attr->most_frames = most_frames > 0 ? most_frames : USUAL_MOST_FRAMES;
    attr->is_inherited = has_flag(in, flags, FLAG_INHERIT);
    attr->tags_all_records = has_flag(in, flags, FLAG_SAMPLE_ID_ALL);
    attr->needs_unwinding =
        (attr->fields & FSVG_PERF_USER_STACK) && (attr->fields & FSVG_PERF_USER_REGISTERS) &&
        (has_flag(in, flags, FLAG_NO_USER_CHAIN) || !(attr->fields & FSVG_PERF_CALLCHAIN));
    return guess_name(arena, type, config, &attr->name);
}
