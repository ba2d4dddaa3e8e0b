/* A pprof file's tables, found but not yet decoded. */
#ifndef FSVG_READ_PROFILE_PPROF_PPROF_H
#define FSVG_READ_PROFILE_PPROF_PPROF_H

#include "base/pattern.h"
#include "base/protobuf.h"
#include "model/pprof.h"
#include "read/symbols/symbols.h"

/* The numbers in a message, by field; the last one wins. */
typedef struct fsvg_pprof_numbers {
    uint64_t of[FSVG_PPROF_FIELD_LIMIT];
} fsvg_pprof_numbers;

typedef struct fsvg_pprof_table {
    fsvg_strs messages;
    fsvg_map by_id;
} fsvg_pprof_table;

typedef struct fsvg_pprof {
    fsvg_reader *reader;
    fsvg_str bytes;
    fsvg_pprof_numbers numbers;
    fsvg_strs strings, sample_types, samples;
    fsvg_str period_type;
    fsvg_int64s comments;
    fsvg_pprof_table mappings, locations, functions;
} fsvg_pprof;

/* Fails at the offset of `place`, a slice of the file. */
#define fsvg_pprof_fail(file, place, ...)                                                          \
    (fsvg_pprof_describe((file), (place), __VA_ARGS__), FSVG_ERR_SYNTAX)
void fsvg_pprof_describe(const fsvg_pprof *file, fsvg_str place, const char *format, ...)
    FSVG_PRINTF(3, 4);

/* Reads all of `reader->in`. */
fsvg_status fsvg_pprof_index(fsvg_reader *reader, fsvg_pprof *file);

/* In these, `place` is the message that holds the reference, for errors. */
fsvg_status fsvg_pprof_decode(const fsvg_pprof *file, fsvg_str message,
                              fsvg_pprof_numbers *numbers);
fsvg_status fsvg_pprof_string(const fsvg_pprof *file, fsvg_str place, uint64_t index,
                              fsvg_str *text);
fsvg_status fsvg_pprof_find(const fsvg_pprof *file, fsvg_str place, const fsvg_pprof_table *table,
                            uint64_t id, uint32_t *index);
/* Appends a repeated number, packed or not. */
fsvg_status fsvg_pprof_append(const fsvg_pprof *file, const fsvg_proto_field *field,
                              fsvg_int64s *numbers);

/* A sample type: one column of every sample's values. A value of 1 is `factor` / 10^`scale`. */
typedef struct fsvg_pprof_column {
    uint32_t metric;
    int scale;
    int64_t factor;
} fsvg_pprof_column;

typedef struct fsvg_pprof_metrics {
    fsvg_pprof_column *columns;
    uint32_t count_metric; /* `samples` where the file has none; else FSVG_NONE */
    int64_t count_period;  /* of the shown metric's values; 0 counts each entry once */
} fsvg_pprof_metrics;

/* Adds a metric for each sample type, and chooses the default. */
fsvg_status fsvg_pprof_add_metrics(const fsvg_pprof *file, fsvg_pprof_metrics *metrics);
/* Once the samples are recorded: says what each metric means. */
void fsvg_pprof_define_metrics(const fsvg_pprof *file);

/* The frames of each location, decoded when a sample first uses it. */
typedef struct fsvg_pprof_locations {
    struct fsvg_pprof_run *runs; /* by location index */
    fsvg_located_list frames;
    fsvg_map frame_by_function;
    fsvg_pattern *dropped, *kept; /* the file's drop_frames and keep_frames; may be NULL */
    fsvg_symbols symbols;         /* close it afterwards */
    fsvg_named_frames named;      /* at the address last looked up */
    bool lacks_mappings;          /* some bare address is in no file */
} fsvg_pprof_locations;

fsvg_status fsvg_pprof_locations_init(const fsvg_pprof *file, fsvg_pprof_locations *locations);
/* Sets the stack and the lines of a sample from its location ids, which come innermost first. */
fsvg_status fsvg_pprof_stack(const fsvg_pprof *file, fsvg_pprof_locations *locations,
                             fsvg_str place, const fsvg_int64s *ids, fsvg_sample *sample);

#endif
