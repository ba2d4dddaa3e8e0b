/* The order and the sentences of an answer in text or Markdown. */
#include "render/answer.h"

#include "analyze/profile/neighbours.h"
#include "model/quantity.h"
#include "render/answer/lines.h"
#include "render/answer/tables.h"
#include "render/answer/verdict.h"

#include <stdio.h>

enum {
    CAUSE_ITEMS = 5,
    FUNCTION_ROWS = 20,
    SHARE_ROWS = 10,
};

void fsvg_compose_reasons(const fsvg_answer *answer, fsvg_document *document)
{
    fsvg_verdict_view view = {answer->verdict, answer->summary.measure};
    fsvg_put_reasons(view, FSVG_MAX(answer->top, CAUSE_ITEMS), document);
    for (size_t i = 0; i < answer->cautions.len; i++)
        fsvg_document_print(document, FSVG_BLOCK_NOTE, "Warning: %s",
                            answer->cautions.items[i].ptr);
}

static const char *name_of_total(const fsvg_summary *summary)
{
    const fsvg_metric *metric = &summary->profile->metrics.items[summary->metric];
    return strcmp(metric->name, metric->unit) == 0 ? "Total" : metric->name;
}

static void add_opening(const fsvg_answer *answer, fsvg_document *document)
{
    const fsvg_summary *summary = &answer->summary;
    if (answer->verdict) {
        fsvg_document_add(document, FSVG_BLOCK_HEADING, FSVG_STR(""));
        fsvg_put_headline((fsvg_verdict_view){answer->verdict, summary->measure}, document);
    }
    if (answer->title)
        fsvg_document_print(document, answer->verdict ? FSVG_BLOCK_PARAGRAPH : FSVG_BLOCK_HEADING,
                            "%s", answer->title);
    if (!answer->verdict)
        fsvg_document_print(
            document, FSVG_BLOCK_HEADING, "%s: %s", name_of_total(summary),
            fsvg_measure_text(&summary->measure, summary->tree.total[FSVG_ROOT], true).text);
    if (answer->subtitle && *answer->subtitle)
        fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH, "%s", answer->subtitle);
    if (answer->verdict)
        fsvg_compose_reasons(answer, document);
}

/* A pull request has room for the verdict, and folds the tables away. */
static void begin_details(const fsvg_summary *summary, fsvg_document *document)
{
    const fsvg_measure *measure = &summary->measure;
    int64_t before = summary->tree.before_total[FSVG_ROOT], after = summary->tree.total[FSVG_ROOT];
    fsvg_document_print(document, FSVG_BLOCK_DETAILS, "%s: %s before, %s after (%s, %s)",
                        name_of_total(summary), fsvg_measure_text(measure, before, true).text,
                        fsvg_measure_text(measure, after, false).text,
                        fsvg_measure_change(measure, after - before, false).text,
                        fsvg_percent_change(after - before, before).text);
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
    while (count < summary->functions.len &&
           has_changed(&summary->functions.items[answer->order[count]]))
        count++;
    size_t rows = row_limit(answer, FUNCTION_ROWS, count);
    const char *noun = fsvg_nouns_of(summary)->one;
    fsvg_short_text more;
    snprintf(more.text, sizeof more.text, "more %s", is_diff ? "change" : noun);
    if (is_diff && count == 0)
        fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH, "No %s changed.", noun);
    else
        add_table(document, fsvg_function_table(summary, answer->order, rows, document->arena),
                  count, more.text);
}

fsvg_status fsvg_compose_answer(const fsvg_answer *answer, fsvg_document *document)
{
    const fsvg_profile *profile = answer->summary.profile;
    const fsvg_tree *tree = &answer->summary.tree;
    add_opening(answer, document);
    for (size_t i = 0; i < profile->notes.len; i++)
        fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH, "%s", profile->notes.items[i].ptr);
    if (answer->lines.shown.len > 0)
        return fsvg_compose_lines(&answer->summary, &answer->lines, document);
    for (size_t i = 0; i < answer->findings.len; i++) {
        fsvg_document_add(document, FSVG_BLOCK_ITEM, answer->findings.items[i].text);
        fsvg_document_mark(document, fsvg_str_of(answer->findings.items[i].name), NULL);
    }

    if (answer->changes.changes)
        fsvg_compose_commit_changes(answer->changes, answer->top, document);
    if (answer->verdict)
        begin_details(&answer->summary, document);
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
    if (answer->verdict)
        fsvg_document_end(document);
    return document->status;
}
