/* Each boundary between two commits gets a quick score, from a table of weights by commit. The best
 * boundary is then judged as `diff` would judge it, on the commits to either side. A change that
 * holds cuts the history in two, and no later comparison reaches across it. */
#include "analyze/trends/changes.h"

#include "analyze/compare/join.h"
#include "analyze/compare/variation.h"

#include <math.h>

#define LEAST_SCORE 7.0
#define QUIET_SPREAD 0.03 /* less than is typical, so that the score misses little */
#define RISK_OF_DRIFT 0.005
#define MEAN_OF_KEPT_STEPS 0.79 /* in standard deviations of a commit, if those are normal */

enum {
    FEWEST_STEPS = 5,
    BINS = 256, /* functions share these, the heaviest one each */
    WIDEST = 8, /* commits on a side */
    MOST_RUNS = 12,
    MOST_TRIALS = 96,
};

static const fsvg_decimal sampled_limit = {2, 0}, exact_limit = {5, 1}; /* percent */

typedef struct tally {
    double profiles, total, variance;
    float bins[BINS];
} tally;

/* Just before a commit. */
typedef struct boundary {
    bool is_cut, was_tried;
    double score;
    size_t width; /* of the later side, at that score */
} boundary;

typedef struct search {
    const fsvg_probe *probe;
    fsvg_selection selection;
    fsvg_arena *arena, scratch;
    fsvg_commit_changes *changes;
    size_t count;
    bool is_exact;
    uint32_t *frame_by_stack;
    tally *tallies, *current;
    boundary *boundaries;

    fsvg_arena trial_arena;
    fsvg_profile sides[2];
} search;

static void add_weight(void *context, uint32_t sample, double weight)
{
    search *s = context;
    uint32_t frame = s->frame_by_stack[s->probe->profile.samples.items[sample].stack];
    uint32_t function = s->probe->summary.functions.by_frame[frame];
    s->current->total += weight;
    s->current->bins[function % BINS] += (float)weight;
}

/* What is missing from a profile that was cut off would pass for a saving. */
static bool is_usable(const fsvg_stream *stream)
{
    return !stream->is_partial && !stream->is_diff;
}

static fsvg_status tally_commits(search *s)
{
    const fsvg_metric *metric = fsvg_shown_metric(&s->probe->profile);
    for (size_t i = 0; i < s->count; i++) {
        const fsvg_streams *streams = &s->changes->commits->items[i].streams[0];
        fsvg_tally sum = {FSVG_ALL_TIME, metric->unit, add_weight, s, 0, 0};
        s->current = &s->tallies[i];
        for (size_t k = 0; k < streams->len; k++)
            if (is_usable(&streams->items[k]))
                FSVG_TRY(fsvg_tally_stream(s->probe, &streams->items[k], &sum));
        s->current->profiles = (double)sum.profiles;
        s->current->variance = sum.variance == 0 && strcmp(metric->unit, FSVG_UNIT_SAMPLES) == 0
                                   ? s->current->total
                                   : sum.variance;
    }
    return FSVG_OK;
}

static void add_tally(tally *into, const tally *one)
{
    into->profiles += one->profiles;
    into->total += one->total;
    into->variance += one->variance;
    for (size_t i = 0; i < BINS; i++)
        into->bins[i] += one->bins[i];
}

/* Squared standard errors: of the total, of the bin that changed most, or of many small changes. */
static double score_of(const search *s, const tally *before, const tally *after)
{
    if (before->total == 0 || after->total == 0)
        return 0;
    double runs = 1 / before->profiles + 1 / after->profiles;
    double spread = s->is_exact ? 1e-3 : QUIET_SPREAD;
    double counting =
        before->variance / pow(before->total, 2) + after->variance / pow(after->total, 2);
    double growth = log(after->total / after->profiles / (before->total / before->profiles));
    double best = growth * growth / (counting + spread * spread * runs), many = 0;
    for (size_t i = 0; i < BINS; i++) {
        double was = before->bins[i] / before->total, is = after->bins[i] / after->total;
        double share = (was + is) / 2;
        double square =
            share > 0 ? (is - was) * (is - was) / (counting * share + pow(spread * share, 2) * runs)
                      : 0;
        many += fmax(square - 2, 0) * fmin(fabs(is - was) * (s->is_exact ? 400 : 100), 1);
    }
    return best / 4 + many;
}

static size_t earliest_before(const search *s, size_t at)
{
    size_t first = at - 1;
    while (first > 0 && at - first < WIDEST && !s->boundaries[first].is_cut)
        first--;
    return first;
}

static size_t widest_after(const search *s, size_t at)
{
    size_t width = 1;
    while (at + width < s->count && width < WIDEST && !s->boundaries[at + width].is_cut)
        width++;
    return width;
}

static void score_boundary(search *s, size_t at)
{
    boundary *own = &s->boundaries[at];
    tally before = {0}, after = {0};
    *own = (boundary){.is_cut = own->is_cut};
    for (size_t i = earliest_before(s, at); i < at; i++)
        add_tally(&before, &s->tallies[i]);
    for (size_t width = 1; width <= widest_after(s, at) && s->tallies[at].profiles > 0; width++) {
        add_tally(&after, &s->tallies[at + width - 1]);
        double score = score_of(s, &before, &after);
        own->width = score > own->score ? width : own->width;
        own->score = fmax(score, own->score);
    }
}

static fsvg_status read_side(search *s, size_t first, size_t count, fsvg_profile *profile,
                             fsvg_side_runs *runs)
{
    fsvg_query query = *s->probe->query;
    query.streams = (fsvg_streams){0};
    for (size_t i = first; i < first + count; i++) {
        const fsvg_streams *streams = &s->changes->commits->items[i].streams[0];
        for (size_t k = 0; k < streams->len; k++)
            if (is_usable(&streams->items[k]))
                FSVG_TRY(FSVG_PUSH(&s->trial_arena, query.streams, streams->items[k]));
    }
    fsvg_reading reading = {.tags = &(fsvg_strs){0}};
    return fsvg_query_read_runs(&query, &reading, MOST_RUNS, profile, runs);
}

static fsvg_status compare(search *s, size_t at, size_t width, fsvg_commit_change *change)
{
    fsvg_error *err = s->probe->query->history->db.err;
    fsvg_profile *before = &s->sides[FSVG_BEFORE], *after = &s->sides[FSVG_AFTER];
    fsvg_sides sides = {.arena = &s->trial_arena};
    size_t first = earliest_before(s, at);
    FSVG_TRY(read_side(s, first, at - first, before, &sides.by_side[FSVG_BEFORE].runs));
    FSVG_TRY(read_side(s, at, width, after, &sides.by_side[FSVG_AFTER].runs));
    FSVG_TRY(fsvg_join_profiles(before, after, &(fsvg_join_options){0}, &sides, err));
    FSVG_TRY(fsvg_select(after, &s->selection, &(fsvg_warnings){0}, err));
    fsvg_judging rule = {true, s->is_exact ? exact_limit : sampled_limit, s->selection.app,
                         .caution = (double)s->count};
    fsvg_str unit;
    FSVG_TRY(fsvg_arena_copy(s->arena, fsvg_str_of(fsvg_shown_metric(after)->unit), &unit));
    change->unit = unit.ptr;
    FSVG_TRY(fsvg_judge(after, &sides, &rule, s->arena, &change->verdict, err));
    change->verdict.rule.is_gate = false;
    return FSVG_OK;
}

/* Commits whose metrics disagree, or of which the selection leaves nothing, show no change. */
static fsvg_status try_boundary(search *s, size_t at, size_t width, fsvg_commit_change *change)
{
    *change = (fsvg_commit_change){.commit = at};
    fsvg_status status = compare(s, at, width, change);
    fsvg_profile_release(&s->sides[FSVG_BEFORE]);
    fsvg_profile_release(&s->sides[FSVG_AFTER]);
    fsvg_arena_free(&s->trial_arena);
    return status == FSVG_ERR_USAGE ? FSVG_OK : status;
}

static bool has_changed(const fsvg_commit_change *change)
{
    return change->verdict.outcome == FSVG_REGRESSED || change->verdict.outcome == FSVG_IMPROVED;
}

/* 0 when none is worth a trial. */
static size_t best_boundary(const search *s)
{
    size_t best = 0;
    double most = LEAST_SCORE;
    for (size_t at = 1; at < s->count; at++) {
        const boundary *one = &s->boundaries[at];
        if (one->is_cut || one->was_tried || one->score < most)
            continue;
        best = at;
        most = one->score;
    }
    return best;
}

/* The width of the later side up to a boundary in it that scores higher still, if there is one. */
static size_t width_until_rival(const search *s, size_t at)
{
    size_t width = s->boundaries[at].width, best = at;
    for (size_t next = at + 1; next < at + width; next++)
        best = s->boundaries[next].score > s->boundaries[best].score ? next : best;
    return best > at ? best - at : width;
}

static bool cuts_history(const fsvg_commit_change *change)
{
    /* A side that had a function under both its names would hide the rename. */
    return has_changed(change) || change->verdict.is_restructured;
}

static fsvg_status find_boundaries(search *s)
{
    for (size_t at = 1; at < s->count; at++)
        score_boundary(s, at);
    size_t at, failures = 0;
    for (size_t trials = 0; (at = best_boundary(s)) != 0 && failures < WIDEST; trials++) {
        fsvg_commit_change change;
        s->changes->has_more = trials == MOST_TRIALS;
        if (s->changes->has_more)
            break;
        FSVG_TRY(try_boundary(s, at, s->boundaries[at].width, &change));
        /* A change that is soon undone looks like noise in a side that holds both. */
        if (!cuts_history(&change) && width_until_rival(s, at) < s->boundaries[at].width)
            FSVG_TRY(try_boundary(s, at, width_until_rival(s, at), &change));
        s->boundaries[at].was_tried = true;
        bool cuts = s->boundaries[at].is_cut = cuts_history(&change);
        failures = cuts ? 0 : failures + 1;
        for (size_t near = at > WIDEST ? at - WIDEST : 1;
             cuts && near < FSVG_MIN(at + WIDEST, s->count); near++)
            score_boundary(s, near);
    }
    return FSVG_OK;
}

static bool has_cause(const fsvg_verdict *verdict)
{
    for (size_t i = 0; i < verdict->causes.len; i++)
        if (verdict->causes.items[i].is_past_limit)
            return true;
    for (size_t i = 0; i < verdict->savings.len; i++)
        if (verdict->savings.items[i].is_past_limit)
            return true;
    return false;
}

static double log_growth(const fsvg_verdict *verdict)
{
    return log(verdict->total.after / verdict->total.before);
}

/* The runs of one commit share a machine, so they may agree with each other by more than commits
 * do. This is how far one commit's total may stray by chance, as a share; 0 with too few to tell.
 * The largest steps between commits are left out, as they may be real. */
static fsvg_status margin_of_commits(search *s, double *margin)
{
    FSVG_VEC(double) steps = {0};
    for (const tally *one = s->tallies + 1; one < s->tallies + s->count; one++)
        if (one->total > 0 && one[-1].total > 0)
            FSVG_TRY(FSVG_PUSH(
                &s->scratch, steps,
                fabs(log(one->total / one->profiles / (one[-1].total / one[-1].profiles)))));
    *margin = 0;
    if (steps.len < FEWEST_STEPS)
        return FSVG_OK;
    size_t kept = steps.len * 4 / 5;
    fsvg_ranked(steps.items, steps.len, 0);
    for (size_t i = 0; i < kept; i++)
        *margin += steps.items[i] / (double)kept / MEAN_OF_KEPT_STEPS;
    *margin *= fsvg_quantile(&(fsvg_confidence){.risk = RISK_OF_DRIFT / (double)s->count},
                             FSVG_MIN(steps.len * 2 / 3, FSVG_MOST_FREEDOM));
    return FSVG_OK;
}

/* Now that all boundaries are known, each is judged on all that lies between its neighbours. */
static fsvg_status describe_boundaries(search *s)
{
    double margin;
    FSVG_TRY(margin_of_commits(s, &margin));
    for (size_t at = s->count; at-- > 1;) {
        fsvg_commit_change change;
        if (!s->boundaries[at].is_cut)
            continue;
        size_t width = widest_after(s, at);
        FSVG_TRY(try_boundary(s, at, width, &change));
        if (!has_changed(&change) && s->boundaries[at].width < width)
            FSVG_TRY(try_boundary(s, at, width = s->boundaries[at].width, &change));
        if (!has_changed(&change) && width_until_rival(s, at) < width)
            FSVG_TRY(try_boundary(s, at, width = width_until_rival(s, at), &change));
        double chance =
            margin * sqrt(1 / (double)width + 1 / (double)(at - earliest_before(s, at)));
        if (has_changed(&change) && (s->is_exact || has_cause(&change.verdict) ||
                                     fabs(log_growth(&change.verdict)) > chance))
            FSVG_TRY(FSVG_PUSH(s->arena, s->changes->list, change));
    }
    return FSVG_OK;
}

/* A change of everything alike that a later one undoes was the machine's. */
static void drop_slow_spells(fsvg_commit_changes *changes)
{
    fsvg_commit_change *list = changes->list.items;
    for (size_t i = 0; i < changes->list.len; i++) {
        fsvg_verdict *later = &list[i].verdict;
        size_t k = i + 1;
        while (k < changes->list.len && !list[k].verdict.is_even)
            k++;
        if (!later->is_even || k == changes->list.len)
            continue;
        fsvg_verdict *earlier = &list[k].verdict;
        if (fabs(log_growth(earlier) + log_growth(later)) > fabs(log_growth(earlier)) / 2)
            continue;
        changes->slow_commits += list[i].commit - list[k].commit;
        earlier->is_even = earlier->total.is_past_limit = false;
        later->is_even = later->total.is_past_limit = false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < changes->list.len; i++)
        if (list[i].verdict.total.is_past_limit || has_cause(&list[i].verdict))
            list[kept++] = list[i];
    changes->list.len = kept;
}

static fsvg_status search_all(search *s)
{
    const fsvg_metric *metric = fsvg_shown_metric(&s->probe->profile);
    s->is_exact = fsvg_repeats_exactly(metric->meaning, metric->unit);
    s->selection.group_by = (fsvg_strs){0};
    s->selection.reverse = false;
    FSVG_TRY(fsvg_attribute_stacks(&s->probe->summary, &s->scratch, &s->frame_by_stack));
    FSVG_TRY(FSVG_ALLOC(&s->scratch, s->tallies, s->count));
    FSVG_TRY(FSVG_ALLOC(&s->scratch, s->boundaries, s->count));
    FSVG_TRY(tally_commits(s));
    FSVG_TRY(find_boundaries(s));
    FSVG_TRY(describe_boundaries(s));
    drop_slow_spells(s->changes);
    return FSVG_OK;
}

fsvg_status fsvg_find_commit_changes(const fsvg_probe *probe, const fsvg_commits *commits,
                                     const fsvg_selection *selection, fsvg_arena *arena,
                                     fsvg_commit_changes *changes)
{
    *changes = (fsvg_commit_changes){.commits = commits};
    if (!probe->summary.profile)
        return FSVG_OK;
    search s = {probe, *selection, arena, .changes = changes, .count = commits->len};
    fsvg_status status = search_all(&s);
    fsvg_arena_free(&s.scratch);
    return status;
}
