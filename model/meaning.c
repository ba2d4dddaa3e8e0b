#include "model/meaning.h"

#include <stddef.h>

static const struct {
    const char *name;
    bool is_level;
} resources[FSVG_RESOURCE_COUNT] = {
    [FSVG_RESOURCE_UNKNOWN] = {NULL, false},
    [FSVG_RESOURCE_CPU] = {"CPU time", false},
    [FSVG_RESOURCE_WALL] = {"wall-clock time", false},
    [FSVG_RESOURCE_BLOCKED] = {"blocked time", false},
    [FSVG_RESOURCE_ALLOCATED] = {"allocated memory", false},
    [FSVG_RESOURCE_LIVE] = {"live memory", true},
    [FSVG_RESOURCE_THREADS] = {"threads", true},
    [FSVG_RESOURCE_SIZE] = {"file sizes", false},
    [FSVG_RESOURCE_PAUSE] = {"collector pauses", false},
};

const char *fsvg_resource_name(fsvg_resource resource)
{
    return resources[resource].name;
}

bool fsvg_resource_is_level(fsvg_resource resource)
{
    return resources[resource].is_level;
}

bool fsvg_resources_agree(fsvg_resource a, fsvg_resource b)
{
    return a == b || a == FSVG_RESOURCE_UNKNOWN || b == FSVG_RESOURCE_UNKNOWN;
}

double fsvg_period_of_sum(double a, double a_total, double b, double b_total)
{
    if (a_total <= 0 && b > 0)
        return b;
    if (a == b || b_total <= 0)
        return a;
    return a > 0 && b > 0 ? (a_total + b_total) / (a_total / a + b_total / b) : 0;
}

fsvg_meaning fsvg_meaning_of_sum(fsvg_meaning a, double a_total, fsvg_meaning b, double b_total)
{
    fsvg_meaning sum = {.resource = a.resource == FSVG_RESOURCE_UNKNOWN ? b.resource : a.resource};
    if (a.method != b.method)
        return sum;
    sum.method = a.method;
    sum.period = fsvg_period_of_sum(a.period, a_total, b.period, b_total);
    return sum;
}
