/* The default command: draws profiles, merged. */
#include "cmd/command.h"

#include <unistd.h>

static fsvg_status draw(cmd_call *call, fsvg_profile *profile)
{
    fsvg_job *job = &call->job;
    const fsvg_writer *writer;
    FSVG_TRY(fsvg_job_prepare(job, &writer));
    FSVG_TRY(fsvg_job_load(job, call->operands, call->operand_count, profile));
    FSVG_TRY(fsvg_select(profile, &job->settings.selection, &job->warnings, &job->err));
    return cmd_write_profile(call, writer, profile);
}

static fsvg_status run_draw(cmd_call *call)
{
    if (call->operand_count == 0 && isatty(STDIN_FILENO))
        return fsvg_fail(&call->job.err, FSVG_ERR_USAGE,
                         "name a profile or pipe one in, as in `flamesvg cpu.folded -o cpu.svg`; "
                         "--help says more");
    fsvg_profile profile = {0};
    fsvg_status status = draw(call, &profile);
    fsvg_profile_release(&profile);
    return status;
}

static const fsvg_option_group *const groups[] = {
    &fsvg_output_option_group,  &fsvg_input_option_group,    &fsvg_selection_option_group,
    &fsvg_picture_option_group, &fsvg_collapse_option_group, NULL,
};

const cmd_command cmd_draw = {
    .name = "",
    .operands = "[FILE...]",
    .summary = "draw profiles, merged; standard input by default",
    .max_operands = SIZE_MAX,
    .groups = groups,
    .run = run_draw,
};
