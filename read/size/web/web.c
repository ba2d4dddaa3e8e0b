/* A web build: a folder of pages, scripts, stylesheets and wasm, or single files of one. */
#include "read/size/formats.h"
#include "read/size/web/site.h"
#include "read/size/web/url.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_page(fsvg_str name)
{
    fsvg_split parts = fsvg_str_split_last(name, '.');
    return parts.found &&
           (fsvg_str_is_any_case(parts.after, "html") || fsvg_str_is_any_case(parts.after, "htm"));
}

static bool is_asset(fsvg_str name)
{
    return fsvg_module_kind_of(name) != FSVG_MODULE_OTHER;
}

static bool is_page_or_asset(fsvg_str name)
{
    return is_page(name) || is_asset(name);
}

static bool is_our_report(fsvg_str page)
{
    return fsvg_str_has(fsvg_str_head(page, 512), "<meta name=\"generator\" content=\"flamesvg ");
}

static fsvg_status add_file(fsvg_site *site, fsvg_site_file file)
{
    uint32_t index;
    FSVG_TRY(fsvg_intern_add(&site->reader->scratch, &site->names, file.name, &index));
    file.name = site->names.texts.items[index];
    return FSVG_PUSH(&site->reader->scratch, site->files, file);
}

static fsvg_status add_page(fsvg_site *site, fsvg_site_file page, fsvg_str name, fsvg_input *in)
{
    fsvg_bundle *bundle = site->reader->bundle;
    fsvg_str text;
    fsvg_route *route;
    FSVG_TRY(fsvg_input_rest(in, &text, site->reader->err));
    if (is_our_report(text))
        return FSVG_OK;
    page.is_page = true;
    page.id = (uint32_t)bundle->routes.len;
    FSVG_TRY(fsvg_bundle_add_route(bundle, name, &route));
    FSVG_TRY(fsvg_site_read_page(site, &page, text));
    return add_file(site, page);
}

static fsvg_status add_asset(fsvg_site *site, fsvg_site_file asset, fsvg_str name)
{
    fsvg_bundle *bundle = site->reader->bundle;
    fsvg_module *module;
    fsvg_str path;
    asset.id = (uint32_t)bundle->modules.len;
    FSVG_TRY(fsvg_bundle_add_module(bundle, name, &module));
    FSVG_TRY(fsvg_arena_copy(&bundle->arena, fsvg_str_of(asset.path), &path));
    module->file = path.ptr;
    module->use = FSVG_USE_UNUSED;
    return add_file(site, asset);
}

static fsvg_status add_named(fsvg_site *site, fsvg_str name)
{
    fsvg_size_reader *reader = site->reader;
    fsvg_folder_file found;
    if (fsvg_intern_find(&site->names, name) != FSVG_NONE)
        return FSVG_OK;
    FSVG_TRY(fsvg_folder_find(&site->folder, name, &reader->scratch, &found));
    if (!found.path)
        return fsvg_bundle_note(reader->bundle, "%.*s is left out, as it leads to no file in %s",
                                FSVG_SPREAD(name), site->folder.path);
    fsvg_site_file file = {.name = name, .path = found.path, .size = found.size};
    if (!reader->is_alone)
        FSVG_TRY(fsvg_path_join(&reader->scratch, FSVG_STR(""), fsvg_str_of(found.path), &name));
    if (!is_page(name))
        return add_asset(site, file, name);
    fsvg_input *in;
    FSVG_TRY(fsvg_input_open(found.path, &in, reader->err));
    fsvg_status status = add_page(site, file, name, in);
    fsvg_input_close(in);
    return status;
}

fsvg_status fsvg_read_site(fsvg_size_reader *reader, const fsvg_folder *folder, fsvg_strs names)
{
    fsvg_site site = {.reader = reader, .folder = *folder};
    for (size_t i = 0; i < names.len; i++)
        FSVG_TRY(add_named(&site, names.items[i]));
    FSVG_TRY(fsvg_site_read_assets(&site));
    if (reader->in)
        return FSVG_OK; /* what a single file refers to was not given */
    FSVG_TRY(fsvg_site_link(&site));
    return fsvg_site_find_untraced(&site);
}

static fsvg_status read_one_file(fsvg_size_reader *reader)
{
    /* A link that the user names is followed, wherever it leads. */
    char real[PATH_MAX];
    struct stat facts;
    bool is_link =
        lstat(reader->path, &facts) == 0 && S_ISLNK(facts.st_mode) && realpath(reader->path, real);
    fsvg_split parts = fsvg_str_split_last(fsvg_str_of(is_link ? real : reader->path), '/');
    fsvg_str parent = FSVG_STR(".");
    fsvg_folder folder;
    if (fsvg_str_ends(parts.after, ".map"))
        return FSVG_OK; /* it is read with the file that it describes */
    if (!is_asset(parts.after))
        return fsvg_fail(reader->err, FSVG_ERR_USAGE,
                         "%s: expected a script, a stylesheet or a folder; for a page, give the "
                         "folder that it is served from",
                         fsvg_input_name(reader->in));
    if (parts.found)
        FSVG_TRY(fsvg_arena_print(&reader->scratch, &parent, "%.*s/", FSVG_SPREAD(parts.before)));
    FSVG_TRY(fsvg_folder_open(parent.ptr, &reader->scratch, &folder, reader->err));
    return fsvg_read_site(reader, &folder, (fsvg_strs){&parts.after, 1, 1});
}

/* The current folder is the default, and is often a project with its sources and caches. */
static fsvg_status note_project(fsvg_size_reader *reader, const fsvg_folder *folder,
                                fsvg_strs names)
{
    static const char *const builds[] = {"dist/",           "build/", "out/",
                                         ".output/public/", "_site/", ".next/"};
    fsvg_folder_file manifest;
    FSVG_TRY(fsvg_folder_find(folder, FSVG_STR("package.json"), &reader->scratch, &manifest));
    for (size_t i = 0; manifest.path && i < FSVG_COUNT(builds); i++) {
        size_t inside = 0;
        for (size_t j = 0; j < names.len; j++)
            inside += fsvg_str_starts(names.items[j], builds[i]);
        if (inside > 0 && inside < names.len)
            return fsvg_bundle_note(reader->bundle,
                                    "This is a project's folder, so its sources are weighed too; "
                                    "for its build alone, give the %s folder in it",
                                    builds[i]);
    }
    return FSVG_OK;
}

static fsvg_status read_web(fsvg_size_reader *reader)
{
    if (reader->in)
        return read_one_file(reader);
    fsvg_folder folder;
    fsvg_strs names = {0};
    FSVG_TRY(fsvg_folder_open(reader->path, &reader->scratch, &folder, reader->err));
    FSVG_TRY(fsvg_folder_list(&folder, is_page_or_asset, SIZE_MAX, reader->warnings,
                              &reader->scratch, &names));
    FSVG_TRY(note_project(reader, &folder, names));
    return fsvg_read_site(reader, &folder, names);
}

static bool sniff_web(const char *path, fsvg_str head)
{
    (void)head;
    fsvg_str name = fsvg_str_of(path);
    fsvg_str_drop_suffix(&name, ".map");
    return is_page_or_asset(name);
}

static bool is_web_evidence(fsvg_str name)
{
    return is_page_or_asset(name) && !fsvg_str_ends(name, "flamesvg-analyze.html");
}

static fsvg_status sniff_web_folder(const char *path, bool *is_ours)
{
    fsvg_arena arena = {0};
    fsvg_folder folder;
    fsvg_strs names = {0};
    fsvg_error ignored;
    fsvg_status status = fsvg_folder_open(path, &arena, &folder, &ignored);
    if (status == FSVG_OK)
        status = fsvg_folder_list(&folder, is_web_evidence, 1, &(fsvg_warnings){0}, &arena, &names);
    fsvg_arena_free(&arena);
    *is_ours = names.len > 0;
    return status == FSVG_ERR_MEMORY ? status : FSVG_OK;
}

const fsvg_size_format fsvg_size_format_web = {
    .name = "web",
    .summary = "a web build: a folder of pages, scripts, stylesheets, wasm and source maps",
    .sniff = sniff_web,
    .sniff_folder = sniff_web_folder,
    .read = read_web,
};
