#include "render/escape.h"

#include "base/utf8.h"

#define REPLACEMENT "\xEF\xBF\xBD"

/* Writes a character that may need it in another form and returns true, or leaves it alone. */
typedef bool escaper(fsvg_output *out, uint32_t c);

static bool is_control(uint32_t c)
{
    return c < 0x20 || (c >= 0x7F && c < 0xA0);
}

/* These end a line, or reorder the text around them. */
static bool moves_text(uint32_t c)
{
    return c == 0x061C || c == 0x200E || c == 0x200F || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

static bool is_alphanumeric(char c)
{
    return fsvg_is_digit(c) || (fsvg_to_lower(c) >= 'a' && fsvg_to_lower(c) <= 'z');
}

static bool put_instead(fsvg_output *out, const char *text)
{
    fsvg_put(out, text);
    return true;
}

static inline void put_escaped(fsvg_output *out, fsvg_str text, escaper *escape)
{
    while (text.len > 0) {
        size_t plain = 0;
        while (plain < text.len && is_alphanumeric(text.ptr[plain]))
            plain++;
        fsvg_put_str(out, fsvg_str_head(text, plain));
        text = fsvg_str_skip(text, plain);
        if (text.len == 0)
            break;
        const char *start = text.ptr;
        uint32_t c = fsvg_utf8_next(&text);
        if (c == FSVG_REPLACEMENT_CHARACTER)
            fsvg_put(out, REPLACEMENT);
        else if (!escape(out, c))
            fsvg_put_str(out, (fsvg_str){start, (size_t)(text.ptr - start)});
    }
}

/* CI runners read commands from a job's output: `##[error]`, `##vso[` and `##teamcity[` anywhere in
 * a line. Returns the offset of such a bracket. */
static size_t find_bracket_command(fsvg_str text)
{
    for (size_t at = 0; at < text.len;) {
        const char *hash = memchr(text.ptr + at, '#', text.len - at);
        if (!hash)
            break;
        at = (size_t)(hash - text.ptr) + 1;
        bool is_pair = at > 1 && text.ptr[at - 2] == '#';
        while (at < text.len && is_alphanumeric(text.ptr[at]))
            at++;
        if (is_pair && at < text.len && text.ptr[at] == '[')
            return at;
    }
    return FSVG_NOT_FOUND;
}

/* The others start a line, after any blanks: GitHub's `::error::`, and Buildkite's groups. */
static size_t find_line_command(fsvg_str text)
{
    static const char *const starts[] = {"::", "--- ", "+++ ", "~~~ ", "^^^ "};
    fsvg_str word = text;
    for (fsvg_str rest = text; rest.len > 0 && fsvg_code_point_is_blank(fsvg_utf8_next(&rest));)
        word = rest;
    for (size_t i = 0; i < FSVG_COUNT(starts); i++)
        if (fsvg_str_starts(word, starts[i]))
            return text.len - word.len;
    return FSVG_NOT_FOUND;
}

/* A backslash spoils each command. It has to be visible: some runners skip invisible characters. */
static void put_inert(fsvg_output *out, fsvg_str text, bool may_start_line, escaper *escape)
{
    size_t at = may_start_line ? find_line_command(text) : FSVG_NOT_FOUND;
    for (at = FSVG_MIN(at, find_bracket_command(text)); at != FSVG_NOT_FOUND;
         at = find_bracket_command(text)) {
        put_escaped(out, fsvg_str_head(text, at), escape);
        fsvg_put_char(out, '\\');
        text = fsvg_str_skip(text, at);
    }
    put_escaped(out, text, escape);
}

static bool escape_xml(fsvg_output *out, uint32_t c)
{
    switch (c) {
    case '&':
        return put_instead(out, "&amp;");
    case '<':
        return put_instead(out, "&lt;");
    case '>':
        return put_instead(out, "&gt;");
    case '"':
        return put_instead(out, "&quot;");
    case '\'':
        return put_instead(out, "&#39;");
    case '\t':
        return put_instead(out, "&#9;");
    case '\n':
        return put_instead(out, "&#10;");
    default:
        return (is_control(c) || c == 0xFFFE || c == 0xFFFF) && put_instead(out, REPLACEMENT);
    }
}

void fsvg_put_xml(fsvg_output *out, fsvg_str text)
{
    put_escaped(out, text, escape_xml);
}

static bool escape_xml_comment(fsvg_output *out, uint32_t c)
{
    bool is_harmless = c == '&' || c == '"' || c == '\'' || c == '\t' || c == '\n';
    return !is_harmless && escape_xml(out, c);
}

void fsvg_put_xml_comment(fsvg_output *out, fsvg_str text)
{
    /* A comment may neither hold two hyphens in a row nor end in one. */
    while (text.len > 0) {
        fsvg_split parts = fsvg_str_split(text, '-');
        put_escaped(out, parts.before, escape_xml_comment);
        text = parts.after;
        if (parts.found)
            fsvg_put(out, text.len == 0 || text.ptr[0] == '-' ? "- " : "-");
    }
}

static bool escape_json(fsvg_output *out, uint32_t c)
{
    if (c == '"' || c == '\\')
        return put_instead(out, c == '"' ? "\\\"" : "\\\\");
    if (c != '<' && !is_control(c) && !moves_text(c))
        return false;
    fsvg_put_format(out, "\\u%04x", (unsigned)c);
    return true;
}

void fsvg_put_json_string(fsvg_output *out, fsvg_str text)
{
    fsvg_put_char(out, '"');
    for (size_t at; (at = find_bracket_command(text)) != FSVG_NOT_FOUND;) {
        put_escaped(out, fsvg_str_head(text, at), escape_json);
        fsvg_put(out, "\\u005b");
        text = fsvg_str_skip(text, at + 1);
    }
    put_escaped(out, text, escape_json);
    fsvg_put_char(out, '"');
}

static bool escape_terminal(fsvg_output *out, uint32_t c)
{
    if (c == '\t' || c == '\n' || c == '\r')
        return put_instead(out, " ");
    return (is_control(c) || moves_text(c)) && put_instead(out, REPLACEMENT);
}

void fsvg_put_terminal(fsvg_output *out, fsvg_str text)
{
    put_inert(out, text, true, escape_terminal);
}

static bool escape_source(fsvg_output *out, uint32_t c)
{
    return c != '\t' && escape_terminal(out, c);
}

void fsvg_put_terminal_lines(fsvg_output *out, fsvg_str text)
{
    for (fsvg_str line; fsvg_str_next_line(&text, &line); fsvg_put_char(out, '\n'))
        put_inert(out, line, true, escape_source);
}

static bool escape_markdown(fsvg_output *out, uint32_t c)
{
    if (c == '<' || c == '>' || c == '&')
        return escape_xml(out, c);
    if (c == 0 || c >= 0x80 || !strchr("\\`*_[]|~$#", (int)c))
        return escape_terminal(out, c);
    fsvg_put_format(out, "\\%c", (char)c);
    return true;
}

/* The length of a mention, reference, emoji or bare link's first part at the start of `text`. Code
 * hosts find these after unescaping, so only a character in between stops them. */
static size_t linking_prefix(fsvg_str text, bool follows_digit)
{
    if (fsvg_str_is_any_case(fsvg_str_head(text, 4), "www."))
        return 3;
    bool is_followed = text.len > 1 && !fsvg_is_space(text.ptr[1]) && text.ptr[1] != ':';
    if (is_followed && text.ptr[0] == ':' && fsvg_is_digit(text.ptr[1]) && follows_digit)
        return 0; /* a time of day */
    return is_followed && (text.ptr[0] == '@' || text.ptr[0] == '#' || text.ptr[0] == ':');
}

static void put_unlinked(fsvg_output *out, fsvg_str text, escaper *escape)
{
    size_t written = 0;
    for (size_t at = 0; at < text.len; at++) {
        size_t len =
            linking_prefix(fsvg_str_skip(text, at), at > 0 && fsvg_is_digit(text.ptr[at - 1]));
        if (len == 0)
            continue;
        put_escaped(out, fsvg_str_skip(fsvg_str_head(text, at + len), written), escape);
        fsvg_put(out, "&#8288;"); /* an invisible word joiner */
        written = at + len;
    }
    put_escaped(out, fsvg_str_skip(text, written), escape);
}

void fsvg_put_markdown(fsvg_output *out, fsvg_str text)
{
    size_t at = find_line_command(text);
    if (at != FSVG_NOT_FOUND) {
        put_escaped(out, fsvg_str_head(text, at), escape_markdown);
        fsvg_put_format(out, "\\%c", text.ptr[at]);
        text = fsvg_str_skip(text, at + 1);
    }
    put_unlinked(out, text, escape_markdown);
}

static bool escape_markdown_html(fsvg_output *out, uint32_t c)
{
    return c == '[' ? put_instead(out, "&#91;") : escape_terminal(out, c) || escape_xml(out, c);
}

void fsvg_put_markdown_html(fsvg_output *out, fsvg_str text)
{
    put_unlinked(out, text, escape_markdown_html);
}

static bool escape_table_code(fsvg_output *out, uint32_t c)
{
    return c == '|' ? put_instead(out, "\\|") : escape_terminal(out, c);
}

static void put_fence(fsvg_output *out, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fsvg_put_char(out, '`');
}

static size_t longest_backtick_run(fsvg_str text)
{
    size_t longest = 0, run = 0;
    for (size_t i = 0; i < text.len; i++) {
        run = text.ptr[i] == '`' ? run + 1 : 0;
        longest = FSVG_MAX(longest, run);
    }
    return longest;
}

void fsvg_put_markdown_lines(fsvg_output *out, fsvg_str text)
{
    size_t fence = FSVG_MAX(longest_backtick_run(text) + 1, 3);
    put_fence(out, fence);
    fsvg_put_char(out, '\n');
    fsvg_put_terminal_lines(out, text);
    put_fence(out, fence);
    fsvg_put_char(out, '\n');
}

void fsvg_put_markdown_code(fsvg_output *out, fsvg_str text, bool in_table)
{
    size_t longest = longest_backtick_run(text);
    const char *padding = longest > 0 || text.len == 0 ? " " : "";
    put_fence(out, longest + 1);
    fsvg_put(out, padding);
    /* Renderers disagree on a bar after a backslash, so the two are kept apart. */
    for (size_t at; in_table && (at = fsvg_str_find(text, "\\|")) != FSVG_NOT_FOUND;) {
        put_inert(out, fsvg_str_head(text, at + 1), false, escape_table_code);
        fsvg_put(out, "\xE2\x81\xA0");
        text = fsvg_str_skip(text, at + 1);
    }
    put_inert(out, text, false, in_table ? escape_table_code : escape_terminal);
    fsvg_put(out, padding);
    put_fence(out, longest + 1);
}

void fsvg_put_url_path(fsvg_output *out, fsvg_str path)
{
    for (size_t i = 0; i < path.len; i++) {
        char lower = fsvg_to_lower(path.ptr[i]);
        if (fsvg_is_digit(lower) || (lower >= 'a' && lower <= 'z') ||
            (lower && strchr("/._-", lower)))
            fsvg_put_char(out, path.ptr[i]);
        else
            fsvg_put_format(out, "%%%02X", (unsigned char)path.ptr[i]);
    }
}
