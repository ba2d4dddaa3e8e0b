/* The lines under a header become the frames of its sample. Nearly every line was seen before, so
 * each distinct one is parsed once and remembered. */
#ifndef FSVG_READ_PROFILE_PERF_SCRIPT_FRAMES_H
#define FSVG_READ_PROFILE_PERF_SCRIPT_FRAMES_H

#include "read/profile/perf/places.h"

/* Set `reader` and leave the rest zero. Free `cache.arena` at the end. */
typedef struct fsvg_perf_call_graph {
    fsvg_reader *reader;
    fsvg_ids frames;     /* innermost first; they grow in the reader's scratch arena */
    size_t last_line_at; /* where the last line's frames start among them */
    uint64_t cookie;     /* of the deferred part, or 0 */

    /* An inlined frame names no module, so its line waits for that of the function it is in. */
    fsvg_buffer waiting;
    uint64_t waiting_address;
    size_t waiting_count;
    bool lacks_modules;

    fsvg_perf_places places;
    struct fsvg_perf_cache {
        fsvg_arena arena;
        size_t bytes;
        fsvg_intern lines, sources;
        fsvg_ids frames, frame_ends; /* the frames of every line, and where each line's end */
        fsvg_map placed_frames;      /* by frame and source */
        fsvg_perf_frames named;
    } cache;
} fsvg_perf_call_graph;

/* `address symbol+offset (module)` */
fsvg_status fsvg_perf_add_frame_line(fsvg_perf_call_graph *graph, fsvg_str text);
/* The `file:line` that `-F +srcline` prints under one. */
fsvg_status fsvg_perf_add_source_line(fsvg_perf_call_graph *graph, fsvg_str line);
/* Adds the frames of lines that still wait. */
fsvg_status fsvg_perf_end_call_graph(fsvg_perf_call_graph *graph);

/* Once all samples are recorded: gives the profile's stacks their final frames. */
fsvg_status fsvg_perf_finish_frames(fsvg_perf_call_graph *graph);

#endif
