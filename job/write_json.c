#include "job/answer.h"
#include "job/writers.h"

static fsvg_status write_json(fsvg_job *job, const fsvg_profile *profile, fsvg_output *out)
{
    fsvg_answer answer;
    FSVG_TRY(fsvg_job_answer(job, profile, &answer));
    fsvg_write_answer_json(&answer, out);
    return FSVG_OK;
}

const fsvg_writer fsvg_writer_json = {.name = "json", .write = write_json};
