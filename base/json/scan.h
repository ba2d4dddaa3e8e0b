/* The window and the tokens under the JSON cursor; private to base/json*.c. */
#ifndef FSVG_BASE_JSON_SCAN_H
#define FSVG_BASE_JSON_SCAN_H

#include "base/json/json.h"

enum {
    FSVG_JSON_END = -1
};

/* Fails for a reason that is described already, or that describes itself. */
void fsvg_json_stop(fsvg_json *json, fsvg_status status);
/* Fails with "expected WHAT, found ...". */
void fsvg_json_expected(fsvg_json *json, const char *what);

int fsvg_json_pass_space(fsvg_json *json);

/* Moves to the next token and gives its first byte, or FSVG_JSON_END. */
static inline int fsvg_json_next_byte(fsvg_json *json)
{
    if (json->at < json->end && (unsigned char)*json->at > ' ')
        return (unsigned char)*json->at;
    return fsvg_json_pass_space(json);
}

/* Takes the string at `at` and gives what is between its quotes. */
fsvg_str fsvg_json_take_quoted(fsvg_json *json, bool *has_escapes);
/* Takes the number, `true`, `false` or `null` at `at`. */
fsvg_str fsvg_json_take_bare(fsvg_json *json);
/* Decodes the inside of a string into `buffer`. */
fsvg_str fsvg_json_unescape(fsvg_json *json, fsvg_str quoted, fsvg_buffer *buffer);
/* Takes a \u escape, or a surrogate pair of them, off `rest`. False if it is malformed. */
bool fsvg_json_take_code_point(fsvg_str *rest, uint32_t *code_point);

#endif
