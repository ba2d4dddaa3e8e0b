/* ELF executables, shared libraries, objects and static archives. */
#include "read/size/binary/archive.h"
#include "read/size/binary/linker_map.h"
#include "read/size/binary/program.h"
#include "read/size/formats.h"
#include "read/size/whole.h"

#define MAGIC "\177ELF"

static fsvg_status read_object(fsvg_hierarchy *tree, fsvg_size_reader *reader, fsvg_str member,
                               fsvg_str bytes, uint64_t start)
{
    fsvg_str name = fsvg_str_of(fsvg_input_name(reader->in));
    if (member.len > 0)
        FSVG_TRY(
            fsvg_arena_print(&reader->scratch, &name, "%s(%.*s)", name.ptr, FSVG_EXCERPT(member)));
    fsvg_elf *elf;
    fsvg_status status = fsvg_elf_open_bytes(name.ptr, bytes, start, &elf, reader->err);
    if (status == FSVG_OK)
        status = fsvg_weigh_program(reader, tree, elf, member);
    fsvg_elf_close(elf);
    return status;
}

static fsvg_status read_archive(fsvg_hierarchy *tree, fsvg_size_reader *reader, fsvg_str bytes)
{
    fsvg_archive_members members = {0};
    FSVG_TRY(fsvg_list_archive(fsvg_input_name(reader->in), bytes, &reader->scratch, &members,
                               reader->err));
    size_t overhead = bytes.len;
    for (size_t i = 0; i < members.len; i++) {
        fsvg_archive_member member = members.items[i];
        uint32_t others = FSVG_NONE;
        overhead -= member.bytes.len;
        if (member.is_index) {
            FSVG_TRY(fsvg_add_overhead(tree, FSVG_STR("[archive index]"), member.bytes.len));
        } else if (fsvg_str_starts(member.bytes, MAGIC)) {
            FSVG_TRY(read_object(tree, reader, member.name, member.bytes,
                                 (uint64_t)(member.bytes.ptr - bytes.ptr)));
        } else {
            FSVG_TRY(fsvg_hierarchy_descend(tree, FSVG_STR("other members"), &others));
            FSVG_TRY(fsvg_hierarchy_add(tree, others, member.name, member.bytes.len, 0));
        }
    }
    return fsvg_add_overhead(tree, FSVG_STR("[archive headers]"), overhead);
}

/* A linker map on the command line asks for files, unless --by says otherwise. */
static fsvg_division choose_division(const fsvg_size_reader *reader)
{
    if (reader->options->by != FSVG_BY_PATH)
        return reader->options->by;
    for (size_t i = 0; i < reader->companion_count; i++)
        if (!reader->companions[i].is_binary)
            return FSVG_BY_FILE;
    return FSVG_BY_SYMBOL;
}

static fsvg_status read_bytes(fsvg_size_reader *reader, fsvg_str bytes)
{
    const char *name = fsvg_input_name(reader->in);
    fsvg_hierarchy tree;
    FSVG_TRY(fsvg_hierarchy_begin(reader, &tree));
    bool *has = tree.module->has;
    has[FSVG_SIZE_MEMORY] = fsvg_wants_metric(reader->options, FSVG_SIZE_MEMORY);
    has[FSVG_SIZE_FLASH] = has[FSVG_SIZE_RAM] =
        fsvg_wants_metric(reader->options, FSVG_SIZE_FLASH) ||
        fsvg_wants_metric(reader->options, FSVG_SIZE_RAM);
    tree.module->division = choose_division(reader);
    if (fsvg_is_archive(bytes))
        FSVG_TRY(read_archive(&tree, reader, bytes));
    else if (fsvg_str_starts(bytes, MAGIC))
        FSVG_TRY(read_object(&tree, reader, FSVG_STR(""), bytes, 0));
    else if (fsvg_is_linker_map(bytes))
        return fsvg_fail(reader->err, FSVG_ERR_USAGE,
                         "%s is a linker map; give it as a file beside its program, as in "
                         "`flamesvg size app app.map`",
                         name);
    else
        return fsvg_fail(reader->err, FSVG_ERR_FORMAT,
                         "%s: at byte 0: expected the signature of an ELF file or an archive",
                         name);
    return fsvg_hierarchy_finish(&tree, FSVG_STR(FSVG_UNNAMED));
}

static bool sniff_elf(const char *path, fsvg_str head)
{
    (void)path;
    return fsvg_str_starts(head, MAGIC) || fsvg_is_archive(head) || fsvg_is_linker_map(head);
}

static bool is_companion(const char *path, fsvg_str head)
{
    fsvg_elf *elf;
    fsvg_error ignored;
    if (!fsvg_str_starts(head, MAGIC))
        return fsvg_is_linker_map(head);
    bool is_debug_file =
        fsvg_elf_open(path, &elf, &ignored) == FSVG_OK && fsvg_elf_is_debug_only(elf);
    fsvg_elf_close(elf);
    return is_debug_file;
}

static fsvg_status read_elf(fsvg_size_reader *reader)
{
    fsvg_status status = fsvg_read_whole(reader, read_bytes);
    if (status == FSVG_ERR_OVERFLOW)
        return fsvg_fail(reader->err, FSVG_ERR_SYNTAX,
                         "%s: its headers claim more than 2^60 bytes of memory; it is damaged",
                         fsvg_input_name(reader->in));
    return status;
}

const fsvg_size_format fsvg_size_format_elf = {
    .name = "elf",
    .summary = "an ELF executable, shared library, object or static archive",
    .sniff = sniff_elf,
    .read = read_elf,
    .is_companion = is_companion,
};
