#include "read/profile/perf/data/machine.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct fsvg_perf_task {
    uint32_t pid, process;
    uint32_t name;   /* 0 is none */
    uint32_t thread; /* as the collector numbers it under that name, or FSVG_NONE */
} task;

typedef struct fsvg_perf_process {
    fsvg_perf_space *space;
    uint32_t task_count;
} process;

static fsvg_status map_everything(fsvg_perf_machine *machine, fsvg_perf_space **space,
                                  uint32_t module)
{
    return fsvg_perf_map(&machine->spaces, space, (fsvg_perf_mapping){0, UINT64_MAX, 0, module});
}

fsvg_status fsvg_perf_init_machine(fsvg_perf_machine *machine, fsvg_perf_sites *sites)
{
    *machine = (fsvg_perf_machine){.sites = sites, .spaces = {.arena = sites->arena}};
    const fsvg_perf_recording *recording = sites->recording;
    for (size_t i = 0; i < recording->attrs.len; i++)
        machine->keeps_exited |= fsvg_str_is(recording->attrs.items[i]->name, "offcpu-time");
    FSVG_TRY(fsvg_intern_add(sites->arena, &machine->names, FSVG_STR(""), &(uint32_t){0}));
    FSVG_TRY(map_everything(machine, &machine->kernel, FSVG_PERF_KERNEL));
    FSVG_TRY(map_everything(machine, &machine->guest, FSVG_PERF_GUEST));
    return map_everything(machine, &machine->nothing, FSVG_PERF_NO_MODULE);
}

static fsvg_status find_process(fsvg_perf_machine *machine, uint32_t pid, uint32_t *id)
{
    fsvg_arena *arena = machine->sites->arena;
    *id = (uint32_t)machine->processes.len;
    FSVG_TRY(fsvg_map_claim(arena, &machine->process_by_pid, pid, id));
    return FSVG_EXTEND(arena, machine->processes, (size_t)*id + 1);
}

static fsvg_status add_task(fsvg_perf_machine *machine, const fsvg_perf_record *record,
                            uint32_t name, uint32_t *id)
{
    fsvg_arena *arena = machine->sites->arena;
    task added = {.pid = record->pid, .name = name, .thread = FSVG_NONE};
    FSVG_TRY(find_process(machine, record->pid, &added.process));
    machine->processes.items[added.process].task_count++;
    *id = (uint32_t)machine->tasks.len;
    FSVG_TRY(fsvg_map_set(arena, &machine->task_by_tid, fsvg_pair(record->pid, record->tid), *id));
    return FSVG_PUSH(arena, machine->tasks, added);
}

static fsvg_status find_task(fsvg_perf_machine *machine, const fsvg_perf_record *record,
                             task **found)
{
    uint32_t id = fsvg_map_get(&machine->task_by_tid, fsvg_pair(record->pid, record->tid));
    if (id == FSVG_NONE)
        FSVG_TRY(add_task(machine, record, 0, &id));
    *found = &machine->tasks.items[id];
    return FSVG_OK;
}

static fsvg_status replay_fork(fsvg_perf_machine *machine, const fsvg_perf_record *record)
{
    uint32_t parent =
        fsvg_map_get(&machine->task_by_tid, fsvg_pair(record->parent.pid, record->parent.tid));
    if (record->pid != record->parent.pid && record->pid == record->tid) {
        /* The id may be that of a process that has ended. */
        uint32_t mother, child;
        FSVG_TRY(find_process(machine, record->parent.pid, &mother));
        FSVG_TRY(find_process(machine, record->pid, &child));
        process *processes = machine->processes.items;
        processes[child].task_count = 0;
        fsvg_perf_replace_space(&machine->spaces, &processes[child].space,
                                record->parent.shares_code ? processes[mother].space : NULL);
    }
    return add_task(machine, record, parent == FSVG_NONE ? 0 : machine->tasks.items[parent].name,
                    &(uint32_t){0});
}

static void note_exit(fsvg_perf_machine *machine, const task *ended)
{
    process *processes = machine->processes.items;
    if (machine->keeps_exited || --processes[ended->process].task_count > 0)
        return;
    uint32_t *slot = &machine->exited[machine->exit_count % FSVG_PERF_EXITS_KEPT];
    if (machine->exit_count++ >= FSVG_PERF_EXITS_KEPT && processes[*slot].task_count == 0)
        fsvg_perf_replace_space(&machine->spaces, &processes[*slot].space, NULL);
    *slot = ended->process;
}

/* An exec leaves the old mappings in place, as the samples taken during it still point there. */
static fsvg_status replay_mapping(fsvg_perf_machine *machine, const fsvg_perf_record *record)
{
    if (record->mapping.is_kernel)
        return fsvg_perf_note_kernel(machine->sites, &record->mapping);
    uint32_t id;
    fsvg_perf_mapping mapping;
    FSVG_TRY(find_process(machine, record->pid, &id));
    FSVG_TRY(fsvg_perf_describe_mapping(machine->sites, record->pid, &record->mapping, &mapping));
    return fsvg_perf_map(&machine->spaces, &machine->processes.items[id].space, mapping);
}

static fsvg_status number_thread(fsvg_perf_machine *machine, task *running, uint32_t tid,
                                 fsvg_perf_batch *batch)
{
    size_t known = machine->thread_by_name.count;
    uint64_t key = fsvg_pair((uint32_t)(running - machine->tasks.items), running->name);
    running->thread = (uint32_t)known;
    FSVG_TRY(
        fsvg_map_claim(machine->sites->arena, &machine->thread_by_name, key, &running->thread));
    fsvg_perf_batch_thread added = {machine->names.texts.items[running->name], running->pid, tid};
    return running->thread < known ? FSVG_OK : FSVG_PUSH(&batch->arena, batch->threads, added);
}

static fsvg_status add_counts(fsvg_perf_machine *machine, const fsvg_perf_raw_sample *raw,
                              fsvg_perf_batch_item item, fsvg_perf_batch *batch)
{
    for (size_t i = 0; i < raw->count_count; i++) {
        const fsvg_perf_count *count = &raw->counts[i];
        size_t known = machine->event_by_attr.count;
        item.sample.event = (uint32_t)known;
        FSVG_TRY(fsvg_map_claim(machine->sites->arena, &machine->event_by_attr, count->attr->index,
                                &item.sample.event));
        if (item.sample.event == known)
            FSVG_TRY(FSVG_PUSH(&batch->arena, batch->events, count->attr));
        item.sample.period = (int64_t)FSVG_MIN(count->period, INT64_MAX);
        FSVG_TRY(FSVG_PUSH(&batch->arena, batch->items, item));
    }
    return FSVG_OK;
}

static fsvg_status add_item(fsvg_perf_machine *machine, task *running,
                            const fsvg_perf_record *record, fsvg_perf_batch *batch)
{
    if (running->thread == FSVG_NONE)
        FSVG_TRY(number_thread(machine, running, record->tid, batch));
    /* The sums of --off-cpu are stamped with nearly 2^64, which is no time. */
    bool has_time = record->time > 0 && record->time <= INT64_MAX;
    fsvg_perf_batch_item item = {
        .kind = record->kind,
        .first_place = batch->places.len,
        .sample = {.thread = running->thread,
                   .time = has_time ? (int64_t)record->time : FSVG_NO_TIME},
    };
    if (record->kind == FSVG_PERF_RECORD_SWITCH) {
        item.change = record->change;
        return FSVG_PUSH(&batch->arena, batch->items, item);
    }
    const fsvg_perf_space *user = machine->processes.items[running->process].space;
    fsvg_perf_view view = {machine->kernel, user ? user : machine->nothing, machine->guest};
    FSVG_TRY(fsvg_perf_walk_stack(machine->sites, &view, &record->sample, &batch->arena,
                                  &batch->places, &item.sample));
    if (record->kind == FSVG_PERF_RECORD_DEFERRED)
        return FSVG_PUSH(&batch->arena, batch->items, item);
    item.sample.next_tid = record->sample.next_tid;
    item.sample.names_next = record->sample.next_tid != FSVG_NONE;
    return add_counts(machine, &record->sample, item, batch);
}

fsvg_status fsvg_perf_replay(fsvg_perf_machine *machine, const fsvg_perf_record *record,
                             fsvg_perf_batch *batch)
{
    if (record->kind == FSVG_PERF_RECORD_MAPPING)
        return replay_mapping(machine, record);
    if (record->kind == FSVG_PERF_RECORD_FORK)
        return replay_fork(machine, record);
    if (record->kind == FSVG_PERF_RECORD_BUILD)
        return fsvg_perf_note_build(
            machine->sites, (fsvg_perf_build){record->mapping.path, record->mapping.build_id});
    task *running;
    FSVG_TRY(find_task(machine, record, &running));
    if (record->kind == FSVG_PERF_RECORD_NAME) {
        running->thread = FSVG_NONE;
        return fsvg_intern_add(machine->sites->arena, &machine->names, record->name,
                               &running->name);
    }
    if (record->kind == FSVG_PERF_RECORD_SWITCH && record->change == FSVG_PERF_EXITED)
        note_exit(machine, running);
    return add_item(machine, running, record, batch);
}

static fsvg_status collect_thread(const fsvg_perf_batch_thread *thread,
                                  fsvg_perf_collector *collector)
{
    char pid[sizeof "-2147483648"], tid[sizeof ":-2147483648"];
    snprintf(pid, sizeof pid, "%" PRId32, (int32_t)thread->pid);
    snprintf(tid, sizeof tid, ":%" PRId32, (int32_t)thread->tid);
    fsvg_str name = fsvg_str_trim(thread->name);
    if (name.len == 0) /* as perf calls them */
        name = fsvg_str_of(thread->tid == 0 ? "swapper" : tid);
    return fsvg_perf_add_thread(collector, name, fsvg_str_of(pid), fsvg_str_of(tid + 1));
}

fsvg_status fsvg_perf_collect_batch(fsvg_perf_batch *batch, fsvg_perf_collector *collector)
{
    for (size_t i = 0; i < batch->threads.len; i++)
        FSVG_TRY(collect_thread(&batch->threads.items[i], collector));
    for (size_t i = 0; i < batch->events.len; i++)
        FSVG_TRY(fsvg_perf_add_event(collector, batch->events.items[i]->name, true));
    for (size_t i = 0; i < batch->items.len; i++) {
        fsvg_perf_batch_item *item = &batch->items.items[i];
        fsvg_perf_sample *sample = &item->sample;
        if (item->kind == FSVG_PERF_RECORD_SWITCH) {
            FSVG_TRY(fsvg_perf_add_switch(collector, sample->thread, sample->time, item->change));
            continue;
        }
        sample->frames = batch->places.items + item->first_place;
        FSVG_TRY(item->kind == FSVG_PERF_RECORD_SAMPLE ? fsvg_perf_add_sample(collector, sample)
                                                       : fsvg_perf_add_deferred(collector, sample));
    }
    batch->threads.len = batch->events.len = batch->items.len = batch->places.len = 0;
    return FSVG_OK;
}
