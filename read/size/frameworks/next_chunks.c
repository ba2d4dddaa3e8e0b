/* Next.js's lazy imports. Its loadable manifests list every `import()`, but only the text of a
 * chunk tells those that next/dynamic or React.lazy renders from those that wait for a click. */
#include "read/size/frameworks/next_parts.h"

#include "base/json/json.h"
#include "read/size/web/url.h"

#include <cJSON.h>

#define GENERATED "loadableGenerated:{"

enum {
    LOOK_AROUND = 400 /* bytes of a call to next/dynamic, on either side of what it generated */
};

fsvg_status fsvg_next_read_json(fsvg_next *next, fsvg_str name, bool is_required,
                                const cJSON **tree)
{
    fsvg_app *app = next->app;
    fsvg_script file;
    *tree = NULL;
    FSVG_TRY(fsvg_app_read(app, name, app->arena, &file));
    if (!file.text.ptr)
        return is_required ? fsvg_app_unknown_shape(app, name.ptr, "that file") : FSVG_OK;
    fsvg_str_drop_prefix(&file.text, "\xEF\xBB\xBF");
    fsvg_json json = fsvg_json_from_text(name.ptr, file.text, app->arena, app->site->reader->err);
    FSVG_TRY(FSVG_PUSH(app->arena, next->trees, NULL));
    *tree = next->trees.items[next->trees.len - 1] = fsvg_json_tree(&json);
    if (json.status == FSVG_ERR_MEMORY)
        return json.status;
    return cJSON_IsObject(*tree) ? FSVG_OK : fsvg_app_unknown_shape(app, name.ptr, "a JSON object");
}

fsvg_status fsvg_next_load_all(fsvg_next *next, fsvg_str from, const cJSON *files, fsvg_ids *list)
{
    for (const cJSON *file = files ? files->child : NULL; file; file = file->next)
        FSVG_TRY(fsvg_app_load(next->app, from, fsvg_str_of(cJSON_GetStringValue(file)), list));
    return FSVG_OK;
}

/* Entries with one name are joined, so this is the last file that names no other set of files. */
static fsvg_status name_by_file(fsvg_next *next, fsvg_ids files, fsvg_str *name)
{
    uint32_t set = 0, named = FSVG_NONE;
    for (size_t i = 0; i < files.len; i++)
        set = (set + (files.items[i] + 1) * (files.items[i] + 7)) % INT32_MAX;
    for (size_t i = files.len; i-- > 0 && named != set;) {
        named = set;
        FSVG_TRY(fsvg_map_claim(next->app->arena, &next->named_sets, files.items[i], &named));
        *name = next->app->bundle->modules.items[files.items[i]].name;
    }
    return FSVG_OK;
}

/* webpack's key is "importer -> request"; Turbopack's is only a number. */
static fsvg_status add_lazy_entry(fsvg_next *next, fsvg_str key, fsvg_ids files)
{
    fsvg_app *app = next->app;
    fsvg_lazy_entry *entry;
    size_t arrow = fsvg_str_find(key, " -> ");
    fsvg_str name = fsvg_str_skip(key, arrow == FSVG_NOT_FOUND ? key.len : arrow + strlen(" -> "));
    if (files.len == 0)
        return FSVG_OK;
    if (fsvg_str_starts(name, "."))
        FSVG_TRY(
            fsvg_path_join(app->arena, fsvg_path_folder(fsvg_str_head(key, arrow)), name, &name));
    else if (name.len == 0)
        FSVG_TRY(name_by_file(next, files, &name));
    FSVG_TRY(fsvg_bundle_add_lazy_entry(app->bundle, name, &entry));
    return fsvg_app_append(app, &entry->modules, files);
}

static fsvg_status add_import(fsvg_next *next, const char *manifest, const cJSON *row, fsvg_str *id)
{
    fsvg_app *app = next->app;
    const cJSON *files = cJSON_GetObjectItemCaseSensitive(row, "files");
    const cJSON *number = cJSON_GetObjectItemCaseSensitive(row, "id");
    fsvg_next_import import = {0};
    if (!cJSON_IsArray(files))
        return fsvg_app_unknown_shape(app, manifest, "\"files\" for each import");
    *id = fsvg_str_of(cJSON_GetStringValue(number));
    if (cJSON_IsNumber(number))
        FSVG_TRY(fsvg_arena_print(app->arena, id, "%.0f", number->valuedouble));
    for (const cJSON *name = files->child; name; name = name->next)
        FSVG_TRY(fsvg_app_load(app, FSVG_STR("a dynamic import"),
                               fsvg_str_of(cJSON_GetStringValue(name)), &import.files));
    import.is_client_only = fsvg_intern_find(&next->client_only, *id) != FSVG_NONE;
    FSVG_TRY(FSVG_PUSH(app->arena, next->imports, import));
    return add_lazy_entry(next, fsvg_str_of(row->string), import.files);
}

fsvg_status fsvg_next_read_components(fsvg_next *next, fsvg_str folder, fsvg_ids *imports)
{
    const cJSON *manifest;
    fsvg_str name, id;
    FSVG_TRY(
        fsvg_path_join(next->app->arena, folder, FSVG_STR("react-loadable-manifest.json"), &name));
    FSVG_TRY(fsvg_next_read_json(next, name, false, &manifest));
    for (const cJSON *row = manifest ? manifest->child : NULL; row; row = row->next) {
        FSVG_TRY(FSVG_PUSH(next->app->arena, *imports, (uint32_t)next->imports.len));
        FSVG_TRY(add_import(next, name.ptr, row, &id));
    }
    return FSVG_OK;
}

/* webpack's imports by the id of their module, and by "chunk " and the id of a chunk of theirs. The
 * two routers give one component two ids, of which the manifest has one. */
typedef struct import_index {
    fsvg_intern keys;
    fsvg_ids imports;
} import_index;

static fsvg_status index_import(fsvg_next *next, import_index *index, fsvg_str key)
{
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(next->app->arena, &index->keys, key, &id));
    return id < index->imports.len
               ? FSVG_OK
               : FSVG_PUSH(next->app->arena, index->imports, (uint32_t)next->imports.len - 1);
}

static fsvg_status read_webpack_imports(fsvg_next *next, import_index *index)
{
    const fsvg_str name = FSVG_STR("react-loadable-manifest.json");
    const cJSON *manifest;
    FSVG_TRY(fsvg_next_read_json(next, name, false, &manifest));
    for (const cJSON *row = manifest ? manifest->child : NULL; row; row = row->next) {
        fsvg_str key;
        FSVG_TRY(add_import(next, name.ptr, row, &key));
        FSVG_TRY(index_import(next, index, key));
        fsvg_ids files = next->imports.items[next->imports.len - 1].files;
        for (size_t i = 0; i < files.len; i++) {
            key = fsvg_str_split_last(fsvg_app_file(next->app, files.items[i])->address, '/').after;
            FSVG_TRY(fsvg_arena_print(next->app->arena, &key, "chunk %.*s",
                                      FSVG_SPREAD(fsvg_str_until(key, ".-"))));
            FSVG_TRY(index_import(next, index, key));
        }
    }
    return FSVG_OK;
}

static fsvg_str digits_of(fsvg_str text)
{
    size_t length = 0;
    while (length < text.len && fsvg_is_digit(text.ptr[length]))
        length++;
    return fsvg_str_head(text, length);
}

static bool skip_past(fsvg_str *text, const char *mark)
{
    size_t at = fsvg_str_find(*text, mark);
    if (at != FSVG_NOT_FOUND)
        *text = fsvg_str_skip(*text, at + strlen(mark));
    return at != FSVG_NOT_FOUND;
}

/* Whether an import is all that `lazy(() => ...)` holds so far. */
static bool is_in_lazy(fsvg_str before)
{
    size_t arrow = fsvg_str_find_last(before, "(()=>");
    if (arrow == FSVG_NOT_FOUND || fsvg_str_has(fsvg_str_skip(before, arrow), ".then("))
        return false;
    before = fsvg_str_head(before, arrow);
    fsvg_str_drop_suffix(&before, "(");
    fsvg_str_drop_suffix(&before, ")");
    return fsvg_str_ends(before, ".lazy");
}

static bool is_client_only(fsvg_str options)
{
    options = fsvg_str_head(options, LOOK_AROUND);
    return fsvg_str_has(fsvg_str_head(options, fsvg_str_find(options, GENERATED)), "ssr:!1");
}

static fsvg_status find_import(fsvg_next *next, const import_index *index, fsvg_str before,
                               fsvg_str id, uint32_t *import)
{
    uint32_t key = fsvg_intern_find(&index->keys, id);
    if (key == FSVG_NONE) {
        before = fsvg_text_before(before, before.len, 40);
        size_t at = fsvg_str_find_last(before, ".e(");
        fsvg_str chunk = digits_of(fsvg_str_skip(fsvg_str_skip(before, at), strlen(".e(")));
        FSVG_TRY(fsvg_arena_print(next->app->arena, &chunk, "chunk %.*s", FSVG_SPREAD(chunk)));
        key = fsvg_intern_find(&index->keys, chunk);
    }
    *import = key < index->imports.len ? index->imports.items[key] : FSVG_NONE;
    return FSVG_OK;
}

/* webpack writes an import as `r.e(CHUNK).then(r.bind(r,ID))`, and the client components of an
 * entry as `Promise.resolve().then(r.bind(r,ID))`. */
static fsvg_status scan_webpack(fsvg_next *next, const import_index *index, uint32_t module,
                                fsvg_str text)
{
    fsvg_app *app = next->app;
    for (fsvg_str rest = text; skip_past(&rest, ".bind(");) {
        size_t at = text.len - rest.len;
        fsvg_str id = digits_of(fsvg_str_split(fsvg_str_head(rest, 32), ',').after);
        fsvg_str before = fsvg_text_before(text, at, LOOK_AROUND);
        size_t then = fsvg_str_find_last(before, ".then(");
        if (id.len == 0 || then == FSVG_NOT_FOUND || before.len - then > 24)
            continue;
        before = fsvg_str_head(before, then);
        if (fsvg_str_ends(before, "Promise.resolve()")) {
            FSVG_TRY(fsvg_arena_copy(app->arena, id, &id));
            FSVG_TRY(FSVG_PUSH(app->arena, next->chunks[module].modules, id));
            continue;
        }
        uint32_t import;
        FSVG_TRY(find_import(next, index, before, id, &import));
        if (import == FSVG_NONE)
            continue;
        FSVG_TRY(fsvg_app_append(app, &app->bundle->modules.items[module].loads_lazily,
                                 next->imports.items[import].files));
        if (is_in_lazy(before)) {
            next->imports.items[import].is_never_named = true;
            FSVG_TRY(FSVG_PUSH(app->arena, next->chunks[module].components, import));
        }
        fsvg_str after = fsvg_str_head(rest, LOOK_AROUND);
        if (fsvg_str_find(after, GENERATED) >= fsvg_str_find(after, ".bind("))
            continue;
        skip_past(&after, GENERATED);
        next->imports.items[import].is_client_only |=
            is_client_only(fsvg_str_skip(rest, (size_t)(after.ptr - rest.ptr)));
        FSVG_TRY(FSVG_PUSH(app->arena, next->chunks[module].components, import));
    }
    return FSVG_OK;
}

/* A module of Turbopack's that fetches the files of one import. */
typedef struct loader {
    uint32_t chunk;
    fsvg_str id, files;
} loader;

typedef struct loaders {
    FSVG_VEC(loader) all;
    fsvg_intern rendered; /* the ids of those that React.lazy is given */
} loaders;

/* Turbopack writes an import as `a.A(ID)`, and that module as `ID,a=>{a.v(b=>Promise.all([FILES]`.
 */
static fsvg_status scan_turbopack(fsvg_next *next, loaders *found, uint32_t module, fsvg_str text)
{
    fsvg_arena *arena = next->app->arena;
    uint32_t id;
    for (fsvg_str rest = text; skip_past(&rest, GENERATED "modules:[");)
        if (is_client_only(rest))
            FSVG_TRY(fsvg_intern_add(arena, &next->client_only, digits_of(rest), &id));
    for (fsvg_str rest = text; skip_past(&rest, ".A(");)
        if (is_in_lazy(fsvg_text_before(text, text.len - rest.len, 32)))
            FSVG_TRY(fsvg_intern_add(arena, &found->rendered, digits_of(rest), &id));
    for (fsvg_str rest = text; skip_past(&rest, "=>Promise.all([\"");) {
        fsvg_str before =
            fsvg_str_split_last(fsvg_text_before(text, text.len - rest.len, 48), ',').before;
        loader new = {.chunk = module};
        size_t start = before.len;
        while (start > 0 && fsvg_is_digit(before.ptr[start - 1]))
            start--;
        FSVG_TRY(fsvg_arena_copy(arena, fsvg_str_skip(before, start), &new.id));
        FSVG_TRY(fsvg_arena_copy(arena, fsvg_str_until(rest, "]"), &new.files));
        rest = fsvg_str_skip(rest, new.files.len);
        FSVG_TRY(FSVG_PUSH(arena, found->all, new));
    }
    return FSVG_OK;
}

/* Turbopack's manifests list only next/dynamic, so its other imports are found here. */
static fsvg_status add_loaders(fsvg_next *next, const loaders *found)
{
    fsvg_app *app = next->app;
    for (size_t i = 0; i < found->all.len; i++) {
        loader l = found->all.items[i];
        fsvg_next_import import = {.is_never_named = true};
        if (l.id.len == 0)
            continue;
        for (fsvg_str file; fsvg_str_next_field(&l.files, '"', &file);)
            if (fsvg_str_starts(file, "static/"))
                FSVG_TRY(fsvg_app_load(app, FSVG_STR("a dynamic import"), file, &import.files));
        FSVG_TRY(add_lazy_entry(next, l.id, import.files));
        if (fsvg_intern_find(&found->rendered, l.id) == FSVG_NONE)
            continue;
        FSVG_TRY(
            FSVG_PUSH(app->arena, next->chunks[l.chunk].components, (uint32_t)next->imports.len));
        FSVG_TRY(FSVG_PUSH(app->arena, next->imports, import));
    }
    return FSVG_OK;
}

static fsvg_status read_chunk(fsvg_next *next, const import_index *index, loaders *found,
                              const fsvg_site_file *file, fsvg_arena *arena)
{
    fsvg_app *app = next->app;
    fsvg_script script;
    FSVG_TRY(fsvg_lookup_add(app->arena, &next->entries,
                             fsvg_str_split_last(file->address, '-').before, file->address));
    FSVG_TRY(fsvg_app_read(app, file->stored.name, arena, &script));
    return file->is_chunk ? scan_webpack(next, index, file->id, script.text)
                          : scan_turbopack(next, found, file->id, script.text);
}

fsvg_status fsvg_next_read_chunks(fsvg_next *next)
{
    fsvg_app *app = next->app;
    import_index index = {0};
    loaders found = {0};
    FSVG_TRY(FSVG_ALLOC(app->arena, next->chunks, app->bundle->modules.len));
    FSVG_TRY(read_webpack_imports(next, &index));
    for (size_t i = 0; i < app->site->files.len; i++) {
        const fsvg_site_file *file = &app->site->files.items[i];
        if (fsvg_module_kind_of(file->address) != FSVG_MODULE_SCRIPT)
            continue;
        fsvg_arena arena = {0};
        fsvg_status status = read_chunk(next, &index, &found, file, &arena);
        fsvg_arena_free(&arena);
        FSVG_TRY(status);
    }
    return add_loaders(next, &found);
}
