/* Python, Ruby, JavaScript and PHP, where the path of the source file tells the most. */
#include "analyze/profile/owners/classify.h"

static bool decide(fsvg_attribution *found, fsvg_str package, fsvg_origin origin)
{
    found->package = package;
    found->origin = origin;
    return true;
}

/* "json" of "json/encoder.py" and of "json.py". */
static fsvg_str top_module(fsvg_str path)
{
    return fsvg_str_until(path, "/.");
}

static fsvg_str after_first_folder(fsvg_str path)
{
    return fsvg_str_split(path, '/').after;
}

/* The application's own code is grouped by file, and a Python package's own file by its folder. */
static bool decide_own(fsvg_attribution *found, fsvg_str file)
{
    fsvg_str_drop_suffix(&file, "/__init__.py");
    fsvg_str base = fsvg_str_split_last(fsvg_str_until(file, "?#"), '/').after;
    return decide(found, top_module(base), FSVG_ORIGIN_APPLICATION);
}

static bool classify_python(fsvg_str file, fsvg_attribution *found)
{
    fsvg_str rest = file;
    if (fsvg_str_drop_prefix(&rest, "<frozen "))
        return decide(found, fsvg_str_until(rest, ".>"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_path_under(file, "site-packages/", &rest) ||
        fsvg_path_under(file, "dist-packages/", &rest))
        return decide(found, top_module(rest), FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_path_under(file, "lib/python", &rest) || fsvg_path_under(file, "lib64/python", &rest))
        return decide(found, top_module(after_first_folder(rest)), FSVG_ORIGIN_RUNTIME);
    if (fsvg_path_under(file, "Lib/", &rest) &&
        fsvg_is_known(&fsvg_known_python_library, top_module(rest)))
        return decide(found, top_module(rest), FSVG_ORIGIN_RUNTIME);

    fsvg_str top = top_module(file);
    if (fsvg_is_known(&fsvg_known_python_library, top))
        return decide(found, top, FSVG_ORIGIN_RUNTIME);
    if (fsvg_str_has(file, "/") && fsvg_is_known(&fsvg_known_python_packages, top))
        return decide(found, top, FSVG_ORIGIN_DEPENDENCY);
    if (top.len > 0 && !fsvg_str_has(top, ":"))
        return decide(found, top, FSVG_ORIGIN_APPLICATION);
    return decide_own(found, file);
}

/* "net-http" of "net-http-0.4.1"; all of `folder` when it has no version. */
static fsvg_str gem_name(fsvg_str folder)
{
    for (size_t i = 0; i + 1 < folder.len; i++)
        if (folder.ptr[i] == '-' && fsvg_is_digit(folder.ptr[i + 1]))
            return fsvg_str_head(folder, i);
    return folder;
}

static bool classify_ruby(fsvg_str file, fsvg_attribution *found)
{
    fsvg_str rest;
    if (fsvg_is_known(&fsvg_known_ruby_internals, file))
        return decide(found, FSVG_STR("ruby"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_path_under(file, "gems/", &rest))
        return decide(found, gem_name(fsvg_str_until(rest, "/")), FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_path_under(file, "vendor_ruby/", &rest))
        return decide(found, top_module(rest),
                      fsvg_is_known(&fsvg_known_ruby_library, top_module(rest))
                          ? FSVG_ORIGIN_RUNTIME
                          : FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_path_under(file, "lib/ruby/", &rest))
        return decide(found, top_module(after_first_folder(rest)), FSVG_ORIGIN_RUNTIME);

    fsvg_str folder = fsvg_str_split(file, '/').before;
    if (folder.len < file.len && gem_name(folder).len < folder.len && fsvg_str_has(file, "/lib/"))
        return decide(found, gem_name(folder), FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_is_known(&fsvg_known_ruby_library, top_module(file)))
        return decide(found, top_module(file), FSVG_ORIGIN_RUNTIME);
    return decide_own(found, file);
}

/* "lodash" or "@babel/core", at the start of `path`. */
static fsvg_str npm_name(fsvg_str path)
{
    size_t scope = fsvg_str_starts(path, "@") ? fsvg_str_split(path, '/').before.len + 1 : 0;
    return fsvg_str_head(path, scope + fsvg_str_until(fsvg_str_skip(path, scope), "/@?").len);
}

static bool classify_javascript(fsvg_str file, fsvg_attribution *found)
{
    found->language = FSVG_LANGUAGE_JAVASCRIPT;
    fsvg_str rest;
    if (fsvg_path_under(file, "node_modules/.vite/deps/", &rest))
        return decide(found, top_module(rest), FSVG_ORIGIN_DEPENDENCY);
    for (size_t i = 0; i < fsvg_known_npm_folders.len; i++)
        if (fsvg_path_under(file, fsvg_known_npm_folders.items[i], &rest))
            return decide(found, npm_name(rest), FSVG_ORIGIN_DEPENDENCY);
    if (fsvg_is_known(&fsvg_known_javascript_runtimes, file))
        return decide(found, fsvg_str_until(file, "/"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_str_starts(file, "wasm:"))
        return decide(found, FSVG_STR("wasm"), FSVG_ORIGIN_APPLICATION);
    if (fsvg_str_starts(file, "internal/"))
        return decide(found, FSVG_STR("node:internal"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_is_known(&fsvg_known_browser_scripts, file))
        return decide(found, FSVG_STR("browser"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_is_known(&fsvg_known_browser_extensions, file))
        return decide(found, FSVG_STR("extension"), FSVG_ORIGIN_DEPENDENCY);
    return decide_own(found, file);
}

static bool classify_php(fsvg_str file, fsvg_attribution *found)
{
    fsvg_str rest;
    if (!fsvg_path_under(file, "vendor/", &rest))
        return decide_own(found, file);
    size_t vendor = fsvg_str_until(rest, "/").len + 1;
    size_t name = fsvg_str_until(fsvg_str_skip(rest, vendor), "/").len;
    return decide(found, fsvg_str_head(rest, vendor + name), FSVG_ORIGIN_DEPENDENCY);
}

/* As rbspy writes them: "each [c function] - (unknown)" and "tap - unknown:92". */
static bool is_built_into_ruby(const fsvg_name *frame)
{
    return fsvg_str_ends(frame->symbol, "[c function]") || fsvg_str_is(frame->file, "unknown");
}

bool fsvg_classify_script(const fsvg_name *frame, fsvg_attribution *found)
{
    fsvg_str file = frame->file;
    *found = (fsvg_attribution){.language = FSVG_LANGUAGE_SCRIPT};
    if (is_built_into_ruby(frame))
        return decide(found, FSVG_STR("ruby"), FSVG_ORIGIN_RUNTIME);
    if (fsvg_str_starts(frame->symbol, "<built-in "))
        return decide(found, FSVG_STR("builtins"), FSVG_ORIGIN_RUNTIME);
    if (file.len == 0)
        return false;
    fsvg_str extension = fsvg_str_split_last(fsvg_str_until(file, "?"), '.').after;
    if (fsvg_is_known(&fsvg_known_python_extensions, extension) ||
        fsvg_str_starts(file, "<frozen "))
        return classify_python(file, found);
    if (fsvg_is_known(&fsvg_known_ruby_extensions, extension) ||
        fsvg_is_known(&fsvg_known_ruby_internals, file))
        return classify_ruby(file, found);
    if (fsvg_is_known(&fsvg_known_javascript_extensions, extension) || fsvg_str_has(file, "://") ||
        fsvg_is_known(&fsvg_known_javascript_runtimes, file) ||
        fsvg_is_known(&fsvg_known_browser_scripts, file))
        return classify_javascript(file, found);
    return fsvg_str_is(extension, "php") && classify_php(file, found);
}
