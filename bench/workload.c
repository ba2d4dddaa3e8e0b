/* usage: workload merged|raw|perf MEGABYTES [SEED]
 * Writes the profile of an imaginary service: walks, 20 to 90 frames deep, over a call graph of
 * 20,000 functions with a few hot paths and a long tail.
 *   raw     folded, a line for each sample      merged  folded and sorted, each stack once
 *   perf    the samples of `raw` as `perf script` text */
#include "base/outfile.h"
#include "render/export/folded.h"

#include <stdio.h>

enum {
    LAYERS = 90,
    LAYER_WIDTH = 222,
    FUNCTIONS = LAYERS * LAYER_WIDTH,
    CALLEES = 6,
    LEAST_DEPTH = 20,
};

typedef struct function {
    fsvg_str name;
    uint32_t frame;
    bool branches;
    uint32_t callees[CALLEES];
} function;

typedef struct service {
    uint64_t random;
    function *functions;
    fsvg_profile profile;
    uint32_t walk[LAYERS];
    size_t depth;
} service;

static uint32_t pick(service *s, uint32_t limit)
{
    s->random = s->random * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((s->random >> 32) * limit >> 32);
}

static const char *pick_word(service *s, bool capital)
{
    static const char *const words[][2] = {
        {"account", "Account"}, {"batch", "Batch"},     {"client", "Client"}, {"decode", "Decode"},
        {"engine", "Engine"},   {"frame", "Frame"},     {"graph", "Graph"},   {"ledger", "Ledger"},
        {"lock", "Lock"},       {"message", "Message"}, {"order", "Order"},   {"parser", "Parser"},
        {"queue", "Queue"},     {"session", "Session"}, {"task", "Task"},     {"worker", "Worker"},
    };
    return words[pick(s, FSVG_COUNT(words))][capital];
}

static fsvg_status invent_functions(service *s)
{
    FSVG_TRY(FSVG_ALLOC(&s->profile.arena, s->functions, FUNCTIONS));
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        function *f = &s->functions[i];
        const char *part[6];
        for (size_t k = 0; k < FSVG_COUNT(part); k++)
            part[k] = pick_word(s, k == 2 || k == 3 || k == 5);
        FSVG_TRY(fsvg_arena_print(&s->profile.arena, &f->name, "org/%s/%s/%s%s%u.%s%s", part[0],
                                  part[1], part[2], part[3], i, part[4], part[5]));
        FSVG_TRY(fsvg_profile_frame(&s->profile, &(fsvg_frame_text){.name = f->name}, &f->frame));
        f->branches = pick(s, 4) == 0;
        for (size_t k = 0; k < CALLEES; k++)
            f->callees[k] = (i / LAYER_WIDTH + 1) * LAYER_WIDTH + pick(s, LAYER_WIDTH);
    }
    return FSVG_OK;
}

static void take_sample(service *s)
{
    static const uint8_t skewed[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 3, 4, 5};
    s->walk[0] = 0;
    for (s->depth = 1; s->depth < LAYERS && (s->depth < LEAST_DEPTH || pick(s, 40)); s->depth++) {
        const function *caller = &s->functions[s->walk[s->depth - 1]];
        s->walk[s->depth] = caller->callees[caller->branches ? skewed[pick(s, sizeof skewed)] : 0];
    }
}

static void put_raw(const service *s, fsvg_output *out)
{
    for (size_t i = 0; i < s->depth; i++) {
        fsvg_put_str(out, s->functions[s->walk[i]].name);
        fsvg_put(out, i + 1 < s->depth ? ";" : " 1\n");
    }
}

static void put_perf(const service *s, unsigned sample, fsvg_output *out)
{
    unsigned micros = sample * 1003;
    fsvg_put_format(out, "service %u %u.%06u:    1003009 cpu-clock: \n", 4100 + sample % 4,
                    1000 + micros / 1000000, micros % 1000000);
    for (size_t i = s->depth; i-- > 0;) {
        unsigned id = s->walk[i];
        fsvg_put_format(out, "\t    7f21%08x %s+0x%x (/usr/lib/libservice%u.so)\n", id * 4111,
                        s->functions[id].name.ptr, id % 241, id % 7);
    }
    fsvg_put_char(out, '\n');
}

static fsvg_status put_merged(service *s, uint64_t size, fsvg_output *out)
{
    fsvg_weight one = {.amount = {1, 0}};
    FSVG_TRY(fsvg_profile_metric(&s->profile, FSVG_STR(FSVG_METRIC_SAMPLES),
                                 FSVG_STR(FSVG_UNIT_SAMPLES), &one.metric));
    for (uint64_t written = 0; written < size;) {
        take_sample(s);
        fsvg_sample sample = {0};
        size_t line = 2, known = s->profile.samples.len;
        for (size_t i = 0; i < s->depth; i++) {
            FSVG_TRY(fsvg_profile_push(&s->profile, s->functions[s->walk[i]].frame, &sample.stack));
            line += s->functions[s->walk[i]].name.len + 1;
        }
        FSVG_TRY(fsvg_profile_record(&s->profile, sample, FSVG_NO_TIME, &one, 1));
        written += s->profile.samples.len > known ? line : 0;
    }
    return fsvg_write_folded(&s->profile, out);
}

static fsvg_status put_workload(service *s, const char *kind, uint64_t size, fsvg_output *out)
{
    FSVG_TRY(invent_functions(s));
    if (strcmp(kind, "merged") == 0)
        return put_merged(s, size, out);
    for (unsigned sample = 0; fsvg_output_size(out) < size && !out->failure; sample++) {
        take_sample(s);
        if (strcmp(kind, "perf") == 0)
            put_perf(s, sample, out);
        else
            put_raw(s, out);
    }
    return FSVG_OK;
}

int main(int argc, char **argv)
{
    service s = {.random = 1};
    double megabytes;
    if (argc < 3 || !fsvg_parse_double(fsvg_str_of(argv[2]), &megabytes) || megabytes < 0 ||
        (argc > 3 && !fsvg_parse_uint(fsvg_str_of(argv[3]), &s.random))) {
        fputs("usage: workload merged|raw|perf MEGABYTES [SEED]\n", stderr);
        return 2;
    }
    fsvg_error err;
    fsvg_outfile file;
    fsvg_status status = fsvg_profile_init(&s.profile);
    if (status == FSVG_OK)
        status = fsvg_outfile_open(&file, NULL, &s.profile.arena, &err);
    if (status == FSVG_OK) {
        status = put_workload(&s, argv[1], (uint64_t)(megabytes * 1e6), &file.out);
        status = fsvg_outfile_close(&file, status, &err);
    }
    if (status != FSVG_OK)
        fprintf(stderr, "workload: %s\n", fsvg_explain(status, &err));
    fsvg_profile_release(&s.profile);
    return status == FSVG_OK ? 0 : 2;
}
