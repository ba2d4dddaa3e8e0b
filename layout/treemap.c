#include "layout/treemap.h"

enum {
    MIN_CHAIN = 3 /* shorter chains keep a header for each node */
};

typedef struct treemap {
    const fsvg_tree *tree;
    const fsvg_visible_node *nodes;
    const fsvg_treemap_shape *shape;
    fsvg_arena *arena;
    fsvg_cells *cells;
    size_t max_cells;
} treemap;

/* How far from the aim the worst cell of a row is. `cells` are heaviest first. */
static double worst_ratio(const fsvg_cell *cells, size_t count, double sum, double area_per_weight,
                          double side)
{
    double thickness = sum * area_per_weight / side;
    double longest = side * (double)cells[0].weight / sum;
    double shortest = side * (double)cells[count - 1].weight / sum;
    return FSVG_MAX(longest / thickness, thickness / shortest);
}

/* Divides `row` among the cells, from the top or from the left. */
static void fill_row(fsvg_cell *cells, size_t count, int64_t sum, fsvg_box row, bool is_column)
{
    double start = is_column ? row.top : row.left;
    double end = is_column ? row.bottom : row.right;
    double edge = start;
    int64_t passed = 0;
    for (size_t i = 0; i < count; i++) {
        passed += cells[i].weight;
        double next = i + 1 < count ? start + (end - start) * ((double)passed / (double)sum) : end;
        next = FSVG_MIN(next, end);
        cells[i].box = is_column ? (fsvg_box){row.left, edge, row.right, next}
                                 : (fsvg_box){edge, row.top, next, row.bottom};
        edge = next;
    }
}

/* The squarified tiling of Bruls, Huizing and van Wijk: a row along the shorter side grows for as
 * long as that improves its worst cell. `cells` are heaviest first, and weigh `rest` together. */
static void squarify(fsvg_cell *cells, size_t count, int64_t rest, fsvg_box room)
{
    while (count > 0) {
        double width = fsvg_box_width(room) / FSVG_CELL_ASPECT;
        double height = fsvg_box_height(room);
        double side = FSVG_MIN(width, height);
        double per_weight = width * height / (double)rest;
        size_t len = 1;
        int64_t sum = cells[0].weight;
        for (; len < count; sum += cells[len++].weight)
            if (worst_ratio(cells, len + 1, (double)(sum + cells[len].weight), per_weight, side) >
                worst_ratio(cells, len, (double)sum, per_weight, side))
                break;

        bool is_column = width >= height;
        double share = (double)sum / (double)rest;
        fsvg_box row = room;
        if (len < count && is_column)
            row.right = room.left = FSVG_MIN(room.left + fsvg_box_width(room) * share, room.right);
        else if (len < count)
            row.bottom = room.top = FSVG_MIN(room.top + height * share, room.bottom);
        fill_row(cells, len, sum, row, is_column);
        cells += len;
        count -= len;
        rest -= sum;
    }
}

/* Follows heaviest children for as long as what they leave behind is too small to see. */
static uint32_t chain_end(const treemap *map, uint32_t first, double min_weight)
{
    const fsvg_visible_node *nodes = map->nodes;
    double least =
        (double)nodes[first].weight - FSVG_MIN(min_weight, (double)nodes[first].weight / 50);
    uint32_t last = first;
    while (nodes[last].end > last + 1 && (double)nodes[last + 1].weight >= least)
        last++;
    return last - first + 1 >= MIN_CHAIN ? last : first;
}

/* Adds a cell among those from `first` on, which stay heaviest first. */
static fsvg_status insert_cell(const treemap *map, size_t first, fsvg_cell cell)
{
    if (cell.weight <= 0)
        return FSVG_OK;
    FSVG_TRY(FSVG_PUSH(map->arena, *map->cells, cell));
    fsvg_cell *cells = map->cells->items;
    size_t at = map->cells->len - 1;
    for (; at > first && cells[at - 1].weight < cell.weight; at--)
        cells[at] = cells[at - 1];
    cells[at] = cell;
    return FSVG_OK;
}

static double min_cell_weight(const treemap *map, int64_t weight, fsvg_box room)
{
    double area = fsvg_box_width(room) * fsvg_box_height(room);
    return (double)weight * map->shape->min_area / area;
}

/* Fills `room` with the children of a node. `like` has the parent and level of their cells. */
static fsvg_status divide(const treemap *map, uint32_t node, fsvg_box room, fsvg_cell like)
{
    const fsvg_visible_node *nodes = map->nodes;
    size_t first = map->cells->len;
    uint32_t child = node + 1, skipped = like.level == 0 ? map->shape->skipped : 0;
    int64_t self = map->tree->self[nodes[node].node];
    int64_t others = nodes[node].weight - self;
    for (uint32_t i = 0; i < skipped && child < nodes[node].end; i++, child = nodes[child].end)
        others -= nodes[child].weight;
    self = skipped > 0 ? 0 : self;
    int64_t weight = self + others;
    double min_weight = min_cell_weight(map, weight, room);
    for (; child < nodes[node].end; child = nodes[child].end) {
        fsvg_cell cell = like;
        cell.weight = nodes[child].weight;
        bool is_last = cell.weight == others;
        size_t needed = (is_last ? 1U : 2U) + (self > 0);
        if (((double)cell.weight < min_weight && !is_last) ||
            map->cells->len + needed > map->max_cells)
            break;
        cell.first = child;
        cell.last = chain_end(map, child, min_weight);
        FSVG_TRY(insert_cell(map, first, cell));
        others -= cell.weight;
    }
    like.first = like.last = node;
    like.drawn = skipped + (uint32_t)(map->cells->len - first);
    like.kind = FSVG_CELL_OTHERS;
    like.weight = others;
    FSVG_TRY(insert_cell(map, first, like));
    like.kind = FSVG_CELL_SELF;
    like.weight = self;
    FSVG_TRY(insert_cell(map, first, like));
    if (map->cells->len > first)
        squarify(map->cells->items + first, map->cells->len - first, weight, room);
    return FSVG_OK;
}

static fsvg_box inside(const fsvg_treemap_shape *shape, fsvg_box box)
{
    return (fsvg_box){box.left + shape->padding, box.top + shape->header,
                      box.right - shape->padding, box.bottom - shape->padding};
}

static bool can_open(const treemap *map, const fsvg_cell *cell)
{
    const fsvg_treemap_shape *shape = map->shape;
    fsvg_box room = inside(shape, cell->box);
    if (shape->is_closed && shape->is_closed[map->nodes[cell->last].node])
        return false;
    return cell->kind == FSVG_CELL_NODE && map->nodes[cell->last].end > cell->last + 1 &&
           cell->level + 1 != shape->max_levels && map->cells->len + 3 <= map->max_cells &&
           fsvg_box_width(cell->box) >= shape->min_open_width &&
           fsvg_box_height(cell->box) >= shape->min_open_height && fsvg_box_width(room) > 0 &&
           fsvg_box_height(room) > 0 &&
           (double)map->nodes[cell->last + 1].weight >=
               min_cell_weight(map, map->nodes[cell->last].weight, room);
}

fsvg_status fsvg_layout_treemap(const fsvg_tree *tree, const fsvg_visible *visible, uint32_t top,
                                const fsvg_treemap_shape *shape, fsvg_arena *arena,
                                fsvg_cells *cells)
{
    treemap map = {tree,  visible->items, shape,
                   arena, cells,          shape->max_cells ? shape->max_cells : SIZE_MAX};
    cells->len = 0;
    FSVG_TRY(divide(&map, top, shape->box, (fsvg_cell){.parent = FSVG_NONE}));
    /* Level by level, so that a limit on cells is spent on the outer ones. */
    for (uint32_t i = 0; i < cells->len; i++) {
        fsvg_cell cell = cells->items[i];
        if (!can_open(&map, &cell))
            continue;
        cells->items[i].is_open = true;
        FSVG_TRY(divide(&map, cell.last, inside(shape, cell.box),
                        (fsvg_cell){.parent = i, .level = cell.level + 1}));
    }
    return FSVG_OK;
}
