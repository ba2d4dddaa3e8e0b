#include "render/svg/graph.h"

#include "base/hash.h"
#include "render/svg/compose.h"
#include "render/svg/plots.h"

/* As long as the prefix that is derived from a fragment's content. */
#define PLACEHOLDER_ID "fg00000000-"

/* --total in the tree's own digits; 0 if it is absent or too small to hold the tree. */
static int64_t given_total(const fsvg_graph *graph)
{
    fsvg_decimal total = graph->picture->total;
    int64_t weight;
    if (total.digits == 0)
        return 0;
    if (!fsvg_shift_digits(total.digits, graph->tree->scale - total.scale, &weight))
        weight = INT64_MAX;
    if (weight >= graph->tree->total[FSVG_ROOT])
        return weight;
    fsvg_decimal sum = {graph->tree->total[FSVG_ROOT], graph->tree->scale};
    if (graph->warnings)
        fsvg_warn(graph->warnings, "--total %s is less than the sum, %s, and is ignored",
                  fsvg_decimal_text(total).text, fsvg_decimal_text(sum).text);
    return 0;
}

static fsvg_status set_up(fsvg_drawing *drawing, const fsvg_graph *graph, fsvg_arena *arena,
                          fsvg_error *err)
{
    const fsvg_picture *picture = graph->picture;
    const char *unit = picture->count_name ? picture->count_name : graph->tree->unit;
    int64_t total = given_total(graph);
    *drawing = (fsvg_drawing){
        .graph = graph,
        .picture = picture,
        .arena = arena,
        .font = {picture->font_size > 0 ? picture->font_size : 12, picture->font_width},
        .width = fsvg_picture_width(picture),
        .row_height = picture->row_height ? (double)picture->row_height : 16,
        .whole_count = total ? total : graph->tree->total[FSVG_ROOT],
        .has_script = !picture->no_javascript && !graph->is_bare,
        .has_odd_tooltips =
            !graph->is_bare && (graph->hooks.tooltip || fsvg_str_has(fsvg_str_of(unit), "(")),
        .scratch = fsvg_output_to_memory(arena),
    };
    if (picture->font && picture->font_width == 0)
        drawing->font.glyph_width = 0.6;
    if (!graph->is_bare)
        drawing->margin = FSVG_MIN(10, drawing->width / 4);
    drawing->id = fsvg_str_of(graph->id                     ? graph->id
                              : fsvg_is_standalone(drawing) ? "z"
                                                            : PLACEHOLDER_ID);
    FSVG_TRY(fsvg_painter_init(&drawing->painter, graph, arena, err));
    return fsvg_add_plots(drawing, err);
}

/* A graph that is written only to learn its size and content. */
typedef struct trial {
    fsvg_composition composition;
    uint64_t size, hash;
} trial;

typedef struct digest {
    XXH64_state_t hash; /* which does not depend on how the bytes arrive */
    uint64_t size;
} digest;

static int take_trial_bytes(void *context, const char *bytes, size_t count)
{
    digest *so_far = context;
    so_far->size += count;
    XXH64_update(&so_far->hash, bytes, count);
    return 0;
}

static fsvg_status try_budget(fsvg_drawing *drawing, size_t budget, trial *outcome, fsvg_error *err)
{
    fsvg_arena arena = {0};
    digest picture = {0}, rules = {0};
    XXH64_reset(&picture.hash, 0);
    fsvg_output out = fsvg_output_to_sink(&arena, "the picture", take_trial_bytes, &picture);
    /* A stylesheet adds ids to the graph, but its own bytes are in another file. */
    fsvg_output stylesheet =
        fsvg_output_to_sink(&arena, "the stylesheet", take_trial_bytes, &rules);
    *outcome = (trial){0};
    drawing->out = &out;
    drawing->stylesheet = drawing->graph->stylesheet ? &stylesheet : NULL;
    fsvg_status status = fsvg_compose(drawing, budget, &outcome->composition);
    if (status == FSVG_OK)
        status = fsvg_output_finish(&out, err);
    outcome->size = picture.size;
    outcome->hash = XXH64_digest(&picture.hash);
    drawing->out = drawing->stylesheet = NULL;
    fsvg_arena_free(&arena);
    return status;
}

/* Finds a budget of frames that keeps to the bytes, and uses most of them. */
static fsvg_status fit_bytes(fsvg_drawing *drawing, size_t *budget, fsvg_error *err)
{
    size_t max_bytes = drawing->picture->max_bytes;
    trial large;
    trial small;
    FSVG_TRY(try_budget(drawing, *budget, &large, err));
    if (large.size <= max_bytes)
        return FSVG_OK;
    FSVG_TRY(try_budget(drawing, 1, &small, err));
    if (drawing->has_script && small.size > max_bytes / 4 * 3) {
        drawing->has_script = false;
        FSVG_TRY(try_budget(drawing, 1, &small, err));
    }
    if (small.size > max_bytes)
        return fsvg_fail(err, FSVG_ERR_LIMIT,
                         "--max-bytes %zu is too small: this picture needs at least %llu bytes",
                         max_bytes, (unsigned long long)small.size);

    size_t fits = 1;
    size_t too_many = large.composition.spent + 1;
    for (int round = 0; too_many - fits > 1 + fits / 50; round++) {
        /* Size is close to proportional to frames; halving in turn guards against when it is not.
         */
        double part =
            round % 2 ? 0.5 : (double)(max_bytes - small.size) / (double)(large.size - small.size);
        size_t middle = fits + FSVG_MAX((size_t)((double)(too_many - fits) * part), 1);
        trial outcome;
        middle = FSVG_MIN(middle, too_many - 1);
        FSVG_TRY(try_budget(drawing, middle, &outcome, err));
        *(outcome.size <= max_bytes ? &small : &large) = outcome;
        *(outcome.size <= max_bytes ? &fits : &too_many) = middle;
    }
    *budget = fits;
    return FSVG_OK;
}

static fsvg_status derive_id(fsvg_drawing *drawing, size_t budget, fsvg_error *err)
{
    trial outcome;
    FSVG_TRY(try_budget(drawing, budget, &outcome, err));
    return fsvg_arena_print(drawing->arena, &drawing->id, "fg%08x-",
                            (unsigned)(outcome.hash >> 32));
}

static void warn_of_losses(const fsvg_drawing *drawing, const fsvg_composition *composition)
{
    const fsvg_graph *graph = drawing->graph;
    if (!graph->warnings)
        return;
    if (composition->is_cut)
        fsvg_warn(graph->warnings,
                  "the picture shows only the first %d frames of deeper stacks; --fold recursion "
                  "may shorten them",
                  FSVG_MAX_ROWS);
    if (!drawing->has_script && !graph->picture->no_javascript && !graph->is_bare)
        fsvg_warn(graph->warnings,
                  "--max-bytes left no room for the script, so there is no search");
}

static fsvg_status write_graph(const fsvg_graph *graph, fsvg_arena *arena, fsvg_output *out,
                               fsvg_graph_result *result, fsvg_error *err)
{
    fsvg_drawing drawing;
    size_t budget = graph->max_frames;
    FSVG_TRY(set_up(&drawing, graph, arena, err));
    if (graph->picture->max_bytes)
        FSVG_TRY(fit_bytes(&drawing, &budget, err));
    if (!graph->id && !fsvg_is_standalone(&drawing))
        FSVG_TRY(derive_id(&drawing, budget, err));
    fsvg_composition composition;
    drawing.out = out;
    drawing.stylesheet = graph->stylesheet;
    FSVG_TRY(fsvg_compose(&drawing, budget, &composition));
    warn_of_losses(&drawing, &composition);
    if (result)
        *result = composition.result;
    return FSVG_OK;
}

fsvg_status fsvg_write_graph(const fsvg_graph *graph, fsvg_output *out, fsvg_graph_result *result,
                             fsvg_error *err)
{
    fsvg_arena arena = {0};
    fsvg_status status = write_graph(graph, &arena, out, result, err);
    fsvg_arena_free(&arena);
    return status;
}
