/* The profile formats, each defined in its own file in read/profile/. */
#ifndef FSVG_READ_FORMATS_H
#define FSVG_READ_FORMATS_H

#include "read/reader.h"

extern const fsvg_format fsvg_format_report;
extern const fsvg_format fsvg_format_perf_data;
extern const fsvg_format fsvg_format_pprof;
extern const fsvg_format fsvg_format_jfr;
extern const fsvg_format fsvg_format_stackprof_marshal;
extern const fsvg_format fsvg_format_pstats;
extern const fsvg_format fsvg_format_svg;
extern const fsvg_format fsvg_format_xctrace;
extern const fsvg_format fsvg_format_async_profiler_html;
extern const fsvg_format fsvg_format_speedscope;
extern const fsvg_format fsvg_format_firefox;
extern const fsvg_format fsvg_format_gecko;
extern const fsvg_format fsvg_format_heapprofile;
extern const fsvg_format fsvg_format_cpuprofile;
extern const fsvg_format fsvg_format_stackprof;
extern const fsvg_format fsvg_format_flamebearer;
extern const fsvg_format fsvg_format_safari;
extern const fsvg_format fsvg_format_jfr_json;
extern const fsvg_format fsvg_format_ghc_json;
extern const fsvg_format fsvg_format_trace_event;
extern const fsvg_format fsvg_format_callgrind;
extern const fsvg_format fsvg_format_go_text;
extern const fsvg_format fsvg_format_heaptrack;
extern const fsvg_format fsvg_format_memray;
extern const fsvg_format fsvg_format_async_profiler_text;
extern const fsvg_format fsvg_format_jstack;
extern const fsvg_format fsvg_format_goroutines;
extern const fsvg_format fsvg_format_backtraces;
extern const fsvg_format fsvg_format_sample;
extern const fsvg_format fsvg_format_instruments;
extern const fsvg_format fsvg_format_ghc;
extern const fsvg_format fsvg_format_vtune;
extern const fsvg_format fsvg_format_visual_studio;
extern const fsvg_format fsvg_format_bpftrace;
extern const fsvg_format fsvg_format_bcc;
extern const fsvg_format fsvg_format_perf;
extern const fsvg_format fsvg_format_dtrace;
extern const fsvg_format fsvg_format_folded;
extern const fsvg_format fsvg_format_folded_diff;
extern const fsvg_format fsvg_format_sizes;
extern const fsvg_format fsvg_format_du_ab;
extern const fsvg_format fsvg_format_du_ak;

/* In the order in which they judge an input. Ends in NULL. */
extern const fsvg_format *const fsvg_formats[];

/* NULL if there is none. */
const fsvg_format *fsvg_format_named(fsvg_str name);

/* Finds the format that `name` names or, if that is NULL, the one that the input's start shows.
 * A failure says what the input seems to be instead. */
fsvg_status fsvg_choose_format(fsvg_input *in, const char *name, const fsvg_format **format,
                               fsvg_error *err);

#endif
