#include "job/runs.h"

#include "base/parallel.h"
#include "job/load.h"
#include "job/overwrite.h"
#include "model/merge.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    MOST_CAUTIONS = 8
};

static bool is_folder(const char *path)
{
    struct stat file;
    return strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static fsvg_status add_entry(fsvg_job *job, fsvg_str folder, const char *name, fsvg_strs *files)
{
    fsvg_str path;
    FSVG_TRY(fsvg_arena_print(&job->arena, &path, "%s%s%s", folder.ptr,
                              fsvg_str_ends(folder, "/") ? "" : "/", name));
    return name[0] == '.' || is_folder(path.ptr) ? FSVG_OK : FSVG_PUSH(&job->arena, *files, path);
}

static fsvg_status list_folder(fsvg_job *job, const char *folder, fsvg_strs *files)
{
    struct dirent **entries;
    size_t known = files->len;
    int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0)
        return fsvg_fail_errno(&job->err, "read", folder);
    fsvg_status status = FSVG_OK;
    for (int i = 0; i < count; i++) {
        if (status == FSVG_OK)
            status = add_entry(job, fsvg_str_of(folder), entries[i]->d_name, files);
        free(entries[i]);
    }
    free(entries);
    if (status == FSVG_OK && files->len == known)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "%s holds no runs: it has no files of its own",
                         folder);
    return status;
}

static size_t run_of_file(const fsvg_run_paths *side, size_t file)
{
    return file * side->runs.len / side->files.len;
}

fsvg_status fsvg_job_list_runs(fsvg_job *job, const char *const *paths, size_t count,
                               fsvg_run_paths *listed)
{
    *listed = (fsvg_run_paths){.folder = count == 1 && is_folder(paths[0]) ? paths[0] : NULL};
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(is_folder(paths[i])
                     ? list_folder(job, paths[i], &listed->files)
                     : FSVG_PUSH(&job->arena, listed->files, fsvg_str_of(paths[i])));
    listed->runs.len = FSVG_MIN(listed->files.len, FSVG_MAX_RUNS);
    for (size_t i = 0; i < listed->files.len; i++)
        listed->runs.profiles[run_of_file(listed, i)]++;
    return FSVG_OK;
}

/* Reads one side. The two work at once, so each has a job of its own, and says nothing until both
 * are done. */
typedef struct loader {
    fsvg_job job;
    const fsvg_run_paths *side;
    fsvg_profile *profile;
    const char *range; /* to apply to each run; may be NULL */
    fsvg_strs warnings, cautions;
    fsvg_status status; /* of keeping those, and in the end of all */
    const char *path;
    fsvg_profile run;
    fsvg_arena scratch;
} loader;

static bool removes_names(const fsvg_selection *selection)
{
    return selection->where.len || selection->focus.len || selection->ignore.len ||
           selection->hide.len || selection->base.len || selection->sandwich || selection->range;
}

/* An output names no folder, and a warning may quote what a filter is to remove. */
static fsvg_status keep_warning(loader *load, fsvg_str message)
{
    fsvg_job *job = &load->job;
    fsvg_str name = fsvg_str_split_last(fsvg_str_of(load->path), '/').after, text;
    FSVG_TRY(fsvg_arena_copy(&job->arena, message, &text));
    FSVG_TRY(FSVG_PUSH(&job->arena, load->warnings, text));
    if (load->cautions.len >= MOST_CAUTIONS)
        return FSVG_OK;
    if (!fsvg_str_drop_prefix(&message, load->path))
        name = FSVG_STR("");
    if (removes_names(&job->settings.selection))
        message = fsvg_str_head(message, FSVG_MIN(fsvg_str_until(message, "\";").len, message.len));
    FSVG_TRY(
        fsvg_arena_print(&job->arena, &text, "%.*s%.*s", FSVG_SPREAD(name), FSVG_SPREAD(message)));
    return FSVG_PUSH(&job->arena, load->cautions, text);
}

static void take_warning(void *context, const char *message)
{
    loader *load = context;
    if (load->status == FSVG_OK)
        load->status = keep_warning(load, fsvg_str_of(message));
}

/* A warning that is also one of the profile's notes is shown as that. */
static void drop_noted(loader *load, size_t first)
{
    fsvg_strs *cautions = &load->cautions;
    const fsvg_strs *notes = &load->run.notes;
    size_t kept = first;
    for (size_t i = first; i < cautions->len; i++) {
        size_t note = 0;
        while (note < notes->len && !fsvg_str_ends(cautions->items[i], notes->items[note].ptr))
            note++;
        if (note == notes->len)
            cautions->items[kept++] = cautions->items[i];
    }
    cautions->len = kept;
}

/* A picture or a report that was saved beside the runs would count as one more. */
static fsvg_status check_format(loader *load)
{
    const char *first = load->profile->format, *own = load->run.format;
    if (!load->side->folder || !first || !own || strcmp(first, own) == 0)
        return FSVG_OK;
    return fsvg_fail(&load->job.err, FSVG_ERR_USAGE,
                     "each file in a folder is a run, but %s is %s and %s is %s; move the other "
                     "one away, or name the runs around --vs",
                     load->side->files.items[0].ptr, first, load->path, own);
}

static fsvg_status load_run(loader *load, size_t file)
{
    const fsvg_run_paths *side = load->side;
    fsvg_profile *profile = load->profile;
    fsvg_job *job = &load->job;
    load->path = side->files.items[file].ptr;
    size_t cautions = load->cautions.len;
    FSVG_TRY(fsvg_job_load(job, &load->path, 1, &load->run));
    FSVG_TRY(check_format(load));
    drop_noted(load, cautions);
    if (load->range) {
        size_t notes = load->run.notes.len;
        FSVG_TRY(fsvg_select(&load->run, &(fsvg_selection){.range = load->range}, &job->warnings,
                             &job->err));
        load->run.notes.len = notes;
        FSVG_TRY(
            fsvg_profile_note(&load->run, "Of each run, only --range %s counts.", load->range));
    }
    if (side->files.len > 1)
        FSVG_TRY(fsvg_assign_run(&load->run, run_of_file(side, file), &load->scratch));
    if (file > 0) {
        FSVG_TRY(fsvg_profile_merge(profile, &load->run, &job->err));
    } else {
        *profile = load->run;
        load->run = (fsvg_profile){0};
    }
    fsvg_profile_release(&load->run);
    fsvg_arena_free(&load->scratch);
    return load->status;
}

/* One name stands for the side. */
static fsvg_status name_side(const fsvg_run_paths *side, fsvg_profile *profile)
{
    fsvg_str folder = fsvg_str_of(side->folder), *name = &profile->sources.items[0];
    while (folder.len > 1 && fsvg_str_ends(folder, "/"))
        folder.len--;
    if (!side->folder && side->files.len == 1)
        return FSVG_OK;
    profile->sources.len = 1;
    return side->folder ? fsvg_arena_copy(&profile->arena, folder, name)
                        : fsvg_arena_print(&profile->arena, name, "%s and %zu more", name->ptr,
                                           side->files.len - 1);
}

static fsvg_status load_side(loader *load)
{
    for (size_t file = 0; file < load->side->files.len; file++)
        FSVG_TRY(load_run(load, file));
    return name_side(load->side, load->profile);
}

static void run_loader(void *context, size_t index)
{
    loader *load = (loader *)context + index;
    load->job.warnings = (fsvg_warnings){take_warning, load};
    load->status = load_side(load);
    fsvg_profile_release(&load->run);
    fsvg_arena_free(&load->scratch);
}

static fsvg_status hand_over(const loader *load, fsvg_job *job, fsvg_strs *cautions)
{
    for (size_t i = 0; i < load->warnings.len; i++)
        fsvg_warn(&job->warnings, "%s", load->warnings.items[i].ptr);
    if (load->status != FSVG_OK) {
        job->err = load->job.err;
        return load->status;
    }
    for (size_t i = 0; i < load->job.inputs.len; i++)
        FSVG_TRY(fsvg_job_protect(job, load->job.inputs.items[i].path,
                                  load->job.inputs.items[i].is_named));
    for (size_t i = 0; i < load->cautions.len; i++) {
        fsvg_str copy;
        FSVG_TRY(fsvg_arena_copy(&job->arena, load->cautions.items[i], &copy));
        FSVG_TRY(FSVG_PUSH(&job->arena, *cautions, copy));
    }
    return FSVG_OK;
}

fsvg_status fsvg_job_load_runs(fsvg_job *job, const fsvg_run_paths sides[2],
                               fsvg_profile *profiles[2], fsvg_strs *cautions)
{
    const char *range = NULL;
    if (sides[0].files.len > 1 || sides[1].files.len > 1) {
        if (fsvg_picture_needs_order(&job->settings.picture))
            return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                             "several runs have no one order in time; compare one run with one");
        range = job->settings.selection.range;
        job->settings.selection.range = NULL;
    }
    size_t threads = fsvg_thread_count(job->settings.read.jobs);
    loader loaders[] = {
        {{.settings = job->settings}, &sides[FSVG_BEFORE], profiles[FSVG_BEFORE], .range = range},
        {{.settings = job->settings}, &sides[FSVG_AFTER], profiles[FSVG_AFTER], .range = range},
    };
    for (size_t i = 0; i < 2; i++)
        loaders[i].job.settings.read.jobs = (threads + 1) / 2;
    if (threads > 1)
        loaders[1].job.settings.read.progress = (fsvg_progress){0};
    fsvg_run_parallel(threads, 2, run_loader, loaders);
    fsvg_status status = FSVG_OK;
    for (size_t i = 0; i < 2; i++) {
        if (status == FSVG_OK)
            status = hand_over(&loaders[i], job, cautions);
        fsvg_arena_free(&loaders[i].job.arena);
    }
    return status;
}
