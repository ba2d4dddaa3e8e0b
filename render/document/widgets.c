#include "render/document/widgets.h"

#include "render/escape.h"

void fsvg_html_element(fsvg_output *out, const char *tag, const char *attributes, fsvg_str text)
{
    fsvg_put_format(out, "<%s%s%s>", tag, attributes ? " " : "", attributes ? attributes : "");
    fsvg_put_xml(out, text);
    fsvg_put_format(out, "</%s>", tag);
}

void fsvg_html_note(fsvg_output *out, fsvg_str text)
{
    fsvg_html_element(out, "p", "class=\"note\"", text);
    fsvg_put_char(out, '\n');
}

void fsvg_html_stats_begin(fsvg_output *out)
{
    fsvg_put(out, "<ul class=\"stats\">\n");
}

void fsvg_html_stat(fsvg_output *out, const char *label, fsvg_str value, fsvg_str hint)
{
    fsvg_put(out, "<li>");
    fsvg_html_element(out, "span", NULL, fsvg_str_of(label));
    fsvg_put(out, "<i class=\"bare\">: </i>");
    fsvg_html_element(out, "b", NULL, value);
    if (hint.len) {
        fsvg_put_char(out, ' ');
        fsvg_html_element(out, "small", NULL, hint);
    }
    fsvg_put(out, "</li>\n");
}

void fsvg_html_stats_end(fsvg_output *out)
{
    fsvg_put(out, "</ul>\n");
}

static void put_percent(fsvg_output *out, double fraction)
{
    fsvg_put_number(out, 100 * FSVG_MIN(FSVG_MAX(fraction, 0.0), 1.0), 2);
    fsvg_put_char(out, '%');
}

void fsvg_html_bar(fsvg_output *out, double fraction, uint32_t color)
{
    fsvg_put(out, " <svg class=\"bar\" width=\"64\" height=\"6\"><rect width=\"");
    put_percent(out, fraction);
    fsvg_put_format(out, "\" height=\"6\" fill=\"#%06x\"/></svg>", color);
}

void fsvg_html_stacked_bar(fsvg_output *out, const fsvg_html_share *shares, size_t count)
{
    double left = 0;
    fsvg_put(out, "<svg class=\"stacked\" width=\"100%\" height=\"14\" aria-hidden=\"true\">");
    for (size_t i = 0; i < count; left += shares[i++].fraction) {
        fsvg_put(out, "<rect x=\"");
        put_percent(out, left);
        fsvg_put(out, "\" width=\"");
        put_percent(out, shares[i].fraction);
        fsvg_put_format(out, "\" height=\"14\" fill=\"#%06x\"><title>", shares[i].color);
        fsvg_put_xml(out, shares[i].name);
        if (shares[i].amount) {
            fsvg_put(out, ": ");
            fsvg_put_xml(out, fsvg_str_of(shares[i].amount));
        }
        fsvg_put(out, "</title></rect>");
    }
    fsvg_put(out, "</svg>\n");
}

void fsvg_html_swatch(fsvg_output *out, uint32_t color)
{
    fsvg_put_format(out,
                    "<svg class=\"swatch\" width=\"10\" height=\"10\">"
                    "<rect width=\"10\" height=\"10\" fill=\"#%06x\"/></svg> ",
                    color);
}

void fsvg_html_legend(fsvg_output *out, const fsvg_html_share *shares, size_t count)
{
    fsvg_put(out, "<p class=\"legend\">");
    for (size_t i = 0; i < count; i++) {
        fsvg_put(out, "<span>");
        fsvg_html_swatch(out, shares[i].color);
        fsvg_put_xml(out, shares[i].name);
        if (shares[i].amount) {
            fsvg_put_char(out, ' ');
            fsvg_html_element(out, "small", NULL, fsvg_str_of(shares[i].amount));
        }
        fsvg_put(out, "</span>\n");
    }
    fsvg_put(out, "</p>\n");
}
