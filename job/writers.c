#include "job/writers.h"

#include "job/annotate.h"
#include "job/answer.h"
#include "job/heat_map.h"
#include "job/options/option.h"
#include "job/picture.h"
#include "job/refusals.h"
#include "job/report.h"
#include "job/size/write.h"
#include "render/export/folded.h"
#include "render/export/pprof.h"
#include "render/export/speedscope.h"

static fsvg_status write_svg(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    return job->settings.picture.layout == FSVG_LAYOUT_HEAT_MAP
               ? fsvg_job_write_heat_map(job, profile, out)
               : fsvg_job_write_picture(job, profile, out);
}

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
    return fsvg_write_answer_json(&answer, &job->arena, out);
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

enum {
    HEADINGS = FSVG_OUTPUT_TITLE | FSVG_OUTPUT_SUBTITLE,
    GRAPHS = HEADINGS | FSVG_OUTPUT_GRAPHS | FSVG_OUTPUT_PALETTE | FSVG_OUTPUT_TREE |
             FSVG_OUTPUT_ROWS | FSVG_OUTPUT_AREA,
    PICTURE = GRAPHS | FSVG_OUTPUT_SVG_GRAPHS | FSVG_OUTPUT_SVG_FILE,
    TABLES = FSVG_OUTPUT_TABLES | FSVG_OUTPUT_COUNTS | FSVG_OUTPUT_UNIT | FSVG_OUTPUT_FUNCTIONS,
};

const fsvg_writer fsvg_writers[] = {
    {.name = "svg",
     .extensions = {".svg"},
     .mark = " data-flamesvg=\"",
     .write = write_svg,
     .write_sizes = fsvg_job_write_size_picture,
     .parts = PICTURE | FSVG_OUTPUT_COUNTS | FSVG_OUTPUT_UNIT,
     .size_parts = PICTURE},
    {.name = "html",
     .extensions = {".html", ".htm"},
     .mark = "<meta name=\"generator\" content=\"flamesvg ",
     .write = write_html,
     .write_sizes = fsvg_job_write_size_page,
     .parts = GRAPHS | TABLES,
     .size_parts = GRAPHS | FSVG_OUTPUT_SVG_GRAPHS | FSVG_OUTPUT_TABLES,
     .uses_order = true,
     .listing = {.matching = 40, .hottest = 20, .context = 5},
     .shows_labels = true,
     .has_tabs = true},
    {.name = "text",
     .extensions = {".txt"},
     .write = write_text,
     .mark = "Size of ",
     .write_sizes = fsvg_job_write_size_text,
     .parts = HEADINGS | TABLES,
     .size_parts = FSVG_OUTPUT_TABLES,
     .listing = {.matching = 20, .hottest = 3, .context = 2},
     .shows_labels = true},
    {.name = "json",
     .extensions = {".json"},
     .mark = "{\n  \"schema\": ",
     .write = write_json,
     .write_sizes = fsvg_job_write_size_json,
     .parts = TABLES,
     .size_parts = FSVG_OUTPUT_TABLES,
     .listing = {.matching = SIZE_MAX, .hottest = 20},
     .shows_labels = true},
    {.name = "md",
     .extensions = {".md", ".markdown"},
     .write = write_markdown,
     .mark = "Size of ",
     .write_sizes = fsvg_job_write_size_markdown,
     .parts = HEADINGS | TABLES,
     .size_parts = FSVG_OUTPUT_TABLES,
     .listing = {.matching = 20, .hottest = 3, .context = 2},
     .shows_labels = true},
    {.name = "folded",
     .extensions = {".folded", ".collapsed"},
     .write = write_folded,
     .is_difffolded = true},
    {.name = "pprof",
     .extensions = {".pb.gz", ".pb", ".pprof", ".pprof.gz", ".prof"},
     .write = write_pprof,
     .uses_lines = true,
     .shows_labels = true,
     .is_binary = true},
    {.name = "speedscope",
     .extensions = {".speedscope.json", ".speedscope"},
     .write = write_speedscope,
     .parts = FSVG_OUTPUT_TITLE,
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

/* `layout` is what the output's SVG graphs have unless --layout says otherwise. */
static fsvg_status refuse_ignored(fsvg_job *job, unsigned parts, fsvg_layout layout,
                                  const char *of_what)
{
    layout = job->settings.picture.layout ? job->settings.picture.layout : layout;
    bool has_rows = layout == FSVG_LAYOUT_FLAME || layout == FSVG_LAYOUT_ICICLE;
    unsigned of_other_layouts = has_rows ? FSVG_OUTPUT_AREA : FSVG_OUTPUT_ROWS;
    of_other_layouts |= layout == FSVG_LAYOUT_HEAT_MAP ? FSVG_OUTPUT_TREE : 0;
    for (size_t i = 0; i < job->given.len; i++) {
        const fsvg_option *option = job->given.items[i];
        if (option->acts_on & ~parts)
            return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                             "--%s has no effect on %s written as %s; leave it out", option->name,
                             of_what, job->writer->name);
        bool is_by_name = option->choices && job->settings.picture.order == FSVG_ORDER_NAME;
        if (option->acts_on == FSVG_OUTPUT_ROWS && is_by_name && !(parts & FSVG_OUTPUT_SVG_GRAPHS))
            return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                             "--order name is for an SVG; a report orders by weight or by time");
        if (parts & FSVG_OUTPUT_SVG_GRAPHS && option->acts_on & of_other_layouts)
            return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--%s needs --layout %s", option->name,
                             has_rows ? "treemap or heatmap" : "flame or icicle");
    }
    return FSVG_OK;
}

static fsvg_status choose_writer(fsvg_job *job, const char *fallback)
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
    return FSVG_OK;
}

fsvg_status fsvg_job_prepare(fsvg_job *job, const char *fallback)
{
    fsvg_settings *settings = &job->settings;
    bool lists_lines = fsvg_asks_for_lines(settings);
    FSVG_TRY(choose_writer(job, lists_lines ? "text" : fallback));
    if (lists_lines && settings->read.lines)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "--lines makes a function of each line, which leaves --%s nothing to "
                         "list; leave it out",
                         settings->annotate ? "annotate" : "source");
    settings->read.keep_lines |= job->writer->uses_lines || lists_lines;
    settings->read.keep_order |= job->writer->uses_order || settings->selection.range ||
                                 fsvg_picture_needs_order(&settings->picture);
    settings->read.keep_times = job->writer->parts & FSVG_OUTPUT_TABLES; /* for the findings */
    settings->read.where = &settings->selection.where;
    settings->read.group_by = &settings->selection.group_by;
    return refuse_ignored(job, job->writer->parts, FSVG_LAYOUT_FLAME, "a profile");
}

fsvg_status fsvg_job_prepare_sizes(fsvg_job *job)
{
    FSVG_TRY(choose_writer(job, "text"));
    if (!job->writer->write_sizes)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "a size report is written as text, json, md, svg or html, not as %s",
                         job->writer->name);
    if (job->settings.picture.layout == FSVG_LAYOUT_HEAT_MAP)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "sizes have no times to draw as a heat map; use another --layout");
    FSVG_TRY(refuse_ignored(job, job->writer->size_parts | FSVG_OUTPUT_UNIT, FSVG_LAYOUT_TREEMAP,
                            "a size report"));
    if (job->settings.size.baseline)
        return fsvg_job_refuse_palette(job);
    return job->settings.picture.negate ? fsvg_job_refuse_negate(job) : FSVG_OK;
}
