#include "cmd/help.h"

#include "read/formats.h"
#include "read/size/formats.h"

enum {
    HELP_COLUMN = 30,
    HELP_WIDTH = 100,
};

/* Text in the right-hand column, wrapped. */
typedef struct paragraph {
    fsvg_output *out;
    size_t column;
} paragraph;

static paragraph begin_paragraph(fsvg_output *out, uint64_t line_start)
{
    size_t used = (size_t)(fsvg_output_size(out) - line_start);
    if (used + 2 > HELP_COLUMN) {
        fsvg_put_char(out, '\n');
        used = 0;
    }
    fsvg_put_format(out, "%*s", (int)(HELP_COLUMN - used), "");
    return (paragraph){out, HELP_COLUMN};
}

/* `punctuation` follows the last word. */
static void put_words(paragraph *p, const char *text, const char *punctuation)
{
    fsvg_str rest = fsvg_str_of(text), word;
    while (fsvg_str_next_word(&rest, &word)) {
        if (p->column > HELP_COLUMN && p->column + word.len + 2 > HELP_WIDTH) {
            fsvg_put_format(p->out, "\n%*s", HELP_COLUMN, "");
            p->column = HELP_COLUMN;
        }
        size_t gap = p->column > HELP_COLUMN;
        fsvg_put_format(p->out, "%*s%.*s", (int)gap, "", FSVG_SPREAD(word));
        p->column += gap + word.len;
    }
    fsvg_put(p->out, punctuation);
    p->column += strlen(punctuation);
}

static void put_option(fsvg_output *out, const cmd_command *command, const fsvg_option *option)
{
    if (!cmd_is_reachable(command, option))
        return;
    uint64_t line_start = fsvg_output_size(out);
    if (cmd_letter_of(command, option))
        fsvg_put_format(out, "  -%c, --%s", option->letter, option->name);
    else
        fsvg_put_format(out, "      --%s", option->name);
    if (option->value)
        fsvg_put_format(out, " %s", option->value);

    paragraph help = begin_paragraph(out, line_start);
    put_words(&help, option->help, option->choices ? ":" : "");
    for (const char *const *choice = option->choices; choice && *choice; choice++) {
        if (**choice)
            put_words(&help, *choice, choice[1] ? "," : "");
    }
    fsvg_put_char(out, '\n');
}

static void put_usage(fsvg_output *out, const cmd_command *command)
{
    fsvg_put_format(out, "  flamesvg %s%s[options] %s\n      %s\n", command->name,
                    *command->name ? " " : "", command->operands, command->summary);
}

void cmd_put_commands(fsvg_output *out, const char *prefix)
{
    fsvg_put(out, "Usage:\n");
    for (const cmd_command *const *command = cmd_commands; *command; command++) {
        if (!fsvg_str_starts(fsvg_str_of((*command)->name), prefix))
            continue;
        put_usage(out, *command);
        if (*command == &cmd_size)
            fsvg_put(out,
                     "  flamesvg --analyze[=text|json|html] [options] [DIR]\n"
                     "      the same for the current folder by default; =html writes a file\n");
    }
    fsvg_put(out, "\nEach command has its own --help.\n");
}

void cmd_put_help(fsvg_output *out, const cmd_command *command)
{
    if (command == &cmd_draw) {
        fsvg_put(out, "flamesvg turns a profile into a flame graph, and a build into a size "
                      "report,\nas one SVG or HTML file that works offline.\n\n");
        cmd_put_commands(out, "");
    } else {
        fsvg_put(out, "Usage:\n");
        put_usage(out, command);
    }
    const fsvg_option_group *group;
    for (size_t i = 0; (group = cmd_group_at(command, i)); i++) {
        fsvg_put_format(out, "\n%s:\n", group->title);
        for (size_t k = 0; k < group->count; k++)
            put_option(out, command, &group->options[k]);
    }
    fsvg_put(out, "\nExit status: 0 done; 1 a gate failed; 2 bad usage, unreadable input or a "
                  "failed write.\n");
}

void cmd_put_formats(fsvg_output *out)
{
    for (const fsvg_format *const *format = fsvg_formats; *format; format++)
        fsvg_put_format(out, "%-19s%s\n", (*format)->name, (*format)->summary);
    fsvg_put(out, "\nFor `flamesvg size`:\n");
    for (const fsvg_size_format *const *format = fsvg_size_formats; *format; format++)
        fsvg_put_format(out, "%-19s%s\n", (*format)->name, (*format)->summary);
}
