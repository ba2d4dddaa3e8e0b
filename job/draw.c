#include "job/draw.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/parallel.h"
#include "job/output.h"
#include "render/color/palette_map.h"
#include "render/escape.h"
#include "render/svg/attributes.h"

static fsvg_status read_attributes(fsvg_job *job, const char *path, fsvg_attributes *attributes)
{
    fsvg_input *in;
    FSVG_TRY(fsvg_input_open(path, &in, &job->err));
    fsvg_status status =
        fsvg_read_attributes(in, &job->warnings, &job->arena, attributes, &job->err);
    fsvg_input_close(in);
    return status;
}

static fsvg_status read_palette(fsvg_job *job, fsvg_palette_map *map)
{
    if (access(FSVG_PALETTE_FILE, F_OK) != 0)
        return FSVG_OK;
    fsvg_input *in;
    FSVG_TRY(fsvg_input_open(FSVG_PALETTE_FILE, &in, &job->err));
    fsvg_status status = fsvg_read_palette_map(in, map, &job->err);
    fsvg_input_close(in);
    return status;
}

static fsvg_status write_palette(fsvg_job *job, const fsvg_palette_map *map)
{
    fsvg_output out = fsvg_output_to_memory(&job->arena);
    fsvg_str text;
    FSVG_TRY(fsvg_write_palette_map(map, &out));
    FSVG_TRY(fsvg_output_text(&out, &text));
    return fsvg_job_write_side_file(job, FSVG_PALETTE_FILE, text);
}

/* The absolute path of a file's folder, with a closing slash. */
static fsvg_status resolve_folder(fsvg_job *job, const char *path, fsvg_str *folder)
{
    FSVG_TRY(fsvg_arena_print(&job->arena, folder, "%.*s.", FSVG_SPREAD(fsvg_folder_of(path))));
    char *resolved = realpath(folder->ptr, NULL);
    if (!resolved)
        return fsvg_fail_errno(&job->err, "write", path);
    fsvg_status status =
        fsvg_arena_print(&job->arena, folder, "%s%s", resolved, resolved[1] ? "/" : "");
    free(resolved);
    return status;
}

fsvg_status fsvg_job_stylesheet_link(fsvg_job *job, const char **link)
{
    const char *css;
    fsvg_str from, to;
    FSVG_TRY(fsvg_job_stylesheet_path(job, &css));
    fsvg_str path = fsvg_str_of(css);
    FSVG_TRY(resolve_folder(job, job->settings.out, &from));
    FSVG_TRY(resolve_folder(job, path.ptr, &to));
    fsvg_str name = fsvg_str_split_last(path, '/').after;
    if (fsvg_str_equal(from, to) &&
        fsvg_str_equal(name, fsvg_str_split_last(fsvg_str_of(job->settings.out), '/').after))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--css and --out both name %s", path.ptr);

    size_t shared = 0;
    for (size_t i = 0; i < from.len && i < to.len && from.ptr[i] == to.ptr[i]; i++)
        shared = from.ptr[i] == '/' ? i + 1 : shared;
    fsvg_output url = fsvg_output_to_memory(&job->arena);
    for (size_t i = shared; i < from.len; i++)
        fsvg_put(&url, from.ptr[i] == '/' ? "../" : "");
    fsvg_put_url_path(&url, fsvg_str_skip(to, shared));
    fsvg_put_url_path(&url, name);
    FSVG_TRY(fsvg_output_text(&url, &path));
    *link = path.ptr;
    return FSVG_OK;
}

fsvg_status fsvg_job_write_stylesheet(fsvg_job *job, fsvg_str rules)
{
    const char *path;
    FSVG_TRY(fsvg_job_stylesheet_path(job, &path));
    FSVG_TRY(
        fsvg_arena_print(&job->arena, &rules, FSVG_STYLESHEET_MARK "%.*s", FSVG_SPREAD(rules)));
    return fsvg_job_write_side_file(job, path, rules);
}

fsvg_status fsvg_job_draw(fsvg_job *job, const fsvg_graph *graph, fsvg_output *out)
{
    const fsvg_picture *picture = graph->picture;
    fsvg_graph full = *graph;
    fsvg_attributes attributes = {0};
    fsvg_palette_map palette = {.arena = &job->arena};
    fsvg_output stylesheet = fsvg_output_to_memory(&job->arena);
    full.warnings = &job->warnings;
    full.threads = fsvg_thread_count(job->settings.read.jobs);
    if (picture->attribute_file) {
        FSVG_TRY(read_attributes(job, picture->attribute_file, &attributes));
        full.attributes = &attributes;
    }
    if (picture->keeps_palette) {
        FSVG_TRY(read_palette(job, &palette));
        full.palette_map = &palette;
    }
    if (picture->css_file) {
        FSVG_TRY(fsvg_job_stylesheet_link(job, &full.stylesheet_link));
        full.stylesheet = &stylesheet;
    }
    FSVG_TRY(fsvg_write_graph(&full, out, NULL, &job->err));
    if (picture->css_file) {
        fsvg_str rules;
        FSVG_TRY(fsvg_output_text(&stylesheet, &rules));
        FSVG_TRY(fsvg_job_write_stylesheet(job, rules));
    }
    return picture->keeps_palette ? write_palette(job, &palette) : FSVG_OK;
}
