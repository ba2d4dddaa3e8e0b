/* One walk of the modules for each route and each lazy entry. A module that many routes have
 * reached lazily becomes "widely lazy" and ends later walks, so the work is at most
 * FSVG_FEW_ROUTES times the size of the graph, even when a router imports every page. */
#include "analyze/size/routes.h"

#include "analyze/size/ranking.h"

typedef struct visits {
    uint32_t walk;        /* the last one that reached the module */
    uint32_t lazy_routes; /* how many have reached it lazily */
    bool is_spent;        /* all that it loads lazily is widely lazy */
} visits;

typedef struct tracer {
    fsvg_bundle *bundle;
    fsvg_module *modules;
    visits *visits;
    uint32_t walk;
    fsvg_arena scratch;
    fsvg_ids at_start, later; /* of the walk under way */
    fsvg_map starts;          /* the pairs of a route and a module that it loads at start */
} tracer;

static fsvg_status reach_one(tracer *t, uint32_t id, fsvg_ids *reached)
{
    if (t->visits[id].walk == t->walk)
        return FSVG_OK;
    t->visits[id].walk = t->walk;
    return FSVG_PUSH(&t->scratch, *reached, id);
}

static fsvg_status reach(tracer *t, fsvg_ids modules, fsvg_ids *reached)
{
    for (size_t i = 0; i < modules.len; i++)
        FSVG_TRY(reach_one(t, modules.items[i], reached));
    return FSVG_OK;
}

static fsvg_status reach_later(tracer *t, fsvg_ids modules)
{
    for (size_t i = 0; i < modules.len; i++)
        if (!t->modules[modules.items[i]].is_widely_lazy)
            FSVG_TRY(reach_one(t, modules.items[i], &t->later));
    return FSVG_OK;
}

static fsvg_status reach_lazy_imports(tracer *t, uint32_t id)
{
    fsvg_ids imports = t->modules[id].loads_lazily;
    if (t->visits[id].is_spent)
        return FSVG_OK;
    size_t wide = 0;
    while (wide < imports.len && t->modules[imports.items[wide]].is_widely_lazy)
        wide++;
    t->visits[id].is_spent = wide == imports.len;
    return reach_later(t, imports);
}

/* Adds to `later` all that its modules ask for, in any way. */
static fsvg_status complete_later(tracer *t)
{
    for (size_t i = 0; i < t->later.len; i++) {
        FSVG_TRY(reach_later(t, t->modules[t->later.items[i]].loads));
        FSVG_TRY(reach_lazy_imports(t, t->later.items[i]));
    }
    return FSVG_OK;
}

static void begin_walk(tracer *t)
{
    t->walk++;
    t->at_start.len = t->later.len = 0;
}

static void raise_use(tracer *t, fsvg_ids modules, fsvg_module_use use)
{
    for (size_t i = 0; i < modules.len; i++) {
        fsvg_module *module = &t->modules[modules.items[i]];
        module->use = FSVG_MIN(module->use, use);
    }
}

static fsvg_status keep(tracer *t, fsvg_ids from, fsvg_ids *to)
{
    *to = (fsvg_ids){0};
    FSVG_TRY(FSVG_EXTEND(&t->bundle->arena, *to, from.len));
    for (size_t i = 0; i < from.len; i++)
        to->items[i] = from.items[i];
    return FSVG_OK;
}

static fsvg_status trace_route(tracer *t, fsvg_route *route)
{
    begin_walk(t);
    FSVG_TRY(reach(t, route->modules, &t->at_start));
    for (size_t i = 0; i < t->at_start.len; i++)
        FSVG_TRY(reach(t, t->modules[t->at_start.items[i]].loads, &t->at_start));
    FSVG_TRY(reach_later(t, route->lazy));
    for (size_t i = 0; i < t->at_start.len; i++)
        FSVG_TRY(reach_lazy_imports(t, t->at_start.items[i]));
    FSVG_TRY(complete_later(t));
    raise_use(t, t->at_start, FSVG_USE_LOADED);
    raise_use(t, t->later, FSVG_USE_LAZY);
    for (size_t i = 0; i < t->later.len; i++)
        if (++t->visits[t->later.items[i]].lazy_routes > FSVG_FEW_ROUTES)
            t->modules[t->later.items[i]].is_widely_lazy = true;
    FSVG_TRY(keep(t, t->at_start, &route->modules));
    return keep(t, t->later, &route->lazy);
}

/* Walks ended at widely lazy modules, so whatever lies behind one is widely lazy too. */
static fsvg_status spread_widely_lazy(tracer *t)
{
    begin_walk(t);
    for (uint32_t i = 0; i < t->bundle->modules.len; i++)
        if (t->modules[i].is_widely_lazy)
            FSVG_TRY(reach_one(t, i, &t->later));
    FSVG_TRY(complete_later(t));
    raise_use(t, t->later, FSVG_USE_LAZY);
    for (size_t i = 0; i < t->later.len; i++)
        t->modules[t->later.items[i]].is_widely_lazy = true;
    return FSVG_OK;
}

/* What an untraced module asks for is not unused either. */
static fsvg_status spread_untraced(tracer *t)
{
    begin_walk(t);
    for (uint32_t i = 0; i < t->bundle->modules.len; i++)
        if (t->modules[i].use == FSVG_USE_UNTRACED)
            FSVG_TRY(reach_one(t, i, &t->later));
    FSVG_TRY(complete_later(t));
    raise_use(t, t->later, FSVG_USE_UNTRACED);
    return FSVG_OK;
}

static fsvg_status give_assets(tracer *t, uint32_t route, fsvg_ids assets)
{
    for (size_t i = 0; i < assets.len; i++) {
        fsvg_ids *routes = &t->bundle->assets.items[assets.items[i]].routes;
        if (routes->len == 0 || routes->items[routes->len - 1] != route)
            FSVG_TRY(FSVG_PUSH(&t->bundle->arena, *routes, route));
    }
    return FSVG_OK;
}

/* Tells each module and asset of a route that the route loads it. */
static fsvg_status record_route(tracer *t, uint32_t id)
{
    fsvg_arena *arena = &t->bundle->arena;
    fsvg_route *route = &t->bundle->routes.items[id];
    FSVG_TRY(give_assets(t, id, route->assets));
    for (size_t i = 0; i < route->modules.len; i++) {
        fsvg_module *module = &t->modules[route->modules.items[i]];
        FSVG_TRY(FSVG_PUSH(arena, module->routes, id));
        FSVG_TRY(fsvg_map_set(&t->scratch, &t->starts, fsvg_pair(id, route->modules.items[i]), 0));
        FSVG_TRY(give_assets(t, id, module->assets));
    }
    size_t kept = 0;
    for (size_t i = 0; i < route->lazy.len; i++) {
        fsvg_module *module = &t->modules[route->lazy.items[i]];
        if (module->is_widely_lazy)
            continue;
        route->lazy.items[kept++] = route->lazy.items[i];
        if (module->use == FSVG_USE_LAZY)
            FSVG_TRY(FSVG_PUSH(arena, module->routes, id));
    }
    route->lazy.len = kept;
    return FSVG_OK;
}

static size_t reach_of(const fsvg_module *module)
{
    return module->is_widely_lazy ? SIZE_MAX : module->routes.len;
}

/* The lazy file of an entry that the fewest routes can load; the others are shared with more. */
static const fsvg_module *own_module(const tracer *t, const fsvg_lazy_entry *entry)
{
    const fsvg_module *own = NULL;
    for (size_t i = 0; i < entry->modules.len; i++) {
        const fsvg_module *module = &t->modules[entry->modules.items[i]];
        if (module->use == FSVG_USE_LAZY && (!own || reach_of(module) < reach_of(own)))
            own = module;
    }
    return own;
}

static bool is_loaded_by_all(const tracer *t, uint32_t module, fsvg_ids routes)
{
    if (t->modules[module].use != FSVG_USE_LOADED)
        return false;
    for (size_t i = 0; i < routes.len; i++)
        if (fsvg_map_get(&t->starts, fsvg_pair(routes.items[i], module)) == FSVG_NONE)
            return false;
    return routes.len > 0 || t->modules[module].routes.len > FSVG_FEW_ROUTES;
}

static fsvg_status reach_added(tracer *t, fsvg_ids modules, fsvg_ids routes)
{
    for (size_t i = 0; i < modules.len; i++)
        if (!is_loaded_by_all(t, modules.items[i], routes))
            FSVG_TRY(reach_one(t, modules.items[i], &t->later));
    return FSVG_OK;
}

static fsvg_status trace_entry(tracer *t, fsvg_lazy_entry *entry)
{
    begin_walk(t);
    FSVG_TRY(reach_added(t, entry->modules, entry->routes));
    for (size_t i = 0; i < t->later.len; i++)
        FSVG_TRY(reach_added(t, t->modules[t->later.items[i]].loads, entry->routes));
    return keep(t, t->later, &entry->modules);
}

static fsvg_status trace_entries(tracer *t)
{
    fsvg_lazy_entry *entries = t->bundle->lazy_entries.items;
    fsvg_intern names = {0};
    for (size_t i = 0; i < t->bundle->lazy_entries.len; i++) {
        fsvg_lazy_entry entry = entries[i];
        uint32_t known = (uint32_t)names.texts.len, id;
        if (!own_module(t, &entry))
            continue;
        FSVG_TRY(fsvg_intern_add(&t->scratch, &names, entry.name, &id));
        if (id == known)
            entries[id] = (fsvg_lazy_entry){.name = entry.name};
        for (size_t j = 0; j < entry.modules.len; j++)
            FSVG_TRY(FSVG_PUSH(&t->scratch, entries[id].modules, entry.modules.items[j]));
    }
    t->bundle->lazy_entries.len = names.texts.len;
    for (size_t i = 0; i < names.texts.len; i++) {
        entries[i].routes = own_module(t, &entries[i])->routes;
        FSVG_TRY(trace_entry(t, &entries[i]));
    }
    return FSVG_OK;
}

/* Keeps the first for each address, of those that a page asks for at start. */
static fsvg_status trace_missing(tracer *t)
{
    fsvg_bundle *bundle = t->bundle;
    fsvg_intern addresses = {0};
    for (size_t i = 0; bundle->routes.len > 0 && i < bundle->missing.len; i++) {
        fsvg_missing_file missing = bundle->missing.items[i];
        uint32_t from = fsvg_intern_find(&bundle->module_names, missing.from);
        uint32_t known = (uint32_t)addresses.texts.len, id;
        if (from != FSVG_NONE && t->modules[from].use != FSVG_USE_LOADED)
            continue;
        FSVG_TRY(fsvg_intern_add(&t->scratch, &addresses, missing.address, &id));
        if (id == known)
            bundle->missing.items[id] = missing;
    }
    bundle->missing.len = addresses.texts.len;
    return FSVG_OK;
}

static fsvg_rank by_name(const void *context, const void *route)
{
    (void)context;
    return (fsvg_rank){0, ((const fsvg_route *)route)->name};
}

static fsvg_status trace(tracer *t)
{
    fsvg_bundle *bundle = t->bundle;
    FSVG_TRY(FSVG_RANK(bundle->routes, by_name, NULL));
    for (size_t i = 0; bundle->routes.len == 0 && i < bundle->modules.len; i++)
        t->modules[i].use = FSVG_USE_LOADED;
    FSVG_TRY(FSVG_ALLOC(&t->scratch, t->visits, bundle->modules.len));
    for (size_t i = 0; i < bundle->routes.len; i++)
        FSVG_TRY(trace_route(t, &bundle->routes.items[i]));
    FSVG_TRY(spread_widely_lazy(t));
    FSVG_TRY(spread_untraced(t));
    for (uint32_t i = 0; i < bundle->routes.len; i++)
        FSVG_TRY(record_route(t, i));
    FSVG_TRY(trace_missing(t));
    return trace_entries(t);
}

fsvg_status fsvg_trace_routes(fsvg_bundle *bundle)
{
    tracer t = {.bundle = bundle, .modules = bundle->modules.items};
    fsvg_status status = trace(&t);
    fsvg_arena_free(&t.scratch);
    return status;
}
