#include "render/answer/verdict.h"

#include "model/names/short.h"
#include "model/quantity.h"

#include <math.h>

enum {
    NAMED_CALLERS = 3,
    NAMED_RENAMES = 5,
    JSON_DECIMALS = 6,
    RUNS_BEYOND_REASON = 1000,
};

static double shown(fsvg_verdict_view view, double amount)
{
    return view.measure.factor > 0 ? amount * view.measure.factor : amount;
}

/* An estimate has three figures, or all its whole ones. */
static fsvg_short_text amount_text(fsvg_verdict_view view, double amount, bool with_unit,
                                   bool with_sign)
{
    double value = shown(view, amount);
    fsvg_decimal decimal = {value < 0 ? -INT64_MAX : INT64_MAX, 0};
    fsvg_decimal_from_double(value, &decimal);
    int most = view.verdict->counting.is_exact ? JSON_DECIMALS
                                               : (int)fmax(2 - floor(log10(fabs(value) + 1e-9)), 0);
    if (decimal.scale > most &&
        fsvg_shift_digits(decimal.digits, most - decimal.scale, &decimal.digits))
        decimal.scale = most;
    fsvg_measure measure = {view.measure.unit, decimal.scale, 0};
    return with_sign ? fsvg_measure_change(&measure, decimal.digits, with_unit)
                     : fsvg_measure_text(&measure, decimal.digits, with_unit);
}

static fsvg_short_text percent_text(double percent)
{
    double size = fabs(percent);
    return fsvg_fixed_text(size, size >= 0.1 || size == 0 ? 1 : size >= 0.001 ? 3 : JSON_DECIMALS);
}

static const char *verb_of(double percent)
{
    return percent < 0 ? "fell" : "grew";
}

static void put_name(fsvg_document *document, fsvg_str name)
{
    fsvg_phrase phrase = {.is_code = true};
    if (document->status == FSVG_OK)
        document->status = fsvg_shorten_name(name, document->arena, &phrase.text);
    fsvg_document_phrase(document, phrase);
}

static void put_path(const fsvg_cause *cause, fsvg_document *document)
{
    const fsvg_strs *path = &cause->path;
    size_t callers = path->len > 0 ? path->len - 1 : 0;
    size_t first = callers > NAMED_CALLERS ? callers - NAMED_CALLERS : 0;
    for (size_t i = first; i < callers; i++) {
        if (i == first)
            fsvg_document_append(document, ", %sunder %s",
                                 cause->has_other_paths ? "most of all " : "",
                                 first ? "... > " : "");
        else
            fsvg_document_append(document, " > ");
        put_name(document, path->items[i]);
    }
}

void fsvg_put_cause(fsvg_verdict_view view, const fsvg_cause *cause, fsvg_document *document)
{
    if (cause->name.len > 0)
        put_name(document, cause->name);
    else
        fsvg_document_append(document, "The total");
    fsvg_document_append(document, " %s from %s to %s, by %s%%%s", verb_of(cause->percent),
                         amount_text(view, cause->before, false, false).text,
                         amount_text(view, cause->after, true, false).text,
                         percent_text(cause->percent).text,
                         cause->name.len > 0 ? " of the earlier total" : "");
    if (cause->low < cause->high)
        fsvg_document_append(document, " (%s to %s)",
                             amount_text(view, cause->low, false, true).text,
                             amount_text(view, cause->high, false, true).text);
    if (cause->through.len > 0) {
        fsvg_document_append(document, ", mostly in ");
        put_name(document, cause->through);
    }
    put_path(cause, document);
    if (cause->name.len > 0 && cause->own_percent != cause->percent)
        fsvg_document_append(document, "; without the other functions listed, by %s%%",
                             percent_text(cause->own_percent).text);
    fsvg_document_append(document, ".");
}

/* The largest function that decided the verdict, or else the total. */
static const fsvg_cause *deciding_cause(const fsvg_verdict *verdict)
{
    bool has_grown = verdict->outcome == FSVG_REGRESSED;
    const fsvg_causes *causes = has_grown ? &verdict->causes : &verdict->savings;
    for (size_t i = 0; i < causes->len && !verdict->is_even; i++)
        if (causes->items[i].is_past_limit)
            return &causes->items[i];
    if (verdict->total.is_past_limit && (verdict->total.percent > 0) == has_grown)
        return &verdict->total;
    return causes->items;
}

void fsvg_put_headline(fsvg_verdict_view view, fsvg_document *document)
{
    const fsvg_verdict *verdict = view.verdict;
    if (verdict->outcome == FSVG_INCONCLUSIVE) {
        fsvg_document_append(document, "Inconclusive: a change of less than %s%% could be noise",
                             percent_text(verdict->visible_percent).text);
    } else if (verdict->is_identical) {
        fsvg_document_append(document, "Unchanged: every function weighs the same");
    } else if (verdict->outcome == FSVG_UNCHANGED) {
        fsvg_document_append(document, "Unchanged: nothing changed by more than %s%% of the total",
                             fsvg_decimal_text(verdict->rule.limit).text);
    } else {
        const fsvg_cause *cause = deciding_cause(verdict);
        fsvg_document_append(document, "%s: %s",
                             verdict->outcome == FSVG_REGRESSED ? "Regressed" : "Improved",
                             cause->name.len > 0 ? "" : "the total");
        if (cause->name.len > 0)
            put_name(document, cause->name);
        fsvg_document_append(document, " %s by %s%%%s", verb_of(cause->percent),
                             percent_text(cause->percent).text,
                             cause->name.len > 0 ? " of the earlier total" : "");
    }
}

static void put_causes(fsvg_verdict_view view, const fsvg_causes *causes, size_t most,
                       fsvg_document *document)
{
    for (size_t i = 0; i < FSVG_MIN(causes->len, most); i++) {
        fsvg_document_add(document, FSVG_BLOCK_ITEM, FSVG_STR(""));
        fsvg_put_cause(view, &causes->items[i], document);
    }
    if (causes->len > most)
        fsvg_document_print(document, FSVG_BLOCK_ITEM, "And %zu more; --top %zu lists them.",
                            causes->len - most, causes->len);
}

static void put_total(fsvg_verdict_view view, fsvg_document *document)
{
    const fsvg_verdict *verdict = view.verdict;
    if (verdict->total.percent == 0)
        return;
    fsvg_document_add(document, FSVG_BLOCK_ITEM, FSVG_STR(""));
    fsvg_put_cause(view, &verdict->total, document);
    if (!verdict->has_total_changed)
        fsvg_document_append(document, " That is within noise.");
    else if (verdict->is_even)
        fsvg_document_append(document, " Most of that is in all functions alike, as with another "
                                       "compiler, runtime, load or machine.");
}

static void put_renames(const fsvg_renames *renames, fsvg_document *document)
{
    for (size_t i = 0; i < FSVG_MIN(renames->len, NAMED_RENAMES); i++) {
        const fsvg_rename *rename = &renames->items[i];
        fsvg_document_add(document, FSVG_BLOCK_ITEM, FSVG_STR(""));
        fsvg_document_phrase(document, (fsvg_phrase){rename->before, .is_code = true});
        if (fsvg_str_equal(rename->before, rename->after)) {
            fsvg_document_append(document,
                                 " seems to have moved, and is compared as one function.");
            continue;
        }
        fsvg_document_append(document, " seems to be ");
        fsvg_document_phrase(document, (fsvg_phrase){rename->after, .is_code = true});
        fsvg_document_append(document, " now, and is compared under that name.");
    }
    if (renames->len > NAMED_RENAMES)
        fsvg_document_print(document, FSVG_BLOCK_ITEM, "And %s.",
                            fsvg_count_text(renames->len - NAMED_RENAMES, "more rename").text);
}

static void put_doubt(const fsvg_verdict *verdict, fsvg_document *document)
{
    if (verdict->doubted.len > 0) {
        put_name(document, verdict->doubted);
        fsvg_document_append(document, " may have %s by %s%% of the total. ",
                             verdict->doubted_percent < 0 ? "fallen" : "grown",
                             percent_text(verdict->doubted_percent).text);
    }
    fsvg_document_append(document, "These runs could have shown a change of %s%% of the total",
                         percent_text(verdict->visible_percent).text);
    double in_function = fmax(verdict->visible_in_function, verdict->aim);
    if (verdict->visible_in_function > 0 && in_function < verdict->visible_percent)
        fsvg_document_append(document, ", or of about %s%% within one function",
                             percent_text(in_function).text);
    fsvg_document_append(document, ". ");
    if (verdict->runs_needed > RUNS_BEYOND_REASON)
        fsvg_document_append(document,
                             "To see %g%% would take over 1,000 runs on each side: record for "
                             "longer, or on a quieter machine.",
                             verdict->aim);
    else
        fsvg_document_append(document, "About %d runs on each side would show %g%%.",
                             (int)verdict->runs_needed, verdict->aim);
}

static void put_basis(const fsvg_verdict *verdict, fsvg_document *document)
{
    size_t before = (size_t)verdict->runs[FSVG_BEFORE], after = (size_t)verdict->runs[FSVG_AFTER];
    bool has_one_run = before == 1 || after == 1;
    fsvg_document_print(document, FSVG_BLOCK_CAPTION, "%s before and %s after%s.",
                        fsvg_count_text(before, "run").text, fsvg_count_text(after, "run").text,
                        before + after > 2 ? "; weights are means per run" : "");
    if (verdict->counting.is_exact)
        fsvg_document_append(document, " The counts are exact.");
    else if (has_one_run)
        fsvg_document_append(document,
                             " One run does not show how runs vary, so the total is allowed a "
                             "typical %.0f%% and a function %.0f%%.",
                             100 * FSVG_TYPICAL_OF_TOTAL, 100 * FSVG_TYPICAL_OF_FUNCTION);
    if (verdict->is_normalized && verdict->causes.len + verdict->savings.len > 0)
        fsvg_document_append(document, " Causes are measured against the functions that kept their "
                                       "proportions.");
    if (before + after > 2 || verdict->counting.source == FSVG_COUNTING_STATED)
        return;
    static const char *const instead[] = {
        [FSVG_COUNTING_MEASURED] = "It is estimated from how much the functions differ",
        [FSVG_COUNTING_ASSUMED] = "They are taken for counts of samples",
        [FSVG_COUNTING_UNKNOWN] = "None is allowed for",
    };
    fsvg_document_append(
        document,
        " The weights are of unknown kind, so one run on each side leaves no %sway "
        "to judge their sampling noise. %s.",
        verdict->counting.source == FSVG_COUNTING_MEASURED ? "sure " : "",
        instead[verdict->counting.source]);
}

static void put_rule(const fsvg_verdict *verdict, fsvg_document *document)
{
    fsvg_document_append(document,
                         "neither the total nor one function may grow by more than %s%% of the "
                         "earlier total%s.",
                         fsvg_decimal_text(verdict->rule.limit).text,
                         verdict->counting.is_exact ? "" : ", beyond noise");
}

void fsvg_put_reasons(fsvg_verdict_view view, size_t most, fsvg_document *document)
{
    static const char *const gates[] = {
        [FSVG_UNCHANGED] = "Gate passed",
        [FSVG_INCONCLUSIVE] = "Gate undecided",
        [FSVG_IMPROVED] = "Gate passed",
        [FSVG_REGRESSED] = "Gate failed",
    };
    const fsvg_verdict *verdict = view.verdict;
    bool has_improved = verdict->outcome == FSVG_IMPROVED;
    put_causes(view, has_improved ? &verdict->savings : &verdict->causes, most, document);
    put_causes(view, has_improved ? &verdict->causes : &verdict->savings, most, document);
    put_total(view, document);
    put_renames(&verdict->renames, document);
    if (verdict->outcome == FSVG_INCONCLUSIVE) {
        fsvg_document_add(document, FSVG_BLOCK_PARAGRAPH, FSVG_STR(""));
        put_doubt(verdict, document);
    }
    if (verdict->rule.is_gate) {
        fsvg_document_print(document, FSVG_BLOCK_PARAGRAPH, "%s: ", gates[verdict->outcome]);
        put_rule(verdict, document);
    }
    put_basis(verdict, document);
}

/* Takes the last block out of the document, as plain text. */
static fsvg_status take_sentence(fsvg_document *document, fsvg_str *text)
{
    FSVG_TRY(document->status);
    const fsvg_block *block = &document->blocks.items[--document->blocks.len];
    fsvg_output out = fsvg_output_to_memory(document->arena);
    for (size_t i = 0; i < block->phrases.len; i++)
        fsvg_put_str(&out, block->phrases.items[i].text);
    return fsvg_output_text(&out, text);
}

fsvg_status fsvg_headline_text(fsvg_verdict_view view, fsvg_arena *arena, fsvg_str *text)
{
    fsvg_document document = {.arena = arena};
    fsvg_document_add(&document, FSVG_BLOCK_PARAGRAPH, FSVG_STR(""));
    fsvg_put_headline(view, &document);
    return take_sentence(&document, text);
}

static fsvg_status add_line(fsvg_document *document, fsvg_strs *lines)
{
    fsvg_str text;
    FSVG_TRY(take_sentence(document, &text));
    return FSVG_PUSH(document->arena, *lines, text);
}

fsvg_status fsvg_describe_gate(fsvg_verdict_view view, fsvg_arena *arena, fsvg_strs *lines)
{
    const fsvg_verdict *verdict = view.verdict;
    fsvg_document document = {.arena = arena};
    if (verdict->outcome == FSVG_INCONCLUSIVE) {
        fsvg_document_add(&document, FSVG_BLOCK_PARAGRAPH, FSVG_STR("gate inconclusive: "));
        put_doubt(verdict, &document);
        return add_line(&document, lines);
    }
    for (size_t i = 0; i <= verdict->causes.len && verdict->outcome == FSVG_REGRESSED; i++) {
        const fsvg_cause *cause =
            i < verdict->causes.len ? &verdict->causes.items[i] : &verdict->total;
        if (!cause->is_past_limit || cause->percent < 0)
            continue;
        fsvg_document_add(&document, FSVG_BLOCK_PARAGRAPH, FSVG_STR("gate failed: "));
        fsvg_put_cause(view, cause, &document);
        FSVG_TRY(add_line(&document, lines));
    }
    return FSVG_OK;
}

static fsvg_status emit_causes(fsvg_verdict_view view, const char *key, const fsvg_causes *causes,
                               fsvg_arena *arena, fsvg_json_writer *json)
{
    fsvg_document document = {.arena = arena};
    fsvg_emit_array(json, key);
    for (size_t i = 0; i < causes->len; i++) {
        const fsvg_cause *cause = &causes->items[i];
        fsvg_str text;
        fsvg_document_add(&document, FSVG_BLOCK_PARAGRAPH, FSVG_STR(""));
        fsvg_put_cause(view, cause, &document);
        FSVG_TRY(take_sentence(&document, &text));
        fsvg_emit_object(json, NULL);
        fsvg_emit_string(json, "name", cause->name);
        if (cause->file.len > 0)
            fsvg_emit_string(json, "file", cause->file);
        fsvg_emit_number(json, "before", shown(view, cause->before), JSON_DECIMALS);
        fsvg_emit_number(json, "after", shown(view, cause->after), JSON_DECIMALS);
        fsvg_emit_number(json, "low", shown(view, cause->low), JSON_DECIMALS);
        fsvg_emit_number(json, "high", shown(view, cause->high), JSON_DECIMALS);
        fsvg_emit_array(json, "path");
        for (size_t step = 0; step < cause->path.len; step++)
            fsvg_emit_string(json, NULL, cause->path.items[step]);
        fsvg_emit_array_end(json);
        fsvg_emit_string(json, "text", text);
        fsvg_emit_object_end(json);
    }
    fsvg_emit_array_end(json);
    return FSVG_OK;
}

static void emit_gate(const fsvg_verdict *verdict, const fsvg_cause *cause, fsvg_json_writer *json)
{
    fsvg_emit_object(json, NULL);
    fsvg_emit_text(json, "rule", "fail-above");
    fsvg_emit_string(json, "subject", cause == &verdict->total ? FSVG_STR("total") : cause->name);
    fsvg_emit_decimal(json, "limit", verdict->rule.limit);
    fsvg_emit_number(json, "actual", cause->percent, JSON_DECIMALS);
    fsvg_emit_bool(json, "passed", !cause->is_past_limit || cause->percent < 0);
    fsvg_emit_object_end(json);
}

fsvg_status fsvg_emit_verdict(fsvg_verdict_view view, fsvg_arena *arena, fsvg_json_writer *json)
{
    const fsvg_verdict *verdict = view.verdict;
    fsvg_emit_object(json, "runs");
    fsvg_emit_int(json, "before", verdict->runs[FSVG_BEFORE]);
    fsvg_emit_int(json, "after", verdict->runs[FSVG_AFTER]);
    fsvg_emit_object_end(json);
    fsvg_emit_text(json, "verdict", fsvg_outcome_name(verdict->outcome));
    FSVG_TRY(emit_causes(view, "causes", &verdict->causes, arena, json));
    FSVG_TRY(emit_causes(view, "savings", &verdict->savings, arena, json));
    if (!verdict->rule.is_gate)
        return FSVG_OK;
    fsvg_emit_array(json, "gates");
    for (size_t i = 0; i < verdict->causes.len; i++)
        if (verdict->causes.items[i].is_past_limit)
            emit_gate(verdict, &verdict->causes.items[i], json);
    emit_gate(verdict, &verdict->total, json);
    fsvg_emit_array_end(json);
    return FSVG_OK;
}
