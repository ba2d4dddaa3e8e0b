#include "render/svg/heat.h"

#include <math.h>

#include "model/quantity.h"
#include "render/svg/heading.h"
#include "render/svg/markup.h"
#include "render/svg/words.h"

enum {
    MOST_COLUMN_TICKS = 7, /* as many as a phone has room for */
    ROW_TICKS = 5,
    MOST_SPACED_COLUMNS = 120,
};

/* Of the width. A phone still has room for a line of text, on end. */
static const double LEFT_MARGIN = 0.04;

typedef struct heat {
    const fsvg_drawing *drawing;
    const fsvg_heat_map *map;
    const fsvg_summary *summary;
    fsvg_output *out;
    fsvg_arena *arena;
    double height; /* of the grid */
} heat;

fsvg_status fsvg_explain_heat(const fsvg_drawing *drawing, const fsvg_heat_map *map,
                              fsvg_arena *arena, fsvg_str *note)
{
    const fsvg_activity *activity = drawing->graph->activity;
    fsvg_str waits = FSVG_STR("");
    if (activity->idle > 0)
        FSVG_TRY(fsvg_arena_print(
            arena, &waits, " Waits (%s%%) do not count.",
            fsvg_percent_text(activity->idle, activity->idle + activity->total, 1).text));
    return fsvg_arena_print(arena, note, "Each column is %s%s.%s",
                            fsvg_round_time_text(map->grid.cell * map->grid.rows).text,
                            map->grid.rows > 1 ? ", read downwards" : "", waits.ptr);
}

/* Of the axis above the grid and the legend below it. */
static double margins_height(const fsvg_drawing *drawing)
{
    return round(2.2 * fsvg_caption_height(drawing));
}

double fsvg_least_heat_height(const fsvg_drawing *drawing, const fsvg_heat_map *map)
{
    return margins_height(drawing) + map->grid.rows;
}

static double row_top(const heat *h, size_t row)
{
    return round(h->height * (double)row / h->map->grid.rows);
}

static void put_shade(fsvg_output *out, size_t shade)
{
    fsvg_put_attribute_start(out, "opacity");
    fsvg_put_short_number(out, fsvg_heat_shades[shade], 2);
    fsvg_put_char(out, '"');
}

static fsvg_status put_cell(const heat *h, size_t index)
{
    fsvg_heat_cell cell = h->map->cells[index];
    size_t row = index % h->map->grid.rows;
    double share = (double)cell.weight / (double)h->map->most;
    fsvg_put(h->out, "<rect width=\"100%\"");
    fsvg_put_pixels(h->out, "y", row_top(h, row));
    fsvg_put_pixels(h->out, "height", row_top(h, row + 1) - row_top(h, row));
    put_shade(h->out, (size_t)ceil(share * FSVG_HEAT_SHADES) - 1);
    fsvg_put_format(h->out, "><title>%s (",
                    fsvg_cells_text(h->summary->profile, &h->map->grid, index, index + 1).text);
    fsvg_put_xml(h->out, fsvg_str_of(fsvg_amount_text(h->drawing, cell.weight).text));
    fsvg_put_char(h->out, ')');
    if (cell.hottest != FSVG_NONE) {
        fsvg_str name;
        FSVG_TRY(fsvg_shorten_name(fsvg_function_label(&h->summary->functions.items[cell.hottest]),
                                   h->arena, &name));
        fsvg_put(h->out, "&#10;Most in ");
        fsvg_put_xml(h->out, name);
    }
    fsvg_put(h->out, "</title></rect>\n");
    return FSVG_OK;
}

/* A pale ground shows how far the recording reaches. */
static fsvg_status put_column(const heat *h, uint32_t column)
{
    const fsvg_heat_grid *grid = &h->map->grid;
    size_t first = (size_t)column * grid->rows;
    size_t rows = FSVG_MIN(grid->rows, fsvg_heat_cell_count(grid) - first);
    double gap = grid->columns <= MOST_SPACED_COLUMNS ? 0.001 : 0;
    fsvg_put(h->out, "<svg");
    fsvg_put_percent(h->out, "x", (double)column / grid->columns, 3);
    fsvg_put_percent(h->out, "width", 1.0 / grid->columns - gap, 3);
    fsvg_put(h->out, "><rect width=\"100%\" fill=\"currentColor\" opacity=\".06\"");
    fsvg_put_pixels(h->out, "height", row_top(h, rows));
    fsvg_put(h->out, "/>");
    for (size_t i = first; i < first + rows; i++)
        if (h->map->cells[i].weight > 0)
            FSVG_TRY(put_cell(h, i));
    fsvg_put(h->out, "</svg>");
    return FSVG_OK;
}

static void put_axes(const heat *h)
{
    static const uint32_t strides[] = {1, 2, 5, 10, 20, 30, 60};
    const fsvg_heat_grid *grid = &h->map->grid;
    int64_t column_time = grid->cell * grid->rows;
    size_t choice = 0;
    while (choice + 1 < FSVG_COUNT(strides) && grid->columns > strides[choice] * MOST_COLUMN_TICKS)
        choice++;
    /* The last label needs room before the edge. */
    for (uint32_t i = 0; i == 0 || i + strides[choice] / 2 < grid->columns; i += strides[choice]) {
        fsvg_put(h->out, "<text y=\"-5\"");
        fsvg_put_percent(h->out, "x", (double)i / grid->columns, 2);
        fsvg_put_format(
            h->out, ">%s</text>",
            fsvg_round_time_text(h->summary->profile->skipped_time + i * column_time).text);
    }
    bool has_room = h->height >= ROW_TICKS * 5 * h->drawing->font.size;
    for (int i = 1; has_room && i < ROW_TICKS && grid->rows % ROW_TICKS == 0; i++) {
        fsvg_put(h->out, "<text transform=\"rotate(-90)\" text-anchor=\"middle\" y=\"-4\"");
        fsvg_put_pixels(h->out, "x", -h->height * i / ROW_TICKS);
        fsvg_put_format(h->out, ">+%s</text>",
                        fsvg_round_time_text(column_time / ROW_TICKS * i).text);
    }
}

static void put_legend(const heat *h)
{
    double size = round(h->drawing->font.size), top = h->height + round(size * 0.6);
    size_t shades = h->map->most > 0 ? FSVG_HEAT_SHADES : 0;
    for (size_t i = 0; i < shades; i++) {
        fsvg_put(h->out, "<rect");
        fsvg_put_pixels(h->out, "x", (double)i * size);
        fsvg_put_pixels(h->out, "y", top);
        fsvg_put_pixels(h->out, "width", size);
        fsvg_put_pixels(h->out, "height", size);
        put_shade(h->out, i);
        fsvg_put(h->out, "/>");
    }
    fsvg_put(h->out, "<text fill=\"currentColor\" fill-opacity=\".72\"");
    fsvg_put_pixels(h->out, "x", ((double)shades + 0.5) * size);
    fsvg_put_pixels(h->out, "y", top + round(size * 0.85));
    if (shades == 0) {
        fsvg_put(h->out, ">No work was recorded</text>");
        return;
    }
    fsvg_put(h->out, ">up to ");
    fsvg_put_xml(h->out, fsvg_str_of(fsvg_amount_text(h->drawing, h->map->most).text));
    fsvg_put_format(h->out, " in a cell of %s</text>",
                    fsvg_round_time_text(h->map->grid.cell).text);
}

fsvg_status fsvg_put_heat(const fsvg_drawing *drawing, const fsvg_heat_map *map, fsvg_arena *arena)
{
    const fsvg_plot *plot = &drawing->plots[0];
    heat h = {
        drawing,      map,   drawing->graph->activity->summary,
        drawing->out, arena, FSVG_MAX(plot->height - margins_height(drawing), map->grid.rows)};
    fsvg_put(h.out, "<svg class=\"fg-heat\" overflow=\"visible\" shape-rendering=\"crispEdges\"");
    fsvg_put_paint(h.out, "fill", FSVG_HEAT_COLOR);
    fsvg_put_percent(h.out, "x", LEFT_MARGIN, 2);
    fsvg_put_pixels(h.out, "y", plot->top + fsvg_caption_height(drawing));
    fsvg_put_percent(h.out, "width", 1 - LEFT_MARGIN - drawing->margin / drawing->width, 2);
    fsvg_put(h.out, "><g fill=\"currentColor\" fill-opacity=\".72\">");
    put_axes(&h);
    fsvg_put(h.out, "</g>\n");
    for (uint32_t column = 0; column < map->grid.columns; column++)
        FSVG_TRY(put_column(&h, column));
    put_legend(&h);
    fsvg_put(h.out, "</svg>\n");
    return FSVG_OK;
}
