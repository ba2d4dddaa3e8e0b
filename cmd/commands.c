/* The table of commands, and the options that all of them have. */
#include "cmd/commands.h"

#include "cmd/record.h"
#include "job/diff.h"
#include "job/history/history.h"
#include "job/show.h"
#include "job/size/size.h"

#define GROUPS(...)                                                                                \
    .groups = (const fsvg_option_group *const[])                                                   \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

const cmd_command cmd_draw = {
    .name = "",
    .operands = "[FILE...]",
    .summary = "draw profiles, merged; standard input by default",
    .max_operands = SIZE_MAX,
    .without_input =
        "name a profile or pipe one in, as in `flamesvg cpu.folded -o cpu.svg`; --help says more",
    GROUPS(&fsvg_output_option_group, &fsvg_input_option_group, &fsvg_selection_option_group,
           &fsvg_picture_option_group, &fsvg_collapse_option_group),
    .run = fsvg_run_show,
};

const cmd_command cmd_record = {
    .name = "record",
    .operands = "-- COMMAND...",
    .summary = "run a command under Linux's perf, and draw it in flamegraph.svg",
    .max_operands = SIZE_MAX,
    GROUPS(&fsvg_record_option_group, &fsvg_output_option_group, &fsvg_input_option_group,
           &fsvg_selection_option_group, &fsvg_picture_option_group, &fsvg_collapse_option_group),
    .takes_command = true,
    .run = cmd_run_record,
};

const cmd_command cmd_diff = {
    .name = "diff",
    .operands = "BEFORE AFTER",
    .summary = "say whether it got slower, and why; a folder is several runs",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    GROUPS(&fsvg_runs_option_group, &fsvg_compare_option_group, &fsvg_output_option_group,
           &fsvg_input_option_group, &fsvg_selection_option_group, &fsvg_picture_option_group,
           &fsvg_collapse_option_group),
    .run = fsvg_run_diff,
};

const cmd_command cmd_size = {
    .name = "size",
    .operands = "PATH...",
    .summary = "weigh a build, a binary or a size list",
    .max_operands = SIZE_MAX,
    GROUPS(&fsvg_size_option_group, &fsvg_output_option_group, &fsvg_size_input_option_group,
           &fsvg_picture_option_group),
    .run = fsvg_run_size,
};

const cmd_command cmd_history_add = {
    .name = "history add",
    .operands = "DB [FILE...]",
    .summary = "keep profiles in a database, under a time and tags",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .without_input = "name a profile after the database, or pipe one in",
    GROUPS(&fsvg_history_add_option_group, &fsvg_input_option_group, &fsvg_collapse_option_group),
    .run = fsvg_run_history_add,
};

const cmd_command cmd_history_query = {
    .name = "history query",
    .operands = "DB",
    .summary = "draw or compare stored profiles, chosen by time and tag",
    .min_operands = 1,
    .max_operands = 1,
    GROUPS(&fsvg_history_query_option_group, &fsvg_compare_option_group, &fsvg_output_option_group,
           &fsvg_selection_option_group, &fsvg_picture_option_group),
    .run = fsvg_run_history_query,
};

const cmd_command cmd_history_list = {
    .name = "history list",
    .operands = "DB",
    .summary = "show the series, times and tags that a database holds",
    .min_operands = 1,
    .max_operands = 1,
    GROUPS(&fsvg_history_list_option_group),
    .run = fsvg_run_history_list,
};

const cmd_command cmd_history_prune = {
    .name = "history prune",
    .operands = "DB",
    .summary = "remove old profiles and free their space",
    .min_operands = 1,
    .max_operands = 1,
    GROUPS(&fsvg_history_prune_option_group),
    .run = fsvg_run_history_prune,
};

const cmd_command *const cmd_commands[] = {
    &cmd_draw,          &cmd_record,       &cmd_diff,          &cmd_size, &cmd_history_add,
    &cmd_history_query, &cmd_history_list, &cmd_history_prune, NULL,
};

#define GENERAL(field) .kind = FSVG_OPTION_FLAG, .offset = offsetof(cmd_general, field)

static const fsvg_option general_options[] = {
    {.name = "quiet", .letter = 'q', .help = "print no warnings or progress", GENERAL(quiet)},
    {.name = "verbose", .letter = 'v', .help = "say what was read", GENERAL(verbose)},
    {.name = "list-formats", .help = "list the formats that can be read", GENERAL(list_formats)},
    {.name = "version", .help = "print the version", GENERAL(version)},
    {.name = "help", .letter = 'h', .help = "print this help", .abbreviates = true, GENERAL(help)},
};

const fsvg_option_group cmd_general_options = {
    .title = "General",
    .options = general_options,
    .count = FSVG_COUNT(general_options),
};

const fsvg_option_group *cmd_group_at(const cmd_command *command, size_t index)
{
    size_t count = 0;
    while (command->groups[count])
        count++;
    if (index < count)
        return command->groups[index];
    return index == count ? &cmd_general_options : NULL;
}

bool cmd_next_option(const cmd_command *command, cmd_option_cursor *at)
{
    for (; (at->group = cmd_group_at(command, at->group_index)); at->group_index++) {
        if (at->next < at->group->count) {
            at->option = &at->group->options[at->next++];
            return true;
        }
        at->next = 0;
    }
    return false;
}

bool cmd_find_option(const cmd_command *command, fsvg_str name, cmd_option_cursor *at)
{
    for (*at = (cmd_option_cursor){0}; cmd_next_option(command, at);) {
        if (fsvg_str_is_any_case(name, at->option->name))
            return true;
    }
    return false;
}

bool cmd_find_letter(const cmd_command *command, char letter, cmd_option_cursor *at)
{
    for (*at = (cmd_option_cursor){0}; cmd_next_option(command, at);) {
        if (at->option->letter == letter)
            return true;
    }
    return false;
}

bool cmd_is_reachable(const cmd_command *command, const fsvg_option *option)
{
    cmd_option_cursor winner;
    return cmd_find_option(command, fsvg_str_of(option->name), &winner) && winner.option == option;
}

char cmd_letter_of(const cmd_command *command, const fsvg_option *option)
{
    cmd_option_cursor winner;
    if (!cmd_find_letter(command, option->letter, &winner) || winner.option != option)
        return 0;
    return option->letter;
}
