/* Everything is stepped over by its declared length, so no function's code is ever decoded. */
#include "read/size/binary/wasm.h"

#include "read/size/binary/symbols.h"
#include "read/size/binary/wasm_names.h"
#include "read/size/formats.h"

#include <inttypes.h>

#define MAGIC FSVG_STR("\0asm")
#define SECTION_HEADER FSVG_STR("[section header]")

enum {
    HEADER_SIZE = 8,
    LAYER_OFFSET = 6, /* 0 in a core module, 1 in a component */
    NESTED_MODULE = 1,
    NESTED_COMPONENT = 4,
};

/* A stretch of the file. A function's source is known only once symbols have been placed. */
typedef struct piece {
    size_t length;
    uint32_t source, symbol;
} piece;

/* A module or component that has been entered. */
typedef struct level {
    fsvg_str rest;
    uint32_t source;
    bool is_component;
    size_t modules, components; /* nested in it so far */
} level;

typedef struct divider {
    fsvg_wasm_file *file;
    fsvg_hierarchy *tree;
    fsvg_error *err;
    fsvg_arena arena;
    const char *done; /* where the pieces end */
    FSVG_VEC(piece) pieces;
    fsvg_sized_symbols symbols;
    FSVG_VEC(level) levels;
    fsvg_wasm_names names; /* of the latest core module */
    bool awaits_code;      /* it has declared functions */
    bool has_functions, has_names, has_unknown_imports;
} divider;

static fsvg_status expected(const divider *d, const char *at, const char *what, fsvg_str name)
{
    return fsvg_fail(d->err, FSVG_ERR_SYNTAX,
                     "%s: at byte %td: expected %s%.*s; the file is cut off or damaged",
                     d->file->name, at - d->file->bytes.ptr, what, FSVG_EXCERPT(name));
}

static fsvg_status add_piece(divider *d, uint32_t source, uint32_t symbol, const char *end)
{
    piece added = {(size_t)(end - d->done), source, symbol};
    d->done = end;
    return FSVG_PUSH(&d->arena, d->pieces, added);
}

/* Gives everything up to `end` to a leaf. */
static fsvg_status claim(divider *d, uint32_t parent, fsvg_str name, const char *end)
{
    if (end == d->done)
        return FSVG_OK;
    FSVG_TRY(fsvg_hierarchy_leaf(d->tree, name, &parent));
    return add_piece(d, parent, FSVG_NONE, end);
}

static fsvg_status claim_function(divider *d, uint32_t section, uint64_t index, const char *end)
{
    uint32_t id = fsvg_map_get(&d->names.functions, index);
    fsvg_str name;
    if (id == FSVG_NONE) {
        FSVG_TRY(fsvg_arena_print(&d->arena, &name, "[function %" PRIu64 "]", index));
        return claim(d, section, name, end);
    }
    FSVG_TRY(add_piece(d, FSVG_NONE, (uint32_t)d->symbols.len, end));
    return FSVG_PUSH(&d->arena, d->symbols,
                     (fsvg_sized_symbol){.name = d->names.texts.items[id], .source = section});
}

static fsvg_status divide_code(divider *d, uint32_t section, fsvg_str body)
{
    uint64_t count;
    if (!fsvg_take_varint(&body, &count))
        return expected(d, body.ptr, "a count of functions", FSVG_STR(""));
    FSVG_TRY(claim(d, section, SECTION_HEADER, body.ptr));
    for (uint64_t i = 0; i < count; i++) {
        fsvg_str code;
        if (!fsvg_wasm_take_sized(&body, &code))
            return expected(d, d->done, "a function that ends within its section", FSVG_STR(""));
        FSVG_TRY(claim_function(d, section, d->names.imported_functions + i, body.ptr));
    }
    d->awaits_code = false;
    d->has_functions |= count > 0;
    return FSVG_OK;
}

static fsvg_status divide_data(divider *d, uint32_t section, fsvg_str body)
{
    uint64_t count;
    if (!fsvg_take_varint(&body, &count))
        return expected(d, body.ptr, "a count of data segments", FSVG_STR(""));
    FSVG_TRY(claim(d, section, SECTION_HEADER, body.ptr));
    for (uint64_t i = 0; i < count && fsvg_wasm_take_segment(&body); i++) {
        uint32_t id = fsvg_map_get(&d->names.segments, i);
        fsvg_str name;
        if (id == FSVG_NONE)
            FSVG_TRY(fsvg_arena_print(&d->arena, &name, "[segment %" PRIu64 "]", i));
        else
            name = d->names.texts.items[id];
        FSVG_TRY(claim(d, section, name, body.ptr));
    }
    return FSVG_OK;
}

static fsvg_status enter(divider *d, uint32_t source, fsvg_str bytes)
{
    if (bytes.len < HEADER_SIZE || !fsvg_str_equal(fsvg_str_head(bytes, MAGIC.len), MAGIC))
        return expected(d, bytes.ptr, "a WebAssembly header", FSVG_STR(""));
    level entered = {.rest = fsvg_str_skip(bytes, HEADER_SIZE),
                     .source = source,
                     .is_component = bytes.ptr[LAYER_OFFSET] != 0};
    if (!entered.is_component) {
        FSVG_TRY(fsvg_wasm_read_names(entered.rest, &d->arena, &d->names));
        d->has_names |= d->names.has_function_names;
        d->has_unknown_imports |= d->names.has_unknown_imports;
    }
    FSVG_TRY(claim(d, source, FSVG_STR("[header]"), entered.rest.ptr));
    return FSVG_PUSH(&d->arena, d->levels, entered);
}

static fsvg_status name_section(divider *d, level *in, uint8_t id, fsvg_str *name)
{
    static const char *const core[] = {"custom", "type",   "import",     "function", "table",
                                       "memory", "global", "export",     "start",    "element",
                                       "code",   "data",   "data count", "tag"};
    static const char *const component[] = {
        "custom", "core module", "core instance", "core type", "component", "instance", "alias",
        "type",   "canon",       "start",         "import",    "export",    "value"};
    if (id >= (in->is_component ? FSVG_COUNT(component) : FSVG_COUNT(core)))
        return fsvg_arena_print(&d->arena, name, "[section %u]", id);
    *name = fsvg_str_of(in->is_component ? component[id] : core[id]);
    if (!in->is_component || (id != NESTED_MODULE && id != NESTED_COMPONENT))
        return FSVG_OK;
    return fsvg_arena_print(&d->arena, name, "%s %zu", name->ptr,
                            id == NESTED_MODULE ? in->modules++ : in->components++);
}

static fsvg_status divide_section(divider *d, level *in, uint8_t id)
{
    fsvg_str name, body, title;
    FSVG_TRY(name_section(d, in, id, &name));
    if (!fsvg_wasm_take_sized(&in->rest, &body))
        return expected(d, d->done, "all the declared bytes of the section ", name);
    uint32_t section = in->source;
    if (in->is_component && (id == NESTED_MODULE || id == NESTED_COMPONENT)) {
        FSVG_TRY(fsvg_hierarchy_descend(d->tree, name, &section));
        return enter(d, section, body);
    }
    if (!in->is_component && (id == FSVG_WASM_CODE || id == FSVG_WASM_DATA)) {
        FSVG_TRY(fsvg_hierarchy_descend(d->tree, name, &section));
        FSVG_TRY(id == FSVG_WASM_CODE ? divide_code(d, section, body)
                                      : divide_data(d, section, body));
        return claim(d, section, FSVG_STR(FSVG_UNNAMED), in->rest.ptr);
    }
    uint64_t count = 0;
    if (!in->is_component && id == FSVG_WASM_FUNCTION)
        d->awaits_code = fsvg_take_varint(&body, &count) && count > 0;
    if (id == FSVG_WASM_CUSTOM && fsvg_wasm_take_sized(&body, &title) && title.len > 0)
        name = title;
    return claim(d, section, name, in->rest.ptr);
}

static fsvg_status advise(divider *d)
{
    fsvg_wasm_file *file = d->file;
    file->advice = fsvg_str_of(fsvg_symbols_caveat(d->symbols, file->options));
    if (d->has_unknown_imports)
        return fsvg_arena_print(d->tree->arena, &file->advice,
                                "%s has a kind of import that flamesvg does not know, so its "
                                "functions go without their names",
                                file->name);
    if (d->has_functions && !d->has_names)
        return fsvg_arena_print(
            d->tree->arena, &file->advice,
            "%s has no name section, so only exported functions have names; for the rest, link it "
            "without stripping, and give wasm-opt or emcc -g",
            file->name);
    return FSVG_OK;
}

static fsvg_status divide(divider *d)
{
    FSVG_TRY(enter(d, FSVG_NONE, d->file->bytes));
    while (d->levels.len > 0) {
        level *in = &d->levels.items[d->levels.len - 1];
        uint8_t id;
        if (fsvg_wasm_take_byte(&in->rest, &id))
            FSVG_TRY(divide_section(d, in, id));
        else if (d->awaits_code)
            return expected(d, d->done, "the code of the declared functions", FSVG_STR(""));
        else
            d->levels.len--;
    }
    FSVG_TRY(fsvg_place_symbols(d->tree, d->symbols, d->file->options, d->file->packages));
    for (size_t i = 0; i < d->pieces.len; i++) {
        piece p = d->pieces.items[i];
        uint32_t source = p.symbol < d->symbols.len ? d->symbols.items[p.symbol].source : p.source;
        FSVG_TRY(fsvg_module_add_run(d->tree->arena, d->tree->module, source, p.length));
    }
    FSVG_TRY(advise(d));
    return fsvg_hierarchy_finish(d->tree, FSVG_STR(FSVG_UNNAMED));
}

fsvg_status fsvg_divide_wasm(fsvg_wasm_file *file, fsvg_hierarchy *tree, fsvg_error *err)
{
    divider d = {.file = file, .tree = tree, .err = err, .done = file->bytes.ptr};
    fsvg_status status = divide(&d);
    fsvg_arena_free(&d.arena);
    return status;
}

static fsvg_status read_wasm(fsvg_size_reader *reader)
{
    fsvg_bundle *bundle = reader->bundle;
    fsvg_wasm_file file = {.name = fsvg_input_name(reader->in),
                           .options = reader->options,
                           .packages = &bundle->package_names};
    fsvg_hierarchy tree;
    FSVG_TRY(fsvg_input_rest(reader->in, &file.bytes, reader->err));
    FSVG_TRY(fsvg_hierarchy_begin(reader, &tree));
    FSVG_TRY(fsvg_divide_wasm(&file, &tree, reader->err));
    tree.module->kind = FSVG_MODULE_WASM;
    tree.module->division = FSVG_BY_SYMBOL;
    FSVG_TRY(fsvg_arena_copy(&bundle->arena, file.bytes, &tree.module->bytes));
    return file.advice.len > 0 ? fsvg_bundle_note(bundle, "%s", file.advice.ptr) : FSVG_OK;
}

static bool sniff_wasm(const char *path, fsvg_str head)
{
    return fsvg_str_equal(fsvg_str_head(head, MAGIC.len), MAGIC) ||
           fsvg_module_kind_of(fsvg_str_of(path)) == FSVG_MODULE_WASM;
}

const fsvg_size_format fsvg_size_format_wasm = {
    .name = "wasm",
    .summary = "a WebAssembly module or component",
    .sniff = sniff_wasm,
    .read = read_wasm,
};
