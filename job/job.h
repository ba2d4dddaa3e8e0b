/* The private API: one run's settings, and the steps that join the layers. */
#ifndef FSVG_JOB_JOB_H
#define FSVG_JOB_JOB_H

#include "analyze/profile/selection.h"
#include "base/outfile.h"
#include "read/options.h"
#include "render/svg/picture.h"

/* The zero value is the default. */
typedef struct fsvg_settings {
    const char *out;    /* a path; NULL is standard output */
    const char *format; /* NULL goes by the extension of `out`, then by the command */
    size_t top;         /* rows in a table; 0 is the format's default */
    fsvg_read_options read;
    fsvg_selection selection;
    fsvg_picture picture;
} fsvg_settings;

typedef struct fsvg_job {
    fsvg_settings settings;
    fsvg_arena arena; /* lasts the whole run */
    fsvg_warnings warnings;
    fsvg_error err;
    const struct fsvg_comparison *comparison; /* how a diff is scaled and gated; may be NULL */
    /* What a writer wrote besides its output: the files of --css and --cp. They are left open, to
     * be kept or discarded with the output by whoever closes that. */
    fsvg_outfile side_files[2];
    size_t side_file_count;
} fsvg_job;

/* A way to write a profile, or a comparison of two. */
typedef struct fsvg_writer {
    const char *name; /* for --format */
    fsvg_status (*write)(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out);
    bool uses_order; /* shows the order of samples if it is there */
} fsvg_writer;

/* The writers' names. Ends in NULL. */
extern const char *const fsvg_output_formats[];

/* Finds `value`, in any letter case, in a list that ends in NULL. A failure lists the choices. */
fsvg_status fsvg_job_choose(fsvg_job *job, const char *const *choices, const char *value,
                            int *index);

/* The name of the format that the settings ask for, or `fallback`. */
const char *fsvg_job_format(const fsvg_job *job, const char *fallback);
/* Finds that format's writer, and tells the readers what it and the selection need. Call it before
 * loading. */
fsvg_status fsvg_job_prepare(fsvg_job *job, const fsvg_writer **writer);

/* Reads and merges the files; none means standard input. Release `profile` whatever the outcome. */
fsvg_status fsvg_job_load(fsvg_job *job, const char *const *paths, size_t count,
                          fsvg_profile *profile);
/* The steps of that. `profile` may be zeroed, and is unchanged if the file cannot be read. */
fsvg_status fsvg_job_add_file(fsvg_job *job, const char *path, fsvg_profile *profile);
/* Merges `further` into `profile`, or moves it there. Release it whatever the outcome. */
fsvg_status fsvg_job_absorb(fsvg_job *job, fsvg_profile *profile, fsvg_profile *further);

#endif
