#include "job/output.h"

#include "job/overwrite.h"
#include "job/writers.h"
#include "model/quantity.h"

#include <errno.h>

fsvg_status fsvg_job_stylesheet_path(fsvg_job *job, const char **path)
{
    const char *css = job->settings.picture.css_file;
    fsvg_str folder = fsvg_folder_of(css).len ? FSVG_STR("") : fsvg_folder_of(job->settings.out);
    fsvg_str joined;
    FSVG_TRY(fsvg_arena_print(&job->arena, &joined, "%.*s%s", FSVG_SPREAD(folder), css));
    *path = joined.ptr;
    return FSVG_OK;
}

fsvg_status fsvg_job_check_outputs(fsvg_job *job)
{
    const fsvg_picture *picture = &job->settings.picture;
    const char *css, *mark = job->writer ? job->writer->mark : NULL;
    FSVG_TRY(fsvg_job_protect(job, picture->attribute_file, true));
    FSVG_TRY(fsvg_job_protect(job, picture->keeps_palette ? FSVG_PALETTE_FILE : NULL, true));
    if (!job->sink)
        FSVG_TRY(fsvg_job_check_overwrite(job, "--out", job->settings.out, mark));
    if (!picture->css_file)
        return FSVG_OK;
    FSVG_TRY(fsvg_job_stylesheet_path(job, &css));
    return fsvg_job_check_overwrite(job, "--css", css, FSVG_STYLESHEET_MARK);
}

static fsvg_status open_file(fsvg_job *job, const char *path, fsvg_output **out)
{
    fsvg_outfile *file = &job->files[job->file_count];
    FSVG_TRY(fsvg_outfile_open(file, path, &job->arena, &job->err));
    job->file_count++;
    *out = &file->out;
    return FSVG_OK;
}

fsvg_status fsvg_job_open_output(fsvg_job *job, fsvg_output **out)
{
    FSVG_TRY(fsvg_job_check_outputs(job));
    if (job->before_writing)
        job->before_writing();
    *out = job->sink;
    return job->sink ? FSVG_OK : open_file(job, job->settings.out, out);
}

fsvg_status fsvg_job_write_side_file(fsvg_job *job, const char *path, fsvg_str bytes)
{
    fsvg_output *out;
    FSVG_TRY(open_file(job, path, &out));
    fsvg_put_str(out, bytes);
    return FSVG_OK;
}

static void describe_profile(const fsvg_warnings *details, const fsvg_profile *profile)
{
    fsvg_warn(details, "read %s: %zu frames in %zu distinct samples",
              profile->format ? profile->format : "several formats", profile->frames.list.len - 1,
              profile->samples.len);
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const fsvg_metric *metric = &profile->metrics.items[i];
        fsvg_warn(details, "metric %s: %s%s", metric->name,
                  fsvg_quantity_text((fsvg_decimal){metric->sum, metric->scale}, metric->unit).text,
                  i == profile->metric ? " (shown)" : "");
    }
}

fsvg_status fsvg_job_write_profile(fsvg_job *job, const fsvg_profile *profile)
{
    fsvg_output *out;
    describe_profile(&job->details, profile);
    FSVG_TRY(fsvg_job_open_output(job, &out));
    if (job->writer->is_binary && out->columns > 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "%s is binary and would garble the terminal; add -o FILE%s",
                         job->writer->name, job->writer->extensions[0]);
    return job->writer->write(job, profile, out);
}

fsvg_status fsvg_job_finish(fsvg_job *job, fsvg_status status)
{
    if (status == FSVG_OK && job->sink)
        status = fsvg_output_finish(job->sink, &job->err);
    /* A stylesheet fits one picture only, so no file is replaced until all are written. */
    for (size_t i = 0; i < job->file_count && status == FSVG_OK; i++)
        status = fsvg_output_finish(&job->files[i].out, &job->err);
    while (job->file_count > 0)
        status = fsvg_outfile_close(&job->files[--job->file_count], status, &job->err);
    return status;
}

bool fsvg_job_has_closed_pipe(const fsvg_job *job)
{
    return job->files[0].out.failure == EPIPE;
}
