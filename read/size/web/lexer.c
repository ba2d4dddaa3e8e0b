#include "read/size/web/lexer.h"

#include "base/utf8.h"

static bool is_word_byte(char c)
{
    unsigned char byte = (unsigned char)c;
    return (unsigned)((byte | 0x20) - 'a') < 26 || fsvg_is_digit(c) || c == '_' || c == '$' ||
           byte >= 0x80;
}

static fsvg_str past(fsvg_str text, const char *end)
{
    size_t at = fsvg_str_find(text, end);
    return fsvg_str_skip(text, at == FSVG_NOT_FOUND ? text.len : at + strlen(end));
}

fsvg_str fsvg_skip_blanks(fsvg_str text, bool has_line_comments)
{
    while (text.len > 0) {
        if (fsvg_is_space(text.ptr[0]))
            text = fsvg_str_skip(text, 1);
        else if (fsvg_str_starts(text, "/*"))
            text = past(fsvg_str_skip(text, 2), "*/");
        else if (has_line_comments && fsvg_str_starts(text, "//"))
            text = past(text, "\n");
        else
            break;
    }
    return text;
}

size_t fsvg_string_length(fsvg_str text)
{
    char quote = text.ptr[0];
    for (size_t i = 1; i < text.len; i++) {
        if (text.ptr[i] == '\\')
            i += i + 1 < text.len && text.ptr[i + 1] == '\r' ? 2 : 1;
        else if (text.ptr[i] == quote || (text.ptr[i] == '\n' && quote != '`'))
            return i + 1;
    }
    return text.len;
}

fsvg_str fsvg_take_string(fsvg_str *rest)
{
    size_t length = fsvg_string_length(*rest);
    fsvg_str inside = {rest->ptr + 1, length >= 2 ? length - 2 : 0};
    *rest = fsvg_str_skip(*rest, length);
    return inside;
}

static fsvg_token take(fsvg_lexer *lex, fsvg_token_kind kind, size_t length)
{
    fsvg_token taken = {kind, fsvg_str_head(lex->rest, length)};
    lex->rest = fsvg_str_skip(lex->rest, length);
    return taken;
}

/* From a backtick, or from the brace that ends a substitution. */
static fsvg_token take_template(fsvg_lexer *lex)
{
    bool is_start = lex->rest.ptr[0] == '`';
    fsvg_str text = fsvg_str_skip(lex->rest, 1);
    size_t i = 0;
    for (; i < text.len && text.ptr[i] != '`'; i++) {
        if (text.ptr[i] == '\\') {
            i++;
        } else if (text.ptr[i] == '$' && i + 1 < text.len && text.ptr[i + 1] == '{' &&
                   lex->templates < FSVG_DEEPEST_TEMPLATE) {
            lex->template_braces[lex->templates++] = lex->braces;
            lex->rest = fsvg_str_skip(text, i + 2);
            return (fsvg_token){FSVG_TOKEN_TEMPLATE_HEAD, fsvg_str_head(text, i)};
        }
    }
    lex->rest = fsvg_str_skip(text, i + 1);
    return (fsvg_token){is_start ? FSVG_TOKEN_STRING : FSVG_TOKEN_LITERAL, fsvg_str_head(text, i)};
}

/* A slash divides after a value, and starts a regular expression anywhere else. */
static bool expects_value(const fsvg_lexer *lex)
{
    static const char *const keywords[] = {"return", "typeof", "case",  "in",      "of",
                                           "void",   "delete", "throw", "new",     "else",
                                           "do",     "yield",  "await", "default", "instanceof"};
    fsvg_token last = lex->last;
    if (last.kind == FSVG_TOKEN_WORD) {
        for (size_t i = 0; i < FSVG_COUNT(keywords); i++)
            if (fsvg_str_is(last.text, keywords[i]))
                return !fsvg_is_sign(lex->second_last, '.');
        return false;
    }
    if (fsvg_is_sign(last, ')'))
        return lex->closed_condition;
    if (fsvg_is_sign(last, '+') || fsvg_is_sign(last, '-'))
        return !fsvg_is_sign(lex->second_last, last.text.ptr[0]);
    return last.kind != FSVG_TOKEN_STRING && last.kind != FSVG_TOKEN_LITERAL &&
           !fsvg_is_sign(last, ']');
}

static size_t expression_length(fsvg_str text)
{
    bool in_class = false;
    size_t i = 1;
    for (; i < text.len && text.ptr[i] != '\n' && (in_class || text.ptr[i] != '/'); i++) {
        if (text.ptr[i] == '\\')
            i++;
        else if (text.ptr[i] == '[' || text.ptr[i] == ']')
            in_class = text.ptr[i] == '[';
    }
    return i + 1;
}

static fsvg_token take_sign(fsvg_lexer *lex)
{
    switch (lex->rest.ptr[0]) {
    case '(':
        lex->conditions = lex->conditions << 1 |
                          (fsvg_is_word(lex->last, "if") || fsvg_is_word(lex->last, "for") ||
                           fsvg_is_word(lex->last, "while"));
        break;
    case ')':
        lex->closed_condition = lex->conditions & 1;
        lex->conditions >>= 1;
        break;
    case '{':
        lex->braces++;
        break;
    case '}':
        if (lex->templates > 0 && lex->template_braces[lex->templates - 1] == lex->braces) {
            lex->templates--;
            return take_template(lex);
        }
        lex->braces -= lex->braces > 0;
        break;
    case '/':
        if (expects_value(lex))
            return take(lex, FSVG_TOKEN_LITERAL, expression_length(lex->rest));
        break;
    default:
        break;
    }
    return take(lex, FSVG_TOKEN_SIGN, 1);
}

static fsvg_token next_token(fsvg_lexer *lex)
{
    if (lex->rest.len > 0 && (lex->rest.ptr[0] == '/' || fsvg_is_space(lex->rest.ptr[0])))
        lex->rest = fsvg_skip_blanks(lex->rest, true);
    if (lex->rest.len == 0)
        return (fsvg_token){FSVG_TOKEN_END, lex->rest};
    char first = lex->rest.ptr[0];
    if (is_word_byte(first)) {
        size_t length = 1;
        while (length < lex->rest.len && is_word_byte(lex->rest.ptr[length]))
            length++;
        return take(lex, FSVG_TOKEN_WORD, length);
    }
    if (first == '"' || first == '\'')
        return (fsvg_token){FSVG_TOKEN_STRING, fsvg_take_string(&lex->rest)};
    return first == '`' ? take_template(lex) : take_sign(lex);
}

fsvg_token fsvg_next_token(fsvg_lexer *lex)
{
    lex->second_last = lex->last;
    lex->last = lex->token;
    lex->token = next_token(lex);
    return lex->token;
}

static bool take_hex(fsvg_str *text, const char *prefix, size_t digits, uint32_t *value)
{
    fsvg_str rest = *text;
    uint64_t parsed;
    if (!fsvg_str_drop_prefix(&rest, prefix) || rest.len < digits ||
        !fsvg_parse_hex(fsvg_str_head(rest, digits), &parsed))
        return false;
    *text = fsvg_str_skip(rest, digits);
    *value = (uint32_t)parsed;
    return true;
}

static bool take_escape(fsvg_str *text, uint32_t *code_point)
{
    if (take_hex(text, "\\u{", 5, code_point)) {
        fsvg_str_drop_prefix(text, "}");
        return true;
    }
    if (!take_hex(text, "\\x", 2, code_point) && !take_hex(text, "\\u", 4, code_point))
        return false;
    uint32_t low;
    if (*code_point >> 10 == 0xD800 >> 10 && take_hex(text, "\\u", 4, &low))
        *code_point = 0x10000 + ((*code_point & 0x3FF) << 10 | (low & 0x3FF));
    return true;
}

fsvg_status fsvg_unescape_literal(fsvg_arena *arena, fsvg_str literal, fsvg_str *text)
{
    char *bytes;
    FSVG_TRY(FSVG_ALLOC(arena, bytes, literal.len + 4));
    size_t length = 0;
    while (literal.len > 0) {
        uint32_t code_point;
        if (take_escape(&literal, &code_point)) {
            length += fsvg_utf8_encode(code_point, bytes + length);
            continue;
        }
        if (literal.len > 1)
            fsvg_str_drop_prefix(&literal, "\\");
        bytes[length++] = literal.ptr[0];
        literal = fsvg_str_skip(literal, 1);
    }
    *text = (fsvg_str){bytes, length};
    return FSVG_OK;
}
