/* Names for the bare addresses in a profile: from samply's .syms.json file beside it, or from the
 * symbolizer. */
#ifndef FSVG_READ_SYMBOLS_SYMBOLS_H
#define FSVG_READ_SYMBOLS_SYMBOLS_H

#include "read/symbols/sidecar.h"
#include "read/symbols/symbolizer.h"

/* Set `reader` and leave the rest zero. Files are read when they are first needed. */
typedef struct fsvg_symbols {
    fsvg_reader *reader;
    bool counts_file_offsets; /* as pprof's do; samply's addresses count from the first segment */
    struct fsvg_sidecar *sidecar;
    fsvg_symbolizer *symbolizer;
    fsvg_ids in_sidecar;     /* by image */
    uint32_t last_image;     /* that was asked about */
    fsvg_ids unnamed_images; /* by frame: the image plus one, or 0 */
} fsvg_symbols;

/* Appends the function at an address in the library, then those inlined there. Appends nothing if
 * it is unknown. The texts last until fsvg_symbols_close. */
fsvg_status fsvg_symbols_find(fsvg_symbols *symbols, const fsvg_library *library, uint64_t address,
                              fsvg_named_frames *frames);
/* Says which frame stands for the address that was last not found. */
fsvg_status fsvg_symbols_miss(fsvg_symbols *symbols, uint32_t frame);
/* Once the samples are recorded: one caveat on the modules left unnamed, which ends in `remedy`. */
fsvg_status fsvg_symbols_report(fsvg_symbols *symbols, const char *remedy);
void fsvg_symbols_close(fsvg_symbols *symbols);

#endif
