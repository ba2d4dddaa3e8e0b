#include "read/symbols/symbol.h"

#include "model/names/name.h"

/* How far to step from `at` to pass `operator<<` or `operator()`, whose brackets do not pair. */
static size_t operator_length(fsvg_str name, size_t at)
{
    fsvg_str rest = fsvg_str_skip(name, at);
    if (name.ptr[at] != 'o' || (at > 0 && !strchr(": ", name.ptr[at - 1])) ||
        !fsvg_str_drop_prefix(&rest, "operator"))
        return 0;
    if (!fsvg_str_drop_prefix(&rest, "()"))
        while (rest.len > 0 && strchr("<>-=*", rest.ptr[0]))
            rest = fsvg_str_skip(rest, 1);
    return name.len - at - rest.len;
}

size_t fsvg_find_outside_brackets(fsvg_str name, size_t at, const char *wanted)
{
    size_t depth = 0;
    while (at < name.len) {
        char c = name.ptr[at];
        if (depth == 0 && c == wanted[0] && fsvg_str_starts(fsvg_str_skip(name, at), wanted))
            return at;
        bool ends_arrow = c == '>' && at > 0 && name.ptr[at - 1] == '-';
        if (c == '<' || c == '(' || c == '{' || c == '[')
            depth++;
        else if ((c == '>' || c == ')' || c == '}' || c == ']') && depth > 0 && !ends_arrow)
            depth--;
        size_t step = operator_length(name, at);
        at += FSVG_MAX(step, 1);
    }
    return FSVG_NOT_FOUND;
}

bool fsvg_is_script_name(fsvg_str name)
{
    static const char *const kinds[] = {
        "JS:", "Eval:", "Script:", "LazyCompile:", "Function:", "InterpretedFunction:",
    };
    for (size_t i = 0; i < FSVG_COUNT(kinds); i++) {
        fsvg_str rest = name;
        if (fsvg_str_drop_prefix(&rest, kinds[i]))
            return !fsvg_str_starts(rest, ":"); /* as in C++'s `Function::call` */
    }
    return fsvg_str_starts(name, "RegExp:") ||
           (fsvg_str_starts(name, "py::") && fsvg_str_has(name, ".py"));
}

fsvg_str fsvg_without_arguments(fsvg_str name)
{
    size_t at = fsvg_str_has(name, "(") && !fsvg_is_script_name(name) ? 0 : name.len;
    while ((at = fsvg_find_outside_brackets(name, at, "(")) != FSVG_NOT_FOUND) {
        size_t close = fsvg_find_outside_brackets(name, at + 1, ")");
        fsvg_str after = fsvg_str_skip(name, close == FSVG_NOT_FOUND ? close : close + 1);
        after = fsvg_skip_qualifiers(after);
        if (at > 0 && !strchr("./ ", name.ptr[at - 1]) && !fsvg_str_starts(after, "::"))
            return fsvg_str_head(name, at);
        at = name.len - after.len;
    }
    return name;
}
