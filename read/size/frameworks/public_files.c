#include "read/size/frameworks/public_files.h"

#include "read/size/web/url.h"

enum {
    LONGEST_ADDRESS = 256,
    LOOK_BACK = 40 /* bytes from an attribute to its address, with a base path between them */
};

static bool is_public(const fsvg_app *app, const fsvg_site_file *file)
{
    return file && file->role == FSVG_SITE_CODE && !fsvg_site_is_hashed(app->site, file->address);
}

fsvg_status fsvg_find_public_files(fsvg_app *app)
{
    for (size_t i = 0; i < app->site->files.len; i++)
        app->has_public_code |= is_public(app, &app->site->files.items[i]);
    return app->has_public_code ? FSVG_EXTEND(app->arena, app->named_by_entry, app->entries.len)
                                : FSVG_OK;
}

/* `script.src = ...` is left out: such code mostly waits for a click. */
static bool follows_attribute(fsvg_str before, const char *attribute)
{
    before = fsvg_text_before(before, before.len, LOOK_BACK);
    size_t at = fsvg_str_find_last(before, attribute);
    if (at == FSVG_NOT_FOUND || (at > 0 && fsvg_is_one_of(before.ptr[at - 1], ".-")))
        return false;
    fsvg_str between = fsvg_str_skip(before, at + strlen(attribute));
    return between.len > 0 && fsvg_is_one_of(between.ptr[0], "=:\"'`") &&
           fsvg_str_until(between, "<>;").len == between.len;
}

static fsvg_status find_named(fsvg_app *app, fsvg_str text, const char *extension,
                              const char *attribute, fsvg_ids *list)
{
    for (size_t end = 0, at;
         (at = fsvg_str_find(fsvg_str_skip(text, end), extension)) != FSVG_NOT_FOUND;) {
        size_t start = end + at;
        end = start + strlen(extension);
        if (end == text.len || !fsvg_is_one_of(text.ptr[end], "\"'`\\?#"))
            continue;
        while (start > 0 && end - start < LONGEST_ADDRESS &&
               !fsvg_is_one_of(text.ptr[start - 1], "\"'`}"))
            start--;
        fsvg_str path = fsvg_str_skip(fsvg_str_head(text, end), start);
        if (!fsvg_str_starts(path, "/") || fsvg_str_starts(path, "//") ||
            !follows_attribute(fsvg_str_head(text, start), attribute))
            continue;
        const fsvg_site_file *file = fsvg_app_file_by_ending(app, path);
        if (!file && app->public_folder.len > 0) {
            FSVG_TRY(fsvg_path_join(app->arena, app->public_folder, path, &path));
            file = fsvg_site_file_at(app->site, path);
        }
        if (is_public(app, file))
            FSVG_TRY(FSVG_PUSH(app->arena, *list, file->id));
    }
    return FSVG_OK;
}

fsvg_status fsvg_public_files_in(fsvg_app *app, fsvg_str text, fsvg_ids *list)
{
    if (!app->has_public_code)
        return FSVG_OK;
    FSVG_TRY(find_named(app, text, ".js", "src", list));
    FSVG_TRY(find_named(app, text, ".mjs", "src", list));
    return find_named(app, text, ".css", "href", list);
}

fsvg_status fsvg_public_files_of(fsvg_app *app, fsvg_str name, fsvg_ids *list)
{
    const fsvg_folder_entry *entry = app->has_public_code ? fsvg_app_entry(app, name) : NULL;
    if (!entry)
        return FSVG_OK;
    fsvg_named_files *named = &app->named_by_entry.items[entry - app->entries.items];
    if (!named->is_known) {
        fsvg_arena arena = {0};
        fsvg_script script;
        fsvg_status status = fsvg_app_read(app, name, &arena, &script);
        if (status == FSVG_OK)
            status = fsvg_public_files_in(app, script.text, &named->files);
        fsvg_arena_free(&arena);
        FSVG_TRY(status);
        named->is_known = true;
    }
    for (size_t i = 0; i < named->files.len; i++)
        FSVG_TRY(FSVG_PUSH(app->arena, *list, named->files.items[i]));
    return FSVG_OK;
}

static fsvg_status add_unreached(fsvg_app *app, fsvg_ids files, fsvg_route *route)
{
    for (size_t i = 0; i < files.len; i++)
        route->is_upper_bound |= !fsvg_app_has_reached(app, files.items[i]);
    return fsvg_app_append(app, &route->modules, files);
}

fsvg_status fsvg_add_public_files(fsvg_app *app, fsvg_ids named, fsvg_route *route)
{
    fsvg_ids own = {0};
    if (!app->has_public_code)
        return FSVG_OK;
    FSVG_TRY(fsvg_app_complete(app, &route->modules));
    for (size_t i = 0; i < route->modules.len; i++) {
        const fsvg_site_file *file = fsvg_app_file(app, route->modules.items[i]);
        if (fsvg_module_kind_of(file->address) == FSVG_MODULE_SCRIPT && !is_public(app, file))
            FSVG_TRY(fsvg_public_files_of(app, file->stored.name, &own));
    }
    FSVG_TRY(add_unreached(app, named, route));
    return add_unreached(app, own, route);
}
