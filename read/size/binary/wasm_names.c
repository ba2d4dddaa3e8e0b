#include "read/size/binary/wasm_names.h"

enum {
    KIND_FUNCTION,
    KIND_TABLE,
    KIND_MEMORY,
    KIND_GLOBAL,
    KIND_TAG,
};

enum {
    FUNCTION_NAMES = 1,
    SEGMENT_NAMES = 9,
};

bool fsvg_wasm_take_byte(fsvg_str *rest, uint8_t *byte)
{
    if (rest->len == 0)
        return false;
    *byte = (uint8_t)rest->ptr[0];
    *rest = fsvg_str_skip(*rest, 1);
    return true;
}

bool fsvg_wasm_take_sized(fsvg_str *rest, fsvg_str *bytes)
{
    uint64_t length;
    if (!fsvg_take_varint(rest, &length) || length > rest->len)
        return false;
    *bytes = fsvg_str_head(*rest, length);
    *rest = fsvg_str_skip(*rest, length);
    return true;
}

static bool skip_number(fsvg_str *rest)
{
    uint64_t ignored;
    return fsvg_take_varint(rest, &ignored);
}

static bool skip_constant_expression(fsvg_str *rest)
{
    for (uint8_t opcode; fsvg_wasm_take_byte(rest, &opcode);) {
        bool has_operand =
            opcode == 0x41 || opcode == 0x42 || opcode == 0x23; /* const, global.get */
        bool is_arithmetic =
            (opcode >= 0x6a && opcode <= 0x6c) || (opcode >= 0x7c && opcode <= 0x7e);
        if (has_operand ? !skip_number(rest) : !is_arithmetic)
            return opcode == 0x0b; /* end */
    }
    return false;
}

bool fsvg_wasm_take_segment(fsvg_str *rest)
{
    enum {
        ACTIVE,
        PASSIVE,
        ACTIVE_IN_MEMORY
    };
    uint64_t mode;
    fsvg_str contents;
    return fsvg_take_varint(rest, &mode) && mode <= ACTIVE_IN_MEMORY &&
           (mode != ACTIVE_IN_MEMORY || skip_number(rest)) &&
           (mode == PASSIVE || skip_constant_expression(rest)) &&
           fsvg_wasm_take_sized(rest, &contents);
}

static bool skip_type(fsvg_str *rest)
{
    uint8_t type;
    /* (ref null T) and (ref T) go on to name T. */
    return fsvg_wasm_take_byte(rest, &type) &&
           ((type != 0x63 && type != 0x64) || skip_number(rest));
}

static bool skip_limits(fsvg_str *rest)
{
    enum {
        HAS_MAXIMUM = 1,
        HAS_PAGE_SIZE = 8,
        KNOWN_FLAGS = 15
    };
    uint8_t flags;
    return fsvg_wasm_take_byte(rest, &flags) && flags <= KNOWN_FLAGS && skip_number(rest) &&
           (!(flags & HAS_MAXIMUM) || skip_number(rest)) &&
           (!(flags & HAS_PAGE_SIZE) || skip_number(rest));
}

static bool skip_import_type(fsvg_str *rest, uint8_t kind)
{
    switch (kind) {
    case KIND_FUNCTION:
        return skip_number(rest);
    case KIND_TABLE:
        return skip_type(rest) && skip_limits(rest);
    case KIND_MEMORY:
        return skip_limits(rest);
    case KIND_GLOBAL:
    case KIND_TAG:
        return skip_type(rest) && skip_number(rest);
    default:
        return false;
    }
}

static bool count_imports(fsvg_str rest, uint64_t *functions)
{
    if (!skip_number(&rest))
        return false;
    while (rest.len > 0) {
        fsvg_str module, field;
        uint8_t kind;
        if (!fsvg_wasm_take_sized(&rest, &module) || !fsvg_wasm_take_sized(&rest, &field) ||
            !fsvg_wasm_take_byte(&rest, &kind) || !skip_import_type(&rest, kind))
            return false;
        *functions += kind == KIND_FUNCTION;
    }
    return true;
}

static fsvg_status remember(fsvg_arena *arena, fsvg_wasm_names *names, fsvg_map *map,
                            uint64_t index, fsvg_str name)
{
    uint32_t id = (uint32_t)names->texts.len;
    if (name.len == 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_map_claim(arena, map, index, &id));
    return FSVG_PUSH(arena, names->texts, name);
}

static fsvg_status read_name_section(fsvg_str rest, fsvg_arena *arena, fsvg_wasm_names *names)
{
    uint8_t kind;
    for (fsvg_str list; fsvg_wasm_take_byte(&rest, &kind) && fsvg_wasm_take_sized(&rest, &list);) {
        if ((kind != FUNCTION_NAMES && kind != SEGMENT_NAMES) || !skip_number(&list))
            continue;
        fsvg_map *map = kind == FUNCTION_NAMES ? &names->functions : &names->segments;
        uint64_t index;
        for (fsvg_str name; fsvg_take_varint(&list, &index) && fsvg_wasm_take_sized(&list, &name);)
            FSVG_TRY(remember(arena, names, map, index, name));
    }
    names->has_function_names = names->functions.count > 0;
    return FSVG_OK;
}

static fsvg_status read_exports(fsvg_str rest, fsvg_arena *arena, fsvg_wasm_names *names)
{
    fsvg_str name;
    uint8_t kind;
    uint64_t index;
    skip_number(&rest);
    while (fsvg_wasm_take_sized(&rest, &name) && fsvg_wasm_take_byte(&rest, &kind) &&
           fsvg_take_varint(&rest, &index))
        if (kind == KIND_FUNCTION)
            FSVG_TRY(remember(arena, names, &names->functions, index, name));
    return FSVG_OK;
}

fsvg_status fsvg_wasm_read_names(fsvg_str sections, fsvg_arena *arena, fsvg_wasm_names *names)
{
    fsvg_str exports = FSVG_STR(""), body, title;
    *names = (fsvg_wasm_names){0};
    for (uint8_t id;
         fsvg_wasm_take_byte(&sections, &id) && fsvg_wasm_take_sized(&sections, &body);) {
        if (id == FSVG_WASM_IMPORT)
            names->has_unknown_imports |= !count_imports(body, &names->imported_functions);
        else if (id == FSVG_WASM_EXPORT)
            exports = body;
        else if (id == FSVG_WASM_CUSTOM && fsvg_wasm_take_sized(&body, &title) &&
                 fsvg_str_is(title, "name"))
            FSVG_TRY(read_name_section(body, arena, names));
    }
    FSVG_TRY(read_exports(exports, arena, names));
    if (names->has_unknown_imports)
        names->functions = (fsvg_map){0};
    return FSVG_OK;
}
