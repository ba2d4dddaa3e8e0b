/* The fuzz targets: one for each profile format, named like it, and one for each other parser. */
#ifndef FSVG_TESTS_FUZZ_TARGETS_H
#define FSVG_TESTS_FUZZ_TARGETS_H

#include "base/str.h"

typedef struct fuzz_target {
    const char *name;
    const char *seeds; /* a glob below tests/fixtures/; NULL for a format, which has its folder */
    void (*run)(const struct fuzz_target *target, fsvg_str bytes);
} fuzz_target;

/* Counts from 0; false past the last. */
bool fuzz_target_at(size_t index, fuzz_target *target);

typedef void fuzz_run(const fuzz_target *target, fsvg_str bytes);

fuzz_run fuzz_profile, fuzz_encoding, fuzz_sidecar, fuzz_minified, fuzz_frame_names;
fuzz_run fuzz_sizes, fuzz_page, fuzz_scanners, fuzz_source_map, fuzz_mapped_text, fuzz_budgets;
fuzz_run fuzz_manifests, fuzz_symbol_scopes, fuzz_program, fuzz_linker_map;
fuzz_run fuzz_history_blobs, fuzz_history_piece;
fuzz_run fuzz_arguments, fuzz_selection, fuzz_times, fuzz_name_attributes, fuzz_palette_map;

#endif
