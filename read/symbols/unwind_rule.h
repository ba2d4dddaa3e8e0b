/* The inside of an unwind rule, for the file that makes rules and the one that applies them. */
#ifndef FSVG_READ_SYMBOLS_UNWIND_RULE_H
#define FSVG_READ_SYMBOLS_UNWIND_RULE_H

#include "read/symbols/unwind.h"

/* What a formula can start from, beside the registers. */
enum {
    FSVG_BASE_CFA = FSVG_REGISTER_COUNT, /* the canonical frame address */
    FSVG_BASE_ZERO,
    FSVG_BASE_UNKNOWN,
};

/* `base + offset`, or the word that is stored there plus `addend`. */
typedef struct fsvg_unwind_formula {
    int32_t offset, addend;
    uint8_t base;
    bool is_stored;
    uint8_t target; /* the caller's register that it gives */
} fsvg_unwind_formula;

struct fsvg_unwind_rule {
    fsvg_unwind_formula cfa;
    const fsvg_unwind_formula *changes; /* other registers stay, and the CFA is the new SP */
    uint8_t change_count;
    bool is_signal, is_outermost;
};

#endif
