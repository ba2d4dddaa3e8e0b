/* A line's address and length predict it, so one comparison takes the place of hashing its text.
 * What is left is waiting for memory, so lines go in batches, whose waits overlap. */
#include "read/profile/perf/script/block.h"

#include "base/hash.h"

enum {
    /* Addresses can differ without end, as a JIT's do, so the records are dropped now and then. */
    MOST_BYTES = 16 << 20,
    BATCH_SIZE = 48,
    ADDRESS_END = 17, /* after a tab and 16 digits */
    CACHE_LINE = 64,
};

typedef struct record {
    uint32_t len, frame;
    char text[];
} record;

static record *record_at(const fsvg_perf_block *block, uint32_t index)
{
    return (record *)(block->records.items + index);
}

static bool starts_like_frame(fsvg_str line)
{
    return line.len > ADDRESS_END && line.ptr[0] == '\t';
}

static uint64_t address_key(fsvg_str line)
{
    uint64_t halves[2];
    memcpy(halves, line.ptr + ADDRESS_END - sizeof halves, sizeof halves);
    return ((halves[0] + line.len) * 0xD1B54A32D192ED03U) ^ halves[1];
}

static inline bool holds(const fsvg_perf_block *block, uint32_t index, fsvg_str line)
{
    if (index == FSVG_NONE)
        return false;
    const record *known = record_at(block, index);
    return known->len == line.len && memcmp(known->text, line.ptr, line.len) == 0;
}

/* Goes by the whole text where another line has the same address, as in another process. */
static fsvg_status find_or_add(fsvg_perf_block *block, fsvg_arena *arena, fsvg_str line,
                               uint32_t *index)
{
    uint64_t key = address_key(line);
    *index = fsvg_map_get(&block->record_by_key, key);
    if (*index != FSVG_NONE && !holds(block, *index, line)) {
        key = fsvg_hash(line);
        *index = fsvg_map_get(&block->record_by_key, key);
    }
    if (holds(block, *index, line))
        return FSVG_OK;

    const size_t word = sizeof *block->records.items;
    size_t end = block->records.len + (sizeof(record) + line.len + word - 1) / word;
    FSVG_TRY(FSVG_RESERVE(arena, block->records, end + CACHE_LINE / word));
    *index = (uint32_t)block->records.len;
    block->records.len = end;
    record *added = record_at(block, *index);
    *added = (record){.len = (uint32_t)line.len};
    memcpy(added->text, line.ptr, line.len);
    return fsvg_map_set(arena, &block->record_by_key, key, *index);
}

static void guess_record(const fsvg_perf_block *block, fsvg_str text, fsvg_perf_line *line)
{
    line->record = fsvg_map_get(&block->record_by_key, address_key(text));
    if (line->record == FSVG_NONE)
        return;
    const record *likely = record_at(block, line->record);
    __builtin_prefetch(likely);
    __builtin_prefetch((const char *)likely + CACHE_LINE);
}

static fsvg_status split_batch(fsvg_perf_block *block, fsvg_arena *arena, fsvg_str *rest)
{
    FSVG_TRY(FSVG_RESERVE(arena, block->lines, block->lines.len + BATCH_SIZE));
    fsvg_perf_line *lines = block->lines.items + block->lines.len;
    fsvg_str texts[BATCH_SIZE];
    size_t count = 0;
    for (; count < BATCH_SIZE && rest->len > 0; count++) {
        const char *end = memchr(rest->ptr, '\n', rest->len);
        fsvg_str text = texts[count] =
            (fsvg_str){rest->ptr, end ? (size_t)(end - rest->ptr) + 1 : rest->len};
        *rest = (fsvg_str){rest->ptr + text.len, rest->len - text.len};
        lines[count] = (fsvg_perf_line){.len = (uint32_t)text.len, .record = FSVG_NONE};
        if (starts_like_frame(text))
            fsvg_map_prefetch(&block->record_by_key, address_key(text));
    }
    block->lines.len += count;
    for (size_t i = 0; i < count; i++) {
        if (starts_like_frame(texts[i]))
            guess_record(block, texts[i], &lines[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!starts_like_frame(texts[i]))
            continue;
        if (!holds(block, lines[i].record, texts[i]))
            FSVG_TRY(find_or_add(block, arena, texts[i], &lines[i].record));
        lines[i].frame = record_at(block, lines[i].record)->frame;
    }
    return FSVG_OK;
}

fsvg_status fsvg_perf_split_block(fsvg_perf_block *block, fsvg_arena *arena, fsvg_str text)
{
    if (block->records.len * sizeof *block->records.items > MOST_BYTES) {
        FSVG_RELEASE(arena, block->record_by_key.slots);
        block->records.len = block->record_by_key.count = 0;
    }
    block->text = text;
    block->lines.len = 0;
    while (text.len > 0)
        FSVG_TRY(split_batch(block, arena, &text));
    return FSVG_OK;
}

void fsvg_perf_remember_frame(fsvg_perf_block *block, const fsvg_perf_line *line, uint32_t frame)
{
    if (line->record != FSVG_NONE)
        record_at(block, line->record)->frame = frame;
}
