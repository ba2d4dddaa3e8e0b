/* All the commands and their options, for parsing, help, the man page and the completions. */
#ifndef FSVG_CMD_COMMANDS_H
#define FSVG_CMD_COMMANDS_H

#include "cmd/command.h"

/* The default command comes first. Ends in NULL. */
extern const cmd_command *const cmd_commands[];

/* The target of the options that every command has. */
typedef struct cmd_general {
    bool help, version, list_formats, quiet, verbose;
} cmd_general;

extern const fsvg_option_group cmd_general_options;

/* A command's own groups, then the general one, then NULL. */
const fsvg_option_group *cmd_group_at(const cmd_command *command, size_t index);

/* The zero value stands before the first option. */
typedef struct cmd_option_cursor {
    const fsvg_option_group *group;
    const fsvg_option *option;
    size_t group_index, next;
} cmd_option_cursor;

bool cmd_next_option(const cmd_command *command, cmd_option_cursor *at);
/* Each finds the earliest such option: the one that wins. */
bool cmd_find_option(const cmd_command *command, fsvg_str name, cmd_option_cursor *at);
bool cmd_find_letter(const cmd_command *command, char letter, cmd_option_cursor *at);

/* False when an earlier option of the command has the same name. */
bool cmd_is_reachable(const cmd_command *command, const fsvg_option *option);
/* The option's short form in this command, or 0. */
char cmd_letter_of(const cmd_command *command, const fsvg_option *option);

#endif
