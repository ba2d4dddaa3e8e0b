#include "analyze/profile/breakdown.h"

#include "base/sort.h"
#include "model/quantity.h"

typedef struct row {
    fsvg_str key;
    fsvg_label_share share;
} row;

typedef FSVG_VEC(row) rows;

static int by_key_then_weight(const void *context, uint32_t left, uint32_t right)
{
    const row *a = (const row *)context + left, *b = (const row *)context + right;
    int order = fsvg_str_compare(a->key, b->key);
    if (order == 0)
        order = FSVG_COMPARE(b->share.weight, a->share.weight);
    if (order == 0)
        order = FSVG_COMPARE(b->share.before, a->share.before);
    return order ? order : fsvg_str_compare(a->share.value, b->share.value);
}

static fsvg_status add_up(const fsvg_profile *profile, const fsvg_metric *metric, fsvg_arena *arena,
                          rows *found)
{
    fsvg_label_share *by_set;
    FSVG_TRY(FSVG_ALLOC(arena, by_set, profile->label_sets.texts.len));
    for (size_t i = 0; i < profile->samples.len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        if (sample.labels == FSVG_NO_LABELS)
            continue;
        fsvg_label_share *set = &by_set[sample.labels];
        *(sample.side == FSVG_BEFORE ? &set->before : &set->weight) +=
            fsvg_sample_weight(metric, i);
    }

    fsvg_map row_ids = {0};
    for (uint32_t set = 1; set < profile->label_sets.texts.len; set++) {
        if (by_set[set].weight == 0 && by_set[set].before == 0)
            continue;
        fsvg_labels labels = fsvg_profile_labels(profile, set);
        for (size_t i = 0; i < labels.len; i++) {
            fsvg_label label = labels.items[i];
            uint32_t id = (uint32_t)found->len;
            FSVG_TRY(fsvg_map_claim(arena, &row_ids, fsvg_pair(label.key, label.value), &id));
            FSVG_TRY(FSVG_EXTEND(arena, *found, (size_t)id + 1));
            row *sum = &found->items[id];
            sum->key = fsvg_frames_string(&profile->frames, label.key);
            sum->share.value = fsvg_frames_string(&profile->frames, label.value);
            sum->share.weight += by_set[set].weight;
            sum->share.before += by_set[set].before;
        }
    }
    return FSVG_OK;
}

fsvg_status fsvg_break_down(const fsvg_profile *profile, uint32_t metric, fsvg_arena *arena,
                            fsvg_breakdown *breakdown)
{
    rows found = {0};
    FSVG_TRY(add_up(profile, &profile->metrics.items[metric], arena, &found));
    uint32_t *order;
    fsvg_label_share *shares;
    FSVG_TRY(FSVG_ALLOC(arena, order, found.len));
    FSVG_TRY(FSVG_ALLOC(arena, shares, found.len));
    for (uint32_t i = 0; i < found.len; i++)
        order[i] = i;
    FSVG_TRY(fsvg_sort_ids(order, found.len, by_key_then_weight, found.items));

    FSVG_VEC(fsvg_label_shares) keys = {0};
    for (size_t i = 0; i < found.len; i++) {
        const row *next = &found.items[order[i]];
        if (keys.len == 0 || !fsvg_str_equal(keys.items[keys.len - 1].key, next->key))
            FSVG_TRY(FSVG_PUSH(arena, keys, (fsvg_label_shares){next->key, shares + i, 0}));
        shares[i] = next->share;
        keys.items[keys.len - 1].len++;
    }
    *breakdown = (fsvg_breakdown){keys.items, keys.len};
    return FSVG_OK;
}

static int heavier_first(const void *shares, uint32_t left, uint32_t right)
{
    const fsvg_label_share *a = (const fsvg_label_share *)shares + left;
    const fsvg_label_share *b = (const fsvg_label_share *)shares + right;
    int order = FSVG_COMPARE(FSVG_MAX(b->weight, b->before), FSVG_MAX(a->weight, a->before));
    return order ? order : fsvg_str_compare(a->value, b->value);
}

fsvg_status fsvg_rank_shares(fsvg_label_shares *shares, fsvg_arena *arena)
{
    fsvg_ids order = {0};
    fsvg_label_share *ranked;
    for (uint32_t i = 0; i < shares->len; i++)
        if (shares->items[i].weight > 0 || shares->items[i].before > 0)
            FSVG_TRY(FSVG_PUSH(arena, order, i));
    FSVG_TRY(fsvg_sort_ids(order.items, order.len, heavier_first, shares->items));
    FSVG_TRY(FSVG_ALLOC(arena, ranked, order.len));
    for (size_t i = 0; i < order.len; i++)
        ranked[i] = shares->items[order.items[i]];
    *shares = (fsvg_label_shares){shares->key, ranked, order.len};
    return FSVG_OK;
}

static fsvg_status end_with(fsvg_label_shares *shares, size_t kept, fsvg_label_share rest,
                            fsvg_arena *arena)
{
    fsvg_label_share *items;
    FSVG_TRY(FSVG_ALLOC(arena, items, kept + 1));
    for (size_t i = 0; i < kept; i++)
        items[i] = shares->items[i];
    items[kept] = rest;
    items[kept].id = FSVG_NONE;
    *shares = (fsvg_label_shares){shares->key, items, kept + 1};
    return FSVG_OK;
}

static fsvg_label_share sum_from(const fsvg_label_shares *shares, size_t first)
{
    fsvg_label_share sum = {0};
    for (size_t i = first; i < shares->len; i++) {
        sum.weight += shares->items[i].weight;
        sum.before += shares->items[i].before;
    }
    return sum;
}

fsvg_status fsvg_complete_shares(fsvg_label_shares *shares, const fsvg_tree *tree,
                                 fsvg_arena *arena)
{
    fsvg_label_share rest = sum_from(shares, 0);
    rest.weight = tree->total[FSVG_ROOT] - rest.weight;
    rest.before = tree->before_total ? tree->before_total[FSVG_ROOT] - rest.before : 0;
    if (rest.weight <= 0 && rest.before <= 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_print(arena, &rest.value, "[no %s]", shares->key.ptr));
    return end_with(shares, shares->len, rest, arena);
}

fsvg_status fsvg_shorten_shares(fsvg_label_shares *shares, size_t most, fsvg_arena *arena)
{
    if (shares->len <= most)
        return FSVG_OK;
    fsvg_label_share rest = sum_from(shares, most - 1);
    FSVG_TRY(fsvg_arena_print(arena, &rest.value, "[%s]",
                              fsvg_count_text(shares->len - most + 1, "other").text));
    return end_with(shares, most - 1, rest, arena);
}
