/* The public function that sets options, from the program's own table. */
#include "api/context.h"

#include "job/options/option.h"

static const fsvg_option_group *const groups[] = {
    &fsvg_output_option_group,    &fsvg_input_option_group,      &fsvg_collapse_option_group,
    &fsvg_selection_option_group, &fsvg_picture_option_group,    &fsvg_compare_option_group,
    &fsvg_size_option_group,      &fsvg_size_input_option_group,
};

static fsvg_status store(fsvg_job *job, const fsvg_option *option, const char *value)
{
    static const char *const truths[] = {"false", "true", NULL};
    int is_given = *value != '\0';
    if (!option->value && is_given)
        FSVG_TRY(fsvg_job_choose(job, truths, value, &is_given));
    if (!is_given) {
        memset((char *)&job->settings + option->offset, 0, option->size);
        return FSVG_OK;
    }
    fsvg_str copy;
    FSVG_TRY(fsvg_arena_copy(&job->arena, fsvg_str_of(value), &copy));
    /* A value that is refused changes nothing. */
    fsvg_settings changed = job->settings;
    FSVG_TRY(fsvg_store(option, option->value ? copy.ptr : NULL, &changed, job));
    job->settings = changed;
    return FSVG_OK;
}

static fsvg_status set_option(fsvg_context *context, const char *name, const char *value)
{
    fsvg_job *job = &context->job;
    if (!name || !value)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE, "an option needs a name and a value");
    for (size_t i = 0; i < FSVG_COUNT(groups); i++) {
        for (size_t k = 0; k < groups[i]->count; k++) {
            const fsvg_option *option = &groups[i]->options[k];
            if (option->is_programs || strcmp(option->name, name) != 0)
                continue;
            context->is_selecting |= groups[i] == &fsvg_selection_option_group;
            fsvg_status status = store(job, option, value);
            if (status == FSVG_OK || status == FSVG_ERR_MEMORY)
                return status;
            return fsvg_fail(&job->err, FSVG_ERR_USAGE, "%s: %s", name,
                             fsvg_explain(status, &job->err));
        }
    }
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "no option is named \"%s\"", name);
}

fsvg_result fsvg_set(fsvg_context *context, const char *option, const char *value)
{
    if (!context)
        return FSVG_OUT_OF_MEMORY;
    return fsvg_context_result(context, set_option(context, option, value));
}
