/* A depth-first walk, heaviest call first. A call back into its own path closes a cycle, which
 * takes from each of its edges what the lightest has. */
#include "read/profile/call_graph/flow.h"

#include "base/sort.h"

typedef struct node {
    uint32_t call;     /* the next edge to follow */
    uint32_t position; /* on the path, plus one */
    bool is_done;
} node;

typedef struct walk {
    fsvg_flow *flow;
    node *nodes;
    uint32_t *next_call; /* by edge */
    fsvg_ids path;       /* of functions; each one's `call` leads to the next */
} walk;

static fsvg_flow_edge *edge_at(const walk *w, size_t position)
{
    return &w->flow->edges.items[w->nodes[w->path.items[position]].call];
}

/* Afterwards the path ends at the first edge that was used up. */
static fsvg_status remove_cycle(walk *w, size_t start)
{
    fsvg_flow *flow = w->flow;
    fsvg_flow_cycle cycle = {flow->cycle_edges.len, w->path.len - start, INT64_MAX};
    if (cycle.len == 1 || cycle.first + cycle.len > flow->budget) {
        edge_at(w, w->path.len - 1)->acyclic = 0;
        return FSVG_OK;
    }
    size_t lightest = start;
    for (size_t i = start; i < w->path.len; i++) {
        lightest = edge_at(w, i)->acyclic < edge_at(w, lightest)->acyclic ? i : lightest;
        FSVG_TRY(FSVG_PUSH(&flow->arena, flow->cycle_edges, w->nodes[w->path.items[i]].call));
    }
    cycle.cost = edge_at(w, lightest)->acyclic;
    for (size_t i = start; i < w->path.len; i++)
        edge_at(w, i)->acyclic -= cycle.cost;
    while (w->path.len > lightest + 1)
        w->nodes[w->path.items[--w->path.len]].position = 0;
    return FSVG_PUSH(&flow->arena, flow->cycles, cycle);
}

static fsvg_status enter(walk *w, uint32_t function)
{
    w->nodes[function].position = (uint32_t)w->path.len + 1;
    return FSVG_PUSH(&w->flow->arena, w->path, function);
}

static fsvg_status take_step(walk *w)
{
    fsvg_flow *flow = w->flow;
    uint32_t function = w->path.items[w->path.len - 1];
    node *caller = &w->nodes[function];
    if (caller->call == FSVG_NONE) {
        caller->is_done = true;
        w->path.len--;
        return FSVG_PUSH(&flow->arena, flow->callees_first, function);
    }
    const fsvg_flow_edge *edge = &flow->edges.items[caller->call];
    const node *callee = &w->nodes[edge->callee];
    if (edge->acyclic > 0 && !callee->is_done)
        return callee->position ? remove_cycle(w, callee->position - 1) : enter(w, edge->callee);
    caller->call = w->next_call[caller->call];
    return FSVG_OK;
}

static int least_called_first(const void *context, uint32_t a, uint32_t b)
{
    const double *uncalled = context;
    return FSVG_COMPARE(uncalled[b], uncalled[a]);
}

fsvg_status fsvg_flow_remove_cycles(fsvg_flow *flow)
{
    size_t count = flow->graph->function_count;
    walk w = {.flow = flow};
    uint32_t *starts;
    FSVG_TRY(FSVG_ALLOC(&flow->arena, w.nodes, count));
    FSVG_TRY(FSVG_ALLOC(&flow->arena, w.next_call, flow->edges.len));
    FSVG_TRY(FSVG_ALLOC(&flow->arena, starts, count));
    for (uint32_t i = 0; i < count; i++) {
        w.nodes[i].call = FSVG_NONE;
        starts[i] = i;
    }
    for (size_t i = 0; i < flow->edges.len; i++) {
        uint32_t id = flow->lightest_first[i];
        const fsvg_flow_edge *edge = &flow->edges.items[id];
        if (edge->callee == FSVG_NONE)
            continue;
        w.next_call[id] = w.nodes[edge->function].call;
        w.nodes[edge->function].call = id;
    }
    FSVG_TRY(fsvg_sort_ids(starts, count, least_called_first, flow->uncalled));
    for (size_t i = 0; i < count; i++) {
        if (!w.nodes[starts[i]].is_done)
            FSVG_TRY(enter(&w, starts[i]));
        while (w.path.len > 0)
            FSVG_TRY(take_step(&w));
    }
    return FSVG_OK;
}
