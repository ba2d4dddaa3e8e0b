/* The Firefox Profiler's processed format, which samply and Wasmtime write too, and Gecko's own. */
#include "read/profile/firefox/firefox.h"
#include "read/formats.h"
#include "read/profile/json_slabs.h"

#include <inttypes.h>

/* What a table's rows add to. A metric that it lacks is FSVG_NONE. */
typedef struct metrics {
    uint32_t weight; /* the `weight` column, which is 1 where there is none */
    uint32_t time;   /* that many intervals */
    uint32_t rows;   /* 1 */
    uint32_t cpu;
    bool skips_negative;
} metrics;

typedef struct recorder {
    fsvg_reader *reader;
    const fsvg_firefox_process *process;
    int64_t clock_offset; /* each raw process counts time from its own start */
    int64_t interval;     /* nanoseconds */
    fsvg_firefox_stacks stacks;
    uint32_t labels;
    int64_t first, last;
    size_t cpu_samples;
} recorder;

static bool has_positive(const fsvg_int64s *column)
{
    for (size_t i = 0; i < column->len; i++)
        if (column->items[i] > 0)
            return true;
    return false;
}

/* 0 for the last row, and where there are no times. */
static int64_t gap_after(const fsvg_firefox_samples *samples, size_t row)
{
    int64_t time = fsvg_firefox_cell(&samples->columns[FSVG_FX_SAMPLE_TIME], row);
    int64_t next = fsvg_firefox_cell(&samples->columns[FSVG_FX_SAMPLE_TIME], row + 1);
    return fsvg_is_usable_time(time) && fsvg_is_usable_time(next) ? FSVG_MAX(next - time, 0) : 0;
}

/* Vernier writes a run of equal samples as one row, which lasts until the next. 0 if no row does.
 */
static int64_t measure_interval(const fsvg_firefox *file)
{
    double time = 0, count = 0;
    for (size_t i = 0; i < file->threads.len; i++) {
        const fsvg_firefox_samples *samples = &file->threads.items[i].samples;
        for (size_t row = 0; row + 1 < samples->columns[FSVG_FX_SAMPLE_TIME].len; row++) {
            int64_t weight = fsvg_firefox_cell(&samples->columns[FSVG_FX_SAMPLE_WEIGHT], row);
            time += (double)gap_after(samples, row);
            count += weight > 0
                         ? fsvg_decimal_to_double((fsvg_decimal){weight, FSVG_FIREFOX_WEIGHT_SCALE})
                         : 1;
        }
    }
    return count > 0 ? (int64_t)FSVG_MIN(time / count, 0x1p62) : 0;
}

static fsvg_status add_sample_metrics(recorder *r, const fsvg_firefox_samples *samples, metrics *m)
{
    fsvg_reader *reader = r->reader;
    *m = (metrics){FSVG_NONE, FSVG_NONE, FSVG_NONE, FSVG_NONE, false};
    /* Gecko and Vernier sample threads that sleep. Converters do not say what they were given. */
    fsvg_resource resource = r->process->version == 0 || r->process->is_vernier
                                 ? FSVG_RESOURCE_WALL
                                 : FSVG_RESOURCE_UNKNOWN;
    if (fsvg_str_is(samples->weight_type, "bytes")) {
        resource = r->process->is_vernier ? FSVG_RESOURCE_LIVE : FSVG_RESOURCE_UNKNOWN;
        FSVG_TRY(fsvg_reader_metric(reader, "bytes", FSVG_UNIT_BYTES, fsvg_measuring(resource),
                                    &m->weight));
    } else if (fsvg_str_is(samples->weight_type, "tracing-ms")) {
        FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_TIME, FSVG_UNIT_MILLISECONDS,
                                    fsvg_measuring(resource), &m->weight));
    } else if (r->interval > 0) {
        FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_TIME, FSVG_UNIT_MILLISECONDS,
                                    fsvg_sampled(resource, 0), &m->time));
    }
    if (m->weight == FSVG_NONE)
        FSVG_TRY(fsvg_reader_samples(reader, resource, &m->weight));
    else
        FSVG_TRY(fsvg_reader_metric(reader, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES,
                                    fsvg_measuring(resource), &m->rows));
    const char *cpu_unit = r->process->cpu_unit;
    if (cpu_unit && has_positive(&samples->columns[FSVG_FX_SAMPLE_CPU]))
        FSVG_TRY(fsvg_reader_metric(reader, "cpu", cpu_unit, fsvg_sampled(FSVG_RESOURCE_CPU, 0),
                                    &m->cpu));
    return FSVG_OK;
}

static fsvg_status find_stack(const recorder *r, size_t row, int64_t index, fsvg_sample *stack)
{
    *stack = (fsvg_sample){0};
    if (index == FSVG_FIREFOX_NULL || index == -1)
        return FSVG_OK;
    if (index < 0 || (uint64_t)index >= r->stacks.len)
        return fsvg_malformed(r->reader,
                              "sample %zu has stack %" PRId64 ", but the stack table has %zu rows",
                              row, index, r->stacks.len);
    *stack = r->stacks.items[index];
    return FSVG_OK;
}

/* `*clock` is the time of the row before. */
static fsvg_status find_time(recorder *r, const fsvg_firefox_samples *samples, size_t row,
                             int64_t *clock, int64_t *time)
{
    int64_t stated = fsvg_firefox_cell(&samples->columns[FSVG_FX_SAMPLE_TIME], row);
    int64_t delta = fsvg_firefox_cell(&samples->columns[FSVG_FX_SAMPLE_TIME_DELTA], row);
    if (stated != FSVG_FIREFOX_NULL)
        *clock = stated;
    if ((stated == FSVG_FIREFOX_NULL && delta != FSVG_FIREFOX_NULL &&
         __builtin_add_overflow(*clock, delta, clock)) ||
        __builtin_add_overflow(*clock, r->clock_offset, time) || !fsvg_is_usable_time(*time))
        return fsvg_malformed(r->reader, "the time of sample %zu is out of range", row);
    r->first = FSVG_MIN(r->first, *time);
    r->last = FSVG_MAX(r->last, *time);
    return FSVG_OK;
}

static fsvg_status weigh(const recorder *r, const fsvg_firefox_samples *samples, const metrics *m,
                         size_t row, fsvg_weight weights[4], size_t *count)
{
    int64_t stated = fsvg_firefox_cell(&samples->columns[FSVG_FX_SAMPLE_WEIGHT], row);
    int64_t cpu = fsvg_firefox_cell(&samples->columns[FSVG_FX_SAMPLE_CPU], row);
    fsvg_decimal weight = {1, 0};
    if (stated != FSVG_FIREFOX_NULL)
        weight = fsvg_decimal_reduced(stated, FSVG_FIREFOX_WEIGHT_SCALE);
    *count = 0;
    if (weight.digits < 0 && m->skips_negative)
        return FSVG_OK;
    weights[(*count)++] = (fsvg_weight){m->weight, weight};
    if (m->time != FSVG_NONE) {
        int64_t nanoseconds;
        if (__builtin_mul_overflow(weight.digits, r->interval, &nanoseconds) ||
            !fsvg_shift_digits(nanoseconds, -weight.scale, &nanoseconds))
            return fsvg_malformed(r->reader, "the weight of sample %zu is out of range", row);
        if (r->process->is_vernier && gap_after(samples, row) > 0)
            nanoseconds = gap_after(samples, row);
        weights[(*count)++] = (fsvg_weight){m->time, fsvg_decimal_reduced(nanoseconds, 6)};
    }
    int64_t sign = weight.digits < 0 ? -1 : 1;
    if (m->rows != FSVG_NONE)
        weights[(*count)++] = (fsvg_weight){m->rows, {sign, 0}};
    if (m->cpu != FSVG_NONE && cpu > 0)
        weights[(*count)++] = (fsvg_weight){m->cpu, {sign * cpu, 0}};
    return FSVG_OK;
}

static fsvg_status record_table(recorder *r, const fsvg_firefox_samples *samples, const metrics *m)
{
    const fsvg_int64s *stacks = &samples->columns[FSVG_FX_SAMPLE_STACK];
    size_t weight_count = samples->columns[FSVG_FX_SAMPLE_WEIGHT].len;
    if (weight_count > 0 && weight_count != stacks->len)
        return fsvg_malformed(r->reader, "a thread has %zu samples, but %zu weights", stacks->len,
                              weight_count);
    int64_t clock = 0;
    for (size_t row = 0; row < stacks->len; row++) {
        fsvg_sample sample;
        fsvg_weight weights[4];
        size_t count;
        int64_t time;
        FSVG_TRY(find_stack(r, row, stacks->items[row], &sample));
        sample.labels = r->labels;
        FSVG_TRY(find_time(r, samples, row, &clock, &time));
        FSVG_TRY(weigh(r, samples, m, row, weights, &count));
        if (count > 0)
            FSVG_TRY(fsvg_profile_record(r->reader->profile, sample, time, weights, count));
        r->cpu_samples += m->cpu != FSVG_NONE && count > 0 && weights[count - 1].metric == m->cpu;
    }
    return FSVG_OK;
}

static bool has_rows(const fsvg_firefox_samples *samples)
{
    return samples->columns[FSVG_FX_SAMPLE_STACK].len > 0;
}

/* A negative allocation is memory freed. */
static fsvg_status record_allocations(recorder *r, const fsvg_firefox_samples *allocations,
                                      const char *name)
{
    if (!has_rows(allocations))
        return FSVG_OK;
    metrics m = {FSVG_NONE, FSVG_NONE, FSVG_NONE, FSVG_NONE, true};
    FSVG_TRY(fsvg_reader_metric(r->reader, name,
                                r->process->is_vernier ? "objects" : FSVG_UNIT_BYTES,
                                fsvg_measuring(FSVG_RESOURCE_ALLOCATED), &m.weight));
    return record_table(r, allocations, &m);
}

static fsvg_status record_thread(fsvg_firefox *file, recorder *r, const fsvg_firefox_thread *thread)
{
    if (!has_rows(&thread->samples) && !has_rows(&thread->js_allocations) &&
        !has_rows(&thread->native_allocations))
        return FSVG_OK;
    fsvg_profile *profile = r->reader->profile;
    r->process = &file->processes.items[thread->process];
    if (!r->process->is_vernier)
        r->interval = r->process->interval;
    if (profile->recorded_at == FSVG_NO_TIME && r->process->start > 0)
        profile->recorded_at = r->process->start;
    r->clock_offset = r->process->start > 0 ? r->process->start - profile->recorded_at : 0;
    fsvg_str process = thread->process_name.len > 0 ? thread->process_name : thread->process_type;
    FSVG_TRY(fsvg_label_thread(profile, process, thread->name, thread->tid, &r->labels));
    FSVG_TRY(fsvg_firefox_make_stacks(file, thread, &r->stacks));
    if (has_rows(&thread->samples)) {
        metrics m;
        FSVG_TRY(add_sample_metrics(r, &thread->samples, &m));
        FSVG_TRY(record_table(r, &thread->samples, &m));
    }
    FSVG_TRY(record_allocations(r, &thread->js_allocations, "js-allocations"));
    return record_allocations(r, &thread->native_allocations, "native-allocations");
}

static fsvg_status report_unnamed(fsvg_firefox *file)
{
    fsvg_reader *reader = file->reader;
    if (file->dropped_addresses > 0)
        FSVG_TRY(fsvg_reader_caveat(reader,
                                    "Native frames that are only addresses are left out. --symbols "
                                    "DIR names them from ELF files, and --addrs keeps them."));
    return fsvg_symbols_report(&file->symbols,
                               "On any system, `samply record --unstable-presymbolicate` writes "
                               "names into a .syms.json file; keep it beside the profile.");
}

static fsvg_status record_threads(fsvg_firefox *file)
{
    recorder r = {.reader = file->reader, .first = INT64_MAX, .last = INT64_MIN};
    if (file->processes.items[0].is_vernier)
        r.interval = measure_interval(file);
    fsvg_reader_timing(file->reader, FSVG_TIMING_INSTANTS);
    for (size_t i = 0; i < file->threads.len; i++)
        FSVG_TRY(record_thread(file, &r, &file->threads.items[i]));
    uint32_t cpu = fsvg_profile_find_metric(file->reader->profile, FSVG_STR("cpu"));
    if (cpu != FSVG_NONE)
        fsvg_metric_count_samples(&file->reader->profile->metrics.items[cpu],
                                  (double)r.cpu_samples);
    if (r.last > r.first)
        file->reader->profile->duration = r.last - r.first;
    return report_unnamed(file);
}

static fsvg_status read_firefox(fsvg_reader *reader)
{
    fsvg_firefox file = {.reader = reader, .symbols = {.reader = reader}};
    fsvg_json json = fsvg_reader_json(reader);
    if (fsvg_is_json_slabs(fsvg_input_peek(reader->in, FSVG_SNIFF_SIZE)))
        FSVG_TRY(fsvg_expand_json_slabs(reader, &json));
    FSVG_TRY(fsvg_firefox_parse(&file, &json));
    fsvg_status status = record_threads(&file);
    fsvg_symbols_close(&file.symbols);
    return status;
}

/* Any one table may fill the head, whatever the order of the keys. */
static bool sniff_firefox(fsvg_str head)
{
    static const char *const signs[] = {
        "meta.preprocessedProfileVersion",
        "shared.stringArray",
        "shared.stackTable",
        "shared.frameTable",
        "shared.funcTable",
        "threads.0.stringArray",
        "threads.0.funcTable",
        "threads.0.frameTable.address",
        "counters.0.samples",
    };
    return fsvg_is_json_slabs(head) || fsvg_json_head_has(head, signs, FSVG_COUNT(signs));
}

/* The two formats have one reader, so this also takes what could be either. */
static bool sniff_gecko(fsvg_str head)
{
    static const char *const signs[] = {
        "libs.0.breakpadId",    "meta.stackwalk",         "meta.markerSchema",
        "threads.0.stackTable", "threads.0.frameTable",   "threads.0.stringTable",
        "threads.0.markers",    "threads.0.samples.data", "threads.0.samples.stack",
        "processes.0.libs",     "processes.0.meta",       "processes.0.threads",
        "profile.libs",         "profile.threads",        "markers.0.processType",
    };
    return fsvg_json_head_has(head, signs, FSVG_COUNT(signs));
}

const fsvg_format fsvg_format_firefox = {
    .name = "firefox",
    .summary = "Firefox Profiler, processed: samply, Wasmtime, Fastly Compute",
    .sniff = sniff_firefox,
    .read = read_firefox,
};

const fsvg_format fsvg_format_gecko = {
    .name = "gecko",
    .summary = "Firefox's own raw profile",
    .sniff = sniff_gecko,
    .read = read_firefox,
};
