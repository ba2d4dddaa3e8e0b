/* The descriptors of named types. No table lists them, but each has a shape that other bytes all
 * but never have: a known kind, and offsets that lead to its name and to its package's path. */
#include "read/size/binary/go/tables.h"

#include "base/varint.h"

enum {
    IS_UNCOMMON = 1, /* a package and methods follow the descriptor */
    KIND_BITS = 31,
    FIRST_COMPOSITE = 17,
    LAST_KIND = 26,
    UNCOMMON_SIZE = 16,
    METHOD_SIZE = 16,
    LONGEST_NAME = 1 << 14,
};

/* A name is a byte of flags, its length as a varint, and its text. */
static fsvg_str name_at(fsvg_str types, uint64_t offset)
{
    fsvg_str rest = fsvg_str_skip(types, offset + 1);
    uint64_t length;
    if (offset == 0 || rest.len == 0 || (uint8_t)rest.ptr[-1] > 15 ||
        !fsvg_take_varint(&rest, &length) || length > FSVG_MIN(rest.len, LONGEST_NAME))
        return FSVG_STR("");
    fsvg_str name = fsvg_str_head(rest, length);
    return fsvg_str_split(name, '\0').found ? FSVG_STR("") : name;
}

/* The words that a kind adds to the common fields: array, channel, function, interface, map,
 * pointer, slice, string and struct. A map's have changed too often to be known. */
static int words_of_kind(unsigned kind)
{
    static const int words[] = {3, 2, 1, 4, -1, 1, 1, 0, 4, 0};
    return kind < FIRST_COMPOSITE ? 0 : words[kind - FIRST_COMPOSITE];
}

typedef struct named_type {
    fsvg_str package, name;
    uint64_t size; /* with its fields and methods */
} named_type;

static bool parse_type(const fsvg_elf *elf, fsvg_str types, size_t at, named_type *type)
{
    size_t word = fsvg_elf_layout_of(elf)->word_size, common = 4 * word + 16;
    fsvg_str bytes = fsvg_str_skip(types, at);
    if (bytes.len < common)
        return false;
    const uint8_t *traits = (const uint8_t *)bytes.ptr + 2 * word + 4;
    unsigned kind = traits[3] & KIND_BITS, alignment = traits[1];
    if (!(traits[0] & IS_UNCOMMON) || alignment == 0 || alignment > 8 || kind == 0 ||
        kind > LAST_KIND || words_of_kind(kind) < 0)
        return false;
    size_t uncommon = common + word * (size_t)words_of_kind(kind);
    fsvg_str text = name_at(types, fsvg_elf_number(elf, bytes, common - 8, 4));
    fsvg_split parts = fsvg_str_split(text, '.');
    uint64_t methods = fsvg_elf_number(elf, bytes, uncommon + 8, 4);
    *type = (named_type){.package = name_at(types, fsvg_elf_number(elf, bytes, uncommon, 4)),
                         .name = parts.after,
                         .size = uncommon + methods +
                                 METHOD_SIZE * fsvg_elf_number(elf, bytes, uncommon + 4, 2)};
    /* The shapes that generic code is compiled for belong to no package. */
    return !fsvg_str_is(type->package, "go.shape") && fsvg_str_starts(text, "*") && parts.found &&
           !fsvg_str_has(parts.before, " ") && type->package.len > 0 && methods >= UNCOMMON_SIZE &&
           type->size <= bytes.len;
}

fsvg_status fsvg_go_read_types(fsvg_go *go, fsvg_spans *pieces)
{
    fsvg_str types =
        fsvg_str_head(fsvg_elf_bytes_at(go->elf, go->types), go->types_end - go->types);
    size_t word = fsvg_elf_layout_of(go->elf)->word_size;
    go->types_end = go->types;
    for (size_t at = 0; at < types.len; at += word) {
        named_type type;
        fsvg_go_thing thing = {0};
        if (!parse_type(go->elf, types, at, &type))
            continue;
        FSVG_TRY(fsvg_go_escape(go->arena, type.package, &type.package));
        FSVG_TRY(fsvg_arena_print(go->arena, &thing.name, "%.*s.%.*s", FSVG_SPREAD(type.package),
                                  FSVG_SPREAD(type.name)));
        go->types_end = go->types + at + type.size;
        FSVG_TRY(FSVG_PUSH(go->arena, *pieces,
                           (fsvg_span){go->types + at, go->types_end, (uint32_t)go->things.len}));
        FSVG_TRY(FSVG_PUSH(go->arena, go->things, thing));
        at += (type.size - 1) / word * word;
    }
    return FSVG_OK;
}
