/* Frames that profilers make up. */
#include "analyze/known/known.h"

const fsvg_word_list fsvg_known_anonymous_functions =
    FSVG_WORDS("(anonymous)", "<anonymous>", "<lambda>", "<module>");

const fsvg_word_list fsvg_known_engine_states =
    FSVG_WORDS("(garbage collector)", "(idle)", "(marking)", "(program)", "(sweeping)");

const fsvg_word_list fsvg_known_truncation_marks =
    FSVG_WORDS("(truncated)", "<truncated>", "[truncated]", "runtime._Truncated");

static const fsvg_word_list unknowns =
    FSVG_WORDS("(unknown)*", "-", "--", "<unknown>*", "??", "???", "unknown");

bool fsvg_is_bracketed_name(fsvg_str name)
{
    return fsvg_str_starts(name, "[") && fsvg_str_ends(name, "]") && !fsvg_str_has(name, " ");
}

bool fsvg_is_placeholder_name(fsvg_str name)
{
    uint64_t address;
    fsvg_split qualified = fsvg_str_split(name, '`'), sum = fsvg_str_split(name, '+');
    fsvg_str offset = qualified.found ? qualified.after : name;
    if (sum.found && fsvg_str_has(sum.before, ".so"))
        offset = sum.after;
    offset = fsvg_str_until(offset, " ");
    return name.len == 0 || fsvg_is_bracketed_name(name) || fsvg_is_known(&unknowns, name) ||
           ((fsvg_str_starts(offset, "0x") || offset.len >= 12) &&
            fsvg_parse_hex(offset, &address));
}
