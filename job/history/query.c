/* Answering a question from a history. */
#include "job/history/history.h"

#include "job/answer.h"
#include "job/diff.h"
#include "job/history/side.h"
#include "job/options/part.h"
#include "job/output.h"
#include "job/overwrite.h"
#include "job/report.h"
#include "job/writers.h"
#include "model/quantity.h"
#include "render/history/chart.h"
#include "render/history/tab.h"

#define ARROW " \xe2\x86\x92 "

enum {
    MOST_RUNS = 16 /* each is a copy of the samples */
};

typedef struct request {
    fsvg_job *job;
    bool has_baseline;
    fsvg_period periods[2]; /* by fsvg_side */
    fsvg_history history;
    fsvg_history_side sides[2]; /* by fsvg_side, as are the next two */
    fsvg_side_input inputs[2];  /* the later one becomes the answer */
    fsvg_probe probes[2];
    fsvg_selection rest; /* what applies after reading */
    fsvg_commits commits;
    fsvg_commit_changes changes;
    fsvg_report_extra tab;
} request;

static fsvg_status check_period(fsvg_job *job, const char *prefix, fsvg_period period)
{
    if (period.since < period.until)
        return FSVG_OK;
    return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                     "--%ssince (%s) must be earlier than --%suntil (%s)", prefix,
                     fsvg_time_text(period.since).text, prefix, fsvg_time_text(period.until).text);
}

/* A baseline that has only a start runs up to the start of the query, if that comes later. */
static fsvg_status read_periods(request *q)
{
    const fsvg_history_options *asked = &q->job->settings.history;
    fsvg_error *err = &q->job->err;
    int64_t now = fsvg_time_now();
    fsvg_period *period = &q->periods[FSVG_AFTER], *baseline = &q->periods[FSVG_BEFORE];
    *period = FSVG_ALL_TIME;
    FSVG_TRY(fsvg_parse_time_option("--since", asked->since, now, &period->since, err));
    FSVG_TRY(fsvg_parse_time_option("--until", asked->until, now, &period->until, err));
    FSVG_TRY(check_period(q->job, "", *period));

    *baseline = asked->baseline_since || asked->baseline_until ? FSVG_ALL_TIME : *period;
    FSVG_TRY(fsvg_parse_time_option("--baseline-since", asked->baseline_since, now,
                                    &baseline->since, err));
    if (baseline->since < period->since)
        baseline->until = period->since;
    FSVG_TRY(fsvg_parse_time_option("--baseline-until", asked->baseline_until, now,
                                    &baseline->until, err));
    return check_period(q->job, "baseline-", *baseline);
}

static fsvg_status check_options(request *q)
{
    const fsvg_history_options *asked = &q->job->settings.history;
    const fsvg_compare_options *compare = &q->job->settings.compare;
    q->has_baseline = asked->baseline_where.len || asked->baseline_since || asked->baseline_until;
    if (!q->has_baseline && (compare->has_gate || compare->normalize || compare->strip_hex))
        return fsvg_fail(&q->job->err, FSVG_ERR_USAGE,
                         "--fail-above, --normalize and --strip-hex need a baseline: give "
                         "--baseline-where, --baseline-since or --baseline-until");
    return read_periods(q);
}

static fsvg_status name_source(const request *q, const fsvg_history_side *side,
                               fsvg_profile *profile)
{
    bool is_earlier_time = side->is_baseline && q->job->settings.history.baseline_where.len == 0;
    fsvg_str conditions, name;
    FSVG_TRY(fsvg_side_conditions(side, &profile->arena, &conditions));
    FSVG_TRY(fsvg_arena_print(&profile->arena, &name, "%s%s%s%s", side->query.series,
                              conditions.len ? " " : "", conditions.ptr,
                              is_earlier_time ? " (baseline)" : ""));
    return FSVG_PUSH(&profile->arena, profile->sources, name);
}

/* A report would take the sources for paths, and cut them at a slash. */
static fsvg_status set_report_title(fsvg_job *job, const fsvg_strs *sources)
{
    fsvg_str title = sources->items[0];
    if (sources->len > 1)
        FSVG_TRY(fsvg_arena_print(&job->arena, &title, "%s" ARROW "%s", title.ptr,
                                  sources->items[1].ptr));
    if (!job->settings.picture.title)
        job->settings.picture.title = title.ptr;
    return FSVG_OK;
}

/* What was merged, unless the user has something else to say there. */
static fsvg_status set_subtitle(request *q)
{
    fsvg_picture *picture = &q->job->settings.picture;
    if (picture->subtitle)
        return FSVG_OK;
    fsvg_output out = fsvg_output_to_memory(&q->job->arena);
    for (size_t i = q->has_baseline ? 2 : 1; i-- > 0;) {
        fsvg_period extent = q->sides[i].query.extent;
        fsvg_put_format(&out, "%s, %s%s",
                        fsvg_count_text((size_t)q->sides[i].profiles, "profile").text,
                        fsvg_stretch_text(extent.since, extent.until - 1).text,
                        q->sides[i].is_baseline ? ARROW : "");
    }
    fsvg_str text;
    FSVG_TRY(fsvg_output_text(&out, &text));
    picture->subtitle = text.ptr;
    return FSVG_OK;
}

/* As a warning too, since folded and pprof output have no place for a note. */
static void announce_last_note(fsvg_job *job, const fsvg_profile *profile)
{
    fsvg_warn(&job->warnings, "%s", profile->notes.items[profile->notes.len - 1].ptr);
}

static fsvg_status note_gauges(fsvg_job *job, const fsvg_history_side *side, fsvg_profile *profile)
{
    fsvg_output out = fsvg_output_to_memory(&job->arena);
    size_t count = 0;
    for (size_t i = 0; i < profile->metrics.len; i++) {
        if (profile->metrics.items[i].is_gauge)
            fsvg_put_format(&out, "%s%s", count++ ? " and " : "", profile->metrics.items[i].name);
    }
    if (count == 0 || side->profiles == 1)
        return FSVG_OK;
    fsvg_str names;
    FSVG_TRY(fsvg_output_text(&out, &names));
    FSVG_TRY(fsvg_profile_note(profile, "%s %s: averaged over %s, not summed.", names.ptr,
                               count == 1 ? "is a gauge" : "are gauges",
                               fsvg_count_text((size_t)side->profiles, "profile").text));
    if (fsvg_shown_metric(profile)->is_gauge)
        announce_last_note(job, profile);
    return FSVG_OK;
}

static fsvg_status read_side(request *q, fsvg_side which)
{
    fsvg_job *job = q->job;
    fsvg_history_side *side = &q->sides[which];
    fsvg_profile *profile = &q->inputs[which].profile;
    FSVG_TRY(fsvg_plan_side(job, &q->history, q->periods[side->is_baseline], side));
    bool shows_labels = job->writer->shows_labels;
    fsvg_reading reading = {
        .tags = shows_labels ? NULL : &job->settings.selection.group_by,
        .keeps_order = fsvg_picture_needs_order(&job->settings.picture),
        .keeps_lines = job->settings.read.keep_order || job->settings.read.keep_lines,
    };
    FSVG_TRY(q->has_baseline ? fsvg_query_read_runs(&side->query, &reading, MOST_RUNS, profile,
                                                    &q->inputs[which].runs)
                             : fsvg_query_read(&side->query, &reading, profile));
    side->profiles = reading.profiles;
    FSVG_TRY(name_source(q, side, profile));
    if (fsvg_shown_metric(profile)->sum == 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "no sample with any %s matches \"%s\"; without --where, --format text "
                         "lists the values of each label",
                         fsvg_shown_metric(profile)->name, profile->sources.items[0].ptr);

    if (!q->has_baseline)
        FSVG_TRY(note_gauges(job, side, profile));
    if (side->query.unmeasured.len > 0) {
        FSVG_TRY(fsvg_profile_note(profile, "Profiles without the metric %s are left out.",
                                   side->query.metric));
        announce_last_note(job, profile);
    }
    if (!reading.keeps_order)
        return FSVG_OK;
    return fsvg_profile_note(profile, "Profiles are in order of time; their samples are not.");
}

static fsvg_status make_tab(request *q, size_t side_count)
{
    fsvg_job *job = q->job;
    const fsvg_profile *answer = &q->inputs[FSVG_AFTER].profile;
    const fsvg_picture *picture = &job->settings.picture;
    fsvg_trends *trends;
    fsvg_trend_request asked = {
        .probes = q->probes,
        .profiles = {q->sides[0].profiles, q->sides[1].profiles},
        .side_count = side_count,
        .commits = &q->commits,
        .group_by = &q->rest.group_by,
        .unit = fsvg_shown_metric(answer)->unit,
        .verdict = q->has_baseline ? &job->comparison->verdict : NULL,
        .changes = job->changes,
    };
    FSVG_TRY(FSVG_ALLOC(&job->arena, trends, 1));
    FSVG_TRY(fsvg_find_trends(&asked, &job->arena, trends));

    fsvg_history_view view = {
        trends, fsvg_shown_metric(answer)->name, fsvg_job_measure(job, answer),
        .changes = {job->changes, picture->count_name, picture->factor}, .top = job->settings.top};
    for (size_t i = 0; i < side_count; i++)
        FSVG_TRY(fsvg_side_conditions(&q->sides[i], &job->arena, &view.conditions[i]));
    fsvg_document document = {.arena = &job->arena};
    fsvg_output html = fsvg_output_to_memory(&job->arena);
    FSVG_TRY(fsvg_compose_history_tab(&view, &document));
    FSVG_TRY(fsvg_write_document(&document, FSVG_HTML, &html));
    q->tab = (fsvg_report_extra){"history", "History", .css = fsvg_template_history_charts_css};
    FSVG_TRY(fsvg_output_text(&html, &q->tab.html));
    return set_report_title(job, &answer->sources);
}

/* What the profiles say one by one: the commits at which they changed, and a report's charts. */
static fsvg_status look_over_time(request *q)
{
    fsvg_job *job = q->job;
    fsvg_queries queries = {{&q->sides[0].query, &q->sides[1].query}, q->has_baseline ? 2 : 1};
    FSVG_TRY(fsvg_list_commits(&queries, &job->arena, &q->commits));
    bool finds_changes = !q->has_baseline && q->commits.len > 1;
    for (size_t i = 0; i < queries.len && (finds_changes || job->writer->has_tabs); i++)
        FSVG_TRY(fsvg_read_probe(queries.items[i], q->rest, &q->probes[i]));
    if (finds_changes) {
        FSVG_TRY(
            fsvg_find_commit_changes(q->probes, &q->commits, &q->rest, &job->arena, &q->changes));
        job->changes = &q->changes;
    }
    return job->writer->has_tabs ? make_tab(q, queries.len) : FSVG_OK;
}

static fsvg_status ask(request *q, const char *database)
{
    fsvg_job *job = q->job;
    fsvg_profile *answer = &q->inputs[FSVG_AFTER].profile;
    FSVG_TRY(check_options(q));
    FSVG_TRY(fsvg_job_prepare(job, "svg"));
    FSVG_TRY(fsvg_job_protect(job, database, true));
    FSVG_TRY(fsvg_history_open(&q->history, database, FSVG_ACCESS_READ, &job->err));
    FSVG_TRY(read_side(q, FSVG_AFTER));
    if (q->has_baseline) {
        FSVG_TRY(read_side(q, FSVG_BEFORE));
        FSVG_TRY(fsvg_job_compare(job, q->inputs));
    }
    FSVG_TRY(set_subtitle(q));

    q->rest = job->settings.selection;
    q->rest.where = (fsvg_strs){0};
    q->rest.range = NULL;
    FSVG_TRY(fsvg_select(answer, &q->rest, &job->warnings, &job->err));
    if (q->has_baseline)
        FSVG_TRY(fsvg_job_judge(job, answer));
    return job->writer->parts & FSVG_OUTPUT_TABLES ? look_over_time(q) : FSVG_OK;
}

static fsvg_status write_answer(request *q)
{
    const fsvg_profile *answer = &q->inputs[FSVG_AFTER].profile;
    if (!q->job->writer->has_tabs)
        return fsvg_job_write_profile(q->job, answer);
    fsvg_output *out;
    FSVG_TRY(fsvg_job_open_output(q->job, &out));
    return fsvg_write_report(q->job, answer, &q->tab, out);
}

fsvg_status fsvg_run_history_query(fsvg_job *job, const char *const *operands, size_t count)
{
    (void)count;
    request q = {job, .sides[FSVG_BEFORE].is_baseline = true};
    fsvg_status status = ask(&q, operands[0]);
    for (size_t i = 0; i < 2; i++)
        fsvg_profile_release(&q.probes[i].profile);
    fsvg_profile_release(&q.inputs[FSVG_BEFORE].profile);
    fsvg_history_close(&q.history);
    if (status == FSVG_OK)
        status = write_answer(&q);
    fsvg_profile_release(&q.inputs[FSVG_AFTER].profile);
    job->changes = NULL;
    return status;
}
