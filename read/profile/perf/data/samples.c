#include "read/profile/perf/data/samples.h"

enum {
    WORD = sizeof(uint64_t),
    BRANCH_WORDS = 3,
    REGISTERS_OF_64_BITS = 2,
    X86_64_REGISTERS = 0xFF0FFF, /* those that --call-graph dwarf asks for there */
};

static uint64_t count_of(uint64_t fields, uint64_t among)
{
    uint64_t count = 0;
    for (fields &= among; fields != 0; fields &= fields - 1)
        count++;
    return count;
}

uint64_t fsvg_perf_context_of(fsvg_perf_tag tag)
{
    enum {
        MODE = 7,
        KERNEL_MODE = 1,
        USER_MODE = 2,
    };
    return (tag.misc & MODE) == KERNEL_MODE ? FSVG_PERF_KERNEL_CONTEXT
           : (tag.misc & MODE) <= USER_MODE ? FSVG_PERF_USER_CONTEXT
                                            : FSVG_PERF_GUEST_CONTEXT;
}

/* perf sees to it that the id is at one place for all events. Its own records have the id 0. */
static const fsvg_perf_attr *attr_at(const fsvg_perf_recording *recording, fsvg_perf_cursor in,
                                     uint64_t offset)
{
    const fsvg_perf_attr *first = recording->attrs.items[0];
    if (recording->attrs.len == 1 || !(first->fields & (FSVG_PERF_IDENTIFIER | FSVG_PERF_ID)))
        return first;
    fsvg_perf_take(&in, offset, 1);
    uint64_t id = fsvg_perf_u64(&in);
    return id == 0 ? first : fsvg_perf_find_attr(recording, id);
}

static void take_thread_and_time(fsvg_perf_cursor *in, uint64_t fields, fsvg_perf_record *record)
{
    record->pid = fields & FSVG_PERF_TID ? fsvg_perf_u32(in) : FSVG_NONE;
    record->tid = fields & FSVG_PERF_TID ? fsvg_perf_u32(in) : FSVG_NONE;
    record->time = fields & FSVG_PERF_TIME ? fsvg_perf_u64(in) : 0;
}

void fsvg_perf_take_trailer(const fsvg_perf_recording *recording, fsvg_perf_cursor *in,
                            fsvg_perf_record *record)
{
    if (recording->attrs.len == 0 || !recording->attrs.items[0]->tags_all_records)
        return;
    uint64_t fields = recording->attrs.items[0]->fields;
    uint64_t after_id =
        fields & FSVG_PERF_IDENTIFIER ? 0 : count_of(fields, FSVG_PERF_STREAM_ID | FSVG_PERF_CPU);
    const fsvg_perf_attr *attr = attr_at(recording, *in, in->rest.len - (after_id + 1) * WORD);
    fields = attr ? attr->fields : fields;
    uint64_t words =
        count_of(fields, FSVG_PERF_TID | FSVG_PERF_TIME | FSVG_PERF_ID | FSVG_PERF_STREAM_ID |
                             FSVG_PERF_CPU | FSVG_PERF_IDENTIFIER);
    fsvg_perf_cursor trailer = *in;
    in->rest = fsvg_perf_take(&trailer, in->rest.len - words * WORD, 1);
    in->is_short = trailer.is_short;
    take_thread_and_time(&trailer, fields, record);
}

static fsvg_status refuse_if_foreign(const fsvg_perf_recording *recording,
                                     const fsvg_perf_attr *attr)
{
    if (attr->fields >= FSVG_PERF_FIRST_UNKNOWN_FIELD)
        return fsvg_perf_refuse(recording, "samples of a newer kind", "");
    if ((attr->fields & FSVG_PERF_BRANCHES) && (attr->branch_fields & FSVG_PERF_BRANCH_CALL_STACK))
        return fsvg_perf_refuse(recording, "LBR call stacks", "");
    if (!attr->needs_unwinding)
        return FSVG_OK;
    if (recording->architecture.len > 0 ? !fsvg_str_is(recording->architecture, "x86_64")
                                        : attr->registers != X86_64_REGISTERS)
        return fsvg_perf_refuse(recording, "DWARF stacks of another architecture than x86-64", "");
#ifdef FSVG_HAVE_ELF
    return FSVG_OK;
#else
    return fsvg_perf_refuse(recording, "DWARF stacks, and this flamesvg was built without libdw",
                            "");
#endif
}

/* A counter runs on, so a sample weighs what it gained since the last one. */
static fsvg_status add_gain(fsvg_perf_sample_decoder *decoder, uint64_t id, uint64_t value,
                            fsvg_perf_chunk *chunk, fsvg_perf_record *record)
{
    fsvg_arena *arena = &decoder->recording->arena;
    const fsvg_perf_attr *attr = fsvg_perf_find_attr(decoder->recording, id);
    if (!attr)
        return FSVG_OK;
    const uint64_t key[] = {id, attr->is_inherited ? record->tid : 0};
    uint32_t counter;
    FSVG_TRY(fsvg_intern_add(arena, &decoder->counters, (fsvg_str){(const char *)key, sizeof key},
                             &counter));
    FSVG_TRY(FSVG_EXTEND(arena, decoder->last_values, (size_t)counter + 1));
    uint64_t last = decoder->last_values.items[counter];
    decoder->last_values.items[counter] = value;
    if (value <= last)
        return FSVG_OK;
    fsvg_perf_count *count = fsvg_perf_chunk_room(chunk, sizeof *count);
    *count = (fsvg_perf_count){attr, value - last};
    record->sample.count_count++;
    return FSVG_OK;
}

static fsvg_status take_counts(fsvg_perf_sample_decoder *decoder, fsvg_perf_cursor *in,
                               const fsvg_perf_attr *attr, fsvg_perf_chunk *chunk,
                               fsvg_perf_record *record)
{
    uint64_t period = attr->fields & FSVG_PERF_PERIOD ? fsvg_perf_u64(in) : attr->period;
    uint64_t format = attr->fields & FSVG_PERF_READ ? attr->read_format : 0;
    record->sample.counts = fsvg_perf_chunk_room(chunk, 0);
    if (!(format & FSVG_PERF_READ_ID)) {
        fsvg_perf_count *only = fsvg_perf_chunk_room(chunk, sizeof *only);
        *only = (fsvg_perf_count){attr, period};
        record->sample.count_count = 1;
    }
    if (!(attr->fields & FSVG_PERF_READ))
        return FSVG_OK;
    bool is_group = format & FSVG_PERF_READ_GROUP;
    uint64_t first = fsvg_perf_u64(in);
    fsvg_perf_take(in, count_of(format, FSVG_PERF_READ_TIMES), WORD);
    for (uint64_t i = 0; i < (is_group ? first : 1) && !in->is_short; i++) {
        uint64_t value = is_group ? fsvg_perf_u64(in) : first;
        if (format & FSVG_PERF_READ_ID)
            FSVG_TRY(add_gain(decoder, fsvg_perf_u64(in), value, chunk, record));
        fsvg_perf_take(in, count_of(format, FSVG_PERF_READ_LOST), WORD);
    }
    return FSVG_OK;
}

void fsvg_perf_take_chain(fsvg_perf_cursor *in, fsvg_perf_chunk *chunk,
                          fsvg_perf_raw_sample *sample)
{
    fsvg_str bytes = fsvg_perf_take(in, fsvg_perf_u64(in), WORD);
    uint64_t *chain = fsvg_perf_chunk_room(chunk, 0);
    fsvg_perf_chunk_copy(chunk, bytes);
    sample->chain = chain;
    sample->depth = (uint32_t)(bytes.len / WORD);
    for (size_t i = 0; in->is_swapped && i < sample->depth; i++)
        chain[i] = __builtin_bswap64(chain[i]);
}

/* Newer versions of `perf record --off-cpu` send the waiting thread's sample inside another. */
static void take_wait(fsvg_perf_cursor *in, const fsvg_perf_attr *attr, fsvg_perf_chunk *chunk,
                      fsvg_perf_record *record)
{
    record->pid = fsvg_perf_u32(in);
    record->tid = fsvg_perf_u32(in);
    fsvg_perf_count *only = fsvg_perf_chunk_room(chunk, sizeof *only);
    *only = (fsvg_perf_count){attr, fsvg_perf_u64(in)};
    record->sample.counts = only;
    record->sample.count_count = 1;
    fsvg_perf_take_chain(in, chunk, &record->sample);
}

static void take_raw(const fsvg_perf_recording *recording, fsvg_perf_cursor *in,
                     const fsvg_perf_attr *attr, fsvg_perf_chunk *chunk, fsvg_perf_record *record)
{
    fsvg_perf_cursor raw = fsvg_perf_part(in, fsvg_perf_u32(in));
    if (recording->next_tid_at > 0 && fsvg_str_starts(attr->name, "sched:sched_switch")) {
        fsvg_perf_take(&raw, recording->next_tid_at, 1);
        record->sample.next_tid = fsvg_perf_u32(&raw);
    } else if (fsvg_str_is(attr->name, "offcpu-time")) {
        take_wait(&raw, attr, chunk, record);
    }
    in->is_short |= raw.is_short;
}

static void skip_branches(fsvg_perf_cursor *in, const fsvg_perf_attr *attr)
{
    uint64_t count = fsvg_perf_u64(in);
    fsvg_perf_take(in, count_of(attr->branch_fields, FSVG_PERF_BRANCH_INDEX), WORD);
    fsvg_perf_take(
        in, count,
        (size_t)(BRANCH_WORDS + count_of(attr->branch_fields, FSVG_PERF_BRANCH_COUNTERS)) * WORD);
}

static void take_user_stack(fsvg_perf_cursor *in, const fsvg_perf_attr *attr,
                            fsvg_perf_chunk *chunk, fsvg_perf_raw_sample *sample)
{
    /* From perf's numbers to DWARF's. The flags and the segment registers have no use here. */
    static const int numbers[] = {0,  3,  2,  1,  4, 5, 6,  7,  16, -1, -1, -1,
                                  -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15};
    uint64_t abi = fsvg_perf_u64(in);
    if (abi == 0) /* a thread of the kernel's */
        return;
    fsvg_perf_user_stack *user = fsvg_perf_chunk_room(chunk, sizeof *user);
    *user = (fsvg_perf_user_stack){0};
    for (uint64_t left = attr->registers; left != 0; left &= left - 1) {
        size_t bit = (size_t)__builtin_ctzll(left);
        uint64_t value = fsvg_perf_u64(in);
        if (bit < FSVG_COUNT(numbers) && numbers[bit] >= 0) {
            user->registers.value[numbers[bit]] = value;
            user->registers.known |= 1U << numbers[bit];
        }
    }
    fsvg_str stack = fsvg_perf_take(in, fsvg_perf_u64(in), 1);
    uint64_t captured = stack.len > 0 ? fsvg_perf_u64(in) : 0;
    in->is_short |= captured > stack.len;
    /* A 32-bit program's stack is not unwound, and so shows as truncated. */
    stack = fsvg_str_head(stack, abi == REGISTERS_OF_64_BITS ? (size_t)captured : 0);
    user->copy = (fsvg_stack_copy){user->registers.value[FSVG_REGISTER_SP],
                                   fsvg_perf_chunk_copy(chunk, stack)};
    sample->user = user;
}

static fsvg_status find_attr(const fsvg_perf_recording *recording, const fsvg_perf_cursor *in,
                             const fsvg_perf_attr **attr)
{
    *attr = NULL;
    if (recording->attrs.len > 0) {
        uint64_t fields = recording->attrs.items[0]->fields;
        uint64_t before_id = FSVG_PERF_IP | FSVG_PERF_TID | FSVG_PERF_TIME | FSVG_PERF_ADDR;
        *attr = attr_at(recording, *in,
                        fields & FSVG_PERF_IDENTIFIER ? 0 : count_of(fields, before_id) * WORD);
    }
    if (*attr)
        return refuse_if_foreign(recording, *attr);
    return fsvg_fail_at(recording->err, recording->in, FSVG_ERR_SYNTAX,
                        "a sample is of no event that the recording lists");
}

fsvg_status fsvg_perf_take_sample(fsvg_perf_sample_decoder *decoder, fsvg_perf_cursor *in,
                                  fsvg_perf_tag tag, fsvg_perf_chunk *chunk,
                                  fsvg_perf_record *record)
{
    const fsvg_perf_attr *attr;
    FSVG_TRY(find_attr(decoder->recording, in, &attr));
    uint64_t fields = attr->fields;
    fsvg_perf_raw_sample *sample = &record->sample;
    *sample = (fsvg_perf_raw_sample){.context = fsvg_perf_context_of(tag), .next_tid = FSVG_NONE};

    fsvg_perf_take(in, count_of(fields, FSVG_PERF_IDENTIFIER), WORD);
    uint64_t ip = fields & FSVG_PERF_IP ? fsvg_perf_u64(in) : 0;
    take_thread_and_time(in, fields, record);
    fsvg_perf_take(
        in, count_of(fields, FSVG_PERF_ADDR | FSVG_PERF_ID | FSVG_PERF_STREAM_ID | FSVG_PERF_CPU),
        WORD);
    FSVG_TRY(take_counts(decoder, in, attr, chunk, record));
    if (fields & FSVG_PERF_CALLCHAIN)
        fsvg_perf_take_chain(in, chunk, sample);
    if (fields & FSVG_PERF_RAW)
        take_raw(decoder->recording, in, attr, chunk, record);
    if (fields & FSVG_PERF_BRANCHES)
        skip_branches(in, attr);
    if (attr->needs_unwinding)
        take_user_stack(in, attr, chunk, sample);

    bool is_unwound = sample->user && sample->context == FSVG_PERF_USER_CONTEXT;
    if (sample->depth == 0 && !is_unwound && (fields & FSVG_PERF_IP)) {
        uint64_t *only = fsvg_perf_chunk_room(chunk, sizeof *only);
        *only = ip;
        sample->chain = only;
        sample->depth = 1;
    }
    return FSVG_OK;
}
