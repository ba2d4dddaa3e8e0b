#include "read/profile/jfr/chunk.h"

#include "base/utf8.h"

enum {
    METADATA_EVENT = 0,
    CONSTANTS_EVENT = 1,
    MAX_TYPE_NESTING = 16, /* the JDK's own types nest two deep */
};

enum string_encoding {
    STRING_NULL,
    STRING_EMPTY,
    STRING_CONSTANT,
    STRING_UTF8,
    STRING_UTF16,
    STRING_LATIN1,
};

static const fsvg_jfr_value absent = {0};

static void set_fault(fsvg_jfr_chunk *chunk, size_t offset, const char *expected)
{
    if (chunk->fault)
        return;
    chunk->fault = expected;
    chunk->fault_offset = offset;
}

static uint64_t big_endian(fsvg_str bytes, size_t offset, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (uint8_t)bytes.ptr[offset + i];
    return value;
}

fsvg_jfr_header fsvg_jfr_read_header(fsvg_str bytes)
{
    return (fsvg_jfr_header){
        .major = (unsigned)big_endian(bytes, 4, 2),
        .minor = (unsigned)big_endian(bytes, 6, 2),
        .size = big_endian(bytes, 8, 8),
        .metadata_offset = big_endian(bytes, 24, 8),
        .start_time = big_endian(bytes, 32, 8),
        .duration = big_endian(bytes, 40, 8),
        .start_ticks = big_endian(bytes, 48, 8),
        .ticks_per_second = big_endian(bytes, 56, 8),
    };
}

static fsvg_str take_bytes(fsvg_jfr_chunk *chunk, size_t *offset, uint64_t count)
{
    fsvg_str rest = fsvg_str_skip(chunk->bytes, *offset);
    if (count > rest.len) {
        set_fault(chunk, *offset, "a value that ends inside its chunk");
        return FSVG_STR("");
    }
    *offset += count;
    return fsvg_str_head(rest, count);
}

static uint8_t take_byte(fsvg_jfr_chunk *chunk, size_t *offset)
{
    if (*offset < chunk->bytes.len)
        return (uint8_t)chunk->bytes.ptr[(*offset)++];
    set_fault(chunk, *offset, "a value that ends inside its chunk");
    return 0;
}

/* Seven bits in each byte, least significant first, but all eight in a ninth. */
static uint64_t take_varint(fsvg_jfr_chunk *chunk, size_t *offset)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 56; shift += 7) {
        uint8_t byte = take_byte(chunk, offset);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return value | (uint64_t)take_byte(chunk, offset) << 56;
}

/* Every item takes a byte or more, which bounds the work that a damaged count can cause. */
static uint64_t take_count(fsvg_jfr_chunk *chunk, size_t *offset)
{
    size_t start = *offset;
    uint64_t count = take_varint(chunk, offset);
    if (count > chunk->bytes.len - *offset)
        set_fault(chunk, start, "a count that fits in the chunk");
    return chunk->fault ? 0 : count;
}

static void skip_string(fsvg_jfr_chunk *chunk, size_t *offset)
{
    uint8_t encoding = take_byte(chunk, offset);
    if (encoding == STRING_UTF8 || encoding == STRING_LATIN1) {
        take_bytes(chunk, offset, take_count(chunk, offset));
    } else if (encoding == STRING_CONSTANT || encoding == STRING_UTF16) {
        for (uint64_t left = encoding == STRING_UTF16 ? take_count(chunk, offset) : 1; left; left--)
            take_varint(chunk, offset);
    } else if (encoding != STRING_NULL && encoding != STRING_EMPTY) {
        set_fault(chunk, *offset - 1, "a string");
    }
}

static fsvg_status take_string(fsvg_jfr_chunk *chunk, size_t *offset, fsvg_str *text)
{
    size_t at = *offset;
    skip_string(chunk, offset);
    uint8_t encoding = take_byte(chunk, &at);
    *text = FSVG_STR("");
    if (chunk->fault || encoding < STRING_UTF8)
        return FSVG_OK;
    uint64_t length = take_count(chunk, &at);
    if (encoding == STRING_UTF8) {
        *text = take_bytes(chunk, &at, length);
        return FSVG_OK;
    }
    char *utf8;
    FSVG_TRY(FSVG_ALLOC(&chunk->arena, utf8, length * 3 + 4));
    text->ptr = utf8;
    for (uint64_t i = 0; i < length; i++) {
        uint32_t unit =
            encoding == STRING_LATIN1 ? take_byte(chunk, &at) : (uint16_t)take_varint(chunk, &at);
        if (unit >> 10 == 0xD800 >> 10 && i + 1 < length) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (uint32_t)(take_varint(chunk, &at) & 0x3FF));
            i++;
        }
        text->len += fsvg_utf8_encode(unit, utf8 + text->len);
    }
    return FSVG_OK;
}

static void skip_value(fsvg_jfr_chunk *chunk, size_t *offset, uint32_t type, int nesting);

// NOLINTNEXTLINE(misc-no-recursion): MAX_TYPE_NESTING bounds it
static void skip_field(fsvg_jfr_chunk *chunk, size_t *offset, const fsvg_jfr_field *field,
                       int nesting)
{
    uint64_t left = field->is_array ? take_count(chunk, offset) : 1;
    for (; left && !chunk->fault; left--) {
        if (field->is_constant)
            take_varint(chunk, offset);
        else
            skip_value(chunk, offset, field->type, nesting + 1);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_TYPE_NESTING bounds it
static void skip_value(fsvg_jfr_chunk *chunk, size_t *offset, uint32_t type, int nesting)
{
    if (type == FSVG_NONE || nesting > MAX_TYPE_NESTING) {
        set_fault(chunk, *offset, "a value of a type that the chunk describes");
        return;
    }
    const fsvg_jfr_type *described = &chunk->types.items[type];
    switch (described->encoding) {
    case FSVG_JFR_VARINT:
        take_varint(chunk, offset);
        break;
    case FSVG_JFR_BYTE:
        take_byte(chunk, offset);
        break;
    case FSVG_JFR_FLOAT:
        take_bytes(chunk, offset, 4);
        break;
    case FSVG_JFR_DOUBLE:
        take_bytes(chunk, offset, 8);
        break;
    case FSVG_JFR_STRING:
        skip_string(chunk, offset);
        break;
    case FSVG_JFR_FIELDS:
        if (nesting && !described->field_count)
            set_fault(chunk, *offset, "a value of a type that has fields");
        for (uint32_t i = 0; i < described->field_count && !chunk->fault; i++)
            skip_field(chunk, offset, &chunk->fields.items[described->first_field + i], nesting);
        break;
    }
}

static fsvg_jfr_encoding encoding_of(fsvg_str type_name)
{
    static const struct {
        const char *name;
        fsvg_jfr_encoding encoding;
    } primitives[] = {
        {"long", FSVG_JFR_VARINT},
        {"int", FSVG_JFR_VARINT},
        {"short", FSVG_JFR_VARINT},
        {"char", FSVG_JFR_VARINT},
        {"byte", FSVG_JFR_BYTE},
        {"boolean", FSVG_JFR_BYTE},
        {"float", FSVG_JFR_FLOAT},
        {"double", FSVG_JFR_DOUBLE},
        {"java.lang.String", FSVG_JFR_STRING},
    };
    for (size_t i = 0; i < FSVG_COUNT(primitives); i++) {
        if (fsvg_str_is(type_name, primitives[i].name))
            return primitives[i].encoding;
    }
    return FSVG_JFR_FIELDS;
}

static fsvg_str take_metadata_string(fsvg_jfr_chunk *chunk, size_t *offset,
                                     const fsvg_strs *strings)
{
    size_t start = *offset;
    uint64_t index = take_varint(chunk, offset);
    if (index < strings->len)
        return strings->items[index];
    set_fault(chunk, start, "an index into the metadata's strings");
    return FSVG_STR("");
}

static fsvg_status add_type(fsvg_jfr_chunk *chunk, fsvg_str name, uint64_t id)
{
    fsvg_jfr_type type = {
        .name = name, .encoding = encoding_of(name), .first_field = (uint32_t)chunk->fields.len};
    uint32_t index = (uint32_t)chunk->types.len;
    if (type.encoding == FSVG_JFR_STRING)
        chunk->string_type = index;
    FSVG_TRY(fsvg_map_set(&chunk->arena, &chunk->types_by_id, id, index));
    return FSVG_PUSH(&chunk->arena, chunk->types, type);
}

/* Takes an element's tag and attributes. A field belongs to the class before it. */
static fsvg_status take_element(fsvg_jfr_chunk *chunk, size_t *offset, const fsvg_strs *strings)
{
    fsvg_str tag = take_metadata_string(chunk, offset, strings);
    fsvg_jfr_field field = {0};
    uint64_t id = 0;
    for (uint64_t left = take_count(chunk, offset); left && !chunk->fault; left--) {
        fsvg_str key = take_metadata_string(chunk, offset, strings);
        fsvg_str value = take_metadata_string(chunk, offset, strings);
        if (fsvg_str_is(key, "name"))
            field.name = value;
        else if (fsvg_str_is(key, "id"))
            fsvg_parse_uint(value, &id);
        else if (fsvg_str_is(key, "class"))
            fsvg_parse_uint(value, &field.type_id);
        else if (fsvg_str_is(key, "constantPool"))
            field.is_constant = fsvg_str_is(value, "true");
        else if (fsvg_str_is(key, "dimension"))
            field.is_array = !fsvg_str_is(value, "0");
    }
    if (fsvg_str_is(tag, "class"))
        return add_type(chunk, field.name, id);
    if (!fsvg_str_is(tag, "field") || !chunk->types.len)
        return FSVG_OK;
    chunk->types.items[chunk->types.len - 1].field_count++;
    return FSVG_PUSH(&chunk->arena, chunk->fields, field);
}

/* Takes an event's size and type id, and gives the offset of its fields. */
static size_t take_event(fsvg_jfr_chunk *chunk, size_t *offset, uint64_t *type_id)
{
    size_t fields = *offset;
    uint64_t size = take_varint(chunk, &fields);
    *type_id = take_varint(chunk, &fields);
    if (size < fields - *offset)
        set_fault(chunk, *offset, "the size of an event");
    take_bytes(chunk, offset, size);
    return fields;
}

static fsvg_status read_types(fsvg_jfr_chunk *chunk)
{
    size_t start = (size_t)FSVG_MIN(chunk->header.metadata_offset, chunk->bytes.len);
    uint64_t type_id;
    size_t offset = take_event(chunk, &start, &type_id);
    if (type_id != METADATA_EVENT)
        set_fault(chunk, offset, "the chunk's metadata");
    for (int i = 0; i < 3; i++)
        take_varint(chunk, &offset); /* its time, duration and id */

    fsvg_strs strings = {0};
    for (uint64_t left = take_count(chunk, &offset); left && !chunk->fault; left--) {
        fsvg_str text;
        FSVG_TRY(take_string(chunk, &offset, &text));
        FSVG_TRY(FSVG_PUSH(&chunk->arena, strings, text));
    }
    for (uint64_t pending = 1; pending && !chunk->fault; pending--) {
        FSVG_TRY(take_element(chunk, &offset, &strings));
        pending += take_count(chunk, &offset);
    }
    for (size_t i = 0; i < chunk->fields.len; i++) {
        fsvg_jfr_field *field = &chunk->fields.items[i];
        field->type = fsvg_map_get(&chunk->types_by_id, field->type_id);
    }
    return FSVG_OK;
}

static fsvg_status index_constants(fsvg_jfr_chunk *chunk, size_t offset, size_t end)
{
    for (int i = 0; i < 3; i++)
        take_varint(chunk, &offset); /* its time, its duration and the way to the one before */
    take_byte(chunk, &offset);       /* why it was written */
    for (uint64_t pools = take_count(chunk, &offset); pools && !chunk->fault; pools--) {
        uint32_t type = fsvg_map_get(&chunk->types_by_id, take_varint(chunk, &offset));
        for (uint64_t left = take_count(chunk, &offset); left && !chunk->fault; left--) {
            uint64_t key = take_varint(chunk, &offset);
            uint32_t value = (uint32_t)offset;
            skip_value(chunk, &offset, type, 0);
            if (!chunk->fault)
                FSVG_TRY(
                    fsvg_map_set(&chunk->arena, &chunk->types.items[type].constants, key, value));
        }
    }
    if (offset > end)
        set_fault(chunk, end, "constants that end with their event");
    return FSVG_OK;
}

fsvg_status fsvg_jfr_index(fsvg_jfr_chunk *chunk)
{
    chunk->string_type = FSVG_NONE;
    FSVG_TRY(read_types(chunk));
    for (size_t offset = FSVG_JFR_HEADER_SIZE; offset < chunk->bytes.len && !chunk->fault;) {
        uint64_t type_id;
        size_t fields = take_event(chunk, &offset, &type_id);
        if (type_id == CONSTANTS_EVENT)
            FSVG_TRY(index_constants(chunk, fields, offset));
    }
    return FSVG_OK;
}

bool fsvg_jfr_next_event(fsvg_jfr_chunk *chunk, size_t *offset, fsvg_jfr_value *event)
{
    while (*offset < chunk->bytes.len && !chunk->fault) {
        uint64_t type_id;
        event->offset = (uint32_t)take_event(chunk, offset, &type_id);
        event->type = fsvg_map_get(&chunk->types_by_id, type_id);
        if (type_id > CONSTANTS_EVENT && event->type != FSVG_NONE)
            return !chunk->fault;
    }
    return false;
}

/* Recorders write a reference to nothing as a key that no constant has. */
static fsvg_jfr_value take_reference(fsvg_jfr_chunk *chunk, size_t *offset, uint32_t type)
{
    uint64_t key = take_varint(chunk, offset);
    uint32_t found =
        type == FSVG_NONE ? FSVG_NONE : fsvg_map_get(&chunk->types.items[type].constants, key);
    return found == FSVG_NONE ? absent : (fsvg_jfr_value){type, found};
}

static const fsvg_jfr_field *seek_field(fsvg_jfr_chunk *chunk, fsvg_jfr_value owner,
                                        const char *name, size_t *offset)
{
    if (!owner.offset)
        return NULL;
    const fsvg_jfr_type *type = &chunk->types.items[owner.type];
    fsvg_str wanted = fsvg_str_of(name);
    *offset = owner.offset;
    for (uint32_t i = 0; i < type->field_count && !chunk->fault; i++) {
        const fsvg_jfr_field *field = &chunk->fields.items[type->first_field + i];
        if (fsvg_str_equal(field->name, wanted))
            return field->type == FSVG_NONE ? NULL : field;
        skip_field(chunk, offset, field, 0);
    }
    return NULL;
}

static fsvg_jfr_value value_at(fsvg_jfr_chunk *chunk, const fsvg_jfr_field *field, size_t offset)
{
    if (!field || field->is_array || field->type == FSVG_NONE)
        return absent;
    return field->is_constant ? take_reference(chunk, &offset, field->type)
                              : (fsvg_jfr_value){field->type, (uint32_t)offset};
}

fsvg_jfr_value fsvg_jfr_get(fsvg_jfr_chunk *chunk, fsvg_jfr_value owner, const char *field)
{
    size_t offset = 0;
    const fsvg_jfr_field *found = seek_field(chunk, owner, field, &offset);
    return value_at(chunk, found, offset);
}

fsvg_jfr_array fsvg_jfr_get_array(fsvg_jfr_chunk *chunk, fsvg_jfr_value owner, const char *field)
{
    fsvg_jfr_array array = {0};
    array.field = seek_field(chunk, owner, field, &array.offset);
    if (array.field && array.field->is_array)
        array.left = take_count(chunk, &array.offset);
    return array;
}

bool fsvg_jfr_next_item(fsvg_jfr_chunk *chunk, fsvg_jfr_array *array, fsvg_jfr_value *item)
{
    if (!array->left)
        return false;
    array->left--;
    if (array->field->is_constant) {
        *item = take_reference(chunk, &array->offset, array->field->type);
    } else {
        *item = (fsvg_jfr_value){array->field->type, (uint32_t)array->offset};
        skip_value(chunk, &array->offset, item->type, 1);
    }
    return !chunk->fault;
}

int64_t fsvg_jfr_integer(fsvg_jfr_chunk *chunk, fsvg_jfr_value value)
{
    size_t offset = value.offset;
    if (!offset)
        return 0;
    fsvg_jfr_encoding encoding = chunk->types.items[value.type].encoding;
    if (encoding == FSVG_JFR_BYTE)
        return take_byte(chunk, &offset);
    return encoding == FSVG_JFR_VARINT ? (int64_t)take_varint(chunk, &offset) : 0;
}

fsvg_status fsvg_jfr_text(fsvg_jfr_chunk *chunk, fsvg_jfr_value value, fsvg_str *text)
{
    *text = FSVG_STR("");
    if (value.offset && chunk->types.items[value.type].field_count) {
        uint32_t wrapped = chunk->types.items[value.type].first_field;
        value = value_at(chunk, &chunk->fields.items[wrapped], value.offset);
    }
    if (!value.offset || chunk->types.items[value.type].encoding != FSVG_JFR_STRING)
        return FSVG_OK;
    size_t offset = value.offset;
    if (take_byte(chunk, &offset) == STRING_CONSTANT)
        value = take_reference(chunk, &offset, chunk->string_type);
    offset = value.offset;
    return offset ? take_string(chunk, &offset, text) : FSVG_OK;
}
