#include "read/symbols/elf_file.h"

#include "base/endian.h"

#include <stdlib.h>

fsvg_status fsvg_build_id_text(fsvg_arena *arena, fsvg_str bytes, fsvg_str *text)
{
    static const char digits[] = "0123456789abcdef";
    char *hex;
    FSVG_TRY(FSVG_ALLOC(arena, hex, 2 * bytes.len + 1));
    for (size_t i = 0; i < bytes.len; i++) {
        hex[2 * i] = digits[(uint8_t)bytes.ptr[i] >> 4];
        hex[2 * i + 1] = digits[bytes.ptr[i] & 15];
    }
    *text = (fsvg_str){hex, 2 * bytes.len};
    return FSVG_OK;
}

fsvg_str fsvg_elf_build_id(const fsvg_elf *elf)
{
    return elf->build_id;
}

const fsvg_elf_segments *fsvg_elf_loaded_segments(const fsvg_elf *elf)
{
    return &elf->segments;
}

const fsvg_elf_layout *fsvg_elf_layout_of(const fsvg_elf *elf)
{
    return &elf->layout;
}

const char *fsvg_elf_path(const fsvg_elf *elf)
{
    return elf->path;
}

fsvg_str fsvg_elf_bytes(const fsvg_elf *elf)
{
    return elf->bytes;
}

const fsvg_elf_section *fsvg_elf_find_section(const fsvg_elf *elf, const char *name)
{
    for (size_t i = 0; i < elf->layout.sections.len; i++) {
        const fsvg_elf_section *section = &elf->layout.sections.items[i];
        if (section->file_size > 0 && fsvg_str_is(section->name, name))
            return section;
    }
    return NULL;
}

const fsvg_elf_section *fsvg_elf_section_at(const fsvg_elf *elf, uint64_t address)
{
    for (size_t i = 0; i < elf->layout.sections.len; i++) {
        const fsvg_elf_section *section = &elf->layout.sections.items[i];
        if (address - section->address < FSVG_MIN(section->memory_size, section->file_size))
            return section;
    }
    return NULL;
}

fsvg_str fsvg_elf_section_bytes(const fsvg_elf *elf, const fsvg_elf_section *section)
{
    return section ? fsvg_str_head(fsvg_str_skip(elf->bytes, section->offset), section->file_size)
                   : FSVG_STR("");
}

fsvg_str fsvg_elf_bytes_at(const fsvg_elf *elf, uint64_t address)
{
    const fsvg_elf_section *section = fsvg_elf_section_at(elf, address);
    return section ? fsvg_str_skip(fsvg_elf_section_bytes(elf, section), address - section->address)
                   : FSVG_STR("");
}

uint64_t fsvg_elf_number(const fsvg_elf *elf, fsvg_str bytes, size_t at, size_t size)
{
    bytes = fsvg_str_head(fsvg_str_skip(bytes, at), size);
    if (size == 0 || bytes.len < size)
        return 0;
    uint64_t number = fsvg_little_endian(bytes);
    return elf->layout.is_big_endian ? __builtin_bswap64(number) >> (64 - 8 * size) : number;
}

bool fsvg_elf_has_dwarf(const fsvg_elf *elf)
{
    return fsvg_elf_find_section(elf, ".debug_info") || fsvg_elf_find_section(elf, ".zdebug_info");
}

bool fsvg_elf_is_debug_only(const fsvg_elf *elf)
{
    bool has_code = false;
    for (size_t i = 0; i < elf->layout.sections.len; i++) {
        const fsvg_elf_section *section = &elf->layout.sections.items[i];
        if (section->is_code && section->file_size > 0)
            return false;
        has_code |= section->is_code && section->memory_size > 0;
    }
    return has_code;
}

#ifdef FSVG_HAVE_ELF

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static fsvg_status read_notes(fsvg_elf *elf, Elf_Data *notes)
{
    GElf_Nhdr note;
    size_t at = 0;
    size_t owner;
    size_t value;
    while (notes && (at = elf->lib.gelf_getnote(notes, at, &note, &owner, &value)) > 0) {
        const char *bytes = notes->d_buf;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(bytes + owner, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
            return fsvg_build_id_text(&elf->arena, (fsvg_str){bytes + value, note.n_descsz},
                                      &elf->build_id);
    }
    return FSVG_OK;
}

static fsvg_status read_headers(fsvg_elf *elf, fsvg_error *err)
{
    GElf_Shdr header;
    for (Elf_Scn *notes = NULL; (notes = fsvg_elf_next_section(elf, notes, SHT_NOTE, &header));)
        FSVG_TRY(read_notes(elf, elf->lib.elf_getdata(notes, NULL)));

    size_t count;
    if (elf->lib.elf_getphdrnum(elf->handle, &count) != 0)
        return FSVG_ELF_DAMAGED(elf, err, elf->layout.program_headers.offset,
                                "the program headers");
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr part;
        if (!elf->lib.gelf_getphdr(elf->handle, (int)i, &part))
            return FSVG_ELF_DAMAGED(elf, err, elf->layout.program_headers.offset,
                                    "the program headers");
        fsvg_elf_segment segment = {.offset = part.p_offset,
                                    .file_size = part.p_filesz,
                                    .address = part.p_vaddr,
                                    .memory_size = part.p_memsz,
                                    .load_address = part.p_paddr,
                                    .alignment = part.p_align};
        if (part.p_type == PT_LOAD)
            FSVG_TRY(FSVG_PUSH(&elf->arena, elf->segments, segment));
        if (part.p_type == PT_TLS)
            elf->thread_data = part.p_vaddr;
        if (part.p_type == PT_NOTE && elf->build_id.len == 0)
            FSVG_TRY(
                read_notes(elf, elf->lib.elf_getdata_rawchunk(elf->handle, (int64_t)part.p_offset,
                                                              part.p_filesz, ELF_T_NHDR)));
    }
    return FSVG_OK;
}

static fsvg_status check_range(const fsvg_elf *elf, fsvg_elf_range range, const char *kind,
                               fsvg_str name, fsvg_error *err)
{
    if (range.size == 0 ||
        (range.offset <= elf->bytes.len && range.size <= elf->bytes.len - range.offset))
        return FSVG_OK;
    return fsvg_fail(err, FSVG_ERR_SYNTAX,
                     "%s: at byte %" PRIu64 ": expected the %" PRIu64
                     " bytes of %s%.*s, but the file ends at byte %" PRIu64
                     "; it is cut off or damaged",
                     elf->path, elf->start + range.offset, range.size, kind, FSVG_EXCERPT(name),
                     elf->start + (uint64_t)elf->bytes.len);
}

/* libelf takes a table that is cut off for a missing one, so the header's own counts are checked.
 */
static fsvg_status locate_tables(fsvg_elf *elf, fsvg_error *err)
{
    GElf_Ehdr file;
    size_t sections, segments;
    fsvg_elf_layout *layout = &elf->layout;
    if (!elf->lib.gelf_getehdr(elf->handle, &file) ||
        elf->lib.elf_getshdrnum(elf->handle, &sections) != 0)
        return FSVG_ELF_DAMAGED(elf, err, 0, "the ELF header");
    if (file.e_phnum != PN_XNUM || elf->lib.elf_getphdrnum(elf->handle, &segments) != 0)
        segments = file.e_phoff ? file.e_phnum : 0;
    sections = file.e_shoff ? FSVG_MAX(FSVG_MAX(sections, file.e_shnum), 1) : 0;
    layout->machine = file.e_machine == EM_X86_64    ? FSVG_MACHINE_X86_64
                      : file.e_machine == EM_AARCH64 ? FSVG_MACHINE_AARCH64
                      : file.e_machine == EM_ARM     ? FSVG_MACHINE_ARM
                                                     : FSVG_MACHINE_OTHER;
    layout->word_size = file.e_ident[EI_CLASS] == ELFCLASS32 ? 4 : 8;
    layout->is_big_endian = file.e_ident[EI_DATA] == ELFDATA2MSB;
    layout->is_relocatable = file.e_type != ET_EXEC;
    layout->is_object = file.e_type == ET_REL;
    layout->file_header.size = elf->lib.gelf_fsize(elf->handle, ELF_T_EHDR, 1, EV_CURRENT);
    layout->program_headers = (fsvg_elf_range){
        file.e_phoff, elf->lib.gelf_fsize(elf->handle, ELF_T_PHDR, segments, EV_CURRENT)};
    layout->section_headers = (fsvg_elf_range){
        file.e_shoff, elf->lib.gelf_fsize(elf->handle, ELF_T_SHDR, sections, EV_CURRENT)};
    FSVG_TRY(check_range(elf, layout->program_headers, "the program headers", FSVG_STR(""), err));
    return check_range(elf, layout->section_headers, "the section headers", FSVG_STR(""), err);
}

static fsvg_status read_section(fsvg_elf *elf, Elf_Scn *entry, size_t names, fsvg_error *err)
{
    GElf_Shdr header;
    const char *name = "";
    uint64_t table = elf->layout.section_headers.offset;
    if (!elf->lib.gelf_getshdr(entry, &header))
        return FSVG_ELF_DAMAGED(elf, err, table, "the section headers");
    if (header.sh_type == SHT_NULL)
        return FSVG_PUSH(&elf->arena, elf->layout.sections, (fsvg_elf_section){0});
    if (names != SHN_UNDEF)
        name = elf->lib.elf_strptr(elf->handle, names, header.sh_name);
    if (!name)
        return FSVG_ELF_DAMAGED(elf, err, table, "the name of a section");
    fsvg_elf_section section = {
        .name = fsvg_str_of(name),
        .offset = header.sh_offset,
        .file_size = header.sh_type == SHT_NOBITS ? 0 : header.sh_size,
        .address = elf->layout.is_object ? 0 : header.sh_addr,
        .memory_size = header.sh_flags & SHF_ALLOC ? header.sh_size : 0,
        .alignment = header.sh_addralign,
        .relocated = header.sh_type == SHT_REL || header.sh_type == SHT_RELA ? header.sh_info : 0,
        .is_loaded = header.sh_flags & SHF_ALLOC,
        .is_code = header.sh_flags & SHF_EXECINSTR,
        .is_writable = header.sh_flags & SHF_WRITE,
        .is_thread_local = header.sh_flags & SHF_TLS,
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
        if (elf->lib.elf_getshdrstrndx(elf->handle, &names) != 0)
            return FSVG_ELF_DAMAGED(elf, err, 0, "the ELF header");
        FSVG_TRY(FSVG_EXTEND(&elf->arena, elf->layout.sections, 1));
        for (Elf_Scn *entry = NULL; (entry = elf->lib.elf_nextscn(elf->handle, entry));)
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

static fsvg_status load_libelf(fsvg_elf *elf, fsvg_error *err)
{
    if (fsvg_load_library(FSVG_LIBELF_SONAME, "libelf, which reads ELF files",
                          FSVG_LIBELF_FUNCTIONS(FSVG_FUNCTION_NAME), &elf->lib, err) != FSVG_OK)
        return FSVG_ERR_USAGE;
    elf->lib.elf_version(EV_CURRENT);
    return FSVG_OK;
}

static fsvg_status map_file(fsvg_elf *elf, int fd, fsvg_error *err)
{
    FSVG_TRY(load_libelf(elf, err));
    elf->handle = elf->lib.elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (elf->lib.elf_kind(elf->handle) != ELF_K_ELF)
        return fsvg_fail(err, FSVG_ERR_FORMAT, "%s is not an ELF file", elf->path);
    elf->bytes.ptr = elf->lib.elf_rawfile(elf->handle, &elf->bytes.len);
    /* A JIT compiler leaves more files than a process may keep open. */
    if (!elf->bytes.ptr || elf->lib.elf_cntl(elf->handle, ELF_C_FDDONE) != 0)
        return FSVG_ELF_DAMAGED(elf, err, 0, "the file");
    return FSVG_OK;
}

fsvg_status fsvg_elf_open(const char *path, fsvg_elf **elf, fsvg_error *err)
{
    fsvg_elf *file = *elf = calloc(1, sizeof *file);
    if (!file)
        return FSVG_ERR_MEMORY;
    fsvg_str name;
    FSVG_TRY(fsvg_arena_copy(&file->arena, fsvg_str_of(path), &name));
    file->path = name.ptr;
    /* Without O_NONBLOCK, a named pipe in a folder of symbols would never open. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fsvg_fail_errno(err, "open", path);
    fsvg_status status = map_file(file, fd, err);
    close(fd);
    return status == FSVG_OK ? read_layout(file, err) : status;
}

fsvg_status fsvg_elf_open_bytes(const char *name, fsvg_str bytes, uint64_t start, fsvg_elf **elf,
                                fsvg_error *err)
{
    fsvg_elf *file = *elf = calloc(1, sizeof *file);
    if (!file)
        return FSVG_ERR_MEMORY;
    *file = (fsvg_elf){.path = name, .start = start, .bytes = bytes};
    bool is_narrow = bytes.len > EI_CLASS && bytes.ptr[EI_CLASS] == ELFCLASS32;
    fsvg_elf_range header = {0, is_narrow ? sizeof(Elf32_Ehdr) : sizeof(Elf64_Ehdr)};
    FSVG_TRY(check_range(file, header, "the ELF header", FSVG_STR(""), err));

    /* libelf reads its tables in place, and an archive aligns its members to two bytes only. */
    if ((uintptr_t)bytes.ptr % sizeof(uint64_t) != 0)
        FSVG_TRY(fsvg_arena_copy(&file->arena, bytes, &bytes));
    FSVG_TRY(load_libelf(file, err));
    errno = 0;
    file->handle = file->lib.elf_memory((char *)bytes.ptr, bytes.len);
    if (!file->handle && errno == ENOMEM)
        return FSVG_ERR_MEMORY;
    if (file->lib.elf_kind(file->handle) != ELF_K_ELF)
        return fsvg_fail(err, FSVG_ERR_SYNTAX, "%s: at byte %" PRIu64 ": the ELF header is damaged",
                         name, start);
    return read_layout(file, err);
}

void fsvg_elf_close(fsvg_elf *elf)
{
    if (!elf)
        return;
    if (elf->handle)
        elf->lib.elf_end(elf->handle);
    fsvg_arena_free(&elf->arena);
    free(elf);
}

#else

fsvg_status fsvg_elf_open(const char *path, fsvg_elf **elf, fsvg_error *err)
{
    *elf = NULL;
    return fsvg_fail(err, FSVG_ERR_USAGE, "cannot read %s: this flamesvg was built without libelf",
                     path);
}

fsvg_status fsvg_elf_open_bytes(const char *name, fsvg_str bytes, uint64_t start, fsvg_elf **elf,
                                fsvg_error *err)
{
    (void)bytes, (void)start;
    return fsvg_elf_open(name, elf, err);
}

void fsvg_elf_close(fsvg_elf *elf)
{
    (void)elf;
}

#endif
