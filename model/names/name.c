/* What profilers write around a symbol. */
#include "model/names/name.h"

#include "model/frames.h"

/* Takes ":12" or ":12:5" off the end, and gives the line. */
static bool take_position(fsvg_str *place, uint32_t *line)
{
    bool found = false;
    for (int field = 0; field < 2; field++) {
        size_t at = place->len;
        while (at > 0 && fsvg_is_digit(place->ptr[at - 1]))
            at--;
        uint64_t number;
        if (at == 0 || place->ptr[at - 1] != ':' ||
            !fsvg_parse_uint(fsvg_str_skip(*place, at), &number))
            break;
        *line = (uint32_t)FSVG_MIN(number, UINT32_MAX);
        place->len = at - 1;
        found = true;
    }
    return found;
}

static bool looks_like_file(fsvg_str file)
{
    if (fsvg_str_starts(file, ".")) /* and not a clone, as in `lookup (.cold)` */
        return fsvg_str_has(file, "/");
    return fsvg_str_has(file, ".") || fsvg_str_starts(file, "node:") || fsvg_str_starts(file, "<");
}

typedef enum evidence {
    FILE_OR_LINE,
    FILE_AND_LINE,
} evidence;

/* Takes `place` for the place of `symbol`, if it has what is `needed`. */
static bool accept(fsvg_name *name, fsvg_str symbol, fsvg_str place, evidence needed)
{
    uint32_t line = 0;
    bool has_line = take_position(&place, &line), is_file = looks_like_file(place);
    if (needed == FILE_AND_LINE ? !has_line || !is_file : !has_line && !is_file)
        return false;
    *name = (fsvg_name){.symbol = symbol, .file = place, .line = line};
    return true;
}

static bool accept_after(fsvg_name *name, fsvg_str text, size_t at, size_t gap, evidence needed)
{
    return at != FSVG_NOT_FOUND &&
           accept(name, fsvg_str_head(text, at), fsvg_str_skip(text, at + gap), needed);
}

/* run (app.py:12), and Java's run(App.java:12) */
static bool take_bracketed_place(fsvg_name *name)
{
    fsvg_str text = name->symbol;
    return fsvg_str_drop_suffix(&text, ")") &&
           (accept_after(name, text, fsvg_str_find_last(text, " ("), 2, FILE_OR_LINE) ||
            accept_after(name, text, fsvg_str_find_last(text, "("), 1, FILE_AND_LINE));
}

/* run - app.rb:12 */
static bool take_dashed_place(fsvg_name *name)
{
    fsvg_str text = name->symbol;
    size_t at = fsvg_str_find(text, " - ");
    if (!fsvg_str_ends(text, " - (unknown)")) /* where rbspy says that C functions are */
        return accept_after(name, text, at, 3, FILE_OR_LINE);
    *name = (fsvg_name){.symbol = fsvg_str_head(text, at), .file = fsvg_str_skip(text, at + 3)};
    return true;
}

/* run /srv/my app/app.js:12:5 */
static bool take_spaced_place(fsvg_name *name)
{
    fsvg_str text = name->symbol;
    size_t at = FSVG_MIN(fsvg_str_find(text, " /"), fsvg_str_find(text, " file:/"));
    at = at == FSVG_NOT_FOUND ? fsvg_str_find_last(text, " ") : at;
    return accept_after(name, text, at, 1,
                        fsvg_str_ends(text, ".js") ? FILE_OR_LINE : FILE_AND_LINE);
}

/* CPython's py::run:/srv/app.py, Austin's app.py:run:12, and Ruby's app.rb:12:in 'run' */
static bool take_colon_place(fsvg_name *name)
{
    fsvg_str text = name->symbol;
    size_t at;
    if (fsvg_str_drop_prefix(&text, "py::"))
        return accept_after(name, text, fsvg_str_find(text, ":"), 1, FILE_OR_LINE);
    if (fsvg_str_ends(text, "'") && (at = fsvg_str_find(text, ":in ")) != FSVG_NOT_FOUND)
        return accept(name, fsvg_str_skip(fsvg_str_head(text, text.len - 1), at + strlen(":in '")),
                      fsvg_str_head(text, at), FILE_AND_LINE);
    uint32_t line = 0;
    take_position(&text, &line);
    if (fsvg_str_has(text, " ") || (at = fsvg_str_find(text, ".py:")) == FSVG_NOT_FOUND)
        return false;
    *name = (fsvg_name){
        .symbol = fsvg_str_skip(text, at + 4), .file = fsvg_str_head(text, at + 3), .line = line};
    return true;
}

/* async-profiler's shop/Cart.add:12. The class's capital tells it from a file with a line. */
static void take_line(fsvg_name *name)
{
    fsvg_str text = name->symbol;
    uint32_t line;
    if (!take_position(&text, &line) || fsvg_str_has(text, " "))
        return;
    fsvg_split method = fsvg_str_split_last(text, '.');
    fsvg_str class = fsvg_str_split_last(fsvg_str_split_last(method.before, '/').after, '.').after;
    if (class.len > 0 && fsvg_is_capital(class.ptr[0]) && !fsvg_is_source_extension(method.after))
        *name = (fsvg_name){.symbol = text, .line = line};
}

/* V8 tells perf how a function was compiled. */
static fsvg_str without_tier(fsvg_str text)
{
    static const char *const kinds[] = {
        "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"};
    for (size_t i = 0; i < FSVG_COUNT(kinds); i++)
        if (fsvg_str_drop_prefix(&text, kinds[i]))
            return fsvg_str_skip(text, text.len > 0 && fsvg_is_one_of(*text.ptr, "*~^+"));
    return text;
}

/* libc.so.1`read and ntdll!RtlFreeHeap */
static void take_module(fsvg_name *name, char separator)
{
    fsvg_split parts = fsvg_str_split(name->symbol, separator);
    if (parts.before.len == 0 || parts.after.len < 2 || fsvg_str_has(parts.before, ":") ||
        fsvg_str_has(parts.before, " ") || fsvg_str_ends(parts.before, "operator") ||
        fsvg_is_digit(parts.after.ptr[0]) != fsvg_str_starts(parts.after, "0x")) /* List`1.Add */
        return;
    name->module = parts.before;
    name->symbol = parts.after;
}

fsvg_name fsvg_parse_name(fsvg_str text)
{
    fsvg_name name = {.symbol = fsvg_name_unmarked(text)};
    if (fsvg_str_until(name.symbol, " :").len < name.symbol.len &&
        !fsvg_str_starts(name.symbol, "RegExp:")) {
        name.symbol = without_tier(name.symbol);
        if (!take_colon_place(&name) && !take_bracketed_place(&name) && !take_dashed_place(&name) &&
            !take_spaced_place(&name))
            take_line(&name);
    }
    take_module(&name, '!');
    if (name.module.len == 0)
        take_module(&name, '`');
    return name;
}
