#include "read/profile/async_profiler/frames.h"

#include "read/profile/java.h"

static fsvg_str take_type(fsvg_str *name)
{
    static const char *const types[][2] = {
        {"_[k]", "Kernel"},      {"_[i]", "Inlined"},     {"_[j]", "JIT compiled"},
        {"_[1]", "C1 compiled"}, {"_[0]", "Interpreted"},
    };
    for (size_t i = 0; i < FSVG_COUNT(types); i++)
        if (fsvg_str_drop_suffix(name, types[i][0]))
            return fsvg_str_of(types[i][1]);
    return FSVG_STR("");
}

fsvg_status fsvg_async_profiler_frame(fsvg_reader *reader, fsvg_str name, fsvg_located *frame)
{
    size_t tid = fsvg_str_find_last(name, " tid=");
    if (fsvg_str_starts(name, "[") && fsvg_str_ends(name, "]") && tid != FSVG_NOT_FOUND) {
        fsvg_frame_text thread = {.name = fsvg_str_skip(fsvg_str_head(name, tid), 1),
                                  .kind = FSVG_FRAME_GROUP};
        *frame = (fsvg_located){0};
        return fsvg_reader_frame(reader, &thread, &frame->frame);
    }
    fsvg_java_frame java = {.type = take_type(&name)};
    fsvg_str qualified = fsvg_str_split(name, '(').before;
    bool is_java = !fsvg_str_starts(name, "/") && !fsvg_str_has(qualified, "::") &&
                   !fsvg_str_has(qualified, " ") && !fsvg_str_is(java.type, "Kernel");
    java.owner = is_java ? fsvg_str_split_last(qualified, '.').before : FSVG_STR("");
    java.method = java.owner.len > 0 ? fsvg_str_skip(name, java.owner.len + 1) : name;
    fsvg_buffer joined = {0};
    FSVG_TRY(fsvg_java_add_frame(reader, &java, &joined, frame));
    FSVG_RELEASE(&reader->scratch, joined);
    return FSVG_OK;
}

fsvg_status fsvg_async_profiler_metric(fsvg_reader *reader, fsvg_str unit, fsvg_resource resource,
                                       uint32_t *metric)
{
    fsvg_meaning meaning = fsvg_sampled(resource, 0);
    if (fsvg_str_is(unit, "samples"))
        return fsvg_reader_samples(reader, resource, metric);
    if (fsvg_str_is(unit, "ns"))
        return fsvg_reader_metric(reader, "time", FSVG_UNIT_NANOSECONDS, meaning, metric);
    if (fsvg_str_is(unit, "bytes"))
        return fsvg_reader_metric(reader, "bytes", FSVG_UNIT_BYTES, meaning, metric);
    const char *counted = fsvg_str_is(unit, "calls") ? "calls" : "events";
    return fsvg_reader_metric(reader, counted, counted, meaning, metric);
}
