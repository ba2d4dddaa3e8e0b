/* What an HTML page asks a browser to load. */
#include "read/size/web/site.h"

#include "base/json/json.h"
#include "read/size/web/html.h"
#include "read/size/web/url.h"

typedef struct page_visit {
    fsvg_site *site;
    fsvg_site_file *page;
    fsvg_arena *arena;
} page_visit;

static fsvg_status refer(const page_visit *visit, fsvg_reference_kind kind, fsvg_str url)
{
    if (fsvg_str_trim(url).len == 0)
        return FSVG_OK;
    return fsvg_add_reference(visit->arena, &visit->page->references, kind, url);
}

static fsvg_status add_import(const page_visit *visit, fsvg_json *json)
{
    fsvg_str address = fsvg_json_string(json), joined;
    if (fsvg_str_starts(address, ".")) {
        const char *slash = fsvg_str_ends(address, "/") ? "/" : "";
        fsvg_str folder = fsvg_path_folder(visit->page->name);
        FSVG_TRY(fsvg_path_join(visit->arena, folder, address, &joined));
        FSVG_TRY(fsvg_arena_print(visit->arena, &address, "%s%s", joined.ptr, slash));
    }
    return fsvg_lookup_add(visit->arena, &visit->site->import_map, json->key, address);
}

/* As in a browser, a broken import map is ignored. */
static fsvg_status read_import_map(const page_visit *visit, fsvg_str text)
{
    fsvg_error ignored;
    fsvg_json json = fsvg_json_from_text("import map", text, visit->arena, &ignored);
    for (fsvg_json_object(&json); fsvg_json_next_key(&json);)
        if (fsvg_json_key_is(&json, "imports"))
            for (fsvg_json_object(&json); fsvg_json_next_key(&json);)
                FSVG_TRY(add_import(visit, &json));
    return json.status == FSVG_ERR_MEMORY ? json.status : FSVG_OK;
}

static bool is_script_type(fsvg_str type)
{
    fsvg_str subtype = fsvg_str_split_last(type, '/').after;
    fsvg_str_drop_prefix(&subtype, "x-");
    return type.len == 0 || fsvg_str_is_any_case(type, "module") ||
           fsvg_str_is_any_case(subtype, "javascript") ||
           fsvg_str_is_any_case(subtype, "ecmascript");
}

static fsvg_status visit_script(const page_visit *visit, const fsvg_element *script, fsvg_str text)
{
    fsvg_str type = fsvg_str_trim(fsvg_str_split(fsvg_element_get(script, "type"), ';').before);
    if (fsvg_str_is_any_case(type, "importmap"))
        return read_import_map(visit, text);
    if (fsvg_element_has(script, "src")) {
        /* Old browsers, or a script that waits for consent, may load the others. */
        bool runs = is_script_type(type) && !fsvg_element_has(script, "nomodule");
        return refer(visit, runs ? FSVG_REFERENCE_LOAD : FSVG_REFERENCE_LATER,
                     fsvg_element_get(script, "src"));
    }
    /* A page's settings may name a worker, or chunks. */
    if (!is_script_type(type) && !fsvg_str_is_any_case(type, "application/json"))
        return FSVG_OK;
    visit->page->is_loader |= fsvg_is_chunk_loader(text);
    return fsvg_scan_script(text, visit->arena, &visit->page->references);
}

static bool has_word(fsvg_str words, const char *wanted)
{
    for (fsvg_str word; fsvg_str_next_word(&words, &word);)
        if (fsvg_str_is_any_case(word, wanted))
            return true;
    return false;
}

static fsvg_status visit_link(const page_visit *visit, const fsvg_element *link)
{
    fsvg_str rel = fsvg_element_get(link, "rel"), url = fsvg_element_get(link, "href");
    bool is_module = fsvg_module_kind_of(fsvg_url_parse(url).path) != FSVG_MODULE_OTHER;
    if (has_word(rel, "stylesheet") || has_word(rel, "modulepreload") ||
        (is_module && has_word(rel, "preload"))) {
        bool waits = fsvg_element_has(link, "disabled");
        return refer(visit, waits ? FSVG_REFERENCE_LATER : FSVG_REFERENCE_LOAD, url);
    }
    return is_module ? refer(visit, FSVG_REFERENCE_LATER, url) : FSVG_OK;
}

/* Astro's other islands wait to be seen, or for a media query. */
static bool is_eager_island(const fsvg_element *element)
{
    fsvg_str when = fsvg_element_get(element, "client");
    return fsvg_str_is(element->name, "astro-island") &&
           (fsvg_str_is(when, "load") || fsvg_str_is(when, "only") || fsvg_str_is(when, "idle"));
}

/* Islands and consent managers keep a script's address in an attribute of their own. */
static fsvg_status visit_attributes(const page_visit *visit, const fsvg_element *element)
{
    fsvg_reference_kind kind =
        is_eager_island(element) ? FSVG_REFERENCE_LOAD : FSVG_REFERENCE_LATER;
    for (size_t i = 0; i < element->attribute_count; i++) {
        fsvg_xml_attribute attribute = element->attributes[i];
        if (fsvg_str_has(attribute.name, "-") &&
            fsvg_module_kind_of(fsvg_url_parse(attribute.value).path) != FSVG_MODULE_OTHER)
            FSVG_TRY(refer(visit, kind, attribute.value));
    }
    return FSVG_OK;
}

static fsvg_status visit_element(void *context, const fsvg_element *element, fsvg_str text)
{
    const page_visit *visit = context;
    FSVG_TRY(visit_attributes(visit, element));
    if (fsvg_str_is(element->name, "script"))
        return visit_script(visit, element, text);
    if (fsvg_str_is(element->name, "link"))
        return visit_link(visit, element);
    if (fsvg_str_is(element->name, "style"))
        return fsvg_scan_style(text, visit->arena, &visit->page->references);
    if (fsvg_str_is(element->name, "base") && visit->page->base.len == 0)
        return fsvg_arena_copy(visit->arena, fsvg_element_get(element, "href"), &visit->page->base);
    return FSVG_OK;
}

fsvg_status fsvg_site_read_page(fsvg_site *site, fsvg_site_file *page, fsvg_str text)
{
    page_visit visit = {site, page, &site->reader->scratch};
    return fsvg_html_walk(text, visit_element, &visit);
}
