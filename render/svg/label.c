#include "render/svg/label.h"

#include "base/utf8.h"

#define ELLIPSIS 0x2026u

/* A whole name is shown only with room to spare, since a narrower window would hide its end. */
static const double WHOLE_NAME_SHARE = 0.75;

static bool is_letter_or_digit(char c)
{
    return fsvg_is_digit(c) || (fsvg_to_lower(c) >= 'a' && fsvg_to_lower(c) <= 'z') || c == '_';
}

/* The length of the bracketed group that starts `text`; 0 if it never closes. */
static size_t group_length(fsvg_str text)
{
    size_t depth = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '(' || c == '<' || c == '[' || c == '{')
            depth++;
        else if ((c == ')' || c == ']' || c == '}' || (c == '>' && text.ptr[i - 1] != '-')) &&
                 --depth == 0)
            return i + 1;
    }
    return 0;
}

/* Drops what profilers write around a function: its module, its compiler tier and its place. */
static fsvg_str without_place(fsvg_str name)
{
    static const char *const tiers[] = {"JS:", "LazyCompile:", "Function:", "InterpretedFunction:"};
    for (size_t i = 0; i < FSVG_COUNT(tiers); i++)
        if (fsvg_str_drop_prefix(&name, tiers[i]) && name.len > 0 &&
            fsvg_is_one_of(*name.ptr, "*~^+"))
            name = fsvg_str_skip(name, 1);
    fsvg_split module = fsvg_str_split(name, '`');
    if (module.after.len > 0 && module.before.len > 0)
        name = module.after;
    name = fsvg_str_trim(name);
    fsvg_split words = fsvg_str_split_last(name, ' ');
    bool is_place = fsvg_str_has(words.after, "/") ||
                    (fsvg_str_has(words.after, ".") && fsvg_str_has(words.after, ":") &&
                     !fsvg_str_has(words.after, "::"));
    bool is_in_brackets = fsvg_str_has(words.before, "(") || fsvg_str_has(words.before, "[");
    if (!words.found || !is_place || is_in_brackets)
        return name;
    fsvg_str_drop_suffix(&words.before, " -");
    return words.before;
}

/* Rust's `<Type as Trait>::method` is told by its type. Gives what follows the brackets. */
static fsvg_str take_rust_type(fsvg_str name, fsvg_str *type)
{
    size_t len = fsvg_str_starts(name, "<") ? group_length(name) : 0;
    if (len == 0 || !fsvg_str_starts(fsvg_str_skip(name, len), "::"))
        return name;
    *type = (fsvg_str){name.ptr + 1, len - 2};
    *type = fsvg_str_head(*type, FSVG_MIN(fsvg_str_find(*type, " as "), fsvg_str_find(*type, "<")));
    return fsvg_str_skip(name, len);
}

/* Appends `name` to `bare` without its template arguments, parameters and return type. */
static void append_bare(fsvg_str name, char *bare, size_t *len)
{
    while (name.len > 0) {
        char c = name.ptr[0];
        fsvg_str so_far = {bare, *len};
        size_t step = 1;
        bool is_kept = true;
        if (fsvg_str_ends(so_far, "operator") && !is_letter_or_digit(c)) {
            step = FSVG_MIN(fsvg_str_find(fsvg_str_skip(name, 1), "("), name.len - 1) + 1;
        } else if (c == '(' || c == '<' || c == '[' || c == '{') {
            step = group_length(name);
            /* A group after a separator is a part of the name: pkg.(*T).M, Class.<init>. */
            is_kept = step == 0 || *len == 0 || fsvg_is_one_of(bare[*len - 1], ".: +-");
            if (step > 0 && c == '<' && fsvg_str_ends(so_far, "::")) { /* but not Rust's `f::<T>` */
                is_kept = false;
                *len -= 2;
            }
            step = step ? step : name.len;
        } else if (fsvg_str_is(name, " const")) {
            return;
        } else if (c == ' ' &&
                   fsvg_str_has(fsvg_str_split(fsvg_str_skip(name, 1), ' ').before, "::")) {
            is_kept = false;
            *len = 0;
        }
        if (is_kept) {
            memcpy(bare + *len, name.ptr, step);
            *len += step;
        }
        name = fsvg_str_skip(name, step);
    }
}

/* Whether a part says too little to stand for a function: a number, a clone, a closure. */
static bool is_suffix(fsvg_str part)
{
    static const char *const words[] = {"isra", "part", "constprop", "cold", "llvm", "func", "so",
                                        "js",   "mjs",  "ts",        "py",   "rb",   "php"};
    if (part.len == 0 || part.ptr[0] == '{' || part.ptr[0] == '<')
        return true;
    while (part.len > 0 && fsvg_is_digit(part.ptr[part.len - 1]))
        part.len--;
    for (size_t i = 0; i < FSVG_COUNT(words) && part.len <= strlen("constprop"); i++)
        if (part.len == 0 || fsvg_str_is(part, words[i]))
            return true;
    return false;
}

/* Keeps the last two parts of a qualified name, and nothing of a path before them. */
static void keep_last_parts(fsvg_str name, fsvg_name_forms *forms)
{
    forms->telling = forms->last = name;
    size_t parts = 0;
    size_t end = name.len;
    size_t depth = 0;
    for (size_t at = name.len; at > 1; at--) {
        char c = name.ptr[at - 1];
        if (is_letter_or_digit(c))
            continue;
        if (c == ')' || c == ']' || c == '}' || c == '>')
            depth++;
        else if (depth > 0 && (c == '(' || c == '[' || c == '{' || c == '<'))
            depth--;
        if (c == ' ' && depth == 0 && parts > 0)
            return; /* words, rather than a qualified name */
        if (depth > 0 || !fsvg_is_one_of(c, ".:#/\\"))
            continue;
        fsvg_str part = {name.ptr + at, end - at};
        end = at - 1;
        bool ends_path = c == '/' && part.len > 0 && !fsvg_is_digit(part.ptr[0]);
        if (!ends_path && is_suffix(part))
            continue;
        if (parts++ == 0)
            forms->last = fsvg_str_skip(name, at);
        if (ends_path || parts == 2) {
            forms->telling = fsvg_str_skip(name, at);
            return;
        }
    }
}

static fsvg_str without_rust_hash(fsvg_str name)
{
    const size_t len = strlen("::h0123456789abcdef");
    uint64_t hash;
    fsvg_str end = fsvg_str_skip(name, name.len > len ? name.len - len : name.len);
    bool has_hash = fsvg_str_drop_prefix(&end, "::h") && fsvg_parse_hex(end, &hash);
    return has_hash ? fsvg_str_head(name, name.len - len) : name;
}

static bool has_decoration(fsvg_str name)
{
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        if (c == '(' || c == '<' || c == '[' || c == ' ' || c == '`' || c == ':')
            return true;
    }
    return false;
}

fsvg_status fsvg_shorten_function(fsvg_str name, fsvg_arena *arena, fsvg_name_forms *forms)
{
    enum {
        MAX_READ = 4096 /* of a longer name, only the start is looked at */
    };
    forms->whole = name;
    if (has_decoration(name)) {
        fsvg_str type = FSVG_STR("");
        fsvg_str rest = without_rust_hash(without_place(fsvg_str_head(name, MAX_READ)));
        rest = take_rust_type(rest, &type);
        char *bare;
        FSVG_TRY(FSVG_ALLOC(arena, bare, type.len + rest.len));
        size_t len = type.len;
        memcpy(bare, type.ptr, len);
        append_bare(rest, bare, &len);
        name = len ? (fsvg_str){bare, len} : name;
    }
    keep_last_parts(name, forms);
    return FSVG_OK;
}

fsvg_name_forms fsvg_shorten_path(fsvg_str path)
{
    fsvg_str base = fsvg_str_split_last(path, '/').after;
    bool is_bracketed = fsvg_str_starts(path, "[");
    base = base.len > 0 && !is_bracketed ? base : path;
    return (fsvg_name_forms){path, base, base};
}

static double glyph_width(fsvg_font font, uint32_t code)
{
    /* Hundredths of the size, rounded up, from the space to the tilde. */
    static const uint8_t widths[] = {
        28, 28, 36, 56, 56, 89, 67, 20, 34, 34, 39, 59, 28, 34,  28, 28, 56, 56, 56,
        56, 56, 56, 56, 56, 56, 56, 28, 28, 59, 59, 59, 56, 102, 67, 67, 73, 73, 67,
        62, 78, 73, 28, 50, 67, 56, 84, 73, 78, 67, 78, 73, 67,  62, 73, 67, 95, 67,
        67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28,  56, 56, 23, 23, 50,
        23, 84, 56, 56, 56, 56, 34, 50, 28, 56, 50, 73, 50, 50,  50, 34, 26, 34, 59,
    };
    bool is_wide = code >= 0x2e80 || (code >= 0x1100 && code < 0x1160) ||
                   (code == ELLIPSIS && font.glyph_width == 0);
    if (is_wide)
        return font.size * (code >= 0x1f000 ? 1.3 : 1);
    if (font.glyph_width > 0)
        return font.size * font.glyph_width;
    return font.size * (code >= ' ' && code <= '~' ? widths[code - ' '] : 65) / 100;
}

double fsvg_text_width(fsvg_font font, fsvg_str text)
{
    double width = 0;
    while (text.len > 0)
        width += glyph_width(font, fsvg_utf8_next(&text));
    return width;
}

/* The longest start of `text` that fits. */
static fsvg_str fitting_start(fsvg_font font, fsvg_str text, double width)
{
    for (fsvg_str rest = text; rest.len > 0;) {
        size_t len = text.len - rest.len;
        width -= glyph_width(font, fsvg_utf8_next(&rest));
        if (width < 0)
            return fsvg_str_head(text, len);
    }
    return text;
}

static bool fits(fsvg_font font, fsvg_str text, double width)
{
    return fitting_start(font, text, width).len == text.len;
}

fsvg_label_text fsvg_cut_text(fsvg_font font, fsvg_str text, double width)
{
    if (fits(font, text, width))
        return (fsvg_label_text){.text = text};
    fsvg_str start = fitting_start(font, text, width - glyph_width(font, ELLIPSIS));
    if (start.len < 3)
        return (fsvg_label_text){0};
    return (fsvg_label_text){.text = start, .lacks_end = true};
}

fsvg_label_text fsvg_fit_name(fsvg_font font, const fsvg_name_forms *forms, double width)
{
    enum {
        MIN_QUALIFIER = 6 /* fewer bytes of it say nothing */
    };
    if (fits(font, forms->whole, width * WHOLE_NAME_SHARE))
        return (fsvg_label_text){.text = forms->whole};
    if (fits(font, forms->telling, width))
        return (fsvg_label_text){.text = forms->telling};
    fsvg_str end = forms->telling;
    double excess = fsvg_text_width(font, end) + glyph_width(font, ELLIPSIS) - width;
    while (excess > 0 && end.len > forms->last.len)
        excess -= glyph_width(font, fsvg_utf8_next(&end));
    if (excess <= 0 && end.len >= forms->last.len + MIN_QUALIFIER)
        return (fsvg_label_text){.text = end, .lacks_start = true};
    return fsvg_cut_text(font, forms->last, width);
}
