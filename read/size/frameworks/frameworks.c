#include "read/size/frameworks/frameworks.h"

#include "read/size/frameworks/public_files.h"
#include "read/size/web/build.h"
#include "read/size/web/file_types.h"

#include <sys/stat.h>

static const fsvg_framework *const frameworks[] = {
    &fsvg_framework_next,         &fsvg_framework_sveltekit, &fsvg_framework_nuxt,
    &fsvg_framework_react_router, &fsvg_framework_astro,     &fsvg_framework_angular,
    &fsvg_framework_unknown,
};

const fsvg_framework *fsvg_framework_of(fsvg_folder_entries entries)
{
    for (size_t i = 0; i < FSVG_COUNT(frameworks); i++)
        if (frameworks[i]->recognise(entries).client)
            return frameworks[i];
    return NULL;
}

static fsvg_status add_files(fsvg_app *app, const char *folder, size_t dropped, bool only_pages)
{
    fsvg_folder_entries files = fsvg_entries_under(app->entries, fsvg_str_of(folder));
    for (size_t i = 0; folder && i < files.len; i++) {
        fsvg_folder_entry file = files.items[i];
        if (!only_pages || fsvg_is_page(file.name))
            FSVG_TRY(fsvg_site_add(app->site, file, fsvg_str_skip(file.name, dropped)));
    }
    return FSVG_OK;
}

/* Only where the build still lies in its project, and through no link. */
static fsvg_status add_files_beside(fsvg_app *app, const char *name)
{
    const char *project, *path;
    struct stat facts;
    FSVG_TRY(
        fsvg_folder_path(&app->site->folder, FSVG_STR("../package.json"), app->arena, &project));
    FSVG_TRY(fsvg_folder_path(&app->site->folder, fsvg_str_of(name), app->arena, &path));
    if (lstat(project, &facts) != 0 || lstat(path, &facts) != 0 || !S_ISDIR(facts.st_mode))
        return FSVG_OK;
    fsvg_folder folder;
    fsvg_folder_entries files;
    FSVG_TRY(fsvg_folder_open(path, app->arena, &folder, app->site->reader->err));
    FSVG_TRY(fsvg_folder_list(&folder, app->site->reader->warnings, app->arena, &files));
    for (size_t i = 0; i < files.len; i++) {
        fsvg_folder_entry file = files.items[i];
        FSVG_TRY(fsvg_arena_print(app->arena, &file.name, "%s/%s", name, file.name.ptr));
        if (!fsvg_is_page(file.name))
            FSVG_TRY(fsvg_site_add(app->site, file, files.items[i].name));
    }
    return FSVG_OK;
}

static fsvg_status note_server_beside(fsvg_app *app)
{
    const char *path;
    struct stat facts;
    fsvg_str real = app->site->folder.real;
    FSVG_TRY(fsvg_folder_path(&app->site->folder, FSVG_STR("../server"), app->arena, &path));
    if (app->layout.server || !fsvg_str_ends(real, "/client/") || lstat(path, &facts) != 0)
        return FSVG_OK;
    return fsvg_bundle_note(app->bundle,
                            "Routes may be missing or too light, as %s's server is not in this "
                            "folder; give the folder above it",
                            app->framework->name);
}

static void weigh_server(fsvg_app *app)
{
    fsvg_folder_entries files = fsvg_entries_under(app->entries, fsvg_str_of(app->layout.server));
    for (size_t i = 0; app->layout.server && i < files.len; i++)
        app->bundle->left_out.server_raw += (int64_t)files.items[i].size;
}

fsvg_status fsvg_read_app(fsvg_site *site, const fsvg_framework *framework,
                          fsvg_folder_entries entries)
{
    fsvg_app app = {.site = site,
                    .framework = framework,
                    .layout = framework->recognise(entries),
                    .entries = entries,
                    .bundle = site->reader->bundle,
                    .arena = &site->reader->scratch,
                    .first_route = site->reader->bundle->routes.len};
    const fsvg_app_layout *layout = &app.layout;
    app.bundle->framework = framework->name;
    app.bundle->maps_setting = framework->maps_setting;
    site->hashed_folder = layout->prefix;
    site->made_on_request = layout->made_on_request;
    FSVG_TRY(add_files(&app, layout->client,
                       strlen(layout->client) - fsvg_str_of(layout->prefix).len, false));
    for (size_t i = 0; i < FSVG_COUNT(layout->pages); i++)
        FSVG_TRY(add_files(&app, layout->pages[i], fsvg_str_of(layout->pages[i]).len,
                           !layout->has_code_among_pages));
    if (layout->public_beside)
        FSVG_TRY(add_files_beside(&app, layout->public_beside));
    FSVG_TRY(note_server_beside(&app));
    weigh_server(&app);
    FSVG_TRY(fsvg_site_read(site));
    FSVG_TRY(FSVG_EXTEND(app.arena, app.file_of_module, app.bundle->modules.len));
    FSVG_TRY(FSVG_EXTEND(app.arena, app.visits, app.bundle->modules.len));
    for (uint32_t i = 0; i < site->files.len; i++)
        if (site->files.items[i].role == FSVG_SITE_CODE)
            app.file_of_module.items[site->files.items[i].id] = i;
    FSVG_TRY(fsvg_find_public_files(&app));
    return framework->read_routes(&app);
}
