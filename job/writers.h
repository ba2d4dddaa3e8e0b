/* The formats that a job can write: one table, which choosing, help and the tests all walk. */
#ifndef FSVG_JOB_WRITERS_H
#define FSVG_JOB_WRITERS_H

#include "job/job.h"

struct fsvg_size_report;

/* How much of a profile an output lists by line, unless --top says otherwise. */
typedef struct fsvg_listing_limits {
    size_t matching, hottest; /* functions, under --annotate and under --source alone */
    uint32_t context;         /* lines of source around one that has weight */
} fsvg_listing_limits;

typedef struct fsvg_writer {
    const char *name;          /* for --format */
    const char *extensions[6]; /* that choose it */
    const char *mark;          /* near the start of its size reports, to know one again */

    fsvg_status (*write)(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out);
    /* NULL if the format cannot hold a size report. */
    fsvg_status (*write_sizes)(fsvg_job *job, const struct fsvg_size_report *report,
                               fsvg_output *out);

    unsigned parts, size_parts; /* of fsvg_output_part, for a profile and for sizes */
    fsvg_listing_limits listing;
    bool uses_lines;    /* keeps them, without being asked */
    bool uses_order;    /* shows the order of samples if it is there */
    bool shows_labels;  /* so a history must read them all */
    bool has_tabs;      /* room for a history's charts */
    bool is_binary;     /* not for a terminal */
    bool is_difffolded; /* a comparison goes on to tools that expect what difffolded.pl gives */
} fsvg_writer;

/* Both are in one order, and end in NULL. */
extern const fsvg_writer fsvg_writers[];
extern const char *const fsvg_output_formats[];

/* The writer that a file's name asks for, or NULL. */
const fsvg_writer *fsvg_writer_of_path(const char *path);

/* Sets `job->writer` by --format, by the extension of --out, or else to `fallback`, and tells the
 * readers what it and the selection need. It refuses an option that the output would ignore. Call
 * it before loading. */
fsvg_status fsvg_job_prepare(fsvg_job *job, const char *fallback);

/* The same for a size report, which is text by default. */
fsvg_status fsvg_job_prepare_sizes(fsvg_job *job);

#endif
