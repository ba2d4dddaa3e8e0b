/* Whose code a frame is: one classifier for each family of languages. Each sees the frame's symbol,
 * file and module, wherever the profiler wrote them, with forward slashes in paths. */
#ifndef FSVG_ANALYZE_PROFILE_OWNERS_CLASSIFY_H
#define FSVG_ANALYZE_PROFILE_OWNERS_CLASSIFY_H

#include "analyze/known/known.h"
#include "model/names/name.h"
#include "model/profile.h"

typedef enum fsvg_language {
    FSVG_LANGUAGE_OTHER,
    FSVG_LANGUAGE_GO,
    FSVG_LANGUAGE_JAVA,
    FSVG_LANGUAGE_JAVASCRIPT,
    FSVG_LANGUAGE_SCRIPT,     /* Python, Ruby and PHP */
    FSVG_LANGUAGE_NAMESPACED, /* C++ and Rust */
    FSVG_LANGUAGE_COUNT,
} fsvg_language;

typedef struct fsvg_attribution {
    fsvg_str package; /* borrows from the frame */
    fsvg_origin origin;
    fsvg_language language;
    bool is_guess; /* called the application's only because nothing says otherwise */
} fsvg_attribution;

/* Each is false when the frame is not of its family. */
bool fsvg_classify_script(const fsvg_name *frame, fsvg_attribution *found);
bool fsvg_classify_go(const fsvg_name *frame, fsvg_attribution *found);
bool fsvg_classify_java(const fsvg_name *frame, fsvg_attribution *found);
bool fsvg_is_kernel_module(fsvg_str module);
/* C, C++, Rust, and whatever no other classifier took. */
fsvg_attribution fsvg_classify_native(const fsvg_name *frame);

/* These two revise `attributions`, which are by frame, by what the stacks show. */
fsvg_status fsvg_classify_by_callers(const fsvg_frames *frames, const fsvg_stacks *stacks,
                                     fsvg_arena *scratch, fsvg_attribution *attributions);
fsvg_status fsvg_classify_installed_program(const fsvg_frames *frames, const fsvg_stacks *stacks,
                                            fsvg_arena *scratch, fsvg_attribution *attributions);

/* What follows the last folder of this name, which ends in a slash. */
static inline bool fsvg_path_under(fsvg_str path, const char *folder, fsvg_str *rest)
{
    size_t at = fsvg_str_find_last(path, folder);
    if (at == FSVG_NOT_FOUND || (at > 0 && path.ptr[at - 1] != '/'))
        return false;
    *rest = fsvg_str_skip(path, at + strlen(folder));
    return true;
}

#endif
