/* What the readers of thread dumps and of flight recordings, binary or JSON, have in common. */
#ifndef FSVG_READ_PROFILE_JAVA_H
#define FSVG_READ_PROFILE_JAVA_H

#include "read/reader.h"

typedef struct fsvg_java_frame {
    fsvg_str owner; /* a class, with slashes or dots; for native code, a library */
    fsvg_str method, descriptor, module, file;
    fsvg_str type; /* as Flight Recorder says it: "Inlined", "JIT compiled", "Kernel"... */
    int64_t line;
} fsvg_java_frame;

/* Generated classes end in an address or a hash that differs in every run, as in
 * `Shop$$Lambda$25/0x00007f84`; with it, no two profiles would have the frame in common. */
fsvg_str fsvg_java_stable_class(fsvg_str owner);

/* Adds the frame `dotted.Class.method`. `name` is scratch space. */
fsvg_status fsvg_java_add_frame(fsvg_reader *reader, const fsvg_java_frame *java, fsvg_buffer *name,
                                fsvg_located *frame);

/* Reads `2024-03-01 10:00:00` or `2024-03-01T10:00:00.25+01:00` as Unix nanoseconds. */
bool fsvg_java_parse_time(fsvg_str text, int64_t *time);

#endif
