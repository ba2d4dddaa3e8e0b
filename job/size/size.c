#include "job/size/size.h"

#include "analyze/size/imports.h"
#include "analyze/size/routes.h"
#include "analyze/size/upgrade.h"
#include "read/size/formats.h"
#include "render/size/words.h"

#include <limits.h>
#include <stdlib.h>

enum {
    MOST_WARNINGS = 20
};

static fsvg_status add_budget(fsvg_job *job, fsvg_str rule, fsvg_budgets *budgets, fsvg_error *why)
{
    fsvg_budget budget;
    FSVG_TRY(fsvg_parse_budget(rule, &job->arena, &budget, why));
    return FSVG_PUSH(&job->arena, *budgets, budget);
}

static fsvg_status read_budgets(fsvg_job *job, fsvg_input *in, fsvg_budgets *budgets)
{
    size_t known = budgets->len;
    for (fsvg_str line, rest = {0}; fsvg_input_next_entry(in, &rest, &line);) {
        line = fsvg_str_trim(fsvg_str_head(line, fsvg_str_find(line, " #")));
        if (line.len == 0 || fsvg_str_starts(line, "#"))
            continue;
        fsvg_error why;
        fsvg_status status = add_budget(job, line, budgets, &why);
        if (status != FSVG_OK)
            return fsvg_fail_at(&job->err, in, status, "%s", fsvg_explain(status, &why));
    }
    FSVG_TRY(fsvg_input_finish(in, &job->err));
    if (budgets->len == known)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "%s has no budget; write one rule on each line",
                         fsvg_input_name(in));
    return FSVG_OK;
}

static fsvg_status gather_budgets(fsvg_job *job, const fsvg_size_options *options,
                                  fsvg_budgets *budgets)
{
    for (size_t i = 0; i < options->budgets.len; i++) {
        fsvg_error why;
        fsvg_status status = add_budget(job, options->budgets.items[i], budgets, &why);
        if (status != FSVG_OK)
            return fsvg_fail(&job->err, status, "--budget: %s", fsvg_explain(status, &why));
    }
    for (size_t i = 0; i < options->budget_files.len; i++) {
        fsvg_input *in;
        FSVG_TRY(fsvg_input_open(options->budget_files.items[i].ptr, &in, &job->err));
        fsvg_status status = read_budgets(job, in, budgets);
        fsvg_input_close(in);
        FSVG_TRY(status);
    }
    return FSVG_OK;
}

static fsvg_status note_gaps(fsvg_bundle *bundle)
{
    size_t untraced = 0, scripts = 0, mapped = 0, loaded = 0;
    for (size_t i = 0; i < bundle->modules.len; i++) {
        const fsvg_module *module = &bundle->modules.items[i];
        untraced += module->use == FSVG_USE_UNTRACED;
        loaded += module->use == FSVG_USE_LOADED;
        scripts += module->kind == FSVG_MODULE_SCRIPT && module->file;
        mapped += module->kind == FSVG_MODULE_SCRIPT && fsvg_module_is_mapped(module);
    }
    if (untraced > 0)
        FSVG_TRY(fsvg_bundle_note(
            bundle,
            "%s untraced, as a loader builds chunk names at run time; the bundler's metadata "
            "traces them: run `webpack --json=stats.json` and give stats.json beside the folder",
            fsvg_count_text(untraced, "file").text));
    if (scripts > 0 && mapped == 0)
        FSVG_TRY(fsvg_bundle_note(bundle,
                                  "No script has a source map, so each is counted whole; build "
                                  "with %s to see packages and sources",
                                  bundle->maps_setting ? bundle->maps_setting : "source maps"));
    if (loaded == 0 && bundle->routes.len > 0)
        FSVG_TRY(fsvg_bundle_note(bundle, "No page loads any script, stylesheet or wasm file"));
    return FSVG_OK;
}

static fsvg_status weigh(fsvg_size_reader *reader, const char *const *paths, size_t count,
                         fsvg_compression plan)
{
    FSVG_TRY(fsvg_read_sizes(reader, paths, count));
    if (reader->bundle->modules.len + reader->bundle->routes.len == 0)
        return fsvg_fail(reader->err, FSVG_ERR_USAGE, "%s has nothing to weigh", paths[0]);
    FSVG_TRY(fsvg_compress_modules(reader->bundle, plan, reader->err));
    FSVG_TRY(fsvg_trace_routes(reader->bundle));
    return fsvg_trace_imports(reader->bundle);
}

static void pass_on_notes(const fsvg_job *job, const fsvg_bundle *bundle)
{
    const fsvg_strs *notes = &bundle->notes.texts;
    for (size_t i = 0; i < FSVG_MIN(notes->len, MOST_WARNINGS); i++)
        fsvg_warn(&job->warnings, "%s", notes->items[i].ptr);
    if (notes->len > MOST_WARNINGS)
        fsvg_warn(&job->warnings, "%s not shown",
                  fsvg_count_text(notes->len - MOST_WARNINGS, "more warning").text);
}

static fsvg_status drop_folder(fsvg_arena *arena, fsvg_str folder, fsvg_str *note)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    for (size_t at; (at = fsvg_str_find(*note, folder.ptr)) != FSVG_NOT_FOUND;) {
        bool starts_path = at == 0 || note->ptr[at - 1] == ' ';
        fsvg_put_str(&out, fsvg_str_head(*note, starts_path ? at : at + folder.len));
        *note = fsvg_str_skip(*note, at + folder.len);
        if (starts_path && !fsvg_str_drop_prefix(note, "/"))
            fsvg_put_char(&out, '.');
    }
    fsvg_put_str(&out, *note);
    return fsvg_output_text(&out, note);
}

/* A report is passed around, and the folder of an absolute path tells of the machine and its user.
 */
static fsvg_status shorten_path_in_notes(fsvg_bundle *bundle, const char *path, fsvg_arena *arena)
{
    fsvg_str folder = fsvg_str_of(path);
    while (fsvg_str_drop_suffix(&folder, "/"))
        continue;
    FSVG_TRY(fsvg_arena_copy(arena, fsvg_str_split_last(folder, '/').before, &folder));
    fsvg_strs notes = bundle->notes.texts;
    bool is_named = false;
    for (size_t i = 0; fsvg_str_starts(folder, "/") && i < notes.len; i++)
        is_named |= fsvg_str_has(notes.items[i], folder.ptr);
    if (!is_named)
        return FSVG_OK;
    bundle->notes = (fsvg_intern){0};
    for (size_t i = 0; i < notes.len; i++) {
        FSVG_TRY(drop_folder(arena, folder, &notes.items[i]));
        FSVG_TRY(fsvg_bundle_note(bundle, "%s", notes.items[i].ptr));
    }
    return FSVG_OK;
}

/* The first path's own name, or for "." that of the folder. */
static fsvg_status name_report(const char *path, fsvg_arena *arena, fsvg_str *name)
{
    char real[PATH_MAX];
    fsvg_str text = fsvg_str_of(strcmp(path, "-") == 0 ? "standard input" : path);
    while (text.len > 1 && fsvg_str_drop_suffix(&text, "/"))
        continue;
    fsvg_str last = fsvg_str_split_last(text, '/').after;
    if ((fsvg_str_is(last, ".") || fsvg_str_is(last, "..")) && realpath(path, real))
        last = fsvg_str_split_last(fsvg_str_of(real), '/').after;
    return fsvg_arena_copy(arena, last.len > 0 ? last : text, name);
}

static fsvg_status refuse_binary_options(fsvg_job *job, const fsvg_bundle *bundle)
{
    const fsvg_read_options *read = &job->settings.read;
    if (read->by != FSVG_BY_PATH && !fsvg_bundle_is_divided(bundle, read->by))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--by %s is for ELF binaries",
                         fsvg_division_names[read->by]);
    if (read->symbols && !fsvg_bundle_has_sections(bundle))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "--symbols is for ELF binaries with section headers");
    return FSVG_OK;
}

static fsvg_status weigh_baseline(fsvg_job *job, fsvg_size_reader reader, const char *path,
                                  fsvg_compression plan, fsvg_size_study *study)
{
    plan.estimates_savings = false;
    reader.bundle = &study->baseline;
    reader.is_baseline = true;
    fsvg_read_options options = *reader.options;
    bool is_by_file = fsvg_bundle_is_divided(&study->bundle, FSVG_BY_FILE);
    options.by = is_by_file ? FSVG_BY_FILE : FSVG_BY_SYMBOL;
    reader.options = &options;
    FSVG_TRY(weigh(&reader, &path, 1, plan));
    if (fsvg_bundle_is_divided(&study->baseline, FSVG_BY_FILE) != is_by_file)
        return fsvg_fail(
            &job->err, FSVG_ERR_USAGE,
            "--baseline: %s was saved %s --by file, so its parts are not those of this "
            "report; use the same --by for both",
            path, is_by_file ? "without" : "with");
    FSVG_TRY(fsvg_job_settle_unit(job, study, true));
    FSVG_TRY(fsvg_upgrade_baseline(&study->baseline, &study->bundle));
    fsvg_size_metric metric = study->summary.metric;
    bool has_metric = fsvg_bundle_has(&study->baseline, metric);
    if (!has_metric)
        FSVG_TRY(fsvg_bundle_note(&study->bundle,
                                  "The baseline has no %s sizes, so changes are in raw bytes",
                                  fsvg_size_metric_name(metric)));
    return fsvg_summarize_sizes(&study->baseline, has_metric ? fsvg_size_metric_name(metric) : NULL,
                                &job->arena, &study->baseline_summary, &job->err);
}

/* A figure that the comparison cannot give must not pass for one that did not change. */
static fsvg_status note_limits(fsvg_size_study *study)
{
    const fsvg_size_comparison *comparison = &study->report.comparison;
    const fsvg_size_summary *summary = &study->summary;
    const fsvg_size_changes *routes = &comparison->in[FSVG_SCOPE_ROUTE];
    if (study->baseline.lacks_routes)
        FSVG_TRY(fsvg_bundle_note(&study->bundle,
                                  "The baseline is from flamesvg 0.1.0, which found only "
                                  "prerendered pages, so the total and the other routes are not "
                                  "compared; write it again from its build folder"));
    else if (comparison->before->routes.len > 0 && summary->routes.len > 0 &&
             routes->len == comparison->before->routes.len + summary->routes.len)
        FSVG_TRY(fsvg_bundle_note(&study->bundle, "The baseline has none of this build's routes"));
    if (comparison->has_baseline && summary->entries.len > 0 &&
        !comparison->is_comparable[FSVG_SCOPE_LAZY])
        FSVG_TRY(fsvg_bundle_note(&study->bundle, "The baseline does not record lazy entries, so "
                                                  "they are compared only as a part of all"));
    if (comparison->has_baseline && !comparison->is_comparable[FSVG_SCOPE_PACKAGE] &&
        comparison->in[FSVG_SCOPE_PACKAGE].len > 0)
        FSVG_TRY(fsvg_bundle_note(
            &study->bundle, "%s",
            fsvg_bundle_has_sections(&study->bundle)
                ? "Only one side is stripped, so packages and symbols are not compared"
                : "Only one side has source maps, so packages and sources are not compared"));
    for (size_t i = 0; i < study->budgets.len && summary->unmapped_script_bytes > 0; i++)
        if (study->budgets.items[i].scope == FSVG_SCOPE_PACKAGE)
            return fsvg_bundle_note(&study->bundle,
                                    "Budgets on packages do not see into %s of scripts that have "
                                    "no source map",
                                    fsvg_size_text(summary, summary->unmapped_script_bytes).text);
    if (summary->unmapped_script_bytes > summary->script_bytes / 2 &&
        summary->unmapped_script_bytes < summary->script_bytes)
        return fsvg_bundle_note(&study->bundle,
                                "%s of the scripts have no source map, or an empty one, so their "
                                "packages are not known",
                                fsvg_size_text(summary, summary->unmapped_script_bytes).text);
    return FSVG_OK;
}

static fsvg_status judge(fsvg_job *job, const char *const *paths, size_t count,
                         fsvg_size_study *study)
{
    fsvg_size_report *report = &study->report;
    FSVG_TRY(fsvg_compare_sizes(job->settings.size.baseline ? &study->baseline_summary : NULL,
                                &study->summary, &job->arena, &report->comparison));
    FSVG_TRY(note_limits(study));
    pass_on_notes(job, &study->bundle);
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(shorten_path_in_notes(&study->bundle, paths[i], &job->arena));
    FSVG_TRY(fsvg_apply_budgets(&study->budgets, &report->comparison, &job->arena, &report->gates,
                                &job->err));
    if (!report->comparison.has_baseline && report->gates.breaches == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_compare_sources(&report->comparison, &job->arena));
    return fsvg_start_explaining(&report->comparison, &job->arena, &report->explainer);
}

fsvg_status fsvg_job_study_sizes(fsvg_job *job, const char *const *paths, size_t count,
                                 fsvg_size_study *study)
{
    const fsvg_size_options *options = &job->settings.size;
    const fsvg_read_options *read = &job->settings.read;
    fsvg_size_report *report = &study->report;
    fsvg_size_reader reader = {
        .bundle = &study->bundle,
        .options = read,
        .base_url = options->base_url,
        .external = options->external,
        .warnings = &job->warnings,
        .err = &job->err,
    };
    fsvg_compression plan = {
        .brotli = options->brotli || fsvg_str_is(fsvg_str_of(read->metric), "brotli"),
        .estimates_savings = true,
        .jobs = read->jobs,
    };
    *study = (fsvg_size_study){.report = {.summary = &study->summary, .top = job->settings.top}};
    FSVG_TRY(gather_budgets(job, options, &study->budgets));
    FSVG_TRY(weigh(&reader, paths, count, plan));
    report->name = study->bundle.found_folder;
    if (report->name.len == 0)
        FSVG_TRY(name_report(paths[0], &job->arena, &report->name));
    FSVG_TRY(refuse_binary_options(job, &study->bundle));
    FSVG_TRY(fsvg_job_settle_unit(job, study, false));
    FSVG_TRY(note_gaps(&study->bundle));
    FSVG_TRY(fsvg_summarize_sizes(&study->bundle, read->metric, &job->arena, &study->summary,
                                  &job->err));
    if (options->baseline)
        FSVG_TRY(weigh_baseline(job, reader, options->baseline, plan, study));
    return judge(job, paths, count, study);
}

void fsvg_size_study_release(fsvg_size_study *study)
{
    fsvg_bundle_release(&study->bundle);
    fsvg_bundle_release(&study->baseline);
}
