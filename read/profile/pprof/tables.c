/* Finds a pprof file's tables, which may come in any order, and checks references into them. */
#include "read/profile/pprof/pprof.h"

#include <inttypes.h>
#include <stdio.h>

void fsvg_pprof_describe(const fsvg_pprof *file, fsvg_str place, const char *format, ...)
{
    char problem[FSVG_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(problem, sizeof problem, format, args);
    va_end(args);
    fsvg_describe(file->reader->err, "%s: at byte %td: %s", fsvg_input_name(file->reader->in),
                  place.ptr ? place.ptr - file->bytes.ptr : 0, problem);
}

fsvg_status fsvg_pprof_decode(const fsvg_pprof *file, fsvg_str message, fsvg_pprof_numbers *numbers)
{
    *numbers = (fsvg_pprof_numbers){0};
    fsvg_proto_field field;
    while (fsvg_proto_next_field(&message, &field))
        if (field.number < FSVG_COUNT(numbers->of))
            numbers->of[field.number] = field.value;
    if (message.len > 0)
        return fsvg_pprof_fail(file, message,
                               "expected a whole protobuf field; the file is damaged or cut short");
    return FSVG_OK;
}

fsvg_status fsvg_pprof_string(const fsvg_pprof *file, fsvg_str place, uint64_t index,
                              fsvg_str *text)
{
    if (index >= file->strings.len)
        return fsvg_pprof_fail(file, place,
                               "expected a string index below %zu, found %" PRIu64
                               "; the file is damaged or cut short",
                               file->strings.len, index);
    *text = file->strings.items[index];
    return FSVG_OK;
}

static const char *row_name(const fsvg_pprof *file, const fsvg_pprof_table *table)
{
    if (table == &file->mappings)
        return "mapping";
    return table == &file->locations ? "location" : "function";
}

fsvg_status fsvg_pprof_find(const fsvg_pprof *file, fsvg_str place, const fsvg_pprof_table *table,
                            uint64_t id, uint32_t *index)
{
    *index = fsvg_map_get(&table->by_id, id);
    if (*index == FSVG_NONE)
        return fsvg_pprof_fail(file, place,
                               "no %s has the id %" PRIu64 "; the file is damaged or cut short",
                               row_name(file, table), id);
    return FSVG_OK;
}

fsvg_status fsvg_pprof_append(const fsvg_pprof *file, const fsvg_proto_field *field,
                              fsvg_int64s *numbers)
{
    fsvg_arena *arena = &file->reader->scratch;
    if (!field->is_bytes)
        return FSVG_PUSH(arena, *numbers, (int64_t)field->value);
    fsvg_str rest = field->bytes;
    for (uint64_t value; fsvg_proto_next_varint(&rest, &value);)
        FSVG_TRY(FSVG_PUSH(arena, *numbers, (int64_t)value));
    if (rest.len > 0)
        return fsvg_pprof_fail(file, rest, "expected a whole number; the file is damaged");
    return FSVG_OK;
}

static fsvg_status add_row(fsvg_pprof *file, fsvg_pprof_table *table, fsvg_str message)
{
    fsvg_arena *arena = &file->reader->scratch;
    fsvg_pprof_numbers row;
    FSVG_TRY(fsvg_pprof_decode(file, message, &row));
    uint32_t index = (uint32_t)table->messages.len;
    FSVG_TRY(fsvg_map_claim(arena, &table->by_id, row.of[FSVG_PPROF_ID], &index));
    if (index != table->messages.len)
        return fsvg_pprof_fail(file, message,
                               "a second %s has the id %" PRIu64 "; if profiles were joined with "
                               "cat, name each as an input instead",
                               row_name(file, table), row.of[FSVG_PPROF_ID]);
    return FSVG_PUSH(arena, table->messages, message);
}

static fsvg_status add_field(fsvg_pprof *file, const fsvg_proto_field *field)
{
    fsvg_arena *arena = &file->reader->scratch;
    switch (field->number) {
    case FSVG_PPROF_SAMPLE_TYPE:
        return FSVG_PUSH(arena, file->sample_types, field->bytes);
    case FSVG_PPROF_SAMPLE:
        return FSVG_PUSH(arena, file->samples, field->bytes);
    case FSVG_PPROF_STRING:
        return FSVG_PUSH(arena, file->strings, field->bytes);
    case FSVG_PPROF_MAPPING:
        return add_row(file, &file->mappings, field->bytes);
    case FSVG_PPROF_LOCATION:
        return add_row(file, &file->locations, field->bytes);
    case FSVG_PPROF_FUNCTION:
        return add_row(file, &file->functions, field->bytes);
    case FSVG_PPROF_COMMENT:
        return fsvg_pprof_append(file, field, &file->comments);
    case FSVG_PPROF_PERIOD_TYPE:
        file->period_type = field->bytes;
        return FSVG_OK;
    default:
        return FSVG_OK;
    }
}

fsvg_status fsvg_pprof_index(fsvg_reader *reader, fsvg_pprof *file)
{
    *file = (fsvg_pprof){.reader = reader};
    FSVG_TRY(fsvg_input_rest(reader->in, &file->bytes, reader->err));
    FSVG_TRY(fsvg_pprof_decode(file, file->bytes, &file->numbers));
    fsvg_str rest = file->bytes;
    for (fsvg_proto_field field; fsvg_proto_next_field(&rest, &field);)
        FSVG_TRY(add_field(file, &field));
    if (file->sample_types.len == 0)
        return fsvg_pprof_fail(file, rest, "expected a sample type, found none");
    return FSVG_OK;
}
