#include "job/picture.h"

#include "analyze/profile/match.h"
#include "analyze/profile/owners.h"
#include "analyze/profile/sandwich.h"
#include "job/diff.h"
#include "job/draw.h"
#include "job/refusals.h"
#include "model/pruned.h"
#include "model/quantity.h"

/* What a graph points to. */
typedef struct graph_parts {
    fsvg_tree tree;
    fsvg_sandwich sandwich;
    fsvg_owners owners;
} graph_parts;

static bool is_colored_by_owner(const fsvg_picture *picture)
{
    return picture->palette == FSVG_PALETTE_PACKAGE || picture->palette == FSVG_PALETTE_ORIGIN;
}

static fsvg_status choose_trees(fsvg_job *job, const fsvg_profile *profile, fsvg_arena *arena,
                                graph_parts *parts, fsvg_graph *graph)
{
    const char *sandwich = job->settings.selection.sandwich;
    graph->tree = &parts->tree;
    if (!sandwich && fsvg_picture_needs_order(graph->picture))
        return fsvg_tree_in_time_order(profile, profile->metric, arena, &parts->tree, &job->err);
    int64_t least = fsvg_least_weight(graph->picture, fsvg_picture_width(graph->picture),
                                      fsvg_shown_metric(profile)->sum);
    /* A comparison is at least half as wide as its two sides together. */
    least = profile->is_diff ? least / 2 : least;
    /* Colours of packages and of own change follow the frames that are not drawn too. */
    if (!sandwich && !graph->shows_own_change && !is_colored_by_owner(graph->picture) && least > 1)
        return fsvg_tree_pruned(profile, least, arena, &parts->tree);
    FSVG_TRY(fsvg_tree_merged(profile, profile->metric, arena, &parts->tree));
    if (!sandwich)
        return FSVG_OK;
    bool *chosen;
    FSVG_TRY(
        fsvg_match_frames(&profile->frames, "--sandwich", sandwich, arena, &chosen, &job->err));
    graph->tree = &parts->sandwich.callees;
    graph->callers = &parts->sandwich.callers;
    /* In a comparison a frame can be as wide as its two sides together. */
    least = fsvg_least_weight(graph->picture, fsvg_picture_width(graph->picture),
                              parts->tree.total[FSVG_ROOT]);
    return fsvg_make_sandwich(&parts->tree, chosen, parts->tree.before_total ? least / 2 : least,
                              arena, &parts->sandwich);
}

/* Two counts on a line are drawn as flamegraph.pl draws them, which hides what was removed. */
static fsvg_status note_removed(const fsvg_tree *tree, fsvg_arena *arena, fsvg_strs *notes)
{
    int64_t removed = 0;
    for (size_t node = 0; node < tree->count; node++)
        removed += tree->total[node] == 0 ? tree->before_self[node] : 0;
    if (removed == 0)
        return FSVG_OK;
    fsvg_str note;
    FSVG_TRY(fsvg_arena_print(
        arena, &note,
        "Stacks that are gone (%s%% of before) have no width here; flamesvg diff shows them.",
        fsvg_percent_text(removed, tree->before_total[FSVG_ROOT], 1).text));
    return FSVG_PUSH(arena, *notes, note);
}

static fsvg_status note_runs(const fsvg_verdict *verdict, fsvg_arena *arena, fsvg_strs *notes)
{
    size_t before = (size_t)verdict->runs[FSVG_BEFORE], after = (size_t)verdict->runs[FSVG_AFTER];
    fsvg_str note;
    if (before + after == 2)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_print(arena, &note, "Weights are means of %s before and %s after.",
                              fsvg_count_text(before, "run").text,
                              fsvg_count_text(after, "run").text));
    return FSVG_PUSH(arena, *notes, note);
}

static fsvg_status draw_profile(fsvg_job *job, const fsvg_profile *profile, fsvg_arena *arena,
                                fsvg_output *out)
{
    const fsvg_picture *picture = &job->settings.picture;
    graph_parts parts;
    fsvg_graph graph = {.picture = picture, .metric = fsvg_shown_metric(profile)->name};
    graph.shows_own_change = profile->is_diff && !job->comparison && profile->traits.is_folded;
    if (job->comparison) {
        FSVG_TRY(fsvg_job_refuse_palette(job));
        graph.noise = fsvg_verdict_noise(&job->comparison->verdict);
        FSVG_TRY(note_runs(&job->comparison->verdict, arena, &graph.notes));
    }
    FSVG_TRY(choose_trees(job, profile, arena, &parts, &graph));
    for (size_t i = 0; i < profile->notes.len; i++)
        FSVG_TRY(FSVG_PUSH(arena, graph.notes, profile->notes.items[i]));
    if (graph.shows_own_change)
        FSVG_TRY(note_removed(graph.tree, arena, &graph.notes));
    if (profile->traits.has_paths)
        graph.path_separator = "/";
    if (is_colored_by_owner(picture)) {
        FSVG_TRY(fsvg_find_profile_owners(profile, job->settings.selection.app, arena,
                                          &parts.owners, &job->err));
        graph.owners = &parts.owners;
    }
    return fsvg_job_draw(job, &graph, out);
}

fsvg_status fsvg_job_write_picture(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    fsvg_arena arena = {0};
    fsvg_status status = draw_profile(job, profile, &arena, out);
    fsvg_arena_free(&arena);
    return status;
}
