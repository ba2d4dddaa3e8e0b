/* A qualified name is parts between separators. One scanner serves every language, since their
 * separators do not collide outside brackets. */
#include "model/names/name.h"

static bool is_word_character(char c)
{
    c = fsvg_to_lower(c);
    return (c >= 'a' && c <= 'z') || fsvg_is_digit(c) || c == '_';
}

static bool starts_with_one_of(fsvg_str text, const char *set)
{
    return text.len > 0 && fsvg_is_one_of(text.ptr[0], set);
}

static fsvg_str take(fsvg_str *text, size_t length)
{
    fsvg_str taken = fsvg_str_head(*text, length);
    *text = fsvg_str_skip(*text, length);
    return taken;
}

static bool is_among(fsvg_str word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fsvg_str_is(word, words[i]))
            return true;
    return false;
}

bool fsvg_is_clone_word(fsvg_str word)
{
    static const char *const words[] = {"cold",     "constprop", "isra",       "llvm",
                                        "lto_priv", "part",      "localalias", "__uniq",
                                        "warm",     "abi0",      "_omp_fn"};
    return is_among(word, words, FSVG_COUNT(words));
}

bool fsvg_is_source_extension(fsvg_str word)
{
    static const char *const words[] = {"c",  "cc",  "cjs", "cpp", "dll", "dylib", "exe",
                                        "h",  "hpp", "js",  "jsx", "mjs", "php",   "py",
                                        "rb", "so",  "ts",  "tsx", "vue", "java"};
    return is_among(word, words, FSVG_COUNT(words));
}

fsvg_str fsvg_skip_qualifiers(fsvg_str text)
{
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
    for (size_t i = 0; i < FSVG_COUNT(qualifiers); i++)
        fsvg_str_drop_prefix(&text, qualifiers[i]);
    return text;
}

/* Rust's older mangling has ` .>` for `->`. */
static bool ends_arrow(fsvg_str before)
{
    return fsvg_str_ends(before, "-") || fsvg_str_ends(before, " .");
}

/* The length of the bracketed text at the start. Inside other brackets, < and > are operators. */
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
            angles -= others == 0 && angles > 0 && !ends_arrow(fsvg_str_head(text, i));
            break;
        default:
            continue;
        }
        if (angles + others == 0)
            return i + 1;
    }
    return text.len;
}

/* The length of `operator<<` or `operator new[]` at the start; 0 when there is none. */
static size_t operator_length(fsvg_str text)
{
    fsvg_str rest = text;
    if (!fsvg_str_drop_prefix(&rest, "operator") ||
        !starts_with_one_of(rest, "+-*/%^&|~!=<>,[( \""))
        return 0;
    size_t length = 0;
    if (fsvg_str_starts(rest, "()"))
        length = 2;
    else if (starts_with_one_of(rest, " \""))
        while (length < rest.len && !fsvg_is_one_of(rest.ptr[length], "(<"))
            length++;
    else
        while (length < rest.len && fsvg_is_one_of(rest.ptr[length], "+-*/%^&|~!=<>,[]"))
            length++;
    bool opens_arguments = length > 1 && length < rest.len && rest.ptr[length - 1] == '<' &&
                           !fsvg_is_one_of(rest.ptr[length], "( ");
    return text.len - rest.len + length - opens_arguments;
}

/* The length of the separator at the start, or 0. Java's classes end in `;` under perf, and in `:`
 * once folded. A slash before a digit is inside a name, as in `kworker/0` and `lists:map/2`. */
static size_t separator_length(fsvg_str text)
{
    static const char *const long_ones[] = {";::", ":::", "::", ":.", ";.", "->"};
    for (size_t i = 0; i < FSVG_COUNT(long_ones) && starts_with_one_of(text, ";:-"); i++)
        if (fsvg_str_starts(text, long_ones[i]))
            return strlen(long_ones[i]);
    if (text.len < 2)
        return 0;
    return text.ptr[0] == '.' || (starts_with_one_of(text, "/#\\") && !fsvg_is_digit(text.ptr[1]));
}

/* A part may start with brackets of its own: `(*Cart)`, `<init>`, `{{closure}}`, `.ctor`. */
static size_t word_length(fsvg_str text)
{
    size_t length = starts_with_one_of(text, "(<[{") ? bracketed_length(text)
                    : starts_with_one_of(text, ".#") ? 1
                                                     : 0;
    while (length < text.len && (is_word_character(text.ptr[length]) ||
                                 (!fsvg_is_one_of(text.ptr[length], "<>([ ") &&
                                  separator_length(fsvg_str_skip(text, length)) == 0)))
        length++;
    return length;
}

static fsvg_name_part take_part(fsvg_str *text)
{
    size_t length = operator_length(*text);
    fsvg_name_part part = {.text = take(text, length ? length : word_length(*text))};
    if (length > 0 && fsvg_str_starts(*text, " <"))
        take(text, 1);
    for (;;) {
        /* Rust writes arguments as ::<T>, and a nameless scope as ::<impl Trait for T>. */
        bool is_impl = fsvg_str_starts(*text, "::<impl ");
        if (fsvg_str_starts(*text, "::<") && !fsvg_str_starts(*text, "::<lambda"))
            take(text, 2);
        if (part.has_parameters && fsvg_str_starts(fsvg_skip_qualifiers(*text), "::"))
            *text = fsvg_skip_qualifiers(*text);
        if (!starts_with_one_of(*text, "<[("))
            return part;
        part.is_template |= text->ptr[0] == '<' && !is_impl;
        part.has_parameters |= text->ptr[0] == '(';
        take(text, bracketed_length(*text));
    }
}

static void push(fsvg_qualified_name *name, fsvg_name_part part)
{
    if (name->len == FSVG_MOST_NAME_PARTS) {
        fsvg_name_part *middle = &name->parts[FSVG_MOST_NAME_PARTS / 2];
        memmove(middle, middle + 1, (FSVG_MOST_NAME_PARTS / 2 - 1) * sizeof *middle);
        name->len--;
    }
    if (name->len == 0)
        part.separator.len = 0;
    name->parts[name->len++] = part;
}

/* Pushes the parts of `a::b<T>::c`, and returns what follows. */
static fsvg_str take_path(fsvg_str text, fsvg_str separator, fsvg_qualified_name *name)
{
    do {
        fsvg_name_part part = take_part(&text);
        part.separator = separator;
        if (part.text.len > 0)
            push(name, part);
        separator = take(&text, separator_length(text));
    } while (separator.len > 0);
    return text;
}

/* False when the type has no crate, as `&T` or `[u8]`. */
static bool take_rust_type(fsvg_str type, fsvg_qualified_name *name)
{
    while (fsvg_str_drop_prefix(&type, "<") || fsvg_str_drop_prefix(&type, "&") ||
           fsvg_str_drop_prefix(&type, "*") || fsvg_str_drop_prefix(&type, "mut ") ||
           fsvg_str_drop_prefix(&type, "const ") || fsvg_str_drop_prefix(&type, "dyn "))
        continue;
    if (!starts_with_one_of(type, "[("))
        take_path(type, FSVG_STR(""), name);
    name->len = name->len < 2 ? 0 : name->len;
    return name->len > 0;
}

static bool take_rust_method(fsvg_str symbol, fsvg_qualified_name *name)
{
    if (!fsvg_str_starts(symbol, "<"))
        return false;
    fsvg_str qualifier = take(&symbol, bracketed_length(symbol));
    if (!fsvg_str_starts(symbol, "::"))
        return false;
    qualifier = (fsvg_str){qualifier.ptr + 1, qualifier.len - 2};
    size_t as = fsvg_str_find_last(qualifier, " as ");
    name->type = fsvg_str_head(qualifier, as);
    if (as != FSVG_NOT_FOUND)
        name->trait = fsvg_str_skip(qualifier, as + strlen(" as "));
    if (!take_rust_type(name->type, name))
        take_rust_type(name->trait, name);
    fsvg_str separator = take(&symbol, 2);
    name->rest = take_path(symbol, separator, name);
    return true;
}

/* How much of `symbol` follows the last sign of a declaration: `::`, or arguments after a word. */
static size_t length_after_declaration(fsvg_str symbol)
{
    size_t at = symbol.len;
    for (; at > 1; at--) {
        char c = symbol.ptr[at - 1], before = symbol.ptr[at - 2];
        if (c == ':' ? before == ':' : (c == '(' || c == '<') && before != ' ')
            return symbol.len - at;
    }
    return symbol.len;
}

/* Whether `text` is only remarks in brackets, such as ` [clone .cold]` or ` (inlined)`. */
static bool is_only_remarks(fsvg_str text)
{
    while (fsvg_str_drop_prefix(&text, " ") && starts_with_one_of(text, "[("))
        take(&text, bracketed_length(text));
    return text.len == 0;
}

/* The name is the last path before the parameters: a return type or "thunk to" may come first. */
static void take_last_path(fsvg_str symbol, fsvg_qualified_name *name)
{
    size_t undeclared = length_after_declaration(symbol);
    for (fsvg_str text = symbol;;) {
        name->len = 0;
        text = name->rest = take_path(text, FSVG_STR(""), name);
        bool is_call = name->len > 0 && name->parts[name->len - 1].has_parameters;
        if (is_call || text.len <= undeclared || !fsvg_str_drop_prefix(&text, " ") ||
            fsvg_str_starts(text, "["))
            return;
        if (fsvg_str_drop_prefix(&text, "(*") || fsvg_str_drop_prefix(&text, "(&"))
            continue; /* it returns a pointer to a function, so it stands inside that type */
        if (fsvg_str_starts(text, "(") && !fsvg_str_starts(text, "(anonymous namespace)"))
            take(&text, bracketed_length(text)); /* decltype's operand */
    }
}

/* Whether the parts that were found stand for the whole, which may be a sentence instead. */
static bool is_qualified(const fsvg_qualified_name *name)
{
    if (name->len == 0)
        return false;
    return is_only_remarks(name->rest) || fsvg_count_namespaced_parts(name) > 1 ||
           (name->parts[name->len - 1].has_parameters &&
            (!fsvg_str_starts(name->rest, " ") || fsvg_str_starts(name->rest, " const")));
}

static bool is_rust_hash(const fsvg_name_part *part)
{
    uint64_t hash;
    return part->text.len == strlen("h0123456789abcdef") && part->text.ptr[0] == 'h' &&
           fsvg_str_is(part->separator, "::") &&
           fsvg_parse_hex(fsvg_str_skip(part->text, 1), &hash);
}

/* Whether a part says too little to stand for a function. */
static bool is_nameless(const fsvg_name_part *part)
{
    static const char *const closures[] = {"func",  "gowrap", "deferwrap",
                                           ".func", ".ctor",  ".cctor"};
    fsvg_str word = part->text;
    if (fsvg_is_one_of(word.ptr[0], "{<'") || fsvg_str_starts(word, "$_") || is_rust_hash(part))
        return true;
    while (word.len > 0 && fsvg_is_one_of(word.ptr[word.len - 1], "0123456789:"))
        word.len--;
    return word.len == 0 ||
           (fsvg_str_is(part->separator, ".") &&
            (fsvg_is_clone_word(word) || fsvg_is_clone_word(part->text) ||
             fsvg_is_source_extension(word) || is_among(word, closures, FSVG_COUNT(closures))));
}

static void find_own_part(fsvg_qualified_name *name)
{
    size_t own = name->len - 1;
    while (own > 0 &&
           (is_nameless(&name->parts[own]) || (fsvg_str_is(name->parts[own].text, "operator()") &&
                                               is_nameless(&name->parts[own - 1]))))
        own--;
    name->own = own;
    for (size_t i = own + 1; i < name->len; i++)
        if (is_rust_hash(&name->parts[i]))
            name->len = i;
}

void fsvg_parse_symbol(fsvg_str symbol, fsvg_qualified_name *name)
{
    name->len = name->own = 0;
    name->type = name->trait = name->rest = FSVG_STR("");
    if (symbol.len == 0)
        return;
    bool is_opaque = fsvg_str_starts(symbol, "-[") || fsvg_str_starts(symbol, "+[") ||
                     fsvg_str_starts(symbol, "RegExp:");
    if (!is_opaque && !take_rust_method(symbol, name))
        take_last_path(symbol, name);
    if (!is_qualified(name)) {
        name->len = 0;
        name->rest = FSVG_STR("");
        push(name, (fsvg_name_part){.text = symbol});
    }
    find_own_part(name);
}

size_t fsvg_count_namespaced_parts(const fsvg_qualified_name *name)
{
    size_t count = name->len > 0;
    while (count < name->len && !name->parts[count - 1].has_parameters &&
           fsvg_str_is(name->parts[count].separator, "::"))
        count++;
    return count;
}

fsvg_str fsvg_go_package(fsvg_str symbol)
{
    fsvg_str path = fsvg_str_until(symbol, "[( :<$");
    fsvg_split last = fsvg_str_split(fsvg_str_split_last(path, '/').after, '.');
    return fsvg_str_head(path, last.found ? path.len - last.after.len - 1 : 0);
}
