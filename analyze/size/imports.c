/* One search from all the entry points gives each source its shortest chain. But a source may be in
 * several modules, and that chain may start at an entry point of a route that loads another copy.
 * Only such copies are searched for again, from the entry points of a route that does load them. */
#include "analyze/size/imports.h"

typedef struct visit {
    uint32_t search;           /* the last one that reached it */
    uint32_t wanted_by;        /* the last one that looked for it */
    uint32_t importer, entry;  /* in that search */
    const fsvg_importer *link; /* for itself, made when first asked for */
} visit;

typedef FSVG_VEC(fsvg_provenance *) provenances;

typedef struct tracer {
    fsvg_bundle *bundle;
    fsvg_arena scratch;
    const fsvg_import_node *nodes;
    visit *visits;
    uint32_t search;
    fsvg_ids queue, path;
    size_t wanted;        /* the search ends once it has reached this many more */
    fsvg_ids *entries_in; /* by module */
    provenances *retries; /* by route */
} tracer;

static fsvg_status reach(tracer *t, uint32_t node, uint32_t importer)
{
    visit *v = &t->visits[node];
    if (v->search == t->search)
        return FSVG_OK;
    t->wanted -= v->wanted_by == t->search;
    *v = (visit){t->search, 0, importer, importer == FSVG_NONE ? node : t->visits[importer].entry,
                 NULL};
    return FSVG_PUSH(&t->scratch, t->queue, node);
}

/* Breadth first, from what is in the queue. */
static fsvg_status spread(tracer *t)
{
    for (size_t head = 0; head < t->queue.len && t->wanted > 0; head++) {
        uint32_t node = t->queue.items[head];
        for (size_t i = 0; i < t->nodes[node].imports.len && t->wanted > 0; i++)
            FSVG_TRY(reach(t, t->nodes[node].imports.items[i], node));
    }
    t->queue.len = 0;
    return FSVG_OK;
}

/* Takes the chain that the last search found. */
static fsvg_status take_chain(tracer *t, fsvg_provenance *provenance, uint32_t route)
{
    uint32_t node =
        provenance->is_in_node ? provenance->node : t->visits[provenance->node].importer;
    for (t->path.len = 0; node != FSVG_NONE && !t->visits[node].link;
         node = t->visits[node].importer)
        FSVG_TRY(FSVG_PUSH(&t->scratch, t->path, node));
    provenance->importer = node == FSVG_NONE ? NULL : t->visits[node].link;
    while (t->path.len > 0) {
        fsvg_importer *link;
        node = t->path.items[--t->path.len];
        FSVG_TRY(FSVG_ALLOC(&t->bundle->arena, link, 1));
        *link = (fsvg_importer){t->nodes[node].name, provenance->importer};
        provenance->importer = t->visits[node].link = link;
    }
    if (route != FSVG_NONE)
        provenance->route = t->bundle->routes.items[route].name;
    return FSVG_OK;
}

static bool has_id(fsvg_ids ascending, uint32_t id)
{
    size_t low = 0;
    for (size_t high = ascending.len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ascending.items[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < ascending.len && ascending.items[low] == id;
}

/* A route that starts at the entry point and loads the module, or FSVG_NONE. */
static uint32_t common_route(const tracer *t, uint32_t entry, const fsvg_module *module)
{
    for (size_t i = 0; i < t->nodes[entry].modules.len; i++) {
        const fsvg_module *start = &t->bundle->modules.items[t->nodes[entry].modules.items[i]];
        if (start->use != FSVG_USE_LOADED || start->routes.len == 0)
            continue;
        if (module->use == FSVG_USE_LAZY && module->is_widely_lazy)
            return start->routes.items[0];
        bool is_fewer = start->routes.len < module->routes.len;
        fsvg_ids few = is_fewer ? start->routes : module->routes;
        for (size_t j = 0; j < few.len; j++)
            if (has_id(is_fewer ? module->routes : start->routes, few.items[j]))
                return few.items[j];
    }
    return FSVG_NONE;
}

static fsvg_status take_shortest_chains(tracer *t, const fsvg_module *module)
{
    uint32_t entry = FSVG_NONE, route = FSVG_NONE;
    for (size_t i = 0; i < module->sources.len; i++) {
        fsvg_provenance *provenance = module->sources.items[i].provenance;
        if (!provenance || provenance->node == FSVG_NONE || !t->visits[provenance->node].search)
            continue;
        if (entry != t->visits[provenance->node].entry) {
            entry = t->visits[provenance->node].entry;
            route = common_route(t, entry, module);
        }
        bool is_doubtful = route == FSVG_NONE && module->routes.len > 0;
        if (is_doubtful)
            FSVG_TRY(FSVG_PUSH(&t->scratch, t->retries[module->routes.items[0]], provenance));
        /* A chain from no known entry point at least misleads about no route. */
        if (!is_doubtful || t->nodes[entry].modules.len == 0)
            FSVG_TRY(take_chain(t, provenance, route));
    }
    return FSVG_OK;
}

static fsvg_status search_from_route(tracer *t, uint32_t route)
{
    provenances sought = t->retries[route];
    fsvg_ids modules = t->bundle->routes.items[route].modules;
    t->search++;
    t->wanted = 0;
    for (size_t i = 0; i < sought.len; i++) {
        visit *v = &t->visits[sought.items[i]->node];
        t->wanted += v->wanted_by != t->search;
        v->wanted_by = t->search;
    }
    for (size_t i = 0; i < modules.len; i++)
        for (size_t j = 0; j < t->entries_in[modules.items[i]].len; j++)
            FSVG_TRY(reach(t, t->entries_in[modules.items[i]].items[j], FSVG_NONE));
    FSVG_TRY(spread(t));
    for (size_t i = 0; i < sought.len; i++)
        if (t->visits[sought.items[i]->node].search == t->search)
            FSVG_TRY(take_chain(t, sought.items[i], route));
    return FSVG_OK;
}

static fsvg_status trace(tracer *t)
{
    fsvg_bundle *bundle = t->bundle;
    FSVG_TRY(FSVG_ALLOC(&t->scratch, t->visits, bundle->imports.len));
    FSVG_TRY(FSVG_ALLOC(&t->scratch, t->entries_in, bundle->modules.len));
    FSVG_TRY(FSVG_ALLOC(&t->scratch, t->retries, bundle->routes.len));
    for (uint32_t i = 0; i < bundle->imports.len; i++) {
        for (size_t j = 0; j < t->nodes[i].modules.len; j++)
            FSVG_TRY(FSVG_PUSH(&t->scratch, t->entries_in[t->nodes[i].modules.items[j]], i));
        if (t->nodes[i].is_entry)
            FSVG_TRY(reach(t, i, FSVG_NONE));
    }
    FSVG_TRY(spread(t));
    for (uint32_t i = 0; i < bundle->imports.len; i++)
        if (!t->nodes[i].is_imported)
            FSVG_TRY(reach(t, i, FSVG_NONE));
    FSVG_TRY(spread(t));
    for (size_t i = 0; i < bundle->modules.len; i++)
        FSVG_TRY(take_shortest_chains(t, &bundle->modules.items[i]));
    for (uint32_t i = 0; i < bundle->routes.len; i++)
        if (t->retries[i].len > 0)
            FSVG_TRY(search_from_route(t, i));
    return FSVG_OK;
}

fsvg_status fsvg_trace_imports(fsvg_bundle *bundle)
{
    tracer t = {.bundle = bundle, .nodes = bundle->imports.items, .search = 1, .wanted = SIZE_MAX};
    fsvg_status status = bundle->imports.len > 0 ? trace(&t) : FSVG_OK;
    fsvg_arena_free(&t.scratch);
    return status;
}
