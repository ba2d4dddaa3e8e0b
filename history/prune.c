/* Removing old profiles. The pages that held them leave the file at the commit. Dropping unused
 * names and repacking half-empty pages rewrite the whole file, so they wait until they pay. */
#include "history/rewrite.h"
#include "history/store.h"

static bool is_worth_rewriting(int64_t waste, int64_t whole)
{
    return waste > 0 && waste >= whole / 8;
}

static fsvg_status count_older(fsvg_history *history, const fsvg_stream *stream, int64_t before,
                               int64_t *count)
{
    return fsvg_sql_number(
        &history->db,
        FSVG_SQL("SELECT count(*) FROM pieces WHERE stream = ? AND level = 0 AND time < ?",
                 FSVG_SQL_INT(stream->id), FSVG_SQL_INT(before)),
        count);
}

/* Buckets that start before the cut go too; those that span it are built again. */
static fsvg_status cut_stream(fsvg_history *history, const fsvg_stream *stream, int64_t before,
                              int64_t removed)
{
    fsvg_database *db = &history->db;
    fsvg_sql_value id = FSVG_SQL_INT(stream->id);
    FSVG_TRY(fsvg_sql_run(db, FSVG_SQL("DELETE FROM pieces WHERE stream = ? AND time < ?", id,
                                       FSVG_SQL_INT(before))));
    if (stream->last < before)
        return fsvg_stream_delete(db, stream);
    FSVG_TRY(FSVG_PUSH(&history->arena, history->stale,
                       (fsvg_stale_time){stream->id, before, stream->metrics.len}));
    return fsvg_sql_run(db, FSVG_SQL("UPDATE streams SET profiles = profiles - ?2, first = (SELECT"
                                     " min(time) FROM pieces WHERE stream = ?1 AND level = 0)"
                                     " WHERE id = ?1",
                                     id, FSVG_SQL_INT(removed)));
}

static fsvg_status mark_used(fsvg_history *history, const fsvg_stream *stream, bool *is_used)
{
    fsvg_places places = {0};
    FSVG_TRY(fsvg_store_cover(history, stream->id, FSVG_TOP_LEVEL, FSVG_ALL_TIME, &history->arena,
                              &places));
    for (size_t i = 0; i < places.len; i++) {
        FSVG_TRY(fsvg_store_read(history, places.items[i].id, stream->metrics.len));
        for (size_t row = 0; row < history->piece.samples.len; row++)
            is_used[history->piece.samples.items[row]] = true;
    }
    FSVG_RELEASE(&history->arena, places);
    return FSVG_OK;
}

static fsvg_status renumber_stream(fsvg_history *history, const fsvg_stream *stream,
                                   const uint32_t *new_ids)
{
    fsvg_rows rows = fsvg_sql_select(
        &history->db, FSVG_SQL("SELECT id FROM pieces WHERE stream = ?", FSVG_SQL_INT(stream->id)));
    fsvg_int64s pieces = {0};
    while (fsvg_rows_next(&rows))
        FSVG_TRY(FSVG_PUSH(&history->arena, pieces, fsvg_row_int(&rows, 0)));
    FSVG_TRY(rows.status);

    for (size_t i = 0; i < pieces.len; i++) {
        FSVG_TRY(fsvg_store_read(history, pieces.items[i], stream->metrics.len));
        fsvg_ids *samples = &history->piece.samples;
        for (size_t row = 0; row < samples->len; row++) {
            samples->items[row] = new_ids[samples->items[row]];
            if (samples->items[row] == FSVG_NONE)
                return fsvg_database_damaged(&history->db, "a bucket does not match its profiles");
        }
        FSVG_TRY(fsvg_store_replace(history, pieces.items[i], &history->piece));
    }
    FSVG_RELEASE(&history->arena, pieces);
    return FSVG_OK;
}

/* Sets `*rewrites` if the unused rows are reason enough; drops them if it is set. */
static fsvg_status drop_unused_rows(fsvg_history *history, bool *rewrites)
{
    fsvg_streams streams = {0};
    FSVG_TRY(fsvg_history_streams(history, NULL, &history->arena, &streams));
    bool *is_used;
    FSVG_TRY(FSVG_ALLOC(&history->arena, is_used, fsvg_store_sample_count(history)));
    for (size_t i = 0; i < streams.len; i++)
        FSVG_TRY(mark_used(history, &streams.items[i], is_used));

    fsvg_renumbering renumbering;
    FSVG_TRY(fsvg_dictionary_trace(&history->dictionary, is_used, &history->arena, &renumbering));
    *rewrites |= is_worth_rewriting((int64_t)renumbering.unused_rows, (int64_t)renumbering.rows);
    if (!*rewrites || renumbering.unused_rows == 0)
        return FSVG_OK;
    for (size_t i = 0; i < streams.len; i++)
        FSVG_TRY(renumber_stream(history, &streams.items[i], renumbering.ids[FSVG_PART_SAMPLES]));
    return fsvg_dictionary_rewrite(&history->dictionary, &renumbering);
}

fsvg_status fsvg_history_prune(fsvg_history *history, fsvg_pruning *pruning,
                               const fsvg_warnings *warnings)
{
    fsvg_streams streams = {0};
    FSVG_TRY(fsvg_history_streams(history, pruning->series, &history->arena, &streams));
    pruning->removed = pruning->kept = 0;
    for (size_t i = 0; i < streams.len; i++) {
        int64_t older;
        FSVG_TRY(count_older(history, &streams.items[i], pruning->before, &older));
        pruning->removed += older;
        pruning->kept += streams.items[i].profiles - older;
        if (older > 0 && !pruning->is_dry_run)
            FSVG_TRY(cut_stream(history, &streams.items[i], pruning->before, older));
    }
    if (pruning->is_dry_run || pruning->removed == 0)
        return FSVG_OK;

    /* A file of schema 1 frees its pages only once it has been repacked. */
    int64_t frees_pages;
    FSVG_TRY(fsvg_sql_number(&history->db, FSVG_SQL_PLAIN("PRAGMA auto_vacuum"), &frees_pages));
    bool rewrites =
        !frees_pages || is_worth_rewriting(pruning->removed, pruning->removed + pruning->kept);
    FSVG_TRY(fsvg_store_prepare(history));
    FSVG_TRY(fsvg_store_update_buckets(history));
    FSVG_TRY(drop_unused_rows(history, &rewrites));
    FSVG_TRY(fsvg_history_commit(history));
    fsvg_status status = rewrites ? fsvg_database_repack(&history->db) : FSVG_OK;
    if (status != FSVG_OK)
        fsvg_warn(warnings, "the profiles are removed, but the file could not be repacked: %s",
                  fsvg_explain(status, history->db.err));
    return FSVG_OK;
}
