#include "tests/fuzz/support.h"

#include "job/writers.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

bool fuzz_succeeded(fsvg_status status, const fsvg_error *err)
{
    FUZZ_REQUIRE(status == FSVG_OK || *fsvg_explain(status, err));
    return status == FSVG_OK;
}

fsvg_str fuzz_next_line(fsvg_arena *arena, fsvg_str *text)
{
    fsvg_split parts = fsvg_str_split(*text, '\n');
    fsvg_str line;
    FUZZ_REQUIRE(fsvg_arena_copy(arena, parts.before, &line) == FSVG_OK);
    *text = parts.after;
    return line;
}

fsvg_str fuzz_fixture(fsvg_arena *arena, const char *name)
{
    fsvg_str path, bytes;
    FUZZ_REQUIRE(fsvg_arena_print(arena, &path, "tests/fixtures/%s", name) == FSVG_OK);
    FUZZ_REQUIRE(fsvg_read_file(path.ptr, arena, &bytes, &(fsvg_error){{0}}) == FSVG_OK);
    return bytes;
}

static char folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_folder(void)
{
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/flamesvg-fuzz-XXXXXX", parent ? parent : "/tmp");
        FUZZ_REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    return folder;
}

const char *fuzz_file(fsvg_arena *arena, const char *name, fsvg_str bytes)
{
    fsvg_str path;
    FUZZ_REQUIRE(fsvg_arena_print(arena, &path, "%s/%s", fuzz_folder(), name) == FSVG_OK);
    for (size_t i = strlen(folder) + 1; i < path.len; i++) {
        fsvg_str parent;
        if (path.ptr[i] == '/' &&
            fsvg_arena_copy(arena, fsvg_str_head(path, i), &parent) == FSVG_OK)
            mkdir(parent.ptr, 0700);
    }
    remove(path.ptr); /* some file systems flush a file that is overwritten */
    FILE *file = fopen(path.ptr, "wb");
    FUZZ_REQUIRE(file);
    FUZZ_REQUIRE(bytes.len == 0 || fwrite(bytes.ptr, bytes.len, 1, file) == 1);
    FUZZ_REQUIRE(fclose(file) == 0);
    return path.ptr;
}

static int discard(void *context, const char *bytes, size_t count)
{
    (void)context, (void)bytes, (void)count;
    return 0;
}

fsvg_output fuzz_nowhere(fsvg_arena *arena)
{
    return fsvg_output_to_sink(arena, "nothing", discard, NULL);
}

void fuzz_write_profile(fsvg_job *job, const fsvg_profile *profile, size_t choice)
{
    job->writer = fsvg_writers;
    while (job->writer->name && choice-- > 0)
        job->writer++;
    if (!job->writer->name || fsvg_shown_metric(profile)->sum == 0)
        return;
    fsvg_output out = fuzz_nowhere(&job->arena);
    fuzz_succeeded(job->writer->write(job, profile, &out), &job->err);
}
