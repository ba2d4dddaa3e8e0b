#include "analyze/trends/commits.h"

#include "base/sort.h"

#include <stdlib.h>

bool fsvg_tag_varies(const fsvg_queries *queries, fsvg_str key)
{
    fsvg_str first = fsvg_tag_value(&queries->items[0]->streams.items->tags, key);
    for (size_t side = 0; side < queries->len; side++) {
        const fsvg_streams *streams = &queries->items[side]->streams;
        for (size_t i = 0; i < streams->len; i++) {
            if (!fsvg_str_equal(first, fsvg_tag_value(&streams->items[i].tags, key)))
                return true;
        }
    }
    return false;
}

static fsvg_str choose_key(const fsvg_queries *queries)
{
    static const char *const keys[] = {"commit", "revision", "sha", "version", "release"};
    for (size_t i = 0; i < FSVG_COUNT(keys); i++) {
        if (fsvg_tag_varies(queries, fsvg_str_of(keys[i])))
            return fsvg_str_of(keys[i]);
    }
    return FSVG_STR("");
}

static int64_t first_stream(const fsvg_commit *commit)
{
    return commit->streams[commit->streams[0].len == 0].items[0].id;
}

/* Commits of one moment are in the order in which they were added. */
static int by_age(const void *left, const void *right)
{
    const fsvg_commit *a = left, *b = right;
    return a->first != b->first ? FSVG_COMPARE(a->first, b->first)
                                : FSVG_COMPARE(first_stream(a), first_stream(b));
}

fsvg_status fsvg_list_commits(const fsvg_queries *queries, fsvg_arena *arena, fsvg_commits *commits)
{
    FSVG_VEC(fsvg_commit) list = {0};
    fsvg_intern names = {0};
    fsvg_str key = choose_key(queries);
    for (size_t side = 0; side < queries->len && key.len > 0; side++) {
        const fsvg_streams *streams = &queries->items[side]->streams;
        for (const fsvg_stream *s = streams->items; s < streams->items + streams->len; s++) {
            fsvg_str name = fsvg_tag_value(&s->tags, key);
            uint32_t id;
            if (name.len == 0)
                continue;
            FSVG_TRY(fsvg_intern_add(arena, &names, name, &id));
            if (id >= list.len)
                FSVG_TRY(FSVG_PUSH(arena, list, (fsvg_commit){.name = name, .first = s->first}));
            list.items[id].first = FSVG_MIN(list.items[id].first, s->first);
            FSVG_TRY(FSVG_PUSH(arena, list.items[id].streams[side], *s));
        }
    }
    if (list.len > 1)
        qsort(list.items, list.len, sizeof *list.items, by_age);
    *commits = (fsvg_commits){key, list.items, list.len};
    return FSVG_OK;
}
