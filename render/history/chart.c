/* Positions across are percentages and those down are pixels, so text is never stretched. */
#include "render/history/chart.h"

#include "model/quantity.h"
#include "model/unit.h"
#include "render/document/widgets.h"
#include "render/escape.h"

#include <math.h>
#include <stdio.h>

enum {
    TOP_MARGIN = 8,
    AXIS_HEIGHT = 22,
    LARGE_HEIGHT = 200,
    SMALL_HEIGHT = 72,
};

typedef struct plot {
    const fsvg_chart *chart;
    fsvg_output *out;
    double step; /* between grid lines */
    int lines, height;
} plot;

static fsvg_short_text suffixed(double number, const char *suffix)
{
    fsvg_decimal rounded = {llround(number * 1000), 3};
    fsvg_short_text text;
    snprintf(text.text, sizeof text.text, "%.40s%s", fsvg_decimal_text(rounded).text, suffix);
    return text;
}

fsvg_short_text fsvg_chart_value_text(double value, const char *unit)
{
    int places;
    if (value >= 1 && !fsvg_unit_is_time(unit, &places))
        value = value < 1000 ? round(value * 100) / 100 : round(value);
    fsvg_decimal amount = {INT64_MAX, 0};
    fsvg_decimal_from_double(value, &amount);
    return fsvg_quantity_text(amount, unit);
}

/* Short enough for the margin: counts lose their unit. */
static fsvg_short_text axis_text(double value, const char *unit)
{
    static const char *const counts[] = {"", "k", "M", "G", "T", "P", "E", NULL};
    static const char *const bytes[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", NULL};
    static const char *const times[] = {" ns", " \xc2\xb5s", " ms", " s", "k s", "M s", NULL};
    if (value == 0)
        return suffixed(value, "");
    int places = 0;
    const char *const *suffix = fsvg_unit_is_time(unit, &places) ? times : counts;
    suffix = strcmp(unit, FSVG_UNIT_BYTES) == 0 ? bytes : suffix;
    double base = suffix == bytes ? 1024 : 1000;
    for (value *= (double)fsvg_power_of_ten(places); value > base - 0.01 && suffix[1]; suffix++)
        value /= base;
    return suffixed(value, *suffix);
}

/* The next of 1, 2, 5, 10...; for bytes, the next power of two. */
static double round_step(double least, const char *unit)
{
    if (strcmp(unit, FSVG_UNIT_BYTES) == 0)
        return exp2(ceil(log2(least)));
    double decade = pow(10, floor(log10(least))), multiple = least / decade;
    return decade * (multiple <= 1 ? 1 : multiple <= 2 ? 2 : multiple <= 5 ? 5 : 10);
}

static double column_total(const fsvg_chart *chart, size_t column)
{
    double total = 0;
    for (size_t i = 0; i < chart->layer_count; i++)
        total += chart->layers[i].values[column];
    return total;
}

static plot lay_out(const fsvg_chart *chart, fsvg_output *out)
{
    double highest = chart->least_top;
    for (size_t i = 0; i < chart->column_count; i++)
        highest = fmax(highest, column_total(chart, i));
    highest = highest > 0 ? highest * (1 - 1e-9) : 1;
    double step = round_step(highest / (chart->is_small ? 3 : 5), chart->unit);
    return (plot){chart, out, step, (int)ceil(highest / step),
                  chart->is_small ? SMALL_HEIGHT : LARGE_HEIGHT};
}

/* A whole pixel, so that stacked bars never gap. */
static double y_of(const plot *p, double value)
{
    return TOP_MARGIN + round(p->height * (1 - value / (p->step * p->lines)));
}

static void put_pixels(const plot *p, const char *attribute, double pixels)
{
    fsvg_put_format(p->out, " %s=\"", attribute);
    fsvg_put_number(p->out, pixels, 0);
    fsvg_put_char(p->out, '"');
}

static void put_columns(const plot *p, const char *attribute, double columns)
{
    fsvg_put_format(p->out, " %s=\"", attribute);
    fsvg_put_number(p->out, 100 * columns / (double)p->chart->column_count, 2);
    fsvg_put(p->out, "%\"");
}

static void put_grid(const plot *p)
{
    for (int line = 0; line <= p->lines; line++) {
        double y = y_of(p, p->step * line);
        fsvg_put(p->out, "<rect class=\"rule\" width=\"100%\" height=\"1\" fill=\"#ddd\"");
        put_pixels(p, "y", y);
        fsvg_put(p->out, "/><text x=\"-6\" text-anchor=\"end\"");
        put_pixels(p, "y", y + 4);
        fsvg_put_format(p->out, ">%s</text>", axis_text(p->step * line, p->chart->unit).text);
    }
}

static void put_tick(const plot *p, size_t index)
{
    const fsvg_chart *chart = p->chart;
    const fsvg_chart_column *column = &chart->columns[index];
    if (column->tick.len == 0 || (column->is_minor && chart->is_small))
        return;
    double x = (double)index + (chart->is_continuous ? 0 : 0.5);
    double across = x / (double)chart->column_count;
    fsvg_put(p->out, column->is_minor ? "<g class=\"minor\">" : "<g>");
    fsvg_put(p->out, "<rect class=\"rule\" width=\"1\" height=\"5\" fill=\"#ddd\"");
    put_columns(p, "x", x);
    put_pixels(p, "y", TOP_MARGIN + p->height);
    fsvg_put_format(p->out, "/><text text-anchor=\"%s\"", across > 0.94 ? "end" : "middle");
    put_columns(p, "x", x);
    put_pixels(p, "y", TOP_MARGIN + p->height + AXIS_HEIGHT - 5);
    fsvg_put_char(p->out, '>');
    fsvg_put_xml(p->out, column->tick);
    fsvg_put(p->out, "</text></g>");
}

static void put_tooltip_line(const plot *p, fsvg_str name, double value)
{
    fsvg_put_char(p->out, '\n');
    fsvg_put_xml(p->out, name);
    fsvg_put(p->out, name.len ? ": " : "");
    fsvg_put_xml(p->out, fsvg_str_of(fsvg_chart_value_text(value, p->chart->unit).text));
}

static void put_tooltip(const plot *p, size_t column)
{
    const fsvg_chart *chart = p->chart;
    fsvg_put(p->out, "<title>");
    fsvg_put_xml(p->out, chart->columns[column].title);
    if (chart->layer_count > 1)
        put_tooltip_line(p, FSVG_STR("Total"), column_total(chart, column));
    for (size_t i = chart->layer_count; i-- > 0;) {
        if (chart->layer_count == 1 || chart->layers[i].values[column] > 0)
            put_tooltip_line(p, chart->layers[i].name, chart->layers[i].values[column]);
    }
    fsvg_put(p->out, "</title>");
}

/* As a share of a column. Thin bars touch, since gaps would flicker; a lone one stays a bar. */
static double bar_width(const fsvg_chart *chart)
{
    double count = (double)chart->column_count;
    if (chart->is_small && count > 20)
        return 1.02;
    return fmin(chart->is_continuous ? 0.86 : 0.7, count * (chart->is_small ? 0.2 : 0.08));
}

static void put_column(const plot *p, size_t column)
{
    const fsvg_chart *chart = p->chart;
    double width = bar_width(chart);
    fsvg_put(p->out, "<g class=\"column\">");
    put_tooltip(p, column);
    fsvg_put(p->out, "<rect class=\"reach\" fill-opacity=\"0\"");
    put_columns(p, "x", (double)column);
    put_columns(p, "width", 1);
    put_pixels(p, "height", TOP_MARGIN + p->height);
    fsvg_put(p->out, "/>");
    double below = 0;
    for (size_t i = 0; i < chart->layer_count; i++) {
        double value = chart->layers[i].values[column];
        if (value <= 0)
            continue;
        fsvg_put(p->out, "<rect fill=\"");
        fsvg_put_color(p->out, chart->layers[i].color);
        fsvg_put_char(p->out, '"');
        put_columns(p, "x", (double)column + (1 - width) / 2);
        put_columns(p, "width", width);
        put_pixels(p, "y", y_of(p, below + value));
        put_pixels(p, "height", y_of(p, below) - y_of(p, below + value));
        fsvg_put(p->out, "/>");
        below += value;
    }
    fsvg_put(p->out, "</g>");
}

void fsvg_write_chart(const fsvg_chart *chart, fsvg_output *out)
{
    plot p = lay_out(chart, out);
    /* The labels of the grid hang in the figure's margin, which it has even without styles. */
    fsvg_put_format(out,
                    "<figure class=\"chart%s\"><svg role=\"img\" width=\"100%%\" height=\"%d\" "
                    "overflow=\"visible\" shape-rendering=\"crispEdges\" font-size=\"11\" "
                    "aria-label=\"",
                    chart->is_small ? " small" : "", TOP_MARGIN + p.height + AXIS_HEIGHT);
    fsvg_put_xml(out, chart->label);
    fsvg_put(out, "\">");
    put_grid(&p);
    for (size_t i = 0; i < chart->column_count; i++) {
        put_tick(&p, i);
        if (chart->columns[i].has_data)
            put_column(&p, i);
    }
    fsvg_put(out, "</svg></figure>\n");
}

static void put_value(const fsvg_chart *chart, size_t column, fsvg_output *out)
{
    fsvg_put_xml(
        out, fsvg_str_of(fsvg_chart_value_text(chart->layers->values[column], chart->unit).text));
}

void fsvg_write_multiples(const fsvg_chart *chart, fsvg_output *out)
{
    fsvg_put(out, "<div class=\"multiples\">\n");
    for (size_t i = 0; i < chart->layer_count; i++) {
        fsvg_chart_layer layer = {FSVG_STR(""), chart->layers[i].color, chart->layers[i].values};
        fsvg_chart one = *chart;
        one.label = chart->layers[i].name;
        one.layers = &layer;
        one.layer_count = 1;
        one.is_small = true;
        fsvg_put(out, "<div><h4><code title=\"");
        fsvg_put_xml(out, one.label);
        fsvg_put(out, "\">");
        fsvg_html_element(out, "bdi", "dir=\"ltr\"", one.label);
        fsvg_put(out, "</code> <small>");
        put_value(&one, 0, out);
        fsvg_put(out, " \xe2\x86\x92 ");
        put_value(&one, one.column_count - 1, out);
        fsvg_put(out, "</small></h4>");
        fsvg_write_chart(&one, out);
        fsvg_put(out, "</div>\n");
    }
    fsvg_put(out, "</div>\n");
}
