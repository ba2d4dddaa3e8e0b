#include "read/size/web/import_maps.h"

static bool is_bare(fsvg_str name)
{
    return !fsvg_str_starts(name, "/") && !fsvg_str_starts(name, "./") &&
           !fsvg_str_starts(name, "../") && fsvg_url_parse(name).host.len == 0;
}

static fsvg_status canonical_name(fsvg_resolver *r, const fsvg_site_file *from, fsvg_str *name)
{
    return is_bare(*name) ? FSVG_OK : fsvg_canonical_address(r, from, *name, name);
}

/* From "/a/b.js" to "/a/", to "/", and to nothing. */
static bool shorten(fsvg_str *name)
{
    if (name->len == 0)
        return false;
    fsvg_split parts = fsvg_str_split_last(fsvg_str_head(*name, name->len - 1), '/');
    name->len = parts.found ? parts.before.len + 1 : 0;
    return true;
}

static fsvg_status rule_key(fsvg_arena *arena, fsvg_str scope, fsvg_str name, fsvg_str *key)
{
    return fsvg_arena_print(arena, key, "%.*s\n%.*s", FSVG_SPREAD(scope), FSVG_SPREAD(name));
}

static fsvg_status add_page_map(fsvg_import_maps *m, const fsvg_site_file *page, uint32_t *id)
{
    fsvg_resolver *r = m->resolver;
    fsvg_arena *arena = &r->site->reader->scratch;
    fsvg_strs pairs = {0};
    fsvg_buffer text = {0};
    for (size_t i = 0; i < page->import_rules.len; i++) {
        fsvg_import_rule rule = page->import_rules.items[i];
        fsvg_str key, line;
        if (rule.scope.len > 0)
            FSVG_TRY(fsvg_canonical_address(r, page, rule.scope, &rule.scope));
        FSVG_TRY(canonical_name(r, page, &rule.name));
        FSVG_TRY(fsvg_canonical_address(r, page, rule.address, &rule.address));
        FSVG_TRY(fsvg_intern_add(arena, &m->names, rule.name, id));
        FSVG_TRY(rule_key(&r->passing, rule.scope, rule.name, &key));
        FSVG_TRY(FSVG_PUSH(&r->passing, pairs, key));
        FSVG_TRY(FSVG_PUSH(&r->passing, pairs, rule.address));
        FSVG_TRY(fsvg_arena_print(&r->passing, &line, "%s\n%s\n", key.ptr, rule.address.ptr));
        FSVG_TRY(fsvg_buffer_append(&r->passing, &text, line));
    }
    FSVG_TRY(fsvg_intern_add(arena, &m->texts, fsvg_buffer_text(&text), id));
    if (*id < m->maps.len)
        return FSVG_OK;
    fsvg_lookup map = {0};
    for (size_t i = 0; i < pairs.len; i += 2)
        FSVG_TRY(fsvg_lookup_add(arena, &map, pairs.items[i], pairs.items[i + 1]));
    return FSVG_PUSH(arena, m->maps, map);
}

fsvg_status fsvg_import_maps_init(fsvg_import_maps *maps, fsvg_resolver *resolver)
{
    fsvg_site *site = resolver->site;
    *maps = (fsvg_import_maps){.resolver = resolver};
    for (size_t i = 0; i < site->files.len; i++) {
        uint32_t id = FSVG_NONE;
        if (site->files.items[i].role == FSVG_SITE_PAGE)
            FSVG_TRY(add_page_map(maps, &site->files.items[i], &id));
        fsvg_arena_free(&resolver->passing);
        FSVG_TRY(FSVG_PUSH(&site->reader->scratch, maps->of_file, id));
    }
    return FSVG_OK;
}

fsvg_status fsvg_parse_import(const fsvg_import_maps *maps, const fsvg_site_file *from,
                              fsvg_str specifier, fsvg_import *import)
{
    *import = (fsvg_import){from, specifier, specifier, false};
    if (maps->names.texts.len == 0 || specifier.len > FSVG_LONGEST_ADDRESS)
        return FSVG_OK;
    FSVG_TRY(canonical_name(maps->resolver, from, &import->name));
    for (fsvg_str start = import->name; start.len > 0; shorten(&start))
        import->is_mapped |= fsvg_intern_find(&maps->names, start) != FSVG_NONE;
    return FSVG_OK;
}

/* The narrowest scope wins, and in it the longest name. `address` is empty if no rule fits. */
static fsvg_status apply_rules(fsvg_arena *arena, const fsvg_lookup *map, fsvg_import import,
                               fsvg_str *address)
{
    fsvg_str scope, key;
    FSVG_TRY(fsvg_arena_print(arena, &scope, "/%s", import.from->address.ptr));
    do {
        for (fsvg_str start = import.name; start.len > 0; shorten(&start)) {
            FSVG_TRY(rule_key(arena, scope, start, &key));
            *address = fsvg_lookup_get(map, key);
            if (address->len > 0)
                return fsvg_arena_print(arena, address, "%s%.*s", address->ptr,
                                        FSVG_SPREAD(fsvg_str_skip(import.name, start.len)));
        }
    } while (shorten(&scope));
    return FSVG_OK;
}

fsvg_status fsvg_resolve_import(const fsvg_import_maps *maps, uint32_t map, fsvg_import import,
                                fsvg_target *to, fsvg_str *address)
{
    fsvg_resolver *r = maps->resolver;
    *to = (fsvg_target){0};
    *address = FSVG_STR("");
    if (import.is_mapped)
        FSVG_TRY(apply_rules(&r->passing, &maps->maps.items[map], import, address));
    if (address->len > 0)
        return fsvg_resolve_canonical(r, import.from, *address, to);
    *address = import.specifier;
    return is_bare(*address) ? FSVG_OK : fsvg_resolve(r, import.from, *address, to);
}
