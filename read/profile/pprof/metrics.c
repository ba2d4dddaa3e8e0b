/* A pprof file's sample types as metrics: their units, and what they mean. */
#include "read/profile/pprof/pprof.h"

#include "read/profile/metric_names.h"

/* Our writer keeps fractions by a unit such as `samples/100`. */
static fsvg_str take_scale(fsvg_str unit, int *scale)
{
    fsvg_split divisor = fsvg_str_split_last(unit, '/');
    int64_t number;
    for (*scale = divisor.found && fsvg_parse_int(divisor.after, &number) ? FSVG_MAX_SCALE : 0;
         *scale > 0; --*scale)
        if (number == fsvg_power_of_ten(*scale))
            return divisor.before;
    return unit;
}

/* The spellings that pprof itself converts, in any letter case and perhaps with an `s`. */
static fsvg_str our_unit(fsvg_str type, fsvg_str unit, int64_t *factor)
{
    static const struct {
        const char *unit;
        int64_t factor;
        const char *words[4];
    } known[] = {
        {FSVG_UNIT_NANOSECONDS, 1, {"nanosecond", "ns"}},
        {FSVG_UNIT_MICROSECONDS, 1, {"microsecond", "us", "\u03bcs", "\u00b5s"}},
        {FSVG_UNIT_MILLISECONDS, 1, {"millisecond", "ms"}},
        {FSVG_UNIT_SECONDS, 1, {"second", "sec", "s"}},
        {FSVG_UNIT_SECONDS, 60, {"minute", "min"}},
        {FSVG_UNIT_SECONDS, 3600, {"hour", "hr"}},
        {FSVG_UNIT_BYTES, 1, {"byte", "b"}},
        {FSVG_UNIT_BYTES, INT64_C(1) << 10, {"kilobyte", "kbyte", "kb", "kib"}},
        {FSVG_UNIT_BYTES, INT64_C(1) << 20, {"megabyte", "mbyte", "mb", "mib"}},
        {FSVG_UNIT_BYTES, INT64_C(1) << 30, {"gigabyte", "gbyte", "gb", "gib"}},
        {FSVG_UNIT_BYTES, INT64_C(1) << 40, {"terabyte", "tbyte", "tb", "tib"}},
        {FSVG_UNIT_BYTES, INT64_C(1) << 50, {"petabyte", "pbyte", "pb", "pib"}},
        {FSVG_UNIT_SAMPLES, 1, {"sample"}},
    };
    fsvg_str singular = unit;
    singular.len -= unit.len > 2 && fsvg_to_lower(unit.ptr[unit.len - 1]) == 's';
    for (size_t i = 0; i < FSVG_COUNT(known); i++) {
        *factor = known[i].factor;
        for (size_t k = 0; k < FSVG_COUNT(known[i].words) && known[i].words[k]; k++)
            if (fsvg_str_is_any_case(singular, known[i].words[k]) ||
                fsvg_str_is_any_case(unit, known[i].words[k]))
                return fsvg_str_of(known[i].unit);
    }
    *factor = 1;
    return unit.len == 0 || fsvg_str_is(unit, "count") ? fsvg_pprof_counted_unit(type) : unit;
}

static fsvg_status decode_type(const fsvg_pprof *file, fsvg_str message, fsvg_str *name,
                               fsvg_str *unit)
{
    fsvg_pprof_numbers row;
    FSVG_TRY(fsvg_pprof_decode(file, message, &row));
    FSVG_TRY(fsvg_pprof_string(file, message, row.of[FSVG_PPROF_TYPE_NAME], name));
    return fsvg_pprof_string(file, message, row.of[FSVG_PPROF_TYPE_UNIT], unit);
}

static fsvg_status add_column(const fsvg_pprof *file, size_t index, fsvg_pprof_column *added)
{
    fsvg_profile *profile = file->reader->profile;
    fsvg_str name, unit;
    FSVG_TRY(decode_type(file, file->sample_types.items[index], &name, &unit));
    if (name.len == 0)
        name = FSVG_STR(FSVG_METRIC_SAMPLES);
    unit = our_unit(name, take_scale(unit, &added->scale), &added->factor);
    while (fsvg_profile_find_metric(profile, name) != FSVG_NONE)
        FSVG_TRY(
            fsvg_arena_print(&file->reader->scratch, &name, "%.*s_%zu", FSVG_SPREAD(name), index));
    return fsvg_profile_metric(profile, name, unit, &added->metric);
}

static fsvg_status read_period(const fsvg_pprof *file)
{
    fsvg_profile *profile = file->reader->profile;
    fsvg_pprof_facts *facts = &profile->pprof;
    facts->is_known = true;
    facts->period = (int64_t)file->numbers.of[FSVG_PPROF_PERIOD];
    FSVG_TRY(decode_type(file, file->period_type, &facts->period_type, &facts->period_unit));
    FSVG_TRY(fsvg_arena_copy(&profile->arena, facts->period_type, &facts->period_type));
    return fsvg_arena_copy(&profile->arena, facts->period_unit, &facts->period_unit);
}

/* The file's period in a metric's unit; 0 if it has none, or one of something else. */
static double period_in(const fsvg_pprof_facts *facts, const fsvg_metric *metric)
{
    int64_t factor;
    int places;
    const char *unit = our_unit(facts->period_type, facts->period_unit, &factor).ptr;
    if (facts->period <= 0 || !fsvg_unit_converts(unit, metric->unit, &places))
        return 0;
    double period = (double)facts->period * (double)factor;
    return places < 0 ? period / (double)fsvg_power_of_ten(-places)
                      : period * (double)fsvg_power_of_ten(places);
}

/* Some profilers write only a time. Their samples are worked out when they are asked for. */
static fsvg_status add_count_metric(const fsvg_pprof *file, fsvg_pprof_metrics *metrics)
{
    fsvg_profile *profile = file->reader->profile;
    fsvg_str count = FSVG_STR(FSVG_METRIC_SAMPLES);
    int places;
    metrics->count_metric = FSVG_NONE;
    if (!fsvg_str_equal(fsvg_str_of(file->reader->options->metric), count) ||
        fsvg_profile_find_metric(profile, count) != FSVG_NONE ||
        !fsvg_unit_is_time(fsvg_shown_metric(profile)->unit, &places))
        return FSVG_OK;
    double period = period_in(&profile->pprof, fsvg_shown_metric(profile)) /
                    (double)metrics->columns[profile->metric].factor;
    metrics->count_period = (int64_t)FSVG_MIN(period, 0x1p62);
    if (metrics->count_period <= 0)
        FSVG_TRY(fsvg_reader_caveat(file->reader, "The profile has neither sample counts nor a "
                                                  "period, so each of its entries counts once."));
    return fsvg_profile_metric(profile, count, count, &metrics->count_metric);
}

fsvg_status fsvg_pprof_add_metrics(const fsvg_pprof *file, fsvg_pprof_metrics *metrics)
{
    fsvg_reader *reader = file->reader;
    size_t count = file->sample_types.len;
    FSVG_TRY(FSVG_ALLOC(&reader->scratch, metrics->columns, count));
    for (size_t i = 0; i < count; i++)
        FSVG_TRY(add_column(file, i, &metrics->columns[i]));
    FSVG_TRY(read_period(file));

    fsvg_str name;
    FSVG_TRY(
        fsvg_pprof_string(file, file->bytes, file->numbers.of[FSVG_PPROF_DEFAULT_TYPE], &name));
    uint32_t named = fsvg_profile_find_metric(reader->profile, name);
    reader->profile->metric = named != FSVG_NONE ? named : metrics->columns[count - 1].metric;
    return add_count_metric(file, metrics);
}

static fsvg_meaning meaning_of(const fsvg_profile *profile, const fsvg_metric *metric)
{
    fsvg_resource resource = fsvg_resource_of_metric(fsvg_str_of(metric->name));
    double period = period_in(&profile->pprof, metric);
    if (strcmp(metric->unit, FSVG_UNIT_SAMPLES) == 0 && profile->pprof.period > 0)
        return fsvg_sampled(
            resource ? resource : fsvg_resource_of_metric(profile->pprof.period_type), 1);
    /* Go scales its waits by a rate that it does not write down. */
    if (resource == FSVG_RESOURCE_BLOCKED && period <= 1)
        return fsvg_measuring(resource);
    if (resource == FSVG_RESOURCE_THREADS ||
        (period == 1 && strcmp(metric->unit, FSVG_UNIT_BYTES) == 0))
        return fsvg_exact(resource);
    return period > 0 ? fsvg_sampled(resource, period) : fsvg_measuring(resource);
}

void fsvg_pprof_define_metrics(const fsvg_pprof *file)
{
    fsvg_profile *profile = file->reader->profile;
    fsvg_metric *metrics = profile->metrics.items;
    for (uint32_t i = 0; i < profile->metrics.len; i++)
        fsvg_profile_define(profile, i, meaning_of(profile, &metrics[i]));
    /* A heap profile's objects come from the same samples as the bytes that follow them. */
    for (size_t i = 0; i + 1 < profile->metrics.len; i++) {
        fsvg_meaning bytes = metrics[i + 1].meaning;
        if (strcmp(metrics[i].unit, "objects") != 0 ||
            metrics[i].meaning.resource != bytes.resource)
            continue;
        metrics[i].meaning.method = bytes.method;
        if (bytes.period > 0)
            fsvg_metric_count_samples(&metrics[i],
                                      fsvg_metric_total(&metrics[i + 1]) / bytes.period);
    }
}
