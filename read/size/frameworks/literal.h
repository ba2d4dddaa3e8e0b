/* The data in a script, as frameworks write their manifests: objects, lists, strings, and names
 * that stand for them. Nothing is run: any other expression is of an unknown kind, and only its
 * place in the text is known. */
#ifndef FSVG_READ_SIZE_FRAMEWORKS_LITERAL_H
#define FSVG_READ_SIZE_FRAMEWORKS_LITERAL_H

#include "base/intern.h"

typedef enum fsvg_literal_kind {
    FSVG_LITERAL_ABSENT,
    FSVG_LITERAL_UNKNOWN,
    FSVG_LITERAL_STRING,
    FSVG_LITERAL_WORD, /* an integer, `true`, `false` or `null` */
    FSVG_LITERAL_LIST,
    FSVG_LITERAL_OBJECT,
    FSVG_LITERAL_CALL, /* its items are the arguments */
} fsvg_literal_kind;

typedef struct fsvg_literal {
    fsvg_literal_kind kind;
    fsvg_str text;     /* of a string or a word; else empty */
    fsvg_str key;      /* in its object */
    size_t start, end; /* in the script */
    const struct fsvg_literal *items;
    size_t count;
} fsvg_literal;

typedef struct fsvg_script {
    fsvg_arena *arena; /* of all that is read from it */
    fsvg_str text;
    fsvg_intern names; /* an export's is "export " and its name */
    FSVG_VEC(fsvg_literal) values;
    size_t copied; /* items and bytes that spreading and joining have made */
} fsvg_script;

/* Reads each `name = value` inside at most `depth` braces, and the list of exports. */
fsvg_status fsvg_script_read_names(fsvg_script *script, size_t depth);
fsvg_literal fsvg_script_value_of(const fsvg_script *script, const char *name);
/* The value that follows the first `mark`; absent if there is none. */
fsvg_status fsvg_script_read_after(fsvg_script *script, const char *mark, fsvg_literal *value);

/* Absent if it is no object, or has no such key. */
fsvg_literal fsvg_literal_get(fsvg_literal object, const char *key);

static inline bool fsvg_literal_is(fsvg_literal value, const char *word)
{
    return value.kind == FSVG_LITERAL_WORD && fsvg_str_is(value.text, word);
}

#endif
