#include "render/report/plan.h"

#include "analyze/profile/bottom_up.h"
#include "base/hash.h"
#include "render/answer/verdict.h"
#include "render/color/painter.h"

#define LIGHTEST_SHADE 0.36
#define TRACE_OF_COLOR 0.2

enum {
    /* No graph of the script-free layer shows a frame narrower than this part of its width. */
    FINEST_PART = 2000,
    UNPACKAGED_COLOR = 0xfbd2a5,
};

/* Grey would hide the application's own code where its language has no packages. */
static fsvg_status paint_unpackaged(fsvg_report_plan *plan, fsvg_color *colors, fsvg_arena *arena)
{
    const fsvg_owner *owners = plan->answer.summary.owners.by_frame;
    bool any = false;
    for (size_t frame = 1; frame < plan->profile->frames.list.len; frame++) {
        if (owners[frame].package == 0 && owners[frame].origin == FSVG_ORIGIN_APPLICATION) {
            colors[frame] = UNPACKAGED_COLOR;
            any = true;
        }
    }
    if (!any)
        return FSVG_OK;
    fsvg_legend_entry *entries;
    FSVG_TRY(FSVG_ALLOC(arena, entries, plan->legend.len + 1));
    entries[0] = (fsvg_legend_entry){UNPACKAGED_COLOR, FSVG_STR(FSVG_NO_PACKAGE)};
    memcpy(entries + 1, plan->legend.items, plan->legend.len++ * sizeof *entries);
    plan->legend.items = entries;
    return FSVG_OK;
}

static double share_by_name(fsvg_str name)
{
    return (double)(fsvg_hash(name) % 256) / 255;
}

/* One package often fills most of a graph, so each function gets its own shade of the package's
 * colour, and the packages that have none get a trace of one. */
static void shade_functions(const fsvg_report_plan *plan, fsvg_color *colors)
{
    const fsvg_frames *frames = &plan->profile->frames;
    const fsvg_owners *owners = &plan->answer.summary.owners;
    for (uint32_t frame = 1; frame < frames->list.len; frame++) {
        fsvg_str package = fsvg_package_name(owners, owners->by_frame[frame].package);
        if (colors[frame] == FSVG_NEUTRAL && package.len > 0) {
            fsvg_color trace = fsvg_category_color(fsvg_hash(package) % 256);
            colors[frame] = fsvg_mix_colors(FSVG_NEUTRAL, trace, TRACE_OF_COLOR);
        }
        double lighter = LIGHTEST_SHADE * share_by_name(fsvg_frame_name(frames, frame));
        colors[frame] = fsvg_mix_colors(colors[frame], FSVG_WHITE, lighter);
    }
}

static fsvg_status paint_frames(fsvg_report_plan *plan, const fsvg_painter *painter,
                                fsvg_arena *arena)
{
    size_t count = plan->profile->frames.list.len;
    fsvg_color *colors;
    FSVG_TRY(FSVG_ALLOC(arena, colors, count));
    colors[0] = FSVG_NEUTRAL;
    for (uint32_t frame = 1; frame < count; frame++)
        colors[frame] = fsvg_frame_fill(painter, frame);
    plan->frame_colors = colors;
    plan->legend = painter->legend;
    if (plan->is_by_package) {
        FSVG_TRY(paint_unpackaged(plan, colors, arena));
        shade_functions(plan, colors);
    }
    return FSVG_OK;
}

/* By package, unless the options say otherwise or no package is known. A comparison needs these
 * colours too, for each side by itself. */
static fsvg_status choose_colors(fsvg_report_plan *plan, fsvg_arena *arena, fsvg_error *err)
{
    const fsvg_summary *summary = &plan->answer.summary;
    fsvg_tree plain = summary->tree;
    plain.before_self = plain.before_total = NULL;
    fsvg_picture picture = *plan->picture;
    fsvg_graph graph = {.tree = &plain, .picture = &picture, .owners = &summary->owners};
    fsvg_painter painter;
    FSVG_TRY(fsvg_painter_init(&painter, &graph, arena, err));

    fsvg_owner_colors packages = painter.by_owner;
    if (!packages.by_package)
        FSVG_TRY(fsvg_color_packages(&plain, &summary->owners, arena, &packages));
    if (fsvg_painter_is_free(&painter) && packages.legend.len > 1) {
        painter.by_owner = packages;
        painter.legend = packages.legend;
    }
    plan->package_colors = packages.by_package;
    plan->is_by_package = painter.by_owner.by_package != NULL;
    return paint_frames(plan, &painter, arena);
}

/* Folded lines that never repeat a stack were sorted or merged, which is no order in time. */
static bool has_telling_order(const fsvg_report_plan *plan)
{
    const fsvg_profile *profile = plan->profile;
    if (profile->is_diff || profile->timing == FSVG_TIMING_NONE)
        return false;
    return profile->timing != FSVG_TIMING_ORDER || profile->events.len > profile->samples.len ||
           plan->picture->order == FSVG_ORDER_TIME || !profile->traits.is_folded;
}

static bool has_heat_map(const fsvg_report_plan *plan)
{
    return plan->lanes.len > 0 && plan->activity.grid.columns > 0;
}

static fsvg_view home_view(const fsvg_report_plan *plan)
{
    if (plan->extra)
        return FSVG_VIEW_EXTRA;
    if (plan->answer.verdict && plan->answer.verdict->rule.is_gate &&
        plan->answer.verdict->outcome == FSVG_REGRESSED)
        return FSVG_VIEW_SUMMARY;
    if (plan->opens_on_lines)
        return FSVG_VIEW_SOURCE;
    if (plan->answer.sandwiched)
        return FSVG_VIEW_FUNCTIONS;
    if (plan->picture->layout == FSVG_LAYOUT_TREEMAP)
        return FSVG_VIEW_TREEMAP;
    if (plan->picture->layout == FSVG_LAYOUT_HEAT_MAP && has_heat_map(plan))
        return FSVG_VIEW_HEAT;
    if (plan->picture->order == FSVG_ORDER_TIME && plan->lanes.len > 0)
        return FSVG_VIEW_TIME;
    return FSVG_VIEW_FLAME;
}

static void choose_tabs(fsvg_report_plan *plan)
{
    bool is_diff = plan->profile->is_diff;
    const fsvg_report_extra *extra = plan->extra;
    const fsvg_nouns *nouns = fsvg_nouns_of(&plan->answer.summary);
    const fsvg_tab tabs[FSVG_VIEW_COUNT] = {
        [FSVG_VIEW_EXTRA] = {extra ? extra->id : NULL, extra ? extra->title : NULL, 0},
        [FSVG_VIEW_SUMMARY] = {"summary", "Summary", plan->answer.findings.len},
        [FSVG_VIEW_FLAME] = {"flame", is_diff ? "Differential graph" : "Flame graph", 0},
        [FSVG_VIEW_SIDES] = {is_diff ? "sides" : NULL, "Before and after", 0},
        [FSVG_VIEW_HEAT] = {has_heat_map(plan) ? "heatmap" : NULL, "Heat map", 0},
        [FSVG_VIEW_TIME] = {plan->lanes.len > 0 ? "time" : NULL, "Time order", 0},
        [FSVG_VIEW_CALLS] = {"calls", nouns->tree, 0},
        [FSVG_VIEW_FUNCTIONS] = {"functions", is_diff ? "Changes" : nouns->table, 0},
        [FSVG_VIEW_SOURCE] = {plan->answer.lines.shown.len > 0 ? "source" : NULL,
                              fsvg_shows_source(&plan->answer.lines) ? "Source" : "Lines", 0},
        [FSVG_VIEW_TREEMAP] = {"treemap", "Treemap", 0},
    };
    for (fsvg_view view = 0; view < FSVG_VIEW_COUNT; view++) {
        if (!tabs[view].id)
            continue;
        if (view == home_view(plan))
            plan->home = plan->tab_count;
        plan->views[plan->tab_count] = view;
        plan->tabs[plan->tab_count++] = tabs[view];
    }
}

static fsvg_status name_after_sources(fsvg_report_plan *plan, fsvg_arena *arena)
{
    const fsvg_profile *profile = plan->profile;
    const fsvg_strs *sources = &profile->sources;
    plan->title = fsvg_str_of(profile->is_diff ? "Comparison" : "Profile");
    if (sources->len == 0 || (profile->is_diff && sources->len > 2))
        return FSVG_OK;
    fsvg_str first = sources->items[0], last = sources->items[sources->len - 1];
    fsvg_str first_name = fsvg_str_split_last(first, '/').after;
    fsvg_str last_name = fsvg_str_split_last(last, '/').after;
    if (sources->len == 1) {
        if (!fsvg_str_is(first, "standard input"))
            plan->title = first_name;
        return FSVG_OK;
    }
    if (!profile->is_diff)
        return fsvg_arena_print(arena, &plan->title, "%.*s and %zu more", FSVG_SPREAD(first_name),
                                sources->len - 1);
    bool are_alike = fsvg_str_equal(first_name, last_name);
    return fsvg_arena_print(arena, &plan->title, "%.*s → %.*s",
                            FSVG_SPREAD(are_alike ? first : first_name),
                            FSVG_SPREAD(are_alike ? last : last_name));
}

static fsvg_status describe_total(const fsvg_report_plan *plan, uint32_t metric,
                                  const fsvg_measure *measure, fsvg_arena *arena,
                                  fsvg_str *subtitle)
{
    const fsvg_profile *profile = plan->profile;
    const fsvg_metric *weights = &profile->metrics.items[metric];
    *subtitle = fsvg_str_of(plan->picture->subtitle);
    if (subtitle->len > 0)
        return FSVG_OK;
    int64_t before = 0;
    for (size_t i = 0; profile->is_diff && i < weights->by_sample.len; i++)
        before += profile->samples.items[i].side == FSVG_BEFORE ? weights->by_sample.items[i] : 0;
    int64_t total = weights->sum - before;
    fsvg_short_text after = fsvg_measure_text(measure, total, true);
    bool says_metric = fsvg_str_ends(fsvg_str_of(after.text), weights->name) ||
                       strcmp(measure->unit, weights->name) == 0;
    const char *lead = says_metric ? "" : weights->name, *colon = says_metric ? "" : ": ";
    if (!profile->is_diff)
        return fsvg_arena_print(arena, subtitle, "%s%s%s", lead, colon, after.text);
    return fsvg_arena_print(arena, subtitle, "%s%s%s → %s (%s)", lead, colon,
                            fsvg_measure_text(measure, before, false).text, after.text,
                            fsvg_percent_change(total - before, before).text);
}

fsvg_status fsvg_report_subtitle(const fsvg_report_plan *plan, uint32_t metric,
                                 const fsvg_measure *measure, fsvg_arena *arena, fsvg_str *subtitle)
{
    fsvg_str headline;
    FSVG_TRY(describe_total(plan, metric, measure, arena, subtitle));
    if (!plan->answer.verdict || metric != plan->profile->metric)
        return FSVG_OK;
    FSVG_TRY(
        fsvg_headline_text((fsvg_verdict_view){plan->answer.verdict, *measure}, arena, &headline));
    return fsvg_arena_print(arena, subtitle, "%s. %s", headline.ptr, subtitle->ptr);
}

static void choose_first_function(fsvg_report_plan *plan)
{
    const fsvg_functions *functions = &plan->answer.summary.functions;
    const bool *sandwiched = plan->answer.sandwiched;
    plan->first_function = functions->len > 0 ? 0 : FSVG_NONE;
    int64_t heaviest = -1;
    for (uint32_t i = 0; sandwiched && i < functions->len; i++) {
        if (sandwiched[functions->items[i].frame] && functions->items[i].cost.total > heaviest) {
            heaviest = functions->items[i].cost.total;
            plan->first_function = i;
        }
    }
}

fsvg_status fsvg_plan_report(const fsvg_report *report, fsvg_arena *arena, fsvg_report_plan *plan,
                             fsvg_error *err)
{
    const fsvg_tree *tree = &plan->answer.summary.tree;
    plan->profile = report->profile;
    plan->picture = report->picture;
    plan->extra = report->extra;
    plan->title = fsvg_str_of(report->picture->title);
    plan->app = report->app;
    plan->opens_on_lines = report->opens_on_lines;
    if (plan->title.len == 0)
        FSVG_TRY(name_after_sources(plan, arena));
    FSVG_TRY(fsvg_report_subtitle(plan, plan->profile->metric, &plan->answer.summary.measure, arena,
                                  &plan->subtitle));
    if (has_telling_order(plan))
        FSVG_TRY(fsvg_find_lanes(plan->profile, arena, &plan->lanes));
    FSVG_TRY(fsvg_measure_activity(&plan->answer.summary, arena, &plan->activity));
    choose_tabs(plan);
    choose_first_function(plan);
    FSVG_TRY(choose_colors(plan, arena, err));
    fsvg_legend_entry *steps;
    FSVG_TRY(FSVG_ALLOC(arena, steps, FSVG_CHANGE_STEPS));
    plan->change_legend = fsvg_change_legend(plan->picture->negate, steps);
    int64_t sum = fsvg_shown_metric(plan->profile)->sum;
    return fsvg_turn_bottom_up(tree, sum / FINEST_PART, arena, &plan->bottom_up);
}
