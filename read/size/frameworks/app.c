#include "read/size/frameworks/app.h"

#include "read/size/web/file_types.h"
#include "read/size/web/resolver.h"

bool fsvg_entries_have(fsvg_folder_entries entries, const char *name)
{
    fsvg_folder_entries found = fsvg_entries_under(entries, fsvg_str_of(name));
    return found.len > 0 &&
           (fsvg_str_ends(fsvg_str_of(name), "/") || fsvg_str_is(found.items[0].name, name));
}

const fsvg_folder_entry *fsvg_app_entry(const fsvg_app *app, fsvg_str name)
{
    fsvg_folder_entries listed = fsvg_entries_under(app->entries, name);
    return listed.len > 0 && listed.items[0].name.len == name.len ? listed.items : NULL;
}

fsvg_status fsvg_app_read(const fsvg_app *app, fsvg_str name, fsvg_arena *arena,
                          fsvg_script *script)
{
    const fsvg_folder_entry *entry = fsvg_app_entry(app, name);
    fsvg_folder_file found = {0};
    *script = (fsvg_script){.arena = arena};
    if (!entry)
        return FSVG_OK;
    FSVG_TRY(entry->is_link ? fsvg_folder_find(&app->site->folder, name, arena, &found)
                            : fsvg_folder_path(&app->site->folder, name, arena, &found.path));
    if (!found.path)
        return FSVG_OK;
    return fsvg_read_served_file(found.path, arena, &script->text, &(bool){0},
                                 app->site->reader->err);
}

fsvg_status fsvg_app_route(fsvg_app *app, fsvg_str name, fsvg_route **route)
{
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(app->arena, &app->route_names, name, &id));
    if (app->first_route + id < app->bundle->routes.len) {
        *route = &app->bundle->routes.items[app->first_route + id];
        return FSVG_OK;
    }
    return fsvg_bundle_add_route(app->bundle, name, route);
}

fsvg_status fsvg_app_append(fsvg_app *app, fsvg_ids *list, fsvg_ids more)
{
    for (size_t i = 0; i < more.len; i++)
        FSVG_TRY(FSVG_PUSH(&app->bundle->arena, *list, more.items[i]));
    return FSVG_OK;
}

const fsvg_site_file *fsvg_app_file_by_ending(const fsvg_app *app, fsvg_str path)
{
    const fsvg_site_file *file;
    do
        file = fsvg_site_file_at(app->site, path);
    while (!file && path.len <= FSVG_LONGEST_ADDRESS && fsvg_path_descend(&path));
    return file;
}

fsvg_status fsvg_app_load(fsvg_app *app, fsvg_str from, fsvg_str address, fsvg_ids *list)
{
    fsvg_str path = fsvg_url_parse(address).path;
    const fsvg_site_file *file = fsvg_app_file_by_ending(app, path);
    if (!file) {
        FSVG_TRY(fsvg_percent_decode(app->arena, path, &path));
        file = fsvg_app_file_by_ending(app, path);
    }
    if (file && file->role == FSVG_SITE_CODE)
        return FSVG_PUSH(&app->bundle->arena, *list, file->id);
    FSVG_TRY(fsvg_url_without_secrets(app->arena, address, &address));
    return fsvg_site_report_missing(app->site, from, address, "is not in the build");
}

fsvg_status fsvg_app_load_all(fsvg_app *app, fsvg_str from, fsvg_literal addresses, fsvg_ids *list)
{
    for (size_t i = 0; i < addresses.count; i++)
        FSVG_TRY(fsvg_app_load(app, from, addresses.items[i].text, list));
    return FSVG_OK;
}

fsvg_status fsvg_app_imports_in(fsvg_app *app, const fsvg_site_file *script, fsvg_literal value,
                                fsvg_ids *list)
{
    const fsvg_reference *references = script->references.items;
    size_t low = 0;
    for (size_t high = script->references.len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (references[middle].offset < value.start)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < script->references.len && references[low].offset < value.end; low++) {
        fsvg_reference found = references[low];
        if (found.kind != FSVG_REFERENCE_DYNAMIC && found.kind != FSVG_REFERENCE_PRELOAD)
            continue;
        FSVG_TRY(found.module == FSVG_NONE
                     ? fsvg_app_load(app, script->stored.name, found.url, list)
                     : FSVG_PUSH(&app->bundle->arena, *list, found.module));
    }
    return FSVG_OK;
}

fsvg_status fsvg_app_complete(fsvg_app *app, fsvg_ids *list)
{
    size_t kept = 0;
    app->walk++;
    for (size_t i = 0; i < list->len; i++) {
        uint32_t id = list->items[i];
        if (fsvg_app_has_reached(app, id))
            continue;
        app->visits.items[id] = app->walk;
        list->items[kept++] = id;
        fsvg_ids imports = app->bundle->modules.items[id].loads;
        for (size_t j = 0; j < imports.len; j++)
            if (!fsvg_app_has_reached(app, imports.items[j]))
                FSVG_TRY(FSVG_PUSH(&app->bundle->arena, *list, imports.items[j]));
    }
    list->len = kept;
    return FSVG_OK;
}
