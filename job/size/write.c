#include "job/size/write.h"

#include "analyze/size/largest.h"
#include "job/draw.h"
#include "render/size/map.h"
#include "render/size/sentences.h"
#include "render/size/words.h"

fsvg_status fsvg_job_write_size_text(fsvg_job *job, const fsvg_size_report *report,
                                     fsvg_output *out)
{
    return fsvg_write_size_text(report, &job->arena, out);
}

fsvg_status fsvg_job_write_size_markdown(fsvg_job *job, const fsvg_size_report *report,
                                         fsvg_output *out)
{
    return fsvg_write_size_markdown(report, &job->arena, out);
}

fsvg_status fsvg_job_write_size_json(fsvg_job *job, const fsvg_size_report *report,
                                     fsvg_output *out)
{
    (void)job;
    return fsvg_write_size_json(report, out);
}

static fsvg_status note_left_out(fsvg_job *job, const fsvg_size_report *report, fsvg_strs *notes)
{
    fsvg_document document = {.arena = &job->arena};
    fsvg_size_view view = fsvg_view_sizes(report, &document, FSVG_TEXT, 0, 0);
    fsvg_str text;
    fsvg_tell_left_out(&view);
    FSVG_TRY(fsvg_document_last_text(&document, &text));
    return text.len > 0 ? FSVG_PUSH(&job->arena, *notes, text) : FSVG_OK;
}

/* A picture has no tables, and its largest cell may lie too deep to be drawn. */
static fsvg_status note_largest(fsvg_job *job, const fsvg_size_summary *summary, fsvg_strs *notes)
{
    enum {
        ROWS = 5
    };
    fsvg_singles largest;
    fsvg_str text;
    FSVG_TRY(fsvg_find_largest(summary, ROWS, &job->arena, &largest));
    for (size_t i = 0; i < largest.len; i++) {
        if (i == 0) {
            FSVG_TRY(
                fsvg_arena_print(&job->arena, &text, "Largest %s:", fsvg_kind_of_singles(summary)));
            FSVG_TRY(FSVG_PUSH(&job->arena, *notes, text));
        }
        FSVG_TRY(fsvg_arena_print(
            &job->arena, &text, "%zu. %s: %.*s", i + 1,
            fsvg_size_text(summary, largest.items[i].size->in[summary->metric]).text,
            (int)FSVG_MIN(largest.items[i].name.len, 140), largest.items[i].name.ptr));
        FSVG_TRY(FSVG_PUSH(&job->arena, *notes, text));
    }
    return FSVG_OK;
}

fsvg_status fsvg_job_write_size_picture(fsvg_job *job, const fsvg_size_report *report,
                                        fsvg_output *out)
{
    const fsvg_size_summary *summary = report->summary;
    if (summary->total.in[summary->metric] == 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "there is nothing to draw: the total is 0 bytes");
    fsvg_size_tree_plan plan = {
        .modules = summary->loaded,
        .earlier_modules =
            report->comparison.has_baseline ? &report->comparison.before->loaded : NULL,
    };
    fsvg_size_map map;
    fsvg_str title, subtitle;
    FSVG_TRY(fsvg_arena_print(&job->arena, &title, "%s by %s size", report->name.ptr,
                              fsvg_size_metric_name(report->comparison.metric)));
    FSVG_TRY(fsvg_describe_total(summary, &job->arena, &subtitle));
    fsvg_picture picture = job->settings.picture;
    picture.title = picture.title ? picture.title : title.ptr;
    picture.subtitle = picture.subtitle ? picture.subtitle : subtitle.ptr;
    if (picture.layout == FSVG_LAYOUT_DEFAULT)
        picture.layout = FSVG_LAYOUT_TREEMAP;
    FSVG_TRY(fsvg_prepare_size_map(report, plan, &picture, &job->arena, &map));
    FSVG_TRY(note_left_out(job, report, &map.graph.notes));
    FSVG_TRY(note_largest(job, summary, &map.graph.notes));
    return fsvg_job_draw(job, &map.graph, out);
}

/* Writes the page if it fits --max-bytes, and says how large it is either way. */
static fsvg_status try_page(fsvg_job *job, const fsvg_size_report *report, size_t detail,
                            fsvg_arena *arena, fsvg_output *out, size_t *size)
{
    const fsvg_picture *picture = &job->settings.picture;
    fsvg_output html = fsvg_output_to_memory(arena), sheet = fsvg_output_to_memory(arena);
    fsvg_size_page page = {.picture = picture, .detail = detail};
    fsvg_str text;
    if (picture->css_file) {
        page.sheet = &sheet;
        FSVG_TRY(fsvg_job_stylesheet_link(job, &page.sheet_url));
    }
    FSVG_TRY(fsvg_write_size_page(report, &page, arena, &html, &job->err));
    FSVG_TRY(fsvg_output_text(&html, &text));
    *size = text.len;
    if (picture->max_bytes > 0 && text.len > picture->max_bytes)
        return FSVG_OK;
    fsvg_put_str(out, text);
    FSVG_TRY(fsvg_output_text(&sheet, &text));
    return page.sheet ? fsvg_job_write_stylesheet(job, text) : FSVG_OK;
}

fsvg_status fsvg_job_write_size_page(fsvg_job *job, const fsvg_size_report *report,
                                     fsvg_output *out)
{
    size_t most = job->settings.picture.max_bytes, size = 0;
    fsvg_size_report shorter = *report;
    for (size_t detail = 100;; detail = detail * 7 / 10) {
        fsvg_arena arena = {0};
        shorter.top = report->top > 0 ? FSVG_MAX(report->top * detail / 100, 1) : 0;
        fsvg_status status = try_page(job, &shorter, detail, &arena, out, &size);
        fsvg_arena_free(&arena);
        if (status != FSVG_OK || most == 0 || size <= most)
            return status;
        if (detail == 0)
            return fsvg_fail(&job->err, FSVG_ERR_LIMIT,
                             "--max-bytes %zu is too small: the report takes at least %zu bytes",
                             most, size);
    }
}
