#include "base/xml.h"

#include "base/xml_library.h"

#if LIBXML_VERSION >= 21200
typedef const xmlError parser_error;
#else
typedef xmlError parser_error;
#endif

typedef FSVG_VEC(fsvg_xml_attribute) attribute_list;

static fsvg_str str_of(const xmlChar *text)
{
    return fsvg_str_of((const char *)text);
}

static const fsvg_xml_attribute *find_attribute(const fsvg_element *element, const char *name)
{
    fsvg_split wanted = fsvg_str_split_last(fsvg_str_of(name), ':');
    for (size_t i = 0; i < element->attribute_count; i++) {
        const fsvg_xml_attribute *attribute = &element->attributes[i];
        if (attribute->prefix.len ? fsvg_str_equal(attribute->prefix, wanted.before) &&
                                        fsvg_str_equal(attribute->name, wanted.after)
                                  : fsvg_str_is(attribute->name, name))
            return attribute;
    }
    return NULL;
}

fsvg_str fsvg_element_get(const fsvg_element *element, const char *attribute)
{
    const fsvg_xml_attribute *found = find_attribute(element, attribute);
    return found ? found->value : FSVG_STR("");
}

bool fsvg_element_has(const fsvg_element *element, const char *attribute)
{
    return find_attribute(element, attribute) != NULL;
}

typedef struct xml_reader {
    fsvg_input *in;
    const fsvg_xml_handler *handler;
    void *context;
    fsvg_error *err;
    fsvg_libxml lib;
    xmlParserCtxt *parser;
    fsvg_status status;
    fsvg_arena arena;
    attribute_list attributes;
    fsvg_buffer text, values;
} xml_reader;

/* After a failure the parser is starved rather than stopped: stopping it from a callback frees
 * buffers that some versions go on to use. */
static int supply_bytes(void *context, char *buffer, int size)
{
    xml_reader *xml = context;
    if (xml->status != FSVG_OK)
        return 0;
    fsvg_str bytes = fsvg_str_head(fsvg_input_peek(xml->in, (size_t)size), (size_t)size);
    if (bytes.len)
        memcpy(buffer, bytes.ptr, bytes.len);
    fsvg_input_skip(xml->in, bytes.len);
    return (int)bytes.len;
}

static void follow_line(xml_reader *xml)
{
    int line = xml->lib.xmlSAX2GetLineNumber(xml->parser);
    uint64_t counted = fsvg_input_line(xml->in);
    if (line > 0 && (uint64_t)line > counted)
        fsvg_input_count_lines(xml->in, (uint64_t)line - counted);
}

/* With entity expansion off, libxml2 hands over each `&` in an attribute as `&#38;`. */
static fsvg_str restore_ampersands(fsvg_buffer *reserved, fsvg_str value)
{
    if (!memchr(value.ptr, '&', value.len))
        return value;
    size_t start = reserved->len;
    while (value.len) {
        reserved->items[reserved->len++] = value.ptr[0];
        if (!fsvg_str_drop_prefix(&value, "&#38;"))
            value = fsvg_str_skip(value, 1);
    }
    return fsvg_str_skip(fsvg_buffer_text(reserved), start);
}

/* How libxml2 describes one attribute. */
enum {
    ATTRIBUTE_NAME = 0,
    ATTRIBUTE_PREFIX = 1,
    ATTRIBUTE_VALUE = 3,
    ATTRIBUTE_VALUE_END = 4,
    ATTRIBUTE_FIELDS = 5
};

static fsvg_str attribute_value(const xmlChar **fields)
{
    return (fsvg_str){(const char *)fields[ATTRIBUTE_VALUE],
                      (size_t)(fields[ATTRIBUTE_VALUE_END] - fields[ATTRIBUTE_VALUE])};
}

static fsvg_status open_element(xml_reader *xml, fsvg_str name, const xmlChar **attributes,
                                size_t count)
{
    size_t value_bytes = 1;
    for (size_t i = 0; i < count; i++)
        value_bytes += attribute_value(attributes + i * ATTRIBUTE_FIELDS).len;
    FSVG_TRY(FSVG_RESERVE(&xml->arena, xml->values, value_bytes));
    xml->values.len = xml->attributes.len = xml->text.len = 0;
    for (size_t i = 0; i < count; i++) {
        const xmlChar **fields = attributes + i * ATTRIBUTE_FIELDS;
        fsvg_xml_attribute attribute = {str_of(fields[ATTRIBUTE_NAME]),
                                        restore_ampersands(&xml->values, attribute_value(fields)),
                                        str_of(fields[ATTRIBUTE_PREFIX])};
        FSVG_TRY(FSVG_PUSH(&xml->arena, xml->attributes, attribute));
    }
    follow_line(xml);
    fsvg_element element = {
        .name = name, .attributes = xml->attributes.items, .attribute_count = count};
    return xml->handler->open(xml->context, &element);
}

static void on_open(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                    int namespace_count, const xmlChar **namespaces, int attribute_count,
                    int defaulted_count, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    xml_reader *xml = context;
    if (xml->status == FSVG_OK)
        xml->status = open_element(xml, str_of(name), attributes, (size_t)attribute_count);
}

static void on_close(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)prefix, (void)uri;
    xml_reader *xml = context;
    if (xml->status == FSVG_OK)
        xml->status = xml->handler->close(xml->context, str_of(name), fsvg_buffer_text(&xml->text));
    xml->text.len = 0;
}

static void on_text(void *context, const xmlChar *text, int length)
{
    xml_reader *xml = context;
    if (xml->status == FSVG_OK)
        xml->status = fsvg_buffer_append(&xml->arena, &xml->text,
                                         (fsvg_str){(const char *)text, (size_t)length});
}

static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id,
                      xmlChar *content) // NOLINT(readability-non-const-parameter): libxml2's type
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    xml_reader *xml = context;
    if (xml->status != FSVG_OK)
        return;
    follow_line(xml);
    xml->status = fsvg_fail_at(xml->err, xml->in, FSVG_ERR_SYNTAX,
                               "declares the XML entity \"%.*s\"; entities are never loaded, so "
                               "replace it with its text",
                               FSVG_EXCERPT(str_of(name)));
}

static void on_error(void *context, parser_error *error)
{
    xml_reader *xml = context;
    if (xml->status != FSVG_OK || error->level != XML_ERR_FATAL)
        return;
    xml->status =
        error->code == XML_ERR_NO_MEMORY ? FSVG_ERR_MEMORY : fsvg_input_status(xml->in, xml->err);
    if (xml->status != FSVG_OK)
        return;
    follow_line(xml);
    fsvg_str reason = fsvg_str_split(fsvg_str_of(error->message), '\n').before;
    xml->status = fsvg_fail_at(xml->err, xml->in, FSVG_ERR_SYNTAX, "broken or cut-off XML: %.*s",
                               FSVG_SPREAD(reason));
}

/* libxml2 would take other first bytes for another encoding, and print what it cannot convert. */
static bool starts_as_utf8_markup(fsvg_input *in)
{
    fsvg_str head = fsvg_str_head(fsvg_input_peek(in, 4), 4);
    return head.len && (head.ptr[0] == '<' || fsvg_is_space(head.ptr[0])) &&
           !memchr(head.ptr, '\0', head.len);
}

/* White space before the XML declaration is an error to the parser, and nothing to a person. */
static void skip_leading_space(fsvg_input *in)
{
    fsvg_str head = fsvg_input_peek(in, 4096);
    fsvg_input_skip(in, head.len - fsvg_str_trim_start(head).len);
}

fsvg_status fsvg_xml_read(fsvg_input *in, const fsvg_xml_handler *handler, void *context,
                          fsvg_error *err)
{
    skip_leading_space(in);
    if (!starts_as_utf8_markup(in)) {
        FSVG_TRY(fsvg_input_status(in, err));
        return fsvg_fail_at(err, in, FSVG_ERR_SYNTAX, "expected XML, which starts with \"<\"");
    }
    /* No callback resolves an entity or reads a subset, so nothing can be loaded or expanded. */
    xmlSAXHandler callbacks = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_open,
        .endElementNs = on_close,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .entityDecl = on_entity,
        .serror = on_error,
    };
    xml_reader xml = {.in = in, .handler = handler, .context = context, .err = err};
    FSVG_TRY(fsvg_load_libxml(&xml.lib, err));
    xml.parser = xml.lib.xmlCreateIOParserCtxt(&callbacks, &xml, supply_bytes, NULL, &xml,
                                               XML_CHAR_ENCODING_NONE);
    if (!xml.parser)
        return FSVG_ERR_MEMORY;
    xml.lib.xmlCtxtUseOptions(xml.parser, XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_IGNORE_ENC);
    if (xml.lib.xmlParseDocument(xml.parser) != 0 && xml.status == FSVG_OK)
        xml.status = fsvg_fail_at(err, in, FSVG_ERR_SYNTAX, "broken or cut-off XML");
    xml.lib.xmlFreeDoc(xml.parser->myDoc); /* made only to hold an entity's declaration */
    xml.lib.xmlFreeParserCtxt(xml.parser);
    fsvg_arena_free(&xml.arena);
    return xml.status;
}
