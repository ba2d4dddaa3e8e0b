#include "base/parallel.h"

#include "base/str.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    /* Past this, joining the parts costs more than the threads save. */
    DEFAULT_MOST_THREADS = 8,
    MOST_THREADS = 64,
};

typedef struct work {
    atomic_size_t next;
    size_t count;
    void (*task)(void *context, size_t index);
    void *context;
} work;

static long usable_processors(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

size_t fsvg_thread_count(size_t jobs)
{
    if (jobs > 0)
        return FSVG_MIN(jobs, MOST_THREADS);
    long processors = usable_processors();
    return processors < 1 ? 1 : FSVG_MIN((size_t)processors, DEFAULT_MOST_THREADS);
}

static void *take_tasks(void *argument)
{
    work *shared = argument;
    for (size_t i = shared->next++; i < shared->count; i = shared->next++)
        shared->task(shared->context, i);
    return NULL;
}

/* Linux often starts a thread on its parent's processor, and takes milliseconds to move it. */
static void move_away(pthread_t thread)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR(own, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
    (void)thread;
#endif
}

void fsvg_run_parallel(size_t jobs, size_t count, void (*task)(void *context, size_t index),
                       void *context)
{
    work shared = {.next = 1, .count = count, .task = task, .context = context};
    size_t wanted = count > 1 ? fsvg_thread_count(jobs) : 1;
    pthread_t threads[MOST_THREADS];
    size_t started = 0;
    while (started + 1 < FSVG_MIN(wanted, count) &&
           pthread_create(&threads[started], NULL, take_tasks, &shared) == 0)
        move_away(threads[started++]);
    if (count > 0)
        task(context, 0);
    take_tasks(&shared);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
