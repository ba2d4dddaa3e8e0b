#include "render/svg/attributes.h"

enum {
    MAX_ATTRIBUTES = 64 /* on one element */
};

typedef struct attribute_reader {
    fsvg_input *in;
    fsvg_arena *arena;
    size_t dropped;
    fsvg_error first_dropped;
} attribute_reader;

fsvg_status fsvg_decode_entities(fsvg_arena *arena, fsvg_str text, fsvg_str *decoded)
{
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    char *bytes;
    FSVG_TRY(FSVG_ALLOC(arena, bytes, text.len + 1));
    size_t len = 0;
    while (text.len > 0) {
        size_t i = 0;
        while (i < FSVG_COUNT(entities) && !fsvg_str_drop_prefix(&text, entities[i]))
            i++;
        if (i < FSVG_COUNT(entities)) {
            bytes[len++] = "&<>\"'"[i];
        } else {
            bytes[len++] = text.ptr[0];
            text = fsvg_str_skip(text, 1);
        }
    }
    *decoded = (fsvg_str){bytes, len};
    return FSVG_OK;
}

static fsvg_status drop(attribute_reader *reader, fsvg_str what, const char *why)
{
    if (reader->dropped++ == 0)
        fsvg_describe_at(&reader->first_dropped, reader->in, "dropped \"%.*s\": %s",
                         FSVG_EXCERPT(what), why);
    return FSVG_OK;
}

static bool is_any_of(fsvg_str text, const char *words)
{
    fsvg_str rest = fsvg_str_of(words);
    for (fsvg_str word; fsvg_str_next_word(&rest, &word);) {
        size_t same = 0;
        while (same < word.len && same < text.len &&
               fsvg_to_lower(text.ptr[same]) == word.ptr[same])
            same++;
        if (same == word.len && same == text.len)
            return true;
    }
    return false;
}

/* Relative, or of a scheme that only opens a document. */
static bool is_safe_link(fsvg_str url)
{
    for (size_t i = 0; i < url.len && !fsvg_is_one_of(url.ptr[i], "/?#"); i++)
        if (url.ptr[i] == ':')
            return is_any_of(fsvg_str_head(url, i), "http https ftp file mailto vscode idea");
    return true;
}

static bool is_plain_name(fsvg_str name)
{
    for (size_t i = 0; i < name.len; i++) {
        char c = fsvg_to_lower(name.ptr[i]);
        if ((c < 'a' || c > 'z') && (i == 0 || !(fsvg_is_digit(c) || c == '-' || c == '_')))
            return false;
    }
    return name.len > 0;
}

/* CSS loads things only through functions, and can spell their names with backslashes. */
static bool may_load(fsvg_str value)
{
    size_t word = 0;
    for (size_t i = 0; i < value.len; i++) {
        char c = value.ptr[i];
        fsvg_str function = {value.ptr + word, i - word};
        if (c == '\\' ||
            (c == '(' && !is_any_of(function, "rgb rgba hsl hsla") && function.len > 0))
            return true;
        if (fsvg_is_one_of(c, " :;,("))
            word = i + 1;
    }
    return false;
}

static fsvg_status add_attribute(attribute_reader *reader, fsvg_attribute_list *list, fsvg_str name,
                                 fsvg_str value)
{
    if (!is_plain_name(name) || is_any_of(fsvg_str_head(name, 3), "xml") ||
        is_any_of(name, "href ping attributionsrc data-fg-zoom"))
        return drop(reader, name, "a frame cannot have this attribute");
    if (is_any_of(fsvg_str_head(name, 2), "on"))
        return drop(reader, name, "event handlers are not allowed");
    if (!is_any_of(fsvg_str_head(name, 5), "data- aria-") && may_load(value))
        return drop(reader, name, "its value could load something");
    fsvg_attribute attribute = {.value = value};
    FSVG_TRY(fsvg_arena_copy(reader->arena, name, &attribute.name));
    for (size_t i = 0; i < list->len; i++) {
        if (fsvg_str_equal(list->items[i].name, name)) {
            list->items[i] = attribute;
            return FSVG_OK;
        }
    }
    if (list->len == MAX_ATTRIBUTES)
        return drop(reader, name, "a frame can have 64 attributes");
    return FSVG_PUSH(reader->arena, *list, attribute);
}

/* Takes a quoted value, or a bare word, off the front of `rest`. */
static fsvg_str take_value(fsvg_str *rest)
{
    fsvg_str value = {0};
    *rest = fsvg_str_trim_start(*rest);
    if (fsvg_str_starts(*rest, "\"") || fsvg_str_starts(*rest, "'")) {
        fsvg_split quoted = fsvg_str_split(fsvg_str_skip(*rest, 1), rest->ptr[0]);
        *rest = quoted.after;
        return quoted.before;
    }
    fsvg_str_next_word(rest, &value);
    return value;
}

/* Reads attributes as they are written in a tag. */
static fsvg_status add_extras(attribute_reader *reader, fsvg_attribute_list *list, fsvg_str text)
{
    while ((text = fsvg_str_trim(text)).len > 0) {
        fsvg_split pair = fsvg_str_split(text, '=');
        if (!pair.found)
            return drop(reader, text, "expected name=\"value\"");
        text = pair.after;
        fsvg_str value;
        FSVG_TRY(fsvg_decode_entities(reader->arena, take_value(&text), &value));
        FSVG_TRY(add_attribute(reader, list, fsvg_str_trim(pair.before), value));
    }
    return FSVG_OK;
}

static fsvg_status read_pair(attribute_reader *reader, fsvg_str field, fsvg_frame_attributes *frame)
{
    fsvg_split pair = fsvg_str_split(field, '=');
    fsvg_str key = fsvg_str_trim(pair.before);
    fsvg_str value = fsvg_str_trim(pair.after);
    if (!pair.found || !is_any_of(key, "title id class href target g_extra a_extra"))
        return drop(reader, field, "expected title, id, class, href, target, g_extra or a_extra");
    if (value.len >= 2 && value.ptr[0] == '"' && fsvg_str_drop_suffix(&value, "\""))
        value = fsvg_str_skip(value, 1);
    if (is_any_of(key, "g_extra a_extra"))
        return add_extras(reader, is_any_of(key, "g_extra") ? &frame->group : &frame->link, value);

    FSVG_TRY(fsvg_decode_entities(reader->arena, value, &value));
    if (is_any_of(key, "title"))
        frame->title = value;
    else if (is_any_of(key, "target"))
        return add_attribute(reader, &frame->link, FSVG_STR("target"), value);
    else if (!is_any_of(key, "href"))
        return add_attribute(reader, &frame->group,
                             is_any_of(key, "id") ? FSVG_STR("id") : FSVG_STR("class"), value);
    else if (is_safe_link(value))
        frame->href = value;
    else
        return drop(reader, value, "a link must be relative, or http, https, file or the like");
    return FSVG_OK;
}

static fsvg_status read_line(attribute_reader *reader, fsvg_str line, fsvg_attributes *attributes,
                             fsvg_error *err)
{
    fsvg_split parts = fsvg_str_split(line, '\t');
    if (!parts.found)
        return fsvg_fail_at(err, reader->in, FSVG_ERR_SYNTAX,
                            "expected a tab after the frame's name, found \"%.*s\"",
                            FSVG_EXCERPT(line));
    uint32_t id;
    FSVG_TRY(fsvg_intern_add(reader->arena, &attributes->names, parts.before, &id));
    bool is_new = id == attributes->by_name.len;
    FSVG_TRY(FSVG_EXTEND(reader->arena, attributes->by_name, (size_t)id + 1));
    fsvg_frame_attributes *frame = &attributes->by_name.items[id];
    if (is_new)
        FSVG_TRY(add_attribute(reader, &frame->link, FSVG_STR("target"), FSVG_STR("_top")));
    for (fsvg_str field; fsvg_str_next_field(&parts.after, '\t', &field);)
        if (fsvg_str_trim(field).len > 0)
            FSVG_TRY(read_pair(reader, field, frame));
    return FSVG_OK;
}

fsvg_status fsvg_read_attributes(fsvg_input *in, const fsvg_warnings *warnings, fsvg_arena *arena,
                                 fsvg_attributes *attributes, fsvg_error *err)
{
    attribute_reader reader = {.in = in, .arena = arena};
    for (fsvg_str line, rest = {0}; fsvg_input_next_entry(in, &rest, &line);)
        FSVG_TRY(read_line(&reader, line, attributes, err));
    if (reader.dropped == 1)
        fsvg_warn(warnings, "%s", reader.first_dropped.message);
    else if (reader.dropped > 1)
        fsvg_warn(warnings, "%s (and %zu more)", reader.first_dropped.message, reader.dropped - 1);
    return fsvg_input_finish(in, err);
}

const fsvg_frame_attributes *fsvg_find_attributes(const fsvg_attributes *attributes, fsvg_str name)
{
    uint32_t id = fsvg_intern_find(&attributes->names, name);
    return id == FSVG_NONE ? NULL : &attributes->by_name.items[id];
}
