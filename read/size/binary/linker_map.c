#include "read/size/binary/linker_map.h"

typedef struct parser {
    fsvg_input *in;
    fsvg_arena *arena;
    fsvg_linker_map *map;
    fsvg_error *err;
    fsvg_intern names;                           /* of the program's loaded sections */
    FSVG_VEC(const fsvg_elf_section *) sections; /* by name; NULL once the map has listed it */
    size_t listed;
    bool differs, has_met_regions, has_passed_regions;
    fsvg_span open;         /* the output section at hand; empty unless its pieces count */
    bool follows_constants; /* the line before gave a piece of them */
    fsvg_buffer wrapped;    /* a name too long for its column, whose numbers are on the next line */
} parser;

static bool is_llvm_header(fsvg_str line)
{
    line = fsvg_str_trim(line);
    return fsvg_str_starts(line, "VMA ") && fsvg_str_has(line, " Align Out ");
}

bool fsvg_is_linker_map(fsvg_str head)
{
    static const char *const headings[] = {"Archive member included",
                                           "Discarded input sections",
                                           "There are no discarded input",
                                           "Memory Configuration",
                                           "Memory map",
                                           "Merging program properties",
                                           "As-needed library included",
                                           "Allocating common symbols",
                                           "Linker script and memory map"};
    fsvg_str first = fsvg_str_until(fsvg_str_trim_start(head), "\r\n");
    for (size_t i = 0; i < FSVG_COUNT(headings); i++)
        if (fsvg_str_starts(first, headings[i]))
            return true;
    return is_llvm_header(first);
}

static fsvg_status list_sections(parser *p, const fsvg_elf *program)
{
    const fsvg_elf_layout *layout = fsvg_elf_layout_of(program);
    for (size_t i = 0; i < layout->sections.len; i++) {
        const fsvg_elf_section *section = &layout->sections.items[i];
        uint32_t id;
        if (section->memory_size == 0)
            continue;
        FSVG_TRY(fsvg_intern_add(p->arena, &p->names, section->name, &id));
        if (id == p->sections.len)
            FSVG_TRY(FSVG_PUSH(p->arena, p->sections, section));
    }
    return FSVG_OK;
}

static void open_output(parser *p, fsvg_str name, uint64_t address, uint64_t size)
{
    uint32_t id = size > 0 ? fsvg_intern_find(&p->names, name) : FSVG_NONE;
    const fsvg_elf_section *section = id < p->sections.len ? p->sections.items[id] : NULL;
    p->open = (fsvg_span){0};
    if (!section)
        return;
    p->sections.items[id] = NULL;
    p->listed++;
    p->differs |= section->address != address || section->memory_size != size;
    /* Zeroed thread-local data takes no room, so its addresses are the next section's. */
    if (!section->is_thread_local || section->file_size > 0)
        p->open = (fsvg_span){address, address + size, 0};
}

/* GNU's ld lists what it makes itself under the first object. */
static bool is_made_by_linker(fsvg_str section, fsvg_str input)
{
    static const char *const prefixes[] = {".interp",      ".note",         ".hash",  ".gnu.hash",
                                           ".gnu.version", ".dyn",          ".rela.", ".rel.",
                                           ".relr.",       ".plt",          ".iplt",  ".got",
                                           ".igot",        ".eh_frame_hdr", "*"};
    for (size_t i = 0; i < FSVG_COUNT(prefixes); i++)
        if (fsvg_str_starts(section, prefixes[i]))
            return true;
    return input.len == 0 || fsvg_str_is(input, "<internal>") || fsvg_str_is(input, "linker stubs");
}

static fsvg_status add_piece(parser *p, fsvg_str section, fsvg_str input, uint64_t address,
                             uint64_t size)
{
    fsvg_spans *pieces = &p->map->pieces;
    if (address < p->open.start || address >= p->open.end)
        return FSVG_OK;
    /* A section whose strings were all merged away keeps its old size, over what comes next. */
    fsvg_span *last = pieces->len > 0 ? &pieces->items[pieces->len - 1] : NULL;
    if (last && last->start <= address)
        last->end = FSVG_MIN(last->end, address);
    if (size == 0 || is_made_by_linker(section, input))
        return FSVG_OK;
    fsvg_span piece = {address, address + FSVG_MIN(size, p->open.end - address), 0};
    FSVG_TRY(fsvg_intern_add(p->arena, &p->map->inputs, input, &piece.id));
    p->follows_constants = fsvg_str_starts(section, ".rodata");
    return FSVG_PUSH(p->arena, *pieces, piece);
}

static bool take_hex(fsvg_str *rest, bool has_prefix, uint64_t *value)
{
    fsvg_str word, after = *rest;
    if (!fsvg_str_next_word(&after, &word) || fsvg_str_starts(word, "0x") != has_prefix ||
        !fsvg_parse_hex(word, value))
        return false;
    *rest = after;
    return true;
}

/* An output section starts its line, and an input section is indented by one. Regions look like
 * output sections, but come before the row `*default*`. */
static fsvg_status read_gnu_row(parser *p, fsvg_str indented_name, fsvg_str rest)
{
    fsvg_str name = fsvg_str_trim(indented_name);
    uint64_t address, size;
    if (!take_hex(&rest, true, &address) || !take_hex(&rest, true, &size))
        return FSVG_OK;
    if (name.len < indented_name.len)
        return add_piece(p, name, fsvg_str_trim(rest), address, size);
    if (fsvg_str_is(name, "*default*"))
        p->has_passed_regions = true;
    else if (p->has_met_regions && !p->has_passed_regions)
        return FSVG_PUSH(p->arena, p->map->regions, (fsvg_span){address, address + size, 0});
    open_output(p, name, address, size);
    return FSVG_OK;
}

static fsvg_status read_gnu_line(parser *p, fsvg_str line)
{
    bool follows_constants = p->follows_constants;
    fsvg_str wrapped = fsvg_buffer_text(&p->wrapped), rest = line, name;
    uint64_t earlier_size;
    p->follows_constants = false;
    p->wrapped.len = 0;
    p->has_met_regions |= fsvg_str_is(line, "Memory Configuration");
    /* Since binutils 2.41, the first section of strings takes in all the others. */
    if (follows_constants && fsvg_str_ends(line, "(size before relaxing)") &&
        take_hex(&rest, true, &earlier_size)) {
        const fsvg_span *last = &p->map->pieces.items[p->map->pieces.len - 1];
        p->map->pieces.len -= earlier_size < last->end - last->start;
        return FSVG_OK;
    }
    if (fsvg_str_starts(line, "  "))
        return wrapped.len > 0 ? read_gnu_row(p, wrapped, line) : FSVG_OK;
    if (!fsvg_str_next_word(&rest, &name))
        return FSVG_OK;
    name = fsvg_str_head(line, (size_t)(name.ptr - line.ptr) + name.len);
    return rest.len == 0 ? fsvg_buffer_append(p->arena, &p->wrapped, name)
                         : read_gnu_row(p, name, rest);
}

/* Four numbers, and a name whose indent says what it is: an output section, `INPUT:(SECTION)` or a
 * symbol. */
static fsvg_status read_llvm_line(parser *p, fsvg_str line)
{
    enum {
        INPUT_INDENT = 9
    };
    uint64_t address, load_address, size, alignment;
    fsvg_str rest = line;
    if (line.len == 0)
        return FSVG_OK;
    if (!take_hex(&rest, false, &address) || !take_hex(&rest, false, &load_address) ||
        !take_hex(&rest, false, &size) || !take_hex(&rest, false, &alignment))
        return fsvg_fail_at(p->err, p->in, FSVG_ERR_SYNTAX,
                            "expected two addresses, a size and an alignment, found \"%.*s\"",
                            FSVG_EXCERPT(line));
    fsvg_str name = fsvg_str_trim_start(rest);
    size_t indent = 0, colon = fsvg_str_find_last(name, ":(");
    for (size_t at = line.len - name.len; at > 0 && line.ptr[at - 1] == ' '; at--)
        indent++;
    if (indent == 1)
        open_output(p, name, address, size);
    if (indent != INPUT_INDENT || colon == FSVG_NOT_FOUND)
        return FSVG_OK;
    return add_piece(p, fsvg_str_skip(name, colon + 2), fsvg_str_head(name, colon), address, size);
}

fsvg_status fsvg_read_linker_map(fsvg_input *in, const fsvg_elf *program, fsvg_arena *arena,
                                 fsvg_linker_map *map, fsvg_error *err)
{
    parser p = {.in = in, .arena = arena, .map = map, .err = err};
    bool is_llvms = false;
    *map = (fsvg_linker_map){0};
    FSVG_TRY(list_sections(&p, program));
    for (fsvg_str line;
         fsvg_input_next_line(in, &line) && !fsvg_str_is(line, "Cross Reference Table");) {
        line = fsvg_str_trim_end(line);
        if (is_llvm_header(line))
            is_llvms = true;
        else
            FSVG_TRY(is_llvms ? read_llvm_line(&p, line) : read_gnu_line(&p, line));
    }
    FSVG_TRY(fsvg_input_finish(in, err));
    fsvg_spans_sort(&map->pieces);
    fsvg_spans_sort(&map->regions);
    map->fits = p.listed > 0 && !p.differs;
    for (size_t i = 0; map->fits && i < p.sections.len; i++)
        if (p.sections.items[i] &&
            (p.sections.items[i]->is_code || p.sections.items[i]->is_writable))
            return fsvg_fail_at(
                err, in, FSVG_ERR_SYNTAX,
                "the map ends without section %.*s of %s; it is cut off, or of another build",
                FSVG_EXCERPT(p.sections.items[i]->name), fsvg_elf_path(program));
    return FSVG_OK;
}
