#include "read/size/web/file_types.h"

#include "base/compress/brotli.h"
#include "base/input.h"
#include "model/bundle.h"

static bool has_extension(fsvg_str name, const char *const *extensions)
{
    fsvg_split parts = fsvg_str_split_last(name, '.');
    for (; parts.found && *extensions; extensions++)
        if (fsvg_str_is_any_case(parts.after, *extensions))
            return true;
    return false;
}

bool fsvg_is_page(fsvg_str name)
{
    static const char *const extensions[] = {"html", "htm", NULL};
    return has_extension(fsvg_unpacked_name(name), extensions);
}

bool fsvg_is_image_or_font(fsvg_str name)
{
    static const char *const extensions[] = {"png", "jpg",   "jpeg", "gif", "webp", "avif",
                                             "jxl", "apng",  "svg",  "ico", "bmp",  "cur",
                                             "eot", "woff2", "woff", "ttf", "otf",  NULL};
    return has_extension(name, extensions);
}

bool fsvg_is_web_content(fsvg_str name)
{
    static const char *const extensions[] = {
        "map",  "json", "txt",  "xml",  "md",  "pdf",      "rsc",     "webmanifest", "geojson",
        "mp4",  "webm", "mov",  "mp3",  "ogg", "wav",      "m4a",     "vtt",         "glb",
        "gltf", "hdr",  "ktx2", "data", "pck", "unityweb", "symbols", NULL};
    name = fsvg_unpacked_name(name);
    return fsvg_module_kind_of(name) != FSVG_MODULE_OTHER || fsvg_is_page(name) ||
           fsvg_is_image_or_font(name) || has_extension(name, extensions);
}

fsvg_status fsvg_read_served_file(const char *path, fsvg_arena *arena, fsvg_str *bytes,
                                  bool *was_packed, fsvg_error *err)
{
    const fsvg_codec *codec = NULL;
    FSVG_TRY(fsvg_read_file(path, arena, bytes, err));
    if (fsvg_str_ends(fsvg_str_of(path), ".br"))
        FSVG_TRY(fsvg_brotli_codec(&codec, err));
    else if (fsvg_str_starts(*bytes, "\x1f\x8b") || fsvg_str_starts(*bytes, "\x28\xb5\x2f\xfd"))
        codec = fsvg_codec_for(*bytes);
    *was_packed = codec != NULL;
    return codec ? fsvg_decompress(path, codec, arena, bytes, err) : FSVG_OK;
}
