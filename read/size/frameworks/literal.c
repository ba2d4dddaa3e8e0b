#include "read/size/frameworks/literal.h"

#include "read/size/web/lexer.h"

enum {
    DEEPEST_VALUE = 100, /* anything deeper is unknown */
    MOST_COPIES = 16, /* of the text's length; names could otherwise double a value at each line */
    MOST_SEARCHED = 256, /* keys, for `a.b` */
};

typedef struct parser {
    fsvg_script *script;
    fsvg_lexer lex; /* its token is the next one to use */
    size_t depth;
} parser;

typedef FSVG_VEC(fsvg_literal) literals;

static const fsvg_literal unknown = {.kind = FSVG_LITERAL_UNKNOWN};

fsvg_literal fsvg_literal_get(fsvg_literal object, const char *key)
{
    for (size_t i = object.count; object.kind == FSVG_LITERAL_OBJECT && i-- > 0;)
        if (fsvg_str_is(object.items[i].key, key))
            return object.items[i];
    return (fsvg_literal){0};
}

static fsvg_literal look_up(const fsvg_script *script, fsvg_str name)
{
    uint32_t id = fsvg_intern_find(&script->names, name);
    return id < script->values.len ? script->values.items[id] : (fsvg_literal){0};
}

fsvg_literal fsvg_script_value_of(const fsvg_script *script, const char *name)
{
    return look_up(script, fsvg_str_of(name));
}

static fsvg_status bind(fsvg_script *script, fsvg_str name, fsvg_literal value)
{
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(script->arena, &script->names, name, &id));
    FSVG_TRY(FSVG_EXTEND(script->arena, script->values, (size_t)id + 1));
    script->values.items[id] = value;
    return FSVG_OK;
}

static bool may_copy(fsvg_script *script, size_t count)
{
    script->copied += count;
    return script->copied / MOST_COPIES <= script->text.len;
}

/* Takes an operator, which is a token for each of its characters. */
static bool take(parser *p, const char *signs)
{
    if (!fsvg_is_sign(p->lex.token, signs[0]) || !fsvg_str_starts(p->lex.rest, signs + 1))
        return false;
    for (; *signs; signs++)
        fsvg_next_token(&p->lex);
    return true;
}

static bool is_any_sign(const parser *p, const char *signs)
{
    return p->lex.token.kind == FSVG_TOKEN_SIGN && fsvg_is_one_of(p->lex.token.text.ptr[0], signs);
}

static bool is_at_end(const parser *p)
{
    return p->lex.token.kind == FSVG_TOKEN_END ||
           (p->lex.templates == 0 && is_any_sign(p, ",;)]}"));
}

static void skip_value(parser *p)
{
    for (size_t open = 0; p->lex.token.kind != FSVG_TOKEN_END && (open > 0 || !is_at_end(p));
         fsvg_next_token(&p->lex)) {
        open += is_any_sign(p, "([{");
        open -= open > 0 && is_any_sign(p, ")]}");
    }
}

static bool is_assignment(const fsvg_lexer *lex)
{
    if (lex->token.kind != FSVG_TOKEN_WORD || fsvg_is_sign(lex->last, '.'))
        return false;
    fsvg_str after = fsvg_skip_blanks(lex->rest, true);
    return fsvg_str_drop_prefix(&after, "=") && !fsvg_str_starts(after, "=") &&
           !fsvg_str_starts(after, ">");
}

/* NOLINTBEGIN(misc-no-recursion): at most DEEPEST_VALUE deep */
static fsvg_status read_value(parser *p, fsvg_literal *value);

static fsvg_status read_item(parser *p, bool has_key, fsvg_literal *item)
{
    fsvg_token key = p->lex.token;
    if (!has_key)
        return read_value(p, item);
    *item = unknown;
    if (key.kind == FSVG_TOKEN_WORD || key.kind == FSVG_TOKEN_STRING) {
        fsvg_next_token(&p->lex);
        if (take(p, ":"))
            FSVG_TRY(read_value(p, item));
        else if (is_at_end(p) && look_up(p->script, key.text).kind != FSVG_LITERAL_ABSENT)
            *item = look_up(p->script, key.text);
    }
    skip_value(p);
    return fsvg_unescape_literal(p->script->arena, key.text, &item->key);
}

/* After the opening bracket, up to and past the one that closes it. */
static fsvg_status read_items(parser *p, fsvg_literal_kind kind, fsvg_literal *value)
{
    fsvg_arena *arena = p->script->arena;
    literals items = {0};
    while (!is_at_end(p) || fsvg_is_sign(p->lex.token, ',')) {
        fsvg_literal item = {0};
        bool is_spread = take(p, "...");
        if (!is_at_end(p))
            FSVG_TRY(read_item(p, kind == FSVG_LITERAL_OBJECT && !is_spread, &item));
        is_spread = is_spread && item.kind == kind && may_copy(p->script, item.count * 16);
        for (size_t i = 0; i < (is_spread ? item.count : 1); i++)
            FSVG_TRY(FSVG_PUSH(arena, items, is_spread ? item.items[i] : item));
        if (!take(p, ","))
            break;
    }
    bool is_closed = take(p, "}") || take(p, "]") || take(p, ")");
    *value = is_closed ? (fsvg_literal){.kind = kind, .items = items.items, .count = items.len}
                       : unknown;
    return FSVG_OK;
}

static fsvg_status read_word(parser *p, fsvg_literal *value)
{
    bool is_assigned = is_assignment(&p->lex);
    fsvg_str word = p->lex.token.text;
    fsvg_next_token(&p->lex);
    if (is_assigned && take(p, "=")) {
        FSVG_TRY(read_value(p, value));
        return bind(p->script, word, *value);
    }
    if (fsvg_is_digit(word.ptr[0]) || fsvg_str_is(word, "true") || fsvg_str_is(word, "false") ||
        fsvg_str_is(word, "null"))
        *value = (fsvg_literal){.kind = FSVG_LITERAL_WORD, .text = word};
    else if (look_up(p->script, word).kind != FSVG_LITERAL_ABSENT)
        *value = look_up(p->script, word);
    return FSVG_OK;
}

/* Minifiers write `!0` and `!1` for the booleans. */
static void read_signed(parser *p, fsvg_literal *value)
{
    fsvg_str text = p->lex.token.text;
    fsvg_token number = fsvg_next_token(&p->lex);
    if (number.kind != FSVG_TOKEN_WORD || !fsvg_is_digit(number.text.ptr[0]))
        return;
    text.len = (size_t)(number.text.ptr - text.ptr) + number.text.len;
    if (text.ptr[0] == '!')
        text = fsvg_str_of(fsvg_str_is(number.text, "0") ? "true" : "false");
    *value = (fsvg_literal){.kind = FSVG_LITERAL_WORD, .text = text};
    fsvg_next_token(&p->lex);
}

static fsvg_status read_first(parser *p, fsvg_literal *value)
{
    fsvg_token first = p->lex.token;
    *value = unknown;
    if (first.kind == FSVG_TOKEN_WORD)
        return read_word(p, value);
    if (first.kind == FSVG_TOKEN_STRING) {
        fsvg_next_token(&p->lex);
        value->kind = FSVG_LITERAL_STRING;
        return fsvg_unescape_literal(p->script->arena, first.text, &value->text);
    }
    if (take(p, "{"))
        return read_items(p, FSVG_LITERAL_OBJECT, value);
    if (take(p, "["))
        return read_items(p, FSVG_LITERAL_LIST, value);
    if (take(p, "(")) {
        FSVG_TRY(read_items(p, FSVG_LITERAL_LIST, value));
        *value = value->count == 1 ? value->items[0] : unknown;
    } else if (is_any_sign(p, "-!")) {
        read_signed(p, value);
    }
    return FSVG_OK;
}

static fsvg_literal member_of(fsvg_literal whole, fsvg_str key)
{
    uint64_t index;
    if (whole.kind == FSVG_LITERAL_LIST && fsvg_parse_uint(key, &index) && index < whole.count)
        return whole.items[index];
    for (size_t i = 0;
         whole.kind == FSVG_LITERAL_OBJECT && i < FSVG_MIN(whole.count, MOST_SEARCHED); i++)
        if (fsvg_str_equal(whole.items[i].key, key))
            return whole.items[i];
    return unknown;
}

static fsvg_status read_operand(parser *p, fsvg_literal *value)
{
    FSVG_TRY(read_first(p, value));
    for (fsvg_literal index;;) {
        if (take(p, "(")) {
            FSVG_TRY(read_items(p, FSVG_LITERAL_CALL, value));
        } else if (take(p, "[")) {
            FSVG_TRY(read_items(p, FSVG_LITERAL_LIST, &index));
            *value = index.count == 1 ? member_of(*value, index.items[0].text) : unknown;
        } else if ((take(p, ".") || take(p, "?.")) && p->lex.token.kind == FSVG_TOKEN_WORD) {
            *value = member_of(*value, p->lex.token.text);
            fsvg_next_token(&p->lex);
        } else {
            return FSVG_OK;
        }
    }
}

static fsvg_status join(parser *p, fsvg_literal *left, fsvg_literal right)
{
    if (left->kind != FSVG_LITERAL_STRING || right.kind != FSVG_LITERAL_STRING ||
        !may_copy(p->script, left->text.len + right.text.len)) {
        *left = unknown;
        return FSVG_OK;
    }
    return fsvg_arena_print(p->script->arena, &left->text, "%s%s", left->text.ptr, right.text.ptr);
}

/* Of `a ?? b` and `a || b`, the first that is known counts. */
static fsvg_status read_value(parser *p, fsvg_literal *value)
{
    const char *text = p->script->text.ptr;
    size_t start = (size_t)(p->lex.token.text.ptr - text);
    *value = unknown;
    if (++p->depth <= DEEPEST_VALUE) {
        FSVG_TRY(read_operand(p, value));
        for (bool is_sum; (is_sum = take(p, "+")) || take(p, "??") || take(p, "||");) {
            fsvg_literal right;
            FSVG_TRY(read_operand(p, &right));
            if (is_sum)
                FSVG_TRY(join(p, value, right));
            else if (value->kind == FSVG_LITERAL_UNKNOWN)
                *value = right;
        }
    }
    p->depth--;
    if (!is_at_end(p))
        *value = unknown;
    skip_value(p);
    if (value->end == 0) {
        value->start = start;
        value->end = (size_t)(p->lex.token.text.ptr - text);
    }
    return FSVG_OK;
}
/* NOLINTEND(misc-no-recursion) */

/* After `export {`. */
static fsvg_status read_exports(parser *p)
{
    while (p->lex.token.kind == FSVG_TOKEN_WORD) {
        fsvg_str name = p->lex.token.text;
        fsvg_literal value = look_up(p->script, name);
        if (fsvg_is_word(fsvg_next_token(&p->lex), "as")) {
            name = fsvg_next_token(&p->lex).text;
            fsvg_next_token(&p->lex);
        }
        FSVG_TRY(fsvg_arena_print(p->script->arena, &name, "export %.*s", FSVG_SPREAD(name)));
        FSVG_TRY(bind(p->script, name, value.kind == FSVG_LITERAL_ABSENT ? unknown : value));
        take(p, ",");
    }
    return FSVG_OK;
}

fsvg_status fsvg_script_read_names(fsvg_script *script, size_t depth)
{
    parser p = {.script = script, .lex = {.rest = script->text}};
    while (fsvg_next_token(&p.lex).kind != FSVG_TOKEN_END) {
        if (fsvg_is_word(p.lex.last, "export") && take(&p, "{"))
            FSVG_TRY(read_exports(&p));
        else if (p.lex.braces <= depth && is_assignment(&p.lex))
            FSVG_TRY(read_word(&p, &(fsvg_literal){0}));
    }
    return FSVG_OK;
}

fsvg_status fsvg_script_read_after(fsvg_script *script, const char *mark, fsvg_literal *value)
{
    size_t at = fsvg_str_find(script->text, mark);
    *value = (fsvg_literal){0};
    if (at == FSVG_NOT_FOUND)
        return FSVG_OK;
    parser p = {.script = script, .lex = {.rest = fsvg_str_skip(script->text, at + strlen(mark))}};
    fsvg_next_token(&p.lex);
    return read_value(&p, value);
}
