#include "read/symbols/symbols.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct fsvg_symbol_source {
    uint32_t in_sidecar;
    fsvg_elf *elf;
} symbol_source;

/* A Breakpad id is the build id's first 16 bytes, padded with zeros, read as a little-endian GUID.
 */
static bool is_same_build(const fsvg_library *library, fsvg_str build_id)
{
    static const uint8_t guid_order[16] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
    if (build_id.len == 0)
        return false;
    if (library->code_id.len > 0)
        return fsvg_str_is_any_case(build_id, library->code_id.ptr);
    if (library->breakpad_id.len < 2 * sizeof guid_order)
        return false;
    for (size_t i = 0; i < 2 * sizeof guid_order; i++) {
        size_t at = (size_t)guid_order[i / 2] * 2 + i % 2;
        if (fsvg_to_lower(library->breakpad_id.ptr[i]) !=
            (at < build_id.len ? build_id.ptr[at] : '0'))
            return false;
    }
    return true;
}

/* `*elf` is NULL if `path` is not an ELF file that can be read. */
static fsvg_status open_if_elf(fsvg_reader *reader, const char *path, fsvg_elf **elf)
{
    struct stat file;
    *elf = NULL;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return FSVG_OK;
    fsvg_status status = fsvg_elf_open(path, elf, reader->err);
    if (status == FSVG_OK)
        return FSVG_OK;
    fsvg_elf_close(*elf);
    *elf = NULL;
    return status == FSVG_ERR_USAGE || status == FSVG_ERR_MEMORY ? status : FSVG_OK;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static fsvg_status list_file(fsvg_symbols *symbols, const char *name)
{
    fsvg_arena *arena = &symbols->reader->scratch;
    fsvg_str path, build_id;
    fsvg_elf *elf;
    FSVG_TRY(fsvg_arena_print(arena, &path, "%s/%s", symbols->reader->options->symbols, name));
    FSVG_TRY(open_if_elf(symbols->reader, path.ptr, &elf));
    if (!elf)
        return FSVG_OK;
    fsvg_status status = fsvg_arena_copy(arena, fsvg_elf_build_id(elf), &build_id);
    fsvg_elf_close(elf);
    FSVG_TRY(status);
    FSVG_TRY(FSVG_PUSH(arena, symbols->folder_paths, path));
    return FSVG_PUSH(arena, symbols->folder_build_ids, build_id);
}

static fsvg_status list_folder(fsvg_symbols *symbols)
{
    const char *folder = symbols->reader->options->symbols;
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0)
        return fsvg_fail_errno(symbols->reader->err, "list the --symbols folder", folder);
    fsvg_status status = FSVG_OK;
    for (int i = 0; i < count; i++) {
        if (status == FSVG_OK)
            status = list_file(symbols, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    symbols->has_listed_folder = true;
    return status;
}

/* Separate debug files come first, since the library itself may be stripped. */
static fsvg_status list_candidates(fsvg_symbols *symbols, const fsvg_library *library,
                                   fsvg_strs *paths)
{
    fsvg_arena *arena = &symbols->reader->scratch;
    const char *folder = symbols->reader->options->symbols;
    fsvg_str path, tail = library->path.len > 0 ? library->path : library->name;
    static const char *const debug_roots[] = {"", "/usr/lib/debug"};
    for (size_t i = 0; library->code_id.len > 2 && i < FSVG_COUNT(debug_roots); i++) {
        FSVG_TRY(fsvg_arena_print(arena, &path, "%s%s/.build-id/%.2s/%s.debug", folder,
                                  debug_roots[i], library->code_id.ptr, library->code_id.ptr + 2));
        FSVG_TRY(FSVG_PUSH(arena, *paths, path));
    }
    FSVG_TRY(fsvg_arena_print(arena, &path, "%s/%.*s.debug", folder, FSVG_SPREAD(library->name)));
    FSVG_TRY(FSVG_PUSH(arena, *paths, path));
    for (tail = tail.len < PATH_MAX ? tail : FSVG_STR(""); tail.len > 0;
         tail = fsvg_str_split(tail, '/').after) {
        if (tail.ptr[0] == '/')
            continue;
        FSVG_TRY(fsvg_arena_print(arena, &path, "%s/%.*s", folder, FSVG_SPREAD(tail)));
        FSVG_TRY(FSVG_PUSH(arena, *paths, path));
    }
    if (!symbols->has_listed_folder)
        FSVG_TRY(list_folder(symbols));
    for (size_t i = 0; i < symbols->folder_paths.len; i++)
        if (is_same_build(library, symbols->folder_build_ids.items[i]))
            FSVG_TRY(FSVG_PUSH(arena, *paths, symbols->folder_paths.items[i]));
    return FSVG_OK;
}

static fsvg_status find_elf(fsvg_symbols *symbols, const fsvg_library *library, fsvg_elf **elf)
{
    fsvg_reader *reader = symbols->reader;
    fsvg_strs paths = {0};
    FSVG_TRY(list_candidates(symbols, library, &paths));
    const char *other_build = NULL;
    for (size_t i = 0; i < paths.len; i++) {
        FSVG_TRY(open_if_elf(reader, paths.items[i].ptr, elf));
        if (!*elf)
            continue;
        const fsvg_elf_symbols *table;
        if (is_same_build(library, fsvg_elf_build_id(*elf)))
            return fsvg_elf_read_symbols(*elf, &table, reader->err);
        other_build = paths.items[i].ptr;
        fsvg_elf_close(*elf);
        *elf = NULL;
    }
    if (other_build)
        fsvg_warn(reader->warnings, "%s is not used: its build id is not that of the profiled %.*s",
                  other_build, FSVG_EXCERPT(library->name));
    return FSVG_OK;
}

/* Each process of a raw profile lists its libraries again. */
static fsvg_status find_source(fsvg_symbols *symbols, const fsvg_library *library,
                               symbol_source **source)
{
    fsvg_reader *reader = symbols->reader;
    uint32_t id;
    fsvg_str key = library->code_id.len > 0 ? library->code_id : library->breakpad_id;
    if (key.len == 0 || fsvg_str_starts(key, "0000000000000000"))
        key = library->name;
    FSVG_TRY(fsvg_intern_add(&reader->scratch, &symbols->library_ids, key, &id));
    bool is_new = id == symbols->sources.len;
    FSVG_TRY(FSVG_EXTEND(&reader->scratch, symbols->sources, (size_t)id + 1));
    *source = &symbols->sources.items[id];
    if (!is_new)
        return FSVG_OK;
    if (!symbols->sidecar)
        FSVG_TRY(fsvg_sidecar_load(reader, &symbols->sidecar));
    (*source)->in_sidecar = fsvg_sidecar_find_library(symbols->sidecar, library);
    return reader->options->symbols ? find_elf(symbols, library, &(*source)->elf) : FSVG_OK;
}

fsvg_status fsvg_symbols_find(fsvg_symbols *symbols, const fsvg_library *library, uint64_t address,
                              fsvg_frame_texts *functions)
{
    symbol_source *source;
    FSVG_TRY(find_source(symbols, library, &source));
    size_t known = functions->len;
    if (source->in_sidecar != FSVG_NONE)
        FSVG_TRY(fsvg_sidecar_find(symbols->reader, symbols->sidecar, source->in_sidecar, address,
                                   functions));
    if (functions->len > known || !source->elf)
        return FSVG_OK;
    const fsvg_elf_segments *segments = fsvg_elf_loaded_segments(source->elf);
    uint64_t base = segments->len > 0 ? segments->items[0].address : 0;
    const fsvg_elf_symbol *symbol = fsvg_elf_function_at(source->elf, base + address);
    if (!symbol)
        return FSVG_OK;
    return FSVG_PUSH(&symbols->reader->scratch, *functions,
                     (fsvg_frame_text){.name = symbol->name});
}

fsvg_status fsvg_symbols_find_mapped(fsvg_symbols *symbols, const fsvg_library *library,
                                     uint64_t address, fsvg_str *name)
{
    symbol_source *source;
    *name = FSVG_STR("");
    FSVG_TRY(find_source(symbols, library, &source));
    if (!source->elf)
        return FSVG_OK;
    uint64_t offset = address - library->start + library->offset;
    const fsvg_elf_segments *segments = fsvg_elf_loaded_segments(source->elf);
    for (size_t i = 0; i < segments->len; i++) {
        const fsvg_elf_segment *segment = &segments->items[i];
        if (offset < segment->offset || offset - segment->offset >= segment->file_size)
            continue;
        const fsvg_elf_symbol *symbol =
            fsvg_elf_function_at(source->elf, offset - segment->offset + segment->address);
        if (symbol)
            *name = symbol->name;
    }
    return FSVG_OK;
}

void fsvg_symbols_close(fsvg_symbols *symbols)
{
    for (size_t i = 0; i < symbols->sources.len; i++)
        fsvg_elf_close(symbols->sources.items[i].elf);
}
