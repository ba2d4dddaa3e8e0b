#include "history/history.h"

#include "history/lookup.h"
#include "history/rewrite.h"
#include "history/store.h"

/* Pieces and streams are read as they are; what is new is the indexes, and smaller blocks. */
static fsvg_status migrate(fsvg_history *history)
{
    fsvg_streams streams = {0};
    FSVG_TRY(fsvg_history_streams(history, NULL, &history->arena, &streams));
    FSVG_TRY(fsvg_store_prepare(history));
    FSVG_TRY(fsvg_dictionary_rewrite(&history->dictionary, NULL));
    for (size_t i = 0; i < streams.len; i++)
        FSVG_TRY(fsvg_stream_index(&history->db, &streams.items[i]));
    return FSVG_OK;
}

fsvg_status fsvg_history_open(fsvg_history *history, const char *path, fsvg_access access,
                              fsvg_error *err)
{
    *history = (fsvg_history){0};
    history->encoded = fsvg_output_to_memory(&history->arena);
    FSVG_TRY(fsvg_database_open(&history->db, path, access, err));
    bool is_old = history->db.version > 0 && history->db.version < FSVG_SCHEMA_VERSION;
    return is_old && access != FSVG_ACCESS_READ ? migrate(history) : FSVG_OK;
}

void fsvg_history_close(fsvg_history *history)
{
    fsvg_database_close(&history->db);
    fsvg_arena_free(&history->dictionary.arena);
    fsvg_arena_free(&history->sum.arena);
    fsvg_arena_free(&history->arena);
    *history = (fsvg_history){0};
}

fsvg_status fsvg_history_commit(fsvg_history *history)
{
    FSVG_TRY(fsvg_store_update_buckets(history));
    FSVG_TRY(fsvg_dictionary_save(&history->dictionary));
    FSVG_TRY(fsvg_lookup_save(&history->dictionary));
    return fsvg_database_commit(&history->db);
}

fsvg_status fsvg_history_streams(fsvg_history *history, const char *series, fsvg_arena *arena,
                                 fsvg_streams *streams)
{
    return fsvg_streams_load(&history->db, series, FSVG_ALL_TIME, arena, streams);
}

/* Their names, joined by commas. */
static fsvg_status list_series(fsvg_history *history, const char *wanted, fsvg_output *names,
                               size_t *count, bool *has_wanted)
{
    if (history->db.version == 0)
        return FSVG_OK;
    /* From each name to the next, where DISTINCT would visit every stream. */
    fsvg_rows rows = fsvg_sql_select(
        &history->db,
        FSVG_SQL_PLAIN(
            "WITH RECURSIVE names (name) AS (SELECT min(series) FROM streams UNION ALL"
            " SELECT (SELECT min(series) FROM streams WHERE series > name) FROM names"
            " WHERE name NOTNULL) SELECT name FROM names WHERE name NOTNULL LIMIT 100000"));
    while (fsvg_rows_next(&rows)) {
        fsvg_put(names, (*count)++ ? ", " : "");
        fsvg_put_str(names, fsvg_row_bytes(&rows, 0));
        *has_wanted |= wanted && fsvg_str_is(fsvg_row_bytes(&rows, 0), wanted);
    }
    return rows.status;
}

fsvg_status fsvg_history_choose_series(fsvg_history *history, bool must_exist, const char **series)
{
    if (*series && !must_exist)
        return FSVG_OK;
    fsvg_output list = fsvg_output_to_memory(&history->arena);
    fsvg_str names;
    size_t count = 0;
    bool exists = false;
    FSVG_TRY(list_series(history, *series, &list, &count, &exists));
    FSVG_TRY(fsvg_output_text(&list, &names));

    const fsvg_database *db = &history->db;
    if (count == 0 && must_exist)
        return fsvg_fail(db->err, FSVG_ERR_USAGE, "%s holds no profiles", db->path);
    if (*series && !exists)
        return fsvg_fail(db->err, FSVG_ERR_USAGE, "%s has no series \"%s\"; it has: %s", db->path,
                         *series, names.ptr);
    if (!*series && count > 1)
        return fsvg_fail(db->err, FSVG_ERR_USAGE,
                         "%s holds %zu series, so choose one with --series: %s", db->path, count,
                         names.ptr);
    if (!*series)
        *series = count ? names.ptr : FSVG_DEFAULT_SERIES;
    return FSVG_OK;
}
