/* What the fuzz targets share. Paths are relative to the top of the project. */
#ifndef FSVG_TESTS_FUZZ_SUPPORT_H
#define FSVG_TESTS_FUZZ_SUPPORT_H

#include "job/job.h"

#include <stdlib.h>

#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : abort())

/* Has threads, labels and times, so that every option has something to work on. */
#define FUZZ_PROFILE "tests/fixtures/profiles/gecko/two-processes.json"

/* A failure is fine, so long as it comes with a message. */
bool fuzz_succeeded(fsvg_status status, const fsvg_error *err);

/* Takes a line off `*text`, and copies it with a NUL at its end, like an argument. */
fsvg_str fuzz_next_line(fsvg_arena *arena, fsvg_str *text);

fsvg_str fuzz_fixture(fsvg_arena *arena, const char *name);
/* A folder that is removed at exit. */
const char *fuzz_folder(void);
/* Writes a file in or below that folder, and gives its path. */
const char *fuzz_file(fsvg_arena *arena, const char *name, fsvg_str bytes);

fsvg_output fuzz_nowhere(fsvg_arena *arena);
/* Writing is slow, so a `choice` past the last writer writes nothing. */
void fuzz_write_profile(fsvg_job *job, const fsvg_profile *profile, size_t choice);

#endif
