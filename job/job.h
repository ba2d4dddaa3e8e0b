/* One run of a command, for the program and the library alike. Options fill its settings; then the
 * command's sequence loads, selects, judges and writes; then fsvg_job_finish keeps or discards what
 * was written. Nothing here prints: what there is to say goes to the callbacks below. */
#ifndef FSVG_JOB_JOB_H
#define FSVG_JOB_JOB_H

#include "base/outfile.h"
#include "job/settings.h"

/* A file or folder that the job reads, and that no output may therefore replace. */
typedef struct fsvg_job_input {
    const char *path; /* "-" is standard input */
    bool is_named;    /* by the user; otherwise it may be an earlier output, found by chance */
} fsvg_job_input;

typedef struct fsvg_job {
    fsvg_settings settings;
    /* The options on a command line. The library leaves it empty, as one context serves many
     * formats. */
    FSVG_VEC(const struct fsvg_option *) given;
    size_t operands_given; /* so far, while options are being read */
    fsvg_arena arena;      /* lasts the whole run */
    fsvg_error err;
    fsvg_warnings warnings;
    fsvg_warnings details; /* what --verbose adds */

    fsvg_output *sink;            /* takes the result in place of `settings.out`; may be NULL */
    void (*before_writing)(void); /* may be NULL */

    const struct fsvg_writer *writer;          /* set by fsvg_job_prepare */
    struct fsvg_comparison *comparison;        /* set by fsvg_job_compare */
    const struct fsvg_commit_changes *changes; /* that a history query found; may be NULL */
    FSVG_VEC(fsvg_job_input) inputs;
    /* The output, then the files of --css and --cp. All stay open until fsvg_job_finish. */
    fsvg_outfile files[3];
    size_t file_count;

    bool gate_failed;
    fsvg_strs gate_messages; /* to show once the output is in place, whatever --quiet says */
} fsvg_job;

/* A command's sequence. Call fsvg_job_finish with what it returns. */
typedef fsvg_status fsvg_command(fsvg_job *job, const char *const *operands, size_t count);

#endif
