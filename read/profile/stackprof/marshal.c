#include "read/profile/stackprof/marshal.h"

#include "base/endian.h"

/* What is still to be passed, besides a count of values. */
enum {
    PENDING_VARIABLES = -1, /* a count, then that many names and values */
    PENDING_NUMBERING = -2, /* an object that gets its number only after its variables */
};

#define fail(m, ...) (fsvg_describe((m)->reader->err, __VA_ARGS__), locate((m)), FSVG_ERR_SYNTAX)

static void locate(const fsvg_marshal *m)
{
    fsvg_error reason = *m->reader->err;
    fsvg_describe(m->reader->err, "%s: at byte %zu: %s", fsvg_input_name(m->reader->in),
                  m->size - m->rest.len, reason.message);
}

static fsvg_status take(fsvg_marshal *m, size_t count, fsvg_str *bytes)
{
    if (count > m->rest.len)
        return fail(m, "the Marshal data ends too soon; is it cut short?");
    *bytes = fsvg_str_head(m->rest, count);
    m->rest = fsvg_str_skip(m->rest, count);
    return FSVG_OK;
}

/* The first byte is a small number itself, or says how many bytes follow and their sign. */
static fsvg_status take_long(fsvg_marshal *m, int64_t *number)
{
    fsvg_str bytes;
    FSVG_TRY(take(m, 1, &bytes));
    int first = (int)fsvg_little_endian(bytes);
    first -= first > INT8_MAX ? 256 : 0;
    if (first > 4 || first < -4) {
        *number = first > 0 ? first - 5 : first + 5;
        return FSVG_OK;
    }
    FSVG_TRY(take(m, (size_t)(first < 0 ? -first : first), &bytes));
    *number = (int64_t)fsvg_little_endian(bytes) - (first < 0 ? (int64_t)1 << 8 * bytes.len : 0);
    return FSVG_OK;
}

/* Whatever is counted takes at least a byte. */
static fsvg_status take_count(fsvg_marshal *m, int64_t *count)
{
    FSVG_TRY(take_long(m, count));
    if (*count < 0 || (uint64_t)*count > m->rest.len)
        return fail(m, "a length runs past the end of the Marshal data; is it cut short?");
    return FSVG_OK;
}

static fsvg_status take_text(fsvg_marshal *m, fsvg_str *text)
{
    int64_t len;
    FSVG_TRY(take_count(m, &len));
    return take(m, (size_t)len, text);
}

static fsvg_status take_bignum(fsvg_marshal *m, fsvg_marshal_value *value)
{
    fsvg_str sign, digits;
    int64_t words;
    FSVG_TRY(take(m, 1, &sign));
    FSVG_TRY(take_count(m, &words));
    FSVG_TRY(take(m, (size_t)words * 2, &digits));
    if (digits.len <= sizeof(int64_t) && fsvg_little_endian(digits) <= INT64_MAX) {
        value->type = FSVG_MARSHAL_INTEGER;
        value->number = (int64_t)fsvg_little_endian(digits) * (*sign.ptr == '-' ? -1 : 1);
    }
    return FSVG_OK;
}

static fsvg_status take_link(fsvg_marshal *m, size_t known, size_t *index)
{
    int64_t number;
    FSVG_TRY(take_long(m, &number));
    if (number < 0 || (uint64_t)number >= known)
        return fail(m, "a link points to entry %lld, but %zu came before it", (long long)number,
                    known);
    *index = (size_t)number;
    return FSVG_OK;
}

static fsvg_status take_symbol(fsvg_marshal *m, char tag, fsvg_marshal_value *value)
{
    value->type = FSVG_MARSHAL_TEXT;
    if (tag == ':') {
        FSVG_TRY(take_text(m, &value->text));
        return FSVG_PUSH(&m->reader->scratch, m->symbols, value->text);
    }
    if (tag != ';')
        return fail(m, "expected the name of a class");
    size_t index;
    FSVG_TRY(take_link(m, m->symbols.len, &index));
    value->text = m->symbols.items[index];
    return FSVG_OK;
}

static fsvg_status skip_class_name(fsvg_marshal *m)
{
    fsvg_str tag;
    fsvg_marshal_value name;
    FSVG_TRY(take(m, 1, &tag));
    return take_symbol(m, *tag.ptr, &name);
}

static fsvg_status expect_later(fsvg_marshal *m, int64_t what)
{
    return what == 0 ? FSVG_OK : FSVG_PUSH(&m->reader->scratch, m->pending, what);
}

/* Takes the start of a value that later ones can link to. */
static fsvg_status take_object(fsvg_marshal *m, char tag, fsvg_marshal_value *value)
{
    fsvg_str ignored;
    switch (tag) {
    case '"':
        value->type = FSVG_MARSHAL_TEXT;
        return take_text(m, &value->text);
    case 'l':
        return take_bignum(m, value);
    case '[':
        value->type = FSVG_MARSHAL_ARRAY;
        FSVG_TRY(take_count(m, &value->number));
        return expect_later(m, value->number);
    case '{':
    case '}': /* with a default value after its pairs */
        value->type = tag == '{' ? FSVG_MARSHAL_HASH : FSVG_MARSHAL_OTHER;
        FSVG_TRY(take_count(m, &value->number));
        return expect_later(m, value->number * 2 + (tag == '}'));
    case 'f':
    case 'c':
    case 'm':
    case 'M':
        return take_text(m, &ignored);
    case '/':
        FSVG_TRY(take_text(m, &ignored));
        return take(m, 1, &ignored);
    case 'o':
    case 'S':
        FSVG_TRY(skip_class_name(m));
        return expect_later(m, PENDING_VARIABLES);
    case 'U':
    case 'd':
        return expect_later(m, 2);
    default:
        return fail(m, "0x%02x is not a type of Marshal data", (unsigned)(uint8_t)tag);
    }
}

static fsvg_status number_object(fsvg_marshal *m, fsvg_marshal_value value)
{
    /* A container's items are not kept, so a link to one cannot be read. */
    if (value.type == FSVG_MARSHAL_ARRAY || value.type == FSVG_MARSHAL_HASH)
        value.type = FSVG_MARSHAL_OTHER;
    return FSVG_PUSH(&m->reader->scratch, m->objects, value);
}

/* Takes the start of a value, and leaves what is inside it pending. */
static fsvg_status take_value(fsvg_marshal *m, fsvg_marshal_value *value)
{
    *value = (fsvg_marshal_value){0};
    if (fsvg_str_starts(m->rest, "u") || fsvg_str_starts(m->rest, "Iu"))
        FSVG_TRY(expect_later(m, PENDING_NUMBERING));
    fsvg_str tag;
    size_t index;
    for (;;) {
        FSVG_TRY(take(m, 1, &tag));
        if (*tag.ptr == 'I')
            FSVG_TRY(expect_later(m, PENDING_VARIABLES));
        else if (*tag.ptr == 'C' || *tag.ptr == 'e')
            FSVG_TRY(skip_class_name(m));
        else
            break;
    }
    switch (*tag.ptr) {
    case 'i':
        value->type = FSVG_MARSHAL_INTEGER;
        return take_long(m, &value->number);
    case '0':
        value->type = FSVG_MARSHAL_NIL;
        return FSVG_OK;
    case 'T':
    case 'F':
        return FSVG_OK;
    case ':':
    case ';':
        return take_symbol(m, *tag.ptr, value);
    case '@':
        FSVG_TRY(take_link(m, m->objects.len, &index));
        *value = m->objects.items[index];
        return FSVG_OK;
    case 'u':
        FSVG_TRY(skip_class_name(m));
        return take_text(m, &tag);
    default:
        FSVG_TRY(take_object(m, *tag.ptr, value));
        return number_object(m, *value);
    }
}

static fsvg_status skip_pending(fsvg_marshal *m)
{
    while (m->pending.len > 0) {
        int64_t what = m->pending.items[--m->pending.len];
        fsvg_marshal_value ignored = {0};
        if (what == PENDING_NUMBERING) {
            FSVG_TRY(number_object(m, ignored));
        } else if (what == PENDING_VARIABLES) {
            FSVG_TRY(take_count(m, &what));
            FSVG_TRY(expect_later(m, what * 2));
        } else {
            FSVG_TRY(expect_later(m, what - 1));
            FSVG_TRY(take_value(m, &ignored));
        }
    }
    return FSVG_OK;
}

fsvg_status fsvg_marshal_skip(fsvg_marshal *m)
{
    FSVG_TRY(expect_later(m, 1));
    return skip_pending(m);
}

fsvg_status fsvg_marshal_read(fsvg_marshal *m, fsvg_marshal_type type, fsvg_marshal_value *value)
{
    static const char *const names[] = {
        [FSVG_MARSHAL_OTHER] = "another kind of object",
        [FSVG_MARSHAL_NIL] = "nil",
        [FSVG_MARSHAL_INTEGER] = "an integer",
        [FSVG_MARSHAL_TEXT] = "a string",
        [FSVG_MARSHAL_ARRAY] = "an array",
        [FSVG_MARSHAL_HASH] = "a hash",
    };
    FSVG_TRY(take_value(m, value));
    if (value->type != type && value->type != FSVG_MARSHAL_NIL)
        return fail(m, "expected %s, found %s", names[type], names[value->type]);
    if (value->type != FSVG_MARSHAL_ARRAY && value->type != FSVG_MARSHAL_HASH)
        return skip_pending(m); /* a string's encoding */
    if (m->pending.len > (value->number > 0 ? 1 : 0))
        return fail(m, "expected %s, found one with instance variables", names[type]);
    m->pending.len = 0;
    return FSVG_OK;
}

fsvg_status fsvg_marshal_open(fsvg_reader *reader, fsvg_marshal *m)
{
    *m = (fsvg_marshal){.reader = reader};
    FSVG_TRY(fsvg_input_rest(reader->in, &m->rest, reader->err));
    m->size = m->rest.len;
    if (!fsvg_str_drop_prefix(&m->rest, FSVG_MARSHAL_MAGIC))
        return fail(m, "expected Ruby's Marshal format, version 4.8");
    return FSVG_OK;
}
