/* Python's marshal format, as far as a profile uses it:
 *
 *     {(file, line, name): (primitive calls, calls, own, total, {(file, line, name): FIGURES})}
 *
 * FIGURES is (calls, primitive calls, own, total), or a bare count from the profile module. Only
 * that shape is accepted, so code objects and the like are never so much as parsed. */
#include "read/profile/pstats/pstats.h"

#include "base/endian.h"

enum {
    REMEMBERED = 0x80, /* in a type: `r` may refer back to this value */
    FIGURE_COUNT = 4,
};

typedef enum value_kind {
    KIND_OTHER,
    KIND_NUMBER,
    KIND_TEXT,
    KIND_TUPLE, /* whose items come next */
    KIND_DICTIONARY,
    KIND_END,
    KIND_FUNCTION, /* a tuple that was read as a key */
    KIND_FIGURES,  /* one that was read as a call's */
} value_kind;

typedef struct value {
    value_kind kind;
    uint32_t id;   /* of a text or a function; a tuple's length */
    double number; /* for figures, the calls */
    double total;
} value;

typedef struct parser {
    fsvg_reader *reader;
    fsvg_pstats *stats;
    fsvg_str rest;
    FSVG_VEC(value) remembered;
    fsvg_ids interned; /* Python 2's strings, which `R` refers back to */
    fsvg_intern texts, keys;
} parser;

static fsvg_status expected(const parser *p, const char *what)
{
    return fsvg_malformed(p->reader, "expected %s, as cProfile saves it", what);
}

static fsvg_status take(parser *p, uint64_t count, fsvg_str *bytes)
{
    if (count > p->rest.len)
        return fsvg_malformed(p->reader, "the profile is cut off");
    *bytes = fsvg_str_head(p->rest, (size_t)count);
    p->rest = fsvg_str_skip(p->rest, bytes->len);
    fsvg_input_skip(p->reader->in, bytes->len);
    return FSVG_OK;
}

static fsvg_status take_number(parser *p, size_t size, uint64_t *number)
{
    fsvg_str bytes;
    FSVG_TRY(take(p, size, &bytes));
    *number = fsvg_little_endian(bytes);
    return FSVG_OK;
}

static fsvg_status take_sized(parser *p, size_t length_size, fsvg_str *bytes)
{
    uint64_t length;
    FSVG_TRY(take_number(p, length_size, &length));
    return take(p, length, bytes);
}

/* A count of digits, then the digits, of 15 bits each. */
static fsvg_status read_long(parser *p, double *number)
{
    uint64_t count;
    fsvg_str digits;
    FSVG_TRY(take_number(p, 4, &count));
    FSVG_TRY(take(p, 2 * count, &digits));
    for (; digits.len > 0; digits.len -= 2)
        *number =
            *number * 0x1p15 + (double)fsvg_little_endian(fsvg_str_skip(digits, digits.len - 2));
    return FSVG_OK;
}

static fsvg_status read_number(parser *p, char type, double *number)
{
    uint64_t bits;
    fsvg_str text;
    if (type == 'l')
        return read_long(p, number);
    if (type == 'f') {
        FSVG_TRY(take_sized(p, 1, &text));
        return fsvg_parse_double(text, number) ? FSVG_OK : expected(p, "a number");
    }
    FSVG_TRY(take_number(p, type == 'i' ? 4 : 8, &bits));
    if (type == 'g')
        memcpy(number, &bits, sizeof *number);
    else
        *number = type == 'i' ? (double)(int32_t)bits : (double)(int64_t)bits;
    return FSVG_OK;
}

static fsvg_status read_text(parser *p, char type, uint32_t *id)
{
    fsvg_str text;
    FSVG_TRY(take_sized(p, type == 'z' || type == 'Z' ? 1 : 4, &text));
    FSVG_TRY(fsvg_intern_add(&p->reader->scratch, &p->texts, text, id));
    return type == 't' ? FSVG_PUSH(&p->reader->scratch, p->interned, *id) : FSVG_OK;
}

static fsvg_status read_reference(parser *p, char type, value *found)
{
    uint64_t index;
    FSVG_TRY(take_number(p, 4, &index));
    if (index >= (type == 'r' ? p->remembered.len : p->interned.len))
        return expected(p, "a reference to an earlier value");
    *found = type == 'r' ? p->remembered.items[index]
                         : (value){.kind = KIND_TEXT, .id = p->interned.items[index]};
    return FSVG_OK;
}

static fsvg_status read_content(parser *p, char type, value *found)
{
    uint64_t length;
    *found = (value){.kind = KIND_OTHER};
    switch (type) {
    case 'i':
    case 'I':
    case 'l':
    case 'f':
    case 'g':
        found->kind = KIND_NUMBER;
        return read_number(p, type, &found->number);
    case 's':
    case 't':
    case 'u':
    case 'a':
    case 'A':
    case 'z':
    case 'Z':
        found->kind = KIND_TEXT;
        return read_text(p, type, &found->id);
    case '(':
    case ')':
        FSVG_TRY(take_number(p, type == ')' ? 1 : 4, &length));
        *found = (value){.kind = KIND_TUPLE, .id = (uint32_t)length};
        return FSVG_OK;
    case 'r':
    case 'R':
        return read_reference(p, type, found);
    case 'c':
        return fsvg_malformed(p->reader, "this holds Python code, which is not read; record with "
                                         "`python -m cProfile -o app.prof SCRIPT`");
    default:
        found->kind = type == '{' ? KIND_DICTIONARY : type == '0' ? KIND_END : KIND_OTHER;
        return FSVG_OK;
    }
}

/* `*slot` is where a tuple is to be remembered once it is understood, or FSVG_NOT_FOUND. */
static fsvg_status read_value(parser *p, value *found, size_t *slot)
{
    uint64_t type;
    FSVG_TRY(take_number(p, 1, &type));
    FSVG_TRY(read_content(p, (char)(type % REMEMBERED), found));
    *slot = type & REMEMBERED ? p->remembered.len : FSVG_NOT_FOUND;
    if (*slot == FSVG_NOT_FOUND)
        return FSVG_OK;
    bool is_whole = found->kind == KIND_NUMBER || found->kind == KIND_TEXT;
    return FSVG_PUSH(&p->reader->scratch, p->remembered,
                     is_whole ? *found : (value){.kind = KIND_OTHER});
}

static fsvg_status expect(parser *p, value_kind kind, const char *what, value *found)
{
    size_t slot;
    FSVG_TRY(read_value(p, found, &slot));
    return found->kind == kind ? FSVG_OK : expected(p, what);
}

static fsvg_status add_function(parser *p, value file, value line, value name, uint32_t *id)
{
    fsvg_arena *arena = &p->reader->scratch;
    uint32_t key[] = {file.id, name.id,
                      line.number >= 1 && line.number <= UINT32_MAX ? (uint32_t)line.number : 0};
    FSVG_TRY(fsvg_intern_add(arena, &p->keys, (fsvg_str){(const char *)key, sizeof key}, id));
    if (*id < p->stats->functions.len)
        return FSVG_OK;
    const fsvg_str *texts = p->texts.texts.items;
    fsvg_pstats_function added = {.file = texts[file.id],
                                  .name = texts[name.id],
                                  .name_key = fsvg_pair(file.id, name.id),
                                  .line = key[2]};
    return FSVG_PUSH(arena, p->stats->functions, added);
}

/* FSVG_NONE at the end of the dictionary. */
static fsvg_status read_key(parser *p, uint32_t *function)
{
    value key, file, line, name;
    size_t slot;
    FSVG_TRY(read_value(p, &key, &slot));
    *function = key.kind == KIND_FUNCTION ? key.id : FSVG_NONE;
    if (key.kind == KIND_FUNCTION || key.kind == KIND_END)
        return FSVG_OK;
    if (key.kind != KIND_TUPLE || key.id != 3)
        return expected(p, "a function's file, line and name");
    FSVG_TRY(expect(p, KIND_TEXT, "a file's name", &file));
    FSVG_TRY(expect(p, KIND_NUMBER, "a line number", &line));
    FSVG_TRY(expect(p, KIND_TEXT, "a function's name", &name));
    FSVG_TRY(add_function(p, file, line, name, function));
    if (slot != FSVG_NOT_FOUND)
        p->remembered.items[slot] = (value){.kind = KIND_FUNCTION, .id = *function};
    return FSVG_OK;
}

static fsvg_status read_figures(parser *p, value figures[FIGURE_COUNT])
{
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        FSVG_TRY(expect(p, KIND_NUMBER, "two counts and two times", &figures[i]));
    return FSVG_OK;
}

/* The profile module subtracts its overhead, which can leave a time below zero. */
static fsvg_status round_amount(double number, int64_t *amount)
{
    if (!(number < 0x1p62))
        return FSVG_ERR_OVERFLOW;
    *amount = number > 0 ? (int64_t)(number + 0.5) : 0;
    return FSVG_OK;
}

static fsvg_status read_call(parser *p, fsvg_pstats_call *call)
{
    const fsvg_pstats_function *callee = &p->stats->functions.items[call->callee];
    value found, figures[FIGURE_COUNT];
    size_t slot;
    FSVG_TRY(read_value(p, &found, &slot));
    if (found.kind == KIND_TUPLE && found.id == FIGURE_COUNT) {
        FSVG_TRY(read_figures(p, figures));
        found = (value){KIND_FIGURES, 0, figures[0].number, figures[3].number * 1e9};
        if (slot != FSVG_NOT_FOUND)
            p->remembered.items[slot] = found;
    } else if (found.kind == KIND_NUMBER) {
        p->stats->has_untimed_calls = true;
        found.total = (double)callee->total * found.number / (double)FSVG_MAX(callee->calls, 1);
    } else if (found.kind != KIND_FIGURES) {
        return expected(p, "a caller's counts and times");
    }
    FSVG_TRY(round_amount(found.number, &call->count));
    return round_amount(found.total, &call->total);
}

static fsvg_status read_callers(parser *p, uint32_t id)
{
    fsvg_pstats *stats = p->stats;
    size_t first = stats->calls.len;
    int64_t unexplained = stats->functions.items[id].calls;
    for (fsvg_pstats_call call = {.callee = id};;) {
        FSVG_TRY(read_key(p, &call.caller));
        if (call.caller == FSVG_NONE)
            break;
        FSVG_TRY(read_call(p, &call));
        FSVG_TRY(FSVG_PUSH(&p->reader->scratch, stats->calls, call));
        unexplained -= FSVG_MIN(unexplained, call.count);
    }
    fsvg_pstats_function *function = &stats->functions.items[id];
    function->first_call = first;
    function->call_count = stats->calls.len - first;
    function->is_root = unexplained > 0;
    return FSVG_OK;
}

static fsvg_status read_entry(parser *p, uint32_t id)
{
    static const char shape[] = "a function's counts, times and callers";
    fsvg_pstats_function *function = &p->stats->functions.items[id];
    value entry, figures[FIGURE_COUNT];
    FSVG_TRY(expect(p, KIND_TUPLE, shape, &entry));
    if (entry.id != FIGURE_COUNT + 1 || function->call_count > 0)
        return expected(p, shape);
    FSVG_TRY(read_figures(p, figures));
    FSVG_TRY(round_amount(figures[0].number, &function->primitive_calls));
    FSVG_TRY(round_amount(figures[1].number, &function->calls));
    FSVG_TRY(round_amount(figures[2].number * 1e9, &function->own));
    FSVG_TRY(round_amount(figures[3].number * 1e9, &function->total));
    FSVG_TRY(expect(p, KIND_DICTIONARY, shape, &entry));
    return read_callers(p, id);
}

fsvg_status fsvg_pstats_parse(fsvg_reader *reader, fsvg_pstats *stats)
{
    parser p = {.reader = reader, .stats = stats, .rest = fsvg_input_peek(reader->in, SIZE_MAX)};
    value start;
    FSVG_TRY(expect(&p, KIND_DICTIONARY, "a dictionary of functions", &start));
    for (;;) {
        uint32_t function;
        FSVG_TRY(read_key(&p, &function));
        if (function == FSVG_NONE)
            return p.rest.len == 0 ? FSVG_OK : expected(&p, "nothing after the last function");
        FSVG_TRY(read_entry(&p, function));
    }
}

bool fsvg_pstats_sniff(fsvg_str head)
{
    if (head.len < 4 || (uint8_t)head.ptr[0] % REMEMBERED != '{')
        return false;
    int tuple = (uint8_t)head.ptr[1] % REMEMBERED;
    return (tuple == ')' || tuple == '(') && head.ptr[2] == 3;
}
