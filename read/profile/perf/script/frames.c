#include "read/profile/perf/script/frames.h"

#include "model/rewrite.h"

#define FIRST_KERNEL_ADDRESS 0xFFFF800000000000U

enum {
    /* Addresses can differ without end, as a JIT's do, so the lines are dropped now and then. */
    MOST_BYTES = 24 << 20,
};

typedef struct frame_line {
    fsvg_str address, symbol, module;
    bool is_inlined;
} frame_line;

static fsvg_str without_offset(fsvg_str text)
{
    fsvg_split offset = fsvg_str_split_last(text, '+');
    uint64_t value;
    bool has_offset =
        offset.found && fsvg_str_starts(offset.after, "0x") && fsvg_parse_hex(offset.after, &value);
    return has_offset ? offset.before : text;
}

/* The offset of the parenthesis that the last one closes, or FSVG_NOT_FOUND. */
static size_t find_last_group(fsvg_str text)
{
    size_t depth = 0;
    for (size_t i = fsvg_str_ends(text, ")") ? text.len : 0; i-- > 0;) {
        depth += text.ptr[i] == ')';
        if (text.ptr[i] == '(' && --depth == 0)
            return i;
    }
    return FSVG_NOT_FOUND;
}

/* `text` is ` symbol (module)`. Fields such as `insn` may follow the module, and a path may hold
 * any parentheses. */
static void split_module(fsvg_str text, frame_line *line)
{
    size_t open = find_last_group(text);
    if (open != FSVG_NOT_FOUND && open > 0 && text.ptr[open - 1] == ' ') {
        line->symbol = fsvg_str_head(text, open);
        line->module = fsvg_str_skip(fsvg_str_head(text, text.len - 1), open + 1);
        return;
    }
    size_t start = FSVG_MIN(fsvg_str_find(text, " (/"), fsvg_str_find(text, " (["));
    line->symbol = fsvg_str_head(text, start);
    if (start == FSVG_NOT_FOUND)
        return;
    fsvg_str rest = fsvg_str_skip(text, start + 2);
    line->module = fsvg_str_head(rest, fsvg_str_find(rest, ") "));
    fsvg_str_drop_suffix(&line->module, ")");
}

static frame_line parse_frame_line(fsvg_str text)
{
    frame_line line = {0};
    fsvg_str_next_word(&text, &line.address);
    text = fsvg_str_trim_end(text);
    split_module(text, &line);
    line.symbol = without_offset(fsvg_str_trim(line.symbol));
    line.module = without_offset(line.module);
    fsvg_str_drop_suffix(&line.module, " (deleted)");
    line.is_inlined = fsvg_str_is(line.module, "inlined");
    if (line.is_inlined || fsvg_str_is(line.module, "[unknown]"))
        line.module.len = 0;
    if (fsvg_str_is(line.symbol, "[unknown]"))
        line.symbol.len = 0;
    return line;
}

static fsvg_status add_known(fsvg_perf_call_graph *graph, uint32_t id)
{
    const uint32_t *ends = graph->cache.frame_ends.items;
    graph->last_line_at = graph->frames.len;
    for (uint32_t i = id > 0 ? ends[id - 1] : 0; i < ends[id]; i++)
        FSVG_TRY(FSVG_PUSH(&graph->reader->scratch, graph->frames, graph->cache.frames.items[i]));
    return FSVG_OK;
}

static fsvg_status add_parsed(fsvg_perf_call_graph *graph, fsvg_str text, const frame_line *line)
{
    struct fsvg_perf_cache *cache = &graph->cache;
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&cache->arena, &cache->lines, text, &id));
    if (id == cache->frame_ends.len) {
        fsvg_perf_code code = {line->symbol, line->module, line->address, .first_line = 0};
        code.position.is_inlined = line->is_inlined;
        cache->named.len = 0;
        FSVG_TRY(fsvg_perf_name(graph->reader, &cache->arena, &code, &cache->named));
        for (size_t i = cache->named.len; i-- > 0;)
            FSVG_TRY(FSVG_PUSH(&cache->arena, cache->frames, cache->named.items[i].frame));
        FSVG_TRY(FSVG_PUSH(&cache->arena, cache->frame_ends, (uint32_t)cache->frames.len));
        cache->bytes += 2 * text.len;
    }
    return add_known(graph, id);
}

static fsvg_perf_code parse_source(const fsvg_reader *reader, fsvg_str text)
{
    fsvg_perf_code code = {0};
    text = fsvg_str_trim(text);
    code.position.is_inlined = fsvg_str_drop_suffix(&text, " (inlined)");
    /* Without debug information it is `module[address]`. */
    text = fsvg_str_split(text, '[').before;
    if (fsvg_str_starts(text, "??") || fsvg_str_starts(text, ":"))
        return code;
    code.source = text;
    fsvg_split place = fsvg_str_split_last(text, ':');
    uint64_t line;
    if (place.found && fsvg_parse_uint(place.after, &line) && line <= UINT32_MAX) {
        code.position.file = place.before;
        code.position.line = (uint32_t)line;
    }
    /* The line's file need not be the function's, but where each line is a frame, that is all one.
     */
    if (reader->options->lines || fsvg_perf_shows_source(reader))
        code.file = code.position.file;
    return code;
}

static fsvg_status place_frame(fsvg_perf_call_graph *graph, fsvg_str source, uint32_t *frame)
{
    fsvg_reader *reader = graph->reader;
    fsvg_perf_code code = parse_source(reader, source);
    fsvg_located located;
    FSVG_TRY(fsvg_perf_locate(reader, &graph->cache.arena,
                              fsvg_frame_describe(&reader->profile->frames, *frame), &code,
                              &located));
    *frame = located.frame;
    if (located.location == 0)
        return FSVG_OK;
    FSVG_TRY(FSVG_PUSH(&reader->scratch, graph->places.frames, located));
    return fsvg_perf_close_place(reader, &graph->places, frame);
}

static fsvg_status place_last_frame(fsvg_perf_call_graph *graph, fsvg_str source)
{
    if (graph->last_line_at >= graph->frames.len)
        return FSVG_OK;
    struct fsvg_perf_cache *cache = &graph->cache;
    uint32_t *frame = &graph->frames.items[graph->last_line_at];
    graph->last_line_at = graph->frames.len;
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(&cache->arena, &cache->sources, source, &id));
    uint64_t key = fsvg_pair(*frame, id);
    uint32_t placed = fsvg_map_get(&cache->placed_frames, key);
    if (placed != FSVG_NONE) {
        *frame = placed;
        return FSVG_OK;
    }
    FSVG_TRY(place_frame(graph, source, frame));
    return fsvg_map_set(&cache->arena, &cache->placed_frames, key, *frame);
}

/* Each line waits after a letter for its kind. */
enum {
    FRAME_LINE = 'f',
    SOURCE_LINE = 's',
};

static fsvg_status keep_waiting(fsvg_perf_call_graph *graph, char kind, fsvg_str line)
{
    fsvg_arena *arena = &graph->reader->scratch;
    FSVG_TRY(FSVG_PUSH(arena, graph->waiting, kind));
    FSVG_TRY(fsvg_buffer_append(arena, &graph->waiting, line));
    if (++graph->waiting_count > 2 * (size_t)FSVG_MAX_DEPTH)
        return fsvg_too_deep(graph->reader);
    return FSVG_PUSH(arena, graph->waiting, '\n');
}

static fsvg_status end_waiting(fsvg_perf_call_graph *graph, fsvg_str module)
{
    if (module.len == 0 && graph->waiting_address >= FIRST_KERNEL_ADDRESS)
        module = FSVG_STR(FSVG_PERF_KERNEL_MODULE);
    graph->lacks_modules |= module.len == 0;
    fsvg_str rest = fsvg_buffer_text(&graph->waiting);
    graph->waiting.len = graph->waiting_count = 0;
    for (fsvg_str text; fsvg_str_next_line(&rest, &text);) {
        bool is_source = text.ptr[0] == SOURCE_LINE;
        text = fsvg_str_skip(text, 1);
        frame_line line = parse_frame_line(text);
        line.module = module;
        FSVG_TRY(is_source ? place_last_frame(graph, text) : add_parsed(graph, text, &line));
    }
    return FSVG_OK;
}

fsvg_status fsvg_perf_add_frame_line(fsvg_perf_call_graph *graph, fsvg_str text)
{
    if (graph->cache.bytes > MOST_BYTES) {
        fsvg_arena_free(&graph->cache.arena);
        graph->cache = (struct fsvg_perf_cache){0};
    }
    text = fsvg_str_trim_end(text);
    uint32_t known = graph->waiting.len > 0 || !graph->cache.frame_ends.items
                         ? FSVG_NONE
                         : fsvg_intern_find(&graph->cache.lines, text);
    if (known != FSVG_NONE)
        return add_known(graph, known);

    frame_line line = parse_frame_line(text);
    uint64_t address = 0;
    fsvg_parse_hex(line.address, &address);
    bool is_same_address = address == graph->waiting_address;
    if (graph->waiting.len > 0 && !(is_same_address && line.is_inlined))
        FSVG_TRY(end_waiting(graph, is_same_address ? line.module : FSVG_STR("")));
    graph->last_line_at = graph->frames.len;
    if (line.is_inlined) {
        graph->waiting_address = address;
        return keep_waiting(graph, FRAME_LINE, text);
    }
    if (!fsvg_str_has(text, " (cookie)"))
        return add_parsed(graph, text, &line);
    graph->cookie = address;
    return FSVG_OK;
}

fsvg_status fsvg_perf_add_source_line(fsvg_perf_call_graph *graph, fsvg_str line)
{
    if (!fsvg_perf_shows_source(graph->reader) && !fsvg_reader_wants_lines(graph->reader))
        return FSVG_OK;
    return graph->waiting.len > 0 ? keep_waiting(graph, SOURCE_LINE, line)
                                  : place_last_frame(graph, line);
}

fsvg_status fsvg_perf_end_call_graph(fsvg_perf_call_graph *graph)
{
    return graph->waiting.len > 0 ? end_waiting(graph, FSVG_STR("")) : FSVG_OK;
}

/* Where a symbol is not what the debug information calls it (`fire.isra.0`), perf prints every
 * frame at the address as inlined. Such a frame is the function of its name, if just one module has
 * one. */
static fsvg_status join_frames_without_modules(fsvg_reader *reader)
{
    const fsvg_frames *frames = &reader->profile->frames;
    fsvg_arena *arena = &reader->scratch;
    fsvg_map by_name = {0}; /* 0 where there are several */
    for (uint32_t i = 1; i < frames->list.len; i++) {
        const fsvg_frame *frame = &frames->list.items[i];
        uint64_t name = fsvg_pair(frame->name, frame->file);
        if (frame->module != 0)
            FSVG_TRY(fsvg_map_set(arena, &by_name, name,
                                  fsvg_map_get(&by_name, name) == FSVG_NONE ? i : 0));
    }
    uint32_t *joined;
    FSVG_TRY(FSVG_ALLOC(arena, joined, frames->list.len));
    bool joins_any = false;
    for (uint32_t i = 1; i < frames->list.len; i++) {
        const fsvg_frame *frame = &frames->list.items[i];
        uint32_t same = fsvg_map_get(&by_name, fsvg_pair(frame->name, frame->file));
        bool joins = frame->module == 0 && frame->kind == FSVG_FRAME_FUNCTION && same != 0 &&
                     same != FSVG_NONE;
        joined[i] = joins ? same : i;
        joins_any |= joins;
    }
    return joins_any ? fsvg_replace_frames(reader->profile, joined, arena) : FSVG_OK;
}

fsvg_status fsvg_perf_finish_frames(fsvg_perf_call_graph *graph)
{
    FSVG_TRY(fsvg_perf_expand_places(graph->reader, &graph->places));
    return graph->lacks_modules ? join_frames_without_modules(graph->reader) : FSVG_OK;
}
