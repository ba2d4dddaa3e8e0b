/* Drawing a graph together with the files that the picture's options name. */
#ifndef FSVG_JOB_DRAW_H
#define FSVG_JOB_DRAW_H

#include "job/job.h"
#include "render/svg/graph.h"

/* fsvg_write_graph, reading --nameattr, keeping palette.map for --cp, writing --css, and passing
 * on warnings. */
fsvg_status fsvg_job_draw(fsvg_job *job, const fsvg_graph *graph, fsvg_output *out);

/* The file of --css: the URL by which the output can name it, and the writing of it. */
fsvg_status fsvg_job_stylesheet_link(fsvg_job *job, const char **link);
fsvg_status fsvg_job_write_stylesheet(fsvg_job *job, fsvg_str rules);

#endif
