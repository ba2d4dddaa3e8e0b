#include "analyze/profile/match.h"

#include "base/pattern.h"

enum {
    MAX_SUGGESTIONS = 3,
    MAX_WANTED = 64,     /* bytes of a pattern that are compared */
    MAX_CANDIDATE = 512, /* and of a name */
};

typedef enum verdict {
    UNTRIED,
    MISSED,
    MATCHED,
} verdict;

/* A mark is not shown, so `^read$` must find `read_[k]`; `_\[k\]$` finds it too. */
static fsvg_status match_name(fsvg_pattern *pattern, fsvg_str source, fsvg_str name, bool *found,
                              fsvg_error *err)
{
    fsvg_str shown = fsvg_name_unmarked(name);
    *found = fsvg_str_equal(shown, source) || fsvg_str_equal(name, source);
    if (!*found && pattern)
        FSVG_TRY(fsvg_pattern_search(pattern, shown, found, err));
    if (!*found && pattern && shown.len < name.len && fsvg_str_has(source, "_\\["))
        FSVG_TRY(fsvg_pattern_search(pattern, name, found, err));
    return FSVG_OK;
}

fsvg_status fsvg_match_frames(const fsvg_frames *frames, const char *option, const char *pattern,
                              fsvg_arena *arena, bool **matches, fsvg_error *err)
{
    fsvg_str source = fsvg_str_of(pattern);
    fsvg_pattern *compiled = NULL;
    fsvg_status compiling = fsvg_pattern_compile(option, source, arena, &compiled, err);
    if (compiling != FSVG_OK && compiling != FSVG_ERR_USAGE)
        return compiling;

    uint8_t *verdicts;
    FSVG_TRY(FSVG_ALLOC(arena, verdicts, frames->strings.texts.len));
    FSVG_TRY(FSVG_ALLOC(arena, *matches, frames->list.len));
    bool any = false;
    for (uint32_t frame = 1; frame < frames->list.len; frame++) {
        uint32_t name = frames->list.items[frame].name;
        if (verdicts[name] == UNTRIED) {
            bool found;
            FSVG_TRY(match_name(compiled, source, fsvg_frames_string(frames, name), &found, err));
            verdicts[name] = found ? MATCHED : MISSED;
            any |= found;
        }
        (*matches)[frame] = verdicts[name] == MATCHED;
    }
    return any ? FSVG_OK : compiling;
}

/* The fewest edits that turn `wanted` into some part of `name`; swapping neighbours is one. */
static size_t edits_to_part(fsvg_str wanted, fsvg_str name)
{
    uint8_t columns[3][MAX_WANTED + 1] = {{0}};
    for (size_t i = 0; i <= wanted.len; i++)
        columns[0][i] = (uint8_t)i;
    size_t best = wanted.len;
    char previous = 0;
    for (size_t at = 0; at < name.len; at++) {
        const uint8_t *older = columns[(at + 2) % 3], *old = columns[at % 3];
        uint8_t *column = columns[(at + 1) % 3];
        char c = fsvg_to_lower(name.ptr[at]);
        for (size_t i = 1; i <= wanted.len; i++) {
            int edits = FSVG_MIN(old[i], column[i - 1]) + 1;
            edits = FSVG_MIN(edits, old[i - 1] + (wanted.ptr[i - 1] != c));
            if (i > 1 && at > 0 && wanted.ptr[i - 1] == previous && wanted.ptr[i - 2] == c)
                edits = FSVG_MIN(edits, older[i - 2] + 1);
            column[i] = (uint8_t)edits;
        }
        best = FSVG_MIN(best, column[wanted.len]);
        previous = c;
    }
    return best;
}

/* In lower case, without the punctuation of regular expressions. */
static fsvg_str plain_letters(fsvg_str pattern, char letters[MAX_WANTED])
{
    size_t len = 0;
    for (size_t i = 0; i < pattern.len && len < MAX_WANTED; i++)
        if (!strchr("^$\\*+?", pattern.ptr[i]))
            letters[len++] = fsvg_to_lower(pattern.ptr[i]);
    return (fsvg_str){letters, len};
}

typedef struct near_names {
    fsvg_str items[MAX_SUGGESTIONS];
    size_t len, edits;
} near_names;

/* Keeps the shortest names among those that need the fewest edits. */
static void consider(near_names *near, fsvg_str name, size_t edits)
{
    if (edits > near->edits)
        return;
    if (edits < near->edits)
        *near = (near_names){.edits = edits};
    size_t at = 0;
    for (; at < near->len && near->items[at].len <= name.len; at++)
        if (fsvg_str_equal(near->items[at], name))
            return;
    if (at == MAX_SUGGESTIONS)
        return;
    near->len = FSVG_MIN(near->len + 1, MAX_SUGGESTIONS);
    memmove(near->items + at + 1, near->items + at, (near->len - at - 1) * sizeof name);
    near->items[at] = name;
}

fsvg_status fsvg_suggest(fsvg_str wanted, const fsvg_str *names, size_t count, fsvg_arena *arena,
                         fsvg_str *suggestion)
{
    char letters[MAX_WANTED];
    wanted = plain_letters(wanted, letters);
    near_names near = {.edits = wanted.len / 3};
    for (size_t i = 0; i < count && wanted.len > 0; i++)
        consider(&near, names[i], edits_to_part(wanted, fsvg_str_head(names[i], MAX_CANDIDATE)));

    *suggestion = FSVG_STR("");
    for (size_t i = 0; i < near.len; i++) {
        bool is_last = i + 1 == near.len;
        const char *lead = i == 0 ? "; did you mean" : is_last ? " or" : ",";
        FSVG_TRY(fsvg_arena_print(arena, suggestion, "%s%s \"%.*s\"%s", suggestion->ptr, lead,
                                  FSVG_SPREAD(fsvg_str_head(near.items[i], 120)),
                                  is_last ? "?" : ""));
    }
    return FSVG_OK;
}
