/* Selecting once for each column or commit would cost as much as that many queries. Instead the
 * selection is applied once, to a profile whose samples are labelled with their stored ids. That
 * tells which ids stay and in which stack, and the rest is plain sums over pieces. */
#ifndef FSVG_ANALYZE_TRENDS_PROBE_H
#define FSVG_ANALYZE_TRENDS_PROBE_H

#include "analyze/profile/selection.h"
#include "analyze/profile/summary.h"
#include "history/query.h"

typedef struct fsvg_probe {
    const fsvg_query *query;
    fsvg_profile profile;
    fsvg_summary summary; /* zeroed if the selection leaves nothing */
    uint32_t *samples;    /* by stored id: one of the profile's plus one, or 0 if it is not kept */
} fsvg_probe;

/* A function's lines are one frame, as in a comparison. Must not move. Release `probe->profile`
 * whatever the outcome. */
fsvg_status fsvg_read_probe(const fsvg_query *query, fsvg_selection selection, fsvg_probe *probe);

typedef struct fsvg_tally {
    fsvg_period period;
    const char *unit;
    /* For each kept sample of the probe, perhaps many times. */
    void (*add)(void *context, uint32_t sample, double weight);
    void *context;

    int64_t profiles; /* the outcome, added to */
    double variance;  /* of all the weight from counting, where the format says */
} fsvg_tally;

fsvg_status fsvg_tally_stream(const fsvg_probe *probe, const fsvg_stream *stream,
                              fsvg_tally *tally);

#endif
