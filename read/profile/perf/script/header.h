/* The line that starts a sample in `perf script` text, and what tells a frame's line from it. */
#ifndef FSVG_READ_PROFILE_PERF_SCRIPT_HEADER_H
#define FSVG_READ_PROFILE_PERF_SCRIPT_HEADER_H

#include "base/str.h"

#define FSVG_PERF_DEFERRED "DEFERRED CALLCHAIN"

/* `comm pid/tid [cpu] time: period event: ...`, of which -F may have left out any field. */
typedef struct fsvg_perf_header {
    fsvg_str comm, pid, tid, event;
    fsvg_str thread;  /* all of the line up to the end of the tid */
    fsvg_str details; /* what follows the event, where there is a timestamp */
    fsvg_str frame;   /* the sampled place, where the recording has no call graphs */
    fsvg_str record;  /* in place of all from the event on: `PERF_RECORD_LOST lost 9` */
    bool has_time;
    int64_t time;   /* nanoseconds, or FSVG_NO_TIME */
    int64_t period; /* negative when absent */
} fsvg_perf_header;

/* False unless the line has a timestamp, which no other kind of line has. */
bool fsvg_perf_parse_timed_header(fsvg_str line, fsvg_perf_header *header);
/* Any text can be a header without one: the caller judges by the fields found. */
fsvg_perf_header fsvg_perf_parse_untimed_header(fsvg_str line);

/* Whether the line is indented and starts with an address. */
bool fsvg_perf_is_frame(fsvg_str line);
/* Whether it would be one, had it not lost its indentation to a mail or a chat. */
bool fsvg_perf_is_unindented_frame(fsvg_str line);

#endif
