/* esbuild's metafile, which Bun and Angular's builder write too. */
#include "read/size/bundlers/metadata.h"
#include "read/size/formats.h"

typedef struct entry_point {
    uint32_t file, source, styles;
} entry_point;

typedef struct metafile {
    fsvg_metadata meta;
    fsvg_json json;
    FSVG_VEC(entry_point) entry_points;
} metafile;

typedef fsvg_status name_finder(fsvg_metadata *meta, fsvg_str name, uint32_t *id);

/* `*target` is FSVG_NONE for an import that was left out of the bundle. */
static fsvg_status read_import(metafile *m, name_finder *find, uint32_t *target, bool *is_dynamic)
{
    fsvg_json *json = &m->json;
    bool is_external = false;
    *target = FSVG_NONE;
    *is_dynamic = false;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "path"))
            FSVG_TRY(find(&m->meta, fsvg_json_string(json), target));
        else if (fsvg_json_key_is(json, "kind"))
            *is_dynamic = fsvg_str_is(fsvg_json_string(json), "dynamic-import");
        else if (fsvg_json_key_is(json, "external"))
            is_external = fsvg_json_bool(json);
    }
    if (is_external)
        *target = FSVG_NONE;
    return json->status;
}

static fsvg_status read_input(metafile *m)
{
    fsvg_json *json = &m->json;
    uint32_t source, target;
    bool is_dynamic;
    FSVG_TRY(fsvg_metadata_source_id(&m->meta, json->key, &source));
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (!fsvg_json_key_is(json, "imports"))
            continue;
        for (fsvg_json_array(json); fsvg_json_next_item(json);) {
            FSVG_TRY(read_import(m, fsvg_metadata_source_id, &target, &is_dynamic));
            if (target != FSVG_NONE)
                FSVG_TRY(fsvg_metadata_import(&m->meta, source, target));
        }
    }
    return json->status;
}

static fsvg_status read_output_imports(metafile *m, fsvg_metadata_file *file)
{
    for (fsvg_json_array(&m->json); fsvg_json_next_item(&m->json);) {
        uint32_t target;
        bool is_dynamic;
        FSVG_TRY(read_import(m, fsvg_metadata_file_id, &target, &is_dynamic));
        fsvg_ids *list = is_dynamic ? &file->loads_lazily : &file->loads;
        if (target == FSVG_NONE)
            continue;
        FSVG_TRY(FSVG_PUSH(m->meta.arena, *list, target));
    }
    return m->json.status;
}

static fsvg_status read_output_inputs(metafile *m, fsvg_metadata_file *file)
{
    fsvg_json *json = &m->json;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        fsvg_metadata_input input = {0};
        FSVG_TRY(fsvg_metadata_source_id(&m->meta, json->key, &input.source));
        for (fsvg_json_object(json); fsvg_json_next_key(json);)
            if (fsvg_json_key_is(json, "bytesInOutput"))
                input.bytes = fsvg_json_bytes(json);
        FSVG_TRY(FSVG_PUSH(m->meta.arena, file->inputs, input));
    }
    return json->status;
}

static fsvg_status read_output(metafile *m)
{
    fsvg_json *json = &m->json;
    fsvg_metadata_file file = {.is_listed = true};
    entry_point entry = {.styles = FSVG_NONE};
    FSVG_TRY(fsvg_metadata_file_id(&m->meta, json->key, &entry.file));
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "bytes"))
            file.raw = fsvg_json_bytes(json);
        else if (fsvg_json_key_is(json, "imports"))
            FSVG_TRY(read_output_imports(m, &file));
        else if (fsvg_json_key_is(json, "inputs"))
            FSVG_TRY(read_output_inputs(m, &file));
        else if (fsvg_json_key_is(json, "entryPoint"))
            FSVG_TRY(fsvg_metadata_source_id(&m->meta, fsvg_json_string(json), &entry.source));
        else if (fsvg_json_key_is(json, "cssBundle"))
            FSVG_TRY(fsvg_metadata_file_id(&m->meta, fsvg_json_string(json), &entry.styles));
    }
    m->meta.files.items[entry.file] = file;
    return entry.source ? FSVG_PUSH(m->meta.arena, m->entry_points, entry) : json->status;
}

/* The target of a dynamic import has an `entryPoint` too. */
static fsvg_status add_entries(metafile *m)
{
    fsvg_metadata *meta = &m->meta;
    bool *is_lazy;
    FSVG_TRY(FSVG_ALLOC(meta->arena, is_lazy, meta->files.len));
    for (size_t i = 0; i < meta->files.len; i++)
        for (size_t j = 0; j < meta->files.items[i].loads_lazily.len; j++)
            is_lazy[meta->files.items[i].loads_lazily.items[j]] = true;
    for (size_t i = 0; i < m->entry_points.len; i++) {
        entry_point point = m->entry_points.items[i];
        fsvg_metadata_entry entry = {.name = meta->source_names.texts.items[point.source]};
        FSVG_TRY(FSVG_PUSH(meta->arena, entry.files, point.file));
        if (is_lazy[point.file]) {
            /* Nothing loads its `cssBundle`: those rules are in its importer's too. */
            FSVG_TRY(FSVG_PUSH(meta->arena, meta->lazy_entries, entry));
            continue;
        }
        meta->sources.items[point.source].is_entry = true;
        if (point.styles != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(meta->arena, entry.files, point.styles));
        FSVG_TRY(FSVG_PUSH(meta->arena, meta->entries, entry));
    }
    return FSVG_OK;
}

static fsvg_status read_esbuild(fsvg_size_reader *reader)
{
    metafile m = {.json = fsvg_json_from_input(reader->in, &reader->scratch, reader->err)};
    fsvg_json *json = &m.json;
    FSVG_TRY(fsvg_metadata_init(&m.meta, reader));
    m.meta.has_sizes = m.meta.names_include_folder = true;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        bool is_inputs = fsvg_json_key_is(json, "inputs");
        if (is_inputs || fsvg_json_key_is(json, "outputs"))
            for (fsvg_json_object(json); fsvg_json_next_key(json);)
                FSVG_TRY(is_inputs ? read_input(&m) : read_output(&m));
    }
    FSVG_TRY(fsvg_json_finish(json));
    if (m.meta.files.len == 0)
        return fsvg_json_fail(json, "expected an esbuild metafile, with \"outputs\"");
    FSVG_TRY(fsvg_metadata_name_sources(&m.meta));
    FSVG_TRY(add_entries(&m));
    return fsvg_metadata_apply(&m.meta);
}

static bool sniff_esbuild(const char *path, fsvg_str head)
{
    (void)path;
    return fsvg_json_head_find(head, "inputs", NULL) == FSVG_JSON_OBJECT ||
           fsvg_json_head_find(head, "outputs", NULL) == FSVG_JSON_OBJECT;
}

const fsvg_size_format fsvg_size_format_esbuild = {
    .name = "esbuild",
    .summary = "esbuild's metafile: esbuild --metafile=meta.json",
    .sniff = sniff_esbuild,
    .read = read_esbuild,
    .is_metadata = true,
};
