/* perf.data. A chunk of records passes three stages: it is read and decoded; its records are put in
 * order of time and replayed, which gives stacks of addresses; and those are added up. Each stage
 * takes chunks one at a time and in order, and the stages run at once, so the profile is what one
 * thread would give. Only then are the distinct addresses named. */
#include "base/parallel.h"
#include "base/turns.h"
#include "read/formats.h"
#include "read/profile/perf/data/machine.h"
#include "read/profile/perf/data/naming.h"
#include "read/profile/perf/data/queue.h"
#include "read/profile/perf/data/stream.h"

enum {
    STAGES = 3
};

/* Each stage has its own memory and error. The last one's are the reader's. */
typedef struct pipeline {
    fsvg_reader *reader;
    fsvg_perf_chunk *first_chunks[STAGES]; /* by worker */
    atomic_size_t next_ticket;
    atomic_bool is_over;

    fsvg_turns reading;
    fsvg_perf_recording recording;
    fsvg_perf_stream stream;
    fsvg_error reading_error;

    fsvg_turns replaying;
    fsvg_arena arena;
    fsvg_perf_queue queue;
    fsvg_perf_sites sites;
    fsvg_perf_machine machine;
    fsvg_error symbols_error;
    bool has_replay_failed;

    fsvg_turns collecting;
    fsvg_perf_collector collector;
    fsvg_status status;
} pipeline;

/* Trades the filled chunk for an empty one. */
static fsvg_status replay(pipeline *p, fsvg_perf_chunk **chunk, fsvg_perf_batch *batch)
{
    FSVG_TRY(fsvg_perf_enqueue(&p->queue, *chunk));
    for (const fsvg_perf_record *record; (record = fsvg_perf_dequeue(&p->queue));)
        FSVG_TRY(fsvg_perf_replay(&p->machine, record, batch));
    return fsvg_perf_spare_chunk(&p->queue, chunk);
}

static void take_turns(pipeline *p, fsvg_perf_chunk **chunk, fsvg_perf_batch *batch)
{
    size_t ticket = p->next_ticket++;
    fsvg_await_turn(&p->reading, ticket);
    bool has_chunk = !p->is_over;
    const fsvg_error *err = &p->reading_error;
    fsvg_status status = has_chunk ? fsvg_perf_fill_chunk(&p->stream, *chunk) : FSVG_OK;
    if (status != FSVG_OK || p->stream.has_ended)
        p->is_over = true;
    fsvg_pass_turn(&p->reading);

    fsvg_await_turn(&p->replaying, ticket);
    if (has_chunk && status == FSVG_OK && !p->has_replay_failed) {
        err = &p->symbols_error;
        status = replay(p, chunk, batch);
        p->has_replay_failed = status != FSVG_OK;
    }
    fsvg_pass_turn(&p->replaying);

    fsvg_await_turn(&p->collecting, ticket);
    if (p->status == FSVG_OK && status != FSVG_OK) {
        p->status = status;
        *p->reader->err = *err;
    }
    if (p->status == FSVG_OK)
        p->status = fsvg_perf_collect_batch(batch, &p->collector);
    if (p->status != FSVG_OK)
        p->is_over = true;
    fsvg_pass_turn(&p->collecting);
}

static void work(void *context, size_t index)
{
    pipeline *p = context;
    fsvg_perf_chunk *chunk = p->first_chunks[index];
    fsvg_perf_batch batch = {0};
    while (!p->is_over)
        take_turns(p, &chunk, &batch);
    fsvg_arena_free(&batch.arena);
}

static fsvg_status read_records(pipeline *p)
{
    size_t workers = FSVG_MIN(fsvg_thread_count(p->reader->options->jobs), STAGES);
    if (fsvg_input_peek(p->reader->in, FSVG_SNIFF_SIZE / 2).len < FSVG_SNIFF_SIZE / 2)
        workers = 1;
    for (size_t i = 0; i < workers; i++)
        FSVG_TRY(fsvg_perf_spare_chunk(&p->queue, &p->first_chunks[i]));
    p->recording.err = &p->reading_error;
    fsvg_run_parallel(workers, workers, work, p);
    fsvg_arena_free(&p->queue.arena);
    return p->status;
}

static fsvg_status tell_of_cut(pipeline *p)
{
    fsvg_reader *reader = p->reader;
    if (!p->recording.is_cut)
        return FSVG_OK;
    if (reader->options->strict)
        return fsvg_malformed(reader, "the recording is cut off");
    return fsvg_reader_cut(reader, "The recording is cut off, as when perf is killed, and is read "
                                   "up to the cut.");
}

static fsvg_status read_recording(pipeline *p, fsvg_perf_places *places)
{
    fsvg_reader *reader = p->reader;
    const fsvg_read_options *options = reader->options;
    FSVG_TRY(fsvg_perf_read_header(&p->recording));
    FSVG_TRY(fsvg_symbolizer_new(options->symbols, options->jobs, &p->symbols_error,
                                 &p->sites.symbolizer));
    FSVG_TRY(fsvg_perf_init_sites(&p->sites));
    FSVG_TRY(fsvg_perf_init_machine(&p->machine, &p->sites));
    FSVG_TRY(read_records(p));

    FSVG_TRY(tell_of_cut(p));
    const fsvg_perf_decoder *decoder = &p->stream.decoder;
    p->collector.lost = FSVG_MAX(decoder->lost_on_the_way, decoder->lost_in_all);
    FSVG_TRY(fsvg_perf_finish_collecting(&p->collector));
    fsvg_status status = fsvg_perf_name_sites(reader, &p->sites, places);
    if (status != FSVG_OK)
        *reader->err = p->symbols_error;
    return status;
}

static fsvg_status read_perf_data(fsvg_reader *reader)
{
    pipeline p = {
        .reader = reader,
        .reading = {FSVG_FIRST_TURN},
        .recording = {.in = reader->in, .err = reader->err},
        .stream = {.decoder = {.samples = {.recording = &p.recording}}},
        .replaying = {FSVG_FIRST_TURN},
        .sites = {.arena = &p.arena,
                  .recording = &p.recording,
                  .keeps_unmapped = reader->options->collapse.addrs},
        .collecting = {FSVG_FIRST_TURN},
    };
    fsvg_reader_timing(reader, FSVG_TIMING_INSTANTS);
    fsvg_perf_init_collector(&p.collector, reader);
    fsvg_perf_places places = {0};
    fsvg_status status = read_recording(&p, &places);

    fsvg_end_turns(&p.reading);
    fsvg_end_turns(&p.replaying);
    fsvg_end_turns(&p.collecting);
    fsvg_symbolizer_free(p.sites.symbolizer);
    fsvg_perf_close_stream(&p.stream);
    fsvg_arena_free(&p.queue.arena);
    fsvg_arena_free(&p.arena);
    fsvg_arena_free(&p.recording.arena);
    return status == FSVG_OK ? fsvg_perf_expand_places(reader, &places) : status;
}

static bool sniff_perf_data(fsvg_str head)
{
    return fsvg_str_starts(head, FSVG_PERF_MAGIC) ||
           fsvg_str_starts(head, FSVG_PERF_BIG_ENDIAN_MAGIC);
}

const fsvg_format fsvg_format_perf_data = {
    .name = "perf-data",
    .summary = "perf.data, as Linux `perf record` writes it",
    .sniff = sniff_perf_data,
    .read = read_perf_data,
};
