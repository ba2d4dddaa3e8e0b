/* `flamesvg diff`: compares two profiles. */
#include "cmd/diff.h"

#include "job/answer.h"

static fsvg_status set_gate(fsvg_job *job, void *field, const char *value)
{
    fsvg_comparison *comparison = field;
    fsvg_str number = fsvg_str_of(value);
    fsvg_str_drop_suffix(&number, "%");
    if (!fsvg_parse_decimal(number, &comparison->rule.percent) ||
        comparison->rule.percent.digits < 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "expected a percentage, such as 5 or 0.5, found \"%s\"", value);
    comparison->has_gate = true;
    return FSVG_OK;
}

static const fsvg_option options[] = {
    {.name = "normalize",
     .letter = 'n',
     .help = "compare shares: scale the earlier profile to the later one's total",
     .kind = FSVG_OPTION_FLAG,
     .offset = offsetof(fsvg_comparison, normalize)},
    {.name = "strip-hex",
     .letter = 's',
     .help = "replace every hexadecimal address in a name with 0x...",
     .kind = FSVG_OPTION_FLAG,
     .offset = offsetof(fsvg_comparison, strip_hex)},
    {.name = "fail-above",
     .value = "PERCENT",
     .help = "exit 1 if the total or a function grew by more than this share",
     .kind = FSVG_OPTION_CUSTOM,
     .apply = set_gate},
};

const fsvg_option_group cmd_comparison_options = {
    .title = "Comparison",
    .options = options,
    .count = FSVG_COUNT(options),
    .is_own = true,
};

fsvg_status cmd_report_gate(cmd_call *call, const fsvg_profile *profile)
{
    fsvg_job *job = &call->job;
    if (!job->comparison || !job->comparison->has_gate)
        return FSVG_OK;
    const fsvg_gate *gate = &job->comparison->gate;
    fsvg_measure measure = fsvg_job_measure(job, profile);
    fsvg_str text;
    bool has_spoken = false;
    for (size_t i = 0; i < gate->checks.len; i++) {
        const fsvg_gate_check *check = &gate->checks.items[i];
        if (check->passed && !(check->is_noise && gate->passed))
            continue;
        FSVG_TRY(fsvg_describe_gate_check(check, &measure, &job->arena, &text));
        cmd_say("gate %s: %s", gate->passed ? "passed" : "failed", text.ptr);
        has_spoken = true;
    }
    FSVG_TRY(fsvg_describe_gate_rule(gate, &job->arena, &text));
    if (has_spoken)
        cmd_say("%s", text.ptr);
    call->gate_failed = !gate->passed;
    return FSVG_OK;
}

static fsvg_status compare(cmd_call *call, fsvg_profile *before, fsvg_profile *after)
{
    fsvg_job *job = &call->job;
    fsvg_comparison *comparison = call->own;
    const fsvg_writer *writer;
    FSVG_TRY(fsvg_job_prepare(job, &writer));
    FSVG_TRY(fsvg_job_load(job, &call->operands[0], 1, before));
    FSVG_TRY(fsvg_job_load(job, &call->operands[1], 1, after));
    FSVG_TRY(fsvg_job_compare(job, comparison, before, after));
    fsvg_profile_release(before);
    FSVG_TRY(fsvg_select(after, &job->settings.selection, &job->warnings, &job->err));
    FSVG_TRY(fsvg_job_gate(job, comparison, after));
    FSVG_TRY(cmd_write_profile(call, writer, after));
    return cmd_report_gate(call, after);
}

static fsvg_status run_diff(cmd_call *call)
{
    if (strcmp(call->operands[0], "-") == 0 && strcmp(call->operands[1], "-") == 0)
        return fsvg_fail(&call->job.err, FSVG_ERR_USAGE,
                         "only one of the two profiles can come from standard input");
    fsvg_profile before = {0}, after = {0};
    fsvg_status status = compare(call, &before, &after);
    fsvg_profile_release(&before);
    fsvg_profile_release(&after);
    return status;
}

static const fsvg_option_group *const groups[] = {
    &cmd_comparison_options,
    &fsvg_output_option_group,
    &fsvg_input_option_group,
    &fsvg_selection_option_group,
    &fsvg_picture_option_group,
    &fsvg_collapse_option_group,
    NULL,
};

const cmd_command cmd_diff = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .summary = "compare two profiles",
    .min_operands = 2,
    .max_operands = 2,
    .groups = groups,
    .own_size = sizeof(fsvg_comparison),
    .run = run_diff,
};
