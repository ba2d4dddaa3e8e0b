#include "cmd/process.h"

#include "cmd/messages.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const fsvg_job *running;

static void remove_temporaries_and_die(int signal_number)
{
    for (size_t i = 0; i < FSVG_COUNT(running->files); i++) {
        if (running->files[i].temporary)
            unlink(running->files[i].temporary);
    }
    raise(signal_number);
}

static void before_writing(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_handler = remove_temporaries_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < FSVG_COUNT(signals); i++) {
        struct sigaction inherited;
        if (sigaction(signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    cmd_clear_progress();
}

/* A closed stream's number would go to the next file opened, and a warning would land in it. Each
 * is opened the wrong way round, so that using it still fails. */
static void reserve_standard_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

void cmd_prepare_process(fsvg_job *job)
{
    reserve_standard_streams();
    /* Both then show as a failed write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    running = job;
    job->before_writing = before_writing;
}
