/* The functions of libxml2 that we call. */
#ifndef FSVG_BASE_XML_LIBRARY_H
#define FSVG_BASE_XML_LIBRARY_H

#include "base/library.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

/* clang-format off */
#define FSVG_LIBXML_FUNCTIONS(F) \
    F(xmlInitParser) F(xmlCreateIOParserCtxt) F(xmlCtxtUseOptions) \
    F(xmlParseDocument) F(xmlSAX2GetLineNumber) F(xmlFreeParserCtxt) F(xmlFreeDoc)
/* clang-format on */

typedef struct fsvg_libxml {
    FSVG_LIBXML_FUNCTIONS(FSVG_FUNCTION_POINTER)
} fsvg_libxml;

/* Also initialises the library. */
fsvg_status fsvg_load_libxml(fsvg_libxml *lib, fsvg_error *err);

#endif
