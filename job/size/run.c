/* The sequence of `flamesvg size` and `flamesvg --analyze`. */
#include "job/output.h"
#include "job/overwrite.h"
#include "job/size/size.h"
#include "job/writers.h"
#include "render/size/sentences.h"

enum {
    MOST_BREACHES = 10 /* that get a message */
};

static fsvg_status describe_breaches(fsvg_job *job, const fsvg_size_report *report)
{
    fsvg_document document = {.arena = &job->arena};
    fsvg_size_view view = fsvg_view_sizes(report, &document, FSVG_TEXT, 0, 0);
    size_t count = report->gates.breaches;
    job->gate_failed = count > 0;
    for (size_t i = 0; i < FSVG_MIN(count, MOST_BREACHES + 1); i++) {
        fsvg_str text;
        fsvg_document_add(&document, FSVG_BLOCK_PARAGRAPH, FSVG_STR("over budget: "));
        if (i < MOST_BREACHES)
            FSVG_TRY(fsvg_tell_breach(&view, &report->gates.items[i]));
        else
            fsvg_document_append(&document, "%zu more", count - i);
        FSVG_TRY(fsvg_document_last_text(&document, &text));
        FSVG_TRY(FSVG_PUSH(&job->arena, job->gate_messages, text));
    }
    return FSVG_OK;
}

static fsvg_status protect_inputs(fsvg_job *job, const char *const *paths, size_t count,
                                  const fsvg_bundle *bundle)
{
    const fsvg_size_options *options = &job->settings.size;
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(fsvg_job_protect(job, paths[i], true));
    for (size_t i = 0; i < options->budget_files.len; i++)
        FSVG_TRY(fsvg_job_protect(job, options->budget_files.items[i].ptr, true));
    for (size_t i = 0; i < bundle->modules.len; i++)
        FSVG_TRY(fsvg_job_protect(job, bundle->modules.items[i].file, false));
    return fsvg_job_protect(job, options->baseline, true);
}

static fsvg_status choose_writer(fsvg_job *job)
{
    fsvg_settings *settings = &job->settings;
    fsvg_analysis analyze = settings->size.analyze;
    /* A bare --analyze leaves the format to --format, or to the extension of --out. */
    if (analyze > FSVG_ANALYZE_TEXT && !settings->format)
        settings->format = analyze == FSVG_ANALYZE_HTML ? "html" : "json";
    if (analyze == FSVG_ANALYZE_HTML && !settings->out)
        settings->out = FSVG_ANALYSIS_FILE;
    return fsvg_job_prepare_sizes(job);
}

static fsvg_status report(fsvg_job *job, const char *const *paths, size_t count,
                          fsvg_size_study *study)
{
    fsvg_output *out;
    FSVG_TRY(choose_writer(job));
    FSVG_TRY(fsvg_job_study_sizes(job, paths, count, study));
    FSVG_TRY(describe_breaches(job, &study->report));
    FSVG_TRY(protect_inputs(job, paths, count, &study->bundle));
    FSVG_TRY(fsvg_job_open_output(job, &out));
    return job->writer->write_sizes(job, &study->report, out);
}

fsvg_status fsvg_run_size(fsvg_job *job, const char *const *operands, size_t count)
{
    static const char *const here[] = {"."};
    if (count == 0 && job->settings.size.analyze == FSVG_ANALYZE_NOT_GIVEN)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "name what to weigh, as in `flamesvg size dist`; --help says more");
    fsvg_size_study study = {0};
    fsvg_status status = report(job, count > 0 ? operands : here, FSVG_MAX(count, 1), &study);
    fsvg_size_study_release(&study);
    return status;
}
