/* Turns blocks of folded lines into samples. */
#include "read/profile/folded/block.h"

#include "read/blocks.h"

typedef struct worker {
    fsvg_folded_block block;
    FSVG_VEC(fsvg_path) paths; /* by line */
    bool lacks_newline;
} worker;

static fsvg_status prepare(void *state, fsvg_arena *arena, fsvg_str lines)
{
    worker *w = state;
    FSVG_TRY(fsvg_folded_split_block(&w->block, arena, lines));
    w->lacks_newline = !fsvg_str_ends(lines, "\n");
    w->paths.len = 0;
    for (size_t i = 0; i < FSVG_FOLDED_LANES; i++) {
        const fsvg_folded_lane *lane = &w->block.lanes[i];
        size_t first = 0;
        for (size_t k = 0; k < lane->lines.len; k++) {
            uint32_t depth = lane->lines.items[k].depth;
            fsvg_path path = {depth > 0 ? lane->frames.items + first : NULL, depth, FSVG_ROOT,
                              lane->lines.items[k].shared};
            FSVG_TRY(FSVG_PUSH(arena, w->paths, path));
            first += depth;
        }
    }
    return FSVG_OK;
}

static fsvg_status record_line(fsvg_folded_reading *reading, const fsvg_folded_line *at,
                               uint32_t stack)
{
    fsvg_reader *reader = reading->reader;
    if (at->kind == FSVG_FOLDED_IGNORED)
        return FSVG_OK;
    if (reading->needs_two_counts && !at->has_two_counts)
        return fsvg_reader_stray(reader, "a stack and two counts", at->text);
    if (at->kind == FSVG_FOLDED_STRAY)
        return fsvg_reader_stray(reader, "a stack and a count", at->text);
    if (at->depth == FSVG_FOLDED_TOO_DEEP)
        return fsvg_too_deep(reader);

    reading->has_two_counts &= at->has_two_counts;
    fsvg_weight weights[] = {{.metric = 0}, {.metric = 1, .amount = {1, 0}}};
    if (!fsvg_parse_decimal(at->count, &weights[0].amount))
        return FSVG_ERR_OVERFLOW;
    return fsvg_profile_record(reader->profile, (fsvg_sample){.stack = stack}, FSVG_NO_TIME,
                               weights, 1 + reading->has_two_counts);
}

static fsvg_status commit(void *state, void *shared)
{
    worker *w = state;
    fsvg_folded_reading *reading = shared;
    fsvg_profile *profile = reading->reader->profile;
    reading->lacks_newline = w->lacks_newline;
    FSVG_TRY(fsvg_folded_add_frames(&w->block, profile));
    FSVG_TRY(
        fsvg_stacks_push_paths(&profile->arena, &profile->stacks, w->paths.items, w->paths.len));
    const fsvg_path *path = w->paths.items;
    for (size_t i = 0; i < FSVG_FOLDED_LANES; i++) {
        const fsvg_folded_lane *lane = &w->block.lanes[i];
        for (size_t k = 0; k < lane->lines.len; k++) {
            fsvg_input_count_lines(reading->reader->in, 1);
            FSVG_TRY(record_line(reading, &lane->lines.items[k], path++->stack));
        }
    }
    return FSVG_OK;
}

fsvg_status fsvg_folded_read_lines(fsvg_folded_reading *reading)
{
    static const fsvg_block_format format = {sizeof(worker), prepare, commit};
    return fsvg_read_in_blocks(reading->reader, &format, reading);
}
