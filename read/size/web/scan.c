#include "read/size/web/scan.h"

#include "model/bundle.h"
#include "read/size/web/file_types.h"
#include "read/size/web/lexer.h"
#include "read/size/web/url.h"

enum {
    LONGEST_MENTION = 512
};

typedef struct scanner {
    fsvg_str text;
    fsvg_lexer lex;
    fsvg_arena *arena;
    fsvg_references *found;
    bool has_read_table;
    fsvg_strs table; /* of the files that Vite preloads, which its imports give by index */
} scanner;

fsvg_status fsvg_add_reference(fsvg_arena *arena, fsvg_references *found, fsvg_reference_kind kind,
                               fsvg_str url)
{
    FSVG_TRY(fsvg_arena_copy(arena, url, &url));
    return FSVG_PUSH(arena, *found, (fsvg_reference){kind, url, 0, FSVG_NONE});
}

static fsvg_status add_literal(scanner *s, fsvg_reference_kind kind, fsvg_str literal)
{
    size_t offset = (size_t)(s->lex.token.text.ptr - s->text.ptr);
    FSVG_TRY(fsvg_unescape_literal(s->arena, literal, &literal));
    return FSVG_PUSH(s->arena, *s->found, (fsvg_reference){kind, literal, offset, FSVG_NONE});
}

static bool names_a_module(fsvg_str literal)
{
    return literal.len <= LONGEST_MENTION && literal.len > 3 &&
           memchr(literal.ptr, '.', literal.len) &&
           fsvg_module_kind_of(fsvg_url_parse(literal).path) != FSVG_MODULE_OTHER;
}

/* As in `JSON.parse('["a.js"]')`, which is how bundlers embed their own lists of files. */
static fsvg_status scan_embedded_json(scanner *s, fsvg_str text)
{
    fsvg_str piece;
    if (!fsvg_str_starts(text, "[") && !fsvg_str_starts(text, "{"))
        return FSVG_OK;
    while (fsvg_str_next_field(&text, '"', &piece)) {
        fsvg_str_drop_suffix(&piece, "\\");
        if (names_a_module(piece))
            FSVG_TRY(add_literal(s, FSVG_REFERENCE_MENTION, piece));
    }
    return FSVG_OK;
}

/* Takes the next string or number of a list whose `[` has been passed. */
static bool next_item(fsvg_lexer *list)
{
    fsvg_token item = fsvg_next_token(list);
    if (fsvg_is_sign(item, ','))
        item = fsvg_next_token(list);
    return item.kind == FSVG_TOKEN_STRING || item.kind == FSVG_TOKEN_WORD;
}

static fsvg_status read_preload_table(scanner *s)
{
    static const char *const starts[] = {"(m.f=[", "__vite__fileDeps=[", "viteFileDeps = ["};
    s->has_read_table = true;
    for (size_t i = 0; i < FSVG_COUNT(starts) && s->table.len == 0; i++) {
        fsvg_str rest = fsvg_str_skip(s->text, fsvg_str_find(s->text, starts[i]));
        for (fsvg_lexer list = {.rest = fsvg_str_skip(rest, strlen(starts[i]))}; next_item(&list);)
            FSVG_TRY(FSVG_PUSH(s->arena, s->table, list.token.text));
    }
    return FSVG_OK;
}

/* The list has names, or since Vite 5 indexes into a table. */
static fsvg_status scan_preloads(scanner *s, fsvg_str items)
{
    for (fsvg_lexer list = {.rest = items}; next_item(&list);) {
        fsvg_str name = list.token.text;
        uint64_t index;
        if (list.token.kind == FSVG_TOKEN_WORD && !s->has_read_table)
            FSVG_TRY(read_preload_table(s));
        if (fsvg_parse_uint(name, &index) && index < s->table.len)
            name = s->table.items[index];
        if (name.len <= LONGEST_MENTION && fsvg_module_kind_of(name) == FSVG_MODULE_STYLE)
            FSVG_TRY(add_literal(s, FSVG_REFERENCE_PRELOAD, name));
    }
    return FSVG_OK;
}

static fsvg_status scan_dynamic_import(scanner *s, fsvg_token t)
{
    fsvg_str after = fsvg_skip_blanks(s->lex.rest, true);
    bool is_whole =
        t.kind == FSVG_TOKEN_STRING && (fsvg_str_starts(after, ")") || fsvg_str_starts(after, ","));
    FSVG_TRY(add_literal(s, is_whole ? FSVG_REFERENCE_DYNAMIC : FSVG_REFERENCE_PREFIX, t.text));
    return fsvg_str_drop_prefix(&after, "),[") ? scan_preloads(s, after) : FSVG_OK;
}

static fsvg_status scan_literal(scanner *s, fsvg_token t, bool follows_import)
{
    const fsvg_lexer *lex = &s->lex;
    bool is_string = t.kind == FSVG_TOKEN_STRING;
    if (is_string && (fsvg_is_word(lex->last, "import") || fsvg_is_word(lex->last, "from")))
        return add_literal(s, FSVG_REFERENCE_IMPORT, t.text);
    if (follows_import && t.kind != FSVG_TOKEN_LITERAL)
        return scan_dynamic_import(s, t);
    if (t.kind != FSVG_TOKEN_TEMPLATE_HEAD && names_a_module(t.text))
        FSVG_TRY(add_literal(s, FSVG_REFERENCE_MENTION, t.text));
    else if (is_string)
        FSVG_TRY(scan_embedded_json(s, t.text));
    if (is_string && fsvg_is_sign(lex->last, '(') && fsvg_is_word(lex->second_last, "resolve"))
        return add_literal(s, FSVG_REFERENCE_RESOLVE, t.text);
    return FSVG_OK;
}

fsvg_status fsvg_scan_script(fsvg_str text, fsvg_arena *arena, fsvg_references *found)
{
    scanner s = {.text = text, .lex = {.rest = text}, .arena = arena, .found = found};
    fsvg_str_drop_prefix(&s.lex.rest, "\xEF\xBB\xBF");
    bool follows_import = false; /* the last two tokens are `import(`, and not a method's */
    for (fsvg_token t; (t = fsvg_next_token(&s.lex)).kind != FSVG_TOKEN_END;) {
        if (t.kind != FSVG_TOKEN_WORD && t.kind != FSVG_TOKEN_SIGN)
            FSVG_TRY(scan_literal(&s, t, follows_import));
        else if (fsvg_is_sign(t, '[') && fsvg_is_word(s.lex.second_last, "__vite__mapDeps"))
            FSVG_TRY(scan_preloads(&s, s.lex.rest));
        follows_import = fsvg_is_sign(t, '(') && fsvg_is_word(s.lex.last, "import") &&
                         !fsvg_is_sign(s.lex.second_last, '.');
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

/* Takes a string or a `url()`, if one is next. */
static fsvg_str take_style_url(fsvg_str *rest)
{
    bool is_function = drop_prefix_any_case(rest, "url(");
    if (is_function)
        *rest = fsvg_str_trim_start(*rest);
    if (fsvg_str_starts(*rest, "\"") || fsvg_str_starts(*rest, "'"))
        return fsvg_take_string(rest);
    fsvg_str url = is_function ? fsvg_str_split(*rest, ')').before : FSVG_STR("");
    *rest = fsvg_str_skip(*rest, url.len);
    return fsvg_str_trim(url);
}

fsvg_status fsvg_scan_style(fsvg_str text, fsvg_arena *arena, fsvg_references *found)
{
    bool has_rules = false; /* browsers ignore an `@import` that follows one */
    while (text.len > 0) {
        const size_t before = text.len;
        const char first = fsvg_to_lower(text.ptr[0]);
        has_rules |= first == '{';
        if (first == '/') {
            text = fsvg_skip_blanks(text, false);
        } else if (first == '@' && !has_rules && drop_prefix_any_case(&text, "@import")) {
            text = fsvg_skip_blanks(text, false);
            FSVG_TRY(fsvg_add_reference(arena, found, FSVG_REFERENCE_LOAD, take_style_url(&text)));
        } else if (first == 'u' || first == '"' || first == '\'') {
            fsvg_str url = take_style_url(&text);
            if (url.len <= LONGEST_MENTION && fsvg_is_image_or_font(fsvg_url_parse(url).path))
                FSVG_TRY(fsvg_add_reference(arena, found, FSVG_REFERENCE_ASSET, url));
        }
        if (text.len == before)
            text = fsvg_str_skip(text, first == '\\' ? 2 : 1);
    }
    return FSVG_OK;
}

fsvg_map_comment fsvg_find_map_comment(fsvg_str text)
{
    static const char key[] = "sourceMappingURL=";
    size_t at = fsvg_str_find_last(text, key);
    fsvg_str before = fsvg_str_trim_end(fsvg_str_head(text, at));
    if (at == FSVG_NOT_FOUND || before.len < 3 || !fsvg_is_one_of(before.ptr[before.len - 1], "#@"))
        return (fsvg_map_comment){0};
    fsvg_str comment = fsvg_str_skip(text, before.len - 3);
    fsvg_str url = fsvg_str_skip(text, at + strlen(key));
    bool is_block = fsvg_str_starts(comment, "/*");
    url = is_block ? fsvg_str_head(url, fsvg_str_find(url, "*/")) : fsvg_str_until(url, "\n\r");
    size_t length = (size_t)(url.ptr - comment.ptr) + (is_block ? url.len + strlen("*/") : 0);
    url = fsvg_str_trim(url);
    /* Code that writes such comments has one inside a string, with more code after it. */
    bool is_code = !fsvg_str_starts(url, "data:") && fsvg_str_until(url, "\"'`").len < url.len;
    if (is_code || fsvg_str_has(url, "\\n") || fsvg_skip_blanks(comment, true).len > 0)
        return (fsvg_map_comment){0};
    return (fsvg_map_comment){fsvg_str_head(comment, is_block ? length : length + url.len), url};
}
