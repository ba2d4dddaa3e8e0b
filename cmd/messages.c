#include "cmd/messages.h"

#include "model/quantity.h"
#include "render/escape.h"

#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    FIRST_PROGRESS_MS = 1000,
    PROGRESS_INTERVAL_MS = 100,
};

/* Files may be read on several threads at once. */
static _Atomic int64_t next_progress_ms;
static atomic_bool is_progress_shown;

static int write_stderr(void *context, const char *bytes, size_t count)
{
    (void)context;
    fwrite(bytes, 1, count, stderr);
    return 0;
}

/* Needs no memory, so that running out of it can be reported. */
static void print_line(const char *prefix, const char *text, const char *ending)
{
    char storage[4 * FSVG_MESSAGE_SIZE];
    fsvg_output out = fsvg_output_to_sink(NULL, "standard error", write_stderr, NULL);
    out.pending = (fsvg_buffer){storage, 0, sizeof storage};
    fsvg_put(&out, prefix);
    fsvg_put_terminal(&out, fsvg_str_head(fsvg_str_of(text), FSVG_MESSAGE_SIZE));
    fsvg_put(&out, ending);
    fsvg_error ignored;
    fsvg_output_finish(&out, &ignored);
}

void cmd_clear_progress(void)
{
    if (atomic_exchange(&is_progress_shown, false))
        fputs("\r\033[K", stderr);
}

void cmd_say(const char *format, ...)
{
    char message[FSVG_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    cmd_clear_progress();
    print_line("flamesvg: ", message, "\n");
}

static void print_warning(void *context, const char *message)
{
    (void)context;
    cmd_clear_progress();
    print_line("flamesvg: warning: ", message, "\n");
}

static void print_detail(void *context, const char *message)
{
    (void)context;
    cmd_say("%s", message);
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void show_progress(void *context, const char *name, uint64_t done, uint64_t total)
{
    (void)context;
    int64_t now = now_ms();
    if (now < next_progress_ms)
        return;
    next_progress_ms = now + PROGRESS_INTERVAL_MS;
    fsvg_short_text amount =
        total > 0 ? fsvg_percent_text((int64_t)done, (int64_t)total, 0)
                  : fsvg_quantity_text((fsvg_decimal){(int64_t)done, 0}, FSVG_UNIT_BYTES);
    char line[FSVG_MESSAGE_SIZE];
    fsvg_str file = fsvg_str_split_last(fsvg_str_of(name), '/').after;
    snprintf(line, sizeof line, "reading %.*s: %s%s", FSVG_EXCERPT(file), amount.text,
             total > 0 ? "%" : "");
    is_progress_shown = true;
    print_line("\r", line, "\033[K");
}

void cmd_connect_messages(fsvg_job *job, const cmd_general *general)
{
    if (general->quiet)
        return;
    job->details.receive = general->verbose ? print_detail : NULL;
    job->warnings.receive = print_warning;
    if (isatty(STDERR_FILENO)) {
        next_progress_ms = now_ms() + FIRST_PROGRESS_MS;
        job->settings.read.progress.advance = show_progress;
    }
}
