/* The options of the commands that compare profiles. */
#include "job/options/option.h"

static fsvg_status set_gate(fsvg_job *job, void *field, const char *value)
{
    fsvg_compare_options *compare = field;
    fsvg_str number = fsvg_str_of(value);
    fsvg_str_drop_suffix(&number, "%");
    if (!fsvg_parse_decimal(number, &compare->fail_above) || compare->fail_above.digits < 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "expected a percentage, such as 5 or 0.5, found \"%s\"", value);
    compare->has_gate = true;
    return FSVG_OK;
}

static const fsvg_option options[] = {
    {.name = "normalize",
     .letter = 'n',
     .help = "compare shares: scale the earlier profile to the later one's total",
     .kind = FSVG_OPTION_FLAG,
     FSVG_SETTING(compare.normalize)},
    {.name = "strip-hex",
     .letter = 's',
     .help = "replace every hexadecimal address in a name with 0x...",
     .kind = FSVG_OPTION_FLAG,
     FSVG_SETTING(compare.strip_hex)},
    {.name = "fail-above",
     .value = "PERCENT",
     .help = "exit 1 if the total or a function grew by more than this share, beyond noise",
     .kind = FSVG_OPTION_CUSTOM,
     .apply = set_gate,
     FSVG_SETTING(compare)},
};

const fsvg_option_group fsvg_compare_option_group = {
    .title = "Comparison", .options = options, .count = FSVG_COUNT(options)};

static fsvg_status divide_runs(fsvg_job *job, void *field, const char *value)
{
    (void)value;
    fsvg_compare_options *compare = field;
    if (compare->has_divider)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "a comparison has only two sides");
    compare->has_divider = true;
    compare->earlier_count = job->operands_given;
    return FSVG_OK;
}

static const fsvg_option runs_options[] = {
    {.name = "vs",
     .help = "stands between runs named one by one: A1 A2 --vs B1 B2",
     .kind = FSVG_OPTION_CUSTOM,
     .apply = divide_runs,
     FSVG_SETTING(compare)},
};

const fsvg_option_group fsvg_runs_option_group = {
    .title = "Runs", .options = runs_options, .count = FSVG_COUNT(runs_options)};
