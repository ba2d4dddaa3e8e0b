#include "job/writers.h"

#include "job/answer.h"
#include "job/picture.h"
#include "job/report.h"
#include "job/size/write.h"
#include "render/export/folded.h"
#include "render/export/pprof.h"
#include "render/export/speedscope.h"

static fsvg_status write_html(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    return fsvg_write_report(job, profile, NULL, out);
}

static fsvg_status write_text(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    return fsvg_job_write_prose(job, profile, false, out);
}

static fsvg_status write_markdown(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    return fsvg_job_write_prose(job, profile, true, out);
}

static fsvg_status write_json(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    fsvg_answer answer;
    FSVG_TRY(fsvg_job_answer(job, profile, &answer));
    fsvg_write_answer_json(&answer, out);
    return FSVG_OK;
}

static fsvg_status write_folded(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    (void)job;
    return fsvg_write_folded(profile, out);
}

static fsvg_status write_pprof(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    return fsvg_write_pprof(profile, &job->arena, out);
}

static fsvg_status write_speedscope(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    return fsvg_write_speedscope(profile, job->settings.picture.title, out);
}

const char *const fsvg_output_formats[] = {"svg",    "html",  "text",       "json", "md",
                                           "folded", "pprof", "speedscope", NULL};

const fsvg_writer fsvg_writers[] = {
    {.name = "svg",
     .extensions = {".svg"},
     .mark = " data-flamesvg=\"",
     .write = fsvg_job_write_picture,
     .write_sizes = fsvg_job_write_size_picture},
    {.name = "html",
     .extensions = {".html", ".htm"},
     .mark = "<meta name=\"generator\" content=\"flamesvg ",
     .write = write_html,
     .write_sizes = fsvg_job_write_size_page,
     .uses_order = true,
     .shows_labels = true,
     .has_tabs = true},
    {.name = "text",
     .extensions = {".txt"},
     .write = write_text,
     .mark = "Size of ",
     .write_sizes = fsvg_job_write_size_text,
     .shows_labels = true},
    {.name = "json",
     .extensions = {".json"},
     .mark = "{\n  \"schema\": ",
     .write = write_json,
     .write_sizes = fsvg_job_write_size_json,
     .shows_labels = true},
    {.name = "md",
     .extensions = {".md", ".markdown"},
     .write = write_markdown,
     .mark = "Size of ",
     .write_sizes = fsvg_job_write_size_markdown,
     .shows_labels = true},
    {.name = "folded",
     .extensions = {".folded", ".collapsed"},
     .write = write_folded,
     .is_difffolded = true},
    {.name = "pprof",
     .extensions = {".pb.gz", ".pb", ".pprof", ".pprof.gz", ".prof"},
     .write = write_pprof,
     .shows_labels = true,
     .is_binary = true},
    {.name = "speedscope",
     .extensions = {".speedscope.json", ".speedscope"},
     .write = write_speedscope,
     .uses_order = true,
     .shows_labels = true},
    {0},
};

static bool has_extension(fsvg_str path, const char *extension)
{
    size_t len = strlen(extension);
    return path.len >= len && fsvg_str_is_any_case(fsvg_str_skip(path, path.len - len), extension);
}

const fsvg_writer *fsvg_writer_of_path(const char *path)
{
    const fsvg_writer *found = NULL; /* the last, so that .speedscope.json beats .json */
    for (const fsvg_writer *writer = fsvg_writers; writer->name; writer++) {
        for (const char *const *extension = writer->extensions; *extension; extension++)
            found = has_extension(fsvg_str_of(path), *extension) ? writer : found;
    }
    return found;
}

static const fsvg_writer *writer_named(const char *name)
{
    const fsvg_writer *writer = fsvg_writers;
    while (strcmp(writer->name, name) != 0)
        writer++;
    return writer;
}

fsvg_status fsvg_job_prepare(fsvg_job *job, const char *fallback)
{
    fsvg_settings *settings = &job->settings;
    fsvg_str path = fsvg_str_of(settings->out);
    if (!settings->format && (has_extension(path, ".png") || has_extension(path, ".pdf")))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "flamesvg does not write %s; write an SVG, which rsvg-convert turns into "
                         "a PNG or a PDF",
                         has_extension(path, ".png") ? "png" : "pdf");
    job->writer = settings->format ? writer_named(settings->format) : fsvg_writer_of_path(path.ptr);
    if (!job->writer)
        job->writer = writer_named(fallback);
    settings->read.keep_order |= job->writer->uses_order || settings->selection.range ||
                                 fsvg_picture_needs_order(&settings->picture);
    settings->read.where = &settings->selection.where;
    settings->read.group_by = &settings->selection.group_by;
    return FSVG_OK;
}
