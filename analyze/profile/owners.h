/* Whose code each frame is, judged by its name, file and module. */
#ifndef FSVG_ANALYZE_PROFILE_OWNERS_H
#define FSVG_ANALYZE_PROFILE_OWNERS_H

#include "analyze/known/known.h"
#include "model/profile.h"

typedef struct fsvg_owner {
    uint32_t package; /* 0, whose name is empty, when there is none */
    fsvg_origin origin;
} fsvg_owner;

typedef struct fsvg_owners {
    const fsvg_owner *by_frame;
    fsvg_intern packages; /* "net/http", "serde_json", "java.util", "lodash", "libz" */
} fsvg_owners;

/* With `app`, a pattern, the application is exactly the frames whose name, file, module or package
 * it matches; NULL guesses. The result lives as long as `arena`. */
fsvg_status fsvg_find_owners(const fsvg_frames *frames, const char *app, fsvg_arena *arena,
                             fsvg_owners *owners, fsvg_error *err);

/* The same, and surer: a frame that is only a name may be known by what calls it. */
fsvg_status fsvg_find_profile_owners(const fsvg_profile *profile, const char *app,
                                     fsvg_arena *arena, fsvg_owners *owners, fsvg_error *err);

static inline fsvg_str fsvg_package_name(const fsvg_owners *owners, uint32_t package)
{
    return owners->packages.texts.items[package];
}

/* "application", "dependency", "runtime", "kernel", or "other" for FSVG_ORIGIN_NONE. */
const char *fsvg_origin_name(fsvg_origin origin);

#endif
