#include "model/labels.h"

#include "base/sort.h"

static bool has_key(const fsvg_label_draft *draft, uint32_t key)
{
    return key < draft->value_by_key.len && draft->value_by_key.items[key] != 0;
}

static fsvg_status put(fsvg_label_draft *draft, fsvg_label label)
{
    if (!has_key(draft, label.key))
        FSVG_TRY(FSVG_PUSH(draft->arena, draft->keys, label.key));
    FSVG_TRY(FSVG_EXTEND(draft->arena, draft->value_by_key, (size_t)label.key + 1));
    draft->value_by_key.items[label.key] = label.value + 1;
    return FSVG_OK;
}

fsvg_status fsvg_draft_label(fsvg_label_draft *draft, fsvg_str key, fsvg_str value)
{
    fsvg_profile *profile = draft->profile;
    fsvg_label label;
    FSVG_TRY(fsvg_intern_add(&profile->arena, &profile->frames.strings, key, &label.key));
    FSVG_TRY(fsvg_intern_add(&profile->arena, &profile->frames.strings, value, &label.value));
    return put(draft, label);
}

fsvg_str fsvg_drafted_value(const fsvg_label_draft *draft, fsvg_str key)
{
    const fsvg_frames *frames = &draft->profile->frames;
    uint32_t id = fsvg_intern_find(&frames->strings, key);
    return fsvg_frames_string(frames, has_key(draft, id) ? draft->value_by_key.items[id] - 1 : 0);
}

static int by_text(const void *frames, uint32_t a, uint32_t b)
{
    return fsvg_str_compare(fsvg_frames_string(frames, a), fsvg_frames_string(frames, b));
}

fsvg_status fsvg_finish_labels(fsvg_label_draft *draft, uint32_t *labels)
{
    fsvg_profile *profile = draft->profile;
    if (draft->keys.len == 0)
        return FSVG_OK;
    fsvg_labels old = fsvg_profile_labels(profile, *labels);
    for (size_t i = 0; i < old.len; i++) {
        if (!has_key(draft, old.items[i].key))
            FSVG_TRY(put(draft, old.items[i]));
    }
    size_t count = draft->keys.len;
    FSVG_TRY(fsvg_sort_ids(draft->keys.items, count, by_text, &profile->frames));
    FSVG_TRY(FSVG_RESERVE(draft->arena, draft->sorted, count));
    for (size_t i = 0; i < count; i++) {
        uint32_t key = draft->keys.items[i];
        draft->sorted.items[i] = (fsvg_label){key, draft->value_by_key.items[key] - 1};
        draft->value_by_key.items[key] = 0;
    }
    draft->keys.len = 0;
    fsvg_str bytes = {(const char *)draft->sorted.items, count * sizeof(fsvg_label)};
    return fsvg_intern_add(&profile->arena, &profile->label_sets, bytes, labels);
}

fsvg_status fsvg_label_thread(fsvg_profile *profile, fsvg_str process, fsvg_str thread,
                              fsvg_str tid, uint32_t *labels)
{
    *labels = FSVG_NO_LABELS;
    if (thread.len == 0)
        thread = tid;
    if (process.len > 0)
        FSVG_TRY(fsvg_profile_label(profile, FSVG_STR(FSVG_LABEL_PROCESS), process, labels));
    if (thread.len > 0)
        FSVG_TRY(fsvg_profile_label(profile, FSVG_STR(FSVG_LABEL_THREAD), thread, labels));
    if (tid.len > 0)
        FSVG_TRY(fsvg_profile_label(profile, FSVG_STR(FSVG_LABEL_TID), tid, labels));
    return FSVG_OK;
}
