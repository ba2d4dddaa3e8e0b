#include "job/diff.h"

#include "analyze/compare/join.h"
#include "job/writers.h"

fsvg_status fsvg_job_compare(fsvg_job *job, fsvg_comparison *comparison, fsvg_profile *before,
                             fsvg_profile *after)
{
    /* Two-count lines go on to other tools, which expect what difffolded.pl gives. */
    bool is_folded = strcmp(fsvg_job_format(job, ""), fsvg_writer_folded.name) == 0;
    fsvg_join_options options = {
        .addresses = is_folded ? FSVG_ADDRESSES_KEPT : FSVG_ADDRESSES_PAIRED,
    };
    if (comparison->strip_hex)
        options.addresses = FSVG_ADDRESSES_STRIPPED;
    if (comparison->normalize)
        options.normalizing = is_folded ? FSVG_NORMALIZE_TRUNCATING : FSVG_NORMALIZE_EXACTLY;
    job->comparison = comparison;
    return fsvg_join_profiles(before, after, &options, comparison->rule.sample_size, &job->err);
}

fsvg_status fsvg_job_gate(fsvg_job *job, fsvg_comparison *comparison, const fsvg_profile *profile)
{
    if (!comparison->has_gate)
        return FSVG_OK;
    return fsvg_run_gate(profile, &comparison->rule, &job->arena, &comparison->gate);
}
