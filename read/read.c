#include "read/read.h"

#include "read/addresses.h"
#include "read/formats.h"
#include "read/profile/scripts.h"

#include <inttypes.h>

static fsvg_status check_depth(fsvg_reader *reader)
{
    const fsvg_ids *parent = &reader->profile->stacks.parent;
    if (reader->checks_depth || parent->len <= FSVG_MAX_DEPTH + 1)
        return FSVG_OK;
    uint32_t *depth;
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, depth, parent->len));
    for (size_t stack = 1; stack < parent->len; stack++) {
        depth[stack] = depth[parent->items[stack]] + 1;
        if (depth[stack] > FSVG_MAX_DEPTH)
            return fsvg_too_deep(reader);
    }
    return FSVG_OK;
}

static void warn_of_strays(const fsvg_reader *reader)
{
    const fsvg_strays *strays = &reader->strays;
    const char *name = fsvg_input_name(reader->in);
    if (strays->count == 1)
        fsvg_warn(reader->warnings, "%s:%" PRIu64 ": skipped 1 line: %s", name, strays->first_line,
                  strays->first);
    else if (strays->count > 1)
        fsvg_warn(reader->warnings, "%s:%" PRIu64 ": skipped %" PRIu64 " lines; at the first, %s",
                  name, strays->first_line, strays->count, strays->first);
}

/* A cut leaves the last line in pieces. */
static bool lost_lines(const fsvg_reader *reader)
{
    enum {
        LINES_FOR_A_STRAY = 10
    };
    const fsvg_strays *strays = &reader->strays;
    uint64_t lines = fsvg_input_line(reader->in);
    return strays->count > 0 &&
           (strays->last_line == lines || strays->count > lines / LINES_FOR_A_STRAY);
}

static bool has_weight(const fsvg_profile *profile)
{
    for (size_t i = 0; i < profile->metrics.len; i++) {
        if (profile->metrics.items[i].sum > 0)
            return true;
    }
    return false;
}

/* Where a format counts its samples beside their weight, that gives the period. */
static void settle_periods(fsvg_profile *profile)
{
    uint32_t found = fsvg_profile_find_metric(profile, FSVG_STR(FSVG_METRIC_SAMPLES));
    const fsvg_metric *counts = found == FSVG_NONE ? NULL : &profile->metrics.items[found];
    for (size_t i = 0; counts && counts->meaning.period == 1 && i < profile->metrics.len; i++) {
        fsvg_metric *metric = &profile->metrics.items[i];
        if (metric->meaning.method == FSVG_METHOD_SAMPLED && metric->meaning.period == 0 &&
            metric->meaning.resource == counts->meaning.resource)
            fsvg_metric_count_samples(metric, fsvg_metric_total(counts));
    }
}

static fsvg_status settle_metric(fsvg_reader *reader)
{
    fsvg_profile *profile = reader->profile;
    const char *name = fsvg_input_name(reader->in);
    if (!has_weight(profile) && reader->strays.count > 0)
        return fsvg_fail(reader->err, FSVG_ERR_SYNTAX,
                         "%s:%" PRIu64 ": read as %s, it has no stacks: %s", name,
                         reader->strays.first_line, profile->format, reader->strays.first);
    if (!has_weight(profile))
        return fsvg_fail(reader->err, FSVG_ERR_EMPTY,
                         "%s is an empty profile: read as %s, it has no stack with a count above 0",
                         name, profile->format);
    warn_of_strays(reader);
    profile->is_partial |= lost_lines(reader);
    if (reader->options->metric) {
        fsvg_status status =
            fsvg_profile_choose_metric(profile, reader->options->metric, reader->err);
        if (status == FSVG_ERR_USAGE)
            return fsvg_fail(reader->err, status, "%s: %s", name, reader->err->message);
        FSVG_TRY(status);
    }
    const fsvg_metric *shown = fsvg_shown_metric(profile);
    if (shown->was_rounded)
        fsvg_warn(reader->warnings, "%s: counts are rounded to %d decimals, so that their sum fits",
                  name, shown->scale);
    return FSVG_OK;
}

static fsvg_status read_as(const fsvg_format *format, fsvg_reader *reader)
{
    fsvg_profile *profile = reader->profile;
    fsvg_status status = format->read(reader);
    /* A broken input looks like its end, so it is the cause of whatever the format made of that. */
    FSVG_TRY(fsvg_input_status(reader->in, reader->err));
    if (status == FSVG_ERR_OVERFLOW)
        return fsvg_fail_at(reader->err, reader->in, FSVG_ERR_LIMIT, "%s",
                            fsvg_explain(status, reader->err));
    FSVG_TRY(status);
    FSVG_TRY(fsvg_input_finish(reader->in, reader->err));
    FSVG_TRY(check_depth(reader));

    const fsvg_format *first = fsvg_format_named(reader->first_format);
    profile->format = (first ? first : format)->name;
    profile->traits = (first ? first : format)->traits;
    if (profile->sources.len == 0) {
        fsvg_str name;
        FSVG_TRY(fsvg_arena_copy(&profile->arena, fsvg_str_of(fsvg_input_name(reader->in)), &name));
        FSVG_TRY(FSVG_PUSH(&profile->arena, profile->sources, name));
    }
    FSVG_TRY(fsvg_report_minified(reader));
    FSVG_TRY(fsvg_clean_profile_addresses(profile));
    settle_periods(profile);
    return settle_metric(reader);
}

fsvg_status fsvg_read_profile(fsvg_input *in, const fsvg_read_options *options,
                              const fsvg_warnings *warnings, fsvg_profile *profile, fsvg_error *err)
{
    FSVG_TRY(fsvg_profile_init(profile));
    fsvg_input_watch(in, options->progress);
    const fsvg_format *format = NULL;
    FSVG_TRY(fsvg_choose_format(in, options->from, &format, err));

    fsvg_reader reader = {.in = in,
                          .profile = profile,
                          .options = options,
                          .warnings = warnings,
                          .err = err,
                          .keeps_lines = options->keep_order || options->keep_lines};
    fsvg_status status = read_as(format, &reader);
    fsvg_arena_free(&reader.scratch);
    return status;
}
