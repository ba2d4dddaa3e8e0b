/* The one place where text from the input becomes safe for an output. Every function accepts any
 * bytes: invalid UTF-8 and characters that the output cannot hold show as U+FFFD. What is
 * meant for a terminal, Markdown or JSON holds no command that a CI runner would obey. */
#ifndef FSVG_RENDER_ESCAPE_H
#define FSVG_RENDER_ESCAPE_H

#include "base/output.h"

/* Text or a quoted attribute value, in XML or HTML. */
void fsvg_put_xml(fsvg_output *out, fsvg_str text);
/* The inside of an XML or HTML comment. */
void fsvg_put_xml_comment(fsvg_output *out, fsvg_str text);
/* A JSON string with its quotes, safe inside a script element too. */
void fsvg_put_json_string(fsvg_output *out, fsvg_str text);
/* Markdown running text or a table cell: no markup, link, mention or emoji comes of it. */
void fsvg_put_markdown(fsvg_output *out, fsvg_str text);
/* The same inside an HTML element of Markdown. */
void fsvg_put_markdown_html(fsvg_output *out, fsvg_str text);
/* A fenced block of Markdown with its fences. */
void fsvg_put_markdown_lines(fsvg_output *out, fsvg_str text);
/* A Markdown code span with its backticks; `in_table` also guards the cell's bars. */
void fsvg_put_markdown_code(fsvg_output *out, fsvg_str text, bool in_table);
/* One line for a terminal: no escape sequence, line break or change of direction. */
void fsvg_put_terminal(fsvg_output *out, fsvg_str text);
/* The same for each line, keeping tabs. */
void fsvg_put_terminal_lines(fsvg_output *out, fsvg_str text);

/* Percent-encodes all but letters, digits and `/._-`, so it suits a value in a query too. */
void fsvg_put_url_path(fsvg_output *out, fsvg_str path);

#endif
