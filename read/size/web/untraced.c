/* Finds the files that a script may load by a name that it computes. */
#include "read/size/web/steps.h"

#include "read/size/web/file_types.h"
#include "read/size/web/url.h"

bool fsvg_is_chunk_loader(fsvg_str text)
{
    return fsvg_str_has(text, "Loading chunk ") || fsvg_str_has(text, "Loading CSS chunk ");
}

bool fsvg_is_chunk(fsvg_str text)
{
    static const char *const marks[] = {"webpackChunk", "webpackJsonp", "rspackChunk",
                                        "__webpack_ids__", "__webpack_esm_ids__"};
    for (size_t i = 0; i < FSVG_COUNT(marks); i++)
        if (fsvg_str_has(fsvg_str_head(text, 1024), marks[i]))
            return true;
    return false;
}

static bool has_text(fsvg_str text, fsvg_str wanted)
{
    return wanted.len > 0 && memmem(text.ptr, text.len, wanted.ptr, wanted.len) != NULL;
}

/* The loader lists the hash of each of its chunks, which tells them from an older build's. */
static bool may_load(fsvg_str loader, const fsvg_site_file *file)
{
    fsvg_str hash = fsvg_hash_in_name(file->address);
    if (hash.len > 0)
        return has_text(loader, hash);
    if (fsvg_module_kind_of(file->address) == FSVG_MODULE_SCRIPT)
        return file->is_chunk;
    fsvg_str id = fsvg_str_split(fsvg_str_split_last(file->address, '/').after, '.').before;
    return fsvg_str_has(loader, "Loading CSS chunk ") && has_text(loader, id);
}

static fsvg_status mark_chunks(fsvg_site *site, const fsvg_site_file *loader)
{
    fsvg_arena arena = {0};
    fsvg_str text;
    fsvg_status status =
        fsvg_read_served_file(loader->path, &arena, &text, &(bool){0}, site->reader->err);
    for (size_t i = 0; i < site->files.len && status == FSVG_OK; i++) {
        const fsvg_site_file *file = &site->files.items[i];
        if (file->role == FSVG_SITE_CODE && fsvg_site_module(site, file)->use == FSVG_USE_UNUSED &&
            may_load(text, file))
            fsvg_site_module(site, file)->use = FSVG_USE_UNTRACED;
    }
    fsvg_arena_free(&arena);
    return status;
}

static void mark_matching(fsvg_site *site, fsvg_module_kind kind, const char *start,
                          const char *end)
{
    for (size_t i = 0; i < site->files.len; i++) {
        const fsvg_site_file *file = &site->files.items[i];
        if (fsvg_module_kind_of(file->address) == kind && fsvg_str_starts(file->address, start) &&
            fsvg_str_ends(file->address, end))
            fsvg_site_module(site, file)->use = FSVG_USE_UNTRACED;
    }
}

static fsvg_status mark_computed(fsvg_site *site, const fsvg_site_file *from,
                                 fsvg_reference reference)
{
    fsvg_str url = reference.url;
    if (reference.kind == FSVG_REFERENCE_MENTION && fsvg_str_starts(url, ".") &&
        !fsvg_str_has(url, "/"))
        mark_matching(site, FSVG_MODULE_WASM, "", url.ptr); /* hash + ".module.wasm" */
    bool is_relative = fsvg_str_starts(url, ".");
    if (reference.kind != FSVG_REFERENCE_PREFIX || !(is_relative || fsvg_str_starts(url, "/")))
        return FSVG_OK;
    fsvg_arena *arena = &site->reader->scratch;
    fsvg_str start;
    FSVG_TRY(fsvg_path_join(arena, is_relative ? fsvg_path_folder(from->address) : FSVG_STR(""),
                            url, &start));
    if (start.len > 0 && fsvg_str_ends(url, "/"))
        FSVG_TRY(fsvg_arena_print(arena, &start, "%s/", start.ptr));
    mark_matching(site, FSVG_MODULE_SCRIPT, start.ptr, "");
    return FSVG_OK;
}

fsvg_status fsvg_site_find_untraced(fsvg_site *site)
{
    bool has_read_page = false; /* pages that inline a loader all inline the same one */
    for (size_t i = 0; i < site->files.len; i++) {
        const fsvg_site_file *file = &site->files.items[i];
        bool is_page = file->role == FSVG_SITE_PAGE;
        if (file->is_loader && !(is_page && has_read_page))
            FSVG_TRY(mark_chunks(site, file));
        has_read_page |= file->is_loader && is_page;
        for (size_t j = 0; j < file->references.len; j++)
            FSVG_TRY(mark_computed(site, file, file->references.items[j]));
    }
    return FSVG_OK;
}
