/* Each table is stored in blocks of rows, under the id (table << 32 | block). A block is a count of
 * rows, then either that many sized strings, or each column as differences from the row before. Row
 * 0 is stored like any other. Schema 1 has larger blocks, and its samples lack their last column.
 */
#include "history/dictionary.h"

#include "base/varint.h"

enum {
    /* A profile's rare stacks lie all over the tables, and each costs a block. */
    BLOCK_BITS = 7,
    SCHEMA_1_BLOCK_BITS = 11,
    /* What a column holds, if not ids of a table. */
    FLAG = FSVG_PART_COUNT,
    NUMBER,
};

const fsvg_part_layout fsvg_part_layouts[FSVG_PART_COUNT] = {
    [FSVG_PART_FRAMES] = {1,
                          6,
                          5,
                          {FSVG_PART_STRINGS, FSVG_PART_STRINGS, FSVG_PART_STRINGS,
                           FSVG_PART_STRINGS, FLAG, NUMBER}},
    [FSVG_PART_STACKS] = {2, 2, 2, {FSVG_PART_STACKS, FSVG_PART_FRAMES}},
    [FSVG_PART_LABELS] = {3, 3, 3, {FSVG_PART_LABELS, FSVG_PART_STRINGS, FSVG_PART_STRINGS}},
    [FSVG_PART_SAMPLES] = {4, 4, 4, {FSVG_PART_STACKS, FSVG_PART_LABELS, FLAG, FSVG_PART_PATHS}},
    [FSVG_PART_LOCATIONS] = {5, 4, 4, {FSVG_PART_FRAMES, FSVG_PART_STRINGS, NUMBER, FLAG}},
    [FSVG_PART_PATHS] = {6, 2, 2, {FSVG_PART_PATHS, FSVG_PART_LOCATIONS}},
};

typedef struct fsvg_dictionary_block {
    void *rows; /* cells row by row, or an fsvg_str for each; NULL until it is read */
    bool has_changed;
} block;

static const uint32_t zeros[FSVG_MAX_ROW_WIDTH];

static size_t block_rows(const fsvg_dictionary *dictionary)
{
    return (size_t)1 << dictionary->block_bits;
}

static size_t rows_in_block(const fsvg_dictionary *dictionary, fsvg_part part, size_t number)
{
    return FSVG_MIN(dictionary->parts[part].count - number * block_rows(dictionary),
                    block_rows(dictionary));
}

static fsvg_sql_value block_id(fsvg_part part, size_t number)
{
    return FSVG_SQL_INT(fsvg_pair(fsvg_part_layouts[part].stored_as, (uint32_t)number));
}

static fsvg_status allocate_rows(fsvg_dictionary *dictionary, fsvg_part part, block *into)
{
    size_t size = part == FSVG_PART_STRINGS ? sizeof(fsvg_str)
                                            : fsvg_part_layouts[part].width * sizeof(uint32_t);
    into->rows = fsvg_arena_alloc(&dictionary->arena, block_rows(dictionary), size);
    return into->rows ? FSVG_OK : FSVG_ERR_MEMORY;
}

static fsvg_status take_strings(fsvg_dictionary *dictionary, fsvg_unpacker *in, size_t count,
                                fsvg_str *texts)
{
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(fsvg_arena_copy(&dictionary->arena, fsvg_unpack_sized(in), &texts[i]));
    return FSVG_OK;
}

static uint64_t column_limit(const fsvg_dictionary *dictionary, int holds)
{
    if (holds < FSVG_PART_COUNT)
        return dictionary->parts[holds].count;
    return holds == FLAG ? 2 : UINT64_C(1) << 32;
}

static void take_rows(const fsvg_dictionary *dictionary, fsvg_part part, fsvg_unpacker *in,
                      size_t number, uint32_t *cells)
{
    const fsvg_part_layout *layout = &fsvg_part_layouts[part];
    size_t first = number * block_rows(dictionary), count = rows_in_block(dictionary, part, number);
    size_t stored = layout->width - (part == FSVG_PART_SAMPLES && dictionary->db->version == 1);
    for (size_t column = 0; column < stored; column++) {
        bool is_parent = layout->columns[column] == (int)part;
        uint64_t limit = column_limit(dictionary, layout->columns[column]), value = 0;
        for (size_t row = 0; row < count; row++) {
            value += (uint64_t)fsvg_unpack_signed(in);
            in->broken |= value >= (is_parent ? FSVG_MAX(first + row, 1) : limit);
            cells[row * layout->width + column] = (uint32_t)value;
        }
    }
}

/* Into `dictionary->plain`. */
static fsvg_status fetch_block(fsvg_dictionary *dictionary, fsvg_part part, size_t number)
{
    fsvg_database *db = dictionary->db;
    fsvg_rows rows = fsvg_sql_select(
        db, FSVG_SQL("SELECT data FROM dictionary WHERE id = ?", block_id(part, number)));
    if (fsvg_rows_next(&rows))
        return fsvg_database_unpack(db, fsvg_row_bytes(&rows, 0), &dictionary->arena,
                                    &dictionary->plain);
    FSVG_TRY(rows.status);
    return fsvg_database_damaged(db, "a part of the dictionary is missing");
}

static fsvg_status read_block(fsvg_dictionary *dictionary, fsvg_part part, size_t number)
{
    block read = {0};
    FSVG_TRY(fetch_block(dictionary, part, number));
    FSVG_TRY(allocate_rows(dictionary, part, &read));
    fsvg_unpacker in = {.rest = fsvg_buffer_text(&dictionary->plain)};
    size_t count = rows_in_block(dictionary, part, number);
    in.broken = fsvg_unpack(&in, count) != count;
    if (part == FSVG_PART_STRINGS)
        FSVG_TRY(take_strings(dictionary, &in, count, read.rows));
    else
        take_rows(dictionary, part, &in, number, read.rows);
    if (in.broken)
        return fsvg_database_damaged(dictionary->db, "the dictionary is invalid");
    dictionary->parts[part].blocks.items[number] = read;
    return FSVG_OK;
}

/* Its rows are NULL if they cannot be read. */
static block *block_of(fsvg_dictionary *dictionary, fsvg_part part, size_t id)
{
    size_t number = id >> dictionary->block_bits;
    block *found = &dictionary->parts[part].blocks.items[number];
    if (!found->rows && dictionary->status == FSVG_OK)
        dictionary->status = read_block(dictionary, part, number);
    return found;
}

static uint32_t *cells_of(const fsvg_dictionary *dictionary, const block *holder, fsvg_part part,
                          size_t id)
{
    uint32_t *cells = holder->rows;
    return cells + (id & (block_rows(dictionary) - 1)) * fsvg_part_layouts[part].width;
}

static fsvg_str *text_of(const fsvg_dictionary *dictionary, const block *holder, size_t id)
{
    fsvg_str *texts = holder->rows;
    return &texts[id & (block_rows(dictionary) - 1)];
}

const uint32_t *fsvg_dictionary_row(fsvg_dictionary *dictionary, fsvg_part part, uint32_t id)
{
    const block *holder = block_of(dictionary, part, id);
    return holder->rows ? cells_of(dictionary, holder, part, id) : zeros;
}

fsvg_str fsvg_dictionary_text(fsvg_dictionary *dictionary, uint32_t id)
{
    const block *holder = block_of(dictionary, FSVG_PART_STRINGS, id);
    return holder->rows ? *text_of(dictionary, holder, id) : FSVG_STR("");
}

/* Gives the block that holds the new row. */
static fsvg_status lengthen(fsvg_dictionary *dictionary, fsvg_part part, block **last)
{
    size_t id = dictionary->parts[part].count;
    if (id >= FSVG_NONE)
        return FSVG_ERR_MEMORY;
    if (id % block_rows(dictionary) == 0) {
        block added = {0};
        FSVG_TRY(allocate_rows(dictionary, part, &added));
        FSVG_TRY(FSVG_PUSH(&dictionary->arena, dictionary->parts[part].blocks, added));
    }
    *last = block_of(dictionary, part, id);
    FSVG_TRY(dictionary->status);
    (*last)->has_changed = true;
    dictionary->parts[part].count++;
    return FSVG_OK;
}

fsvg_status fsvg_dictionary_append(fsvg_dictionary *dictionary, fsvg_part part, const uint32_t *row)
{
    block *last;
    FSVG_TRY(lengthen(dictionary, part, &last));
    memcpy(cells_of(dictionary, last, part, dictionary->parts[part].count - 1), row,
           fsvg_part_layouts[part].width * sizeof *row);
    return FSVG_OK;
}

fsvg_status fsvg_dictionary_append_text(fsvg_dictionary *dictionary, fsvg_str text)
{
    block *last;
    FSVG_TRY(lengthen(dictionary, FSVG_PART_STRINGS, &last));
    size_t id = dictionary->parts[FSVG_PART_STRINGS].count - 1;
    return fsvg_arena_copy(&dictionary->arena, text, text_of(dictionary, last, id));
}

fsvg_status fsvg_dictionary_see_line(fsvg_dictionary *dictionary, uint32_t frame, uint32_t line)
{
    block *holder = block_of(dictionary, FSVG_PART_FRAMES, frame);
    FSVG_TRY(dictionary->status);
    uint32_t *stored = cells_of(dictionary, holder, FSVG_PART_FRAMES, frame) + FSVG_FRAME_LINE;
    if (line != 0 && (*stored == 0 || line < *stored)) {
        *stored = line;
        holder->has_changed = true;
    }
    return FSVG_OK;
}

/* The last block tells how many rows there are. */
static fsvg_status count_rows(fsvg_dictionary *dictionary, fsvg_part part)
{
    fsvg_database *db = dictionary->db;
    int64_t blocks;
    FSVG_TRY(fsvg_sql_number(
        db,
        FSVG_SQL("SELECT id - ?1 + 1 FROM dictionary WHERE id BETWEEN ?1 AND ?2"
                 " ORDER BY id DESC LIMIT 1",
                 block_id(part, 0), block_id(part, (FSVG_NONE >> dictionary->block_bits) - 1)),
        &blocks));
    if (blocks <= 0)
        return FSVG_OK;
    /* A damaged id would have no neighbour, and must not decide how much is allocated. */
    size_t last = (size_t)blocks - 1;
    if (last > 0)
        FSVG_TRY(fetch_block(dictionary, part, last - 1));
    FSVG_TRY(fetch_block(dictionary, part, last));
    fsvg_unpacker in = {.rest = fsvg_buffer_text(&dictionary->plain)};
    size_t rows = (size_t)fsvg_unpack(&in, block_rows(dictionary));
    if (rows == 0)
        return fsvg_database_damaged(db, "the dictionary is invalid");
    dictionary->parts[part].count = last * block_rows(dictionary) + rows;
    dictionary->parts[part].indexed = dictionary->parts[part].count;
    return FSVG_EXTEND(&dictionary->arena, dictionary->parts[part].blocks, last + 1);
}

fsvg_status fsvg_dictionary_open(fsvg_dictionary *dictionary, fsvg_database *db)
{
    dictionary->db = db;
    dictionary->block_bits = db->version == 1 ? SCHEMA_1_BLOCK_BITS : BLOCK_BITS;
    for (fsvg_part part = 0; part < FSVG_PART_COUNT; part++) {
        FSVG_TRY(count_rows(dictionary, part));
        if (dictionary->parts[part].count == 0)
            FSVG_TRY(part == FSVG_PART_STRINGS
                         ? fsvg_dictionary_append_text(dictionary, FSVG_STR(""))
                         : fsvg_dictionary_append(dictionary, part, zeros));
    }
    return FSVG_OK;
}

static void put_block(fsvg_dictionary *dictionary, fsvg_part part, size_t number, fsvg_output *out)
{
    uint32_t first = (uint32_t)(number * block_rows(dictionary));
    uint32_t end = first + (uint32_t)rows_in_block(dictionary, part, number);
    fsvg_put_varint(out, end - first);
    for (uint32_t id = first; part == FSVG_PART_STRINGS && id < end; id++)
        fsvg_put_sized(out, fsvg_dictionary_text(dictionary, id));
    for (size_t column = 0; column < fsvg_part_layouts[part].width; column++) {
        int64_t previous = 0;
        for (uint32_t id = first; id < end; id++) {
            int64_t value = fsvg_dictionary_row(dictionary, part, id)[column];
            fsvg_put_signed_varint(out, value - previous);
            previous = value;
        }
    }
}

fsvg_status fsvg_dictionary_save(fsvg_dictionary *dictionary)
{
    FSVG_TRY(dictionary->status);
    fsvg_output out = fsvg_output_to_memory(&dictionary->arena);
    for (fsvg_part part = 0; part < FSVG_PART_COUNT; part++) {
        for (size_t number = 0; number < dictionary->parts[part].blocks.len; number++) {
            if (!dictionary->parts[part].blocks.items[number].has_changed)
                continue;
            out.pending.len = 0;
            put_block(dictionary, part, number, &out);
            fsvg_str plain, packed;
            FSVG_TRY(fsvg_output_text(&out, &plain));
            FSVG_TRY(fsvg_database_pack(dictionary->db, plain, &packed));
            FSVG_TRY(fsvg_sql_run(dictionary->db,
                                  FSVG_SQL("INSERT OR REPLACE INTO dictionary VALUES (?, ?)",
                                           block_id(part, number), FSVG_SQL_BYTES(packed))));
            dictionary->parts[part].blocks.items[number].has_changed = false;
        }
    }
    return FSVG_OK;
}
