/* Welch's interval, with two bounds. It is never narrower than counting error allows, since a few
 * runs may agree by luck. And a few runs say so little about their variance that Student's t is
 * huge, so it is never wider than typical variation gives, or the runs' own if that is more. */
#include "analyze/compare/interval.h"

#include "base/sort.h"

#include <math.h>
#include <stdlib.h>

#define HALF_PI 1.5707963267948966

enum {
    BISECTIONS = 40
};

/* The chance of exceeding t. For whole degrees of freedom it is a finite series. */
static double upper_tail(double t, size_t freedom)
{
    if (freedom == 0)
        return erfc(t / sqrt(2)) / 2;
    double angle = atan(t / sqrt((double)freedom)), cosine = cos(angle);
    bool is_odd = freedom % 2;
    double term = is_odd ? cosine : 1, sum = 0;
    for (size_t i = is_odd ? 3 : 2; i <= freedom; i += 2) {
        sum += term;
        term *= cosine * cosine * (double)(i - 1) / (double)i;
    }
    double within = is_odd ? (angle + sin(angle) * sum) / HALF_PI : sin(angle) * sum;
    return (1 - within) / 2;
}

double fsvg_quantile(fsvg_confidence *confidence, size_t freedom)
{
    double *known = &confidence->quantiles[freedom];
    if (*known > 0)
        return *known;
    double low = 0, high = HALF_PI; /* t is the tangent, so that no bound is needed */
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(upper_tail(tan(middle), freedom) > confidence->risk ? &low : &high) = middle;
    }
    return *known = tan(high);
}

static double squared(double x)
{
    return x * x;
}

static size_t welch_freedom(const fsvg_mean means[2])
{
    double parts = 0;
    for (int side = 0; side < 2; side++)
        parts += squared(means[side].observed) / (double)(means[side].runs - 1);
    if (parts == 0)
        return means[0].runs + means[1].runs - 2;
    return (size_t)fmax(1, squared(means[0].observed + means[1].observed) / parts + 0.5);
}

/* A single run is taken to vary as much as one of the other side's. */
static double beyond_counting(const fsvg_mean *own, const fsvg_mean *other)
{
    if (own->runs > 1)
        return fmax(own->typical, own->observed - own->counting);
    return fmax(own->typical, (other->observed - other->counting) * (double)other->runs);
}

double fsvg_margin(const fsvg_mean means[2], fsvg_confidence *confidence)
{
    size_t freedom = means[0].runs + means[1].runs - 2;
    double least = squared(fsvg_quantile(confidence, 0)) * (means[0].counting + means[1].counting);
    double square =
        least + squared(fsvg_quantile(confidence, freedom + FSVG_TYPICAL_FREEDOM)) *
                    (beyond_counting(&means[0], &means[1]) + beyond_counting(&means[1], &means[0]));
    if (means[0].runs > 1 && means[1].runs > 1)
        square = fmin(square, squared(fsvg_quantile(confidence, welch_freedom(means))) *
                                  (means[0].observed + means[1].observed));
    return sqrt(fmax(square, least));
}

double fsvg_likely_variance(const fsvg_mean *mean)
{
    return fmax(mean->observed, mean->counting + (mean->runs < 3 ? mean->typical : 0));
}

static int ascending(const void *left, const void *right)
{
    return FSVG_COMPARE(*(const double *)left, *(const double *)right);
}

double fsvg_ranked(double *values, size_t count, size_t rank)
{
    qsort(values, count, sizeof *values, ascending);
    return values[rank];
}
