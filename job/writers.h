/* The ways to write a profile, each defined in its own api/write_*.c. */
#ifndef FSVG_JOB_WRITERS_H
#define FSVG_JOB_WRITERS_H

#include "job/job.h"

extern const fsvg_writer fsvg_writer_svg, fsvg_writer_html, fsvg_writer_text, fsvg_writer_json,
    fsvg_writer_markdown, fsvg_writer_folded, fsvg_writer_pprof, fsvg_writer_speedscope;

#endif
