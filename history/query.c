#include "history/query.h"

#include "history/store.h"

enum {
    UNJUDGED,
    HOLDS,
    FAILS,
};

/* Filters on the stream's own labels are left for its samples. */
static fsvg_status judge_tags(const fsvg_query *query, const fsvg_stream *stream, bool *matches)
{
    *matches = true;
    for (size_t i = 0; *matches && i < query->filters.len; i++) {
        const fsvg_filter *filter = &query->filters.items[i];
        if (!fsvg_stream_has_label(stream, filter->key))
            FSVG_TRY(filter->holds(filter->context, fsvg_tag_value(&stream->tags, filter->key),
                                   matches));
    }
    return FSVG_OK;
}

static fsvg_period overlap(fsvg_period a, fsvg_period b)
{
    return (fsvg_period){FSVG_MAX(a.since, b.since), FSVG_MIN(a.until, b.until)};
}

/* Narrows `*period` to the stream's profiles in it; to nothing if there are none. */
static fsvg_status find_extent(fsvg_database *db, const fsvg_stream *stream, fsvg_period *period)
{
    *period = overlap(*period, (fsvg_period){stream->first, stream->last + 1});
    if (period->since >= period->until ||
        (period->since == stream->first && period->until > stream->last))
        return FSVG_OK;
    fsvg_sql_value id = FSVG_SQL_INT(stream->id);
    fsvg_period found;
    FSVG_TRY(fsvg_sql_number(
        db,
        FSVG_SQL("SELECT min(time) FROM pieces WHERE stream = ? AND level = 0 AND time >= ?", id,
                 FSVG_SQL_INT(period->since)),
        &found.since));
    FSVG_TRY(fsvg_sql_number(
        db,
        FSVG_SQL("SELECT max(time) + 1 FROM pieces WHERE stream = ? AND level = 0 AND time < ?", id,
                 FSVG_SQL_INT(period->until)),
        &found.until));
    *period = overlap(*period, found);
    return FSVG_OK;
}

static fsvg_status plan_stream(fsvg_query *query, const fsvg_stream *stream, fsvg_arena *arena)
{
    bool matches;
    FSVG_TRY(judge_tags(query, stream, &matches));
    fsvg_period extent = query->period;
    if (matches)
        FSVG_TRY(find_extent(&query->history->db, stream, &extent));
    if (!matches || extent.since >= extent.until)
        return FSVG_OK;
    if (fsvg_stream_metric(stream, query->metric) == FSVG_NONE)
        return FSVG_PUSH(arena, query->unmeasured, *stream);
    query->extent.since = FSVG_MIN(query->extent.since, extent.since);
    query->extent.until = FSVG_MAX(query->extent.until, extent.until);
    return FSVG_PUSH(arena, query->streams, *stream);
}

fsvg_status fsvg_query_plan(fsvg_history *history, fsvg_query *query, fsvg_arena *arena)
{
    query->history = history;
    query->streams.len = query->unmeasured.len = 0;
    query->extent = (fsvg_period){FSVG_END_OF_TIME, 0};
    fsvg_tags required = {0};
    for (size_t i = 0; i < query->filters.len; i++) {
        const fsvg_filter *filter = &query->filters.items[i];
        if (filter->only_value.len > 0)
            FSVG_TRY(FSVG_PUSH(arena, required, (fsvg_tag){filter->key, filter->only_value}));
    }
    fsvg_streams found = {0};
    FSVG_TRY(
        fsvg_streams_find(&history->db, query->series, query->period, &required, arena, &found));
    for (size_t i = 0; i < found.len; i++)
        FSVG_TRY(plan_stream(query, &found.items[i], arena));
    if (query->streams.len == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_store_prepare(history));
    size_t label_sets = fsvg_dictionary_count(&history->dictionary, FSVG_PART_LABELS);
    for (size_t i = 0; i < query->filters.len; i++)
        FSVG_TRY(FSVG_ALLOC(arena, query->filters.items[i].verdicts, label_sets));
    return FSVG_OK;
}

size_t fsvg_query_sample_count(const fsvg_query *query)
{
    return fsvg_store_sample_count(query->history);
}

fsvg_status fsvg_query_times(const fsvg_query *query, fsvg_arena *arena, fsvg_int64s *times)
{
    fsvg_places places = {0};
    for (size_t i = 0; i < query->streams.len; i++)
        FSVG_TRY(fsvg_store_cover(query->history, query->streams.items[i].id, FSVG_CHUNK_LEVEL,
                                  query->period, arena, &places));
    for (size_t i = 0; i < places.len; i++)
        FSVG_TRY(FSVG_PUSH(arena, *times, places.items[i].time));
    return FSVG_OK;
}

static fsvg_str label_value(fsvg_dictionary *dictionary, uint32_t labels, fsvg_str key)
{
    while (labels != FSVG_NO_LABELS) {
        const uint32_t *row = fsvg_dictionary_row(dictionary, FSVG_PART_LABELS, labels);
        if (fsvg_str_equal(fsvg_dictionary_text(dictionary, row[FSVG_LABEL_KEY]), key))
            return fsvg_dictionary_text(dictionary, row[FSVG_LABEL_VALUE]);
        labels = row[FSVG_ROW_PARENT];
    }
    return FSVG_STR("");
}

static fsvg_status filter_samples(fsvg_dictionary *dictionary, const fsvg_filter *filter,
                                  fsvg_piece *piece)
{
    size_t kept = 0, width = piece->metric_count;
    for (size_t i = 0; i < piece->samples.len; i++) {
        uint32_t sample = piece->samples.items[i];
        uint32_t labels =
            fsvg_dictionary_row(dictionary, FSVG_PART_SAMPLES, sample)[FSVG_SAMPLE_LABELS];
        if (filter->verdicts[labels] == UNJUDGED) {
            bool holds;
            FSVG_TRY(filter->holds(filter->context, label_value(dictionary, labels, filter->key),
                                   &holds));
            filter->verdicts[labels] = holds ? HOLDS : FAILS;
        }
        if (filter->verdicts[labels] == FAILS)
            continue;
        memmove(piece->weights.items + kept * width, piece->weights.items + i * width,
                width * sizeof *piece->weights.items);
        piece->samples.items[kept++] = sample;
    }
    piece->samples.len = kept;
    piece->weights.len = kept * width;
    return dictionary->status;
}

fsvg_status fsvg_query_scan(const fsvg_query *query, const fsvg_stream *stream,
                            const fsvg_scan *scan)
{
    fsvg_period period = overlap(query->period, scan->period);
    if (period.until <= stream->first || period.since > stream->last)
        return FSVG_OK;
    /* Nothing lies before the first chunk, so a bucket that starts earlier will do. */
    if (period.since <= stream->first)
        period.since = 0;

    fsvg_history *history = query->history;
    fsvg_places places = {0};
    FSVG_TRY(fsvg_store_cover(history, stream->id, fsvg_store_level_within(scan->longest), period,
                              &history->arena, &places));
    for (size_t i = 0; i < places.len; i++) {
        FSVG_TRY(fsvg_store_read(history, places.items[i].id, stream->metrics.len));
        for (size_t f = 0; f < query->filters.len; f++) {
            const fsvg_filter *filter = &query->filters.items[f];
            if (fsvg_stream_has_label(stream, filter->key))
                FSVG_TRY(filter_samples(&history->dictionary, filter, &history->piece));
        }
        FSVG_TRY(scan->visit(scan->context, &history->piece, places.items[i].time));
    }
    FSVG_RELEASE(&history->arena, places);
    return FSVG_OK;
}
