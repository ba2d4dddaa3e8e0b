/* The start tags of an HTML page, by the standard's tokenizer. No tree is built: what a page loads
 * does not depend on how its elements nest. */
#ifndef FSVG_READ_SIZE_WEB_HTML_H
#define FSVG_READ_SIZE_WEB_HTML_H

#include "base/xml.h"

/* Names are in lower case. `text` is the content of a script or a style, as written. The slices
 * last as long as the call. */
typedef fsvg_status fsvg_html_visitor(void *context, const fsvg_element *tag, fsvg_str text);

/* Visits the tags in order, but for those in a <template> or a <noscript>, which load nothing. As
 * in a browser, no markup is an error. */
fsvg_status fsvg_html_walk(fsvg_str page, fsvg_html_visitor *visit, void *context);

#endif
