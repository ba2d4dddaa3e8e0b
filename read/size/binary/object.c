#include "read/size/binary/object.h"

#include "base/sort.h"
#include "read/size/binary/symbols.h"

#define PADDING "[padding]"
#define NO_OWNER "[no owner]"

enum {
    WIDEST_PADDING = 64 /* between symbols; a wider gap is taken to hold something */
};

/* A section, a segment or a table of headers. */
typedef struct part {
    fsvg_str name;
    uint64_t offset, file_size, memory_size;
    uint64_t owned_from;             /* its bytes before this belong to an earlier part */
    uint64_t seen;                   /* how far it has been dealt with */
    uint32_t source;                 /* for what has no owner */
    const fsvg_elf_section *section; /* NULL unless it is one */
    fsvg_placement placement;
} part;

typedef struct object {
    const fsvg_object_plan *plan;
    fsvg_hierarchy *tree;
    fsvg_arena *arena;
    fsvg_str bytes;
    const fsvg_elf_layout *layout;
    FSVG_VEC(part) parts; /* the sections come first, by index */
    fsvg_sized_symbols symbols;
    fsvg_ids source_of_owner; /* plus one */
} object;

fsvg_status fsvg_add_overhead(fsvg_hierarchy *tree, fsvg_str name, uint64_t size)
{
    uint32_t parent = FSVG_NONE;
    if (size > 0 && tree->module->division == FSVG_BY_FILE)
        FSVG_TRY(fsvg_hierarchy_descend(tree, FSVG_STR("[not loaded]"), &parent));
    return fsvg_hierarchy_add(tree, parent, name, size, 0);
}

static fsvg_status add_part(object *o, fsvg_str name, fsvg_elf_range range, uint64_t memory_size)
{
    const fsvg_firmware *firmware = o->plan->firmware;
    size_t index = o->parts.len;
    part added = {.name = name.len > 0 ? name : FSVG_STR("[nameless section]"),
                  .offset = range.offset,
                  .file_size = range.size,
                  .memory_size =
                      firmware || o->tree->module->has[FSVG_SIZE_MEMORY] ? memory_size : 0,
                  .source = FSVG_NONE};
    if (added.memory_size > FSVG_MAX_BUNDLE_BYTES)
        return FSVG_ERR_OVERFLOW;
    if (index < o->layout->sections.len) {
        added.section = &o->layout->sections.items[index];
        added.placement = firmware ? firmware->sections[index] : added.placement;
    }
    return FSVG_PUSH(o->arena, o->parts, added);
}

static fsvg_status list_parts(object *o)
{
    const fsvg_elf_segments *segments = fsvg_elf_loaded_segments(o->plan->elf);
    const fsvg_elf_layout *layout = o->layout;
    for (size_t i = 0; i < layout->sections.len; i++) {
        const fsvg_elf_section *s = &layout->sections.items[i];
        FSVG_TRY(add_part(o, s->name, (fsvg_elf_range){s->offset, s->file_size}, s->memory_size));
    }
    FSVG_TRY(add_part(o, FSVG_STR("[ELF header]"), layout->file_header, 0));
    FSVG_TRY(add_part(o, FSVG_STR("[program headers]"), layout->program_headers, 0));
    FSVG_TRY(add_part(o, FSVG_STR("[section headers]"), layout->section_headers, 0));
    for (size_t i = 0; layout->sections.len <= 1 && i < segments->len; i++) {
        const fsvg_elf_segment *s = &segments->items[i];
        fsvg_str name;
        FSVG_TRY(fsvg_arena_print(o->arena, &name, "segment %zu", i));
        /* The first segment holds the headers too, which keep their own rows. */
        fsvg_elf_range headers = layout->program_headers;
        uint64_t skipped =
            s->offset == 0 ? FSVG_MIN(headers.offset + headers.size, s->file_size) : 0;
        FSVG_TRY(add_part(o, name, (fsvg_elf_range){s->offset + skipped, s->file_size - skipped},
                          s->memory_size));
    }
    return FSVG_OK;
}

/* An object may have a section for each symbol, as `.text.main`. The linker will join them. */
static void join_symbol_sections(object *o, const fsvg_elf_symbols *symbols)
{
    static const char *const generated[] = {"._Z", "._R", "..L"};
    const fsvg_elf_section *sections = o->layout->sections.items;
    size_t count = o->layout->sections.len;
    part *parts = o->parts.items;
    for (size_t i = 0; i < symbols->len; i++) {
        const fsvg_elf_symbol *symbol = &symbols->items[i];
        fsvg_str name = symbol->section < count ? sections[symbol->section].name : FSVG_STR("");
        if (fsvg_str_drop_suffix(&name, symbol->name.ptr) && fsvg_str_drop_suffix(&name, ".") &&
            name.len > 0)
            parts[symbol->section].name = name;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < FSVG_COUNT(generated); j++) {
            size_t end = fsvg_str_find(parts[i].name, generated[j]);
            parts[i].name = end > 0 ? fsvg_str_head(parts[i].name, end) : parts[i].name;
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t target = sections[i].relocated;
        fsvg_str prefix = sections[i].name;
        if (target > 0 && target < count && sections[target].name.len > 0 &&
            fsvg_str_drop_suffix(&prefix, sections[target].name.ptr))
            parts[i].name = fsvg_str_head(sections[i].name, prefix.len + parts[target].name.len);
    }
}

static fsvg_status add_gap(object *o, uint64_t start, uint64_t end)
{
    fsvg_str gap = fsvg_str_skip(fsvg_str_head(o->bytes, end), start);
    /* Linkers pad with zeros, or with a short pattern of instructions that trap. */
    const size_t period = 4;
    bool is_padding = gap.len <= period ||
                      memcmp(gap.ptr, gap.ptr + period, gap.len - period) == 0 ||
                      (end < o->bytes.len && gap.ptr[0] == gap.ptr[1] && gap.ptr[gap.len - 1] == 0);
    fsvg_str name = is_padding ? FSVG_STR(PADDING) : FSVG_STR("[outside sections]");
    return fsvg_add_overhead(o->tree, name, gap.len);
}

static int by_offset(const void *context, uint32_t a, uint32_t b)
{
    const part *parts = context;
    return FSVG_COMPARE(parts[a].offset, parts[b].offset);
}

static fsvg_status tile_file(object *o)
{
    fsvg_ids order = {0};
    for (uint32_t i = 0; i < o->parts.len; i++)
        if (o->parts.items[i].file_size > 0)
            FSVG_TRY(FSVG_PUSH(o->arena, order, i));
    FSVG_TRY(fsvg_sort_ids(order.items, order.len, by_offset, o->parts.items));
    uint64_t covered = 0;
    for (size_t i = 0; i < order.len; i++) {
        part *p = &o->parts.items[order.items[i]];
        if (p->offset > covered)
            FSVG_TRY(add_gap(o, covered, p->offset));
        else
            p->owned_from = covered - p->offset;
        covered = FSVG_MAX(covered, p->offset + p->file_size);
    }
    return add_gap(o, covered, o->bytes.len);
}

static uint64_t extent(const part *p)
{
    return FSVG_MAX(p->file_size, p->memory_size);
}

/* Takes the bytes of a part that come before `end` and have not been counted yet. */
static fsvg_sizes take_until(const object *o, part *p, uint64_t end)
{
    uint64_t file_start = FSVG_MAX(p->seen, p->owned_from), file_end = FSVG_MIN(end, p->file_size);
    uint64_t memory_end = FSVG_MIN(end, p->memory_size);
    int64_t memory = (int64_t)(memory_end - FSVG_MIN(p->seen, memory_end));
    fsvg_sizes taken = {{
        [FSVG_SIZE_RAW] = (int64_t)(file_end - FSVG_MIN(file_start, file_end)),
        [FSVG_SIZE_MEMORY] = o->tree->module->has[FSVG_SIZE_MEMORY] ? memory : 0,
        [FSVG_SIZE_FLASH] = p->placement.is_in_flash ? memory : 0,
        [FSVG_SIZE_RAM] = p->placement.is_in_ram ? memory : 0,
    }};
    p->seen = FSVG_MAX(p->seen, end);
    return taken;
}

static fsvg_status open_part(object *o, part *p)
{
    if (p->source != FSVG_NONE)
        return FSVG_OK;
    if (o->plan->owners) {
        bool is_loaded = p->section && p->section->is_loaded;
        const char *group = fsvg_is_debug_section(p->name) ? "[debug information]" : "[not loaded]";
        FSVG_TRY(
            fsvg_hierarchy_descend(o->tree, fsvg_str_of(is_loaded ? NO_OWNER : group), &p->source));
    }
    return fsvg_hierarchy_descend(o->tree, p->name, &p->source);
}

static fsvg_status enter_library(object *o, const fsvg_byte_owner *owner, uint32_t *source)
{
    fsvg_bundle *bundle = o->plan->reader->bundle;
    FSVG_TRY(fsvg_hierarchy_descend(o->tree, owner->library, source));
    FSVG_TRY(fsvg_intern_add(&bundle->arena, &bundle->package_names, owner->library,
                             &o->tree->module->sources.items[*source].package));
    return owner->version.len > 0
               ? fsvg_lookup_add(&bundle->arena, &bundle->versions, owner->library, owner->version)
               : FSVG_OK;
}

static fsvg_status open_owner(object *o, uint32_t id, uint32_t *source)
{
    const fsvg_byte_owner *owner = &o->plan->owners->list.items[id];
    FSVG_TRY(FSVG_EXTEND(o->arena, o->source_of_owner, (size_t)id + 1));
    *source = o->source_of_owner.items[id] - 1;
    if (*source != FSVG_NONE)
        return FSVG_OK;
    if (owner->library.len > 0)
        FSVG_TRY(enter_library(o, owner, source));
    FSVG_TRY(fsvg_hierarchy_follow(o->tree, owner->path, source));
    if (*source == FSVG_NONE)
        FSVG_TRY(fsvg_hierarchy_descend(o->tree, FSVG_STR(NO_OWNER), source));
    else
        o->tree->module->sources.items[*source].is_file |= owner->is_file;
    o->source_of_owner.items[id] = *source + 1;
    return FSVG_OK;
}

/* The owner of the part's next byte, or FSVG_NONE; and no further than `*end`, where that changes.
 */
static uint32_t next_owner(const object *o, const part *p, uint64_t *end)
{
    const fsvg_byte_owners *owners = o->plan->owners;
    const fsvg_elf_section *section = p->section;
    if (!owners || !section || !section->is_loaded)
        return FSVG_NONE;
    if (o->layout->is_object)
        return 0;
    /* Zeroed thread-local data takes no room, so its addresses are the next section's. */
    if (section->is_thread_local && section->file_size == 0)
        return FSVG_NONE;
    uint64_t address = section->address + p->seen;
    size_t rank = fsvg_spans_rank(&owners->spans, address);
    if (rank > 0 && address < owners->spans.items[rank - 1].end) {
        fsvg_span span = owners->spans.items[rank - 1];
        *end = p->seen + FSVG_MIN(*end - p->seen, span.end - address);
        return span.id;
    }
    if (rank < owners->spans.len)
        *end = p->seen + FSVG_MIN(*end - p->seen, owners->spans.items[rank].start - address);
    return FSVG_NONE;
}

/* What an owner's bytes in this part are, when no symbol says. */
static fsvg_str kind_of(const part *p)
{
    static const char *const kinds[][2] = {
        {".rodata", "[strings and constants]"}, {".data.rel.ro", "[strings and constants]"},
        {".eh_frame", "[unwind tables]"},       {".gcc_except_table", "[unwind tables]"},
        {".ARM.ex", "[unwind tables]"},         {".rela", "[relocations]"},
    };
    for (size_t i = 0; i < FSVG_COUNT(kinds); i++)
        if (fsvg_str_starts(p->name, kinds[i][0]))
            return fsvg_str_of(kinds[i][1]);
    return FSVG_STR(FSVG_UNNAMED);
}

/* A part with no symbols has no rows below it. In an archive, its member is one. */
static fsvg_status add_unowned(object *o, part *p, bool is_padding, const fsvg_sizes *size)
{
    FSVG_TRY(open_part(o, p));
    uint32_t source = p->source;
    bool is_under_member = o->plan->member.len > 0 && !o->plan->owners;
    if (is_under_member)
        FSVG_TRY(fsvg_hierarchy_descend(o->tree, o->plan->member, &source));
    if (is_padding || is_under_member)
        FSVG_TRY(fsvg_hierarchy_leaf(o->tree, fsvg_str_of(is_padding ? PADDING : FSVG_UNNAMED),
                                     &source));
    return fsvg_hierarchy_weigh_all(o->tree, source, size);
}

static fsvg_status add_unnamed(object *o, part *p, uint64_t end, bool is_padding)
{
    while (p->seen < end) {
        uint64_t until = end;
        uint32_t owner = next_owner(o, p, &until), source;
        fsvg_sizes size = take_until(o, p, until);
        if (fsvg_is_empty(&size))
            continue;
        if (owner == FSVG_NONE) {
            FSVG_TRY(add_unowned(o, p, is_padding, &size));
            continue;
        }
        FSVG_TRY(open_owner(o, owner, &source));
        FSVG_TRY(fsvg_hierarchy_leaf(
            o->tree, is_padding && p->section->is_code ? FSVG_STR(PADDING) : kind_of(p), &source));
        FSVG_TRY(fsvg_hierarchy_weigh_all(o->tree, source, &size));
    }
    return FSVG_OK;
}

static fsvg_status add_symbol(object *o, const fsvg_elf_symbol *symbol)
{
    const fsvg_object_plan *plan = o->plan;
    part *p = &o->parts.items[symbol->section];
    uint64_t start = symbol->address - p->section->address;
    /* In PowerPC's .opd a symbol marks a function's descriptor, but has the size of its code. */
    if (start >= extent(p) || symbol->size == 0 || fsvg_str_is(p->name, ".opd"))
        return FSVG_OK;
    uint64_t end = start + FSVG_MIN(symbol->size, extent(p) - start), ignored = UINT64_MAX;
    uint64_t alignment = FSVG_MIN(p->section->alignment, WIDEST_PADDING);
    if (start > 0)
        alignment = FSVG_MIN(alignment, (uint64_t)1 << __builtin_ctzll(start));
    FSVG_TRY(add_unnamed(o, p, start, start - p->seen < alignment));
    uint32_t owner = next_owner(o, p, &ignored);
    fsvg_sized_symbol sized = {.name = symbol->name,
                               .member = plan->owners ? FSVG_STR("") : plan->member,
                               .size = take_until(o, p, end),
                               .is_go = plan->is_go,
                               .is_in_its_package = plan->is_go && owner != FSVG_NONE};
    if (fsvg_is_empty(&sized.size))
        return FSVG_OK;
    FSVG_TRY(owner == FSVG_NONE ? open_part(o, p) : open_owner(o, owner, &sized.source));
    sized.source = owner == FSVG_NONE ? p->source : sized.source;
    return FSVG_PUSH(o->arena, o->symbols, sized);
}

static fsvg_status place_symbols(object *o)
{
    fsvg_size_reader *reader = o->plan->reader;
    const char *caveat = fsvg_symbols_caveat(o->symbols, reader->options);
    if (caveat)
        FSVG_TRY(fsvg_bundle_note(reader->bundle, "%s", caveat));
    return fsvg_place_symbols(o->tree, o->symbols, reader->options,
                              o->plan->owners ? NULL : &reader->bundle->package_names);
}

static fsvg_status add_memory_gaps(object *o, const fsvg_firmware *firmware)
{
    uint32_t source = FSVG_NONE;
    if (firmware->flash_gaps > FSVG_MAX_BUNDLE_BYTES || firmware->ram_gaps > FSVG_MAX_BUNDLE_BYTES)
        return FSVG_ERR_OVERFLOW;
    fsvg_sizes gaps = {{[FSVG_SIZE_FLASH] = (int64_t)firmware->flash_gaps,
                        [FSVG_SIZE_RAM] = (int64_t)firmware->ram_gaps}};
    if (fsvg_is_empty(&gaps))
        return FSVG_OK;
    FSVG_TRY(fsvg_hierarchy_leaf(o->tree, FSVG_STR(PADDING), &source));
    return fsvg_hierarchy_weigh_all(o->tree, source, &gaps);
}

fsvg_status fsvg_divide_object(const fsvg_object_plan *plan, fsvg_arena *arena)
{
    object o = {.plan = plan,
                .tree = plan->tree,
                .arena = arena,
                .bytes = fsvg_elf_bytes(plan->elf),
                .layout = fsvg_elf_layout_of(plan->elf)};
    FSVG_TRY(list_parts(&o));
    if (o.layout->is_object)
        join_symbol_sections(&o, plan->symbols);
    FSVG_TRY(tile_file(&o));
    for (size_t i = 0; i < plan->symbols->len; i++)
        if (plan->symbols->items[i].section < o.layout->sections.len)
            FSVG_TRY(add_symbol(&o, &plan->symbols->items[i]));
    for (size_t i = 0; i < o.parts.len; i++) {
        part *p = &o.parts.items[i];
        FSVG_TRY(add_unnamed(&o, p, extent(p), false));
        if (p->section)
            FSVG_TRY(fsvg_module_add_section(o.tree->arena, o.tree->module, p->name,
                                             FSVG_MAX(p->file_size, p->section->memory_size)));
    }
    if (plan->firmware)
        FSVG_TRY(add_memory_gaps(&o, plan->firmware));
    return place_symbols(&o);
}
