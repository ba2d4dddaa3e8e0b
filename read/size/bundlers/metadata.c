#include "read/size/bundlers/metadata.h"

#include "read/size/web/source_names.h"
#include "read/size/web/url.h"

int64_t fsvg_json_bytes(fsvg_json *json)
{
    int64_t bytes = fsvg_json_scaled(json, 0);
    if (bytes >= 0 && bytes <= FSVG_MAX_BUNDLE_BYTES)
        return bytes;
    fsvg_json_describe(json, "expected a count of bytes, found %lld", (long long)bytes);
    return 0;
}

fsvg_status fsvg_metadata_init(fsvg_metadata *meta, fsvg_size_reader *reader)
{
    uint32_t nameless;
    *meta = (fsvg_metadata){.reader = reader, .arena = &reader->scratch};
    return fsvg_metadata_source_id(meta, FSVG_STR(""), &nameless);
}

fsvg_status fsvg_metadata_file_id(fsvg_metadata *meta, fsvg_str name, uint32_t *file)
{
    FSVG_TRY(fsvg_path_join(meta->arena, FSVG_STR(""), fsvg_str_split(name, '?').before, &name));
    FSVG_TRY(fsvg_intern_add(meta->arena, &meta->file_names, name, file));
    return FSVG_EXTEND(meta->arena, meta->files, (size_t)*file + 1);
}

fsvg_status fsvg_metadata_source_id(fsvg_metadata *meta, fsvg_str name, uint32_t *source)
{
    /* Most names are known and plain but for webpack's "./", and need no new copy. */
    fsvg_str_drop_prefix(&name, "./");
    *source = fsvg_intern_find(&meta->source_names, name);
    if (*source != FSVG_NONE)
        return FSVG_OK;
    FSVG_TRY(fsvg_source_place(meta->arena, name, &name));
    fsvg_str_drop_prefix(&name, "/");
    FSVG_TRY(fsvg_intern_add(meta->arena, &meta->source_names, name, source));
    return FSVG_EXTEND(meta->arena, meta->sources, (size_t)*source + 1);
}

fsvg_status fsvg_metadata_import(fsvg_metadata *meta, uint32_t importer, uint32_t source)
{
    if (importer == 0 || source == 0 || importer == source)
        return FSVG_OK;
    meta->sources.items[source].is_imported = true;
    return FSVG_PUSH(meta->arena, meta->sources.items[importer].imports, source);
}

fsvg_status fsvg_metadata_name_sources(fsvg_metadata *meta)
{
    fsvg_strs places = meta->source_names.texts;
    fsvg_str *names;
    FSVG_TRY(FSVG_ALLOC(meta->arena, names, places.len));
    for (size_t i = 0; i < places.len; i++)
        names[i] = fsvg_name_in_place(places.items[i]);
    FSVG_TRY(fsvg_tell_sources_apart(meta->arena, places, names));
    meta->source_names = (fsvg_intern){0};
    for (size_t i = 0; i < places.len; i++) {
        uint32_t id;
        while (fsvg_intern_find(&meta->source_names, names[i]) != FSVG_NONE)
            FSVG_TRY(fsvg_arena_print(meta->arena, &names[i], "./%.*s", FSVG_SPREAD(names[i])));
        FSVG_TRY(fsvg_intern_add(meta->arena, &meta->source_names, names[i], &id));
    }
    return FSVG_OK;
}

/* A precompressed copy of a file is none. */
static bool is_module(const fsvg_metadata *meta, size_t file)
{
    fsvg_str name = meta->file_names.texts.items[file];
    uint32_t plain = fsvg_intern_find(&meta->file_names, fsvg_unpacked_name(name));
    return meta->files.items[file].is_listed && fsvg_module_kind_of(name) != FSVG_MODULE_OTHER &&
           (plain == file || plain == FSVG_NONE || !meta->files.items[plain].is_listed);
}

static bool is_inside_a_build(fsvg_str folder)
{
    static const char *const usual[] = {"js", "css", "assets", "static", "chunks", "scripts"};
    fsvg_split parts = fsvg_str_split_last(folder, '/');
    for (size_t i = 0; parts.found && i < FSVG_COUNT(usual); i++)
        if (fsvg_str_is(parts.after, usual[i]))
            return true;
    return false;
}

/* The length, with its slash, of the folder that the build seems to have been written to. */
static size_t common_folder(const fsvg_metadata *meta)
{
    fsvg_str common = {0};
    for (size_t i = 0; i < meta->files.len; i++) {
        fsvg_str name = meta->file_names.texts.items[i];
        if (!meta->files.items[i].is_listed)
            continue;
        name = fsvg_path_folder(name);
        common = common.ptr ? fsvg_common_folder(common, name) : name;
    }
    while (is_inside_a_build(common))
        common = fsvg_path_folder(common);
    return common.len + (common.len > 0);
}

static fsvg_status add_modules(const fsvg_metadata *meta, uint32_t *module_of_file)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    size_t folder = meta->names_include_folder ? common_folder(meta) : 0;
    for (size_t i = 0; i < meta->files.len; i++) {
        if (!is_module(meta, i))
            continue;
        fsvg_module *module;
        module_of_file[i] = (uint32_t)bundle->modules.len;
        FSVG_TRY(fsvg_bundle_add_module(
            bundle, fsvg_str_skip(meta->file_names.texts.items[i], folder), &module));
        module->use = FSVG_USE_UNUSED;
        FSVG_TRY(
            fsvg_module_add_source(&bundle->arena, module, FSVG_STR(FSVG_UNMAPPED), FSVG_NONE));
        module->sources.items[0].size.in[FSVG_SIZE_RAW] = meta->files.items[i].raw;
        FSVG_TRY(fsvg_module_add_up(module));
    }
    return FSVG_OK;
}

/* Either name may have more folders in front than the other. */
static fsvg_status match_names(const fsvg_metadata *meta, uint32_t *module_of_file)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    fsvg_intern names = {0};
    fsvg_ids modules = {0};
    for (uint32_t i = 0; i < bundle->modules.len; i++) {
        fsvg_str name = fsvg_unpacked_name(bundle->modules.items[i].name);
        uint32_t id, file;
        FSVG_TRY(fsvg_intern_add(meta->arena, &names, name, &id));
        if (id == modules.len)
            FSVG_TRY(FSVG_PUSH(meta->arena, modules, i));
        do
            file = fsvg_intern_find(&meta->file_names, name);
        while (file == FSVG_NONE && fsvg_path_descend(&name));
        if (file != FSVG_NONE && is_module(meta, file) &&
            (module_of_file[file] == FSVG_NONE || name.ptr == bundle->modules.items[i].name.ptr))
            module_of_file[file] = i;
    }
    for (size_t i = 0; i < meta->files.len; i++) {
        fsvg_str name = meta->file_names.texts.items[i];
        while (module_of_file[i] == FSVG_NONE && is_module(meta, i) && fsvg_path_descend(&name)) {
            uint32_t id = fsvg_intern_find(&names, name);
            if (id < modules.len &&
                (!meta->is_one_of_several ||
                 bundle->modules.items[modules.items[id]].size.in[FSVG_SIZE_RAW] ==
                     meta->files.items[i].raw))
                module_of_file[i] = modules.items[id];
        }
    }
    return FSVG_OK;
}

static fsvg_status find_modules(const fsvg_metadata *meta, uint32_t *module_of_file)
{
    FSVG_TRY(match_names(meta, module_of_file));
    const char *absent = NULL;
    bool has_any = false;
    for (size_t i = 0; i < meta->files.len; i++) {
        has_any |= module_of_file[i] != FSVG_NONE;
        if (!absent && is_module(meta, i) && module_of_file[i] == FSVG_NONE)
            absent = meta->file_names.texts.items[i].ptr;
    }
    if (!absent || (meta->reader->is_found && has_any) || (meta->is_one_of_several && !has_any))
        return FSVG_OK;
    return fsvg_bundle_note(
        meta->reader->bundle,
        "%s lists %s, which is not among the files given; are they from the "
        "same build?",
        fsvg_str_split_last(fsvg_str_of(fsvg_input_name(meta->reader->in)), '/').after.ptr, absent);
}

/* For a module with no source map, the bundler's own figures are the next best. */
static fsvg_status take_inputs(const fsvg_metadata *meta, fsvg_metadata_inputs inputs,
                               fsvg_module *module)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    fsvg_module made = {0};
    fsvg_map places = {0};
    for (size_t i = 0; i < inputs.len; i++) {
        fsvg_str name = meta->source_names.texts.items[inputs.items[i].source];
        uint32_t id = (uint32_t)made.sources.len;
        if (inputs.items[i].bytes == 0 || name.len == 0)
            continue;
        FSVG_TRY(fsvg_map_claim(meta->arena, &places, inputs.items[i].source, &id));
        if (id < made.sources.len)
            continue; /* webpack lists a module both by itself and under its chunk */
        FSVG_TRY(fsvg_arena_copy(&bundle->arena, name, &name));
        FSVG_TRY(fsvg_module_add_source(&bundle->arena, &made, name, FSVG_NONE));
        made.sources.items[id].size.in[FSVG_SIZE_RAW] = inputs.items[i].bytes;
    }
    if (made.sources.len == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_module_add_up(&made));
    int64_t raw = module->size.in[FSVG_SIZE_RAW], rest = raw - made.size.in[FSVG_SIZE_RAW];
    bool is_scaled = meta->inputs_are_unminified || rest < 0;
    if (is_scaled) {
        FSVG_TRY(fsvg_module_share_out(&made, FSVG_SIZE_RAW, raw, FSVG_SIZE_RAW));
    } else if (rest > 0) {
        FSVG_TRY(fsvg_module_add_source(&bundle->arena, &made, FSVG_STR(FSVG_UNMAPPED), FSVG_NONE));
        made.sources.items[made.sources.len - 1].size.in[FSVG_SIZE_RAW] = rest;
    }
    module->sources = made.sources;
    module->runs.len = 0;
    if (!is_scaled && !module->file)
        return FSVG_OK;
    return fsvg_bundle_note(bundle, "Where a file has no source map, its sources' %s",
                            is_scaled ? "sizes are estimates, scaled from before minification"
                                      : "gzip sizes are estimates, shared out by raw size");
}

static fsvg_status add_links(fsvg_bundle *bundle, fsvg_ids files, const uint32_t *module_of_file,
                             fsvg_ids *modules)
{
    for (size_t i = 0; i < files.len; i++)
        if (module_of_file[files.items[i]] != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(&bundle->arena, *modules, module_of_file[files.items[i]]));
    return FSVG_OK;
}

static fsvg_status describe_modules(const fsvg_metadata *meta, const uint32_t *module_of_file)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    for (size_t i = 0; i < meta->files.len; i++) {
        if (module_of_file[i] == FSVG_NONE)
            continue;
        const fsvg_metadata_file *file = &meta->files.items[i];
        fsvg_module *module = &bundle->modules.items[module_of_file[i]];
        FSVG_TRY(add_links(bundle, file->loads, module_of_file, &module->loads));
        FSVG_TRY(add_links(bundle, file->loads_lazily, module_of_file, &module->loads_lazily));
        if (module->kind == FSVG_MODULE_WASM || module->has[FSVG_SIZE_GZIP])
            continue;
        if (!fsvg_module_is_mapped(module))
            FSVG_TRY(take_inputs(meta, file->inputs, module));
        FSVG_TRY(fsvg_metadata_name_unmapped(meta, file, module));
    }
    return FSVG_OK;
}

/* An entry that the files gave already takes the bundler's name, and tracing joins the two. */
static fsvg_status add_lazy_entries(const fsvg_metadata *meta, const uint32_t *module_of_file)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    size_t known = bundle->lazy_entries.len;
    fsvg_map openers = {0};
    for (size_t i = 0; i < meta->lazy_entries.len; i++) {
        fsvg_ids modules = {0};
        fsvg_lazy_entry *entry;
        FSVG_TRY(add_links(bundle, meta->lazy_entries.items[i].files, module_of_file, &modules));
        if (modules.len == 0)
            continue;
        FSVG_TRY(fsvg_map_set(meta->arena, &openers, modules.items[0],
                              (uint32_t)bundle->lazy_entries.len));
        FSVG_TRY(fsvg_bundle_add_lazy_entry(bundle, meta->lazy_entries.items[i].name, &entry));
        entry->modules = modules;
    }
    for (size_t i = 0; i < known; i++) {
        fsvg_lazy_entry *entry = &bundle->lazy_entries.items[i];
        uint32_t same =
            entry->modules.len > 0 ? fsvg_map_get(&openers, entry->modules.items[0]) : FSVG_NONE;
        if (same != FSVG_NONE)
            entry->name = bundle->lazy_entries.items[same].name;
    }
    return FSVG_OK;
}

static fsvg_status add_routes(const fsvg_metadata *meta, const uint32_t *module_of_file)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    for (size_t i = 0; i < meta->entries.len; i++) {
        fsvg_ids modules = {0};
        fsvg_route *route;
        FSVG_TRY(add_links(bundle, meta->entries.items[i].files, module_of_file, &modules));
        if (modules.len == 0)
            continue;
        FSVG_TRY(fsvg_bundle_add_route(bundle, meta->entries.items[i].name, &route));
        route->modules = modules;
    }
    return FSVG_OK;
}

fsvg_status fsvg_metadata_apply(const fsvg_metadata *meta)
{
    fsvg_bundle *bundle = meta->reader->bundle;
    uint32_t *module_of_file;
    FSVG_TRY(FSVG_ALLOC(meta->arena, module_of_file, meta->files.len));
    memset(module_of_file, 0xFF, meta->files.len * sizeof *module_of_file);
    bool has_files = !meta->has_sizes;
    for (size_t i = 0; i < bundle->modules.len; i++) {
        fsvg_module *module = &bundle->modules.items[i];
        has_files |= module->file != NULL;
        if (meta->names_all_chunks && module->use == FSVG_USE_UNTRACED)
            module->use = FSVG_USE_UNUSED;
    }
    FSVG_TRY(has_files ? find_modules(meta, module_of_file) : add_modules(meta, module_of_file));
    FSVG_TRY(describe_modules(meta, module_of_file));
    FSVG_TRY(add_lazy_entries(meta, module_of_file));
    if (!meta->reader->has_pages)
        FSVG_TRY(add_routes(meta, module_of_file));
    return fsvg_metadata_explain(meta, module_of_file);
}
