/* The judges of whose code a frame is, each for one family of languages. */
#ifndef FSVG_ANALYZE_PROFILE_OWNERS_CLUES_H
#define FSVG_ANALYZE_PROFILE_OWNERS_CLUES_H

#include "analyze/profile/owners.h"

/* What is known of a frame, with any location that was written into its name taken out of it.
 * Paths have forward slashes. */
typedef struct fsvg_clues {
    fsvg_str name, file, module;
} fsvg_clues;

typedef enum fsvg_language {
    FSVG_LANGUAGE_OTHER,
    FSVG_LANGUAGE_GO,
    FSVG_LANGUAGE_JAVA,
    FSVG_LANGUAGE_JAVASCRIPT,
    FSVG_LANGUAGE_NAMESPACED, /* C++ and Rust */
} fsvg_language;

typedef struct fsvg_verdict {
    fsvg_str package; /* borrows from the clues */
    fsvg_origin origin;
    fsvg_language language;
    bool is_guess; /* called the application's only because nothing says otherwise */
} fsvg_verdict;

/* Each is false when the frame is not of its family. */
bool fsvg_judge_script(const fsvg_clues *clues, fsvg_verdict *verdict);
bool fsvg_judge_go(const fsvg_clues *clues, fsvg_verdict *verdict);
bool fsvg_judge_java(const fsvg_clues *clues, fsvg_verdict *verdict);
bool fsvg_is_kernel_module(fsvg_str module);
/* C, C++, Rust, and whatever no other judge took. */
fsvg_verdict fsvg_judge_native(const fsvg_clues *clues);
/* Revises the guesses among `verdicts`, which are by frame. */
fsvg_status fsvg_judge_by_callers(const fsvg_frames *frames, const fsvg_stacks *stacks,
                                  fsvg_arena *scratch, fsvg_verdict *verdicts);

/* A list is words, each followed by a space. One that ends in `*` stands for all that start so. */
bool fsvg_is_listed(const char *list, fsvg_str word);

/* What follows the last folder of this name, which ends in a slash. */
bool fsvg_path_under(fsvg_str path, const char *folder, fsvg_str *rest);

#endif
