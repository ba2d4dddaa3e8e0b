/* From an address to its function, inlined calls and lines. Three indexes are made as they are
 * first needed, each in one walk: the file's units, a unit's functions and a function's calls. */
#include "read/symbols/dwarf/libdw.h"

#ifdef FSVG_HAVE_ELF

typedef struct fsvg_dwarf_function {
    Dwarf_Die die;
    uint32_t scope; /* its own, or FSVG_NONE until it is indexed */
} function;

/* A function or an inlined call. The calls inside it come next, up to `end`. */
typedef struct fsvg_dwarf_scope {
    Dwarf_Die die;
    size_t depth;
    uint32_t parent, end;
    uint32_t first_span, span_count;
    bool is_described;
    fsvg_source_frame frame;
    fsvg_str call_file;
    uint32_t call_line;
} scope;

/* A lambda's code lies in a class in a function, so only inlined calls can be passed over. */
static fsvg_status index_unit(fsvg_dwarf *dwarf, fsvg_dwarf_unit *unit)
{
    unit->is_indexed = true;
    fsvg_dwarf_walk walk = fsvg_dwarf_walk_from(dwarf, fsvg_dwarf_unit_root(dwarf, unit));
    for (int tag = 0; fsvg_dwarf_walk_next(&walk, tag != DW_TAG_inlined_subroutine);) {
        tag = dwarf->lib.dwarf_tag(&walk.die);
        if (tag != DW_TAG_subprogram)
            continue;
        size_t known = unit->functions.len;
        FSVG_TRY(fsvg_dwarf_add_spans(dwarf, &walk.die, (uint32_t)dwarf->functions.len,
                                      &unit->functions));
        if (unit->functions.len > known)
            FSVG_TRY(FSVG_PUSH(&dwarf->arena, dwarf->functions, (function){walk.die, FSVG_NONE}));
    }
    fsvg_spans_sort(&unit->functions);
    return FSVG_OK;
}

static fsvg_status open_scope(fsvg_dwarf *dwarf, fsvg_dwarf_walk *walk, uint32_t *open)
{
    scope added = {.die = walk->die,
                   .depth = walk->depth,
                   .parent = *open,
                   .first_span = (uint32_t)dwarf->scope_spans.len};
    *open = (uint32_t)dwarf->scopes.len;
    FSVG_TRY(fsvg_dwarf_add_spans(dwarf, &walk->die, *open, &dwarf->scope_spans));
    added.span_count = (uint32_t)dwarf->scope_spans.len - added.first_span;
    return FSVG_PUSH(&dwarf->arena, dwarf->scopes, added);
}

static void close_scopes(fsvg_dwarf *dwarf, size_t depth, uint32_t *open)
{
    while (*open != FSVG_NONE && dwarf->scopes.items[*open].depth >= depth) {
        dwarf->scopes.items[*open].end = (uint32_t)dwarf->scopes.len;
        *open = dwarf->scopes.items[*open].parent;
    }
}

static fsvg_status index_function(fsvg_dwarf *dwarf, function *f)
{
    uint32_t open = FSVG_NONE, own = (uint32_t)dwarf->scopes.len;
    fsvg_dwarf_walk walk = fsvg_dwarf_walk_from(dwarf, f->die);
    FSVG_TRY(open_scope(dwarf, &walk, &open));
    for (int tag = 0; fsvg_dwarf_walk_next(&walk, tag != DW_TAG_subprogram);) {
        tag = dwarf->lib.dwarf_tag(&walk.die);
        close_scopes(dwarf, walk.depth, &open);
        if (tag == DW_TAG_inlined_subroutine)
            FSVG_TRY(open_scope(dwarf, &walk, &open));
    }
    close_scopes(dwarf, 0, &open);
    f->scope = own;
    return FSVG_OK;
}

static uint32_t line_attribute(const fsvg_libdw *lib, Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute found;
    Dwarf_Word line;
    return lib->dwarf_formudata(lib->dwarf_attr_integrate(die, name, &found), &line) == 0 &&
                   line <= UINT32_MAX
               ? (uint32_t)line
               : 0;
}

/* dwarf_decl_file would do, but takes DWARF 5's file 0 for none. */
static fsvg_status file_attribute(fsvg_dwarf *dwarf, Dwarf_Die *die, unsigned name, fsvg_str *path)
{
    const fsvg_libdw *lib = &dwarf->lib;
    Dwarf_Attribute found;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    size_t count;
    if (lib->dwarf_formudata(lib->dwarf_attr_integrate(die, name, &found), &index) != 0 ||
        !lib->dwarf_cu_die(found.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (index == 0 && version < 5) || lib->dwarf_getsrcfiles(&unit, &files, &count) != 0)
        return FSVG_OK;
    return fsvg_dwarf_path(dwarf, &unit, lib->dwarf_filesrc(files, index, NULL, NULL), path);
}

static fsvg_status describe(fsvg_dwarf *dwarf, scope *s)
{
    if (s->is_described)
        return FSVG_OK;
    s->is_described = true;
    FSVG_TRY(fsvg_dwarf_function_name(dwarf, s->die, &s->frame.name));
    s->frame.first_line = line_attribute(&dwarf->lib, &s->die, DW_AT_decl_line);
    s->call_line = line_attribute(&dwarf->lib, &s->die, DW_AT_call_line);
    FSVG_TRY(file_attribute(dwarf, &s->die, DW_AT_decl_file, &s->frame.file));
    return file_attribute(dwarf, &s->die, DW_AT_call_file, &s->call_file);
}

/* The call directly inside a scope that holds the address, or FSVG_NONE. */
static uint32_t call_at(const fsvg_dwarf *dwarf, uint32_t parent, uint64_t address)
{
    const scope *scopes = dwarf->scopes.items;
    for (uint32_t child = parent + 1; child < scopes[parent].end; child = scopes[child].end) {
        for (uint32_t i = 0; i < scopes[child].span_count; i++) {
            const fsvg_span *span = &dwarf->scope_spans.items[scopes[child].first_span + i];
            if (address >= span->start && address < span->end)
                return child;
        }
    }
    return FSVG_NONE;
}

/* A line of another file, as from a macro or an #include, would be taken for one of its own. */
static void set_line(fsvg_source_frame *frame, fsvg_str file, uint32_t line)
{
    if (frame->file.len == 0)
        frame->file = file;
    frame->line = fsvg_str_equal(frame->file, file) ? line : 0;
}

static fsvg_status add_scopes(fsvg_dwarf *dwarf, function *f, uint64_t address, fsvg_arena *arena,
                              fsvg_source_frames *frames)
{
    if (f->scope == FSVG_NONE)
        FSVG_TRY(index_function(dwarf, f));
    for (uint32_t at = f->scope; at != FSVG_NONE; at = call_at(dwarf, at, address)) {
        scope *s = &dwarf->scopes.items[at];
        FSVG_TRY(describe(dwarf, s));
        if (at != f->scope)
            set_line(&frames->items[frames->len - 1], s->call_file, s->call_line);
        FSVG_TRY(FSVG_PUSH(arena, *frames, s->frame));
    }
    return FSVG_OK;
}

fsvg_status fsvg_dwarf_frames_at(fsvg_dwarf *dwarf, uint64_t address, fsvg_arena *arena,
                                 fsvg_source_frames *frames)
{
    const fsvg_libdw *lib = &dwarf->lib;
    FSVG_TRY(fsvg_dwarf_list_units(dwarf));
    const fsvg_span *span = fsvg_spans_find(&dwarf->unit_spans, address);
    if (!span)
        return FSVG_OK;
    fsvg_dwarf_unit *unit = &dwarf->units.items[span->id];
    if (!unit->is_indexed)
        FSVG_TRY(index_unit(dwarf, unit));
    span = fsvg_spans_find(&unit->functions, address);
    if (span)
        FSVG_TRY(add_scopes(dwarf, &dwarf->functions.items[span->id], address, arena, frames));

    int line;
    fsvg_str file;
    Dwarf_Line *row = lib->dwarf_getsrc_die(&unit->die, address);
    if (!row || lib->dwarf_lineno(row, &line) != 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_dwarf_path(dwarf, &unit->die, lib->dwarf_linesrc(row, NULL, NULL), &file));
    if (!span)
        FSVG_TRY(FSVG_PUSH(arena, *frames, (fsvg_source_frame){0}));
    set_line(&frames->items[frames->len - 1], file, (uint32_t)FSVG_MAX(line, 0));
    return FSVG_OK;
}

#endif
