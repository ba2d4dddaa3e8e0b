#include "read/size/lists/rows.h"

#include "base/mismatch.h"

#include <stdlib.h>

#define TOTAL_ROW (FSVG_NONE - 1)

static bool is_total(fsvg_str path)
{
    fsvg_str_drop_suffix(&path, ":");
    return fsvg_str_is_any_case(path, "total") || fsvg_str_is_any_case(path, "sum") ||
           fsvg_str_is_any_case(path, "grand total");
}

static bool is_slash(const fsvg_size_list *list, char c)
{
    return c == '/' || (c == '\\' && list->splits_at_backslash);
}

static fsvg_status descend(fsvg_size_list *list, fsvg_str name, uint32_t *row)
{
    bool stays = name.len == 0 || (name.len == 1 && name.ptr[0] == '.');
    return stays ? FSVG_OK : fsvg_hierarchy_descend(&list->tree, name, row);
}

/* `folder` is empty or ends in a slash. What it shares with the last one is not looked up again. */
static fsvg_status enter_folder(fsvg_size_list *list, fsvg_str folder, uint32_t *row)
{
    fsvg_arena *arena = &list->reader->scratch;
    size_t shared = fsvg_common_prefix(folder, fsvg_buffer_text(&list->folder));
    while (list->steps.len > 0 && list->steps.items[list->steps.len - 1].end > shared)
        list->steps.len--;
    fsvg_path_step step = list->steps.len > 0 ? list->steps.items[list->steps.len - 1]
                                              : (fsvg_path_step){0, FSVG_NONE};
    list->folder.len = step.end;
    FSVG_TRY(fsvg_buffer_append(arena, &list->folder, fsvg_str_skip(folder, step.end)));
    for (size_t end = step.end; end < folder.len; end++) {
        if (!is_slash(list, folder.ptr[end]))
            continue;
        FSVG_TRY(descend(list, (fsvg_str){folder.ptr + step.end, end - step.end}, &step.row));
        step.end = end + 1;
        FSVG_TRY(FSVG_PUSH(arena, list->steps, step));
    }
    *row = step.row;
    return FSVG_OK;
}

/* In a list that is sorted by size, say, the next path is seldom near the last. */
static fsvg_status find_folder(fsvg_size_list *list, fsvg_str folder, uint32_t *row)
{
    fsvg_arena *arena = &list->reader->scratch;
    size_t shared = fsvg_common_prefix(folder, fsvg_buffer_text(&list->folder)), steps = 0;
    for (size_t i = shared; i < folder.len && steps < 2; i++)
        steps += is_slash(list, folder.ptr[i]);
    if (steps < 2)
        return enter_folder(list, folder, row);
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(arena, &list->folders, folder, &id));
    if (id < list->folder_rows.len) {
        *row = list->folder_rows.items[id];
        return FSVG_OK;
    }
    FSVG_TRY(enter_folder(list, folder, row));
    return FSVG_PUSH(arena, list->folder_rows, *row);
}

fsvg_status fsvg_list_find(fsvg_size_list *list, fsvg_str path, uint32_t *row)
{
    size_t start = path.len;
    while (start > 0 && !is_slash(list, path.ptr[start - 1]))
        start--;
    list->rows++;
    if (start == 0 && is_total(path)) {
        *row = TOTAL_ROW;
        return fsvg_arena_copy(&list->reader->scratch, path, &list->total_name);
    }
    FSVG_TRY(find_folder(list, fsvg_str_head(path, start), row));
    return descend(list, fsvg_str_skip(path, start), row);
}

int64_t *fsvg_list_size_of(fsvg_size_list *list, uint32_t row)
{
    if (row >= TOTAL_ROW)
        return row == TOTAL_ROW ? &list->total : &list->top;
    return &list->tree.module->sources.items[row].size.in[FSVG_SIZE_RAW];
}

static fsvg_status add_size(int64_t *sum, int64_t more)
{
    if (more > FSVG_MAX_BUNDLE_BYTES - *sum)
        return FSVG_ERR_OVERFLOW;
    *sum += more;
    return FSVG_OK;
}

fsvg_status fsvg_list_weigh(fsvg_size_list *list, uint32_t row, int64_t size)
{
    return add_size(fsvg_list_size_of(list, row), size);
}

fsvg_status fsvg_list_stray(fsvg_size_list *list, fsvg_str line)
{
    if (list->strays++ == 0)
        fsvg_describe_at(&list->first_stray, list->reader->in,
                         "expected a path and a size, found \"%.*s\"", FSVG_EXCERPT(line));
    if (!list->reader->options->strict)
        return FSVG_OK;
    return fsvg_fail(list->reader->err, FSVG_ERR_SYNTAX, "%s", list->first_stray.message);
}

/* A row named Total is left out if it is the sum, give or take the rounding of the others. */
static fsvg_status settle_total(fsvg_size_list *list, int64_t sum)
{
    uint32_t row = FSVG_NONE;
    if (list->total == 0 || llabs(list->total - sum) <= sum / 20)
        return FSVG_OK;
    FSVG_TRY(fsvg_hierarchy_descend(&list->tree, list->total_name, &row));
    return fsvg_list_weigh(list, row, list->total);
}

fsvg_status fsvg_list_settle(fsvg_size_list *list, bool has_totals)
{
    const fsvg_sources *sources = &list->tree.module->sources;
    int64_t *held, all = 0; /* by the parts of each source, and of the whole */
    bool falls_short = false;
    FSVG_TRY(FSVG_ALLOC(&list->reader->scratch, held, sources->len));
    for (size_t i = sources->len; i-- > 0;) {
        const fsvg_source *source = &sources->items[i];
        int64_t stated = source->size.in[FSVG_SIZE_RAW];
        falls_short |= stated > 0 && stated < held[i];
        FSVG_TRY(add_size(source->parent == FSVG_NONE ? &all : &held[source->parent],
                          FSVG_MAX(stated, held[i])));
    }
    falls_short |= list->top > 0 && list->top < all;
    if (falls_short && !has_totals)
        FSVG_TRY(fsvg_bundle_note(list->reader->bundle,
                                  "In %s a parent is smaller than its parts, so each parent's size "
                                  "is taken as its own, and added to theirs",
                                  fsvg_input_name(list->reader->in)));
    int64_t sum = FSVG_MAX(list->top, all);
    if (has_totals || !falls_short) {
        list->top = sum - all;
        for (size_t i = 0; i < sources->len; i++) {
            int64_t *size = &sources->items[i].size.in[FSVG_SIZE_RAW];
            *size -= FSVG_MIN(*size, held[i]);
        }
    }
    return settle_total(list, sum);
}
