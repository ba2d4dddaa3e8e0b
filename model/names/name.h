/* The one parser of function names. A profiler writes a module, a compiler tier or a place around
 * a symbol, and a language qualifies the symbol with scopes:
 *
 *     libshop.so`void shop::Cart<int>::add(Item) const     JS:*render /srv/view.js:10:4
 *     module          scope scope      own name                own    file         line
 *
 * Any bytes parse, in linear time, and every result is a slice of the text. */
#ifndef FSVG_MODEL_NAMES_NAME_H
#define FSVG_MODEL_NAMES_NAME_H

#include "base/str.h"

/* A script's function without a name. A space and its place may follow. */
#define FSVG_ANONYMOUS "(anonymous)"

typedef struct fsvg_name {
    fsvg_str module;
    fsvg_str symbol; /* without any `_[k]`-style mark; empty for an anonymous function */
    fsvg_str file;   /* or a library, where the profiler writes one in its place */
    uint32_t line;   /* 0 when there is none */
} fsvg_name;

fsvg_name fsvg_parse_name(fsvg_str text);

enum {
    FSVG_MOST_NAME_PARTS = 32 /* of more, those in the middle are left out */
};

typedef struct fsvg_name_part {
    fsvg_str separator; /* before it, such as "::" or "."; empty for the first */
    fsvg_str text;      /* without template arguments and parameters */
    bool is_template, has_parameters;
} fsvg_name_part;

/* The parts before `own` are the scopes. Those after it are closures, clones and the like, which
 * mean nothing alone: `serve.func1`, `lookup.cold`. Mere words are one part. */
typedef struct fsvg_qualified_name {
    fsvg_name_part parts[FSVG_MOST_NAME_PARTS];
    size_t len, own;
    /* Of Rust's `<Type as Trait>::method`. The scopes are the type's, or the trait's where the type
     * is built in or generic. */
    fsvg_str type, trait;
    fsvg_str rest; /* what follows the name, such as ` const` */
} fsvg_qualified_name;

void fsvg_parse_symbol(fsvg_str symbol, fsvg_qualified_name *name);

/* How many parts start the name as C++ and Rust join them, up to the first function. */
size_t fsvg_count_namespaced_parts(const fsvg_qualified_name *name);

/* "net/http" of `net/http.(*conn).serve`, if the symbol is Go's; empty if it has no such shape. */
fsvg_str fsvg_go_package(fsvg_str symbol);

/* What follows any ` const`, ` volatile` and ` &` at the start, as after a method's parameters. */
fsvg_str fsvg_skip_qualifiers(fsvg_str text);

/* Whether a compiler adds this word to a copy or piece of a function, as in `lookup.isra.0`. */
bool fsvg_is_clone_word(fsvg_str word);
/* Whether a name that ends in a dot and this word is a file's. */
bool fsvg_is_source_extension(fsvg_str word);

#endif
