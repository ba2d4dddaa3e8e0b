#include "render/history/list.h"

#include "base/sort.h"
#include "model/quantity.h"

typedef struct tally {
    fsvg_tag tag;
    int64_t profiles, first, last;
} tally;

typedef FSVG_VEC(tally) tallies;

/* Streams come oldest first. */
static void count_stream(tally *into, const fsvg_stream *stream)
{
    into->first = into->profiles ? into->first : stream->first;
    into->last = FSVG_MAX(into->last, stream->last);
    into->profiles += stream->profiles;
}

static fsvg_status count_tags(const fsvg_stream *streams, size_t count, fsvg_arena *arena,
                              tallies *tags)
{
    fsvg_intern known = {0};
    for (const fsvg_stream *stream = streams; stream < streams + count; stream++) {
        for (size_t i = 0; i < stream->tags.len; i++) {
            fsvg_tag tag = stream->tags.items[i];
            fsvg_str text;
            uint32_t id;
            FSVG_TRY(fsvg_arena_print(arena, &text, "%s=%s", tag.key.ptr, tag.value.ptr));
            FSVG_TRY(fsvg_intern_add(arena, &known, text, &id));
            FSVG_TRY(FSVG_EXTEND(arena, *tags, (size_t)id + 1));
            tags->items[id].tag = tag;
            count_stream(&tags->items[id], stream);
        }
    }
    return FSVG_OK;
}

static int by_key(const void *context, uint32_t a, uint32_t b)
{
    const tally *tags = context;
    return fsvg_str_compare(tags[a].tag.key, tags[b].tag.key);
}

static fsvg_short_text second_text(int64_t time)
{
    return fsvg_time_text(time - time % FSVG_SECOND);
}

static fsvg_status put_tags(const tallies *tags, fsvg_document *document)
{
    fsvg_arena *arena = document->arena;
    static const fsvg_column columns[] = {
        {.title = "Tag", .kind = FSVG_COLUMN_CODE},
        {.title = "Profiles", .kind = FSVG_COLUMN_NUMBER},
        {.title = "First", .kind = FSVG_COLUMN_TEXT},
        {.title = "Last", .kind = FSVG_COLUMN_TEXT},
    };
    uint32_t *order;
    FSVG_TRY(FSVG_ALLOC(arena, order, tags->len));
    for (uint32_t i = 0; i < tags->len; i++)
        order[i] = i;
    FSVG_TRY(fsvg_sort_ids(order, tags->len, by_key, tags->items));

    fsvg_table table = FSVG_TABLE(arena, columns);
    for (size_t i = 0; i < tags->len; i++) {
        const tally *row = &tags->items[order[i]];
        fsvg_table_print(&table, "%s=%s", row->tag.key.ptr, row->tag.value.ptr);
        fsvg_table_count(&table, row->profiles);
        fsvg_table_print(&table, "%s", second_text(row->first).text);
        fsvg_table_print(&table, "%s", second_text(row->last).text);
    }
    fsvg_document_table(document, &table);
    return FSVG_OK;
}

static void put_names(const char *title, const fsvg_intern *names, fsvg_document *document)
{
    if (names->texts.len > 0)
        fsvg_document_print(document, FSVG_BLOCK_ITEM, "%s", title);
    for (size_t i = 0; i < names->texts.len; i++)
        fsvg_document_append(document, "%s%s", i > 0 ? ", " : "", names->texts.items[i].ptr);
}

static fsvg_status put_metrics_and_labels(const fsvg_stream *streams, size_t count,
                                          fsvg_document *document)
{
    fsvg_arena *arena = document->arena;
    fsvg_intern metrics = {0}, labels = {0};
    uint32_t id;
    for (const fsvg_stream *stream = streams; stream < streams + count; stream++) {
        for (size_t i = 0; i < stream->metrics.len; i++) {
            const fsvg_metric *metric = &stream->metrics.items[i];
            fsvg_str text;
            FSVG_TRY(fsvg_arena_print(arena, &text, "%s%s", metric->name,
                                      metric->is_gauge ? " (averaged)" : ""));
            FSVG_TRY(fsvg_intern_add(arena, &metrics, text, &id));
        }
        for (size_t i = 0; i < stream->label_keys.len; i++)
            FSVG_TRY(fsvg_intern_add(arena, &labels, stream->label_keys.items[i], &id));
    }
    put_names("Metrics: ", &metrics, document);
    put_names("Labels: ", &labels, document);
    return FSVG_OK;
}

static fsvg_status put_series(const fsvg_stream *streams, size_t count, fsvg_document *document)
{
    tally whole = {0};
    for (size_t i = 0; i < count; i++)
        count_stream(&whole, &streams[i]);
    fsvg_document_print(document, FSVG_BLOCK_HEADING, "Series %s: %s, %s to %s",
                        streams->series.ptr,
                        fsvg_count_text((size_t)whole.profiles, "profile").text,
                        second_text(whole.first).text, second_text(whole.last).text);
    FSVG_TRY(put_metrics_and_labels(streams, count, document));
    tallies tags = {0};
    FSVG_TRY(count_tags(streams, count, document->arena, &tags));
    return tags.len ? put_tags(&tags, document) : FSVG_OK;
}

fsvg_status fsvg_compose_history_list(const fsvg_streams *streams, fsvg_document *document)
{
    if (streams->len == 0)
        fsvg_document_add(document, FSVG_BLOCK_PARAGRAPH, FSVG_STR("No profiles."));
    for (size_t first = 0, end = 0; first < streams->len; first = end) {
        while (end < streams->len &&
               fsvg_str_equal(streams->items[end].series, streams->items[first].series))
            end++;
        FSVG_TRY(put_series(&streams->items[first], end - first, document));
    }
    return FSVG_OK;
}
