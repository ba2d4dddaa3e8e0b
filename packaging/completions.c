#include "packaging/describe.h"

#include "read/formats.h"

/* Like cmd_next_option, without those that an earlier one of the same name hides. */
static bool next_option(const cmd_command *command, cmd_option_cursor *at)
{
    while (cmd_next_option(command, at)) {
        if (cmd_is_reachable(command, at->option))
            return true;
    }
    return false;
}

static bool names_a_format(const fsvg_option *option)
{
    return option->kind == FSVG_OPTION_TEXT && strcmp(option->name, "from") == 0 &&
           !option->choices;
}

static bool has_choices(const fsvg_option *option)
{
    return option->choices || names_a_format(option);
}

static void put_choices(fsvg_output *out, const fsvg_option *option)
{
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        fsvg_put_format(out, "%s%s", *choice, **choice ? " " : "");
    for (const fsvg_format *const *format = fsvg_formats; names_a_format(option) && *format;
         format++)
        fsvg_put_format(out, "%s ", (*format)->name);
}

/* Leaves out the characters that would end or nest within a quoted description. */
static void put_description(fsvg_output *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '[' || *text == ']')
            fsvg_put_char(out, *text == '[' ? '(' : ')');
        else if (*text == '\'')
            fsvg_put(out, "'\\''");
        else if (*text != '\\')
            fsvg_put_char(out, *text);
    }
}

static fsvg_split words_of(const cmd_command *command)
{
    return fsvg_str_split(fsvg_str_of(command->name), ' ');
}

/* The distinct first words of the commands or, given one, the second words that follow it. */
static void put_command_words(fsvg_output *out, fsvg_str first)
{
    fsvg_str last = {0};
    for (const cmd_command *const *command = cmd_commands; *command; command++) {
        fsvg_split words = words_of(*command);
        fsvg_str word = first.len ? words.after : words.before;
        if ((first.len && !fsvg_str_equal(first, words.before)) || fsvg_str_equal(word, last))
            continue;
        fsvg_put_format(out, "%.*s ", FSVG_SPREAD(word));
        last = word;
    }
}

/* Calls `put` for each command, the default one last, as shells take the first case that fits. */
static void for_each_command(fsvg_output *out, void (*put)(fsvg_output *, const cmd_command *))
{
    for (const cmd_command *const *command = cmd_commands + 1; *command; command++)
        put(out, *command);
    put(out, cmd_commands[0]);
}

static void put_case(fsvg_output *out, const cmd_command *command)
{
    if (!*command->name)
        fsvg_put(out, "    *)\n");
    else
        fsvg_put_format(out, "    '%s '*)\n", command->name);
}

static void put_bash_command(fsvg_output *out, const cmd_command *command)
{
    put_case(out, command);
    fsvg_put(out, "        case $previous in\n");
    for (cmd_option_cursor at = {0}; next_option(command, &at);) {
        if (!has_choices(at.option))
            continue;
        fsvg_put_format(out, "        --%s", at.option->name);
        if (cmd_letter_of(command, at.option))
            fsvg_put_format(out, " | -%c", at.option->letter);
        fsvg_put(out, ") words='");
        put_choices(out, at.option);
        fsvg_put(out, "' ;;\n");
    }
    fsvg_put(out, "        *) [[ $current == -* ]] && words='");
    for (cmd_option_cursor at = {0}; next_option(command, &at);)
        fsvg_put_format(out, "--%s ", at.option->name);
    fsvg_put(out, *command->name ? "" : "--analyze");
    fsvg_put(out, "' ;;\n        esac ;;\n");
}

void put_bash(fsvg_output *out)
{
    fsvg_put(out, "_flamesvg() {\n"
                  "    local current=${COMP_WORDS[COMP_CWORD]} words=\n"
                  "    local previous=${COMP_WORDS[COMP_CWORD-1]}\n"
                  "    [[ $current == = ]] && current=\n"
                  "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}\n"
                  "    case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" in\n"
                  "    'history ') words='");
    put_command_words(out, FSVG_STR("history"));
    fsvg_put(out, "' ;;\n");
    for_each_command(out, put_bash_command);
    fsvg_put(out, "    esac\n"
                  "    if [[ $COMP_CWORD == 1 && $current != -* ]]; then\n"
                  "        compopt -o filenames 2>/dev/null\n"
                  "        mapfile -t COMPREPLY < <(compgen -f -W '");
    put_command_words(out, FSVG_STR(""));
    fsvg_put(out, "' -- \"$current\")\n"
                  "    else\n"
                  "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                  "    fi\n"
                  "}\n"
                  "complete -o default -F _flamesvg flamesvg\n");
}

static void put_zsh_option(fsvg_output *out, const char *spelling, const fsvg_option *option)
{
    fsvg_put_format(out, "            '*%s%s[", spelling, option->value ? "=" : "");
    put_description(out, option->help);
    fsvg_put(out, "]");
    if (option->value && has_choices(option)) {
        fsvg_put(out, ":value:(");
        put_choices(out, option);
        fsvg_put(out, ")");
    } else if (option->value) {
        fsvg_put(out, option->kind == FSVG_OPTION_PATH ? ":file:_files" : ":value: ");
    }
    fsvg_put(out, "' \\\n");
}

static void put_zsh_command(fsvg_output *out, const cmd_command *command)
{
    put_case(out, command);
    fsvg_put(out, "        _arguments \\\n");
    for (cmd_option_cursor at = {0}; next_option(command, &at);) {
        fsvg_short_text spelling = {"--"};
        strncat(spelling.text, at.option->name, sizeof spelling.text - 3);
        put_zsh_option(out, spelling.text, at.option);
        if (cmd_letter_of(command, at.option))
            put_zsh_option(out, (char[]){'-', at.option->letter, '\0'}, at.option);
    }
    fsvg_put(out, "            '*:file:_files' ;;\n");
}

void put_zsh(fsvg_output *out)
{
    fsvg_put(out, "#compdef flamesvg\n(( CURRENT == 2 )) && compadd -- ");
    put_command_words(out, FSVG_STR(""));
    fsvg_put(out, "\ncase \"${words[2,CURRENT-1]} \" in\n    'history ') compadd -- ");
    put_command_words(out, FSVG_STR("history"));
    fsvg_put(out, ";;\n");
    for_each_command(out, put_zsh_command);
    fsvg_put(out, "esac\n");
}

static void put_fish_command(fsvg_output *out, const cmd_command *command)
{
    for (cmd_option_cursor at = {0}; next_option(command, &at);) {
        const fsvg_option *option = at.option;
        fsvg_put_format(out, "complete -c flamesvg -n '__flamesvg_is \"%s\"' -l %s", command->name,
                        option->name);
        if (cmd_letter_of(command, option))
            fsvg_put_format(out, " -s %c", option->letter);
        if (option->value)
            fsvg_put(out, option->kind == FSVG_OPTION_PATH ? " -r" : " -x");
        if (has_choices(option)) {
            fsvg_put(out, " -a '");
            put_choices(out, option);
            fsvg_put(out, "'");
        }
        fsvg_put(out, " -d '");
        put_description(out, option->help);
        fsvg_put(out, "'\n");
    }
}

void put_fish(fsvg_output *out)
{
    fsvg_put(out, "function __flamesvg_is\n"
                  "    set -l words (commandline -opc)[2..3]\n"
                  "    set -l name ''\n"
                  "    contains -- \"$words[1]\" ");
    put_command_words(out, FSVG_STR(""));
    fsvg_put(out, "; and set name $words[1]\n"
                  "    test \"$name\" = history; and set name \"$words\"\n"
                  "    test \"$name\" = \"$argv[1]\"\n"
                  "end\n"
                  "complete -c flamesvg -n 'test (count (commandline -opc)) = 1' -a '");
    put_command_words(out, FSVG_STR(""));
    fsvg_put(out, "'\ncomplete -c flamesvg -n '__flamesvg_is history' -f -a '");
    put_command_words(out, FSVG_STR("history"));
    fsvg_put(out, "'\n");
    for_each_command(out, put_fish_command);
}
