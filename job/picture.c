#include "job/picture.h"

#include "analyze/profile/match.h"
#include "analyze/profile/owners.h"
#include "analyze/profile/sandwich.h"
#include "job/draw.h"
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
    /* Colours of packages and of changes follow the frames that are not drawn too. */
    if (!sandwich && !profile->is_diff && !is_colored_by_owner(graph->picture) && least > 1)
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

static fsvg_status draw_profile(fsvg_job *job, const fsvg_profile *profile, fsvg_arena *arena,
                                fsvg_output *out)
{
    const fsvg_picture *picture = &job->settings.picture;
    graph_parts parts;
    fsvg_graph graph = {.picture = picture, .metric = fsvg_shown_metric(profile)->name};
    FSVG_TRY(choose_trees(job, profile, arena, &parts, &graph));
    for (size_t i = 0; i < profile->notes.len; i++)
        FSVG_TRY(FSVG_PUSH(arena, graph.notes, profile->notes.items[i]));
    graph.shows_own_change =
        graph.tree->before_total && !job->comparison && profile->traits.is_folded;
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
