/* stackprof's .dump files: its result hash, written with Marshal. */
#include "read/formats.h"
#include "read/profile/stackprof/marshal.h"
#include "read/profile/stackprof/stackprof.h"

static fsvg_status read_number(fsvg_marshal *m, fsvg_marshal_type type, int64_t *number)
{
    fsvg_marshal_value value;
    FSVG_TRY(fsvg_marshal_read(m, type, &value));
    *number = value.number;
    return FSVG_OK;
}

static fsvg_status read_text(fsvg_marshal *m, fsvg_str *text)
{
    fsvg_marshal_value value;
    FSVG_TRY(fsvg_marshal_read(m, FSVG_MARSHAL_TEXT, &value));
    *text = value.text;
    return FSVG_OK;
}

static fsvg_status read_integers(fsvg_marshal *m, fsvg_int64s *numbers)
{
    int64_t count, number;
    FSVG_TRY(read_number(m, FSVG_MARSHAL_ARRAY, &count));
    for (; count > 0; count--) {
        FSVG_TRY(read_number(m, FSVG_MARSHAL_INTEGER, &number));
        FSVG_TRY(FSVG_PUSH(&m->reader->scratch, *numbers, number));
    }
    return FSVG_OK;
}

static fsvg_status read_edges(fsvg_marshal *m, fsvg_stackprof *file)
{
    int64_t count;
    FSVG_TRY(read_number(m, FSVG_MARSHAL_HASH, &count));
    for (; count > 0; count--) {
        fsvg_stackprof_edge edge = {.caller = (uint32_t)file->frames.len};
        FSVG_TRY(read_number(m, FSVG_MARSHAL_INTEGER, &edge.callee));
        FSVG_TRY(read_number(m, FSVG_MARSHAL_INTEGER, &edge.samples));
        FSVG_TRY(FSVG_PUSH(&m->reader->scratch, file->edges, edge));
    }
    return FSVG_OK;
}

static fsvg_status read_lines(fsvg_marshal *m, fsvg_stackprof *file, fsvg_stackprof_frame *frame)
{
    fsvg_int64s counts = {0};
    int64_t count, line;
    FSVG_TRY(read_number(m, FSVG_MARSHAL_HASH, &count));
    for (; count > 0; count--, counts.len = 0) {
        FSVG_TRY(read_number(m, FSVG_MARSHAL_INTEGER, &line));
        FSVG_TRY(read_integers(m, &counts));
        FSVG_TRY(fsvg_stackprof_add_line(&m->reader->scratch, file, frame, line, &counts));
    }
    FSVG_RELEASE(&m->reader->scratch, counts);
    return FSVG_OK;
}

static fsvg_status read_frame(fsvg_marshal *m, fsvg_stackprof *file)
{
    fsvg_stackprof_frame frame = {0};
    int64_t count, line = 0;
    FSVG_TRY(read_number(m, FSVG_MARSHAL_INTEGER, &frame.id));
    FSVG_TRY(read_number(m, FSVG_MARSHAL_HASH, &count));
    for (fsvg_str key; count > 0; count--) {
        FSVG_TRY(read_text(m, &key));
        if (fsvg_str_is(key, "name"))
            FSVG_TRY(read_text(m, &frame.text.name));
        else if (fsvg_str_is(key, "file"))
            FSVG_TRY(read_text(m, &frame.text.file));
        else if (fsvg_str_is(key, "line"))
            FSVG_TRY(read_number(m, FSVG_MARSHAL_INTEGER, &line));
        else if (fsvg_str_is(key, "samples"))
            FSVG_TRY(read_number(m, FSVG_MARSHAL_INTEGER, &frame.self));
        else if (fsvg_str_is(key, "edges"))
            FSVG_TRY(read_edges(m, file));
        else if (fsvg_str_is(key, "lines") && fsvg_reader_wants_lines(m->reader))
            FSVG_TRY(read_lines(m, file, &frame));
        else
            FSVG_TRY(fsvg_marshal_skip(m));
    }
    frame.text.line = line > 0 && line < INT32_MAX ? (uint32_t)line : 0;
    return FSVG_PUSH(&m->reader->scratch, file->frames, frame);
}

static fsvg_status read_member(fsvg_marshal *m, fsvg_stackprof *file)
{
    fsvg_str key;
    FSVG_TRY(read_text(m, &key));
    if (fsvg_str_is(key, "mode"))
        return read_text(m, &file->mode);
    if (fsvg_str_is(key, "interval"))
        return read_number(m, FSVG_MARSHAL_INTEGER, &file->interval);
    if (fsvg_str_is(key, "raw"))
        return read_integers(m, &file->raw);
    if (fsvg_str_is(key, "raw_lines") && fsvg_reader_wants_lines(m->reader))
        return read_integers(m, &file->raw_lines);
    if (fsvg_str_is(key, "raw_timestamp_deltas"))
        return read_integers(m, &file->deltas);
    if (!fsvg_str_is(key, "frames"))
        return fsvg_marshal_skip(m);
    int64_t count;
    FSVG_TRY(read_number(m, FSVG_MARSHAL_HASH, &count));
    for (; count > 0; count--)
        FSVG_TRY(read_frame(m, file));
    return FSVG_OK;
}

static fsvg_status read_dump(fsvg_reader *reader)
{
    fsvg_marshal m;
    fsvg_stackprof file = {0};
    int64_t count;
    FSVG_TRY(fsvg_marshal_open(reader, &m));
    FSVG_TRY(read_number(&m, FSVG_MARSHAL_HASH, &count));
    for (; count > 0; count--)
        FSVG_TRY(read_member(&m, &file));
    return fsvg_stackprof_record(reader, &file);
}

static bool sniff_dump(fsvg_str head)
{
    return fsvg_str_starts(head, FSVG_MARSHAL_MAGIC "{") &&
           (fsvg_str_has(head, "interval") || fsvg_str_has(head, "total_samples"));
}

const fsvg_format fsvg_format_stackprof_marshal = {
    .name = "stackprof-marshal",
    .summary = "Ruby stackprof .dump, which TestProf writes too",
    .sniff = sniff_dump,
    .read = read_dump,
};
