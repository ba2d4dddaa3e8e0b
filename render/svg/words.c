#include "render/svg/words.h"

#include <stdio.h>

#include "analyze/compare/noise.h"
#include "analyze/profile/measure.h"
#include "model/quantity.h"
#include "render/color/palette_map.h"
#include "render/svg/attributes.h"
#include "render/svg/markup.h"

static bool needs_escaping(fsvg_str name)
{
    bool is_plain = true;
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        is_plain &= (c >= ' ') & (c <= '~') & (c != '&') & (c != '<') & (c != '>');
    }
    return !is_plain;
}

static fsvg_status find_forms(const fsvg_drawing *drawing, fsvg_str name, fsvg_name_forms *forms)
{
    if (drawing->picture->cuts_right)
        *forms = (fsvg_name_forms){name, name, name};
    else if (drawing->graph->path_separator && !fsvg_str_has(name, "::")) /* not a symbol */
        *forms = fsvg_shorten_path(name);
    else
        return fsvg_shorten_function(name, drawing->arena, forms);
    return FSVG_OK;
}

static fsvg_status make_look(fsvg_drawing *drawing, const fsvg_tree *tree, uint32_t node,
                             fsvg_look *look)
{
    const fsvg_graph *graph = drawing->graph;
    fsvg_str name = fsvg_frame_name(tree->frames, tree->frame[node]);
    fsvg_str shown = graph->path_separator ? name : fsvg_name_unmarked(name);
    if (node == FSVG_ROOT) {
        shown = graph->root_name.len ? graph->root_name : FSVG_STR("all");
        look->forms = (fsvg_name_forms){shown, shown, shown};
    } else {
        FSVG_TRY(find_forms(drawing, shown, &look->forms));
        look->is_marked = shown.len != name.len;
    }
    look->needs_escaping = needs_escaping(shown);
    look->is_marked |= look->needs_escaping && fsvg_str_has(name, "\n");
    look->fill = fsvg_frame_fill(&drawing->painter, tree->frame[node]);
    if (graph->attributes)
        look->attributes = fsvg_find_attributes(graph->attributes, name);
    if (graph->palette_map && drawing->painter.legend.len == 0)
        return fsvg_palette_map_claim(graph->palette_map, name, &look->fill);
    return FSVG_OK;
}

fsvg_status fsvg_prepare_looks(fsvg_drawing *drawing, const fsvg_plot *plot)
{
    const fsvg_tree *tree = plot->tree;
    size_t frame_count = tree->frames->list.len;
    if (!drawing->looks)
        FSVG_TRY(FSVG_ALLOC(drawing->arena, drawing->looks, frame_count + 1));
    for (size_t i = 0; i < plot->visible.len; i++) {
        uint32_t node = plot->visible.items[i].node;
        fsvg_look **look = &drawing->looks[node == FSVG_ROOT ? frame_count : tree->frame[node]];
        if (!*look) {
            FSVG_TRY(FSVG_ALLOC(drawing->arena, *look, 1));
            FSVG_TRY(make_look(drawing, tree, node, *look));
        }
        (*look)->has_used_id = false;
    }
    return FSVG_OK;
}

/* Scaling leaves long fractions that mean nothing. */
static fsvg_decimal rounded(fsvg_decimal amount)
{
    bool is_whole_or_more = amount.digits >= fsvg_power_of_ten(amount.scale);
    if (is_whole_or_more && amount.scale > 2 &&
        fsvg_shift_digits(amount.digits, 2 - amount.scale, &amount.digits))
        amount.scale = 2;
    return amount;
}

fsvg_short_text fsvg_amount_text(const fsvg_drawing *drawing, int64_t weight)
{
    const fsvg_graph *graph = drawing->graph;
    const fsvg_picture *picture = drawing->picture;
    if (graph->hooks.quantity)
        return graph->hooks.quantity(graph->hooks.context, weight);
    fsvg_measure measure = {graph->tree->unit, graph->tree->scale, picture->factor};
    fsvg_decimal amount = fsvg_measure_amount(&measure, weight);
    if (picture->factor > 0 || graph->tree->before_total)
        amount = rounded(amount);
    if (!picture->count_name)
        return fsvg_quantity_text(amount, measure.unit);
    /* A count with a name of the user's choosing is never converted, even if that is "bytes". */
    fsvg_short_text text;
    snprintf(text.text, sizeof text.text, "%.30s %.64s", fsvg_decimal_grouped(amount).text,
             picture->count_name);
    return text;
}

fsvg_totals_text fsvg_totals_of(const fsvg_drawing *drawing, const char *lead)
{
    const fsvg_tree *tree = drawing->graph->tree;
    fsvg_totals_text both;
    snprintf(both.text, sizeof both.text, "%.8s%s%s%s", lead,
             tree->before_total ? fsvg_amount_text(drawing, tree->before_total[0]).text : "",
             tree->before_total ? " → " : "", fsvg_amount_text(drawing, tree->total[0]).text);
    return both;
}

fsvg_short_text fsvg_change_text(int64_t before, int64_t after)
{
    int64_t change = after - before;
    fsvg_short_text text;
    if (change == 0) /* "0.00%" would read as a share */
        snprintf(text.text, sizeof text.text, "same");
    else if (before == 0 || after == 0)
        snprintf(text.text, sizeof text.text, "%s", change > 0 ? "new" : "removed");
    else
        snprintf(text.text, sizeof text.text, "%s%.40s%%", change > 0 ? "+" : "",
                 fsvg_percent_text(change, before, 2).text);
    return text;
}

static void put_amount(const fsvg_drawing *drawing, fsvg_output *out, int64_t weight)
{
    fsvg_put_xml(out, fsvg_str_of(fsvg_amount_text(drawing, weight).text));
}

static fsvg_status put_amount_and_share(const fsvg_drawing *drawing, fsvg_output *out,
                                        int64_t weight)
{
    fsvg_put(out, " (");
    fsvg_str amount;
    put_amount(drawing, out, weight);
    FSVG_TRY(fsvg_output_text(out, &amount));
    /* Scripts look for flamegraph.pl's words, which have no singular. */
    fsvg_put(out, fsvg_str_is(amount, " (1 sample") ? "s, " : ", ");
    fsvg_put(out, fsvg_percent_text(weight, drawing->whole_count, 2).text);
    fsvg_put_char(out, '%');
    return FSVG_OK;
}

static void put_comparison(const fsvg_drawing *drawing, fsvg_output *out, int64_t before,
                           int64_t after)
{
    int64_t change = after - before;
    fsvg_put(out, " (before ");
    put_amount(drawing, out, before);
    fsvg_put(out, ", after ");
    put_amount(drawing, out, after);
    if (change == 0) {
        fsvg_put(out, "; no change");
        return;
    }
    fsvg_put(out, change > 0 ? "; +" : "; -");
    put_amount(drawing, out, change > 0 ? change : -change);
    fsvg_put(out, ", ");
    fsvg_put(out, fsvg_change_text(before, after).text);
    if (fsvg_is_noise(drawing->graph->noise, before, after))
        fsvg_put(out, ", within noise");
}

/* " (1,234 samples, 12.34%", or a comparison if `before` is not negative. Most frames of a large
 * graph have one of a few small weights, so the words are kept. */
static fsvg_status put_weights(fsvg_drawing *drawing, int64_t before, int64_t weight)
{
    uint64_t hash = ((uint64_t)weight + ((uint64_t)before << 16)) * 0x9e3779b97f4a7c15;
    fsvg_worded_weights *kept = &drawing->amounts[hash >> 40 & (FSVG_CACHED_AMOUNTS - 1)];
    if (kept->text.len == 0 || kept->weight != weight || kept->before != before) {
        fsvg_output *scratch = &drawing->scratch;
        scratch->pending.len = 0;
        if (before < 0)
            FSVG_TRY(put_amount_and_share(drawing, scratch, weight));
        else
            put_comparison(drawing, scratch, before, weight);
        *kept = (fsvg_worded_weights){.before = before, .weight = weight};
        FSVG_TRY(fsvg_output_text(scratch, &kept->text));
        FSVG_TRY(fsvg_arena_copy(drawing->arena, kept->text, &kept->text));
    }
    fsvg_put_str(drawing->out, kept->text);
    return FSVG_OK;
}

/* As with flamegraph.pl, --negate says that the first of two counts is the later one. */
static void put_own_change(const fsvg_drawing *drawing, int64_t change)
{
    change = drawing->picture->negate ? -change : change;
    fsvg_put(drawing->out, change > 0 ? "; +" : "; ");
    fsvg_put(drawing->out, fsvg_percent_text(change, drawing->whole_count, 2).text);
    fsvg_put_char(drawing->out, '%');
}

static fsvg_status put_figures(fsvg_drawing *drawing, const fsvg_tree *tree, uint32_t node)
{
    if (tree->before_total && !drawing->graph->shows_own_change) {
        FSVG_TRY(put_weights(drawing, tree->before_total[node], tree->total[node]));
    } else if (node == FSVG_ROOT) {
        fsvg_put(drawing->out, " (");
        put_amount(drawing, drawing->out, drawing->whole_count);
        fsvg_put(drawing->out, ", 100%");
    } else {
        FSVG_TRY(put_weights(drawing, -1, tree->total[node]));
        if (tree->before_total)
            put_own_change(drawing, tree->self[node] - tree->before_self[node]);
    }
    fsvg_put_char(drawing->out, ')');
    return FSVG_OK;
}

static bool has_own_title(const fsvg_look *look)
{
    return look->attributes && look->attributes->title.len > 0;
}

fsvg_status fsvg_put_tooltip(fsvg_drawing *drawing, const fsvg_plot *plot, uint32_t index)
{
    const fsvg_graph_hooks *hooks = &drawing->graph->hooks;
    const fsvg_look *look = fsvg_look_of(drawing, plot, index);
    const fsvg_tree *tree = plot->tree;
    uint32_t node = plot->visible.items[index].node;
    fsvg_str more =
        fsvg_frames_string(tree->frames, tree->frames->list.items[tree->frame[node]].detail);
    if (has_own_title(look)) {
        more = look->attributes->title;
    } else if (hooks->tooltip) {
        drawing->scratch.pending.len = 0;
        hooks->tooltip(hooks->context, tree, node, &drawing->scratch);
        FSVG_TRY(fsvg_output_text(&drawing->scratch, &more));
    } else {
        if (look->needs_escaping)
            fsvg_put_xml(drawing->out, look->forms.whole);
        else
            fsvg_put_str(drawing->out, look->forms.whole);
        FSVG_TRY(put_figures(drawing, tree, node));
        if (more.len == 0)
            return FSVG_OK;
        fsvg_put(drawing->out, "&#10;");
    }
    fsvg_put_xml(drawing->out, more);
    return FSVG_OK;
}

fsvg_status fsvg_put_rest_tooltip(fsvg_drawing *drawing, const char *name, int64_t weight)
{
    fsvg_put(drawing->out, name);
    /* In a comparison, the room that a cell takes is the amount of neither side. */
    if (drawing->graph->tree->before_total && !drawing->graph->shows_own_change)
        return FSVG_OK;
    FSVG_TRY(put_weights(drawing, -1, weight));
    fsvg_put_char(drawing->out, ')');
    return FSVG_OK;
}

fsvg_short_text fsvg_others_name(size_t count)
{
    fsvg_short_text name;
    snprintf(name.text, sizeof name.text, "[%.30s other%s]",
             fsvg_decimal_grouped((fsvg_decimal){(int64_t)count, 0}).text, count == 1 ? "" : "s");
    return name;
}

void fsvg_put_exact_name(const fsvg_drawing *drawing, const fsvg_plot *plot, uint32_t index)
{
    const fsvg_look *look = fsvg_look_of(drawing, plot, index);
    const fsvg_tree *tree = plot->tree;
    if (look->is_marked || has_own_title(look) || drawing->has_odd_tooltips)
        fsvg_put_text_attribute(
            drawing->out, "data-n",
            fsvg_frame_name(tree->frames, tree->frame[plot->visible.items[index].node]));
}
