/* What a picture says about a frame: its name, its amounts and its tooltip. */
#ifndef FSVG_RENDER_SVG_WORDS_H
#define FSVG_RENDER_SVG_WORDS_H

#include "render/svg/drawing.h"

/* Fills in `drawing->looks` for the visible nodes of a plot. */
fsvg_status fsvg_prepare_looks(fsvg_drawing *drawing, const fsvg_plot *plot);

static inline fsvg_look *fsvg_look_of(const fsvg_drawing *drawing, const fsvg_plot *plot,
                                      uint32_t index)
{
    uint32_t node = plot->visible.items[index].node;
    /* A nameless frame may share the root's id, so the root's look is kept after the others. */
    return drawing
        ->looks[node == FSVG_ROOT ? plot->tree->frames->list.len : plot->tree->frame[node]];
}

static inline fsvg_color fsvg_fill_of(const fsvg_drawing *drawing, const fsvg_plot *plot,
                                      uint32_t index)
{
    return fsvg_node_fill(&drawing->painter, plot->tree, plot->visible.items[index].node,
                          fsvg_look_of(drawing, plot, index)->fill);
}

/* "1,234 samples", "1.24 s". Not escaped. */
fsvg_short_text fsvg_amount_text(const fsvg_drawing *drawing, int64_t weight);
typedef struct fsvg_totals_text {
    char text[2 * sizeof(fsvg_short_text) + 16];
} fsvg_totals_text;

/* A short `lead`, and the total or, for a comparison, both: "1.24 s → 1.31 s". Not escaped. */
fsvg_totals_text fsvg_totals_of(const fsvg_drawing *drawing, const char *lead);
/* "+12.3%", "new" or "removed". */
fsvg_short_text fsvg_change_text(int64_t before, int64_t after);

/* The text of a visible node's tooltip. */
fsvg_status fsvg_put_tooltip(fsvg_drawing *drawing, const fsvg_plot *plot, uint32_t index);
/* The same for a `[bracketed]` cell that stands for no one node. */
fsvg_status fsvg_put_rest_tooltip(fsvg_drawing *drawing, const char *name, int64_t weight);
fsvg_short_text fsvg_others_name(size_t count);

/* ` data-n="name"`, if the name cannot be told from the tooltip. */
void fsvg_put_exact_name(const fsvg_drawing *drawing, const fsvg_plot *plot, uint32_t index);

#endif
