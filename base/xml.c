#include "base/xml.h"

#include "base/xml_library.h"

#include <limits.h>
#include <setjmp.h>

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

typedef struct html_walk {
    fsvg_element_visitor *visit;
    void *context;
    fsvg_arena arena;
    attribute_list attributes;
    fsvg_buffer text;
    size_t inert_depth;
} html_walk;

static bool is_element(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && fsvg_str_is(str_of(node->name), name);
}

static bool makes_inert(const xmlNode *node)
{
    return is_element(node, "template") || is_element(node, "noscript");
}

static fsvg_status visit_element(html_walk *walk, const xmlNode *node)
{
    walk->attributes.len = walk->text.len = 0;
    for (const xmlAttr *given = node->properties; given; given = given->next) {
        fsvg_xml_attribute attribute = {
            .name = str_of(given->name),
            .value = str_of(given->children ? given->children->content : NULL)};
        FSVG_TRY(FSVG_PUSH(&walk->arena, walk->attributes, attribute));
    }
    if (is_element(node, "script") || is_element(node, "style")) {
        for (const xmlNode *child = node->children; child; child = child->next)
            FSVG_TRY(fsvg_buffer_append(&walk->arena, &walk->text, str_of(child->content)));
    }
    fsvg_element element = {.name = str_of(node->name),
                            .attributes = walk->attributes.items,
                            .attribute_count = walk->attributes.len,
                            .text = fsvg_buffer_text(&walk->text),
                            .is_inert = walk->inert_depth > 0};
    return walk->visit(walk->context, &element);
}

static const xmlNode *next_in_document(html_walk *walk, const xmlNode *node)
{
    if (node->type == XML_ELEMENT_NODE && node->children) {
        walk->inert_depth += makes_inert(node);
        return node->children;
    }
    while (!node->next && node->parent && node->parent->type == XML_ELEMENT_NODE) {
        node = node->parent;
        walk->inert_depth -= makes_inert(node);
    }
    return node->next;
}

static void leave_if_out_of_memory(void *way_out, parser_error *error)
{
    if (error->code == XML_ERR_NO_MEMORY)
        longjmp(*(jmp_buf *)way_out, 1);
}

/* Without memory the parser of libxml2 2.9 crashes or loops for ever, even if it is told to stop,
 * so it is left on the spot. What it has built by then hangs on `parser`. */
static xmlDoc *run_parser(const fsvg_libxml *lib, fsvg_str page, htmlParserCtxt **parser)
{
    /* RECOVER makes only </script> end a script, as in a browser. */
    const int options = HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                        HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | XML_PARSE_HUGE;
    jmp_buf way_out;
    if (setjmp(way_out) != 0)
        return NULL;
    lib->xmlSetStructuredErrorFunc(&way_out, leave_if_out_of_memory);
    *parser = lib->htmlNewParserCtxt();
    return lib->htmlCtxtReadMemory(*parser, page.ptr, (int)FSVG_MIN(page.len, (size_t)INT_MAX),
                                   NULL, "UTF-8", options);
}

static void free_parser(const fsvg_libxml *lib, htmlParserCtxt *parser)
{
    xmlParserInputBuffer *input = parser->input ? parser->input->buf : NULL;
    if (input && input->raw == input->buffer) /* left while it was setting up its decoder */
        input->raw = NULL;
    lib->xmlFreeDoc(parser->myDoc);
    lib->xmlFreeParserCtxt(parser);
}

/* NULL when memory runs out. */
static xmlDoc *parse_page(const fsvg_libxml *lib, fsvg_str page)
{
    /* The tree's builder reports only to this thread's handler, which may be the host's. */
    xmlStructuredErrorFunc hosts_handler = *lib->__xmlStructuredError();
    void *hosts_context = *lib->__xmlStructuredErrorContext();
    htmlParserCtxt *parser = NULL;
    xmlDoc *document = run_parser(lib, page, &parser);
    lib->xmlSetStructuredErrorFunc(hosts_context, hosts_handler);
    if (parser)
        free_parser(lib, parser);
    return document;
}

fsvg_status fsvg_html_walk(fsvg_str page, fsvg_element_visitor *visit, void *context,
                           fsvg_error *err)
{
    if (fsvg_str_trim(page).len == 0)
        return FSVG_OK;
    fsvg_libxml lib;
    FSVG_TRY(fsvg_load_libxml(&lib, err));
    xmlDoc *document = parse_page(&lib, page);
    if (!document)
        return FSVG_ERR_MEMORY;
    html_walk walk = {.visit = visit, .context = context};
    fsvg_status status = FSVG_OK;
    for (const xmlNode *node = document->children; node && status == FSVG_OK;
         node = next_in_document(&walk, node)) {
        if (node->type == XML_ELEMENT_NODE)
            status = visit_element(&walk, node);
    }
    lib.xmlFreeDoc(document);
    fsvg_arena_free(&walk.arena);
    return status;
}
