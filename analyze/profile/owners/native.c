/* C, C++ and Rust: classified by namespace, source path, library, and last by well-known names. */
#include "analyze/profile/owners/classify.h"

/* perf writes a loadable module of the kernel in brackets, like memory that is no file. */
bool fsvg_is_kernel_module(fsvg_str module)
{
    fsvg_str base = fsvg_str_split_last(module, '/').after;
    return fsvg_is_known(&fsvg_known_kernel_modules, base) || fsvg_str_ends(base, ".ko") ||
           fsvg_str_has(base, ".ko.") ||
           (fsvg_is_bracketed_name(base) && !fsvg_is_known(&fsvg_known_anonymous_modules, base) &&
            !fsvg_is_known(&fsvg_known_vdso_modules, base));
}

/* "libssl" of "libssl.so.3", and "libc" of "libc-2.31.so". */
static fsvg_str library_name(fsvg_str base)
{
    fsvg_str name = fsvg_str_until(base, ".");
    fsvg_split version = fsvg_str_split_last(name, '-');
    uint64_t number;
    bool has_version = version.found && fsvg_parse_uint(version.after, &number) &&
                       name.len + 1 < base.len && fsvg_is_digit(base.ptr[name.len + 1]);
    return has_version ? version.before : name;
}

static fsvg_attribution classify_module(fsvg_str module)
{
    fsvg_str base = fsvg_str_split_last(module, '/').after, rest;
    if (fsvg_is_known(&fsvg_known_anonymous_modules, base) ||
        (fsvg_str_starts(base, "perf-") && fsvg_str_ends(base, ".map")))
        return (fsvg_attribution){.origin = FSVG_ORIGIN_NONE};

    fsvg_attribution found = {.package = library_name(base), .origin = FSVG_ORIGIN_DEPENDENCY};
    bool is_shared = fsvg_str_has(base, ".so") || fsvg_str_ends(base, ".dylib") ||
                     fsvg_str_is_any_case(fsvg_str_split_last(base, '.').after, "dll") ||
                     fsvg_str_ends(base, ".node");
    if (fsvg_path_under(module, "site-packages/", &rest) ||
        fsvg_path_under(module, "dist-packages/", &rest))
        found.package = fsvg_str_until(rest, "/.");
    else if (fsvg_is_known(&fsvg_known_runtime_modules, found.package) ||
             fsvg_str_has(module, "/lib-dynload/") || fsvg_str_starts(module, "/System/"))
        found.origin = FSVG_ORIGIN_RUNTIME;
    else if (!is_shared)
        found.origin = FSVG_ORIGIN_APPLICATION;
    return found;
}

/* "geo" of `int geo::Tree<T>::size()`. A lone class, as in `Parser::next`, is no namespace. */
static fsvg_str outer_namespace(const fsvg_qualified_name *name)
{
    size_t count = fsvg_count_namespaced_parts(name);
    if (count < 2 || (count == 2 && fsvg_is_capital(name->parts[0].text.ptr[0])) ||
        fsvg_str_starts(name->parts[0].text, "("))
        return FSVG_STR("");
    return name->parts[0].text;
}

/* In `<Type as Trait>::method`, the code is the type's unless only the trait is someone's own. */
static fsvg_str namespace_of(fsvg_str symbol)
{
    if (!fsvg_str_has(symbol, "::"))
        return FSVG_STR("");
    fsvg_qualified_name name;
    fsvg_parse_symbol(symbol, &name);
    fsvg_str space = outer_namespace(&name);
    if (name.type.len > 0 && space.len == 0)
        return FSVG_STR("core");
    if (name.trait.len == 0 || !fsvg_is_known(&fsvg_known_runtime_namespaces, space))
        return space;
    fsvg_parse_symbol(name.trait, &name);
    fsvg_str trait = outer_namespace(&name);
    return trait.len == 0 || fsvg_is_known(&fsvg_known_runtime_namespaces, trait) ? space : trait;
}

static fsvg_origin origin_of_source(fsvg_str file)
{
    fsvg_str rest;
    if (fsvg_str_starts(file, "/rustc/") || fsvg_str_has(file, "include/c++/") ||
        fsvg_path_under(file, "sysdeps/", &rest))
        return FSVG_ORIGIN_RUNTIME;
    for (size_t i = 0; i < fsvg_known_vendor_folders.len; i++)
        if (fsvg_path_under(file, fsvg_known_vendor_folders.items[i], &rest))
            return FSVG_ORIGIN_DEPENDENCY;
    return fsvg_str_ends(file, ".rs") ? FSVG_ORIGIN_APPLICATION : FSVG_ORIGIN_NONE;
}

fsvg_attribution fsvg_classify_native(const fsvg_name *frame)
{
    fsvg_attribution found = {.origin = FSVG_ORIGIN_NONE};
    if (frame->module.len > 0)
        found = classify_module(frame->module);
    bool is_in_library = found.origin > FSVG_ORIGIN_APPLICATION;
    fsvg_str space = namespace_of(frame->symbol);
    if (space.len > 0) {
        found.package = space;
        found.language = FSVG_LANGUAGE_NAMESPACED;
    }
    if (fsvg_is_known(&fsvg_known_runtime_namespaces, space)) {
        found.origin = FSVG_ORIGIN_RUNTIME;
        return found;
    }
    if (is_in_library)
        return found;

    /* A program's own file holds whatever was linked into it, but never the kernel. */
    const fsvg_known_library *library =
        space.len > 0 ? NULL : fsvg_find_known_library(fsvg_str_until(frame->symbol, "@"));
    if (library && (library->origin != FSVG_ORIGIN_KERNEL || frame->module.len == 0 ||
                    fsvg_str_is(frame->module, "[unknown]")))
        return (fsvg_attribution){.package = fsvg_str_of(library->package),
                                  .origin = library->origin};
    found.origin = origin_of_source(frame->file);
    if (found.origin == FSVG_ORIGIN_NONE) {
        found.is_guess = !fsvg_is_known(&fsvg_known_dependency_namespaces, space);
        found.origin = found.is_guess ? FSVG_ORIGIN_APPLICATION : FSVG_ORIGIN_DEPENDENCY;
    }
    return found;
}
