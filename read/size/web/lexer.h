/* The tokens of JavaScript: enough to tell its strings from its comments, regular expressions and
 * templates. Any text can be read. */
#ifndef FSVG_READ_SIZE_WEB_LEXER_H
#define FSVG_READ_SIZE_WEB_LEXER_H

#include "base/arena.h"

typedef enum fsvg_token_kind {
    FSVG_TOKEN_END,
    FSVG_TOKEN_WORD,          /* also a number */
    FSVG_TOKEN_STRING,        /* without its quotes; also a template with no substitution */
    FSVG_TOKEN_TEMPLATE_HEAD, /* a template up to a substitution */
    FSVG_TOKEN_LITERAL,       /* a regular expression, or the end of a template */
    FSVG_TOKEN_SIGN,          /* one character */
} fsvg_token_kind;

typedef struct fsvg_token {
    fsvg_token_kind kind;
    fsvg_str text;
} fsvg_token;

enum {
    FSVG_DEEPEST_TEMPLATE = 64
};

/* Start with (fsvg_lexer){.rest = text}. */
typedef struct fsvg_lexer {
    fsvg_str rest;
    fsvg_token token, last, second_last; /* the latest, and the two before it */
    /* A bit for each open parenthesis: whether it holds the condition of a statement. */
    uint64_t conditions;
    bool closed_condition;
    size_t braces;
    size_t template_braces[FSVG_DEEPEST_TEMPLATE]; /* `braces` at each open substitution */
    size_t templates;
} fsvg_lexer;

fsvg_token fsvg_next_token(fsvg_lexer *lex);

static inline bool fsvg_is_sign(fsvg_token token, char sign)
{
    return token.kind == FSVG_TOKEN_SIGN && token.text.ptr[0] == sign;
}

static inline bool fsvg_is_word(fsvg_token token, const char *word)
{
    return token.kind == FSVG_TOKEN_WORD && fsvg_str_is(token.text, word);
}

/* Past white space and comments. CSS has no line comments. */
fsvg_str fsvg_skip_blanks(fsvg_str text, bool has_line_comments);
/* The length of the string literal that `text` starts with, quotes included. */
size_t fsvg_string_length(fsvg_str text);
/* Takes that literal, and gives what is inside its quotes. */
fsvg_str fsvg_take_string(fsvg_str *rest);
/* A copy that ends in a NUL. Bundlers that write only ASCII spell other names with escapes. */
fsvg_status fsvg_unescape_literal(fsvg_arena *arena, fsvg_str literal, fsvg_str *text);

#endif
