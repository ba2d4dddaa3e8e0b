#include "job/history/tab.h"

#include "base/sort.h"
#include "job/history/trends.h"
#include "model/quantity.h"
#include "render/document/widgets.h"
#include "render/escape.h"
#include "render/history/chart.h"

#include <math.h>
#include <stdio.h>

enum {
    TOTAL_COLOR = 0xF0935F,
    MAX_COMMITS = 40,
    MAX_TICKS = 8,
    MAX_MAJOR_TICKS = 4,
    MAX_COMMIT_TICK = 9, /* bytes */
};

typedef struct tab {
    fsvg_arena *arena;
    fsvg_output out;
    fsvg_trends trends;
    const fsvg_metric *metric;
    const char *unit;
    double factor;
} tab;

/* Points of a trend, with their places on an axis. */
typedef struct axis {
    fsvg_chart_column columns[FSVG_MAX_TREND_COLUMNS];
    const fsvg_trend_point *points[FSVG_MAX_TREND_COLUMNS];
    size_t len, filled;
    bool is_time;
} axis;

static fsvg_short_text length_text(int64_t length)
{
    static const struct {
        int64_t length;
        const char *name;
    } units[] = {
        {FSVG_DAY, "day"}, {FSVG_HOUR, "hour"}, {FSVG_MINUTE, "minute"}, {FSVG_SECOND, "second"}};
    size_t i = 0;
    while (i + 1 < FSVG_COUNT(units) && length < units[i].length)
        i++;
    fsvg_short_text text;
    if (length == units[i].length)
        snprintf(text.text, sizeof text.text, "%s", units[i].name);
    else
        snprintf(text.text, sizeof text.text, "%d %ss", (int)(length / units[i].length),
                 units[i].name);
    return text;
}

/* A date at midnight, and otherwise as much of the clock as ticks this far apart need. */
static fsvg_status time_tick(tab *t, int64_t time, int64_t spacing, fsvg_str *tick)
{
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    fsvg_short_text iso = fsvg_time_text(time); /* 2025-03-04T05:06:07Z */
    if (time % FSVG_DAY != 0)
        return fsvg_arena_print(t->arena, tick, "%.*s", spacing < FSVG_MINUTE ? 8 : 5,
                                iso.text + 11);
    if (spacing >= 64 * FSVG_DAY)
        return fsvg_arena_print(t->arena, tick, "%.10s", iso.text);
    size_t month = (size_t)(iso.text[5] - '0') * 10 + (size_t)(iso.text[6] - '1');
    return fsvg_arena_print(t->arena, tick, "%.3s %d", months + month * 3,
                            (iso.text[8] - '0') * 10 + iso.text[9] - '0');
}

static fsvg_status make_time_axis(tab *t, const fsvg_timeline *timeline, axis *a)
{
    int64_t length = (int64_t)timeline->len * timeline->step;
    int64_t minor = fsvg_round_length(length / MAX_TICKS, timeline->step);
    int64_t major = fsvg_round_length(length / MAX_MAJOR_TICKS, minor);
    *a = (axis){.len = timeline->len, .is_time = true};
    for (size_t i = 0; i < a->len; i++) {
        int64_t start = timeline->start + (int64_t)i * timeline->step;
        fsvg_chart_column *column = &a->columns[i];
        a->points[i] = &timeline->columns[i];
        column->has_data = a->points[i]->profiles > 0;
        column->is_minor = start % major != 0;
        a->filled += column->has_data;
        FSVG_TRY(fsvg_arena_print(t->arena, &column->title, "%s, %s",
                                  fsvg_stretch_text(start, start + timeline->step).text,
                                  fsvg_count_text((size_t)a->points[i]->profiles, "profile").text));
        if (start % minor == 0)
            FSVG_TRY(time_tick(t, start, minor, &column->tick));
    }
    return FSVG_OK;
}

static fsvg_str shorten(fsvg_str name)
{
    if (name.len <= MAX_COMMIT_TICK)
        return name;
    size_t len = MAX_COMMIT_TICK - 2;
    while (len > 0 && (name.ptr[len] & 0xC0) == 0x80)
        len--;
    return fsvg_str_head(name, len);
}

/* The newest commits. Labels are spaced from the last one back. */
static fsvg_status make_commit_axis(tab *t, axis *a)
{
    size_t count = t->trends.commits.len;
    *a = (axis){.len = FSVG_MIN(count, MAX_COMMITS)};
    a->filled = a->len;
    size_t spacing = (a->len + MAX_MAJOR_TICKS - 1) / MAX_MAJOR_TICKS;
    for (size_t i = 0; i < a->len; i++) {
        const fsvg_commit *commit = &t->trends.commits.items[count - a->len + i];
        fsvg_chart_column *column = &a->columns[i];
        a->points[i] = &commit->point;
        column->has_data = true;
        if ((a->len - 1 - i) % spacing == 0)
            column->tick = shorten(commit->name);
        FSVG_TRY(fsvg_arena_print(t->arena, &column->title, "%s %s, %s", t->trends.commit_key.ptr,
                                  commit->name.ptr,
                                  fsvg_count_text((size_t)commit->point.profiles, "profile").text));
    }
    return FSVG_OK;
}

static fsvg_chart chart_on(const axis *a, fsvg_str label, const fsvg_chart_layer *layers,
                           size_t count)
{
    return (fsvg_chart){label, a->columns, a->len, layers, count, .is_continuous = a->is_time};
}

static double shown_weight(const tab *t, double sum, int64_t profiles, bool takes_mean)
{
    return t->factor * (takes_mean && profiles > 0 ? sum / (double)profiles : sum);
}

static void begin_card(tab *t, fsvg_str title, fsvg_str caption)
{
    fsvg_html_card_begin(&t->out, title, true);
    fsvg_html_element(&t->out, "p", "class=\"caption\"", caption);
}

/* The heaviest bands, and one for all the rest. */
typedef struct stacking {
    fsvg_chart_layer layers[FSVG_CATEGORY_COUNT + 1];
    fsvg_html_share legend[FSVG_CATEGORY_COUNT + 1];
    double values[FSVG_CATEGORY_COUNT + 1][FSVG_MAX_TREND_COLUMNS];
    size_t len;
} stacking;

static int by_weight(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_trend_band *bands = context;
    return FSVG_COMPARE(bands[b].total, bands[a].total);
}

static int by_id(const void *context, uint32_t a, uint32_t b)
{
    (void)context;
    return FSVG_COMPARE(a, b);
}

static int by_name(const void *context, uint32_t a, uint32_t b)
{
    const fsvg_str *names = context;
    return fsvg_str_compare(names[a], names[b]);
}

/* Those that get a colour come first: commits as they appear, anything else by name. */
static fsvg_status order_bands(tab *t, const fsvg_timeline *timeline, fsvg_ids *order)
{
    for (uint32_t i = 0; i < timeline->bands.len; i++) {
        if (timeline->bands.items[i].total > 0)
            FSVG_TRY(FSVG_PUSH(t->arena, *order, i));
    }
    FSVG_TRY(fsvg_sort_ids(order->items, order->len, by_weight, timeline->bands.items));
    bool are_commits = fsvg_str_equal(t->trends.stacking_key, t->trends.commit_key);
    return fsvg_sort_ids(order->items, FSVG_MIN(order->len, FSVG_CATEGORY_COUNT),
                         are_commits ? by_id : by_name, timeline->values.texts.items);
}

static fsvg_status name_layer(tab *t, stacking *s, size_t layer, size_t band_count)
{
    fsvg_html_share *share = &s->legend[layer];
    fsvg_str key = t->trends.stacking_key, amount;
    share->color = key.len ? fsvg_category_color(layer) : TOTAL_COLOR;
    if (layer == FSVG_CATEGORY_COUNT) {
        share->color = FSVG_HTML_NEUTRAL;
        if (band_count > layer + 1)
            FSVG_TRY(fsvg_arena_print(t->arena, &share->name, "[%zu others]", band_count - layer));
    }
    if (key.len > 0 && share->name.len == 0)
        FSVG_TRY(fsvg_arena_print(t->arena, &share->name, "[no %.*s]", FSVG_SPREAD(key)));
    FSVG_TRY(fsvg_arena_print(t->arena, &amount, "%s%%",
                              fsvg_fixed_text(100 * share->fraction, 1).text));
    share->amount = amount.ptr;
    s->layers[layer] = (fsvg_chart_layer){share->name, share->color, s->values[layer]};
    return FSVG_OK;
}

static fsvg_status stack_bands(tab *t, const fsvg_timeline *timeline, stacking *s)
{
    fsvg_ids order = {0};
    FSVG_TRY(order_bands(t, timeline, &order));
    double whole = 0;
    for (size_t i = 0; i < order.len; i++)
        whole += timeline->bands.items[order.items[i]].total;
    for (size_t i = 0; i < order.len; i++) {
        const fsvg_trend_band *band = &timeline->bands.items[order.items[i]];
        size_t layer = FSVG_MIN(i, FSVG_CATEGORY_COUNT);
        for (size_t c = 0; c < timeline->len; c++)
            s->values[layer][c] += shown_weight(t, band->columns[c], timeline->columns[c].profiles,
                                                t->metric->is_gauge);
        s->legend[layer].fraction += band->total / whole;
        s->legend[layer].name = timeline->values.texts.items[order.items[i]];
    }
    s->len = FSVG_MIN(order.len, FSVG_CATEGORY_COUNT + 1);
    for (size_t layer = 0; layer < s->len; layer++)
        FSVG_TRY(name_layer(t, s, layer, order.len));
    return FSVG_OK;
}

/* The two sides of a comparison share an axis, if their columns are equally long. */
static double shared_top(const tab *t)
{
    const fsvg_timeline *sides = t->trends.timelines;
    double top = 0;
    for (size_t i = 0; i < 2 && sides[0].step == sides[1].step; i++) {
        for (size_t c = 0; c < sides[i].len; c++) {
            const fsvg_trend_point *point = &sides[i].columns[c];
            top = fmax(top, shown_weight(t, point->total, point->profiles, t->metric->is_gauge));
        }
    }
    return top;
}

static fsvg_status put_timeline(tab *t, const fsvg_history_side *side, const axis *a,
                                const fsvg_timeline *timeline)
{
    stacking s = {0};
    FSVG_TRY(stack_bands(t, timeline, &s));
    fsvg_str key = t->trends.stacking_key, conditions, title, caption;
    FSVG_TRY(fsvg_side_conditions(side, t->arena, &conditions));
    FSVG_TRY(fsvg_arena_print(t->arena, &title, "%s%s%.*s%s%s",
                              side->is_baseline ? "Timeline of the baseline" : "Timeline",
                              key.len ? " by " : "", FSVG_SPREAD(key), conditions.len ? ", " : "",
                              conditions.ptr));
    FSVG_TRY(fsvg_arena_print(t->arena, &caption, "%s %s in each %s. Times are UTC.",
                              t->metric->is_gauge ? "Mean" : "Total", t->metric->name,
                              length_text(timeline->step).text));
    begin_card(t, title, caption);
    fsvg_chart chart = chart_on(a, title, s.layers, s.len);
    chart.unit = t->unit;
    chart.least_top = shared_top(t);
    fsvg_write_chart(&chart, &t->out);
    if (key.len > 0)
        fsvg_html_legend(&t->out, s.legend, s.len);
    fsvg_html_card_end(&t->out);
    return FSVG_OK;
}

static void put_multiple(tab *t, const axis *a, fsvg_chart_layer layer, const char *unit)
{
    fsvg_str name = layer.name;
    fsvg_put(&t->out, "<div><h4><code title=\"");
    fsvg_put_xml(&t->out, name);
    fsvg_put(&t->out, "\">");
    fsvg_html_element(&t->out, "bdi", "dir=\"ltr\"", name);
    fsvg_put(&t->out, "</code> <small>");
    fsvg_put_xml(&t->out, fsvg_str_of(fsvg_chart_value_text(layer.values[0], unit).text));
    fsvg_put(&t->out, " \xe2\x86\x92 ");
    fsvg_put_xml(&t->out, fsvg_str_of(fsvg_chart_value_text(layer.values[a->len - 1], unit).text));
    fsvg_put(&t->out, "</small></h4>");
    layer.name = FSVG_STR("");
    fsvg_chart chart = chart_on(a, name, &layer, 1);
    chart.unit = unit;
    chart.is_small = true;
    fsvg_write_chart(&chart, &t->out);
    fsvg_put(&t->out, "</div>\n");
}

/* Shares, since columns differ in how many profiles they hold. */
static void put_function_trends(tab *t, const axis *a, fsvg_str title, fsvg_str caption)
{
    double values[FSVG_MAX_TREND_COLUMNS] = {0};
    begin_card(t, title, caption);
    fsvg_put(&t->out, "<div class=\"multiples\">\n");
    if (!a->is_time) {
        for (size_t c = 0; c < a->len; c++)
            values[c] = shown_weight(t, a->points[c]->total, a->points[c]->profiles, true);
        put_multiple(t, a,
                     (fsvg_chart_layer){FSVG_STR("[total per profile]"), FSVG_HTML_NEUTRAL, values},
                     t->unit);
    }
    const fsvg_strs *names = &t->trends.functions.texts;
    for (size_t f = 0; f < FSVG_MIN(names->len, FSVG_MAX_TREND_FUNCTIONS - (size_t)!a->is_time);
         f++) {
        for (size_t c = 0; c < a->len; c++) {
            const fsvg_trend_point *point = a->points[c];
            values[c] = point->total > 0 ? 100 * point->self[f] / point->total : 0;
        }
        put_multiple(t, a, (fsvg_chart_layer){names->items[f], TOTAL_COLOR, values}, NULL);
    }
    fsvg_put(&t->out, "</div>\n");
    fsvg_html_card_end(&t->out);
}

static fsvg_status put_commit_trends(tab *t)
{
    axis a;
    fsvg_str title, caption;
    FSVG_TRY(make_commit_axis(t, &a));
    FSVG_TRY(fsvg_arena_print(t->arena, &title, "Trend of the top functions by %s",
                              t->trends.commit_key.ptr));
    FSVG_TRY(fsvg_arena_print(t->arena, &caption, "Self share of the total, oldest %s first.",
                              t->trends.commit_key.ptr));
    if (a.len < t->trends.commits.len)
        FSVG_TRY(fsvg_arena_print(t->arena, &caption, "%s These are the last %zu of %zu.",
                                  caption.ptr, a.len, t->trends.commits.len));
    put_function_trends(t, &a, title, caption);
    return FSVG_OK;
}

static fsvg_status put_cards(tab *t, const fsvg_history_side *sides, size_t side_count)
{
    axis a = {0};
    for (size_t i = side_count; i-- > 0;) {
        FSVG_TRY(make_time_axis(t, &t->trends.timelines[i], &a));
        FSVG_TRY(put_timeline(t, &sides[i], &a, &t->trends.timelines[i]));
    }
    if (t->trends.commits.len > 1)
        FSVG_TRY(put_commit_trends(t));
    if (a.filled < 2 || t->trends.functions.texts.len == 0)
        return FSVG_OK;
    fsvg_str caption;
    FSVG_TRY(fsvg_arena_print(t->arena, &caption, "Self share of the total in each %s.",
                              length_text(t->trends.timelines[FSVG_AFTER].step).text));
    put_function_trends(t, &a, FSVG_STR("Trend of the top functions over time"), caption);
    return FSVG_OK;
}

fsvg_status fsvg_make_history_tab(fsvg_job *job, const fsvg_selection *selection,
                                  const fsvg_history_side *sides, size_t side_count,
                                  fsvg_history_answer *answer)
{
    const fsvg_picture *picture = &job->settings.picture;
    tab t = {
        .arena = &job->arena,
        .out = fsvg_output_to_memory(&job->arena),
        .metric = fsvg_shown_metric(&answer->profile),
        .factor = picture->factor > 0 ? picture->factor : 1,
    };
    t.unit = picture->count_name ? picture->count_name : t.metric->unit;
    FSVG_TRY(fsvg_find_trends(job, selection, sides, side_count, &answer->profile, &t.trends));
    FSVG_TRY(put_cards(&t, sides, side_count));
    answer->tab =
        (fsvg_report_extra){"history", "History", .css = fsvg_template_history_charts_css};
    return fsvg_output_text(&t.out, &answer->tab.html);
}
