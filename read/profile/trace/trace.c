/* What the passes over a trace share. */
#include "read/profile/trace/trace.h"

bool fsvg_trace_wants_spans(const fsvg_trace *trace)
{
    const char *metric = trace->reader->options->metric;
    return !trace->has_samples || (metric && strcmp(metric, FSVG_METRIC_DURATION) == 0);
}

fsvg_status fsvg_trace_label(fsvg_trace *trace, const fsvg_trace_thread *thread, uint32_t *labels)
{
    const fsvg_str *ids = trace->ids.texts.items;
    const fsvg_strs *names = &trace->process_names;
    bool is_named = thread->pid < names->len && names->items[thread->pid].len > 0;
    fsvg_reader *reader = trace->reader;
    fsvg_str process = is_named ? names->items[thread->pid] : ids[thread->pid];
    fsvg_str tid = ids[thread->tid];
    FSVG_TRY(fsvg_label_thread(reader->profile, process, thread->name, tid, labels));
    /* Sandboxed processes share a name, and each numbers its threads from 1. */
    uint32_t pid = thread->pid;
    FSVG_TRY(fsvg_map_claim(&reader->scratch, &trace->process_by_labels, *labels, &pid));
    if (pid == thread->pid)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_print(&reader->scratch, &tid, "%.*s/%.*s", FSVG_SPREAD(ids[thread->pid]),
                              FSVG_SPREAD(tid)));
    return fsvg_profile_label(reader->profile, FSVG_STR(FSVG_LABEL_TID), tid, labels);
}
