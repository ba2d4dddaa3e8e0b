/* An ELF file's symbols, and the relocations that the dynamic linker applies. */
#include "read/symbols/elf_file.h"

#include "base/sort.h"

#include <limits.h>
#include <stdlib.h>

const fsvg_elf_symbol *fsvg_elf_function_at(const fsvg_elf *elf, uint64_t address)
{
    const fsvg_span *span = fsvg_spans_find(&elf->functions, address);
    return span ? &elf->symbols.items[span->id] : NULL;
}

fsvg_str fsvg_elf_object_name(const fsvg_elf *elf, uint32_t object)
{
    return object > 0 && object <= elf->objects.len ? elf->objects.items[object - 1] : FSVG_STR("");
}

#ifdef FSVG_HAVE_ELF

/* Linkers also make hidden and unexported symbols local, after the last file or a nameless one. */
static uint32_t object_of(const fsvg_elf *elf, const GElf_Sym *entry)
{
    bool is_static = GELF_ST_BIND(entry->st_info) == STB_LOCAL &&
                     GELF_ST_VISIBILITY(entry->st_other) == STV_DEFAULT;
    uint32_t last = (uint32_t)elf->objects.len;
    return is_static && fsvg_elf_object_name(elf, last).len > 0 ? last : 0;
}

static bool is_in_code(const fsvg_elf *elf, const GElf_Sym *symbol)
{
    if (symbol->st_shndx >= FSVG_MIN(elf->layout.sections.len, SHN_LORESERVE))
        return false;
    const fsvg_elf_section *section = &elf->layout.sections.items[symbol->st_shndx];
    return section->is_code && symbol->st_value - section->address < section->memory_size;
}

static fsvg_status read_table(fsvg_elf *elf, Elf_Scn *table, const GElf_Shdr *place,
                              fsvg_error *err)
{
    GElf_Ehdr file;
    Elf_Data *entries = elf->lib.elf_getdata(table, NULL);
    if (!entries || !elf->lib.gelf_getehdr(elf->handle, &file))
        return FSVG_ELF_DAMAGED(elf, err, place->sh_offset, "the symbol table");
    if (!entries->d_buf && place->sh_size > 0) /* libelf could not convert its byte order */
        return FSVG_ERR_MEMORY;
    GElf_Shdr header;
    Elf_Data *wide_indices =
        elf->lib.elf_getdata(fsvg_elf_next_section(elf, NULL, SHT_SYMTAB_SHNDX, &header), NULL);

    GElf_Sym entry;
    Elf32_Word wide_index;
    for (int i = 0;
         i < INT_MAX && elf->lib.gelf_getsymshndx(entries, wide_indices, i, &entry, &wide_index);
         i++) {
        int type = GELF_ST_TYPE(entry.st_info);
        bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
        bool is_data =
            type == STT_OBJECT || type == STT_TLS || (type == STT_NOTYPE && entry.st_size > 0);
        bool is_label = type == STT_NOTYPE && !is_data && is_in_code(elf, &entry);
        if (entry.st_shndx == SHN_UNDEF ||
            !(is_function || is_data || is_label || type == STT_FILE))
            continue;
        const char *name = elf->lib.elf_strptr(elf->handle, place->sh_link, entry.st_name);
        if (!name)
            return FSVG_ELF_DAMAGED(elf, err, place->sh_offset + (uint64_t)i * place->sh_entsize,
                                    "the name of a symbol");
        if (type == STT_FILE) {
            FSVG_TRY(FSVG_PUSH(&elf->arena, elf->objects, fsvg_str_of(name)));
            continue;
        }
        /* On ARM the lowest bit of a function's address only says that it is Thumb code. */
        uint64_t thumb_bit = is_function && file.e_machine == EM_ARM;
        uint32_t index = entry.st_shndx < SHN_LORESERVE ? entry.st_shndx : 0;
        fsvg_elf_symbol symbol = {
            .name = fsvg_str_of(name),
            .address = (entry.st_value & ~thumb_bit) + (type == STT_TLS ? elf->thread_data : 0),
            .size = entry.st_size,
            .section = entry.st_shndx == SHN_XINDEX ? wide_index : index,
            .object = object_of(elf, &entry),
            .is_function = is_function,
            .is_thread_local = type == STT_TLS,
            .is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL,
            .is_weak = GELF_ST_BIND(entry.st_info) == STB_WEAK,
            .is_label = is_label,
        };
        /* ARM's `$x` and `$d` only mark where code and data start. */
        if (symbol.name.len > 0 && !(is_label && fsvg_is_one_of(name[0], "$.")))
            FSVG_TRY(FSVG_PUSH(&elf->arena, elf->symbols, symbol));
    }
    return FSVG_OK;
}

/* Of aliases, prefers the longest reach, then `free` to `__libc_free` and to `cfree`. */
static int compare_symbols(const void *left, const void *right)
{
    const fsvg_elf_symbol *a = left;
    const fsvg_elf_symbol *b = right;
    if (a->address != b->address)
        return FSVG_COMPARE(a->address, b->address);
    if (a->size != b->size)
        return FSVG_COMPARE(b->size, a->size);
    if (a->is_label != b->is_label)
        return FSVG_COMPARE(a->is_label, b->is_label);
    if (a->is_local != b->is_local)
        return FSVG_COMPARE(a->is_local, b->is_local);
    size_t a_underscores = strspn(a->name.ptr, "_");
    size_t b_underscores = strspn(b->name.ptr, "_");
    if (a_underscores != b_underscores)
        return FSVG_COMPARE(a_underscores, b_underscores);
    if (a->is_weak != b->is_weak)
        return FSVG_COMPARE(a->is_weak, b->is_weak);
    size_t a_length = strcspn(a->name.ptr, "@"), b_length = strcspn(b->name.ptr, "@");
    if (a_length != b_length)
        return FSVG_COMPARE(a_length, b_length);
    int order = fsvg_str_compare(a->name, b->name);
    return order ? order : FSVG_COMPARE(a->section, b->section);
}

/* Hand-written code often has no size. It is taken to last until the next function starts. */
static uint64_t function_end(const fsvg_elf *elf, const fsvg_elf_symbol *symbol)
{
    GElf_Shdr section;
    if (symbol->size == 0 &&
        elf->lib.gelf_getshdr(elf->lib.elf_getscn(elf->handle, symbol->section), &section))
        return section.sh_addr + section.sh_size;
    return symbol->address + symbol->size;
}

static fsvg_status index_functions(fsvg_elf *elf)
{
    uint64_t covered = 0;
    for (size_t i = 0; i < elf->symbols.len; i++) {
        const fsvg_elf_symbol *symbol = &elf->symbols.items[i];
        if (!(symbol->is_function || symbol->is_label) || symbol->address + symbol->size < covered)
            continue;
        if (elf->functions.len > 0 &&
            elf->functions.items[elf->functions.len - 1].start == symbol->address)
            continue;
        fsvg_span span = {symbol->address, function_end(elf, symbol), (uint32_t)i};
        FSVG_TRY(FSVG_PUSH(&elf->arena, elf->functions, span));
        covered = symbol->address + symbol->size;
    }
    return FSVG_OK;
}

fsvg_status fsvg_elf_read_symbols(fsvg_elf *elf, const fsvg_elf_symbols **symbols, fsvg_error *err)
{
    *symbols = &elf->symbols;
    if (elf->has_read_symbols)
        return FSVG_OK;
    elf->symbols.len = elf->objects.len = elf->functions.len = 0;
    GElf_Shdr header;
    Elf_Scn *table = fsvg_elf_next_section(elf, NULL, SHT_SYMTAB, &header);
    if (!table)
        table = fsvg_elf_next_section(elf, NULL, SHT_DYNSYM, &header);
    if (table)
        FSVG_TRY(read_table(elf, table, &header, err));
    if (elf->symbols.len > 0)
        qsort(elf->symbols.items, elf->symbols.len, sizeof *elf->symbols.items, compare_symbols);
    FSVG_TRY(index_functions(elf));
    elf->has_read_symbols = true;
    return FSVG_OK;
}

static fsvg_status read_relocations(const fsvg_elf *elf, Elf_Scn *table, const GElf_Shdr *place,
                                    fsvg_arena *arena, fsvg_elf_relocations *relocations)
{
    GElf_Shdr names = {0};
    Elf_Scn *symbol_table = elf->lib.elf_getscn(elf->handle, place->sh_link);
    Elf_Data *symbols = elf->lib.gelf_getshdr(symbol_table, &names)
                            ? elf->lib.elf_getdata(symbol_table, NULL)
                            : NULL;
    Elf_Data *entries = elf->lib.elf_getdata(table, NULL);
    GElf_Rela entry;
    for (int i = 0; i < INT_MAX && elf->lib.gelf_getrela(entries, i, &entry); i++) {
        fsvg_elf_relocation relocation = {.address = entry.r_offset,
                                          .addend = (uint64_t)entry.r_addend,
                                          .section = (uint32_t)elf->lib.elf_ndxscn(table),
                                          .index = (uint32_t)i};
        GElf_Sym symbol;
        uint64_t index = GELF_R_SYM(entry.r_info);
        if (index > 0 && index < INT_MAX && elf->lib.gelf_getsym(symbols, (int)index, &symbol))
            relocation.symbol =
                fsvg_str_of(elf->lib.elf_strptr(elf->handle, names.sh_link, symbol.st_name));
        FSVG_TRY(FSVG_PUSH(arena, *relocations, relocation));
    }
    return FSVG_OK;
}

fsvg_status fsvg_elf_read_relocations(const fsvg_elf *elf, fsvg_arena *arena,
                                      fsvg_elf_relocations *relocations)
{
    GElf_Shdr header;
    for (Elf_Scn *table = NULL; (table = fsvg_elf_next_section(elf, table, SHT_RELA, &header));)
        if (header.sh_flags & SHF_ALLOC)
            FSVG_TRY(read_relocations(elf, table, &header, arena, relocations));
    return FSVG_OK;
}

#else

fsvg_status fsvg_elf_read_symbols(fsvg_elf *elf, const fsvg_elf_symbols **symbols, fsvg_error *err)
{
    (void)err;
    *symbols = &elf->symbols;
    return FSVG_OK;
}

fsvg_status fsvg_elf_read_relocations(const fsvg_elf *elf, fsvg_arena *arena,
                                      fsvg_elf_relocations *relocations)
{
    (void)elf, (void)arena, (void)relocations;
    return FSVG_OK;
}

#endif
