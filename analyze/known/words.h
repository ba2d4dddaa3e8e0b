/* A list of words, in byte order, which a test checks. One that ends in `*` stands for all that
 * start so. */
#ifndef FSVG_ANALYZE_KNOWN_WORDS_H
#define FSVG_ANALYZE_KNOWN_WORDS_H

#include "base/str.h"

typedef struct fsvg_word_list {
    const char *const *items;
    size_t len;
} fsvg_word_list;

#define FSVG_WORDS(...)                                                                            \
    {                                                                                              \
        (const char *const[]){__VA_ARGS__}, FSVG_COUNT(((const char *const[]){__VA_ARGS__}))       \
    }

bool fsvg_is_known(const fsvg_word_list *list, fsvg_str word);

#endif
