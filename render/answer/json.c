#include "render/answer.h"

#include "render/answer/lines.h"
#include "render/answer/verdict.h"

enum {
    SHARE_DECIMALS = 6
};

static size_t limited(const fsvg_answer *answer, size_t count)
{
    return answer->top ? FSVG_MIN(answer->top, count) : count;
}

static void emit_weight(fsvg_json_writer *json, const char *key, const fsvg_answer *answer,
                        int64_t weight)
{
    fsvg_emit_decimal(json, key, fsvg_measure_amount(&answer->summary.measure, weight));
}

static void emit_cost(fsvg_json_writer *json, const fsvg_answer *answer, fsvg_cost cost)
{
    emit_weight(json, "self", answer, cost.self);
    emit_weight(json, "total", answer, cost.total);
}

static void emit_side(fsvg_json_writer *json, const char *key, const fsvg_answer *answer,
                      fsvg_cost cost)
{
    fsvg_emit_object(json, key);
    emit_cost(json, answer, cost);
    fsvg_emit_object_end(json);
}

static void emit_functions(fsvg_json_writer *json, const fsvg_answer *answer)
{
    const fsvg_summary *summary = &answer->summary;
    fsvg_emit_array(json, "functions");
    for (size_t i = 0; i < summary->functions.len; i++) {
        const fsvg_annotation *lines = fsvg_shown_annotation(&answer->lines, answer->order[i]);
        if (i >= limited(answer, summary->functions.len) && !lines)
            continue;
        const fsvg_function *function = &summary->functions.items[answer->order[i]];
        fsvg_frame_text text = fsvg_frame_describe(summary->tree.frames, function->frame);
        uint32_t package = summary->owners.by_frame[function->frame].package;
        fsvg_emit_object(json, NULL);
        fsvg_emit_string(json, "name", function->name);
        if (text.file.len > 0 || text.module.len > 0)
            fsvg_emit_string(json, "file", text.file.len > 0 ? text.file : text.module);
        if (summary->profile->is_diff) {
            emit_side(json, "before", answer, function->before);
            emit_side(json, "after", answer, function->cost);
        } else {
            if (package != 0)
                fsvg_emit_string(json, "package", fsvg_package_name(&summary->owners, package));
            emit_cost(json, answer, function->cost);
        }
        if (lines)
            fsvg_emit_lines(summary, lines, json);
        fsvg_emit_object_end(json);
    }
    fsvg_emit_array_end(json);
}

static void emit_labels(fsvg_json_writer *json, const fsvg_answer *answer)
{
    fsvg_emit_object(json, "labels");
    for (size_t i = 0; i < answer->labels.len; i++) {
        const fsvg_label_shares *label = &answer->labels.items[i];
        fsvg_emit_object(json, label->key.ptr);
        for (size_t j = 0; j < label->len; j++)
            emit_weight(json, label->items[j].value.ptr, answer, label->items[j].weight);
        fsvg_emit_object_end(json);
    }
    fsvg_emit_object_end(json);
}

static void emit_findings(fsvg_json_writer *json, const fsvg_answer *answer)
{
    fsvg_emit_array(json, "findings");
    for (size_t i = 0; i < answer->findings.len; i++) {
        const fsvg_finding *finding = &answer->findings.items[i];
        fsvg_emit_object(json, NULL);
        fsvg_emit_text(json, "kind", fsvg_finding_kind_name(finding->kind));
        fsvg_emit_string(json, "function",
                         finding->function == FSVG_NONE
                             ? FSVG_STR("")
                             : answer->summary.functions.items[finding->function].name);
        fsvg_emit_number(json, "fraction", finding->fraction, SHARE_DECIMALS);
        if (finding->range)
            fsvg_emit_text(json, "range", finding->range);
        fsvg_emit_string(json, "text", finding->text);
        fsvg_emit_object_end(json);
    }
    fsvg_emit_array_end(json);
}

fsvg_status fsvg_write_answer_json(const fsvg_answer *answer, fsvg_arena *arena, fsvg_output *out)
{
    const fsvg_summary *summary = &answer->summary;
    bool is_diff = summary->profile->is_diff;
    fsvg_json_writer json = fsvg_emit_document(out, is_diff ? "diff" : "profile");
    fsvg_emit_text(&json, "metric", summary->profile->metrics.items[summary->metric].name);
    fsvg_emit_text(&json, "unit", summary->measure.unit);
    if (is_diff)
        emit_weight(&json, "before", answer, summary->tree.before_total[FSVG_ROOT]);
    emit_weight(&json, is_diff ? "after" : "total", answer, summary->tree.total[FSVG_ROOT]);
    if (answer->verdict)
        FSVG_TRY(fsvg_emit_verdict((fsvg_verdict_view){answer->verdict, summary->measure}, arena,
                                   &json));
    if (answer->changes.changes)
        FSVG_TRY(fsvg_emit_commit_changes(answer->changes, arena, &json));
    emit_functions(&json, answer);
    if (!is_diff) {
        emit_labels(&json, answer);
        emit_findings(&json, answer);
    }
    fsvg_emit_object_end(&json);
    return FSVG_OK;
}
