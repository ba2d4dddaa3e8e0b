/* The files of each embed.FS. The compiler writes a slice that points just past itself, at a record
 * for each file: its name and its contents, as strings, and a hash. */
#include "read/size/binary/go/tables.h"

enum {
    SLICE_WORDS = 3,
    HASH_SIZE = 16,
    LONGEST_PATH = 4096,
};

/* Empty unless the record is that of a file or a folder. */
static fsvg_str path_of(const fsvg_go *go, uint64_t record)
{
    fsvg_str name = fsvg_elf_bytes_at(go->elf, fsvg_go_word_at(go, record, 0));
    fsvg_str contents = fsvg_elf_bytes_at(go->elf, fsvg_go_word_at(go, record, 2));
    uint64_t length = fsvg_go_word_at(go, record, 1);
    if (length == 0 || length > FSVG_MIN(name.len, LONGEST_PATH) ||
        memchr(name.ptr, '\0', length) || fsvg_go_word_at(go, record, 3) > contents.len)
        return FSVG_STR("");
    return fsvg_str_head(name, length);
}

/* The descriptors of structs and interfaces also hold a slice that points just past itself. */
static bool are_files(const fsvg_go *go, uint64_t first, size_t count, size_t record_size)
{
    for (size_t i = 0; i < count; i++)
        if (path_of(go, first + i * record_size).len == 0)
            return false;
    return true;
}

static fsvg_status add_file(fsvg_go *go, uint64_t record, fsvg_spans *pieces)
{
    uint64_t start = fsvg_go_word_at(go, record, 2), size = fsvg_go_word_at(go, record, 3);
    fsvg_str path = path_of(go, record);
    fsvg_go_thing thing = {0};
    if (size == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_print(go->arena, &thing.name, FSVG_GO_EMBEDDED " %.*s", FSVG_SPREAD(path)));
    FSVG_TRY(
        FSVG_PUSH(go->arena, *pieces, (fsvg_span){start, start + size, (uint32_t)go->things.len}));
    return FSVG_PUSH(go->arena, go->things, thing);
}

static fsvg_status search_section(fsvg_go *go, const fsvg_elf_section *section, fsvg_spans *pieces)
{
    fsvg_str bytes = fsvg_elf_section_bytes(go->elf, section);
    size_t word = fsvg_elf_layout_of(go->elf)->word_size, record_size = 4 * word + HASH_SIZE;
    for (size_t at = 0; at + SLICE_WORDS * word <= bytes.len; at += word) {
        uint64_t count = fsvg_elf_number(go->elf, bytes, at + word, word);
        size_t first = at + SLICE_WORDS * word;
        if (count == 0 || count != fsvg_elf_number(go->elf, bytes, at + 2 * word, word) ||
            count > (bytes.len - first) / record_size ||
            fsvg_go_word_at(go, section->address + at, 0) != section->address + first ||
            !are_files(go, section->address + first, count, record_size))
            continue;
        for (size_t i = 0; i < count; i++)
            FSVG_TRY(add_file(go, section->address + first + i * record_size, pieces));
        at += count * record_size;
    }
    return FSVG_OK;
}

fsvg_status fsvg_go_read_embedded_files(fsvg_go *go, fsvg_spans *pieces)
{
    FSVG_TRY(search_section(go, fsvg_elf_find_section(go->elf, ".rodata"), pieces));
    return search_section(go, fsvg_elf_find_section(go->elf, ".data.rel.ro"), pieces);
}
