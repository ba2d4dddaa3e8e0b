#include "render/size/sentences.h"

#include "base/utf8.h"
#include "render/size/words.h"

#include <stdlib.h>

enum {
    MOST_SUBJECTS = 3,  /* that a sentence names */
    LONGEST_NAME = 160, /* bytes */
    SAME_REST = 100,    /* bytes by which routes may differ and still share a sentence */
};

static fsvg_short_text grouped(int64_t number)
{
    return fsvg_decimal_grouped((fsvg_decimal){number, 0});
}

static void tell_name(const fsvg_size_view *view, fsvg_str name, const char *link)
{
    fsvg_document_phrase(view->document, (fsvg_phrase){name, true, FSVG_TONE_PLAIN, link});
}

/* A C++ template's name can fill a screen. The tables have it whole. */
static void tell_source(const fsvg_size_view *view, fsvg_str path)
{
    fsvg_str name = fsvg_short_source_name(path);
    tell_name(view, fsvg_utf8_head(name, LONGEST_NAME), NULL);
    if (name.len > LONGEST_NAME)
        fsvg_document_append(view->document, "…");
}

static void tell_change(const fsvg_size_view *view, int64_t change)
{
    fsvg_short_text text = fsvg_size_change_text(view->summary, change);
    fsvg_document_phrase(view->document, (fsvg_phrase){.text = fsvg_str_of(text.text),
                                                       .tone = fsvg_tone_of_change(change)});
}

void fsvg_tell_verdict(const fsvg_size_view *view)
{
    const fsvg_size_gates *gates = &view->report->gates;
    fsvg_short_text budgets = fsvg_count_text(gates->budgets, "budget");
    if (gates->failed_budgets == gates->budgets)
        fsvg_document_append(view->document, "failed %s", budgets.text);
    else if (gates->failed_budgets > 0)
        fsvg_document_append(view->document, "failed %zu of %s", gates->failed_budgets,
                             budgets.text);
    else
        fsvg_document_append(view->document, "passed %s", budgets.text);
}

fsvg_status fsvg_tell_total(const fsvg_size_view *view)
{
    const fsvg_size_summary *summary = view->summary;
    fsvg_str total;
    FSVG_TRY(fsvg_describe_total(summary, view->document->arena, &total));
    fsvg_document_print(view->document, FSVG_BLOCK_PARAGRAPH, "%s.", total.ptr);
    if (summary->lazy.len > 0)
        fsvg_document_append(view->document, " With %s, all is %s.",
                             fsvg_count_text(summary->lazy.len, "lazy file").text,
                             fsvg_sizes_text(summary, &summary->all).text);
    return FSVG_OK;
}

static void tell_growth_of(const fsvg_size_view *view, fsvg_scope scope, const char *meaning)
{
    const fsvg_size_change *change = &view->comparison->in[scope].items[0];
    fsvg_size_metric metric = scope == FSVG_SCOPE_ASSETS ? FSVG_SIZE_RAW : view->comparison->metric;
    int64_t before = change->before.in[metric], after = change->after.in[metric];
    fsvg_document_append(view->document, "%s%s ", fsvg_scope_name(scope), meaning);
    tell_change(view, after - before);
    fsvg_document_append(view->document, " %s (%s), to %s", fsvg_size_metric_name(metric),
                         fsvg_growth_text(before, after).text,
                         fsvg_size_text(view->summary, after).text);
}

void fsvg_tell_growth(const fsvg_size_view *view)
{
    const fsvg_size_comparison *comparison = view->comparison;
    bool is_site = comparison->before->routes.len + view->summary->routes.len > 0;
    if (!comparison->has_baseline)
        return;
    fsvg_document_add(view->document, FSVG_BLOCK_PARAGRAPH, FSVG_STR("Since the baseline: "));
    if (comparison->is_comparable[FSVG_SCOPE_TOTAL])
        tell_growth_of(view, FSVG_SCOPE_TOTAL, is_site ? " at start" : "");
    else
        fsvg_document_append(view->document, "total and some routes not compared");
    if (is_site) {
        fsvg_document_append(view->document, "; ");
        tell_growth_of(view, FSVG_SCOPE_ALL, " code");
    }
    if (fsvg_is_change(comparison, &comparison->in[FSVG_SCOPE_ASSETS].items[0])) {
        fsvg_document_append(view->document, "; ");
        tell_growth_of(view, FSVG_SCOPE_ASSETS, "");
    }
    fsvg_document_append(view->document, ".");
}

void fsvg_tell_left_out(const fsvg_size_view *view)
{
    const fsvg_size_summary *summary = view->summary;
    const fsvg_left_out *left_out = &summary->bundle->left_out;
    if (!left_out->is_known)
        return;
    fsvg_document_print(view->document, FSVG_BLOCK_CAPTION, "Left out: %s of the folder, in %s",
                        fsvg_size_text(summary, left_out->raw).text,
                        fsvg_count_text((size_t)left_out->files, "file").text);
    if (left_out->server_raw > 0)
        fsvg_document_append(view->document, ", of which %s is the server's",
                             fsvg_size_text(summary, left_out->server_raw).text);
    fsvg_document_append(view->document, ".");
    if (summary->assets.len > 0)
        fsvg_document_append(view->document, " Listed apart: %s, in %s.",
                             fsvg_size_text(summary, summary->asset_bytes).text,
                             fsvg_count_text(summary->assets.len, "asset").text);
}

void fsvg_tell_notes(const fsvg_size_view *view, size_t most)
{
    const fsvg_strs *notes = &view->summary->bundle->notes.texts;
    for (size_t i = 0; i < FSVG_MIN(notes->len, most); i++)
        fsvg_document_add(view->document,
                          view->notation == FSVG_HTML ? FSVG_BLOCK_NOTE : FSVG_BLOCK_ITEM,
                          notes->items[i]);
    if (notes->len > most)
        fsvg_document_print(view->document, FSVG_BLOCK_CAPTION, "Not shown: %s.",
                            fsvg_count_text(notes->len - most, "more warning").text);
}

static fsvg_short_text amount_text(const fsvg_size_view *view, int64_t bytes, bool is_change)
{
    return is_change ? fsvg_size_change_text(view->summary, bytes)
                     : fsvg_size_text(view->summary, bytes);
}

static void tell_cause(const fsvg_size_view *view, const fsvg_size_cause *cause, bool is_change)
{
    fsvg_document *document = view->document;
    bool is_package = cause->kind == FSVG_CAUSE_PACKAGE;
    if (cause->kind == FSVG_CAUSE_UNMAPPED)
        fsvg_document_append(document, "unmapped bytes of ");
    if (cause->kind == FSVG_CAUSE_SOURCE)
        tell_source(view, cause->name);
    else
        tell_name(view, cause->name,
                  fsvg_id_among(is_package ? view->package_ids : view->module_ids, cause->is));
    fsvg_document_append(document, " (%s", amount_text(view, cause->change, is_change).text);
    if (cause->mostly.len > 0) {
        fsvg_document_append(document, ", mostly ");
        tell_source(view, cause->mostly);
    }
    fsvg_document_append(document, "%s%s", cause->move ? ", " : "", fsvg_move_name(cause->move));
    /* Or a large file would seem to be small. */
    if (cause->only_moved > llabs(cause->change) / 10)
        fsvg_document_append(document, "; another %s of it only moved",
                             fsvg_size_text(view->summary, cause->only_moved).text);
    fsvg_document_append(document, ")");
}

/* Files that it now loads, files that it no longer loads, and all else have a clause each. */
static fsvg_size_cause_kind clause_of(const fsvg_size_causes *causes, size_t index)
{
    return index < causes->len ? FSVG_MIN(causes->items[index].kind, FSVG_CAUSE_PACKAGE)
                               : FSVG_CAUSE_PACKAGE;
}

void fsvg_tell_causes(const fsvg_size_view *view, const fsvg_size_causes *causes, bool is_change)
{
    static const char *const verbs[] = {"now loads ", "no longer loads ", ""};
    size_t count = causes->len + (causes->rest != 0 || causes->len == 0);
    for (size_t i = 0; i < count; i++) {
        fsvg_size_cause_kind clause = clause_of(causes, i);
        bool is_last = i + 1 == count || clause_of(causes, i + 1) != clause;
        if (i == 0 || clause_of(causes, i - 1) != clause)
            fsvg_document_append(view->document, "%s%s", i > 0 ? "; " : "", verbs[clause]);
        else
            fsvg_document_append(view->document, "%s", is_last ? " and " : ", ");
        if (i < causes->len) {
            tell_cause(view, &causes->items[i], is_change);
            continue;
        }
        fsvg_short_text smaller =
            fsvg_count_text(causes->smaller, is_change ? "smaller change" : "smaller part");
        fsvg_document_append(view->document, "%s (%s)",
                             causes->smaller > 0 ? smaller.text : "compression",
                             amount_text(view, causes->rest, is_change).text);
    }
}

static bool has_story(const fsvg_size_view *view, const fsvg_size_change *change)
{
    return fsvg_is_change(view->comparison, change) && !fsvg_is_slight(view->comparison, change);
}

static void tell_excess(const fsvg_size_view *view, const fsvg_size_gate *gate)
{
    const fsvg_size_summary *summary = view->summary;
    fsvg_size_metric metric =
        gate->subject->scope == FSVG_SCOPE_ASSETS ? FSVG_SIZE_RAW : summary->metric;
    bool is_section = gate->subject->scope == FSVG_SCOPE_SECTION;
    tell_name(view, gate->name, fsvg_id_of_change(view, gate->subject));
    fsvg_document_append(
        view->document, " is %s%s%s, ",
        fsvg_count_text((size_t)gate->actual, summary->has_no_unit ? "unit" : "byte").text,
        is_section ? "" : " ", is_section ? "" : fsvg_size_metric_name(metric));
    if (gate->budget->is_ban)
        fsvg_document_append(view->document, "in spite of ");
    else
        fsvg_document_append(view->document, "%s over the %s that ",
                             grouped(gate->actual - gate->limit).text, grouped(gate->limit).text);
    tell_name(view, gate->budget->rule, NULL);
    fsvg_document_append(view->document, "%s", gate->budget->is_ban ? "" : " allows");
}

/* What has to go is found by where it is and what imports it. */
static fsvg_status tell_whereabouts(const fsvg_size_view *view, uint32_t package)
{
    fsvg_ids modules = view->summary->packages.items[package].modules;
    fsvg_str importer = fsvg_importer_of_package(view->summary, package);
    fsvg_document_append(view->document, "; it is in ");
    tell_name(view, view->summary->bundle->modules.items[modules.items[0]].name,
              fsvg_id_among(view->module_ids, modules.items[0]));
    if (modules.len > 1)
        fsvg_document_append(view->document, " and %s",
                             fsvg_count_text(modules.len - 1, "more file").text);
    if (importer.len > 0) {
        fsvg_document_append(view->document, ", imported by ");
        tell_name(view, fsvg_short_source_name(importer), NULL);
    }
    return view->document->status;
}

fsvg_status fsvg_tell_breach(const fsvg_size_view *view, const fsvg_size_gate *gate)
{
    const fsvg_size_change *subject = gate->subject;
    tell_excess(view, gate);
    if (gate->budget->is_ban)
        return tell_whereabouts(view, subject->is);
    int64_t growth = fsvg_growth_of(view->comparison, subject);
    bool grew = growth > 0 && fsvg_is_change(view->comparison, subject) &&
                (gate->budget->is_growth || has_story(view, subject));
    fsvg_size_causes causes;
    FSVG_TRY(fsvg_explain_size(view->report->explainer, subject, !grew, &causes));
    /* What is in a section is not known by file, nor in a metric that leaves the section out. */
    bool is_explained = causes.len > 0 || (grew && subject->scope != FSVG_SCOPE_SECTION);
    if (grew)
        fsvg_document_append(view->document, "; it grew by %s%s",
                             fsvg_size_text(view->summary, growth).text, is_explained ? ": " : "");
    else if (is_explained)
        fsvg_document_append(view->document, "; largest: ");
    if (is_explained)
        fsvg_tell_causes(view, &causes, grew);
    return view->document->status;
}

static bool is_told(const fsvg_size_stories *stories, size_t end, const fsvg_size_change *subject)
{
    for (size_t i = 0; i < FSVG_MIN(end, stories->len); i++)
        for (size_t j = 0; j < stories->items[i].subjects.len; j++)
            if (stories->items[i].subjects.items[j] == subject)
                return true;
    return false;
}

fsvg_status fsvg_tell_breaches(const fsvg_size_view *view, size_t most,
                               const fsvg_size_stories *stories, size_t end)
{
    const fsvg_size_gates *gates = &view->report->gates;
    for (size_t i = 0; i < FSVG_MIN(gates->breaches, most); i++) {
        const fsvg_size_gate *gate = &gates->items[i];
        fsvg_document_add(view->document, FSVG_BLOCK_ITEM, FSVG_STR(""));
        fsvg_document_phrase(view->document, (fsvg_phrase){.text = FSVG_STR("Over budget:"),
                                                           .tone = FSVG_TONE_WORSE});
        fsvg_document_append(view->document, " ");
        if (is_told(stories, end, gate->subject))
            tell_excess(view, gate);
        else
            FSVG_TRY(fsvg_tell_breach(view, gate));
        fsvg_document_append(view->document, ".");
    }
    if (gates->breaches > most)
        fsvg_document_print(view->document, FSVG_BLOCK_ITEM, "Over budget: %s more.",
                            grouped((int64_t)(gates->breaches - most)).text);
    return view->document->status;
}

typedef struct finder {
    const fsvg_size_view *view;
    fsvg_size_stories *stories;
    fsvg_intern plots; /* by story */
    fsvg_output plot;
} finder;

static fsvg_status add_story(finder *f, const fsvg_size_change *change)
{
    fsvg_arena *arena = f->view->document->arena;
    fsvg_size_story story = {0};
    fsvg_str plot;
    uint32_t id;
    FSVG_TRY(fsvg_explain_size(f->view->report->explainer, change, false, &story.causes));
    f->plot.pending.len = 0;
    fsvg_put_format(&f->plot, "%d %d %lld", change->scope, fsvg_move_of(change),
                    (long long)(story.causes.rest / SAME_REST));
    for (size_t i = 0; i < story.causes.len; i++) {
        const fsvg_size_cause *cause = &story.causes.items[i];
        fsvg_put_format(&f->plot, " %d %lld %zu ", cause->kind, (long long)cause->change,
                        cause->name.len);
        fsvg_put_str(&f->plot, cause->name);
    }
    FSVG_TRY(fsvg_output_text(&f->plot, &plot));
    FSVG_TRY(fsvg_intern_add(arena, &f->plots, plot, &id));
    if (id == f->stories->len)
        FSVG_TRY(FSVG_PUSH(arena, *f->stories, story));
    return FSVG_PUSH(arena, f->stories->items[id].subjects, change);
}

static fsvg_status add_stories(finder *f, fsvg_scope scope, size_t *slight)
{
    const fsvg_size_changes *changes = &f->view->comparison->in[scope];
    for (size_t i = 0; i < changes->len; i++) {
        if (has_story(f->view, &changes->items[i]))
            FSVG_TRY(add_story(f, &changes->items[i]));
        else if (slight)
            *slight += fsvg_is_change(f->view->comparison, &changes->items[i]);
    }
    return FSVG_OK;
}

fsvg_status fsvg_find_size_stories(const fsvg_size_view *view, fsvg_size_stories *stories)
{
    const fsvg_size_comparison *comparison = view->comparison;
    finder f = {view, stories, .plot = fsvg_output_to_memory(view->document->arena)};
    *stories = (fsvg_size_stories){0};
    if (comparison->in[FSVG_SCOPE_ROUTE].len == 0)
        return add_stories(&f, FSVG_SCOPE_TOTAL, NULL);
    FSVG_TRY(add_stories(&f, FSVG_SCOPE_ROUTE, &stories->slight_routes));
    size_t of_routes = stories->len;
    FSVG_TRY(add_stories(&f, FSVG_SCOPE_LAZY, &stories->slight_entries));
    /* Lazy code that no entry accounts for. */
    int64_t lazy_growth = fsvg_growth_of(comparison, &comparison->in[FSVG_SCOPE_ALL].items[0]) -
                          fsvg_growth_of(comparison, &comparison->in[FSVG_SCOPE_TOTAL].items[0]);
    if (!comparison->is_comparable[FSVG_SCOPE_TOTAL] ||
        (stories->len == of_routes && llabs(lazy_growth) >= SAME_REST))
        FSVG_TRY(add_stories(&f, FSVG_SCOPE_ALL, NULL));
    return add_stories(&f, FSVG_SCOPE_ASSETS, NULL);
}

static void tell_subjects(const fsvg_size_view *view, const fsvg_size_story *story)
{
    size_t count = story->subjects.len, named = FSVG_MIN(count, MOST_SUBJECTS);
    bool is_lazy = story->subjects.items[0]->scope == FSVG_SCOPE_LAZY;
    fsvg_document_add(view->document, FSVG_BLOCK_ITEM, fsvg_str_of(is_lazy ? "Lazy " : ""));
    for (size_t i = 0; i < named; i++) {
        const fsvg_size_change *subject = story->subjects.items[i];
        fsvg_document_append(view->document, "%s", i == 0 ? "" : i + 1 < count ? ", " : " and ");
        tell_name(view, subject->name, fsvg_id_of_change(view, subject));
    }
    if (count > named)
        fsvg_document_append(view->document, " and %s more",
                             grouped((int64_t)(count - named)).text);
}

static void tell_story(const fsvg_size_view *view, const fsvg_size_story *story)
{
    const fsvg_size_change *first = story->subjects.items[0];
    const fsvg_size_change *last = story->subjects.items[story->subjects.len - 1];
    int64_t before = first->before.in[view->comparison->metric];
    int64_t after = first->after.in[view->comparison->metric];
    fsvg_move move = fsvg_move_of(first);
    fsvg_short_text from = fsvg_size_text(view->summary, before);
    fsvg_short_text to = fsvg_size_text(view->summary, after);
    tell_subjects(view, story);
    fsvg_document_append(view->document, " %s",
                         fsvg_growth_of(view->comparison, last) != after - before ? "about " : "");
    tell_change(view, after - before);
    fsvg_document_append(view->document, "%s", first != last ? " each" : "");
    if (move != FSVG_MOVE_NONE)
        fsvg_document_append(view->document, " (%s)", fsvg_move_name(move));
    else if (first == last && before > 0 && strcmp(from.text, to.text) != 0)
        fsvg_document_append(view->document, ", from %s to %s", from.text, to.text);
    if (story->causes.len > 0 || story->causes.rest != 0) {
        fsvg_document_append(view->document, ": ");
        fsvg_tell_causes(view, &story->causes, true);
    }
    fsvg_document_append(view->document, ".");
}

void fsvg_tell_stories(const fsvg_size_view *view, const fsvg_size_stories *stories, size_t first,
                       size_t end)
{
    for (size_t i = first; i < FSVG_MIN(end, stories->len); i++)
        tell_story(view, &stories->items[i]);
}

void fsvg_tell_untold(const fsvg_size_view *view, const fsvg_size_stories *stories, size_t end)
{
    size_t untold = 0, routes = stories->slight_routes, entries = stories->slight_entries;
    for (size_t i = end; i < stories->len; i++)
        untold += stories->items[i].subjects.len;
    if (untold > 0)
        fsvg_document_print(view->document, FSVG_BLOCK_CAPTION, "Not shown: %s. --top lists more.",
                            fsvg_count_text(untold, "more change").text);
    if (routes + entries == 0)
        return;
    fsvg_document_print(view->document, FSVG_BLOCK_CAPTION, "%s%s",
                        routes > 0 ? fsvg_count_text(routes, "route").text : "",
                        routes > 0 && entries > 0 ? " and " : "");
    if (entries > 0)
        fsvg_document_append(view->document, "%s lazy %s", grouped((int64_t)entries).text,
                             entries == 1 ? "entry" : "entries");
    fsvg_document_append(view->document, " changed by a few bytes.");
}
