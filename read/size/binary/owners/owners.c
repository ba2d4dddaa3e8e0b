#include "read/size/binary/owners/owners.h"

#include "read/size/binary/owners/belongings.h"
#include "read/size/binary/owners/paths.h"

#define SEVERAL (FSVG_NONE - 1)

typedef struct finder {
    const fsvg_owner_evidence *evidence;
    fsvg_arena *arena;
    fsvg_byte_owners *owners;
    fsvg_compile_units units;
    uint32_t first_unit; /* among the owners */
} finder;

static uint32_t id_at(const fsvg_spans *spans, uint64_t address)
{
    const fsvg_span *span = fsvg_spans_find(spans, address);
    return span ? span->id : FSVG_NONE;
}

static fsvg_status claim(finder *f, fsvg_spans *spans)
{
    fsvg_spans_sort(spans);
    return fsvg_spans_fill(f->arena, &f->owners->spans, spans);
}

static fsvg_status add_units(finder *f)
{
    const fsvg_elf_symbols *symbols = f->evidence->symbols;
    size_t count = f->units.list.len;
    uint32_t main = FSVG_NONE;
    for (size_t i = 0; i < symbols->len; i++)
        if (fsvg_str_is(symbols->items[i].name, "main"))
            main = id_at(&f->units.code, symbols->items[i].address);
    f->first_unit = (uint32_t)f->owners->list.len;
    FSVG_TRY(FSVG_EXTEND(f->arena, f->owners->list, f->first_unit + count));
    fsvg_name_units(f->units.list.items, count, main, f->owners->list.items + f->first_unit);
    for (size_t i = 0; i < f->units.code.len; i++)
        f->units.code.items[i].id += f->first_unit;
    return fsvg_spans_fill(f->arena, &f->owners->spans, &f->units.code);
}

/* `defined` has the first byte of each variable. */
static fsvg_status claim_symbols(finder *f, const fsvg_spans *defined)
{
    const fsvg_elf_symbols *symbols = f->evidence->symbols;
    fsvg_spans spans = {0};
    for (size_t i = 0; i < symbols->len; i++) {
        const fsvg_elf_symbol *s = &symbols->items[i];
        uint32_t unit =
            s->is_function || s->is_thread_local ? FSVG_NONE : id_at(defined, s->address);
        if (unit != FSVG_NONE)
            FSVG_TRY(
                FSVG_PUSH(f->arena, spans,
                          (fsvg_span){s->address, s->address + s->size, f->first_unit + unit}));
    }
    return claim(f, &spans);
}

/* The symbol table lists the static symbols of each object together, so a static function tells
 * whose the static variables beside it are. Failing that, the name of their file may. */
static fsvg_status claim_statics(finder *f)
{
    const fsvg_elf_symbols *symbols = f->evidence->symbols;
    fsvg_map by_group = {0};
    fsvg_intern names = {0};
    fsvg_ids by_name = {0};
    fsvg_spans spans = {0};
    for (uint32_t i = 0, id; i < f->units.list.len; i++) {
        FSVG_TRY(fsvg_intern_add(f->arena, &names,
                                 fsvg_str_split_last(f->units.list.items[i].path, '/').after, &id));
        if (id < by_name.len)
            by_name.items[id] = FSVG_NONE;
        else
            FSVG_TRY(FSVG_PUSH(f->arena, by_name, f->first_unit + i));
    }
    for (size_t i = 0; i < symbols->len; i++) {
        const fsvg_elf_symbol *s = &symbols->items[i];
        if (!s->is_function || s->object == 0)
            continue;
        uint32_t owner = id_at(&f->units.code, s->address),
                 known = fsvg_map_get(&by_group, s->object);
        bool agrees = owner != FSVG_NONE && (known == FSVG_NONE || known == owner);
        FSVG_TRY(fsvg_map_set(f->arena, &by_group, s->object, agrees ? owner : SEVERAL));
    }
    for (size_t i = 0; i < symbols->len; i++) {
        const fsvg_elf_symbol *s = &symbols->items[i];
        if (s->is_function || s->is_thread_local || s->object == 0)
            continue;
        uint32_t owner = fsvg_map_get(&by_group, s->object);
        fsvg_str file = fsvg_elf_object_name(f->evidence->debug, s->object);
        uint32_t name = fsvg_intern_find(&names, fsvg_str_split_last(file, '/').after);
        if (owner == FSVG_NONE && name < by_name.len)
            owner = by_name.items[name];
        if (owner < SEVERAL)
            FSVG_TRY(
                FSVG_PUSH(f->arena, spans, (fsvg_span){s->address, s->address + s->size, owner}));
    }
    return claim(f, &spans);
}

/* The tables of a C++ class, such as _ZTVN3app4KilnE, are compiled with the destructor that
 * `delete` calls, _ZN3app4KilnD0Ev. */
static fsvg_status claim_class_tables(finder *f)
{
    const fsvg_elf_symbols *symbols = f->evidence->symbols;
    fsvg_intern classes = {0};
    fsvg_ids owner_of = {0};
    fsvg_spans spans = {0};
    for (size_t i = 0; i < symbols->len; i++) {
        fsvg_str name = symbols->items[i].name;
        uint32_t id;
        if (!fsvg_str_drop_suffix(&name, "D0Ev") || !fsvg_str_drop_prefix(&name, "_ZN"))
            continue;
        FSVG_TRY(fsvg_intern_add(f->arena, &classes, name, &id));
        uint32_t owner = id_at(&f->owners->spans, symbols->items[i].address);
        if (id < owner_of.len)
            owner_of.items[id] = FSVG_NONE; /* namesakes, each private to its file */
        else
            FSVG_TRY(FSVG_PUSH(f->arena, owner_of, owner));
    }
    for (size_t i = 0; i < symbols->len; i++) {
        const fsvg_elf_symbol *s = &symbols->items[i];
        fsvg_str name = fsvg_str_skip(s->name, strlen("_ZTV"));
        if (s->is_function || !fsvg_str_starts(s->name, "_ZT"))
            continue;
        if (fsvg_str_drop_prefix(&name, "N"))
            fsvg_str_drop_suffix(&name, "E");
        uint32_t id = fsvg_intern_find(&classes, name);
        if (id < owner_of.len && owner_of.items[id] != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(f->arena, spans,
                               (fsvg_span){s->address, s->address + s->size, owner_of.items[id]}));
    }
    return claim(f, &spans);
}

/* An object is the unit whose code and variables lie in it. One with several was made by link-time
 * optimisation, or shares its name with another member of its archive, and says nothing of whose
 * its bytes are. Each unit is noted with the first input that it lies in. */
static void match_inputs(finder *f, uint32_t *unit_of, uint32_t *input_of)
{
    const fsvg_linker_map *map = f->evidence->map;
    const fsvg_spans *owned = &f->owners->spans;
    for (size_t i = 0; i < map->inputs.texts.len; i++) {
        fsvg_str name = map->inputs.texts.items[i];
        unit_of[i] =
            fsvg_str_has(name, ".ltrans") || fsvg_str_has(name, ".lto.") ? SEVERAL : FSVG_NONE;
    }
    for (size_t i = 0; i < map->pieces.len; i++) {
        fsvg_span piece = map->pieces.items[i];
        size_t at = fsvg_spans_rank(owned, piece.start);
        for (at -= at > 0; at < owned->len && owned->items[at].start < piece.end; at++) {
            uint32_t owner = owned->items[at].id, *unit = &unit_of[piece.id];
            if (owned->items[at].end <= piece.start)
                continue;
            bool agrees = owner >= f->first_unit && (*unit == FSVG_NONE || *unit == owner);
            *unit = agrees ? owner : SEVERAL;
            if (input_of[owner] == FSVG_NONE)
                input_of[owner] = piece.id;
        }
    }
}

static fsvg_status claim_inputs(finder *f)
{
    const fsvg_linker_map *map = f->evidence->map;
    const fsvg_str *inputs = map->inputs.texts.items;
    uint32_t *owner_of, *input_of;
    fsvg_spans spans = {0};
    FSVG_TRY(FSVG_ALLOC(f->arena, owner_of, map->inputs.texts.len));
    FSVG_TRY(FSVG_ALLOC(f->arena, input_of, f->owners->list.len));
    for (size_t i = 0; i < f->owners->list.len; i++)
        input_of[i] = FSVG_NONE;
    match_inputs(f, owner_of, input_of);
    for (size_t i = f->first_unit; i < f->owners->list.len; i++) {
        fsvg_byte_owner *unit = &f->owners->list.items[i];
        if (unit->library.len == 0 && input_of[i] != FSVG_NONE)
            unit->library = fsvg_name_input(inputs[input_of[i]]).library;
    }
    for (size_t i = 0; i < map->inputs.texts.len; i++) {
        if (owner_of[i] == FSVG_NONE) {
            owner_of[i] = (uint32_t)f->owners->list.len;
            FSVG_TRY(FSVG_PUSH(f->arena, f->owners->list, fsvg_name_input(inputs[i])));
        }
    }
    for (size_t i = 0; i < map->pieces.len; i++) {
        fsvg_span piece = map->pieces.items[i];
        piece.id = owner_of[piece.id];
        if (piece.id != SEVERAL)
            FSVG_TRY(FSVG_PUSH(f->arena, spans, piece));
    }
    return claim(f, &spans);
}

/* The dynamic linker's entry for a pointer belongs with that pointer. */
static fsvg_status claim_relocations(finder *f, const fsvg_elf_relocations *relocations)
{
    const fsvg_elf_layout *layout = fsvg_elf_layout_of(f->evidence->code);
    uint64_t size = 3 * layout->word_size;
    fsvg_spans spans = {0};
    for (size_t i = 0; i < relocations->len; i++) {
        const fsvg_elf_relocation *entry = &relocations->items[i];
        uint64_t start = layout->sections.items[entry->section].address + size * entry->index;
        uint32_t owner = id_at(&f->owners->spans, entry->address);
        if (owner != FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(f->arena, spans, (fsvg_span){start, start + size, owner}));
    }
    return claim(f, &spans);
}

static fsvg_status claim_belongings(finder *f)
{
    const fsvg_elf *elf = f->evidence->code;
    fsvg_elf_relocations relocations = {0};
    fsvg_spans entries = {0}, constants = {0};
    FSVG_TRY(fsvg_elf_read_relocations(elf, f->arena, &relocations));
    FSVG_TRY(fsvg_find_unwind_entries(elf, &f->owners->spans, f->arena, &entries));
    FSVG_TRY(fsvg_find_constants(elf, f->evidence->symbols, &relocations, &f->owners->spans,
                                 f->arena, &constants));
    FSVG_TRY(claim(f, &entries));
    FSVG_TRY(claim(f, &constants));
    return claim_relocations(f, &relocations);
}

/* DWARF is searched only for the variables that nothing else accounts for. It has no entries for
 * the tables of C++ classes. */
static fsvg_status list_unowned(finder *f, fsvg_spans *unowned)
{
    const fsvg_elf_symbols *symbols = f->evidence->symbols;
    for (size_t i = 0; i < symbols->len; i++) {
        const fsvg_elf_symbol *s = &symbols->items[i];
        if (!s->is_function && !s->is_thread_local && s->size > 0 &&
            !fsvg_str_starts(s->name, "_ZT") && id_at(&f->owners->spans, s->address) == FSVG_NONE)
            FSVG_TRY(FSVG_PUSH(f->arena, *unowned, (fsvg_span){s->address, s->address + 1, 0}));
    }
    fsvg_spans_sort(unowned);
    return FSVG_OK;
}

static fsvg_status read_debug_information(finder *f, fsvg_dwarf *dwarf, fsvg_error *err)
{
    fsvg_spans unowned = {0}, defined = {0};
    FSVG_TRY(fsvg_dwarf_read_units(dwarf, f->arena, &f->units, err));
    FSVG_TRY(add_units(f));
    FSVG_TRY(claim_statics(f));
    FSVG_TRY(list_unowned(f, &unowned));
    FSVG_TRY(fsvg_dwarf_find_variables(dwarf, &unowned, f->arena, &defined));
    return claim_symbols(f, &defined);
}

fsvg_status fsvg_find_byte_owners(const fsvg_owner_evidence *evidence, fsvg_arena *arena,
                                  fsvg_byte_owners *owners, fsvg_error *err)
{
    finder f = {.evidence = evidence,
                .arena = arena,
                .owners = owners,
                .first_unit = (uint32_t)owners->list.len};
    if (fsvg_elf_has_dwarf(evidence->debug)) {
        fsvg_dwarf *dwarf;
        fsvg_status status = fsvg_dwarf_open(evidence->debug, &dwarf, err);
        if (status == FSVG_OK)
            status = read_debug_information(&f, dwarf, err);
        fsvg_dwarf_close(dwarf);
        FSVG_TRY(status);
    }
    if (evidence->map)
        FSVG_TRY(claim_inputs(&f));
    FSVG_TRY(claim_class_tables(&f));
    return claim_belongings(&f);
}
