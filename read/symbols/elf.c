#include "read/symbols/elf.h"

#include "base/sort.h"

#include <stdlib.h>

/* The addresses that a function's name stands for. */
typedef struct function_span {
    uint64_t start, end;
    size_t symbol;
} function_span;

struct fsvg_elf {
    fsvg_arena arena;
    const char *path;
    int fd;
    struct Elf *handle;
    fsvg_str build_id;
    fsvg_elf_segments segments;
    uint64_t thread_data; /* the address that thread-local symbols count from */
    uint64_t start, size; /* of a file in memory */
    fsvg_elf_layout layout;
    bool has_read_symbols;
    fsvg_elf_symbols symbols;
    FSVG_VEC(function_span) functions; /* by start, one for each */
};

fsvg_str fsvg_elf_build_id(const fsvg_elf *elf)
{
    return elf->build_id;
}

const fsvg_elf_segments *fsvg_elf_loaded_segments(const fsvg_elf *elf)
{
    return &elf->segments;
}

const fsvg_elf_symbol *fsvg_elf_function_at(const fsvg_elf *elf, uint64_t address)
{
    size_t low = 0;
    size_t high = elf->functions.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (elf->functions.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0 || address >= elf->functions.items[low - 1].end)
        return NULL;
    return &elf->symbols.items[elf->functions.items[low - 1].symbol];
}

#ifdef FSVG_HAVE_ELF

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#define damaged(elf, err, offset, part)                                                            \
    fsvg_fail((err), FSVG_ERR_SYNTAX, "%s: at byte %" PRIu64 ": cannot read %s: %s", (elf)->path,  \
              (elf)->start + (offset), part, elf_errmsg(-1))

static fsvg_status set_build_id(fsvg_elf *elf, const unsigned char *bytes, size_t count)
{
    static const char digits[] = "0123456789abcdef";
    char *hex;
    FSVG_TRY(FSVG_ALLOC(&elf->arena, hex, 2 * count + 1));
    for (size_t i = 0; i < count; i++) {
        hex[2 * i] = digits[bytes[i] >> 4];
        hex[2 * i + 1] = digits[bytes[i] & 15];
    }
    elf->build_id = (fsvg_str){hex, 2 * count};
    return FSVG_OK;
}

static fsvg_status read_notes(fsvg_elf *elf, Elf_Data *notes)
{
    GElf_Nhdr note;
    size_t at = 0;
    size_t owner;
    size_t value;
    while (notes && (at = gelf_getnote(notes, at, &note, &owner, &value)) > 0) {
        const unsigned char *bytes = notes->d_buf;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(bytes + owner, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            return set_build_id(elf, bytes + value, note.n_descsz);
    }
    return FSVG_OK;
}

/* The next section of this type after `section`, which is NULL at the start and at the end. */
static Elf_Scn *next_section(const fsvg_elf *elf, Elf_Scn *section, GElf_Word type,
                             GElf_Shdr *header)
{
    while ((section = elf_nextscn(elf->handle, section)))
        if (gelf_getshdr(section, header) && header->sh_type == type)
            break;
    return section;
}

static fsvg_status read_headers(fsvg_elf *elf, fsvg_error *err)
{
    GElf_Shdr header;
    for (Elf_Scn *notes = NULL; (notes = next_section(elf, notes, SHT_NOTE, &header));)
        FSVG_TRY(read_notes(elf, elf_getdata(notes, NULL)));

    size_t count;
    if (elf_getphdrnum(elf->handle, &count) != 0)
        return damaged(elf, err, elf->layout.program_headers.offset, "the program headers");
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr part;
        if (!gelf_getphdr(elf->handle, (int)i, &part))
            return damaged(elf, err, elf->layout.program_headers.offset, "the program headers");
        fsvg_elf_segment segment = {part.p_offset, part.p_filesz, part.p_vaddr, part.p_memsz};
        if (part.p_type == PT_LOAD)
            FSVG_TRY(FSVG_PUSH(&elf->arena, elf->segments, segment));
        if (part.p_type == PT_TLS)
            elf->thread_data = part.p_vaddr;
        if (part.p_type == PT_NOTE && elf->build_id.len == 0)
            FSVG_TRY(read_notes(elf, elf_getdata_rawchunk(elf->handle, (int64_t)part.p_offset,
                                                          part.p_filesz, ELF_T_NHDR)));
    }
    return FSVG_OK;
}

fsvg_status fsvg_elf_open(const char *path, fsvg_elf **elf, fsvg_error *err)
{
    fsvg_elf *file = *elf = calloc(1, sizeof *file);
    if (!file)
        return FSVG_ERR_MEMORY;
    /* Without O_NONBLOCK, a named pipe in a folder of symbols would never open. */
    file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->fd < 0)
        return fsvg_fail_errno(err, "open", path);
    fsvg_str name;
    FSVG_TRY(fsvg_arena_copy(&file->arena, fsvg_str_of(path), &name));
    file->path = name.ptr;

    elf_version(EV_CURRENT);
    file->handle = elf_begin(file->fd, ELF_C_READ_MMAP, NULL);
    if (elf_kind(file->handle) != ELF_K_ELF)
        return fsvg_fail(err, FSVG_ERR_FORMAT, "%s is not an ELF file", path);
    return read_headers(file, err);
}

static fsvg_status check_range(const fsvg_elf *elf, fsvg_elf_range range, const char *kind,
                               fsvg_str name, fsvg_error *err)
{
    if (range.size == 0 || (range.offset <= elf->size && range.size <= elf->size - range.offset))
        return FSVG_OK;
    return fsvg_fail(err, FSVG_ERR_SYNTAX,
                     "%s: at byte %" PRIu64 ": expected the %" PRIu64
                     " bytes of %s%.*s, but the file ends at byte %" PRIu64
                     "; it is cut off or damaged",
                     elf->path, elf->start + range.offset, range.size, kind, FSVG_EXCERPT(name),
                     elf->start + elf->size);
}

/* libelf takes a table that is cut off for a missing one, so the header's own counts are checked.
 */
static fsvg_status locate_tables(fsvg_elf *elf, fsvg_error *err)
{
    GElf_Ehdr file;
    size_t sections, segments;
    fsvg_elf_layout *layout = &elf->layout;
    if (!gelf_getehdr(elf->handle, &file) || elf_getshdrnum(elf->handle, &sections) != 0)
        return damaged(elf, err, 0, "the ELF header");
    if (file.e_phnum != PN_XNUM || elf_getphdrnum(elf->handle, &segments) != 0)
        segments = file.e_phoff ? file.e_phnum : 0;
    sections = file.e_shoff ? FSVG_MAX(FSVG_MAX(sections, file.e_shnum), 1) : 0;
    layout->is_object = file.e_type == ET_REL;
    layout->file_header.size = gelf_fsize(elf->handle, ELF_T_EHDR, 1, EV_CURRENT);
    layout->program_headers =
        (fsvg_elf_range){file.e_phoff, gelf_fsize(elf->handle, ELF_T_PHDR, segments, EV_CURRENT)};
    layout->section_headers =
        (fsvg_elf_range){file.e_shoff, gelf_fsize(elf->handle, ELF_T_SHDR, sections, EV_CURRENT)};
    FSVG_TRY(check_range(elf, layout->program_headers, "the program headers", FSVG_STR(""), err));
    return check_range(elf, layout->section_headers, "the section headers", FSVG_STR(""), err);
}

static fsvg_status read_section(fsvg_elf *elf, Elf_Scn *entry, size_t names, fsvg_error *err)
{
    GElf_Shdr header;
    const char *name = "";
    uint64_t table = elf->layout.section_headers.offset;
    if (!gelf_getshdr(entry, &header))
        return damaged(elf, err, table, "the section headers");
    if (header.sh_type == SHT_NULL)
        return FSVG_PUSH(&elf->arena, elf->layout.sections, (fsvg_elf_section){0});
    if (names != SHN_UNDEF)
        name = elf_strptr(elf->handle, names, header.sh_name);
    if (!name)
        return damaged(elf, err, table, "the name of a section");
    fsvg_elf_section section = {
        .name = fsvg_str_of(name),
        .offset = header.sh_offset,
        .file_size = header.sh_type == SHT_NOBITS ? 0 : header.sh_size,
        .address = elf->layout.is_object ? 0 : header.sh_addr,
        .memory_size = header.sh_flags & SHF_ALLOC ? header.sh_size : 0,
        .alignment = header.sh_addralign,
        .relocated = header.sh_type == SHT_REL || header.sh_type == SHT_RELA ? header.sh_info : 0,
    };
    elf->layout.is_stripped &= header.sh_type != SHT_SYMTAB;
    FSVG_TRY(check_range(elf, (fsvg_elf_range){section.offset, section.file_size}, "section ",
                         section.name, err));
    return FSVG_PUSH(&elf->arena, elf->layout.sections, section);
}

static fsvg_status read_layout(fsvg_elf *elf, fsvg_error *err)
{
    FSVG_TRY(locate_tables(elf, err));
    FSVG_TRY(read_headers(elf, err));
    size_t names;
    elf->layout.is_stripped = true;
    if (elf->layout.section_headers.size > 0) {
        if (elf_getshdrstrndx(elf->handle, &names) != 0)
            return damaged(elf, err, 0, "the ELF header");
        FSVG_TRY(FSVG_EXTEND(&elf->arena, elf->layout.sections, 1));
        for (Elf_Scn *entry = NULL; (entry = elf_nextscn(elf->handle, entry));)
            FSVG_TRY(read_section(elf, entry, names, err));
    }
    /* A file of debug information keeps the segments of its program, but not their bytes. */
    for (size_t i = 0; elf->layout.sections.len <= 1 && i < elf->segments.len; i++) {
        const fsvg_elf_segment *segment = &elf->segments.items[i];
        FSVG_TRY(check_range(elf, (fsvg_elf_range){segment->offset, segment->file_size},
                             "a segment", FSVG_STR(""), err));
    }
    return FSVG_OK;
}

fsvg_status fsvg_elf_open_bytes(const char *name, fsvg_str bytes, uint64_t start, fsvg_elf **elf,
                                const fsvg_elf_layout **layout, fsvg_error *err)
{
    fsvg_elf *file = *elf = calloc(1, sizeof *file);
    if (!file)
        return FSVG_ERR_MEMORY;
    *file = (fsvg_elf){.path = name, .fd = -1, .start = start, .size = bytes.len};
    *layout = &file->layout;
    bool is_narrow = bytes.len > EI_CLASS && bytes.ptr[EI_CLASS] == ELFCLASS32;
    fsvg_elf_range header = {0, is_narrow ? sizeof(Elf32_Ehdr) : sizeof(Elf64_Ehdr)};
    FSVG_TRY(check_range(file, header, "the ELF header", FSVG_STR(""), err));

    /* libelf reads its tables in place, and an archive aligns its members to two bytes only. */
    if ((uintptr_t)bytes.ptr % sizeof(uint64_t) != 0)
        FSVG_TRY(fsvg_arena_copy(&file->arena, bytes, &bytes));
    elf_version(EV_CURRENT);
    errno = 0;
    file->handle = elf_memory((char *)bytes.ptr, bytes.len);
    if (!file->handle && errno == ENOMEM)
        return FSVG_ERR_MEMORY;
    if (elf_kind(file->handle) != ELF_K_ELF)
        return fsvg_fail(err, FSVG_ERR_SYNTAX, "%s: at byte %" PRIu64 ": the ELF header is damaged",
                         name, start);
    return read_layout(file, err);
}

void fsvg_elf_close(fsvg_elf *elf)
{
    if (!elf)
        return;
    elf_end(elf->handle);
    if (elf->fd >= 0)
        close(elf->fd);
    fsvg_arena_free(&elf->arena);
    free(elf);
}

static fsvg_status read_table(fsvg_elf *elf, Elf_Scn *table, const GElf_Shdr *place,
                              fsvg_error *err)
{
    GElf_Ehdr file;
    Elf_Data *entries = elf_getdata(table, NULL);
    if (!entries || !gelf_getehdr(elf->handle, &file))
        return damaged(elf, err, place->sh_offset, "the symbol table");
    if (!entries->d_buf && place->sh_size > 0) /* libelf could not convert its byte order */
        return FSVG_ERR_MEMORY;
    GElf_Shdr header;
    Elf_Data *wide_indices = elf_getdata(next_section(elf, NULL, SHT_SYMTAB_SHNDX, &header), NULL);

    GElf_Sym entry;
    Elf32_Word wide_index;
    for (int i = 0; i < INT_MAX && gelf_getsymshndx(entries, wide_indices, i, &entry, &wide_index);
         i++) {
        int type = GELF_ST_TYPE(entry.st_info);
        bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
        bool is_data =
            type == STT_OBJECT || type == STT_TLS || (type == STT_NOTYPE && entry.st_size > 0);
        if (entry.st_shndx == SHN_UNDEF || !(is_function || is_data))
            continue;
        const char *name = elf_strptr(elf->handle, place->sh_link, entry.st_name);
        if (!name)
            return damaged(elf, err, place->sh_offset + (uint64_t)i * place->sh_entsize,
                           "the name of a symbol");
        /* On ARM the lowest bit of a function's address only says that it is Thumb code. */
        uint64_t thumb_bit = is_function && file.e_machine == EM_ARM;
        uint32_t index = entry.st_shndx < SHN_LORESERVE ? entry.st_shndx : 0;
        fsvg_elf_symbol symbol = {
            .name = fsvg_str_of(name),
            .address = (entry.st_value & ~thumb_bit) + (type == STT_TLS ? elf->thread_data : 0),
            .size = entry.st_size,
            .section = entry.st_shndx == SHN_XINDEX ? wide_index : index,
            .is_function = is_function,
            .is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL,
        };
        if (symbol.name.len > 0)
            FSVG_TRY(FSVG_PUSH(&elf->arena, elf->symbols, symbol));
    }
    return FSVG_OK;
}

/* Of aliases, prefers the longest reach, then `malloc` to `__libc_malloc`. */
static int compare_symbols(const void *left, const void *right)
{
    const fsvg_elf_symbol *a = left;
    const fsvg_elf_symbol *b = right;
    if (a->address != b->address)
        return FSVG_COMPARE(a->address, b->address);
    if (a->size != b->size)
        return FSVG_COMPARE(b->size, a->size);
    if (a->is_local != b->is_local)
        return FSVG_COMPARE(a->is_local, b->is_local);
    size_t a_underscores = strspn(a->name.ptr, "_");
    size_t b_underscores = strspn(b->name.ptr, "_");
    if (a_underscores != b_underscores)
        return FSVG_COMPARE(a_underscores, b_underscores);
    int order = fsvg_str_compare(a->name, b->name);
    return order ? order : FSVG_COMPARE(a->section, b->section);
}

/* Hand-written code often has no size. It is taken to last until the next function starts. */
static uint64_t function_end(const fsvg_elf *elf, const fsvg_elf_symbol *symbol)
{
    GElf_Shdr section;
    if (symbol->size == 0 && gelf_getshdr(elf_getscn(elf->handle, symbol->section), &section))
        return section.sh_addr + section.sh_size;
    return symbol->address + symbol->size;
}

static fsvg_status index_functions(fsvg_elf *elf)
{
    uint64_t covered = 0;
    for (size_t i = 0; i < elf->symbols.len; i++) {
        const fsvg_elf_symbol *symbol = &elf->symbols.items[i];
        if (!symbol->is_function || symbol->address + symbol->size < covered)
            continue;
        if (elf->functions.len > 0 &&
            elf->functions.items[elf->functions.len - 1].start == symbol->address)
            continue;
        function_span span = {symbol->address, function_end(elf, symbol), i};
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
    elf->symbols.len = elf->functions.len = 0;
    GElf_Shdr header;
    Elf_Scn *table = next_section(elf, NULL, SHT_SYMTAB, &header);
    if (!table)
        table = next_section(elf, NULL, SHT_DYNSYM, &header);
    if (table)
        FSVG_TRY(read_table(elf, table, &header, err));
    if (elf->symbols.len > 0)
        qsort(elf->symbols.items, elf->symbols.len, sizeof *elf->symbols.items, compare_symbols);
    FSVG_TRY(index_functions(elf));
    elf->has_read_symbols = true;
    return FSVG_OK;
}

#else

fsvg_status fsvg_elf_open(const char *path, fsvg_elf **elf, fsvg_error *err)
{
    *elf = NULL;
    return fsvg_fail(err, FSVG_ERR_USAGE, "cannot read %s: this flamesvg was built without libelf",
                     path);
}

fsvg_status fsvg_elf_open_bytes(const char *name, fsvg_str bytes, uint64_t start, fsvg_elf **elf,
                                const fsvg_elf_layout **layout, fsvg_error *err)
{
    (void)bytes, (void)start;
    *layout = NULL;
    return fsvg_elf_open(name, elf, err);
}

void fsvg_elf_close(fsvg_elf *elf)
{
    (void)elf;
}

fsvg_status fsvg_elf_read_symbols(fsvg_elf *elf, const fsvg_elf_symbols **symbols, fsvg_error *err)
{
    (void)err;
    *symbols = &elf->symbols;
    return FSVG_OK;
}

#endif
