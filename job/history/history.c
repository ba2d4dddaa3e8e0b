/* Adding to a history, and pruning it. */
#include "job/history/history.h"

#include "job/load.h"

#include <stdio.h>

fsvg_short_text fsvg_profile_count_text(int64_t count)
{
    fsvg_short_text text;
    snprintf(text.text, sizeof text.text, "%.40s profile%s",
             fsvg_decimal_grouped((fsvg_decimal){count, 0}).text, count == 1 ? "" : "s");
    return text;
}

static int64_t time_of(const fsvg_profile *profile)
{
    bool has_time = profile->recorded_at > 0 && profile->recorded_at < FSVG_END_OF_TIME;
    return has_time ? profile->recorded_at : fsvg_time_now();
}

static bool has_label(const fsvg_profile *profile, fsvg_str key)
{
    for (uint32_t set = 0; set < profile->label_sets.texts.len; set++) {
        if (fsvg_profile_label_value(profile, set, key) != FSVG_NONE)
            return true;
    }
    return false;
}

static void warn_of_displaced_labels(fsvg_job *job, const fsvg_tags *tags,
                                     const fsvg_profile *profile)
{
    for (size_t i = 0; i < tags->len; i++) {
        fsvg_str key = tags->items[i].key;
        if (has_label(profile, key))
            fsvg_warn(&job->warnings,
                      "--tag %.*s names one of the profile's own labels, which is kept as "
                      "\"" FSVG_DISPLACED_PREFIX "%.*s\"",
                      FSVG_EXCERPT(key), FSVG_EXCERPT(key));
    }
}

static fsvg_status add_one(fsvg_job *job, fsvg_history *history, fsvg_entry entry,
                           const fsvg_profile *profile)
{
    if (entry.time == FSVG_NO_TIME)
        entry.time = time_of(profile);
    bool is_new;
    FSVG_TRY(fsvg_history_add(history, &entry, profile, &is_new));
    if (!is_new)
        fsvg_warn(&job->warnings, "%s is already stored at %s with these tags, and counts once",
                  profile->sources.len ? profile->sources.items[0].ptr : "the profile",
                  fsvg_time_text(entry.time).text);
    return FSVG_OK;
}

static fsvg_status add_all(fsvg_job *job, const fsvg_addition *addition, fsvg_history *history,
                           fsvg_profile *profile)
{
    fsvg_entry entry = addition->entry;
    bool is_open = false;
    for (size_t i = 0; i < FSVG_MAX(addition->count, 1); i++) {
        fsvg_profile_release(profile);
        fsvg_status status =
            fsvg_job_add_file(job, addition->count ? addition->paths[i] : "-", profile);
        /* As when files are merged, an idle process among others is only worth a warning. */
        if (status == FSVG_ERR_EMPTY && (is_open || i + 1 < addition->count)) {
            fsvg_warn(&job->warnings, "%s", job->err.message);
            continue;
        }
        FSVG_TRY(status);
        /* Only now, so that a slow pipe holds no lock and a bad file leaves no database. */
        if (!is_open) {
            FSVG_TRY(fsvg_history_open(history, addition->database, FSVG_ACCESS_CREATE, &job->err));
            FSVG_TRY(fsvg_history_choose_series(history, false, &entry.series));
            warn_of_displaced_labels(job, &entry.tags, profile);
            is_open = true;
        }
        FSVG_TRY(add_one(job, history, entry, profile));
    }
    return fsvg_history_commit(history);
}

fsvg_status fsvg_job_add_to_history(fsvg_job *job, const fsvg_addition *addition)
{
    fsvg_history history = {0};
    fsvg_profile profile = {0};
    fsvg_status status = add_all(job, addition, &history, &profile);
    fsvg_profile_release(&profile);
    fsvg_history_close(&history);
    return status;
}

fsvg_status fsvg_job_prune_history(fsvg_job *job, const char *database, fsvg_pruning *pruning)
{
    fsvg_history history;
    fsvg_access access = pruning->is_dry_run ? FSVG_ACCESS_READ : FSVG_ACCESS_CHANGE;
    fsvg_status status = fsvg_history_open(&history, database, access, &job->err);
    if (status == FSVG_OK && pruning->series)
        status = fsvg_history_choose_series(&history, true, &pruning->series);
    if (status == FSVG_OK)
        status = fsvg_history_prune(&history, pruning, &job->warnings);
    fsvg_history_close(&history);
    return status;
}
