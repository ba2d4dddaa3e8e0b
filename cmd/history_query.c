/* `flamesvg history query`: draws or compares stored profiles, chosen by time and tag. */
#include "cmd/history.h"
#include "job/output.h"
#include "job/writers.h"

typedef struct query_options {
    const char *series, *since, *until, *baseline_since, *baseline_until;
    fsvg_strs baseline_where;
} query_options;

#define OWN(field) .offset = offsetof(query_options, field)

static fsvg_status check_period(fsvg_job *job, const char *prefix, fsvg_period period)
{
    if (period.since < period.until)
        return FSVG_OK;
    return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                     "--%ssince (%s) must be earlier than --%suntil (%s)", prefix,
                     fsvg_time_text(period.since).text, prefix, fsvg_time_text(period.until).text);
}

/* A baseline that has only a start runs up to the start of the query, if that comes later. */
static fsvg_status read_periods(fsvg_job *job, const query_options *own, fsvg_question *question)
{
    int64_t now = fsvg_time_now();
    fsvg_period *period = &question->period, *baseline = &question->baseline_period;
    *period = FSVG_ALL_TIME;
    FSVG_TRY(cmd_parse_time(job, "--since", own->since, now, &period->since));
    FSVG_TRY(cmd_parse_time(job, "--until", own->until, now, &period->until));
    FSVG_TRY(check_period(job, "", *period));

    *baseline = own->baseline_since || own->baseline_until ? FSVG_ALL_TIME : *period;
    FSVG_TRY(cmd_parse_time(job, "--baseline-since", own->baseline_since, now, &baseline->since));
    if (baseline->since < period->since)
        baseline->until = period->since;
    FSVG_TRY(cmd_parse_time(job, "--baseline-until", own->baseline_until, now, &baseline->until));
    return check_period(job, "baseline-", *baseline);
}

static fsvg_status make_question(cmd_call *call, fsvg_question *question)
{
    fsvg_job *job = &call->job;
    query_options *own = call->own;
    *question = (fsvg_question){
        .database = call->operands[0],
        .series = own->series,
        .has_baseline = own->baseline_where.len || own->baseline_since || own->baseline_until,
        .baseline_where = own->baseline_where,
    };
    const fsvg_compare_options *comparison = &job->settings.compare;
    if (!question->has_baseline &&
        (comparison->has_gate || comparison->normalize || comparison->strip_hex))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "--fail-above, --normalize and --strip-hex need a baseline: give "
                         "--baseline-where, --baseline-since or --baseline-until");
    return read_periods(job, own, question);
}

static fsvg_status query(cmd_call *call, fsvg_history_answer *answer)
{
    fsvg_job *job = &call->job;
    fsvg_question question;
    fsvg_output *out;
    FSVG_TRY(make_question(call, &question));
    FSVG_TRY(fsvg_job_prepare(job, "svg"));
    FSVG_TRY(fsvg_job_ask_history(job, &question, answer));
    if (!job->writer->has_tabs)
        return fsvg_job_write_profile(job, &answer->profile);
    FSVG_TRY(fsvg_job_open_output(job, &out));
    return fsvg_write_report(job, &answer->profile, &answer->tab, out);
}

static fsvg_status run_query(cmd_call *call)
{
    fsvg_history_answer answer = {0};
    fsvg_status status = query(call, &answer);
    fsvg_profile_release(&answer.profile);
    return status;
}

static fsvg_status set_metric(fsvg_job *job, void *field, const char *value)
{
    (void)field;
    job->settings.read.metric = value;
    return FSVG_OK;
}

static const fsvg_option options[] = {
    {.name = "series",
     .value = "NAME",
     .help = "the series to read; needed once there are several",
     .kind = FSVG_OPTION_TEXT,
     OWN(series)},
    {.name = "since",
     .value = "TIME",
     .help = "from this time on: ISO 8601, Unix seconds or an age such as 24h",
     .kind = FSVG_OPTION_TEXT,
     OWN(since)},
    {.name = "until",
     .value = "TIME",
     .help = "up to this time, which is not included",
     .kind = FSVG_OPTION_TEXT,
     OWN(until)},
    {.name = "metric",
     .value = "NAME",
     .help = "what to weigh stacks by; profiles without it are left out",
     .kind = FSVG_OPTION_CUSTOM,
     .apply = set_metric},
    {.name = "baseline-where",
     .value = "KEY=VALUE",
     .help = "compare with the profiles that have this in place of --where KEY",
     .kind = FSVG_OPTION_TEXTS,
     OWN(baseline_where)},
    {.name = "baseline-since",
     .value = "TIME",
     .help = "compare with the profiles from this time on",
     .kind = FSVG_OPTION_TEXT,
     OWN(baseline_since)},
    {.name = "baseline-until",
     .value = "TIME",
     .help = "the end of the baseline; default: --since",
     .kind = FSVG_OPTION_TEXT,
     OWN(baseline_until)},
};

static const fsvg_option_group query_group = {"Querying a history", options, FSVG_COUNT(options),
                                              .is_own = true};

static const fsvg_option_group *const groups[] = {
    &query_group,
    &fsvg_compare_option_group,
    &fsvg_output_option_group,
    &fsvg_selection_option_group,
    &fsvg_picture_option_group,
    NULL,
};

const cmd_command cmd_history_query = {
    .name = "history query",
    .operands = "DB",
    .summary = "draw or compare stored profiles, chosen by time and tag",
    .min_operands = 1,
    .max_operands = 1,
    .groups = groups,
    .own_size = sizeof(query_options),
    .run_own = run_query,
};
