#include "read/size/hierarchy.h"

#include "base/hash.h"

typedef struct slot {
    uint32_t hash, source_plus_one;
} slot;

/* Siblings tend to come together, so a small table for each parent stays in the processor's cache
 * where one table of a million paths would not. */
typedef struct fsvg_child_table {
    slot *slots;
    size_t size, count;
} child_table;

fsvg_status fsvg_hierarchy_begin(fsvg_size_reader *reader, fsvg_hierarchy *tree)
{
    fsvg_str name = fsvg_str_of(reader->in ? fsvg_input_name(reader->in) : reader->path);
    while (name.len > 1 && fsvg_str_drop_suffix(&name, "/"))
        continue;
    if (reader->is_alone && name.len > 1)
        name = fsvg_str_split_last(name, '/').after;
    *tree = (fsvg_hierarchy){.arena = &reader->bundle->arena};
    FSVG_TRY(fsvg_bundle_add_module(reader->bundle, name, &tree->module));
    tree->module->kind = FSVG_MODULE_OTHER;
    return FSVG_OK;
}

static fsvg_status grow(fsvg_arena *arena, child_table *table)
{
    child_table grown = {.size = FSVG_MAX(table->size * 2, 8), .count = table->count};
    FSVG_TRY(FSVG_ALLOC(arena, grown.slots, grown.size));
    for (const slot *old = table->slots; old && old < table->slots + table->size; old++) {
        if (old->source_plus_one == 0)
            continue;
        size_t at = old->hash & (grown.size - 1);
        while (grown.slots[at].source_plus_one != 0)
            at = (at + 1) & (grown.size - 1);
        grown.slots[at] = *old;
    }
    *table = grown;
    return FSVG_OK;
}

/* The table of a parent's children, with room for one more. */
static fsvg_status find_table(fsvg_hierarchy *tree, uint32_t parent, child_table **table)
{
    size_t index = parent == FSVG_NONE ? 0 : (size_t)parent + 1;
    if (index >= tree->table_of.len)
        FSVG_TRY(FSVG_EXTEND(tree->arena, tree->table_of, index + 1));
    if (tree->table_of.items[index] == 0) {
        FSVG_TRY(FSVG_PUSH(tree->arena, tree->tables, (child_table){0}));
        tree->table_of.items[index] = (uint32_t)tree->tables.len;
    }
    *table = &tree->tables.items[tree->table_of.items[index] - 1];
    return (*table)->count >= (*table)->size / 4 * 3 ? grow(tree->arena, *table) : FSVG_OK;
}

static fsvg_status find_child(fsvg_hierarchy *tree, fsvg_str name, bool is_leaf, uint32_t *source)
{
    const fsvg_sources *sources = &tree->module->sources;
    child_table *table;
    FSVG_TRY(find_table(tree, *source, &table));
    uint32_t hash = (uint32_t)fsvg_hash(name) ^ is_leaf; /* so a leaf never matches a namesake */
    size_t at = hash & (table->size - 1);
    for (; table->slots[at].source_plus_one != 0; at = (at + 1) & (table->size - 1)) {
        uint32_t child = table->slots[at].source_plus_one - 1;
        if (table->slots[at].hash == hash && fsvg_str_equal(sources->items[child].name, name)) {
            *source = child;
            return FSVG_OK;
        }
    }
    if (sources->len >= FSVG_NONE / 2)
        return FSVG_ERR_MEMORY;
    FSVG_TRY(fsvg_arena_copy(tree->arena, name, &name));
    FSVG_TRY(fsvg_module_add_source(tree->arena, tree->module, name, *source));
    table->slots[at] = (slot){hash, (uint32_t)sources->len};
    table->count++;
    *source = (uint32_t)sources->len - 1;
    return FSVG_OK;
}

fsvg_status fsvg_hierarchy_descend(fsvg_hierarchy *tree, fsvg_str name, uint32_t *source)
{
    return find_child(tree, name, false, source);
}

fsvg_status fsvg_hierarchy_leaf(fsvg_hierarchy *tree, fsvg_str name, uint32_t *source)
{
    return find_child(tree, name, true, source);
}

fsvg_status fsvg_hierarchy_follow(fsvg_hierarchy *tree, fsvg_str path, uint32_t *source)
{
    for (fsvg_str name; fsvg_str_next_field(&path, '/', &name);)
        if (name.len > 0 && !fsvg_str_is(name, "."))
            FSVG_TRY(find_child(tree, name, false, source));
    return FSVG_OK;
}

fsvg_status fsvg_hierarchy_weigh_all(fsvg_hierarchy *tree, uint32_t source, const fsvg_sizes *size)
{
    fsvg_sizes *sum = &tree->module->sources.items[source].size;
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        if (size->in[metric] > FSVG_MAX_BUNDLE_BYTES - sum->in[metric])
            return FSVG_ERR_OVERFLOW;
    fsvg_sizes_add(sum, size);
    return FSVG_OK;
}

fsvg_status fsvg_hierarchy_weigh(fsvg_hierarchy *tree, uint32_t source, uint64_t raw,
                                 uint64_t memory)
{
    if (raw > FSVG_MAX_BUNDLE_BYTES || memory > FSVG_MAX_BUNDLE_BYTES)
        return FSVG_ERR_OVERFLOW;
    fsvg_sizes size = {{[FSVG_SIZE_RAW] = (int64_t)raw, [FSVG_SIZE_MEMORY] = (int64_t)memory}};
    return fsvg_hierarchy_weigh_all(tree, source, &size);
}

fsvg_status fsvg_hierarchy_add(fsvg_hierarchy *tree, uint32_t parent, fsvg_str name, uint64_t raw,
                               uint64_t memory)
{
    if (raw == 0 && memory == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_hierarchy_leaf(tree, name, &parent));
    return fsvg_hierarchy_weigh(tree, parent, raw, memory);
}

fsvg_status fsvg_hierarchy_finish(fsvg_hierarchy *tree, fsvg_str own)
{
    fsvg_sources *sources = &tree->module->sources;
    for (uint32_t i = 0; (size_t)i + 1 < tree->table_of.len; i++) {
        uint32_t leaf = i;
        if (tree->table_of.items[i + 1] == 0 || fsvg_is_empty(&sources->items[i].size))
            continue;
        FSVG_TRY(fsvg_hierarchy_leaf(tree, own, &leaf));
        FSVG_TRY(fsvg_hierarchy_weigh_all(tree, leaf, &sources->items[i].size));
    }
    FSVG_RELEASE(tree->arena, tree->table_of);
    FSVG_RELEASE(tree->arena, tree->tables);
    return fsvg_module_add_up(tree->module);
}
