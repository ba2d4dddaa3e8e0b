/* What was profiled, what stands out, and where the weight lies. */
#include "render/report/tabs.h"

#include "model/quantity.h"
#include "render/answer/tables.h"
#include "render/answer/verdict.h"
#include "render/document/widgets.h"
#include "render/escape.h"

#include <time.h>

enum {
    FEWEST_SUMMARY_ROWS = 3,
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
    const char *metric = fsvg_shown_metric(tabs->plan->profile)->name;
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

static fsvg_status put_stats(const fsvg_tabs *tabs)
{
    const fsvg_profile *profile = tabs->plan->profile;
    size_t threads;
    FSVG_TRY(fsvg_count_threads(profile, tabs->arena, &threads));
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
    fsvg_str items;
    FSVG_TRY(fsvg_arena_print(tabs->arena, &items, "%ss", fsvg_wording_of(tabs->summary)->item));
    put_stat(tabs, items.ptr, count_text(tabs->summary->functions.len).text, NULL);
    if (threads > 0)
        put_stat(tabs, "Threads", count_text(threads).text, NULL);
    fsvg_html_stats_end(tabs->out);
    return FSVG_OK;
}

static void put_evidence_link(const fsvg_tabs *tabs, const fsvg_finding *finding)
{
    if (finding->kind == FSVG_FINDING_PAUSES) {
        /* Only the script can show another metric. */
        fsvg_put(tabs->out, "<a href=\"#summary\" data-address=\"#flame?metric=");
        fsvg_put_url_path(tabs->out,
                          fsvg_str_of(tabs->plan->profile->metrics.items[finding->metric].name));
        fsvg_put(tabs->out, "\">");
    } else if (finding->kind == FSVG_FINDING_BURSTS)
        fsvg_put_format(tabs->out,
                        "<a href=\"#heatmap\" data-address=\"#heatmap?range=%lld..%lld\">",
                        (long long)finding->from, (long long)finding->to);
    else if (finding->kind == FSVG_FINDING_PACKAGE)
        fsvg_put(tabs->out, "<a href=\"#treemap\">");
    else if (fsvg_has_sandwich(tabs, finding->function))
        fsvg_put_format(tabs->out, "<a href=\"#function-%u\">", finding->function);
    else
        fsvg_put(tabs->out, finding->kind == FSVG_FINDING_TRUNCATED ? "<a href=\"#flame\">"
                                                                    : "<a href=\"#functions\">");
}

static void put_findings(const fsvg_tabs *tabs)
{
    const fsvg_findings *findings = &tabs->plan->answer.findings;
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

static fsvg_status put_verdict(const fsvg_tabs *tabs)
{
    const fsvg_answer *answer = &tabs->plan->answer;
    fsvg_document document = fsvg_tab_document(tabs);
    fsvg_document_section(&document, "verdict", "");
    fsvg_put_headline((fsvg_verdict_view){answer->verdict, answer->summary.measure}, &document);
    fsvg_compose_reasons(answer, &document);
    fsvg_document_end(&document);
    return fsvg_write_document(&document, FSVG_HTML, tabs->out);
}

static size_t row_budget(const fsvg_tabs *tabs)
{
    /* These rows cost little, so they are the last to go. */
    size_t rows = fsvg_tabs_budget(tabs, 8 * (size_t)FSVG_SUMMARY_ROWS, FEWEST_SUMMARY_ROWS);
    return FSVG_MIN(rows, FSVG_SUMMARY_ROWS);
}

static void add_card(fsvg_document *cards, const fsvg_table *table)
{
    fsvg_document_table(cards, table);
    fsvg_document_end(cards);
}

static void add_hottest(const fsvg_tabs *tabs, fsvg_document *cards)
{
    const fsvg_functions *functions = &tabs->summary->functions;
    fsvg_label_share items[FSVG_SUMMARY_ROWS];
    fsvg_label_shares shares = {fsvg_str_of(fsvg_wording_of(tabs->summary)->item), items, 0};
    for (uint32_t i = 0; i < FSVG_MIN(functions->len, row_budget(tabs)); i++) {
        const fsvg_function *function = &functions->items[i];
        if (fsvg_self_change(function) == 0)
            break;
        items[shares.len++] = (fsvg_label_share){fsvg_function_label(function), function->cost.self,
                                                 function->before.self, i};
    }
    fsvg_table table =
        fsvg_share_table(tabs->summary, shares, "Self", FSVG_COLUMN_CODE, tabs->arena);
    fsvg_link_functions(tabs, NULL, &table);
    fsvg_document_section(cards, NULL, fsvg_ranking_title(tabs->summary));
    add_card(cards, &table);
}

static fsvg_status add_packages(const fsvg_tabs *tabs, fsvg_document *cards)
{
    fsvg_label_shares shares;
    FSVG_TRY(fsvg_weigh_packages(tabs->summary, tabs->arena, &shares));
    FSVG_TRY(fsvg_shorten_shares(&shares, row_budget(tabs), tabs->arena));
    fsvg_table table =
        fsvg_share_table(tabs->summary, shares, "Self", FSVG_COLUMN_CODE, tabs->arena);
    fsvg_html_share parts[FSVG_SUMMARY_ROWS];
    double total = (double)FSVG_MAX(tabs->summary->tree.total[FSVG_ROOT], 1);
    size_t count = 0;
    for (; count < shares.len && shares.items[count].id != FSVG_NONE; count++) {
        const fsvg_label_share *share = &shares.items[count];
        parts[count] =
            (fsvg_html_share){fsvg_str_head(share->value, cards->longest_cell), NULL,
                              (double)share->weight / total, tabs->plan->package_colors[share->id]};
        fsvg_table_name(&table, count)->swatch = parts[count].color;
    }
    fsvg_output bar = fsvg_output_to_memory(tabs->arena);
    fsvg_html_stacked_bar(&bar, parts, count);
    fsvg_document_section(cards, NULL, "By package");
    fsvg_document_figure(cards, &bar);
    add_card(cards, &table);
    return FSVG_OK;
}

static fsvg_status put_cards(const fsvg_tabs *tabs)
{
    const fsvg_breakdown *labels = &tabs->plan->answer.labels;
    fsvg_document cards = fsvg_tab_document(tabs);
    add_hottest(tabs, &cards);
    FSVG_TRY(add_packages(tabs, &cards));
    size_t count = FSVG_MIN(labels->len, fsvg_tabs_budget(tabs, FSVG_SUMMARY_LABELS, 1));
    for (size_t i = 0; i < count; i++) {
        fsvg_label_shares label = labels->items[i];
        fsvg_document_print(&cards, FSVG_BLOCK_SECTION, "By %.*s", FSVG_EXCERPT(label.key));
        FSVG_TRY(fsvg_shorten_shares(&label, row_budget(tabs), tabs->arena));
        FSVG_TRY(fsvg_complete_shares(&label, &tabs->summary->tree, tabs->arena));
        label.key = FSVG_STR("Value");
        fsvg_table table =
            fsvg_share_table(tabs->summary, label, "Total", FSVG_COLUMN_TEXT, tabs->arena);
        add_card(&cards, &table);
    }
    fsvg_put(tabs->out, "<div class=\"cards\">\n");
    FSVG_TRY(fsvg_write_document(&cards, FSVG_HTML, tabs->out));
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
    const fsvg_profile *profile = tabs->plan->profile;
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
    if (tabs->plan->answer.verdict)
        FSVG_TRY(put_verdict(tabs));
    FSVG_TRY(put_stats(tabs));
    put_findings(tabs);
    FSVG_TRY(put_cards(tabs));
    put_facts(tabs);
    return FSVG_OK;
}
