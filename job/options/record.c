/* The options of `flamesvg record`. */
#include "job/options/option.h"

static const char *const call_graphs[] = {"", "dwarf", "fp", NULL};

static const fsvg_option options[] = {
    {.name = "pid",
     .letter = 'p',
     .value = "PID",
     .help = "record a running process, in place of a command",
     .kind = FSVG_OPTION_COUNT,
     FSVG_SETTING(record.pid)},
    {.name = "duration",
     .value = "SECONDS",
     .help = "stop after this long",
     .kind = FSVG_OPTION_NUMBER,
     FSVG_SETTING(record.seconds)},
    {.name = "frequency",
     .letter = 'F',
     .value = "N",
     .help = "samples a second; default 997",
     .kind = FSVG_OPTION_COUNT,
     FSVG_SETTING(record.frequency)},
    {.name = "off-cpu",
     .help = "show where threads wait, in place of where they run",
     .kind = FSVG_OPTION_FLAG,
     FSVG_SETTING(record.off_cpu)},
    {.name = "call-graph",
     .value = "METHOD",
     .help = "find callers by unwind tables or by frame pointers",
     .kind = FSVG_OPTION_CHOICE,
     .choices = call_graphs,
     FSVG_SETTING(record.call_graph)},
    {.name = "runs",
     .value = "N",
     .help = "run the command N times; with -o FOLDER/, keep the runs apart for diff",
     .kind = FSVG_OPTION_COUNT,
     FSVG_SETTING(record.runs)},
};

const fsvg_option_group fsvg_record_option_group = {
    .title = "Recording", .options = options, .count = FSVG_COUNT(options)};
