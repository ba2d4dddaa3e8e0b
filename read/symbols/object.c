#include "read/symbols/object.h"

#include "base/endian.h"
#include "read/symbols/unwind_rule.h"

static bool address_in_code(const fsvg_elf *elf, uint64_t offset, uint64_t *address)
{
    const fsvg_elf_segments *segments = fsvg_elf_loaded_segments(elf);
    for (size_t i = 0; i < segments->len; i++) {
        *address = offset - segments->items[i].offset + segments->items[i].address;
        if (offset - segments->items[i].offset < segments->items[i].file_size)
            return true;
    }
    /* The segment of a file from `perf inject --jit` is missing, or ends too soon. */
    const fsvg_elf_section *text = fsvg_elf_find_section(elf, ".text");
    *address = text ? offset - text->offset + text->address : 0;
    return text && offset - text->offset < text->file_size;
}

/* A debug file has lost its program's offsets. Linkers put each segment at the first offset after
 * the one before that suits its alignment, so they can be worked out again. */
static bool address_in_debug_file(const fsvg_elf *elf, uint64_t offset, uint64_t *address)
{
    const fsvg_elf_segments *segments = fsvg_elf_loaded_segments(elf);
    uint64_t start = 0;
    for (size_t i = 0; i < segments->len; i++) {
        const fsvg_elf_segment *segment = &segments->items[i];
        start += (segment->address - start) % FSVG_MAX(segment->alignment, 1);
        *address = offset - start + segment->address;
        if (offset - start < segment->memory_size)
            return true;
        start += segment->memory_size;
    }
    return false;
}

static bool to_link_address(const fsvg_object *object, uint64_t *address)
{
    const fsvg_elf *elf = object->files.code ? object->files.code : object->files.symbols;
    if (!elf)
        return false;
    if (object->kind != FSVG_IMAGE_RELATIVE)
        return object->files.code ? address_in_code(elf, *address, address)
                                  : address_in_debug_file(elf, *address, address);
    const fsvg_elf_segments *segments = fsvg_elf_loaded_segments(elf);
    *address += segments->len > 0 ? segments->items[0].address : 0;
    return true;
}

static fsvg_status open_dwarf(fsvg_object *object, const fsvg_elf *elf, fsvg_dwarf **dwarf)
{
    fsvg_dwarf **kept = elf == object->files.code ? &object->code_dwarf : &object->symbols_dwarf;
    if (!*kept)
        FSVG_TRY(fsvg_dwarf_open(elf, kept, object->err));
    *dwarf = *kept;
    return FSVG_OK;
}

static fsvg_status read_imports(fsvg_object *object)
{
    if (object->has_read_imports)
        return FSVG_OK;
    object->has_read_imports = true;
    FSVG_TRY(fsvg_elf_read_relocations(object->files.code, object->arena, &object->relocations));
    const fsvg_elf_section *jumps = fsvg_elf_find_section(object->files.code, ".rela.plt");
    const fsvg_elf_section *sections = fsvg_elf_layout_of(object->files.code)->sections.items;
    for (uint32_t i = 0; i < object->relocations.len; i++) {
        const fsvg_elf_relocation *entry = &object->relocations.items[i];
        if (entry->symbol.len > 0 || &sections[entry->section] == jumps)
            FSVG_TRY(
                fsvg_map_set(object->arena, &object->relocation_by_address, entry->address, i));
    }
    return FSVG_OK;
}

/* The slot that an x86-64 stub jumps through, with `jmp *OFFSET(%rip)`; or 0. */
static uint64_t slot_of_stub(const fsvg_elf *elf, const fsvg_elf_section *section, uint64_t address)
{
    static const char jump[] = "\xff\x25";
    enum {
        JUMP_SIZE = 6
    };
    size_t size = section->alignment == 8 ? 8 : 16;
    uint64_t start = address - (address - section->address) % size;
    fsvg_str stub = fsvg_str_head(fsvg_elf_bytes_at(elf, start), size);
    size_t at = fsvg_str_find(stub, jump);
    if (fsvg_elf_layout_of(elf)->machine != FSVG_MACHINE_X86_64 || at == FSVG_NOT_FOUND ||
        stub.len - at < JUMP_SIZE)
        return 0;
    int32_t offset = (int32_t)fsvg_little_endian(fsvg_str_head(fsvg_str_skip(stub, at + 2), 4));
    return start + at + JUMP_SIZE + (uint64_t)offset;
}

/* Stubs for calls into other libraries have no symbols. perf calls them `memcpy@plt`. */
static fsvg_status name_stub(fsvg_object *object, uint64_t address, fsvg_str *name)
{
    const fsvg_elf *code = object->files.code;
    const fsvg_elf_section *section = code ? fsvg_elf_section_at(code, address) : NULL;
    if (!section ||
        !(fsvg_str_starts(section->name, ".plt") || fsvg_str_is(section->name, ".iplt")))
        return FSVG_OK;
    FSVG_TRY(read_imports(object));
    *name = FSVG_STR("");
    uint32_t id =
        fsvg_map_get(&object->relocation_by_address, slot_of_stub(code, section, address));
    if (id != FSVG_NONE) {
        const fsvg_elf_relocation *entry = &object->relocations.items[id];
        const fsvg_elf_symbol *chooser = fsvg_elf_function_at(object->files.symbols, entry->addend);
        *name = entry->symbol.len == 0 && chooser ? chooser->name : entry->symbol;
    }
    return fsvg_arena_print(object->arena, name, "%.*s@plt", FSVG_SPREAD(*name));
}

static fsvg_status find_rule(fsvg_object *object, uint64_t address, const fsvg_unwind_rule **rule)
{
    *rule = NULL;
    const fsvg_elf *files[] = {object->files.code, object->files.symbols};
    for (size_t i = 0; i < FSVG_COUNT(files) && !*rule; i++) {
        fsvg_dwarf *dwarf;
        if (!files[i])
            continue;
        FSVG_TRY(open_dwarf(object, files[i], &dwarf));
        FSVG_TRY(fsvg_dwarf_rule_at(dwarf, address, rule));
    }
    return FSVG_OK;
}

/* A caller is known by the byte before its return address, but a signal's handler returns to the
 * very start of a function. That function's unwind rule starts a byte early. */
static fsvg_status enter_signal_return(fsvg_object *object, uint64_t *address)
{
    const fsvg_elf *elf = object->files.symbols;
    const fsvg_unwind_rule *rule;
    if (fsvg_elf_function_at(elf, *address) || !fsvg_elf_function_at(elf, *address + 1))
        return FSVG_OK;
    FSVG_TRY(find_rule(object, *address, &rule));
    *address += rule && rule->is_signal;
    return FSVG_OK;
}

fsvg_status fsvg_object_frames_at(fsvg_object *object, uint64_t address, bool wants_source,
                                  fsvg_source_frames *frames, uint64_t *offset)
{
    *offset = 0;
    if (!to_link_address(object, &address))
        return FSVG_OK;
    fsvg_elf *elf = object->files.symbols;
    const fsvg_elf_symbols *table;
    FSVG_TRY(fsvg_elf_read_symbols(elf, &table, object->err));
    FSVG_TRY(enter_signal_return(object, &address));
    const fsvg_elf_symbol *symbol = fsvg_elf_function_at(elf, address);
    fsvg_str name = FSVG_STR("");
    if (symbol) {
        name = fsvg_str_split(symbol->name, '@').before; /* less a version, as `@@GLIBC_2.34` */
        *offset = address - symbol->address;
    } else {
        FSVG_TRY(name_stub(object, address, &name));
    }

    size_t first = frames->len;
    if (wants_source && fsvg_elf_has_dwarf(elf)) {
        fsvg_dwarf *dwarf;
        FSVG_TRY(open_dwarf(object, elf, &dwarf));
        FSVG_TRY(fsvg_dwarf_frames_at(dwarf, address, object->arena, frames));
    }
    FSVG_TRY(FSVG_EXTEND(object->arena, *frames, first + 1));
    /* The symbol says more: DWARF lacks the scope of a static function, and `.cold`. */
    if (name.len > 0)
        frames->items[first].name = name;
    if (frames->items[first].name.len == 0)
        frames->len = first;
    return FSVG_OK;
}

fsvg_status fsvg_object_rule_at(fsvg_object *object, uint64_t address,
                                const fsvg_unwind_rule **rule)
{
    *rule = NULL;
    return to_link_address(object, &address) ? find_rule(object, address, rule) : FSVG_OK;
}

void fsvg_object_close(fsvg_object *object)
{
    fsvg_dwarf_close(object->code_dwarf);
    fsvg_dwarf_close(object->symbols_dwarf);
    fsvg_image_files_close(&object->files);
}
