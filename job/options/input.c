#include "job/options/option.h"

static const fsvg_option options[] = {
    {.name = "from",
     .value = "FORMAT",
     .help = "read this format, whatever the content looks like",
     .kind = FSVG_OPTION_TEXT,
     FSVG_SETTING(read.from)},
    {.name = "metric",
     .value = "NAME",
     .help = "what to weigh stacks by, such as samples or alloc_space",
     .kind = FSVG_OPTION_TEXT,
     FSVG_SETTING(read.metric)},
    {.name = "lines",
     .help = "split functions by line number",
     .kind = FSVG_OPTION_FLAG,
     FSVG_SETTING(read.lines)},
    {.name = "symbols",
     .value = "DIR",
     .help = "name addresses and minified scripts from this folder's ELF files and source maps",
     .kind = FSVG_OPTION_PATH,
     FSVG_SETTING(read.symbols)},
    {.name = "no-demangle",
     .help = "leave C++ and Rust symbols as they are",
     .kind = FSVG_OPTION_FLAG,
     FSVG_SETTING(read.no_demangle)},
    {.name = "strict",
     .help = "fail on a stray line, instead of skipping it",
     .kind = FSVG_OPTION_FLAG,
     FSVG_SETTING(read.strict)},
    {.name = "jobs",
     .value = "N",
     .help = "use this many threads; by default one for each processor, up to 8",
     .kind = FSVG_OPTION_COUNT,
     FSVG_SETTING(read.jobs)},
};

const fsvg_option_group fsvg_input_option_group = {
    .title = "Input", .options = options, .count = FSVG_COUNT(options)};
