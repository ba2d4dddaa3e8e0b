/* What a size format is, and what it has to work with. */
#ifndef FSVG_READ_SIZE_FORMAT_H
#define FSVG_READ_SIZE_FORMAT_H

#include "model/bundle.h"
#include "read/options.h"

/* A file that is not weighed, but explains one that is: a debug file or a linker map. */
typedef struct fsvg_size_companion {
    const char *path;
    bool is_binary, was_used;
} fsvg_size_companion;

typedef struct fsvg_size_reader {
    const char *path; /* as the user gave it; "-" is standard input */
    fsvg_input *in;   /* NULL for a folder */
    bool is_alone;    /* no other path adds modules, so names need not tell paths apart */
    bool has_pages;   /* routes came from pages, so a bundler's entry points are not routes */
    bool is_baseline; /* it may be a saved report, whatever --from says */
    bool was_mapped;  /* set by a format that went around `in`, which need not be finished */
    fsvg_size_companion *companions;
    size_t companion_count;
    bool is_found;           /* metadata that lay in a build folder, and may list other files too */
    const char *site_folder; /* set by a format: where to look for such metadata */
    fsvg_bundle *bundle;
    const fsvg_read_options *options;
    const char *base_url; /* NULL: work it out */
    fsvg_strs external;   /* patterns of addresses that are not expected in the build */
    const fsvg_warnings *warnings;
    fsvg_error *err;
    fsvg_arena scratch; /* freed when the format returns */
} fsvg_size_reader;

typedef struct fsvg_size_format {
    const char *name;    /* for --from */
    const char *summary; /* for --list-formats */
    /* Judges a file by its path and first bytes. NULL if the format reads no files. */
    bool (*sniff)(const char *path, fsvg_str head);
    /* NULL if the format reads no folders. */
    fsvg_status (*sniff_folder)(const char *path, bool *is_ours);
    /* Adds modules whose sources add up, and any routes. Its caller finishes the input, compresses
     * the modules that give their bytes, and traces the routes. */
    fsvg_status (*read)(fsvg_size_reader *reader);
    /* A bundler's account of a build. It is read last, and explains the files read before it. */
    bool is_metadata;
    /* Whether a file of this format is a companion when it is given beside another. May be NULL. */
    bool (*is_companion)(const char *path, fsvg_str head);
} fsvg_size_format;

/* return fsvg_size_malformed(reader, "expected a size, found %s", text); */
#define fsvg_size_malformed(reader, ...)                                                           \
    fsvg_fail_at((reader)->err, (reader)->in, FSVG_ERR_SYNTAX, __VA_ARGS__)

#endif
