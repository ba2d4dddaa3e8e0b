/* A line's address and length predict it, so one comparison takes the place of hashing its text.
 * What is left is waiting for memory, so lines go in batches, whose waits overlap. */
#include "read/profile/perf/script/block.h"

#include "base/hash.h"

enum {
    /* Addresses can differ without end, as a JIT's do, so the records are dropped now and then. */
    MOST_BYTES = 16 << 20,
    BATCH_SIZE = 48,
    GUESS_BITS = 17,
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

static uint32_t *guess_for(const fsvg_perf_block *block, fsvg_str line)
{
    uint64_t halves[2];
    memcpy(halves, line.ptr + ADDRESS_END - sizeof halves, sizeof halves);
    uint64_t hash = ((halves[0] + line.len) * 0xD1B54A32D192ED03U) ^ halves[1];
    return &block->guesses[(hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> (64 - GUESS_BITS)];
}

static inline bool holds(const fsvg_perf_block *block, uint32_t index, fsvg_str line)
{
    const record *known = record_at(block, index);
    return known->len == line.len && memcmp(known->text, line.ptr, line.len) == 0;
}

static fsvg_status add_record(fsvg_perf_block *block, fsvg_arena *arena, fsvg_str line,
                              uint32_t *index)
{
    const size_t word = sizeof *block->records.items;
    size_t end = block->records.len + (sizeof(record) + line.len + word - 1) / word;
    FSVG_TRY(FSVG_RESERVE(arena, block->records, end + 2 * (CACHE_LINE / word)));
    *index = (uint32_t)block->records.len;
    block->records.len = end;
    record *added = record_at(block, *index);
    *added = (record){.len = (uint32_t)line.len};
    memcpy(added->text, line.ptr, line.len);
    return FSVG_OK;
}

static fsvg_status find_or_add(fsvg_perf_block *block, fsvg_arena *arena, fsvg_str line,
                               uint32_t *index)
{
    uint64_t key = fsvg_hash(line);
    *index = fsvg_map_get(&block->record_by_key, key);
    if (*index == FSVG_NONE || !holds(block, *index, line)) {
        FSVG_TRY(add_record(block, arena, line, index));
        FSVG_TRY(fsvg_map_set(arena, &block->record_by_key, key, *index));
    }
    *guess_for(block, line) = *index;
    return FSVG_OK;
}

static fsvg_status split_batch(fsvg_perf_block *block, fsvg_arena *arena, fsvg_str *rest)
{
    FSVG_TRY(FSVG_RESERVE(arena, block->lines, block->lines.len + BATCH_SIZE));
    fsvg_perf_line *lines = block->lines.items + block->lines.len;
    const char *at = rest->ptr, *end = at + rest->len;
    const uint32_t *guesses[BATCH_SIZE];
    size_t count = 0;
    for (; count < BATCH_SIZE && at < end; count++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        fsvg_str text = {at, (size_t)((newline ? newline + 1 : end) - at)};
        at += text.len;
        lines[count] = (fsvg_perf_line){.len = (uint32_t)text.len, .record = FSVG_NONE};
        guesses[count] = starts_like_frame(text) ? guess_for(block, text) : NULL;
        __builtin_prefetch(guesses[count]);
    }
    block->lines.len += count;
    for (size_t i = 0; i < count; i++) {
        if (!guesses[i])
            continue;
        const char *likely = (const char *)record_at(block, lines[i].record = *guesses[i]);
        __builtin_prefetch(likely);
        __builtin_prefetch(likely + CACHE_LINE);
        __builtin_prefetch(likely + FSVG_MIN(sizeof(record) + lines[i].len, 2 * CACHE_LINE));
    }
    at = rest->ptr;
    for (fsvg_perf_line *line = lines; line < lines + count; at += line++->len) {
        if (line->record == FSVG_NONE)
            continue;
        fsvg_str text = {at, line->len};
        if (!holds(block, line->record, text))
            FSVG_TRY(find_or_add(block, arena, text, &line->record));
        line->frame = record_at(block, line->record)->frame;
    }
    *rest = (fsvg_str){at, (size_t)(end - at)};
    return FSVG_OK;
}

/* Until a line is met, its guess is the first record, which holds none. */
static fsvg_status forget_lines(fsvg_perf_block *block, fsvg_arena *arena)
{
    if (block->guesses)
        memset(block->guesses, 0, sizeof *block->guesses << GUESS_BITS);
    else
        FSVG_TRY(FSVG_ALLOC(arena, block->guesses, (size_t)1 << GUESS_BITS));
    fsvg_map_release(arena, &block->record_by_key);
    block->records.len = 0;
    return add_record(block, arena, FSVG_STR(""), &(uint32_t){0});
}

fsvg_status fsvg_perf_split_block(fsvg_perf_block *block, fsvg_arena *arena, fsvg_str text)
{
    if (!block->guesses || block->records.len * sizeof *block->records.items > MOST_BYTES)
        FSVG_TRY(forget_lines(block, arena));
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
