/* Go, and the languages of the JVM and .NET, whose names start with their package. */
#include "analyze/profile/owners/classify.h"

/* For a name that has no file to tell. */
static bool looks_like_go(fsvg_str name, fsvg_str package)
{
    fsvg_split path = fsvg_str_split_last(package, '/');
    fsvg_str rest = fsvg_str_skip(name, package.len);
    if (path.found)
        return path.after.len > 0 && !fsvg_is_capital(path.after.ptr[0]); /* not a Java class */
    if (fsvg_str_starts(rest, ".(*"))
        return true;
    if (!fsvg_str_is(package, "main") && !fsvg_is_known(&fsvg_known_go_library, package))
        return false;
    /* A C compiler's clones, such as main.cold, and Java's io.netty.Loop.run, start the same. */
    if (fsvg_is_clone_word(fsvg_str_until(fsvg_str_skip(rest, 1), ".")))
        return false;
    size_t parts = 0;
    rest = fsvg_str_until(fsvg_str_skip(rest, 1), "[(");
    for (fsvg_str part; fsvg_str_next_field(&rest, '.', &part); parts++)
        if (fsvg_str_starts(part, "func") || fsvg_str_starts(part, "gowrap"))
            return true;
    return parts <= 2;
}

bool fsvg_classify_go(const fsvg_name *frame, fsvg_attribution *found)
{
    fsvg_str package = fsvg_go_package(frame->symbol), file = frame->file, rest;
    if (package.len == 0) {
        /* The runtime's assembly routines, such as aeshashbody, have no package in their names. */
        *found = (fsvg_attribution){.package = FSVG_STR("runtime"), .origin = FSVG_ORIGIN_RUNTIME};
        return fsvg_str_ends(file, ".s") &&
               (fsvg_path_under(file, "runtime/", &rest) || fsvg_str_has(file, "internal/"));
    }
    if (!fsvg_str_ends(file, ".go") && !looks_like_go(frame->symbol, package))
        return false;

    fsvg_str first = fsvg_str_until(package, "/");
    bool is_library = fsvg_is_known(&fsvg_known_go_library, first),
         is_hosted = fsvg_str_has(first, ".");
    *found = (fsvg_attribution){package, FSVG_ORIGIN_APPLICATION, FSVG_LANGUAGE_GO, false};
    if (is_library)
        found->origin = FSVG_ORIGIN_RUNTIME;
    else if (fsvg_str_has(file, "@v") || fsvg_path_under(file, "vendor/", &rest) ||
             (is_hosted && file.len == 0))
        found->origin = FSVG_ORIGIN_DEPENDENCY;
    return true;
}

static bool is_separator(char c)
{
    return c == '.' || c == '/';
}

/* "java/util" in "java/util/HashMap.put". The class is the last part before the method. */
static bool java_package(fsvg_str name, fsvg_str *package)
{
    fsvg_str qualified = fsvg_str_until(name, "( <[;:");
    bool has_method_after = qualified.len < name.len && strchr(";:", name.ptr[qualified.len]);
    if (!has_method_after) {
        fsvg_split parts = fsvg_str_split_last(qualified, '.');
        if (!parts.found)
            return false;
        qualified = parts.before;
        /* A constructor is "Class.<init>" or "Class..ctor". */
        fsvg_str_drop_suffix(&qualified, ".");
    }
    qualified = fsvg_str_until(qualified, "$");
    size_t class_at = qualified.len;
    while (class_at > 0 && !is_separator(qualified.ptr[class_at - 1]))
        class_at--;
    *package = fsvg_str_head(qualified, class_at ? class_at - 1 : 0);
    return class_at < qualified.len && fsvg_is_capital(qualified.ptr[class_at]) &&
           (class_at > 0 || !has_method_after);
}

/* Whether the first one or two parts of `package` are in `list`, which has dots for slashes. */
static bool has_known_root(const fsvg_word_list *list, fsvg_str package)
{
    char root[48];
    size_t len = 0;
    for (int part = 0; part < 2 && len < package.len; part++) {
        if (part > 0)
            root[len++] = '.';
        for (; len < package.len && !is_separator(package.ptr[len]); len++) {
            if (len + 2 > sizeof root)
                return false;
            root[len] = package.ptr[len];
        }
        if (fsvg_is_known(list, (fsvg_str){root, len}))
            return true;
    }
    return false;
}

static const fsvg_word_list primitives =
    FSVG_WORDS("boolean", "byte", "char", "double", "float", "int", "long", "short", "void");

/* The JVM's own map for perf writes `java.lang.Object java.util.HashMap.get(java.lang.Object)`. */
static fsvg_str without_return_type(fsvg_str name)
{
    fsvg_split words = fsvg_str_split(fsvg_str_until(name, "("), ' ');
    fsvg_str type = fsvg_str_split_last(fsvg_str_until(words.before, "["), '.').after;
    bool is_type =
        type.len > 0 && (fsvg_is_capital(type.ptr[0]) || fsvg_is_known(&primitives, type));
    return is_type && words.found && fsvg_str_has(fsvg_str_until(words.after, " :<"), ".") &&
                   !fsvg_str_has(words.before, ":")
               ? fsvg_str_skip(name, words.before.len + 1)
               : name;
}

bool fsvg_classify_java(const fsvg_name *frame, fsvg_attribution *found)
{
    fsvg_str name = without_return_type(frame->symbol), package;
    /* perf-map-agent writes class signatures: Ljava/util/HashMap;::put */
    if (name.len > 1 && name.ptr[0] == 'L' && fsvg_str_has(name, "::") &&
        fsvg_str_has(fsvg_str_until(name, "<("), "/"))
        name = fsvg_str_skip(name, 1);
    if (!java_package(name, &package))
        return false;
    *found = (fsvg_attribution){package, FSVG_ORIGIN_APPLICATION, FSVG_LANGUAGE_JAVA, false};
    if (has_known_root(&fsvg_known_jvm_library, package))
        found->origin = FSVG_ORIGIN_RUNTIME;
    else if (has_known_root(&fsvg_known_jvm_packages, package))
        found->origin = FSVG_ORIGIN_DEPENDENCY;
    else
        found->is_guess = package.len > 0;
    return true;
}
