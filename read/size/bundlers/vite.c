/* Vite's manifest. It links files but has no sizes, so on its own it stands for the files that it
 * lists, in the build folder that it lies in. */
#include "read/size/bundlers/metadata.h"
#include "read/size/formats.h"
#include "read/size/web/build.h"
#include "read/size/web/url.h"

typedef struct chunk {
    uint32_t file, source;
    bool is_entry, is_lazy_entry;
    fsvg_ids imports, dynamic_imports; /* chunks */
    fsvg_ids styles, assets;           /* files */
} chunk;

typedef struct manifest {
    fsvg_metadata meta;
    fsvg_json json;
    fsvg_intern keys;
    FSVG_VEC(chunk) chunks; /* by key; one with no source was only referred to */
} manifest;

static fsvg_status find_chunk(manifest *m, fsvg_str key, uint32_t *id)
{
    FSVG_TRY(fsvg_intern_add(m->meta.arena, &m->keys, key, id));
    return FSVG_EXTEND(m->meta.arena, m->chunks, (size_t)*id + 1);
}

static fsvg_status find_file(manifest *m, fsvg_str name, uint32_t *id)
{
    FSVG_TRY(fsvg_metadata_file_id(&m->meta, name, id));
    m->meta.files.items[*id].is_listed = true;
    return FSVG_OK;
}

static fsvg_status read_list(manifest *m, fsvg_status (*find)(manifest *, fsvg_str, uint32_t *),
                             fsvg_ids *list)
{
    for (fsvg_json_array(&m->json); fsvg_json_next_item(&m->json);) {
        uint32_t id;
        FSVG_TRY(find(m, fsvg_json_string(&m->json), &id));
        FSVG_TRY(FSVG_PUSH(m->meta.arena, *list, id));
    }
    return m->json.status;
}

static fsvg_status read_chunk(manifest *m)
{
    fsvg_json *json = &m->json;
    chunk read = {.file = FSVG_NONE};
    uint32_t id;
    FSVG_TRY(find_chunk(m, json->key, &id));
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "file"))
            FSVG_TRY(find_file(m, fsvg_json_string(json), &read.file));
        else if (fsvg_json_key_is(json, "isEntry"))
            read.is_entry = fsvg_json_bool(json);
        else if (fsvg_json_key_is(json, "isDynamicEntry"))
            read.is_lazy_entry = fsvg_json_bool(json);
        else if (fsvg_json_key_is(json, "imports"))
            FSVG_TRY(read_list(m, find_chunk, &read.imports));
        else if (fsvg_json_key_is(json, "dynamicImports"))
            FSVG_TRY(read_list(m, find_chunk, &read.dynamic_imports));
        else if (fsvg_json_key_is(json, "css"))
            FSVG_TRY(read_list(m, find_file, &read.styles));
        else if (fsvg_json_key_is(json, "assets"))
            FSVG_TRY(read_list(m, find_file, &read.assets));
    }
    fsvg_str name = m->keys.texts.items[id];
    if (read.file == FSVG_NONE)
        return fsvg_json_fail(json, "\"%.*s\" has no \"file\"", FSVG_EXCERPT(name));
    /* A shared chunk has no source of its own: its key is "_" and its file's name. */
    if (fsvg_str_starts(name, "_") || name.len == 0)
        name = m->meta.file_names.texts.items[read.file];
    FSVG_TRY(fsvg_metadata_source_id(&m->meta, name, &read.source));
    m->chunks.items[id] = read;
    return json->status;
}

static fsvg_status link_chunks(manifest *m, const chunk *from, fsvg_ids chunks, fsvg_ids *files)
{
    for (size_t i = 0; i < chunks.len; i++) {
        const chunk *to = &m->chunks.items[chunks.items[i]];
        if (to->source == 0)
            continue;
        FSVG_TRY(FSVG_PUSH(m->meta.arena, *files, to->file));
        FSVG_TRY(fsvg_metadata_import(&m->meta, from->source, to->source));
    }
    return FSVG_OK;
}

static fsvg_status describe_chunk(manifest *m, const chunk *from)
{
    fsvg_metadata *meta = &m->meta;
    fsvg_metadata_file *file = &meta->files.items[from->file];
    file->origin = from->source;
    FSVG_TRY(link_chunks(m, from, from->imports, &file->loads));
    FSVG_TRY(link_chunks(m, from, from->dynamic_imports, &file->loads_lazily));
    for (size_t i = 0; i < from->styles.len; i++)
        FSVG_TRY(FSVG_PUSH(meta->arena, file->loads, from->styles.items[i]));
    for (size_t i = 0; i < from->assets.len; i++) {
        fsvg_str name = meta->file_names.texts.items[from->assets.items[i]];
        fsvg_ids *list =
            fsvg_module_kind_of(name) == FSVG_MODULE_WASM ? &file->loads : &file->loads_lazily;
        FSVG_TRY(FSVG_PUSH(meta->arena, *list, from->assets.items[i]));
    }
    fsvg_metadata_entry entry = {.name = meta->source_names.texts.items[from->source]};
    FSVG_TRY(FSVG_PUSH(meta->arena, entry.files, from->file));
    meta->sources.items[from->source].is_entry |= from->is_entry;
    if (from->is_lazy_entry &&
        !fsvg_str_equal(entry.name, meta->file_names.texts.items[from->file]))
        FSVG_TRY(FSVG_PUSH(meta->arena, meta->lazy_entries, entry));
    return from->is_entry ? FSVG_PUSH(meta->arena, meta->entries, entry) : FSVG_OK;
}

static fsvg_status read_listed_files(const fsvg_metadata *meta)
{
    fsvg_size_reader *reader = meta->reader;
    fsvg_str parent = fsvg_path_folder(fsvg_str_of(reader->path)), path;
    fsvg_folder folder;
    fsvg_folder_entries names = {0};
    FSVG_TRY(fsvg_arena_copy(meta->arena, parent.len > 0 ? parent : FSVG_STR("."), &path));
    FSVG_TRY(fsvg_folder_open(path.ptr, meta->arena, &folder, reader->err));
    if (fsvg_str_ends(folder.real, "/.vite/")) {
        FSVG_TRY(fsvg_arena_print(meta->arena, &path, "%s/..", path.ptr));
        FSVG_TRY(fsvg_folder_open(path.ptr, meta->arena, &folder, reader->err));
    }
    for (size_t i = 0; i < meta->files.len && fsvg_input_path(reader->in); i++) {
        fsvg_str name = meta->file_names.texts.items[i];
        fsvg_folder_file found;
        FSVG_TRY(fsvg_folder_find(&folder, name, meta->arena, &found));
        if (found.path && fsvg_module_kind_of(name) != FSVG_MODULE_OTHER)
            FSVG_TRY(
                FSVG_PUSH(meta->arena, names, (fsvg_folder_entry){.name = name, .is_link = true}));
    }
    if (names.len == 0)
        return fsvg_fail(reader->err, FSVG_ERR_USAGE,
                         "%s: a Vite manifest has no sizes, and its files are not beside it; give "
                         "the build folder too",
                         fsvg_input_name(reader->in));
    return fsvg_read_site(&(fsvg_site){.reader = reader, .folder = folder}, names);
}

static fsvg_status read_vite(fsvg_size_reader *reader)
{
    manifest m = {.json = fsvg_json_from_input(reader->in, &reader->scratch, reader->err)};
    FSVG_TRY(fsvg_metadata_init(&m.meta, reader));
    for (fsvg_json_object(&m.json); fsvg_json_next_key(&m.json);)
        FSVG_TRY(read_chunk(&m));
    FSVG_TRY(fsvg_json_finish(&m.json));
    FSVG_TRY(fsvg_metadata_name_sources(&m.meta));
    for (size_t i = 0; i < m.chunks.len; i++)
        if (m.chunks.items[i].source != 0)
            FSVG_TRY(describe_chunk(&m, &m.chunks.items[i]));
    if (reader->bundle->modules.len == 0 && !reader->is_found)
        FSVG_TRY(read_listed_files(&m.meta));
    return fsvg_metadata_apply(&m.meta);
}

static bool sniff_vite(const char *path, fsvg_str head)
{
    (void)path;
    fsvg_json json = fsvg_json_from_text("", head, NULL, NULL);
    fsvg_json_object(&json);
    if (!fsvg_json_next_key(&json))
        return false;
    for (fsvg_json_object(&json); fsvg_json_next_key(&json);)
        if (fsvg_json_key_is(&json, "file"))
            return fsvg_json_peek(&json) == FSVG_JSON_STRING;
    return false;
}

const fsvg_size_format fsvg_size_format_vite = {
    .name = "vite",
    .summary = "Vite's manifest: vite build --manifest",
    .sniff = sniff_vite,
    .read = read_vite,
    .is_metadata = true,
};
