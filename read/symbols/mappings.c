/* Decodes a source map's mappings against the text that they describe. */
#include "read/symbols/source_map.h"

#include "base/sort.h"
#include "read/size/web/lexer.h"
#include "read/symbols/vlq.h"

#include <stdlib.h>

enum {
    LONG_RUN = 4 << 10, /* bytes; minifiers map every few tokens */
    STRAY_PERCENT = 2,  /* of mappings may point past the text, as tools edit it after mapping */
    UNMAPPED = 0,       /* the first source */
};

typedef struct segment {
    int64_t column;
    uint32_t source; /* in its section, or FSVG_NONE */
    uint32_t order;
} segment;

/* Walks forward through the text, giving what it passes to `owner`. */
typedef struct painter {
    fsvg_str text;
    size_t at, line_end; /* the line's end is before its LF or CRLF */
    int64_t line, column;
    bool is_ascii; /* the line is, so its columns are bytes */
    uint32_t owner;
    uint64_t mappings, strays; /* all so far, and those past the end of their line or the text */
    fsvg_arena *arena;
    fsvg_module *module;
    fsvg_intern names;     /* by source id */
    fsvg_int64s long_runs; /* their bytes, by source id */
    fsvg_int64s lengths;   /* of the original texts, by source id; 0 when unknown */
    FSVG_VEC(segment) segments;
    fsvg_vlq_digits digits;
} painter;

static fsvg_status find_source(painter *p, fsvg_str name, uint32_t *source)
{
    FSVG_TRY(fsvg_intern_add(p->arena, &p->names, name, source));
    if (*source < p->module->sources.len)
        return FSVG_OK;
    return fsvg_module_add_source(p->arena, p->module, name, FSVG_NONE);
}

/* One long string or embedded file is rightly one mapping, and so is a JSON source. */
static bool is_one_token(fsvg_str run, fsvg_str source)
{
    fsvg_str start = fsvg_str_head(run, 100);
    if (fsvg_str_ends(source, ".json") || fsvg_str_has(start, "data:"))
        return true;
    if (run.ptr[0] == '/')
        return true; /* a regular expression */
    return strchr("\"'`", run.ptr[0]) && run.len - fsvg_string_length(run) < LONG_RUN;
}

static fsvg_status paint_to(painter *p, size_t end)
{
    fsvg_str run = {p->text.ptr + p->at, end - p->at};
    p->at = end;
    if (run.len >= LONG_RUN && p->owner != UNMAPPED &&
        !is_one_token(run, p->module->sources.items[p->owner].name)) {
        FSVG_TRY(FSVG_EXTEND(p->arena, p->long_runs, (size_t)p->owner + 1));
        p->long_runs.items[p->owner] += (int64_t)run.len;
    }
    return fsvg_module_add_run(p->arena, p->module, p->owner, run.len);
}

static void measure_line(painter *p)
{
    fsvg_str line = fsvg_str_split(fsvg_str_skip(p->text, p->at), '\n').before;
    fsvg_str_drop_suffix(&line, "\r");
    p->line_end = p->at + line.len;
    p->column = 0;
    uint64_t words = 0;
    size_t i = 0;
    for (uint64_t word; i + sizeof word <= line.len; i += sizeof word) {
        memcpy(&word, line.ptr + i, sizeof word);
        words |= word;
    }
    for (; i < line.len; i++)
        words |= (unsigned char)line.ptr[i];
    p->is_ascii = (words & 0x8080808080808080) == 0;
}

static fsvg_status seek_line(painter *p, int64_t line)
{
    for (; p->line < line && p->at < p->text.len; p->line++) {
        FSVG_TRY(paint_to(p, p->line_end));
        p->owner = UNMAPPED;
        size_t ending = fsvg_str_starts(fsvg_str_skip(p->text, p->at), "\r\n") ? 2 : 1;
        FSVG_TRY(paint_to(p, FSVG_MIN(p->at + ending, p->text.len)));
        measure_line(p);
    }
    return FSVG_OK;
}

/* Columns count UTF-16 units. */
static fsvg_status seek_column(painter *p, int64_t column)
{
    const unsigned char *bytes = (const unsigned char *)p->text.ptr;
    size_t end = p->at;
    int64_t reached = p->column;
    if (p->is_ascii && column > reached) {
        end += FSVG_MIN((uint64_t)(column - reached), p->line_end - end);
        reached += (int64_t)(end - p->at);
    }
    while (reached < column && end < p->line_end) {
        unsigned char lead = bytes[end++];
        reached += lead >= 0xF0 ? 2 : 1;
        while (lead >= 0xC0 && end < p->line_end && (bytes[end] & 0xC0) == 0x80)
            end++;
    }
    p->column = reached;
    return paint_to(p, end);
}

static int by_column(const void *left, const void *right)
{
    const segment *a = left, *b = right;
    return a->column != b->column ? FSVG_COMPARE(a->column, b->column)
                                  : FSVG_COMPARE(a->order, b->order);
}

static fsvg_status paint_segments(painter *p, const uint32_t *source_ids)
{
    segment *segments = p->segments.items;
    for (size_t i = 1; i < p->segments.len; i++) {
        if (segments[i].column < segments[i - 1].column) {
            qsort(segments, p->segments.len, sizeof *segments, by_column);
            break;
        }
    }
    for (size_t i = 0; i < p->segments.len; i++) {
        FSVG_TRY(seek_column(p, segments[i].column));
        p->strays += segments[i].source != FSVG_NONE && segments[i].column > p->column + 1;
        p->owner = segments[i].source == FSVG_NONE ? UNMAPPED : source_ids[segments[i].source];
    }
    return FSVG_OK;
}

static fsvg_status decode_line(painter *p, const fsvg_map_section *section, fsvg_str line,
                               int64_t column, int64_t *source, fsvg_error *err)
{
    p->segments.len = 0;
    while (line.len > 0) {
        int64_t fields[5];
        if (line.ptr[0] == ',') {
            line = fsvg_str_skip(line, 1);
            continue;
        }
        size_t offset = (size_t)(line.ptr - section->mappings.ptr);
        size_t count = fsvg_take_segment(&p->digits, &line, fields);
        if (count == 0)
            return fsvg_fail(err, FSVG_ERR_SYNTAX, "\"mappings\" is malformed at character %zu",
                             offset);
        column += fields[0];
        *source += count > 1 ? fields[1] : 0;
        if (count > 1 && (uint64_t)*source >= section->sources.len)
            return fsvg_fail(err, FSVG_ERR_SYNTAX,
                             "\"mappings\" names source %lld of %zu at character %zu",
                             (long long)*source, section->sources.len, offset);
        segment next = {column, count > 1 ? (uint32_t)*source : FSVG_NONE,
                        (uint32_t)p->segments.len};
        FSVG_TRY(FSVG_PUSH(p->arena, p->segments, next));
    }
    return FSVG_OK;
}

static fsvg_status paint_section(painter *p, const fsvg_map_section *section, fsvg_error *err)
{
    uint32_t *source_ids;
    FSVG_TRY(FSVG_ALLOC(p->arena, source_ids, section->sources.len));
    for (size_t i = 0; i < section->sources.len; i++)
        FSVG_TRY(find_source(p, section->places.items[i], &source_ids[i]));
    FSVG_TRY(FSVG_EXTEND(p->arena, p->lengths, p->module->sources.len));
    for (size_t i = 0; i < FSVG_MIN(section->sources.len, section->lengths.len); i++)
        p->lengths.items[source_ids[i]] = section->lengths.items[i];

    FSVG_TRY(seek_line(p, section->line));
    FSVG_TRY(seek_column(p, p->line == section->line ? section->column : 0));
    p->owner = UNMAPPED;
    int64_t source = 0;
    fsvg_str rest = section->mappings, line;
    for (int64_t n = 0; fsvg_str_next_field(&rest, ';', &line); n++) {
        FSVG_TRY(decode_line(p, section, line, n == 0 ? section->column : 0, &source, err));
        if (p->segments.len == 0)
            continue;
        FSVG_TRY(seek_line(p, section->line + n));
        if (p->line == section->line + n)
            FSVG_TRY(paint_segments(p, source_ids));
        else
            p->strays += p->segments.len;
        p->mappings += p->segments.len;
    }
    return FSVG_OK;
}

/* webpack maps a source that came minified by its long lines. It keeps nearly its own length. */
static bool came_minified(const painter *p, uint32_t id)
{
    const fsvg_source *source = &p->module->sources.items[id];
    int64_t given = source->size.in[FSVG_SIZE_RAW], own = p->lengths.items[id];
    if (own == 0)
        return fsvg_str_has(source->name, ".min.");
    return given >= own - own / 3 && given <= own + own / 10;
}

fsvg_status fsvg_apply_source_map(const fsvg_source_map *map, fsvg_str text, fsvg_arena *arena,
                                  fsvg_module *module, fsvg_long_run *suspect, fsvg_error *err)
{
    painter p = {.text = text, .arena = arena, .module = module};
    fsvg_vlq_init(&p.digits);
    FSVG_TRY(find_source(&p, FSVG_STR(FSVG_UNMAPPED), &p.owner));
    if (fsvg_str_starts(text, "\xEF\xBB\xBF"))
        FSVG_TRY(paint_to(&p, 3));
    measure_line(&p);
    for (size_t i = 0; i < map->sections.len; i++)
        FSVG_TRY(paint_section(&p, &map->sections.items[i], err));
    FSVG_TRY(seek_line(&p, INT64_MAX));
    if (p.strays * 100 > p.mappings * STRAY_PERCENT)
        return fsvg_fail(err, FSVG_ERR_SYNTAX,
                         "it does not fit the file, as %llu of its %llu mappings point past the "
                         "text; is it from another build?",
                         (unsigned long long)p.strays, (unsigned long long)p.mappings);

    *suspect = (fsvg_long_run){0};
    for (uint32_t i = 0; i < p.long_runs.len; i++)
        if ((uint64_t)p.long_runs.items[i] > suspect->bytes && !came_minified(&p, i))
            *suspect = (fsvg_long_run){(uint64_t)p.long_runs.items[i], i};
    return FSVG_OK;
}
