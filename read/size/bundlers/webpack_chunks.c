#include "read/size/bundlers/webpack_chunks.h"

#include "read/size/web/url.h"

typedef fsvg_webpack_chunk chunk;
typedef fsvg_webpack_compilation compilation;

static fsvg_status link_script(compilation *c, const chunk *from, bool imports,
                               fsvg_metadata_file *file)
{
    fsvg_metadata *meta = c->meta;
    for (size_t i = 0; i < from->auxiliary_files.len; i++) {
        uint32_t id = from->auxiliary_files.items[i];
        bool is_wasm = fsvg_module_kind_of(meta->file_names.texts.items[id]) == FSVG_MODULE_WASM;
        fsvg_ids *list = is_wasm ? &file->loads : &file->loads_lazily;
        FSVG_TRY(FSVG_PUSH(meta->arena, *list, id));
    }
    for (size_t i = 0; imports && i < from->children.len; i++) {
        fsvg_ids files = c->chunks.items[from->children.items[i]].files;
        for (size_t j = 0; j < files.len; j++)
            FSVG_TRY(FSVG_PUSH(meta->arena, file->loads_lazily, files.items[j]));
    }
    return FSVG_OK;
}

/* A worker's chunks are no chunk's children. Only their origins say what starts them. */
static fsvg_status find_workers(compilation *c, fsvg_ids **by_source)
{
    fsvg_arena *arena = c->meta->arena;
    bool *is_child;
    FSVG_TRY(FSVG_ALLOC(arena, is_child, c->chunks.len));
    for (size_t i = 0; i < c->chunks.len; i++)
        for (size_t j = 0; j < c->chunks.items[i].children.len; j++)
            is_child[c->chunks.items[i].children.items[j]] = true;
    for (size_t i = 0; i < c->chunks.len; i++) {
        const chunk *worker = &c->chunks.items[i];
        for (size_t j = 0; !is_child[i] && !worker->is_initial && j < worker->origins.len; j++) {
            uint32_t source = worker->origins.items[j].source;
            if (!*by_source)
                FSVG_TRY(FSVG_ALLOC(arena, *by_source, c->meta->sources.len));
            for (size_t k = 0; source != 0 && k < worker->files.len; k++)
                FSVG_TRY(FSVG_PUSH(arena, (*by_source)[source], worker->files.items[k]));
        }
    }
    return FSVG_OK;
}

static fsvg_status link_workers(compilation *c, const fsvg_ids *by_source, fsvg_metadata_file *file)
{
    for (size_t i = 0; by_source && i < file->inputs.len; i++) {
        fsvg_ids files = by_source[file->inputs.items[i].source];
        for (size_t j = 0; j < files.len; j++)
            FSVG_TRY(FSVG_PUSH(c->meta->arena, file->loads_lazily, files.items[j]));
    }
    return FSVG_OK;
}

/* What an import resolved to: a source of the chunk that is `wanted` with an ending. */
static fsvg_str name_request(const compilation *c, const chunk *in, fsvg_str wanted)
{
    for (size_t i = 0; i < in->scripts.len; i++) {
        fsvg_str name = c->meta->source_names.texts.items[in->scripts.items[i].source], rest = name;
        if (fsvg_str_drop_prefix(&rest, wanted.ptr) &&
            (rest.len == 0 || rest.ptr[0] == '.' || fsvg_str_starts(rest, "/index.")))
            return name;
    }
    return FSVG_STR("");
}

/* The chunks that one import asks for are one entry. */
static fsvg_status add_lazy_entries(compilation *c, const chunk *from, fsvg_intern *requests)
{
    fsvg_metadata *meta = c->meta;
    fsvg_map seen = {0};
    for (size_t i = 0; !from->is_initial && i < from->origins.len; i++) {
        fsvg_str request = from->origins.items[i].request;
        fsvg_str importer = meta->source_names.texts.items[from->origins.items[i].source];
        uint32_t id, first = (uint32_t)i;
        if (request.len == 0)
            continue;
        if (fsvg_str_starts(request, "."))
            FSVG_TRY(fsvg_path_join(meta->arena, fsvg_path_folder(importer), request, &request));
        FSVG_TRY(fsvg_intern_add(meta->arena, requests, request, &id));
        FSVG_TRY(fsvg_map_claim(meta->arena, &seen, id, &first));
        if (first != i)
            continue;
        FSVG_TRY(FSVG_EXTEND(meta->arena, meta->lazy_entries, (size_t)id + 1));
        fsvg_metadata_entry *entry = &meta->lazy_entries.items[id];
        fsvg_str source = name_request(c, from, request);
        if (source.len > 0 || entry->name.len == 0)
            entry->name = source.len > 0 ? source : request;
        for (size_t j = 0; j < from->files.len; j++)
            FSVG_TRY(FSVG_PUSH(meta->arena, entry->files, from->files.items[j]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_webpack_link(compilation *c)
{
    fsvg_metadata *meta = c->meta;
    fsvg_ids *workers = NULL;
    fsvg_intern requests = {0};
    FSVG_TRY(fsvg_metadata_name_sources(meta));
    FSVG_TRY(find_workers(c, &workers));
    for (size_t i = 0; i < c->entries.len; i++)
        for (size_t j = 0; j < c->entries.items[i].len; j++)
            c->chunks.items[c->entries.items[i].items[j]].entry_count++;
    for (size_t i = 0; i < c->chunks.len; i++) {
        const chunk *from = &c->chunks.items[i];
        FSVG_TRY(add_lazy_entries(c, from, &requests));
        /* A chunk that entries share has the children of them all; each entry's own has its own. */
        bool imports = !from->is_initial || from->entry_count <= 1;
        for (size_t j = 0; j < from->files.len; j++) {
            uint32_t id = from->files.items[j];
            fsvg_metadata_file *file = &meta->files.items[id];
            fsvg_module_kind kind = fsvg_module_kind_of(meta->file_names.texts.items[id]);
            file->inputs = kind == FSVG_MODULE_STYLE ? from->styles : from->scripts;
            meta->names_all_chunks |= from->children.len > 0;
            if (kind == FSVG_MODULE_SCRIPT)
                FSVG_TRY(link_script(c, from, imports, file));
            FSVG_TRY(link_workers(c, workers, file));
        }
    }
    return FSVG_OK;
}
