/* Angular: `browser/` beside `server/`. Its routes are only in code, so its pages stand for them,
 * and its stats name the lazy entries. */
#include "read/size/frameworks/frameworks.h"
#include "read/size/web/build.h"

static fsvg_app_layout recognise(fsvg_folder_entries entries)
{
    bool has_page = fsvg_entries_have(entries, "browser/index.html") ||
                    fsvg_entries_have(entries, "browser/index.csr.html");
    if (!has_page || fsvg_entries_under(entries, FSVG_STR("browser/main")).len == 0 ||
        fsvg_entries_have(entries, "index.html"))
        return (fsvg_app_layout){0};
    return (fsvg_app_layout){.client = "browser/", .server = "server/"};
}

static fsvg_status read_routes(fsvg_app *app)
{
    app->site->reader->site_folder = app->site->folder.path;
    return fsvg_site_add_page_routes(app->site);
}

const fsvg_framework fsvg_framework_angular = {
    .name = "Angular",
    .maps_setting = "`ng build --source-map`",
    .recognise = recognise,
    .read_routes = read_routes,
};
