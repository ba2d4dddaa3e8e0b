/* A framework that we do not know, with its server's code beside the browser's files. Its routes
 * cannot be read, but the server can be left out. */
#include "read/size/frameworks/frameworks.h"
#include "read/size/web/build.h"

static bool has_script(fsvg_folder_entries entries, const char *folder)
{
    fsvg_folder_entries files = fsvg_entries_under(entries, fsvg_str_of(folder));
    for (size_t i = 0; i < files.len; i++)
        if (fsvg_module_kind_of(files.items[i].name) == FSVG_MODULE_SCRIPT)
            return true;
    return false;
}

static fsvg_app_layout recognise(fsvg_folder_entries entries)
{
    /* As Vite, Nitro and Vercel write them. */
    static const fsvg_app_layout layouts[] = {
        {.client = "client/", .server = "server/"},
        {.client = "public/", .server = "server/"},
        {.client = "static/", .server = "functions/"},
    };
    /* A page at the top says that the whole folder is served. */
    for (size_t i = 0; i < FSVG_COUNT(layouts) && !fsvg_entries_have(entries, "index.html"); i++)
        if (has_script(entries, layouts[i].client) && has_script(entries, layouts[i].server) &&
            !fsvg_entries_have(entries, "package.json"))
            return layouts[i];
    return (fsvg_app_layout){0};
}

static fsvg_status read_routes(fsvg_app *app)
{
    FSVG_TRY(fsvg_bundle_note(app->bundle,
                              "Only %s is weighed, as %s looks like a server's code. Its framework "
                              "is not one that flamesvg knows, so pages rendered on demand are no "
                              "routes",
                              app->layout.client, app->layout.server));
    return fsvg_site_add_page_routes(app->site);
}

const fsvg_framework fsvg_framework_unknown = {.recognise = recognise, .read_routes = read_routes};
