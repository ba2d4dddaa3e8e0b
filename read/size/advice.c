#include "read/size/advice.h"

#include "read/signature.h"
#include "read/size/lists/rows.h"

#define BY_BLOATY "; run `bloaty --csv -n 0 -d sections,symbols FILE | flamesvg size -`"

static const char mach_o[] = "this is a Mach-O binary, which flamesvg does not read" BY_BLOATY;
static const char bitcode[] = "this is LLVM bitcode, which has no machine code yet; give the "
                              "linked program, or compile without -flto";

static const fsvg_signature signatures[] = {
    {FSVG_AT(0, "\xcf\xfa\xed\xfe"), mach_o},
    {FSVG_AT(0, "\xce\xfa\xed\xfe"), mach_o},
    /* For two or three processors. A Java class has its version in that place. */
    {FSVG_AT(0, "\xca\xfe\xba\xbe\0\0\0\2"), mach_o},
    {FSVG_AT(0, "\xca\xfe\xba\xbe\0\0\0\3"), mach_o},
    {FSVG_AT(0, "MZ"), "this is a Windows (PE) binary, which flamesvg does not read" BY_BLOATY},
    {FSVG_AT(0, "BC\xc0\xde"), bitcode},
    {FSVG_AT(0, "\xde\xc0\x17\x0b"), bitcode},
};

/* "0000000000004010 D counter", with or without a size after the address. */
static bool is_nm_line(fsvg_str line)
{
    fsvg_str word;
    uint64_t number;
    size_t numbers = 0;
    while (fsvg_str_next_word(&line, &word) && word.len >= 8 && fsvg_parse_hex(word, &number))
        numbers++;
    return numbers > 0 && numbers <= 2 && word.len == 1 && fsvg_str_trim(line).len > 0;
}

static const char *text_advice(fsvg_str head)
{
    fsvg_str line;
    for (size_t i = 0; i < 100 && fsvg_str_next_line(&head, &line); i++)
        if (is_nm_line(line))
            return "this seems to be the output of nm; give the binary itself, or force a format "
                   "with --from";
    return NULL;
}

const char *fsvg_size_advice(fsvg_str head)
{
    fsvg_split first = fsvg_str_split(head, '\0');
    if (!first.found)
        return text_advice(head);
    const char *advice = fsvg_signature_advice(head, signatures, FSVG_COUNT(signatures));
    if (!advice && fsvg_is_du_line(first.before))
        return "its lines end in NULs; run du without -0";
    return advice;
}
