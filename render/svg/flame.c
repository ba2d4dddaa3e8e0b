/* Each group carries its place, in weights, as --x and --w, from which templates/svg/flame.css
 * works out the transform that makes it fill the width, and the inverse for its labels.
 *
 * The plot is drawn 100 times too wide and scaled back, or Firefox misplaces what is zoomed. */
#include "render/svg/flame.h"

#include <math.h>

#include "layout/flame.h"
#include "render/svg/markup.h"
#include "render/svg/runs.h"
#include "render/svg/slices.h"
#include "render/svg/words.h"

enum {
    LABEL_MARGINS = 7, /* pixels: 4 at the left and 3 at the right, as in the stylesheet */
    MIN_LABEL_WIDTH = 20,
    /* In a dense graph, from these bands on: */
    BRIEF_BAND = 8,     /* labels are only the last part of a name */
    UNLINKED_BAND = 12, /* a run with nothing above it cannot be zoomed to */
    STEPS_PER_SLICE = 512,
};

/* The markup is planned as a list of these, so that any part of it can be written by itself. */
typedef struct step {
    enum {
        OPEN_GROUP,
        RUN,
        REST,
        CLOSE_GROUP
    } kind;
    uint32_t index;  /* of a visible node */
    uint32_t target; /* that a click zooms to */
} step;

typedef struct flame {
    fsvg_drawing *drawing;
    const fsvg_plot *plot;
    fsvg_output *out;
    const fsvg_visible_node *nodes;
    fsvg_flame_runs runs;
    fsvg_flame_shape shape;
    double frame_height, baseline;
    FSVG_VEC(step) steps;
    /* Those of the run being written. */
    FSVG_VEC(fsvg_color) fills;
} flame;

/* A run, or a cell that sums up the rest of a node's children. */
typedef struct column {
    uint32_t first, last; /* visible nodes */
    int64_t weight;
    double width; /* pixels, before any zoom */
    int band;
} column;

static uint32_t last_depth(const fsvg_plot *plot)
{
    const fsvg_visible *visible = &plot->visible;
    for (uint32_t i = 0; plot->child_counts && i < visible->len; i++)
        if (visible->items[i].depth == visible->depth && fsvg_find_rest(plot, i).count > 0)
            return visible->depth + 1;
    return visible->depth;
}

double fsvg_flame_height(const fsvg_drawing *drawing, const fsvg_plot *plot)
{
    uint32_t rows = last_depth(plot) + 1;
    return rows > plot->first_depth ? (rows - plot->first_depth) * drawing->row_height : 0;
}

/* Writes the start of a column's `svg`, which places and clips it, without the closing bracket. */
static column open_column(const flame *f, fsvg_visible_node base, int64_t start, uint32_t rows)
{
    double whole = (double)f->plot->whole;
    base.depth += f->plot->is_icicle ? 0 : rows - 1;
    base.depth -= f->plot->first_depth;
    fsvg_box box = fsvg_flame_box(&f->shape, &base, start);
    /* Enough for the column to fill a wide window to within a pixel. */
    int decimals = 2;
    for (double reach = (double)base.weight * 20; reach < whole && decimals < 9; reach *= 10)
        decimals++;
    fsvg_put(f->out, "<svg");
    if (start > 0)
        fsvg_put_percent(f->out, "x", (double)start / whole, decimals);
    fsvg_put_pixels(f->out, "y", box.top);
    fsvg_put_percent(f->out, "width", (double)base.weight / whole, decimals);
    return (column){.weight = base.weight,
                    .width = fsvg_box_width(box),
                    .band = fsvg_band(base.weight, f->plot->whole)};
}

static double row_top(const flame *f, const column *run, uint32_t index)
{
    return (f->plot->is_icicle ? index - run->first : run->last - index) * f->shape.row_height;
}

/* Writes the start of a frame's `rect`. One that is wide enough leaves a gap and has round corners.
 */
static void open_rect(const flame *f, const column *run, uint32_t index, fsvg_color fill)
{
    fsvg_output *out = f->out;
    double top = row_top(f, run, index);
    int64_t weight = index == run->first ? run->weight : f->nodes[index].weight;
    double share = (double)weight / (double)run->weight;
    bool is_rounded = run->width >= 2 && weight == run->weight;
    fsvg_put(out, "<rect");
    if (top > 0)
        fsvg_put_pixels(out, "y", top);
    if (is_rounded && run->weight < f->plot->whole)
        fsvg_put_percent(out, "width", share - FSVG_MIN(1 / run->width, 0.25), 2);
    else
        fsvg_put_percent(out, "width", share, 0);
    fsvg_put_pixels(out, "height", f->frame_height);
    if (is_rounded) /* the stylesheet takes `rx` as the sign that there is a gap to resize */
        fsvg_put(out, run->width >= 6 ? " rx=\"200\" ry=\"2\"" : " rx=\"0\"");
    fsvg_put_paint(out, "fill", fill);
    fsvg_put_stroke(f->drawing);
}

static bool has_same_weights(const fsvg_tree *tree, uint32_t a, uint32_t b)
{
    return tree->total[a] == tree->total[b] &&
           (!tree->before_total || tree->before_total[a] == tree->before_total[b]);
}

static fsvg_status put_frames(flame *f, const column *run)
{
    const fsvg_tree *tree = f->plot->tree;
    FSVG_TRY(FSVG_RESERVE(f->drawing->arena, f->fills, run->last - run->first + 1));
    for (uint32_t i = run->first; i <= run->last; i++) {
        f->fills.items[i - run->first] = fsvg_fill_of(f->drawing, f->plot, i);
        open_rect(f, run, i, f->fills.items[i - run->first]);
        if (i > run->first && !has_same_weights(tree, f->nodes[i].node, f->nodes[i - 1].node)) {
            fsvg_put_attribute_start(f->out, "data-w");
            fsvg_put_weights(f->out, tree, f->nodes[i].node);
            fsvg_put_char(f->out, '"');
        }
        fsvg_put_exact_name(f->drawing, f->plot, i);
        fsvg_put(f->out, "><title>");
        FSVG_TRY(fsvg_put_tooltip(f->drawing, f->plot, i));
        fsvg_put(f->out, "</title></rect>");
        if (!f->runs.is_dense && i < run->last)
            fsvg_put_char(f->out, '\n');
    }
    return FSVG_OK;
}

/* For viewers that only draw: fitted to the frames at the picture's own width. */
static void put_drawn_labels(const flame *f, const column *run, const fsvg_name_forms *rest)
{
    bool is_open = false;
    for (uint32_t i = run->first; i <= run->last; i++) {
        fsvg_label_text label = fsvg_fit_name(
            f->drawing->font, rest ? rest : &fsvg_look_of(f->drawing, f->plot, i)->forms,
            run->width - LABEL_MARGINS);
        if (label.text.len == 0)
            continue;
        if (!is_open)
            fsvg_put(f->out, "<g transform=\"matrix(100 0 0 1 400 0)\">");
        is_open = true;
        fsvg_put(f->out, "<text");
        fsvg_put_pixels(f->out, "y", row_top(f, run, i) + f->baseline);
        fsvg_put_label_paint(f->out, rest ? FSVG_NEUTRAL : f->fills.items[i - run->first]);
        fsvg_put_char(f->out, '>');
        fsvg_put_label(f->out, label);
        fsvg_put(f->out, "</text>");
    }
    if (is_open)
        fsvg_put(f->out, "</g>");
}

static void put_html_label(const flame *f, const column *run, uint32_t index)
{
    const fsvg_look *look = fsvg_look_of(f->drawing, f->plot, index);
    fsvg_wordings wordings = {{look->forms.last}, 1};
    /* A tall picture opens here, and without the script its heading may be out of sight. */
    if (index == 0 && fsvg_is_standalone(f->drawing) && !f->drawing->graph->root_name.len &&
        !f->drawing->picture->total.digits) {
        fsvg_totals_text totals = fsvg_totals_of(f->drawing, "all: ");
        wordings.items[wordings.len++] = fsvg_str_of(totals.text);
        fsvg_put_wordings(f->out, &wordings, true, fsvg_color_is_dark(f->fills.items[0]));
        return;
    }
    if (!f->runs.is_dense || run->band < BRIEF_BAND)
        wordings = fsvg_choose_wordings(f->drawing->font, &look->forms, run->width, true);
    fsvg_put_wordings(f->out, &wordings, look->needs_escaping,
                      fsvg_color_is_dark(f->fills.items[index - run->first]));
}

/* `rest` names a cell that is no frame. Narrow labels are hidden until a zoom nears their band. */
static void put_labels(const flame *f, const column *run, const fsvg_name_forms *rest)
{
    if (f->frame_height < f->drawing->font.size * 0.7)
        return;
    if (run->width >= MIN_LABEL_WIDTH)
        put_drawn_labels(f, run, rest);
    fsvg_put(f->out, FSVG_LABELS_START);
    if (run->band >= FSVG_LABELLED_BANDS) {
        fsvg_put(f->out, " class=\"fgl");
        fsvg_put_digits(f->out, run->band);
        fsvg_put_char(f->out, '"');
    }
    fsvg_put_char(f->out, '>');
    if (rest)
        fsvg_put_wordings(f->out, &(fsvg_wordings){{rest->last, rest->whole}, 2}, false, false);
    for (uint32_t row = 0; !rest && row <= run->last - run->first; row++)
        put_html_label(f, run, f->plot->is_icicle ? run->first + row : run->last - row);
    fsvg_put(f->out, "</foreignObject>");
}

static fsvg_status put_run(flame *f, uint32_t first, uint32_t target)
{
    fsvg_look *look = fsvg_look_of(f->drawing, f->plot, first);
    fsvg_visible_node base = f->nodes[first];
    if (first == 0)
        base.weight = f->plot->whole;
    fsvg_open_frame(f->drawing, look, target);
    column run = open_column(f, base, f->runs.starts[first], f->runs.last[first] - first + 1);
    run.first = first;
    run.last = f->runs.last[first];
    fsvg_put_attribute_start(f->out, "data-r");
    fsvg_put_digits(f->out, base.depth);
    fsvg_put_char(f->out, ' ');
    fsvg_put_weights(f->out, f->plot->tree, base.node);
    fsvg_put(f->out, "\">");
    FSVG_TRY(put_frames(f, &run));
    put_labels(f, &run, NULL);
    fsvg_put(f->out, "</svg>");
    fsvg_close_frame(f->drawing, look, target);
    return FSVG_OK;
}

static fsvg_status put_rest(flame *f, uint32_t index, uint32_t target)
{
    const fsvg_visible *visible = &f->plot->visible;
    fsvg_rest rest = fsvg_find_rest(f->plot, index);
    fsvg_visible_node base = {.depth = f->nodes[index].depth + 1, .weight = rest.weight};
    if (rest.count == 0 || base.depth < f->plot->first_depth)
        return FSVG_OK;
    fsvg_short_text others = fsvg_others_name(rest.count);
    const char *name =
        visible->is_cut && base.depth > visible->depth ? "[deeper frames cut]" : others.text;
    fsvg_put(f->out, "<a class=\"fgo\" href=\"#");
    fsvg_put_id(f->drawing, f->out, "", target);
    fsvg_put(f->out, "\">");
    column cell = open_column(f, base, f->runs.starts[index] + rest.offset, 1);
    fsvg_put_char(f->out, '>');
    open_rect(f, &cell, 0, FSVG_NEUTRAL);
    fsvg_put(f->out, "><title>");
    FSVG_TRY(fsvg_put_rest_tooltip(f->drawing, name, rest.weight));
    fsvg_put(f->out, "</title></rect>");
    fsvg_str brief = name == others.text ? FSVG_STR("[others]") : FSVG_STR("[cut]");
    put_labels(f, &cell, &(fsvg_name_forms){fsvg_str_of(name), brief, brief});
    fsvg_put(f->out, "</svg></a>");
    return FSVG_OK;
}

static void put_place(const flame *f, fsvg_output *out, uint32_t index)
{
    fsvg_put(out, "--x:");
    fsvg_put_digits(out, f->runs.starts[index]);
    fsvg_put(out, ";--w:");
    fsvg_put_digits(out, index == 0 ? f->plot->whole : f->nodes[index].weight);
    if (index == 0) {
        fsvg_put(out, ";--t:");
        fsvg_put_digits(out, f->plot->whole);
        fsvg_put_format(out, ";line-height:%lldpx", (long long)f->shape.row_height);
    }
}

static void open_group(const flame *f, uint32_t index)
{
    fsvg_output *sheet = f->drawing->stylesheet;
    uint32_t id = f->plot->first_id + index;
    fsvg_put(f->out, "\n<g");
    if (sheet) {
        fsvg_put(f->out, " id=\"");
        fsvg_put_id(f->drawing, f->out, "G", id);
        fsvg_put_char(f->out, '"');
        fsvg_put_char(sheet, '#');
        fsvg_put_id(f->drawing, sheet, "G", id);
        fsvg_put_char(sheet, '{');
        put_place(f, sheet, index);
        fsvg_put(sheet, "}\n");
    }
    fsvg_put(f->out, " class=\"fgz");
    fsvg_put_digits(f->out, index == 0 ? 0 : fsvg_band(f->nodes[index].weight, f->plot->whole));
    fsvg_put(f->out, "\" style=\"");
    put_place(f, f->out, index);
    fsvg_put(f->out, "\">");
    fsvg_visible_node base = f->nodes[index];
    base.depth -= FSVG_MIN(base.depth, f->plot->first_depth);
    if (index > 0)
        fsvg_put_target(f->drawing, id, fsvg_flame_box(&f->shape, &base, 0).top);
}

/* A group whose end tag is still to come. */
typedef struct open_run {
    uint32_t group;  /* the first node of its first run */
    uint32_t last;   /* the last node of its latest run, whose children are being written */
    uint32_t child;  /* the next of those */
    uint32_t joiner; /* one that will be its next run, after the others; or 0 */
} open_run;

/* A zoom to the full width would only dim the other half of a sandwich. */
static uint32_t target_of(const flame *f, uint32_t group)
{
    bool is_full = f->drawing->plot_count > 1 && f->nodes[group].weight == f->plot->whole;
    return group == 0 || is_full ? 0 : f->plot->first_id + group;
}

static fsvg_status start_run(flame *f, fsvg_arena *arena, uint32_t group, uint32_t first,
                             open_run *state)
{
    uint32_t last = f->runs.last[first];
    *state = (open_run){.group = group, .last = last, .child = last + 1};
    if (group == first)
        FSVG_TRY(FSVG_PUSH(arena, f->steps, (step){OPEN_GROUP, first, 0}));
    if (f->nodes[first].depth < f->plot->first_depth)
        return FSVG_OK;
    return FSVG_PUSH(arena, f->steps, (step){RUN, first, target_of(f, group)});
}

static bool is_unlinked(const flame *f, uint32_t first)
{
    return f->runs.is_dense && f->nodes[first].weight <= f->plot->whole >> UNLINKED_BAND &&
           f->nodes[first].end == f->runs.last[first] + 1 &&
           f->nodes[first].depth >= f->plot->first_depth &&
           !fsvg_look_of(f->drawing, f->plot, first)->attributes &&
           fsvg_find_rest(f->plot, f->runs.last[first]).count == 0;
}

static fsvg_status plan_steps(flame *f, fsvg_arena *arena)
{
    FSVG_VEC(open_run) stack = {0};
    FSVG_TRY(FSVG_EXTEND(arena, stack, 1));
    FSVG_TRY(start_run(f, arena, 0, 0, &stack.items[0]));
    while (stack.len > 0) {
        open_run *top = &stack.items[stack.len - 1];
        uint32_t child = top->child;
        if (child < f->nodes[top->last].end) {
            top->child = f->nodes[child].end;
            if (top->group > 0 &&
                fsvg_run_joins(&f->runs, f->nodes[child].weight, f->nodes[top->group].weight)) {
                top->joiner = child;
            } else if (is_unlinked(f, child)) {
                FSVG_TRY(FSVG_PUSH(arena, f->steps, (step){RUN, child, FSVG_NONE}));
            } else {
                FSVG_TRY(FSVG_PUSH(arena, stack, (open_run){0}));
                FSVG_TRY(start_run(f, arena, child, child, &stack.items[stack.len - 1]));
            }
            continue;
        }
        FSVG_TRY(FSVG_PUSH(arena, f->steps, (step){REST, top->last, target_of(f, top->group)}));
        if (top->joiner) {
            FSVG_TRY(start_run(f, arena, top->group, top->joiner, top));
        } else {
            FSVG_TRY(FSVG_PUSH(arena, f->steps, (step){CLOSE_GROUP, top->group, 0}));
            stack.len--;
        }
    }
    return FSVG_OK;
}

static fsvg_status put_slice(const void *context, fsvg_drawing *drawing, size_t slice)
{
    flame f = *(const flame *)context;
    f.drawing = drawing;
    f.out = drawing->out;
    size_t end = FSVG_MIN((slice + 1) * STEPS_PER_SLICE, f.steps.len);
    for (size_t i = slice * STEPS_PER_SLICE; i < end; i++) {
        step next = f.steps.items[i];
        if (next.kind == OPEN_GROUP)
            open_group(&f, next.index);
        else if (next.kind == RUN)
            FSVG_TRY(put_run(&f, next.index, next.target));
        else if (next.kind == REST)
            FSVG_TRY(put_rest(&f, next.index, next.target));
        else
            fsvg_put(f.out, "</g>");
    }
    FSVG_RELEASE(drawing->arena, f.fills);
    return FSVG_OK;
}

fsvg_status fsvg_put_flame(fsvg_drawing *drawing, const fsvg_plot *plot, fsvg_arena *arena)
{
    if (plot->height == 0)
        return FSVG_OK;
    flame f = {.drawing = drawing, .plot = plot, .out = drawing->out, .nodes = plot->visible.items};
    f.shape = (fsvg_flame_shape){
        .width = drawing->width - 2 * drawing->margin,
        .row_height = drawing->row_height,
        .whole = plot->whole,
        .depth = last_depth(plot) - plot->first_depth,
        .is_icicle = plot->is_icicle,
    };
    f.frame_height = FSVG_MAX(drawing->row_height - 1, 1);
    f.baseline = floor(f.frame_height / 2 + drawing->font.size * 0.35);
    FSVG_TRY(fsvg_find_runs(drawing, plot, arena, &f.runs));
    FSVG_TRY(plan_steps(&f, arena));

    fsvg_put(f.out, "<g class=\"fgp\" fill=\"#000\" transform=\"scale(.01 1)\"><svg");
    fsvg_put_percent(f.out, "x", 100 * drawing->margin / drawing->width, 2);
    fsvg_put_pixels(f.out, "y", plot->top);
    fsvg_put_percent(f.out, "width", 100 * f.shape.width / drawing->width, 2);
    fsvg_put_pixels(f.out, "height", plot->height);
    fsvg_put(f.out, f.runs.is_dense ? " class=\"fgw\">" : ">");
    FSVG_TRY(fsvg_put_slices(drawing, f.steps.len / STEPS_PER_SLICE + 1, put_slice, &f));
    fsvg_put(f.out, f.runs.is_dense ? "</svg><g/></g>\n" : "</svg></g>\n");
    return FSVG_OK;
}
