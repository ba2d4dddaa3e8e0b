#include "read/size/binary/symbols.h"

#include "base/parallel.h"
#include "read/size/binary/scopes.h"
#include "read/symbols/demangle.h"

enum {
    BATCH_SIZE = 512,
    BATCHES = 32, /* at a time, which bounds the memory for demangled names */
};

typedef struct batch {
    fsvg_sized_symbol *symbols;
    size_t count;
    fsvg_arena arena;
    fsvg_str *names;
    fsvg_symbol_scopes *scopes;
    bool demangles;
    fsvg_status status;
} batch;

typedef struct placer {
    fsvg_hierarchy *tree;
    fsvg_intern *packages;
    fsvg_buffer label;
} placer;

static fsvg_status demangle(fsvg_arena *arena, fsvg_str name, fsvg_str *readable)
{
    FSVG_TRY(fsvg_demangle_signature(arena, name, readable));
    /* A linker may have demangled a Rust name as if it were C++. */
    return readable->ptr == name.ptr ? fsvg_demangle(arena, name, readable) : FSVG_OK;
}

static fsvg_status parse_batch(batch *b)
{
    FSVG_TRY(FSVG_ALLOC(&b->arena, b->names, b->count));
    FSVG_TRY(FSVG_ALLOC(&b->arena, b->scopes, b->count));
    for (size_t i = 0; i < b->count; i++) {
        b->names[i] = b->symbols[i].name;
        if (b->demangles)
            FSVG_TRY(demangle(&b->arena, b->symbols[i].name, &b->names[i]));
        if (b->symbols[i].is_in_its_package)
            continue;
        if (b->symbols[i].is_go)
            fsvg_find_go_scopes(b->names[i], &b->scopes[i]);
        else
            fsvg_find_scopes(b->names[i], &b->scopes[i]);
    }
    return FSVG_OK;
}

static void run_batch(void *context, size_t index)
{
    batch *b = (batch *)context + index;
    b->status = parse_batch(b);
}

static fsvg_status enter_scope(placer *p, fsvg_symbol_scope scope, uint32_t *source)
{
    if (!scope.is_template)
        return fsvg_hierarchy_descend(p->tree, scope.name, source);
    p->label.len = 0;
    FSVG_TRY(fsvg_buffer_append(p->tree->arena, &p->label, scope.name));
    FSVG_TRY(fsvg_buffer_append(p->tree->arena, &p->label, FSVG_STR("<>")));
    return fsvg_hierarchy_descend(p->tree, fsvg_buffer_text(&p->label), source);
}

static fsvg_status place(placer *p, fsvg_sized_symbol *symbol, fsvg_str name,
                         const fsvg_symbol_scopes *scopes)
{
    if (!scopes->has_namespace && symbol->member.len > 0)
        FSVG_TRY(fsvg_hierarchy_descend(p->tree, symbol->member, &symbol->source));
    for (size_t i = 0; i < scopes->len; i++) {
        FSVG_TRY(enter_scope(p, scopes->items[i], &symbol->source));
        fsvg_source *scope = &p->tree->module->sources.items[symbol->source];
        if (i == 0 && scopes->has_namespace && p->packages && scope->package == FSVG_NONE)
            FSVG_TRY(fsvg_intern_add(p->tree->arena, p->packages, scope->name, &scope->package));
    }
    FSVG_TRY(fsvg_hierarchy_leaf(p->tree, name, &symbol->source));
    return fsvg_hierarchy_weigh_all(p->tree, symbol->source, &symbol->size);
}

static fsvg_status place_batches(placer *p, const batch *batches, size_t count)
{
    for (const batch *b = batches; b < batches + count; b++) {
        FSVG_TRY(b->status);
        for (size_t i = 0; i < b->count; i++)
            FSVG_TRY(place(p, &b->symbols[i], b->names[i], &b->scopes[i]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_place_symbols(fsvg_hierarchy *tree, fsvg_sized_symbols symbols,
                               const fsvg_read_options *options, fsvg_intern *packages)
{
    placer p = {.tree = tree, .packages = packages};
    for (size_t done = 0; done < symbols.len;) {
        batch batches[BATCHES];
        size_t count = 0;
        for (; count < BATCHES && done < symbols.len; done += batches[count++].count)
            batches[count] = (batch){.symbols = symbols.items + done,
                                     .count = FSVG_MIN(BATCH_SIZE, symbols.len - done),
                                     .demangles = !options->no_demangle};
        fsvg_run_parallel(options->jobs, count, run_batch, batches);
        fsvg_status status = place_batches(&p, batches, count);
        for (size_t i = 0; i < count; i++)
            fsvg_arena_free(&batches[i].arena);
        FSVG_TRY(status);
    }
    return FSVG_OK;
}

const char *fsvg_symbols_caveat(fsvg_sized_symbols symbols, const fsvg_read_options *options)
{
    const char *caveat = NULL;
    for (size_t i = 0; !caveat && !options->no_demangle && i < symbols.len; i++)
        caveat = fsvg_demangle_caveat(symbols.items[i].name);
    return caveat;
}
