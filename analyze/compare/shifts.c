/* One new line gives an unnamed function the name that its neighbour had, so equal names prove
 * little. But a shift keeps their order. Each family of such names is therefore aligned as diff
 * aligns lines: in order, and so that partners have the most weight in common. */
#include "analyze/compare/shifts.h"

#include "analyze/compare/blur.h"
#include "base/mismatch.h"
#include "base/sort.h"
#include "model/tree.h"

#include <math.h>

#define SAME_NAME_BONUS 1.2 /* a shift must fit clearly better than none */

enum {
    MOST_MEMBERS = 256 /* of a side: the heaviest are aligned */
};

typedef struct side {
    const fsvg_profile *profile;
    size_t frame_count;
    double whole;
    uint32_t *stems; /* by frame: its name's stem plus one, until it has a family; otherwise 0 */
    double *weights; /* by frame, with callees; NULL until needed */
} side;

typedef struct family {
    fsvg_ids members[2]; /* frames, by side */
} family;

typedef struct aligner {
    side sides[2];
    fsvg_arena *arena;
    fsvg_intern stems;
    fsvg_buffer text;
    FSVG_VEC(double) scores;
    uint32_t *frames;
} aligner;

/* What a shift leaves of the name, a column included; empty if it has nothing to shift. */
static fsvg_status find_stem(aligner *a, fsvg_str *name)
{
    fsvg_str unplaced = fsvg_without_place(*name);
    if (unplaced.len < name->len && fsvg_is_digit(name->ptr[name->len - 1])) {
        fsvg_str column = fsvg_str_split(fsvg_str_skip(*name, unplaced.len + 1), ':').after;
        return fsvg_arena_print(a->arena, name, "%.*s::%.*s", FSVG_SPREAD(unplaced),
                                FSVG_SPREAD(column));
    }
    if (fsvg_is_lambda(*name))
        return fsvg_blur(name, true, a->arena, &a->text);
    name->len = 0;
    return FSVG_OK;
}

static fsvg_status find_stems(aligner *a, side *own)
{
    FSVG_TRY(FSVG_ALLOC(a->arena, own->stems, own->frame_count));
    for (uint32_t frame = 1; frame < own->frame_count; frame++) {
        fsvg_str stem = fsvg_frame_name(&own->profile->frames, frame);
        FSVG_TRY(find_stem(a, &stem));
        if (stem.len == 0 || own->profile->frames.list.items[frame].kind != FSVG_FRAME_FUNCTION)
            continue;
        FSVG_TRY(fsvg_intern_add(a->arena, &a->stems, stem, &own->stems[frame]));
        own->stems[frame]++;
    }
    return FSVG_OK;
}

static fsvg_status weigh(side *own, fsvg_arena *arena)
{
    fsvg_tree tree;
    if (own->weights)
        return FSVG_OK;
    FSVG_TRY(fsvg_tree_merged(own->profile, own->profile->metric, arena, &tree));
    FSVG_TRY(FSVG_ALLOC(arena, own->weights, own->frame_count));
    for (size_t node = 1; node < tree.count; node++)
        own->weights[tree.frame[node]] +=
            own->whole * (double)tree.total[node] / fmax((double)tree.total[0], 1);
    return FSVG_OK;
}

static fsvg_str name_of(const side *own, uint32_t frame)
{
    return fsvg_frame_name(&own->profile->frames, frame);
}

static size_t count_digits(fsvg_str text, size_t start)
{
    size_t end = start;
    while (end < text.len && fsvg_is_digit(text.ptr[end]))
        end++;
    return end - start;
}

static int by_numbers(const void *own, uint32_t left, uint32_t right)
{
    fsvg_str a = name_of(own, left), b = name_of(own, right);
    size_t same = fsvg_common_prefix(a, b);
    int order = FSVG_COMPARE(count_digits(a, same), count_digits(b, same));
    return order ? order : fsvg_str_compare(a, b);
}

static int heavier_first(const void *own, uint32_t a, uint32_t b)
{
    const double *weights = ((const side *)own)->weights;
    return FSVG_COMPARE(weights[b], weights[a]);
}

static fsvg_status sort_members(aligner *a, family *f,
                                int (*order)(const void *, uint32_t, uint32_t))
{
    for (int i = 0; i < 2; i++)
        FSVG_TRY(fsvg_sort_ids(f->members[i].items, f->members[i].len, order, &a->sides[i]));
    return FSVG_OK;
}

static bool have_same_name(const aligner *a, const family *f, size_t before, size_t after)
{
    return fsvg_str_equal(name_of(&a->sides[FSVG_BEFORE], f->members[FSVG_BEFORE].items[before]),
                          name_of(&a->sides[FSVG_AFTER], f->members[FSVG_AFTER].items[after]));
}

static bool has_same_members(const aligner *a, const family *f)
{
    bool is_same = f->members[0].len == f->members[1].len;
    for (size_t i = 0; is_same && i < f->members[0].len; i++)
        is_same = have_same_name(a, f, i, i);
    return is_same;
}

static void align(aligner *a, const family *f)
{
    fsvg_ids before = f->members[FSVG_BEFORE], after = f->members[FSVG_AFTER];
    size_t row = after.len + 1;
    double *best = a->scores.items; /* for the first i of `before` and the first k of `after` */
    for (size_t i = 0; i <= before.len; i++) {
        for (size_t k = 0; k <= after.len; k++) {
            double *own = &best[i * row + k];
            *own = 0;
            if (i == 0 || k == 0)
                continue;
            double common = fmin(a->sides[FSVG_BEFORE].weights[before.items[i - 1]],
                                 a->sides[FSVG_AFTER].weights[after.items[k - 1]]);
            common *= have_same_name(a, f, i - 1, k - 1) ? SAME_NAME_BONUS : 1;
            *own = fmax(*(own - row - 1) + common, fmax(*(own - row), own[-1]));
        }
    }
    for (size_t i = before.len, k = after.len; i > 0 && k > 0;) {
        const double *own = &best[i * row + k];
        if (*own == *(own - row))
            i--;
        else if (*own == own[-1])
            k--;
        else if (!have_same_name(a, f, --i, --k))
            a->frames[before.items[i]] = after.items[k];
    }
}

static fsvg_status settle(aligner *a, family *f)
{
    for (int i = 0; i < 2; i++) {
        for (size_t k = 0; k < f->members[i].len; k++)
            a->sides[i].stems[f->members[i].items[k]] = 0;
    }
    FSVG_TRY(sort_members(a, f, by_numbers));
    if (has_same_members(a, f))
        return FSVG_OK;
    for (int i = 0; i < 2; i++)
        FSVG_TRY(weigh(&a->sides[i], a->arena));
    FSVG_TRY(sort_members(a, f, heavier_first));
    for (int i = 0; i < 2; i++)
        f->members[i].len = FSVG_MIN(f->members[i].len, MOST_MEMBERS);
    FSVG_TRY(sort_members(a, f, by_numbers));
    FSVG_TRY(FSVG_RESERVE(a->arena, a->scores, (f->members[0].len + 1) * (f->members[1].len + 1)));
    align(a, f);
    return FSVG_OK;
}

/* A family has one stem, and files whose last `parts` agree. */
static fsvg_status settle_families(aligner *a, size_t parts)
{
    fsvg_intern tails = {0};
    fsvg_map ids = {0};
    FSVG_VEC(family) families = {0};
    for (int i = 0; i < 2; i++) {
        const side *own = &a->sides[i];
        for (uint32_t frame = 1; frame < own->frame_count; frame++) {
            if (own->stems[frame] == 0)
                continue;
            fsvg_frame_text text = fsvg_frame_describe(&own->profile->frames, frame);
            uint32_t tail, id = (uint32_t)families.len;
            FSVG_TRY(fsvg_intern_add(a->arena, &tails, fsvg_place_tail(&text, parts), &tail));
            FSVG_TRY(fsvg_map_claim(a->arena, &ids, fsvg_pair(own->stems[frame], tail), &id));
            FSVG_TRY(FSVG_EXTEND(a->arena, families, (size_t)id + 1));
            FSVG_TRY(FSVG_PUSH(a->arena, families.items[id].members[i], frame));
        }
    }
    for (size_t id = 0; id < families.len; id++) {
        if (families.items[id].members[0].len > 0 && families.items[id].members[1].len > 0)
            FSVG_TRY(settle(a, &families.items[id]));
    }
    return FSVG_OK;
}

fsvg_status fsvg_follow_shifts(const fsvg_profile *before, const fsvg_profile *after,
                               size_t after_count, double growth, fsvg_arena *scratch,
                               uint32_t *frames)
{
    aligner a = {.arena = scratch};
    a.frames = frames;
    a.sides[FSVG_BEFORE] = (side){before, .frame_count = before->frames.list.len, .whole = 1};
    a.sides[FSVG_AFTER] = (side){after, .frame_count = after_count, .whole = growth};
    FSVG_TRY(find_stems(&a, &a.sides[FSVG_BEFORE]));
    if (a.stems.texts.len == 0)
        return FSVG_OK;
    FSVG_TRY(find_stems(&a, &a.sides[FSVG_AFTER]));
    for (size_t parts = FSVG_LONGEST_TAIL; parts > 0; parts--)
        FSVG_TRY(settle_families(&a, parts));
    return FSVG_OK;
}
