#include "analyze/profile/breakdown.h"

#include "base/sort.h"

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
