/* A constant with no symbol belongs to whatever refers to it. Code is not disassembled: it is
 * searched for the few forms in which compilers take an address, and a match counts only if it
 * leads into constant data. A constant lasts until the next one or the next symbol, and a C string
 * until its NUL. The linker keeps one copy of equal strings, which goes to the first that uses it.
 */
#include "read/size/binary/owners/belongings.h"

#include "base/endian.h"
#include "read/size/binary/go/go.h"

typedef struct finder {
    const fsvg_elf *elf;
    const fsvg_elf_layout *layout;
    fsvg_arena *arena;
    bool has_absolute_code;
    fsvg_spans unnamed;   /* sorted: the constant data that no symbol covers */
    uint64_t low, width;  /* of all of that */
    fsvg_spans constants; /* each with its place in `referrers` */
    FSVG_VEC(uint64_t) referrers;
} finder;

static bool holds_constants(const fsvg_elf_section *section)
{
    return section->is_loaded && !section->is_code &&
           (fsvg_str_starts(section->name, ".rodata") ||
            fsvg_str_starts(section->name, ".data.rel.ro"));
}

static fsvg_status list_unnamed(finder *f, const fsvg_elf_symbols *symbols)
{
    fsvg_spans sections = {0}, all = {0};
    for (size_t i = 0; i < f->layout->sections.len; i++) {
        const fsvg_elf_section *s = &f->layout->sections.items[i];
        if (holds_constants(s))
            FSVG_TRY(FSVG_PUSH(f->arena, sections,
                               (fsvg_span){s->address, s->address + s->file_size, 0}));
    }
    for (size_t i = 0; i < symbols->len; i++) {
        const fsvg_elf_symbol *s = &symbols->items[i];
        if (!s->is_function)
            FSVG_TRY(
                FSVG_PUSH(f->arena, all, (fsvg_span){s->address, s->address + s->size, FSVG_NONE}));
    }
    fsvg_spans_sort(&sections);
    fsvg_spans_sort(&all);
    FSVG_TRY(fsvg_spans_fill(f->arena, &all, &sections));
    for (size_t i = 0; i < all.len; i++)
        if (all.items[i].id != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(f->arena, f->unnamed, all.items[i]));
    if (f->unnamed.len > 0) {
        f->low = f->unnamed.items[0].start;
        f->width = f->unnamed.items[f->unnamed.len - 1].end - f->low;
    }
    return FSVG_OK;
}

static fsvg_status refer(finder *f, uint64_t from, uint64_t to)
{
    const fsvg_span *room = to - f->low < f->width ? fsvg_spans_find(&f->unnamed, to) : NULL;
    if (!room)
        return FSVG_OK;
    FSVG_TRY(
        FSVG_PUSH(f->arena, f->constants, (fsvg_span){to, room->end, (uint32_t)f->referrers.len}));
    return FSVG_PUSH(f->arena, f->referrers, from);
}

/* A bit in each byte of the word that, under `mask`, equals `value`; and seldom in one above it. */
static uint64_t bytes_matching(uint64_t word, uint8_t mask, uint8_t value)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t differences = (word & ones * mask) ^ ones * value;
    return (differences - ones) & ~differences & ones << 7;
}

/* Any number can pass for an absolute address, so one counts only where a constant is likely to
 * start: after a NUL, or at a multiple of 8. */
static fsvg_status refer_absolutely(finder *f, uint64_t from, uint64_t to)
{
    if (to - f->low >= f->width)
        return FSVG_OK;
    fsvg_str before = fsvg_elf_bytes_at(f->elf, to - 1);
    return to % 8 == 0 || before.len == 0 || before.ptr[0] == '\0' ? refer(f, from, to) : FSVG_OK;
}

/* `at` is the byte before 32 bits that may be an address: the operand of lea, mov or an SSE load
 * from %rip; or, in code with a fixed address, that of mov to a register or of an indexed table. */
static fsvg_status try_x86_64(finder *f, const uint8_t *at, uint64_t address)
{
    int32_t operand = (int32_t)fsvg_little_endian((fsvg_str){(const char *)at + 1, 4});
    bool is_sse = at[-2] == 0x0f && (at[-1] & 0xf0) != 0x80; /* those are jumps */
    if ((at[0] & 0xc7) == 0x05 && (at[-1] == 0x8d || at[-1] == 0x8b || is_sse))
        return refer(f, address, address + 5 + (uint64_t)operand);
    bool is_absolute =
        (at[0] & 0xf8) == 0xb8 || ((at[0] & 0x07) == 0x05 && (at[-1] & 0xc7) == 0x04);
    return is_absolute && f->has_absolute_code ? refer_absolutely(f, address, (uint32_t)operand)
                                               : FSVG_OK;
}

static fsvg_status scan_x86_64(finder *f, fsvg_str code, uint64_t address)
{
    for (size_t at = 2; at + 12 <= code.len; at += 8) {
        uint64_t word = fsvg_little_endian((fsvg_str){code.ptr + at, 8});
        uint64_t hits = !f->has_absolute_code
                            ? bytes_matching(word, 0xc7, 0x05)
                            : bytes_matching(word, 0x07, 0x05) | bytes_matching(word, 0xf8, 0xb8);
        for (; hits; hits &= hits - 1) {
            size_t hit = at + (size_t)__builtin_ctzll(hits) / 8;
            FSVG_TRY(try_x86_64(f, (const uint8_t *)code.ptr + hit, address + hit));
        }
    }
    return FSVG_OK;
}

/* adrp puts a page in a register, and an add soon after gives the rest. */
static fsvg_status scan_aarch64(finder *f, fsvg_str code, uint64_t address)
{
    enum {
        REACH = 64
    };
    uint64_t pages[32] = {0}, set_at[32] = {0};
    for (size_t at = 0; at + 4 <= code.len; at += 4) {
        uint64_t word = fsvg_little_endian((fsvg_str){code.ptr + at, 4}), here = address + at;
        size_t base = word >> 5 & 31;
        if ((word & 0x9f000000) == 0x90000000) {
            uint64_t count = (word >> 5 & 0x7ffff) << 2 | (word >> 29 & 3);
            pages[word & 31] = ((here >> 12) + (count ^ 0x100000) - 0x100000) << 12;
            set_at[word & 31] = here;
        } else if ((word & 0xffc00000) == 0x91000000 && here - set_at[base] <= REACH) {
            FSVG_TRY(refer(f, here, pages[base] + (word >> 10 & 0xfff)));
            set_at[base] = 0;
        }
    }
    return FSVG_OK;
}

/* Thumb's movw and movt each put 16 bits, scattered over the instruction, in a register. */
static fsvg_status scan_thumb(finder *f, fsvg_str code, uint64_t address)
{
    uint64_t low_halves[16] = {0};
    for (size_t at = 0; at + 4 <= code.len; at += 2) {
        uint64_t pair = fsvg_little_endian((fsvg_str){code.ptr + at, 4});
        uint64_t half = (pair & 15) << 12 | (pair >> 10 & 1) << 11 | (pair >> 28 & 7) << 8 |
                        (pair >> 16 & 0xff);
        if ((pair & 0x8000fbf0) == 0xf240)
            low_halves[pair >> 24 & 15] = half;
        else if ((pair & 0x8000fbf0) == 0xf2c0)
            FSVG_TRY(refer(f, address + at, half << 16 | low_halves[pair >> 24 & 15]));
    }
    return FSVG_OK;
}

/* Pointers in data, and in the pools of constants that ARM's code has. */
static fsvg_status scan_words(finder *f, fsvg_str bytes, uint64_t address)
{
    size_t size = f->layout->word_size;
    for (size_t at = -address % size; at + size <= bytes.len; at += size)
        FSVG_TRY(refer(f, address + at, fsvg_elf_number(f->elf, bytes, at, size)));
    return FSVG_OK;
}

static fsvg_status scan_section(finder *f, const fsvg_elf_section *section)
{
    fsvg_str bytes = fsvg_elf_section_bytes(f->elf, section);
    if (section->is_code && f->layout->machine == FSVG_MACHINE_X86_64)
        return scan_x86_64(f, bytes, section->address);
    if (section->is_code && f->layout->machine == FSVG_MACHINE_AARCH64)
        return scan_aarch64(f, bytes, section->address);
    if (section->is_code && f->layout->machine == FSVG_MACHINE_ARM && !f->layout->is_relocatable)
        FSVG_TRY(scan_thumb(f, bytes, section->address));
    bool may_point =
        section->is_code || holds_constants(section) || fsvg_str_is(section->name, ".data");
    return may_point && !f->layout->is_relocatable ? scan_words(f, bytes, section->address)
                                                   : FSVG_OK;
}

static uint64_t end_of_text(const finder *f, fsvg_span constant)
{
    fsvg_str bytes =
        fsvg_str_head(fsvg_elf_bytes_at(f->elf, constant.start), constant.end - constant.start);
    size_t length = 0;
    while (length < bytes.len &&
           ((uint8_t)bytes.ptr[length] >= ' ' || fsvg_is_space(bytes.ptr[length])))
        length++;
    /* The words of a table, low byte first, can pass for a few letters. */
    bool is_string = length > 4 && length < bytes.len && bytes.ptr[length] == '\0';
    return is_string ? constant.start + length + 1 : constant.end;
}

/* Gives an owner to each constant whose referrer `owned` covers. */
static fsvg_status adopt(finder *f, const fsvg_spans *owned, fsvg_spans *found)
{
    for (size_t i = 0; i < f->constants.len; i++) {
        fsvg_span constant = f->constants.items[i];
        const fsvg_span *owner = fsvg_spans_find(owned, f->referrers.items[constant.id]);
        if (owner)
            FSVG_TRY(FSVG_PUSH(f->arena, *found,
                               (fsvg_span){constant.start, end_of_text(f, constant), owner->id}));
    }
    return FSVG_OK;
}

fsvg_status fsvg_find_constants(const fsvg_elf *elf, const fsvg_elf_symbols *symbols,
                                const fsvg_elf_relocations *relocations, const fsvg_spans *owned,
                                fsvg_arena *arena, fsvg_spans *found)
{
    finder f = {.elf = elf, .layout = fsvg_elf_layout_of(elf), .arena = arena};
    f.has_absolute_code = !f.layout->is_relocatable && !fsvg_is_built_by_go(elf);
    FSVG_TRY(list_unnamed(&f, symbols));
    /* Sections may overlap, and no more is searched than the file holds. */
    uint64_t left = fsvg_elf_bytes(elf).len;
    for (size_t i = 0; f.width > 0 && i < f.layout->sections.len; i++) {
        const fsvg_elf_section *section = &f.layout->sections.items[i];
        if (!section->is_loaded || section->file_size > left)
            continue;
        left -= section->file_size;
        FSVG_TRY(scan_section(&f, section));
    }
    for (size_t i = 0; i < relocations->len; i++)
        if (relocations->items[i].symbol.len == 0)
            FSVG_TRY(refer(&f, relocations->items[i].address, relocations->items[i].addend));
    fsvg_spans_end_at_next(&f.constants);

    /* Constants point at others, as a table does at its strings. */
    fsvg_spans further = {0};
    FSVG_TRY(adopt(&f, owned, found));
    FSVG_TRY(adopt(&f, found, &further));
    return fsvg_spans_fill(arena, found, &further);
}
