/* A test of a label or tag: KEY=VALUE, KEY!=VALUE, KEY=~REGEX or KEY!~REGEX. */
#ifndef FSVG_ANALYZE_PROFILE_CONDITION_H
#define FSVG_ANALYZE_PROFILE_CONDITION_H

#include "base/pattern.h"

/* Stands in an output for a name or value that a filter removed. */
#define FSVG_WITHHELD "\xe2\x80\xa6"

typedef struct fsvg_condition {
    fsvg_str key, value;
    bool is_negated;
    fsvg_pattern *pattern; /* NULL compares the whole value */
} fsvg_condition;

/* The condition borrows from `text` and `arena`. `option` starts any message. */
fsvg_status fsvg_condition_parse(const char *option, fsvg_str text, fsvg_arena *arena,
                                 fsvg_condition *condition, fsvg_error *err);

/* The text as an output may quote it: without the value, if that is what it leaves out. */
fsvg_status fsvg_condition_quote(fsvg_str text, fsvg_arena *arena, fsvg_str *quoted);

/* `value` is empty where the key is absent. */
fsvg_status fsvg_condition_holds(const fsvg_condition *condition, fsvg_str value, bool *holds,
                                 fsvg_error *err);

#endif
