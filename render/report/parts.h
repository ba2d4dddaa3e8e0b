/* What the tabs of the script-free layer share: graphs, legends, figures and budgets. */
#ifndef FSVG_RENDER_REPORT_PARTS_H
#define FSVG_RENDER_REPORT_PARTS_H

#include "render/report/plan.h"
#include "render/svg/graph.h"

/* One drawing of the tabs. */
typedef struct fsvg_tabs {
    const fsvg_report_plan *plan;
    const fsvg_summary *summary; /* the plan's */
    double detail;               /* up to 1: the share of each view's usual budget */
    fsvg_output *out, *sheet;    /* both in memory; `sheet` is NULL without --css */
    fsvg_arena *arena;
    fsvg_error *err;
    fsvg_ids sandwiches; /* the functions that have one */
    size_t graph_count;
} fsvg_tabs;

/* `usual` rows or frames at this detail, but at least `least`. */
size_t fsvg_tabs_budget(const fsvg_tabs *tabs, size_t usual, size_t least);

/* Takes the weight off the nodes below `rows`, adding them to `*left_out`. Frames of equal weight
 * stay or go together, so a chain longer than a graph's budget would otherwise go whole. */
fsvg_status fsvg_cut_rows(const fsvg_tabs *tabs, fsvg_tree *tree, size_t rows, size_t *left_out);

typedef struct fsvg_tab_graph {
    const fsvg_tree *tree, *callers; /* the second makes a sandwich, or is NULL */
    const char *title;
    fsvg_layout layout;
    size_t frames;            /* the budget */
    size_t width;             /* pixels; 0 is the default */
    int64_t fills_width;      /* 0 for the tree's own total */
    int64_t hundred_percent;  /* needed with `fills_width`, and only then */
    const fsvg_color *colors; /* by frame; NULL for the plan's */
    fsvg_str root_name;
    size_t opening_row; /* it opens scrolled by so many rows */
} fsvg_tab_graph;

/* Adds to `*left_out` the frames that it could not draw. */
fsvg_status fsvg_put_tab_graph(fsvg_tabs *tabs, const fsvg_tab_graph *graph, size_t *left_out);

typedef enum fsvg_tab_legend {
    FSVG_LEGEND_COLORS,
    FSVG_LEGEND_CHANGE, /* callees included */
    FSVG_LEGEND_SELF_CHANGE,
} fsvg_tab_legend;

void fsvg_put_tab_legend(const fsvg_tabs *tabs, fsvg_tab_legend kind);
/* Says that `count` of `what`, a plural, are not shown. Nothing for 0. */
void fsvg_put_left_out(const fsvg_tabs *tabs, size_t count, const char *what);

/* A name, cut if it is absurdly long. */
void fsvg_put_tab_name(const fsvg_tabs *tabs, fsvg_str name);
/* An empty document that cuts names likewise. */
fsvg_document fsvg_tab_document(const fsvg_tabs *tabs);
/* Gives swatches, and links to their sandwiches, to a table of the first functions of `order`, or
 * for NULL of the function table. */
void fsvg_link_functions(const fsvg_tabs *tabs, const uint32_t *order, fsvg_table *table);
bool fsvg_has_sandwich(const fsvg_tabs *tabs, uint32_t function);

/* An amount with its share of `whole`, and a change with its share of `before`. */
void fsvg_put_weight(const fsvg_tabs *tabs, int64_t weight, int64_t whole);
void fsvg_put_change(const fsvg_tabs *tabs, int64_t before, int64_t after);

#endif
