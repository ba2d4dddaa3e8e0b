/* The order and the sentences of an answer in text or Markdown. */
#include "render/answer.h"

#include "analyze/profile/neighbours.h"
#include "model/names/short.h"
#include "model/quantity.h"
#include "render/answer/tables.h"

enum {
    GATE_ITEMS = 10,
    FUNCTION_ROWS = 20,
    SHARE_ROWS = 10,
};

fsvg_status fsvg_describe_gate_check(const fsvg_gate_check *check, const fsvg_measure *measure,
                                     fsvg_arena *arena, fsvg_str *text)
{
    fsvg_str subject;
    FSVG_TRY(fsvg_shorten_name(check->subject, arena, &subject));
    return fsvg_arena_print(arena, text, "%s%s grew from %s to %s, by %s%% of the earlier total%s.",
                            check->is_total ? "The " : "", subject.ptr,
                            fsvg_measure_text(measure, check->before, false).text,
                            fsvg_measure_text(measure, check->after, true).text,
                            fsvg_fixed_text(check->percent, check->percent < 1 ? 4 : 1).text,
                            check->is_noise ? ", which is within sampling noise" : "");
}

fsvg_status fsvg_describe_gate_rule(const fsvg_gate *gate, fsvg_arena *arena, fsvg_str *text)
{
    FSVG_TRY(fsvg_arena_print(arena, text,
                              "Neither the total nor one function's self weight may grow by more "
                              "than %s%% of the earlier total.",
                              fsvg_decimal_text(gate->percent).text));
    if (!gate->is_sampled)
        return FSVG_OK;
    return fsvg_arena_print(arena, text,
                            "%s Growth within %d standard errors, %d x sqrt(samples before + "
                            "samples after), is sampling noise and passes.",
                            text->ptr, FSVG_NOISE_SIGMAS, FSVG_NOISE_SIGMAS);
}

static fsvg_status write_gate(const fsvg_answer *answer, fsvg_document *document)
{
    const fsvg_gate *gate = answer->gate;
    fsvg_str text, name;
    size_t count = 0, limit = FSVG_MAX(answer->top, GATE_ITEMS);
    fsvg_document_section(document, "gate", gate->passed ? "Gate passed" : "Gate failed");
    for (size_t i = 0; i < gate->checks.len; i++) {
        const fsvg_gate_check *check = &gate->checks.items[i];
        if ((check->passed && !check->is_noise) || (!check->is_total && count++ >= limit))
            continue;
        FSVG_TRY(fsvg_describe_gate_check(check, &answer->summary.measure, document->arena, &text));
        FSVG_TRY(fsvg_shorten_name(check->subject, document->arena, &name));
        fsvg_document_add(document, FSVG_BLOCK_ITEM, text);
        if (!check->is_total)
            fsvg_document_mark(document, name, NULL);
    }
    if (count > limit)
        fsvg_document_print(document, FSVG_BLOCK_ITEM, "And %zu more; --top %zu lists them all.",
                            count - limit, count);
    FSVG_TRY(fsvg_describe_gate_rule(gate, document->arena, &text));
    fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH, "%s", text.ptr);
    fsvg_document_end(document);
    return FSVG_OK;
}

static void write_totals(const fsvg_answer *answer, fsvg_document *document)
{
    const fsvg_summary *summary = &answer->summary;
    const fsvg_metric *metric = &summary->profile->metrics.items[summary->metric];
    const fsvg_measure *measure = &summary->measure;
    const char *lead = strcmp(metric->name, metric->unit) == 0 ? "Total" : metric->name;
    int64_t total = summary->tree.total[FSVG_ROOT];
    if (answer->title)
        fsvg_document_print(document, FSVG_BLOCK_HEADING, "%s", answer->title);
    if (!summary->profile->is_diff) {
        fsvg_document_print(document, FSVG_BLOCK_HEADING, "%s: %s", lead,
                            fsvg_measure_text(measure, total, true).text);
        return;
    }
    int64_t before = summary->tree.before_total[FSVG_ROOT];
    fsvg_document_print(document, FSVG_BLOCK_HEADING, "%s: %s before, %s after (%s, %s)", lead,
                        fsvg_measure_text(measure, before, true).text,
                        fsvg_measure_text(measure, total, false).text,
                        fsvg_measure_change(measure, total - before, false).text,
                        fsvg_percent_change(total - before, before).text);
}

/* A label that is the same on every sample says nothing, and nor do process ids that differ in
 * every run. */
static bool is_telling(const fsvg_label_shares *label, const fsvg_tree *tree)
{
    for (size_t i = 0; i < label->len; i++) {
        const fsvg_label_share *share = &label->items[i];
        bool is_all = share->weight == tree->total[FSVG_ROOT];
        if (tree->before_total) {
            is_all &= share->before == tree->before_total[FSVG_ROOT];
            if (share->weight == 0 || share->before == 0)
                continue;
        }
        if (!is_all)
            return true;
    }
    return false;
}

/* Thread ids add nothing where each thread has a name of its own. */
static bool repeats_threads(const fsvg_label_shares *label, const fsvg_breakdown *labels)
{
    if (!fsvg_str_is(label->key, FSVG_LABEL_TID))
        return false;
    for (size_t i = 0; i < labels->len; i++)
        if (fsvg_str_is(labels->items[i].key, FSVG_LABEL_THREAD))
            return labels->items[i].len >= label->len;
    return false;
}

static size_t row_limit(const fsvg_answer *answer, size_t usual, size_t count)
{
    return FSVG_MIN(answer->top ? answer->top : usual, count);
}

static void add_table(fsvg_document *document, fsvg_table table, size_t count, const char *noun)
{
    size_t rest = count - fsvg_table_rows(&table);
    fsvg_document_table(document, &table);
    if (rest > 0)
        fsvg_document_print(document, FSVG_BLOCK_CAPTION, "%s; --top %zu lists them all.",
                            fsvg_count_text(rest, noun).text, count);
}

static void add_shares(const fsvg_answer *answer, fsvg_label_shares shares, fsvg_column_kind kind,
                       fsvg_document *document)
{
    size_t count = shares.len;
    shares.len = row_limit(answer, SHARE_ROWS, count);
    add_table(document, fsvg_share_table(&answer->summary, shares, "Total", kind, document->arena),
              count, "more row");
}

static bool has_changed(const fsvg_function *function)
{
    return fsvg_self_change(function) != 0 || function->cost.total != function->before.total;
}

static void add_functions(const fsvg_answer *answer, fsvg_document *document)
{
    const fsvg_summary *summary = &answer->summary;
    bool is_diff = summary->profile->is_diff;
    size_t count = is_diff ? 0 : summary->functions.len;
    while (count < summary->functions.len && has_changed(&summary->functions.items[count]))
        count++;
    size_t rows = row_limit(answer, FUNCTION_ROWS, count);
    if (is_diff && count == 0)
        fsvg_document_add(document, FSVG_BLOCK_PARAGRAPH, FSVG_STR("No function changed."));
    else
        add_table(document, fsvg_function_table(summary, rows, document->arena), count,
                  is_diff ? "more change" : "more function");
}

fsvg_status fsvg_compose_answer(const fsvg_answer *answer, fsvg_document *document)
{
    const fsvg_profile *profile = answer->summary.profile;
    const fsvg_tree *tree = &answer->summary.tree;
    write_totals(answer, document);
    if (answer->subtitle && *answer->subtitle)
        fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH, "%s", answer->subtitle);
    for (size_t i = 0; i < profile->notes.len; i++)
        fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH, "%s", profile->notes.items[i].ptr);
    for (size_t i = 0; i < answer->findings.len; i++) {
        fsvg_document_add(document, FSVG_BLOCK_ITEM, answer->findings.items[i].text);
        fsvg_document_mark(document, fsvg_str_of(answer->findings.items[i].name), NULL);
    }

    if (answer->gate)
        FSVG_TRY(write_gate(answer, document));
    if (answer->sandwiched) {
        fsvg_neighbours around;
        FSVG_TRY(fsvg_find_neighbours(tree, &answer->summary.functions, answer->sandwiched,
                                      document->arena, &around));
        add_shares(answer, around.callers, FSVG_COLUMN_CODE, document);
        add_shares(answer, around.callees, FSVG_COLUMN_CODE, document);
    }
    add_functions(answer, document);
    for (size_t i = 0; i < answer->labels.len; i++) {
        fsvg_label_shares label = answer->labels.items[i];
        if (!is_telling(&label, tree) || repeats_threads(&label, &answer->labels))
            continue;
        FSVG_TRY(fsvg_complete_shares(&label, tree, document->arena));
        add_shares(answer, label, FSVG_COLUMN_TEXT, document);
    }
    return document->status;
}
