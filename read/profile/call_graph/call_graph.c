/* The stacks are estimated between functions, and only then shared out among lines, so they are the
 * same whether or not lines are wanted. */
#include "read/profile/call_graph/flow.h"

#include "base/sort.h"

/* The sites of an edge, which take turns as stacks pass through it. */
typedef struct site_list {
    uint32_t current;
    double used;  /* by all stacks together */
    int64_t left; /* of the current site's share of that */
} site_list;

typedef struct recorder {
    fsvg_flow flow;
    fsvg_reader *reader;
    uint32_t metric, labels;
    FSVG_VEC(site_list) lists; /* by edge */
    uint32_t *next_site;
} recorder;

static int lightest_first(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_flow_edge *edges = context;
    if (edges[a].cost != edges[b].cost)
        return FSVG_COMPARE(edges[a].cost, edges[b].cost);
    return FSVG_COMPARE(fsvg_pair(edges[a].function, edges[a].callee),
                        fsvg_pair(edges[b].function, edges[b].callee));
}

static fsvg_status add_site(recorder *r, fsvg_map *edge_ids, uint32_t site, int64_t cost)
{
    fsvg_flow *flow = &r->flow;
    const fsvg_cost_site *at = &flow->graph->sites[site];
    uint32_t id = (uint32_t)flow->edges.len;
    FSVG_TRY(fsvg_map_claim(&flow->arena, edge_ids, fsvg_pair(at->function, at->callee), &id));
    if (id == flow->edges.len) {
        FSVG_TRY(
            FSVG_PUSH(&flow->arena, flow->edges, (fsvg_flow_edge){at->function, at->callee, 0, 0}));
        FSVG_TRY(FSVG_PUSH(&flow->arena, r->lists, (site_list){.current = FSVG_NONE}));
    }
    fsvg_flow_edge *edge = &flow->edges.items[id];
    if (__builtin_add_overflow(edge->cost, cost, &edge->cost))
        return FSVG_ERR_OVERFLOW;
    edge->acyclic = edge->cost;
    r->next_site[site] = r->lists.items[id].current;
    r->lists.items[id].current = site;
    flow->uncalled[at->function] += (double)cost;
    if (at->callee != FSVG_NONE)
        flow->uncalled[at->callee] -= (double)cost;
    return FSVG_OK;
}

static fsvg_status make_edges(recorder *r)
{
    fsvg_flow *flow = &r->flow;
    const fsvg_call_graph *graph = flow->graph;
    fsvg_map edge_ids = {0};
    FSVG_TRY(FSVG_ALLOC(&flow->arena, flow->uncalled, graph->function_count));
    FSVG_TRY(FSVG_ALLOC(&flow->arena, r->next_site, graph->site_count));
    for (uint32_t site = 0; site < FSVG_MIN(graph->site_count, graph->costs->len); site++)
        if (graph->costs->items[site] > 0)
            FSVG_TRY(add_site(r, &edge_ids, site, graph->costs->items[site]));
    FSVG_TRY(FSVG_ALLOC(&flow->arena, flow->lightest_first, flow->edges.len));
    for (uint32_t i = 0; i < flow->edges.len; i++)
        flow->lightest_first[i] = i;
    return fsvg_sort_ids(flow->lightest_first, flow->edges.len, lightest_first, flow->edges.items);
}

/* In a cycle, the stacks may use an edge more or less than it costs. The last site takes the rest.
 */
static void open_site(recorder *r, uint32_t edge)
{
    site_list *list = &r->lists.items[edge];
    int64_t cost = r->flow.graph->costs->items[list->current];
    double factor = list->used / (double)r->flow.edges.items[edge].cost;
    list->left = factor == 1 ? cost : (int64_t)FSVG_MIN((double)cost * factor, 0x1p62) + 1;
    if (r->next_site[list->current] == FSVG_NONE)
        list->left = INT64_MAX;
}

/* Records as much of the stack as its edges' current sites have room for. */
static fsvg_status record_piece(recorder *r, fsvg_flow_stack *stack)
{
    fsvg_profile *profile = r->reader->profile;
    const fsvg_flow_step *steps = r->flow.steps.items;
    fsvg_sample sample = {.labels = r->labels};
    int64_t amount = stack->amount;
    if (stack->lacks_callers) {
        fsvg_frame_text text = {.name = FSVG_STR("[callers left out]"), .kind = FSVG_FRAME_GROUP};
        uint32_t frame;
        FSVG_TRY(fsvg_profile_frame(profile, &text, &frame));
        FSVG_TRY(fsvg_profile_push(profile, frame, &sample.stack));
    }
    for (uint32_t step = stack->path; step != FSVG_NONE; step = steps[step].inner) {
        const site_list *list = &r->lists.items[steps[step].edge];
        amount = FSVG_MIN(amount, list->left);
        fsvg_located at = r->flow.graph->sites[list->current].at;
        if (at.frame != 0)
            FSVG_TRY(fsvg_reader_enter(r->reader, at, &sample));
    }
    for (uint32_t step = stack->path; step != FSVG_NONE; step = steps[step].inner) {
        site_list *list = &r->lists.items[steps[step].edge];
        if (r->next_site[list->current] == FSVG_NONE || (list->left -= amount) > 0)
            continue;
        list->current = r->next_site[list->current];
        open_site(r, steps[step].edge);
    }
    stack->amount -= amount;
    return fsvg_profile_record(profile, sample, FSVG_NO_TIME,
                               &(fsvg_weight){r->metric, {amount, 0}}, 1);
}

static fsvg_status record_stacks(recorder *r)
{
    fsvg_flow *flow = &r->flow;
    const fsvg_flow_step *steps = flow->steps.items;
    for (size_t i = 0; i < flow->stacks.len; i++) {
        fsvg_flow_stack stack = flow->stacks.items[i];
        for (; stack.amount > 0 && stack.path != FSVG_NONE; stack.path = steps[stack.path].inner)
            r->lists.items[steps[stack.path].edge].used += (double)stack.amount;
    }
    for (uint32_t edge = 0; edge < flow->edges.len; edge++)
        open_site(r, edge);
    for (size_t i = 0; i < flow->stacks.len; i++)
        while (flow->stacks.items[i].amount > 0)
            FSVG_TRY(record_piece(r, &flow->stacks.items[i]));
    return FSVG_OK;
}

static fsvg_status estimate(recorder *r)
{
    FSVG_TRY(make_edges(r));
    FSVG_TRY(fsvg_flow_remove_cycles(&r->flow));
    FSVG_TRY(fsvg_flow_make_stacks(&r->flow));
    FSVG_TRY(fsvg_flow_splice_cycles(&r->flow));
    FSVG_TRY(record_stacks(r));
    if (!r->flow.is_short)
        return FSVG_OK;
    return fsvg_reader_caveat(r->reader, "The call graph has too many cycles to draw them all, so "
                                         "some functions in them show less than their total.");
}

fsvg_status fsvg_estimate_stacks(fsvg_reader *reader, const fsvg_call_graph *graph, uint32_t metric,
                                 uint32_t labels, size_t budget)
{
    recorder r = {.flow = {.graph = graph, .budget = budget},
                  .reader = reader,
                  .metric = metric,
                  .labels = labels};
    fsvg_status status = estimate(&r);
    fsvg_arena_free(&r.flow.arena);
    return status;
}
