/* Files are compared by device and inode, so links and other spellings of a path change nothing.
 * A folder stands for all the files in it, since its reader follows references to any of them;
 * only an earlier output may be replaced there. */
#include "job/overwrite.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* What readers look for by themselves, wherever it lies, and what is too dear to lose by a slip. */
static const struct {
    const char *start, *ending, *description;
} never_replaced[] = {
    {"SQLite format 3", "", "a database"},
    {"\177ELF", "", "a program or its symbols"},
    {"", ".map", "a map of sources or symbols"},
    {"", ".js", "a script"},
    {"", ".mjs", "a script"},
    {"", ".cjs", "a script"},
    {"", ".syms.json", "a profile's symbols"},
};

fsvg_status fsvg_job_protect(fsvg_job *job, const char *path, bool is_named)
{
    fsvg_str copy;
    if (!path)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_copy(&job->arena, fsvg_str_of(path), &copy));
    return FSVG_PUSH(&job->arena, job->inputs, ((fsvg_job_input){copy.ptr, is_named}));
}

static bool is_standard_stream(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

static bool find_file(const char *path, int stream, struct stat *file)
{
    return (is_standard_stream(path) ? fstat(stream, file) : stat(path, file)) == 0;
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_inside(const char *path, const char *folder)
{
    char real[PATH_MAX], real_folder[PATH_MAX];
    fsvg_str rest = fsvg_str_of(realpath(path, real));
    return realpath(folder, real_folder) && fsvg_str_drop_prefix(&rest, real_folder) &&
           fsvg_str_starts(rest, "/");
}

static fsvg_str read_start(const char *path, char *storage, size_t room)
{
    int fd = is_standard_stream(path) ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    ssize_t len = fd < 0 ? 0 : read(fd, storage, room);
    if (fd >= 0)
        close(fd);
    return (fsvg_str){storage, len > 0 ? (size_t)len : 0};
}

fsvg_status fsvg_job_check_overwrite(fsvg_job *job, const char *option, const char *path,
                                     const char *mark)
{
    struct stat output, input;
    if (!find_file(path, STDOUT_FILENO, &output) || !S_ISREG(output.st_mode) || output.st_size == 0)
        return FSVG_OK;
    char storage[4096];
    fsvg_str start = read_start(path, storage, sizeof storage);
    bool is_stream = is_standard_stream(path);
    bool may_replace = is_stream || (mark && fsvg_str_has(start, mark));

    for (size_t i = 0; i < job->inputs.len; i++) {
        const fsvg_job_input *read = &job->inputs.items[i];
        if ((may_replace && !read->is_named) || !find_file(read->path, STDIN_FILENO, &input))
            continue;
        if (is_same_file(&input, &output))
            return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                             "%s would overwrite %s, which this command reads; write to another "
                             "file",
                             is_stream ? "standard output" : option, is_stream ? read->path : path);
        if (!may_replace && S_ISDIR(input.st_mode) && is_inside(path, read->path))
            return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                             "%s would overwrite %s, which this command reads as part of %s; "
                             "write to another file",
                             option, path, read->path);
    }
    for (size_t i = 0; i < FSVG_COUNT(never_replaced) && !may_replace; i++) {
        if (fsvg_str_starts(start, never_replaced[i].start) &&
            fsvg_str_ends(fsvg_str_of(path), never_replaced[i].ending))
            return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                             "%s would overwrite %s, which is %s; write to another file", option,
                             path, never_replaced[i].description);
    }
    return FSVG_OK;
}
