/* The commits that a history's profiles were tagged with. */
#ifndef FSVG_ANALYZE_TRENDS_COMMITS_H
#define FSVG_ANALYZE_TRENDS_COMMITS_H

#include "history/query.h"

/* The planned queries of a question: one, or one for each fsvg_side. */
typedef struct fsvg_queries {
    const fsvg_query *items[2];
    size_t len;
} fsvg_queries;

typedef struct fsvg_commit {
    fsvg_str name;
    int64_t first;           /* the time of its first profile */
    fsvg_streams streams[2]; /* by query */
} fsvg_commit;

typedef struct fsvg_commits {
    fsvg_str key;       /* such as "commit" or "version"; empty when no such tag varies */
    fsvg_commit *items; /* oldest first */
    size_t len;
} fsvg_commits;

fsvg_status fsvg_list_commits(const fsvg_queries *queries, fsvg_arena *arena,
                              fsvg_commits *commits);

/* Whether the queries' profiles differ in this tag. */
bool fsvg_tag_varies(const fsvg_queries *queries, fsvg_str key);

#endif
