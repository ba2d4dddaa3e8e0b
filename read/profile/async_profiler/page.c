/* async-profiler's HTML flame graph. Its script ends in a line for each frame, depth first. Nothing
 * is run: the lines are read as data. Version 2 writes
 *
 *     f(LEVEL,LEFT,WIDTH,TYPE,'name')
 *
 * From version 3 on, names are in a pool, each after a character for how much it shares with the
 * one before. A key is an index there and a type, and a missing width is the previous frame's:
 *
 *     f(KEY,LEVEL,LEFT,WIDTH)     u(KEY,WIDTH), a level up     n(KEY,WIDTH), on the same level
 */
#include "read/formats.h"
#include "read/profile/async_profiler/frames.h"
#include "read/profile/dumps/printed_frames.h"

enum {
    TYPE_BITS = 3,
    KERNEL_TYPE = 5,
    MOST_REVERSED_FRAMES = 50000000,
};

typedef struct box {
    uint32_t frame, parent; /* the first box is its own */
    int64_t own;
} box;

typedef struct page {
    fsvg_reader *reader;
    fsvg_str title, unit;
    bool has_pool, in_pool, has_ended, is_comparison;
    bool is_reversed, may_be_reversed;
    fsvg_strs pool;
    fsvg_map frame_by_key;
    fsvg_frame_memo memo;
    fsvg_buffer name;
    FSVG_VEC(box) boxes;
    fsvg_ids path;         /* the last box, after its ancestors */
    uint64_t level, width; /* of that one */
} page;

static bool sniff_page(fsvg_str head)
{
    return fsvg_str_starts(fsvg_str_trim_start(head), "<") &&
           fsvg_str_has(head, ">async-profiler</a>") && fsvg_str_has(head, "function f(");
}

/* Appends a string that starts after its quote. Version 2 does not escape a backslash. */
static fsvg_status unquote(page *p, fsvg_str text)
{
    fsvg_split content = fsvg_str_split_last(text, '\'');
    if (!content.found)
        return fsvg_malformed(p->reader, "expected a name in quotes");
    for (text = content.before; text.len > 0;) {
        fsvg_split escape = fsvg_str_split(text, '\\');
        bool escapes = fsvg_str_starts(escape.after, "'") || fsvg_str_starts(escape.after, "\\");
        FSVG_TRY(fsvg_buffer_append(
            &p->reader->scratch, &p->name,
            fsvg_str_head(text, escape.before.len + (escape.found && !escapes))));
        if (escapes)
            FSVG_TRY(FSVG_PUSH(&p->reader->scratch, p->name, escape.after.ptr[0]));
        text = fsvg_str_skip(escape.after, escapes);
    }
    return FSVG_OK;
}

static fsvg_status add_to_pool(page *p, fsvg_str line)
{
    fsvg_arena *arena = &p->reader->scratch;
    p->name.len = 0;
    FSVG_TRY(unquote(p, fsvg_str_skip(line, 1)));
    fsvg_str text = fsvg_buffer_text(&p->name), shared = FSVG_STR("");
    if (p->pool.len > 0 && text.len > 0) {
        shared = fsvg_str_head(p->pool.items[p->pool.len - 1], (uint8_t)(text.ptr[0] - ' '));
        text = fsvg_str_skip(text, 1);
    }
    FSVG_TRY(fsvg_arena_print(arena, &text, "%.*s%.*s", FSVG_SPREAD(shared), FSVG_SPREAD(text)));
    return FSVG_PUSH(arena, p->pool, text);
}

static fsvg_resource resource_of(fsvg_str title)
{
    static const struct {
        const char *title;
        fsvg_resource resource;
    } engines[] = {
        {"CPU profile", FSVG_RESOURCE_CPU},
        {"cycles", FSVG_RESOURCE_CPU},
        {"Wall clock profile", FSVG_RESOURCE_WALL},
        {"Allocation profile", FSVG_RESOURCE_ALLOCATED},
        {"Malloc/free profile", FSVG_RESOURCE_ALLOCATED},
        {"Lock profile", FSVG_RESOURCE_BLOCKED},
        {"Native lock profile", FSVG_RESOURCE_BLOCKED},
    };
    for (size_t i = 0; i < FSVG_COUNT(engines); i++)
        if (fsvg_str_starts(title, engines[i].title))
            return engines[i].resource;
    return FSVG_RESOURCE_UNKNOWN;
}

static fsvg_status find_keyed_frame(page *p, uint64_t key, uint32_t *frame)
{
    fsvg_reader *reader = p->reader;
    if (key >> TYPE_BITS >= p->pool.len)
        return fsvg_malformed(reader, "expected the number of a name, below %zu", p->pool.len);
    if ((*frame = fsvg_map_get(&p->frame_by_key, key)) != FSVG_NONE)
        return FSVG_OK;
    fsvg_str name = p->pool.items[key >> TYPE_BITS];
    fsvg_located located;
    /* In a profile of allocations, that type is a class allocated outside a TLAB. */
    if (key % (1 << TYPE_BITS) == KERNEL_TYPE && resource_of(p->title) != FSVG_RESOURCE_ALLOCATED)
        FSVG_TRY(fsvg_arena_print(&reader->scratch, &name, "%.*s_[k]", FSVG_SPREAD(name)));
    FSVG_TRY(fsvg_async_profiler_frame(reader, name, &located));
    *frame = located.frame;
    return fsvg_map_set(&reader->scratch, &p->frame_by_key, key, *frame);
}

static fsvg_status add_box(page *p, uint64_t level, uint32_t frame)
{
    fsvg_arena *arena = &p->reader->scratch;
    if (level > p->path.len || (level == 0) != (p->boxes.len == 0))
        return fsvg_malformed(p->reader, "expected a frame that stands on the one before");
    if (level > FSVG_MAX_DEPTH)
        return fsvg_too_deep(p->reader);
    box added = {frame, level > 0 ? p->path.items[level - 1] : 0, (int64_t)p->width};
    if (added.own < 0 || (level > 0 && added.own > p->boxes.items[added.parent].own))
        return fsvg_malformed(p->reader, "the frames on a frame are wider than it is");
    if (level > 0)
        p->boxes.items[added.parent].own -= added.own;
    p->path.len = (size_t)level;
    FSVG_TRY(FSVG_PUSH(arena, p->path, (uint32_t)p->boxes.len));
    return FSVG_PUSH(arena, p->boxes, added);
}

/* Takes as many numbers as there are before a name or the end, up to four. */
static size_t take_numbers(fsvg_str *arguments, uint64_t numbers[4])
{
    size_t count = 0;
    for (fsvg_str word; count < 4 && fsvg_str_next_field(arguments, ',', &word); count++) {
        fsvg_str_drop_suffix(&word, ")");
        if (!fsvg_parse_uint(word, &numbers[count]))
            break;
    }
    return count;
}

static fsvg_status read_call(page *p, char function, fsvg_str arguments)
{
    uint64_t numbers[4] = {0};
    size_t count = take_numbers(&arguments, numbers), width_at = function == 'f' ? 3 : 1;
    fsvg_located named;
    if (count < width_at || (!p->has_pool && !fsvg_str_drop_prefix(&arguments, "'")))
        return fsvg_malformed(p->reader, "expected a frame's place and name");
    if (!p->has_pool) {
        p->name.len = 0;
        p->width = numbers[2];
        FSVG_TRY(unquote(p, arguments));
        FSVG_TRY(fsvg_memo_frame(p->reader, &p->memo, fsvg_buffer_text(&p->name),
                                 fsvg_async_profiler_frame, &named));
        return add_box(p, numbers[0], named.frame);
    }
    if (numbers[width_at] > 0)
        p->width = numbers[width_at];
    FSVG_TRY(find_keyed_frame(p, numbers[0], &named.frame));
    p->level = function == 'f' ? numbers[1] : p->level + (function == 'u');
    return add_box(p, p->level, named.frame);
}

static fsvg_status read_setting(page *p, fsvg_str line)
{
    fsvg_arena *arena = &p->reader->scratch;
    if (fsvg_str_drop_prefix(&line, "<h1>"))
        return fsvg_arena_copy(arena, fsvg_str_split(line, '<').before, &p->title);
    if (fsvg_str_drop_prefix(&line, "const units = '"))
        return fsvg_arena_copy(arena, fsvg_str_split(line, '\'').before, &p->unit);
    p->has_pool |= p->in_pool = fsvg_str_is(line, "const cpool = [");
    p->is_reversed |= fsvg_str_ends(line, " reverse = true;");
    p->may_be_reversed |= fsvg_str_is(line, "let inverted = true;");
    p->is_comparison |= fsvg_str_starts(line, "const maxdiff = ") && !fsvg_str_ends(line, "-1;");
    p->has_ended |= p->boxes.len > 0 && fsvg_str_has(line, "</script>");
    return FSVG_OK;
}

static fsvg_status read_line(page *p, fsvg_str line)
{
    if (p->in_pool && fsvg_str_starts(line, "'"))
        return add_to_pool(p, line);
    if (line.len > 3 && line.ptr[1] == '(' && fsvg_is_one_of(line.ptr[0], "fun") &&
        fsvg_is_digit(line.ptr[2]) && fsvg_str_ends(line, ")"))
        return read_call(p, line.ptr[0], fsvg_str_skip(line, 2));
    return line.len > 0 ? read_setting(p, line) : FSVG_OK;
}

static bool is_thread(const page *p, size_t id)
{
    return p->reader->profile->frames.list.items[p->boxes.items[id].frame].kind == FSVG_FRAME_GROUP;
}

/* Version 4 writes the same for --reverse as for --inverted, which only hangs the graph from the
 * top. Stacks start in few functions, and end in many. */
static fsvg_status settle_direction(page *p)
{
    enum {
        FIRST = 1,
        LAST = 2
    };
    uint8_t *seen;
    size_t firsts = 0, lasts = 0;
    FSVG_TRY(FSVG_ALLOC(&p->reader->scratch, seen, p->reader->profile->frames.list.len));
    for (size_t id = 1; id < p->boxes.len; id++) {
        const box *at = &p->boxes.items[id];
        bool is_first = !is_thread(p, id) && (at->parent == 0 || is_thread(p, at->parent));
        firsts += is_first && !(seen[at->frame] & FIRST);
        lasts += at->own > 0 && !(seen[at->frame] & LAST);
        seen[at->frame] |= (is_first ? FIRST : 0) | (at->own > 0 ? LAST : 0);
    }
    p->is_reversed = firsts >= lasts;
    return fsvg_reader_caveat(p->reader,
                              "The page hangs from the top, and does not say why; by its shape, it "
                              "was written with %s.",
                              p->is_reversed ? "--reverse" : "--inverted");
}

/* A thread is the root of a reversed stack too. */
static fsvg_status find_stack(page *p, const uint32_t *stacks, uint32_t id, size_t *work,
                              uint32_t *stack)
{
    const box *boxes = p->boxes.items;
    uint32_t root = id;
    for (; p->is_reversed && root > 0 && !is_thread(p, root); root = boxes[root].parent)
        if (++*work > MOST_REVERSED_FRAMES)
            return fsvg_fail_at(p->reader->err, p->reader->in, FSVG_ERR_LIMIT,
                                "its reversed stacks pass the limit of 50,000,000 frames");
    *stack = stacks[root];
    for (; id != root; id = boxes[id].parent)
        FSVG_TRY(fsvg_profile_push(p->reader->profile, boxes[id].frame, stack));
    return FSVG_OK;
}

static fsvg_status record_boxes(page *p, uint32_t metric)
{
    fsvg_profile *profile = p->reader->profile;
    uint32_t *stacks;
    size_t work = 0;
    FSVG_TRY(FSVG_ALLOC(&p->reader->scratch, stacks, p->boxes.len));
    for (uint32_t id = 0; id < p->boxes.len; id++) {
        const box *at = &p->boxes.items[id];
        fsvg_sample sample = {0};
        stacks[id] = stacks[at->parent];
        if (id > 0 && (!p->is_reversed || is_thread(p, id)))
            FSVG_TRY(fsvg_profile_push(profile, at->frame, &stacks[id]));
        if (at->own == 0)
            continue;
        FSVG_TRY(find_stack(p, stacks, id, &work, &sample.stack));
        FSVG_TRY(fsvg_profile_record(profile, sample, FSVG_NO_TIME,
                                     &(fsvg_weight){metric, {at->own, 0}}, 1));
    }
    return FSVG_OK;
}

/* Before 4.5, only the profiler's own title gives the unit, as in "Lock profile (ns)". */
static fsvg_status add_metric(page *p, uint32_t *metric)
{
    fsvg_resource resource = resource_of(p->title);
    fsvg_str unit = fsvg_str_split_last(p->title, '(').after;
    if (p->unit.len > 0)
        return fsvg_async_profiler_metric(p->reader, p->unit, resource, metric);
    if (fsvg_str_drop_suffix(&unit, ")") &&
        (fsvg_str_is(unit, "ns") || fsvg_str_is(unit, "bytes") || fsvg_str_is(unit, "total")))
        return fsvg_async_profiler_metric(p->reader, unit, resource, metric);
    if (resource != FSVG_RESOURCE_UNKNOWN)
        return fsvg_reader_samples(p->reader, resource, metric);
    return fsvg_reader_metric(p->reader, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES,
                              fsvg_measuring(resource), metric);
}

static fsvg_status read_page(fsvg_reader *reader)
{
    page p = {.reader = reader};
    uint32_t metric;
    for (fsvg_str line; fsvg_input_next_line(reader->in, &line);)
        FSVG_TRY(read_line(&p, fsvg_str_trim(line)));
    if (!p.has_ended)
        return fsvg_malformed(reader, "the page is cut off before the end of its frames");
    if (p.is_comparison)
        FSVG_TRY(fsvg_reader_caveat(reader, "The page is a comparison, of which only the later "
                                            "profile is whole; that one is shown."));
    if (p.may_be_reversed)
        FSVG_TRY(settle_direction(&p));
    FSVG_TRY(add_metric(&p, &metric));
    return record_boxes(&p, metric);
}

const fsvg_format fsvg_format_async_profiler_html = {
    .name = "async-profiler-html",
    .summary = "async-profiler's HTML flame graph",
    .sniff = sniff_page,
    .read = read_page,
    .is_lines = true,
};
