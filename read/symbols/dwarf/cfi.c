/* From call frame information to an unwind rule. libdw gives a DWARF expression for each register.
 * It is run here once, on unknown registers and a known address, which leaves a small formula even
 * of a PLT's arithmetic. */
#include "read/symbols/dwarf/libdw.h"

#ifdef FSVG_HAVE_ELF

#include "read/symbols/unwind_rule.h"

#include <stdlib.h>

/* A formula with room for any constant. */
typedef struct term {
    uint64_t base, offset, addend;
    bool is_stored;
} term;

typedef struct machine {
    term stack[8];
    size_t depth;
    uint64_t address;
} machine;

static bool push(machine *m, uint64_t base, uint64_t offset)
{
    if (m->depth == FSVG_COUNT(m->stack))
        return false;
    m->stack[m->depth++] = (term){.base = base, .offset = offset};
    return true;
}

/* Expressions use the instruction pointer only for its lowest bits, which loading keeps. */
static bool push_register(machine *m, uint64_t number, uint64_t offset)
{
    if (number == FSVG_REGISTER_IP)
        return push(m, FSVG_BASE_ZERO, m->address + offset);
    return number < FSVG_REGISTER_COUNT && push(m, number, offset);
}

static bool dereference(machine *m)
{
    if (m->depth == 0 || m->stack[m->depth - 1].is_stored)
        return false;
    m->stack[m->depth - 1].is_stored = true;
    return true;
}

static bool is_constant(term t)
{
    return t.base == FSVG_BASE_ZERO && !t.is_stored;
}

static bool combine(machine *m, uint8_t operation)
{
    if (m->depth < 2 || !is_constant(m->stack[m->depth - 1]))
        return false;
    uint64_t right = m->stack[--m->depth].offset;
    term *left = &m->stack[m->depth - 1];
    uint64_t *sum = left->is_stored ? &left->addend : &left->offset;
    switch (operation) {
    case DW_OP_plus:
        *sum += right;
        return true;
    case DW_OP_minus:
        *sum -= right;
        return true;
    case DW_OP_and:
        *sum &= right;
        break;
    case DW_OP_ge:
        *sum = (int64_t)*sum >= (int64_t)right;
        break;
    case DW_OP_shl:
        *sum = right < 64 ? *sum << right : 0;
        break;
    default:
        return false;
    }
    return is_constant(*left);
}

static bool run(machine *m, const Dwarf_Op *op)
{
    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        return push(m, FSVG_BASE_ZERO, op->atom - DW_OP_lit0);
    if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        return push(m, FSVG_BASE_ZERO, op->number);
    if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        return push_register(m, op->atom - DW_OP_breg0, op->number);
    switch (op->atom) {
    case DW_OP_bregx:
        return push_register(m, op->number, op->number2);
    case DW_OP_regx:
        return push_register(m, op->number, 0);
    case DW_OP_call_frame_cfa:
        return push(m, FSVG_BASE_CFA, 0);
    case DW_OP_plus_uconst:
        return push(m, FSVG_BASE_ZERO, op->number) && combine(m, DW_OP_plus);
    case DW_OP_deref:
        return dereference(m);
    case DW_OP_stack_value:
        return true;
    default:
        return combine(m, op->atom);
    }
}

static bool is_small(uint64_t number)
{
    return number + ((uint64_t)1 << 31) <= UINT32_MAX;
}

static fsvg_unwind_formula reduce(const Dwarf_Op *ops, size_t count, bool is_place,
                                  uint64_t address)
{
    machine m = {.address = address};
    bool is_known = count > 0;
    for (size_t i = 0; is_known && i < count; i++)
        is_known = run(&m, &ops[i]);
    if (is_known && is_place)
        is_known = dereference(&m);
    term t = m.stack[m.depth > 0 ? m.depth - 1 : 0];
    if (!is_known || m.depth == 0 || !is_small(t.offset) || !is_small(t.addend))
        return (fsvg_unwind_formula){.base = FSVG_BASE_UNKNOWN};
    return (fsvg_unwind_formula){.base = (uint8_t)t.base,
                                 .offset = (int32_t)t.offset,
                                 .addend = (int32_t)t.addend,
                                 .is_stored = t.is_stored};
}

static fsvg_status make_rule(fsvg_dwarf *dwarf, Dwarf_Frame *frame, uint64_t address,
                             fsvg_unwind_rule *rule)
{
    const fsvg_libdw *lib = &dwarf->lib;
    Dwarf_Op room[3], *ops;
    size_t count;
    rule->cfa.base = FSVG_BASE_UNKNOWN;
    if (lib->dwarf_frame_info(frame, NULL, NULL, &rule->is_signal) != FSVG_REGISTER_IP ||
        lib->dwarf_frame_cfa(frame, &ops, &count) != 0)
        return FSVG_OK;
    rule->cfa = reduce(ops, count, false, address);

    fsvg_unwind_formula changes[FSVG_REGISTER_COUNT], *kept;
    for (int number = 0; number < FSVG_REGISTER_COUNT; number++) {
        if (lib->dwarf_frame_register(frame, number, room, &ops, &count) != 0)
            continue;
        /* libdw calls a register that the table does not mention undefined, rbx among them. */
        if (count == 0) {
            rule->is_outermost = number == FSVG_REGISTER_IP && ops != NULL;
            continue;
        }
        uint8_t last = ops[count - 1].atom;
        fsvg_unwind_formula *change = &changes[rule->change_count++];
        *change = reduce(ops, count, last != DW_OP_stack_value && last != DW_OP_regx, address);
        change->target = (uint8_t)number;
    }
    FSVG_TRY(FSVG_ALLOC(&dwarf->arena, kept, rule->change_count));
    rule->changes = memcpy(kept, changes, rule->change_count * sizeof *kept);
    return FSVG_OK;
}

/* The caller frees it. */
static Dwarf_Frame *find_frame(fsvg_dwarf *dwarf, uint64_t address)
{
    const fsvg_libdw *lib = &dwarf->lib;
    const fsvg_elf *elf = dwarf->elf;
    if (!dwarf->has_sought_eh_frame && !fsvg_elf_is_debug_only(elf))
        dwarf->eh_frame = lib->dwarf_getcfi_elf(elf->handle);
    dwarf->has_sought_eh_frame = true;
    Dwarf_Frame *frame;
    if (lib->dwarf_cfi_addrframe(dwarf->eh_frame, address, &frame) == 0)
        return frame;
    if (!fsvg_elf_find_section(elf, ".debug_frame") && !fsvg_elf_find_section(elf, ".zdebug_frame"))
        return NULL;
    Dwarf_CFI *table = lib->dwarf_getcfi(fsvg_dwarf_handle(dwarf));
    return lib->dwarf_cfi_addrframe(table, address, &frame) == 0 ? frame : NULL;
}

fsvg_status fsvg_dwarf_rule_at(fsvg_dwarf *dwarf, uint64_t address, const fsvg_unwind_rule **rule)
{
    *rule = NULL;
    bool is_supported = dwarf->elf->layout.machine == FSVG_MACHINE_X86_64;
    Dwarf_Frame *frame = is_supported ? find_frame(dwarf, address) : NULL;
    if (!frame)
        return FSVG_OK;
    fsvg_unwind_rule *made;
    fsvg_status status = FSVG_ALLOC(&dwarf->arena, made, 1);
    if (status == FSVG_OK)
        status = make_rule(dwarf, frame, address, made);
    free(frame);
    *rule = made;
    return status;
}

#endif
