/* ELF executables, shared libraries, objects and static archives. Every byte gets one owner: where
 * parts overlap, the one that starts first. */
#include "read/symbols/elf.h"
#include "base/sort.h"
#include "read/size/binary/archive.h"
#include "read/size/binary/symbols.h"
#include "read/size/formats.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "\177ELF"
#define PADDING "[padding]"

enum {
    WIDEST_PADDING = 64 /* between symbols; a wider gap is taken to hold something */
};

typedef struct binary {
    fsvg_size_reader *reader;
    fsvg_hierarchy tree;
    fsvg_sized_symbols symbols;
    bool wants_memory, is_stripped, has_sections;
} binary;

/* A section, a segment or a table of headers. */
typedef struct part {
    fsvg_str name;
    uint64_t offset, file_size, memory_size;
    uint64_t owned_from; /* its bytes before this belong to an earlier part */
    uint64_t seen;       /* how far symbols have been dealt with */
    uint64_t unnamed_raw, unnamed_memory;
    uint32_t source;
} part;

/* One ELF file, alone or in an archive. */
typedef struct object {
    binary *whole;
    fsvg_str member, bytes;
    const fsvg_elf_layout *layout;
    fsvg_arena arena;
    FSVG_VEC(part) parts; /* the sections come first, by index */
} object;

static fsvg_status add_part(object *o, fsvg_str name, fsvg_elf_range range, uint64_t memory_size)
{
    part added = {.name = name.len > 0 ? name : FSVG_STR("[nameless section]"),
                  .offset = range.offset,
                  .file_size = range.size,
                  .memory_size = o->whole->wants_memory ? memory_size : 0,
                  .source = FSVG_NONE};
    return FSVG_PUSH(&o->arena, o->parts, added);
}

static fsvg_status list_parts(object *o, const fsvg_elf_segments *segments)
{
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
        FSVG_TRY(fsvg_arena_print(&o->arena, &name, "segment %zu", i));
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
    return fsvg_hierarchy_add(&o->whole->tree, FSVG_NONE, name, gap.len, 0);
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
            FSVG_TRY(FSVG_PUSH(&o->arena, order, i));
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

typedef struct weight {
    uint64_t raw, memory;
} weight;

static uint64_t extent(const part *p)
{
    return FSVG_MAX(p->file_size, p->memory_size);
}

/* Takes the bytes of a part that come before `end` and have no owner yet. */
static weight take_until(part *p, uint64_t end)
{
    uint64_t file_start = FSVG_MAX(p->seen, p->owned_from), file_end = FSVG_MIN(end, p->file_size);
    uint64_t memory_end = FSVG_MIN(end, p->memory_size);
    weight taken = {file_end > file_start ? file_end - file_start : 0,
                    memory_end > p->seen ? memory_end - p->seen : 0};
    p->seen = FSVG_MAX(p->seen, end);
    return taken;
}

static void leave_unnamed(part *p, weight gap)
{
    p->unnamed_raw += gap.raw;
    p->unnamed_memory += gap.memory;
}

/* In an archive, what has no namespace goes under its member. */
static fsvg_status add_loose(object *o, uint32_t source, fsvg_str name, weight size)
{
    fsvg_hierarchy *tree = &o->whole->tree;
    if (size.raw == 0 && size.memory == 0)
        return FSVG_OK;
    if (o->member.len > 0)
        FSVG_TRY(fsvg_hierarchy_descend(tree, o->member, &source));
    return name.len > 0 ? fsvg_hierarchy_add(tree, source, name, size.raw, size.memory)
                        : fsvg_hierarchy_weigh(tree, source, size.raw, size.memory);
}

static fsvg_status open_part(object *o, part *p)
{
    return p->source == FSVG_NONE ? fsvg_hierarchy_descend(&o->whole->tree, p->name, &p->source)
                                  : FSVG_OK;
}

static fsvg_status add_symbol(object *o, const fsvg_elf_symbol *symbol, bool is_go)
{
    const fsvg_elf_section *section = &o->layout->sections.items[symbol->section];
    part *p = &o->parts.items[symbol->section];
    uint64_t start = symbol->address - section->address;
    /* In PowerPC's .opd a symbol marks a function's descriptor, but has the size of its code. */
    if (start >= extent(p) || symbol->size == 0 || fsvg_str_is(p->name, ".opd"))
        return FSVG_OK;
    uint64_t end = start + FSVG_MIN(symbol->size, extent(p) - start);
    uint64_t alignment = FSVG_MIN(section->alignment, WIDEST_PADDING);
    if (start > 0)
        alignment = FSVG_MIN(alignment, (uint64_t)1 << __builtin_ctzll(start));
    bool is_padded = start > p->seen && start - p->seen < alignment;
    weight gap = take_until(p, start), size = take_until(p, end);
    FSVG_TRY(open_part(o, p));
    if (is_padded)
        FSVG_TRY(add_loose(o, p->source, FSVG_STR(PADDING), gap));
    else
        leave_unnamed(p, gap);
    if (size.raw == 0 && size.memory == 0)
        return FSVG_OK;
    return FSVG_PUSH(
        &o->whole->reader->scratch, o->whole->symbols,
        (fsvg_sized_symbol){symbol->name, o->member, size.raw, size.memory, p->source, is_go});
}

static bool was_built_by_go(const fsvg_elf_layout *layout)
{
    for (size_t i = 0; i < layout->sections.len; i++)
        if (fsvg_str_is(layout->sections.items[i].name, ".go.buildinfo"))
            return true;
    return false;
}

static fsvg_status divide_object(object *o, fsvg_elf *elf)
{
    const fsvg_elf_symbols *symbols;
    FSVG_TRY(fsvg_elf_read_symbols(elf, &symbols, o->whole->reader->err));
    FSVG_TRY(list_parts(o, fsvg_elf_loaded_segments(elf)));
    if (o->layout->is_object)
        join_symbol_sections(o, symbols);
    FSVG_TRY(tile_file(o));
    bool is_go = was_built_by_go(o->layout);
    for (size_t i = 0; i < symbols->len; i++)
        if (symbols->items[i].section < o->layout->sections.len)
            FSVG_TRY(add_symbol(o, &symbols->items[i], is_go));
    for (size_t i = 0; i < o->parts.len; i++) {
        part *p = &o->parts.items[i];
        leave_unnamed(p, take_until(p, extent(p)));
        if (p->unnamed_raw == 0 && p->unnamed_memory == 0)
            continue;
        FSVG_TRY(open_part(o, p));
        FSVG_TRY(
            add_loose(o, p->source, FSVG_STR(""), (weight){p->unnamed_raw, p->unnamed_memory}));
    }
    return FSVG_OK;
}

/* The names of symbols last only while their file is open. */
static fsvg_status place_symbols(binary *b)
{
    fsvg_size_reader *reader = b->reader;
    const char *caveat = fsvg_symbols_caveat(b->symbols, reader->options);
    if (caveat)
        FSVG_TRY(fsvg_bundle_note(reader->bundle, "%s", caveat));
    FSVG_TRY(
        fsvg_place_symbols(&b->tree, b->symbols, reader->options, &reader->bundle->package_names));
    b->symbols.len = 0;
    return FSVG_OK;
}

static fsvg_status read_object(binary *b, fsvg_str member, fsvg_str bytes, uint64_t start)
{
    fsvg_size_reader *reader = b->reader;
    fsvg_str name = fsvg_str_of(fsvg_input_name(reader->in));
    if (member.len > 0)
        FSVG_TRY(
            fsvg_arena_print(&reader->scratch, &name, "%s(%.*s)", name.ptr, FSVG_EXCERPT(member)));
    object o = {.whole = b, .member = member, .bytes = bytes};
    fsvg_elf *elf;
    fsvg_status status = fsvg_elf_open_bytes(name.ptr, bytes, start, &elf, reader->err);
    if (status == FSVG_OK) {
        o.layout = fsvg_elf_layout_of(elf);
        b->is_stripped &= o.layout->is_stripped;
        b->has_sections |= o.layout->sections.len > 1;
        status = divide_object(&o, elf);
    }
    if (status == FSVG_OK)
        status = place_symbols(b);
    fsvg_elf_close(elf);
    fsvg_arena_free(&o.arena);
    return status;
}

static fsvg_status read_archive(binary *b, fsvg_str bytes)
{
    fsvg_size_reader *reader = b->reader;
    fsvg_archive_members members = {0};
    FSVG_TRY(fsvg_list_archive(fsvg_input_name(reader->in), bytes, &reader->scratch, &members,
                               reader->err));
    size_t overhead = bytes.len, objects = 0;
    for (size_t i = 0; i < members.len; i++) {
        fsvg_archive_member member = members.items[i];
        uint32_t others = FSVG_NONE;
        overhead -= member.bytes.len;
        if (member.is_index) {
            FSVG_TRY(fsvg_hierarchy_add(&b->tree, FSVG_NONE, FSVG_STR("[archive index]"),
                                        member.bytes.len, 0));
        } else if (fsvg_str_starts(member.bytes, MAGIC)) {
            FSVG_TRY(read_object(b, member.name, member.bytes,
                                 (uint64_t)(member.bytes.ptr - bytes.ptr)));
            objects++;
        } else {
            FSVG_TRY(fsvg_hierarchy_descend(&b->tree, FSVG_STR("other members"), &others));
            FSVG_TRY(fsvg_hierarchy_add(&b->tree, others, member.name, member.bytes.len, 0));
        }
    }
    b->is_stripped &= objects > 0;
    return fsvg_hierarchy_add(&b->tree, FSVG_NONE, FSVG_STR("[archive headers]"), overhead, 0);
}

static fsvg_status read_bytes(fsvg_size_reader *reader, fsvg_str bytes)
{
    const char *name = fsvg_input_name(reader->in);
    binary b = {
        .reader = reader, .wants_memory = fsvg_wants_memory(reader->options), .is_stripped = true};
    FSVG_TRY(fsvg_hierarchy_begin(reader, &b.tree));
    b.tree.module->has[FSVG_SIZE_MEMORY] = b.wants_memory;
    if (fsvg_is_archive(bytes))
        FSVG_TRY(read_archive(&b, bytes));
    else if (fsvg_str_starts(bytes, MAGIC))
        FSVG_TRY(read_object(&b, FSVG_STR(""), bytes, 0));
    else
        return fsvg_fail(reader->err, FSVG_ERR_FORMAT,
                         "%s: at byte 0: expected the signature of an ELF file or an archive",
                         name);
    if (b.is_stripped)
        FSVG_TRY(fsvg_bundle_note(reader->bundle,
                                  "%s is stripped, so only its %s are shown; for every symbol, "
                                  "weigh it before `strip` runs, and link it without -s",
                                  name,
                                  b.has_sections ? "sections and exported symbols" : "segments"));
    return fsvg_hierarchy_finish(&b.tree, FSVG_STR(FSVG_UNNAMED));
}

/* Most of a binary need never be read. NULL unless the path leads to a regular file. */
static void *map_file(const char *path, size_t *size)
{
    struct stat facts;
    void *bytes = MAP_FAILED;
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0)
        return NULL;
    if (fstat(fd, &facts) == 0 && S_ISREG(facts.st_mode)) {
        *size = (size_t)facts.st_size;
        bytes = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fd, 0);
    }
    close(fd);
    return bytes == MAP_FAILED ? NULL : bytes;
}

static bool sniff_elf(const char *path, fsvg_str head)
{
    (void)path;
    return fsvg_str_starts(head, MAGIC) || fsvg_is_archive(head);
}

static fsvg_status read_elf(fsvg_size_reader *reader)
{
    size_t size = 0;
    void *mapped = map_file(fsvg_input_path(reader->in), &size);
    fsvg_str bytes = {mapped, mapped ? size : 0};
    reader->was_mapped = sniff_elf(NULL, bytes); /* and not compressed */
    fsvg_status status =
        reader->was_mapped ? FSVG_OK : fsvg_input_rest(reader->in, &bytes, reader->err);
    if (status == FSVG_OK)
        status = read_bytes(reader, bytes);
    if (mapped)
        munmap(mapped, size);
    if (status == FSVG_ERR_OVERFLOW)
        return fsvg_fail(reader->err, FSVG_ERR_SYNTAX,
                         "%s: its headers claim more than 2^60 bytes of memory; it is damaged",
                         fsvg_input_name(reader->in));
    return status;
}

const fsvg_size_format fsvg_size_format_elf = {
    .name = "elf",
    .summary = "an ELF executable, shared library, object or static archive",
    .sniff = sniff_elf,
    .read = read_elf,
};
