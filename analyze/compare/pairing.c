/* Frames with no equal on the other side meet in rounds, each with a looser idea of "the same". */
#include "analyze/compare/pairing.h"

#include "analyze/compare/blur.h"
#include "analyze/profile/owners.h"
#include "model/names/name.h"

enum {
    BOTH_SIDES = 1 << FSVG_AFTER | 1 << FSVG_BEFORE,
};

typedef struct pairing {
    fsvg_profile *profile;
    fsvg_arena *arena;
    fsvg_address_rule addresses;
    fsvg_ids replacement; /* by frame: itself, or one that took its place */
    FSVG_VEC(uint8_t) sides;
    fsvg_buffer name, key;
    fsvg_intern files;
    bool has_moved;
} pairing;

static fsvg_status add_frame(pairing *pairs, const fsvg_frame_text *text, uint32_t *frame)
{
    FSVG_TRY(fsvg_profile_frame(pairs->profile, text, frame));
    if (*frame == pairs->replacement.len)
        FSVG_TRY(FSVG_PUSH(pairs->arena, pairs->replacement, *frame));
    return FSVG_EXTEND(pairs->arena, pairs->sides, pairs->replacement.len);
}

static uint32_t final_frame(const pairing *pairs, uint32_t frame)
{
    while (pairs->replacement.items[frame] != frame)
        frame = pairs->replacement.items[frame];
    return frame;
}

static void replace(pairing *pairs, uint32_t frame, uint32_t by)
{
    by = final_frame(pairs, by);
    pairs->replacement.items[frame] = by;
    pairs->sides.items[by] |= pairs->sides.items[frame];
}

static fsvg_status strip_addresses(pairing *pairs)
{
    size_t count = pairs->replacement.len;
    for (uint32_t frame = 1; frame < count; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(&pairs->profile->frames, frame);
        if (!fsvg_str_has(text.name, "0x"))
            continue;
        uint32_t stripped;
        FSVG_TRY(fsvg_blur(&text.name, false, pairs->arena, &pairs->name));
        FSVG_TRY(add_frame(pairs, &text, &stripped));
        replace(pairs, frame, stripped);
    }
    return FSVG_OK;
}

/* A folded `run (app.py:12)` becomes `run` in app.py, where another format has a `run` with a file.
 */
static fsvg_status split_locations(pairing *pairs)
{
    const fsvg_frames *frames = &pairs->profile->frames;
    size_t count = pairs->replacement.len, name_count = frames->strings.texts.len;
    bool *has_file; /* by name */
    FSVG_TRY(FSVG_ALLOC(pairs->arena, has_file, name_count));
    for (uint32_t frame = 1; frame < count; frame++)
        has_file[frames->list.items[frame].name] |= frames->list.items[frame].file != 0;
    for (uint32_t frame = 1; frame < count; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(frames, frame);
        if (text.file.len > 0 || pairs->replacement.items[frame] != frame ||
            pairs->sides.items[frame] == BOTH_SIDES)
            continue;
        fsvg_name parts = fsvg_parse_name(text.name);
        uint32_t name =
            parts.file.len ? fsvg_intern_find(&frames->strings, parts.symbol) : FSVG_NONE;
        if (name >= name_count || !has_file[name])
            continue;
        uint32_t split;
        text.name = parts.symbol;
        text.file = parts.file;
        FSVG_TRY(add_frame(pairs, &text, &split));
        replace(pairs, frame, split);
    }
    return FSVG_OK;
}

static fsvg_status merge_lines(pairing *pairs)
{
    size_t count = pairs->replacement.len;
    for (uint32_t frame = 1; frame < count; frame++) {
        fsvg_frame_text text = fsvg_frame_describe(&pairs->profile->frames, frame);
        size_t len = text.name.len;
        uint32_t merged;
        if (pairs->replacement.items[frame] != frame || text.kind != FSVG_FRAME_FUNCTION)
            continue;
        FSVG_TRY(fsvg_drop_line(&text.name, pairs->arena, &pairs->name));
        if (text.name.len == len)
            continue;
        FSVG_TRY(add_frame(pairs, &text, &merged));
        replace(pairs, frame, merged);
    }
    return FSVG_OK;
}

/* What partners must agree in: the name, and the last `path_parts` parts of its file or module. */
typedef struct likeness {
    bool is_blurred;
    size_t path_parts;
} likeness;

/* The name that the frame has in this round; empty if it sits the round out. */
static fsvg_status name_in_round(pairing *pairs, likeness round, fsvg_str *name)
{
    if (!round.is_blurred)
        return FSVG_OK;
    /* An unnamed function is known by its place, which any edit above it moves. */
    if (fsvg_str_starts(*name, "(anonymous)")) {
        *name = FSVG_STR("(anonymous)");
        return FSVG_OK;
    }
    bool has_serials = fsvg_is_lambda(*name);
    if (!has_serials && (pairs->addresses == FSVG_ADDRESSES_KEPT || !fsvg_str_has(*name, "0x") ||
                         fsvg_is_placeholder_name(*name))) {
        *name = FSVG_STR("");
        return FSVG_OK;
    }
    return fsvg_blur(name, has_serials, pairs->arena, &pairs->name);
}

typedef struct group {
    uint32_t count[2]; /* of its frames on each side */
    uint32_t file[2];  /* of one of them; 0 if none has one */
    uint32_t frame;    /* one of the later side's */
    bool has_moved;
} group;

typedef struct member {
    uint32_t frame, group;
} member;

typedef struct groups {
    fsvg_intern keys;
    FSVG_VEC(group) list;
    FSVG_VEC(member) members;
} groups;

static fsvg_status join_group(pairing *pairs, likeness round, uint32_t frame, groups *met)
{
    fsvg_frame_text text = fsvg_frame_describe(&pairs->profile->frames, frame);
    fsvg_str name = fsvg_name_unmarked(text.name);
    fsvg_name parts = text.file.len == 0 ? fsvg_parse_name(name) : (fsvg_name){0};
    if (parts.file.len > 0 && parts.symbol.len > 0 && parts.line == 0) {
        name = parts.symbol;
        text.file = parts.file;
    }
    FSVG_TRY(name_in_round(pairs, round, &name));
    if (round.is_blurred && name.len == 0)
        return FSVG_OK;
    fsvg_str place = fsvg_place_tail(&text, round.path_parts);
    pairs->key.len = 0;
    FSVG_TRY(fsvg_buffer_append(pairs->arena, &pairs->key, name));
    FSVG_TRY(fsvg_buffer_append(pairs->arena, &pairs->key, FSVG_STR("\0")));
    FSVG_TRY(fsvg_buffer_append(pairs->arena, &pairs->key, place));

    uint32_t id;
    FSVG_TRY(fsvg_intern_add(pairs->arena, &met->keys, fsvg_buffer_text(&pairs->key), &id));
    FSVG_TRY(FSVG_EXTEND(pairs->arena, met->list, (size_t)id + 1));
    group *own = &met->list.items[id];
    fsvg_side side = pairs->sides.items[frame] == 1 << FSVG_AFTER ? FSVG_AFTER : FSVG_BEFORE;
    own->count[side]++;
    if (text.file.len > 0) {
        FSVG_TRY(fsvg_intern_add(pairs->arena, &pairs->files, text.file, &own->file[side]));
        own->file[side]++;
    }
    if (side == FSVG_AFTER)
        own->frame = frame;
    return FSVG_PUSH(pairs->arena, met->members, (member){frame, id});
}

/* Several frames of one side cannot be told apart on the other: they become one, which keeps
 * only what they agreed in. */
static fsvg_status choose_frame(pairing *pairs, likeness round, group *own)
{
    if (own->count[FSVG_AFTER] == 1 && (own->count[FSVG_BEFORE] == 1 || !round.is_blurred))
        return FSVG_OK;
    fsvg_frame_text text = fsvg_frame_describe(&pairs->profile->frames, own->frame);
    FSVG_TRY(name_in_round(pairs, round, &text.name));
    if (round.path_parts == 0)
        text = (fsvg_frame_text){.name = text.name, .kind = text.kind};
    return add_frame(pairs, &text, &own->frame);
}

/* A name alone is too little to pair functions of two files, unless it has a scope, or another
 * function made the same move: then the file was renamed or split. */
static fsvg_status find_moves(pairing *pairs, groups *met)
{
    fsvg_map first_by_files = {0};
    for (uint32_t id = 0; id < met->list.len; id++) {
        group *own = &met->list.items[id];
        if (own->count[0] != 1 || own->count[1] != 1 || !own->file[0] || !own->file[1])
            continue;
        fsvg_str name =
            fsvg_parse_name(fsvg_frame_name(&pairs->profile->frames, own->frame)).symbol;
        if (name.len == 0 || fsvg_is_placeholder_name(name) || fsvg_str_has(name, "anonymous"))
            continue;
        fsvg_qualified_name parts;
        uint32_t first = id;
        fsvg_parse_symbol(name, &parts);
        FSVG_TRY(fsvg_map_claim(pairs->arena, &first_by_files,
                                fsvg_pair(own->file[0], own->file[1]), &first));
        own->has_moved = parts.own > 0 || first != id;
        met->list.items[first].has_moved |= first != id;
    }
    return FSVG_OK;
}

static fsvg_status run_round(pairing *pairs, likeness round)
{
    groups met = {0};
    for (uint32_t frame = 1; frame < pairs->replacement.len; frame++)
        if (pairs->replacement.items[frame] == frame && pairs->sides.items[frame] != BOTH_SIDES)
            FSVG_TRY(join_group(pairs, round, frame, &met));
    if (round.path_parts == 0 && !round.is_blurred)
        FSVG_TRY(find_moves(pairs, &met));
    for (size_t i = 0; i < met.list.len; i++) {
        group *own = &met.list.items[i];
        bool differs_in_file =
            round.path_parts == 0 && own->file[0] && own->file[1] && !own->has_moved;
        if (own->count[FSVG_AFTER] == 0 || own->count[FSVG_BEFORE] == 0 || differs_in_file)
            own->frame = FSVG_NONE;
        else
            FSVG_TRY(choose_frame(pairs, round, own));
    }
    for (size_t i = 0; i < met.members.len; i++) {
        member one = met.members.items[i];
        const group *own = &met.list.items[one.group];
        if (own->frame == FSVG_NONE)
            continue;
        replace(pairs, one.frame, own->frame);
        pairs->has_moved |= own->file[0] != own->file[1];
    }
    return FSVG_OK;
}

fsvg_status fsvg_pair_frames(fsvg_profile *profile, size_t after_count,
                             const fsvg_ids *before_frames, fsvg_address_rule addresses,
                             bool keeps_lines, fsvg_arena *arena, uint32_t **partners,
                             bool *has_moved)
{
    pairing pairs = {.profile = profile, .arena = arena, .addresses = addresses};
    size_t count = profile->frames.list.len;
    FSVG_TRY(FSVG_EXTEND(arena, pairs.replacement, count));
    FSVG_TRY(FSVG_EXTEND(arena, pairs.sides, count));
    for (uint32_t frame = 0; frame < count; frame++) {
        pairs.replacement.items[frame] = frame;
        pairs.sides.items[frame] = frame < after_count ? 1 << FSVG_AFTER : 0;
    }
    for (size_t i = 0; i < before_frames->len; i++)
        pairs.sides.items[before_frames->items[i]] |= 1 << FSVG_BEFORE;

    if (addresses == FSVG_ADDRESSES_STRIPPED)
        FSVG_TRY(strip_addresses(&pairs));
    FSVG_TRY(split_locations(&pairs));
    if (!keeps_lines)
        FSVG_TRY(merge_lines(&pairs));
    for (int is_blurred = 0; is_blurred <= 1; is_blurred++)
        for (size_t parts = FSVG_LONGEST_TAIL + 1; parts-- > 0;)
            FSVG_TRY(run_round(&pairs, (likeness){is_blurred, parts}));
    for (uint32_t frame = 0; frame < pairs.replacement.len; frame++)
        pairs.replacement.items[frame] = final_frame(&pairs, frame);
    *has_moved = pairs.has_moved;
    *partners = pairs.replacement.items;
    return FSVG_OK;
}
