#include "analyze/profile/owners/clues.h"

/* Jumps from one of the word's first letter to the next, which is far quicker than word by word. */
bool fsvg_is_listed(const char *list, fsvg_str word)
{
    if (word.len == 0 || word.ptr[0] == '\0' || word.ptr[0] == ' ')
        return false;
    for (const char *at = list; (at = strchr(at, word.ptr[0])); at++) {
        if (at > list && at[-1] != ' ')
            continue;
        size_t same = 1;
        while (same < word.len && at[same] == word.ptr[same] && at[same] != ' ' && at[same] != '*')
            same++;
        if (at[same] == '*' || (at[same] == ' ' && same == word.len))
            return true;
    }
    return false;
}

bool fsvg_path_under(fsvg_str path, const char *folder, fsvg_str *rest)
{
    size_t at = fsvg_str_find_last(path, folder);
    if (at == FSVG_NOT_FOUND || (at > 0 && path.ptr[at - 1] != '/'))
        return false;
    *rest = fsvg_str_skip(path, at + strlen(folder));
    return true;
}
