/* V8's .cpuprofile and .heapprofile: one call tree, with timed samples or with sizes. */
#include "read/formats.h"
#include "read/profile/v8/v8.h"

/* The sizes in `samples` add up to another figure than the tree's, and some of them name nodes that
 * are gone, so they are only counted. */
static fsvg_status record_heap(fsvg_reader *reader, const fsvg_v8_stacks *stacks,
                               fsvg_v8_profile *v8)
{
    FSVG_TRY(fsvg_reader_metric(reader, "bytes", FSVG_UNIT_BYTES,
                                fsvg_sampled(FSVG_RESOURCE_LIVE, 0), &reader->profile->metric));
    FSVG_TRY(fsvg_v8_record_nodes(stacks, reader->profile->metric));
    if (v8->samples.len == 0)
        return FSVG_OK;

    for (size_t i = 0; i < v8->nodes.len; i++)
        v8->nodes.items[i].self = 0;
    for (size_t i = 0; i < v8->samples.len; i++) {
        uint32_t index = fsvg_map_get(&stacks->index_by_id, v8->samples.items[i]);
        if (index != FSVG_NONE)
            v8->nodes.items[index].self++;
    }
    uint32_t count;
    FSVG_TRY(fsvg_reader_samples(reader, FSVG_RESOURCE_LIVE, &count));
    return fsvg_v8_record_nodes(stacks, count);
}

static fsvg_status record_cpu(fsvg_reader *reader, fsvg_v8_stacks *stacks, fsvg_v8_profile *v8)
{
    if (v8->samples.len > 0) {
        fsvg_reader_timing(reader, v8->deltas.len > 0 ? FSVG_TIMING_SPANS : FSVG_TIMING_ORDER);
        return fsvg_v8_record_samples(stacks, v8, &(fsvg_v8_thread){0});
    }
    FSVG_TRY(fsvg_reader_samples(reader, FSVG_RESOURCE_CPU, &reader->profile->metric));
    return fsvg_v8_record_nodes(stacks, reader->profile->metric);
}

static fsvg_status read_v8(fsvg_reader *reader)
{
    fsvg_json json = fsvg_reader_json(reader);
    fsvg_sites sites = {0};
    fsvg_v8_profile v8 = {0};
    for (fsvg_json_object(&json); fsvg_json_next_key(&json);) {
        if (!fsvg_json_key_is(&json, "profile")) {
            FSVG_TRY(fsvg_v8_read_member(reader, &json, &sites, &v8));
            continue;
        }
        /* The inspector's whole answer, saved as it came. */
        for (fsvg_json_object(&json); fsvg_json_next_key(&json);)
            FSVG_TRY(fsvg_v8_read_member(reader, &json, &sites, &v8));
    }
    FSVG_TRY(fsvg_json_finish(&json));
    if (v8.nodes.len == 0)
        return fsvg_json_fail(&json, "expected a call tree in \"nodes\" or \"head\"");

    fsvg_v8_stacks stacks;
    FSVG_TRY(fsvg_v8_make_stacks(reader, &sites, &v8, &stacks));
    return v8.is_heap ? record_heap(reader, &stacks, &v8) : record_cpu(reader, &stacks, &v8);
}

static bool sniff_heapprofile(fsvg_str head)
{
    static const char *const signs[] = {"head", "profile.head", "samples.0.nodeId"};
    return fsvg_json_head_has(head, signs, FSVG_COUNT(signs)) &&
           (fsvg_str_has(head, "\"selfSize\"") || fsvg_str_has(head, "\"nodeId\""));
}

static bool sniff_cpuprofile(fsvg_str head)
{
    static const char *const signs[] = {"nodes.0.callFrame", "profile.nodes.0.callFrame",
                                        "timeDeltas",        "head.hitCount",
                                        "head.functionName", "head.callFrame"};
    return fsvg_json_head_has(head, signs, FSVG_COUNT(signs)) ||
           fsvg_json_head_find(head, "samples.0", NULL) == FSVG_JSON_NUMBER;
}

const fsvg_format fsvg_format_cpuprofile = {
    .name = "cpuprofile",
    .summary = "V8 CPU profile: node --cpu-prof, Deno, Chrome",
    .sniff = sniff_cpuprofile,
    .read = read_v8,
};

const fsvg_format fsvg_format_heapprofile = {
    .name = "heapprofile",
    .summary = "V8 sampling heap profile: node --heap-prof, Chrome",
    .sniff = sniff_heapprofile,
    .read = read_v8,
};
