/* Which frames a pattern names. */
#ifndef FSVG_ANALYZE_PROFILE_MATCH_H
#define FSVG_ANALYZE_PROFILE_MATCH_H

#include "model/frames.h"

/* Gives, by frame id, whether `pattern` matches the frame's name, trying each distinct name once.
 * A name that is spelled exactly like the pattern matches too, so `(*Server).run` needs no
 * backslashes. `option` starts any message. */
fsvg_status fsvg_match_frames(const fsvg_frames *frames, const char *option, const char *pattern,
                              fsvg_arena *arena, bool **matches, fsvg_error *err);

/* The end of a message about a `wanted` that matched nothing: `; did you mean "a" or "b"?` with up
 * to three of `names`, or an empty text when none is near. Earlier names win ties. */
fsvg_status fsvg_suggest(fsvg_str wanted, const fsvg_str *names, size_t count, fsvg_arena *arena,
                         fsvg_str *suggestion);

#endif
