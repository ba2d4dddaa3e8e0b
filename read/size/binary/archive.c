#include "read/size/binary/archive.h"

#include <inttypes.h>

#define MAGIC "!<arch>\n"
#define THIN_MAGIC "!<thin>\n"

enum {
    NAME_WIDTH = 16,
    LENGTH_OFFSET = 48,
    LENGTH_WIDTH = 10,
    HEADER_SIZE = 60,
    LONGEST_NAME = 4096,
};

bool fsvg_is_archive(fsvg_str head)
{
    return fsvg_str_starts(head, MAGIC) || fsvg_str_starts(head, THIN_MAGIC);
}

/* GNU keeps long names in a member of their own, and BSD before each member's bytes. */
static fsvg_archive_member name_member(fsvg_str name, fsvg_str bytes, fsvg_str long_names)
{
    uint64_t number;
    bool is_index = fsvg_str_is(name, "/") || fsvg_str_is(name, "/SYM64/");
    if (fsvg_str_starts(name, "/") && fsvg_parse_uint(fsvg_str_skip(name, 1), &number) &&
        number < long_names.len) {
        name = fsvg_str_head(fsvg_str_skip(long_names, number), LONGEST_NAME);
        name = fsvg_str_split(name, '\n').before;
    } else if (fsvg_str_starts(name, "#1/") && fsvg_parse_uint(fsvg_str_skip(name, 3), &number)) {
        name = fsvg_str_split(fsvg_str_head(bytes, number), '\0').before;
        bytes = fsvg_str_skip(bytes, number);
    }
    fsvg_str_drop_suffix(&name, "/");
    return (fsvg_archive_member){name, bytes, is_index || fsvg_str_starts(name, "__.SYMDEF")};
}

static uint32_t big_endian_word(fsvg_str bytes, size_t index)
{
    const uint8_t *word = (const uint8_t *)bytes.ptr + 4 * index;
    return (uint32_t)word[0] << 24 | (uint32_t)word[1] << 16 | (uint32_t)word[2] << 8 | word[3];
}

/* GNU's index is a count, and then the offset of the member that defines each symbol. */
static uint64_t last_indexed_offset(fsvg_str index)
{
    uint32_t count = index.len >= 4 ? big_endian_word(index, 0) : 0;
    return count > 0 && count < index.len / 4 ? big_endian_word(index, count) : 0;
}

fsvg_status fsvg_list_archive(const char *name, fsvg_str archive, fsvg_arena *arena,
                              fsvg_archive_members *members, fsvg_error *err)
{
    if (fsvg_str_starts(archive, THIN_MAGIC))
        return fsvg_fail(
            err, FSVG_ERR_FORMAT,
            "%s is a thin archive, which only names its members; give the object files themselves",
            name);
    fsvg_str long_names = FSVG_STR("");
    uint64_t last_member = 0;
    for (size_t at = strlen(MAGIC); at < archive.len || at <= last_member;) {
        fsvg_str header = fsvg_str_head(fsvg_str_skip(archive, at), HEADER_SIZE);
        fsvg_str rest = fsvg_str_skip(archive, at + HEADER_SIZE);
        fsvg_str short_name = fsvg_str_trim_end(fsvg_str_head(header, NAME_WIDTH));
        fsvg_str digits = fsvg_str_head(fsvg_str_skip(header, LENGTH_OFFSET), LENGTH_WIDTH);
        uint64_t size;
        if (header.len < HEADER_SIZE || !fsvg_str_ends(header, "`\n") ||
            !fsvg_parse_uint(fsvg_str_trim(digits), &size))
            return fsvg_fail(err, FSVG_ERR_SYNTAX,
                             "%s: at byte %zu: expected the header of a member; the archive is cut "
                             "off or damaged",
                             name, at);
        fsvg_archive_member member = name_member(short_name, fsvg_str_head(rest, size), long_names);
        if (size > rest.len)
            return fsvg_fail(err, FSVG_ERR_SYNTAX,
                             "%s: at byte %zu: expected the %" PRIu64
                             " bytes of member \"%.*s\", but the file ends at byte %zu; it is cut "
                             "off or damaged",
                             name, at + HEADER_SIZE, size, FSVG_EXCERPT(member.name), archive.len);
        if (fsvg_str_is(short_name, "/"))
            last_member = last_indexed_offset(member.bytes);
        if (fsvg_str_is(short_name, "//"))
            long_names = member.bytes;
        else
            FSVG_TRY(FSVG_PUSH(arena, *members, member));
        at += HEADER_SIZE + size + size % 2;
    }
    return FSVG_OK;
}
