/* `flamesvg history add`, `list` and `prune`. */
#include "cmd/history.h"

#include "job/output.h"

typedef struct history_options {
    const char *series, *at, *keep;
    fsvg_tags tags;
    bool is_dry_run;
} history_options;

#define OWN(field) .offset = offsetof(history_options, field)

fsvg_status cmd_parse_time(fsvg_job *job, const char *option, const char *value, int64_t now,
                           int64_t *time)
{
    fsvg_error err;
    if (value && fsvg_parse_time(value, now, time, &err) != FSVG_OK)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "%s: %s", option, err.message);
    return FSVG_OK;
}

static fsvg_status write_text(fsvg_job *job, fsvg_str text)
{
    fsvg_output *out;
    FSVG_TRY(fsvg_job_open_output(job, &out));
    fsvg_put_str(out, text);
    return FSVG_OK;
}

static fsvg_status add_tag(fsvg_job *job, void *tags, const char *value)
{
    return fsvg_tags_add(&job->arena, tags, fsvg_str_of(value), &job->err);
}

static fsvg_status run_add(cmd_call *call)
{
    fsvg_job *job = &call->job;
    const history_options *own = call->own;
    fsvg_addition addition = {
        .database = call->operands[0],
        .entry = {own->series, own->tags, FSVG_NO_TIME},
        .paths = call->operands + 1,
        .count = call->operand_count - 1,
    };
    if (own->series && !*own->series)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--series: the name is empty");
    FSVG_TRY(cmd_parse_time(job, "--at", own->at, fsvg_time_now(), &addition.entry.time));
    return fsvg_job_add_to_history(job, &addition);
}

static const fsvg_option add_options[] = {
    {.name = "series",
     .value = "NAME",
     .help = "the series to add to; needed once there are several",
     .kind = FSVG_OPTION_TEXT,
     OWN(series)},
    {.name = "tag",
     .value = "KEY=VALUE",
     .help = "a tag to find the profile by; repeatable",
     .kind = FSVG_OPTION_CUSTOM,
     .apply = add_tag,
     OWN(tags)},
    {.name = "at",
     .value = "TIME",
     .help = "ISO 8601, Unix seconds or an age; default: its own time, else now",
     .kind = FSVG_OPTION_TEXT,
     OWN(at)},
};

static const fsvg_option_group add_group = {"Adding to a history", add_options,
                                            FSVG_COUNT(add_options), .is_own = true};

static const fsvg_option_group *const add_groups[] = {&add_group, &fsvg_input_option_group,
                                                      &fsvg_collapse_option_group, NULL};

const cmd_command cmd_history_add = {
    .name = "history add",
    .operands = "DB [FILE...]",
    .summary = "keep profiles in a database, under a time and tags",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .without_input = "name a profile after the database, or pipe one in",
    .groups = add_groups,
    .own_size = sizeof(history_options),
    .run_own = run_add,
};

static fsvg_status run_list(cmd_call *call)
{
    const history_options *own = call->own;
    fsvg_str text;
    FSVG_TRY(fsvg_job_list_history(&call->job, call->operands[0], own->series, &text));
    return write_text(&call->job, text);
}

static const fsvg_option list_options[] = {
    {.name = "series",
     .value = "NAME",
     .help = "list only this series",
     .kind = FSVG_OPTION_TEXT,
     OWN(series)},
};

static const fsvg_option_group list_group = {"Listing a history", list_options,
                                             FSVG_COUNT(list_options), .is_own = true};

static const fsvg_option_group *const list_groups[] = {&list_group, NULL};

const cmd_command cmd_history_list = {
    .name = "history list",
    .operands = "DB",
    .summary = "show the series, times and tags that a database holds",
    .min_operands = 1,
    .max_operands = 1,
    .groups = list_groups,
    .own_size = sizeof(history_options),
    .run_own = run_list,
};

static fsvg_status run_prune(cmd_call *call)
{
    fsvg_job *job = &call->job;
    const history_options *own = call->own;
    fsvg_pruning pruning = {.series = own->series, .is_dry_run = own->is_dry_run};
    if (!own->keep)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "say how much to keep, as in --keep 90d");
    FSVG_TRY(cmd_parse_time(job, "--keep", own->keep, fsvg_time_now(), &pruning.before));
    if (pruning.before > 0 && pruning.before < FSVG_DAY &&
        !own->keep[strspn(own->keep, "0123456789")])
        fsvg_warn(&job->warnings, "--keep %s is a Unix time in 1970; an age has a unit, as in %sd",
                  own->keep, own->keep);
    FSVG_TRY(fsvg_job_prune_history(job, call->operands[0], &pruning));

    fsvg_str text;
    FSVG_TRY(fsvg_arena_print(&job->arena, &text, "%s %s from before %s, %s %s.\n",
                              own->is_dry_run ? "Would remove" : "Removed",
                              fsvg_profile_count_text(pruning.removed).text,
                              fsvg_time_text(pruning.before - pruning.before % FSVG_SECOND).text,
                              own->is_dry_run ? "and keep" : "and kept",
                              fsvg_decimal_grouped((fsvg_decimal){pruning.kept, 0}).text));
    return write_text(&call->job, text);
}

static const fsvg_option prune_options[] = {
    {.name = "keep",
     .value = "TIME",
     .help = "remove what is older than this age, such as 90d, or time",
     .kind = FSVG_OPTION_TEXT,
     OWN(keep)},
    {.name = "series",
     .value = "NAME",
     .help = "prune only this series",
     .kind = FSVG_OPTION_TEXT,
     OWN(series)},
    {.name = "dry-run",
     .help = "say what would be removed, and change nothing",
     .kind = FSVG_OPTION_FLAG,
     OWN(is_dry_run)},
};

static const fsvg_option_group prune_group = {"Pruning a history", prune_options,
                                              FSVG_COUNT(prune_options), .is_own = true};

static const fsvg_option_group *const prune_groups[] = {&prune_group, NULL};

const cmd_command cmd_history_prune = {
    .name = "history prune",
    .operands = "DB",
    .summary = "remove old profiles and free their space",
    .min_operands = 1,
    .max_operands = 1,
    .groups = prune_groups,
    .own_size = sizeof(history_options),
    .run_own = run_prune,
};
