/* The table of functions, .gopclntab, as Go has written it since 1.18.
 *
 * Its header gives the offsets of five parts: names, a list of files for each compile unit, the
 * files' names, tables from program counters to values, and a record for each function after an
 * index. A record points into the other parts. What it points at has no length, and lasts until the
 * next thing that some record points at; what several share goes to the first. */
#include "read/size/binary/go/tables.h"

#include "base/varint.h"

#include <inttypes.h>

#define GO_1_18 0xfffffff0
#define GO_1_20 0xfffffff1
#define ABSENT UINT32_MAX

typedef enum part {
    NAMES,
    UNITS,
    FILES,
    VALUES,
    RECORDS,
    PARTS,
} part;

/* The 32-bit fields of a record. */
enum {
    NAME = 1,
    STACK_TABLE = 4,
    FILE_TABLE,
    LINE_TABLE,
    TABLE_COUNT,
    UNIT,
    INLINING_TABLE = 2, /* among the tables that follow the fields */
};

/* The words of runtime.moduledata. Go 1.20 put two more before the last three of these. */
enum {
    MODULE_NAMES = 1,
    MODULE_TEXT = 22,
    MODULE_TYPES = 35,
    MODULE_TYPES_END,
    MODULE_FUNCTION_DATA = 38,
};

typedef struct table {
    fsvg_go *go;
    const fsvg_elf *elf;
    size_t word;
    fsvg_str bytes;
    uint64_t address, count;
    uint64_t starts[PARTS];
    bool is_since_1_20;
    uint64_t text, function_data;
    fsvg_spans *pieces, open_ended, in_function_data;
} table;

static uint64_t word_in(const table *t, fsvg_str bytes, size_t index)
{
    return fsvg_elf_number(t->elf, bytes, index * t->word, t->word);
}

static uint32_t field_in(const table *t, fsvg_str bytes, size_t index)
{
    return (uint32_t)fsvg_elf_number(t->elf, bytes, index * 4, 4);
}

static fsvg_str part_of(const table *t, part which)
{
    return fsvg_str_skip(
        fsvg_str_head(t->bytes, which == RECORDS ? SIZE_MAX : t->starts[which + 1]),
        t->starts[which]);
}

static bool has_signature(const table *t, fsvg_str bytes)
{
    uint32_t magic = field_in(t, bytes, 0);
    return (magic == GO_1_18 || magic == GO_1_20) && bytes.len > 8 && bytes.ptr[4] == 0 &&
           bytes.ptr[5] == 0 && (size_t)bytes.ptr[7] == t->word &&
           word_in(t, fsvg_str_skip(bytes, 8), 3) <= 128;
}

/* An outside linker merges the table into another section. */
static const fsvg_elf_section *find_table(table *t)
{
    static const char *const names[] = {".gopclntab", ".data.rel.ro.gopclntab", ".data.rel.ro"};
    for (size_t i = 0; i < FSVG_COUNT(names); i++) {
        const fsvg_elf_section *section = fsvg_elf_find_section(t->elf, names[i]);
        fsvg_str bytes = fsvg_elf_section_bytes(t->elf, section);
        for (size_t at = 0; at < bytes.len && (at == 0 || i + 1 == FSVG_COUNT(names));
             at += t->word) {
            t->bytes = fsvg_str_skip(bytes, at);
            t->address = section->address + at;
            if (has_signature(t, t->bytes))
                return section;
        }
    }
    return NULL;
}

static bool read_header(table *t)
{
    fsvg_str words = fsvg_str_skip(t->bytes, 8);
    t->is_since_1_20 = field_in(t, t->bytes, 0) == GO_1_20;
    t->count = word_in(t, words, 0);
    for (size_t i = 0; i < PARTS; i++) {
        t->starts[i] = word_in(t, words, 3 + i);
        if (t->starts[i] > t->bytes.len || (i > 0 && t->starts[i] < t->starts[i - 1]))
            return false;
    }
    return t->count < part_of(t, RECORDS).len / 8;
}

/* runtime.moduledata starts with pointers to the table and to its names. 0 if it is not found. */
static uint64_t find_module_data(const table *t)
{
    static const char *const names[] = {".go.module", ".noptrdata"};
    uint64_t second = t->address + t->starts[NAMES];
    for (size_t i = 0; i < t->go->relocations.len; i++)
        if (t->go->relocations.items[i].addend == second)
            return t->go->relocations.items[i].address - t->word * MODULE_NAMES;
    for (size_t i = 0; i < FSVG_COUNT(names); i++) {
        const fsvg_elf_section *section = fsvg_elf_find_section(t->elf, names[i]);
        fsvg_str bytes = fsvg_elf_section_bytes(t->elf, section);
        for (size_t at = 0; at < bytes.len / t->word; at++)
            if (word_in(t, bytes, at) == t->address &&
                word_in(t, bytes, at + MODULE_NAMES) == second)
                return section->address + at * t->word;
    }
    return 0;
}

/* A table of values is pairs of varints: a change in the value, which starts at -1, and the
 * instructions for which it holds. */
static fsvg_str values_at(const table *t, uint32_t offset)
{
    return offset ? fsvg_str_skip(part_of(t, VALUES), offset) : FSVG_STR("");
}

static int64_t first_value(const table *t, uint32_t offset)
{
    fsvg_str rest = values_at(t, offset);
    uint64_t change = 0;
    fsvg_take_varint(&rest, &change);
    return fsvg_unzigzag((uint32_t)change) - 1;
}

/* The function may end before the next one starts, at `most`. */
static uint64_t code_size(const table *t, uint32_t offset, uint64_t most)
{
    fsvg_str rest = values_at(t, offset);
    uint64_t size = 0, change, steps;
    while (size < most && fsvg_take_varint(&rest, &change) && (change != 0 || size == 0) &&
           fsvg_take_varint(&rest, &steps) && steps > 0)
        size += (uint32_t)steps * (uint64_t)(uint8_t)t->bytes.ptr[6];
    return size > 0 ? FSVG_MIN(size, most) : most;
}

static fsvg_str text_at(const table *t, part which, uint32_t offset)
{
    enum {
        LONGEST_NAME = 1 << 14
    };
    fsvg_str text = fsvg_str_head(fsvg_str_skip(part_of(t, which), offset), LONGEST_NAME);
    return fsvg_str_split(text, '\0').before;
}

/* The file of its first instruction, unless that was inlined from elsewhere. */
static fsvg_str file_of(const table *t, fsvg_str record, fsvg_str tables)
{
    int64_t index = first_value(t, field_in(t, record, FILE_TABLE));
    if (index < 0 || (field_in(t, record, TABLE_COUNT) > INLINING_TABLE &&
                      first_value(t, field_in(t, tables, INLINING_TABLE)) >= 0))
        return FSVG_STR("");
    uint32_t offset = field_in(t, part_of(t, UNITS), field_in(t, record, UNIT) + (size_t)index);
    return fsvg_str_split_last(text_at(t, FILES, offset), '/').after;
}

static fsvg_status add_piece(table *t, fsvg_spans *spans, uint64_t start, uint64_t end)
{
    return FSVG_PUSH(t->go->arena, *spans,
                     (fsvg_span){start, end, (uint32_t)t->go->things.len - 1});
}

static fsvg_status add_start(table *t, part which, uint32_t offset)
{
    uint64_t start = t->address + t->starts[which];
    return which == VALUES && offset == 0
               ? FSVG_OK
               : add_piece(t, &t->open_ended, start + offset, start + part_of(t, which).len);
}

/* `*end` is where the record before this one ended, and moves on. */
static fsvg_status add_function(table *t, uint64_t index, uint64_t *end)
{
    fsvg_str records = part_of(t, RECORDS);
    uint64_t entry = field_in(t, records, 2 * index), offset = field_in(t, records, 2 * index + 1);
    uint64_t next_entry = field_in(t, records, 2 * index + 2);
    size_t fields_size = t->is_since_1_20 ? 44 : 40;
    fsvg_str record = fsvg_str_skip(records, offset), tables = fsvg_str_skip(record, fields_size);
    if (record.len < fields_size || offset < *end || next_entry < entry)
        return FSVG_ERR_SYNTAX;
    uint64_t table_count = field_in(t, record, TABLE_COUNT);
    uint64_t count = table_count + (uint8_t)record.ptr[fields_size - 1];
    fsvg_go_thing function = {text_at(t, NAMES, field_in(t, record, NAME)),
                              file_of(t, record, tables)};
    if (count > tables.len / 4 || function.name.len == 0)
        return FSVG_ERR_SYNTAX;
    *end = offset + fields_size + 4 * count;
    FSVG_TRY(FSVG_PUSH(t->go->arena, t->go->things, function));

    uint64_t base = t->address + t->starts[RECORDS], code = t->text + entry;
    uint64_t size = code_size(t, field_in(t, record, STACK_TABLE), next_entry - entry);
    FSVG_TRY(add_piece(t, t->pieces, code, code + size));
    FSVG_TRY(add_piece(t, t->pieces, base + 8 * index, base + 8 * index + 8));
    FSVG_TRY(add_piece(t, t->pieces, base + offset, base + *end));
    FSVG_TRY(add_start(t, NAMES, field_in(t, record, NAME)));
    for (size_t field = STACK_TABLE; field <= LINE_TABLE; field++)
        FSVG_TRY(add_start(t, VALUES, field_in(t, record, field)));
    for (size_t i = 0; i < count; i++) {
        uint32_t target = field_in(t, tables, i);
        if (i < table_count)
            FSVG_TRY(add_start(t, VALUES, target));
        else if (target != ABSENT)
            FSVG_TRY(add_piece(t, &t->in_function_data, t->function_data + target, UINT64_MAX));
    }
    return FSVG_OK;
}

static fsvg_status add_pieces(table *t, fsvg_spans *open_ended)
{
    fsvg_spans_end_at_next(open_ended);
    for (size_t i = 0; i < open_ended->len; i++)
        if (open_ended->items[i].end != UINT64_MAX)
            FSVG_TRY(FSVG_PUSH(t->go->arena, *t->pieces, open_ended->items[i]));
    FSVG_RELEASE(t->go->arena, *open_ended);
    return FSVG_OK;
}

static fsvg_status fail_at(const table *t, uint64_t offset, const char *what, fsvg_error *err)
{
    return fsvg_fail(err, FSVG_ERR_SYNTAX,
                     "%s: at byte %" PRIu64 ": %s of Go's table of functions is damaged",
                     fsvg_elf_path(t->elf),
                     (uint64_t)(t->bytes.ptr - fsvg_elf_bytes(t->elf).ptr) + offset, what);
}

fsvg_status fsvg_go_read_functions(fsvg_go *go, fsvg_spans *pieces, fsvg_error *err)
{
    table t = {
        .go = go, .elf = go->elf, .word = fsvg_elf_layout_of(go->elf)->word_size, .pieces = pieces};
    if (!find_table(&t))
        return FSVG_OK;
    if (!read_header(&t))
        return fail_at(&t, 0, "the header", err);
    uint64_t module = find_module_data(&t);
    if (module == 0)
        return FSVG_OK;
    size_t added = t.is_since_1_20 ? 2 : 0;
    t.text = fsvg_go_word_at(go, module, MODULE_TEXT);
    t.function_data = fsvg_go_word_at(go, module, MODULE_FUNCTION_DATA + added);
    go->types = fsvg_go_word_at(go, module, MODULE_TYPES + added);
    go->types_end = fsvg_go_word_at(go, module, MODULE_TYPES_END + added);
    /* A later Go may move these words, and nothing must then be made of them. */
    if (!fsvg_elf_section_at(go->elf, t.text))
        return FSVG_OK;
    go->has_table = true;

    for (uint64_t i = 0, end = 0; i < t.count; i++) {
        fsvg_status status = add_function(&t, i, &end);
        if (status == FSVG_ERR_SYNTAX)
            return fail_at(&t, t.starts[RECORDS] + 8 * i, "an entry", err);
        FSVG_TRY(status);
    }
    FSVG_TRY(FSVG_PUSH(go->arena, go->things, (fsvg_go_thing){.name = FSVG_STR("[file names]")}));
    FSVG_TRY(add_piece(&t, pieces, t.address + t.starts[UNITS], t.address + t.starts[VALUES]));
    FSVG_TRY(add_pieces(&t, &t.open_ended));
    bool has_data = t.function_data > go->types && fsvg_elf_section_at(go->elf, t.function_data);
    return has_data ? add_pieces(&t, &t.in_function_data) : FSVG_OK;
}
