/* webpack's stats, which Rspack writes too. They are streamed: nearly all of a large one is module
 * sources, which are skipped, and reasons. */
#include "read/reader.h"
#include "read/size/bundlers/webpack_chunks.h"
#include "read/size/formats.h"
#include "read/size/web/url.h"

enum {
    DEEPEST_NESTING = 200 /* of compilations, groups and concatenated modules */
};

typedef fsvg_webpack_origin origin;
typedef fsvg_webpack_chunk chunk;
typedef fsvg_webpack_compilation compilation;
typedef FSVG_VEC(compilation) compilations;

/* The leaves of a module, which is one itself unless it is concatenated. */
typedef struct module_parts {
    fsvg_metadata_inputs inputs;
    fsvg_ids chunks;
} module_parts;

static fsvg_status check_depth(fsvg_json *json)
{
    if (json->depth <= DEEPEST_NESTING)
        return json->status;
    return fsvg_json_fail(json, "the stats nest more than %d deep", DEEPEST_NESTING);
}

static fsvg_status find_chunk(compilation *c, uint32_t *id)
{
    FSVG_TRY(fsvg_intern_add(c->meta->arena, &c->chunk_ids, fsvg_json_scalar(c->json), id));
    return FSVG_EXTEND(c->meta->arena, c->chunks, (size_t)*id + 1);
}

/* A name, or an object with one. */
static fsvg_status find_file(compilation *c, uint32_t *id)
{
    if (fsvg_json_peek(c->json) != FSVG_JSON_OBJECT)
        return fsvg_metadata_file_id(c->meta, fsvg_json_string(c->json), id);
    FSVG_TRY(fsvg_metadata_file_id(c->meta, FSVG_STR(""), id));
    for (fsvg_json_object(c->json); fsvg_json_next_key(c->json);)
        if (fsvg_json_key_is(c->json, "name"))
            FSVG_TRY(fsvg_metadata_file_id(c->meta, fsvg_json_string(c->json), id));
    return FSVG_OK;
}

static fsvg_status read_ids(compilation *c, fsvg_status (*find)(compilation *, uint32_t *),
                            fsvg_ids *ids)
{
    for (fsvg_json_array(c->json); fsvg_json_next_item(c->json);) {
        uint32_t id;
        FSVG_TRY(find(c, &id));
        FSVG_TRY(FSVG_PUSH(c->meta->arena, *ids, id));
    }
    return c->json->status;
}

static bool is_list(fsvg_json *json, const char *key)
{
    return fsvg_json_key_is(json, key) && fsvg_json_peek(json) == FSVG_JSON_ARRAY;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by check_depth */
static fsvg_status read_assets(compilation *c)
{
    fsvg_json *json = c->json;
    FSVG_TRY(check_depth(json));
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        uint32_t file = FSVG_NONE;
        int64_t size = 0;
        bool is_group = false;
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "name")) {
                FSVG_TRY(find_file(c, &file));
            } else if (fsvg_json_key_is(json, "size")) {
                size = fsvg_json_bytes(json);
            } else if (is_list(json, "children")) {
                is_group = true;
                FSVG_TRY(read_assets(c));
            }
        }
        if (file == FSVG_NONE || is_group)
            continue;
        c->has_assets = c->meta->files.items[file].is_listed = true;
        c->meta->files.items[file].raw = size;
    }
    return json->status;
}

/* "css ./loader.js!./a.css" is a.css, and "./a.js + 3 modules" is a.js. */
static fsvg_status find_source(compilation *c, uint32_t *source, bool *is_style)
{
    fsvg_str name = fsvg_json_string(c->json);
    *is_style = fsvg_str_drop_prefix(&name, "css ");
    if (fsvg_str_ends(name, " modules") || fsvg_str_ends(name, " module"))
        name = fsvg_str_head(name, fsvg_str_find_last(name, " + "));
    return fsvg_metadata_source_id(c->meta, fsvg_str_split_last(name, '!').after, source);
}

static fsvg_status place(compilation *c, fsvg_metadata_inputs inputs, bool is_style, chunk *in)
{
    fsvg_metadata_inputs *list = is_style ? &in->styles : &in->scripts;
    for (size_t i = 0; i < inputs.len; i++)
        FSVG_TRY(FSVG_PUSH(c->meta->arena, *list, inputs.items[i]));
    return FSVG_OK;
}

/* The issuer is only the first of a module's importers; its reasons name them all. */
static fsvg_status read_reasons(compilation *c, uint32_t source)
{
    fsvg_json *json = c->json;
    uint32_t last = 0;
    bool ignored;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        uint32_t importer = last;
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "resolvedModule"))
                FSVG_TRY(find_source(c, &importer, &ignored));
            else if (fsvg_json_key_is(json, "type") && !fsvg_json_null(json) &&
                     fsvg_str_is(fsvg_json_string(json), "entry"))
                c->meta->sources.items[source].is_entry = true;
        }
        if (importer != last)
            FSVG_TRY(fsvg_metadata_import(c->meta, importer, source));
        last = importer;
    }
    return json->status;
}

static fsvg_status read_modules(compilation *c, fsvg_metadata_inputs *whole);

/* A module places itself in its chunks, unless it is a part of `whole`. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by check_depth */
static fsvg_status read_module(compilation *c, module_parts *parts, fsvg_metadata_inputs *whole)
{
    fsvg_json *json = c->json;
    fsvg_metadata_input own = {0};
    uint32_t issuer = 0;
    bool is_style = false, ignored;
    parts->inputs.len = parts->chunks.len = 0;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "name"))
            FSVG_TRY(find_source(c, &own.source, &is_style));
        else if (fsvg_json_key_is(json, "issuerName"))
            FSVG_TRY(find_source(c, &issuer, &ignored));
        else if (is_list(json, "reasons") && own.source != 0)
            FSVG_TRY(read_reasons(c, own.source));
        else if (fsvg_json_key_is(json, "size") && !fsvg_json_null(json))
            own.bytes = fsvg_json_bytes(json);
        else if (is_list(json, "chunks"))
            FSVG_TRY(read_ids(c, find_chunk, &parts->chunks));
        else if (is_list(json, "modules"))
            FSVG_TRY(read_modules(c, &parts->inputs));
        else if (is_list(json, "children"))
            FSVG_TRY(read_modules(c, whole));
    }
    FSVG_TRY(fsvg_metadata_import(c->meta, issuer, own.source));
    if (parts->inputs.len == 0)
        FSVG_TRY(FSVG_PUSH(c->meta->arena, parts->inputs, own));
    for (size_t i = 0; whole && i < parts->inputs.len; i++)
        FSVG_TRY(FSVG_PUSH(c->meta->arena, *whole, parts->inputs.items[i]));
    for (size_t i = 0; !whole && i < parts->chunks.len; i++)
        FSVG_TRY(place(c, parts->inputs, is_style, &c->chunks.items[parts->chunks.items[i]]));
    return json->status;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by check_depth */
static fsvg_status read_modules(compilation *c, fsvg_metadata_inputs *whole)
{
    module_parts parts = {0};
    FSVG_TRY(check_depth(c->json));
    for (fsvg_json_array(c->json); fsvg_json_next_item(c->json);)
        FSVG_TRY(read_module(c, &parts, whole));
    return c->json->status;
}

static fsvg_status read_origins(compilation *c, chunk *into)
{
    fsvg_json *json = c->json;
    for (fsvg_json_array(json); fsvg_json_next_item(json);) {
        origin read = {0};
        for (fsvg_json_object(json); fsvg_json_next_key(json);) {
            if (fsvg_json_key_is(json, "moduleName"))
                FSVG_TRY(find_source(c, &read.source, &(bool){0}));
            else if (fsvg_json_key_is(json, "request"))
                FSVG_TRY(fsvg_arena_copy(c->meta->arena, fsvg_json_string(json), &read.request));
        }
        FSVG_TRY(FSVG_PUSH(c->meta->arena, into->origins, read));
    }
    return json->status;
}

static fsvg_status read_chunk(compilation *c)
{
    fsvg_json *json = c->json;
    chunk read = {0};
    uint32_t id = FSVG_NONE;
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_key_is(json, "id"))
            FSVG_TRY(find_chunk(c, &id));
        else if (fsvg_json_key_is(json, "initial"))
            read.is_initial = fsvg_json_bool(json);
        else if (is_list(json, "files"))
            FSVG_TRY(read_ids(c, find_file, &read.files));
        else if (is_list(json, "auxiliaryFiles"))
            FSVG_TRY(read_ids(c, find_file, &read.auxiliary_files));
        else if (is_list(json, "children"))
            FSVG_TRY(read_ids(c, find_chunk, &read.children));
        else if (is_list(json, "origins"))
            FSVG_TRY(read_origins(c, &read));
        else if (is_list(json, "modules"))
            FSVG_TRY(read_modules(c, NULL));
    }
    if (id != FSVG_NONE) {
        read.scripts = c->chunks.items[id].scripts;
        read.styles = c->chunks.items[id].styles;
        c->chunks.items[id] = read;
    }
    return json->status;
}

static fsvg_status read_entry(compilation *c)
{
    fsvg_json *json = c->json;
    fsvg_metadata_entry entry = {0};
    fsvg_ids chunks = {0};
    FSVG_TRY(fsvg_arena_copy(c->meta->arena, json->key, &entry.name));
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (is_list(json, "chunks"))
            FSVG_TRY(read_ids(c, find_chunk, &chunks));
        else if (is_list(json, "assets"))
            FSVG_TRY(read_ids(c, find_file, &entry.files));
    }
    FSVG_TRY(FSVG_PUSH(c->meta->arena, c->entries, chunks));
    return FSVG_PUSH(c->meta->arena, c->meta->entries, entry);
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by check_depth */
static fsvg_status read_compilation(fsvg_size_reader *reader, fsvg_json *json, compilations *all)
{
    FSVG_TRY(check_depth(json));
    if (fsvg_json_peek(json) == FSVG_JSON_ARRAY) {
        for (fsvg_json_array(json); fsvg_json_next_item(json);)
            FSVG_TRY(read_compilation(reader, json, all));
        return json->status;
    }
    fsvg_arena *arena = &reader->scratch;
    compilation c = {.json = json};
    size_t first_child = all->len;
    FSVG_TRY(FSVG_ALLOC(arena, c.meta, 1));
    FSVG_TRY(fsvg_metadata_init(c.meta, reader));
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (is_list(json, "assets")) {
            FSVG_TRY(read_assets(&c));
        } else if (is_list(json, "modules")) {
            FSVG_TRY(read_modules(&c, NULL));
        } else if (is_list(json, "chunks")) {
            for (fsvg_json_array(json); fsvg_json_next_item(json);)
                FSVG_TRY(read_chunk(&c));
        } else if (fsvg_json_key_is(json, "entrypoints")) {
            for (fsvg_json_object(json); fsvg_json_next_key(json);)
                FSVG_TRY(read_entry(&c));
        } else if (fsvg_json_key_is(json, "name")) {
            FSVG_TRY(fsvg_arena_copy(arena, fsvg_json_scalar(json), &c.name));
        } else if (fsvg_json_key_is(json, "outputPath")) {
            FSVG_TRY(fsvg_path_join(arena, FSVG_STR(""), fsvg_json_string(json), &c.output_path));
        } else if (!c.has_assets && is_list(json, "children")) {
            FSVG_TRY(read_compilation(reader, json, all));
        }
    }
    if (json->status != FSVG_OK || !c.has_assets)
        return json->status;
    /* Children are configurations, but under a compilation with assets they are its plugins'. */
    all->len = first_child;
    c.meta->has_sizes = c.meta->inputs_are_unminified = true;
    FSVG_TRY(fsvg_webpack_link(&c));
    return FSVG_PUSH(arena, *all, c);
}

static fsvg_status prefix(fsvg_arena *arena, fsvg_str folder, fsvg_str *name)
{
    return folder.len == 0 ? FSVG_OK
                           : fsvg_arena_print(arena, name, "%.*s/%.*s", FSVG_SPREAD(folder),
                                              FSVG_SPREAD(*name));
}

/* Puts the files of each configuration in its own folder, below the one that they share. */
static fsvg_status separate_files(compilations all, fsvg_arena *arena)
{
    fsvg_str common = all.items[0].output_path;
    for (size_t i = 1; i < all.len; i++)
        common = fsvg_common_folder(common, all.items[i].output_path);
    for (size_t i = 0; i < all.len; i++) {
        const compilation *c = &all.items[i];
        fsvg_str folder = fsvg_str_skip(c->output_path, common.len + (common.len > 0));
        fsvg_strs names = c->meta->file_names.texts;
        c->meta->is_one_of_several = true;
        c->meta->file_names = (fsvg_intern){0};
        for (uint32_t j = 0, id; j < names.len; j++) {
            FSVG_TRY(prefix(arena, c->output_path.ptr ? folder : c->name, &names.items[j]));
            FSVG_TRY(fsvg_intern_add(arena, &c->meta->file_names, names.items[j], &id));
        }
    }
    return FSVG_OK;
}

/* An entry point that several have is named after its configuration too. */
static fsvg_status separate_entries(compilations all, fsvg_arena *arena)
{
    fsvg_intern names = {0};
    fsvg_ids counts = {0};
    for (size_t i = 0; i < all.len; i++) {
        for (uint32_t j = 0, id; j < all.items[i].meta->entries.len; j++) {
            FSVG_TRY(fsvg_intern_add(arena, &names, all.items[i].meta->entries.items[j].name, &id));
            FSVG_TRY(FSVG_EXTEND(arena, counts, (size_t)id + 1));
            counts.items[id]++;
        }
    }
    for (size_t i = 0; i < all.len; i++) {
        compilation *c = &all.items[i];
        if (c->name.len == 0)
            FSVG_TRY(fsvg_arena_print(arena, &c->name, "%zu", i + 1));
        for (size_t j = 0; j < c->meta->entries.len; j++) {
            fsvg_str *name = &c->meta->entries.items[j].name;
            uint32_t id = fsvg_intern_find(&names, *name);
            if (id < counts.len && counts.items[id] > 1)
                FSVG_TRY(prefix(arena, c->name, name));
        }
    }
    return FSVG_OK;
}

/* `npm run build > stats.json` and plugins write lines of their own around the stats. */
static size_t length_of_log(fsvg_str head)
{
    fsvg_str rest = head, line;
    do {
        fsvg_str text = fsvg_str_trim_start(rest);
        fsvg_str inside = fsvg_str_trim_start(fsvg_str_skip(text, 1));
        if (fsvg_str_starts(text, "{") ? fsvg_str_starts(inside, "\"")
                                       : fsvg_str_starts(text, "[") && fsvg_str_starts(inside, "{"))
            return head.len - rest.len;
        rest = text;
    } while (fsvg_str_next_line(&rest, &line));
    return 0;
}

static fsvg_status read_webpack(fsvg_size_reader *reader)
{
    size_t log = length_of_log(fsvg_input_peek(reader->in, FSVG_SNIFF_SIZE));
    fsvg_input_skip(reader->in, log);
    fsvg_json json = fsvg_json_from_input(reader->in, &reader->scratch, reader->err);
    compilations all = {0};
    FSVG_TRY(read_compilation(reader, &json, &all));
    if (log == 0)
        FSVG_TRY(fsvg_json_finish(&json));
    if (all.len == 0)
        return fsvg_fail(reader->err, FSVG_ERR_SYNTAX,
                         "%s: the stats list no assets; write them with `webpack --json=stats.json "
                         "--stats=normal`",
                         fsvg_input_name(reader->in));
    if (all.len > 1) {
        FSVG_TRY(separate_files(all, &reader->scratch));
        FSVG_TRY(separate_entries(all, &reader->scratch));
    }
    for (size_t i = 0; i < all.len; i++)
        FSVG_TRY(fsvg_metadata_apply(all.items[i].meta));
    return FSVG_OK;
}

static bool is_compilation(fsvg_str head)
{
    static const char *const keys[] = {"assetsByChunkName", "entrypoints",  "namedChunkGroups",
                                       "outputPath",        "publicPath",   "builtAt",
                                       "errorsCount",       "rspackVersion"};
    static const char *const first_keys[] = {"errors", "warnings"};
    return fsvg_json_head_keys(head, keys, FSVG_COUNT(keys)) != 0 ||
           fsvg_json_head_find(head, "assets.0.size", NULL) == FSVG_JSON_NUMBER ||
           fsvg_json_head_keys(head, first_keys, FSVG_COUNT(first_keys)) == 3;
}

static bool sniff_webpack(const char *path, fsvg_str head)
{
    (void)path;
    fsvg_json inner;
    head = fsvg_str_skip(head, length_of_log(head));
    if (fsvg_json_head_find(head, "children.0", &inner) == FSVG_JSON_OBJECT ||
        fsvg_json_head_find(head, "0", &inner) == FSVG_JSON_OBJECT)
        if (is_compilation(fsvg_str_skip(head, fsvg_json_offset(&inner))))
            return true;
    return is_compilation(head);
}

const fsvg_size_format fsvg_size_format_webpack = {
    .name = "webpack",
    .summary = "webpack's or Rspack's stats: webpack --json=stats.json",
    .sniff = sniff_webpack,
    .read = read_webpack,
    .is_metadata = true,
};
