#include "read/size/web/html.h"

#include "base/utf8.h"

#define SPACES "\t\n\f\r "

typedef struct tokenizer {
    fsvg_str rest;
    fsvg_arena arena;
    FSVG_VEC(fsvg_xml_attribute) attributes;
    fsvg_buffer decoded; /* the names and values of a tag; reserved, so it does not move */
    size_t templates;    /* open ones, from the outermost that is inert */
    size_t foreign;      /* open <svg> and <math> elements */
} tokenizer;

static fsvg_str take_until(fsvg_str *rest, const char *stops)
{
    fsvg_str taken = {rest->ptr, 0};
    while (taken.len < rest->len && !fsvg_is_one_of(rest->ptr[taken.len], stops))
        taken.len++;
    *rest = fsvg_str_skip(*rest, taken.len);
    return taken;
}

/* Takes the rest of a tag, as written. It is not whole if the page ends in it. */
static fsvg_status take_attributes(tokenizer *t, bool *is_whole, bool *is_self_closing)
{
    t->attributes.len = 0;
    for (;;) {
        t->rest = fsvg_str_trim_start(t->rest);
        *is_self_closing = fsvg_str_drop_prefix(&t->rest, "/>");
        *is_whole = *is_self_closing || fsvg_str_drop_prefix(&t->rest, ">");
        if (*is_whole || t->rest.len == 0)
            return FSVG_OK;
        if (fsvg_str_drop_prefix(&t->rest, "/"))
            continue;
        fsvg_xml_attribute found = {.name = t->rest};
        t->rest = fsvg_str_skip(t->rest, 1);
        found.name.len = 1 + take_until(&t->rest, SPACES "/>=").len;
        t->rest = fsvg_str_trim_start(t->rest);
        if (fsvg_str_drop_prefix(&t->rest, "=")) {
            t->rest = fsvg_str_trim_start(t->rest);
            if (t->rest.len > 0 && fsvg_is_one_of(t->rest.ptr[0], "\"'")) {
                found.value = fsvg_str_split(fsvg_str_skip(t->rest, 1), t->rest.ptr[0]).before;
                t->rest = fsvg_str_skip(t->rest, found.value.len + 2);
            } else {
                found.value = take_until(&t->rest, SPACES ">");
            }
        }
        FSVG_TRY(FSVG_PUSH(&t->arena, t->attributes, found));
    }
}

static fsvg_str put_lower(fsvg_buffer *reserved, fsvg_str name)
{
    char *start = reserved->items + reserved->len;
    for (size_t i = 0; i < name.len; i++)
        start[i] = fsvg_to_lower(name.ptr[i]);
    reserved->len += name.len;
    return (fsvg_str){start, name.len};
}

/* Numbers, and the names that serializers write into an address. 0 when `text` starts none. */
static uint32_t take_character_reference(fsvg_str *text)
{
    static const struct {
        const char *name;
        char character;
    } named[] = {{"&amp", '&'},  {"&lt", '<'},    {"&gt", '>'},
                 {"&quot", '"'}, {"&apos", '\''}, {"&sol", '/'}};
    fsvg_split parts = fsvg_str_split(fsvg_str_head(*text, 12), ';');
    fsvg_str name = parts.before;
    uint64_t code_point = 0;
    if (fsvg_str_drop_prefix(&name, "&#x") || fsvg_str_drop_prefix(&name, "&#X"))
        code_point = fsvg_parse_hex(name, &code_point) ? code_point : 0;
    else if (fsvg_str_drop_prefix(&name, "&#"))
        code_point = fsvg_parse_uint(name, &code_point) ? code_point : 0;
    for (size_t i = 0; i < FSVG_COUNT(named); i++)
        if (fsvg_str_is(parts.before, named[i].name))
            code_point = (uint64_t)named[i].character;
    if (!parts.found || code_point == 0 || code_point > 0x10FFFF)
        return 0;
    *text = fsvg_str_skip(*text, parts.before.len + 1);
    return (uint32_t)code_point;
}

/* A reference is never shorter than its character. */
static fsvg_str put_decoded(fsvg_buffer *reserved, fsvg_str value)
{
    if (!fsvg_str_has(value, "&"))
        return value;
    size_t start = reserved->len;
    while (value.len > 0) {
        uint32_t code_point = value.ptr[0] == '&' ? take_character_reference(&value) : 0;
        if (code_point != 0) {
            reserved->len += fsvg_utf8_encode(code_point, reserved->items + reserved->len);
        } else {
            reserved->items[reserved->len++] = value.ptr[0];
            value = fsvg_str_skip(value, 1);
        }
    }
    return fsvg_str_skip(fsvg_buffer_text(reserved), start);
}

/* Whether `text` starts with `opening`, `name` and something that ends a name. */
static bool starts_tag(fsvg_str text, const char *opening, const char *name)
{
    size_t length = strlen(name);
    return fsvg_str_drop_prefix(&text, opening) && text.len > length &&
           fsvg_str_is_any_case(fsvg_str_head(text, length), name) &&
           fsvg_is_one_of(text.ptr[length], SPACES "/>");
}

/* Up to the end tag. In a script, `<!--` and then `<script>` hide one end tag. */
static fsvg_str take_raw_text(fsvg_str *rest, const char *name)
{
    const fsvg_str all = *rest;
    bool is_script = strcmp(name, "script") == 0, is_escaped = false, is_nested = false;
    for (; rest->len > 0; *rest = fsvg_str_skip(*rest, 1)) {
        if (!is_escaped)
            *rest = fsvg_str_skip(*rest, fsvg_str_split(*rest, '<').before.len);
        if (starts_tag(*rest, "</", name) && !is_nested)
            break;
        if (fsvg_str_starts(*rest, "-->"))
            is_escaped = is_nested = false;
        else if (is_script && fsvg_str_starts(*rest, "<!--"))
            is_escaped = true;
        else if (is_escaped && starts_tag(*rest, is_nested ? "</" : "<", name))
            is_nested = !is_nested;
    }
    return fsvg_str_head(all, all.len - rest->len);
}

static fsvg_str take_content(tokenizer *t, fsvg_str name)
{
    static const char *const raw[] = {"script", "style",   "noscript", "textarea", "title",
                                      "iframe", "noembed", "noframes", "xmp"};
    for (size_t i = 0; i < FSVG_COUNT(raw); i++)
        if (fsvg_str_is(name, raw[i]))
            return take_raw_text(&t->rest, raw[i]);
    if (fsvg_str_is(name, "plaintext"))
        t->rest.len = 0;
    return FSVG_STR("");
}

static fsvg_status take_tag(tokenizer *t, bool is_end, fsvg_html_visitor *visit, void *context)
{
    size_t before = t->rest.len;
    fsvg_str name = take_until(&t->rest, SPACES "/>");
    bool is_whole, is_self_closing;
    FSVG_TRY(take_attributes(t, &is_whole, &is_self_closing));
    FSVG_TRY(FSVG_RESERVE(&t->arena, t->decoded, before - t->rest.len + 4));
    t->decoded.len = 0;
    name = put_lower(&t->decoded, name);
    bool is_foreign = fsvg_str_is(name, "svg") || fsvg_str_is(name, "math");
    bool is_template = fsvg_str_is(name, "template");
    if (is_end || !is_whole) {
        t->foreign -= is_foreign && t->foreign > 0;
        t->templates -= is_template && t->templates > 0;
        return FSVG_OK;
    }
    for (size_t i = 0; i < t->attributes.len; i++) {
        fsvg_xml_attribute *attribute = &t->attributes.items[i];
        attribute->name = put_lower(&t->decoded, attribute->name);
        attribute->value = put_decoded(&t->decoded, attribute->value);
    }
    fsvg_element tag = {name, t->attributes.items, t->attributes.len};
    fsvg_str text = is_self_closing && t->foreign > 0 ? FSVG_STR("") : take_content(t, name);
    bool is_inert = t->templates > 0;
    t->foreign += is_foreign && !is_self_closing;
    t->templates += is_template && (is_inert || !fsvg_element_has(&tag, "shadowrootmode"));
    return is_inert ? FSVG_OK : visit(context, &tag, text);
}

/* From its `!--`, whose dashes may also end it. */
static void skip_comment(fsvg_str *rest)
{
    const fsvg_str all = *rest;
    for (bool has_ended = false; !has_ended && rest->len > 0;) {
        *rest = fsvg_str_skip(*rest, fsvg_str_split(*rest, '>').before.len + 1);
        fsvg_str comment = fsvg_str_head(all, all.len - rest->len);
        has_ended = fsvg_str_ends(comment, "-->") ||
                    (comment.len > strlen("!---!>") && fsvg_str_ends(comment, "--!>"));
    }
}

fsvg_status fsvg_html_walk(fsvg_str page, fsvg_html_visitor *visit, void *context)
{
    tokenizer t = {.rest = page};
    fsvg_status status = FSVG_OK;
    while (status == FSVG_OK && (t.rest = fsvg_str_split(t.rest, '<').after).len > 0) {
        bool is_end = t.rest.len > 1 && fsvg_str_drop_prefix(&t.rest, "/");
        char first = fsvg_to_lower(t.rest.ptr[0]);
        if (first >= 'a' && first <= 'z')
            status = take_tag(&t, is_end, visit, context);
        else if (!is_end && fsvg_str_starts(t.rest, "!--"))
            skip_comment(&t.rest);
        else if (is_end || first == '!' || first == '?')
            t.rest = fsvg_str_split(t.rest, '>').after;
    }
    fsvg_arena_free(&t.arena);
    return status;
}
