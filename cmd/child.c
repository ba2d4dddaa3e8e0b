#include "cmd/child.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

enum {
    POLL_NANOSECONDS = 10000000,
    EXIT_NOT_RUN = 127,
};

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t is_interrupted;

static bool is_program(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

bool cmd_can_run(const char *name)
{
    if (strchr(name, '/'))
        return is_program(name);
    const char *folders = getenv("PATH");
    fsvg_split next = {.after = fsvg_str_of(folders ? folders : "/bin:/usr/bin"), .found = true};
    while (next.found) {
        next = fsvg_str_split(next.after, ':');
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s%s%s", FSVG_SPREAD(next.before),
                 next.before.len > 0 ? "/" : "", name);
        if (is_program(path))
            return true;
    }
    return false;
}

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    is_interrupted = true;
}

static _Noreturn void become(const cmd_child *child)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGINT);
#endif
    /* We ignore these, and that would be inherited. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    signal(SIGHUP, SIG_IGN); /* it would kill perf with its samples unwritten; we stop it instead */
    if (child->messages >= 0) {
        dup2(child->messages, STDOUT_FILENO);
        dup2(child->messages, STDERR_FILENO);
    } else if (child->leaves_output) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    execvp(child->words[0], (char *const *)child->words);
    _exit(EXIT_NOT_RUN);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void await(const cmd_child *child, pid_t pid, cmd_ending *ending)
{
    int status = 0;
    bool was_told = false;
    for (double start = now(); waitpid(pid, &status, WNOHANG) == 0;) {
        struct stat file;
        if (fstat(child->started_file, &file) == 0 && file.st_size == 0)
            start = now();
        ending->ran_out_of_time = child->seconds > 0 && now() - start >= child->seconds;
        if (!was_told && (is_interrupted || ending->ran_out_of_time))
            was_told = kill(pid, SIGINT) == 0;
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    ending->was_interrupted = is_interrupted;
    ending->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

fsvg_status cmd_run_child(const cmd_child *child, cmd_ending *ending, fsvg_error *err)
{
    *ending = (cmd_ending){0};
    struct sigaction action = {.sa_handler = note_interrupt}, before[FSVG_COUNT(stop_signals)];
    for (size_t i = 0; i < FSVG_COUNT(stop_signals); i++) {
        if (sigaction(stop_signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(stop_signals[i], &action, NULL);
    }
    signal(SIGCHLD, SIG_DFL); /* were it ignored, the child would leave no status */
    pid_t pid = fork();
    if (pid == 0)
        become(child);
    fsvg_status status = pid < 0 ? fsvg_fail_errno(err, "start", child->words[0]) : FSVG_OK;
    if (pid > 0)
        await(child, pid, ending);
    for (size_t i = 0; i < FSVG_COUNT(stop_signals); i++)
        sigaction(stop_signals[i], &before[i], NULL);
    return status;
}
