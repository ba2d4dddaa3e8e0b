/* Logs, tables and traces of system calls have lines that end in a number too. So folded stacks
 * are known by what precedes the number: frames between semicolons or, in a flat profile, what can
 * be the name of a function on nearly every line. */
#include "read/profile/folded/folded.h"

#include "read/signature.h"

enum {
    MOST_LINES = 2000,
    FEWEST_WORDS_OF_PROSE = 4,
    STRAYS_FOR_A_DEEP_STACK = 20, /* a profiler may share its output with the program */
    NAMES_FOR_A_STRAY = 10,
};

typedef struct census {
    size_t deep, flat; /* stacks */
    size_t odd;        /* other lines that end in a number */
    size_t strays;
    bool has_title;
} census;

/* A semicolon in a sentence has a space after it, and one in a terminal's colour lies in digits. */
static bool has_frames(fsvg_str stack)
{
    for (fsvg_split parts; (parts = fsvg_str_split(stack, ';')).found; stack = parts.after) {
        fsvg_str colour = parts.before;
        while (colour.len > 0 && fsvg_is_digit(colour.ptr[colour.len - 1]))
            colour.len--;
        if (!fsvg_str_starts(parts.after, " ") && !fsvg_str_ends(colour, "\033["))
            return true;
    }
    return false;
}

static bool is_number(fsvg_str word)
{
    fsvg_decimal number;
    return fsvg_parse_decimal(word, &number);
}

/* The rows of a table of latencies: p50, P99, p99.9. */
static bool is_percentile(fsvg_str name)
{
    return name.len >= 3 && fsvg_is_one_of(name.ptr[0], "pP") &&
           fsvg_is_one_of(name.ptr[1], "579") && is_number(fsvg_str_skip(name, 1));
}

/* A series of measurements, `requests{code="200"}` or `cpu,host=a idle=3`, or a line of C. */
static bool is_other_syntax(fsvg_str name)
{
    fsvg_str start = fsvg_str_until(name, "(<[ ");
    fsvg_split pair = fsvg_str_split(start, '=');
    bool has_value = pair.after.len > 0 && !fsvg_is_one_of(pair.after.ptr[0], "=~>");
    return fsvg_str_is(start, "#define") || (has_value && !fsvg_str_has(pair.before, ":"));
}

static bool is_function_name(fsvg_str name)
{
    uint64_t address;
    bool is_unix_time = name.len == 10 && name.ptr[0] == '1' && is_number(name);
    if (name.len == 0 || (name.len >= 8 && fsvg_parse_hex(name, &address) && !is_unix_time))
        return true;
    if (is_percentile(name) || is_other_syntax(name))
        return false;
    if ((fsvg_is_digit(name.ptr[0]) && !fsvg_str_starts(name, "0x")) ||
        (fsvg_is_one_of(name.ptr[name.len - 1], ":=,|") && !fsvg_str_has(name, "operator") &&
         !fsvg_str_has(name, "#")) ||
        fsvg_str_has(name, "  ") || fsvg_str_until(name, "\t\033").len < name.len)
        return false;
    size_t words = 0;
    fsvg_str rest = fsvg_str_until(name, "(<["), word;
    for (; fsvg_str_next_word(&rest, &word); words++)
        if (rest.len > 0 && (is_number(word) || fsvg_str_ends(word, ":")))
            return false;
    return words < FEWEST_WORDS_OF_PROSE;
}

static void count_line(census *seen, fsvg_str line, bool is_last)
{
    fsvg_counted parts;
    fsvg_folded_kind kind = fsvg_folded_classify(line, &parts);
    if (kind == FSVG_FOLDED_IGNORED) {
        seen->has_title |= fsvg_str_starts(line, "# TYPE "); /* of Prometheus's metrics */
        return;
    }
    if (kind == FSVG_FOLDED_STRAY) {
        seen->has_title |= seen->deep + seen->flat + seen->odd == 0;
        seen->strays += !is_last; /* which may be cut */
        return;
    }
    fsvg_str stack = fsvg_str_trim(parts.stack);
    if (fsvg_starts_with_time(stack) || fsvg_str_ends(stack, " ="))
        seen->odd++;
    else if (has_frames(stack))
        seen->deep++;
    else
        ++*(is_function_name(stack) ? &seen->flat : &seen->odd);
}

bool fsvg_folded_sniff(fsvg_str head)
{
    /* One stack may fill the head. */
    if (head.len >= FSVG_SNIFF_SIZE && !fsvg_str_has(head, "\n"))
        return !fsvg_str_starts(head, "{\"") && !fsvg_str_starts(head, "[{") &&
               !fsvg_str_starts(head, "<!") && !fsvg_str_split(head, '\0').found;
    /* An archive pads the names of its files with NULs. */
    fsvg_str after_nul = fsvg_str_split(head, '\0').after;
    if (after_nul.len > 0 && after_nul.ptr[0] == '\0')
        return false;
    census seen = {0};
    for (fsvg_str line; seen.deep + seen.flat < MOST_LINES && fsvg_str_next_line(&head, &line);)
        count_line(&seen, line, head.len == 0);
    if (seen.deep > 0)
        return seen.deep + seen.flat >= seen.odd &&
               seen.deep * STRAYS_FOR_A_DEEP_STACK >= seen.strays;
    return seen.flat > 0 && !seen.has_title &&
           (seen.odd + seen.strays) * NAMES_FOR_A_STRAY <= seen.flat;
}
