#include "render/svg/compose.h"

#include "layout/stretches.h"
#include "model/quantity.h"
#include "render/svg/document.h"
#include "render/svg/flame.h"
#include "render/svg/heading.h"
#include "render/svg/heat.h"
#include "render/svg/treemap.h"
#include "render/svg/words.h"

enum {
    DEFAULT_TREEMAP_BUDGET = 12000,
    DEFAULT_FLAME_BUDGET = 50000, /* about what a browser still opens readily */
    HEAT_MAP_HEIGHT = 440,        /* with its axes and legend */
    /* For a chart's short calls: */
    TOLERABLE_LOSS = 100, /* they are merged if more than one part in this many would be blank */
    STRETCH_STEP = 6,     /* pixels */
    LONGEST_STRETCH = 60,
};

static fsvg_status choose_nodes(fsvg_drawing *drawing, fsvg_plot *plot, size_t max_nodes,
                                fsvg_arena *arena)
{
    int64_t least =
        fsvg_least_weight(drawing->picture, drawing->width - 2 * drawing->margin, plot->whole);
    fsvg_visible_limits limits = {least, max_nodes, FSVG_MAX_ROWS};
    fsvg_order order = plot->tree->start ? FSVG_ORDER_TIME : drawing->picture->order;
    FSVG_TRY(fsvg_find_visible(&plot->widths, limits,
                               fsvg_is_treemap(drawing) ? FSVG_ORDER_WEIGHT : order, arena,
                               &plot->visible));
    plot->is_joined = plot->visible.min_weight > limits.min_weight;
    uint32_t *counts = NULL;
    if (plot->is_joined || plot->visible.is_cut || fsvg_is_treemap(drawing))
        FSVG_TRY(fsvg_count_children(&plot->widths, &plot->visible, arena, &counts));
    plot->child_counts = counts;
    return fsvg_prepare_looks(drawing, plot);
}

/* The weight whose stacks are drawn without their last frames. */
static int64_t lost_weight(const fsvg_plot *plot)
{
    int64_t lost = plot->tree->total[FSVG_ROOT];
    for (size_t i = 0; i < plot->visible.len; i++)
        lost -= plot->tree->self[plot->visible.items[i].node];
    return lost;
}

static fsvg_status choose_frames(fsvg_drawing *drawing, fsvg_plot *plot, size_t max_nodes,
                                 fsvg_arena *arena)
{
    const fsvg_tree *chart = drawing->graph->tree;
    if (!chart->start || drawing->graph->is_bare)
        return choose_nodes(drawing, plot, max_nodes, arena);
    plot->tree = chart;
    plot->widths = *chart;
    FSVG_TRY(choose_nodes(drawing, plot, max_nodes, arena));
    plot->has_stretches = !plot->visible.is_cut && lost_weight(plot) > plot->whole / TOLERABLE_LOSS;
    if (!plot->has_stretches)
        return FSVG_OK;
    int64_t pixel =
        plot->whole / (int64_t)FSVG_MAX(drawing->width - 2 * drawing->margin, LONGEST_STRETCH + 1) +
        1;
    fsvg_stretching limits = {FSVG_MAX(pixel, plot->visible.min_weight), STRETCH_STEP * pixel,
                              (LONGEST_STRETCH - STRETCH_STEP) * pixel};
    FSVG_TRY(fsvg_merge_short_calls(chart, limits, arena, &plot->widths));
    plot->tree = &plot->widths;
    return choose_nodes(drawing, plot, max_nodes, arena);
}

static fsvg_status add_note(fsvg_arena *arena, fsvg_svg_file *document, const char *note)
{
    return FSVG_PUSH(arena, document->notes, fsvg_str_of(note));
}

static fsvg_status gather_notes(const fsvg_drawing *drawing, const fsvg_composition *composition,
                                fsvg_arena *arena, fsvg_svg_file *document)
{
    const fsvg_graph *graph = drawing->graph;
    const fsvg_plot *plot = &drawing->plots[0];
    for (size_t i = 0; i < graph->notes.len; i++)
        FSVG_TRY(FSVG_PUSH(arena, document->notes, graph->notes.items[i]));
    if (plot->widths.total != plot->tree->total)
        FSVG_TRY(add_note(arena, document,
                          "Sizes are the larger of before and after, so removals show."));
    if (plot->has_stretches)
        FSVG_TRY(add_note(arena, document,
                          "Calls too short to draw are merged in stretches, with what dominates "
                          "each first. Widths are exact; the order inside a stretch is not."));
    if (composition->is_cut)
        FSVG_TRY(add_note(arena, document, "Stacks are cut after 10,000 frames."));
    if (composition->result.was_joined && !fsvg_is_treemap(drawing)) {
        fsvg_str note;
        FSVG_TRY(fsvg_arena_print(
            arena, &note,
            "To keep the file small, frames under %s%% are joined into their parents.",
            fsvg_percent_text(plot->visible.min_weight, plot->whole,
                              plot->visible.min_weight < plot->whole / 1000 ? 4 : 2)
                .text));
        FSVG_TRY(FSVG_PUSH(arena, document->notes, note));
    }
    return FSVG_OK;
}

static fsvg_status compose_treemap(fsvg_drawing *drawing, size_t budget, fsvg_arena *arena,
                                   fsvg_composition *composition)
{
    fsvg_plot *plot = &drawing->plots[0];
    fsvg_svg_file document = {0};
    budget = budget ? budget : DEFAULT_TREEMAP_BUDGET;
    /* More nodes than cells, since a chain shares one, and a heavy node may be out of reach. */
    FSVG_TRY(choose_nodes(drawing, plot, 2 * FSVG_MIN(budget, SIZE_MAX / 4) + 1000, arena));
    composition->is_cut = plot->visible.is_cut;
    FSVG_TRY(gather_notes(drawing, composition, arena, &document));
    plot->top = fsvg_header_height(drawing, &document);
    drawing->chrome_height = plot->top + fsvg_footer_height(drawing);
    fsvg_treemap_shape shape = fsvg_screen_shape(drawing);
    fsvg_screens screens;
    FSVG_TRY(fsvg_plan_screens(drawing, plot, &shape, budget, arena, &screens));

    document.height = shape.box.bottom + drawing->chrome_height;
    document.left_out = plot->visible.left_out + plot->visible.len - screens.shown;
    composition->spent = screens.cell_count;
    composition->result = (fsvg_graph_result){
        screens.shown, document.left_out, screens.is_joined || plot->is_joined, document.height};
    FSVG_TRY(fsvg_open_document(drawing, &document));
    FSVG_TRY(fsvg_put_treemap(drawing, plot, &screens, arena));
    fsvg_close_document(drawing, &document);
    return FSVG_OK;
}

static fsvg_status compose_heat_map(fsvg_drawing *drawing, size_t budget, fsvg_arena *arena,
                                    fsvg_composition *composition)
{
    fsvg_plot *plot = &drawing->plots[0];
    fsvg_svg_file document = {0};
    fsvg_heat_map map;
    fsvg_str note;
    FSVG_TRY(fsvg_map_heat(drawing->graph->activity, budget, arena, &map));
    FSVG_TRY(gather_notes(drawing, composition, arena, &document));
    FSVG_TRY(fsvg_explain_heat(drawing, &map, arena, &note));
    FSVG_TRY(FSVG_PUSH(arena, document.notes, note));
    plot->top = fsvg_header_height(drawing, &document);
    double chrome = plot->top + fsvg_footer_height(drawing);
    double asked = (double)drawing->picture->image_height;
    plot->height = asked > 0 ? FSVG_MAX(asked - chrome, fsvg_least_heat_height(drawing, &map))
                             : HEAT_MAP_HEIGHT;
    document.height = plot->height + chrome;
    composition->spent = fsvg_heat_cell_count(&map.grid);
    composition->result =
        (fsvg_graph_result){.frames = composition->spent, .height = document.height};
    FSVG_TRY(fsvg_open_document(drawing, &document));
    FSVG_TRY(fsvg_put_heat(drawing, &map, arena));
    fsvg_close_document(drawing, &document);
    return FSVG_OK;
}

/* Gives each plot its place, and returns the height of the picture. In a sandwich the two plots
 * touch, and each has a caption at its far end. */
static double stack_plots(fsvg_drawing *drawing, double top)
{
    double caption = drawing->plot_count > 1 ? fsvg_caption_height(drawing) + 2 : 0;
    top += caption;
    for (int is_icicle = 0; is_icicle <= 1; is_icicle++) {
        for (size_t i = 0; i < drawing->plot_count; i++) {
            fsvg_plot *plot = &drawing->plots[i];
            if (plot->is_icicle != is_icicle)
                continue;
            plot->top = top;
            plot->height = fsvg_flame_height(drawing, plot);
            top += plot->height;
        }
    }
    return top + caption + fsvg_footer_height(drawing);
}

static void open_sandwich_half(const fsvg_drawing *drawing, const fsvg_plot *plot)
{
    static const char *const captions[2][2] = {{"↑ Callees", "↓ Callees"},
                                               {"↑ Callers", "↓ Callers"}};
    double top = plot->is_icicle ? plot->top + plot->height + 2
                                 : plot->top - fsvg_caption_height(drawing) - 2;
    fsvg_put(drawing->out, "<g class=\"fgs\">");
    fsvg_open_caption(drawing, 0, top);
    fsvg_put(drawing->out, captions[plot->tree == drawing->graph->callers][plot->is_icicle]);
    fsvg_put(drawing->out,
             "<tspan display=\"none\">: not zoomed, so at another scale</tspan></text>\n");
}

static fsvg_status compose_flames(fsvg_drawing *drawing, size_t budget, fsvg_arena *arena,
                                  fsvg_composition *composition)
{
    fsvg_graph_result *result = &composition->result;
    if (budget == 0 && !drawing->picture->min_width.is_set)
        budget = DEFAULT_FLAME_BUDGET;
    size_t share = budget ? FSVG_MAX(budget / drawing->plot_count, 1) : 0;
    for (size_t i = 0; i < drawing->plot_count; i++) {
        fsvg_plot *plot = &drawing->plots[i];
        FSVG_TRY(choose_frames(drawing, plot, share, arena));
        plot->first_id = (uint32_t)result->frames;
        result->frames += plot->visible.len;
        result->left_out += plot->visible.left_out;
        result->was_joined |= plot->is_joined;
        composition->is_cut |= plot->visible.is_cut;
        composition->spent = FSVG_MAX(composition->spent, plot->visible.len * drawing->plot_count);
    }
    fsvg_svg_file document = {.left_out = result->left_out};
    FSVG_TRY(gather_notes(drawing, composition, arena, &document));
    document.height = result->height = stack_plots(drawing, fsvg_header_height(drawing, &document));
    FSVG_TRY(fsvg_open_document(drawing, &document));
    for (size_t i = 0; i < drawing->plot_count; i++) {
        if (drawing->plot_count > 1)
            open_sandwich_half(drawing, &drawing->plots[i]);
        FSVG_TRY(fsvg_put_flame(drawing, &drawing->plots[i], arena));
        if (drawing->plot_count > 1)
            fsvg_put(drawing->out, "</g>");
    }
    fsvg_close_document(drawing, &document);
    return FSVG_OK;
}

fsvg_status fsvg_compose(fsvg_drawing *drawing, size_t budget, fsvg_composition *composition)
{
    fsvg_arena arena = {0};
    *composition = (fsvg_composition){0};
    fsvg_status status =
        drawing->graph->activity   ? compose_heat_map(drawing, budget, &arena, composition)
        : fsvg_is_treemap(drawing) ? compose_treemap(drawing, budget, &arena, composition)
                                   : compose_flames(drawing, budget, &arena, composition);
    fsvg_arena_free(&arena);
    return status;
}
