#include "read/profile/perf/waits.h"

#include "model/quantity.h"

#define HOW_TO_RECORD "`perf record -g -e context-switches/period=1/ --switch-events`"

enum {
    NOTABLE_SHARE = 20 /* one part in this many */
};

typedef struct fsvg_perf_wait {
    fsvg_perf_observation start;
    bool has_stack, is_out, has_exited;
} thread_wait;

bool fsvg_perf_wants_waits(const fsvg_reader *reader)
{
    return fsvg_str_is_any_case(fsvg_str_of(reader->options->metric), FSVG_METRIC_OFF_CPU);
}

static fsvg_status find_wait(fsvg_perf_waits *waits, uint32_t task, thread_wait **found)
{
    FSVG_TRY(FSVG_EXTEND(&waits->tallies->reader->scratch, waits->by_task, (size_t)task + 1));
    *found = &waits->by_task.items[task];
    return FSVG_OK;
}

static fsvg_status add_tally(fsvg_perf_waits *waits)
{
    fsvg_str name = FSVG_STR(FSVG_METRIC_OFF_CPU);
    fsvg_perf_event event;
    FSVG_TRY(fsvg_perf_parse_event(&waits->tallies->reader->scratch, name, &event));
    waits->has_tally = true;
    return fsvg_perf_find_tally(waits->tallies, name, &event, true, &waits->tally);
}

static fsvg_status end_wait(fsvg_perf_waits *waits, thread_wait *ended, int64_t time)
{
    thread_wait was = *ended;
    ended->is_out = ended->has_stack = false;
    if (!was.is_out || time <= was.start.time)
        return FSVG_OK;
    was.start.period = time - was.start.time;
    if (__builtin_add_overflow(waits->total, was.start.period, &waits->total))
        return FSVG_ERR_OVERFLOW;
    waits->stackless += was.has_stack ? 0 : was.start.period;
    waits->count++;
    if (!waits->has_tally)
        FSVG_TRY(add_tally(waits));
    if (waits->tally == FSVG_NONE)
        return FSVG_OK;
    return fsvg_perf_add_to_tally(waits->tallies, waits->tally, &was.start);
}

fsvg_status fsvg_perf_note_stack(fsvg_perf_waits *waits, uint32_t task,
                                 const fsvg_perf_observation *seen)
{
    thread_wait *next;
    FSVG_TRY(find_wait(waits, task, &next));
    waits->endless += next->is_out;
    *next = (thread_wait){.start = *seen, .has_stack = true, .has_exited = next->has_exited};
    return FSVG_OK;
}

static fsvg_status label_state(fsvg_perf_waits *waits, fsvg_perf_switch kind, uint32_t *labels)
{
    fsvg_reader *reader = waits->tallies->reader;
    uint64_t key = fsvg_pair(*labels, kind);
    uint32_t known = fsvg_map_get(&waits->labels_by_state, key);
    if (known != FSVG_NONE) {
        *labels = known;
        return FSVG_OK;
    }
    fsvg_str state = kind == FSVG_PERF_PREEMPTED ? FSVG_STR("preempted") : FSVG_STR("blocked");
    FSVG_TRY(fsvg_profile_label(reader->profile, FSVG_STR("state"), state, labels));
    return fsvg_map_set(&reader->scratch, &waits->labels_by_state, key, *labels);
}

fsvg_status fsvg_perf_note_switch(fsvg_perf_waits *waits, uint32_t task, fsvg_perf_switch kind,
                                  const fsvg_perf_observation *seen)
{
    thread_wait *current;
    FSVG_TRY(find_wait(waits, task, &current));
    if (kind == FSVG_PERF_EXITED) {
        current->has_exited = true;
        return FSVG_OK;
    }
    waits->has_switch_records = true;
    if (kind == FSVG_PERF_SWITCH_IN)
        return end_wait(waits, current, seen->time);
    if (!current->has_stack)
        current->start = *seen;
    current->start.time = seen->time;
    current->start.sample.labels = seen->sample.labels;
    current->is_out = true;
    return label_state(waits, kind, &current->start.sample.labels);
}

fsvg_status fsvg_perf_note_handover(fsvg_perf_waits *waits, uint32_t from, uint32_t to,
                                    const fsvg_perf_observation *seen)
{
    if (waits->has_switch_records)
        return FSVG_OK;
    thread_wait *current;
    if (from != FSVG_NONE) {
        FSVG_TRY(find_wait(waits, from, &current));
        current->is_out = true;
    }
    if (to == FSVG_NONE)
        return FSVG_OK;
    FSVG_TRY(find_wait(waits, to, &current));
    return end_wait(waits, current, seen->time);
}

static fsvg_status tell_of_gaps(const fsvg_perf_waits *waits)
{
    fsvg_reader *reader = waits->tallies->reader;
    if (waits->endless > waits->count / NOTABLE_SHARE)
        FSVG_TRY(fsvg_reader_caveat(
            reader, "Off-CPU time leaves out the %s%% of waits whose end was not recorded%s.",
            fsvg_percent_text(waits->endless, waits->endless + waits->count, 0).text,
            waits->has_switch_records ? "" : "; record with --switch-events"));
    if (waits->stackless <= waits->total / NOTABLE_SHARE)
        return FSVG_OK;
    return fsvg_reader_caveat(reader,
                              "%s%% of off-CPU time has no stack; record one at each switch, with "
                              "" HOW_TO_RECORD ".",
                              fsvg_percent_text(waits->stackless, waits->total, 0).text);
}

fsvg_status fsvg_perf_finish_waits(fsvg_perf_waits *waits, int64_t end)
{
    for (size_t i = 0; i < waits->by_task.len; i++) {
        thread_wait *last = &waits->by_task.items[i];
        if (waits->has_switch_records && !waits->may_hide_exits && !last->has_exited)
            FSVG_TRY(end_wait(waits, last, end));
    }
    const fsvg_perf_tallies *tallies = waits->tallies;
    fsvg_reader *reader = tallies->reader;
    if (waits->has_tally)
        return waits->tally == tallies->shown ? tell_of_gaps(waits) : FSVG_OK;
    if (!fsvg_perf_wants_waits(reader) || fsvg_perf_shows_choice(tallies))
        return FSVG_OK;
    return fsvg_fail(reader->err, FSVG_ERR_USAGE,
                     "%s: it has no off-CPU time. Record with `flamesvg record --off-cpu` or "
                     "" HOW_TO_RECORD "; perf script needs --show-switch-events",
                     fsvg_input_name(reader->in));
}
