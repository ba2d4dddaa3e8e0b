/* A streaming JSON cursor. It holds a token at a time, so neither size nor depth costs memory.
 *
 *     fsvg_json json = fsvg_json_from_input(in, arena, err);
 *     for (fsvg_json_object(&json); fsvg_json_next_key(&json);) {
 *         if (fsvg_json_key_is(&json, "name"))
 *             FSVG_TRY(fsvg_arena_copy(arena, fsvg_json_string(&json), &name));
 *         else if (fsvg_json_key_is(&json, "sizes"))
 *             for (fsvg_json_array(&json); fsvg_json_next_item(&json);)
 *                 FSVG_TRY(FSVG_PUSH(arena, sizes, fsvg_json_int(&json)));
 *     }
 *     return fsvg_json_finish(&json);
 *
 * A value that is not read is skipped; a container that is entered must be walked to its end. The
 * first failure is described in `err` and sticks in `status`: after it every loop ends and every
 * value is zero. */
#ifndef FSVG_BASE_JSON_JSON_H
#define FSVG_BASE_JSON_JSON_H

#include "base/decimal.h"
#include "base/input.h"

#define FSVG_JSON_MAX_DEPTH 100000

typedef enum fsvg_json_type {
    FSVG_JSON_NONE, /* the end of the input, a failure, or a byte that starts no value */
    FSVG_JSON_NULL,
    FSVG_JSON_BOOL,
    FSVG_JSON_NUMBER,
    FSVG_JSON_STRING,
    FSVG_JSON_ARRAY,
    FSVG_JSON_OBJECT,
} fsvg_json_type;

typedef enum fsvg_json_place {
    FSVG_JSON_BEFORE_VALUE,
    FSVG_JSON_AFTER_VALUE,
    FSVG_JSON_OPENED,
    FSVG_JSON_OPENED_NULL,
} fsvg_json_place;

typedef struct fsvg_json {
    fsvg_status status;
    bool was_cut; /* the failure is that the input ended too soon */
    fsvg_str key; /* the latest; it lasts until the next key is read, at any depth */
    size_t depth; /* containers entered and not yet left */

    const char *window, *at, *end; /* what is buffered, and the position in it */
    const char *held;              /* the start of what must stay buffered, or NULL */
    uint64_t window_offset;
    fsvg_json_place place;
    fsvg_buffer key_copy, unescaped;
    fsvg_input *in;
    const char *name;
    fsvg_arena *arena;
    fsvg_error *err;
} fsvg_json;

/* The cursor's buffers live in `arena`; there is nothing to close. */
fsvg_json fsvg_json_from_input(fsvg_input *in, fsvg_arena *arena, fsvg_error *err);
/* `name` is for messages. With no `arena` nothing is allocated and escapes stay as written; `err`
 * may be NULL too. Such a cursor may be copied, to look ahead. */
fsvg_json fsvg_json_from_text(const char *name, fsvg_str text, fsvg_arena *arena, fsvg_error *err);
/* Requires that only white space is left, and gives the status. */
fsvg_status fsvg_json_finish(fsvg_json *json);

uint64_t fsvg_json_offset(const fsvg_json *json);

/* return fsvg_json_fail(json, "a node has no id"); says "NAME: at byte N: " first, and leaves an
 * earlier failure as it is. */
#define fsvg_json_fail(json, ...)                                                                  \
    (fsvg_json_describe((json), __VA_ARGS__), (json)->status ? (json)->status : FSVG_ERR_SYNTAX)
void fsvg_json_describe(fsvg_json *json, const char *format, ...) FSVG_PRINTF(2, 3);

/* The type of the next value, which stays unread. */
fsvg_json_type fsvg_json_peek(fsvg_json *json);

/* Each enters a container; null reads as an empty one. */
void fsvg_json_object(fsvg_json *json);
void fsvg_json_array(fsvg_json *json);
/* Each moves to the next value in the container, or leaves the container and is false. */
bool fsvg_json_next_key(fsvg_json *json);
bool fsvg_json_next_item(fsvg_json *json);
/* After fsvg_json_next_item, for formats that allow a last comma: leaves the array if it ends. */
bool fsvg_json_ends_after_comma(fsvg_json *json);

static inline bool fsvg_json_key_is(const fsvg_json *json, const char *key)
{
    return json->key.len == strlen(key) && memcmp(json->key.ptr, key, strlen(key)) == 0;
}

/* Takes the next value if it is null. */
bool fsvg_json_null(fsvg_json *json);
/* Null reads as false. */
bool fsvg_json_bool(fsvg_json *json);
/* Unescaped, and valid until the cursor moves. Null reads as empty, \u0000 as a NUL byte, and a
 * lone surrogate as U+FFFD. */
fsvg_str fsvg_json_string(fsvg_json *json);
/* The same, or a number or a boolean as written: for ids, which come as either. */
fsvg_str fsvg_json_scalar(fsvg_json *json);

/* Numbers are exact. Null, and one that does not fit, are failures. */
int64_t fsvg_json_int(fsvg_json *json); /* 5, 5.0 or 5e3, but not 5.5 */
fsvg_decimal fsvg_json_decimal(fsvg_json *json);
/* The number times 10^places, rounded: microseconds become nanoseconds with 3. */
int64_t fsvg_json_scaled(fsvg_json *json, int places);

void fsvg_json_skip(fsvg_json *json);
/* The next value as written, valid until the cursor moves. Copy it to read it later, once the keys
 * that it depends on have come. */
fsvg_str fsvg_json_raw(fsvg_json *json);

/* The next value as a cJSON tree, for small values that are looked into at random. The caller
 * deletes it; NULL is a failure. Numbers are doubles there, nesting stops at 1,000 levels, and
 * \u0000 and lone surrogates read as U+FFFD. Needs an arena. */
struct cJSON *fsvg_json_tree(fsvg_json *json);

/* For sniffers: `head` may stop anywhere, and nothing is allocated. */

/* Bit i is set if the top-level object is seen to have keys[i]. */
uint32_t fsvg_json_head_keys(fsvg_str head, const char *const *keys, size_t count);
/* The type of the value at a path such as "meta.version" or "nodes.0.id", where 0 is an array's
 * first item; NONE when it is not seen. `value`, unless NULL, gets a cursor just before it. */
fsvg_json_type fsvg_json_head_find(fsvg_str head, const char *path, fsvg_json *value);
/* Whether any of several such paths is seen, in one pass. */
bool fsvg_json_head_has(fsvg_str head, const char *const *paths, size_t count);

#endif
