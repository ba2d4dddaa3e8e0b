/* Puts the layers of a report together, within --max-bytes if that is given. Then the tabs give
 * way first, because the archive can draw them again; next the archive's order, its lightest stacks
 * and its labels; and last the scripts. */
#include "render/report/report.h"

#include "base/parallel.h"
#include "render/document/widgets.h"
#include "render/report/archive.h"
#include "render/report/modules.h"
#include "render/report/tabs.h"

#include <math.h>

extern const fsvg_str fsvg_template_report_tabs_css, fsvg_template_report_source_css,
    fsvg_template_report_app_css;

#define LEAST_DETAIL (1.0 / 256)
#define SCRIPTS_NOTE "Scripts were left out to fit --max-bytes."
#define SOURCE_NOTE "This page holds source code. Share it only with those who may read that."

enum {
    THINNING_ROUNDS = 10,
    /* Beside a thinned archive, the tabs get up to this part of the room that is to spare. */
    TABS_PART = 4,
};

/* Each part has its own arena, so that it can be made again. */
typedef struct drawn_tabs {
    fsvg_arena arena;
    fsvg_str html, rules;
} drawn_tabs;

typedef struct archive {
    fsvg_arena arena;
    fsvg_str profile, analysis;
    fsvg_str loss; /* the note that says what it lacks, if anything */
} archive;

typedef struct draft {
    const fsvg_report *report;
    fsvg_error *err;
    fsvg_arena arena;
    fsvg_report_plan plan;
    fsvg_str graph_style;
    fsvg_strs modules; /* none when scripts are left out */
    drawn_tabs tabs;
    archive archive;
    fsvg_status outcomes[2];
} draft;

static void put_notes(const draft *made, fsvg_output *out)
{
    const fsvg_strs *notes = &made->report->profile->notes;
    bool lacks_scripts = made->modules.len == 0 && !made->report->picture->no_javascript;
    bool has_source = fsvg_shows_source(&made->plan.answer.lines);
    if (notes->len == 0 && made->archive.loss.len == 0 && !lacks_scripts && !has_source)
        return;
    fsvg_put(out, "<div class=\"notes\" tabindex=\"0\" role=\"group\" aria-label=\"Notes\">\n");
    if (has_source)
        fsvg_html_note(out, FSVG_STR(SOURCE_NOTE));
    for (size_t i = 0; i < notes->len; i++)
        fsvg_html_note(out, notes->items[i]);
    if (made->archive.loss.len)
        fsvg_html_note(out, made->archive.loss);
    if (lacks_scripts)
        fsvg_html_note(out, FSVG_STR(SCRIPTS_NOTE));
    fsvg_put(out, "</div>\n");
}

static void put_page(const draft *made, fsvg_output *out, fsvg_output *sheet)
{
    const fsvg_report_plan *plan = &made->plan;
    bool has_scripts = made->modules.len > 0;
    const fsvg_str styles[] = {
        made->graph_style,
        fsvg_template_report_tabs_css,
        has_scripts ? fsvg_template_report_app_css : FSVG_STR(""),
        plan->answer.lines.shown.len > 0 ? fsvg_template_report_source_css : FSVG_STR(""),
        plan->extra ? plan->extra->css : FSVG_STR(""),
        made->tabs.rules,
    };
    fsvg_page page = {
        .out = out,
        .picture = plan->picture,
        .kind = FSVG_PROFILE_REPORT,
        .title = plan->title,
        .subtitle = plan->subtitle,
        .tabs = plan->tabs,
        .tab_count = plan->tab_count,
        .home = plan->home,
        .styles = styles,
        .style_count = FSVG_COUNT(styles),
        .sheet = made->report->sheet ? sheet : NULL,
        .sheet_url = made->report->sheet_url,
        .scripts = made->modules.items,
        .script_count = made->modules.len,
    };
    fsvg_page_begin(&page);
    put_notes(made, out);
    fsvg_put_str(out, made->tabs.html);
    fsvg_put_str(out, made->archive.profile);
    if (has_scripts)
        fsvg_put_str(out, made->archive.analysis);
    fsvg_page_end(&page);
}

static int discard(void *context, const char *bytes, size_t count)
{
    (void)context, (void)bytes, (void)count;
    return 0;
}

static fsvg_status measure_page(const draft *made, size_t *size)
{
    fsvg_arena scratch = {0};
    fsvg_output page = fsvg_output_to_sink(&scratch, "the report", discard, NULL), sheet = page;
    put_page(made, &page, &sheet);
    *size = (size_t)fsvg_output_size(&page);
    fsvg_status status = fsvg_output_finish(&page, made->err);
    fsvg_arena_free(&scratch);
    return status;
}

static fsvg_status draw_tabs(draft *made, double detail)
{
    fsvg_arena *arena = &made->tabs.arena;
    fsvg_arena_free(arena);
    fsvg_output html = fsvg_output_to_memory(arena), rules = fsvg_output_to_memory(arena);
    fsvg_tabs tabs = {
        .plan = &made->plan,
        .summary = &made->plan.answer.summary,
        .detail = detail,
        .out = &html,
        .sheet = made->report->sheet ? &rules : NULL,
        .arena = arena,
        .err = made->err,
    };
    FSVG_TRY(fsvg_put_tabs(&tabs));
    FSVG_TRY(fsvg_output_text(&rules, &made->tabs.rules));
    return fsvg_output_text(&html, &made->tabs.html);
}

/* Draws the tabs at about the greatest detail that keeps them to `room`, or else at the least. */
static fsvg_status draw_tabs_within(draft *made, size_t room)
{
    double fits = LEAST_DETAIL, too_fine = 1.05;
    for (int round = 0; round < 6; round++) {
        double detail = sqrt(fits * too_fine);
        FSVG_TRY(draw_tabs(made, FSVG_MIN(detail, 1)));
        *(made->tabs.html.len <= room ? &fits : &too_fine) = detail;
    }
    return draw_tabs(made, FSVG_MIN(fits, 1));
}

static fsvg_status note_loss(const draft *made, fsvg_thinning thinning, fsvg_thinned *thinned)
{
    const fsvg_profile *whole = made->report->profile;
    fsvg_output note = fsvg_output_to_memory(&thinned->profile.arena);
    fsvg_put(&note, FSVG_LOSS_NOTE "the embedded profile keeps its totals");
    if (whole->timing != FSVG_TIMING_NONE)
        fsvg_put(&note, "; the order of its samples is gone");
    if (!fsvg_lines_are_empty(&whole->lines))
        fsvg_put(&note, "; its lines are gone");
    if (thinning.drops_labels && whole->label_sets.texts.len > 1)
        fsvg_put(&note, "; its labels are gone");
    if (thinned->joined > 0)
        fsvg_put_format(&note, "; its %s lightest calls are joined as " FSVG_THINNED_FRAME,
                        fsvg_decimal_grouped((fsvg_decimal){(int64_t)thinned->joined, 0}).text);
    fsvg_str text;
    FSVG_TRY(fsvg_output_text(&note, &text));
    return fsvg_profile_note(&thinned->profile, "%s.", text.ptr);
}

static fsvg_status pack_thinned(draft *made, fsvg_thinning thinning, fsvg_thinned *thinned)
{
    archive *to = &made->archive;
    FSVG_TRY(fsvg_thin_profile(made->report->profile, &made->plan.answer.summary.tree, thinning,
                               thinned));
    FSVG_TRY(note_loss(made, thinning, thinned));
    const fsvg_strs *notes = &thinned->profile.notes;
    FSVG_TRY(fsvg_arena_copy(&to->arena, notes->items[notes->len - 1], &to->loss));
    FSVG_TRY(fsvg_pack_profile(&thinned->profile, &to->arena, &to->profile));
    return fsvg_pack_analysis(&made->plan, thinned, &to->arena, &to->analysis);
}

/* Packs the profile without the calls lighter than `share` of it, and gives the page's size. */
static fsvg_status thin_archive(draft *made, double share, bool drops_labels, size_t *size)
{
    double least = (double)fsvg_shown_metric(made->report->profile)->sum * share;
    fsvg_thinning thinning = {least < 0x1p63 ? (int64_t)ceil(least) : INT64_MAX, drops_labels};
    fsvg_thinned thinned;
    fsvg_arena_free(&made->archive.arena);
    fsvg_status status = pack_thinned(made, thinning, &thinned);
    fsvg_profile_release(&thinned.profile);
    FSVG_TRY(status);
    return measure_page(made, size);
}

/* The page is known to fit with nothing of the archive left but its totals. */
static fsvg_status thin_archive_to_fit(draft *made, size_t max_bytes)
{
    const double coarse = 1.0 / 64;
    size_t size;
    FSVG_TRY(thin_archive(made, 0, false, &size));
    if (size <= max_bytes)
        return FSVG_OK;
    FSVG_TRY(thin_archive(made, coarse, false, &size));
    bool drops_labels = size > max_bytes;
    double fits = drops_labels ? 2 : coarse, too_fine = 1e-9;
    for (int round = 0; round < THINNING_ROUNDS; round++) {
        double share = sqrt(fits * too_fine);
        FSVG_TRY(thin_archive(made, share, drops_labels, &size));
        *(size <= max_bytes ? &fits : &too_fine) = share;
    }
    return thin_archive(made, fits, drops_labels, &size);
}

static fsvg_status pack_whole(draft *made)
{
    fsvg_arena_free(&made->archive.arena);
    made->archive = (archive){0};
    FSVG_TRY(
        fsvg_pack_profile(made->report->profile, &made->archive.arena, &made->archive.profile));
    return fsvg_pack_analysis(&made->plan, NULL, &made->archive.arena, &made->archive.analysis);
}

/* Starts from the whole archive. Gives the page's size, which is its least if that is too large. */
static fsvg_status fit_layers(draft *made, size_t max_bytes, size_t *size)
{
    FSVG_TRY(draw_tabs(made, LEAST_DETAIL));
    FSVG_TRY(measure_page(made, size));
    bool thins = *size > max_bytes && made->archive.profile.len > 0;
    if (thins)
        FSVG_TRY(thin_archive(made, 2, true, size));
    if (*size > max_bytes)
        return FSVG_OK;
    size_t spare = (max_bytes - *size) / (thins ? TABS_PART : 1);
    FSVG_TRY(draw_tabs_within(made, made->tabs.html.len + spare));
    return thins ? thin_archive_to_fit(made, max_bytes) : FSVG_OK;
}

static fsvg_status fit(draft *made, size_t max_bytes)
{
    size_t size;
    FSVG_TRY(measure_page(made, &size));
    if (size <= max_bytes)
        return FSVG_OK;
    FSVG_TRY(fit_layers(made, max_bytes, &size));
    if (size > max_bytes && made->modules.len > 0) {
        made->modules.len = 0;
        FSVG_TRY(pack_whole(made));
        FSVG_TRY(fit_layers(made, max_bytes, &size));
        if (size <= max_bytes)
            fsvg_warn(made->report->warnings, SCRIPTS_NOTE);
    }
    if (size > max_bytes)
        return fsvg_fail(made->err, FSVG_ERR_LIMIT,
                         "--max-bytes %zu is too small: this report needs at least %zu bytes; an "
                         "SVG needs far fewer",
                         max_bytes, size);
    if (made->archive.loss.len > 0)
        fsvg_warn(made->report->warnings, "%s", made->archive.loss.ptr);
    return FSVG_OK;
}

static fsvg_status make_tabs(draft *made)
{
    const fsvg_report *report = made->report;
    fsvg_output style = fsvg_output_to_memory(&made->arena);
    fsvg_put_graph_style(&style);
    FSVG_TRY(fsvg_output_text(&style, &made->graph_style));
    FSVG_TRY(report->answer(report->context, report->profile, &made->plan.answer));
    FSVG_TRY(fsvg_plan_report(report, &made->arena, &made->plan, made->err));
    if (!report->picture->no_javascript) {
        FSVG_TRY(fsvg_report_modules(&made->arena, &made->modules));
        FSVG_TRY(fsvg_pack_analysis(&made->plan, NULL, &made->arena, &made->archive.analysis));
    }
    return draw_tabs(made, 1);
}

static void make_layer(void *context, size_t layer)
{
    draft *made = context;
    archive *to = &made->archive;
    made->outcomes[layer] =
        layer == 0 ? make_tabs(made)
                   : fsvg_pack_profile(made->report->profile, &to->arena, &to->profile);
}

static fsvg_status render(draft *made, fsvg_output *out)
{
    const fsvg_report *report = made->report;
    fsvg_run_parallel(report->jobs, report->picture->no_javascript ? 1 : 2, make_layer, made);
    FSVG_TRY(made->outcomes[0]);
    FSVG_TRY(made->outcomes[1]);
    if (report->picture->max_bytes)
        FSVG_TRY(fit(made, report->picture->max_bytes));
    put_page(made, out, report->sheet);
    return FSVG_OK;
}

/* The end of an absolute path that tells it from its neighbour in the list: the file's name, or
 * that after the folders in which the two differ. */
static fsvg_str shorten_path(fsvg_str path, fsvg_str other)
{
    if (!fsvg_str_starts(path, "/"))
        return path;
    size_t shared = 0;
    while (!fsvg_str_equal(path, other) && shared < FSVG_MIN(path.len, other.len) &&
           path.ptr[path.len - 1 - shared] == other.ptr[other.len - 1 - shared])
        shared++;
    size_t start =
        fsvg_str_find_last(fsvg_str_head(path, path.len - FSVG_MIN(shared + 1, path.len)), "/");
    return fsvg_str_skip(path, start == FSVG_NOT_FOUND ? 1 : start + 1);
}

/* A report is passed around, and a path tells of the machine and its user. */
static fsvg_status shorten_sources(fsvg_strs *sources, fsvg_arena *arena)
{
    fsvg_strs whole = *sources;
    *sources = (fsvg_strs){0};
    for (size_t i = 0; i < whole.len; i++) {
        fsvg_str neighbour = whole.items[i > 0 ? i - 1 : FSVG_MIN(1, whole.len - 1)];
        FSVG_TRY(FSVG_PUSH(arena, *sources, shorten_path(whole.items[i], neighbour)));
    }
    return FSVG_OK;
}

fsvg_status fsvg_render_report(const fsvg_report *report, fsvg_output *out, fsvg_error *err)
{
    fsvg_profile profile = *report->profile;
    fsvg_report shown = *report;
    shown.profile = &profile;
    draft made = {.report = &shown, .err = err};
    fsvg_status status = shorten_sources(&profile.sources, &made.arena);
    if (status == FSVG_OK)
        status = render(&made, out);
    fsvg_arena_free(&made.archive.arena);
    fsvg_arena_free(&made.tabs.arena);
    fsvg_arena_free(&made.arena);
    return status;
}
