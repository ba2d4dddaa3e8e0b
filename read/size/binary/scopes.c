#include "read/size/binary/scopes.h"

#include "model/names/name.h"

/* Of too many, the last stays, since it may be the function's own. */
static void keep_parts(const fsvg_qualified_name *name, fsvg_symbol_scopes *scopes)
{
    size_t count = fsvg_count_namespaced_parts(name);
    for (size_t i = 0; i < count; i++) {
        scopes->len = FSVG_MIN(i, FSVG_MOST_SCOPES) + 1;
        scopes->items[scopes->len - 1] =
            (fsvg_symbol_scope){name->parts[i].text, name->parts[i].is_template};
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
static bool is_class(fsvg_str type, const fsvg_qualified_name *name)
{
    static const char *const built_in[] = {
        "void",     "bool",       "char",      "short",     "int",       "long",
        "float",    "double",     "wchar_t",   "char8_t",   "char16_t",  "char32_t",
        "__int128", "__float128", "decimal32", "decimal64", "decimal128"};
    for (size_t i = 0; i < FSVG_COUNT(built_in); i++)
        if (fsvg_str_is(type, built_in[i]))
            return false;
    return name->len > 0 && name->parts[0].text.ptr == type.ptr && name->rest.len == 0 &&
           fsvg_count_namespaced_parts(name) == name->len && !fsvg_str_ends(type, "*") &&
           (name->len > 1 || !fsvg_str_has(name->parts[0].text, " "));
}

void fsvg_find_scopes(fsvg_str symbol, fsvg_symbol_scopes *scopes)
{
    fsvg_qualified_name name;
    bool is_type = drop_type_description(&symbol);
    fsvg_parse_symbol(symbol, &name);
    scopes->len = 0;
    if (!is_type || is_class(symbol, &name))
        keep_parts(&name, scopes);
    bool is_instance = false;
    for (size_t i = 0; i < scopes->len; i++)
        is_instance |= scopes->items[i].is_template;
    scopes->has_namespace = scopes->len > (is_type ? 0 : 1);
    scopes->len -= scopes->len > 0 && !is_instance && !is_type;
}

/* Go spells these `type:` and `go:` since 1.20, and with a dot before. */
static bool is_made_by_go(fsvg_str symbol, fsvg_str package)
{
    return fsvg_str_is(package, "go") || fsvg_str_starts(symbol, "type.") ||
           fsvg_str_starts(symbol, "go.itab.");
}

void fsvg_find_go_scopes(fsvg_str symbol, fsvg_symbol_scopes *scopes)
{
    fsvg_str package = fsvg_str_starts(symbol, FSVG_GO_EMBEDDED " ")
                           ? fsvg_str_head(symbol, strlen(FSVG_GO_EMBEDDED))
                           : fsvg_go_package(symbol);
    scopes->has_namespace = package.len > 0 && !is_made_by_go(symbol, package);
    scopes->len = scopes->has_namespace;
    scopes->items[0] = (fsvg_symbol_scope){package, false};
}
