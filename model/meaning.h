/* What a metric is. A reader takes this from its format, and leaves unknown what the format does
 * not say. The numbers are stored in reports and in history: add to the end only. */
#ifndef FSVG_MODEL_MEANING_H
#define FSVG_MODEL_MEANING_H

#include <stdbool.h>

/* What is measured, whatever the unit: a count of CPU samples, cycles and seconds are all CPU. */
typedef enum fsvg_resource {
    FSVG_RESOURCE_UNKNOWN,
    FSVG_RESOURCE_CPU,       /* work on a processor */
    FSVG_RESOURCE_WALL,      /* elapsed time, running or not */
    FSVG_RESOURCE_BLOCKED,   /* waiting: for a lock, for I/O, or switched out */
    FSVG_RESOURCE_ALLOCATED, /* memory asked for, freed or not */
    FSVG_RESOURCE_LIVE,      /* memory still in use */
    FSVG_RESOURCE_THREADS,   /* how many threads or goroutines there are */
    FSVG_RESOURCE_SIZE,      /* of files and their parts; frames are no functions */
    FSVG_RESOURCE_PAUSE,     /* the program stopped by its garbage collector */
    FSVG_RESOURCE_COUNT,
} fsvg_resource;

typedef enum fsvg_method {
    FSVG_METHOD_UNKNOWN,
    FSVG_METHOD_EXACT,   /* every event was counted or timed */
    FSVG_METHOD_SAMPLED, /* an estimate from some of them */
    FSVG_METHOD_COUNT,
} fsvg_method;

typedef struct fsvg_meaning {
    fsvg_resource resource;
    fsvg_method method;
    /* When sampled: what one sample weighs on average, in the metric's unit, so that a weight over
     * its period is a number of samples. 1 for a count of them; 0 when unknown. */
    double period;
} fsvg_meaning;

/* For a format that says what it measures, but not how. */
static inline fsvg_meaning fsvg_measuring(fsvg_resource resource)
{
    return (fsvg_meaning){resource, FSVG_METHOD_UNKNOWN, 0};
}

static inline fsvg_meaning fsvg_exact(fsvg_resource resource)
{
    return (fsvg_meaning){resource, FSVG_METHOD_EXACT, 0};
}

static inline fsvg_meaning fsvg_sampled(fsvg_resource resource, double period)
{
    return (fsvg_meaning){resource, FSVG_METHOD_SAMPLED, period};
}

/* A noun for sentences, such as "CPU time"; NULL when unknown. */
const char *fsvg_resource_name(fsvg_resource resource);
/* Whether it is a level, such as live memory, and not an amount that grows with time. */
bool fsvg_resource_is_level(fsvg_resource resource);
/* False only when both are known, and differ. */
bool fsvg_resources_agree(fsvg_resource a, fsvg_resource b);

/* The period of the sum of two metrics, given their totals in one unit. */
double fsvg_period_of_sum(double a, double a_total, double b, double b_total);
/* The meaning of the sum of two metrics that agree, given their totals in one unit. */
fsvg_meaning fsvg_meaning_of_sum(fsvg_meaning a, double a_total, fsvg_meaning b, double b_total);

#endif
