/* Work that comes in bursts. A burst is a run of the heat map's cells that are well above the usual
 * one. Chance makes such runs too, but the same functions run in those as at other times. So we
 * look for a function that keeps to them, and then take the bursts from when that function runs.
 * Without one, nearly all the work must be in them. */
#include "analyze/profile/findings/detectors.h"

#include "analyze/profile/activity.h"
#include "model/quantity.h"

#include <stdlib.h>

enum {
    SHORTEST_BURST = 3,    /* cells */
    NOTICEABLE = 50000000, /* nanoseconds, that one must last; a scheduler makes shorter ones */
    FEWEST_CELLS = 30,
    FEWEST_EVENTS = 30, /* in the bursts, if they are samples */
    LEVELS = 3,         /* that are tried, each half of the one before */
    LONGEST_DIP = 3,    /* quiet cells in one burst */
    /* In percent: */
    MOST_TIME = 40,    /* of the recording, that bursts may last */
    LARGE_BURST = 25,  /* of the largest */
    LEAST_WORK = 3,    /* of all work, that their function must be */
    LEAST_PART = 33,   /* of its bursts, that it must be */
    LEAST_INSIDE = 85, /* of a function, that must be in the bursts */
    ALL_INSIDE = 99,
    SAME_WEIGHT = 85, /* a callee with this much of its caller is the better name */
};

static const double ABOVE_MEDIAN = 1.5, ABOVE_REST = 2;

typedef struct burst {
    size_t first, end; /* cells */
    double weight;
    double found; /* the part of that by which it was found */
} burst;

/* Of a node or a function, with all that it calls. */
typedef struct share {
    double all, inside, inner, events;
} share;

typedef struct search {
    const fsvg_finder *finder;
    fsvg_activity activity;
    size_t cell_count;
    double busy; /* a cell above this keeps a burst going, as when a collector interrupts it */
    FSVG_VEC(burst) bursts;
    share *by_node, *by_function;
} search;

static bool reaches(double part, double whole, double percent)
{
    return part > 0 && 100 * part >= percent * whole;
}

static int compare_weights(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

/* Sorts the values. */
static int64_t median_of(int64_t *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_weights);
    return values[count / 2];
}

/* The highest level that lasts as long as a burst. */
static int64_t find_peak(const search *s)
{
    int64_t peak = 0;
    for (size_t i = 0; i + SHORTEST_BURST <= s->cell_count; i++) {
        int64_t level = INT64_MAX;
        for (size_t j = i; j < i + SHORTEST_BURST; j++)
            level = FSVG_MIN(level, s->activity.cells[j]);
        peak = FSVG_MAX(peak, level);
    }
    return peak;
}

/* The runs of `cells` above `level`, which go on over a `dip` of so many cells that are not busy.
 * Each takes in the cell at either end that it only partly fills, if that is above `usual`. */
static fsvg_status find_bursts(search *s, const int64_t *cells, double level, int64_t usual,
                               size_t dip)
{
    s->bursts.len = 0;
    for (size_t at = 0, taken = 0; at < s->cell_count; at++) {
        burst run = {.first = at, .end = at};
        size_t high = 0;
        for (size_t i = at, quiet = 0; i < s->cell_count && quiet <= dip; i++) {
            if ((double)cells[i] > level) {
                high++;
                quiet = 0;
                run.end = i + 1;
            } else if (high == 0) {
                break;
            } else {
                quiet += (double)s->activity.cells[i] <= s->busy;
            }
        }
        at = run.end;
        if (high < SHORTEST_BURST)
            continue;
        run.first -= run.first > taken && cells[run.first - 1] > usual;
        run.end += run.end < s->cell_count && cells[run.end] > usual;
        for (size_t i = run.first; i < run.end; i++) {
            run.weight += (double)s->activity.cells[i];
            run.found += (double)cells[i];
        }
        taken = run.end;
        FSVG_TRY(FSVG_PUSH(s->finder->scratch, s->bursts, run));
    }
    return FSVG_OK;
}

/* What a program does as it starts or ends is no news, unless it does that in between too. */
static bool is_at_edge(const search *s, const burst *one)
{
    size_t edge = s->cell_count / 50;
    return one->first <= edge || one->end + edge >= s->cell_count;
}

/* Says whether any were dropped. */
static bool drop_small_bursts(search *s)
{
    size_t count = s->bursts.len;
    double largest = 0;
    for (const burst *one = s->bursts.items; one < s->bursts.items + count; one++)
        largest = is_at_edge(s, one) ? largest : FSVG_MAX(largest, one->weight);
    s->bursts.len = 0;
    for (size_t i = 0; i < count; i++)
        if (reaches(s->bursts.items[i].weight, largest, LARGE_BURST))
            s->bursts.items[s->bursts.len++] = s->bursts.items[i];
    return s->bursts.len < count;
}

typedef struct tally {
    double weight, found, cells;
    /* Of the bursts that are not at an edge. */
    double inner_weight;
    int64_t longest;
} tally;

static tally add_up(const search *s)
{
    tally sum = {0};
    for (const burst *one = s->bursts.items; one < s->bursts.items + s->bursts.len; one++) {
        sum.weight += one->weight;
        sum.found += one->found;
        sum.cells += (double)(one->end - one->first);
        if (is_at_edge(s, one))
            continue;
        sum.inner_weight += one->weight;
        sum.longest =
            FSVG_MAX(sum.longest, (int64_t)(one->end - one->first) * s->activity.grid.cell);
    }
    return sum;
}

static bool stand_out(const search *s)
{
    tally sum = add_up(s);
    double rest = (double)s->activity.total - sum.weight, cells = (double)s->cell_count;
    return sum.longest >= NOTICEABLE && !reaches(sum.cells, cells, MOST_TIME) &&
           sum.weight / sum.cells >= ABOVE_REST * rest / (cells - sum.cells);
}

/* The first burst that ends after the work starts. */
static size_t first_burst_for(const search *s, fsvg_work work)
{
    size_t low = 0, high = s->bursts.len, cell = (size_t)(work.start / s->activity.grid.cell);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (s->bursts.items[middle].end <= cell)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_share(share *to, share more)
{
    *to = (share){to->all + more.all, to->inside + more.inside, to->inner + more.inner,
                  to->events + more.events};
}

static fsvg_status share_out(search *s)
{
    const fsvg_summary *summary = s->finder->summary;
    int64_t cell = s->activity.grid.cell;
    if (!s->by_node) {
        FSVG_TRY(FSVG_ALLOC(s->finder->scratch, s->by_node, summary->tree.count));
        FSVG_TRY(FSVG_ALLOC(s->finder->scratch, s->by_function, summary->functions.len + 1));
    }
    memset(s->by_node, 0, summary->tree.count * sizeof(share));
    memset(s->by_function, 0, summary->functions.len * sizeof(share));
    for (size_t i = 0; i < s->activity.work.len; i++) {
        fsvg_work work = s->activity.work.items[i];
        s->by_node[work.stack].all += (double)work.weight;
        for (size_t j = first_burst_for(s, work); j < s->bursts.len; j++) {
            const burst *one = &s->bursts.items[j];
            double part =
                fsvg_work_within(work, (int64_t)one->first * cell, (int64_t)one->end * cell);
            if (part == 0)
                break;
            add_share(&s->by_node[work.stack], (share){0, part, is_at_edge(s, one) ? 0 : part, 1});
        }
    }
    for (size_t node = summary->tree.count; node-- > 1;) {
        uint32_t function = fsvg_function_at(summary, node);
        add_share(&s->by_node[summary->tree.parent[node]], s->by_node[node]);
        if (function != FSVG_NONE && !summary->functions.is_nested[node])
            add_share(&s->by_function[function], s->by_node[node]);
    }
    return FSVG_OK;
}

static bool has_enough_events(const search *s, share of)
{
    const fsvg_summary *summary = s->finder->summary;
    return of.events >= FEWEST_EVENTS ||
           summary->profile->metrics.items[summary->metric].meaning.method == FSVG_METHOD_EXACT;
}

static bool keeps_to_bursts(const search *s, uint32_t function)
{
    const fsvg_summary *summary = s->finder->summary;
    share of = s->by_function[function];
    return reaches(of.inner, (double)s->activity.total, LEAST_WORK) &&
           reaches(of.inside, of.all, LEAST_INSIDE) && has_enough_events(s, of) &&
           !fsvg_is_unnamed_function(summary, &summary->functions.items[function]);
}

/* Of the heaviest function that keeps to the bursts and its callees of much the same weight: the
 * innermost, and the application's if there is one. */
static uint32_t choose_function(const search *s)
{
    const fsvg_summary *summary = s->finder->summary;
    double most = 0;
    for (uint32_t i = 0; i < summary->functions.len; i++)
        if (s->by_function[i].inner > most && keeps_to_bursts(s, i))
            most = s->by_function[i].inner;
    uint32_t best = FSVG_NONE;
    int best_rank = 0;
    /* Callees come after their callers. */
    for (size_t node = 1; most > 0 && node < summary->tree.count; node++) {
        uint32_t function = fsvg_function_at(summary, node);
        if (function == FSVG_NONE || s->by_node[node].inner == 0 ||
            summary->functions.is_nested[node] ||
            !reaches(s->by_function[function].inner, most, SAME_WEIGHT) ||
            !keeps_to_bursts(s, function))
            continue;
        fsvg_str name = summary->functions.items[function].name;
        int rank = 2 * (fsvg_owner_at(summary, node).origin == FSVG_ORIGIN_APPLICATION) +
                   (name.len > 0 && !fsvg_is_known(&fsvg_known_entry_points, name));
        best = rank >= best_rank ? function : best;
        best_rank = FSVG_MAX(best_rank, rank);
    }
    return best;
}

static fsvg_status find_bursts_of(search *s, uint32_t function)
{
    const fsvg_summary *summary = s->finder->summary;
    fsvg_arena *scratch = s->finder->scratch;
    fsvg_activity own = {.total = s->activity.total};
    bool *is_under;
    int64_t *cells;
    FSVG_TRY(FSVG_ALLOC(scratch, is_under, summary->tree.count));
    for (size_t node = 1; node < summary->tree.count; node++)
        is_under[node] =
            is_under[summary->tree.parent[node]] || fsvg_function_at(summary, node) == function;
    for (size_t i = 0; i < s->activity.work.len; i++)
        if (is_under[s->activity.work.items[i].stack])
            FSVG_TRY(FSVG_PUSH(scratch, own.work, s->activity.work.items[i]));
    FSVG_TRY(fsvg_sum_cells(&own, &s->activity.grid, scratch, &cells));
    return find_bursts(s, cells, 0, 0, LONGEST_DIP);
}

/* "5 bursts of about 300 ms, one every 2.00 s". */
static fsvg_status describe_bursts(const search *s, fsvg_str *text)
{
    const burst *bursts = s->bursts.items;
    size_t count = s->bursts.len, regular = 0;
    int64_t cell = s->activity.grid.cell, *values;
    FSVG_TRY(FSVG_ALLOC(s->finder->scratch, values, count));
    for (size_t i = 0; i < count; i++)
        values[i] = (int64_t)(bursts[i].end - bursts[i].first);
    fsvg_short_text length = fsvg_round_time_text(median_of(values, count) * cell);
    if (count == 1)
        return fsvg_arena_print(s->finder->scratch, text, "a burst of %s", length.text);
    for (size_t i = 1; i < count; i++)
        values[i - 1] = (int64_t)(bursts[i].first - bursts[i - 1].first);
    int64_t period = median_of(values, count - 1);
    for (size_t i = 0; i + 1 < count; i++)
        regular += llabs(values[i] - period) <= 1 + period / 10;
    bool is_regular = count >= 3 && regular >= count - 1 - (count - 1) / 5;
    return fsvg_arena_print(s->finder->scratch, text, "%zu bursts of about %s%s%s", count,
                            length.text, is_regular ? ", one every " : "",
                            is_regular ? fsvg_round_time_text(period * cell).text : "");
}

static fsvg_status add_bursts(const search *s, uint32_t function, bool is_only_then)
{
    const fsvg_finder *finder = s->finder;
    const fsvg_summary *summary = finder->summary;
    const fsvg_heat_grid *grid = &s->activity.grid;
    const burst *largest = s->bursts.items;
    for (const burst *one = largest; one < s->bursts.items + s->bursts.len; one++)
        largest = one->found > largest->found ? one : largest;
    fsvg_finding finding = {.kind = FSVG_FINDING_BURSTS,
                            .function = function,
                            .from = (int64_t)largest->first * grid->cell,
                            .to = (int64_t)largest->end * grid->cell};
    fsvg_short_text range = fsvg_cells_text(summary->profile, grid, largest->first, largest->end);
    const char *which = s->bursts.len > 1 ? "the largest" : "it";
    fsvg_str bursts, kept;
    FSVG_TRY(fsvg_arena_copy(finder->arena, fsvg_str_of(range.text), &kept));
    finding.range = kept.ptr;
    FSVG_TRY(describe_bursts(s, &bursts));
    if (function == FSVG_NONE) {
        int64_t weight = (int64_t)FSVG_MIN(add_up(s).weight, (double)(INT64_MAX / 2));
        return fsvg_add_finding(finder, finding, weight,
                                "Work comes in %s, with %s and no one function to tell it from the "
                                "rest; --range %s shows %s.",
                                bursts.ptr, fsvg_share_text(summary, weight).text, range.text,
                                which);
    }
    int64_t total = summary->functions.items[function].cost.total;
    FSVG_TRY(fsvg_brief_name(finder, function, &finding.name));
    return fsvg_add_finding(finder, finding, total,
                            "Work comes in %s. %s, with a total of %s, runs then and %s otherwise; "
                            "--range %s shows %s.",
                            bursts.ptr, finding.name, fsvg_share_text(summary, total).text,
                            is_only_then ? "not" : "seldom", range.text, which);
}

static fsvg_status try_naming(search *s, bool *found)
{
    FSVG_TRY(share_out(s));
    uint32_t function = choose_function(s);
    if (function == FSVG_NONE)
        return FSVG_OK;
    FSVG_TRY(find_bursts_of(s, function));
    tally sum = add_up(s);
    double all = s->by_function[function].all;
    *found = stand_out(s) && reaches(sum.found, all, LEAST_INSIDE) &&
             reaches(sum.found, sum.weight, LEAST_PART);
    return *found ? add_bursts(s, function, reaches(sum.found, all, ALL_INSIDE)) : FSVG_OK;
}

/* A stall is told from the small bursts around it before all are taken together. */
static fsvg_status try_level(search *s, double level, int64_t median, bool *found)
{
    s->busy = level;
    FSVG_TRY(find_bursts(s, s->activity.cells, level, median, 1));
    if (drop_small_bursts(s)) {
        if (stand_out(s))
            FSVG_TRY(try_naming(s, found));
        FSVG_TRY(find_bursts(s, s->activity.cells, level, median, 1));
    }
    return !*found && stand_out(s) ? try_naming(s, found) : FSVG_OK;
}

/* With no function to vouch for them, bursts must hold most of the work in little of the time. */
static fsvg_status try_unnamed(search *s, double level, int64_t median)
{
    s->busy = level;
    FSVG_TRY(find_bursts(s, s->activity.cells, level, median, LONGEST_DIP));
    tally sum = add_up(s);
    if (!stand_out(s) || !reaches(sum.inner_weight, (double)s->activity.total, 50) ||
        reaches(sum.cells, (double)s->cell_count, MOST_TIME / 2.0))
        return FSVG_OK;
    FSVG_TRY(share_out(s));
    share each = {.events = s->by_node[FSVG_ROOT].events / (double)s->bursts.len};
    return has_enough_events(s, each) ? add_bursts(s, FSVG_NONE, false) : FSVG_OK;
}

fsvg_status fsvg_detect_bursts(const fsvg_finder *finder)
{
    search s = {.finder = finder};
    /* Several recordings would be bursts with gaps between them. */
    if (!fsvg_wording_of(finder->summary)->can_idle || finder->summary->profile->sources.len > 1)
        return FSVG_OK;
    FSVG_TRY(fsvg_measure_activity(finder->summary, finder->scratch, &s.activity));
    s.cell_count = fsvg_heat_cell_count(&s.activity.grid);
    if (s.cell_count < FEWEST_CELLS)
        return FSVG_OK;
    int64_t *sorted;
    FSVG_TRY(FSVG_ALLOC(finder->scratch, sorted, s.cell_count));
    memcpy(sorted, s.activity.cells, s.cell_count * sizeof *sorted);
    FSVG_TRY(FSVG_RESERVE(finder->scratch, s.bursts, 1));
    int64_t median = median_of(sorted, s.cell_count);
    double lowest = ABOVE_MEDIAN * (double)median;
    double highest = FSVG_MAX((double)find_peak(&s) / 2, lowest), level = highest;
    for (int i = 0; i < LEVELS; i++) {
        bool found = false;
        FSVG_TRY(try_level(&s, level, median, &found));
        if (found)
            return FSVG_OK;
        if (level == lowest)
            break;
        level = FSVG_MAX(level / 2, lowest);
    }
    return try_unnamed(&s, highest, median);
}
