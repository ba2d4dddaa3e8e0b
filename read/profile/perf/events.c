#include "read/profile/perf/events.h"

#include "model/unit.h"

#define COUNTED "events"

static const struct {
    const char *name, *base, *unit;
    fsvg_resource resource;
    bool is_switch;
} known_events[] = {
    {"cpu-clock", "cpu-clock", FSVG_UNIT_NANOSECONDS, FSVG_RESOURCE_CPU, false},
    {"task-clock", "task-clock", FSVG_UNIT_NANOSECONDS, FSVG_RESOURCE_CPU, false},
    {"cycles", "cycles", "cycles", FSVG_RESOURCE_CPU, false},
    {"cpu-cycles", "cycles", "cycles", FSVG_RESOURCE_CPU, false},
    {"cpu_cycles", "cycles", "cycles", FSVG_RESOURCE_CPU, false},
    {"ref-cycles", "ref-cycles", "ref-cycles", FSVG_RESOURCE_CPU, false},
    {"off-cpu", FSVG_METRIC_OFF_CPU, FSVG_UNIT_NANOSECONDS, FSVG_RESOURCE_BLOCKED, false},
    {"offcpu-time", FSVG_METRIC_OFF_CPU, FSVG_UNIT_NANOSECONDS, FSVG_RESOURCE_BLOCKED, false},
    {"context-switches", "context-switches", "context-switches", FSVG_RESOURCE_UNKNOWN, true},
    {"cs", "context-switches", "context-switches", FSVG_RESOURCE_UNKNOWN, true},
    {"sched:sched_switch", "sched:sched_switch", COUNTED, FSVG_RESOURCE_UNKNOWN, true},
    {"period", "period", COUNTED, FSVG_RESOURCE_UNKNOWN, false},
    {"cpu", "cpu", COUNTED, FSVG_RESOURCE_UNKNOWN, false},
};

static fsvg_str without_modifiers(fsvg_str name)
{
    fsvg_split modifiers = fsvg_str_split_last(name, ':');
    for (size_t i = 0; i < modifiers.after.len; i++)
        if (!fsvg_is_one_of(modifiers.after.ptr[i], "ukhIGHpPSDWebRX"))
            return name;
    return modifiers.found ? modifiers.before : name;
}

/* Tells the `cycles` of `cpu/cycles/` from the `period=20` of `page-faults/period=20/`. */
static bool names_an_event(fsvg_str term)
{
    static const char *const flags[] = {"inherit",      "no-inherit", "overwrite",
                                        "no-overwrite", "percore",    "aux-output"};
    for (size_t i = 0; i < FSVG_COUNT(flags); i++)
        if (fsvg_str_is(term, flags[i]))
            return false;
    return term.len > 0 && !fsvg_str_has(term, "=");
}

static void look_up(fsvg_perf_event *event)
{
    for (size_t i = 0; i < FSVG_COUNT(known_events); i++) {
        if (!fsvg_str_is(event->base, known_events[i].name))
            continue;
        event->base = fsvg_str_of(known_events[i].base);
        event->unit = fsvg_str_of(known_events[i].unit);
        event->resource = known_events[i].resource;
        event->is_switch = known_events[i].is_switch;
        return;
    }
}

fsvg_status fsvg_perf_parse_event(fsvg_arena *arena, fsvg_str name, fsvg_perf_event *event)
{
    *event = (fsvg_perf_event){0};
    FSVG_TRY(fsvg_arena_copy(arena, name.len > 0 ? name : FSVG_STR("period"), &name));
    fsvg_split prefix = fsvg_str_split(name, '/');
    fsvg_split terms = fsvg_str_split(prefix.after, '/');
    fsvg_str first_term = fsvg_str_split(terms.before, ',').before;
    bool has_pmu = terms.found && names_an_event(first_term);
    event->metric = name;
    if (has_pmu) {
        fsvg_str_drop_prefix(&terms.after, ":");
        FSVG_TRY(fsvg_arena_print(arena, &event->metric, "%.*s%s%.*s", FSVG_SPREAD(terms.before),
                                  terms.after.len > 0 ? ":" : "", FSVG_SPREAD(terms.after)));
    }
    event->base = without_modifiers(has_pmu ? first_term : prefix.before);

    bool is_tracepoint = fsvg_str_has(event->base, ":");
    bool is_raw = prefix.found && !has_pmu && !fsvg_str_has(terms.before, "period=") &&
                  !fsvg_str_has(terms.before, "freq=");
    event->unit = is_tracepoint || is_raw ? FSVG_STR(COUNTED) : event->base;
    look_up(event);
    return FSVG_OK;
}
