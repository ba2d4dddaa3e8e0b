/* Each run is read as soon as it ends, while the files that name its code are still those that ran.
 * Nothing is written until all are, so a failure leaves an earlier folder of runs as it was. */
#include "cmd/record.h"

#include "cmd/command.h"
#include "cmd/perf.h"
#include "job/load.h"
#include "job/output.h"
#include "job/overwrite.h"
#include "job/refusals.h"
#include "job/show.h"
#include "job/writers.h"
#include "model/merge.h"
#include "read/profile/perf/events.h"
#include "render/export/pprof.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_PICTURE "flamegraph.svg"
#define RESCUED_SUFFIX ".pb.gz"
#define RUN_PREFIX "run-"

typedef struct recorder {
    fsvg_job *job;
    cmd_perf perf;
    const char *name;   /* of the command, without its folder */
    const char *folder; /* that takes a file for each run; NULL merges them */
    fsvg_strs old_runs; /* the paths of those that it holds */
    FSVG_VEC(fsvg_profile) profiles;
    cmd_ending ending; /* of the last run */
    time_t started_at;
} recorder;

static fsvg_status check_usage(fsvg_job *job, size_t count)
{
    const fsvg_record_options *asked = &job->settings.record;
    if ((count > 0) == (asked->pid > 0))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "give either a command, as in `flamesvg record -- ./app`, or --pid");
    if (asked->pid > 0 && asked->runs > 1 && asked->seconds == 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--runs with --pid needs a --duration");
    if (job->settings.picture.negate)
        return fsvg_job_refuse_negate(job);
    if (asked->off_cpu && asked->frequency > 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "--frequency has no effect with --off-cpu, which times every wait");
    return FSVG_OK;
}

static bool is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static bool names_folder(const fsvg_settings *settings)
{
    const char *out = settings->out;
    if (!out || strcmp(out, "-") == 0)
        return false;
    if (access(out, F_OK) == 0)
        return is_folder(out);
    return fsvg_str_ends(fsvg_str_of(out), "/") ||
           (settings->record.runs > 0 && !fsvg_writer_of_path(out));
}

/* Only a name that this very command could write: run-1.txt is somebody's log. */
static bool is_run(const recorder *r, fsvg_str name)
{
    return fsvg_str_drop_prefix(&name, RUN_PREFIX) &&
           fsvg_str_drop_suffix(&name, r->job->writer->extensions[0]) && name.len >= 2 &&
           fsvg_parse_uint(name, &(uint64_t){0});
}

static fsvg_status note_entry(recorder *r, const char *name)
{
    fsvg_job *job = r->job;
    fsvg_str path;
    FSVG_TRY(fsvg_arena_print(&job->arena, &path, "%s/%s", r->folder, name));
    if (name[0] == '.' || is_folder(path.ptr))
        return FSVG_OK;
    if (!is_run(r, fsvg_str_of(name)))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "%s holds %s, which diff would take for a run; name a new folder",
                         r->folder, name);
    FSVG_TRY(fsvg_job_check_overwrite(job, "--out", path.ptr, NULL));
    return FSVG_PUSH(&job->arena, r->old_runs, path);
}

static fsvg_status list_old_runs(recorder *r)
{
    DIR *folder = opendir(r->folder);
    if (!folder)
        return errno == ENOENT ? FSVG_OK : fsvg_fail_errno(&r->job->err, "read", r->folder);
    fsvg_status status = FSVG_OK;
    for (const struct dirent *entry; status == FSVG_OK && (entry = readdir(folder));)
        status = note_entry(r, entry->d_name);
    closedir(folder);
    return status;
}

/* Before the recording, which a failure afterwards would lose. */
static fsvg_status check_destination(recorder *r)
{
    fsvg_job *job = r->job;
    fsvg_str out = fsvg_str_of(job->settings.out), parent;
    if (out.len == 0 || fsvg_str_is(out, "-")) {
        if (job->writer->is_binary && isatty(STDOUT_FILENO))
            return fsvg_fail(&job->err, FSVG_ERR_USAGE, "%s is binary; add -o FILE%s",
                             job->writer->name, job->writer->extensions[0]);
        return fsvg_job_check_outputs(job);
    }
    while (out.len > 1 && fsvg_str_ends(out, "/"))
        out.len--;
    FSVG_TRY(fsvg_arena_copy(&job->arena, out, &out));
    FSVG_TRY(fsvg_arena_print(&job->arena, &parent, "%.*s.", FSVG_SPREAD(fsvg_folder_of(out.ptr))));
    if (access(out.ptr, W_OK) != 0 && (errno != ENOENT || access(parent.ptr, W_OK) != 0))
        return fsvg_fail_errno(&job->err, "write", out.ptr);
    r->folder = r->folder ? out.ptr : NULL;
    return r->folder ? list_old_runs(r) : fsvg_job_check_outputs(job);
}

static fsvg_status prepare(recorder *r, const char *const *command, size_t count)
{
    fsvg_job *job = r->job;
    fsvg_settings *settings = &job->settings;
    FSVG_TRY(check_usage(job, count));
    r->folder = names_folder(settings) ? settings->out : NULL;
    FSVG_TRY(fsvg_job_prepare(job, r->folder ? "pprof" : "svg"));
    if (!settings->out && strcmp(job->writer->name, "svg") == 0)
        settings->out = DEFAULT_PICTURE;
    if (settings->record.off_cpu && !settings->read.metric)
        settings->read.metric = FSVG_METRIC_OFF_CPU;
    FSVG_TRY(fsvg_job_protect(job, "-", false));
    for (size_t i = 0; i < count; i++) { /* any of them may be a file that the command reads */
        if (!is_folder(command[i]))
            FSVG_TRY(fsvg_job_protect(job, command[i], false));
    }
    FSVG_TRY(check_destination(r));

    fsvg_str name = fsvg_str_split_last(fsvg_str_of(count > 0 ? command[0] : ""), '/').after;
    if (count == 0)
        FSVG_TRY(fsvg_arena_print(&job->arena, &name, "process %zu", settings->record.pid));
    r->name = name.ptr;
    return FSVG_OK;
}

/* Whatever follows from our own request to stop is no failure. */
static bool has_failed(const cmd_ending *ending)
{
    return !ending->was_interrupted && !ending->ran_out_of_time &&
           (ending->exit_status != 0 || ending->signal != 0);
}

static fsvg_status report_failure(recorder *r, const char *consequence)
{
    const cmd_ending *ending = &r->ending;
    if (ending->signal != 0)
        return fsvg_fail(&r->job->err, FSVG_ERR_IO, "%s was ended by signal %d (%s); %s", r->name,
                         ending->signal, strsignal(ending->signal), consequence);
    return fsvg_fail(&r->job->err, FSVG_ERR_IO, "%s exited with status %d; %s", r->name,
                     ending->exit_status, consequence);
}

static void remove_maps(const recorder *r, const fsvg_profile *profile)
{
    for (uint32_t labels = 0; labels < profile->label_sets.texts.len; labels++) {
        uint32_t pid = fsvg_profile_label_value(profile, labels, FSVG_STR(FSVG_LABEL_PROCESS));
        if (pid == FSVG_NONE)
            continue;
        char path[sizeof "/tmp/perf--2147483648.map"];
        struct stat file;
        snprintf(path, sizeof path, "/tmp/perf-%.*s.map",
                 FSVG_SPREAD(fsvg_frames_string(&profile->frames, pid)));
        if (lstat(path, &file) == 0 && file.st_mtime >= r->started_at)
            unlink(path);
    }
}

static fsvg_status read_run(recorder *r, fsvg_profile *profile)
{
    fsvg_job *job = r->job;
    fsvg_input *in;
    FSVG_TRY(fsvg_input_from_descriptor(r->name, r->perf.file, &in, &job->err));
    fsvg_status status = fsvg_job_add_input(job, in, profile);
    fsvg_input_close(in);
    if (r->perf.asks_for_maps)
        remove_maps(r, profile);
    if (status != FSVG_ERR_EMPTY)
        return status;
    if (has_failed(&r->ending))
        return report_failure(r, "nothing was sampled");
    return fsvg_fail(&job->err, status, "%s %s", r->name,
                     job->settings.record.off_cpu
                         ? "never waited"
                         : "ran too briefly to be sampled; give it more work or a higher "
                           "--frequency, or see where it waits with --off-cpu");
}

static fsvg_status record_apart(recorder *r)
{
    fsvg_job *job = r->job;
    FSVG_TRY(cmd_run_perf(&r->perf, &r->ending));
    FSVG_TRY(FSVG_PUSH(&job->arena, r->profiles, (fsvg_profile){0}));
    fsvg_profile *profile = &r->profiles.items[r->profiles.len - 1];
    fsvg_status status = read_run(r, profile);
    /* Part of a run would pass for a faster one. */
    if (r->ending.was_interrupted) {
        fsvg_profile_release(&r->profiles.items[--r->profiles.len]);
        return r->profiles.len > 0 ? FSVG_OK
                                   : fsvg_fail(&job->err, FSVG_ERR_USAGE,
                                               "interrupted in the first run; none was written");
    }
    if (has_failed(&r->ending))
        return report_failure(r, "no run was written");
    FSVG_TRY(status);
    if (profile->is_partial)
        return fsvg_fail(&job->err, FSVG_ERR_IO,
                         "perf lost too many samples to compare runs; lower the --frequency");
    return fsvg_select(profile, &job->settings.selection, &job->warnings, &job->err);
}

static fsvg_status write_runs(recorder *r)
{
    fsvg_job *job = r->job;
    if (mkdir(r->folder, 0777) != 0 && errno != EEXIST)
        return fsvg_fail_errno(&job->err, "make the folder", r->folder);
    for (size_t i = 0; i < r->old_runs.len; i++) {
        if (unlink(r->old_runs.items[i].ptr) != 0 && errno != ENOENT)
            return fsvg_fail_errno(&job->err, "replace", r->old_runs.items[i].ptr);
    }
    for (size_t i = 0; i < r->profiles.len; i++) {
        fsvg_str path;
        FSVG_TRY(fsvg_arena_print(&job->arena, &path, "%s/" RUN_PREFIX "%02zu%s", r->folder, i + 1,
                                  job->writer->extensions[0]));
        job->settings.out = path.ptr;
        FSVG_TRY(fsvg_job_finish(job, fsvg_job_write_profile(job, &r->profiles.items[i])));
    }
    if (job->warnings.receive)
        cmd_say("wrote %zu run%s to %s", r->profiles.len, r->profiles.len == 1 ? "" : "s",
                r->folder);
    return FSVG_OK;
}

static fsvg_status record_folder(recorder *r, size_t runs)
{
    for (size_t i = 0; i < runs && !r->ending.was_interrupted; i++)
        FSVG_TRY(record_apart(r));
    return write_runs(r);
}

/* A long recording must outlive a filter that was wrong, or a disk that was full. */
static void rescue(fsvg_job *job, const fsvg_profile *whole)
{
    char path[] = "flamesvg-XXXXXX" RESCUED_SUFFIX;
    int fd = mkstemps(path, sizeof RESCUED_SUFFIX - 1);
    if (fd < 0)
        return;
    close(fd);
    fsvg_outfile file;
    fsvg_error ignored; /* the first failure is the one to report */
    fsvg_status status = fsvg_outfile_open(&file, path, &job->arena, &ignored);
    if (status == FSVG_OK)
        status =
            fsvg_outfile_close(&file, fsvg_write_pprof(whole, &job->arena, &file.out), &ignored);
    if (status == FSVG_OK)
        cmd_say("the whole recording is kept in %s, which flamesvg reads", path);
    else
        unlink(path);
}

static fsvg_status show(fsvg_job *job, fsvg_profile *profile)
{
    fsvg_profile whole; /* selecting changes the profile */
    fsvg_status status = fsvg_profile_copy(&whole, profile);
    if (status == FSVG_OK) {
        status = fsvg_job_finish(job, fsvg_job_show(job, profile));
        if (status != FSVG_OK && !fsvg_job_has_closed_pipe(job))
            rescue(job, &whole);
    }
    fsvg_profile_release(&whole);
    return status;
}

static fsvg_status record_merged(recorder *r, size_t runs)
{
    fsvg_job *job = r->job;
    FSVG_TRY(FSVG_PUSH(&job->arena, r->profiles, (fsvg_profile){0}));
    fsvg_profile *profile = r->profiles.items;
    for (size_t i = 0; i < runs && !r->ending.was_interrupted && !has_failed(&r->ending); i++) {
        FSVG_TRY(cmd_run_perf(&r->perf, &r->ending));
        fsvg_status status = read_run(r, profile);
        if (status != FSVG_ERR_EMPTY || i == 0)
            FSVG_TRY(status);
    }
    FSVG_TRY(show(job, profile));
    const char *out = job->settings.out;
    if (job->warnings.receive && out && strcmp(out, "-") != 0)
        cmd_say("wrote %s", out);
    return has_failed(&r->ending) ? report_failure(r, "the profile shows it up to there") : FSVG_OK;
}

fsvg_status cmd_run_record(fsvg_job *job, const char *const *command, size_t count)
{
    recorder r = {.job = job, .started_at = time(NULL)};
    FSVG_TRY(prepare(&r, command, count));
    size_t runs = FSVG_MAX(job->settings.record.runs, 1);
    fsvg_status status = cmd_open_perf(&r.perf, job, command, count);
    if (status == FSVG_OK)
        status = r.folder ? record_folder(&r, runs) : record_merged(&r, runs);
    cmd_close_perf(&r.perf);
    for (size_t i = 0; i < r.profiles.len; i++)
        fsvg_profile_release(&r.profiles.items[i]);
    return status;
}
