/* heaptrack's data: a line for each record, with numbers in hex. Strings (s), addresses (i) and
 * stacks (t) are numbered from 1 as they come, and kinds of allocation (a) from 0:
 *
 *     i ADDRESS MODULE FUNCTION FILE LINE ...      inlined functions first
 *     t ADDRESS CALLER
 *     a SIZE STACK
 *     + KIND     - KIND                            an allocation, and its release
 */
#include "base/pattern.h"
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/symbols/symbol.h"

enum {
    NEWEST_VERSION = 3,
    SIZED_STRINGS_VERSION = 3,
};

/* Leaks that heaptrack itself takes for those of the C library, the loader and GLib. */
static const char harmless_leaks[] =
    "__nss_module_allocate|__gconv_read_conf|__new_exitfn|"
    "tzset_internal|dl_open_worker|g_main_context_new|g_thread_self";

typedef struct address {
    size_t first, count; /* in `frames` */
    bool is_suppressed;
} address;

typedef struct stack {
    fsvg_sample sample;
    bool is_suppressed;
} stack;

typedef struct kind {
    int64_t size;
    uint32_t stack;
    int64_t allocations, temporary, live;
    /* `live` as it was at the latest peak, if `peak` is that one. If not, `live` has not changed.
     */
    int64_t at_peak;
    uint64_t peak;
} kind;

typedef struct heaptrack {
    fsvg_reader *reader;
    uint64_t version;
    fsvg_strs strings;
    FSVG_VEC(address) addresses;
    fsvg_located_list frames;
    FSVG_VEC(stack) stacks;
    FSVG_VEC(kind) kinds;
    uint64_t
        last_kind; /* of the allocation that came just before, or else 0, as heaptrack has it */
    int64_t live_bytes, peak_bytes;
    uint64_t peak; /* how often that rose */
    fsvg_buffer suppressions;
    fsvg_pattern *suppressed;
    FSVG_VEC(bool) suppressed_strings;
    bool has_ended;
} heaptrack;

static bool sniff_heaptrack(fsvg_str head)
{
    fsvg_str line, word;
    uint64_t number;
    head = fsvg_str_trim_start(fsvg_str_head(head, 256));
    if (!fsvg_str_drop_prefix(&head, "v ") || !fsvg_str_next_line(&head, &line))
        return false;
    while (fsvg_str_next_word(&line, &word))
        if (!fsvg_parse_hex(word, &number))
            return false;
    return fsvg_str_starts(head, "X ") || fsvg_str_starts(head, "x ");
}

/* Takes a number, which must be below `limit`. */
static bool take_number(fsvg_str *rest, uint64_t limit, uint64_t *number)
{
    fsvg_str word;
    return fsvg_str_next_word(rest, &word) && fsvg_parse_hex(word, number) && *number < limit;
}

static bool take_string(const heaptrack *file, fsvg_str *rest, fsvg_str *text, bool *is_suppressed)
{
    uint64_t index;
    if (!take_number(rest, file->strings.len, &index))
        return false;
    *text = file->strings.items[index];
    *is_suppressed |= file->suppressed_strings.items[index];
    return true;
}

/* LeakSanitizer's patterns, which the program may carry: only `*`, `^` and `$` are special. */
static fsvg_status add_suppression(heaptrack *file, fsvg_str text)
{
    fsvg_arena *arena = &file->reader->scratch;
    text = fsvg_str_trim(text);
    if (!fsvg_str_drop_prefix(&text, "leak:") || text.len == 0)
        return FSVG_OK;
    FSVG_TRY(FSVG_PUSH(arena, file->suppressions, '|'));
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '*' || fsvg_is_one_of(c, "\\.+?()[]{}|"))
            FSVG_TRY(FSVG_PUSH(arena, file->suppressions, c == '*' ? '.' : '\\'));
        FSVG_TRY(FSVG_PUSH(arena, file->suppressions, c));
    }
    return FSVG_OK;
}

/* Suppressions come before the strings. */
static fsvg_status add_string(heaptrack *file, fsvg_str text)
{
    fsvg_reader *reader = file->reader;
    bool is_suppressed;
    if (file->version >= SIZED_STRINGS_VERSION)
        text = fsvg_str_split(text, ' ').after;
    if (!file->suppressed) {
        fsvg_status status =
            fsvg_pattern_compile(fsvg_input_name(reader->in), fsvg_buffer_text(&file->suppressions),
                                 &reader->scratch, &file->suppressed, reader->err);
        FSVG_TRY(status == FSVG_ERR_USAGE ? FSVG_ERR_SYNTAX : status);
    }
    FSVG_TRY(fsvg_pattern_search(file->suppressed, text, &is_suppressed, reader->err));
    FSVG_TRY(FSVG_PUSH(&reader->scratch, file->suppressed_strings, is_suppressed));
    FSVG_TRY(fsvg_arena_copy(&reader->scratch, text, &text));
    return FSVG_PUSH(&reader->scratch, file->strings, text);
}

static fsvg_status add_frame(heaptrack *file, fsvg_frame_text text, bool is_inlined)
{
    fsvg_reader *reader = file->reader;
    fsvg_position position = {.line = text.line, .is_inlined = is_inlined};
    fsvg_located located;
    /* As in heaptrack, what `new` allocates is its caller's. */
    if (fsvg_str_is(text.name, "operator new") || fsvg_str_is(text.name, "operator new[]"))
        return FSVG_OK;
    if (text.name.len == 0)
        FSVG_TRY(fsvg_name_after_module(reader, &text));
    text.line = 0;
    FSVG_TRY(fsvg_reader_locate(reader, &text, position, &located));
    return FSVG_PUSH(&reader->scratch, file->frames, located);
}

static fsvg_status add_address(heaptrack *file, fsvg_str rest)
{
    address added = {.first = file->frames.len};
    fsvg_str module;
    uint64_t number;
    if (!take_number(&rest, UINT64_MAX, &number) ||
        !take_string(file, &rest, &module, &added.is_suppressed))
        return fsvg_malformed(file->reader, "expected an address and the number of its module");
    do {
        fsvg_frame_text text = {.module = module};
        number = 0;
        if ((rest.len > 0 && !take_string(file, &rest, &text.name, &added.is_suppressed)) ||
            (rest.len > 0 && !(take_string(file, &rest, &text.file, &added.is_suppressed) &&
                               take_number(&rest, UINT64_MAX, &number))))
            return fsvg_malformed(file->reader, "expected a function, a file and a line");
        text.name = fsvg_without_arguments(text.name);
        text.line = number <= INT32_MAX ? (uint32_t)number : 0;
        FSVG_TRY(add_frame(file, text, rest.len > 0));
    } while (rest.len > 0);
    added.count = file->frames.len - added.first;
    return FSVG_PUSH(&file->reader->scratch, file->addresses, added);
}

static fsvg_status add_stack(heaptrack *file, fsvg_str rest)
{
    uint64_t at, caller;
    if (!take_number(&rest, file->addresses.len, &at) ||
        !take_number(&rest, file->stacks.len, &caller))
        return fsvg_malformed(file->reader, "expected the numbers of an address and of a stack");
    const address *place = &file->addresses.items[at];
    stack added = file->stacks.items[caller];
    added.is_suppressed |= place->is_suppressed;
    if (place->count > 0)
        FSVG_TRY(fsvg_reader_enter_leaf_first(file->reader, file->frames.items + place->first,
                                              place->count, &added.sample));
    return FSVG_PUSH(&file->reader->scratch, file->stacks, added);
}

static fsvg_status add_kind(heaptrack *file, fsvg_str rest)
{
    uint64_t size, at;
    if (!take_number(&rest, INT64_MAX, &size) || !take_number(&rest, file->stacks.len, &at))
        return fsvg_malformed(file->reader, "expected a size and the number of a stack");
    return FSVG_PUSH(&file->reader->scratch, file->kinds,
                     (kind){.size = (int64_t)size, .stack = (uint32_t)at});
}

static void catch_up(const heaptrack *file, kind *changing)
{
    if (changing->peak != file->peak)
        changing->at_peak = changing->live;
    changing->peak = file->peak;
}

static fsvg_status count_event(heaptrack *file, bool is_allocation, fsvg_str number)
{
    uint64_t index;
    if (!fsvg_parse_hex(number, &index) || index >= file->kinds.len)
        return fsvg_malformed(file->reader, "expected the number of a kind of allocation");
    kind *changing = &file->kinds.items[index];
    catch_up(file, changing);
    if (is_allocation) {
        changing->allocations++;
        changing->live++;
        if (__builtin_add_overflow(file->live_bytes, changing->size, &file->live_bytes))
            return FSVG_ERR_OVERFLOW;
        file->peak += file->live_bytes > file->peak_bytes;
        file->peak_bytes = FSVG_MAX(file->peak_bytes, file->live_bytes);
    } else if (changing->live > 0) {
        changing->temporary += index == file->last_kind;
        changing->live--;
        file->live_bytes -= changing->size;
    }
    file->last_kind = is_allocation ? index : 0;
    return FSVG_OK;
}

static fsvg_status read_version(heaptrack *file, fsvg_str rest)
{
    uint64_t release;
    if (file->version > 0)
        return fsvg_malformed(file->reader,
                              "another recording starts here; keep each in a file of its own");
    if (!take_number(&rest, UINT64_MAX, &release) ||
        !take_number(&rest, NEWEST_VERSION + 1, &file->version) || file->version == 0)
        return fsvg_malformed(file->reader,
                              "only versions 1 to %d of heaptrack's format are known; run "
                              "`heaptrack_print -F out.folded FILE`, then draw out.folded",
                              NEWEST_VERSION);
    return FSVG_OK;
}

static fsvg_status read_line(heaptrack *file, fsvg_str line)
{
    fsvg_str rest = fsvg_str_trim_end(fsvg_str_skip(line, 2));
    switch (line.len > 0 ? line.ptr[0] : '#') {
    case '+':
    case '-':
        return count_event(file, line.ptr[0] == '+', rest);
    case 'a':
        return add_kind(file, rest);
    case 't':
        return add_stack(file, rest);
    case 'i':
        return add_address(file, rest);
    case 's':
        return add_string(file, rest);
    case 'S':
        return add_suppression(file, rest);
    case 'v':
        return read_version(file, rest);
    case 'x':
    case 'm':
        return fsvg_malformed(
            file->reader,
            "this raw recording has no names yet; run the command that heaptrack printed as it "
            "ended, or pipe `zstd -dc FILE` through heaptrack_interpret, from its libexec folder");
    case '#':
        file->has_ended |= fsvg_str_starts(rest, "ips:");
        return FSVG_OK;
    default: /* the command, the machine, the time and resident memory */
        return fsvg_is_one_of(line.ptr[0], "XIcRA")
                   ? FSVG_OK
                   : fsvg_reader_stray(file->reader, "one of heaptrack's records", line);
    }
}

static fsvg_status record_kinds(heaptrack *file)
{
    static const struct {
        const char *name, *unit;
        fsvg_resource resource;
    } metrics[] = {
        {"peak", FSVG_UNIT_BYTES, FSVG_RESOURCE_LIVE},
        {"leaked", FSVG_UNIT_BYTES, FSVG_RESOURCE_LIVE},
        {"allocations", "allocations", FSVG_RESOURCE_ALLOCATED},
        {"temporary", "allocations", FSVG_RESOURCE_ALLOCATED},
        {"allocated", FSVG_UNIT_BYTES, FSVG_RESOURCE_ALLOCATED},
    };
    fsvg_weight weights[FSVG_COUNT(metrics)] = {0};
    for (size_t i = 0; i < FSVG_COUNT(metrics); i++)
        FSVG_TRY(fsvg_reader_metric(file->reader, metrics[i].name, metrics[i].unit,
                                    fsvg_exact(metrics[i].resource), &weights[i].metric));
    for (size_t i = 0; i < file->kinds.len; i++) {
        kind *at = &file->kinds.items[i];
        const stack *where = &file->stacks.items[at->stack];
        catch_up(file, at);
        if (__builtin_mul_overflow(at->allocations, at->size, &weights[4].amount.digits))
            return FSVG_ERR_OVERFLOW;
        weights[0].amount.digits = at->at_peak * at->size;
        weights[1].amount.digits = where->is_suppressed ? 0 : at->live * at->size;
        weights[2].amount.digits = at->allocations;
        weights[3].amount.digits = at->temporary;
        FSVG_TRY(fsvg_profile_record(file->reader->profile, where->sample, FSVG_NO_TIME, weights,
                                     FSVG_COUNT(weights)));
    }
    return FSVG_OK;
}

static fsvg_status read_heaptrack(fsvg_reader *reader)
{
    heaptrack file = {.reader = reader};
    fsvg_arena *arena = &reader->scratch;
    FSVG_TRY(FSVG_EXTEND(arena, file.strings, 1));
    FSVG_TRY(FSVG_EXTEND(arena, file.suppressed_strings, 1));
    FSVG_TRY(FSVG_EXTEND(arena, file.addresses, 1));
    FSVG_TRY(FSVG_EXTEND(arena, file.stacks, 1));
    FSVG_TRY(fsvg_buffer_append(arena, &file.suppressions, fsvg_str_of(harmless_leaks)));
    for (fsvg_str line; fsvg_input_next_line(reader->in, &line);) {
        fsvg_status status = read_line(&file, line);
        /* A recording that was killed may end within a line. */
        if (status != FSVG_ERR_SYNTAX || fsvg_input_peek(reader->in, 1).len > 0 ||
            file.kinds.len == 0)
            FSVG_TRY(status);
    }
    if (!file.has_ended)
        FSVG_TRY(fsvg_reader_cut(
            reader, "The recording has no end, so what was still in use counts as leaked."));
    return record_kinds(&file);
}

const fsvg_format fsvg_format_heaptrack = {
    .name = "heaptrack",
    .summary = "heaptrack's recordings: heaptrack.app.1234.zst",
    .sniff = sniff_heaptrack,
    .read = read_heaptrack,
    .is_lines = true,
};
