/* The option table, from which parsing, --help, the man page, the completions and the
 * library's fsvg_set all come. */
#ifndef FSVG_JOB_OPTIONS_OPTION_H
#define FSVG_JOB_OPTIONS_OPTION_H

#include "job/job.h"
#include "job/options/part.h"

/* What an option stores, and the C type of its field. */
typedef enum fsvg_option_kind {
    FSVG_OPTION_FLAG,    /* bool */
    FSVG_OPTION_TEXT,    /* const char *; the last one wins */
    FSVG_OPTION_PATH,    /* the same, completed as a file name */
    FSVG_OPTION_TEXTS,   /* fsvg_strs, each ending in a NUL; repeatable */
    FSVG_OPTION_COUNT,   /* size_t, above 0 */
    FSVG_OPTION_NUMBER,  /* double, above 0 */
    FSVG_OPTION_CHOICE,  /* an int or enum: the index in `choices` */
    FSVG_OPTION_CUSTOM,  /* whatever `apply` does */
    FSVG_OPTION_IGNORED, /* accepted for the sake of existing scripts */
} fsvg_option_kind;

typedef struct fsvg_option {
    const char *name;  /* without its dashes */
    const char *value; /* its placeholder in help, such as "FILE"; NULL when it takes none */
    const char *help;  /* one short line, lower case, no full stop */
    fsvg_option_kind kind;
    size_t offset, size; /* of its field in the group's target */
    /* Ends in NULL. An empty string holds an index that cannot be chosen, such as a default. With
     * any kind but FSVG_OPTION_CHOICE these are only offered in help and completions. */
    const char *const *choices;
    /* `field` is the target plus `offset`. */
    fsvg_status (*apply)(fsvg_job *job, void *field, const char *value);
    fsvg_output_part acts_on; /* 0 if it matters to every output */
    char letter;              /* a short form, or 0 */
    bool abbreviates;         /* one of flamegraph.pl's own, which it lets users shorten */
    bool is_programs;         /* names where output goes, which the library's caller decides */
} fsvg_option;

typedef struct fsvg_option_group {
    const char *title;
    const fsvg_option *options;
    size_t count;
} fsvg_option_group;

#define FSVG_SETTING(field)                                                                        \
    .offset = offsetof(fsvg_settings, field), .size = sizeof(((fsvg_settings *)0)->field)

/* Finds `value`, in any letter case, in a list that ends in NULL. A failure lists the choices. */
fsvg_status fsvg_job_choose(fsvg_job *job, const char *const *choices, const char *value,
                            int *index);

/* Checks an option's value, NULL for a flag, and stores it in `target`. A failure's message leaves
 * it to the caller to name the option. */
fsvg_status fsvg_store(const fsvg_option *option, const char *value, void *target, fsvg_job *job);

/* The groups that commands share, each in its own file in this folder. */
extern const fsvg_option_group fsvg_output_option_group, fsvg_input_option_group,
    fsvg_collapse_option_group, fsvg_picture_option_group, fsvg_selection_option_group,
    fsvg_compare_option_group, fsvg_runs_option_group, fsvg_size_option_group,
    fsvg_size_input_option_group, fsvg_history_add_option_group, fsvg_history_query_option_group,
    fsvg_history_list_option_group, fsvg_history_prune_option_group, fsvg_record_option_group;

#endif
