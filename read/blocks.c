#include "read/blocks.h"

#include "base/parallel.h"
#include "base/turns.h"

/* Small enough to be parsed while it is still in the processor's cache. */
#define BLOCK_SIZE ((size_t)256 << 10)
#define SMALLEST_SHARED_INPUT (2 * BLOCK_SIZE)

enum {
    /* Reading and committing take turns, and by then they are all that is left to wait for. */
    MOST_WORKERS = 4
};

typedef struct pipeline {
    fsvg_reader *reader;
    const fsvg_block_format *format;
    void *shared;
    atomic_size_t next_ticket;
    atomic_bool is_over;

    fsvg_turns reading;
    fsvg_arena arena;
    fsvg_buffer unfinished; /* the start of a line that the last block cut */

    fsvg_turns committing;
    fsvg_status status;
} pipeline;

/* Reads until the block holds a whole line, and is full or has all that is left. */
static fsvg_status fill_block(pipeline *p, fsvg_arena *arena, fsvg_buffer *block)
{
    bool has_line = false;
    while (!has_line || block->len < BLOCK_SIZE) {
        size_t start = block->len, room = BLOCK_SIZE - start % BLOCK_SIZE;
        FSVG_TRY(FSVG_RESERVE(arena, *block, start + room));
        fsvg_str got = {block->items + start, 0};
        got.len = fsvg_input_read(p->reader->in, block->items + start, room);
        block->len += got.len;
        if (got.len == 0) {
            p->is_over = true;
            break;
        }
        if (has_line)
            continue;
        fsvg_split first = fsvg_str_split(got, '\n');
        has_line = first.found;
        if (start + first.before.len > FSVG_MAX_LINE)
            return FSVG_ERR_LIMIT;
    }
    return FSVG_OK;
}

static fsvg_status take_block(pipeline *p, fsvg_arena *arena, fsvg_buffer *block)
{
    block->len = 0;
    if (p->is_over)
        return FSVG_OK;
    FSVG_TRY(fsvg_buffer_append(arena, block, fsvg_buffer_text(&p->unfinished)));
    FSVG_TRY(fill_block(p, arena, block));
    fsvg_error ignored; /* the reader's caller reports it */
    if (p->is_over && fsvg_input_status(p->reader->in, &ignored) == FSVG_OK)
        return FSVG_OK;
    fsvg_str cut = fsvg_str_split_last(fsvg_buffer_text(block), '\n').after;
    block->len -= cut.len;
    p->unfinished.len = 0;
    return fsvg_buffer_append(&p->arena, &p->unfinished, cut);
}

static fsvg_status fail_long_line(fsvg_reader *reader)
{
    fsvg_input_count_lines(reader->in, 1);
    return fsvg_fail_at(reader->err, reader->in, FSVG_ERR_LIMIT, FSVG_LONG_LINE);
}

static void work(void *context, size_t index)
{
    (void)index;
    pipeline *p = context;
    fsvg_arena arena = {0};
    fsvg_buffer block = {0};
    void *worker = fsvg_arena_alloc(&arena, 1, p->format->worker_size);
    while (!p->is_over) {
        size_t ticket = p->next_ticket++;
        fsvg_await_turn(&p->reading, ticket);
        fsvg_status status = worker ? take_block(p, &arena, &block) : FSVG_ERR_MEMORY;
        if (status != FSVG_OK)
            p->is_over = true;
        fsvg_pass_turn(&p->reading);

        if (status == FSVG_OK && block.len > 0)
            status = p->format->prepare(worker, &arena, fsvg_buffer_text(&block));

        fsvg_await_turn(&p->committing, ticket);
        if (p->status == FSVG_OK && status != FSVG_OK)
            p->status = status == FSVG_ERR_LIMIT ? fail_long_line(p->reader) : status;
        if (p->status == FSVG_OK && block.len > 0)
            p->status = p->format->commit(worker, p->shared);
        if (p->status != FSVG_OK)
            p->is_over = true;
        fsvg_pass_turn(&p->committing);
    }
    fsvg_arena_free(&arena);
}

/* A small input is one block, which is read where it lies. */
static fsvg_status read_whole(fsvg_reader *reader, const fsvg_block_format *format, void *shared,
                              fsvg_str lines)
{
    fsvg_arena arena = {0};
    void *worker = fsvg_arena_alloc(&arena, 1, format->worker_size);
    fsvg_input_skip(reader->in, lines.len);
    fsvg_status status = worker ? format->prepare(worker, &arena, lines) : FSVG_ERR_MEMORY;
    if (status == FSVG_OK)
        status = format->commit(worker, shared);
    fsvg_arena_free(&arena);
    return status;
}

fsvg_status fsvg_read_in_blocks(fsvg_reader *reader, const fsvg_block_format *format, void *shared)
{
    fsvg_error ignored; /* the reader's caller reports it */
    fsvg_str head = fsvg_input_peek(reader->in, SMALLEST_SHARED_INPUT);
    bool is_small = head.len < SMALLEST_SHARED_INPUT;
    if (is_small && head.len > 0 && fsvg_input_status(reader->in, &ignored) == FSVG_OK)
        return read_whole(reader, format, shared, head);
    pipeline p = {
        .reader = reader,
        .format = format,
        .shared = shared,
        .reading = {FSVG_FIRST_TURN},
        .committing = {FSVG_FIRST_TURN},
    };
    size_t workers =
        is_small ? 1 : FSVG_MIN(fsvg_thread_count(reader->options->jobs), MOST_WORKERS);
    fsvg_run_parallel(workers, workers, work, &p);
    fsvg_end_turns(&p.reading);
    fsvg_end_turns(&p.committing);
    fsvg_arena_free(&p.arena);
    return p.status;
}
