#include "read/size/binary/scopes.h"

#define ANONYMOUS "(anonymous namespace)"

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

static size_t span_until(fsvg_str text, const char *stops)
{
    size_t length = 0;
    while (length < text.len && !is_one_of(text.ptr[length], stops))
        length++;
    return length;
}

/* The length of the bracketed text at the start. Inside other brackets, < and > may be operators.
 */
static size_t bracketed_length(fsvg_str text)
{
    size_t angles = 0, others = 0;
    for (size_t i = 0; i < text.len; i++) {
        switch (text.ptr[i]) {
        case '(':
        case '[':
        case '{':
            others++;
            continue;
        case '<':
            angles += others == 0;
            continue;
        case ')':
        case ']':
        case '}':
            others -= others > 0;
            break;
        case '>':
            angles -= others == 0 && angles > 0 && text.ptr[i - 1] != '-';
            break;
        default:
            continue;
        }
        if (angles + others == 0)
            return i + 1;
    }
    return text.len;
}

static bool is_word_character(char c)
{
    c = fsvg_to_lower(c);
    return (c >= 'a' && c <= 'z') || fsvg_is_digit(c) || c == '_';
}

/* The length of `operator<<` or `operator new[]` at the start; 0 when there is none. */
static size_t operator_length(fsvg_str text)
{
    fsvg_str rest = text;
    if (!fsvg_str_drop_prefix(&rest, "operator") || rest.len == 0 ||
        is_word_character(rest.ptr[0]) || rest.ptr[0] == ':')
        return 0;
    size_t length = 0;
    if (fsvg_str_starts(rest, "()"))
        length = 2;
    else if (is_one_of(rest.ptr[0], " \""))
        length = span_until(rest, "(<");
    else
        while (length < rest.len && is_one_of(rest.ptr[length], "+-*/%^&|~!=<>,[]"))
            length++;
    bool opens_arguments = length > 1 && length < rest.len && rest.ptr[length - 1] == '<' &&
                           !is_one_of(rest.ptr[length], "( ");
    return text.len - rest.len + length - opens_arguments;
}

static void push(fsvg_symbol_scopes *scopes, fsvg_symbol_scope scope)
{
    if (scope.name.len == 0)
        return;
    scopes->len = FSVG_MIN(scopes->len, FSVG_MOST_SCOPES);
    scopes->items[scopes->len++] = scope;
}

/* Takes one part of a qualified name, with its template arguments and ABI tags. */
static fsvg_symbol_scope take_part(fsvg_str *text)
{
    size_t length = 0;
    if (fsvg_str_starts(*text, ANONYMOUS) || fsvg_str_starts(*text, "{"))
        length = bracketed_length(*text);
    else
        while (length < text->len &&
               (is_word_character(text->ptr[length]) || !is_one_of(text->ptr[length], "<>([ :")))
            length++;
    fsvg_symbol_scope part = {.name = fsvg_str_head(*text, length)};
    *text = fsvg_str_skip(*text, length);
    for (;;) {
        /* Rust writes arguments as ::<T>, and a nameless scope as ::<impl Trait for T>. */
        bool is_impl = fsvg_str_starts(*text, "::<impl ");
        if (fsvg_str_starts(*text, "::<"))
            *text = fsvg_str_skip(*text, 2);
        if (text->len == 0 || (text->ptr[0] != '<' && text->ptr[0] != '['))
            return part;
        part.is_template |= text->ptr[0] == '<' && !is_impl;
        *text = fsvg_str_skip(*text, bracketed_length(*text));
    }
}

/* Pushes the parts of `a::b<T>::c`, and returns what follows. */
static fsvg_str take_path(fsvg_str text, fsvg_symbol_scopes *scopes)
{
    do {
        size_t length = operator_length(text);
        if (length > 0) {
            fsvg_str after = fsvg_str_trim_start(fsvg_str_skip(text, length));
            push(scopes,
                 (fsvg_symbol_scope){fsvg_str_head(text, length), fsvg_str_starts(after, "<")});
            return FSVG_STR("");
        }
        push(scopes, take_part(&text));
    } while (fsvg_str_drop_prefix(&text, "::"));
    return text;
}

/* False when the type has no crate, as `&T` or `[u8]`. */
static bool take_rust_type(fsvg_str type, fsvg_symbol_scopes *scopes)
{
    while (fsvg_str_drop_prefix(&type, "<") || fsvg_str_drop_prefix(&type, "&") ||
           fsvg_str_drop_prefix(&type, "*") || fsvg_str_drop_prefix(&type, "mut ") ||
           fsvg_str_drop_prefix(&type, "const ") || fsvg_str_drop_prefix(&type, "dyn "))
        continue;
    if (!fsvg_str_starts(type, "["))
        take_path(type, scopes);
    scopes->len = scopes->len < 2 ? 0 : scopes->len;
    return scopes->len > 0;
}

/* `<Type as Trait>::method`: the type's path, or else the trait's. */
static void take_rust_method(fsvg_str symbol, fsvg_symbol_scopes *scopes)
{
    size_t length = bracketed_length(symbol);
    fsvg_str type = fsvg_str_head(symbol, length - 1), method = fsvg_str_skip(symbol, length);
    size_t trait = fsvg_str_find_last(type, " as ");
    if (!take_rust_type(type, scopes) && trait != FSVG_NOT_FOUND)
        take_rust_type(fsvg_str_skip(type, trait + strlen(" as ")), scopes);
    fsvg_str_drop_prefix(&method, "::");
    if (scopes->len > 0)
        take_path(method, scopes);
}

/* The name is the last path before the parameters: a return type or "thunk to" may come first. */
static void take_last_path(fsvg_str text, fsvg_symbol_scopes *scopes)
{
    for (;;) {
        text = take_path(text, scopes);
        if (!fsvg_str_drop_prefix(&text, " ") || fsvg_str_starts(text, "[") ||
            fsvg_str_starts(text, "(."))
            return;
        scopes->len = 0;
        if (fsvg_str_drop_prefix(&text, "(*") || fsvg_str_drop_prefix(&text, "(&"))
            continue; /* it returns a pointer to a function, so it stands inside that type */
        if (fsvg_str_starts(text, "(") && !fsvg_str_starts(text, ANONYMOUS))
            text = fsvg_str_skip(text, bracketed_length(text)); /* decltype's operand */
    }
}

/* Takes "vtable for " or the like off a name, which leaves a type's. */
static bool drop_type_description(fsvg_str *symbol)
{
    static const char *const descriptions[] = {"vtable for ", "VTT for ", "typeinfo for ",
                                               "typeinfo name for "};
    for (size_t i = 0; i < FSVG_COUNT(descriptions); i++)
        if (fsvg_str_drop_prefix(symbol, descriptions[i]))
            return true;
    if (!fsvg_str_drop_prefix(symbol, "construction vtable for "))
        return false;
    *symbol = fsvg_str_head(*symbol, fsvg_str_find(*symbol, "-in-"));
    return true;
}

/* Pointers, functions and built-in types are no scopes. */
static void take_class(fsvg_str type, fsvg_symbol_scopes *scopes)
{
    static const char *const built_in[] = {
        "void",     "bool",       "char",      "short",     "int",       "long",
        "float",    "double",     "wchar_t",   "char8_t",   "char16_t",  "char32_t",
        "__int128", "__float128", "decimal32", "decimal64", "decimal128"};
    bool is_class = take_path(type, scopes).len == 0 && !fsvg_str_ends(type, "*");
    for (size_t i = 0; i < FSVG_COUNT(built_in); i++)
        is_class &= !fsvg_str_is(type, built_in[i]);
    scopes->len = is_class ? scopes->len : 0;
    scopes->has_namespace = scopes->len > 0;
}

void fsvg_find_scopes(fsvg_str symbol, fsvg_symbol_scopes *scopes)
{
    scopes->len = 0;
    if (drop_type_description(&symbol)) {
        take_class(symbol, scopes);
        return;
    }
    if (fsvg_str_starts(symbol, "<"))
        take_rust_method(symbol, scopes);
    else
        take_last_path(symbol, scopes);
    bool is_instance = false;
    for (size_t i = 0; i < scopes->len; i++)
        is_instance |= scopes->items[i].is_template;
    scopes->has_namespace = scopes->len > 1;
    scopes->len -= scopes->len > 0 && !is_instance;
}

/* Go spells these `type:` and `go:` since 1.20, and with a dot before. */
static bool is_made_by_go(fsvg_str path, fsvg_str package)
{
    return fsvg_str_has(path, ":") || fsvg_str_starts(path, "$") || fsvg_str_is(package, "go") ||
           fsvg_str_starts(path, "type.") || fsvg_str_starts(path, "go.itab.");
}

void fsvg_find_go_scopes(fsvg_str symbol, fsvg_symbol_scopes *scopes)
{
    fsvg_str path = fsvg_str_head(symbol, span_until(symbol, "([ "));
    fsvg_split last = fsvg_str_split(fsvg_str_split_last(path, '/').after, '.');
    scopes->len = 0;
    fsvg_str package = fsvg_str_head(path, last.found ? path.len - last.after.len - 1 : 0);
    if (!is_made_by_go(path, package))
        push(scopes, (fsvg_symbol_scope){package, false});
    scopes->has_namespace = scopes->len > 0;
}
