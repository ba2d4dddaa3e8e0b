/* Turns an option's value into its field. */
#include "job/options/option.h"

fsvg_status fsvg_job_choose(fsvg_job *job, const char *const *choices, const char *value,
                            int *index)
{
    fsvg_output known = fsvg_output_to_memory(&job->arena);
    for (int i = 0; choices[i]; i++) {
        const char *choice = choices[i];
        if (!*choice)
            continue;
        if (fsvg_str_is_any_case(fsvg_str_of(value), choice)) {
            *index = i;
            return FSVG_OK;
        }
        fsvg_put_format(&known, "%s%s", fsvg_output_size(&known) ? ", " : "", choice);
    }
    fsvg_str list;
    FSVG_TRY(fsvg_output_text(&known, &list));
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "expected one of %s; found \"%s\"", list.ptr,
                     value);
}

static fsvg_status store_count(const char *value, size_t *field, fsvg_error *err)
{
    uint64_t count;
    if (!fsvg_parse_uint(fsvg_str_of(value), &count) || count == 0 || count > SIZE_MAX / 2)
        return fsvg_fail(err, FSVG_ERR_USAGE, "expected a whole number above 0, found \"%s\"",
                         value);
    *field = (size_t)count;
    return FSVG_OK;
}

static fsvg_status store_number(const char *value, double *field, fsvg_error *err)
{
    if (!fsvg_parse_double(fsvg_str_of(value), field) || *field <= 0)
        return fsvg_fail(err, FSVG_ERR_USAGE, "expected a number above 0, found \"%s\"", value);
    return FSVG_OK;
}

fsvg_status fsvg_store(const fsvg_option *option, const char *value, void *target, fsvg_job *job)
{
    void *field = (char *)target + option->offset;
    switch (option->kind) {
    case FSVG_OPTION_FLAG:
        *(bool *)field = true;
        break;
    case FSVG_OPTION_TEXT:
    case FSVG_OPTION_PATH:
        *(const char **)field = value;
        break;
    case FSVG_OPTION_TEXTS:
        return FSVG_PUSH(&job->arena, *(fsvg_strs *)field, fsvg_str_of(value));
    case FSVG_OPTION_COUNT:
        return store_count(value, field, &job->err);
    case FSVG_OPTION_NUMBER:
        return store_number(value, field, &job->err);
    case FSVG_OPTION_CHOICE:
        return fsvg_job_choose(job, option->choices, value, field);
    case FSVG_OPTION_CUSTOM:
        return option->apply(job, field, value);
    case FSVG_OPTION_IGNORED:
        break;
    }
    return FSVG_OK;
}
