#include "history/store.h"

#include "base/sort.h"

#include <stdlib.h>

/* Each divides the next. They are round, so that round queries and the columns of a timeline line
 * up with buckets. */
static const int64_t spans[FSVG_TOP_LEVEL + 1] = {
    1,
    10 * FSVG_SECOND,
    2 * FSVG_MINUTE,
    30 * FSVG_MINUTE,
    6 * FSVG_HOUR,
    4 * FSVG_DAY,
    64 * FSVG_DAY,
    1024 * FSVG_DAY,
};

/* A bucket must earn its space. It replaces MIN_PIECES at least, and unless it replaces more than
 * MAX_PIECES, it has at most half their rows. So no span takes more than MAX_PIECES to read. */
enum {
    MIN_PIECES = 4,
    MAX_PIECES = 32,
};

typedef FSVG_VEC(fsvg_period) period_list;

/* Takes the pieces of one level that lie in `gap`, and lists what they leave uncovered. */
static fsvg_status cover_gap(fsvg_history *history, int64_t stream, int level, fsvg_period gap,
                             fsvg_arena *arena, fsvg_places *places, period_list *rest)
{
    fsvg_rows rows = fsvg_sql_select(
        &history->db, FSVG_SQL("SELECT id, time FROM pieces WHERE stream = ? AND level = ?"
                               " AND time BETWEEN ? AND ? ORDER BY time",
                               FSVG_SQL_INT(stream), FSVG_SQL_INT(level), FSVG_SQL_INT(gap.since),
                               FSVG_SQL_INT(gap.until - spans[level])));
    while (gap.until - gap.since >= spans[level] && fsvg_rows_next(&rows)) {
        fsvg_place place = {fsvg_row_int(&rows, 0), fsvg_row_int(&rows, 1)};
        if (place.time < gap.since || place.time >= gap.until)
            return fsvg_database_damaged(&history->db, "the index of times is out of order");
        FSVG_TRY(FSVG_PUSH(arena, *places, place));
        if (level == FSVG_CHUNK_LEVEL)
            continue;
        if (gap.since < place.time)
            FSVG_TRY(FSVG_PUSH(arena, *rest, (fsvg_period){gap.since, place.time}));
        gap.since = place.time + spans[level];
    }
    FSVG_TRY(rows.status);
    return gap.since < gap.until ? FSVG_PUSH(arena, *rest, gap) : FSVG_OK;
}

int fsvg_store_level_within(int64_t span)
{
    int level = FSVG_TOP_LEVEL;
    while (level > FSVG_CHUNK_LEVEL && spans[level] > span)
        level--;
    return level;
}

fsvg_status fsvg_store_cover(fsvg_history *history, int64_t stream, int level, fsvg_period period,
                             fsvg_arena *arena, fsvg_places *places)
{
    period_list gaps = {0};
    FSVG_TRY(FSVG_PUSH(arena, gaps, period));
    for (size_t done = 0; level >= 0; level--) {
        for (size_t end = gaps.len; done < end; done++)
            FSVG_TRY(cover_gap(history, stream, level, gaps.items[done], arena, places, &gaps));
    }
    FSVG_RELEASE(arena, gaps);
    return FSVG_OK;
}

size_t fsvg_store_sample_count(const fsvg_history *history)
{
    return fsvg_dictionary_count(&history->dictionary, FSVG_PART_SAMPLES);
}

fsvg_status fsvg_store_prepare(fsvg_history *history)
{
    return history->dictionary.db ? FSVG_OK
                                  : fsvg_dictionary_open(&history->dictionary, &history->db);
}

fsvg_status fsvg_store_read(fsvg_history *history, int64_t id, size_t metric_count)
{
    fsvg_database *db = &history->db;
    fsvg_rows rows =
        fsvg_sql_select(db, FSVG_SQL("SELECT data FROM pieces WHERE id = ?", FSVG_SQL_INT(id)));
    if (!fsvg_rows_next(&rows)) {
        FSVG_TRY(rows.status);
        return fsvg_database_damaged(db, "a profile is missing");
    }
    FSVG_TRY(fsvg_database_unpack(db, fsvg_row_bytes(&rows, 0), &history->arena, &history->plain));
    history->pieces_read++;
    history->piece.metric_count = metric_count;
    fsvg_status status =
        fsvg_piece_decode(fsvg_buffer_text(&history->plain), fsvg_store_sample_count(history),
                          &history->arena, &history->piece);
    return status == FSVG_ERR_SYNTAX ? fsvg_database_damaged(db, "a profile is invalid") : status;
}

fsvg_status fsvg_store_encode(fsvg_history *history, const fsvg_piece *piece, fsvg_str *plain)
{
    history->encoded.pending.len = 0;
    fsvg_piece_encode(piece, &history->encoded);
    return fsvg_output_text(&history->encoded, plain);
}

static fsvg_status pack(fsvg_history *history, const fsvg_piece *piece, fsvg_str *packed)
{
    fsvg_str plain;
    FSVG_TRY(fsvg_store_encode(history, piece, &plain));
    return fsvg_database_pack(&history->db, plain, packed);
}

fsvg_status fsvg_store_insert(fsvg_history *history, int64_t stream, int level, int64_t time,
                              const fsvg_piece *piece)
{
    fsvg_str packed;
    FSVG_TRY(pack(history, piece, &packed));
    return fsvg_sql_run(&history->db, FSVG_SQL("INSERT INTO pieces VALUES (NULL, ?, ?, ?, ?)",
                                               FSVG_SQL_INT(stream), FSVG_SQL_INT(level),
                                               FSVG_SQL_INT(time), FSVG_SQL_BYTES(packed)));
}

fsvg_status fsvg_store_replace(fsvg_history *history, int64_t id, const fsvg_piece *piece)
{
    fsvg_str packed;
    FSVG_TRY(pack(history, piece, &packed));
    return fsvg_sql_run(&history->db, FSVG_SQL("UPDATE pieces SET data = ? WHERE id = ?",
                                               FSVG_SQL_BYTES(packed), FSVG_SQL_INT(id)));
}

/* Weights too large to add up get no bucket: a query can round them, which storage never does. */
static fsvg_status build_bucket(fsvg_history *history, fsvg_stale_time bucket, int level,
                                const fsvg_places *parts)
{
    fsvg_sum *sum = &history->sum;
    FSVG_TRY(fsvg_sum_start(sum, fsvg_store_sample_count(history), bucket.metric_count));
    fsvg_status status = FSVG_OK;
    size_t rows = 0;
    for (size_t i = 0; i < parts->len && status == FSVG_OK; i++) {
        FSVG_TRY(fsvg_store_read(history, parts->items[i].id, bucket.metric_count));
        status = fsvg_sum_add(sum, &history->piece);
        rows += history->piece.samples.len;
    }
    FSVG_TRY(fsvg_sum_finish(sum));
    if (status != FSVG_OK)
        return status == FSVG_ERR_OVERFLOW ? FSVG_OK : status;
    if (parts->len <= MAX_PIECES && sum->result.samples.len > rows / 2)
        return FSVG_OK;
    return fsvg_store_insert(history, bucket.stream, level, bucket.time, &sum->result);
}

/* A bucket is built only once its stream has passed its end, so that profiles which arrive in order
 * write each bucket once. */
static fsvg_status update_bucket(fsvg_history *history, fsvg_stale_time bucket, int level,
                                 fsvg_places *parts)
{
    fsvg_database *db = &history->db;
    FSVG_TRY(fsvg_sql_run(
        db, FSVG_SQL("DELETE FROM pieces WHERE stream = ? AND level = ? AND time = ?",
                     FSVG_SQL_INT(bucket.stream), FSVG_SQL_INT(level), FSVG_SQL_INT(bucket.time))));
    fsvg_period span = {bucket.time, bucket.time + spans[level]};
    int64_t last;
    FSVG_TRY(fsvg_sql_number(
        db, FSVG_SQL("SELECT last FROM streams WHERE id = ?", FSVG_SQL_INT(bucket.stream)), &last));
    if (last < span.until)
        return FSVG_OK;
    parts->len = 0;
    FSVG_TRY(fsvg_store_cover(history, bucket.stream, level - 1, span, &history->arena, parts));
    return parts->len < MIN_PIECES ? FSVG_OK : build_bucket(history, bucket, level, parts);
}

static int by_stream_and_time(const void *left, const void *right)
{
    const fsvg_stale_time *a = left, *b = right;
    return a->stream != b->stream ? FSVG_COMPARE(a->stream, b->stream)
                                  : FSVG_COMPARE(a->time, b->time);
}

fsvg_status fsvg_store_update_buckets(fsvg_history *history)
{
    fsvg_stale_time *changes = history->stale.items;
    size_t count = history->stale.len;
    history->stale.len = 0;
    if (count > 1)
        qsort(changes, count, sizeof *changes, by_stream_and_time);
    fsvg_places parts = {0};
    for (int level = 1; level <= FSVG_TOP_LEVEL; level++) {
        for (size_t i = 0; i < count; i++) {
            changes[i].time -= changes[i].time % spans[level];
            if (i == 0 || by_stream_and_time(&changes[i - 1], &changes[i]) != 0)
                FSVG_TRY(update_bucket(history, changes[i], level, &parts));
        }
    }
    return FSVG_OK;
}
