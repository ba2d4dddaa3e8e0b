/* The options of the history commands. */
#include "job/options/option.h"

static fsvg_status add_tag(fsvg_job *job, void *tags, const char *value)
{
    return fsvg_tags_add(&job->arena, tags, fsvg_str_of(value), &job->err);
}

#define TEXT(field) .kind = FSVG_OPTION_TEXT, FSVG_SETTING(field)

static const fsvg_option add_options[] = {
    {.name = "series",
     .value = "NAME",
     .help = "the series to add to; needed once there are several",
     TEXT(history.series)},
    {.name = "tag",
     .value = "KEY=VALUE",
     .help = "a tag to find the profile by; repeatable",
     .kind = FSVG_OPTION_CUSTOM,
     .apply = add_tag,
     FSVG_SETTING(history.tags)},
    {.name = "at",
     .value = "TIME",
     .help = "ISO 8601, Unix seconds or an age; default: its own time, else now",
     TEXT(history.at)},
};

static const fsvg_option query_options[] = {
    {.name = "series",
     .value = "NAME",
     .help = "the series to read; needed once there are several",
     TEXT(history.series)},
    {.name = "since",
     .value = "TIME",
     .help = "from this time on: ISO 8601, Unix seconds or an age such as 24h",
     TEXT(history.since)},
    {.name = "until",
     .value = "TIME",
     .help = "up to this time, which is not included",
     TEXT(history.until)},
    {.name = "metric",
     .value = "NAME",
     .help = "what to weigh stacks by; profiles without it are left out",
     TEXT(read.metric)},
    {.name = "baseline-where",
     .value = "KEY=VALUE",
     .help = "compare with the profiles that have this in place of --where KEY",
     .kind = FSVG_OPTION_TEXTS,
     FSVG_SETTING(history.baseline_where)},
    {.name = "baseline-since",
     .value = "TIME",
     .help = "compare with the profiles from this time on",
     TEXT(history.baseline_since)},
    {.name = "baseline-until",
     .value = "TIME",
     .help = "the end of the baseline; default: --since",
     TEXT(history.baseline_until)},
};

static const fsvg_option list_options[] = {
    {.name = "series", .value = "NAME", .help = "list only this series", TEXT(history.series)},
};

static const fsvg_option prune_options[] = {
    {.name = "keep",
     .value = "TIME",
     .help = "remove what is older than this age, such as 90d, or time",
     TEXT(history.keep)},
    {.name = "series", .value = "NAME", .help = "prune only this series", TEXT(history.series)},
    {.name = "dry-run",
     .help = "say what would be removed, and change nothing",
     .kind = FSVG_OPTION_FLAG,
     FSVG_SETTING(history.is_dry_run)},
};

const fsvg_option_group fsvg_history_add_option_group = {
    .title = "Adding to a history", .options = add_options, .count = FSVG_COUNT(add_options)};
const fsvg_option_group fsvg_history_query_option_group = {
    .title = "Querying a history", .options = query_options, .count = FSVG_COUNT(query_options)};
const fsvg_option_group fsvg_history_list_option_group = {
    .title = "Listing a history", .options = list_options, .count = FSVG_COUNT(list_options)};
const fsvg_option_group fsvg_history_prune_option_group = {
    .title = "Pruning a history", .options = prune_options, .count = FSVG_COUNT(prune_options)};
