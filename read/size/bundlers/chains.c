/* Why each source is in a build: the shortest chain of imports from an entry point. */
#include "read/size/bundlers/metadata.h"

#include "read/size/web/url.h"

static fsvg_status record(const fsvg_metadata *meta, fsvg_str source, uint32_t importer)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    fsvg_str name = meta->source_names.texts.items[importer];
    if (name.len == 0 || fsvg_str_equal(source, name))
        return FSVG_OK;
    return fsvg_lookup_add(&bundle->arena, &bundle->importers, source, name);
}

/* Breadth first from the entry points, and then from whatever else nothing imports. */
static fsvg_status find_importers(const fsvg_metadata *meta, uint32_t *importers)
{
    size_t count = meta->sources.len, head = 0, tail = 0;
    uint32_t *queue;
    bool *is_seen;
    FSVG_TRY(FSVG_ALLOC(meta->arena, queue, count));
    FSVG_TRY(FSVG_ALLOC(meta->arena, is_seen, count));
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 1; i < count; i++) {
            const fsvg_metadata_source *source = &meta->sources.items[i];
            if (!is_seen[i] && (pass == 0 ? source->is_entry : !source->is_imported)) {
                is_seen[i] = true;
                queue[tail++] = i;
            }
        }
        for (; head < tail; head++) {
            fsvg_ids imports = meta->sources.items[queue[head]].imports;
            for (size_t i = 0; i < imports.len; i++) {
                uint32_t source = imports.items[i];
                if (is_seen[source])
                    continue;
                is_seen[source] = true;
                importers[source] = queue[head];
                queue[tail++] = source;
            }
        }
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

static fsvg_status explain_module(const fsvg_metadata *meta, const fsvg_metadata_file *file,
                                  const fsvg_module *module, const uint32_t *importers,
                                  fsvg_arena *arena)
{
    endings index = {0};
    for (size_t i = 0; i < module->sources.len; i++) {
        fsvg_str name = module->sources.items[i].name, ending = name;
        if (fsvg_is_bracketed(name) || fsvg_intern_find(&meta->source_names, name) != FSVG_NONE)
            continue;
        if (index.sources.len == 0)
            FSVG_TRY(index_endings(meta, file->inputs, arena, &index));
        uint32_t id = fsvg_intern_find(&index.names, name);
        uint32_t source = id < index.sources.len ? index.sources.items[id] : FSVG_NONE;
        while (source == FSVG_NONE && file->origin == 0 && fsvg_path_descend(&ending))
            source = fsvg_intern_find(&meta->source_names, ending);
        FSVG_TRY(record(meta, name, source == FSVG_NONE ? file->origin : importers[source]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_metadata_explain(const fsvg_metadata *meta, const uint32_t *module_of_file)
{
    uint32_t *importers;
    FSVG_TRY(FSVG_ALLOC(meta->arena, importers, meta->sources.len));
    FSVG_TRY(find_importers(meta, importers));
    for (size_t i = 1; i < meta->sources.len; i++)
        FSVG_TRY(record(meta, meta->source_names.texts.items[i], importers[i]));
    for (size_t i = 0; i < meta->files.len; i++) {
        if (module_of_file[i] == FSVG_NONE)
            continue;
        const fsvg_module *module = &meta->reader->bundle->modules.items[module_of_file[i]];
        if (module->kind == FSVG_MODULE_WASM)
            continue;
        fsvg_arena arena = {0};
        fsvg_status status = explain_module(meta, &meta->files.items[i], module, importers, &arena);
        fsvg_arena_free(&arena);
        FSVG_TRY(status);
    }
    return FSVG_OK;
}
