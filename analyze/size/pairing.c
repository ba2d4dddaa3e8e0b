#include "analyze/size/pairing.h"

#include "analyze/size/packages.h"
#include "analyze/size/ranking.h"
#include "base/map.h"
#include "base/mismatch.h"

enum {
    MOST_HOLDERS = 64, /* a trait that more modules share says nothing about any */
    SHORTEST_TOKEN = 6,
};

fsvg_status fsvg_append_source_key(fsvg_str path, fsvg_arena *arena, fsvg_buffer *key)
{
    fsvg_package_place place = fsvg_package_in_path(path);
    if (place.version.len == 0)
        return fsvg_buffer_append(arena, key, path);
    FSVG_TRY(fsvg_buffer_append(arena, key, FSVG_STR("node_modules/")));
    FSVG_TRY(fsvg_buffer_append(arena, key, place.name));
    return fsvg_buffer_append(arena, key, fsvg_str_skip(path, place.folder.len));
}

fsvg_status fsvg_append_without_hash(fsvg_str name, fsvg_arena *arena, fsvg_buffer *key)
{
    fsvg_str hash = fsvg_hash_in_name(name);
    size_t start = (size_t)(hash.ptr - name.ptr);
    FSVG_TRY(fsvg_buffer_append(arena, key, fsvg_str_head(name, start)));
    return fsvg_buffer_append(arena, key, fsvg_str_skip(name, start + hash.len));
}

/* What a module can be recognised by. */
typedef enum trait_kind {
    TRAIT_SOURCE,
    TRAIT_STEM,   /* its name without the hash */
    TRAIT_SIZE,   /* that and its exact size */
    TRAIT_LENGTH, /* of its name, which any hash keeps */
    TRAIT_KINDS,
} trait_kind;

typedef struct holder {
    uint32_t module;
    int64_t bytes;
} holder;

typedef FSVG_VEC(holder) holders;

typedef struct candidate {
    uint32_t was, is;
    int64_t shared[TRAIT_KINDS];
} candidate;

typedef struct matcher {
    const fsvg_bundle *before, *after;
    fsvg_arena arena;
    fsvg_buffer key;
    fsvg_intern traits;
    FSVG_VEC(holders) holders; /* earlier modules, by trait */
    fsvg_map candidate_ids;
    FSVG_VEC(candidate) candidates;
} matcher;

typedef fsvg_status trait_visitor(matcher *m, trait_kind kind, holder owner);

static fsvg_status index_trait(matcher *m, trait_kind kind, holder owner)
{
    (void)kind;
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&m->arena, &m->traits, fsvg_buffer_text(&m->key), &id));
    FSVG_TRY(FSVG_EXTEND(&m->arena, m->holders, (size_t)id + 1));
    return FSVG_PUSH(&m->arena, m->holders.items[id], owner);
}

/* Whether two names of one length differ just in a random token that is not known for a hash, such
 * as Turbopack's, or a folder named after the build. */
static bool differ_by_token(fsvg_str was, fsvg_str is)
{
    size_t start = fsvg_common_prefix(was, is), end = is.len;
    while (end > start && was.ptr[end - 1] == is.ptr[end - 1])
        end--;
    bool is_in_folder = fsvg_str_has(fsvg_str_skip(is, end), "/");
    if (end - start < SHORTEST_TOKEN ||
        (!is_in_folder && fsvg_hash_in_name(was).len > 0 && fsvg_hash_in_name(is).len > 0))
        return false;
    size_t oddities = 0; /* two words have no more than a capital each */
    for (size_t i = start; i < end; i++) {
        char pair[] = {was.ptr[i], is.ptr[i]};
        for (size_t j = 0; j < sizeof pair; j++) {
            if (pair[j] == '/')
                return false;
            oddities += 2 * fsvg_is_digit(pair[j]) + (pair[j] >= 'A' && pair[j] <= 'Z');
        }
    }
    return oddities > 2;
}

static fsvg_status match_trait(matcher *m, trait_kind kind, holder owner)
{
    uint32_t trait = fsvg_intern_find(&m->traits, fsvg_buffer_text(&m->key));
    holders earlier = trait == FSVG_NONE ? (holders){0} : m->holders.items[trait];
    for (size_t i = 0; i < FSVG_MIN(earlier.len, MOST_HOLDERS); i++) {
        holder other = earlier.items[i];
        uint32_t id = (uint32_t)m->candidates.len;
        if (kind == TRAIT_LENGTH && !differ_by_token(m->before->modules.items[other.module].name,
                                                     m->after->modules.items[owner.module].name))
            continue;
        FSVG_TRY(fsvg_map_claim(&m->arena, &m->candidate_ids, fsvg_pair(other.module, owner.module),
                                &id));
        if (id == m->candidates.len)
            FSVG_TRY(FSVG_PUSH(&m->arena, m->candidates,
                               (candidate){.was = other.module, .is = owner.module}));
        m->candidates.items[id].shared[kind] += FSVG_MIN(other.bytes, owner.bytes);
    }
    return FSVG_OK;
}

static fsvg_status start_key(matcher *m, trait_kind kind, const fsvg_module *module)
{
    char start[] = {(char)kind, (char)module->kind};
    m->key.len = 0;
    return fsvg_buffer_append(&m->arena, &m->key, (fsvg_str){start, sizeof start});
}

static fsvg_status visit_traits(matcher *m, const fsvg_bundle *bundle, uint32_t id,
                                trait_visitor *visit)
{
    const fsvg_module *module = &bundle->modules.items[id];
    for (size_t i = 0; fsvg_is_bundled(module) && i < module->sources.len; i++) {
        const fsvg_source *source = &module->sources.items[i];
        if (source->parent != FSVG_NONE || fsvg_is_bracketed(source->name))
            continue;
        FSVG_TRY(start_key(m, TRAIT_SOURCE, module));
        FSVG_TRY(fsvg_append_source_key(source->name, &m->arena, &m->key));
        FSVG_TRY(visit(m, TRAIT_SOURCE, (holder){id, source->size.in[FSVG_SIZE_RAW]}));
    }
    FSVG_TRY(start_key(m, TRAIT_STEM, module));
    FSVG_TRY(fsvg_append_without_hash(module->name, &m->arena, &m->key));
    FSVG_TRY(visit(m, TRAIT_STEM, (holder){id, 1}));
    m->key.items[0] = TRAIT_SIZE;
    fsvg_str size = {(const char *)&module->size.in[FSVG_SIZE_RAW], sizeof(int64_t)};
    FSVG_TRY(fsvg_buffer_append(&m->arena, &m->key, size));
    FSVG_TRY(visit(m, TRAIT_SIZE, (holder){id, 1}));
    FSVG_TRY(start_key(m, TRAIT_LENGTH, module));
    fsvg_str length = {(const char *)&module->name.len, sizeof module->name.len};
    FSVG_TRY(fsvg_buffer_append(&m->arena, &m->key, length));
    return visit(m, TRAIT_LENGTH, (holder){id, 1});
}

static bool are_loaded_alike(const matcher *m, const fsvg_module *was, const fsvg_module *is)
{
    if (was->use != is->use || was->routes.len != is->routes.len)
        return false;
    return is->routes.len == 0 || fsvg_str_equal(m->before->routes.items[was->routes.items[0]].name,
                                                 m->after->routes.items[is->routes.items[0]].name);
}

/* In thousandths of a percent: how alike the two are, and more if their names agree. Sizes and
 * routes decide among chunks that have no map and only a hash for a name. */
static fsvg_rank rank_candidate(const void *context, const void *item)
{
    const matcher *m = context;
    const candidate *pair = item;
    const fsvg_module *was = &m->before->modules.items[pair->was];
    const fsvg_module *is = &m->after->modules.items[pair->is];
    int64_t smaller = FSVG_MIN(was->size.in[FSVG_SIZE_RAW], is->size.in[FSVG_SIZE_RAW]);
    double larger = (double)FSVG_MAX(was->size.in[FSVG_SIZE_RAW], is->size.in[FSVG_SIZE_RAW]) + 1;
    double score = (double)pair->shared[TRAIT_SOURCE] / larger + (double)pair->shared[TRAIT_STEM] +
                   (double)smaller / larger / 100 + (are_loaded_alike(m, was, is) ? 0.005 : 0);
    return (fsvg_rank){(int64_t)(score * 100000), is->name};
}

static fsvg_status pair_by_traits(matcher *m, uint32_t *earlier)
{
    bool *is_taken;
    FSVG_TRY(FSVG_ALLOC(&m->arena, is_taken, m->before->modules.len));
    for (size_t i = 0; i < m->after->modules.len; i++) {
        earlier[i] = fsvg_intern_find(&m->before->module_names, m->after->modules.items[i].name);
        if (earlier[i] != FSVG_NONE)
            is_taken[earlier[i]] = true;
    }
    for (uint32_t i = 0; i < m->before->modules.len; i++)
        if (!is_taken[i])
            FSVG_TRY(visit_traits(m, m->before, i, index_trait));
    for (uint32_t i = 0; i < m->after->modules.len && m->holders.len > 0; i++)
        if (earlier[i] == FSVG_NONE)
            FSVG_TRY(visit_traits(m, m->after, i, match_trait));
    FSVG_TRY(FSVG_RANK(m->candidates, rank_candidate, m));
    for (size_t i = 0; i < m->candidates.len; i++) {
        candidate pair = m->candidates.items[i];
        /* Two chunks named alike are not one chunk if their sources are all different. */
        bool is_unrelated = pair.shared[TRAIT_SOURCE] == 0 &&
                            fsvg_module_is_mapped(&m->before->modules.items[pair.was]) &&
                            fsvg_module_is_mapped(&m->after->modules.items[pair.is]);
        if (is_unrelated || is_taken[pair.was] || earlier[pair.is] != FSVG_NONE)
            continue;
        is_taken[pair.was] = true;
        earlier[pair.is] = pair.was;
    }
    return FSVG_OK;
}

fsvg_status fsvg_pair_modules(const fsvg_bundle *before, const fsvg_bundle *after,
                              uint32_t *earlier)
{
    if (before->modules.len == 1 && after->modules.len == 1) {
        earlier[0] = 0;
        return FSVG_OK;
    }
    matcher m = {.before = before, .after = after};
    fsvg_status status = pair_by_traits(&m, earlier);
    fsvg_arena_free(&m.arena);
    return status;
}
