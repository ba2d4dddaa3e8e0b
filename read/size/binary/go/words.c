/* In a position-independent program, a pointer may be left for the dynamic linker to write. */
#include "read/size/binary/go/tables.h"

fsvg_status fsvg_go_read_relocations(fsvg_go *go)
{
    FSVG_TRY(fsvg_elf_read_relocations(go->elf, go->arena, &go->relocations));
    for (uint32_t i = 0; i < go->relocations.len; i++)
        FSVG_TRY(fsvg_map_set(go->arena, &go->relocation_at, go->relocations.items[i].address, i));
    return FSVG_OK;
}

uint64_t fsvg_go_word_at(const fsvg_go *go, uint64_t address, size_t index)
{
    size_t word = fsvg_elf_layout_of(go->elf)->word_size;
    uint32_t id = fsvg_map_get(&go->relocation_at, address + index * word);
    return id != FSVG_NONE
               ? go->relocations.items[id].addend
               : fsvg_elf_number(go->elf, fsvg_elf_bytes_at(go->elf, address), index * word, word);
}
