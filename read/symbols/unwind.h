/* One step up an x86-64 stack. Call frame information is boiled down once for each address, to a
 * rule that says where the caller's registers are; applying it reads nothing but the stack. */
#ifndef FSVG_READ_SYMBOLS_UNWIND_H
#define FSVG_READ_SYMBOLS_UNWIND_H

#include "base/arena.h"

/* DWARF's numbering: rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8 to r15, rip. */
enum {
    FSVG_REGISTER_BP = 6,
    FSVG_REGISTER_SP = 7,
    FSVG_REGISTER_IP = 16,
    FSVG_REGISTER_COUNT
};

typedef struct fsvg_registers {
    uint64_t value[FSVG_REGISTER_COUNT];
    uint32_t known; /* a bit for each */
} fsvg_registers;

/* The bytes that were really captured, from `address` up. */
typedef struct fsvg_stack_copy {
    uint64_t address;
    fsvg_str bytes;
} fsvg_stack_copy;

typedef struct fsvg_unwind_rule fsvg_unwind_rule;

typedef enum fsvg_unwound {
    /* The new IP is a return address: ask for the rule and the name of the byte before it. */
    FSVG_UNWOUND_CALLER,
    /* The frame was a signal's, and the new IP is the interrupted instruction itself. */
    FSVG_UNWOUND_INTERRUPTED,
    FSVG_UNWOUND_OUTERMOST, /* the stack is whole */
    FSVG_UNWOUND_TRUNCATED, /* the copy ends here, or the caller cannot be found */
} fsvg_unwound;

/* Turns a frame's registers into its caller's. A NULL rule follows the frame pointer. Any thread
 * may call it. The stack pointer rises with every step but a signal's, so bound only those. */
fsvg_unwound fsvg_unwind_step(const fsvg_unwind_rule *rule, const fsvg_stack_copy *stack,
                              fsvg_registers *registers);

#endif
