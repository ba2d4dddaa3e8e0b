#include "analyze/size/summary.h"

#include "analyze/size/packages.h"
#include "analyze/size/ranking.h"

static fsvg_rank rank_module(const void *context, const void *item)
{
    const fsvg_size_summary *summary = context;
    const fsvg_module *module = &summary->bundle->modules.items[*(const uint32_t *)item];
    return (fsvg_rank){module->size.in[summary->metric], module->name};
}

static fsvg_rank rank_route(const void *context, const void *item)
{
    const fsvg_route_summary *route = item;
    return (fsvg_rank){route->size.in[((const fsvg_size_summary *)context)->metric], route->name};
}

static fsvg_rank rank_package(const void *context, const void *item)
{
    const fsvg_package_summary *package = item;
    return (fsvg_rank){package->size.in[((const fsvg_size_summary *)context)->metric],
                       package->name};
}

static fsvg_rank rank_package_copy(const void *context, const void *item)
{
    const fsvg_package_copy *copy = item;
    return (fsvg_rank){copy->size.in[((const fsvg_size_summary *)context)->metric], copy->folder};
}

static fsvg_rank rank_waste(const void *context, const void *item)
{
    const fsvg_copies *copies = item;
    return (fsvg_rank){copies->wasted.in[((const fsvg_size_summary *)context)->metric],
                       copies->name};
}

static fsvg_status choose_metric(fsvg_size_summary *summary, const char *name, fsvg_error *err)
{
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        summary->has[metric] = fsvg_bundle_has(summary->bundle, metric);
    summary->transfer = summary->has[FSVG_SIZE_GZIP] ? FSVG_SIZE_GZIP : FSVG_SIZE_RAW;
    summary->metric = summary->transfer;
    if (!name)
        return FSVG_OK;
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++) {
        if (summary->has[metric] && strcmp(name, fsvg_size_metric_name(metric)) == 0) {
            summary->metric = metric;
            return FSVG_OK;
        }
    }
    return fsvg_fail(err, FSVG_ERR_USAGE,
                     "--metric: this input has no %s sizes; it has raw%s%s%s%s", name,
                     summary->has[FSVG_SIZE_GZIP] ? ", gzip" : "",
                     summary->has[FSVG_SIZE_BROTLI] ? ", brotli" : "",
                     summary->has[FSVG_SIZE_MEMORY] ? ", memory" : "",
                     summary->has[FSVG_SIZE_FLASH] ? ", flash, ram" : "");
}

static void count_module(fsvg_size_summary *summary, const fsvg_module *module)
{
    fsvg_sizes_add(&summary->all, &module->size);
    summary->has_no_unit |= module->has_no_unit;
    if (module->use == FSVG_USE_LOADED)
        fsvg_sizes_add(&summary->total, &module->size);
    else if (module->is_widely_lazy)
        fsvg_sizes_add(&summary->widely_lazy, &module->size);
    if (module->kind != FSVG_MODULE_SCRIPT)
        return;
    summary->script_bytes += module->size.in[FSVG_SIZE_RAW];
    if (!fsvg_module_is_mapped(module))
        summary->unmapped_script_bytes += module->size.in[FSVG_SIZE_RAW];
}

static fsvg_status list_modules(fsvg_size_summary *summary, fsvg_arena *arena)
{
    fsvg_sizes everything = {0};
    fsvg_ids ranked = {0};
    for (uint32_t i = 0; i < summary->bundle->modules.len; i++) {
        fsvg_sizes_add(&everything, &summary->bundle->modules.items[i].size);
        for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
            if (everything.in[metric] > FSVG_MAX_BUNDLE_BYTES)
                return FSVG_ERR_OVERFLOW;
        FSVG_TRY(FSVG_PUSH(arena, ranked, i));
    }
    FSVG_TRY(FSVG_RANK(ranked, rank_module, summary));
    for (size_t i = 0; i < ranked.len; i++) {
        const fsvg_module *module = &summary->bundle->modules.items[ranked.items[i]];
        fsvg_ids *list = module->use == FSVG_USE_UNUSED   ? &summary->unused
                         : module->use == FSVG_USE_LOADED ? &summary->loaded
                                                          : &summary->lazy;
        FSVG_TRY(FSVG_PUSH(arena, *list, ranked.items[i]));
        if (module->use == FSVG_USE_UNUSED) {
            fsvg_sizes_add(&summary->unused_size, &module->size);
            continue;
        }
        count_module(summary, module);
        FSVG_TRY(FSVG_PUSH(arena, summary->reachable, ranked.items[i]));
    }
    return FSVG_OK;
}

static fsvg_rank rank_asset(const void *bundle, const void *item)
{
    const fsvg_asset *asset = &((const fsvg_bundle *)bundle)->assets.items[*(const uint32_t *)item];
    return (fsvg_rank){asset->raw, asset->name};
}

static fsvg_status list_assets(fsvg_size_summary *summary, fsvg_arena *arena)
{
    for (uint32_t i = 0; i < summary->bundle->assets.len; i++) {
        summary->asset_bytes += summary->bundle->assets.items[i].raw;
        if (summary->asset_bytes > FSVG_MAX_BUNDLE_BYTES)
            return FSVG_ERR_OVERFLOW;
        FSVG_TRY(FSVG_PUSH(arena, summary->assets, i));
    }
    return FSVG_RANK(summary->assets, rank_asset, summary->bundle);
}

static fsvg_status add_entry(fsvg_size_summary *summary, uint32_t id, fsvg_arena *arena)
{
    const fsvg_lazy_entry *entry = &summary->bundle->lazy_entries.items[id];
    fsvg_route_summary sum = {.name = entry->name, .id = id};
    for (size_t i = 0; i < entry->modules.len; i++) {
        const fsvg_module *module = &summary->bundle->modules.items[entry->modules.items[i]];
        fsvg_sizes_add(&sum.size, &module->size);
        fsvg_sizes_add(&sum.by_kind[module->kind], &module->size);
        FSVG_TRY(FSVG_PUSH(arena, sum.modules, entry->modules.items[i]));
    }
    FSVG_TRY(FSVG_RANK(sum.modules, rank_module, summary));
    return FSVG_PUSH(arena, summary->entries, sum);
}

static fsvg_status add_route(fsvg_size_summary *summary, uint32_t id, fsvg_arena *arena)
{
    const fsvg_module *modules = summary->bundle->modules.items;
    const fsvg_route *route = &summary->bundle->routes.items[id];
    fsvg_route_summary sum = {.name = route->name, .id = id};
    for (size_t i = 0; i < route->modules.len; i++) {
        const fsvg_module *module = &modules[route->modules.items[i]];
        fsvg_sizes_add(&sum.size, &module->size);
        fsvg_sizes_add(&sum.by_kind[module->kind], &module->size);
        sum.share += (double)module->size.in[summary->transfer] / (double)module->routes.len;
        FSVG_TRY(FSVG_PUSH(arena, sum.modules, route->modules.items[i]));
    }
    for (size_t i = 0; i < route->lazy.len; i++) {
        fsvg_sizes_add(&sum.lazy_size, &modules[route->lazy.items[i]].size);
        FSVG_TRY(FSVG_PUSH(arena, sum.lazy, route->lazy.items[i]));
    }
    FSVG_TRY(FSVG_RANK(sum.modules, rank_module, summary));
    FSVG_TRY(FSVG_RANK(sum.lazy, rank_module, summary));
    return FSVG_PUSH(arena, summary->routes, sum);
}

/* Takes one more copy into the sums; `size - wasted` is the largest so far. */
static void count_copy(fsvg_sizes *size, fsvg_sizes *wasted, const fsvg_sizes *copy)
{
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        wasted->in[metric] += FSVG_MIN(size->in[metric] - wasted->in[metric], copy->in[metric]);
    fsvg_sizes_add(size, copy);
}

typedef struct copy_index {
    fsvg_intern keys;
    fsvg_copies_list list;
} copy_index;

static fsvg_status add_copy(copy_index *index, fsvg_str key, fsvg_str name, const fsvg_sizes *size,
                            uint32_t module, fsvg_arena *arena)
{
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(arena, &index->keys, key, &id));
    FSVG_TRY(FSVG_EXTEND(arena, index->list, (size_t)id + 1));
    fsvg_copies *copies = &index->list.items[id];
    if (copies->modules.len == 0 || fsvg_str_compare(name, copies->name) < 0)
        copies->name = name;
    count_copy(&copies->size, &copies->wasted, size);
    return FSVG_PUSH(arena, copies->modules, module);
}

static fsvg_status keep_several(fsvg_size_summary *summary, const copy_index *index,
                                fsvg_arena *arena, fsvg_copies_list *list)
{
    for (size_t i = 0; i < index->list.len; i++) {
        fsvg_copies copies = index->list.items[i];
        if (copies.modules.len < 2 || copies.size.in[FSVG_SIZE_RAW] == 0)
            continue;
        FSVG_TRY(FSVG_RANK(copies.modules, rank_module, summary));
        FSVG_TRY(FSVG_PUSH(arena, *list, copies));
    }
    return FSVG_RANK(*list, rank_waste, summary);
}

static fsvg_status find_duplicates(fsvg_size_summary *summary, fsvg_arena *arena)
{
    copy_index twins = {0}, repeats = {0};
    for (uint32_t i = 0; i < summary->bundle->modules.len; i++) {
        const fsvg_module *module = &summary->bundle->modules.items[i];
        size_t distinct = twins.list.len;
        if (module->digest.len > 0)
            FSVG_TRY(add_copy(&twins, module->digest, module->name, &module->size, i, arena));
        bool is_twin = module->digest.len > 0 && twins.list.len == distinct;
        for (size_t j = 0; fsvg_is_bundled(module) && !is_twin && j < module->sources.len; j++) {
            const fsvg_source *source = &module->sources.items[j];
            if (source->parent == FSVG_NONE && !fsvg_is_bracketed(source->name))
                FSVG_TRY(add_copy(&repeats, source->name, source->name, &source->size, i, arena));
        }
    }
    FSVG_TRY(keep_several(summary, &twins, arena, &summary->twins));
    return keep_several(summary, &repeats, arena, &summary->repeats);
}

typedef struct package_index {
    fsvg_intern names, folders;
    fsvg_map copies; /* from a package and a folder to the place among its copies */
    uint32_t module; /* the one being read */
} package_index;

static fsvg_status add_to_package(fsvg_size_summary *summary, package_index *index,
                                  fsvg_package_place place, const fsvg_sizes *size,
                                  fsvg_arena *arena)
{
    uint32_t id, folder;
    FSVG_TRY(fsvg_intern_add(arena, &index->names, place.name, &id));
    FSVG_TRY(fsvg_intern_add(arena, &index->folders, place.folder, &folder));
    FSVG_TRY(FSVG_EXTEND(arena, summary->packages, (size_t)id + 1));
    fsvg_package_summary *package = &summary->packages.items[id];
    uint32_t copy = (uint32_t)package->copies.len;
    package->name = place.name;
    FSVG_TRY(fsvg_map_claim(arena, &index->copies, fsvg_pair(id, folder), &copy));
    if (copy == package->copies.len)
        FSVG_TRY(FSVG_PUSH(arena, package->copies,
                           (fsvg_package_copy){.folder = place.folder, .version = place.version}));
    fsvg_sizes_add(&package->copies.items[copy].size, size);
    if (package->modules.len == 0 ||
        package->modules.items[package->modules.len - 1] != index->module)
        FSVG_TRY(FSVG_PUSH(arena, package->modules, index->module));
    return FSVG_PUSH(arena, summary->packages_in[index->module],
                     (fsvg_package_part){id, size->in[summary->metric]});
}

static fsvg_rank rank_part(const void *summary, const void *item)
{
    const fsvg_package_part *part = item;
    return (fsvg_rank){part->bytes,
                       ((const fsvg_size_summary *)summary)->packages.items[part->package].name};
}

/* Leaves one part for each package, largest first. */
static fsvg_status join_parts(const fsvg_size_summary *summary, fsvg_package_parts *parts,
                              fsvg_arena *arena)
{
    fsvg_map places = {0};
    uint32_t kept = 0;
    for (size_t i = 0; i < parts->len && parts->len > 1; i++) {
        fsvg_package_part part = parts->items[i];
        uint32_t place = kept;
        FSVG_TRY(fsvg_map_claim(arena, &places, part.package, &place));
        if (place == kept)
            parts->items[kept++] = part;
        else
            parts->items[place].bytes += part.bytes;
    }
    parts->len = parts->len > 1 ? kept : parts->len;
    return FSVG_RANK(*parts, rank_part, summary);
}

fsvg_status fsvg_sum_packages(const fsvg_size_summary *summary, fsvg_ids modules, fsvg_arena *arena,
                              fsvg_package_parts *parts)
{
    *parts = (fsvg_package_parts){0};
    for (size_t i = 0; i < modules.len; i++) {
        const fsvg_package_parts *more = &summary->packages_in[modules.items[i]];
        for (size_t j = 0; j < more->len; j++)
            FSVG_TRY(FSVG_PUSH(arena, *parts, more->items[j]));
    }
    return join_parts(summary, parts, arena);
}

fsvg_str fsvg_importer_of_package(const fsvg_size_summary *summary, uint32_t package)
{
    const fsvg_package_summary *sought = &summary->packages.items[package];
    const fsvg_sources *sources = &summary->bundle->modules.items[sought->modules.items[0]].sources;
    for (size_t i = 0; i < sources->len; i++) {
        const fsvg_provenance *provenance = sources->items[i].provenance;
        if (!provenance || provenance->is_by_chunks ||
            !fsvg_str_equal(fsvg_package_of(summary->bundle, &sources->items[i]).name,
                            sought->name))
            continue;
        for (const fsvg_importer *link = provenance->importer; link; link = link->next)
            if (!fsvg_str_equal(fsvg_package_in_path(link->name).name, sought->name))
                return link->name;
    }
    return FSVG_STR("");
}

/* Until the packages were ranked, parts had their ids in the index. */
static fsvg_status renumber_parts(fsvg_size_summary *summary, const package_index *index,
                                  fsvg_arena *arena)
{
    uint32_t *ranks;
    FSVG_TRY(FSVG_ALLOC(arena, ranks, summary->packages.len));
    for (uint32_t i = 0; i < summary->packages.len; i++)
        ranks[fsvg_intern_find(&index->names, summary->packages.items[i].name)] = i;
    for (size_t i = 0; i < summary->bundle->modules.len; i++) {
        fsvg_package_parts *parts = &summary->packages_in[i];
        for (size_t j = 0; j < parts->len; j++)
            parts->items[j].package = ranks[parts->items[j].package];
        FSVG_TRY(join_parts(summary, parts, arena));
    }
    return FSVG_OK;
}

static fsvg_status find_packages(fsvg_size_summary *summary, fsvg_arena *arena)
{
    const fsvg_bundle *bundle = summary->bundle;
    package_index index = {0};
    FSVG_TRY(FSVG_ALLOC(arena, summary->packages_in, bundle->modules.len));
    for (; index.module < bundle->modules.len; index.module++) {
        const fsvg_sources *sources = &bundle->modules.items[index.module].sources;
        bool *is_counted; /* itself or with its parent */
        FSVG_TRY(FSVG_ALLOC(arena, is_counted, sources->len));
        for (size_t j = 0; j < sources->len; j++) {
            const fsvg_source *source = &sources->items[j];
            is_counted[j] = source->parent != FSVG_NONE && is_counted[source->parent];
            fsvg_package_place place = fsvg_package_of(bundle, source);
            if (is_counted[j] || place.name.len == 0)
                continue;
            is_counted[j] = true;
            FSVG_TRY(add_to_package(summary, &index, place, &source->size, arena));
        }
    }
    for (size_t i = 0; i < summary->packages.len; i++) {
        fsvg_package_summary *package = &summary->packages.items[i];
        FSVG_TRY(FSVG_RANK(package->copies, rank_package_copy, summary));
        FSVG_TRY(FSVG_RANK(package->modules, rank_module, summary));
        for (size_t j = 0; j < package->copies.len; j++)
            count_copy(&package->size, &package->wasted, &package->copies.items[j].size);
    }
    FSVG_TRY(FSVG_RANK(summary->packages, rank_package, summary));
    return renumber_parts(summary, &index, arena);
}

static int64_t debug_bytes_of(const fsvg_module *module)
{
    int64_t sum = 0, most = module->size.in[FSVG_SIZE_RAW];
    for (size_t i = 0; i < module->section_sizes.len; i++)
        if (fsvg_is_debug_section(module->section_names.texts.items[i]))
            sum = FSVG_MIN(sum + module->section_sizes.items[i], most);
    return sum;
}

fsvg_status fsvg_summarize_sizes(const fsvg_bundle *bundle, const char *metric, fsvg_arena *arena,
                                 fsvg_size_summary *summary, fsvg_error *err)
{
    *summary = (fsvg_size_summary){.bundle = bundle};
    FSVG_TRY(choose_metric(summary, metric, err));
    FSVG_TRY(list_modules(summary, arena));
    for (size_t i = 0; i < summary->loaded.len; i++)
        summary->debug_bytes += debug_bytes_of(&bundle->modules.items[summary->loaded.items[i]]);
    summary->packed_bytes = bundle->modules.len == 1 ? bundle->modules.items[0].packed_bytes : 0;
    FSVG_TRY(list_assets(summary, arena));
    for (uint32_t i = 0; i < bundle->lazy_entries.len; i++)
        FSVG_TRY(add_entry(summary, i, arena));
    FSVG_TRY(FSVG_RANK(summary->entries, rank_route, summary));
    for (uint32_t i = 0; i < bundle->routes.len; i++)
        FSVG_TRY(add_route(summary, i, arena));
    FSVG_TRY(FSVG_RANK(summary->routes, rank_route, summary));
    FSVG_TRY(find_duplicates(summary, arena));
    return find_packages(summary, arena);
}
