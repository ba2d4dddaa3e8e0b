/* For formats that carry any metric under a name, such as pprof and pictures. */
#ifndef FSVG_READ_PROFILE_METRIC_NAMES_H
#define FSVG_READ_PROFILE_METRIC_NAMES_H

#include "base/str.h"
#include "model/meaning.h"

/* What a metric measures, if its name is one that a profiler or flamesvg gives to one thing. */
fsvg_resource fsvg_resource_of_metric(fsvg_str name);

#endif
