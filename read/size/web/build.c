#include "read/size/web/build.h"

#include "read/size/web/file_types.h"
#include "read/size/web/steps.h"

static bool is_our_report(fsvg_str page)
{
    return fsvg_str_has(fsvg_str_head(page, 512), "<meta name=\"generator\" content=\"flamesvg ");
}

/* An input, unlike a plain read, decodes UTF-16. */
static fsvg_status read_page(fsvg_site *site, fsvg_site_file *page, fsvg_arena *arena)
{
    fsvg_error *err = site->reader->err;
    fsvg_str text;
    fsvg_input *in;
    bool was_packed;
    FSVG_TRY(fsvg_read_served_file(page->path, arena, &text, &was_packed, err));
    FSVG_TRY(fsvg_input_from_memory(page->path, text, &in, err));
    fsvg_status status = fsvg_input_rest(in, &text, err);
    if (status == FSVG_OK && is_our_report(text)) {
        page->role = FSVG_SITE_OTHER;
        page->is_report = true;
    } else if (status == FSVG_OK) {
        status = fsvg_site_read_page(site, page, text);
    }
    fsvg_input_close(in);
    return status;
}

static fsvg_status add_page(fsvg_site *site, fsvg_site_file *page)
{
    fsvg_arena arena = {0};
    page->role = FSVG_SITE_PAGE;
    page->loads.name = page->address;
    if (!site->reader->is_alone)
        FSVG_TRY(fsvg_site_name_of(site, page, &page->loads.name));
    fsvg_status status = read_page(site, page, &arena);
    fsvg_arena_free(&arena);
    return status;
}

static fsvg_status add_code(fsvg_site *site, fsvg_site_file *file)
{
    fsvg_bundle *bundle = site->reader->bundle;
    fsvg_module *module;
    fsvg_str name, path;
    file->role = FSVG_SITE_CODE;
    file->id = (uint32_t)bundle->modules.len;
    FSVG_TRY(fsvg_site_name_of(site, file, &name));
    FSVG_TRY(fsvg_bundle_add_module(bundle, name, &module));
    FSVG_TRY(fsvg_arena_copy(&bundle->arena, fsvg_str_of(file->path), &path));
    module->file = path.ptr;
    module->use = FSVG_USE_UNUSED;
    return FSVG_OK;
}

fsvg_status fsvg_site_add(fsvg_site *site, fsvg_folder_entry stored, fsvg_str address)
{
    fsvg_arena *arena = &site->reader->scratch;
    bool is_page = fsvg_is_page(address);
    bool is_code = fsvg_module_kind_of(address) != FSVG_MODULE_OTHER;
    fsvg_folder_file found = {.size = stored.size};
    site->has_links |= stored.is_link;
    /* Cloudflare runs `_worker.js`, and does not serve it. */
    if (stored.is_apart || fsvg_str_starts(address, "_worker.js") ||
        fsvg_site_file_at(site, address))
        return FSVG_OK;
    FSVG_TRY(stored.is_link ? fsvg_folder_find(&site->folder, stored.name, arena, &found)
                            : fsvg_folder_path(&site->folder, stored.name, arena, &found.path));
    if (!found.path && !is_page && !is_code)
        return FSVG_OK;
    if (!found.path)
        return fsvg_bundle_note(site->reader->bundle,
                                "%.*s is left out, as it leads to no file in %s",
                                FSVG_SPREAD(stored.name), site->folder.path);
    uint32_t index;
    FSVG_TRY(fsvg_intern_add(arena, &site->addresses, fsvg_unpacked_name(address), &index));
    fsvg_site_file file = {.address = site->addresses.texts.items[index],
                           .stored = stored,
                           .path = found.path,
                           .role = FSVG_SITE_OTHER,
                           .id = FSVG_NONE};
    file.stored.size = found.size;
    if (is_page || is_code)
        FSVG_TRY(is_page ? add_page(site, &file) : add_code(site, &file));
    return FSVG_PUSH(arena, site->files, file);
}

fsvg_status fsvg_site_read(fsvg_site *site)
{
    FSVG_TRY(fsvg_site_read_code(site));
    FSVG_TRY(fsvg_site_name_sources(site));
    if (site->reader->in)
        return FSVG_OK; /* what a single file refers to was not given */
    FSVG_TRY(fsvg_site_link(site));
    return fsvg_site_find_untraced(site);
}

fsvg_status fsvg_site_add_page_routes(fsvg_site *site)
{
    for (size_t i = 0; i < site->files.len; i++) {
        fsvg_route loads = site->files.items[i].loads, *route;
        if (site->files.items[i].role != FSVG_SITE_PAGE)
            continue;
        FSVG_TRY(fsvg_bundle_add_route(site->reader->bundle, loads.name, &route));
        loads.name = route->name;
        *route = loads;
    }
    return FSVG_OK;
}

fsvg_status fsvg_read_site(fsvg_site *site, fsvg_folder_entries entries)
{
    for (size_t i = 0; i < entries.len; i++)
        FSVG_TRY(fsvg_site_add(site, entries.items[i], entries.items[i].name));
    FSVG_TRY(fsvg_site_read(site));
    return fsvg_site_add_page_routes(site);
}
