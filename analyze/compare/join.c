#include "analyze/compare/join.h"

#include "analyze/compare/renames.h"
#include "analyze/compare/unnamed.h"
#include "model/merge.h"
#include "model/rewrite.h"

#include <math.h>

__extension__ typedef __int128 wide;

enum {
    NORMALIZED_DECIMALS = 2,
    PRECISE_TOTAL = 100000000, /* digits in a total that needs no more of them */
};

static const char *name_of(const fsvg_profile *profile, const char *fallback)
{
    return profile->sources.len == 1 ? profile->sources.items[0].ptr : fallback;
}

/* The earlier profile's metric that measures the same as the later one's `metric`, if any. */
static uint32_t counterpart(const fsvg_profile *before, const fsvg_profile *after, uint32_t metric)
{
    const fsvg_metric *later = &after->metrics.items[metric];
    uint32_t found = fsvg_profile_find_metric(before, fsvg_str_of(later->name));
    if (metric == after->metric)
        found = before->metric;
    else if (found == before->metric || found == FSVG_NONE)
        return FSVG_NONE;
    return fsvg_metrics_agree(&before->metrics.items[found], later) ? found : FSVG_NONE;
}

static fsvg_status refuse_units(const fsvg_profile *before, const fsvg_profile *after,
                                fsvg_error *err)
{
    fsvg_resource was = fsvg_shown_metric(before)->meaning.resource;
    fsvg_resource is = fsvg_shown_metric(after)->meaning.resource;
    if (!fsvg_resources_agree(was, is))
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "cannot compare different metrics: %s measures %s and %s %s; choose one "
                         "that both have with --metric",
                         name_of(before, "the earlier profile"), fsvg_resource_name(was),
                         name_of(after, "the later one"), fsvg_resource_name(is));
    const char *shared = NULL;
    for (size_t i = 0; i < after->metrics.len && !shared; i++)
        if (fsvg_profile_find_metric(before, fsvg_str_of(after->metrics.items[i].name)) !=
            FSVG_NONE)
            shared = after->metrics.items[i].name;
    if (shared && strcmp(shared, fsvg_shown_metric(before)->name) == 0 &&
        strcmp(shared, fsvg_shown_metric(after)->name) == 0)
        shared = NULL;
    return fsvg_fail(err, FSVG_ERR_USAGE,
                     "cannot compare different units: %s is in %s and %s in %s%s%s",
                     name_of(before, "the earlier profile"), fsvg_shown_metric(before)->unit,
                     name_of(after, "the later one"), fsvg_shown_metric(after)->unit,
                     shared ? "; both have --metric " : "", shared ? shared : "");
}

/* Drops the later profile's metrics that have no counterpart, and gives the others' ids by the
 * earlier profile's. */
static void pair_metrics(const fsvg_profile *before, fsvg_profile *after, uint32_t *metrics)
{
    memset(metrics, 0xff, before->metrics.len * sizeof *metrics);
    uint32_t kept = 0;
    for (uint32_t later = 0; later < after->metrics.len; later++) {
        uint32_t earlier = counterpart(before, after, later);
        if (earlier == FSVG_NONE)
            continue;
        after->metrics.items[kept] = after->metrics.items[later];
        metrics[earlier] = kept++;
    }
    after->metrics.len = kept;
    after->metric_index = (fsvg_intern){0};
    after->metric = metrics[before->metric];
}

/* Rounding the running sum, not each weight, makes the weights add up to `to` exactly. */
static void rescale(fsvg_int64s *weights, int64_t from, int64_t to)
{
    int64_t seen = 0, given = 0;
    for (size_t i = 0; i < weights->len; i++) {
        seen += weights->items[i];
        weights->items[i] = (int64_t)(((wide)seen * to + from / 2) / from) - given;
        given += weights->items[i];
    }
}

static void normalize(fsvg_metric *earlier, const fsvg_metric *later, fsvg_normalizing how)
{
    if (earlier->sum == 0 || later->sum == 0)
        return;
    int64_t from = earlier->sum, to = later->sum;
    earlier->unit = later->unit;
    earlier->scale = later->scale;
    if (how == FSVG_NORMALIZE_EXACTLY && to < PRECISE_TOTAL) {
        earlier->scale = FSVG_MIN(later->scale + NORMALIZED_DECIMALS, FSVG_MAX_SCALE);
        to *= fsvg_power_of_ten(earlier->scale - later->scale);
    }
    rescale(&earlier->by_event, from, to);
    earlier->sum = to;
    if (how == FSVG_NORMALIZE_EXACTLY) {
        rescale(&earlier->by_sample, from, to);
        return;
    }
    earlier->sum = 0;
    for (size_t i = 0; i < earlier->by_sample.len; i++) {
        earlier->by_sample.items[i] = (int64_t)((wide)earlier->by_sample.items[i] * to / from);
        earlier->sum += earlier->by_sample.items[i];
    }
}

/* The later side's mean total over the earlier one's. */
static double growth_of(const fsvg_profile *before, const fsvg_profile *after,
                        const fsvg_sides *sides)
{
    const fsvg_metric *earlier = fsvg_shown_metric(before), *later = fsvg_shown_metric(after);
    int places;
    fsvg_unit_converts(earlier->unit, later->unit, &places);
    if (sides->is_normalized || earlier->sum == 0)
        return 1;
    return fsvg_metric_total(later) / (fsvg_metric_total(earlier) * pow(10, places)) *
           (double)fsvg_runs_profiles(&sides->by_side[FSVG_BEFORE].runs) /
           (double)fsvg_runs_profiles(&sides->by_side[FSVG_AFTER].runs);
}

/* Gives the later profile's frames by the earlier one's, and renames both where they pair up. */
static fsvg_status share_frames(fsvg_profile *before, fsvg_profile *after, fsvg_sides *sides,
                                const fsvg_join_options *options, fsvg_arena *scratch,
                                uint32_t **frames)
{
    size_t after_count = after->frames.list.len, before_count = before->frames.list.len;
    uint32_t *partners;
    FSVG_TRY(fsvg_import_frames(after, before, scratch, frames));
    fsvg_ids imported = {*frames, before_count, before_count};
    FSVG_TRY(fsvg_pair_frames(after, after_count, &imported, options->addresses,
                              options->keeps_lines, scratch, &partners, &sides->has_moved));
    for (size_t frame = 0; frame < before_count; frame++)
        (*frames)[frame] = partners[(*frames)[frame]];
    fsvg_paired_side paired[] = {
        [FSVG_BEFORE] = {before, before_count, *frames, 1},
        [FSVG_AFTER] = {after, after_count, partners, growth_of(before, after, sides)},
    };
    if (!options->keeps_names && !options->keeps_lines)
        FSVG_TRY(fsvg_pair_unnamed(paired, scratch, &sides->has_moved));
    for (uint32_t frame = 0; frame < after_count; frame++)
        if (partners[frame] != frame)
            return fsvg_replace_frames(after, partners, scratch);
    return FSVG_OK;
}

/* Gives each of the earlier profile's samples the ids that it has in the later one. */
static fsvg_status translate_samples(fsvg_profile *before, fsvg_profile *after, fsvg_sides *sides,
                                     const fsvg_join_options *options, fsvg_arena *scratch,
                                     fsvg_seam *seam)
{
    uint32_t *frames, *stacks, *labels;
    seam->frame = (uint32_t)after->frames.list.len;
    FSVG_TRY(share_frames(before, after, sides, options, scratch, &frames));
    seam->stack = (uint32_t)after->stacks.parent.len;
    FSVG_TRY(fsvg_import_stacks(after, before, frames, scratch, &stacks));
    FSVG_TRY(fsvg_import_labels(after, before, scratch, &labels));
    fsvg_sample *samples = before->samples.items;
    for (size_t i = 0; i < before->samples.len; i++)
        samples[i] = (fsvg_sample){stacks[samples[i].stack], labels[samples[i].labels], FSVG_BEFORE,
                                   FSVG_NO_LINES};
    /* Stacks that became equal add up now, before any rounding. */
    return options->normalizing == FSVG_NORMALIZE_NOT ? FSVG_OK
                                                      : fsvg_replace_samples(before, samples);
}

/* Samples are added fastest in the order of their stacks. Sorted inputs have that order both before
 * the seam and after it. */
static fsvg_status add_samples(const fsvg_profile *before, fsvg_profile *after, fsvg_seam seam,
                               const uint32_t *metrics, fsvg_arena *scratch)
{
    if (after->timing != FSVG_TIMING_NONE)
        return fsvg_import_samples(after, before, before->samples.items, metrics);
    fsvg_sample *samples;
    FSVG_TRY(FSVG_ALLOC(scratch, samples, before->samples.len));
    for (int is_added = 0; is_added <= 1; is_added++) {
        for (size_t i = 0; i < before->samples.len; i++) {
            samples[i] = before->samples.items[i];
            if ((samples[i].stack >= seam.stack) != is_added)
                samples[i].stack = FSVG_NONE;
        }
        FSVG_TRY(fsvg_import_samples(after, before, samples, metrics));
    }
    return FSVG_OK;
}

static fsvg_status join_facts(const fsvg_profile *before, fsvg_profile *after, bool is_normalized)
{
    fsvg_strs sources = {0};
    for (size_t i = 0; i < before->sources.len; i++) {
        fsvg_str copy;
        FSVG_TRY(fsvg_arena_copy(&after->arena, before->sources.items[i], &copy));
        FSVG_TRY(FSVG_PUSH(&after->arena, sources, copy));
    }
    for (size_t i = 0; i < after->sources.len; i++)
        FSVG_TRY(FSVG_PUSH(&after->arena, sources, after->sources.items[i]));
    after->sources = sources;
    for (size_t i = 0; i < before->notes.len; i++)
        FSVG_TRY(fsvg_profile_note(after, "%.*s", FSVG_SPREAD(before->notes.items[i])));
    after->is_diff = true;
    if (!is_normalized)
        return FSVG_OK;
    return fsvg_profile_note(after, "Normalized: the earlier profile is scaled to the later one's "
                                    "total, so changes are changes in share.");
}

/* Normalizing makes the sums equal, so both are then divided alike. */
static void describe_sides(const fsvg_metric *earlier, const fsvg_metric *later, fsvg_sides *sides)
{
    fsvg_side_facts *before = &sides->by_side[FSVG_BEFORE], *after = &sides->by_side[FSVG_AFTER];
    int places;
    fsvg_unit_converts(earlier->unit, later->unit, &places);
    after->meaning = later->meaning;
    after->divisor = fsvg_runs_profiles(&after->runs);
    after->stretch = before->stretch = 1;
    before->meaning = earlier->meaning;
    before->meaning.period *= pow(10, places);
    before->divisor = fsvg_runs_profiles(&before->runs);
    if (!sides->is_normalized || earlier->sum == 0 || later->sum == 0)
        return;
    before->divisor = after->divisor;
    before->stretch = fsvg_metric_total(later) / (fsvg_metric_total(earlier) * pow(10, places));
}

static fsvg_status join(fsvg_profile *before, fsvg_profile *after, const fsvg_join_options *options,
                        fsvg_sides *sides, fsvg_arena *scratch)
{
    uint32_t *metrics;
    FSVG_TRY(FSVG_ALLOC(scratch, metrics, before->metrics.len));
    pair_metrics(before, after, metrics);
    after->timing = FSVG_MIN(before->timing, after->timing);
    if (after->timing == FSVG_TIMING_NONE && after->events.len > 0)
        FSVG_TRY(fsvg_replace_samples(after, after->samples.items)); /* without their events */
    sides->is_normalized = options->normalizing != FSVG_NORMALIZE_NOT;
    fsvg_seam seam;
    FSVG_TRY(translate_samples(before, after, sides, options, scratch, &seam));

    describe_sides(fsvg_shown_metric(before), fsvg_shown_metric(after), sides);
    for (size_t i = 0; i < before->metrics.len && sides->is_normalized; i++)
        if (metrics[i] != FSVG_NONE)
            normalize(&before->metrics.items[i], &after->metrics.items[metrics[i]],
                      options->normalizing);
    FSVG_TRY(add_samples(before, after, seam, metrics, scratch));
    FSVG_TRY(join_facts(before, after, sides->is_normalized));
    fsvg_arena_free(scratch);
    return options->keeps_names ? FSVG_OK : fsvg_pair_renamed(after, seam, sides, scratch);
}

fsvg_status fsvg_join_profiles(fsvg_profile *before, fsvg_profile *after,
                               const fsvg_join_options *options, fsvg_sides *sides, fsvg_error *err)
{
    if (before->is_diff || after->is_diff)
        return fsvg_fail(err, FSVG_ERR_USAGE,
                         "%s is already a comparison, with two counts or negative ones; draw it "
                         "without `diff`",
                         name_of(before->is_diff ? before : after, "an input"));
    if (counterpart(before, after, after->metric) == FSVG_NONE)
        return refuse_units(before, after, err);
    fsvg_arena scratch = {0};
    fsvg_status status = join(before, after, options, sides, &scratch);
    fsvg_arena_free(&scratch);
    return status;
}
