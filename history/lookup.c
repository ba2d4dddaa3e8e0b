/* The `lookup` table lists rows under a short key, and the row itself says whether it is the one.
 * A key starts with the row's first column, so that what one profile adds lies in few pages. Most
 * stacks and paths directly follow their parent: those are found there, and are not listed. */
#include "history/lookup.h"

#include "base/hash.h"

enum {
    TEXT_KEY_BITS = 31,
    ROW_HASH_BITS = 16,
};

/* What is looked for: a text, or the columns that tell a row apart. */
typedef struct entry {
    fsvg_part part;
    const uint32_t *row; /* NULL for a text */
    fsvg_str bytes;
} entry;

static entry row_entry(fsvg_part part, const uint32_t *row)
{
    return (entry){part, row, {(const char *)row, fsvg_part_layouts[part].key_width * sizeof *row}};
}

static entry stored_entry(fsvg_dictionary *dictionary, fsvg_part part, uint32_t id)
{
    if (part == FSVG_PART_STRINGS)
        return (entry){part, NULL, fsvg_dictionary_text(dictionary, id)};
    return row_entry(part, fsvg_dictionary_row(dictionary, part, id));
}

static bool is_at(fsvg_dictionary *dictionary, const entry *wanted, uint64_t id)
{
    return id < fsvg_dictionary_count(dictionary, wanted->part) &&
           fsvg_str_equal(stored_entry(dictionary, wanted->part, (uint32_t)id).bytes,
                          wanted->bytes);
}

/* Stored, so it must be the same on every machine and in every release. */
static fsvg_sql_value key_of(const entry *e)
{
    if (!e->row)
        return FSVG_SQL_INT(XXH3_64bits(e->bytes.ptr, e->bytes.len) >> (64 - TEXT_KEY_BITS));
    uint32_t mixed = 0;
    for (size_t column = 1; column < fsvg_part_layouts[e->part].key_width; column++)
        mixed = (mixed + e->row[column]) * UINT32_C(2654435761);
    return FSVG_SQL_INT((uint64_t)e->row[0] << ROW_HASH_BITS | mixed >> (32 - ROW_HASH_BITS));
}

static bool would_follow_parent(const entry *e, uint64_t id)
{
    return e->row && fsvg_part_layouts[e->part].columns[FSVG_ROW_PARENT] == (int)e->part &&
           id == (uint64_t)e->row[FSVG_ROW_PARENT] + 1;
}

/* A row that refers to a new one is new itself. */
static bool may_be_stored(const fsvg_dictionary *dictionary, const entry *e)
{
    const fsvg_part_layout *layout = &fsvg_part_layouts[e->part];
    for (size_t column = 0; e->row && column < layout->key_width; column++) {
        int holds = layout->columns[column];
        if (holds < FSVG_PART_COUNT && e->row[column] >= dictionary->parts[holds].indexed)
            return false;
    }
    return dictionary->parts[e->part].indexed > 0;
}

/* Leaves `*id` as it is if the database has no such row. */
static fsvg_status find_stored(fsvg_dictionary *dictionary, const entry *wanted, uint32_t *id)
{
    fsvg_rows rows = fsvg_sql_select(
        dictionary->db,
        FSVG_SQL("SELECT id FROM lookup WHERE part = ? AND key = ?",
                 FSVG_SQL_INT(fsvg_part_layouts[wanted->part].stored_as), key_of(wanted)));
    while (fsvg_rows_next(&rows)) {
        if (is_at(dictionary, wanted, (uint64_t)fsvg_row_int(&rows, 0)))
            *id = (uint32_t)fsvg_row_int(&rows, 0);
    }
    return rows.status;
}

/* Gives the id that a new row would have if there is none. */
static fsvg_status find(fsvg_dictionary *dictionary, const entry *wanted, uint32_t *id)
{
    fsvg_map *found = &dictionary->parts[wanted->part].found;
    uint32_t count = (uint32_t)fsvg_dictionary_count(dictionary, wanted->part);
    *id = wanted->row ? wanted->row[0] + 1 : 0;
    if (would_follow_parent(wanted, *id) && (*id == count || is_at(dictionary, wanted, *id)))
        return FSVG_OK;
    uint64_t hash = fsvg_hash(wanted->bytes);
    for (; (*id = fsvg_map_get(found, hash)) != FSVG_NONE; hash++) {
        if (is_at(dictionary, wanted, *id))
            return FSVG_OK;
    }
    *id = count;
    if (may_be_stored(dictionary, wanted))
        FSVG_TRY(find_stored(dictionary, wanted, id));
    return fsvg_map_set(&dictionary->arena, found, hash, *id);
}

static fsvg_status find_or_add(fsvg_dictionary *dictionary, const entry *wanted, uint32_t *id)
{
    FSVG_TRY(find(dictionary, wanted, id));
    if (*id < fsvg_dictionary_count(dictionary, wanted->part))
        return dictionary->status;
    return wanted->row ? fsvg_dictionary_append(dictionary, wanted->part, wanted->row)
                       : fsvg_dictionary_append_text(dictionary, wanted->bytes);
}

fsvg_status fsvg_lookup_text(fsvg_dictionary *dictionary, fsvg_str text, uint32_t *id)
{
    *id = 0;
    return text.len ? find_or_add(dictionary, &(entry){FSVG_PART_STRINGS, NULL, text}, id)
                    : FSVG_OK;
}

fsvg_status fsvg_lookup_row(fsvg_dictionary *dictionary, fsvg_part part, const uint32_t *row,
                            uint32_t *id)
{
    static const uint32_t zeros[FSVG_MAX_ROW_WIDTH];
    entry wanted = row_entry(part, row);
    *id = 0;
    if (memcmp(row, zeros, wanted.bytes.len) == 0)
        return FSVG_OK;
    FSVG_TRY(find_or_add(dictionary, &wanted, id));
    if (part == FSVG_PART_FRAMES)
        return fsvg_dictionary_see_line(dictionary, *id, row[FSVG_FRAME_LINE]);
    return FSVG_OK;
}

fsvg_status fsvg_lookup_save(fsvg_dictionary *dictionary)
{
    for (fsvg_part part = 0; part < FSVG_PART_COUNT; part++) {
        size_t count = fsvg_dictionary_count(dictionary, part);
        for (size_t id = FSVG_MAX(dictionary->parts[part].indexed, 1); id < count; id++) {
            entry added = stored_entry(dictionary, part, (uint32_t)id);
            if (would_follow_parent(&added, id))
                continue;
            FSVG_TRY(fsvg_sql_run(dictionary->db,
                                  FSVG_SQL("INSERT OR IGNORE INTO lookup VALUES (?, ?, ?)",
                                           FSVG_SQL_INT(fsvg_part_layouts[part].stored_as),
                                           key_of(&added), FSVG_SQL_INT(id))));
        }
        dictionary->parts[part].indexed = count;
    }
    return FSVG_OK;
}
