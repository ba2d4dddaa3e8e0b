#include "read/profile/metric_names.h"

static const struct {
    fsvg_resource resource;
    const char *names[12]; /* whole, or before an underscore */
} known[] = {
    {FSVG_RESOURCE_CPU, {"cpu", "cpu-time", "cpu-clock", "task-clock", "cycles", "instructions"}},
    {FSVG_RESOURCE_WALL, {"wall", "wall-time"}},
    {FSVG_RESOURCE_BLOCKED,
     {"delay", "contentions", "lock", "park", "wait", "io", "off-cpu", "off_cpu", "offcpu",
      "offcpu-time"}},
    {FSVG_RESOURCE_ALLOCATED,
     {"alloc", "alloc-space", "alloc-samples", "allocations", "allocated", "temporary", "tlab"}},
    {FSVG_RESOURCE_LIVE, {"inuse", "live", "heap-space", "peak", "leaked"}},
    {FSVG_RESOURCE_THREADS, {"goroutine", "goroutines", "threadcreate"}},
    {FSVG_RESOURCE_SIZE, {"size"}},
    {FSVG_RESOURCE_PAUSE, {"pause"}},
};

fsvg_resource fsvg_resource_of_metric(fsvg_str name)
{
    fsvg_str start = fsvg_str_split(name, '_').before;
    for (size_t i = 0; i < FSVG_COUNT(known); i++)
        for (const char *const *word = known[i].names; *word; word++)
            if (fsvg_str_is_any_case(name, *word) || fsvg_str_is_any_case(start, *word))
                return known[i].resource;
    return FSVG_RESOURCE_UNKNOWN;
}
