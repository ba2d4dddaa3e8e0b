#include "read/addresses.h"

#include "model/merge.h"

/* `text` less a closing `:12` or `:12:5`. */
static fsvg_str without_position(fsvg_str text)
{
    uint64_t number;
    for (int i = 0; i < 2; i++) {
        fsvg_split parts = fsvg_str_split_last(text, ':');
        if (parts.found && fsvg_parse_uint(parts.after, &number))
            text = parts.before;
    }
    return text;
}

/* The query and fragment that start `text`. A bracket that they did not open ends the address, as
 * in `render (https://shop.example/app.js?v=2:10:4)`. */
static fsvg_str leading_query(fsvg_str text)
{
    if (text.len == 0 || !fsvg_is_one_of(text.ptr[0], "?#"))
        return fsvg_str_head(text, 0);
    size_t end = 0;
    for (size_t open = 0; end < text.len && !fsvg_is_space(text.ptr[end]); end++) {
        open += fsvg_is_one_of(text.ptr[end], "([");
        if (fsvg_is_one_of(text.ptr[end], ")]") && open-- == 0)
            break;
    }
    return without_position(fsvg_str_head(text, end));
}

fsvg_status fsvg_clean_addresses(fsvg_arena *arena, fsvg_str text, fsvg_str *clean)
{
    *clean = text;
    fsvg_buffer kept = {0};
    for (size_t at = 0, slashes;
         (slashes = fsvg_str_find(fsvg_str_skip(text, at), "://")) != FSVG_NOT_FOUND;) {
        size_t start = at + slashes + strlen("://");
        fsvg_str rest = fsvg_str_skip(text, start);
        fsvg_str host = fsvg_str_split_last(fsvg_str_until(rest, "/?# "), '@').after;
        fsvg_str place = fsvg_str_until(fsvg_str_skip(rest, (size_t)(host.ptr - rest.ptr)), "?# ");
        size_t end = (size_t)(place.ptr - text.ptr) + place.len;
        size_t query = leading_query(fsvg_str_skip(text, end)).len;
        at = end;
        if (host.ptr == rest.ptr && query == 0)
            continue;
        FSVG_TRY(fsvg_buffer_append(arena, &kept, fsvg_str_head(text, start)));
        FSVG_TRY(fsvg_buffer_append(arena, &kept, place));
        text = fsvg_str_skip(text, end + query);
        at = 0;
    }
    if (kept.len == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_buffer_append(arena, &kept, text));
    FSVG_TRY(fsvg_arena_copy(arena, fsvg_buffer_text(&kept), clean));
    FSVG_RELEASE(arena, kept);
    return FSVG_OK;
}

fsvg_status fsvg_clean_address(fsvg_arena *arena, fsvg_str address, fsvg_str *clean)
{
    fsvg_split query = fsvg_str_split(address, '?');
    if (fsvg_str_starts(address, "data:")) /* the script itself */
        address = fsvg_str_split(address, ',').before;
    else if (fsvg_str_has(query.after, "="))
        address = query.before;
    return fsvg_clean_addresses(arena, address, clean);
}

static fsvg_status clean_string(fsvg_profile *profile, uint32_t id, bool is_file, bool *has_changed)
{
    fsvg_str *text = &profile->frames.strings.texts.items[id];
    size_t length = text->len;
    FSVG_TRY((is_file ? fsvg_clean_address : fsvg_clean_addresses)(&profile->arena, *text, text));
    *has_changed |= text->len != length;
    return FSVG_OK;
}

/* Overwrites the strings, after which the profile is good only for copying. */
static fsvg_status clean_strings(fsvg_profile *profile, bool *has_changed)
{
    for (size_t i = 1; i < profile->frames.list.len; i++) {
        const fsvg_frame *frame = &profile->frames.list.items[i];
        const uint32_t texts[] = {frame->file, frame->name, frame->module, frame->detail};
        for (size_t k = 0; k < FSVG_COUNT(texts); k++)
            if (texts[k])
                FSVG_TRY(clean_string(profile, texts[k], k == 0, has_changed));
    }
    for (uint32_t i = 1; i < profile->lines.locations.texts.len; i++)
        FSVG_TRY(
            clean_string(profile, fsvg_lines_location(&profile->lines, i).file, true, has_changed));
    for (uint32_t i = 1; i < profile->label_sets.texts.len; i++) {
        fsvg_labels labels = fsvg_profile_labels(profile, i);
        for (size_t k = 0; k < labels.len; k++)
            FSVG_TRY(clean_string(profile, labels.items[k].value, false, has_changed));
    }
    return FSVG_OK;
}

fsvg_status fsvg_clean_profile_addresses(fsvg_profile *profile)
{
    fsvg_str *notes = profile->notes.items;
    for (size_t i = 0; i < profile->notes.len; i++)
        FSVG_TRY(fsvg_clean_addresses(&profile->arena, notes[i], &notes[i]));
    bool has_changed = false;
    FSVG_TRY(clean_strings(profile, &has_changed));
    if (!has_changed)
        return FSVG_OK;
    fsvg_profile overwritten = *profile;
    fsvg_status status = fsvg_profile_copy(profile, &overwritten);
    fsvg_profile_release(&overwritten);
    return status;
}
