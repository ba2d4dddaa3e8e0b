#include "read/symbols/unwind_rule.h"

enum {
    WORD = 8
};

static const fsvg_unwind_formula frame_record[] = {
    {.target = FSVG_REGISTER_BP, .base = FSVG_BASE_CFA, .offset = -2 * WORD, .is_stored = true},
    {.target = FSVG_REGISTER_IP, .base = FSVG_BASE_CFA, .offset = -WORD, .is_stored = true},
};

static const fsvg_unwind_rule frame_pointer = {
    .cfa = {.base = FSVG_REGISTER_BP, .offset = 2 * WORD},
    .changes = frame_record,
    .change_count = FSVG_COUNT(frame_record),
};

typedef enum outcome {
    FOUND,
    BELOW_STACK,
    LOST,
} outcome;

static outcome evaluate(const fsvg_unwind_formula *formula, const fsvg_registers *registers,
                        uint64_t cfa, const fsvg_stack_copy *stack, uint64_t *value)
{
    if (formula->base == FSVG_BASE_CFA)
        *value = cfa;
    else if (registers->known >> formula->base & 1)
        *value = registers->value[formula->base];
    else
        return LOST;
    *value += (uint64_t)formula->offset;
    if (!formula->is_stored)
        return FOUND;
    if (*value < stack->address)
        return BELOW_STACK;
    if (stack->bytes.len < WORD || *value - stack->address > stack->bytes.len - WORD)
        return LOST;
    uint64_t stored;
    memcpy(&stored, stack->bytes.ptr + (*value - stack->address), WORD);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        stored = __builtin_bswap64(stored);
    *value = stored + (uint64_t)formula->addend;
    return FOUND;
}

static bool is_zero(const fsvg_registers *registers, int number)
{
    return (registers->known >> number & 1) && registers->value[number] == 0;
}

fsvg_unwound fsvg_unwind_step(const fsvg_unwind_rule *rule, const fsvg_stack_copy *stack,
                              fsvg_registers *registers)
{
    if (rule ? rule->is_outermost : is_zero(registers, FSVG_REGISTER_BP))
        return FSVG_UNWOUND_OUTERMOST;
    rule = rule ? rule : &frame_pointer;
    uint64_t cfa = 0;
    if (evaluate(&rule->cfa, registers, 0, stack, &cfa) != FOUND)
        return FSVG_UNWOUND_TRUNCATED;

    fsvg_registers caller = *registers;
    caller.value[FSVG_REGISTER_SP] = cfa;
    caller.known = (caller.known | 1U << FSVG_REGISTER_SP) & ~(1U << FSVG_REGISTER_IP);
    for (size_t i = 0; i < rule->change_count; i++) {
        const fsvg_unwind_formula *change = &rule->changes[i];
        uint64_t value = 0;
        outcome found = evaluate(change, registers, cfa, stack, &value);
        /* In an epilogue the table still says where a register was, after it has been popped. */
        if (found == BELOW_STACK)
            continue;
        caller.value[change->target] = value;
        caller.known &= ~(1U << change->target);
        caller.known |= (uint32_t)(found == FOUND) << change->target;
    }

    bool has_risen = caller.value[FSVG_REGISTER_SP] > registers->value[FSVG_REGISTER_SP];
    if (!(caller.known >> FSVG_REGISTER_IP & 1) || !(has_risen || rule->is_signal))
        return FSVG_UNWOUND_TRUNCATED;
    if (is_zero(&caller, FSVG_REGISTER_IP))
        return FSVG_UNWOUND_OUTERMOST;
    *registers = caller;
    return rule->is_signal ? FSVG_UNWOUND_INTERRUPTED : FSVG_UNWOUND_CALLER;
}
