/* A size report as JSON, which read/size/json.c reads back. */
#include "render/size/report.h"

#include "analyze/size/largest.h"
#include "analyze/size/packages.h"
#include "render/json.h"
#include "render/size/sentences.h"

#include <math.h>
#include <stdio.h>

enum {
    USUAL_LARGEST = 50,
    LONGEST_CHAIN = 100, /* so that a long line of imports does not take its square */
};

typedef struct writer {
    fsvg_json_writer json;
    const fsvg_size_report *report;
    const fsvg_size_summary *summary;
    const fsvg_bundle *bundle;
} writer;

static size_t listed(const writer *w, size_t count)
{
    return w->report->top > 0 ? FSVG_MIN(count, w->report->top) : count;
}

static void emit_sizes(writer *w, const bool has[FSVG_SIZE_METRICS], const fsvg_sizes *size)
{
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        if (has[metric])
            fsvg_emit_int(&w->json, fsvg_size_metric_name(metric), size->in[metric]);
}

static void begin_item(writer *w, fsvg_str name, const bool *has, const fsvg_sizes *size)
{
    fsvg_emit_object(&w->json, NULL);
    fsvg_emit_string(&w->json, "name", name);
    emit_sizes(w, has, size);
}

static void emit_module_names(writer *w, const char *key, fsvg_ids modules)
{
    fsvg_emit_array(&w->json, key);
    for (size_t i = 0; i < modules.len; i++)
        fsvg_emit_string(&w->json, NULL, w->bundle->modules.items[modules.items[i]].name);
    fsvg_emit_array_end(&w->json);
}

static void emit_route_names(writer *w, fsvg_ids routes)
{
    fsvg_emit_array(&w->json, "routes");
    for (size_t i = 0; i < routes.len; i++)
        fsvg_emit_string(&w->json, NULL, w->bundle->routes.items[routes.items[i]].name);
    fsvg_emit_array_end(&w->json);
}

static void emit_sum(writer *w, const char *key, const fsvg_sizes *size, fsvg_ids modules)
{
    fsvg_emit_object(&w->json, key);
    emit_sizes(w, w->summary->has, size);
    fsvg_emit_int(&w->json, "modules", (int64_t)modules.len);
    fsvg_emit_object_end(&w->json);
}

static void emit_gaps(writer *w)
{
    const fsvg_left_out *left_out = &w->bundle->left_out;
    if (left_out->is_known) {
        fsvg_emit_object(&w->json, "left_out");
        fsvg_emit_int(&w->json, "raw", left_out->raw);
        fsvg_emit_int(&w->json, "files", left_out->files);
        if (left_out->server_raw > 0)
            fsvg_emit_int(&w->json, "server_raw", left_out->server_raw);
        fsvg_emit_object_end(&w->json);
    }
    if (w->bundle->missing.len == 0)
        return;
    fsvg_emit_array(&w->json, "missing");
    for (size_t i = 0; i < w->bundle->missing.len; i++) {
        fsvg_emit_object(&w->json, NULL);
        fsvg_emit_string(&w->json, "address", w->bundle->missing.items[i].address);
        fsvg_emit_string(&w->json, "from", w->bundle->missing.items[i].from);
        fsvg_emit_object_end(&w->json);
    }
    fsvg_emit_array_end(&w->json);
}

static void emit_entries(writer *w)
{
    fsvg_emit_array(&w->json, "lazy_entries");
    for (size_t i = 0; i < listed(w, w->summary->entries.len); i++) {
        const fsvg_route_summary *entry = &w->summary->entries.items[i];
        begin_item(w, entry->name, w->summary->has, &entry->size);
        emit_route_names(w, w->bundle->lazy_entries.items[entry->id].routes);
        emit_module_names(w, "modules", entry->modules);
        fsvg_emit_object_end(&w->json);
    }
    fsvg_emit_array_end(&w->json);
}

static void emit_assets(writer *w)
{
    fsvg_emit_array(&w->json, "assets");
    for (size_t i = 0; i < listed(w, w->summary->assets.len); i++) {
        const fsvg_asset *asset = &w->bundle->assets.items[w->summary->assets.items[i]];
        fsvg_emit_object(&w->json, NULL);
        fsvg_emit_string(&w->json, "name", asset->name);
        fsvg_emit_int(&w->json, "raw", asset->raw);
        emit_route_names(w, asset->routes);
        fsvg_emit_object_end(&w->json);
    }
    fsvg_emit_array_end(&w->json);
}

static void emit_routes(writer *w)
{
    /* Rounding the running total, not each share, keeps their sum exact. */
    double so_far = 0, given = 0;
    fsvg_emit_array(&w->json, "routes");
    for (size_t i = 0; i < listed(w, w->summary->routes.len); i++) {
        const fsvg_route_summary *route = &w->summary->routes.items[i];
        so_far += route->share;
        double due = round(so_far * 1e4) / 1e4;
        begin_item(w, route->name, w->summary->has, &route->size);
        fsvg_emit_number(&w->json, "share", due - given, 4);
        given = due;
        if (w->bundle->routes.items[route->id].is_upper_bound)
            fsvg_emit_bool(&w->json, "upper_bound", true);
        emit_module_names(w, "modules", route->modules);
        emit_module_names(w, "lazy", route->lazy);
        fsvg_emit_object_end(&w->json);
    }
    fsvg_emit_array_end(&w->json);
}

static void begin_source(writer *w, const fsvg_module *module, const fsvg_source *source)
{
    fsvg_str package = fsvg_package_of(w->bundle, source).name;
    begin_item(w, source->name, module->has, &source->size);
    if (package.len > 0)
        fsvg_emit_string(&w->json, "package", package);
    if (source->is_file)
        fsvg_emit_bool(&w->json, "file", true);
    if (source->saved_if_removed > 0)
        fsvg_emit_int(&w->json, "saved_if_removed", source->saved_if_removed);
    const fsvg_provenance *provenance = source->provenance;
    if (!provenance || !provenance->importer)
        return;
    const fsvg_importer *link = provenance->importer;
    fsvg_emit_array(&w->json, "imported_by");
    for (size_t i = 0; link && i < LONGEST_CHAIN; i++, link = link->next)
        fsvg_emit_string(&w->json, NULL, link->name);
    fsvg_emit_array_end(&w->json);
    if (provenance->route.len > 0)
        fsvg_emit_string(&w->json, "imported_for", provenance->route);
    if (provenance->is_by_chunks)
        fsvg_emit_bool(&w->json, "chunks_only", true);
}

/* What --top leaves out is still counted, so that sources always add up. */
static void emit_others(writer *w, const fsvg_module *module, const uint32_t *next, uint32_t first)
{
    fsvg_sizes size = {0};
    size_t count = 0;
    char name[64];
    for (uint32_t i = first; i != FSVG_NONE; i = next[i], count++)
        fsvg_sizes_add(&size, &module->sources.items[i].size);
    (void)snprintf(name, sizeof name, "[%zu other%s]", count, count == 1 ? "" : "s");
    begin_item(w, fsvg_str_of(name), module->has, &size);
    fsvg_emit_object_end(&w->json);
}

static fsvg_status emit_sources(writer *w, const fsvg_module *module, fsvg_arena *arena)
{
    fsvg_source_order order;
    uint32_t *place; /* among its siblings */
    FSVG_TRY(fsvg_order_sources(module, w->summary->metric, arena, &order));
    FSVG_TRY(FSVG_ALLOC(arena, place, module->sources.len));
    fsvg_emit_array(&w->json, "sources");
    for (uint32_t at = order.first, parent = FSVG_NONE; at != FSVG_NONE || parent != FSVG_NONE;) {
        if (at == FSVG_NONE) {
            fsvg_emit_array_end(&w->json);
            fsvg_emit_object_end(&w->json);
            at = order.next[parent];
            parent = module->sources.items[parent].parent;
        } else if (place[at] >= listed(w, SIZE_MAX)) {
            emit_others(w, module, order.next, at);
            at = FSVG_NONE;
        } else {
            begin_source(w, module, &module->sources.items[at]);
            if (order.next[at] != FSVG_NONE)
                place[order.next[at]] = place[at] + 1;
            if (order.first_child[at] == FSVG_NONE) {
                fsvg_emit_object_end(&w->json);
                at = order.next[at];
            } else {
                fsvg_emit_array(&w->json, "children");
                parent = at;
                at = order.first_child[at];
            }
        }
    }
    fsvg_emit_array_end(&w->json);
    return FSVG_OK;
}

static void emit_division(writer *w, const fsvg_module *module)
{
    if (module->division != FSVG_BY_PATH)
        fsvg_emit_text(&w->json, "by", fsvg_division_names[module->division]);
    if (module->is_stripped)
        fsvg_emit_bool(&w->json, "stripped", true);
    if (module->section_sizes.len == 0)
        return;
    fsvg_emit_array(&w->json, "sections");
    for (size_t i = 0; i < module->section_sizes.len; i++) {
        fsvg_emit_object(&w->json, NULL);
        fsvg_emit_string(&w->json, "name", module->section_names.texts.items[i]);
        fsvg_emit_int(&w->json, "size", module->section_sizes.items[i]);
        fsvg_emit_object_end(&w->json);
    }
    fsvg_emit_array_end(&w->json);
}

static fsvg_status emit_largest(writer *w)
{
    fsvg_arena arena = {0};
    fsvg_singles largest;
    fsvg_status status = fsvg_find_largest(
        w->summary, w->report->top > 0 ? w->report->top : USUAL_LARGEST, &arena, &largest);
    if (status == FSVG_OK && largest.len > 0) {
        fsvg_emit_array(&w->json, "largest");
        for (const fsvg_single *single = largest.items; single < largest.items + largest.len;
             single++) {
            begin_item(w, single->name, w->summary->has, single->size);
            if (single->place.len > 0)
                fsvg_emit_string(&w->json, "in", single->place);
            fsvg_emit_object_end(&w->json);
        }
        fsvg_emit_array_end(&w->json);
    }
    fsvg_arena_free(&arena);
    return status;
}

static fsvg_status emit_modules(writer *w, const char *key, fsvg_ids modules)
{
    fsvg_emit_array(&w->json, key);
    for (size_t i = 0; i < listed(w, modules.len); i++) {
        const fsvg_module *module = &w->bundle->modules.items[modules.items[i]];
        begin_item(w, module->name, module->has, &module->size);
        if (module->use == FSVG_USE_UNTRACED)
            fsvg_emit_bool(&w->json, "untraced", true);
        if (module->is_widely_lazy)
            fsvg_emit_bool(&w->json, "many_routes", true);
        emit_route_names(w, module->routes);
        emit_division(w, module);
        fsvg_arena arena = {0};
        fsvg_status status = emit_sources(w, module, &arena);
        fsvg_arena_free(&arena);
        FSVG_TRY(status);
        fsvg_emit_object_end(&w->json);
    }
    fsvg_emit_array_end(&w->json);
    return FSVG_OK;
}

static void end_with_waste(writer *w, const fsvg_sizes *wasted)
{
    fsvg_emit_int(&w->json, "wasted", wasted->in[w->summary->transfer]);
    fsvg_emit_object_end(&w->json);
}

static void emit_duplicates(writer *w)
{
    const fsvg_size_summary *summary = w->summary;
    fsvg_emit_array(&w->json, "duplicates");
    for (size_t i = 0; i < listed(w, summary->twins.len); i++) {
        const fsvg_copies *twins = &summary->twins.items[i];
        fsvg_emit_object(&w->json, NULL);
        emit_module_names(w, "names", twins->modules);
        emit_sizes(w, summary->has, &w->bundle->modules.items[twins->modules.items[0]].size);
        end_with_waste(w, &twins->wasted);
    }
    fsvg_emit_array_end(&w->json);
    fsvg_emit_array(&w->json, "repeated_sources");
    for (size_t i = 0; i < listed(w, summary->repeats.len); i++) {
        const fsvg_copies *repeat = &summary->repeats.items[i];
        begin_item(w, repeat->name, summary->has, &repeat->size);
        emit_module_names(w, "modules", repeat->modules);
        end_with_waste(w, &repeat->wasted);
    }
    fsvg_emit_array_end(&w->json);
}

static void emit_packages(writer *w)
{
    fsvg_emit_array(&w->json, "packages");
    for (size_t i = 0; i < listed(w, w->summary->packages.len); i++) {
        const fsvg_package_summary *package = &w->summary->packages.items[i];
        begin_item(w, package->name, w->summary->has, &package->size);
        fsvg_emit_array(&w->json, "copies");
        for (size_t j = 0; j < package->copies.len; j++) {
            fsvg_emit_object(&w->json, NULL);
            fsvg_emit_string(&w->json, "path", package->copies.items[j].folder);
            if (package->copies.items[j].version.len > 0)
                fsvg_emit_string(&w->json, "version", package->copies.items[j].version);
            fsvg_emit_object_end(&w->json);
        }
        fsvg_emit_array_end(&w->json);
        end_with_waste(w, &package->wasted);
    }
    fsvg_emit_array_end(&w->json);
}

static void emit_move(writer *w, fsvg_move move)
{
    if (move != FSVG_MOVE_NONE)
        fsvg_emit_text(&w->json, "move", fsvg_move_name(move));
}

static void begin_cause(writer *w, const char *kind, int64_t change)
{
    fsvg_emit_object(&w->json, NULL);
    fsvg_emit_text(&w->json, "kind", kind);
    fsvg_emit_int(&w->json, "change", change);
}

static fsvg_status emit_causes(writer *w, const fsvg_size_change *change, fsvg_arena *arena)
{
    static const char *const kinds[FSVG_CAUSE_KINDS] = {"loads",  "drops", "package",
                                                        "source", "file",  "unmapped"};
    fsvg_document document = {.arena = arena};
    fsvg_size_view view = fsvg_view_sizes(w->report, &document, FSVG_TEXT, 0, 0);
    fsvg_size_causes causes;
    fsvg_str text;
    FSVG_TRY(fsvg_explain_size(w->report->explainer, change, false, &causes));
    fsvg_document_add(&document, FSVG_BLOCK_PARAGRAPH, FSVG_STR(""));
    fsvg_tell_causes(&view, &causes, true);
    FSVG_TRY(fsvg_document_last_text(&document, &text));
    fsvg_emit_string(&w->json, "why", text);
    fsvg_emit_array(&w->json, "causes");
    for (size_t i = 0; i < causes.len; i++) {
        const fsvg_size_cause *cause = &causes.items[i];
        begin_cause(w, kinds[cause->kind], cause->change);
        fsvg_emit_string(&w->json, "name", cause->name);
        if (cause->mostly.len > 0)
            fsvg_emit_string(&w->json, "mostly", cause->mostly);
        emit_move(w, cause->move);
        fsvg_emit_object_end(&w->json);
    }
    if (causes.rest != 0) {
        begin_cause(w, "rest", causes.rest);
        fsvg_emit_object_end(&w->json);
    }
    fsvg_emit_array_end(&w->json);
    return FSVG_OK;
}

static fsvg_status emit_change(writer *w, const fsvg_size_change *change)
{
    static const bool only_raw[FSVG_SIZE_METRICS] = {true};
    const fsvg_size_comparison *comparison = &w->report->comparison;
    bool has_one_size = fsvg_has_one_size(change->scope);
    fsvg_emit_object(&w->json, NULL);
    fsvg_emit_text(&w->json, "scope", fsvg_scope_name(change->scope));
    fsvg_emit_string(&w->json, "name", change->name);
    fsvg_emit_object(&w->json, "before");
    emit_sizes(w, has_one_size ? only_raw : comparison->before->has, &change->before);
    fsvg_emit_object_end(&w->json);
    fsvg_emit_object(&w->json, "after");
    emit_sizes(w, has_one_size ? only_raw : comparison->after->has, &change->after);
    fsvg_emit_object_end(&w->json);
    emit_move(w, fsvg_move_of(change));
    fsvg_arena arena = {0};
    fsvg_status status =
        change->scope <= FSVG_SCOPE_LAZY ? emit_causes(w, change, &arena) : FSVG_OK;
    fsvg_arena_free(&arena);
    fsvg_emit_object_end(&w->json);
    return status;
}

static fsvg_status emit_changes(writer *w)
{
    const fsvg_size_comparison *comparison = &w->report->comparison;
    fsvg_emit_array(&w->json, "changes");
    for (int scope = 0; scope < FSVG_SCOPES; scope++) {
        /* With no routes, all is the total. */
        bool is_repeat = scope == FSVG_SCOPE_ALL && comparison->in[FSVG_SCOPE_ROUTE].len == 0;
        size_t room = is_repeat ? 0 : listed(w, SIZE_MAX);
        for (size_t i = 0; i < comparison->in[scope].len && room > 0; i++) {
            if (!fsvg_is_change(comparison, &comparison->in[scope].items[i]))
                continue;
            room--;
            FSVG_TRY(emit_change(w, &comparison->in[scope].items[i]));
        }
    }
    fsvg_emit_array_end(&w->json);
    return FSVG_OK;
}

static void emit_gates(writer *w)
{
    fsvg_emit_array(&w->json, "gates");
    for (size_t i = 0; i < w->report->gates.len; i++) {
        const fsvg_size_gate *gate = &w->report->gates.items[i];
        fsvg_emit_object(&w->json, NULL);
        fsvg_emit_string(&w->json, "rule", gate->budget->rule);
        fsvg_emit_string(&w->json, "subject", gate->name);
        fsvg_emit_int(&w->json, "limit", gate->limit);
        fsvg_emit_int(&w->json, "actual", gate->actual);
        fsvg_emit_bool(&w->json, "passed", gate->has_passed);
        fsvg_emit_object_end(&w->json);
    }
    fsvg_emit_array_end(&w->json);
}

fsvg_status fsvg_write_size_json(const fsvg_size_report *report, fsvg_output *out)
{
    const fsvg_size_summary *summary = report->summary;
    writer w = {fsvg_emit_document(out, "size"), report, summary, summary->bundle};
    w.json.indented_levels = 4;
    if (summary->has_no_unit)
        fsvg_emit_text(&w.json, "unit", FSVG_SOME_UNIT);
    emit_sum(&w, "total", &summary->total, summary->loaded);
    emit_sum(&w, "all", &summary->all, summary->reachable);
    if (summary->debug_bytes > 0)
        fsvg_emit_int(&w.json, "raw_without_debug",
                      summary->total.in[FSVG_SIZE_RAW] - summary->debug_bytes);
    if (summary->packed_bytes > 0)
        fsvg_emit_int(&w.json, "packed", summary->packed_bytes);
    emit_gaps(&w);
    FSVG_TRY(emit_largest(&w));
    emit_routes(&w);
    if (!summary->bundle->lacks_lazy_entries)
        emit_entries(&w);
    emit_assets(&w);
    FSVG_TRY(emit_modules(&w, "modules", summary->loaded));
    FSVG_TRY(emit_modules(&w, "lazy", summary->lazy));
    FSVG_TRY(emit_modules(&w, "unused", summary->unused));
    emit_duplicates(&w);
    emit_packages(&w);
    if (report->comparison.has_baseline)
        FSVG_TRY(emit_changes(&w));
    if (report->gates.len > 0)
        emit_gates(&w);
    fsvg_emit_object_end(&w.json);
    return FSVG_OK;
}
