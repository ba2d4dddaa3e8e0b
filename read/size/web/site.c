#include "read/size/web/site.h"

#include "read/size/web/url.h"

#include <fnmatch.h>

fsvg_status fsvg_site_name_of(const fsvg_site *site, const fsvg_site_file *file, fsvg_str *name)
{
    *name = file->stored.name;
    if (site->reader->is_alone)
        return FSVG_OK;
    return fsvg_path_join(&site->reader->scratch, FSVG_STR(""), fsvg_str_of(file->path), name);
}

bool fsvg_site_is_external(const fsvg_site *site, fsvg_str address)
{
    fsvg_strs globs = site->reader->external;
    for (size_t i = 0; i < globs.len; i++)
        if (fsvg_str_equal(globs.items[i], address) ||
            fnmatch(globs.items[i].ptr, address.ptr, 0) == 0)
            return true;
    return site->made_on_request && fsvg_str_ends(address, site->made_on_request);
}

fsvg_status fsvg_site_report_missing(fsvg_site *site, fsvg_str from, fsvg_str address,
                                     const char *why)
{
    fsvg_bundle *bundle = site->reader->bundle;
    fsvg_missing_file missing;
    FSVG_TRY(fsvg_arena_copy(&bundle->arena, address, &missing.address));
    if (fsvg_site_is_external(site, missing.address))
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_copy(&bundle->arena, from, &missing.from));
    FSVG_TRY(FSVG_PUSH(&bundle->arena, bundle->missing, missing));
    uint32_t known = (uint32_t)site->missing.texts.len, id;
    FSVG_TRY(fsvg_intern_add(&site->reader->scratch, &site->missing, address, &id));
    if (id < known)
        return FSVG_OK;
    return fsvg_bundle_note(bundle, "%s loads %s, which %s", missing.from.ptr, missing.address.ptr,
                            why);
}
