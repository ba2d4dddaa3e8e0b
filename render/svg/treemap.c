#include "render/svg/treemap.h"

#include <math.h>
#include <stdio.h>

#include "render/svg/cell_text.h"
#include "render/svg/markup.h"
#include "render/svg/trail.h"
#include "render/svg/words.h"

enum {
    DEFAULT_MAX_CELLS = 400,
    MAX_CHAIN_LINES = 12,
};

#define STEP " › "

/* What the cells inside a cell take from it. */
typedef struct cell_state {
    fsvg_color hue; /* FSVG_NEUTRAL while it is most of the screen */
    uint32_t target;
} cell_state;

typedef struct treemap {
    fsvg_drawing *drawing;
    const fsvg_plot *plot;
    const fsvg_screens *screens;
    fsvg_output *out;
    fsvg_arena *arena;
    fsvg_treemap_shape shape;
    fsvg_buffer label;
    uint32_t *lines; /* by visible node: how many nodes before it have a line in the list of them */
    /* Of the screen being written. */
    const fsvg_screen *screen;
    FSVG_VEC(cell_state) states;
    size_t hues_used;
} treemap;

fsvg_treemap_shape fsvg_screen_shape(const fsvg_drawing *drawing)
{
    double size = drawing->font.size;
    double height = drawing->picture->image_height ? (double)drawing->picture->image_height
                                                   : round(drawing->width * 0.55);
    double trail = round(size * 2.2);
    height = FSVG_MAX(height - drawing->chrome_height, trail + 10);
    return (fsvg_treemap_shape){
        .box = {drawing->margin, trail, drawing->width - drawing->margin + 1, height},
        .header = fsvg_cell_header_height(drawing),
        .padding = 3,
        .min_area = size * size,
        .min_open_width = size * 6,
        .min_open_height = size * 4.5,
        .max_levels = drawing->graph->path_separator ? 5 : 0, /* a stack has a long trunk */
        .max_cells = drawing->graph->max_cells ? drawing->graph->max_cells : DEFAULT_MAX_CELLS,
    };
}

static bool shows_change(const treemap *map)
{
    return map->plot->tree->before_total && !map->drawing->graph->shows_own_change;
}

/* Each branch has a hue, and each level of it is lighter than the one around it. */
static fsvg_color branch_fill(treemap *map, const fsvg_cell *cell, cell_state *state)
{
    int64_t screen_weight = map->plot->visible.items[map->screen->top].weight;
    bool is_trunk = cell->is_open && cell->weight > screen_weight / 10 * 6;
    if (state->hue == FSVG_NEUTRAL && cell->kind != FSVG_CELL_OTHERS && !is_trunk)
        state->hue = fsvg_category_color(map->hues_used++ % (FSVG_CATEGORY_COUNT - 1));
    return state->hue;
}

static fsvg_color cell_fill(treemap *map, const fsvg_cell *cell, cell_state *state)
{
    fsvg_color fill = fsvg_painter_is_free(&map->drawing->painter)
                          ? branch_fill(map, cell, state)
                          : fsvg_fill_of(map->drawing, map->plot, cell->last);
    if (cell->kind == FSVG_CELL_SELF && shows_change(map) && !map->drawing->graph->hooks.fill) {
        const fsvg_tree *tree = map->plot->tree;
        uint32_t node = map->plot->visible.items[cell->last].node;
        return fsvg_change_fill(&map->drawing->painter, tree->before_self[node], tree->self[node]);
    }
    if (cell->kind == FSVG_CELL_OTHERS)
        return fsvg_mix_colors(fill, FSVG_NEUTRAL, 0.7);
    return cell->is_open ? fsvg_mix_colors(fill, FSVG_WHITE, cell->level % 2 ? 0.38 : 0.58) : fill;
}

static fsvg_status append(treemap *map, fsvg_str text)
{
    return fsvg_buffer_append(map->arena, &map->label, text);
}

/* A chain's names in a row, or its two ends if it is long. With less room, a path is told by its
 * first part and a stack by its last. */
static fsvg_status name_chain(treemap *map, const fsvg_cell *cell, fsvg_name_forms *forms)
{
    const char *separator = map->drawing->graph->path_separator;
    *forms = fsvg_look_of(map->drawing, map->plot, cell->last)->forms;
    if (cell->first == cell->last)
        return FSVG_OK;
    map->label.len = 0;
    for (uint32_t i = cell->first; i <= cell->last; i++) {
        const fsvg_name_forms *part = &fsvg_look_of(map->drawing, map->plot, i)->forms;
        bool is_skipped = cell->last - cell->first > 3 && i == cell->first + 1;
        FSVG_TRY(append(map, is_skipped ? FSVG_STR("…") : separator ? part->whole : part->telling));
        if (i < cell->last)
            FSVG_TRY(append(map, fsvg_str_of(separator ? separator : STEP)));
        if (is_skipped)
            i = cell->last - 1;
    }
    forms->whole = fsvg_buffer_text(&map->label);
    if (separator) {
        forms->telling = fsvg_look_of(map->drawing, map->plot, cell->first)->forms.whole;
        forms->last = forms->telling;
    }
    return FSVG_OK;
}

/* What a cell says under or after its name. */
static fsvg_short_text cell_amount(const treemap *map, const fsvg_cell *cell)
{
    const fsvg_tree *tree = map->plot->tree;
    if (!shows_change(map))
        return fsvg_amount_text(map->drawing, cell->weight);
    fsvg_short_text text = {""};
    if (cell->kind == FSVG_CELL_OTHERS)
        return text;
    uint32_t node = map->plot->visible.items[cell->first].node;
    int64_t before =
        cell->kind == FSVG_CELL_SELF ? tree->before_self[node] : tree->before_total[node];
    int64_t after = cell->kind == FSVG_CELL_SELF ? tree->self[node] : tree->total[node];
    const fsvg_graph_hooks *hooks = &map->drawing->graph->hooks;
    const char *move = hooks->move ? hooks->move(hooks->context, node) : NULL;
    snprintf(text.text, sizeof text.text, "%.60s, %.30s",
             fsvg_amount_text(map->drawing, after ? after : before).text,
             move ? move : fsvg_change_text(before, after).text);
    return text;
}

static fsvg_status put_cell_text(const treemap *map, const fsvg_cell *cell, bool is_node,
                                 fsvg_cell_text text)
{
    const fsvg_graph_hooks *hooks = &map->drawing->graph->hooks;
    fsvg_short_text amount = cell_amount(map, cell);
    text.amount = fsvg_str_of(amount.text);
    text.width = fsvg_box_width(cell->box);
    text.height = cell->is_open ? map->shape.header : fsvg_box_height(cell->box);
    if (hooks->caption && is_node && !cell->is_open) {
        fsvg_output *scratch = &map->drawing->scratch;
        scratch->pending.len = 0;
        hooks->caption(hooks->context, map->plot->tree, map->plot->visible.items[cell->last].node,
                       scratch);
        FSVG_TRY(fsvg_output_text(scratch, &text.caption));
    }
    if (map->screen->id == 0)
        fsvg_draw_cell_text(map->drawing, &text);
    fsvg_put_cell_html(map->drawing, &text);
    return FSVG_OK;
}

/* A line for each node of a chain, or for the two ends of a long one. */
static fsvg_status put_chain_tooltip(treemap *map, const fsvg_cell *cell)
{
    for (uint32_t i = cell->first; i < cell->last && !map->drawing->graph->hooks.tooltip; i++) {
        FSVG_TRY(fsvg_put_tooltip(map->drawing, map->plot, i));
        fsvg_put(map->out, "&#10;");
        if (i == cell->first + MAX_CHAIN_LINES - 3 && i + 2 < cell->last) {
            fsvg_put(map->out, "…&#10;");
            break;
        }
    }
    return fsvg_put_tooltip(map->drawing, map->plot, cell->last);
}

static void open_cell(const treemap *map, fsvg_box box, fsvg_color fill)
{
    /* Edges are rounded, not sizes, so that the gaps are even. */
    double left = round(box.left);
    double top = round(box.top);
    fsvg_put(map->out, "<svg");
    fsvg_put_percent(map->out, "x", left / map->drawing->width, 3);
    fsvg_put_pixels(map->out, "y", map->plot->top + top);
    fsvg_put_percent(map->out, "width", (round(box.right) - left - 1) / map->drawing->width, 3);
    fsvg_put_pixels(map->out, "height", round(box.bottom) - top - 1);
    fsvg_put(map->out, "><rect width=\"100%\" height=\"100%\" rx=\"2\"");
    fsvg_put_paint(map->out, "fill", fill);
    fsvg_put_stroke(map->drawing);
}

/* For search: the first of the cell's lines in the list of nodes, how many it names (1 unless
 * given), and how many more are hidden inside it. */
static void put_cell_lines(const treemap *map, const fsvg_cell *cell, bool is_node)
{
    const fsvg_visible_node *nodes = map->plot->visible.items;
    uint32_t first = cell->first, inner = cell->last + 1, end = nodes[cell->last].end;
    if (map->drawing->graph->is_bare || (!is_node && cell->kind == FSVG_CELL_SELF))
        return;
    for (uint32_t i = 0; !is_node && i < cell->drawn && inner < end; i++)
        inner = nodes[inner].end;
    first = is_node ? first : inner;
    uint32_t named = map->lines[inner] - map->lines[first];
    uint32_t hidden = cell->is_open ? 0 : map->lines[end] - map->lines[inner];
    if (named + hidden == 0)
        return;
    fsvg_put_attribute_start(map->out, "data-c");
    fsvg_put_digits(map->out, map->lines[first]);
    if (named != 1 || hidden > 0)
        fsvg_put_format(map->out, " %u", named);
    if (hidden > 0)
        fsvg_put_format(map->out, " %u", hidden);
    fsvg_put_char(map->out, '"');
}

/* The screen of the first node that has one, along the heaviest path from a cell; or FSVG_NONE. */
static uint32_t screen_within(const treemap *map, const fsvg_cell *cell)
{
    const fsvg_visible_node *nodes = map->plot->visible.items;
    for (uint32_t i = cell->last; nodes[i].end > i + 1; i++)
        if (map->screens->has_screen[i + 1])
            return i + 1;
    return FSVG_NONE;
}

/* For `[N others]` that no click on a cell around it would enlarge: sets its screen as the target,
 * or returns an id on the page. */
static const char *link_others(const treemap *map, const fsvg_cell *cell, cell_state *state)
{
    const fsvg_graph_hooks *hooks = &map->drawing->graph->hooks;
    const fsvg_screen *next = map->screen + 1;
    if (cell->kind != FSVG_CELL_OTHERS || state->target != FSVG_NONE)
        return NULL;
    if (cell->level > 0 || next == map->screens->list.items + map->screens->list.len ||
        !fsvg_opens_others(next))
        return hooks->others_link
                   ? hooks->others_link(hooks->context, map->plot->visible.items[cell->last].node)
                   : NULL;
    state->target = next->id;
    return NULL;
}

static fsvg_status put_cell(treemap *map, const fsvg_cell *cell, cell_state *state)
{
    const fsvg_visible_node *node = &map->plot->visible.items[cell->last];
    bool is_leaf = node->end == cell->last + 1;
    /* The one cell on a leaf's screen is the leaf. */
    bool is_node = cell->kind == FSVG_CELL_NODE ||
                   (cell->kind == FSVG_CELL_SELF && cell->weight == node->weight);
    if (cell->kind == FSVG_CELL_NODE && map->screens->has_screen[cell->last] &&
        (!is_leaf || state->target == FSVG_NONE))
        state->target = cell->last;
    fsvg_color fill = cell_fill(map, cell, state);
    if (round(cell->box.right) - round(cell->box.left) < 2 ||
        round(cell->box.bottom) - round(cell->box.top) < 2)
        return FSVG_OK;

    fsvg_look plain = {0};
    fsvg_look *look = is_node ? fsvg_look_of(map->drawing, map->plot, cell->last) : &plain;
    fsvg_short_text rest_name = {"[self]"};
    if (cell->kind == FSVG_CELL_OTHERS)
        rest_name = fsvg_others_name(map->plot->child_counts[cell->last] - cell->drawn);
    fsvg_str rest = fsvg_str_of(rest_name.text);
    fsvg_str brief = cell->kind == FSVG_CELL_OTHERS ? FSVG_STR("[others]") : rest;
    fsvg_cell_text text = {.name = {rest, brief, brief}, .fill = fill};
    const char *table = link_others(map, cell, state);
    if (table)
        fsvg_put_format(map->out, "<a href=\"#%s\">", table);
    uint32_t target = state->target == FSVG_NONE && cell->kind == FSVG_CELL_NODE
                          ? screen_within(map, cell)
                          : state->target;
    fsvg_open_frame(map->drawing, look, target);
    open_cell(map, cell->box, fill);
    put_cell_lines(map, cell, is_node);
    if (is_node) {
        fsvg_put_exact_name(map->drawing, map->plot, cell->last);
        fsvg_put(map->out, "><title>");
        FSVG_TRY(put_chain_tooltip(map, cell));
        FSVG_TRY(name_chain(map, cell, &text.name));
    } else {
        fsvg_put(map->out, " class=\"fgo\"><title>");
        FSVG_TRY(fsvg_put_rest_tooltip(map->drawing, rest_name.text, cell->weight));
    }
    fsvg_put(map->out, "</title></rect>");
    FSVG_TRY(put_cell_text(map, cell, is_node, text));
    fsvg_put(map->out, "</svg>");
    fsvg_close_frame(map->drawing, look, target);
    fsvg_put(map->out, table ? "</a>\n" : "\n");
    return FSVG_OK;
}

/* What the trail says that a screen holds. */
static fsvg_short_text screen_amount(const treemap *map, const fsvg_screen *screen)
{
    fsvg_cell whole = {.first = screen->top, .last = screen->top};
    whole.kind = fsvg_opens_others(screen) ? FSVG_CELL_OTHERS : FSVG_CELL_NODE;
    for (size_t i = 0; i < screen->cells.len && screen->cells.items[i].level == 0; i++)
        whole.weight += screen->cells.items[i].weight;
    return cell_amount(map, &whole);
}

static fsvg_status put_screen(treemap *map, const fsvg_screen *screen)
{
    map->screen = screen;
    map->hues_used = 0;
    fsvg_put(map->out, screen->id ? "<svg display=\"none\">" : "<svg>");
    if (screen->id)
        fsvg_put_target(map->drawing, screen->id, 0);
    FSVG_TRY(fsvg_put_trail(map->drawing, map->screens, screen,
                            fsvg_str_of(screen_amount(map, screen).text)));
    FSVG_TRY(FSVG_RESERVE(map->arena, map->states, screen->cells.len + 1));
    for (size_t i = 0; i < screen->cells.len; i++) {
        const fsvg_cell *cell = &screen->cells.items[i];
        map->states.items[i] = cell->parent == FSVG_NONE ? (cell_state){FSVG_NEUTRAL, FSVG_NONE}
                                                         : map->states.items[cell->parent];
        FSVG_TRY(put_cell(map, cell, &map->states.items[i]));
    }
    fsvg_put(map->out, "</svg>");
    return FSVG_OK;
}

/* Screens repeat nodes, so search and readers get each once, depth first, from here. */
static void put_tree(const treemap *map)
{
    const fsvg_tree *tree = map->plot->tree;
    fsvg_put(map->out, "<metadata class=\"fgt\">");
    for (uint32_t i = 0; i < map->plot->visible.len; i++) {
        const fsvg_visible_node *node = &map->plot->visible.items[i];
        if (!map->screens->has_cell[i])
            continue;
        fsvg_put_digits(map->out, node->depth);
        fsvg_put_char(map->out, ' ');
        fsvg_put_weights(map->out, tree, node->node);
        fsvg_put_char(map->out, ' ');
        fsvg_str name = fsvg_frame_name(tree->frames, tree->frame[node->node]);
        for (fsvg_str line; fsvg_str_next_field(&name, '\n', &line);) {
            fsvg_put_xml(map->out, line);
            fsvg_put(map->out, name.len ? " " : "");
        }
        fsvg_put_char(map->out, '\n');
    }
    fsvg_put(map->out, "</metadata>\n");
}

fsvg_status fsvg_put_treemap(fsvg_drawing *drawing, const fsvg_plot *plot,
                             const fsvg_screens *screens, fsvg_arena *arena)
{
    treemap map = {.drawing = drawing,
                   .plot = plot,
                   .screens = screens,
                   .out = drawing->out,
                   .arena = arena,
                   .shape = fsvg_screen_shape(drawing)};
    FSVG_TRY(FSVG_ALLOC(arena, map.lines, plot->visible.len + 1));
    for (size_t i = 0; i < plot->visible.len; i++)
        map.lines[i + 1] = map.lines[i] + screens->has_cell[i];
    fsvg_put(map.out, "<g class=\"fgv\" fill=\"#000\">");
    for (size_t i = 0; i < screens->list.len; i++)
        FSVG_TRY(put_screen(&map, &screens->list.items[i]));
    fsvg_put(map.out, "</g>\n");
    if (!drawing->graph->is_bare)
        put_tree(&map);
    return FSVG_OK;
}
