/* What GHC's text and JSON profiles have in common. */
#ifndef FSVG_READ_PROFILE_GHC_GHC_H
#define FSVG_READ_PROFILE_GHC_GHC_H

#include "read/reader.h"

/* Adds the frame `Module.label`. `source` is as in "src/Lib.hs:(14,1)-(15,41)" or "<built-in>". */
fsvg_status fsvg_ghc_add_cost_centre(fsvg_reader *reader, fsvg_str label, fsvg_str module,
                                     fsvg_str source, uint32_t *frame);

/* The metrics, by their ids. */
enum {
    FSVG_GHC_TIME,
    FSVG_GHC_BYTES,
    FSVG_GHC_ENTRIES,
    FSVG_GHC_SAMPLES,
    FSVG_GHC_TICKS,
    FSVG_GHC_METRICS,
};

fsvg_status fsvg_ghc_add_metrics(fsvg_reader *reader);
/* Applies --ticks or --bytes, once the metrics are there. */
fsvg_status fsvg_ghc_choose_metric(fsvg_reader *reader);

#endif
