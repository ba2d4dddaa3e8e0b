/* A column chart for a page, as inline SVG that needs no script. It fills the width of its
 * container, and every column has a tooltip. */
#ifndef FSVG_RENDER_HISTORY_CHART_H
#define FSVG_RENDER_HISTORY_CHART_H

#include "render/color/color.h"

typedef struct fsvg_chart_column {
    fsvg_str title; /* starts the tooltip */
    fsvg_str tick;  /* its label on the axis; may be empty */
    bool is_minor;  /* the label gives way where room is short */
    bool has_data;
} fsvg_chart_column;

typedef struct fsvg_chart_layer {
    fsvg_str name; /* may be empty if it is the only one */
    fsvg_color color;
    const double *values; /* by column; never negative */
} fsvg_chart_layer;

typedef struct fsvg_chart {
    fsvg_str label; /* for screen readers */
    const fsvg_chart_column *columns;
    size_t column_count;
    const fsvg_chart_layer *layers; /* stacked, from the bottom */
    size_t layer_count;
    const char *unit;
    double least_top; /* the axis reaches at least this high */
    bool is_small;
    bool is_continuous; /* columns are stretches of time, so a label marks a left edge */
} fsvg_chart;

/* A value as the tooltips give it. Escape it. */
fsvg_short_text fsvg_chart_value_text(double value, const char *unit);

void fsvg_write_chart(const fsvg_chart *chart, fsvg_output *out);
/* A grid with a small chart for each layer. */
void fsvg_write_multiples(const fsvg_chart *chart, fsvg_output *out);

/* The style sheet for both. */
extern const fsvg_str fsvg_template_history_charts_css;

#endif
