/* usage: fleet FOLDER COUNT
 * Writes COUNT ten-second CPU profiles from each of three regions, as gzipped pprof files named
 * FOLDER/REGION/NUMBER.pb.gz, starting at 2025-03-04T00:00:00Z. Each draws about 1,000 samples from
 * 8,000 stacks, 6 to 18 frames deep, whose popularity follows Zipf's law. Load follows the sun. */
#include "base/outfile.h"
#include "render/export/pprof.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    FUNCTIONS = 400,
    STACKS = 8000,
    MIN_DEPTH = 6,
    MAX_DEPTH = 18,
    CHUNKS_IN_A_DAY = 8640,
};

#define FIRST_SECOND INT64_C(1741046400)
#define SECOND INT64_C(1000000000)
#define PERIOD INT64_C(10000000)

typedef struct stack {
    uint32_t functions[MAX_DEPTH];
    size_t depth;
    double popularity; /* with that of all the stacks before it */
} stack;

typedef struct fleet {
    fsvg_arena arena;
    uint64_t random;
    fsvg_frame_text *functions;
    stack *stacks;
    fsvg_error err;
} fleet;

static uint32_t draw(fleet *f, uint32_t limit)
{
    f->random ^= f->random << 13;
    f->random ^= f->random >> 7;
    f->random ^= f->random << 17;
    return (uint32_t)(f->random % limit);
}

static fsvg_status invent_functions(fleet *f)
{
    static const char *const packages[] = {"billing", "cache",  "codec", "geo",
                                           "match",   "router", "store", "trips"};
    static const char *const types[] = {"Client", "Index", "Planner", "Queue", "Server", "Table"};
    static const char *const verbs[] = {"Encode", "Find", "Flush", "Handle", "Load", "Scan"};
    FSVG_TRY(FSVG_ALLOC(&f->arena, f->functions, FUNCTIONS));
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        const char *package = packages[draw(f, FSVG_COUNT(packages))];
        const char *type = types[draw(f, FSVG_COUNT(types))];
        const char *verb = verbs[draw(f, FSVG_COUNT(verbs))];
        fsvg_frame_text *function = &f->functions[i];
        FSVG_TRY(fsvg_arena_print(&f->arena, &function->name, "rides/%s.(*%s).%s%u", package, type,
                                  verb, i));
        FSVG_TRY(fsvg_arena_print(&f->arena, &function->file, "rides/%s/%s.go", package, type));
        function->line = 1 + draw(f, 900);
    }
    return FSVG_OK;
}

/* Each stack leaves an earlier one a few frames before its end. */
static fsvg_status invent_stacks(fleet *f)
{
    FSVG_TRY(FSVG_ALLOC(&f->arena, f->stacks, STACKS));
    double popularity = 0;
    for (uint32_t i = 0; i < STACKS; i++) {
        stack *s = &f->stacks[i];
        if (i > 0) {
            *s = f->stacks[draw(f, i)];
            s->depth -= 1 + draw(f, 4);
        }
        size_t depth = s->depth + 1 + draw(f, 5);
        while (s->depth < FSVG_MIN(FSVG_MAX(depth, MIN_DEPTH), MAX_DEPTH))
            s->functions[s->depth++] = draw(f, FUNCTIONS);
        s->popularity = popularity += pow(i + 1, -1.15);
    }
    return FSVG_OK;
}

static const stack *draw_stack(fleet *f)
{
    double wanted = f->stacks[STACKS - 1].popularity * draw(f, 1u << 30) / (1u << 30);
    size_t low = 0, high = STACKS - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (f->stacks[middle].popularity < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return &f->stacks[low];
}

static fsvg_status record(fleet *f, size_t samples, fsvg_profile *profile)
{
    fsvg_weight weights[] = {{.amount = {1, 0}}, {.amount = {PERIOD, 0}}};
    FSVG_TRY(fsvg_profile_init(profile));
    FSVG_TRY(fsvg_profile_metric(profile, FSVG_STR(FSVG_METRIC_SAMPLES),
                                 FSVG_STR(FSVG_UNIT_SAMPLES), &weights[0].metric));
    FSVG_TRY(fsvg_profile_metric(profile, FSVG_STR("cpu"), FSVG_STR(FSVG_UNIT_NANOSECONDS),
                                 &weights[1].metric));
    profile->metric = weights[1].metric;
    uint32_t frames[FUNCTIONS] = {0};
    for (size_t i = 0; i < samples; i++) {
        const stack *s = draw_stack(f);
        fsvg_sample sample = {0};
        for (const uint32_t *function = s->functions; function < s->functions + s->depth;
             function++) {
            if (!frames[*function])
                FSVG_TRY(fsvg_profile_frame(profile, &f->functions[*function], &frames[*function]));
            FSVG_TRY(fsvg_profile_push(profile, frames[*function], &sample.stack));
        }
        FSVG_TRY(fsvg_profile_record(profile, sample, FSVG_NO_TIME, weights, FSVG_COUNT(weights)));
    }
    return FSVG_OK;
}

static fsvg_status write_chunk(fleet *f, const char *folder, int chunk, double phase,
                               fsvg_profile *profile)
{
    double daylight = sin(2 * M_PI * ((double)chunk / CHUNKS_IN_A_DAY + phase));
    FSVG_TRY(record(f, (size_t)(950 + 350 * daylight) + draw(f, 100), profile));
    profile->recorded_at = (FIRST_SECOND + 10 * (int64_t)chunk) * SECOND;
    profile->duration = 10 * SECOND;

    fsvg_str path;
    fsvg_outfile file;
    fsvg_arena *arena = &profile->arena;
    FSVG_TRY(fsvg_arena_print(arena, &path, "%s/%05d.pb.gz", folder, chunk));
    FSVG_TRY(fsvg_outfile_open(&file, path.ptr, arena, &f->err));
    return fsvg_outfile_close(&file, fsvg_write_pprof(profile, arena, &file.out), &f->err);
}

static fsvg_status write_fleet(fleet *f, const char *root, int count)
{
    static const char *const regions[] = {"us-east", "eu-north", "ap-south"};
    FSVG_TRY(invent_functions(f));
    FSVG_TRY(invent_stacks(f));
    mkdir(root, 0777);
    for (size_t region = 0; region < FSVG_COUNT(regions); region++) {
        fsvg_str folder;
        FSVG_TRY(fsvg_arena_print(&f->arena, &folder, "%s/%s", root, regions[region]));
        mkdir(folder.ptr, 0777);
        for (int chunk = 0; chunk < count; chunk++) {
            fsvg_profile profile;
            fsvg_status status = write_chunk(f, folder.ptr, chunk, 0.2 * (double)region, &profile);
            fsvg_profile_release(&profile);
            FSVG_TRY(status);
        }
    }
    return FSVG_OK;
}

int main(int argc, char **argv)
{
    uint64_t count;
    if (argc != 3 || !fsvg_parse_uint(fsvg_str_of(argv[2]), &count) || count > 99999) {
        fputs("usage: fleet FOLDER COUNT\n", stderr);
        return 2;
    }
    fleet f = {.random = 0x9E3779B97F4A7C15u};
    fsvg_status status = write_fleet(&f, argv[1], (int)count);
    if (status != FSVG_OK)
        fprintf(stderr, "fleet: %s\n", fsvg_explain(status, &f.err));
    fsvg_arena_free(&f.arena);
    return status == FSVG_OK ? 0 : 2;
}
