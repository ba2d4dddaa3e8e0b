#include "analyze/size/gzip.h"

#include "base/compress/brotli.h"
#include "base/compress/gzip.h"

enum {
    WRAPPER_BYTES = 18, /* gzip's header with no file name, and its trailer */
    WINDOW = 32 << 10,  /* how far back deflate can refer */
    PIECE = 4 << 10,    /* the longest packed run */
    LEAD_IN = 8 << 10,  /* text before a source that shares its code tables */
    MOST_NEIGHBOURS = 96 << 10,
    SMALL_SOURCE_BITS = 8 * 2500,
};

static fsvg_status measure_runs(fsvg_bit_meter *meter, fsvg_runs runs, uint64_t *bits_by_source,
                                fsvg_arena *arena, fsvg_packed_runs *packed)
{
    uint64_t end = 0, end_bit;
    for (size_t i = 0; i < runs.len; i++) {
        fsvg_run run = runs.items[i];
        while (end < run.end) {
            end = FSVG_MIN(end + PIECE, run.end);
            bool is_last = i + 1 == runs.len && end == run.end;
            FSVG_TRY(
                fsvg_bit_meter_advance(meter, end, is_last, &bits_by_source[run.source], &end_bit));
            FSVG_TRY(FSVG_PUSH(arena, *packed, (fsvg_packed_run){end, end_bit, run.source}));
        }
    }
    return FSVG_OK;
}

static fsvg_status weigh(fsvg_str bytes, fsvg_module *module, uint32_t headers, fsvg_arena *scratch,
                         fsvg_arena *arena, fsvg_packed_runs *packed)
{
    fsvg_buffer made = {0};
    uint64_t *bits;
    if (module->deflated.len == 0)
        FSVG_TRY(fsvg_deflate_best(FSVG_STR(""), bytes, scratch, &made));
    fsvg_str stream = made.len > 0 ? fsvg_buffer_text(&made) : module->deflated;
    FSVG_TRY(FSVG_ALLOC(scratch, bits, module->sources.len));

    fsvg_run whole = {bytes.len, 0};
    fsvg_bit_meter *meter;
    FSVG_TRY(fsvg_bit_meter_open(stream, scratch, &meter));
    FSVG_TRY(measure_runs(meter, module->runs.len > 0 ? module->runs : (fsvg_runs){&whole, 1, 1},
                          bits, arena, packed));

    /* Rounding the running total, not each source, keeps the sum exact. */
    uint64_t bits_so_far = 0;
    for (size_t i = 0; i < module->sources.len; i++) {
        uint64_t given = bits_so_far / 8;
        bits_so_far += bits[i];
        module->sources.items[i].size.in[FSVG_SIZE_GZIP] = (int64_t)(bits_so_far / 8 - given);
    }
    int64_t payload = (int64_t)(bits_so_far / 8);
    if (module->runs.len == 0)
        FSVG_TRY(fsvg_module_share_out(module, FSVG_SIZE_GZIP, payload, FSVG_SIZE_RAW));
    module->sources.items[headers].size.in[FSVG_SIZE_GZIP] +=
        (int64_t)stream.len + WRAPPER_BYTES - payload;
    module->has[FSVG_SIZE_GZIP] = true;
    return fsvg_module_add_up(module);
}

fsvg_status fsvg_weigh_gzip(fsvg_str bytes, fsvg_module *module, uint32_t headers,
                            fsvg_arena *arena, fsvg_packed_runs *packed)
{
    fsvg_arena scratch = {0};
    fsvg_status status = weigh(bytes, module, headers, &scratch, arena, packed);
    fsvg_arena_free(&scratch);
    return status;
}

static fsvg_packed_run before(const fsvg_packed_runs *runs, size_t index)
{
    return index > 0 ? runs->items[index - 1] : (fsvg_packed_run){0};
}

/* Runs [first, end): some of a source, and the neighbours that may refer to it. */
typedef struct excerpt {
    size_t first, end;
    uint64_t own_bits;
} excerpt;

static excerpt excerpt_around(const fsvg_packed_runs *runs, size_t earliest, size_t index)
{
    uint32_t source = runs->items[index].source;
    uint64_t start = before(runs, index).end, since_own = 0, neighbours = 0;
    excerpt found = {index, index, 0};
    while (found.first > earliest && start - before(runs, found.first).end < LEAD_IN)
        found.first--;
    for (; found.end < runs->len && since_own < WINDOW && neighbours < MOST_NEIGHBOURS;
         found.end++) {
        fsvg_packed_run run = runs->items[found.end], previous = before(runs, found.end);
        if (run.source == source) {
            found.own_bits += run.end_bit - previous.end_bit;
            since_own = 0;
        } else {
            since_own += run.end - previous.end;
            neighbours += run.end - previous.end;
        }
    }
    return found;
}

/* The excerpt's bits, less its bits with the source cut out. */
static fsvg_status bits_saved(fsvg_str bytes, const fsvg_packed_runs *runs, excerpt part,
                              uint32_t source, fsvg_arena *scratch, int64_t *saved)
{
    fsvg_buffer kept = {0}, stream = {0};
    for (size_t i = part.first; i < part.end; i++) {
        fsvg_str text = fsvg_str_head(bytes, runs->items[i].end);
        if (runs->items[i].source != source)
            FSVG_TRY(fsvg_buffer_append(scratch, &kept, fsvg_str_skip(text, before(runs, i).end)));
    }
    fsvg_packed_run start = before(runs, part.first);
    fsvg_str history = fsvg_str_head(bytes, start.end);
    history = fsvg_str_skip(history, history.len - FSVG_MIN(history.len, WINDOW));
    FSVG_TRY(fsvg_deflate_best(history, fsvg_buffer_text(&kept), scratch, &stream));
    fsvg_packed_run end = before(runs, part.end);
    int64_t with_source = (int64_t)(end.end_bit - start.end_bit);
    /* An excerpt gets code tables of its own, which is worth some dozens of bytes. That matters
     * only for a small source, and there it cancels if both sides are compressed alike. */
    if (part.first > 0 && part.own_bits < SMALL_SOURCE_BITS) {
        fsvg_buffer whole = {0};
        FSVG_TRY(fsvg_deflate_best(history, fsvg_str_skip(fsvg_str_head(bytes, end.end), start.end),
                                   scratch, &whole));
        with_source = (int64_t)whole.len * 8;
    }
    *saved = with_source - (int64_t)stream.len * 8;
    return FSVG_OK;
}

fsvg_status fsvg_estimate_saving(fsvg_str bytes, const fsvg_packed_runs *packed, uint32_t source,
                                 int64_t *saved)
{
    uint64_t all_bits = 0;
    for (size_t i = 0; i < packed->len; i++)
        if (packed->items[i].source == source)
            all_bits += packed->items[i].end_bit - before(packed, i).end_bit;

    int64_t total = 0;
    for (size_t i = 0, earliest = 0; i < packed->len;) {
        if (packed->items[i].source != source) {
            i++;
            continue;
        }
        excerpt part = excerpt_around(packed, earliest, i);
        int64_t bits = (int64_t)part.own_bits;
        /* A stray fragment saves about what it costs; skipping those bounds the work. */
        if (part.own_bits >= all_bits / 4) {
            fsvg_arena scratch = {0};
            fsvg_status status = bits_saved(bytes, packed, part, source, &scratch, &bits);
            fsvg_arena_free(&scratch);
            FSVG_TRY(status);
        }
        total += bits;
        i = earliest = part.end;
    }
    *saved = FSVG_MAX((total + 4) / 8, 0);
    return FSVG_OK;
}

fsvg_status fsvg_weigh_brotli(fsvg_str bytes, fsvg_module *module, fsvg_error *err)
{
    size_t size;
    FSVG_TRY(fsvg_brotli_size(bytes, &size, err));
    return fsvg_module_share_out(module, FSVG_SIZE_BROTLI, (int64_t)size, FSVG_SIZE_GZIP);
}
