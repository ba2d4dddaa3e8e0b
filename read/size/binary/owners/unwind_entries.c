/* .eh_frame is a run of records, each with its length first. One that describes a function (an FDE)
 * points back at a common one (a CIE), which says how its addresses are encoded. What is damaged
 * only goes without an owner. */
#include "read/size/binary/owners/belongings.h"

#include "base/varint.h"

/* How linkers start .eh_frame_hdr: version 1, with entries of twice 32 bits. */
#define USUAL_INDEX "\x01\x1b\x03\x3b"

enum {
    OMITTED = 0xff,
    FORMAT_BITS = 0x07,
    IS_SIGNED = 0x08,
    BASE_BITS = 0x70,
    FROM_HERE = 0x10,
    INDEX_HEADER_SIZE = 12,
};

typedef struct finder {
    const fsvg_elf *elf;
    const fsvg_spans *owned;
    fsvg_arena *arena;
    fsvg_spans *found, handlers;
    const fsvg_elf_section *section;
    fsvg_str bytes;
} finder;

static bool open_section(finder *f, const char *name)
{
    f->section = fsvg_elf_find_section(f->elf, name);
    f->bytes = fsvg_elf_section_bytes(f->elf, f->section);
    return f->section != NULL;
}

static uint32_t owner_at(const finder *f, uint64_t address)
{
    const fsvg_span *span = fsvg_spans_find(f->owned, address);
    return span ? span->id : FSVG_NONE;
}

static fsvg_status add_entry(finder *f, size_t offset, size_t size, uint32_t owner)
{
    uint64_t start = f->section->address + offset;
    return owner == FSVG_NONE
               ? FSVG_OK
               : FSVG_PUSH(f->arena, *f->found, (fsvg_span){start, start + size, owner});
}

static uint64_t take_number(const finder *f, fsvg_str *rest, size_t size)
{
    uint64_t number = fsvg_elf_number(f->elf, *rest, 0, size);
    *rest = fsvg_str_skip(*rest, size);
    return number;
}

static uint64_t with_sign(uint64_t number, size_t bits)
{
    uint64_t sign = (uint64_t)1 << (bits - 1);
    return (number ^ sign) - sign;
}

static uint64_t take_address(const finder *f, fsvg_str *rest, unsigned encoding)
{
    unsigned format = encoding & FORMAT_BITS;
    uint64_t here = f->section->address + (uint64_t)(rest->ptr - f->bytes.ptr);
    if (encoding == OMITTED || format == 1 || format > 4)
        return 0;
    size_t size = format == 0 ? fsvg_elf_layout_of(f->elf)->word_size : (size_t)1 << (format - 1);
    uint64_t value = take_number(f, rest, size);
    value = encoding & IS_SIGNED ? with_sign(value, 8 * size) : value;
    return value != 0 && (encoding & BASE_BITS) == FROM_HERE ? here + value : value;
}

typedef struct encodings {
    unsigned code, handlers;
} encodings;

static encodings read_common(const finder *f, size_t offset)
{
    enum {
        LONGEST_AUGMENTATION = 16
    };
    encodings found = {0, OMITTED};
    fsvg_str rest = fsvg_str_skip(f->bytes, offset + 9);
    fsvg_str letters = fsvg_str_split(fsvg_str_head(rest, LONGEST_AUGMENTATION), '\0').before;
    rest = fsvg_str_skip(rest, letters.len + 1);
    if (!fsvg_str_drop_prefix(&letters, "z"))
        return found;
    /* Two alignments, the register of the return address, and the length of what follows. */
    for (uint64_t i = 0, ignored; i < 4; i++)
        fsvg_take_varint(&rest, &ignored);
    for (size_t i = 0; i < letters.len; i++) {
        if (letters.ptr[i] == 'R')
            found.code = (unsigned)take_number(f, &rest, 1);
        else if (letters.ptr[i] == 'L')
            found.handlers = (unsigned)take_number(f, &rest, 1);
        else if (letters.ptr[i] == 'P')
            take_address(f, &rest, (unsigned)take_number(f, &rest, 1));
    }
    return found;
}

static fsvg_status add_frames(finder *f, const fsvg_elf_section *handlers)
{
    encodings common = {0, OMITTED};
    for (size_t at = 0, size, last_common = SIZE_MAX; at + 8 <= f->bytes.len; at += size) {
        fsvg_str rest = fsvg_str_skip(f->bytes, at);
        size = 4 + take_number(f, &rest, 4);
        uint64_t back = take_number(f, &rest, 4), ignored;
        if (size < 8 || size > f->bytes.len - at || back == 0 || back > at + 4)
            continue;
        if (at + 4 - back != last_common) {
            last_common = at + 4 - back;
            common = read_common(f, last_common);
        }
        uint32_t owner = owner_at(f, take_address(f, &rest, common.code));
        FSVG_TRY(add_entry(f, at, size, owner));
        take_address(f, &rest, common.code);
        fsvg_take_varint(&rest, &ignored);
        uint64_t table = take_address(f, &rest, common.handlers);
        if (handlers && table - handlers->address < handlers->file_size)
            FSVG_TRY(FSVG_PUSH(f->arena, f->handlers,
                               (fsvg_span){table, handlers->address + handlers->file_size, owner}));
    }
    fsvg_spans_end_at_next(&f->handlers);
    for (size_t i = 0; i < f->handlers.len; i++)
        if (f->handlers.items[i].id != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(f->arena, *f->found, f->handlers.items[i]));
    return FSVG_OK;
}

/* Both indexes have entries of eight bytes that start with a function's distance: from the start of
 * .eh_frame_hdr in 32 bits, or from the entry of .ARM.exidx in 31. */
static fsvg_status add_index(finder *f, bool is_arms)
{
    for (size_t at = is_arms ? 0 : INDEX_HEADER_SIZE; at + 8 <= f->bytes.len; at += 8) {
        uint64_t distance = fsvg_elf_number(f->elf, f->bytes, at, 4);
        distance = is_arms ? with_sign(distance & INT32_MAX, 31) + at : with_sign(distance, 32);
        FSVG_TRY(add_entry(f, at, 8, owner_at(f, f->section->address + distance)));
    }
    return FSVG_OK;
}

fsvg_status fsvg_find_unwind_entries(const fsvg_elf *elf, const fsvg_spans *owned,
                                     fsvg_arena *arena, fsvg_spans *found)
{
    finder f = {.elf = elf, .owned = owned, .arena = arena, .found = found};
    if (open_section(&f, ".eh_frame_hdr") && fsvg_str_starts(f.bytes, USUAL_INDEX))
        FSVG_TRY(add_index(&f, false));
    if (open_section(&f, ".ARM.exidx"))
        FSVG_TRY(add_index(&f, true));
    if (open_section(&f, ".eh_frame"))
        FSVG_TRY(add_frames(&f, fsvg_elf_find_section(elf, ".gcc_except_table")));
    fsvg_spans_sort(found);
    return FSVG_OK;
}
