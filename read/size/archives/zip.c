#include "read/size/archives/zip.h"

#include "base/endian.h"

#define FILE_HEADER "PK\3\4"
#define END "PK\5\6"
#define WIDE_END "PK\6\6"
#define WIDE_LOCATOR "PK\6\7"
#define ENTRY "PK\1\2"

enum {
    END_SIZE = 22,
    WIDE_LOCATOR_SIZE = 20,
    ENTRY_SIZE = 46,
    LONGEST_COMMENT = 0xffff,
    WIDE_SIZES = 1, /* the extra field with what does not fit in 32 bits */
    MADE_ON_DOS = 0,
    TYPE_BITS = 0170000,
    SYMBOLIC_LINK = 0120000,
};

/* A jar or Python zipapp that can be run has a script before its first file. */
static size_t script_length(fsvg_str head)
{
    size_t at = fsvg_str_starts(head, "#!") ? fsvg_str_find(head, FILE_HEADER) : 0;
    return at == FSVG_NOT_FOUND ? 0 : at;
}

bool fsvg_is_zip(fsvg_str head)
{
    return fsvg_str_starts(fsvg_str_skip(head, script_length(head)), FILE_HEADER) ||
           fsvg_str_starts(head, END);
}

static uint64_t number_at(fsvg_str bytes, size_t at, size_t size)
{
    return fsvg_little_endian(fsvg_str_head(fsvg_str_skip(bytes, at), size));
}

typedef struct directory {
    uint64_t offset, size;
} directory;

/* Only a comment may follow the end record. */
static bool find_directory(fsvg_str archive, directory *found)
{
    for (size_t back = END_SIZE; back <= FSVG_MIN(archive.len, END_SIZE + LONGEST_COMMENT);
         back++) {
        size_t at = archive.len - back;
        fsvg_str end = fsvg_str_skip(archive, at);
        if (!fsvg_str_starts(end, END) || END_SIZE + number_at(end, 20, 2) > back)
            continue;
        fsvg_str locator = fsvg_str_skip(archive, at - FSVG_MIN(at, WIDE_LOCATOR_SIZE));
        fsvg_str wide = fsvg_str_skip(archive, number_at(locator, 8, 8));
        if (fsvg_str_starts(locator, WIDE_LOCATOR) && fsvg_str_starts(wide, WIDE_END))
            *found = (directory){number_at(wide, 48, 8), number_at(wide, 40, 8)};
        else
            *found = (directory){number_at(end, 16, 4), number_at(end, 12, 4)};
        /* That of a zip stored in this one gives offsets that do not lead up to it. */
        uint64_t reach = fsvg_str_starts(locator, WIDE_LOCATOR) ? archive.len - wide.len : at;
        if (found->offset <= reach && found->size == reach - found->offset)
            return true;
    }
    return false;
}

static void widen_sizes(fsvg_str extra, fsvg_zip_file *file)
{
    while (extra.len >= 4 && number_at(extra, 0, 2) != WIDE_SIZES)
        extra = fsvg_str_skip(extra, 4 + number_at(extra, 2, 2));
    size_t at = 4;
    if (file->size == UINT32_MAX && extra.len >= at + 8) {
        file->size = number_at(extra, at, 8);
        at += 8;
    }
    if (file->packed_size == UINT32_MAX && extra.len >= at + 8)
        file->packed_size = number_at(extra, at, 8);
}

/* Some Windows programs write their own slashes. */
static fsvg_status turn_slashes(fsvg_arena *arena, fsvg_str *path)
{
    char *turned;
    FSVG_TRY(FSVG_ALLOC(arena, turned, path->len));
    for (size_t i = 0; i < path->len; i++)
        turned[i] = (char)(path->ptr[i] == '\\' ? '/' : path->ptr[i]);
    path->ptr = turned;
    return FSVG_OK;
}

fsvg_status fsvg_list_zip(const char *name, fsvg_str archive, fsvg_arena *arena,
                          fsvg_zip_files *files, fsvg_error *err)
{
    directory list;
    const char *start = archive.ptr;
    size_t size = archive.len;
    bool is_found = find_directory(archive, &list);
    /* Offsets may or may not count the script. */
    if (!is_found) {
        archive = fsvg_str_skip(archive, script_length(archive));
        is_found = find_directory(archive, &list);
    }
    if (!is_found)
        return fsvg_fail(
            err, FSVG_ERR_SYNTAX,
            "%s: at byte %zu: expected the list that ends a zip archive; it is cut off "
            "or damaged",
            name, size);
    uint64_t room = list.offset;
    for (fsvg_str rest = fsvg_str_head(fsvg_str_skip(archive, list.offset), list.size);
         rest.len > 0;) {
        fsvg_zip_file file = {
            fsvg_str_head(fsvg_str_skip(rest, ENTRY_SIZE), number_at(rest, 28, 2)),
            number_at(rest, 24, 4), number_at(rest, 20, 4)};
        fsvg_str extra =
            fsvg_str_head(fsvg_str_skip(rest, ENTRY_SIZE + file.path.len), number_at(rest, 30, 2));
        size_t length =
            ENTRY_SIZE + number_at(rest, 28, 2) + number_at(rest, 30, 2) + number_at(rest, 32, 2);
        widen_sizes(extra, &file);
        if (!fsvg_str_starts(rest, ENTRY) || length > rest.len || file.packed_size > room)
            return fsvg_fail(err, FSVG_ERR_SYNTAX,
                             "%s: at byte %td: expected the entry of a file that fits in the zip "
                             "archive; it is damaged",
                             name, rest.ptr - start);
        room -= file.packed_size;
        if (number_at(rest, 5, 1) == MADE_ON_DOS && fsvg_str_has(file.path, "\\"))
            FSVG_TRY(turn_slashes(arena, &file.path));
        if (!fsvg_str_ends(file.path, "/") && (number_at(rest, 40, 2) & TYPE_BITS) != SYMBOLIC_LINK)
            FSVG_TRY(FSVG_PUSH(arena, *files, file));
        rest = fsvg_str_skip(rest, length);
    }
    return FSVG_OK;
}
