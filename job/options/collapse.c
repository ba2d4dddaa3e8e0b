/* The options of stackcollapse-perf.pl and inferno's collapsers. */
#include "job/options/option.h"

#define FLAG(field) .kind = FSVG_OPTION_FLAG, FSVG_SETTING(read.collapse.field)

static const fsvg_option options[] = {
    {.name = "pid", .help = "perf: add the process id to each root", FLAG(pid)},
    {.name = "tid", .help = "perf: add the process and thread ids to each root", FLAG(tid)},
    {.name = "kernel", .help = "perf: mark kernel frames with _[k]", FLAG(kernel)},
    {.name = "jit", .help = "perf: mark JIT-compiled frames with _[j]", FLAG(jit)},
    {.name = "all", .help = "perf: both --kernel and --jit", FLAG(all)},
    {.name = "addrs", .help = "perf: show the address of a frame with no name", FLAG(addrs)},
    {.name = "srcline", .help = "perf: add the file and line to each name", FLAG(srcline)},
    {.name = "event-filter",
     .value = "EVENT",
     .help = "perf: read only this event",
     .kind = FSVG_OPTION_TEXT,
     FSVG_SETTING(read.collapse.event_filter)},
    {.name = "skip-after",
     .value = "NAME",
     .help = "perf: drop the callers of this function; repeatable",
     .kind = FSVG_OPTION_TEXTS,
     FSVG_SETTING(read.collapse.skip_after)},
    {.name = "inline",
     .help = "perf.data: show inlined calls, as is the default",
     FLAG(expand_inline)},
    {.name = "no-inline", .help = "perf.data: leave inlined calls out", FLAG(no_inline)},
    {.name = "context", .help = "perf.data: the same as --srcline", FLAG(context)},
    {.name = "includeoffset", .help = "DTrace: keep offsets in names", FLAG(include_offset)},
    {.name = "no-modules", .help = "sample, VTune: leave modules out of names", FLAG(no_modules)},
    {.name = "time", .help = "GHC: weigh by time", FLAG(time)},
    {.name = "ticks", .help = "GHC: weigh by ticks", FLAG(ticks)},
    {.name = "bytes", .help = "GHC: weigh by bytes allocated", FLAG(bytes)},
    {.name = "nthreads",
     .letter = 'n',
     .value = "N",
     .help = "the same as --jobs",
     .kind = FSVG_OPTION_COUNT,
     FSVG_SETTING(read.jobs)},
};

const fsvg_option_group fsvg_collapse_option_group = {
    .title = "As in the stackcollapse scripts", .options = options, .count = FSVG_COUNT(options)};
