/* What a profile format is, and what it has to work with. */
#ifndef FSVG_READ_READER_H
#define FSVG_READ_READER_H

#include "model/profile.h"
#include "read/options.h"

/* Lines that a text format could not make sense of. */
typedef struct fsvg_strays {
    uint64_t count, first_line, last_line;
    char first[160]; /* what was expected there, and what was found */
} fsvg_strays;

typedef struct fsvg_reader {
    fsvg_input *in;
    fsvg_profile *profile; /* empty at the start */
    const fsvg_read_options *options;
    const fsvg_warnings *warnings;
    fsvg_error *err;
    fsvg_arena scratch; /* freed when the format returns */
    fsvg_strays strays;
    struct fsvg_scripts *scripts; /* what read/profile/scripts.c knows of them; NULL at first */
    fsvg_str first_format;        /* set by a format that carries a profile which came in another */
    bool keeps_lines;             /* a view needs the lines within functions */
    bool checks_depth; /* set by a format that refuses too deep a stack itself, to save a pass */
} fsvg_reader;

#define FSVG_SNIFF_SIZE ((size_t)256 << 10)

typedef struct fsvg_format {
    const char *name;    /* for --from */
    const char *summary; /* for --list-formats */
    /* Judges up to FSVG_SNIFF_SIZE first bytes; never allocates. NULL: only by --from. */
    bool (*sniff)(fsvg_str head);
    /* Adds the metrics, sets the default one, and records the samples. Its caller finishes the
     * input, reports stray lines, applies --metric, and refuses an empty or too deep profile. */
    fsvg_status (*read)(fsvg_reader *reader);
    bool is_lines; /* text read by line */
    fsvg_traits traits;
} fsvg_format;

/* return fsvg_malformed(reader, "expected a frame index below %zu, found %d", count, index); */
#define fsvg_malformed(reader, ...)                                                                \
    fsvg_fail_at((reader)->err, (reader)->in, FSVG_ERR_SYNTAX, __VA_ARGS__)

/* return fsvg_too_deep(reader); */
#define fsvg_too_deep(reader)                                                                      \
    fsvg_fail_at((reader)->err, (reader)->in, FSVG_ERR_LIMIT,                                      \
                 "a stack is deeper than the limit of 1,000,000 frames")

/* Skips the line last taken, to be warned about once; fails under --strict. `expected` is a noun
 * phrase such as "a stack and a count". */
fsvg_status fsvg_reader_stray(fsvg_reader *reader, const char *expected, fsvg_str line);

/* Says what order the format has. Call it before recording; it is kept only if a view needs it. */
void fsvg_reader_timing(fsvg_reader *reader, fsvg_timing timing);

/* Finds the metric with this name, or adds it with this unit and meaning. A sampled metric whose
 * period is left 0 gets it from the metric `samples`, if that counts the same resource. */
fsvg_status fsvg_reader_metric(fsvg_reader *reader, const char *name, const char *unit,
                               fsvg_meaning meaning, uint32_t *metric);

/* The metric `samples`, where each is one that the profiler took. */
static inline fsvg_status fsvg_reader_samples(fsvg_reader *reader, fsvg_resource resource,
                                              uint32_t *metric)
{
    return fsvg_reader_metric(reader, FSVG_METRIC_SAMPLES, FSVG_UNIT_SAMPLES,
                              fsvg_sampled(resource, 1), metric);
}

/* Adds a frame, demangling its name and, under --lines, closing it with `:LINE`. That is too slow
 * for every frame of every sample: remember the id. */
fsvg_status fsvg_reader_frame(fsvg_reader *reader, const fsvg_frame_text *text, uint32_t *frame);

/* Where in its function a frame stood. */
typedef struct fsvg_position {
    uint32_t line; /* from 1; 0 when unknown */
    fsvg_str file; /* may be empty when it is the function's own */
    bool is_inlined;
} fsvg_position;

/* A frame and its location, to push on many samples. The location is 0 unless lines are kept. */
typedef struct fsvg_located {
    uint32_t frame, location;
} fsvg_located;

typedef FSVG_VEC(fsvg_located) fsvg_located_list;

/* Whether positions matter: a view needs them, or --lines. */
static inline bool fsvg_reader_wants_lines(const fsvg_reader *reader)
{
    return reader->keeps_lines || reader->options->lines;
}

/* As fsvg_reader_frame, for a format that knows the running line. `function->line` is where the
 * function starts, or 0. */
fsvg_status fsvg_reader_locate(fsvg_reader *reader, const fsvg_frame_text *function,
                               fsvg_position position, fsvg_located *located);

/* Adds a callee to both the stack and the lines of a sample. */
static inline fsvg_status fsvg_reader_enter(fsvg_reader *reader, fsvg_located located,
                                            fsvg_sample *sample)
{
    if (located.location)
        FSVG_TRY(fsvg_profile_push_line(reader->profile, located.location, &sample->lines));
    return fsvg_profile_push(reader->profile, located.frame, &sample->stack);
}

/* The same for `count` frames that are listed leaf first. */
fsvg_status fsvg_reader_enter_leaf_first(fsvg_reader *reader, const fsvg_located *frames,
                                         size_t count, fsvg_sample *sample);

/* For a format whose only line is the running one: `text->line` is that. */
static inline fsvg_status fsvg_reader_locate_running(fsvg_reader *reader, fsvg_frame_text text,
                                                     fsvg_located *located)
{
    fsvg_position position = {.line = text.line};
    text.line = 0;
    return fsvg_reader_locate(reader, &text, position, located);
}

/* Tells the user what is estimated or missing, both now as a warning and in every view. */
fsvg_status fsvg_reader_caveat(fsvg_reader *reader, const char *format, ...) FSVG_PRINTF(2, 3);

/* The same for input that was cut off, which no gate may then judge. */
#define fsvg_reader_cut(reader, ...)                                                               \
    ((reader)->profile->is_partial = true, fsvg_reader_caveat((reader), __VA_ARGS__))

#endif
