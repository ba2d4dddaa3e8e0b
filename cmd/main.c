/* Picks the command, runs it, and turns the outcome into an exit status. */
#include "cmd/help.h"
#include "cmd/messages.h"
#include "cmd/parse.h"
#include "cmd/process.h"
#include "job/output.h"
#include "render/escape.h"

#include <unistd.h>

enum {
    EXIT_DONE,
    EXIT_GATE_FAILED,
    EXIT_TROUBLE,
};

typedef struct arguments {
    char **words;
    size_t count;
} arguments;

/* Takes the words of the command's name off the front, if they are there. */
static bool take_name(const cmd_command *command, arguments *args)
{
    fsvg_str name = fsvg_str_of(command->name), word;
    size_t taken = 0;
    for (; fsvg_str_next_word(&name, &word); taken++) {
        if (taken == args->count || !fsvg_str_is(word, args->words[taken]))
            return false;
    }
    args->words += taken;
    args->count -= taken;
    return taken > 0;
}

static const cmd_command *pick_command(arguments *args)
{
    for (const cmd_command *const *command = cmd_commands; *command; command++) {
        if (take_name(*command, args))
            return *command;
    }
    static char bare_analyze[] = "--analyze=text";
    for (size_t i = 0; i < args->count && strcmp(args->words[i], "--") != 0; i++) {
        if (strcmp(args->words[i], "--analyze") == 0)
            args->words[i] = bare_analyze;
        if (fsvg_str_starts(fsvg_str_of(args->words[i]), "--analyze="))
            return &cmd_size;
    }
    return &cmd_draw;
}

static bool starts_a_command(const char *word)
{
    for (const cmd_command *const *command = cmd_commands; *command && *word; command++) {
        if (fsvg_str_is(fsvg_str_split(fsvg_str_of((*command)->name), ' ').before, word))
            return true;
    }
    return false;
}

typedef struct request {
    const cmd_command *command;
    cmd_general general;
    const char *family; /* a first word, such as "history", that was not followed by a second */
} request;

static fsvg_status write_about(fsvg_job *job, const request *asked)
{
    fsvg_output *out;
    job->settings = (fsvg_settings){0};
    FSVG_TRY(fsvg_job_open_output(job, &out));
    if (asked->family)
        cmd_put_commands(out, asked->family);
    else if (asked->general.help)
        cmd_put_help(out, asked->command);
    else if (asked->general.version)
        fsvg_put(out, "flamesvg " FSVG_VERSION_TEXT "\n");
    else
        cmd_put_formats(out);
    return FSVG_OK;
}

static fsvg_status check_operands(const cmd_command *command, cmd_call *call)
{
    fsvg_error *err = &call->job.err;
    if (command == &cmd_draw && call->operand_count > 0 && starts_a_command(call->operands[0]))
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "a command goes before its options: see `flamesvg %s --help`; a file of "
                         "that name is written ./%s",
                         call->operands[0], call->operands[0]);
    if (call->operand_count < command->min_operands || call->operand_count > command->max_operands)
        return fsvg_fail(err, FSVG_ERR_USAGE, "too %s arguments; usage: flamesvg %s [options] %s",
                         call->operand_count < command->min_operands ? "few" : "many",
                         command->name, command->operands);
    if (command->without_input && call->operand_count == command->min_operands &&
        isatty(STDIN_FILENO))
        return fsvg_fail(err, FSVG_ERR_USAGE, "%s", command->without_input);
    return FSVG_OK;
}

static fsvg_status run(arguments args, cmd_call *call)
{
    request asked = {.command = pick_command(&args)};
    if (asked.command == &cmd_draw && args.count > 0 && starts_a_command(args.words[0])) {
        asked.family = args.words[0];
        const char *last = args.words[args.count - 1];
        if (strcmp(last, "--help") == 0 || strcmp(last, "-h") == 0)
            return write_about(&call->job, &asked);
        return fsvg_fail(&call->job.err, FSVG_ERR_USAGE,
                         "`flamesvg %s` needs one of the commands that `flamesvg %s --help` lists",
                         asked.family, asked.family);
    }
    FSVG_TRY(cmd_parse(asked.command, args.words, args.count, call, &asked.general));
    if (asked.general.help || asked.general.version || asked.general.list_formats)
        return write_about(&call->job, &asked);
    FSVG_TRY(check_operands(asked.command, call));
    cmd_connect_messages(&call->job, &asked.general);
    return asked.command->run(&call->job, call->operands, call->operand_count);
}

/* `--analyze=html` chooses the file's name, so it says where the report is. */
static fsvg_status name_analysis(fsvg_job *job)
{
    fsvg_str path = fsvg_str_of(job->settings.out);
    if (job->settings.size.analyze != FSVG_ANALYZE_HTML || fsvg_str_is(path, "-") ||
        fsvg_str_starts(path, "/dev/"))
        return FSVG_OK;
    fsvg_output *out;
    job->settings = (fsvg_settings){0};
    FSVG_TRY(fsvg_job_open_output(job, &out));
    fsvg_put_terminal(out, path);
    fsvg_put_char(out, '\n');
    return fsvg_job_finish(job, FSVG_OK);
}

int main(int argc, char **argv)
{
    static cmd_call call; /* outlasts main, as signal handlers look at it */
    fsvg_job *job = &call.job;
    cmd_prepare_process(job);
    fsvg_status status = run((arguments){argv + 1, (size_t)FSVG_MAX(argc - 1, 0)}, &call);
    status = fsvg_job_finish(job, status);
    cmd_clear_progress();
    for (size_t i = 0; status == FSVG_OK && i < job->gate_messages.len; i++)
        cmd_say("%s", job->gate_messages.items[i].ptr);
    if (status == FSVG_OK)
        status = name_analysis(job);
    if (status != FSVG_OK && !fsvg_job_has_closed_pipe(job))
        cmd_say("%s", fsvg_explain(status, &job->err));
    fsvg_arena_free(&job->arena);
    if (status != FSVG_OK)
        return EXIT_TROUBLE;
    return job->gate_failed ? EXIT_GATE_FAILED : EXIT_DONE;
}
