#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEFAULT_COLUMNS = 80,
    MOST_LINKS = 40,
    MOST_NAME_ATTEMPTS = 1000,
};

static int write_all(void *context, const char *bytes, size_t count)
{
    const fsvg_outfile *file = context;
    while (count > 0) {
        ssize_t written = write(file->fd, bytes, count);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0) {
            bytes += written;
            count -= (size_t)written;
        }
    }
    return 0;
}

fsvg_str fsvg_folder_of(const char *path)
{
    fsvg_str whole = fsvg_str_of(path);
    return fsvg_str_head(whole, whole.len - fsvg_str_split_last(whole, '/').after.len);
}

/* Unlike realpath, this follows a link whose target does not exist yet. */
static fsvg_status follow_links(fsvg_outfile *file, fsvg_arena *arena)
{
    for (int i = 0; i < MOST_LINKS; i++) {
        char link[PATH_MAX];
        ssize_t len = readlink(file->target, link, sizeof link);
        if (len <= 0)
            break;
        fsvg_str folder = fsvg_folder_of(link[0] == '/' ? "" : file->target), joined;
        FSVG_TRY(fsvg_arena_print(arena, &joined, "%.*s%.*s", FSVG_SPREAD(folder), (int)len, link));
        file->target = joined.ptr;
    }
    return FSVG_OK;
}

static fsvg_status open_temporary(fsvg_outfile *file, fsvg_arena *arena, fsvg_error *err)
{
    FSVG_TRY(follow_links(file, arena));
    fsvg_str folder = fsvg_folder_of(file->target), name;
    for (int attempt = 0; attempt < MOST_NAME_ATTEMPTS; attempt++) {
        FSVG_TRY(fsvg_arena_print(arena, &name, "%.*s.flamesvg-%ld-%d.tmp", FSVG_SPREAD(folder),
                                  (long)getpid(), attempt));
        /* Named before it exists, so that a signal handler can always remove it. */
        file->temporary = name.ptr;
        file->fd = open(name.ptr, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file->fd >= 0)
            return FSVG_OK;
        file->temporary = NULL;
        if (errno != EEXIST)
            break;
    }
    return fsvg_fail_errno(err, "write", file->out.name);
}

/* These name a descriptor that is already open, perhaps on a regular file. */
static bool names_descriptor(fsvg_str path)
{
    return fsvg_str_starts(path, "/dev/std") || fsvg_str_starts(path, "/dev/fd/") ||
           fsvg_str_starts(path, "/proc/self/fd/");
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

fsvg_status fsvg_outfile_open(fsvg_outfile *file, const char *path, fsvg_arena *arena,
                              fsvg_error *err)
{
    bool is_stdout = !path || strcmp(path, "-") == 0;
    *file = (fsvg_outfile){
        .out = fsvg_output_to_sink(arena, is_stdout ? "standard output" : path, write_all, file),
        .fd = STDOUT_FILENO,
        .target = is_stdout ? NULL : path,
    };
    if (is_stdout) {
        describe_terminal(file);
        return FSVG_OK;
    }

    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return fsvg_fail_errno(err, "write", path);
    if (exists && (!S_ISREG(old.st_mode) || names_descriptor(fsvg_str_of(path)))) {
        file->fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        if (file->fd < 0)
            return fsvg_fail_errno(err, "write", path);
        describe_terminal(file);
        return FSVG_OK;
    }
    FSVG_TRY(open_temporary(file, arena, err));
    if (exists)
        fchmod(file->fd, old.st_mode & 0777);
    return FSVG_OK;
}

fsvg_status fsvg_outfile_close(fsvg_outfile *file, fsvg_status status, fsvg_error *err)
{
    if (status == FSVG_OK)
        status = fsvg_output_finish(&file->out, err);
    if (file->target && close(file->fd) != 0 && status == FSVG_OK)
        status = fsvg_fail_errno(err, "write", file->out.name);
    if (!file->target || !file->temporary)
        return status;
    if (status == FSVG_OK && rename(file->temporary, file->target) != 0)
        status = fsvg_fail_errno(err, "write", file->out.name);
    if (status != FSVG_OK)
        unlink(file->temporary);
    file->temporary = NULL;
    return status;
}

fsvg_status fsvg_open_nameless_file(int *fd, fsvg_error *err)
{
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/flamesvg-XXXXXX", folder);
    *fd = mkostemp(path, O_CLOEXEC);
    if (*fd < 0)
        return fsvg_fail_errno(err, "make a temporary file in", folder);
    unlink(path);
    return FSVG_OK;
}
