/* Sizes as people read them. A kilobyte is 1,000 bytes, as it is in browsers' tools. */
#ifndef FSVG_RENDER_SIZE_WORDS_H
#define FSVG_RENDER_SIZE_WORDS_H

#include "analyze/size/summary.h"
#include "base/output.h"
#include "model/quantity.h"

fsvg_short_text fsvg_size_text(const fsvg_size_summary *summary, int64_t bytes); /* 13.5 kB */
fsvg_short_text fsvg_size_change_text(const fsvg_size_summary *summary,
                                      int64_t bytes); /* +1.20 kB */
/* "+3.4%", "new" or "removed". */
fsvg_short_text fsvg_growth_text(int64_t before, int64_t after);
/* "51.2 kB raw, 13.5 kB gzip": every metric that is known. */
fsvg_short_text fsvg_sizes_text(const fsvg_size_summary *summary, const fsvg_sizes *size);
/* "Gzip", and `more` after it. */
fsvg_short_text fsvg_metric_title(fsvg_size_metric metric, const char *more);

/* "130 kB raw, 35.9 kB gzip, in 15 modules loaded by 4 routes". */
fsvg_status fsvg_describe_total(const fsvg_size_summary *summary, fsvg_arena *arena,
                                fsvg_str *text);

/* "a, b, c and 2 more": the routes of a module. Nothing is escaped. */
void fsvg_put_route_names(fsvg_output *out, const fsvg_bundle *bundle, fsvg_ids routes,
                          size_t most);
/* "b ← a, on route": the chain of imports that brings in a source. A long one loses its middle. */
void fsvg_put_import_chain(fsvg_output *out, const fsvg_provenance *provenance, size_t most);

/* Without the folders that lead to a package, unless they tell its copies apart. */
fsvg_str fsvg_short_source_name(fsvg_str path);

#endif
