/* XML. This is the only door to libxml2. No entity, DTD or other file is ever loaded. */
#ifndef FSVG_BASE_XML_H
#define FSVG_BASE_XML_H

#include "base/input.h"

typedef struct fsvg_xml_attribute {
    fsvg_str name;
    fsvg_str value;  /* with character references decoded */
    fsvg_str prefix; /* of a declared XML namespace, which `name` then lacks */
} fsvg_xml_attribute;

/* Its slices last as long as the call that it is passed to. */
typedef struct fsvg_element {
    fsvg_str name; /* without its namespace prefix */
    const fsvg_xml_attribute *attributes;
    size_t attribute_count;
} fsvg_element;

/* `attribute` is as written: "x" or "fg:x". Empty when it is absent. */
fsvg_str fsvg_element_get(const fsvg_element *element, const char *attribute);
bool fsvg_element_has(const fsvg_element *element, const char *attribute);

typedef fsvg_status fsvg_element_visitor(void *context, const fsvg_element *element);

typedef struct fsvg_xml_handler {
    fsvg_element_visitor *open;
    /* `text` is what stands between this end tag and the tag before it. */
    fsvg_status (*close)(void *context, fsvg_str name, fsvg_str text);
} fsvg_xml_handler;

/* Streams a UTF-8 document to `handler`, stopping at its first failure. The input's line follows
 * the parser, so fsvg_fail_at locates errors. A document that declares an entity is refused. */
fsvg_status fsvg_xml_read(fsvg_input *in, const fsvg_xml_handler *handler, void *context,
                          fsvg_error *err);

#endif
