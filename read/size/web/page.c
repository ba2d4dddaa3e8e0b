/* What an HTML page asks a browser to load. */
#include "read/size/web/steps.h"

#include "base/json/json.h"
#include "read/size/web/file_types.h"
#include "read/size/web/html.h"
#include "read/size/web/url.h"

typedef struct page_visit {
    fsvg_site_file *page;
    fsvg_arena *arena;
} page_visit;

static fsvg_status refer(const page_visit *visit, fsvg_reference_kind kind, fsvg_str url)
{
    if (fsvg_str_trim(url).len == 0)
        return FSVG_OK;
    return fsvg_add_reference(visit->arena, &visit->page->references, kind, url);
}

static fsvg_status refer_to_asset(const page_visit *visit, fsvg_str url)
{
    /* Next.js resizes an image on request; the original stands for it. */
    if (fsvg_str_has(url, "/_next/image") && fsvg_str_has(url, "?url="))
        FSVG_TRY(fsvg_percent_decode(visit->arena,
                                     fsvg_str_until(fsvg_str_split(url, '=').after, "&"), &url));
    if (fsvg_str_starts(url, "data:") || !fsvg_is_image_or_font(fsvg_url_parse(url).path))
        return FSVG_OK;
    return refer(visit, FSVG_REFERENCE_ASSET, url);
}

static fsvg_status read_import_rules(const page_visit *visit, fsvg_json *json, fsvg_str scope)
{
    fsvg_import_rule rule;
    FSVG_TRY(fsvg_arena_copy(visit->arena, scope, &rule.scope));
    for (fsvg_json_object(json); fsvg_json_next_key(json);) {
        if (fsvg_json_peek(json) != FSVG_JSON_STRING)
            continue;
        FSVG_TRY(fsvg_arena_copy(visit->arena, json->key, &rule.name));
        FSVG_TRY(fsvg_arena_copy(visit->arena, fsvg_json_string(json), &rule.address));
        FSVG_TRY(FSVG_PUSH(visit->arena, visit->page->import_rules, rule));
    }
    return FSVG_OK;
}

/* As in a browser, a broken import map is ignored. */
static fsvg_status read_import_map(const page_visit *visit, fsvg_str text)
{
    fsvg_error ignored;
    fsvg_json json = fsvg_json_from_text("import map", text, visit->arena, &ignored);
    size_t known = visit->page->import_rules.len;
    for (fsvg_json_object(&json); fsvg_json_next_key(&json);) {
        if (fsvg_json_key_is(&json, "imports"))
            FSVG_TRY(read_import_rules(visit, &json, FSVG_STR("")));
        else if (fsvg_json_key_is(&json, "scopes"))
            for (fsvg_json_object(&json); fsvg_json_next_key(&json);)
                FSVG_TRY(read_import_rules(visit, &json, json.key));
    }
    if (fsvg_json_finish(&json) != FSVG_OK)
        visit->page->import_rules.len = known;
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

/* Next.js streams the page's components, and React fetches the chunks of each at once. */
static fsvg_status scan_payload(const page_visit *visit, fsvg_str text)
{
    static const char start[] = "static/chunks/";
    for (size_t at; (at = fsvg_str_find(text, start)) != FSVG_NOT_FOUND;) {
        text = fsvg_str_skip(text, at);
        fsvg_str path = fsvg_str_until(fsvg_str_head(text, 512), "\\\"?"), url;
        text = fsvg_str_skip(text, path.len);
        if (!fsvg_str_ends(path, ".js"))
            continue;
        FSVG_TRY(fsvg_arena_print(visit->arena, &url, "/_next/%.*s", FSVG_SPREAD(path)));
        FSVG_TRY(refer(visit, FSVG_REFERENCE_NEEDED, url));
    }
    return FSVG_OK;
}

/* No tag names a `<Script strategy="lazyOnload">`, which is fetched once the page has loaded. */
static fsvg_status find_late_scripts(const page_visit *visit, fsvg_str text)
{
    static const char strategy[] = "\\\"strategy\\\":\\\"lazyOnload", source[] = "\\\"src\\\":\\\"";
    for (size_t at; (at = fsvg_str_find(text, strategy)) != FSVG_NOT_FOUND;) {
        fsvg_str before = fsvg_str_split_last(fsvg_str_head(text, at), '{').after;
        fsvg_str after = fsvg_str_until(fsvg_str_skip(text, at), "}");
        fsvg_str props = {after.ptr - before.len, before.len + after.len};
        props = fsvg_str_skip(props, fsvg_str_find(props, source));
        FSVG_TRY(refer(visit, FSVG_REFERENCE_LOAD,
                       fsvg_str_until(fsvg_str_skip(props, strlen(source)), "\\")));
        text = fsvg_str_skip(text, at + after.len);
    }
    return FSVG_OK;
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
    if (fsvg_str_starts(text, "self.__next_f.push(")) {
        FSVG_TRY(find_late_scripts(visit, text));
        return scan_payload(visit, text);
    }
    /* SvelteKit has nothing to hydrate. */
    visit->page->has_client_only_part |= fsvg_str_has(text, "kit.start(app, element)");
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
    if (is_module)
        return refer(visit, FSVG_REFERENCE_LATER, url);
    return refer_to_asset(visit, url);
}

/* Astro's other islands wait to be seen, or for a media query. */
static bool is_eager_island(const fsvg_element *element)
{
    fsvg_str when = fsvg_element_get(element, "client");
    return fsvg_str_is(element->name, "astro-island") &&
           (fsvg_str_is(when, "load") || fsvg_str_is(when, "only") || fsvg_str_is(when, "idle"));
}

static fsvg_status visit_attribute(const page_visit *visit, const fsvg_element *element,
                                   fsvg_str name, fsvg_str value)
{
    if (fsvg_str_is(name, "component-url") && !is_eager_island(element))
        return refer(visit, FSVG_REFERENCE_DYNAMIC, value);
    /* Islands and consent managers keep a script's address in an attribute of their own. */
    if (fsvg_str_has(name, "-") &&
        fsvg_module_kind_of(fsvg_url_parse(value).path) != FSVG_MODULE_OTHER)
        return refer(visit, is_eager_island(element) ? FSVG_REFERENCE_LOAD : FSVG_REFERENCE_LATER,
                     value);
    visit->page->has_client_only_part |= fsvg_str_is(name, "data-dgst");
    visit->page->loads.is_error_shell |= fsvg_str_is(value, "__next_error__");
    if (fsvg_str_is(name, "style"))
        return fsvg_scan_style(value, visit->arena, &visit->page->references);
    bool is_drawing = fsvg_str_is(element->name, "use") || fsvg_str_is(element->name, "image");
    if (fsvg_str_ends(name, "src") || fsvg_str_is(name, "poster") ||
        (is_drawing && fsvg_str_ends(name, "href")))
        return refer_to_asset(visit, value);
    for (fsvg_str choice, url;
         fsvg_str_ends(name, "srcset") && fsvg_str_next_field(&value, ',', &choice);)
        if (fsvg_str_next_word(&choice, &url))
            FSVG_TRY(refer_to_asset(visit, url));
    return FSVG_OK;
}

static fsvg_status visit_element(void *context, const fsvg_element *element, fsvg_str text)
{
    const page_visit *visit = context;
    for (size_t i = 0; i < element->attribute_count; i++)
        FSVG_TRY(visit_attribute(visit, element, element->attributes[i].name,
                                 element->attributes[i].value));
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
    page_visit visit = {page, &site->reader->scratch};
    return fsvg_html_walk(text, visit_element, &visit);
}
