#include "read/profile/dumps/printed_frames.h"

#include "read/symbols/demangle.h"

void fsvg_warn_of_cut_line(const fsvg_reader *reader)
{
    reader->profile->is_partial = true;
    fsvg_warn(reader->warnings, "%s: ends within a line, so it may have been cut short",
              fsvg_input_name(reader->in));
}

bool fsvg_next_whole_line(fsvg_reader *reader, fsvg_str *line)
{
    uint64_t start = fsvg_input_offset(reader->in);
    if (!fsvg_input_next_line(reader->in, line))
        return false;
    if (fsvg_input_offset(reader->in) - start == line->len)
        fsvg_warn_of_cut_line(reader);
    return true;
}

fsvg_status fsvg_memo_frame(fsvg_reader *reader, fsvg_frame_memo *memo, fsvg_str line,
                            fsvg_frame_parser *parse, fsvg_located *frame)
{
    uint32_t known;
    FSVG_TRY(fsvg_intern_add(&reader->scratch, &memo->lines, line, &known));
    if (known < memo->frames.len) {
        *frame = memo->frames.items[known];
        return FSVG_OK;
    }
    FSVG_TRY(parse(reader, line, frame));
    return FSVG_PUSH(&reader->scratch, memo->frames, *frame);
}

fsvg_status fsvg_qualify_frame(fsvg_reader *reader, fsvg_frame_text *text, fsvg_str suffix)
{
    bool shows_module = text->module.len && !reader->options->collapse.no_modules;
    fsvg_str module = shows_module ? text->module : FSVG_STR("");
    if (!reader->options->no_demangle)
        FSVG_TRY(fsvg_demangle(&reader->scratch, text->name, &text->name));
    return fsvg_arena_print(&reader->scratch, &text->name, "%.*s%s%.*s%.*s", FSVG_SPREAD(module),
                            shows_module ? "`" : "", FSVG_SPREAD(text->name), FSVG_SPREAD(suffix));
}

fsvg_status fsvg_push_group(fsvg_profile *profile, fsvg_str name, uint32_t *stack)
{
    uint32_t frame;
    FSVG_TRY(fsvg_profile_frame(profile, &(fsvg_frame_text){.name = name, .kind = FSVG_FRAME_GROUP},
                                &frame));
    return fsvg_profile_push(profile, frame, stack);
}

fsvg_status fsvg_list_frame(fsvg_reader *reader, fsvg_located_list *frames, fsvg_located frame)
{
    if (frames->len == FSVG_MAX_DEPTH)
        return fsvg_too_deep(reader);
    return FSVG_PUSH(&reader->scratch, *frames, frame);
}

uint32_t fsvg_line_number(fsvg_str text)
{
    uint64_t line;
    return fsvg_parse_uint(text, &line) && line <= UINT32_MAX ? (uint32_t)line : 0;
}

fsvg_status fsvg_name_after_module(fsvg_reader *reader, fsvg_frame_text *text)
{
    fsvg_str base = fsvg_str_split_last(text->module, '/').after;
    text->name = FSVG_STR("[unknown]");
    if (base.len == 0)
        return FSVG_OK;
    return fsvg_arena_print(&reader->scratch, &text->name, "[%.*s]", FSVG_SPREAD(base));
}

fsvg_split fsvg_split_offset(fsvg_str text)
{
    fsvg_split parts = fsvg_str_split_last(text, '+');
    uint64_t offset;
    if (!parts.found || !parts.before.len || !fsvg_parse_hex(parts.after, &offset))
        return (fsvg_split){.before = text};
    parts.after = fsvg_str_skip(text, parts.before.len);
    return parts;
}
