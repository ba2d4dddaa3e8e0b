#include "analyze/profile/annotation.h"

#include "base/sort.h"
#include "base/utf8.h"

enum {
    LONGEST_LINE = 240, /* bytes */
    TAB_STOP = 4,
};

/* Locations that differ only in inlining, or in a mark on their frame, are one line. */
typedef struct line_key {
    uint32_t function, file, line;
} line_key;

typedef struct line_table {
    const fsvg_summary *summary;
    fsvg_arena scratch;
    FSVG_VEC(line_key) keys;
    uint32_t *line_of, *function_of; /* by location; FSVG_NONE if it has no line */
    fsvg_cost *by_line, *placed_by_function;
} line_table;

static fsvg_status identify_lines(line_table *table)
{
    const fsvg_lines *lines = &table->summary->profile->lines;
    size_t count = lines->locations.texts.len;
    fsvg_intern known = {0};
    FSVG_TRY(FSVG_ALLOC(&table->scratch, table->line_of, count));
    FSVG_TRY(FSVG_ALLOC(&table->scratch, table->function_of, count));
    for (uint32_t id = 0; id < count; id++)
        table->line_of[id] = table->function_of[id] = FSVG_NONE;
    for (size_t path = 1; path < lines->paths.parent.len; path++) {
        uint32_t id = lines->paths.frame.items[path];
        fsvg_location at = fsvg_lines_location(lines, id);
        line_key key = {table->summary->functions.by_frame[at.frame], at.file, at.line};
        if (key.line == 0 || key.function == FSVG_NONE || table->line_of[id] != FSVG_NONE)
            continue;
        table->function_of[id] = key.function;
        FSVG_TRY(fsvg_intern_add(&table->scratch, &known,
                                 (fsvg_str){(const char *)&key, sizeof key}, &table->line_of[id]));
        if (table->line_of[id] == table->keys.len)
            FSVG_TRY(FSVG_PUSH(&table->scratch, table->keys, key));
    }
    return FSVG_OK;
}

/* The paths are a tree like the stacks, so lines add up as functions do. But a path may end short
 * of its stack, and then its last line has no self weight. */
static fsvg_status weigh_lines(line_table *table)
{
    const fsvg_summary *summary = table->summary;
    const fsvg_profile *profile = summary->profile;
    const fsvg_stacks *paths = &profile->lines.paths;
    fsvg_tree tree = {
        .count = paths->parent.len, .parent = paths->parent.items, .frame = paths->frame.items};
    int64_t *ending, *self;
    FSVG_TRY(FSVG_ALLOC(&table->scratch, ending, tree.count));
    FSVG_TRY(FSVG_ALLOC(&table->scratch, self, tree.count));
    for (size_t i = 0; i < profile->samples.len; i++) {
        fsvg_sample sample = profile->samples.items[i];
        int64_t weight = fsvg_sample_weight(&profile->metrics.items[summary->metric], i);
        uint32_t leaf = summary->functions.by_frame[profile->stacks.frame.items[sample.stack]];
        ending[sample.lines] += weight;
        self[sample.lines] += table->function_of[tree.frame[sample.lines]] == leaf ? weight : 0;
    }
    FSVG_TRY(fsvg_tree_set_weights(&tree, ending, NULL, &table->scratch));
    tree.self = self;
    FSVG_TRY(fsvg_costs_by_key(&tree, table->line_of, table->keys.len, &table->scratch,
                               &table->by_line));
    return fsvg_costs_by_key(&tree, table->function_of, summary->functions.len, &table->scratch,
                             &table->placed_by_function);
}

static int by_file_and_line(const void *context, uint32_t left, uint32_t right)
{
    const line_table *table = context;
    const fsvg_frames *frames = &table->summary->profile->frames;
    line_key a = table->keys.items[left], b = table->keys.items[right];
    if (a.file == b.file)
        return FSVG_COMPARE(a.line, b.line);
    return fsvg_str_compare(fsvg_frames_string(frames, a.file), fsvg_frames_string(frames, b.file));
}

static fsvg_status list_lines(line_table *table, fsvg_arena *arena, fsvg_annotation *by_function)
{
    const fsvg_functions *functions = &table->summary->functions;
    uint32_t *order;
    FSVG_TRY(identify_lines(table));
    FSVG_TRY(weigh_lines(table));
    FSVG_TRY(FSVG_ALLOC(&table->scratch, order, table->keys.len));
    for (uint32_t i = 0; i < table->keys.len; i++)
        order[i] = i;
    FSVG_TRY(fsvg_sort_ids(order, table->keys.len, by_file_and_line, table));
    for (size_t i = 0; i < table->keys.len; i++) {
        line_key key = table->keys.items[order[i]];
        fsvg_annotation *of = &by_function[key.function];
        if (of->listings.len == 0 || of->listings.items[of->listings.len - 1].file != key.file)
            FSVG_TRY(FSVG_PUSH(arena, of->listings, (fsvg_listing){.file = key.file}));
        FSVG_TRY(FSVG_PUSH(arena, of->listings.items[of->listings.len - 1].lines,
                           (fsvg_listed_line){.line = key.line, .cost = table->by_line[order[i]]}));
    }
    for (size_t i = 0; i < functions->len; i++) {
        fsvg_cost all = functions->items[i].cost, placed = table->placed_by_function[i];
        int64_t self = all.self - placed.self;
        by_function[i].unplaced = (fsvg_cost){self, FSVG_MAX(all.total - placed.total, self)};
    }
    return FSVG_OK;
}

fsvg_status fsvg_annotate(const fsvg_summary *summary, fsvg_arena *arena,
                          fsvg_annotations *annotations)
{
    *annotations = (fsvg_annotations){0};
    FSVG_TRY(FSVG_ALLOC(arena, annotations->by_function, summary->functions.len));
    line_table table = {.summary = summary};
    fsvg_status status = list_lines(&table, arena, annotations->by_function);
    fsvg_arena_free(&table.scratch);
    return status;
}

/* Tabs become spaces, since the columns before a line would shift their stops. */
static fsvg_status readable_text(fsvg_str line, fsvg_arena *arena, fsvg_str *text)
{
    char spaced[LONGEST_LINE * TAB_STOP];
    size_t len = 0;
    line = fsvg_str_trim_end(line);
    fsvg_str head = fsvg_utf8_head(line, LONGEST_LINE);
    for (size_t i = 0; i < head.len; i++) {
        spaced[len++] = (char)(head.ptr[i] == '\t' ? ' ' : head.ptr[i]);
        while (head.ptr[i] == '\t' && len % TAB_STOP != 0)
            spaced[len++] = ' ';
    }
    return fsvg_arena_print(arena, text, "%.*s%s", (int)len, spaced,
                            head.len < line.len ? "…" : "");
}

static fsvg_status add_lines(fsvg_listing *listing, const fsvg_strs *source, uint64_t first,
                             uint64_t last, fsvg_arena *arena)
{
    for (uint64_t line = first; line <= FSVG_MIN(last, source->len); line++) {
        fsvg_listed_line added = {.line = (uint32_t)line};
        FSVG_TRY(readable_text(source->items[line - 1], arena, &added.text));
        FSVG_TRY(FSVG_PUSH(arena, listing->lines, added));
    }
    return FSVG_OK;
}

fsvg_status fsvg_add_source(fsvg_listing *listing, const fsvg_strs *source, uint32_t start,
                            uint32_t context, fsvg_arena *arena)
{
    fsvg_listing costly = *listing;
    *listing = (fsvg_listing){.file = costly.file, .has_source = true};
    uint64_t first = costly.lines.items[0].line;
    uint64_t done = start > 0 && start < first ? start : first - FSVG_MIN(first - 1, context);
    size_t i = 0;
    FSVG_TRY(add_lines(listing, source, done, done, arena));
    for (; i < costly.lines.len && costly.lines.items[i].line <= source->len; i++) {
        uint64_t line = costly.lines.items[i].line, next = done + 1;
        /* A gap is not worth its mark unless it is longer than the context. */
        if (line - done > (uint64_t)3 * context + 1) {
            FSVG_TRY(add_lines(listing, source, next, done + context, arena));
            next = line - context;
        }
        FSVG_TRY(add_lines(listing, source, next, line, arena));
        listing->lines.items[listing->lines.len - 1].cost = costly.lines.items[i].cost;
        done = line;
    }
    FSVG_TRY(add_lines(listing, source, done + 1, done + context, arena));
    for (; i < costly.lines.len; i++)
        FSVG_TRY(FSVG_PUSH(arena, listing->lines, costly.lines.items[i]));
    return FSVG_OK;
}

bool fsvg_shows_source(const fsvg_annotations *annotations)
{
    for (size_t i = 0; i < annotations->shown.len; i++) {
        const fsvg_annotation *of = &annotations->by_function[annotations->shown.items[i]];
        for (size_t k = 0; k < of->listings.len; k++)
            if (of->listings.items[k].has_source)
                return true;
    }
    return false;
}

fsvg_str fsvg_listing_file(const fsvg_summary *summary, uint32_t function,
                           const fsvg_listing *listing)
{
    const fsvg_frames *frames = &summary->profile->frames;
    uint32_t own = frames->list.items[summary->functions.items[function].frame].file;
    return fsvg_frames_string(frames, listing->file ? listing->file : own);
}

bool fsvg_listing_is_elsewhere(const fsvg_summary *summary, uint32_t function,
                               const fsvg_listing *listing)
{
    return listing->file != 0 && fsvg_listing_file(summary, function, &(fsvg_listing){0}).len > 0;
}
