#include "read/size/binary/program.h"

#include "model/quantity.h"
#include "read/size/binary/go/go.h"
#include "read/size/binary/owners/owners.h"
#include "read/symbols/locate.h"

#include <inttypes.h>

typedef struct program {
    fsvg_size_reader *reader;
    fsvg_hierarchy *tree;
    fsvg_arena arena;
    const char *name;
    fsvg_elf *code, *debug; /* one file, unless a debug file was found */
    const fsvg_elf_layout *layout;
    fsvg_str other_build; /* a debug file that was passed over */
    fsvg_spans sections;  /* sorted: those that take up addresses, by index */
    fsvg_linker_map map;
    fsvg_go go;
    fsvg_elf_symbols symbols;
} program;

static bool is_by_file(const program *p)
{
    return p->tree->module->division == FSVG_BY_FILE;
}

static fsvg_status index_sections(program *p)
{
    for (uint32_t i = 0; i < p->layout->sections.len; i++) {
        const fsvg_elf_section *s = &p->layout->sections.items[i];
        if (!s->is_thread_local || s->file_size > 0)
            FSVG_TRY(FSVG_PUSH(&p->arena, p->sections,
                               (fsvg_span){s->address, s->address + s->memory_size, i}));
    }
    fsvg_spans_sort(&p->sections);
    return FSVG_OK;
}

/* Without build ids, only their sections show whether two files are of one build. */
static bool describes(const program *p, const fsvg_elf *debug)
{
    const fsvg_elf_layout *layout = fsvg_elf_layout_of(debug);
    if (fsvg_elf_build_id(p->code).len + fsvg_elf_build_id(debug).len > 0)
        return fsvg_str_equal(fsvg_elf_build_id(p->code), fsvg_elf_build_id(debug));
    for (size_t i = 0; i < layout->sections.len; i++) {
        const fsvg_elf_section *s = &layout->sections.items[i];
        const fsvg_span *twin = fsvg_spans_find(&p->sections, s->address);
        if (s->memory_size > 0 && !s->is_thread_local &&
            (!twin || twin->end - twin->start != s->memory_size))
            return false;
    }
    return true;
}

static fsvg_status try_debug_companion(program *p, fsvg_size_companion *companion)
{
    fsvg_elf *elf;
    fsvg_status status = fsvg_elf_open(companion->path, &elf, p->reader->err);
    if (status == FSVG_OK && describes(p, elf)) {
        companion->was_used = true;
        p->debug = elf;
        return FSVG_OK;
    }
    fsvg_elf_close(elf);
    return status;
}

static fsvg_status find_debug_file(program *p)
{
    fsvg_size_reader *reader = p->reader;
    for (size_t i = 0; i < reader->companion_count && p->debug == p->code; i++)
        if (reader->companions[i].is_binary)
            FSVG_TRY(try_debug_companion(p, &reader->companions[i]));
    bool is_enough = is_by_file(p) ? fsvg_elf_has_dwarf(p->code) : !p->layout->is_stripped;
    if (p->debug != p->code || is_enough)
        return FSVG_OK;
    fsvg_locator locator = {
        .arena = &p->arena, .folder = reader->options->symbols, .err = reader->err};
    fsvg_image_files files;
    fsvg_status status =
        fsvg_locate_symbols(&locator, p->code, fsvg_input_path(reader->in), &files);
    p->debug = files.symbols;
    if (p->debug != p->code && !describes(p, p->debug)) {
        FSVG_TRY(fsvg_arena_copy(&p->arena, fsvg_str_of(fsvg_elf_path(p->debug)), &p->other_build));
        fsvg_elf_close(p->debug);
        p->debug = p->code;
    } else if (p->debug == p->code) {
        p->other_build = fsvg_str_of(files.other_build);
    }
    if (status != FSVG_OK || p->other_build.len == 0)
        return status;
    return fsvg_bundle_note(reader->bundle, "%s is not used, since it is of another build than %s",
                            p->other_build.ptr, p->name);
}

static fsvg_status try_map(program *p, const char *path, bool *is_map)
{
    enum {
        FIRST_LINES = 4096
    };
    fsvg_input *in;
    FSVG_TRY(fsvg_input_open(path, &in, p->reader->err));
    *is_map = fsvg_is_linker_map(fsvg_input_peek(in, FIRST_LINES));
    fsvg_status status =
        *is_map ? fsvg_read_linker_map(in, p->code, &p->arena, &p->map, p->reader->err) : FSVG_OK;
    fsvg_input_close(in);
    if (!p->map.fits)
        p->map = (fsvg_linker_map){0};
    return status;
}

/* One that is given, or else app.elf.map or app.map beside app.elf. */
static fsvg_status find_map(program *p)
{
    fsvg_size_reader *reader = p->reader;
    bool is_map;
    for (size_t i = 0; i < reader->companion_count && !p->map.fits; i++) {
        if (!reader->companions[i].is_binary)
            FSVG_TRY(try_map(p, reader->companions[i].path, &is_map));
        reader->companions[i].was_used |= p->map.fits;
    }
    fsvg_str own = fsvg_str_of(fsvg_input_path(reader->in)), path;
    fsvg_split parts = fsvg_str_split_last(own, '.');
    fsvg_str stems[] = {own, fsvg_str_has(parts.after, "/") ? FSVG_STR("") : parts.before};
    bool is_wanted = is_by_file(p) || p->tree->module->has[FSVG_SIZE_FLASH];
    for (size_t i = 0; is_wanted && i < FSVG_COUNT(stems) && !p->map.fits; i++) {
        FSVG_TRY(fsvg_arena_print(&p->arena, &path, "%.*s.map", FSVG_SPREAD(stems[i])));
        if (stems[i].len == 0 || !fsvg_is_regular_file(path.ptr))
            continue;
        FSVG_TRY(try_map(p, path.ptr, &is_map));
        if (is_map && !p->map.fits)
            FSVG_TRY(fsvg_bundle_note(reader->bundle,
                                      "%s is not used, since it is of another build than %s",
                                      path.ptr, p->name));
    }
    return FSVG_OK;
}

static uint32_t section_at(const program *p, uint64_t address)
{
    const fsvg_span *span = fsvg_spans_find(&p->sections, address);
    return span ? span->id : FSVG_NONE;
}

/* A debug file may number its sections differently. */
static fsvg_status adopt_symbols(program *p, const fsvg_elf_symbols *symbols)
{
    const fsvg_elf_layout *layout = fsvg_elf_layout_of(p->debug);
    for (size_t i = 0; i < symbols->len; i++) {
        fsvg_elf_symbol symbol = symbols->items[i];
        if (symbol.section >= layout->sections.len ||
            layout->sections.items[symbol.section].memory_size == 0)
            continue;
        symbol.section = symbol.is_thread_local ? symbol.section : section_at(p, symbol.address);
        FSVG_TRY(FSVG_PUSH(&p->arena, p->symbols, symbol));
    }
    return FSVG_OK;
}

static fsvg_status read_go(program *p)
{
    p->go = (fsvg_go){.arena = &p->arena, .elf = p->code};
    FSVG_TRY(fsvg_go_read(&p->go, &p->symbols, p->reader->err));
    if (!p->go.has_table)
        return FSVG_OK;
    p->symbols = (fsvg_elf_symbols){0};
    for (size_t i = 0; i < p->go.pieces.len; i++) {
        fsvg_span piece = p->go.pieces.items[i];
        fsvg_elf_symbol symbol = {.name = p->go.things.items[piece.id].name,
                                  .address = piece.start,
                                  .size = piece.end - piece.start,
                                  .section = section_at(p, piece.start)};
        /* By file, each string goes to the code that uses it. */
        if (!is_by_file(p) || !fsvg_str_is(symbol.name, FSVG_GO_STRINGS))
            FSVG_TRY(FSVG_PUSH(&p->arena, p->symbols, symbol));
    }
    return FSVG_OK;
}

static fsvg_status read_symbols(program *p, bool is_go)
{
    const fsvg_elf_symbols *symbols;
    fsvg_elf *named = fsvg_elf_layout_of(p->debug)->is_stripped ? p->code : p->debug;
    FSVG_TRY(fsvg_elf_read_symbols(named, &symbols, p->reader->err));
    if (named == p->code)
        p->symbols = *symbols;
    else
        FSVG_TRY(adopt_symbols(p, symbols));
    if (is_go)
        FSVG_TRY(read_go(p));
    if (!fsvg_elf_layout_of(named)->is_stripped || p->go.has_table || p->layout->is_object ||
        p->map.fits)
        return FSVG_OK;
    p->tree->module->is_stripped = true;
    return fsvg_bundle_note(
        p->reader->bundle,
        "%s is stripped, so only its %s are shown; for every symbol, give its "
        "debug file with --symbols, or weigh it before `strip` runs",
        p->name, p->layout->sections.len > 1 ? "sections and exported symbols" : "segments");
}

static fsvg_status explain_unowned(program *p, const fsvg_spans *owned)
{
    enum {
        START_UP_CODE = 4096 /* which never has debug information */
    };
    int64_t code = 0, unowned = 0;
    for (size_t i = 0, at = 0; i < p->sections.len; i++) {
        fsvg_span section = p->sections.items[i];
        const fsvg_elf_section *facts = &p->layout->sections.items[section.id];
        if (!facts->is_code || facts->file_size == 0 || fsvg_str_has(facts->name, "plt"))
            continue;
        code += (int64_t)(section.end - section.start);
        unowned += (int64_t)(section.end - section.start);
        for (; at < owned->len && owned->items[at].start < section.end; at++)
            if (owned->items[at].start >= section.start)
                unowned -=
                    (int64_t)(FSVG_MIN(owned->items[at].end, section.end) - owned->items[at].start);
    }
    if (unowned <= START_UP_CODE || unowned <= code / 10)
        return FSVG_OK;
    return fsvg_bundle_note(
        p->reader->bundle, "%s%% of the code of %s has no owner; compile it with -g%s",
        fsvg_percent_text(unowned, code, 1).text, p->name,
        p->map.fits ? "" : ", or link with -Wl,-Map=FILE and give that map too");
}

static fsvg_status find_owners(program *p, fsvg_str member, fsvg_byte_owners *owners)
{
    if (p->layout->is_object) {
        fsvg_str own = fsvg_str_split_last(p->tree->module->name, '/').after;
        return FSVG_PUSH(&p->arena, owners->list,
                         (fsvg_byte_owner){.path = member.len > 0 ? member : own, .is_file = true});
    }
    if (p->go.has_table)
        FSVG_TRY(fsvg_go_find_owners(&p->go, owners));
    else if (!p->map.fits && !fsvg_elf_has_dwarf(p->debug))
        return fsvg_fail(
            p->reader->err, FSVG_ERR_USAGE,
            "--by file: %s has no debug information; compile it with -g, give its debug "
            "file with --symbols, or link with -Wl,-Map=FILE and give that map too",
            p->name);
    fsvg_owner_evidence evidence = {p->code, p->debug, &p->symbols, p->map.fits ? &p->map : NULL};
    FSVG_TRY(fsvg_find_byte_owners(&evidence, &p->arena, owners, p->reader->err));
    return explain_unowned(p, &owners->spans);
}

static fsvg_status place_firmware(program *p, fsvg_firmware *firmware)
{
    if (p->layout->sections.len <= 1)
        return fsvg_fail(p->reader->err, FSVG_ERR_USAGE,
                         "--metric: %s has no section headers, which flash and RAM are found from",
                         p->name);
    FSVG_TRY(fsvg_place_firmware(p->code, &p->map.regions, &p->arena, firmware));
    if (!firmware->after_doubtful_gap)
        return FSVG_OK;
    return fsvg_bundle_note(
        p->reader->bundle,
        "The %" PRIu64 " unused bytes before %.*s are not counted, though the linker "
        "counts them if no region of memory starts there; give its map to settle that",
        firmware->doubtful_gap, FSVG_EXCERPT(firmware->after_doubtful_gap->name));
}

static fsvg_status weigh(program *p, fsvg_str member)
{
    fsvg_firmware firmware;
    fsvg_byte_owners owners = {0};
    bool is_linked = !p->layout->is_object, is_go = is_linked && fsvg_is_built_by_go(p->code);
    fsvg_object_plan plan = {.reader = p->reader,
                             .tree = p->tree,
                             .elf = p->code,
                             .member = member,
                             .symbols = &p->symbols,
                             .is_go = is_go};
    FSVG_TRY(index_sections(p));
    if (is_linked && member.len == 0) {
        FSVG_TRY(find_debug_file(p));
        FSVG_TRY(find_map(p));
    }
    FSVG_TRY(read_symbols(p, is_go));
    if (is_by_file(p)) {
        FSVG_TRY(find_owners(p, member, &owners));
        plan.owners = &owners;
    }
    if (p->tree->module->has[FSVG_SIZE_FLASH]) {
        FSVG_TRY(place_firmware(p, &firmware));
        plan.firmware = &firmware;
    }
    FSVG_TRY(fsvg_divide_object(&plan, &p->arena));
    return is_go && !is_by_file(p)
               ? fsvg_go_join_modules(&p->go, p->reader->bundle, p->tree->module)
               : FSVG_OK;
}

fsvg_status fsvg_weigh_program(fsvg_size_reader *reader, fsvg_hierarchy *tree, fsvg_elf *elf,
                               fsvg_str member)
{
    program p = {.reader = reader,
                 .tree = tree,
                 .name = fsvg_elf_path(elf),
                 .code = elf,
                 .debug = elf,
                 .layout = fsvg_elf_layout_of(elf)};
    fsvg_status status = weigh(&p, member);
    if (p.debug != p.code)
        fsvg_elf_close(p.debug);
    fsvg_arena_free(&p.arena);
    return status;
}
