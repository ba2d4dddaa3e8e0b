/* Code that no ELF file describes: the kernel, by kallsyms, and JIT code, by perf-PID.map. Both are
 * lines of text, so they are read past the wanted addresses, and nothing else is kept. */
#ifndef FSVG_READ_SYMBOLS_SYMBOL_LISTS_H
#define FSVG_READ_SYMBOLS_SYMBOL_LISTS_H

#include "read/symbols/locate.h"

/* `addresses` are in order, and `names` and `offsets` go with them. Unknown ones stay zero. */
typedef struct fsvg_wanted_names {
    const uint64_t *addresses;
    size_t count;
    fsvg_source_frame *names;
    uint64_t *offsets;
} fsvg_wanted_names;

typedef enum fsvg_list_outcome {
    FSVG_LIST_MISSING,
    FSVG_LIST_HIDDEN, /* kallsyms shows this user no addresses */
    FSVG_LIST_READ,
} fsvg_list_outcome;

/* Names live in the locator's arena. */
fsvg_status fsvg_name_kernel_code(fsvg_locator *locator, const fsvg_image *image,
                                  const fsvg_wanted_names *wanted, fsvg_list_outcome *outcome);
fsvg_status fsvg_name_jit_code(fsvg_locator *locator, const fsvg_image *image,
                               const fsvg_wanted_names *wanted, fsvg_list_outcome *outcome);

#endif
