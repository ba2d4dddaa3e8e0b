#include "read/reader.h"

#include "read/symbols/demangle.h"

#include <inttypes.h>
#include <stdio.h>

fsvg_status fsvg_reader_stray(fsvg_reader *reader, const char *expected, fsvg_str line)
{
    fsvg_strays *strays = &reader->strays;
    strays->last_line = fsvg_input_line(reader->in);
    if (strays->count++ > 0)
        return FSVG_OK;
    strays->first_line = strays->last_line;
    snprintf(strays->first, sizeof strays->first, "expected %s, found \"%.*s\"", expected,
             FSVG_EXCERPT(line));
    return reader->options->strict ? fsvg_malformed(reader, "%s", strays->first) : FSVG_OK;
}

void fsvg_reader_timing(fsvg_reader *reader, fsvg_timing timing)
{
    bool is_kept = reader->options->keep_order ||
                   (reader->options->keep_times && timing >= FSVG_TIMING_INSTANTS);
    reader->profile->timing = timing;
    if (!is_kept)
        fsvg_profile_forget_order(reader->profile);
}

fsvg_status fsvg_reader_metric(fsvg_reader *reader, const char *name, const char *unit,
                               fsvg_meaning meaning, uint32_t *metric)
{
    size_t known = reader->profile->metrics.len;
    FSVG_TRY(fsvg_profile_metric(reader->profile, fsvg_str_of(name), fsvg_str_of(unit), metric));
    if (*metric == known)
        fsvg_profile_define(reader->profile, *metric, meaning);
    return FSVG_OK;
}

static fsvg_status add_line_number(fsvg_arena *arena, fsvg_frame_text *text)
{
    fsvg_str name = fsvg_name_unmarked(text->name), mark = fsvg_str_skip(text->name, name.len);
    return fsvg_arena_print(arena, &text->name, "%.*s:%" PRIu32 "%.*s", FSVG_SPREAD(name),
                            text->line, FSVG_SPREAD(mark));
}

fsvg_status fsvg_reader_frame(fsvg_reader *reader, const fsvg_frame_text *text, uint32_t *frame)
{
    fsvg_frame_text shown = *text;
    if (!reader->options->no_demangle && text->kind == FSVG_FRAME_FUNCTION) {
        const char *caveat = fsvg_demangle_caveat(text->name);
        if (caveat)
            FSVG_TRY(fsvg_reader_caveat(reader, "%s", caveat));
        FSVG_TRY(fsvg_demangle(&reader->scratch, text->name, &shown.name));
    }
    if (reader->options->lines && text->line > 0)
        FSVG_TRY(add_line_number(&reader->scratch, &shown));
    return fsvg_profile_frame(reader->profile, &shown, frame);
}

fsvg_status fsvg_reader_locate(fsvg_reader *reader, const fsvg_frame_text *function,
                               fsvg_position position, fsvg_located *located)
{
    fsvg_profile *profile = reader->profile;
    bool is_elsewhere = position.file.len > 0 && !fsvg_str_equal(position.file, function->file);
    fsvg_frame_text text = *function;
    text.was_inlined |= position.is_inlined;
    if (position.line > 0 && (reader->options->lines || (text.line == 0 && !is_elsewhere)))
        text.line = position.line;
    *located = (fsvg_located){0};
    FSVG_TRY(fsvg_reader_frame(reader, &text, &located->frame));
    if (!reader->keeps_lines)
        return FSVG_OK;
    fsvg_location location = {located->frame, 0, position.line, position.is_inlined};
    if (is_elsewhere)
        FSVG_TRY(fsvg_intern_add(&profile->arena, &profile->frames.strings, position.file,
                                 &location.file));
    return fsvg_lines_add(&profile->arena, &profile->lines, location, &located->location);
}

fsvg_status fsvg_reader_enter_leaf_first(fsvg_reader *reader, const fsvg_located *frames,
                                         size_t count, fsvg_sample *sample)
{
    while (count > 0)
        FSVG_TRY(fsvg_reader_enter(reader, frames[--count], sample));
    return FSVG_OK;
}

fsvg_status fsvg_reader_caveat(fsvg_reader *reader, const char *format, ...)
{
    char caveat[FSVG_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(caveat, sizeof caveat, format, args);
    va_end(args);

    size_t known = reader->profile->notes.len;
    FSVG_TRY(fsvg_profile_note(reader->profile, "%s", caveat));
    if (reader->profile->notes.len > known)
        fsvg_warn(reader->warnings, "%s: %s", fsvg_input_name(reader->in), caveat);
    return FSVG_OK;
}
