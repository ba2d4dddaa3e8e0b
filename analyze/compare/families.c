/* Profiles give no function's end, so an unnamed one is taken to stand in the last named function
 * above it. Only those that both sides have count, or one rare sample would divide a family. */
#include "analyze/compare/families.h"

#include "analyze/compare/blur.h"
#include "base/mismatch.h"
#include "base/sort.h"
#include "model/names/name.h"
#include "model/tree.h"

#include <math.h>
#include <stdlib.h>

/* A named function that both sides have, by where it starts. */
typedef struct anchor {
    uint64_t place; /* its file and line */
    uint32_t partner;
} anchor;

typedef FSVG_VEC(anchor) anchors;

typedef struct sorter {
    const fsvg_paired_side *given;
    fsvg_arena *arena;
    fsvg_families *found;
    anchors anchors[2];
    fsvg_intern files, family_keys, member_keys[2];
    fsvg_buffer blurred;
} sorter;

/* An unnamed function's name is a stem around its position. */
typedef struct unnamed {
    fsvg_str start, position, end;
    bool has_line;
} unnamed;

static fsvg_status split_serials(sorter *s, fsvg_str name, unnamed *parts)
{
    fsvg_str blurred = name;
    FSVG_TRY(fsvg_blur(&blurred, true, s->arena, &s->blurred));
    size_t start = fsvg_common_prefix(name, blurred), end = name.len;
    for (size_t at = blurred.len;
         end > start && at > start && name.ptr[end - 1] == blurred.ptr[--at];)
        end--;
    *parts = (unnamed){fsvg_str_head(name, start), fsvg_str_skip(fsvg_str_head(name, end), start),
                       fsvg_str_skip(name, end), false};
    return FSVG_OK;
}

/* The position is empty for a function that has a name of its own. */
static fsvg_status split_name(sorter *s, fsvg_str name, unnamed *parts)
{
    name = fsvg_name_unmarked(name);
    fsvg_str unplaced = fsvg_without_place(name);
    *parts = (unnamed){0};
    if (unplaced.len == name.len) /* names with addresses never collide */
        return fsvg_is_lambda(name) && !fsvg_str_has(name, "0x") ? split_serials(s, name, parts)
                                                                 : FSVG_OK;
    fsvg_name parsed = fsvg_parse_name(name);
    bool is_anonymous = parsed.symbol.len == 0 || fsvg_str_is(parsed.symbol, FSVG_ANONYMOUS);
    if (is_anonymous || parsed.line == 0)
        *parts = (unnamed){is_anonymous ? FSVG_STR(FSVG_ANONYMOUS) : unplaced,
                           fsvg_str_skip(name, unplaced.len + 1), FSVG_STR(""), true};
    return FSVG_OK;
}

static fsvg_status mark_unnamed(sorter *s, fsvg_side which, bool *has_any)
{
    const fsvg_frames *frames = &s->given[which].profile->frames;
    FSVG_TRY(FSVG_ALLOC(s->arena, s->found->member_of[which], s->given[which].frame_count));
    *has_any = false;
    for (uint32_t frame = 1; frame < s->given[which].frame_count; frame++) {
        unnamed parts;
        FSVG_TRY(split_name(s, fsvg_frame_name(frames, frame), &parts));
        s->found->member_of[which][frame] =
            parts.position.len > 0 && frames->list.items[frame].kind == FSVG_FRAME_FUNCTION;
        *has_any |= s->found->member_of[which][frame];
    }
    return FSVG_OK;
}

/* Some profilers write the file and the line only in the name. */
static fsvg_status locate(sorter *s, fsvg_frame_text *text, uint64_t *place)
{
    fsvg_name parsed = fsvg_parse_name(text->name);
    uint32_t file;
    text->file = text->file.len ? text->file : parsed.file;
    FSVG_TRY(fsvg_intern_add(s->arena, &s->files, text->file, &file));
    *place = fsvg_pair(file, text->line ? text->line : parsed.line);
    return FSVG_OK;
}

static int by_place(const void *left, const void *right)
{
    const anchor *a = left, *b = right;
    return a->place != b->place ? FSVG_COMPARE(a->place, b->place)
                                : FSVG_COMPARE(a->partner, b->partner);
}

static fsvg_status find_anchors(sorter *s, fsvg_side which)
{
    const fsvg_paired_side *given = &s->given[which], *other = &s->given[!which];
    bool *is_shared;
    FSVG_TRY(FSVG_ALLOC(s->arena, is_shared, s->given[FSVG_AFTER].profile->frames.list.len));
    for (uint32_t frame = 1; frame < other->frame_count; frame++)
        is_shared[other->partners[frame]] = true;
    for (uint32_t frame = 1; frame < given->frame_count; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(&given->profile->frames, frame);
        anchor found = {.partner = given->partners[frame]};
        if (s->found->member_of[which][frame] || !is_shared[found.partner] ||
            fsvg_str_starts(text.name, "<"))
            continue;
        FSVG_TRY(locate(s, &text, &found.place));
        if (text.file.len > 0 && (uint32_t)found.place > 0)
            FSVG_TRY(FSVG_PUSH(s->arena, s->anchors[which], found));
    }
    if (s->anchors[which].len > 1)
        qsort(s->anchors[which].items, s->anchors[which].len, sizeof(anchor), by_place);
    return FSVG_OK;
}

/* The last that starts on an earlier line of the same file, or 0. */
static uint32_t anchor_above(const anchors *all, uint64_t place)
{
    size_t low = 0;
    for (size_t high = all->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all->items[middle].place < place)
            low = middle + 1;
        else
            high = middle;
    }
    const anchor *found = low > 0 ? &all->items[low - 1] : NULL;
    return found && found->place >> 32 == place >> 32 ? found->partner : 0;
}

/* A serial number's stem already names its function. */
static fsvg_status find_family(sorter *s, fsvg_side which, fsvg_frame_text text, unnamed parts,
                               uint32_t *id)
{
    uint64_t place;
    fsvg_str key, inside = FSVG_STR("");
    FSVG_TRY(locate(s, &text, &place));
    uint32_t above = parts.has_line ? anchor_above(&s->anchors[which], place) : 0;
    if (above)
        inside =
            fsvg_parse_name(fsvg_frame_name(&s->given[FSVG_AFTER].profile->frames, above)).symbol;
    const char *joint = !parts.has_line ? "..." : above ? " in " : "";
    FSVG_TRY(fsvg_arena_print(s->arena, &text.name, "%.*s%s%.*s%.*s", FSVG_SPREAD(parts.start),
                              joint, FSVG_SPREAD(inside), FSVG_SPREAD(parts.end)));
    fsvg_str file = fsvg_place_tail(&text, parts.has_line && !above);
    FSVG_TRY(
        fsvg_arena_print(s->arena, &key, "%u %.*s/%s", above, FSVG_SPREAD(file), text.name.ptr));
    FSVG_TRY(fsvg_intern_add(s->arena, &s->family_keys, key, id));
    FSVG_TRY(FSVG_EXTEND(s->arena, s->found->list, (size_t)*id + 1));
    if (s->found->list.items[*id].members[FSVG_AFTER].len == 0)
        s->found->list.items[*id].text = text;
    return FSVG_OK;
}

static fsvg_status enrol(sorter *s, fsvg_side which, uint32_t frame)
{
    fsvg_frame_text text = fsvg_frame_describe(&s->given[which].profile->frames, frame);
    unnamed parts;
    fsvg_str key;
    uint32_t family, id;
    FSVG_TRY(split_name(s, text.name, &parts));
    FSVG_TRY(find_family(s, which, text, parts, &family));
    FSVG_TRY(fsvg_arena_print(s->arena, &key, "%u %.*s", family, FSVG_SPREAD(parts.position)));
    FSVG_TRY(fsvg_intern_add(s->arena, &s->member_keys[which], key, &id));
    s->found->member_of[which][frame] = id + 1;
    if (id < s->found->members[which].len)
        return FSVG_OK;
    FSVG_TRY(FSVG_PUSH(s->arena, s->found->members[which],
                       (fsvg_family_member){parts.position, frame, family, 0, FSVG_NONE}));
    return FSVG_PUSH(s->arena, s->found->list.items[family].members[which], id);
}

static fsvg_status weigh_members(sorter *s, fsvg_side which)
{
    const fsvg_paired_side *given = &s->given[which];
    fsvg_tree tree;
    FSVG_TRY(find_anchors(s, which));
    for (uint32_t frame = 1; frame < given->frame_count; frame++)
        if (s->found->member_of[which][frame])
            FSVG_TRY(enrol(s, which, frame));
    FSVG_TRY(fsvg_tree_merged(given->profile, given->profile->metric, s->arena, &tree));
    double each = given->whole / fmax((double)tree.total[FSVG_ROOT], 1);
    for (size_t node = 1; node < tree.count; node++)
        if (s->found->member_of[which][tree.frame[node]])
            s->found->members[which]
                .items[s->found->member_of[which][tree.frame[node]] - 1]
                .weight += each * (double)tree.total[node];
    return FSVG_OK;
}

fsvg_status fsvg_find_families(const fsvg_paired_side sides[2], fsvg_arena *arena,
                               fsvg_families *families)
{
    sorter s = {sides, arena, .found = families};
    bool has_any = true;
    *families = (fsvg_families){0};
    for (fsvg_side which = 0; which < 2 && has_any; which++)
        FSVG_TRY(mark_unnamed(&s, which, &has_any));
    for (fsvg_side which = 0; which < 2 && has_any; which++)
        FSVG_TRY(weigh_members(&s, which));
    return FSVG_OK;
}
