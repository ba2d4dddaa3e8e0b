/* Everything that options can set. job/options/ has the table that fills it. */
#ifndef FSVG_JOB_SETTINGS_H
#define FSVG_JOB_SETTINGS_H

#include "analyze/profile/functions.h"
#include "analyze/profile/selection.h"
#include "history/stream.h"
#include "read/options.h"
#include "render/svg/picture.h"

typedef struct fsvg_compare_options {
    bool normalize; /* scale the earlier side to the later one's total */
    bool strip_hex;
    bool has_gate;
    fsvg_decimal fail_above; /* percent */
    bool has_divider;        /* --vs follows the first `earlier_count` operands */
    size_t earlier_count;
} fsvg_compare_options;

/* The value of --analyze. */
typedef enum fsvg_analysis {
    FSVG_ANALYZE_NOT_GIVEN,
    FSVG_ANALYZE_TEXT,
    FSVG_ANALYZE_JSON,
    FSVG_ANALYZE_HTML,
} fsvg_analysis;

#define FSVG_ANALYSIS_FILE "flamesvg-analyze.html"

typedef struct fsvg_size_options {
    fsvg_analysis analyze;
    bool brotli;
    const char *base_url;
    const char *baseline;
    fsvg_strs budgets, budget_files, external;
} fsvg_size_options;

/* Times stay text until the command runs, so that all its ages count back from one moment. */
typedef struct fsvg_history_options {
    const char *series;
    fsvg_tags tags;
    const char *at, *keep, *since, *until, *baseline_since, *baseline_until;
    fsvg_strs baseline_where; /* each replaces the selection's conditions on its key */
    bool is_dry_run;
} fsvg_history_options;

typedef enum fsvg_unwinding {
    FSVG_UNWINDING_BEST,
    FSVG_UNWINDING_DWARF,
    FSVG_UNWINDING_FRAME_POINTERS,
} fsvg_unwinding;

typedef struct fsvg_record_options {
    size_t pid, frequency, runs;
    double seconds;
    bool off_cpu;
    fsvg_unwinding call_graph;
} fsvg_record_options;

/* The zero value is the default, of the whole and of each field. */
typedef struct fsvg_settings {
    const char *out;    /* a path; NULL is standard output */
    const char *format; /* NULL goes by the extension of `out`, then by the command */
    size_t top;         /* rows in a table; 0 is the format's default */
    fsvg_function_order sort;
    const char *annotate; /* a pattern */
    const char *source;   /* a folder */
    fsvg_read_options read;
    fsvg_selection selection;
    fsvg_picture picture;
    fsvg_compare_options compare;
    fsvg_size_options size;
    fsvg_history_options history;
    fsvg_record_options record;
} fsvg_settings;

#endif
