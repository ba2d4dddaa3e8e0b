/* One new line gives an unnamed function the name that its neighbour had, so equal names prove
 * little. A family's members pair by position or by order, whichever changes them less. If weight
 * then seems to have moved between them, no pair can be trusted, and they become one function. */
#include "analyze/compare/unnamed.h"

#include "base/mismatch.h"
#include "base/sort.h"

#include <math.h>

#define LEAST_WEIGHT 0.005 /* of a run: a lighter function may be missing by chance */
#define TOLERANCE 0.3      /* of the larger of two weights that count as alike */
#define MOVED_SHARE 0.25   /* of the gains: smaller losses do not explain them */

enum {
    MOST_HEAVY = 256 /* in a family that is still paired one by one */
};

typedef fsvg_family family;
typedef fsvg_family_member member;

typedef enum outcome {
    UNTOUCHED,
    PAIRED,
    MERGED
} outcome;

typedef struct matcher {
    const fsvg_paired_side *given;
    fsvg_families all;
    outcome *outcomes; /* by family */
} matcher;

static size_t count_digits(fsvg_str text, size_t start)
{
    size_t end = start;
    while (end < text.len && fsvg_is_digit(text.ptr[end]))
        end++;
    return end - start;
}

static int compare_positions(fsvg_str a, fsvg_str b)
{
    size_t same = fsvg_common_prefix(a, b);
    int order = FSVG_COMPARE(count_digits(a, same), count_digits(b, same));
    return order ? order : fsvg_str_compare(a, b);
}

static int by_position(const void *members, uint32_t a, uint32_t b)
{
    return compare_positions(((const member *)members)[a].position,
                             ((const member *)members)[b].position);
}

static int heavier_first(const void *members, uint32_t a, uint32_t b)
{
    return FSVG_COMPARE(((const member *)members)[b].weight, ((const member *)members)[a].weight);
}

static member *member_at(const matcher *s, const family *f, int which, size_t index)
{
    return &s->all.members[which].items[f->members[which].items[index]];
}

static void link_members(const matcher *s, const family *f, size_t before, size_t after)
{
    member_at(s, f, FSVG_BEFORE, before)->partner = f->members[FSVG_AFTER].items[after];
    member_at(s, f, FSVG_AFTER, after)->partner = f->members[FSVG_BEFORE].items[before];
}

/* Pairs the `count` heaviest of each side in their order or, for 0, those of one position. */
static fsvg_status pair_members(const matcher *s, const family *f, size_t count)
{
    for (int i = 0; i < 2; i++) {
        fsvg_ids ids = f->members[i];
        for (size_t k = 0; k < ids.len; k++)
            member_at(s, f, i, k)->partner = FSVG_NONE;
        FSVG_TRY(fsvg_sort_ids(ids.items, ids.len, heavier_first, s->all.members[i].items));
        FSVG_TRY(fsvg_sort_ids(ids.items, count ? count : ids.len, by_position,
                               s->all.members[i].items));
    }
    for (size_t i = 0; i < count; i++)
        link_members(s, f, i, i);
    for (size_t i = 0, k = 0;
         count == 0 && i < f->members[FSVG_BEFORE].len && k < f->members[FSVG_AFTER].len;) {
        int order = compare_positions(member_at(s, f, FSVG_BEFORE, i)->position,
                                      member_at(s, f, FSVG_AFTER, k)->position);
        if (order == 0)
            link_members(s, f, i, k);
        i += order <= 0;
        k += order >= 0;
    }
    return FSVG_OK;
}

static bool are_alike(double a, double b)
{
    return fabs(a - b) <= fmax(TOLERANCE * fmax(a, b), LEAST_WEIGHT);
}

/* Whether a member without a partner may as well be one of the other side's. */
static bool has_lookalike(const matcher *s, const family *f, int which, const member *one)
{
    for (size_t k = 0; one->weight >= 2 * LEAST_WEIGHT && k < f->members[!which].len; k++)
        if (are_alike(one->weight, member_at(s, f, !which, k)->weight))
            return true;
    return false;
}

/* How much the members change as they are paired; infinite if that cannot be trusted. */
static double cost_of_pairs(const matcher *s, const family *f)
{
    double cost = 0, excess[2] = {0}; /* the losses and the gains, by side */
    for (int i = 0; i < 2; i++) {
        for (size_t k = 0; k < f->members[i].len; k++) {
            const member *one = member_at(s, f, i, k);
            bool is_alone = one->partner == FSVG_NONE;
            double other = is_alone ? 0 : s->all.members[!i].items[one->partner].weight;
            if (is_alone && has_lookalike(s, f, i, one))
                return INFINITY;
            cost += fmax(one->weight - other, 0);
            excess[i] += are_alike(one->weight, other) ? 0 : fmax(one->weight - other, 0);
        }
    }
    return fmin(excess[0], excess[1]) > MOVED_SHARE * fmax(excess[0], excess[1]) ? INFINITY : cost;
}

/* Whether every heavy member kept its position, and so has the partner that its name gave it. */
static bool names_agree(const matcher *s, const family *f)
{
    for (int i = 0; i < 2; i++) {
        for (size_t k = 0; k < f->members[i].len; k++) {
            const member *one = member_at(s, f, i, k);
            if (one->weight < LEAST_WEIGHT)
                continue;
            if (one->partner == FSVG_NONE)
                return false;
            const member *other = &s->all.members[!i].items[one->partner];
            if (!fsvg_str_equal(one->position, other->position) ||
                s->given[i].partners[one->frame] != s->given[!i].partners[other->frame])
                return false;
        }
    }
    return true;
}

static size_t count_from(const matcher *s, const family *f, int which, double least)
{
    size_t count = 0;
    for (size_t k = 0; k < f->members[which].len; k++)
        count += member_at(s, f, which, k)->weight >= least;
    return count;
}

static fsvg_status settle(const matcher *s, const family *f, outcome *result)
{
    size_t heavy[] = {count_from(s, f, 0, LEAST_WEIGHT), count_from(s, f, 1, LEAST_WEIGHT)};
    if (f->members[0].len == 0 || f->members[1].len == 0 || heavy[0] + heavy[1] > MOST_HEAVY)
        return FSVG_OK;
    /* A member near the bound may be heavy on one side alone. */
    size_t most =
        FSVG_MIN(count_from(s, f, 0, LEAST_WEIGHT / 2), count_from(s, f, 1, LEAST_WEIGHT / 2));
    size_t counts[] = {0, FSVG_MIN(heavy[0], most), FSVG_MIN(heavy[1], most)}, best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < FSVG_COUNT(counts); i++) {
        FSVG_TRY(pair_members(s, f, counts[i]));
        double cost = cost_of_pairs(s, f);
        best = cost < least ? counts[i] : best;
        least = fmin(cost, least);
    }
    FSVG_TRY(pair_members(s, f, best));
    *result = isinf(least) ? MERGED : names_agree(s, f) ? UNTOUCHED : PAIRED;
    return FSVG_OK;
}

/* A member that is gone goes by its family's name, as its own may now be another's. */
static fsvg_status set_partners(const matcher *s, fsvg_side which, bool *has_shifted)
{
    for (uint32_t frame = 1; frame < s->given[which].frame_count; frame++) {
        uint32_t id = s->all.member_of[which][frame];
        const member *one = id ? &s->all.members[which].items[id - 1] : NULL;
        if (!one || s->outcomes[one->family] == UNTOUCHED)
            continue;
        uint32_t *partner = &s->given[which].partners[frame];
        *has_shifted = true;
        if (s->outcomes[one->family] == MERGED ||
            (which == FSVG_BEFORE && one->partner == FSVG_NONE))
            FSVG_TRY(fsvg_profile_frame(s->given[FSVG_AFTER].profile,
                                        &s->all.list.items[one->family].text, partner));
        else if (which == FSVG_BEFORE)
            *partner = s->all.members[FSVG_AFTER].items[one->partner].frame;
        else
            *partner = frame;
    }
    return FSVG_OK;
}

fsvg_status fsvg_pair_unnamed(const fsvg_paired_side sides[2], fsvg_arena *scratch,
                              bool *has_shifted)
{
    matcher s = {.given = sides};
    FSVG_TRY(fsvg_find_families(sides, scratch, &s.all));
    FSVG_TRY(FSVG_ALLOC(scratch, s.outcomes, s.all.list.len));
    for (size_t i = 0; i < s.all.list.len; i++)
        FSVG_TRY(settle(&s, &s.all.list.items[i], &s.outcomes[i]));
    for (fsvg_side which = 0; which < 2 && s.all.list.len > 0; which++)
        FSVG_TRY(set_partners(&s, which, has_shifted));
    return FSVG_OK;
}
