/* Gives the bundle the bundler's graph of imports, and each source its place in it. */
#include "read/size/bundlers/metadata.h"

#include "read/size/web/url.h"

/* A source's node is `first` plus its id. */
static fsvg_status add_nodes(const fsvg_metadata *meta, uint32_t first)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    for (size_t i = 0; i < meta->sources.len; i++) {
        const fsvg_metadata_source *source = &meta->sources.items[i];
        fsvg_import_node node = {.is_entry = source->is_entry, .is_imported = source->is_imported};
        FSVG_TRY(fsvg_arena_copy(&bundle->arena, meta->source_names.texts.items[i], &node.name));
        for (size_t j = 0; j < source->imports.len; j++)
            FSVG_TRY(FSVG_PUSH(&bundle->arena, node.imports, first + source->imports.items[j]));
        FSVG_TRY(FSVG_PUSH(&bundle->arena, bundle->imports, node));
    }
    return FSVG_OK;
}

static fsvg_status place_entry(fsvg_bundle *bundle, uint32_t node, uint32_t module)
{
    fsvg_import_node *entry = &bundle->imports.items[node];
    /* Stats without reasons show an entry point only by its having no issuer. */
    bool starts_chains = entry->is_entry || (!entry->is_imported && entry->imports.len > 0);
    return starts_chains && module != FSVG_NONE ? FSVG_PUSH(&bundle->arena, entry->modules, module)
                                                : FSVG_OK;
}

/* An entry point with no code of its own is in no file's inputs, but may name an entry. */
static fsvg_status place_entries(const fsvg_metadata *meta, uint32_t first,
                                 const uint32_t *module_of_file)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    for (size_t i = 0; i < meta->entries.len; i++) {
        const fsvg_metadata_entry *entry = &meta->entries.items[i];
        uint32_t source = fsvg_intern_find(&meta->source_names, entry->name);
        if (source != FSVG_NONE && entry->files.len > 0)
            FSVG_TRY(place_entry(bundle, first + source, module_of_file[entry->files.items[0]]));
    }
    for (size_t i = 0; i < meta->files.len; i++) {
        const fsvg_metadata_file *file = &meta->files.items[i];
        FSVG_TRY(place_entry(bundle, first + file->origin, module_of_file[i]));
        for (size_t j = 0; j < file->inputs.len; j++)
            FSVG_TRY(place_entry(bundle, first + file->inputs.items[j].source, module_of_file[i]));
    }
    return FSVG_OK;
}

/* A source map's paths start from the build folder and a bundler's from where it ran, so one of
 * the two names for a source may be the end of the other. */
typedef struct endings {
    fsvg_intern names;
    fsvg_ids sources;
} endings;

static fsvg_status index_endings(const fsvg_metadata *meta, fsvg_metadata_inputs inputs,
                                 fsvg_arena *arena, endings *index)
{
    for (size_t i = 0; i < inputs.len; i++) {
        fsvg_str name = meta->source_names.texts.items[inputs.items[i].source];
        for (uint32_t id; fsvg_path_descend(&name);) {
            FSVG_TRY(fsvg_intern_add(arena, &index->names, name, &id));
            if (id == index->sources.len)
                FSVG_TRY(FSVG_PUSH(arena, index->sources, inputs.items[i].source));
        }
    }
    return FSVG_OK;
}

/* 0 if the bundler does not know the source. */
static fsvg_status find_source(const fsvg_metadata *meta, const fsvg_metadata_file *file,
                               fsvg_str name, fsvg_arena *arena, endings *index, uint32_t *source)
{
    *source = fsvg_intern_find(&meta->source_names, name);
    if (*source != FSVG_NONE)
        return FSVG_OK;
    if (index->sources.len == 0)
        FSVG_TRY(index_endings(meta, file->inputs, arena, index));
    uint32_t id = fsvg_intern_find(&index->names, name);
    *source = id < index->sources.len ? index->sources.items[id] : FSVG_NONE;
    while (*source == FSVG_NONE && fsvg_path_descend(&name))
        *source = fsvg_intern_find(&meta->source_names, name);
    *source = *source == FSVG_NONE ? 0 : *source;
    return FSVG_OK;
}

static fsvg_status place_sources(const fsvg_metadata *meta, const fsvg_metadata_file *file,
                                 fsvg_module *module, uint32_t first, fsvg_arena *arena)
{
    endings index = {0};
    for (size_t i = 0; i < module->sources.len; i++) {
        fsvg_source *source = &module->sources.items[i];
        uint32_t id;
        if (fsvg_is_bracketed(source->name) || source->provenance)
            continue;
        FSVG_TRY(find_source(meta, file, source->name, arena, &index, &id));
        if (id == 0 && file->origin == 0)
            continue;
        FSVG_TRY(FSVG_ALLOC(&meta->reader->bundle->arena, source->provenance, 1));
        *source->provenance = (fsvg_provenance){
            .node = first + (file->origin != 0 ? file->origin : id),
            .is_by_chunks = file->origin != 0,
            .is_in_node = file->origin != 0 && id != file->origin,
        };
    }
    return FSVG_OK;
}

fsvg_status fsvg_metadata_explain(const fsvg_metadata *meta, const uint32_t *module_of_file)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    uint32_t first = (uint32_t)bundle->imports.len;
    FSVG_TRY(add_nodes(meta, first));
    FSVG_TRY(place_entries(meta, first, module_of_file));
    for (size_t i = 0; i < meta->files.len; i++) {
        if (module_of_file[i] == FSVG_NONE)
            continue;
        fsvg_module *module = &bundle->modules.items[module_of_file[i]];
        if (module->kind == FSVG_MODULE_WASM)
            continue;
        fsvg_arena arena = {0};
        fsvg_status status = place_sources(meta, &meta->files.items[i], module, first, &arena);
        fsvg_arena_free(&arena);
        FSVG_TRY(status);
    }
    return FSVG_OK;
}
