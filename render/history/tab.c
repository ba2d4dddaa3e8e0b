#include "render/history/tab.h"

#include "base/sort.h"
#include "model/quantity.h"
#include "render/document/widgets.h"
#include "render/history/chart.h"

#include <math.h>
#include <stdio.h>

enum {
    TOTAL_COLOR = 0xF0935F,
    CHANGED_COLOR = 0xD9482B,
    MAX_TICKS = 8,
    MAX_MAJOR_TICKS = 4,
    MAX_COMMIT_TICK = 9, /* bytes */
};

typedef struct tab {
    const fsvg_history_view *view;
    const fsvg_trends *trends;
    fsvg_document *document;
    fsvg_arena *arena;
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
    size_t count = t->trends->commits->len;
    *a = (axis){.len = FSVG_MIN(count, FSVG_MAX_TREND_COLUMNS)};
    a->filled = a->len;
    size_t spacing = (a->len + MAX_MAJOR_TICKS - 1) / MAX_MAJOR_TICKS;
    for (size_t i = 0; i < a->len; i++) {
        const fsvg_commit *commit = &t->trends->commits->items[count - a->len + i];
        fsvg_chart_column *column = &a->columns[i];
        a->points[i] = &t->trends->by_commit[count - a->len + i];
        column->has_data = true;
        if ((a->len - 1 - i) % spacing == 0)
            column->tick = shorten(commit->name);
        FSVG_TRY(fsvg_arena_print(t->arena, &column->title, "%s %s, %s",
                                  t->trends->commits->key.ptr, commit->name.ptr,
                                  fsvg_count_text((size_t)a->points[i]->profiles, "profile").text));
    }
    return FSVG_OK;
}

static fsvg_chart chart_on(const axis *a, fsvg_str label, const fsvg_chart_layer *layers,
                           size_t count)
{
    return (fsvg_chart){label, a->columns, a->len, layers, count, .is_continuous = a->is_time};
}

/* Per profile, so that two in one column are no spike. */
static double shown_weight(const tab *t, double sum, int64_t profiles)
{
    double factor = t->view->measure.factor > 0 ? t->view->measure.factor : 1;
    return profiles > 0 ? factor * sum / (double)profiles : 0;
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
    bool are_commits = fsvg_str_equal(t->trends->stacking_key, t->trends->commits->key);
    return fsvg_sort_ids(order->items, FSVG_MIN(order->len, FSVG_CATEGORY_COUNT),
                         are_commits ? by_id : by_name, timeline->values.texts.items);
}

static fsvg_status name_layer(tab *t, stacking *s, size_t layer, size_t band_count)
{
    fsvg_html_share *share = &s->legend[layer];
    fsvg_str key = t->trends->stacking_key, amount;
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
            s->values[layer][c] += shown_weight(t, band->columns[c], timeline->columns[c].profiles);
        s->legend[layer].fraction += band->total / whole;
        s->legend[layer].name = timeline->values.texts.items[order.items[i]];
    }
    s->len = FSVG_MIN(order.len, FSVG_CATEGORY_COUNT + 1);
    for (size_t layer = 0; layer < s->len; layer++)
        FSVG_TRY(name_layer(t, s, layer, order.len));
    return FSVG_OK;
}

/* The two sides of a comparison share an axis. */
static double shared_top(const tab *t)
{
    const fsvg_timeline *sides = t->trends->timelines;
    double top = 0;
    for (size_t i = 0; i < 2; i++) {
        for (size_t c = 0; c < sides[i].len; c++) {
            const fsvg_trend_point *point = &sides[i].columns[c];
            top = fmax(top, shown_weight(t, point->total, point->profiles));
        }
    }
    return top;
}

static fsvg_status add_timeline(tab *t, fsvg_side side, const axis *a)
{
    const fsvg_timeline *timeline = &t->trends->timelines[side];
    stacking s = {0};
    FSVG_TRY(stack_bands(t, timeline, &s));
    fsvg_str key = t->trends->stacking_key, conditions = t->view->conditions[side], title;
    FSVG_TRY(fsvg_arena_print(t->arena, &title, "%s%s%.*s%s%s",
                              side == FSVG_BEFORE ? "Timeline of the baseline" : "Timeline",
                              key.len ? " by " : "", FSVG_SPREAD(key), conditions.len ? ", " : "",
                              conditions.ptr));
    fsvg_chart chart = chart_on(a, title, s.layers, s.len);
    chart.unit = t->view->measure.unit;
    chart.least_top = shared_top(t);
    fsvg_output html = fsvg_output_to_memory(t->arena);
    fsvg_write_chart(&chart, &html);
    if (key.len > 0)
        fsvg_html_legend(&html, s.legend, s.len);
    fsvg_document_add(t->document, FSVG_BLOCK_SECTION, title);
    fsvg_document_print(t->document, FSVG_BLOCK_CAPTION,
                        "Mean %s per profile in each %s. Times are UTC.", t->view->metric,
                        length_text(timeline->step).text);
    fsvg_document_figure(t->document, &html);
    fsvg_document_end(t->document);
    return FSVG_OK;
}

/* A chart for the total, unless the timeline is that, and one for each function. */
static void add_multiples(tab *t, const axis *a)
{
    const fsvg_strs *names = &t->trends->functions.texts;
    double values[FSVG_MAX_TREND_FUNCTIONS + 1][FSVG_MAX_TREND_COLUMNS];
    fsvg_chart_layer layers[FSVG_MAX_TREND_FUNCTIONS + 1] = {
        {FSVG_STR("[total per profile]"), FSVG_HTML_NEUTRAL, values[0]}};
    for (size_t f = 0; f < names->len; f++)
        layers[f + 1] = (fsvg_chart_layer){
            names->items[f], f < t->trends->changed ? CHANGED_COLOR : TOTAL_COLOR, values[f + 1]};
    for (size_t c = 0; c < a->len; c++) {
        const fsvg_trend_point *point = a->points[c];
        values[0][c] = shown_weight(t, point->total, point->profiles);
        for (size_t f = 0; f < names->len; f++)
            values[f + 1][c] = shown_weight(t, point->functions[f], point->profiles);
    }
    fsvg_chart chart = chart_on(a, FSVG_STR(""), layers + a->is_time, names->len + !a->is_time);
    chart.unit = t->view->measure.unit;
    if (t->trends->changed > 0)
        fsvg_document_append(t->document,
                             " First, in red and with callees, %s that changed; then the heaviest, "
                             "by self weight.",
                             t->trends->changed == 1 ? "the function" : "the functions");
    else
        fsvg_document_append(t->document, " The heaviest functions, by self weight.");
    fsvg_output html = fsvg_output_to_memory(t->arena);
    fsvg_write_multiples(&chart, &html);
    fsvg_document_figure(t->document, &html);
    fsvg_document_end(t->document);
}

static const char *outcome_at(const tab *t, size_t commit)
{
    const fsvg_commit_changes *changes = t->view->changes.changes;
    for (size_t i = 0; changes && i < changes->list.len; i++) {
        if (changes->list.items[i].commit == commit)
            return fsvg_outcome_name(changes->list.items[i].verdict.outcome);
    }
    return "";
}

/* The charts have room for only a few names, and those cut short. */
static void add_commit_table(tab *t, const axis *a)
{
    const fsvg_commits *commits = t->trends->commits;
    fsvg_table table = {.arena = t->arena};
    fsvg_table_column(&table, commits->key.ptr, FSVG_COLUMN_CODE, 0);
    fsvg_table_column(&table, "Change", FSVG_COLUMN_TEXT, FSVG_COLUMN_OPTIONAL | FSVG_COLUMN_ASIDE);
    fsvg_table_column(&table, "First profile", FSVG_COLUMN_NUMBER, FSVG_COLUMN_OPTIONAL);
    fsvg_table_column(&table, "Profiles", FSVG_COLUMN_NUMBER, FSVG_COLUMN_OPTIONAL);
    fsvg_table_column(&table, "Mean", FSVG_COLUMN_NUMBER, 0);
    for (size_t i = 0; i < a->len; i++) {
        const fsvg_commit *commit = &commits->items[commits->len - 1 - i];
        const fsvg_trend_point *point = a->points[a->len - 1 - i];
        fsvg_table_add(&table, commit->name);
        fsvg_table_print(&table, "%s", outcome_at(t, commits->len - 1 - i))->tone =
            FSVG_TONE_STRONG;
        fsvg_table_print(&table, "%s",
                         fsvg_time_text(commit->first - commit->first % FSVG_SECOND).text);
        fsvg_table_count(&table, point->profiles);
        fsvg_table_print(&table, "%s",
                         fsvg_chart_value_text(shown_weight(t, point->total, point->profiles),
                                               t->view->measure.unit)
                             .text);
    }
    fsvg_document_print(t->document, FSVG_BLOCK_SECTION, "Each %s, newest first", commits->key.ptr);
    fsvg_document_set_id(t->document, "commits");
    fsvg_document_table(t->document, &table);
    fsvg_document_end(t->document);
}

static fsvg_status add_commit_trends(tab *t)
{
    const fsvg_commits *commits = t->trends->commits;
    axis a;
    FSVG_TRY(make_commit_axis(t, &a));
    fsvg_document_print(t->document, FSVG_BLOCK_SECTION, "Trend by %s", commits->key.ptr);
    fsvg_document_print(t->document, FSVG_BLOCK_CAPTION, "Means per profile, oldest %s first.",
                        commits->key.ptr);
    if (a.len < commits->len)
        fsvg_document_append(t->document, " These are the last %zu of %zu.", a.len, commits->len);
    add_multiples(t, &a);
    add_commit_table(t, &a);
    return FSVG_OK;
}

fsvg_status fsvg_compose_history_tab(const fsvg_history_view *view, fsvg_document *document)
{
    tab t = {view, view->trends, document, document->arena};
    axis a = {0};
    if (view->changes.changes)
        fsvg_compose_commit_changes(view->changes, view->top, document);
    for (size_t side = t.trends->side_count; side-- > 0;) {
        FSVG_TRY(make_time_axis(&t, &t.trends->timelines[side], &a));
        FSVG_TRY(add_timeline(&t, (fsvg_side)side, &a));
    }
    if (t.trends->commits->len > 1)
        FSVG_TRY(add_commit_trends(&t));
    if (a.filled < 2 || t.trends->functions.texts.len == 0)
        return document->status;
    fsvg_document_section(document, NULL, "Trend over time");
    fsvg_document_print(document, FSVG_BLOCK_CAPTION, "Means per profile in each %s.",
                        length_text(t.trends->timelines[FSVG_AFTER].step).text);
    add_multiples(&t, &a);
    return document->status;
}
