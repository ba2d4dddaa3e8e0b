/* A stream is the profiles of a series that have the same tags and the same shape, so that their
 * weights add up as plain integers. */
#ifndef FSVG_HISTORY_STREAM_H
#define FSVG_HISTORY_STREAM_H

#include "history/database.h"
#include "history/time.h"
#include "model/profile.h"

typedef struct fsvg_tag {
    fsvg_str key, value;
} fsvg_tag;

/* Sorted by key, each key once. */
typedef FSVG_VEC(fsvg_tag) fsvg_tags;

/* Adds a tag written KEY=VALUE, borrowing the text. */
fsvg_status fsvg_tags_add(fsvg_arena *arena, fsvg_tags *tags, fsvg_str text, fsvg_error *err);
/* Empty when there is no such tag. */
fsvg_str fsvg_tag_value(const fsvg_tags *tags, fsvg_str key);

/* A tag describes the whole profile, so a label of its own by the same name makes way for it. */
#define FSVG_DISPLACED_PREFIX "profile."
/* Replaces `*key`, that of a label, with the one under which it is stored. */
fsvg_status fsvg_displace_key(const fsvg_tags *tags, fsvg_arena *arena, fsvg_str *key);

/* Every text ends in a NUL. */
typedef struct fsvg_stream {
    int64_t id;
    fsvg_str series;
    fsvg_tags tags;
    int64_t profiles, first, last; /* how many, and the times of the oldest and the newest */
    uint32_t shown;                /* the default metric */

    fsvg_str shape; /* the stored form of the rest */
    fsvg_str format;
    bool is_diff, is_partial;
    FSVG_VEC(fsvg_metric) metrics; /* without weights, or the period, which each piece has */
    fsvg_strs label_keys;          /* those of the profiles' own labels */
} fsvg_stream;

typedef FSVG_VEC(fsvg_stream) fsvg_streams;

/* The metric by that name, or for NULL the default one; FSVG_NONE when there is none. */
uint32_t fsvg_stream_metric(const fsvg_stream *stream, const char *name);
bool fsvg_stream_has_label(const fsvg_stream *stream, fsvg_str key);

/* The stored forms. */
fsvg_status fsvg_tags_encode(const fsvg_tags *tags, fsvg_arena *arena, fsvg_str *bytes);
fsvg_status fsvg_shape_encode(const fsvg_profile *profile, const fsvg_tags *tags, fsvg_arena *arena,
                              fsvg_str *bytes);

/* Those of a series, or for NULL of all, whose span meets the period: by series, then oldest first.
 */
fsvg_status fsvg_streams_load(fsvg_database *db, const char *series, fsvg_period period,
                              fsvg_arena *arena, fsvg_streams *streams);
/* The same for one series, leaving out at least those that cannot match the rarest of `tags`. */
fsvg_status fsvg_streams_find(fsvg_database *db, const char *series, fsvg_period period,
                              const fsvg_tags *tags, fsvg_arena *arena, fsvg_streams *streams);

/* Enters a stream's tags and label keys in the index that fsvg_streams_find uses. */
fsvg_status fsvg_stream_index(fsvg_database *db, const fsvg_stream *stream);
fsvg_status fsvg_stream_load(fsvg_database *db, int64_t id, fsvg_arena *arena, fsvg_stream *stream);
/* Leaves its pieces. */
fsvg_status fsvg_stream_delete(fsvg_database *db, const fsvg_stream *stream);

#endif
