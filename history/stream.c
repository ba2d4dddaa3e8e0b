/* Tags are stored as a count, then each key and value, sized. A shape is the reader's name and
 * is_diff; a count of metrics, each with its name, unit, is_gauge, scale and was_rounded; and a
 * count of label keys, and the keys in order; and, since schema 2, each metric's resource and
 * method, and is_partial. The `tags` table lists each stream under its tags, and with no value
 * under its label keys. */
#include "history/stream.h"

#include "base/sort.h"
#include "base/varint.h"

fsvg_status fsvg_tags_add(fsvg_arena *arena, fsvg_tags *tags, fsvg_str text, fsvg_error *err)
{
    fsvg_split parts = fsvg_str_split(text, '=');
    parts.before = fsvg_str_trim(parts.before);
    /* A condition could not name a key that runs into one of its signs. */
    bool has_sign = fsvg_str_ends(parts.before, "!") || fsvg_str_has(parts.before, "!~");
    if (parts.before.len == 0 || parts.after.len == 0 || has_sign)
        return fsvg_fail(err, FSVG_ERR_USAGE, "expected KEY=VALUE, found \"%.*s\"",
                         FSVG_EXCERPT(text));
    fsvg_str earlier = fsvg_tag_value(tags, parts.before);
    if (fsvg_str_equal(earlier, parts.after))
        return FSVG_OK;
    if (earlier.len > 0)
        return fsvg_fail(err, FSVG_ERR_USAGE, "%.*s is given two values, \"%.*s\" and \"%.*s\"",
                         FSVG_EXCERPT(parts.before), FSVG_EXCERPT(earlier),
                         FSVG_EXCERPT(parts.after));
    size_t place = tags->len;
    FSVG_TRY(FSVG_EXTEND(arena, *tags, place + 1));
    for (; place > 0 && fsvg_str_compare(tags->items[place - 1].key, parts.before) > 0; place--)
        tags->items[place] = tags->items[place - 1];
    tags->items[place] = (fsvg_tag){parts.before, parts.after};
    return FSVG_OK;
}

fsvg_str fsvg_tag_value(const fsvg_tags *tags, fsvg_str key)
{
    for (size_t i = 0; i < tags->len; i++) {
        if (fsvg_str_equal(tags->items[i].key, key))
            return tags->items[i].value;
    }
    return FSVG_STR("");
}

fsvg_status fsvg_displace_key(const fsvg_tags *tags, fsvg_arena *arena, fsvg_str *key)
{
    while (fsvg_tag_value(tags, *key).len > 0)
        FSVG_TRY(fsvg_arena_print(arena, key, FSVG_DISPLACED_PREFIX "%.*s", FSVG_SPREAD(*key)));
    return FSVG_OK;
}

uint32_t fsvg_stream_metric(const fsvg_stream *stream, const char *name)
{
    if (!name)
        return stream->shown;
    uint32_t found = FSVG_NONE;
    for (uint32_t i = 0; i < stream->metrics.len; i++) {
        fsvg_str own = fsvg_str_of(stream->metrics.items[i].name);
        if (fsvg_str_is(own, name))
            return i;
        if (found == FSVG_NONE && fsvg_str_is_any_case(own, name))
            found = i;
    }
    return found;
}

bool fsvg_stream_has_label(const fsvg_stream *stream, fsvg_str key)
{
    for (size_t i = 0; i < stream->label_keys.len; i++) {
        if (fsvg_str_equal(stream->label_keys.items[i], key))
            return true;
    }
    return false;
}

fsvg_status fsvg_tags_encode(const fsvg_tags *tags, fsvg_arena *arena, fsvg_str *bytes)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_put_varint(&out, tags->len);
    for (size_t i = 0; i < tags->len; i++) {
        fsvg_put_sized(&out, tags->items[i].key);
        fsvg_put_sized(&out, tags->items[i].value);
    }
    return fsvg_output_text(&out, bytes);
}

static int by_text(const void *frames, uint32_t a, uint32_t b)
{
    return fsvg_str_compare(fsvg_frames_string(frames, a), fsvg_frames_string(frames, b));
}

static fsvg_status find_label_keys(const fsvg_profile *profile, fsvg_arena *arena, fsvg_ids *keys)
{
    bool *is_listed;
    FSVG_TRY(FSVG_ALLOC(arena, is_listed, profile->frames.strings.texts.len));
    for (size_t sample = 0; sample < profile->samples.len; sample++) {
        fsvg_labels labels = fsvg_profile_labels(profile, profile->samples.items[sample].labels);
        for (size_t i = 0; i < labels.len; i++) {
            if (!is_listed[labels.items[i].key])
                FSVG_TRY(FSVG_PUSH(arena, *keys, labels.items[i].key));
            is_listed[labels.items[i].key] = true;
        }
    }
    return fsvg_sort_ids(keys->items, keys->len, by_text, &profile->frames);
}

fsvg_status fsvg_shape_encode(const fsvg_profile *profile, const fsvg_tags *tags, fsvg_arena *arena,
                              fsvg_str *bytes)
{
    fsvg_output out = fsvg_output_to_memory(arena);
    fsvg_put_sized(&out, fsvg_str_of(profile->format));
    fsvg_put_varint(&out, profile->is_diff);
    fsvg_put_varint(&out, profile->metrics.len);
    for (size_t i = 0; i < profile->metrics.len; i++) {
        const fsvg_metric *metric = &profile->metrics.items[i];
        fsvg_put_sized(&out, fsvg_str_of(metric->name));
        fsvg_put_sized(&out, fsvg_str_of(metric->unit));
        fsvg_put_varint(&out, metric->is_gauge);
        fsvg_put_varint(&out, (uint64_t)metric->scale);
        fsvg_put_varint(&out, metric->was_rounded);
    }
    fsvg_ids keys = {0};
    FSVG_TRY(find_label_keys(profile, arena, &keys));
    fsvg_put_varint(&out, keys.len);
    for (size_t i = 0; i < keys.len; i++) {
        fsvg_str key = fsvg_frames_string(&profile->frames, keys.items[i]);
        FSVG_TRY(fsvg_displace_key(tags, arena, &key));
        fsvg_put_sized(&out, key);
    }
    for (size_t i = 0; i < profile->metrics.len; i++) {
        fsvg_put_varint(&out, profile->metrics.items[i].meaning.resource);
        fsvg_put_varint(&out, profile->metrics.items[i].meaning.method);
    }
    fsvg_put_varint(&out, profile->is_partial);
    return fsvg_output_text(&out, bytes);
}

static fsvg_status take_text(fsvg_unpacker *in, fsvg_arena *arena, fsvg_str *text)
{
    return fsvg_arena_copy(arena, fsvg_unpack_sized(in), text);
}

static fsvg_status take_tags(fsvg_unpacker *in, fsvg_arena *arena, fsvg_tags *tags)
{
    size_t count = fsvg_unpack_count(in);
    FSVG_TRY(FSVG_EXTEND(arena, *tags, count));
    for (size_t i = 0; i < count; i++) {
        FSVG_TRY(take_text(in, arena, &tags->items[i].key));
        FSVG_TRY(take_text(in, arena, &tags->items[i].value));
    }
    return FSVG_OK;
}

static void take_meanings(fsvg_unpacker *in, fsvg_stream *stream)
{
    bool is_stored = in->rest.len > 0;
    for (size_t i = 0; i < stream->metrics.len; i++) {
        fsvg_meaning *meaning = &stream->metrics.items[i].meaning;
        if (is_stored) {
            meaning->resource = (fsvg_resource)fsvg_unpack(in, FSVG_RESOURCE_COUNT - 1);
            meaning->method = (fsvg_method)fsvg_unpack(in, FSVG_METHOD_COUNT - 1);
        } else if (fsvg_str_is(stream->format, "callgrind")) {
            meaning->method = FSVG_METHOD_EXACT; /* all that schema 1 lets us know */
        }
    }
    stream->is_partial = is_stored && fsvg_unpack(in, 1);
}

static fsvg_status take_shape(fsvg_unpacker *in, fsvg_arena *arena, fsvg_stream *stream)
{
    FSVG_TRY(take_text(in, arena, &stream->format));
    stream->is_diff = fsvg_unpack(in, 1);
    fsvg_intern names = {0};
    for (size_t left = fsvg_unpack_count(in); left > 0 && !in->broken; left--) {
        fsvg_str name, unit;
        FSVG_TRY(take_text(in, arena, &name));
        FSVG_TRY(take_text(in, arena, &unit));
        fsvg_metric metric = {.name = name.ptr, .unit = unit.ptr};
        metric.is_gauge = fsvg_unpack(in, 1);
        metric.scale = (int)fsvg_unpack(in, FSVG_MAX_SCALE);
        metric.was_rounded = fsvg_unpack(in, 1);
        uint32_t id;
        FSVG_TRY(fsvg_intern_add(arena, &names, fsvg_str_of(metric.name), &id));
        in->broken |= id != stream->metrics.len;
        FSVG_TRY(FSVG_PUSH(arena, stream->metrics, metric));
    }
    size_t key_count = fsvg_unpack_count(in);
    FSVG_TRY(FSVG_EXTEND(arena, stream->label_keys, key_count));
    for (size_t i = 0; i < key_count; i++)
        FSVG_TRY(take_text(in, arena, &stream->label_keys.items[i]));
    take_meanings(in, stream);
    return FSVG_OK;
}

static fsvg_status take_stream(const fsvg_rows *rows, fsvg_arena *arena, fsvg_stream *stream)
{
    *stream = (fsvg_stream){
        .id = fsvg_row_int(rows, 0),
        .shown = (uint32_t)fsvg_row_int(rows, 4),
        .profiles = fsvg_row_int(rows, 5),
        .first = fsvg_row_int(rows, 6),
        .last = fsvg_row_int(rows, 7),
    };
    FSVG_TRY(fsvg_arena_copy(arena, fsvg_row_bytes(rows, 1), &stream->series));
    FSVG_TRY(fsvg_arena_copy(arena, fsvg_row_bytes(rows, 3), &stream->shape));
    fsvg_unpacker tags = {.rest = fsvg_row_bytes(rows, 2)}, shape = {.rest = stream->shape};
    FSVG_TRY(take_tags(&tags, arena, &stream->tags));
    FSVG_TRY(take_shape(&shape, arena, stream));
    if (tags.broken || shape.broken || stream->shown >= stream->metrics.len || stream->first < 0 ||
        stream->first > stream->last || stream->last >= FSVG_END_OF_TIME || stream->profiles < 1 ||
        stream->profiles > UINT32_MAX)
        return fsvg_database_damaged(rows->db, "the description of a series is invalid");
    return FSVG_OK;
}

#define SELECT_STREAMS "SELECT id, series, tags, shape, shown, profiles, first, last FROM "
#define IN_ORDER " ORDER BY +series, first, tags, shape, shown"

static fsvg_status take_streams(fsvg_database *db, const fsvg_sql *sql, fsvg_arena *arena,
                                fsvg_streams *streams)
{
    if (db->version == 0)
        return FSVG_OK;
    fsvg_rows rows = fsvg_sql_select(db, sql);
    while (fsvg_rows_next(&rows)) {
        fsvg_stream stream;
        FSVG_TRY(take_stream(&rows, arena, &stream));
        FSVG_TRY(FSVG_PUSH(arena, *streams, stream));
    }
    return rows.status;
}

fsvg_status fsvg_streams_load(fsvg_database *db, const char *series, fsvg_period period,
                              fsvg_arena *arena, fsvg_streams *streams)
{
    const char *text = series ? SELECT_STREAMS
                           "streams WHERE last >= ? AND first < ? AND series = ?" IN_ORDER
                              : SELECT_STREAMS "streams WHERE last >= ? AND first < ?" IN_ORDER;
    return take_streams(db,
                        FSVG_SQL(text, FSVG_SQL_INT(period.since), FSVG_SQL_INT(period.until),
                                 FSVG_SQL_BYTES(fsvg_str_of(series))),
                        arena, streams);
}

/* Counts twice as far each round, so that a common tag costs no more than the rarest. */
static fsvg_status find_rarest(fsvg_database *db, const fsvg_tags *tags, const fsvg_tag **rarest)
{
    for (int64_t limit = 16;; limit *= 2) {
        for (*rarest = tags->items; *rarest < tags->items + tags->len; ++*rarest) {
            int64_t count;
            FSVG_TRY(
                fsvg_sql_number(db,
                                FSVG_SQL("SELECT count(*) FROM (SELECT 1 FROM tags"
                                         " WHERE key = ? AND value IN (?, x'') LIMIT ?)",
                                         FSVG_SQL_BYTES((*rarest)->key),
                                         FSVG_SQL_BYTES((*rarest)->value), FSVG_SQL_INT(limit)),
                                &count));
            if (count < limit)
                return FSVG_OK;
        }
    }
}

fsvg_status fsvg_streams_find(fsvg_database *db, const char *series, fsvg_period period,
                              const fsvg_tags *tags, fsvg_arena *arena, fsvg_streams *streams)
{
    if (tags->len == 0 || db->version < FSVG_SCHEMA_VERSION)
        return fsvg_streams_load(db, series, period, arena, streams);
    const fsvg_tag *tag;
    FSVG_TRY(find_rarest(db, tags, &tag));
    return take_streams(
        db,
        FSVG_SQL(SELECT_STREAMS
                 "tags CROSS JOIN streams ON id = stream WHERE last >= ? AND"
                 " first < ? AND series = ? AND key = ? AND value IN (?, x'')" IN_ORDER,
                 FSVG_SQL_INT(period.since), FSVG_SQL_INT(period.until),
                 FSVG_SQL_BYTES(fsvg_str_of(series)), FSVG_SQL_BYTES(tag->key),
                 FSVG_SQL_BYTES(tag->value)),
        arena, streams);
}

fsvg_status fsvg_stream_load(fsvg_database *db, int64_t id, fsvg_arena *arena, fsvg_stream *stream)
{
    fsvg_streams found = {0};
    FSVG_TRY(take_streams(db, FSVG_SQL(SELECT_STREAMS "streams WHERE id = ?", FSVG_SQL_INT(id)),
                          arena, &found));
    if (found.len != 1)
        return fsvg_database_damaged(db, "the description of a series is missing");
    *stream = found.items[0];
    return FSVG_OK;
}

static fsvg_status run_for_tags(fsvg_database *db, const char *text, const fsvg_stream *stream)
{
    for (size_t i = 0; i < stream->tags.len + stream->label_keys.len; i++) {
        fsvg_tag tag = i < stream->tags.len
                           ? stream->tags.items[i]
                           : (fsvg_tag){.key = stream->label_keys.items[i - stream->tags.len]};
        FSVG_TRY(fsvg_sql_run(db, FSVG_SQL(text, FSVG_SQL_BYTES(tag.key), FSVG_SQL_BYTES(tag.value),
                                           FSVG_SQL_INT(stream->id))));
    }
    return FSVG_OK;
}

fsvg_status fsvg_stream_index(fsvg_database *db, const fsvg_stream *stream)
{
    return run_for_tags(db, "INSERT OR IGNORE INTO tags VALUES (?, ?, ?)", stream);
}

fsvg_status fsvg_stream_delete(fsvg_database *db, const fsvg_stream *stream)
{
    FSVG_TRY(
        run_for_tags(db, "DELETE FROM tags WHERE key = ? AND value = ? AND stream = ?", stream));
    return fsvg_sql_run(db, FSVG_SQL("DELETE FROM streams WHERE id = ?", FSVG_SQL_INT(stream->id)));
}
