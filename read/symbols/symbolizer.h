/* Names, inlined calls, source lines and unwind rules for the addresses in a recording.
 *
 * Add each image that was mapped, which costs nothing until one of its addresses is asked about.
 * Collect the distinct addresses, and name them all in one call: debug information is then read
 * once, and only where samples fell. One thread at a time may use a symbolizer. */
#ifndef FSVG_READ_SYMBOLS_SYMBOLIZER_H
#define FSVG_READ_SYMBOLS_SYMBOLIZER_H

#include "read/symbols/image.h"
#include "read/symbols/unwind.h"

typedef struct fsvg_symbolizer fsvg_symbolizer;

/* `folder` is that of --symbols, or NULL. All failures are described in `err`. */
fsvg_status fsvg_symbolizer_new(const char *folder, size_t jobs, fsvg_error *err,
                                fsvg_symbolizer **symbolizer);
void fsvg_symbolizer_free(fsvg_symbolizer *symbolizer); /* accepts NULL */

/* Copies the texts. Ids count up from 0, and images of one kind, path and build id share one. */
fsvg_status fsvg_symbolizer_add(fsvg_symbolizer *symbolizer, const fsvg_image *image, uint32_t *id);

typedef struct fsvg_code_address {
    uint32_t image;
    uint64_t address; /* as the image's kind says; for a return address, the byte before it */
    /* The answer: the function, then those inlined there. A count of 0 means that it has no name.
     */
    const fsvg_source_frame *frames;
    uint32_t frame_count;
    uint32_t offset; /* from the start of the function */
} fsvg_code_address;

/* Answers all of them, in any order and with repeats. Answers last as long as the symbolizer.
 * Without `wants_source` there is only the name in the symbol table, and DWARF is not read. */
fsvg_status fsvg_symbolizer_name(fsvg_symbolizer *symbolizer, fsvg_code_address *addresses,
                                 size_t count, bool wants_source);

/* The rule at an address, or NULL where there is none. It is cached, lasts as long as the
 * symbolizer and never changes, so other threads may keep it. */
fsvg_status fsvg_symbolizer_rule(fsvg_symbolizer *symbolizer, uint32_t image, uint64_t address,
                                 const fsvg_unwind_rule **rule);

/* One sentence or two on the images left unnamed: their share, why, and the remedy. `unnamed` is by
 * image id: the weight, out of `total`, of the samples with a nameless frame in that image. `*text`
 * is empty when there is too little to mention. */
fsvg_status fsvg_symbolizer_explain(fsvg_symbolizer *symbolizer, const int64_t *unnamed,
                                    int64_t total, fsvg_str *text);

#endif
