#include "read/profile/perf/data/records.h"

#include <inttypes.h>

enum {
    MMAP = 1,
    LOST = 2,
    COMM = 3,
    EXIT = 4,
    FORK = 7,
    SAMPLE = 9,
    MMAP2 = 10,
    LOST_SAMPLES = 13,
    SWITCH = 14,
    SWITCH_CPU_WIDE = 15,
    CALLCHAIN_DEFERRED = 22,

    /* perf's own. */
    HEADER_ATTR = 64,
    HEADER_BUILD_ID = 67,
    FINISHED_ROUND = 68,
    AUXTRACE_INFO = 70,
    AUXTRACE = 71,
    EVENT_UPDATE = 78,
    HEADER_FEATURE = 80,
};

/* The bits of `misc` mean one thing for each type of record. */
enum {
    MMAP_IS_DATA = 1 << 13,
    MMAP_HAS_BUILD_ID = 1 << 14,
    FORK_IS_FOUND = 1 << 13, /* the process ran before perf did, and its mappings follow */
    SWITCH_IS_OUT = 1 << 13,
    SWITCH_IS_PREEMPTION = 1 << 14,
    LOST_BY_FILTER = 1 << 15,
};

enum {
    UPDATE_OF_NAME = 2,
    BUILD_ID_SIZE = 20,
};

static void take_file_identity(fsvg_perf_cursor *in, fsvg_perf_tag tag, fsvg_perf_chunk *chunk,
                               fsvg_perf_raw_mapping *mapping)
{
    if (tag.misc & MMAP_HAS_BUILD_ID) {
        fsvg_str size = fsvg_perf_take(in, 4, 1), id = fsvg_perf_take(in, BUILD_ID_SIZE, 1);
        mapping->build_id =
            fsvg_perf_chunk_copy(chunk, fsvg_str_head(id, size.len ? (uint8_t)size.ptr[0] : 0));
    } else {
        fsvg_perf_u64(in); /* the device */
        mapping->inode = fsvg_perf_u64(in);
        mapping->generation = (uint32_t)fsvg_perf_u64(in);
    }
    fsvg_perf_take(in, 2, 4); /* the protection and the flags */
}

/* Data is left out, even where it replaces code: to run there again takes a new record. */
static bool take_mapping(fsvg_perf_cursor *in, fsvg_perf_tag tag, fsvg_perf_chunk *chunk,
                         fsvg_perf_record *record)
{
    uint64_t context = fsvg_perf_context_of(tag);
    if ((tag.misc & MMAP_IS_DATA) || context == FSVG_PERF_GUEST_CONTEXT)
        return false;
    fsvg_perf_raw_mapping *mapping = &record->mapping;
    *mapping = (fsvg_perf_raw_mapping){.is_kernel = context == FSVG_PERF_KERNEL_CONTEXT};
    record->kind = FSVG_PERF_RECORD_MAPPING;
    record->pid = fsvg_perf_u32(in);
    record->tid = fsvg_perf_u32(in);
    mapping->start = fsvg_perf_u64(in);
    mapping->size = fsvg_perf_u64(in);
    mapping->offset = fsvg_perf_u64(in);
    if (tag.type == MMAP2)
        take_file_identity(in, tag, chunk, mapping);
    mapping->path = fsvg_perf_chunk_copy(chunk, fsvg_perf_text(in));
    return true;
}

static void take_fork_or_exit(fsvg_perf_cursor *in, fsvg_perf_tag tag, fsvg_perf_record *record)
{
    record->kind = tag.type == FORK ? FSVG_PERF_RECORD_FORK : FSVG_PERF_RECORD_SWITCH;
    record->pid = fsvg_perf_u32(in);
    record->parent.pid = fsvg_perf_u32(in);
    record->tid = fsvg_perf_u32(in);
    record->parent.tid = fsvg_perf_u32(in);
    record->parent.shares_code = !(tag.misc & FORK_IS_FOUND);
    if (tag.type == EXIT)
        record->change = FSVG_PERF_EXITED;
}

/* False if there is nothing to keep. */
static bool take_side_record(fsvg_perf_decoder *decoder, fsvg_perf_cursor *in, fsvg_perf_tag tag,
                             fsvg_perf_chunk *chunk, fsvg_perf_record *record)
{
    switch (tag.type) {
    case MMAP:
    case MMAP2:
        return take_mapping(in, tag, chunk, record);
    case COMM:
        record->kind = FSVG_PERF_RECORD_NAME;
        record->pid = fsvg_perf_u32(in);
        record->tid = fsvg_perf_u32(in);
        record->name = fsvg_perf_chunk_copy(chunk, fsvg_perf_text(in));
        return true;
    case FORK:
    case EXIT:
        take_fork_or_exit(in, tag, record);
        return true;
    case SWITCH:
    case SWITCH_CPU_WIDE:
        record->kind = FSVG_PERF_RECORD_SWITCH;
        record->change = !(tag.misc & SWITCH_IS_OUT)       ? FSVG_PERF_SWITCH_IN
                         : tag.misc & SWITCH_IS_PREEMPTION ? FSVG_PERF_PREEMPTED
                                                           : FSVG_PERF_BLOCKED;
        return true;
    case CALLCHAIN_DEFERRED:
        record->kind = FSVG_PERF_RECORD_DEFERRED;
        record->sample =
            (fsvg_perf_raw_sample){.context = FSVG_PERF_USER_CONTEXT, .cookie = fsvg_perf_u64(in)};
        fsvg_perf_take_chain(in, chunk, &record->sample);
        return true;
    case LOST:
        fsvg_perf_u64(in); /* the event */
        decoder->lost_on_the_way += fsvg_perf_u64(in);
        return false;
    case LOST_SAMPLES:
        decoder->lost_in_all += tag.misc & LOST_BY_FILTER ? 0 : fsvg_perf_u64(in);
        return false;
    default:
        return false;
    }
}

static fsvg_status decode_kernel_record(fsvg_perf_decoder *decoder, fsvg_perf_cursor *in,
                                        fsvg_perf_tag tag, fsvg_perf_chunk *chunk)
{
    fsvg_perf_record record = {.kind = FSVG_PERF_RECORD_SAMPLE};
    if (tag.type == SAMPLE) {
        decoder->has_samples = true;
        FSVG_TRY(fsvg_perf_take_sample(&decoder->samples, in, tag, chunk, &record));
    } else {
        fsvg_perf_take_trailer(decoder->samples.recording, in, &record);
        if (!take_side_record(decoder, in, tag, chunk, &record))
            return FSVG_OK;
    }
    if (in->is_short)
        return FSVG_OK;
    decoder->latest = FSVG_MAX(decoder->latest, record.time);
    fsvg_perf_chunk_add(chunk, &record);
    return FSVG_OK;
}

/* Other threads rely on these facts from the first sample on, so later ones are passed over. */
static fsvg_status decode_fact(fsvg_perf_recording *recording, fsvg_perf_cursor *in, uint32_t type)
{
    if (type == HEADER_FEATURE) {
        uint64_t feature = fsvg_perf_u64(in);
        return fsvg_perf_add_feature(recording, feature, in);
    }
    if (type != EVENT_UPDATE || fsvg_perf_u64(in) != UPDATE_OF_NAME)
        return FSVG_OK;
    uint64_t id = fsvg_perf_u64(in);
    return fsvg_perf_name_event(recording, id, fsvg_perf_text(in));
}

static fsvg_status decode_own_record(fsvg_perf_decoder *decoder, fsvg_perf_cursor *in,
                                     fsvg_perf_tag tag, fsvg_perf_chunk *chunk)
{
    fsvg_perf_recording *recording = decoder->samples.recording;
    switch (tag.type) {
    case FINISHED_ROUND:
        decoder->settled = decoder->latest_of_last_round;
        decoder->latest_of_last_round = decoder->latest;
        return FSVG_OK;
    case HEADER_ATTR:
        return fsvg_perf_add_attr(recording, in, in);
    case HEADER_BUILD_ID: {
        fsvg_perf_build build = fsvg_perf_take_build(in, tag);
        fsvg_perf_record record = {.kind = FSVG_PERF_RECORD_BUILD};
        record.mapping.path = fsvg_perf_chunk_copy(chunk, build.path);
        record.mapping.build_id = fsvg_perf_chunk_copy(chunk, build.id);
        fsvg_perf_chunk_add(chunk, &record);
        return FSVG_OK;
    }
    case AUXTRACE_INFO:
    case AUXTRACE:
        return fsvg_perf_refuse(recording, "a processor trace", " --itrace=i100usg");
    default:
        return decoder->has_samples ? FSVG_OK : decode_fact(recording, in, tag.type);
    }
}

fsvg_status fsvg_perf_decode(fsvg_perf_decoder *decoder, fsvg_perf_tag tag, fsvg_str body,
                             fsvg_perf_chunk *chunk)
{
    const fsvg_perf_recording *recording = decoder->samples.recording;
    fsvg_perf_cursor in = {.rest = body, .is_swapped = recording->is_swapped};
    FSVG_TRY(tag.type < HEADER_ATTR ? decode_kernel_record(decoder, &in, tag, chunk)
                                    : decode_own_record(decoder, &in, tag, chunk));
    if (!in.is_short)
        return FSVG_OK;
    return fsvg_fail_at(recording->err, recording->in, FSVG_ERR_SYNTAX,
                        "a record of type %" PRIu32 " is damaged: its fields need more than its "
                        "%d bytes",
                        tag.type, tag.size);
}
