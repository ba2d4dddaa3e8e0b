#include "read/symbols/symbol_lists.h"

#include "base/input.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    PAGE = 4096
};

/* The place of the first wanted address that is not below this one. */
static size_t first_from(const fsvg_wanted_names *wanted, uint64_t address)
{
    size_t low = 0;
    for (size_t high = wanted->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (wanted->addresses[middle] < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool take_hex(fsvg_str *line, uint64_t *number)
{
    fsvg_str word;
    return fsvg_str_next_word(line, &word) && fsvg_parse_hex(word, number);
}

static bool is_readable(const char *path)
{
    return fsvg_is_regular_file(path) && access(path, R_OK) == 0;
}

/* `START SIZE name`. Memory is used again, so the last line that covers an address wins. */
static fsvg_status read_jit_lines(fsvg_input *in, fsvg_arena *arena,
                                  const fsvg_wanted_names *wanted)
{
    uint64_t start, size;
    for (fsvg_str line; fsvg_input_next_line(in, &line);) {
        if (!take_hex(&line, &start) || !take_hex(&line, &size))
            continue;
        fsvg_str name = {0};
        for (size_t i = first_from(wanted, start);
             i < wanted->count && wanted->addresses[i] - start < size; i++) {
            if (!name.ptr)
                FSVG_TRY(fsvg_arena_copy(arena, fsvg_str_trim(line), &name));
            wanted->names[i].name = name;
            wanted->offsets[i] = wanted->addresses[i] - start;
        }
    }
    return FSVG_OK;
}

fsvg_status fsvg_name_jit_code(fsvg_locator *locator, const fsvg_image *image,
                               const fsvg_wanted_names *wanted, fsvg_list_outcome *outcome)
{
    *outcome = FSVG_LIST_MISSING;
    fsvg_str path = FSVG_STR("");
    if (locator->folder)
        FSVG_TRY(fsvg_arena_print(locator->arena, &path, "%s/%.*s", locator->folder,
                                  FSVG_SPREAD(fsvg_str_split_last(image->path, '/').after)));
    /* On another machine, that process id is somebody else's. */
    if (!is_readable(path.ptr) && image->recorded_at != 0)
        path = image->path;
    if (!is_readable(path.ptr))
        return FSVG_OK;
    *outcome = FSVG_LIST_READ;
    fsvg_input *in = NULL;
    fsvg_status status = fsvg_input_open(path.ptr, &in, locator->err);
    if (status == FSVG_OK)
        status = read_jit_lines(in, locator->arena, wanted);
    if (status == FSVG_OK)
        status = fsvg_input_status(in, locator->err);
    fsvg_input_close(in);
    return status;
}

typedef struct kernel_symbol {
    uint64_t address;
    fsvg_str name, module;
    bool is_code;
} kernel_symbol;

/* `ADDRESS TYPE name`, and for a module's symbol `[module]`. */
static bool next_kernel_symbol(fsvg_str *text, kernel_symbol *symbol)
{
    for (fsvg_str line, type; fsvg_str_next_line(text, &line);) {
        if (!take_hex(&line, &symbol->address) || !fsvg_str_next_word(&line, &type) ||
            !fsvg_str_next_word(&line, &symbol->name))
            continue;
        symbol->module = fsvg_str_trim(line);
        symbol->is_code = fsvg_is_one_of(type.ptr[0], "tTwW");
        return true;
    }
    return false;
}

typedef struct kallsyms {
    fsvg_str text;
    uint64_t shift;  /* from its addresses to the recording's */
    bool is_current; /* of this boot, so that it knows where modules are */
    /* By wanted address: the nearest symbol between that and the one before. */
    kernel_symbol *nearest;
    uint64_t code_end; /* of the kernel proper */
} kallsyms;

/* False if its addresses are hidden. */
static bool find_shift(kallsyms *list, const fsvg_image *image)
{
    fsvg_str text = list->text;
    for (kernel_symbol symbol; next_kernel_symbol(&text, &symbol);) {
        if (image->anchor_address == 0 && symbol.address != 0)
            return true;
        if (fsvg_str_equal(symbol.name, image->anchor)) {
            list->shift = image->anchor_address - symbol.address;
            return symbol.address != 0;
        }
    }
    return false;
}

/* Of symbols at one address the last wins, as in perf. */
static void find_nearest(kallsyms *list, const fsvg_wanted_names *wanted)
{
    fsvg_str text = list->text;
    for (kernel_symbol symbol; next_kernel_symbol(&text, &symbol);) {
        if (!symbol.is_code || (symbol.module.len > 0 && (list->shift != 0 || !list->is_current)))
            continue;
        symbol.address += list->shift;
        if (symbol.module.len == 0)
            list->code_end = FSVG_MAX(list->code_end, symbol.address);
        size_t at = first_from(wanted, symbol.address);
        if (at < wanted->count && symbol.address >= list->nearest[at].address)
            list->nearest[at] = symbol;
    }
}

/* kallsyms has no sizes, so a module's last function would reach to the next module. Code that was
 * unloaded since lies there, and no function is as long as this. */
static bool reaches(const kallsyms *list, const kernel_symbol *symbol, uint64_t address)
{
    return symbol->module.len > 0 ? address - symbol->address < (uint64_t)16 * PAGE
                                  : address < list->code_end;
}

static fsvg_status keep_names(const kallsyms *list, fsvg_arena *arena,
                              const fsvg_wanted_names *wanted)
{
    kernel_symbol symbol = {0};
    for (size_t i = 0; i < wanted->count; i++) {
        if (list->nearest[i].name.len > 0) {
            symbol = list->nearest[i];
            FSVG_TRY(fsvg_arena_copy(arena, symbol.name, &symbol.name));
            FSVG_TRY(fsvg_arena_copy(arena, symbol.module, &symbol.module));
        }
        if (symbol.name.len == 0 || !reaches(list, &symbol, wanted->addresses[i]))
            continue;
        wanted->names[i] = (fsvg_source_frame){.name = symbol.name, .module = symbol.module};
        wanted->offsets[i] = wanted->addresses[i] - symbol.address;
    }
    return FSVG_OK;
}

typedef struct kernel_search {
    fsvg_locator *locator;
    const fsvg_image *image;
    const fsvg_wanted_names *wanted;
    fsvg_list_outcome *outcome;
    bool needs_proof; /* neither a build id, a release nor the user vouches for the list */
    fsvg_arena scratch;
} kernel_search;

/* The start alone would not do: all kernels that are not moved at boot share it. */
static bool has_same_extent(const kallsyms *list, const fsvg_image *image)
{
    char line[sizeof "\nffffffffffffffff "];
    snprintf(line, sizeof line, "\n%" PRIx64 " ", image->end_address);
    return list->shift == 0 && fsvg_str_has(list->text, line);
}

static fsvg_status read_kallsyms(kernel_search *s, const char *path, bool is_current)
{
    bool lacks_names = false;
    for (size_t i = 0; i < s->wanted->count; i++)
        lacks_names |= s->wanted->names[i].name.len == 0;
    if (!lacks_names || !is_readable(path))
        return FSVG_OK;
    kallsyms list = {.is_current = is_current};
    FSVG_TRY(fsvg_read_file(path, &s->scratch, &list.text, s->locator->err));
    bool is_usable = find_shift(&list, s->image);
    if (is_usable && s->needs_proof && !has_same_extent(&list, s->image))
        return FSVG_OK;
    *s->outcome = FSVG_MAX(*s->outcome, is_usable ? FSVG_LIST_READ : FSVG_LIST_HIDDEN);
    if (!is_usable)
        return FSVG_OK;
    FSVG_TRY(FSVG_ALLOC(&s->scratch, list.nearest, s->wanted->count));
    find_nearest(&list, s->wanted);
    return keep_names(&list, s->locator->arena, s->wanted);
}

/* A note is the lengths of its owner and its value, its type, and those two, each padded. */
static fsvg_status is_running(kernel_search *s, bool *is_same)
{
    static const char path[] = "/sys/kernel/notes";
    enum {
        BUILD_ID = 3
    };
    *is_same = s->image->build_id.len == 0 && fsvg_runs_same_release(s->image);
    if (s->image->build_id.len == 0 || !is_readable(path))
        return FSVG_OK;
    fsvg_str notes;
    FSVG_TRY(fsvg_read_file(path, &s->scratch, &notes, s->locator->err));
    for (uint32_t header[3]; notes.len >= sizeof header;) {
        memcpy(header, notes.ptr, sizeof header);
        fsvg_str owner = fsvg_str_skip(notes, sizeof header);
        fsvg_str value = fsvg_str_skip(owner, ((size_t)header[0] + 3) / 4 * 4);
        notes = fsvg_str_skip(value, ((size_t)header[1] + 3) / 4 * 4);
        if (header[2] != BUILD_ID || !fsvg_str_starts(owner, "GNU"))
            continue;
        fsvg_str found;
        FSVG_TRY(fsvg_build_id_text(&s->scratch, fsvg_str_head(value, header[1]), &found));
        *is_same = fsvg_is_same_build(s->image->build_id, found);
    }
    return FSVG_OK;
}

/* The kernel is slow to list its symbols, so perf's copy goes first. That is made once for a
 * build, though, and may be of another boot. */
static fsvg_status search_kernel(kernel_search *s)
{
    fsvg_locator *locator = s->locator;
    fsvg_str given;
    if (locator->folder) {
        FSVG_TRY(fsvg_arena_print(&s->scratch, &given, "%s/kallsyms", locator->folder));
        FSVG_TRY(read_kallsyms(s, given.ptr, true));
    }
    fsvg_strs copies = {0};
    FSVG_TRY(fsvg_list_cached_paths(locator, s->image->build_id, "kallsyms", &copies));
    for (size_t i = 0; i < copies.len; i++)
        FSVG_TRY(read_kallsyms(s, copies.items[i].ptr, false));
    bool is_same;
    FSVG_TRY(is_running(s, &is_same));
    s->needs_proof = s->image->build_id.len + s->image->kernel_release.len == 0;
    if (s->needs_proof && s->image->end_address == 0)
        return FSVG_OK;
    return is_same ? read_kallsyms(s, "/proc/kallsyms", s->image->recorded_at != 0) : FSVG_OK;
}

fsvg_status fsvg_name_kernel_code(fsvg_locator *locator, const fsvg_image *image,
                                  const fsvg_wanted_names *wanted, fsvg_list_outcome *outcome)
{
    *outcome = FSVG_LIST_MISSING;
    kernel_search s = {.locator = locator, .image = image, .wanted = wanted, .outcome = outcome};
    fsvg_status status = search_kernel(&s);
    fsvg_arena_free(&s.scratch);
    return status;
}
