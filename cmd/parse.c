/* Options may follow files. Without a subcommand, flamegraph.pl's habits work too: one dash or a
 * plus, and any unique prefix of one of its own options. */
#include "cmd/parse.h"

typedef struct parser {
    const cmd_command *command;
    char *const *args;
    size_t count, next;
    cmd_call *call;
    cmd_general *general;
} parser;

static bool is_default_command(const parser *p)
{
    return p->command == &cmd_draw;
}

/* `value` is what was attached to the option's word, or NULL. */
static fsvg_status take_option(parser *p, const cmd_option_cursor *found, const char *value)
{
    const fsvg_option *option = found->option;
    fsvg_job *job = &p->call->job;
    if (!option->value && value)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--%s takes no value", option->name);
    if (option->value && (value ? !*value : p->next == p->count))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--%s needs a value: --%s %s", option->name,
                         option->name, option->value);
    if (option->value && !value)
        value = p->args[p->next++];

    FSVG_TRY(FSVG_PUSH(&job->arena, job->given, option));
    job->operands_given = p->call->operand_count;
    void *target = found->group == &cmd_general_options ? (void *)p->general : &job->settings;
    fsvg_status status = fsvg_store(option, value, target, job);
    if (status == FSVG_OK || status == FSVG_ERR_MEMORY)
        return status;
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--%s: %s", option->name,
                     fsvg_explain(status, &job->err));
}

static bool has_prefix(const fsvg_option *option, fsvg_str prefix)
{
    for (size_t i = 0; i < prefix.len; i++) {
        if (fsvg_to_lower(prefix.ptr[i]) != option->name[i])
            return false;
    }
    return prefix.len > 0;
}

/* Counts the options that `prefix` abbreviates, and finds the last of them. */
static size_t count_abbreviated(const parser *p, fsvg_str prefix, cmd_option_cursor *found)
{
    size_t count = 0;
    for (cmd_option_cursor at = {0}; is_default_command(p) && cmd_next_option(p->command, &at);) {
        if (at.option->abbreviates && has_prefix(at.option, prefix)) {
            *found = at;
            count++;
        }
    }
    return count;
}

/* Whether the word is short options, as in `-ns`, `-o FILE` or `-oFILE`. */
static bool is_letters(const parser *p, const char *letters)
{
    cmd_option_cursor found;
    for (; *letters; letters++) {
        if (!cmd_find_letter(p->command, *letters, &found))
            return false;
        if (found.option->value)
            break;
    }
    return true;
}

static fsvg_status take_letters(parser *p, const char *letters)
{
    cmd_option_cursor found;
    for (; *letters && cmd_find_letter(p->command, *letters, &found); letters++) {
        if (found.option->value)
            return take_option(p, &found, letters[1] ? letters + 1 + (letters[1] == '=') : NULL);
        FSVG_TRY(take_option(p, &found, NULL));
    }
    return FSVG_OK;
}

static fsvg_status fail_unknown(const parser *p, const char *word, fsvg_str name)
{
    fsvg_job *job = &p->call->job;
    fsvg_output advice = fsvg_output_to_memory(&job->arena);
    cmd_option_cursor at = {0};
    while (cmd_next_option(p->command, &at)) {
        if (has_prefix(at.option, name))
            fsvg_put_format(&advice, "%s --%s", fsvg_output_size(&advice) ? " or" : "did you mean",
                            at.option->name);
    }
    if (fsvg_output_size(&advice))
        fsvg_put_char(&advice, '?');
    for (const cmd_command *const *other = cmd_commands; *other; other++) {
        if (!fsvg_output_size(&advice) && *other != &cmd_draw && cmd_find_option(*other, name, &at))
            fsvg_put_format(&advice, "it belongs to `flamesvg %s`", (*other)->name);
    }
    if (!fsvg_output_size(&advice))
        fsvg_put_format(&advice, "`flamesvg %s%s--help` lists the options", p->command->name,
                        is_default_command(p) ? "" : " ");
    fsvg_str text;
    FSVG_TRY(fsvg_output_text(&advice, &text));
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "%s option %s; %s",
                     count_abbreviated(p, name, &at) > 1 ? "ambiguous" : "unknown", word, text.ptr);
}

static fsvg_status take_word(parser *p, const char *word)
{
    bool is_long = word[0] == '-' && word[1] == '-';
    fsvg_split parts = fsvg_str_split(fsvg_str_of(word + 1 + is_long), '=');
    cmd_option_cursor found;
    if (cmd_find_option(p->command, parts.before, &found) ||
        count_abbreviated(p, parts.before, &found) == 1)
        return take_option(p, &found, parts.found ? parts.after.ptr : NULL);
    if (!is_long && word[0] == '-' && is_letters(p, word + 1))
        return take_letters(p, word + 1);
    return fail_unknown(p, word, parts.before);
}

fsvg_status cmd_parse(const cmd_command *command, char *const *args, size_t count, cmd_call *call,
                      cmd_general *general)
{
    parser p = {command, args, count, 0, call, general};
    const char **operands;
    FSVG_TRY(FSVG_ALLOC(&call->job.arena, operands, count));
    call->operands = operands;

    bool options_ended = false;
    while (p.next < count) {
        const char *word = args[p.next++];
        bool is_option = (word[0] == '-' || (word[0] == '+' && is_default_command(&p))) && word[1];
        if (options_ended || !is_option) {
            operands[call->operand_count++] = word;
            options_ended |= command->takes_command;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            FSVG_TRY(take_word(&p, word));
        }
    }
    return FSVG_OK;
}
