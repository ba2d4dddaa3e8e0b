#include "job/options/option.h"
#include "job/writers.h"

static fsvg_status choose_format(fsvg_job *job, void *field, const char *value)
{
    int index;
    FSVG_TRY(fsvg_job_choose(job, fsvg_output_formats, value, &index));
    *(const char **)field = fsvg_output_formats[index];
    return FSVG_OK;
}

static const fsvg_option options[] = {
    {.name = "out",
     .letter = 'o',
     .value = "FILE",
     .help = "write here, in the format that the extension names",
     .kind = FSVG_OPTION_PATH,
     FSVG_SETTING(out),
     .is_programs = true},
    {.name = "format",
     .value = "FORMAT",
     .help = "what to write",
     .kind = FSVG_OPTION_CUSTOM,
     .choices = fsvg_output_formats,
     .apply = choose_format,
     FSVG_SETTING(format)},
    {.name = "top",
     .value = "N",
     .help = "list only the largest N rows of each table",
     .acts_on = FSVG_OUTPUT_TABLES,
     .kind = FSVG_OPTION_COUNT,
     FSVG_SETTING(top)},
    {.name = "sort",
     .value = "self|total",
     .help = "order functions by their own weight, or with their callees",
     .acts_on = FSVG_OUTPUT_FUNCTIONS,
     .kind = FSVG_OPTION_CHOICE,
     .choices = (const char *const[]){"self", "total", NULL},
     FSVG_SETTING(sort)},
    {.name = "annotate",
     .value = "REGEX",
     .help = "list the cost of each line of the matching functions",
     .acts_on = FSVG_OUTPUT_FUNCTIONS,
     .kind = FSVG_OPTION_TEXT,
     FSVG_SETTING(annotate)},
    {.name = "source",
     .value = "DIR",
     .help = "show hot lines with their source, read from this folder",
     .acts_on = FSVG_OUTPUT_FUNCTIONS,
     .kind = FSVG_OPTION_PATH,
     FSVG_SETTING(source)},
};

const fsvg_option_group fsvg_output_option_group = {
    .title = "Output", .options = options, .count = FSVG_COUNT(options)};
