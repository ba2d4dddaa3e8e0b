/* Why each source is in a build: a chain of imports from an entry point. */
#ifndef FSVG_ANALYZE_SIZE_IMPORTS_H
#define FSVG_ANALYZE_SIZE_IMPORTS_H

#include "model/bundle.h"

/* Completes the provenance of each source that is in the bundle's graph of imports. Routes must
 * have been traced. */
fsvg_status fsvg_trace_imports(fsvg_bundle *bundle);

#endif
