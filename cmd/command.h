/* What a subcommand is, and what it has to work with. */
#ifndef FSVG_CMD_COMMAND_H
#define FSVG_CMD_COMMAND_H

#include "job/options/option.h"

typedef struct cmd_call {
    fsvg_job job;
    const char *const *operands;
    size_t operand_count;
} cmd_call;

typedef struct cmd_command {
    const char *name;     /* its word or words, such as "history add"; "" for the default */
    const char *operands; /* for the usage line: "BEFORE AFTER" */
    const char *summary;
    size_t min_operands, max_operands;
    /* Ends in NULL. Of two options with one name or letter, the earlier wins. --help, --version,
     * --quiet and --verbose are added to every command. */
    const fsvg_option_group *const *groups;
    /* What to say when it has no more than `min_operands`, so would read standard input, and that
     * is a terminal. NULL if it would not. */
    const char *without_input;
    bool takes_command; /* its first operand ends the options: the rest are another program's */
    fsvg_command *run;
} cmd_command;

/* `flamesvg --analyze[=FORMAT] ...` runs cmd_size with that word among its options, as
 * `--analyze=FORMAT` (`text` when bare). */
extern const cmd_command cmd_draw, cmd_record, cmd_diff, cmd_size, cmd_history_add,
    cmd_history_query, cmd_history_list, cmd_history_prune;

/* A line on standard error that --quiet does not silence, escaped for the terminal. */
void cmd_say(const char *format, ...) FSVG_PRINTF(1, 2);

#endif
