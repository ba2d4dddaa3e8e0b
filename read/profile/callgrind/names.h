/* The `fn=`, `fl=` and `ob=` lines of a callgrind file: which function the next cost is in, and
 * which the next call goes to. */
#ifndef FSVG_READ_PROFILE_CALLGRIND_NAMES_H
#define FSVG_READ_PROFILE_CALLGRIND_NAMES_H

#include "read/profile/call_graph/call_graph.h"

/* Ids of texts, where 0 is the empty one. */
typedef struct fsvg_callgrind_place {
    uint32_t object, file, name;
} fsvg_callgrind_place;

typedef struct fsvg_callgrind_names {
    fsvg_reader *reader;
    bool is_valgrind;
    uint32_t function; /* the current one, or FSVG_NONE */
    FSVG_VEC(struct fsvg_callgrind_function) functions;

    fsvg_intern texts, places;
    fsvg_map abbreviations[3]; /* `(7)` means one thing each for objects, files and functions */
    fsvg_map defined_by_name;
    fsvg_intern line_keys; /* a function, a file and a line */
    fsvg_located_list lines;
    FSVG_VEC(fsvg_level) levels;
    fsvg_intern whole_keys; /* an object, a file and a name without its context */
    fsvg_ids wholes;
    bool has_reentries;
    fsvg_callgrind_place current, called; /* a field of `called` is FSVG_NONE until given */
} fsvg_callgrind_names;

fsvg_status fsvg_callgrind_names_init(fsvg_callgrind_names *names, fsvg_reader *reader);
/* `line` is `key=value`. */
fsvg_status fsvg_callgrind_read_name(fsvg_callgrind_names *names, fsvg_str key, fsvg_str value,
                                     fsvg_str line);
/* The function that a `calls=` line calls. */
fsvg_status fsvg_callgrind_take_callee(fsvg_callgrind_names *names, uint32_t *callee);
/* `callee`, or if no `fn=` was ever that, one of its name: some writers leave out a call's file. */
uint32_t fsvg_callgrind_definition(const fsvg_callgrind_names *names, uint32_t callee);
/* Where in the current function a cost at `line` is. */
fsvg_status fsvg_callgrind_locate(fsvg_callgrind_names *names, uint32_t line, fsvg_located *at);
/* By function; NULL if none is marked as a re-entry. They last until the next name is read. */
fsvg_status fsvg_callgrind_levels(fsvg_callgrind_names *names, const fsvg_level **levels);

#endif
