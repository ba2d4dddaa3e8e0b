/* The order and the sentences of an answer in text or Markdown. */
#include "render/answer/tables.h"

#include "model/names/short.h"

enum {
    GATE_ITEMS = 10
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

static fsvg_status write_gate(const fsvg_answer *answer, fsvg_prose *prose)
{
    const fsvg_gate *gate = answer->gate;
    fsvg_str text, name;
    size_t count = 0, limit = FSVG_MAX(answer->top, GATE_ITEMS);
    fsvg_prose_print(prose, FSVG_BLOCK_HEADING, "Gate %s", gate->passed ? "passed" : "failed");
    for (size_t i = 0; i < gate->checks.len; i++) {
        const fsvg_gate_check *check = &gate->checks.items[i];
        if ((check->passed && !check->is_noise) || (!check->is_total && count++ >= limit))
            continue;
        FSVG_TRY(fsvg_describe_gate_check(check, &answer->summary.measure, prose->arena, &text));
        FSVG_TRY(fsvg_shorten_name(check->subject, prose->arena, &name));
        fsvg_prose_item(prose, text, check->is_total ? NULL : name.ptr);
    }
    if (count > limit)
        fsvg_prose_print(prose, FSVG_BLOCK_ITEM, "And %zu more; --top %zu lists them all.",
                         count - limit, count);
    FSVG_TRY(fsvg_describe_gate_rule(gate, prose->arena, &text));
    fsvg_prose_print(prose, FSVG_BLOCK_PARAGRAPH, "%s", text.ptr);
    return FSVG_OK;
}

static void write_totals(const fsvg_answer *answer, fsvg_prose *prose)
{
    const fsvg_summary *summary = &answer->summary;
    const fsvg_metric *metric = &summary->profile->metrics.items[summary->metric];
    const fsvg_measure *measure = &summary->measure;
    const char *lead = strcmp(metric->name, metric->unit) == 0 ? "Total" : metric->name;
    int64_t total = summary->tree.total[FSVG_ROOT];
    if (answer->title)
        fsvg_prose_print(prose, FSVG_BLOCK_HEADING, "%s", answer->title);
    if (!summary->profile->is_diff) {
        fsvg_prose_print(prose, FSVG_BLOCK_HEADING, "%s: %s", lead,
                         fsvg_measure_text(measure, total, true).text);
        return;
    }
    int64_t before = summary->tree.before_total[FSVG_ROOT];
    fsvg_prose_print(prose, FSVG_BLOCK_HEADING, "%s: %s before, %s after (%s, %s)", lead,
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

fsvg_status fsvg_write_answer(const fsvg_answer *answer, fsvg_prose *prose)
{
    const fsvg_profile *profile = answer->summary.profile;
    write_totals(answer, prose);
    if (answer->subtitle && *answer->subtitle)
        fsvg_prose_print(prose, FSVG_BLOCK_PARAGRAPH, "%s", answer->subtitle);
    for (size_t i = 0; i < profile->notes.len; i++)
        fsvg_prose_print(prose, FSVG_BLOCK_PARAGRAPH, "%s", profile->notes.items[i].ptr);
    for (size_t i = 0; i < answer->findings.len; i++)
        fsvg_prose_item(prose, answer->findings.items[i].text, answer->findings.items[i].name);
    prose->place = FSVG_PROSE_AFTER_BLOCK;

    if (answer->gate)
        FSVG_TRY(write_gate(answer, prose));
    if (answer->sandwiched)
        FSVG_TRY(fsvg_write_neighbour_tables(answer, prose));
    if (profile->is_diff)
        fsvg_write_change_table(answer, prose);
    else
        fsvg_write_function_table(answer, prose);
    for (size_t i = 0; i < answer->labels.len; i++) {
        const fsvg_label_shares *label = &answer->labels.items[i];
        if (is_telling(label, &answer->summary.tree) && !repeats_threads(label, &answer->labels))
            FSVG_TRY(fsvg_write_label_table(answer, label, prose));
    }
    return prose->status;
}
