#include "read/size/binary/go/tables.h"

static fsvg_status add_thing(fsvg_go *go, fsvg_go_thing thing, uint64_t start, uint64_t end,
                             fsvg_spans *spans)
{
    FSVG_TRY(FSVG_PUSH(go->arena, *spans, (fsvg_span){start, end, (uint32_t)go->things.len}));
    return FSVG_PUSH(go->arena, go->things, thing);
}

/* The linker keeps one empty symbol for all of a kind. Go 1.20 changed their dots to colons. */
static const char *kind_marked_by(fsvg_str symbol)
{
    static const char *const markers[][2] = {
        {"type.*", "[other types]"},
        {"type:*", "[other types]"},
        {"go.string.*", FSVG_GO_STRINGS},
        {"go:string.*", FSVG_GO_STRINGS},
        {"go.func.*", "[function data]"},
        {"go:func.*", "[function data]"},
        {"runtime.gcbits.*", "[pointer masks]"},
    };
    for (size_t i = 0; i < FSVG_COUNT(markers); i++)
        if (fsvg_str_is(symbol, markers[i][0]))
            return markers[i][1];
    return NULL;
}

static fsvg_status add_symbols(fsvg_go *go, const fsvg_elf_symbols *symbols,
                               const fsvg_spans *from_tables, fsvg_spans *kinds)
{
    for (size_t i = 0, next = 0; i < symbols->len; i++) {
        const fsvg_elf_symbol *symbol = &symbols->items[i];
        const char *kind = kind_marked_by(symbol->name);
        uint64_t end = symbol->address + symbol->size;
        while (next < symbols->len && symbols->items[next].address <= symbol->address)
            next++;
        if (kind && symbol->size == 0 && next < symbols->len)
            end = symbols->items[next].address;
        const fsvg_span *function =
            symbol->is_function ? fsvg_spans_find(from_tables, symbol->address) : NULL;
        fsvg_go_thing thing = {kind ? fsvg_str_of(kind) : symbol->name,
                               function ? go->things.items[function->id].file : FSVG_STR("")};
        FSVG_TRY(add_thing(go, thing, symbol->address, end, kind ? kinds : &go->pieces));
    }
    return FSVG_OK;
}

fsvg_status fsvg_go_read(fsvg_go *go, const fsvg_elf_symbols *symbols, fsvg_error *err)
{
    fsvg_spans from_tables = {0}, kinds = {0};
    FSVG_TRY(fsvg_go_read_relocations(go));
    FSVG_TRY(fsvg_go_read_modules(go));
    FSVG_TRY(fsvg_go_read_functions(go, &from_tables, err));
    if (!go->has_table)
        return FSVG_OK;
    FSVG_TRY(fsvg_go_read_types(go, &from_tables));
    FSVG_TRY(fsvg_go_read_embedded_files(go, &from_tables));
    fsvg_spans_sort(&from_tables);
    FSVG_TRY(add_symbols(go, symbols, &from_tables, &kinds));
    FSVG_TRY(add_thing(go, (fsvg_go_thing){.name = fsvg_str_of(kind_marked_by(FSVG_STR("type:*")))},
                       go->types, go->types_end, &kinds));
    fsvg_spans_sort(&go->pieces);
    fsvg_spans_sort(&kinds);
    FSVG_TRY(fsvg_spans_fill(go->arena, &go->pieces, &from_tables));
    return fsvg_spans_fill(go->arena, &go->pieces, &kinds);
}

static fsvg_status add_owner(const fsvg_go *go, const fsvg_go_thing *thing,
                             fsvg_byte_owners *owners, uint32_t *id)
{
    fsvg_symbol_scopes scopes;
    fsvg_str folder, path = thing->name;
    fsvg_find_go_scopes(thing->name, &scopes);
    if (!scopes.has_namespace)
        return FSVG_OK;
    *id = (uint32_t)owners->list.len;
    if (fsvg_str_drop_prefix(&path, FSVG_GO_EMBEDDED " "))
        return FSVG_PUSH(
            go->arena, owners->list,
            (fsvg_byte_owner){.library = scopes.items[0].name, .path = path, .is_file = true});
    fsvg_byte_owner owner = {.library = fsvg_go_module_of(go, scopes.items[0].name, &folder),
                             .is_file = thing->file.len > 0};
    owner.version = fsvg_lookup_get(&go->versions, owner.library);
    FSVG_TRY(fsvg_arena_print(go->arena, &owner.path, "%.*s/%.*s", FSVG_SPREAD(folder),
                              FSVG_SPREAD(thing->file)));
    return FSVG_PUSH(go->arena, owners->list, owner);
}

fsvg_status fsvg_go_find_owners(const fsvg_go *go, fsvg_byte_owners *owners)
{
    uint32_t *owner_of;
    fsvg_spans spans = {0};
    FSVG_TRY(FSVG_ALLOC(go->arena, owner_of, go->things.len));
    for (size_t i = 0; i < go->things.len; i++) {
        owner_of[i] = FSVG_NONE;
        FSVG_TRY(add_owner(go, &go->things.items[i], owners, &owner_of[i]));
    }
    for (size_t i = 0; i < go->pieces.len; i++) {
        fsvg_span span = go->pieces.items[i];
        span.id = owner_of[span.id];
        if (span.id != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(go->arena, spans, span));
    }
    return fsvg_spans_fill(go->arena, &owners->spans, &spans);
}

fsvg_status fsvg_go_join_modules(const fsvg_go *go, fsvg_bundle *bundle, fsvg_module *module)
{
    for (size_t i = 0; i < module->sources.len; i++) {
        fsvg_source *source = &module->sources.items[i];
        if (source->package == FSVG_NONE)
            continue;
        fsvg_str folder, path = fsvg_go_module_of(go, source->name, &folder);
        if (path.len == 0 || fsvg_str_is(path, "std") || fsvg_str_equal(path, go->main_module))
            continue;
        FSVG_TRY(fsvg_intern_add(&bundle->arena, &bundle->package_names, path, &source->package));
        FSVG_TRY(fsvg_lookup_add(&bundle->arena, &bundle->versions, path,
                                 fsvg_lookup_get(&go->versions, path)));
    }
    return FSVG_OK;
}
