#include "model/bundle.h"

#include <stdio.h>

const char *fsvg_size_metric_name(fsvg_size_metric metric)
{
    static const char *const names[FSVG_SIZE_METRICS] = {"raw",    "gzip",  "brotli",
                                                         "memory", "flash", "ram"};
    return names[metric];
}

const char *const fsvg_division_names[] = {"", "symbol", "file", NULL};

void fsvg_bundle_release(fsvg_bundle *bundle)
{
    fsvg_arena_free(&bundle->arena);
    *bundle = (fsvg_bundle){0};
}

fsvg_str fsvg_unpacked_name(fsvg_str name)
{
    if (!fsvg_str_drop_suffix(&name, ".gz") && !fsvg_str_drop_suffix(&name, ".br"))
        fsvg_str_drop_suffix(&name, ".zst");
    return name;
}

fsvg_module_kind fsvg_module_kind_of(fsvg_str name)
{
    static const struct {
        const char *extension;
        fsvg_module_kind kind;
    } kinds[] = {
        {"js", FSVG_MODULE_SCRIPT}, {"mjs", FSVG_MODULE_SCRIPT}, {"cjs", FSVG_MODULE_SCRIPT},
        {"css", FSVG_MODULE_STYLE}, {"wasm", FSVG_MODULE_WASM},
    };
    fsvg_split parts = fsvg_str_split_last(fsvg_unpacked_name(name), '.');
    for (size_t i = 0; parts.found && i < FSVG_COUNT(kinds); i++)
        if (fsvg_str_is_any_case(parts.after, kinds[i].extension))
            return kinds[i].kind;
    return FSVG_MODULE_OTHER;
}

static size_t count_of(fsvg_str text, const char *characters)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += text.ptr[i] != '\0' && strchr(characters, text.ptr[i]) != NULL;
    return count;
}

#define DIGITS "0123456789"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

fsvg_str fsvg_hash_in_name(fsvg_str name)
{
    fsvg_str base = fsvg_str_split_last(fsvg_unpacked_name(name), '/').after;
    fsvg_str stem = fsvg_str_split_last(base, '.').before;
    /* webpack's and Parcel's are hexadecimal, anywhere in the name. */
    for (size_t start = stem.len, end = stem.len; end > 0; start--) {
        if (start > 0 && !strchr(".-_~", stem.ptr[start - 1]))
            continue;
        fsvg_str part = {stem.ptr + start, end - start};
        if (part.len >= 6 && count_of(part, DIGITS "abcdef") == part.len &&
            (part.len >= 8 || count_of(part, DIGITS) > 0))
            return part;
        end = start - (start > 0);
    }
    /* Rollup's and esbuild's are the last eight characters, which may include - and _. */
    fsvg_str tail = fsvg_str_skip(stem, stem.len - FSVG_MIN(stem.len, 8));
    if (tail.len == 8 && (stem.len == 8 || tail.ptr[-1] == '-' || tail.ptr[-1] == '.') &&
        count_of(tail, DIGITS CAPITALS "abcdefghijklmnopqrstuvwxyz-_") == tail.len &&
        count_of(tail, DIGITS CAPITALS) > (stem.len == 8))
        return tail;
    return fsvg_str_skip(name, name.len);
}

fsvg_status fsvg_bundle_add_module(fsvg_bundle *bundle, fsvg_str name, fsvg_module **module)
{
    fsvg_str unique = name;
    for (size_t n = 2; fsvg_intern_find(&bundle->module_names, unique) != FSVG_NONE; n++)
        FSVG_TRY(fsvg_arena_print(&bundle->arena, &unique, "%.*s (%zu)", FSVG_SPREAD(name), n));
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&bundle->arena, &bundle->module_names, unique, &id));
    FSVG_TRY(FSVG_EXTEND(&bundle->arena, bundle->modules, (size_t)id + 1));
    *module = &bundle->modules.items[id];
    (*module)->name = bundle->module_names.texts.items[id];
    (*module)->kind = fsvg_module_kind_of(name);
    (*module)->has[FSVG_SIZE_RAW] = true;
    return FSVG_OK;
}

fsvg_status fsvg_bundle_add_route(fsvg_bundle *bundle, fsvg_str name, fsvg_route **route)
{
    FSVG_TRY(FSVG_PUSH(&bundle->arena, bundle->routes, (fsvg_route){0}));
    *route = &bundle->routes.items[bundle->routes.len - 1];
    return fsvg_arena_copy(&bundle->arena, name, &(*route)->name);
}

fsvg_status fsvg_bundle_add_lazy_entry(fsvg_bundle *bundle, fsvg_str name, fsvg_lazy_entry **entry)
{
    FSVG_TRY(FSVG_PUSH(&bundle->arena, bundle->lazy_entries, (fsvg_lazy_entry){0}));
    *entry = &bundle->lazy_entries.items[bundle->lazy_entries.len - 1];
    return fsvg_arena_copy(&bundle->arena, name, &(*entry)->name);
}

fsvg_status fsvg_bundle_note(fsvg_bundle *bundle, const char *format, ...)
{
    char text[FSVG_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    uint32_t id;
    return fsvg_intern_add(&bundle->arena, &bundle->notes, fsvg_str_of(text), &id);
}

bool fsvg_bundle_has_sections(const fsvg_bundle *bundle)
{
    for (size_t i = 0; i < bundle->modules.len; i++)
        if (bundle->modules.items[i].section_sizes.len > 0)
            return true;
    return false;
}

bool fsvg_bundle_is_divided(const fsvg_bundle *bundle, fsvg_division division)
{
    for (size_t i = 0; i < bundle->modules.len; i++)
        if (bundle->modules.items[i].division == division)
            return true;
    return false;
}

bool fsvg_bundle_has(const fsvg_bundle *bundle, fsvg_size_metric metric)
{
    for (size_t i = 0; i < bundle->modules.len; i++)
        if (!bundle->modules.items[i].has[metric])
            return false;
    return bundle->modules.len > 0 || metric <= FSVG_SIZE_GZIP;
}

fsvg_status fsvg_lookup_add(fsvg_arena *arena, fsvg_lookup *lookup, fsvg_str key, fsvg_str value)
{
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(arena, &lookup->keys, key, &id));
    if (id < lookup->values.len)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_copy(arena, value, &value));
    return FSVG_PUSH(arena, lookup->values, value);
}

fsvg_str fsvg_lookup_get(const fsvg_lookup *lookup, fsvg_str key)
{
    uint32_t id = fsvg_intern_find(&lookup->keys, key);
    return id == FSVG_NONE ? FSVG_STR("") : lookup->values.items[id];
}

bool fsvg_module_is_mapped(const fsvg_module *module)
{
    for (size_t i = 0; i < module->sources.len; i++)
        if (!fsvg_is_bracketed(module->sources.items[i].name))
            return true;
    return false;
}

fsvg_status fsvg_module_add_source(fsvg_arena *arena, fsvg_module *module, fsvg_str name,
                                   uint32_t parent)
{
    fsvg_source source = {.name = name, .parent = parent, .package = FSVG_NONE};
    if (parent != FSVG_NONE)
        module->sources.items[parent].has_children = true;
    return FSVG_PUSH(arena, module->sources, source);
}

fsvg_status fsvg_module_add_section(fsvg_arena *arena, fsvg_module *module, fsvg_str name,
                                    uint64_t size)
{
    uint32_t id;
    if (size == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_intern_add(arena, &module->section_names, name, &id));
    FSVG_TRY(FSVG_EXTEND(arena, module->section_sizes, (size_t)id + 1));
    if (size > (uint64_t)(FSVG_MAX_BUNDLE_BYTES - module->section_sizes.items[id]))
        return FSVG_ERR_OVERFLOW;
    module->section_sizes.items[id] += (int64_t)size;
    return FSVG_OK;
}

bool fsvg_is_debug_section(fsvg_str name)
{
    if (!fsvg_str_drop_prefix(&name, ".rela"))
        fsvg_str_drop_prefix(&name, ".rel");
    return fsvg_str_starts(name, ".debug_") || fsvg_str_starts(name, ".zdebug_") ||
           fsvg_str_is(name, ".gdb_index");
}

fsvg_status fsvg_module_add_run(fsvg_arena *arena, fsvg_module *module, uint32_t source,
                                uint64_t length)
{
    if (length == 0)
        return FSVG_OK;
    module->sources.items[source].size.in[FSVG_SIZE_RAW] += (int64_t)length;
    fsvg_run *last = module->runs.len > 0 ? &module->runs.items[module->runs.len - 1] : NULL;
    if (last && last->source == source) {
        last->end += length;
        return FSVG_OK;
    }
    fsvg_run run = {(last ? last->end : 0) + length, source};
    return FSVG_PUSH(arena, module->runs, run);
}

/* Leaves sizes only on the sources with no children. */
static void clear_sums(fsvg_module *module)
{
    fsvg_source *sources = module->sources.items;
    for (size_t i = 0; i < module->sources.len; i++)
        if (sources[i].parent != FSVG_NONE)
            sources[sources[i].parent].size = (fsvg_sizes){0};
}

fsvg_status fsvg_module_add_up(fsvg_module *module)
{
    fsvg_source *sources = module->sources.items;
    clear_sums(module);
    module->size = (fsvg_sizes){0};
    for (size_t i = module->sources.len; i-- > 0;) {
        uint32_t parent = sources[i].parent;
        fsvg_sizes *sum = parent == FSVG_NONE ? &module->size : &sources[parent].size;
        for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
            if (sources[i].size.in[metric] > FSVG_MAX_BUNDLE_BYTES - sum->in[metric])
                return FSVG_ERR_OVERFLOW;
        fsvg_sizes_add(sum, &sources[i].size);
    }
    return FSVG_OK;
}

fsvg_status fsvg_module_give_unit(fsvg_module *module, int64_t unit)
{
    if (module->size.in[FSVG_SIZE_RAW] > FSVG_MAX_BUNDLE_BYTES / unit)
        return FSVG_ERR_OVERFLOW;
    module->size.in[FSVG_SIZE_RAW] *= unit;
    for (size_t i = 0; i < module->sources.len; i++)
        module->sources.items[i].size.in[FSVG_SIZE_RAW] *= unit;
    module->has_no_unit = false;
    return FSVG_OK;
}

fsvg_status fsvg_module_share_out(fsvg_module *module, fsvg_size_metric metric, int64_t amount,
                                  fsvg_size_metric by)
{
    FSVG_TRY(fsvg_module_add_up(module));
    int64_t whole = module->size.in[by], seen = 0, given = 0;
    clear_sums(module);
    /* Rounding the running total, not each share, keeps the sum exact. */
    for (size_t i = 0; i < module->sources.len; i++) {
        fsvg_sizes *size = &module->sources.items[i].size;
        seen += size->in[by];
        int64_t due = 0;
        if (whole > 0 && seen < whole)
            due = FSVG_MIN(amount, (int64_t)((double)amount * (double)seen / (double)whole));
        else if (whole > 0 || i + 1 == module->sources.len)
            due = amount;
        size->in[metric] = due - given;
        given = due;
    }
    module->has[metric] = true;
    return fsvg_module_add_up(module);
}
