/* A bundler's own account of a build, in the one shape that its three dialects are read into. */
#ifndef FSVG_READ_SIZE_BUNDLERS_METADATA_H
#define FSVG_READ_SIZE_BUNDLERS_METADATA_H

#include "base/json/json.h"
#include "read/size/format.h"

typedef struct fsvg_metadata_input {
    uint32_t source;
    int64_t bytes;
} fsvg_metadata_input;

typedef FSVG_VEC(fsvg_metadata_input) fsvg_metadata_inputs;

typedef struct fsvg_metadata_file {
    bool is_listed; /* as an output, and not only referred to */
    int64_t raw;
    fsvg_metadata_inputs inputs;
    fsvg_ids loads, loads_lazily; /* files */
    uint32_t origin; /* the source that stands for all in it when `inputs` is unknown; else 0 */
} fsvg_metadata_file;

typedef struct fsvg_metadata_entry {
    fsvg_str name;
    fsvg_ids files;
} fsvg_metadata_entry;

typedef struct fsvg_metadata_source {
    fsvg_ids imports;
    bool is_entry, is_imported;
} fsvg_metadata_source;

typedef struct fsvg_metadata {
    fsvg_size_reader *reader;
    fsvg_arena *arena;
    fsvg_intern file_names, source_names; /* by id; source 0 has no name */
    FSVG_VEC(fsvg_metadata_file) files;
    FSVG_VEC(fsvg_metadata_source) sources;
    FSVG_VEC(fsvg_metadata_entry) entries, lazy_entries;
    bool has_sizes;
    bool is_one_of_several;     /* configurations, whose files may have the same names */
    bool inputs_are_unminified; /* so they give only proportions */
    bool names_all_chunks;      /* so none is left untraced */
    bool names_include_folder;  /* the one that the build was written to */
} fsvg_metadata;

fsvg_status fsvg_metadata_init(fsvg_metadata *meta, fsvg_size_reader *reader);
/* Each finds or adds one. Adding moves the others. */
fsvg_status fsvg_metadata_file_id(fsvg_metadata *meta, fsvg_str name, uint32_t *file);
fsvg_status fsvg_metadata_source_id(fsvg_metadata *meta, fsvg_str name, uint32_t *source);
fsvg_status fsvg_metadata_import(fsvg_metadata *meta, uint32_t importer, uint32_t source);

/* Once all sources are known: they had their places for names until now. */
fsvg_status fsvg_metadata_name_sources(fsvg_metadata *meta);

/* Explains the modules that were read from files; if there are none, adds its own. */
fsvg_status fsvg_metadata_apply(const fsvg_metadata *meta);
/* The part of that which records why each source is there. */
fsvg_status fsvg_metadata_explain(const fsvg_metadata *meta, const uint32_t *module_of_file);

/* Gives bytes that a map left without an owner to the inputs that it does not name. */
fsvg_status fsvg_metadata_name_unmapped(const fsvg_metadata *meta, const fsvg_metadata_file *file,
                                        fsvg_module *module);

/* A count of bytes; anything negative or absurd fails the cursor. */
int64_t fsvg_json_bytes(fsvg_json *json);

#endif
