#include "analyze/size/changes.h"

#include "analyze/size/packages.h"
#include "analyze/size/pairing.h"
#include "analyze/size/ranking.h"

#include <stdlib.h>

enum {
    FEW_BYTES = 16,
    FEW_BYTES_OF_MANY = 100, /* if that is also under half a percent */
};

const char *fsvg_scope_name(fsvg_scope scope)
{
    static const char *const names[FSVG_SCOPES] = {
        [FSVG_SCOPE_TOTAL] = "total",     [FSVG_SCOPE_ALL] = "all",
        [FSVG_SCOPE_ASSETS] = "assets",   [FSVG_SCOPE_ROUTE] = "route",
        [FSVG_SCOPE_LAZY] = "lazy",       [FSVG_SCOPE_MODULE] = "module",
        [FSVG_SCOPE_PACKAGE] = "package", [FSVG_SCOPE_SOURCE] = "source",
        [FSVG_SCOPE_ASSET] = "asset",     [FSVG_SCOPE_SECTION] = "section",
    };
    return names[scope];
}

const char *fsvg_move_name(fsvg_move move)
{
    static const char *const names[FSVG_MOVES] = {"",         "new",        "removed",   "now lazy",
                                                  "was lazy", "now unused", "was unused"};
    return names[move];
}

fsvg_move fsvg_move_of(const fsvg_size_change *change)
{
    if (change->was == FSVG_NONE || change->is == FSVG_NONE)
        return change->was == FSVG_NONE ? FSVG_MOVE_NEW : FSVG_MOVE_REMOVED;
    bool was_loaded = change->was_used == FSVG_USE_LOADED;
    if (was_loaded == (change->is_used == FSVG_USE_LOADED))
        return FSVG_MOVE_NONE;
    if (was_loaded)
        return change->is_used == FSVG_USE_UNUSED ? FSVG_MOVE_NOW_UNUSED : FSVG_MOVE_NOW_LAZY;
    return change->was_used == FSVG_USE_UNUSED ? FSVG_MOVE_WAS_UNUSED : FSVG_MOVE_WAS_LAZY;
}

bool fsvg_is_comparable(const fsvg_size_comparison *comparison, const fsvg_size_change *change)
{
    if (change->scope == FSVG_SCOPE_ROUTE && comparison->before->bundle->lacks_routes)
        return fsvg_move_of(change) == FSVG_MOVE_NONE;
    return comparison->is_comparable[change->scope];
}

bool fsvg_is_change(const fsvg_size_comparison *comparison, const fsvg_size_change *change)
{
    bool is_part = change->scope == FSVG_SCOPE_PACKAGE || change->scope == FSVG_SCOPE_SOURCE;
    if (!fsvg_is_comparable(comparison, change))
        return false;
    return change->before.in[FSVG_SIZE_RAW] != change->after.in[FSVG_SIZE_RAW] ||
           (fsvg_growth_of(comparison, change) != 0 &&
            !(is_part && fsvg_is_compressed(comparison->metric))) ||
           (fsvg_move_of(change) != FSVG_MOVE_NONE &&
            (change->scope == FSVG_SCOPE_ROUTE || change->after.in[FSVG_SIZE_RAW] > 0));
}

bool fsvg_is_slight(const fsvg_size_comparison *comparison, const fsvg_size_change *change)
{
    int64_t bytes = llabs(fsvg_growth_of(comparison, change));
    return fsvg_move_of(change) == FSVG_MOVE_NONE &&
           (bytes < FEW_BYTES ||
            (bytes < FEW_BYTES_OF_MANY && bytes < change->before.in[comparison->metric] / 200));
}

/* Adds up both sides of things that are paired by a key. */
typedef struct ledger {
    fsvg_scope scope;
    fsvg_arena *arena;
    bool is_after; /* the side being entered */
    fsvg_intern keys;
    fsvg_size_changes rows;
    fsvg_buffer key, path;
    uint32_t last_row;
} ledger;

typedef struct entry {
    fsvg_str key, name;
    fsvg_sizes size;
    uint32_t index;
    fsvg_module_use use;
} entry;

static fsvg_status enter(ledger *book, entry e)
{
    FSVG_TRY(fsvg_intern_add(book->arena, &book->keys, e.key, &book->last_row));
    if (book->last_row == book->rows.len)
        FSVG_TRY(FSVG_PUSH(book->arena, book->rows,
                           (fsvg_size_change){.scope = book->scope,
                                              .was = FSVG_NONE,
                                              .is = FSVG_NONE,
                                              .was_used = FSVG_USE_UNUSED,
                                              .is_used = FSVG_USE_UNUSED,
                                              .package = FSVG_NONE,
                                              .file = FSVG_NONE}));
    fsvg_size_change *row = &book->rows.items[book->last_row];
    fsvg_module_use *use = book->is_after ? &row->is_used : &row->was_used;
    row->name = book->keys.texts.items[book->last_row];
    if (!fsvg_str_equal(e.name, e.key))
        FSVG_TRY(fsvg_arena_copy(book->arena, e.name, &row->name));
    fsvg_sizes_add(book->is_after ? &row->after : &row->before, &e.size);
    *(book->is_after ? &row->is : &row->was) = e.index;
    *use = FSVG_MIN(*use, e.use);
    return FSVG_OK;
}

static fsvg_status enter_named(ledger *book, fsvg_str name, fsvg_sizes size, uint32_t index)
{
    return enter(book, (entry){name, name, size, index, FSVG_USE_LOADED});
}

/* What moved to or from the start is all gained or lost there. */
static fsvg_rank rank_change(const void *context, const void *item)
{
    const fsvg_size_comparison *comparison = context;
    const fsvg_size_change *change = item;
    if (fsvg_move_of(change) > FSVG_MOVE_REMOVED)
        return (fsvg_rank){change->after.in[comparison->metric], change->name};
    return (fsvg_rank){llabs(fsvg_growth_of(comparison, change)), change->name};
}

/* Chunks may differ only in their hashes, so each goes by its earlier name. */
static fsvg_str module_key(const fsvg_size_comparison *comparison, bool is_after, fsvg_str name)
{
    uint32_t id = fsvg_intern_find(&comparison->after->bundle->module_names, name);
    if (!is_after || id == FSVG_NONE || comparison->earlier[id] == FSVG_NONE)
        return name;
    return comparison->before->bundle->modules.items[comparison->earlier[id]].name;
}

static fsvg_sizes in_every_metric(int64_t bytes)
{
    fsvg_sizes size;
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        size.in[metric] = bytes;
    return size;
}

static fsvg_status enter_assets(ledger *book, const fsvg_bundle *bundle)
{
    for (uint32_t i = 0; i < bundle->assets.len; i++) {
        const fsvg_asset *asset = &bundle->assets.items[i];
        book->key.len = 0;
        FSVG_TRY(fsvg_append_without_hash(asset->name, book->arena, &book->key));
        FSVG_TRY(enter(book, (entry){fsvg_buffer_text(&book->key), asset->name,
                                     in_every_metric(asset->raw), i, FSVG_USE_LOADED}));
    }
    return FSVG_OK;
}

static fsvg_status enter_side(ledger books[FSVG_SCOPES], const fsvg_size_comparison *comparison,
                              bool is_after)
{
    const fsvg_size_summary *side = is_after ? comparison->after : comparison->before;
    const fsvg_sizes wholes[] = {side->total, side->all, in_every_metric(side->asset_bytes)};
    for (int scope = 0; scope < FSVG_SCOPES; scope++)
        books[scope].is_after = is_after;
    for (fsvg_scope scope = 0; scope < FSVG_COUNT(wholes); scope++)
        FSVG_TRY(enter_named(&books[scope], fsvg_str_of(fsvg_scope_name(scope)), wholes[scope], 0));
    for (uint32_t i = 0; i < side->routes.len; i++)
        FSVG_TRY(enter_named(&books[FSVG_SCOPE_ROUTE], side->routes.items[i].name,
                             side->routes.items[i].size, i));
    for (uint32_t i = 0; i < side->entries.len; i++) {
        const fsvg_route_summary *lazy = &side->entries.items[i];
        FSVG_TRY(
            enter(&books[FSVG_SCOPE_LAZY], (entry){module_key(comparison, is_after, lazy->name),
                                                   lazy->name, lazy->size, i, FSVG_USE_LAZY}));
    }
    for (uint32_t i = 0; i < side->bundle->modules.len; i++) {
        const fsvg_module *module = &side->bundle->modules.items[i];
        FSVG_TRY(
            enter(&books[FSVG_SCOPE_MODULE], (entry){module_key(comparison, is_after, module->name),
                                                     module->name, module->size, i, module->use}));
        for (size_t j = 0; j < module->section_sizes.len; j++)
            FSVG_TRY(enter_named(&books[FSVG_SCOPE_SECTION], module->section_names.texts.items[j],
                                 in_every_metric(module->section_sizes.items[j]), i));
    }
    for (uint32_t i = 0; i < side->packages.len; i++)
        FSVG_TRY(enter_named(&books[FSVG_SCOPE_PACKAGE], side->packages.items[i].name,
                             side->packages.items[i].size, i));
    return enter_assets(&books[FSVG_SCOPE_ASSET], side->bundle);
}

static fsvg_status find_counterparts(fsvg_size_comparison *comparison, fsvg_arena *arena)
{
    const fsvg_bundle *before = comparison->before->bundle, *after = comparison->after->bundle;
    FSVG_TRY(FSVG_ALLOC(arena, comparison->earlier, after->modules.len));
    FSVG_TRY(FSVG_ALLOC(arena, comparison->later, before->modules.len));
    FSVG_TRY(fsvg_pair_modules(before, after, comparison->earlier));
    for (size_t i = 0; i < before->modules.len; i++)
        comparison->later[i] = FSVG_NONE;
    for (uint32_t i = 0; i < after->modules.len; i++)
        if (comparison->earlier[i] != FSVG_NONE)
            comparison->later[comparison->earlier[i]] = i;
    return FSVG_OK;
}

/* The JSON of 0.1.0 has no division, and does not say whether a binary was stripped. */
static bool is_stripped_on_one_side(const fsvg_size_comparison *comparison,
                                    const fsvg_size_change *pair)
{
    if (pair->was == FSVG_NONE || pair->is == FSVG_NONE)
        return false;
    const fsvg_module *was = &comparison->before->bundle->modules.items[pair->was];
    const fsvg_module *is = &comparison->after->bundle->modules.items[pair->is];
    return was->division == is->division && was->is_stripped != is->is_stripped;
}

static bool records(const fsvg_size_summary *side, fsvg_scope scope)
{
    if (scope == FSVG_SCOPE_TOTAL)
        return !side->bundle->lacks_routes;
    if (scope == FSVG_SCOPE_PACKAGE)
        return side->script_bytes == 0 || side->unmapped_script_bytes < side->script_bytes;
    if (scope == FSVG_SCOPE_SECTION)
        return fsvg_bundle_has_sections(side->bundle);
    if (scope == FSVG_SCOPE_ASSETS || scope == FSVG_SCOPE_ASSET)
        return side->bundle->left_out.is_known || side->bundle->assets.len > 0;
    return scope != FSVG_SCOPE_LAZY || !side->bundle->lacks_lazy_entries || side->lazy.len == 0;
}

fsvg_status fsvg_compare_sizes(const fsvg_size_summary *before, const fsvg_size_summary *after,
                               fsvg_arena *arena, fsvg_size_comparison *comparison)
{
    static const fsvg_bundle no_bundle;
    static const fsvg_size_summary nothing = {.bundle = &no_bundle};
    *comparison = (fsvg_size_comparison){
        .before = before ? before : &nothing,
        .after = after,
        .has_baseline = before != NULL,
        .metric = !before || before->has[after->metric] ? after->metric : FSVG_SIZE_RAW,
    };
    ledger books[FSVG_SCOPES];
    for (int scope = 0; scope < FSVG_SCOPES; scope++)
        books[scope] = (ledger){.scope = scope, .arena = arena};
    FSVG_TRY(find_counterparts(comparison, arena));
    FSVG_TRY(enter_side(books, comparison, false));
    FSVG_TRY(enter_side(books, comparison, true));
    for (int scope = 0; scope < FSVG_SCOPES; scope++) {
        comparison->is_comparable[scope] =
            before && records(before, scope) && records(after, scope);
        comparison->in[scope] = books[scope].rows;
        FSVG_TRY(FSVG_RANK(comparison->in[scope], rank_change, comparison));
    }
    for (size_t i = 0; i < comparison->in[FSVG_SCOPE_MODULE].len; i++)
        if (is_stripped_on_one_side(comparison, &comparison->in[FSVG_SCOPE_MODULE].items[i]))
            comparison->is_comparable[FSVG_SCOPE_PACKAGE] = false;
    return FSVG_OK;
}

/* A part of a binary is named by its path, after its module's name if there are several. */
static fsvg_status name_source(ledger *book, const fsvg_module *module, uint32_t source,
                               bool is_only)
{
    book->key.len = book->path.len = 0;
    if (!is_only && !fsvg_is_bundled(module)) {
        FSVG_TRY(fsvg_append_without_hash(module->name, book->arena, &book->key));
        FSVG_TRY(fsvg_buffer_append(book->arena, &book->key, FSVG_STR("/")));
        FSVG_TRY(fsvg_buffer_append(book->arena, &book->path, module->name));
        FSVG_TRY(fsvg_buffer_append(book->arena, &book->path, FSVG_STR("/")));
    }
    size_t start = book->path.len;
    FSVG_TRY(fsvg_append_source_path(module, source, book->arena, &book->path));
    fsvg_str path = fsvg_str_skip(fsvg_buffer_text(&book->path), start);
    /* An archive's one folder is often named after the release, as zlib-1.3.1 is. */
    const fsvg_source *first = &module->sources.items[0];
    fsvg_str version = fsvg_str_split_last(first->name, '-').after;
    if (first->has_children && first->size.in[FSVG_SIZE_RAW] == module->size.in[FSVG_SIZE_RAW] &&
        version.len > 0 && fsvg_is_digit(version.ptr[0]) && fsvg_str_has(version, ".") &&
        fsvg_str_starts(path, first->name.ptr))
        path = fsvg_str_skip(path, first->name.len);
    return fsvg_append_source_key(path, book->arena, &book->key);
}

/* `only_sections` is for a binary whose symbols the other side does not have. */
static bool has_row(const fsvg_module *module, const fsvg_source *source, bool only_sections)
{
    if (only_sections)
        return source->parent == FSVG_NONE;
    return !source->has_children && !(fsvg_is_bundled(module) && fsvg_is_bracketed(source->name));
}

static fsvg_status enter_sources(ledger *book, fsvg_size_comparison *comparison,
                                 const fsvg_intern *packages, const fsvg_size_change *pair)
{
    const fsvg_bundle *bundle = (book->is_after ? comparison->after : comparison->before)->bundle;
    uint32_t id = book->is_after ? pair->is : pair->was;
    const fsvg_module *module = &bundle->modules.items[id];
    bool is_only =
        comparison->before->bundle->modules.len <= 1 && comparison->after->bundle->modules.len <= 1;
    bool only_sections = is_stripped_on_one_side(comparison, pair);
    uint32_t *rows, *package_of, *file_of;
    FSVG_TRY(FSVG_ALLOC(book->arena, rows, module->sources.len));
    FSVG_TRY(FSVG_ALLOC(book->arena, package_of, module->sources.len));
    FSVG_TRY(FSVG_ALLOC(book->arena, file_of, module->sources.len));
    for (uint32_t i = 0; i < module->sources.len; i++) {
        const fsvg_source *source = &module->sources.items[i];
        package_of[i] = source->parent == FSVG_NONE ? FSVG_NONE : package_of[source->parent];
        file_of[i] = source->parent == FSVG_NONE ? FSVG_NONE : file_of[source->parent];
        rows[i] = FSVG_NONE;
        if (package_of[i] == FSVG_NONE)
            package_of[i] = fsvg_intern_find(packages, fsvg_package_of(bundle, source).name);
        bool is_part = has_row(module, source, only_sections);
        if (!is_part && !source->is_file)
            continue;
        FSVG_TRY(name_source(book, module, i, is_only));
        FSVG_TRY(enter(book, (entry){fsvg_buffer_text(&book->key), fsvg_buffer_text(&book->path),
                                     source->size, id, module->use}));
        *(is_part ? &rows[i] : &file_of[i]) = book->last_row;
        book->rows.items[book->last_row].package = package_of[i];
        book->rows.items[book->last_row].file = file_of[i];
    }
    comparison->source_rows[book->is_after][id] = rows;
    return FSVG_OK;
}

/* A source is not new, or gone, just because one side has no map to show it. */
static bool is_mapped_on_both_sides(const fsvg_size_comparison *comparison,
                                    const fsvg_size_change *pair)
{
    const fsvg_module *before = comparison->before->bundle->modules.items;
    return (pair->was == FSVG_NONE || fsvg_module_is_mapped(&before[pair->was])) &&
           (pair->is == FSVG_NONE ||
            fsvg_module_is_mapped(&comparison->after->bundle->modules.items[pair->is]));
}

fsvg_status fsvg_compare_sources(fsvg_size_comparison *comparison, fsvg_arena *arena)
{
    const fsvg_size_changes *pairs = &comparison->in[FSVG_SCOPE_MODULE];
    fsvg_size_changes *changed = &comparison->in[FSVG_SCOPE_SOURCE];
    ledger book = {.scope = FSVG_SCOPE_SOURCE, .arena = arena};
    fsvg_intern packages = {0};
    for (uint32_t i = 0, id; i < comparison->in[FSVG_SCOPE_PACKAGE].len; i++)
        FSVG_TRY(fsvg_intern_add(arena, &packages, comparison->in[FSVG_SCOPE_PACKAGE].items[i].name,
                                 &id));
    for (int is_after = 0; is_after < 2; is_after++) {
        book.is_after = is_after;
        FSVG_TRY(FSVG_ALLOC(arena, comparison->source_rows[is_after], pairs->len));
        for (size_t i = 0; i < pairs->len; i++) {
            uint32_t id = is_after ? pairs->items[i].is : pairs->items[i].was;
            if (id != FSVG_NONE && is_mapped_on_both_sides(comparison, &pairs->items[i]))
                FSVG_TRY(enter_sources(&book, comparison, &packages, &pairs->items[i]));
        }
    }
    comparison->sources = book.rows;
    for (size_t i = 0; i < book.rows.len; i++)
        if (book.rows.items[i].file != i && fsvg_is_change(comparison, &book.rows.items[i]))
            FSVG_TRY(FSVG_PUSH(arena, *changed, book.rows.items[i]));
    return FSVG_RANK(*changed, rank_change, comparison);
}
