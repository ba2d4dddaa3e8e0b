#include "read/size/web/scan.h"

#include "base/utf8.h"
#include "model/bundle.h"
#include "read/size/web/url.h"

enum {
    LONGEST_MENTION = 512,
    DEEPEST_TEMPLATE = 64,
};

typedef enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_STRING,        /* without its quotes; also a template with no substitution */
    TOKEN_TEMPLATE_HEAD, /* a template up to a substitution */
    TOKEN_LITERAL,       /* a regular expression, or the end of a template */
    TOKEN_SIGN,
} token_kind;

typedef struct token {
    token_kind kind;
    fsvg_str text;
} token;

typedef struct lexer {
    fsvg_str rest;
    token last, second_last;
    /* A bit for each open parenthesis: whether it holds the condition of a statement. */
    uint64_t conditions;
    bool closed_condition;
    size_t braces;
    size_t template_braces[DEEPEST_TEMPLATE]; /* `braces` at each open substitution */
    size_t templates;
} lexer;

fsvg_status fsvg_add_reference(fsvg_arena *arena, fsvg_references *found, fsvg_reference_kind kind,
                               fsvg_str url)
{
    FSVG_TRY(fsvg_arena_copy(arena, url, &url));
    return FSVG_PUSH(arena, *found, (fsvg_reference){kind, url});
}

static bool is_word_byte(char c)
{
    unsigned char byte = (unsigned char)c;
    return (unsigned)((byte | 0x20) - 'a') < 26 || fsvg_is_digit(c) || c == '_' || c == '$' ||
           byte >= 0x80;
}

static bool is_sign(token t, char sign)
{
    return t.kind == TOKEN_SIGN && t.text.ptr[0] == sign;
}

static inline bool is_word(token t, const char *word)
{
    return t.kind == TOKEN_WORD && fsvg_str_is(t.text, word);
}

static fsvg_str past(fsvg_str text, const char *end)
{
    size_t at = fsvg_str_find(text, end);
    return fsvg_str_skip(text, at == FSVG_NOT_FOUND ? text.len : at + strlen(end));
}

static fsvg_str skip_blanks(fsvg_str text, bool has_line_comments)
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

static fsvg_str take_string(fsvg_str *rest)
{
    size_t length = fsvg_string_length(*rest);
    fsvg_str inside = {rest->ptr + 1, length >= 2 ? length - 2 : 0};
    *rest = fsvg_str_skip(*rest, length);
    return inside;
}

static token take(lexer *lex, token_kind kind, size_t length)
{
    token taken = {kind, fsvg_str_head(lex->rest, length)};
    lex->rest = fsvg_str_skip(lex->rest, length);
    return taken;
}

/* From a backtick, or from the brace that ends a substitution. */
static token take_template(lexer *lex)
{
    bool is_start = lex->rest.ptr[0] == '`';
    fsvg_str text = fsvg_str_skip(lex->rest, 1);
    size_t i = 0;
    for (; i < text.len && text.ptr[i] != '`'; i++) {
        if (text.ptr[i] == '\\') {
            i++;
        } else if (text.ptr[i] == '$' && i + 1 < text.len && text.ptr[i + 1] == '{' &&
                   lex->templates < DEEPEST_TEMPLATE) {
            lex->template_braces[lex->templates++] = lex->braces;
            lex->rest = fsvg_str_skip(text, i + 2);
            return (token){TOKEN_TEMPLATE_HEAD, fsvg_str_head(text, i)};
        }
    }
    lex->rest = fsvg_str_skip(text, i + 1);
    return (token){is_start ? TOKEN_STRING : TOKEN_LITERAL, fsvg_str_head(text, i)};
}

/* A slash divides after a value, and starts a regular expression anywhere else. */
static bool expects_value(const lexer *lex)
{
    static const char *const keywords[] = {"return", "typeof", "case",  "in",      "of",
                                           "void",   "delete", "throw", "new",     "else",
                                           "do",     "yield",  "await", "default", "instanceof"};
    token last = lex->last;
    if (last.kind == TOKEN_WORD) {
        for (size_t i = 0; i < FSVG_COUNT(keywords); i++)
            if (fsvg_str_is(last.text, keywords[i]))
                return !is_sign(lex->second_last, '.');
        return false;
    }
    if (is_sign(last, ')'))
        return lex->closed_condition;
    if (is_sign(last, '+') || is_sign(last, '-'))
        return !is_sign(lex->second_last, last.text.ptr[0]);
    return last.kind != TOKEN_STRING && last.kind != TOKEN_LITERAL && !is_sign(last, ']');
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

static token take_sign(lexer *lex)
{
    switch (lex->rest.ptr[0]) {
    case '(':
        lex->conditions =
            lex->conditions << 1 |
            (is_word(lex->last, "if") || is_word(lex->last, "for") || is_word(lex->last, "while"));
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
            return take(lex, TOKEN_LITERAL, expression_length(lex->rest));
        break;
    default:
        break;
    }
    return take(lex, TOKEN_SIGN, 1);
}

static token next_token(lexer *lex)
{
    if (lex->rest.len > 0 && (lex->rest.ptr[0] == '/' || fsvg_is_space(lex->rest.ptr[0])))
        lex->rest = skip_blanks(lex->rest, true);
    if (lex->rest.len == 0)
        return (token){TOKEN_END, lex->rest};
    char first = lex->rest.ptr[0];
    if (is_word_byte(first)) {
        size_t length = 1;
        while (length < lex->rest.len && is_word_byte(lex->rest.ptr[length]))
            length++;
        return take(lex, TOKEN_WORD, length);
    }
    if (first == '"' || first == '\'')
        return (token){TOKEN_STRING, take_string(&lex->rest)};
    return first == '`' ? take_template(lex) : take_sign(lex);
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

/* Bundlers that write only ASCII spell other file names with escapes. */
static fsvg_status add_literal(fsvg_arena *arena, fsvg_references *found, fsvg_reference_kind kind,
                               fsvg_str literal)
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
    return FSVG_PUSH(arena, *found, (fsvg_reference){kind, {bytes, length}});
}

static bool names_a_module(fsvg_str literal)
{
    return literal.len <= LONGEST_MENTION && literal.len > 3 &&
           memchr(literal.ptr, '.', literal.len) &&
           fsvg_module_kind_of(fsvg_url_parse(literal).path) != FSVG_MODULE_OTHER;
}

/* As in `JSON.parse('["a.js"]')`, which is how bundlers embed their own lists of files. */
static fsvg_status scan_embedded_json(fsvg_str text, fsvg_arena *arena, fsvg_references *found)
{
    fsvg_str piece;
    if (!fsvg_str_starts(text, "[") && !fsvg_str_starts(text, "{"))
        return FSVG_OK;
    while (fsvg_str_next_field(&text, '"', &piece)) {
        fsvg_str_drop_suffix(&piece, "\\");
        if (names_a_module(piece))
            FSVG_TRY(add_literal(arena, found, FSVG_REFERENCE_MENTION, piece));
    }
    return FSVG_OK;
}

fsvg_status fsvg_scan_script(fsvg_str text, fsvg_arena *arena, fsvg_references *found)
{
    fsvg_str_drop_prefix(&text, "\xEF\xBB\xBF");
    lexer lex = {.rest = text};
    bool opens_import = false; /* the last two tokens are `import(`, and not a method's */
    for (token t = next_token(&lex); t.kind != TOKEN_END; t = next_token(&lex)) {
        if (t.kind == TOKEN_STRING && (is_word(lex.last, "import") || is_word(lex.last, "from"))) {
            FSVG_TRY(add_literal(arena, found, FSVG_REFERENCE_IMPORT, t.text));
        } else if (opens_import && (t.kind == TOKEN_STRING || t.kind == TOKEN_TEMPLATE_HEAD)) {
            fsvg_str after = skip_blanks(lex.rest, true);
            bool is_whole = t.kind == TOKEN_STRING &&
                            (fsvg_str_starts(after, ")") || fsvg_str_starts(after, ","));
            FSVG_TRY(add_literal(
                arena, found, is_whole ? FSVG_REFERENCE_DYNAMIC : FSVG_REFERENCE_PREFIX, t.text));
        } else if ((t.kind == TOKEN_STRING || t.kind == TOKEN_LITERAL) && names_a_module(t.text)) {
            FSVG_TRY(add_literal(arena, found, FSVG_REFERENCE_MENTION, t.text));
        } else if (t.kind == TOKEN_STRING) {
            FSVG_TRY(scan_embedded_json(t.text, arena, found));
        }
        if (t.kind == TOKEN_STRING && is_sign(lex.last, '(') && is_word(lex.second_last, "resolve"))
            FSVG_TRY(add_literal(arena, found, FSVG_REFERENCE_RESOLVE, t.text));
        opens_import =
            is_sign(t, '(') && is_word(lex.last, "import") && !is_sign(lex.second_last, '.');
        lex.second_last = lex.last;
        lex.last = t;
    }
    return FSVG_OK;
}

static bool drop_prefix_any_case(fsvg_str *text, const char *prefix)
{
    bool is_there = fsvg_str_is_any_case(fsvg_str_head(*text, strlen(prefix)), prefix);
    if (is_there)
        *text = fsvg_str_skip(*text, strlen(prefix));
    return is_there;
}

static fsvg_str take_style_url(fsvg_str *rest)
{
    bool is_function = drop_prefix_any_case(rest, "url(");
    *rest = fsvg_str_trim_start(*rest);
    if (fsvg_str_starts(*rest, "\"") || fsvg_str_starts(*rest, "'"))
        return take_string(rest);
    fsvg_str url = is_function ? fsvg_str_split(*rest, ')').before : FSVG_STR("");
    *rest = fsvg_str_skip(*rest, url.len);
    return fsvg_str_trim(url);
}

fsvg_status fsvg_scan_style(fsvg_str text, fsvg_arena *arena, fsvg_references *found)
{
    /* Browsers ignore an `@import` that follows a rule. */
    while ((text = skip_blanks(text, false)).len > 0 && text.ptr[0] != '{') {
        if (drop_prefix_any_case(&text, "@import")) {
            text = skip_blanks(text, false);
            FSVG_TRY(fsvg_add_reference(arena, found, FSVG_REFERENCE_LOAD, take_style_url(&text)));
        } else {
            bool is_string = text.ptr[0] == '"' || text.ptr[0] == '\'';
            text = fsvg_str_skip(text, is_string ? fsvg_string_length(text) : 1);
        }
    }
    return FSVG_OK;
}

fsvg_map_comment fsvg_find_map_comment(fsvg_str text)
{
    static const char key[] = " sourceMappingURL=";
    size_t at = fsvg_str_find_last(text, key);
    if (at == FSVG_NOT_FOUND || at < 3 || (text.ptr[at - 1] != '#' && text.ptr[at - 1] != '@'))
        return (fsvg_map_comment){0};
    fsvg_str comment = fsvg_str_skip(text, at - 3);
    fsvg_str url = fsvg_str_split(fsvg_str_skip(text, at + strlen(key)), '\n').before;
    bool is_block = fsvg_str_starts(comment, "/*");
    if (is_block)
        url = fsvg_str_head(url, fsvg_str_find(url, "*/"));
    url = fsvg_str_trim(url);
    /* Code that writes such comments has one inside a string, with more code after it. */
    bool is_code = !fsvg_str_starts(url, "data:") &&
                   (fsvg_str_has(url, "\"") || fsvg_str_has(url, "'") || fsvg_str_has(url, "`"));
    if (is_code || fsvg_str_has(url, "\\n") || skip_blanks(comment, true).len > 0)
        return (fsvg_map_comment){0};
    size_t length = is_block ? comment.len - past(comment, "*/").len
                             : (size_t)(url.ptr - comment.ptr) + url.len;
    return (fsvg_map_comment){fsvg_str_head(comment, length), url};
}
