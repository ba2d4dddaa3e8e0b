#include "analyze/known/words.h"

static bool matches(const char *pattern, fsvg_str word)
{
    size_t same = 0;
    while (same < word.len && pattern[same] == word.ptr[same] && pattern[same] != '\0' &&
           pattern[same] != '*')
        same++;
    return pattern[same] == '*' || (pattern[same] == '\0' && same == word.len);
}

/* Bisects to the words with the same first byte, and tries each of those. */
bool fsvg_is_known(const fsvg_word_list *list, fsvg_str word)
{
    if (word.len == 0)
        return false;
    size_t low = 0;
    for (size_t high = list->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((unsigned char)list->items[middle][0] < (unsigned char)word.ptr[0])
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < list->len && list->items[low][0] == word.ptr[0]; low++)
        if (matches(list->items[low], word))
            return true;
    return false;
}
