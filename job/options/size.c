/* The options of size reports. */
#include "job/options/option.h"

/* In the order of fsvg_analysis. */
static const char *const analyses[] = {"", "text", "json", "html", NULL};

static const fsvg_option options[] = {
    {.name = "analyze",
     .value = "FORMAT",
     .help = "weigh . by default; html goes to " FSVG_ANALYSIS_FILE,
     .kind = FSVG_OPTION_CHOICE,
     .choices = analyses,
     FSVG_SETTING(size.analyze),
     .is_programs = true},
    {.name = "brotli",
     .help = "measure brotli sizes too, which is slow",
     FSVG_SETTING(size.brotli)},
    {.name = "base-url",
     .value = "PATH",
     .help = "the address that the folder is served at, such as /app/",
     .kind = FSVG_OPTION_TEXT,
     FSVG_SETTING(size.base_url)},
    {.name = "external",
     .value = "GLOB",
     .help = "an address that a page loads from outside the build, on purpose",
     .kind = FSVG_OPTION_TEXTS,
     FSVG_SETTING(size.external)},
    {.name = "baseline",
     .value = "PATH",
     .help = "show the changes since this earlier report in JSON, or build",
     .kind = FSVG_OPTION_PATH,
     FSVG_SETTING(size.baseline)},
    {.name = "budget",
     .value = "RULE",
     .help = "exit 1 unless a rule such as 'route:*<=170kB' or 'total<=+2%' holds",
     .kind = FSVG_OPTION_TEXTS,
     FSVG_SETTING(size.budgets)},
    {.name = "budgets",
     .value = "FILE",
     .help = "read such rules from a file, one on each line",
     .kind = FSVG_OPTION_TEXTS,
     FSVG_SETTING(size.budget_files)},
};

const fsvg_option_group fsvg_size_option_group = {
    .title = "Size", .options = options, .count = FSVG_COUNT(options)};

static const char *const metrics[] = {"gzip", "raw", "brotli", "memory", "flash", "ram", NULL};

static const fsvg_option input_options[] = {
    {.name = "from",
     .value = "FORMAT",
     .help = "read this format, whatever the content looks like",
     .kind = FSVG_OPTION_TEXT,
     FSVG_SETTING(read.from)},
    {.name = "metric",
     .value = "NAME",
     .help = "what areas, order and budgets follow; by default gzip where it is known",
     .kind = FSVG_OPTION_TEXT,
     .choices = metrics,
     FSVG_SETTING(read.metric)},
    {.name = "by",
     .value = "PART",
     .help = "divide a binary by section and symbol, or by library and source file",
     .kind = FSVG_OPTION_CHOICE,
     .choices = fsvg_division_names,
     FSVG_SETTING(read.by)},
    {.name = "symbols",
     .value = "DIR",
     .help = "where the debug file of a stripped binary is, or that file",
     .kind = FSVG_OPTION_PATH,
     FSVG_SETTING(read.symbols)},
    {.name = "no-demangle",
     .help = "leave C++ and Rust symbols as they are",
     FSVG_SETTING(read.no_demangle)},
    {.name = "strict",
     .help = "fail on a stray line in a list, instead of skipping it",
     FSVG_SETTING(read.strict)},
    {.name = "jobs",
     .value = "N",
     .help = "use this many threads; by default one for each processor, up to 8",
     .kind = FSVG_OPTION_COUNT,
     FSVG_SETTING(read.jobs)},
};

const fsvg_option_group fsvg_size_input_option_group = {
    .title = "Input", .options = input_options, .count = FSVG_COUNT(input_options)};
