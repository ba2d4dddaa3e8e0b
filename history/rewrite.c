#include "history/rewrite.h"

#include "history/lookup.h"

/* While tracing, a needed row has a 1 in `ids`. */
static void mark_references(fsvg_dictionary *dictionary, fsvg_part part, uint32_t **ids)
{
    const fsvg_part_layout *layout = &fsvg_part_layouts[part];
    for (size_t id = fsvg_dictionary_count(dictionary, part); id-- > 0;) {
        const uint32_t *row = fsvg_dictionary_row(dictionary, part, (uint32_t)id);
        for (size_t column = 0; ids[part][id] && column < layout->width; column++) {
            if (layout->columns[column] < FSVG_PART_COUNT)
                ids[layout->columns[column]][row[column]] = 1;
        }
    }
}

fsvg_status fsvg_dictionary_trace(fsvg_dictionary *dictionary, const bool *is_sample_used,
                                  fsvg_arena *arena, fsvg_renumbering *renumbering)
{
    *renumbering = (fsvg_renumbering){0};
    uint32_t **ids = renumbering->ids;
    for (fsvg_part part = 0; part < FSVG_PART_COUNT; part++) {
        FSVG_TRY(FSVG_ALLOC(arena, ids[part], fsvg_dictionary_count(dictionary, part)));
        ids[part][0] = 1;
    }
    for (size_t id = 1; id < fsvg_dictionary_count(dictionary, FSVG_PART_SAMPLES); id++)
        ids[FSVG_PART_SAMPLES][id] = is_sample_used[id];
    for (fsvg_part part = FSVG_PART_SAMPLES; part > FSVG_PART_STRINGS; part--)
        mark_references(dictionary, part, ids);

    for (fsvg_part part = 0; part < FSVG_PART_COUNT; part++) {
        size_t count = fsvg_dictionary_count(dictionary, part);
        uint32_t next = 0;
        for (size_t id = 0; id < count; id++)
            ids[part][id] = ids[part][id] ? next++ : FSVG_NONE;
        renumbering->rows += count;
        renumbering->unused_rows += count - next;
    }
    return dictionary->status;
}

static fsvg_status copy_row(fsvg_dictionary *into, fsvg_dictionary *from, fsvg_part part,
                            uint32_t id, const fsvg_renumbering *renumbering)
{
    if (part == FSVG_PART_STRINGS)
        return fsvg_dictionary_append_text(into, fsvg_dictionary_text(from, id));
    const uint32_t *row = fsvg_dictionary_row(from, part, id);
    uint32_t copy[FSVG_MAX_ROW_WIDTH];
    for (size_t column = 0; column < fsvg_part_layouts[part].width; column++) {
        int holds = fsvg_part_layouts[part].columns[column];
        bool moves = renumbering && holds < FSVG_PART_COUNT;
        copy[column] = moves ? renumbering->ids[holds][row[column]] : row[column];
    }
    return fsvg_dictionary_append(into, part, copy);
}

static fsvg_status read_all(fsvg_dictionary *dictionary)
{
    for (uint32_t id = 0; id < fsvg_dictionary_count(dictionary, FSVG_PART_STRINGS); id++)
        fsvg_dictionary_text(dictionary, id);
    for (fsvg_part part = FSVG_PART_FRAMES; part < FSVG_PART_COUNT; part++) {
        for (uint32_t id = 0; id < fsvg_dictionary_count(dictionary, part); id++)
            fsvg_dictionary_row(dictionary, part, id);
    }
    return dictionary->status;
}

static fsvg_status rewrite(fsvg_dictionary *into, fsvg_dictionary *from,
                           const fsvg_renumbering *renumbering)
{
    fsvg_database *db = from->db;
    FSVG_TRY(read_all(from));
    FSVG_TRY(fsvg_database_upgrade(db));
    FSVG_TRY(fsvg_sql_run(db, FSVG_SQL_PLAIN("DELETE FROM dictionary")));
    FSVG_TRY(fsvg_sql_run(db, FSVG_SQL_PLAIN("DELETE FROM lookup")));
    FSVG_TRY(fsvg_dictionary_open(into, db));
    for (fsvg_part part = 0; part < FSVG_PART_COUNT; part++) {
        for (uint32_t id = 1; id < fsvg_dictionary_count(from, part); id++) {
            if (!renumbering || renumbering->ids[part][id] != FSVG_NONE)
                FSVG_TRY(copy_row(into, from, part, id, renumbering));
        }
    }
    FSVG_TRY(fsvg_dictionary_save(into));
    return fsvg_lookup_save(into);
}

fsvg_status fsvg_dictionary_rewrite(fsvg_dictionary *dictionary,
                                    const fsvg_renumbering *renumbering)
{
    fsvg_dictionary fresh = {0};
    fsvg_status status = rewrite(&fresh, dictionary, renumbering);
    fsvg_arena_free(&fresh.arena);
    fsvg_arena_free(&dictionary->arena);
    *dictionary = (fsvg_dictionary){0};
    return status;
}
