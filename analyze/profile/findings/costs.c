/* Where the weight goes. */
#include "analyze/profile/findings/detectors.h"

#include "model/quantity.h"

#include <stdio.h>

enum {
    HOTTEST_PERCENT = 5,
    CALLER_PERCENT = 10,
    PACKAGE_PERCENT = 33,
    PROGRAM_PERCENT = 80, /* a dependency this large is the program, which is no news */
    SPREAD_PERCENT = 8,
    SPREAD_CALLERS = 5,
    SPREAD_PARTS = 3, /* no one caller has more than one part in this many */
};

/* The run of library frames that ends a stack, by tree node. */
typedef struct library_runs {
    uint32_t *entry;      /* its first node; 0 where the node is in no such run */
    bool *has_dependency; /* and not only the runtime or the kernel */
} library_runs;

static fsvg_status find_library_runs(const fsvg_finder *finder, library_runs *runs)
{
    const fsvg_tree *tree = &finder->summary->tree;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, runs->entry, tree->count));
    FSVG_TRY(FSVG_ALLOC(finder->scratch, runs->has_dependency, tree->count));
    for (uint32_t node = 1; node < tree->count; node++) {
        fsvg_origin origin = fsvg_owner_at(finder->summary, node).origin;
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
    return fsvg_owner_at(summary, caller).origin == FSVG_ORIGIN_APPLICATION
               ? fsvg_function_at(summary, caller)
               : FSVG_NONE;
}

static bool is_work(const fsvg_summary *summary, uint32_t function)
{
    const fsvg_function *item = &summary->functions.items[function];
    return !fsvg_is_idle_function(summary, item) &&
           !fsvg_is_known(&fsvg_known_preemptions, item->name);
}

/* Files of one name are one row, whatever their folders. */
static fsvg_short_text places_text(const fsvg_summary *summary, uint32_t function)
{
    fsvg_short_text places = {""};
    size_t count = 0;
    for (size_t node = 1; node < summary->tree.count; node++)
        count += fsvg_function_at(summary, node) == function && summary->tree.self[node] > 0;
    if (count > 1)
        snprintf(places.text, sizeof places.text, " in %zu places", count);
    return places;
}

fsvg_status fsvg_detect_hottest(const fsvg_finder *finder)
{
    const fsvg_summary *summary = finder->summary;
    const fsvg_wording *wording = fsvg_wording_of(summary);
    const fsvg_function *functions = summary->functions.items;
    for (uint32_t i = 0; i < summary->functions.len; i++) {
        if (!fsvg_reaches(summary, functions[i].cost.self, HOTTEST_PERCENT))
            break;
        if (wording->has_calls &&
            (!is_work(summary, i) || fsvg_is_unnamed_function(summary, &functions[i])))
            continue;
        const char *name, *proviso = "";
        if (i > 0 && !wording->can_idle)
            proviso = " of those with a name";
        else if (i > 0)
            proviso = is_work(summary, 0) ? " that has a name" : " that is not waiting";
        FSVG_TRY(fsvg_brief_name(finder, i, &name));
        return fsvg_add_finding(
            finder, (fsvg_finding){.kind = FSVG_FINDING_HOTTEST, .function = i, .name = name},
            functions[i].cost.self, "%s %s%s, with %s%s.", name, wording->superlative, proviso,
            fsvg_share_text(summary, functions[i].cost.self).text,
            wording->has_calls ? " in its own code" : places_text(summary, i).text);
    }
    return FSVG_OK;
}

/* A stack that ends in library code which an application function called. */
typedef struct library_leaf {
    int64_t weight;
    uint32_t caller;
    uint32_t package; /* of the run's first frame */
    bool has_dependency, is_work;
} library_leaf;

typedef FSVG_VEC(library_leaf) library_leaves;

static fsvg_status list_library_leaves(const fsvg_finder *finder, const library_runs *runs,
                                       const bool *works, library_leaves *leaves)
{
    const fsvg_summary *summary = finder->summary;
    const fsvg_metric *metric = &summary->profile->metrics.items[summary->metric];
    for (size_t i = 0; i < metric->by_sample.len; i++) {
        uint32_t node = summary->profile->samples.items[i].stack;
        if (metric->by_sample.items[i] == 0 || runs->entry[node] == 0)
            continue;
        uint32_t function = fsvg_function_at(summary, node);
        library_leaf leaf = {metric->by_sample.items[i], caller_of_run(summary, runs, node),
                             fsvg_owner_at(summary, runs->entry[node]).package,
                             runs->has_dependency[node], function != FSVG_NONE && works[function]};
        if (leaf.caller != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(finder->scratch, *leaves, leaf));
    }
    return FSVG_OK;
}

/* A figure counts every stack, as the function's callees show it. One that is mostly waits is
 * passed over whole. */
static fsvg_status detect_caller(const fsvg_finder *finder, const library_leaves *leaves,
                                 bool dependencies_only, bool *found)
{
    const fsvg_summary *summary = finder->summary;
    size_t count = summary->functions.len + 1, package_count = summary->owners.packages.texts.len;
    int64_t *by_caller, *working, *by_package;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, by_caller, count));
    FSVG_TRY(FSVG_ALLOC(finder->scratch, working, count));
    FSVG_TRY(FSVG_ALLOC(finder->scratch, by_package, package_count));
    for (size_t i = 0; i < leaves->len; i++) {
        const library_leaf *leaf = &leaves->items[i];
        if (!leaf->has_dependency && dependencies_only)
            continue;
        by_caller[leaf->caller] += leaf->weight;
        working[leaf->caller] += leaf->is_work ? leaf->weight : 0;
    }
    int64_t most = by_caller[fsvg_heaviest(by_caller, count)];
    for (size_t i = 0; i < count; i++)
        by_caller[i] = working[i] > by_caller[i] / 2 ? by_caller[i] : 0;
    uint32_t caller = fsvg_heaviest(by_caller, count);
    int64_t weight = by_caller[caller];
    *found = fsvg_reaches(summary, weight, CALLER_PERCENT) &&
             !fsvg_is_unnamed_function(summary, &summary->functions.items[caller]);
    if (!*found)
        return FSVG_OK;
    for (size_t i = 0; i < leaves->len; i++) {
        const library_leaf *leaf = &leaves->items[i];
        if (leaf->caller == caller && (leaf->has_dependency || !dependencies_only))
            by_package[leaf->package] += leaf->weight;
    }
    uint32_t package = fsvg_heaviest(by_package, package_count);
    const char *name, *lead = by_package[package] > weight / 2 ? ", mostly " : ", above all ";
    FSVG_TRY(fsvg_brief_name(finder, caller, &name));
    return fsvg_add_finding(
        finder, (fsvg_finding){FSVG_FINDING_DEPENDENCY_CALLER, caller, package, .name = name},
        weight, "%s %s %s inside %s%s%.*s, more than any other application function%s%s.", name,
        fsvg_wording_of(summary)->verb, fsvg_share_text(summary, weight).text,
        dependencies_only ? "dependencies" : "libraries", package ? lead : "",
        FSVG_SPREAD(fsvg_package_name(&summary->owners, package)),
        weight < most ? " that is not waiting" : "",
        fsvg_total_clause(summary, caller, weight).text);
}

/* The self weight of a package's functions, as the table of packages has it. So a framework gets no
 * credit for the application code that runs inside it. */
static fsvg_status detect_package(const fsvg_finder *finder, const bool *works)
{
    const fsvg_summary *summary = finder->summary;
    const fsvg_function *functions = summary->functions.items;
    size_t count = summary->owners.packages.texts.len;
    int64_t *weights, *library_work;
    uint32_t *hottest;
    bool has_application = false;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, weights, count));
    FSVG_TRY(FSVG_ALLOC(finder->scratch, library_work, count));
    FSVG_TRY(FSVG_ALLOC(finder->scratch, hottest, count));
    for (uint32_t i = (uint32_t)summary->functions.len; i-- > 0;) {
        fsvg_owner owner = fsvg_function_owner(summary, &functions[i]);
        has_application |= owner.origin == FSVG_ORIGIN_APPLICATION;
        weights[owner.package] += functions[i].cost.self;
        hottest[owner.package] = i;
        if (owner.origin != FSVG_ORIGIN_APPLICATION && works[i])
            library_work[owner.package] += functions[i].cost.self;
    }
    library_work[0] = 0;
    uint32_t package = fsvg_heaviest(library_work, count);
    if (!has_application || !fsvg_reaches(summary, library_work[package], PACKAGE_PERCENT))
        return FSVG_OK;
    fsvg_origin origin = fsvg_function_owner(summary, &functions[hottest[package]]).origin;
    if (origin == FSVG_ORIGIN_DEPENDENCY &&
        fsvg_reaches(summary, weights[package], PROGRAM_PERCENT))
        return FSVG_OK;
    fsvg_finding finding = {FSVG_FINDING_PACKAGE, hottest[package], package,
                            .name = fsvg_package_name(&summary->owners, package).ptr};
    return fsvg_add_finding(finder, finding, weights[package], "One package, %s, takes %s.",
                            finding.name, fsvg_share_text(summary, weights[package]).text);
}

typedef struct callers {
    bool is_candidate;
    uint32_t count;
    int64_t largest;
    uint32_t last_caller, last_edge; /* most calls repeat the one before */
} callers;

/* A library function's caller is the application's function above it, if there is one. */
static fsvg_status count_callers(const fsvg_finder *finder, const library_runs *runs,
                                 callers *by_function)
{
    const fsvg_summary *summary = finder->summary;
    const fsvg_tree *tree = &summary->tree;
    fsvg_map edge_ids = {0};
    fsvg_int64s edges = {0};
    FSVG_TRY(FSVG_RESERVE(finder->scratch, edges, 1));
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t function = fsvg_function_at(summary, node);
        if (function == FSVG_NONE || !by_function[function].is_candidate ||
            summary->functions.is_nested[node] || tree->total[node] == 0)
            continue;
        uint32_t caller = runs->entry[node] ? caller_of_run(summary, runs, node) : FSVG_NONE;
        caller = caller == FSVG_NONE ? fsvg_function_at(summary, tree->parent[node]) : caller;
        callers *seen = &by_function[function];
        if (seen->count == 0 || seen->last_caller != caller) {
            seen->last_caller = caller;
            seen->last_edge = (uint32_t)edges.len;
            FSVG_TRY(fsvg_map_claim(finder->scratch, &edge_ids, fsvg_pair(function, caller),
                                    &seen->last_edge));
            seen->count += seen->last_edge == edges.len;
            FSVG_TRY(FSVG_EXTEND(finder->scratch, edges, (size_t)seen->last_edge + 1));
        }
        edges.items[seen->last_edge] += tree->total[node];
        seen->largest = FSVG_MAX(seen->largest, edges.items[seen->last_edge]);
    }
    return FSVG_OK;
}

static fsvg_status detect_spread(const fsvg_finder *finder, const library_runs *runs)
{
    const fsvg_summary *summary = finder->summary;
    const fsvg_function *functions = summary->functions.items;
    callers *by_function;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, by_function, summary->functions.len));
    for (uint32_t i = 0; i < summary->functions.len; i++)
        by_function[i].is_candidate =
            fsvg_reaches(summary, functions[i].cost.total, SPREAD_PERCENT) && is_work(summary, i) &&
            !fsvg_is_placeholder_name(functions[i].name);
    FSVG_TRY(count_callers(finder, runs, by_function));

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
    FSVG_TRY(fsvg_brief_name(finder, best, &name));
    return fsvg_add_finding(
        finder, (fsvg_finding){.kind = FSVG_FINDING_SPREAD, .function = best, .name = name},
        functions[best].cost.total, "%s costs %s, spread over %u callers, none above %s%%.", name,
        fsvg_share_text(summary, functions[best].cost.total).text, by_function[best].count,
        fsvg_percent_text(by_function[best].largest, summary->tree.total[FSVG_ROOT], 1).text);
}

fsvg_status fsvg_detect_costs(const fsvg_finder *finder)
{
    const fsvg_functions *functions = &finder->summary->functions;
    bool *works; /* by function, of those with self weight */
    FSVG_TRY(FSVG_ALLOC(finder->scratch, works, functions->len));
    for (uint32_t i = 0; i < functions->len && functions->items[i].cost.self > 0; i++)
        works[i] = is_work(finder->summary, i);

    library_runs runs;
    library_leaves leaves = {0};
    bool found;
    FSVG_TRY(find_library_runs(finder, &runs));
    FSVG_TRY(list_library_leaves(finder, &runs, works, &leaves));
    FSVG_TRY(detect_caller(finder, &leaves, true, &found));
    if (!found)
        FSVG_TRY(detect_caller(finder, &leaves, false, &found));
    FSVG_TRY(detect_spread(finder, &runs));
    return detect_package(finder, works);
}
