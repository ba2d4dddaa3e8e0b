#include "render/svg/screens.h"

#include "base/sort.h"

enum {
    SCREEN_COST = 3,        /* in cells, for its trail of ancestors */
    MOST_OPENED_OTHERS = 3, /* one inside the other */
};

typedef struct planner {
    const fsvg_visible *visible;
    fsvg_screens *screens;
    bool *is_wanted; /* by visible node: a click on its cell should lead to its own screen */
    bool is_crowded;
    bool opens_leaves;
} planner;

static int heaviest_first(const void *nodes, uint32_t a, uint32_t b)
{
    const fsvg_visible_node *items = nodes;
    return FSVG_COMPARE(items[b].weight, items[a].weight);
}

static bool is_worth_a_screen(const planner *plan, const fsvg_cell *cell, uint32_t top)
{
    int64_t screen_weight = plan->visible->items[top].weight;
    if (plan->visible->items[cell->last].end == cell->last + 1)
        return plan->opens_leaves && cell->level == 0;
    if (top == 0 && cell->level == 0)
        return true;
    /* It would look much like this screen, and leave less for the others. */
    return !(plan->is_crowded && cell->is_open && cell->weight > screen_weight / 2);
}

static void note_cells(const planner *plan, const fsvg_screen *screen)
{
    fsvg_screens *screens = plan->screens;
    for (size_t i = 0; i < screen->cells.len; i++) {
        const fsvg_cell *cell = &screen->cells.items[i];
        if (cell->kind != FSVG_CELL_NODE)
            continue;
        for (uint32_t node = cell->first; node <= cell->last; node++) {
            screens->shown += !screens->has_cell[node];
            screens->has_cell[node] = true;
        }
        plan->is_wanted[cell->last] |= is_worth_a_screen(plan, cell, screen->top);
    }
    screens->has_screen[screen->top] = true;
    screens->cell_count += screen->cells.len + SCREEN_COST;
}

/* How many children precede the `[N others]` at the top of a screen; 0 if there is none. */
static uint32_t drawn_before_others(const fsvg_screen *screen)
{
    for (size_t i = 0; i < screen->cells.len && screen->cells.items[i].level == 0; i++)
        if (screen->cells.items[i].kind == FSVG_CELL_OTHERS)
            return screen->cells.items[i].drawn;
    return 0;
}

/* Whether its `[N others]` is one of the cells that a reader would click first. */
static bool has_many_others(const fsvg_screen *screen)
{
    for (size_t i = 0; i < FSVG_MIN(screen->cells.len, 3); i++)
        if (screen->cells.items[i].kind == FSVG_CELL_OTHERS && screen->cells.items[i].level == 0)
            return true;
    return false;
}

/* Follows the last screen with those that open its `[N others]`, while the budget is roomy. */
static fsvg_status open_others(const planner *plan, const fsvg_plot *plot, fsvg_treemap_shape shape,
                               size_t budget, fsvg_arena *arena)
{
    fsvg_screens *screens = plan->screens;
    for (int i = 0; i < MOST_OPENED_OTHERS; i++) {
        const fsvg_screen *last = &screens->list.items[screens->list.len - 1];
        fsvg_screen screen = {last->top, (uint32_t)(plan->visible->len + screens->list.len), {0}};
        shape.skipped = drawn_before_others(last);
        if (shape.skipped == 0)
            break;
        FSVG_TRY(fsvg_layout_treemap(&plot->widths, plan->visible, screen.top, &shape, arena,
                                     &screen.cells));
        if (drawn_before_others(&screen) == shape.skipped ||
            screens->cell_count + 2 * screen.cells.len > budget)
            break;
        note_cells(plan, &screen);
        FSVG_TRY(FSVG_PUSH(arena, screens->list, screen));
    }
    return FSVG_OK;
}

fsvg_status fsvg_plan_screens(const fsvg_drawing *drawing, const fsvg_plot *plot,
                              const fsvg_treemap_shape *shape, size_t budget, fsvg_arena *arena,
                              fsvg_screens *screens)
{
    const fsvg_visible *visible = &plot->visible;
    planner plan = {visible, screens, NULL, visible->len > budget / 20 && visible->depth > 8,
                    !drawing->graph->is_bare};
    *screens = (fsvg_screens){.shown = 1};
    uint32_t *ranked;
    FSVG_TRY(FSVG_ALLOC(arena, ranked, visible->len));
    FSVG_TRY(FSVG_ALLOC(arena, plan.is_wanted, visible->len));
    FSVG_TRY(FSVG_ALLOC(arena, screens->has_screen, visible->len));
    FSVG_TRY(FSVG_ALLOC(arena, screens->has_cell, visible->len));
    for (uint32_t i = 0; i < visible->len; i++)
        ranked[i] = i;
    /* The sort is stable, so a node comes after every ancestor whose screen could want it. */
    FSVG_TRY(fsvg_sort_ids(ranked, visible->len, heaviest_first, visible->items));
    plan.is_wanted[0] = screens->has_cell[0] = true;

    fsvg_treemap_shape limited = *shape;
    limited.max_cells = FSVG_MAX(FSVG_MIN(shape->max_cells, budget), 3);
    for (size_t i = 0; i < visible->len; i++) {
        if (!plan.is_wanted[ranked[i]])
            continue;
        fsvg_screen screen = {.top = ranked[i], .id = ranked[i]};
        limited.is_closed = i == 0 ? drawing->graph->is_closed_at_first : NULL;
        FSVG_TRY(fsvg_layout_treemap(&plot->widths, visible, screen.top, &limited, arena,
                                     &screen.cells));
        if (i > 0 && screens->cell_count + screen.cells.len > budget) {
            screens->is_joined = true;
            break;
        }
        note_cells(&plan, &screen);
        FSVG_TRY(FSVG_PUSH(arena, screens->list, screen));
        if (drawing->graph->hooks.others_link || (plan.opens_leaves && has_many_others(&screen)))
            FSVG_TRY(open_others(&plan, plot, limited, budget, arena));
    }
    return FSVG_OK;
}
