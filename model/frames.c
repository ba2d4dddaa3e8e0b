#include "model/frames.h"

#include "base/sort.h"

fsvg_status fsvg_frames_init(fsvg_arena *arena, fsvg_frames *frames)
{
    *frames = (fsvg_frames){0};
    uint32_t empty;
    FSVG_TRY(fsvg_intern_add(arena, &frames->strings, FSVG_STR(""), &empty));
    return FSVG_PUSH(arena, frames->list, (fsvg_frame){0});
}

static fsvg_status add_string(fsvg_arena *arena, fsvg_frames *frames, fsvg_str text, uint32_t *id)
{
    *id = 0;
    return text.len ? fsvg_intern_add(arena, &frames->strings, text, id) : FSVG_OK;
}

/* Where the id of this frame is kept, plus one. */
static fsvg_status find_id_cell(fsvg_arena *arena, fsvg_frames *frames, const fsvg_frame *frame,
                                uint32_t **cell)
{
    fsvg_ids *cells = &frames->bare_by_name;
    uint32_t index = frame->name;
    if (frame->file || frame->module || frame->detail || frame->kind != FSVG_FRAME_FUNCTION) {
        const uint32_t key[] = {frame->name, frame->file, frame->module, frame->detail,
                                frame->kind};
        FSVG_TRY(fsvg_intern_add(arena, &frames->other_keys,
                                 (fsvg_str){(const char *)key, sizeof key}, &index));
        cells = &frames->other_ids;
    }
    FSVG_TRY(FSVG_EXTEND(arena, *cells, (size_t)index + 1));
    *cell = &cells->items[index];
    return FSVG_OK;
}

fsvg_status fsvg_frames_add(fsvg_arena *arena, fsvg_frames *frames, const fsvg_frame_text *text,
                            uint32_t *frame)
{
    fsvg_frame wanted = {.kind = text->kind, .line = text->line};
    FSVG_TRY(add_string(arena, frames, text->name, &wanted.name));
    FSVG_TRY(add_string(arena, frames, text->file, &wanted.file));
    FSVG_TRY(add_string(arena, frames, text->module, &wanted.module));
    FSVG_TRY(add_string(arena, frames, text->detail, &wanted.detail));

    uint32_t *cell;
    FSVG_TRY(find_id_cell(arena, frames, &wanted, &cell));
    if (*cell == 0) {
        FSVG_TRY(FSVG_PUSH(arena, frames->list, wanted));
        *cell = (uint32_t)frames->list.len;
    }
    *frame = *cell - 1;
    uint32_t *line = &frames->list.items[*frame].line;
    if (wanted.line && (*line == 0 || wanted.line < *line))
        *line = wanted.line;
    frames->list.items[*frame].was_inlined |= text->was_inlined;
    return FSVG_OK;
}

fsvg_frame_text fsvg_frame_describe(const fsvg_frames *frames, uint32_t frame)
{
    const fsvg_frame *ids = &frames->list.items[frame];
    return (fsvg_frame_text){
        .name = fsvg_frames_string(frames, ids->name),
        .file = fsvg_frames_string(frames, ids->file),
        .module = fsvg_frames_string(frames, ids->module),
        .detail = fsvg_frames_string(frames, ids->detail),
        .kind = ids->kind,
        .line = ids->line,
        .was_inlined = ids->was_inlined,
    };
}

int fsvg_frames_compare(const fsvg_frames *frames, uint32_t a, uint32_t b)
{
    const fsvg_frame *left = &frames->list.items[a], *right = &frames->list.items[b];
    const uint32_t pairs[][2] = {{left->name, right->name},
                                 {left->file, right->file},
                                 {left->module, right->module},
                                 {left->detail, right->detail}};
    for (size_t i = 0; i < FSVG_COUNT(pairs); i++) {
        if (pairs[i][0] != pairs[i][1])
            return fsvg_str_compare(fsvg_frames_string(frames, pairs[i][0]),
                                    fsvg_frames_string(frames, pairs[i][1]));
    }
    return FSVG_COMPARE(left->kind, right->kind);
}

#define MARK_LENGTH (sizeof "_[k]" - 1)

char fsvg_name_mark(fsvg_str name)
{
    if (name.len < MARK_LENGTH)
        return 0;
    const char *mark = name.ptr + name.len - MARK_LENGTH;
    if (mark[0] != '_' || mark[1] != '[' || mark[3] != ']' || !strchr("kjiw", mark[2]))
        return 0;
    return mark[2];
}

fsvg_str fsvg_name_unmarked(fsvg_str name)
{
    return fsvg_name_mark(name) ? fsvg_str_head(name, name.len - MARK_LENGTH) : name;
}
