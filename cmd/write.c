/* Writes a command's result to where the user asked. */
#include "base/outfile.h"
#include "cmd/messages.h"
#include "job/writers.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    DEFAULT_COLUMNS = 80
};

/* Static, so that a signal handler can find the temporary files. */
static fsvg_outfile destination;
static const fsvg_job *writing;

static void remove_temporary_and_die(int signal_number)
{
    if (destination.temporary)
        unlink(destination.temporary);
    for (size_t i = 0; i < FSVG_COUNT(writing->side_files); i++) {
        if (writing->side_files[i].temporary)
            unlink(writing->side_files[i].temporary);
    }
    raise(signal_number);
}

static void catch_interruptions(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action = {.sa_handler = remove_temporary_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < FSVG_COUNT(signals); i++) {
        struct sigaction inherited;
        if (sigaction(signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
}

static void describe_terminal(fsvg_outfile *file)
{
    if (!isatty(file->fd))
        return;
    struct winsize size = {0};
    ioctl(file->fd, TIOCGWINSZ, &size);
    file->out.columns = size.ws_col ? size.ws_col : DEFAULT_COLUMNS;
    file->out.color = fsvg_str_of(getenv("NO_COLOR")).len == 0 &&
                      !fsvg_str_is(fsvg_str_of(getenv("TERM")), "dumb");
}

fsvg_status cmd_write(cmd_call *call,
                      fsvg_status (*write)(fsvg_job *job, const void *subject, fsvg_output *out),
                      const void *subject)
{
    fsvg_job *job = &call->job;
    cmd_clear_progress();
    writing = job;
    catch_interruptions();
    FSVG_TRY(fsvg_outfile_open(&destination, job->settings.out, &job->arena, &job->err));
    describe_terminal(&destination);
    fsvg_status status = write(job, subject, &destination.out);
    /* A stylesheet fits one picture only, so no file is replaced until all are written. */
    if (status == FSVG_OK)
        status = fsvg_output_finish(&destination.out, &job->err);
    while (job->side_file_count > 0)
        status = fsvg_outfile_close(&job->side_files[--job->side_file_count], status, &job->err);
    status = fsvg_outfile_close(&destination, status, &job->err);
    call->pipe_closed = destination.out.failure == EPIPE;
    return status;
}

typedef struct profile_to_write {
    const fsvg_writer *writer;
    const fsvg_profile *profile;
} profile_to_write;

static fsvg_status write_profile(fsvg_job *job, const void *subject, fsvg_output *out)
{
    const profile_to_write *what = subject;
    if (what->writer == &fsvg_writer_pprof && out->columns > 0)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "pprof is binary and would garble the terminal; add -o FILE.pb.gz");
    return what->writer->write(job, what->profile, out);
}

fsvg_status cmd_write_profile(cmd_call *call, const fsvg_writer *writer,
                              const fsvg_profile *profile)
{
    cmd_describe_profile(profile);
    return cmd_write(call, write_profile, &(profile_to_write){writer, profile});
}
