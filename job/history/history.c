/* Adding to a history, listing it and pruning it. */
#include "job/history/history.h"

#include "history/history.h"
#include "job/load.h"
#include "job/output.h"
#include "job/overwrite.h"
#include "model/quantity.h"
#include "render/history/list.h"

/* A clock that was read in another time zone may be this far ahead. */
#define LONGEST_LEAD FSVG_DAY

/* Some profilers count from when the machine started. */
static int64_t time_of(const fsvg_profile *profile)
{
    int64_t now = fsvg_time_now(), own = profile->recorded_at;
    return own >= FSVG_FIRST_LIKELY_TIME && own <= now + LONGEST_LEAD ? own : now;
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

static fsvg_status describe_entry(fsvg_job *job, fsvg_entry *entry)
{
    const fsvg_history_options *asked = &job->settings.history;
    int64_t now = fsvg_time_now();
    *entry = (fsvg_entry){asked->series, asked->tags, FSVG_NO_TIME};
    if (asked->series && !*asked->series)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--series: the name is empty");
    FSVG_TRY(fsvg_parse_time_option("--at", asked->at, now, &entry->time, &job->err));
    if (entry->time > now + LONGEST_LEAD)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--at: %s is in the future",
                         fsvg_time_text(entry->time).text);
    return FSVG_OK;
}

static fsvg_status add_all(fsvg_job *job, const char *database, const char *const *paths,
                           size_t count, fsvg_history *history, fsvg_profile *profile)
{
    fsvg_entry entry;
    FSVG_TRY(describe_entry(job, &entry));
    bool is_open = false;
    for (size_t i = 0; i < FSVG_MAX(count, 1); i++) {
        fsvg_profile_release(profile);
        fsvg_status status = fsvg_job_add_file(job, count ? paths[i] : "-", profile);
        /* As when files are merged, an idle process among others is only worth a warning. */
        if (status == FSVG_ERR_EMPTY && (is_open || i + 1 < count)) {
            fsvg_warn(&job->warnings, "%s", job->err.message);
            continue;
        }
        FSVG_TRY(status);
        /* Only now, so that a slow pipe holds no lock and a bad file leaves no database. */
        if (!is_open) {
            FSVG_TRY(fsvg_history_open(history, database, FSVG_ACCESS_CREATE, &job->err));
            FSVG_TRY(fsvg_history_choose_series(history, false, &entry.series));
            warn_of_displaced_labels(job, &entry.tags, profile);
            is_open = true;
        }
        FSVG_TRY(add_one(job, history, entry, profile));
    }
    return fsvg_history_commit(history);
}

fsvg_status fsvg_run_history_add(fsvg_job *job, const char *const *operands, size_t count)
{
    fsvg_history history = {0};
    fsvg_profile profile = {0};
    job->settings.read.keep_lines = true;
    fsvg_status status = add_all(job, operands[0], operands + 1, count - 1, &history, &profile);
    fsvg_profile_release(&profile);
    fsvg_history_close(&history);
    return status;
}

/* A series that is named must be there. Close `history` whatever the outcome. */
static fsvg_status open_series(fsvg_job *job, const char *database, fsvg_access access,
                               fsvg_history *history)
{
    const char *series = job->settings.history.series;
    FSVG_TRY(fsvg_history_open(history, database, access, &job->err));
    FSVG_TRY(fsvg_job_protect(job, database, true));
    return series ? fsvg_history_choose_series(history, true, &series) : FSVG_OK;
}

fsvg_status fsvg_run_history_list(fsvg_job *job, const char *const *operands, size_t count)
{
    (void)count;
    fsvg_history history;
    fsvg_streams streams = {0};
    fsvg_status status = open_series(job, operands[0], FSVG_ACCESS_READ, &history);
    if (status == FSVG_OK)
        status =
            fsvg_history_streams(&history, job->settings.history.series, &job->arena, &streams);
    fsvg_history_close(&history);
    FSVG_TRY(status);

    fsvg_document document = {.arena = &job->arena};
    fsvg_output *out;
    FSVG_TRY(fsvg_compose_history_list(&streams, &document));
    FSVG_TRY(fsvg_job_open_output(job, &out));
    return fsvg_write_document(&document, FSVG_TEXT, out);
}

static fsvg_status find_cut(fsvg_job *job, int64_t *before)
{
    const char *keep = job->settings.history.keep;
    int64_t now = fsvg_time_now();
    if (!keep)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "say how much to keep, as in --keep 90d");
    FSVG_TRY(fsvg_parse_time_option("--keep", keep, now, before, &job->err));
    if (fsvg_may_mean_months(keep))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "--keep %s could mean months or minutes; write months in days, as in 90d, "
                         "and minutes as in 3min",
                         keep);
    if (*before > now)
        return fsvg_fail(
            &job->err, FSVG_ERR_USAGE,
            "--keep: %s is in the future, and would keep nothing; --keep is the oldest "
            "time to keep, or an age such as 90d",
            fsvg_time_text(*before).text);
    return FSVG_OK;
}

fsvg_status fsvg_run_history_prune(fsvg_job *job, const char *const *operands, size_t count)
{
    (void)count;
    bool is_dry_run = job->settings.history.is_dry_run;
    fsvg_pruning pruning = {.series = job->settings.history.series, .is_dry_run = is_dry_run};
    FSVG_TRY(find_cut(job, &pruning.before));
    fsvg_history history;
    fsvg_status status =
        open_series(job, operands[0], is_dry_run ? FSVG_ACCESS_READ : FSVG_ACCESS_CHANGE, &history);
    if (status == FSVG_OK)
        status = fsvg_history_prune(&history, &pruning, &job->warnings);
    fsvg_history_close(&history);
    FSVG_TRY(status);

    fsvg_output *out;
    FSVG_TRY(fsvg_job_open_output(job, &out));
    fsvg_put_format(
        out, "%s %s from before %s, and %s %s.\n", is_dry_run ? "Would remove" : "Removed",
        fsvg_count_text((size_t)pruning.removed, "profile").text,
        fsvg_time_text(pruning.before - pruning.before % FSVG_SECOND).text,
        is_dry_run ? "keep" : "kept", fsvg_decimal_grouped((fsvg_decimal){pruning.kept, 0}).text);
    return FSVG_OK;
}
