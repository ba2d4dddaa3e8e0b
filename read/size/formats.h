/* Anything with sizes, from paths to a model. */
#ifndef FSVG_READ_SIZE_FORMATS_H
#define FSVG_READ_SIZE_FORMATS_H

#include "read/size/format.h"

extern const fsvg_size_format fsvg_size_format_web, fsvg_size_format_esbuild,
    fsvg_size_format_webpack, fsvg_size_format_vite, fsvg_size_format_json, fsvg_size_format_elf,
    fsvg_size_format_wasm, fsvg_size_format_files, fsvg_size_format_sizes, fsvg_size_format_du_ab,
    fsvg_size_format_du_ak, fsvg_size_format_archive;

/* In the order in which they are tried. Ends in NULL. */
extern const fsvg_size_format *const fsvg_size_formats[];

/* Reads the paths into `like->bundle`, taking the options from `like` too. */
fsvg_status fsvg_read_sizes(const fsvg_size_reader *like, const char *const *paths, size_t count);

#endif
