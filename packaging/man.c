#include "packaging/describe.h"

#include "read/formats.h"

static void put_roff(fsvg_output *out, const char *text)
{
    fsvg_put(out, "\\&"); /* so that no text is taken for a request */
    for (; *text; text++) {
        if (*text == '-' || *text == '\\')
            fsvg_put(out, *text == '-' ? "\\-" : "\\e");
        else
            fsvg_put_char(out, *text);
    }
}

static void put_usage(fsvg_output *out, const cmd_command *command)
{
    fsvg_put_format(out, "\\fBflamesvg%s%s\\fR [options] ", *command->name ? " " : "",
                    command->name);
    put_roff(out, command->operands);
    fsvg_put_char(out, '\n');
}

static void put_option(fsvg_output *out, const cmd_command *command, const fsvg_option *option)
{
    fsvg_put(out, ".TP\n\\fB");
    if (cmd_letter_of(command, option))
        fsvg_put_format(out, "\\-%c\\fR, \\fB", option->letter);
    fsvg_put(out, "\\-\\-");
    put_roff(out, option->name);
    fsvg_put(out, option->value ? "\\fR \\fI" : "");
    put_roff(out, option->value ? option->value : "");
    fsvg_put(out, "\\fR\n");
    put_roff(out, option->help);
    const char *separator = ": ";
    for (const char *const *choice = option->choices; choice && *choice; choice++) {
        if (**choice) {
            fsvg_put(out, separator);
            put_roff(out, *choice);
            separator = ", ";
        }
    }
    fsvg_put_char(out, '\n');
}

/* The first command that has this group: the one whose section describes it. */
static const cmd_command *first_with(const fsvg_option_group *group)
{
    const fsvg_option_group *own;
    for (const cmd_command *const *command = cmd_commands; *command; command++) {
        for (size_t i = 0; (own = cmd_group_at(*command, i)); i++) {
            if (own == group)
                return *command;
        }
    }
    return NULL;
}

static void put_command(fsvg_output *out, const cmd_command *command)
{
    fsvg_put_format(out, ".SH \"flamesvg%s%s\"\n", *command->name ? " " : "", command->name);
    put_usage(out, command);
    fsvg_put(out, ".PP\n");
    put_roff(out, command->summary);
    fsvg_put(out, ".\n");

    const fsvg_option_group *group;
    const char *opening = "Of the options above, it takes those under: ";
    bool shares = false;
    for (size_t i = 0; (group = cmd_group_at(command, i)); i++) {
        if (first_with(group) != command) {
            fsvg_put_format(out, "%s%s", shares ? "; " : opening, group->title);
            shares = true;
        }
    }
    fsvg_put(out, shares ? ".\n" : "");
    for (size_t i = 0; (group = cmd_group_at(command, i)); i++) {
        if (first_with(group) != command)
            continue;
        fsvg_put_format(out, ".SS \"%s\"\n", group->title);
        for (size_t k = 0; k < group->count; k++)
            put_option(out, command, &group->options[k]);
    }
}

void put_man_page(fsvg_output *out)
{
    fsvg_put(out, ".TH FLAMESVG 1 \"\" \"flamesvg " FSVG_VERSION_TEXT "\"\n"
                  ".SH NAME\nflamesvg \\- flame graphs and size reports as one offline file\n"
                  ".SH SYNOPSIS\n");
    for (const cmd_command *const *command = cmd_commands; *command; command++) {
        put_usage(out, *command);
        fsvg_put(out, ".br\n");
    }
    fsvg_put(out, "\\fBflamesvg \\-\\-analyze\\fR[=text|json|html] [options] [DIR]\n"
                  ".SH DESCRIPTION\n"
                  "flamesvg turns a profile into a flame graph, and a build into a size report,\n"
                  "as one SVG or HTML file that works offline and zooms without a script.\n"
                  "It recognises a profile by its content, compressed or not.\n"
                  "Results go to standard output, and everything else to standard error.\n");
    for (const cmd_command *const *command = cmd_commands; *command; command++)
        put_command(out, *command);

    fsvg_put(out, ".SH \"PROFILE FORMATS\"\n");
    for (const fsvg_format *const *format = fsvg_formats; *format; format++) {
        fsvg_put_format(out, ".TP\n.B %s\n", (*format)->name);
        put_roff(out, (*format)->summary);
        fsvg_put_char(out, '\n');
    }
    fsvg_put(out, ".SH \"EXIT STATUS\"\n"
                  "0 when done; 1 when a gate failed; 2 for bad usage, unreadable input, a\n"
                  "failed write or a recorded command that failed.\n"
                  ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nturns off colour in tables\n"
                  ".SH EXAMPLES\n.nf\n"
                  "flamesvg record \\-\\- ./app\n"
                  "flamesvg perf.data \\-o cpu.svg\n"
                  "flamesvg cpu.pb.gz \\-o report.html\n"
                  "flamesvg diff before.folded after.folded \\-\\-format md \\-\\-fail\\-above 5\n"
                  "flamesvg \\-\\-analyze=html dist\n.fi\n"
                  ".SH \"SEE ALSO\"\nThe manual is installed in share/doc/flamesvg.\n");
}
