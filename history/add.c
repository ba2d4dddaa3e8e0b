/* A profile becomes rows of the dictionary and a chunk. */
#include "history/store.h"

#include "base/sort.h"
#include "history/lookup.h"

/* Each array gives dictionary ids by the profile's; 0 until needed. */
typedef struct importer {
    fsvg_dictionary *dictionary;
    const fsvg_profile *profile;
    const fsvg_tags *tags;
    fsvg_arena *arena;
    uint32_t *frames, *stacks, *labels, *locations, *paths, *samples;
} importer;

static fsvg_status import_text(importer *im, uint32_t string, uint32_t *id)
{
    return fsvg_lookup_text(im->dictionary, fsvg_frames_string(&im->profile->frames, string), id);
}

static fsvg_status import_frame(importer *im, uint32_t id)
{
    if (im->frames[id])
        return FSVG_OK;
    const fsvg_frame *frame = &im->profile->frames.list.items[id];
    uint32_t row[] = {[FSVG_FRAME_KIND] = frame->kind, [FSVG_FRAME_LINE] = frame->line};
    FSVG_TRY(import_text(im, frame->name, &row[FSVG_FRAME_NAME]));
    FSVG_TRY(import_text(im, frame->file, &row[FSVG_FRAME_FILE]));
    FSVG_TRY(import_text(im, frame->module, &row[FSVG_FRAME_MODULE]));
    FSVG_TRY(import_text(im, frame->detail, &row[FSVG_FRAME_DETAIL]));
    return fsvg_lookup_row(im->dictionary, FSVG_PART_FRAMES, row, &im->frames[id]);
}

static fsvg_status import_location(importer *im, uint32_t id)
{
    if (im->locations[id])
        return FSVG_OK;
    fsvg_location location = fsvg_lines_location(&im->profile->lines, id);
    FSVG_TRY(import_frame(im, location.frame));
    uint32_t row[] = {im->frames[location.frame], 0, location.line, location.is_inlined};
    FSVG_TRY(import_text(im, location.file, &row[FSVG_LOCATION_FILE]));
    return fsvg_lookup_row(im->dictionary, FSVG_PART_LOCATIONS, row, &im->locations[id]);
}

/* The stacks, or the paths of lines: only those that lead to a sample. */
static fsvg_status import_tree(importer *im, fsvg_part part, uint32_t **ids)
{
    const fsvg_profile *profile = im->profile;
    bool are_stacks = part == FSVG_PART_STACKS, *is_used;
    const fsvg_stacks *tree = are_stacks ? &profile->stacks : &profile->lines.paths;
    FSVG_TRY(FSVG_ALLOC(im->arena, *ids, tree->parent.len + 1));
    FSVG_TRY(FSVG_ALLOC(im->arena, is_used, tree->parent.len + 1));
    for (size_t i = 0; i < profile->samples.len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        is_used[are_stacks ? sample.stack : sample.lines] = true;
    }
    for (size_t id = tree->parent.len; id-- > 1;)
        is_used[tree->parent.items[id]] |= is_used[id];

    for (size_t id = 1; id < tree->parent.len; id++) {
        if (!is_used[id])
            continue;
        uint32_t item = tree->frame.items[id];
        FSVG_TRY(are_stacks ? import_frame(im, item) : import_location(im, item));
        uint32_t row[] = {(*ids)[tree->parent.items[id]],
                          are_stacks ? im->frames[item] : im->locations[item]};
        FSVG_TRY(fsvg_lookup_row(im->dictionary, part, row, &(*ids)[id]));
    }
    return FSVG_OK;
}

static fsvg_status import_labels(importer *im, uint32_t set)
{
    if (im->labels[set])
        return FSVG_OK;
    fsvg_labels labels = fsvg_profile_labels(im->profile, set);
    for (size_t i = 0; i < labels.len; i++) {
        uint32_t row[] = {im->labels[set], 0, 0};
        fsvg_str key = fsvg_frames_string(&im->profile->frames, labels.items[i].key);
        FSVG_TRY(fsvg_displace_key(im->tags, im->arena, &key));
        FSVG_TRY(fsvg_lookup_text(im->dictionary, key, &row[FSVG_LABEL_KEY]));
        FSVG_TRY(import_text(im, labels.items[i].value, &row[FSVG_LABEL_VALUE]));
        FSVG_TRY(fsvg_lookup_row(im->dictionary, FSVG_PART_LABELS, row, &im->labels[set]));
    }
    return FSVG_OK;
}

static fsvg_status import_samples(importer *im)
{
    const fsvg_profile *profile = im->profile;
    FSVG_TRY(FSVG_ALLOC(im->arena, im->frames, profile->frames.list.len));
    FSVG_TRY(FSVG_ALLOC(im->arena, im->locations, profile->lines.locations.texts.len));
    FSVG_TRY(FSVG_ALLOC(im->arena, im->labels, profile->label_sets.texts.len));
    FSVG_TRY(FSVG_ALLOC(im->arena, im->samples, profile->samples.len));
    FSVG_TRY(import_tree(im, FSVG_PART_STACKS, &im->stacks));
    FSVG_TRY(import_tree(im, FSVG_PART_PATHS, &im->paths));
    for (size_t i = 0; i < profile->samples.len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        FSVG_TRY(import_labels(im, sample.labels));
        uint32_t row[] = {im->stacks[sample.stack], im->labels[sample.labels], sample.side,
                          im->paths[sample.lines]};
        FSVG_TRY(fsvg_lookup_row(im->dictionary, FSVG_PART_SAMPLES, row, &im->samples[i]));
    }
    return FSVG_OK;
}

static int by_value(const void *context, uint32_t a, uint32_t b)
{
    const uint32_t *values = context;
    return FSVG_COMPARE(values[a], values[b]);
}

static fsvg_status make_chunk(importer *im, fsvg_piece *chunk)
{
    const fsvg_profile *profile = im->profile;
    fsvg_arena *arena = im->arena;
    FSVG_TRY(import_samples(im));
    *chunk = (fsvg_piece){
        .facts = {.profiles = 1,
                  .duration = FSVG_MAX(0, profile->duration),
                  .truncated_samples = FSVG_MAX(0, profile->truncated_samples),
                  .note_count = FSVG_MIN(profile->notes.len, FSVG_MAX_PIECE_NOTES)},
        .metric_count = profile->metrics.len,
    };
    for (size_t i = 0; i < chunk->facts.note_count; i++)
        chunk->facts.notes[i] = profile->notes.items[i];
    for (size_t metric = 0; metric < chunk->metric_count; metric++)
        FSVG_TRY(FSVG_PUSH(arena, chunk->periods, profile->metrics.items[metric].meaning.period));

    uint32_t *order;
    FSVG_TRY(FSVG_ALLOC(arena, order, profile->samples.len));
    for (uint32_t i = 0; i < profile->samples.len; i++)
        order[i] = i;
    FSVG_TRY(fsvg_sort_ids(order, profile->samples.len, by_value, im->samples));
    for (size_t i = 0; i < profile->samples.len; i++) {
        FSVG_TRY(FSVG_PUSH(arena, chunk->samples, im->samples[order[i]]));
        for (size_t metric = 0; metric < chunk->metric_count; metric++)
            FSVG_TRY(FSVG_PUSH(arena, chunk->weights,
                               fsvg_sample_weight(&profile->metrics.items[metric], order[i])));
    }
    return FSVG_OK;
}

/* A chunk, and what it is filed under. */
typedef struct filing {
    fsvg_sql_value series, tags, shape, shown;
    int64_t time;
    fsvg_piece chunk;
} filing;

static fsvg_status claim(fsvg_history *history, int64_t chunk)
{
    return fsvg_map_set(&history->arena, &history->claimed, (uint64_t)chunk, 0);
}

/* Whatever its default metric, since --metric does not make it another profile. */
static fsvg_status find_twin(fsvg_history *history, const filing *f, bool *found)
{
    fsvg_rows rows = fsvg_sql_select(
        &history->db,
        FSVG_SQL("SELECT pieces.id FROM streams CROSS JOIN pieces ON stream = streams.id"
                 " WHERE series = ? AND tags = ? AND shape = ? AND level = 0 AND time = ?",
                 f->series, f->tags, f->shape, FSVG_SQL_INT(f->time)));
    fsvg_str plain = {0};
    for (*found = false; !*found && fsvg_rows_next(&rows);) {
        if (fsvg_map_get(&history->claimed, (uint64_t)fsvg_row_int(&rows, 0)) != FSVG_NONE)
            continue;
        if (plain.len == 0)
            FSVG_TRY(fsvg_store_encode(history, &f->chunk, &plain));
        FSVG_TRY(fsvg_store_read(history, fsvg_row_int(&rows, 0), f->chunk.metric_count));
        *found = fsvg_str_equal(plain, fsvg_buffer_text(&history->plain));
    }
    return *found ? claim(history, fsvg_row_int(&rows, 0)) : rows.status;
}

static fsvg_status find_stream(fsvg_database *db, const filing *f, fsvg_arena *arena,
                               fsvg_stream *stream)
{
    FSVG_TRY(
        fsvg_sql_run(db, FSVG_SQL("INSERT INTO streams VALUES (NULL, ?, ?, ?, ?, 1, ?5, ?5)"
                                  " ON CONFLICT (series, tags, shape, shown)"
                                  " DO UPDATE SET profiles = profiles + 1",
                                  f->series, f->tags, f->shape, f->shown, FSVG_SQL_INT(f->time))));
    int64_t id;
    FSVG_TRY(fsvg_sql_number(db,
                             FSVG_SQL("SELECT id FROM streams"
                                      " WHERE series = ? AND tags = ? AND shape = ? AND shown = ?",
                                      f->series, f->tags, f->shape, f->shown),
                             &id));
    FSVG_TRY(fsvg_stream_load(db, id, arena, stream));
    return stream->profiles == 1 ? fsvg_stream_index(db, stream) : FSVG_OK;
}

static fsvg_status store_chunk(fsvg_history *history, const filing *f, fsvg_arena *arena)
{
    fsvg_database *db = &history->db;
    fsvg_stream stream;
    int64_t chunk;
    FSVG_TRY(find_stream(db, f, arena, &stream));
    FSVG_TRY(fsvg_store_insert(history, stream.id, FSVG_CHUNK_LEVEL, f->time, &f->chunk));
    FSVG_TRY(fsvg_sql_number(db, FSVG_SQL_PLAIN("SELECT last_insert_rowid()"), &chunk));
    FSVG_TRY(claim(history, chunk));

    fsvg_stale_time stale = {stream.id, f->time, f->chunk.metric_count};
    FSVG_TRY(FSVG_PUSH(&history->arena, history->stale, stale));
    /* The buckets around the stream's old end may be complete now. */
    stale.time = stream.last;
    if (stream.last < f->time)
        FSVG_TRY(FSVG_PUSH(&history->arena, history->stale, stale));
    return fsvg_sql_run(
        db,
        FSVG_SQL("UPDATE streams SET first = min(first, ?2), last = max(last, ?2) WHERE id = ?1",
                 FSVG_SQL_INT(stream.id), FSVG_SQL_INT(f->time)));
}

static fsvg_status add(fsvg_history *history, const fsvg_entry *entry, const fsvg_profile *profile,
                       fsvg_arena *arena, bool *is_new)
{
    fsvg_str tags, shape;
    FSVG_TRY(fsvg_tags_encode(&entry->tags, arena, &tags));
    FSVG_TRY(fsvg_shape_encode(profile, &entry->tags, arena, &shape));
    filing f = {
        .series = FSVG_SQL_BYTES(fsvg_str_of(entry->series)),
        .tags = FSVG_SQL_BYTES(tags),
        .shape = FSVG_SQL_BYTES(shape),
        .shown = FSVG_SQL_INT(profile->metric),
        .time = entry->time,
    };
    FSVG_TRY(fsvg_store_prepare(history));
    importer im = {&history->dictionary, profile, &entry->tags, .arena = arena};
    FSVG_TRY(make_chunk(&im, &f.chunk));
    bool has_twin;
    FSVG_TRY(find_twin(history, &f, &has_twin));
    *is_new = !has_twin;
    return has_twin ? FSVG_OK : store_chunk(history, &f, arena);
}

fsvg_status fsvg_history_add(fsvg_history *history, const fsvg_entry *entry,
                             const fsvg_profile *profile, bool *is_new)
{
    fsvg_arena scratch = {0};
    fsvg_status status = add(history, entry, profile, &scratch, is_new);
    fsvg_arena_free(&scratch);
    return status;
}
