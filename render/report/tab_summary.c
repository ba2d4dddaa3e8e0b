/* What was profiled, what stands out, and where the weight lies. */
#include "render/report/tabs.h"

#include "base/sort.h"
#include "model/quantity.h"
#include "render/document/widgets.h"
#include "render/escape.h"

#include <time.h>

enum {
    SUMMARY_ROWS = 10,
    FEWEST_SUMMARY_ROWS = 3,
    SUMMARY_LABELS = 8,
    MOST_LISTED = 12,
};

static void put_stat(const fsvg_tabs *tabs, const char *label, const char *value, const char *hint)
{
    fsvg_html_stat(tabs->out, label, fsvg_str_of(value), fsvg_str_of(hint));
}

static fsvg_short_text count_text(size_t count)
{
    return fsvg_decimal_grouped((fsvg_decimal){(int64_t)count, 0});
}

static void put_totals(const fsvg_tabs *tabs)
{
    const fsvg_tree *tree = &tabs->summary->tree;
    const fsvg_measure *measure = &tabs->summary->measure;
    const char *metric = fsvg_shown_metric(tabs->outline->profile)->name;
    int64_t total = tree->total[FSVG_ROOT];
    if (!tree->before_total) {
        put_stat(tabs, "Total", fsvg_measure_text(measure, total, true).text, metric);
        return;
    }
    int64_t before = tree->before_total[FSVG_ROOT];
    put_stat(tabs, "Before", fsvg_measure_text(measure, before, true).text, metric);
    put_stat(tabs, "After", fsvg_measure_text(measure, total, true).text, metric);
    put_stat(tabs, "Change", fsvg_measure_change(measure, total - before, true).text,
             fsvg_percent_change(total - before, before).text);
}

static void put_stats(const fsvg_tabs *tabs)
{
    const fsvg_profile *profile = tabs->outline->profile;
    const fsvg_breakdown *labels = &tabs->outline->answer.labels;
    uint32_t counted = fsvg_profile_find_metric(profile, FSVG_STR(FSVG_METRIC_SAMPLES));
    fsvg_html_stats_begin(tabs->out);
    put_totals(tabs);
    if (!profile->is_diff && counted != FSVG_NONE && counted != profile->metric) {
        const fsvg_metric *samples = &profile->metrics.items[counted];
        put_stat(tabs, "Samples",
                 fsvg_decimal_grouped((fsvg_decimal){samples->sum, samples->scale}).text, NULL);
    }
    if (!profile->is_diff && profile->duration > 0) {
        fsvg_decimal duration = {profile->duration, 0};
        put_stat(tabs, "Duration", fsvg_quantity_text(duration, FSVG_UNIT_NANOSECONDS).text,
                 "wall time");
    }
    put_stat(tabs, "Functions", count_text(tabs->summary->functions.len).text, NULL);
    for (size_t i = 0; i < labels->len; i++)
        if (fsvg_str_is(labels->items[i].key, FSVG_LABEL_THREAD))
            put_stat(tabs, "Threads", count_text(labels->items[i].len).text, NULL);
    fsvg_html_stats_end(tabs->out);
}

static void put_evidence_link(const fsvg_tabs *tabs, const fsvg_finding *finding)
{
    if (finding->kind == FSVG_FINDING_PACKAGE)
        fsvg_put(tabs->out, "<a href=\"#treemap\">");
    else if (fsvg_has_sandwich(tabs, finding->function))
        fsvg_put_format(tabs->out, "<a href=\"#function-%u\">", finding->function);
    else
        fsvg_put(tabs->out, finding->kind == FSVG_FINDING_TRUNCATED ? "<a href=\"#flame\">"
                                                                    : "<a href=\"#functions\">");
}

static void put_findings(const fsvg_tabs *tabs)
{
    const fsvg_findings *findings = &tabs->outline->answer.findings;
    if (findings->len == 0)
        return;
    fsvg_put(tabs->out, "<div class=\"card findings\"><h3>Findings</h3><ul>\n");
    for (size_t i = 0; i < findings->len; i++) {
        fsvg_put(tabs->out, "<li>");
        put_evidence_link(tabs, &findings->items[i]);
        if (fsvg_finding_is_doubt(&findings->items[i]))
            fsvg_put(tabs->out, "<b class=\"pill worse\">Caution</b> ");
        fsvg_put_xml(tabs->out, findings->items[i].text);
        fsvg_put(tabs->out, "</a></li>\n");
    }
    fsvg_put(tabs->out, "</ul></div>\n");
}

static fsvg_status put_gate(const fsvg_tabs *tabs, const fsvg_gate *gate)
{
    fsvg_str text;
    fsvg_put_format(tabs->out,
                    "<div class=\"card findings\"><h3>Gate <b class=\"pill %s</b></h3><ul>\n",
                    gate->passed ? "better\">Passed" : "worse\">Failed");
    for (size_t i = 0, listed = 0; i < gate->checks.len && listed < MOST_LISTED; i++) {
        if (gate->checks.items[i].passed)
            continue;
        FSVG_TRY(fsvg_describe_gate_check(&gate->checks.items[i], &tabs->summary->measure,
                                          tabs->arena, &text));
        fsvg_put(tabs->out, "<li><a href=\"#functions\">");
        fsvg_put_tab_name(tabs, text);
        fsvg_put(tabs->out, "</a></li>\n");
        listed++;
    }
    FSVG_TRY(fsvg_describe_gate_rule(gate, tabs->arena, &text));
    fsvg_put(tabs->out, "</ul>");
    fsvg_html_element(tabs->out, "p", "class=\"aside\"", text);
    fsvg_html_card_end(tabs->out);
    return FSVG_OK;
}

static void begin_shares(const fsvg_tabs *tabs, const char *subject, const char *weight)
{
    const fsvg_html_column plain[] = {{subject, false}, {weight, true}};
    const fsvg_html_column both[] = {
        {subject, false}, {"Before", true}, {"After", true}, {"Change", true}};
    if (tabs->outline->profile->is_diff)
        fsvg_html_table_begin(tabs->out, subject, both, FSVG_COUNT(both));
    else
        fsvg_html_table_begin(tabs->out, subject, plain, FSVG_COUNT(plain));
}

static void begin_share(const fsvg_tabs *tabs)
{
    fsvg_html_row(tabs->out);
    fsvg_html_name_cell(tabs->out, FSVG_STR(""));
}

static void end_share(const fsvg_tabs *tabs, int64_t before, int64_t after)
{
    const fsvg_measure *measure = &tabs->summary->measure;
    if (!tabs->outline->profile->is_diff) {
        fsvg_put_weight_cell(tabs, after, tabs->summary->tree.total[FSVG_ROOT]);
        return;
    }
    fsvg_html_number_cell(tabs->out, fsvg_measure_text(measure, before, false).text);
    fsvg_html_number_cell(tabs->out, fsvg_measure_text(measure, after, false).text);
    fsvg_put_change_cell(tabs, before, after);
}

static size_t row_budget(const fsvg_tabs *tabs)
{
    /* These rows cost little, so they are the last to go. */
    size_t rows = fsvg_tabs_budget(tabs, 8 * (size_t)SUMMARY_ROWS, FEWEST_SUMMARY_ROWS);
    return FSVG_MIN(rows, SUMMARY_ROWS);
}

/* The last row stands for all the rest. `colors` is by share, or NULL. */
static void put_shares(const fsvg_tabs *tabs, fsvg_label_shares shares, const fsvg_color *colors)
{
    size_t count = shares.len > row_budget(tabs) ? row_budget(tabs) - 1 : shares.len;
    fsvg_label_share rest = {0};
    for (size_t i = 0; i < shares.len; i++) {
        if (i >= count) {
            rest.weight += shares.items[i].weight;
            rest.before += shares.items[i].before;
            continue;
        }
        begin_share(tabs);
        if (colors)
            fsvg_html_swatch(tabs->out, colors[i]);
        fsvg_put_tab_name(tabs, shares.items[i].value);
        end_share(tabs, shares.items[i].before, shares.items[i].weight);
    }
    if (count < shares.len) {
        begin_share(tabs);
        fsvg_put_format(tabs->out, "[%s others]", count_text(shares.len - count).text);
        end_share(tabs, rest.before, rest.weight);
    }
    fsvg_html_table_end(tabs->out);
    fsvg_html_card_end(tabs->out);
}

static void put_hottest(const fsvg_tabs *tabs)
{
    const fsvg_functions *functions = &tabs->summary->functions;
    const char *title =
        tabs->outline->profile->is_diff ? "Largest changes in self" : "Hottest functions";
    fsvg_html_card_begin(tabs->out, fsvg_str_of(title), false);
    begin_shares(tabs, "Function", "Self");
    for (uint32_t i = 0; i < FSVG_MIN(functions->len, row_budget(tabs)); i++) {
        if (fsvg_self_change(&functions->items[i]) == 0)
            break;
        begin_share(tabs);
        fsvg_put_function_link(tabs, i);
        end_share(tabs, functions->items[i].before.self, functions->items[i].cost.self);
    }
    fsvg_html_table_end(tabs->out);
    fsvg_html_card_end(tabs->out);
}

static int heavier_share_first(const void *context, uint32_t left, uint32_t right)
{
    const fsvg_label_share *shares = context, *a = &shares[left], *b = &shares[right];
    if (a->weight != b->weight)
        return FSVG_COMPARE(b->weight, a->weight);
    return a->before != b->before ? FSVG_COMPARE(b->before, a->before)
                                  : fsvg_str_compare(a->value, b->value);
}

/* Gives the shares by package id, and the ids of those with weight, heaviest first. */
static fsvg_status weigh_packages(const fsvg_tabs *tabs, fsvg_label_share **shares, fsvg_ids *order)
{
    const fsvg_summary *summary = tabs->summary;
    size_t count = summary->owners.packages.texts.len;
    FSVG_TRY(FSVG_ALLOC(tabs->arena, *shares, count));
    for (size_t i = 0; i < summary->functions.len; i++) {
        const fsvg_function *function = &summary->functions.items[i];
        fsvg_label_share *share = &(*shares)[summary->owners.by_frame[function->frame].package];
        share->weight += function->cost.self;
        share->before += function->before.self;
    }
    for (uint32_t id = 0; id < count; id++) {
        fsvg_label_share *share = &(*shares)[id];
        share->value = id ? fsvg_package_name(&summary->owners, id) : FSVG_STR(FSVG_NO_PACKAGE);
        if (share->weight > 0 || share->before > 0)
            FSVG_TRY(FSVG_PUSH(tabs->arena, *order, id));
    }
    return fsvg_sort_ids(order->items, order->len, heavier_share_first, *shares);
}

static fsvg_status put_packages(const fsvg_tabs *tabs)
{
    fsvg_label_share *by_id, *shares;
    fsvg_color *colors;
    fsvg_ids order = {0};
    FSVG_TRY(weigh_packages(tabs, &by_id, &order));
    FSVG_TRY(FSVG_ALLOC(tabs->arena, shares, order.len));
    FSVG_TRY(FSVG_ALLOC(tabs->arena, colors, order.len));
    fsvg_html_share parts[SUMMARY_ROWS];
    double total = (double)FSVG_MAX(tabs->summary->tree.total[FSVG_ROOT], 1);
    for (size_t i = 0; i < order.len; i++) {
        shares[i] = by_id[order.items[i]];
        colors[i] = tabs->outline->package_colors[order.items[i]];
        if (i < SUMMARY_ROWS)
            parts[i] = (fsvg_html_share){fsvg_str_head(shares[i].value, 200), NULL,
                                         (double)shares[i].weight / total, colors[i]};
    }
    fsvg_html_card_begin(tabs->out, FSVG_STR("By package"), false);
    fsvg_html_stacked_bar(tabs->out, parts, FSVG_MIN(order.len, row_budget(tabs)));
    begin_shares(tabs, "Package", "Self");
    put_shares(tabs, (fsvg_label_shares){.items = shares, .len = order.len}, colors);
    return FSVG_OK;
}

static fsvg_status put_labels(const fsvg_tabs *tabs)
{
    const fsvg_breakdown *labels = &tabs->outline->answer.labels;
    size_t count = FSVG_MIN(labels->len, fsvg_tabs_budget(tabs, SUMMARY_LABELS, 1));
    for (size_t i = 0; i < count; i++) {
        fsvg_str title;
        FSVG_TRY(
            fsvg_arena_print(tabs->arena, &title, "By %.*s", FSVG_EXCERPT(labels->items[i].key)));
        fsvg_html_card_begin(tabs->out, title, false);
        begin_shares(tabs, "Value", "Total");
        put_shares(tabs, labels->items[i], NULL);
    }
    fsvg_put(tabs->out, "</div>\n");
    if (count < labels->len)
        fsvg_put_format(tabs->out, "<p class=\"aside\">Labels that are not shown: %zu.</p>\n",
                        labels->len - count);
    return FSVG_OK;
}

static void put_date(const fsvg_tabs *tabs, int64_t nanoseconds)
{
    time_t seconds = (time_t)(nanoseconds / fsvg_power_of_ten(9));
    struct tm date;
    if (gmtime_r(&seconds, &date))
        fsvg_put_format(tabs->out, "<dt>Recorded<dd>%d-%02d-%02d %02d:%02d:%02d UTC\n",
                        date.tm_year + 1900, date.tm_mon + 1, date.tm_mday, date.tm_hour,
                        date.tm_min, date.tm_sec);
}

static void put_facts(const fsvg_tabs *tabs)
{
    const fsvg_profile *profile = tabs->outline->profile;
    fsvg_output *out = tabs->out;
    fsvg_put(out, "<div class=\"card facts\"><h3>What was profiled</h3><dl>\n");
    for (size_t i = 0; i < FSVG_MIN(profile->sources.len, MOST_LISTED); i++) {
        bool is_side = profile->is_diff && profile->sources.len == 2;
        fsvg_put(out, is_side ? (i ? "<dt>After<dd>" : "<dt>Before<dd>")
                      : i     ? "<dd>"
                              : "<dt>Source<dd>");
        fsvg_put_tab_name(tabs, profile->sources.items[i]);
    }
    if (profile->sources.len > MOST_LISTED)
        fsvg_put_format(out, "<dd>and %zu more", profile->sources.len - MOST_LISTED);
    if (profile->format)
        fsvg_put_format(out, "<dt>Format<dd>%s\n", profile->format);
    if (profile->recorded_at != FSVG_NO_TIME)
        put_date(tabs, profile->recorded_at);
    fsvg_put(out, "<dt>Metrics");
    for (size_t i = 0; i < FSVG_MIN(profile->metrics.len, MOST_LISTED); i++) {
        const fsvg_metric *metric = &profile->metrics.items[i];
        fsvg_decimal sum = {metric->sum, metric->scale};
        fsvg_put(out, "<dd>");
        fsvg_put_tab_name(tabs, fsvg_str_of(metric->name));
        fsvg_put_char(out, ' ');
        if (!profile->is_diff)
            fsvg_html_element(out, "span", "class=\"muted\"",
                              fsvg_str_of(fsvg_quantity_text(sum, metric->unit).text));
    }
    fsvg_put(out, "</dl></div>\n");
}

fsvg_status fsvg_put_summary_tab(fsvg_tabs *tabs)
{
    put_stats(tabs);
    if (tabs->outline->answer.gate)
        FSVG_TRY(put_gate(tabs, tabs->outline->answer.gate));
    put_findings(tabs);
    fsvg_put(tabs->out, "<div class=\"cards\">\n");
    put_hottest(tabs);
    FSVG_TRY(put_packages(tabs));
    FSVG_TRY(put_labels(tabs));
    put_facts(tabs);
    return FSVG_OK;
}
