#include "job/job.h"

#include "job/writers.h"
#include "model/merge.h"
#include "read/read.h"
#include "read/unsupported.h"

static const fsvg_writer *const writers[] = {
    &fsvg_writer_svg,      &fsvg_writer_html,   &fsvg_writer_text,  &fsvg_writer_json,
    &fsvg_writer_markdown, &fsvg_writer_folded, &fsvg_writer_pprof, &fsvg_writer_speedscope,
};

const char *const fsvg_output_formats[] = {"svg",    "html",  "text",       "json", "md",
                                           "folded", "pprof", "speedscope", NULL};

/* The first match wins. The last rows are for names that would lie about the file's content. */
static const struct {
    const char *extension, *format;
} extensions[] = {
    {".svg", "svg"},
    {".html", "html"},
    {".htm", "html"},
    {".txt", "text"},
    {".speedscope.json", "speedscope"},
    {".speedscope", "speedscope"},
    {".json", "json"},
    {".md", "md"},
    {".markdown", "md"},
    {".folded", "folded"},
    {".collapsed", "folded"},
    {".pb.gz", "pprof"},
    {".pb", "pprof"},
    {".pprof", "pprof"},
    {".pprof.gz", "pprof"},
    {".prof", "pprof"},
    {".png", "png"},
    {".pdf", "pdf"},
};

fsvg_status fsvg_job_choose(fsvg_job *job, const char *const *choices, const char *value,
                            int *index)
{
    fsvg_output known = fsvg_output_to_memory(&job->arena);
    for (int i = 0; choices[i]; i++) {
        const char *choice = choices[i];
        if (!*choice)
            continue;
        if (fsvg_str_is_any_case(fsvg_str_of(value), choice)) {
            *index = i;
            return FSVG_OK;
        }
        fsvg_put_format(&known, "%s%s", fsvg_output_size(&known) ? ", " : "", choice);
    }
    fsvg_str list;
    FSVG_TRY(fsvg_output_text(&known, &list));
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "expected one of %s; found \"%s\"", list.ptr,
                     value);
}

const char *fsvg_job_format(const fsvg_job *job, const char *fallback)
{
    if (job->settings.format)
        return job->settings.format;
    fsvg_str path = fsvg_str_of(job->settings.out);
    for (size_t i = 0; i < FSVG_COUNT(extensions); i++) {
        size_t len = strlen(extensions[i].extension);
        if (path.len >= len &&
            fsvg_str_is_any_case(fsvg_str_skip(path, path.len - len), extensions[i].extension))
            return extensions[i].format;
    }
    return fallback;
}

fsvg_status fsvg_job_prepare(fsvg_job *job, const fsvg_writer **writer)
{
    fsvg_settings *settings = &job->settings;
    const char *format = fsvg_job_format(job, fsvg_writer_svg.name);
    for (size_t i = 0; i < FSVG_COUNT(writers); i++) {
        if (strcmp(writers[i]->name, format) != 0)
            continue;
        *writer = writers[i];
        settings->read.keep_order |= writers[i]->uses_order || settings->selection.range ||
                                     fsvg_picture_needs_order(&settings->picture);
        settings->read.where = &settings->selection.where;
        settings->read.group_by = &settings->selection.group_by;
        return FSVG_OK;
    }
    return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                     "flamesvg does not write %s; write an SVG, which rsvg-convert turns into a "
                     "PNG or a PDF",
                     format);
}

static fsvg_status load_file(fsvg_job *job, const char *path, fsvg_profile *profile)
{
    *profile = (fsvg_profile){0};
    fsvg_input *in;
    fsvg_status status = fsvg_input_open(path, &in, &job->err);
    const char *advice =
        status == FSVG_ERR_IO ? fsvg_unsupported_folder_advice(fsvg_str_of(path)) : NULL;
    if (advice)
        return fsvg_fail(&job->err, status, "%s; %s", job->err.message, advice);
    FSVG_TRY(status);
    status = fsvg_read_profile(in, &job->settings.read, &job->warnings, profile, &job->err);
    fsvg_input_close(in);
    return status;
}

fsvg_status fsvg_job_absorb(fsvg_job *job, fsvg_profile *profile, fsvg_profile *further)
{
    if (profile->metrics.len > 0)
        return fsvg_profile_merge(profile, further, &job->err);
    fsvg_profile_release(profile);
    *profile = *further;
    *further = (fsvg_profile){0};
    return FSVG_OK;
}

fsvg_status fsvg_job_add_file(fsvg_job *job, const char *path, fsvg_profile *profile)
{
    fsvg_profile further;
    fsvg_status status = load_file(job, path, &further);
    if (status == FSVG_OK)
        status = fsvg_job_absorb(job, profile, &further);
    fsvg_profile_release(&further);
    return status;
}

fsvg_status fsvg_job_load(fsvg_job *job, const char *const *paths, size_t count,
                          fsvg_profile *profile)
{
    *profile = (fsvg_profile){0};
    for (size_t i = 0; i < FSVG_MAX(count, 1); i++) {
        fsvg_status status = fsvg_job_add_file(job, count > 0 ? paths[i] : "-", profile);
        /* One idle process among many is no reason to draw none. */
        if (status == FSVG_ERR_EMPTY && (i + 1 < count || profile->metrics.len > 0))
            fsvg_warn(&job->warnings, "%s", job->err.message);
        else
            FSVG_TRY(status);
    }
    const fsvg_metric *shown = fsvg_shown_metric(profile);
    if (shown->sum == 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "the profile has no weight in its metric \"%s\"; choose another with "
                         "--metric",
                         shown->name);
    return FSVG_OK;
}
