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
    return fsvg_label_thread(trace->reader->profile,
                             is_named ? names->items[thread->pid] : ids[thread->pid], thread->name,
                             ids[thread->tid], labels);
}
