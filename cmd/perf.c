#include "cmd/perf.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

enum {
    /* Not a round number, so as not to beat in time with the program's own timers. */
    DEFAULT_FREQUENCY = 997,
    DATA_SIZE_AT = 48, /* in the header of perf.data */
};

/* These compile code as they run, and name it only when asked. They keep frame pointers in it, and
 * their stacks are too deep to copy. */
static const struct runtime {
    const char *name;
    const char *options[5];
} runtimes[] = {
    /* V8 also writes a log. `+` sends it to a nameless file, and /dev/null to standard output. */
    {"node",
     {"--perf-basic-prof", "--interpreted-frames-native-stack", "--no-logfile-per-isolate",
      "--logfile=+"}},
    {"java",
     {"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+PreserveFramePointer",
      "-XX:+UnlockDiagnosticVMOptions", "-XX:+DumpPerfMapAtExit"}},
};

/* Each is tried in turn. A larger buffer loses fewer samples, but may be more than the user may
 * lock. Copies of stacks compress very well, but perf may have been built without zstd. */
static const char *const comforts[][4] = {
    {"-m", "8M", "-z"}, {"-m", "1M", "-z"}, {"-z"}, {"-m", "1M"}, {NULL}};

static const struct runtime *find_runtime(const char *command)
{
    fsvg_str name = fsvg_str_split_last(fsvg_str_of(command), '/').after;
    for (size_t i = 0; i < FSVG_COUNT(runtimes); i++) {
        if (fsvg_str_is(name, runtimes[i].name))
            return &runtimes[i];
    }
    return NULL;
}

static fsvg_status add_words(cmd_perf *perf, const char *const *words)
{
    for (; *words; words++)
        FSVG_TRY(FSVG_PUSH(&perf->job->arena, perf->words, *words));
    return FSVG_OK;
}

#define ADD(perf, ...) add_words(perf, (const char *const[]){__VA_ARGS__, NULL})

static bool can_unwind(void)
{
#if defined __x86_64__ && defined FSVG_HAVE_ELF
    return true;
#else
    return false;
#endif
}

/* With no event named, perf samples cycles, or a clock where there are no counters. Build ids are
 * left out: perf would read the whole recording for them, and it is read here at once. */
static fsvg_status add_options(cmd_perf *perf, bool is_dwarf)
{
    fsvg_arena *arena = &perf->job->arena;
    const fsvg_record_options *asked = &perf->job->settings.record;
    fsvg_str path, number;
    FSVG_TRY(fsvg_arena_print(arena, &path, "/proc/%ld/fd/%d", (long)getpid(), perf->file));
    FSVG_TRY(ADD(perf, "perf", "record", "--no-buildid", "--no-buildid-cache", "--no-bpf-event",
                 "-o", path.ptr, "--call-graph", is_dwarf ? "dwarf,32768" : "fp"));
    if (asked->off_cpu) {
        /* Without the `k`, perf would go on without the kernel, and so without samples. */
        FSVG_TRY(ADD(perf, "-e", "context-switches/period=1,name=context-switches/k",
                     "--switch-events"));
    } else {
        FSVG_TRY(fsvg_arena_print(arena, &number, "%zu",
                                  asked->frequency ? asked->frequency : DEFAULT_FREQUENCY));
        FSVG_TRY(ADD(perf, "-F", number.ptr));
    }
    if (asked->pid == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_print(arena, &number, "%zu", asked->pid));
    return ADD(perf, "-p", number.ptr);
}

static fsvg_status empty(int file, fsvg_error *err)
{
    if (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0)
        return fsvg_fail_errno(err, "empty", "a temporary file");
    return FSVG_OK;
}

static fsvg_status run(cmd_perf *perf, cmd_child child, cmd_ending *ending)
{
    FSVG_TRY(FSVG_PUSH(&perf->job->arena, perf->words, NULL));
    perf->words.len--;
    child.words = perf->words.items;
    child.started_file = perf->file;
    FSVG_TRY(empty(perf->file, &perf->job->err)); /* or perf would try to rename it */
    return cmd_run_child(&child, ending, &perf->job->err);
}

static fsvg_status fail_for_permission(fsvg_job *job)
{
    int needed = job->settings.record.off_cpu ? 1 : 2;
    fsvg_str text = {0};
    uint64_t level;
    fsvg_read_file("/proc/sys/kernel/perf_event_paranoid", &job->arena, &text, &job->err);
    if (geteuid() != 0 && fsvg_parse_uint(fsvg_str_trim(text), &level) && level > (uint64_t)needed)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "perf may not record%s; allow it with `sudo sysctl "
                         "kernel.perf_event_paranoid=%d`, or run as root",
                         job->settings.record.off_cpu ? " switches" : "", needed);
    return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                     "perf may not record; %sin a container, allow it with `docker run --cap-add "
                     "PERFMON` or the like",
                     job->settings.record.pid ? "another user's process takes root, and " : "");
}

static bool is_denial(fsvg_str complaint)
{
    return fsvg_str_has(complaint, "perf_event_paranoid") ||
           fsvg_str_has(complaint, "No permission");
}

static fsvg_status explain(fsvg_job *job, fsvg_str complaint)
{
    if (is_denial(complaint))
        return fail_for_permission(job);
    fsvg_output line = fsvg_output_to_memory(&job->arena);
    for (fsvg_str word; fsvg_str_next_word(&complaint, &word);)
        fsvg_put_format(&line, " %.*s", FSVG_SPREAD(word));
    FSVG_TRY(fsvg_output_text(&line, &complaint));
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "perf cannot record here; it says:%.*s",
                     FSVG_SPREAD(complaint));
}

/* A trial run keeps perf's complaints apart from the command's, which shares its standard error. */
typedef struct trial {
    int messages;
    bool has_passed;
    fsvg_str complaint;
    char storage[4096];
} trial;

static fsvg_status try_options(cmd_perf *perf, trial *t)
{
    cmd_ending ending;
    FSVG_TRY(ADD(perf, "true"));
    FSVG_TRY(empty(t->messages, &perf->job->err));
    FSVG_TRY(run(perf, (cmd_child){.messages = t->messages}, &ending));
    perf->words.len--;
    if (ending.was_interrupted)
        return fsvg_fail(&perf->job->err, FSVG_ERR_USAGE, "interrupted before the start");
    t->has_passed = ending.exit_status == 0 && ending.signal == 0;
    ssize_t len = pread(t->messages, t->storage, sizeof t->storage, 0);
    t->complaint = (fsvg_str){t->storage, len > 0 ? (size_t)len : 0};
    return FSVG_OK;
}

static fsvg_status add_comforts(cmd_perf *perf, trial *t)
{
    size_t plain = perf->words.len;
    for (size_t i = 0; i < FSVG_COUNT(comforts); i++) {
        FSVG_TRY(add_words(perf, comforts[i]));
        FSVG_TRY(try_options(perf, t));
        if (t->has_passed)
            break;
        perf->words.len = plain;
        if (is_denial(t->complaint))
            break;
    }
    return FSVG_OK;
}

static fsvg_status settle_options(cmd_perf *perf, trial *t)
{
    FSVG_TRY(add_comforts(perf, t));
    /* For a user who may not see the kernel, an older perf still asks for its part of each stack,
     * which a newer kernel refuses. */
    if (!t->has_passed && is_denial(t->complaint) && !perf->job->settings.record.off_cpu) {
        FSVG_TRY(ADD(perf, "--user-callchains"));
        FSVG_TRY(add_comforts(perf, t));
    }
    return t->has_passed ? FSVG_OK : explain(perf->job, t->complaint);
}

static fsvg_status check_target(fsvg_job *job, const char *command)
{
    size_t pid = job->settings.record.pid;
    if (!cmd_can_run("perf"))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "recording needs Linux's perf, which is not on PATH; install linux-perf "
                         "(Debian), linux-tools-$(uname -r) (Ubuntu) or perf (Fedora, Arch, "
                         "Alpine)");
    if (command && !cmd_can_run(command))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "cannot run %s: no such program%s", command,
                         strchr(command, '/') ? ", or it is not executable" : " on PATH");
    if (!command && (pid > INT_MAX || (kill((pid_t)pid, 0) != 0 && errno == ESRCH)))
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--pid: there is no process %zu", pid);
    if (job->settings.record.call_graph == FSVG_UNWINDING_DWARF && !can_unwind())
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "--call-graph dwarf needs x86-64, and a flamesvg built with libdw");
    return FSVG_OK;
}

fsvg_status cmd_open_perf(cmd_perf *perf, fsvg_job *job, const char *const *command, size_t count)
{
    const struct runtime *runtime = count > 0 ? find_runtime(command[0]) : NULL;
    *perf = (cmd_perf){.job = job, .file = -1, .asks_for_maps = runtime};
    FSVG_TRY(check_target(job, count > 0 ? command[0] : NULL));
    FSVG_TRY(fsvg_open_nameless_file(&perf->file, &job->err));
    fsvg_unwinding method = job->settings.record.call_graph;
    FSVG_TRY(add_options(perf, method ? method == FSVG_UNWINDING_DWARF : can_unwind() && !runtime));

    trial t = {0};
    FSVG_TRY(fsvg_open_nameless_file(&t.messages, &job->err));
    fsvg_status status = settle_options(perf, &t);
    close(t.messages);
    FSVG_TRY(status);

    FSVG_TRY(ADD(perf, "--quiet", "--"));
    for (size_t i = 0; i < count; i++) {
        FSVG_TRY(ADD(perf, command[i]));
        if (i == 0 && runtime)
            FSVG_TRY(add_words(perf, runtime->options));
    }
    if (count > 0 || job->settings.record.seconds == 0)
        return FSVG_OK;
    /* perf starts this once it has attached, which for a large process takes a while. */
    fsvg_str seconds;
    FSVG_TRY(fsvg_arena_print(&job->arena, &seconds, "%f", job->settings.record.seconds));
    return ADD(perf, "sleep", seconds.ptr);
}

void cmd_close_perf(cmd_perf *perf)
{
    if (perf->file >= 0)
        close(perf->file);
}

fsvg_status cmd_run_perf(cmd_perf *perf, cmd_ending *ending)
{
    fsvg_job *job = perf->job;
    const fsvg_record_options *asked = &job->settings.record;
    const char *out = job->settings.out;
    cmd_child child = {.messages = -1,
                       .leaves_output = !out || strcmp(out, "-") == 0,
                       .seconds = asked->pid ? 0 : asked->seconds};
    FSVG_TRY(run(perf, child, ending));
    if (asked->pid) /* they are not that process's */
        ending->exit_status = ending->signal = 0;
    /* perf fills this in last, which tells its own failure from the command's. */
    uint64_t size = 0;
    if (pread(perf->file, &size, sizeof size, DATA_SIZE_AT) == sizeof size && size > 0)
        return FSVG_OK;
    if (ending->was_interrupted)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "interrupted before the start");
    return fsvg_fail(&job->err, FSVG_ERR_IO,
                     "perf did not finish its recording; check that the command starts by itself, "
                     "and that $TMPDIR or /tmp has room");
}
