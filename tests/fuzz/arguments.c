/* The command line, and drawing with whatever it lets through. */
#include "tests/fuzz/targets.h"

#include "cmd/parse.h"
#include "job/output.h"
#include "tests/fuzz/support.h"

static bool names_files(const fsvg_settings *settings)
{
    const fsvg_picture *picture = &settings->picture;
    return picture->keeps_palette || picture->attribute_file || picture->css_file ||
           settings->read.symbols;
}

static fsvg_status draw_fixture(fsvg_job *job)
{
    fsvg_output out = fuzz_nowhere(&job->arena);
    job->sink = &out;
    fsvg_status status = fsvg_job_finish(job, cmd_draw.run(job, &(const char *){FUZZ_PROFILE}, 1));
    job->sink = NULL;
    return status;
}

/* An argument on each line, given to every command. */
void fuzz_arguments(const fuzz_target *target, fsvg_str bytes)
{
    (void)target;
    fsvg_arena arena = {0};
    FSVG_VEC(char *) words = {0};
    while (bytes.len > 0)
        FUZZ_REQUIRE(FSVG_PUSH(&arena, words, (char *)fuzz_next_line(&arena, &bytes).ptr) ==
                     FSVG_OK);
    for (const cmd_command *const *command = cmd_commands; *command; command++) {
        cmd_call call = {0};
        fsvg_status status = cmd_parse(*command, words.items, words.len, &call, &(cmd_general){0});
        if (status == FSVG_OK && *command == &cmd_draw && !names_files(&call.job.settings))
            status = draw_fixture(&call.job);
        fuzz_succeeded(status, &call.job.err);
        fsvg_arena_free(&call.job.arena);
    }
    fsvg_arena_free(&arena);
}
