/* The options that choose and arrange samples and frames. */
#include "job/options/option.h"

/* In the order of the bits of fsvg_fold. */
static const char *const folds[] = {"recursion", "dependencies", "passthrough", NULL};

/* Takes one kind, or several with commas between them. */
static fsvg_status add_folds(fsvg_job *job, void *field, const char *value)
{
    fsvg_split kinds = {.after = fsvg_str_of(value)};
    do {
        kinds = fsvg_str_split(kinds.after, ',');
        size_t i = 0;
        while (folds[i] && !fsvg_str_is(kinds.before, folds[i]))
            i++;
        if (!folds[i])
            return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                             "expected recursion, dependencies or passthrough, found \"%.*s\"",
                             FSVG_EXCERPT(kinds.before));
        *(unsigned *)field |= 1u << i;
    } while (kinds.found);
    return FSVG_OK;
}

static const fsvg_option options[] = {
    {"focus", "REGEX", "keep only the stacks with a matching frame", FSVG_OPTION_TEXTS,
     FSVG_SETTING(selection.focus)},
    {"ignore", "REGEX", "drop the stacks with a matching frame", FSVG_OPTION_TEXTS,
     FSVG_SETTING(selection.ignore)},
    {"hide", "REGEX", "remove matching frames and keep their weight", FSVG_OPTION_TEXTS,
     FSVG_SETTING(selection.hide)},
    {"sandwich", "REGEX", "show all callers and all callees of a function", FSVG_OPTION_TEXT,
     FSVG_SETTING(selection.sandwich)},
    {"base", "NAME", "keep the stacks through this frame, starting at it", FSVG_OPTION_TEXTS,
     FSVG_SETTING(selection.base)},
    {"fold", "KIND", "merge runs of frames into one", FSVG_OPTION_CUSTOM,
     FSVG_SETTING(selection.folds), .choices = folds, .apply = add_folds},
    {"app", "REGEX", "the names, files or packages that are your own code", FSVG_OPTION_TEXT,
     FSVG_SETTING(selection.app)},
    {"where", "KEY=VALUE", "keep the samples with this label; also != and =~REGEX",
     FSVG_OPTION_TEXTS, FSVG_SETTING(selection.where)},
    {"group-by", "KEY", "start stacks with a label's value, such as thread; or none",
     FSVG_OPTION_TEXTS, FSVG_SETTING(selection.group_by)},
    {"range", "FROM..TO", "keep a stretch of time, such as 1.5s..3s", FSVG_OPTION_TEXT,
     FSVG_SETTING(selection.range)},
    {"reverse", NULL, "reverse every stack, so that merging starts at the leaves", FSVG_OPTION_FLAG,
     FSVG_SETTING(selection.reverse), .abbreviates = true},
};

const fsvg_option_group fsvg_selection_option_group = {
    .title = "Selection",
    .options = options,
    .count = FSVG_COUNT(options),
};
