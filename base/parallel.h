/* Runs independent tasks on several threads. */
#ifndef FSVG_BASE_PARALLEL_H
#define FSVG_BASE_PARALLEL_H

#include <stddef.h>

/* `jobs`, or for 0 the processors that this process may use, up to 8. */
size_t fsvg_thread_count(size_t jobs);

/* Calls task(context, i) once for each i below `count`, starting them in order, and returns when
 * all are done. The caller's thread takes the first and then works on, so this succeeds even if no
 * thread can start. */
void fsvg_run_parallel(size_t jobs, size_t count, void (*task)(void *context, size_t index),
                       void *context);

#endif
