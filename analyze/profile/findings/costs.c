/* Where the weight goes. */
#include "analyze/profile/findings/detectors.h"

#include "model/quantity.h"

enum {
    HOTTEST_PERCENT = 5,
    CALLER_PERCENT = 10,
    PACKAGE_PERCENT = 33,
    SPREAD_PERCENT = 8,
    SPREAD_CALLERS = 5,
    SPREAD_PARTS = 3, /* no one caller has more than one part in this many */
};

/* The run of library frames that ends a stack, by tree node. */
typedef struct library_runs {
    uint32_t *entry;      /* its first node; 0 where the node is in no such run */
    bool *has_dependency; /* and not only the runtime or the kernel */
} library_runs;

static fsvg_owner owner_at(const fsvg_summary *summary, size_t node)
{
    return summary->owners.by_frame[summary->tree.frame[node]];
}

static uint32_t function_at(const fsvg_summary *summary, size_t node)
{
    return summary->functions.by_frame[summary->tree.frame[node]];
}

static fsvg_status find_library_runs(const fsvg_inquiry *inquiry, library_runs *runs)
{
    const fsvg_tree *tree = &inquiry->summary->tree;
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, runs->entry, tree->count));
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, runs->has_dependency, tree->count));
    for (uint32_t node = 1; node < tree->count; node++) {
        fsvg_origin origin = owner_at(inquiry->summary, node).origin;
        if (origin == FSVG_ORIGIN_APPLICATION)
            continue;
        uint32_t parent = tree->parent[node];
        runs->entry[node] = runs->entry[parent] || !origin ? runs->entry[parent] : node;
        runs->has_dependency[node] =
            runs->has_dependency[parent] || origin == FSVG_ORIGIN_DEPENDENCY;
    }
    return FSVG_OK;
}

/* The application function that called the run ending at `node`, or FSVG_NONE. */
static uint32_t caller_of_run(const fsvg_summary *summary, const library_runs *runs, size_t node)
{
    uint32_t caller = summary->tree.parent[runs->entry[node]];
    return owner_at(summary, caller).origin == FSVG_ORIGIN_APPLICATION
               ? function_at(summary, caller)
               : FSVG_NONE;
}

/* The first index of the largest weight; there is at least one. */
static uint32_t heaviest(const int64_t *weights, size_t count)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = weights[i] > weights[best] ? i : best;
    return best;
}

/* Go's preemption only takes the samples of the function that it interrupts. */
static bool is_work(const fsvg_summary *summary, uint32_t function)
{
    if (function == FSVG_NONE)
        return false;
    const fsvg_function *item = &summary->functions.items[function];
    return !fsvg_is_idle_function(summary, item) &&
           !fsvg_str_is(item->name, "runtime.asyncPreempt");
}

/* Memory is neither hot nor spent. */
static bool measures_memory(const fsvg_summary *summary)
{
    const char *unit = summary->measure.unit;
    return strcmp(unit, FSVG_UNIT_BYTES) == 0 || strcmp(unit, "objects") == 0;
}

static fsvg_status detect_hottest(const fsvg_inquiry *inquiry)
{
    const fsvg_summary *summary = inquiry->summary;
    const fsvg_function *functions = summary->functions.items;
    for (uint32_t i = 0; i < summary->functions.len; i++) {
        if (!fsvg_reaches(summary, functions[i].cost.self, HOTTEST_PERCENT))
            break;
        if (!is_work(summary, i) || fsvg_is_unnamed_function(summary, &functions[i]))
            continue;
        const char *name, *proviso = "";
        if (i > 0)
            proviso = is_work(summary, 0) ? " that has a name" : " that is not waiting";
        FSVG_TRY(fsvg_brief_name(inquiry, i, &name));
        return fsvg_add_finding(
            inquiry, (fsvg_finding){.kind = FSVG_FINDING_HOTTEST, .function = i, .name = name},
            functions[i].cost.self, "%s is the %s function%s, with %s in its own code.", name,
            measures_memory(summary) ? "heaviest" : "hottest", proviso,
            fsvg_share_text(summary, functions[i].cost.self).text);
    }
    return FSVG_OK;
}

/* A stack that ends in library code that is not asleep. */
typedef struct library_leaf {
    int64_t weight;
    uint32_t caller;           /* as caller_of_run gives it */
    uint32_t entered, reached; /* the packages of the run's first and last frames */
    bool has_dependency;
} library_leaf;

typedef FSVG_VEC(library_leaf) library_leaves;

typedef enum activity {
    UNTRIED,
    WORKS,
    SLEEPS,
} activity;

static fsvg_status list_library_leaves(const fsvg_inquiry *inquiry, const library_runs *runs,
                                       library_leaves *leaves)
{
    const fsvg_summary *summary = inquiry->summary;
    const fsvg_metric *metric = &summary->profile->metrics.items[summary->metric];
    activity *by_function;
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, by_function, summary->functions.len));
    for (size_t i = 0; i < metric->by_sample.len; i++) {
        uint32_t node = summary->profile->samples.items[i].stack;
        if (metric->by_sample.items[i] == 0 || runs->entry[node] == 0)
            continue;
        uint32_t function = function_at(summary, node);
        if (function == FSVG_NONE)
            continue;
        if (by_function[function] == UNTRIED)
            by_function[function] = is_work(summary, function) ? WORKS : SLEEPS;
        if (by_function[function] == SLEEPS)
            continue;
        library_leaf leaf = {metric->by_sample.items[i], caller_of_run(summary, runs, node),
                             owner_at(summary, runs->entry[node]).package,
                             owner_at(summary, node).package, runs->has_dependency[node]};
        FSVG_TRY(FSVG_PUSH(inquiry->scratch, *leaves, leaf));
    }
    return FSVG_OK;
}

static fsvg_status detect_caller(const fsvg_inquiry *inquiry, const library_leaves *leaves,
                                 bool dependencies_only, bool *found)
{
    const fsvg_summary *summary = inquiry->summary;
    size_t package_count = summary->owners.packages.texts.len;
    int64_t *by_caller, *by_package;
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, by_caller, summary->functions.len + 1));
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, by_package, package_count));
    for (size_t i = 0; i < leaves->len; i++) {
        const library_leaf *leaf = &leaves->items[i];
        if (leaf->caller != FSVG_NONE && (leaf->has_dependency || !dependencies_only))
            by_caller[leaf->caller] += leaf->weight;
    }
    uint32_t caller = heaviest(by_caller, summary->functions.len + 1);
    *found = fsvg_reaches(summary, by_caller[caller], CALLER_PERCENT);
    if (!*found)
        return FSVG_OK;
    for (size_t i = 0; i < leaves->len; i++) {
        const library_leaf *leaf = &leaves->items[i];
        if (leaf->caller == caller && (leaf->has_dependency || !dependencies_only))
            by_package[leaf->entered] += leaf->weight;
    }
    uint32_t package = heaviest(by_package, package_count);
    const char *name;
    FSVG_TRY(fsvg_brief_name(inquiry, caller, &name));
    const char *lead = by_package[package] > by_caller[caller] / 2 ? ", mostly " : ", above all ";
    return fsvg_add_finding(
        inquiry, (fsvg_finding){FSVG_FINDING_DEPENDENCY_CALLER, caller, package, .name = name},
        by_caller[caller], "%s %s %s inside %s%s%.*s, more than any other application function.",
        name, measures_memory(summary) ? "accounts for" : "spends",
        fsvg_share_text(summary, by_caller[caller]).text,
        dependencies_only ? "dependencies" : "libraries", package ? lead : "",
        FSVG_SPREAD(fsvg_package_name(&summary->owners, package)));
}

static uint32_t hottest_in_package(const fsvg_summary *summary, uint32_t package)
{
    for (uint32_t i = 0; i < summary->functions.len; i++)
        if (summary->owners.by_frame[summary->functions.items[i].frame].package == package)
            return i;
    return FSVG_NONE;
}

/* A package's own code if that is enough, or else that with all the library code it calls. A
 * framework gets no credit for the application code that runs inside it. */
static fsvg_status detect_package(const fsvg_inquiry *inquiry, const library_leaves *leaves)
{
    const fsvg_summary *summary = inquiry->summary;
    size_t count = summary->owners.packages.texts.len;
    int64_t *own, *with_callees;
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, own, count));
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, with_callees, count));
    for (size_t i = 0; i < leaves->len; i++) {
        const library_leaf *leaf = &leaves->items[i];
        own[leaf->reached] += leaf->weight;
        with_callees[leaf->reached] += leaf->weight;
        if (leaf->entered != leaf->reached && leaf->caller != FSVG_NONE)
            with_callees[leaf->entered] += leaf->weight;
    }
    own[0] = with_callees[0] = 0;
    bool is_own = fsvg_reaches(summary, own[heaviest(own, count)], PACKAGE_PERCENT);
    const int64_t *weights = is_own ? own : with_callees;
    uint32_t package = heaviest(weights, count);
    if (!fsvg_reaches(summary, weights[package], PACKAGE_PERCENT))
        return FSVG_OK;
    fsvg_finding finding = {FSVG_FINDING_PACKAGE, hottest_in_package(summary, package), package,
                            .name = fsvg_package_name(&summary->owners, package).ptr};
    return fsvg_add_finding(inquiry, finding, weights[package], "One package, %s, takes %s%s.",
                            finding.name, fsvg_share_text(summary, weights[package]).text,
                            is_own ? "" : " with the libraries that it calls");
}

typedef struct callers {
    bool is_candidate;
    uint32_t count;
    int64_t largest;
    uint32_t last_caller, last_edge; /* most calls repeat the one before */
} callers;

/* A library function's caller is the application's function above it, if there is one. */
static fsvg_status count_callers(const fsvg_inquiry *inquiry, const library_runs *runs,
                                 callers *by_function)
{
    const fsvg_summary *summary = inquiry->summary;
    const fsvg_tree *tree = &summary->tree;
    fsvg_map edge_ids = {0};
    fsvg_int64s edges = {0};
    FSVG_TRY(FSVG_RESERVE(inquiry->scratch, edges, 1));
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t function = function_at(summary, node);
        if (function == FSVG_NONE || !by_function[function].is_candidate ||
            summary->functions.is_nested[node] || tree->total[node] == 0)
            continue;
        uint32_t caller = runs->entry[node] ? caller_of_run(summary, runs, node) : FSVG_NONE;
        caller = caller == FSVG_NONE ? function_at(summary, tree->parent[node]) : caller;
        callers *seen = &by_function[function];
        if (seen->count == 0 || seen->last_caller != caller) {
            seen->last_caller = caller;
            seen->last_edge = (uint32_t)edges.len;
            FSVG_TRY(fsvg_map_claim(inquiry->scratch, &edge_ids, fsvg_pair(function, caller),
                                    &seen->last_edge));
            seen->count += seen->last_edge == edges.len;
            FSVG_TRY(FSVG_EXTEND(inquiry->scratch, edges, (size_t)seen->last_edge + 1));
        }
        edges.items[seen->last_edge] += tree->total[node];
        seen->largest = FSVG_MAX(seen->largest, edges.items[seen->last_edge]);
    }
    return FSVG_OK;
}

static fsvg_status detect_spread(const fsvg_inquiry *inquiry, const library_runs *runs)
{
    const fsvg_summary *summary = inquiry->summary;
    const fsvg_function *functions = summary->functions.items;
    callers *by_function;
    FSVG_TRY(FSVG_ALLOC(inquiry->scratch, by_function, summary->functions.len));
    for (uint32_t i = 0; i < summary->functions.len; i++)
        by_function[i].is_candidate =
            fsvg_reaches(summary, functions[i].cost.total, SPREAD_PERCENT) && is_work(summary, i) &&
            !fsvg_is_placeholder_name(functions[i].name);
    FSVG_TRY(count_callers(inquiry, runs, by_function));

    /* Of a logger and what it calls, which weigh the same, the logger has the least self weight. */
    uint32_t best = FSVG_NONE;
    for (uint32_t i = 0; i < summary->functions.len; i++)
        if (by_function[i].count >= SPREAD_CALLERS &&
            by_function[i].largest <= functions[i].cost.total / SPREAD_PARTS &&
            (best == FSVG_NONE || functions[i].cost.total >= functions[best].cost.total))
            best = i;
    if (best == FSVG_NONE)
        return FSVG_OK;
    const char *name;
    FSVG_TRY(fsvg_brief_name(inquiry, best, &name));
    return fsvg_add_finding(
        inquiry, (fsvg_finding){.kind = FSVG_FINDING_SPREAD, .function = best, .name = name},
        functions[best].cost.total, "%s costs %s, spread over %u callers, none above %s%%.", name,
        fsvg_share_text(summary, functions[best].cost.total).text, by_function[best].count,
        fsvg_percent_text(by_function[best].largest, summary->tree.total[FSVG_ROOT], 1).text);
}

fsvg_status fsvg_detect_costs(const fsvg_inquiry *inquiry)
{
    library_runs runs;
    library_leaves leaves = {0};
    bool found;
    FSVG_TRY(detect_hottest(inquiry));
    FSVG_TRY(find_library_runs(inquiry, &runs));
    FSVG_TRY(list_library_leaves(inquiry, &runs, &leaves));
    FSVG_TRY(detect_caller(inquiry, &leaves, true, &found));
    if (!found)
        FSVG_TRY(detect_caller(inquiry, &leaves, false, &found));
    FSVG_TRY(detect_spread(inquiry, &runs));
    return detect_package(inquiry, &leaves);
}
