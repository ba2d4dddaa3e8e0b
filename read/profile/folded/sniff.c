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

static bool is_function_name(fsvg_str name)
{
    uint64_t address;
    if (name.len == 0 || (name.len >= 8 && fsvg_parse_hex(name, &address)))
        return true;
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
    if (kind == FSVG_FOLDED_IGNORED)
        return;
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
