/* What a size report says in words. Each function adds to its view's document. */
#ifndef FSVG_RENDER_SIZE_SENTENCES_H
#define FSVG_RENDER_SIZE_SENTENCES_H

#include "render/size/view.h"

/* Goes on with the last block: "failed 1 of 3 budgets", or "passed 3 budgets". */
void fsvg_tell_verdict(const fsvg_size_view *view);
/* Each is a block, if there is anything to say. */
fsvg_status fsvg_tell_total(const fsvg_size_view *view);
void fsvg_tell_growth(const fsvg_size_view *view);
void fsvg_tell_left_out(const fsvg_size_view *view);
/* An item for each of the first warnings, and a count of the rest. */
void fsvg_tell_notes(const fsvg_size_view *view, size_t most);

/* Goes on with the last block: how far a gate is over its limit, and what grew, or else what is
 * largest. */
fsvg_status fsvg_tell_breach(const fsvg_size_view *view, const fsvg_size_gate *gate);

/* Goes on with the last block: "now loads a.js (+5 kB); react (+1 kB) and compression (-2 B)". */
void fsvg_tell_causes(const fsvg_size_view *view, const fsvg_size_causes *causes, bool is_change);

/* Routes or lazy entries that changed for the same causes. */
typedef struct fsvg_size_story {
    FSVG_VEC(const fsvg_size_change *) subjects; /* the causes are exactly the first's */
    fsvg_size_causes causes;
} fsvg_size_story;

typedef struct fsvg_size_stories {
    fsvg_size_story *items;
    size_t len, cap;
    size_t slight_routes, slight_entries; /* that changed by a few bytes */
} fsvg_size_stories;

/* Routes first, largest change first; with none, the total. */
fsvg_status fsvg_find_size_stories(const fsvg_size_view *view, fsvg_size_stories *stories);
/* An item for each of the worst breaches, and a count of the rest. It leaves to the stories before
 * `end` the causes that they give. */
fsvg_status fsvg_tell_breaches(const fsvg_size_view *view, size_t most,
                               const fsvg_size_stories *stories, size_t end);
/* An item for each story from `first` up to `end`. */
void fsvg_tell_stories(const fsvg_size_view *view, const fsvg_size_stories *stories, size_t first,
                       size_t end);
/* A caption that counts the stories from `end` on, and the slight changes. */
void fsvg_tell_untold(const fsvg_size_view *view, const fsvg_size_stories *stories, size_t end);

#endif
