#include "render/document/page.h"

#include "render/escape.h"

extern const fsvg_str fsvg_template_page_page_css, fsvg_template_page_logo_svg;

static const char *theme_name(const fsvg_page *page)
{
    fsvg_theme theme = page->picture->theme;
    return theme == FSVG_THEME_LIGHT ? "light" : theme == FSVG_THEME_DARK ? "dark" : "auto";
}

/* Nothing may be fetched, except the stylesheet that --css puts beside the page. */
static void put_policy(const fsvg_page *page)
{
    fsvg_put_format(page->out,
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "style-src 'unsafe-inline'%s; %simg-src data:; base-uri 'none'; "
                    "form-action 'none'\">\n",
                    page->sheet ? " 'self'" : "",
                    page->script_count ? "script-src 'unsafe-inline'; " : "");
}

/* CSS cannot compare a link's address with the URL, so each tab needs a rule to look chosen. */
static void put_chosen_tab_rule(const fsvg_page *page, fsvg_output *css)
{
    if (page->tab_count == 0)
        return;
    for (size_t i = 0; i < page->tab_count; i++)
        fsvg_put_format(css,
                        "body:not(.scripted):has(#%s:target,#%s :target) .tabs [href='#%s'],\n",
                        page->tabs[i].id, page->tabs[i].id, page->tabs[i].id);
    fsvg_put_format(css,
                    "body:not(.scripted):not(:has(.tab:target,.tab :target)) .tabs [href='#%s']"
                    "{color:var(--ink);border-color:var(--accent)}\n",
                    page->tabs[page->home].id);
}

static void put_styles(const fsvg_page *page)
{
    fsvg_output *css = page->sheet ? page->sheet : page->out;
    if (page->sheet) {
        fsvg_put(page->out, "<link rel=\"stylesheet\" href=\"");
        fsvg_put_xml(page->out, fsvg_str_of(page->sheet_url));
        fsvg_put(page->out, "\">\n");
    } else {
        fsvg_put(page->out, "<style>\n");
    }
    fsvg_put_str(css, fsvg_template_page_page_css);
    put_chosen_tab_rule(page, css);
    for (size_t i = 0; i < page->style_count; i++)
        fsvg_put_str(css, page->styles[i]);
    if (!page->sheet)
        fsvg_put(page->out, "</style>\n");
}

static void put_head(const fsvg_page *page)
{
    fsvg_output *out = page->out;
    fsvg_put_format(out,
                    "<!DOCTYPE html>\n<html lang=\"en\" data-theme=\"%s\">\n<head>\n"
                    "<meta charset=\"utf-8\">\n" FSVG_PAGE_MARK FSVG_VERSION_TEXT " %s\">\n",
                    theme_name(page), page->kind);
    put_policy(page);
    fsvg_put(out, "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                  "<title>");
    fsvg_put_xml(out, page->title);
    /* An icon of its own keeps the browser from asking for /favicon.ico. */
    fsvg_put(out, "</title>\n<link rel=\"icon\" href=\"data:image/svg+xml,");
    fsvg_put_xml(out, fsvg_str_trim(fsvg_template_page_logo_svg));
    fsvg_put(out, "\">\n");
    put_styles(page);
    fsvg_put(out, "</head>\n");
}

static void put_tab_links(const fsvg_page *page)
{
    fsvg_output *out = page->out;
    fsvg_put(out, "<nav class=\"tabs\" aria-label=\"Views\">\n");
    for (size_t i = 0; i < page->tab_count; i++) {
        const fsvg_tab *tab = &page->tabs[i];
        fsvg_put_format(out, "%s<a href=\"#%s\">", i ? "<i class=\"bare\"> · </i>" : "", tab->id);
        fsvg_put_xml(out, fsvg_str_of(tab->title));
        if (tab->badge)
            fsvg_put_format(out, " <small class=\"badge\">%zu</small>", tab->badge);
        fsvg_put(out, "</a>\n");
    }
    fsvg_put(out, "</nav>\n");
}

void fsvg_page_begin(const fsvg_page *page)
{
    fsvg_output *out = page->out;
    put_head(page);
    fsvg_put(out, "<body>\n");
    /* The tabs are then never laid out, unless the scripts fail. */
    if (page->script_count)
        fsvg_put(out, "<script>document.body.classList.add('scripted');addEventListener('error',"
                      "()=>document.querySelector('.tab')&&document.body.classList.remove("
                      "'scripted'))</script>\n");
    fsvg_put(out, "<header class=\"masthead\">\n<div class=\"heading\"><h1>");
    fsvg_put_str(out, fsvg_template_page_logo_svg);
    fsvg_put(out, "<span>");
    fsvg_put_xml(out, page->title);
    fsvg_put(out, "</span></h1>\n<p>");
    fsvg_put_xml(out, page->subtitle);
    fsvg_put(out, "</p></div>\n");
    if (page->tab_count > 1)
        put_tab_links(page);
    fsvg_put(out, "</header>\n<main>\n");
}

void fsvg_page_tab_begin(const fsvg_page *page, size_t tab)
{
    fsvg_put_format(page->out, "<section class=\"tab%s\" id=\"%s\">\n<hr class=\"bare\"><h2>",
                    tab == page->home ? " home" : "", page->tabs[tab].id);
    fsvg_put_xml(page->out, fsvg_str_of(page->tabs[tab].title));
    fsvg_put(page->out, "</h2>\n");
}

void fsvg_page_tab_end(const fsvg_page *page)
{
    fsvg_put(page->out, "</section>\n");
}

/* Modules share one scope once joined, so what they import is already there. Comments of whole
 * lines and indentation are dropped too. No template has a string that spans lines. */
static void put_module(fsvg_output *out, fsvg_str source)
{
    fsvg_str line;
    bool in_import = false;
    while (fsvg_str_next_line(&source, &line)) {
        line = fsvg_str_trim(line);
        bool is_comment = fsvg_str_starts(line, "//") || fsvg_str_starts(line, "* ") ||
                          fsvg_str_is(line, "*") || fsvg_str_is(line, "*/") ||
                          (fsvg_str_starts(line, "/*") &&
                           (fsvg_str_ends(line, "*/") || !fsvg_str_has(line, "*/")));
        bool is_import = in_import || fsvg_str_starts(line, "import ");
        in_import = is_import && !fsvg_str_ends(line, ";");
        if (line.len == 0 || is_comment || is_import)
            continue;
        fsvg_str_drop_prefix(&line, "export ");
        fsvg_put_str(out, line);
        fsvg_put_char(out, '\n');
    }
}

void fsvg_page_end(const fsvg_page *page)
{
    fsvg_output *out = page->out;
    fsvg_put(out, "</main>\n<footer class=\"colophon\">Made by flamesvg " FSVG_VERSION_TEXT
                  ". This page makes no network request.</footer>\n");
    if (page->script_count) {
        fsvg_put(out, "<script type=\"module\">\n");
        for (size_t i = 0; i < page->script_count; i++)
            put_module(out, page->scripts[i]);
        fsvg_put(out, "</script>\n");
    }
    fsvg_put(out, "</body>\n</html>\n");
}
