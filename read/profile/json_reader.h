/* What the readers of JSON profiles share. */
#ifndef FSVG_READ_PROFILE_JSON_READER_H
#define FSVG_READ_PROFILE_JSON_READER_H

#include "base/json/json.h"
#include "model/labels.h"
#include "read/reader.h"

#define FSVG_METRIC_TIME "time"

static inline fsvg_json fsvg_reader_json(fsvg_reader *reader)
{
    return fsvg_json_from_input(reader->in, &reader->scratch, reader->err);
}

/* Whether two such times can be added or subtracted. In nanoseconds, they reach the year 2116. */
static inline bool fsvg_is_usable_time(int64_t time)
{
    return time > -(INT64_MAX / 2) && time < INT64_MAX / 2;
}

/* Damage that can be read around: a caveat, or under --strict an error. */
fsvg_status fsvg_reader_damage(fsvg_reader *reader, const char *format, ...) FSVG_PRINTF(2, 3);

/* The next string, or an id of any type, copied to the cursor's arena. */
fsvg_status fsvg_json_copy(fsvg_json *json, fsvg_str *copy);
/* The same, overwriting a buffer that is used again and again. */
fsvg_status fsvg_json_keep(fsvg_json *json, fsvg_buffer *buffer);
/* Copies the next value, and gives a cursor that reads it later and knows where it was. */
fsvg_status fsvg_json_defer(fsvg_json *json, fsvg_json *later);
/* Appends an array of strings, or of whole numbers. */
fsvg_status fsvg_json_strings(fsvg_json *json, fsvg_strs *strings);
fsvg_status fsvg_json_ints(fsvg_json *json, fsvg_int64s *numbers);
/* An index or a small id: from 0 to below FSVG_NONE. */
uint32_t fsvg_json_index(fsvg_json *json);
/* A line number counted from 1, where the file counts from `first`; 0 for anything else. */
uint32_t fsvg_json_line(fsvg_json *json, int first);

/* digits / 10^scale without trailing zeros, so that whole weights stay whole. */
fsvg_decimal fsvg_decimal_reduced(int64_t digits, int scale);

#endif
