#include "render/svg/heading.h"

#include <math.h>

#include "render/svg/markup.h"
#include "render/svg/words.h"

enum {
    MAX_NOTE_LINES = 3,
};

typedef struct heading {
    const fsvg_drawing *drawing;
    fsvg_output *out;
    double top;   /* of the next line */
    double width; /* of a line */
} heading;

const char *fsvg_graph_title(const fsvg_drawing *drawing)
{
    const fsvg_graph *graph = drawing->graph;
    if (drawing->picture->title && drawing->picture->title[0])
        return drawing->picture->title;
    if (graph->callers)
        return "Callers and Callees";
    if (graph->activity)
        return "Heat Map";
    if (fsvg_is_treemap(drawing))
        return "Treemap";
    if (graph->tree->start)
        return "Flame Chart";
    return drawing->picture->layout == FSVG_LAYOUT_ICICLE ? "Icicle Graph" : "Flame Graph";
}

double fsvg_caption_height(const fsvg_drawing *drawing)
{
    return round(drawing->font.size * 1.5);
}

void fsvg_open_caption(const fsvg_drawing *drawing, double left, double top)
{
    fsvg_put(drawing->out, "<text fill=\"currentColor\" fill-opacity=\".72\"");
    fsvg_put_pixels(drawing->out, "x", drawing->margin + left);
    fsvg_put_pixels(drawing->out, "y", top + round(drawing->font.size * 1.1));
    fsvg_put_char(drawing->out, '>');
}

static void put_line(const fsvg_drawing *drawing, double left, double top, fsvg_label_text text)
{
    fsvg_open_caption(drawing, left, top);
    fsvg_put_label(drawing->out, text);
    fsvg_put(drawing->out, "</text>\n");
}

/* Empty for a treemap, which has them in its trail. */
static fsvg_totals_text heading_totals(const fsvg_drawing *drawing)
{
    return fsvg_is_treemap(drawing) ? (fsvg_totals_text){""} : fsvg_totals_of(drawing, "");
}

/* The title gives way to the totals. */
static void put_title(heading *head)
{
    const fsvg_drawing *drawing = head->drawing;
    fsvg_output *out = head->out;
    double size = drawing->font.size;
    double baseline = head->top + round(size * 1.4);
    head->top = baseline + round(size * 0.6);
    if (!out)
        return;
    fsvg_totals_text both = heading_totals(drawing);
    double room = head->width - fsvg_text_width(drawing->font, fsvg_str_of(both.text)) - size;
    fsvg_font bold = {(size + 5) * 1.08, drawing->font.glyph_width};
    fsvg_put(out, "<text fill=\"currentColor\"");
    fsvg_put_pixels(out, "x", drawing->margin);
    fsvg_put_pixels(out, "y", baseline);
    fsvg_put(out, "><tspan font-weight=\"bold\"");
    fsvg_put_pixels(out, "font-size", size + 5);
    fsvg_put_char(out, '>');
    fsvg_put_label(out, fsvg_cut_text(bold, fsvg_str_of(fsvg_graph_title(drawing)), room));
    fsvg_put(out, "</tspan> <tspan dx=\"6\" fill-opacity=\".72\">");
    fsvg_put_xml(out, fsvg_str_of(both.text));
    fsvg_put(out, "</tspan></text>\n");
}

/* Breaks lines at spaces where it can. */
static void put_paragraph(heading *head, fsvg_str text)
{
    for (int lines = 1; text.len > 0 && lines <= MAX_NOTE_LINES; lines++) {
        fsvg_label_text line = fsvg_cut_text(head->drawing->font, text, head->width);
        if (line.lacks_end && lines < MAX_NOTE_LINES) {
            fsvg_split words = fsvg_str_split_last(line.text, ' ');
            line = (fsvg_label_text){.text = words.before.len ? words.before : line.text};
        }
        if (head->out)
            put_line(head->drawing, 0, head->top, line);
        head->top += fsvg_caption_height(head->drawing);
        text = fsvg_str_trim_start(fsvg_str_skip(text, line.text.len));
    }
}

static void put_swatch(const heading *head, double left, fsvg_color color)
{
    double size = round(head->drawing->font.size);
    fsvg_put(head->out, "<rect rx=\"2\"");
    fsvg_put_pixels(head->out, "x", head->drawing->margin + left);
    fsvg_put_pixels(head->out, "y", head->top + round(size * 0.25));
    fsvg_put_pixels(head->out, "width", size);
    fsvg_put_pixels(head->out, "height", size);
    fsvg_put_paint(head->out, "fill", color);
    fsvg_put(head->out, "/>");
}

static void put_legend(heading *head, const fsvg_legend *legend)
{
    fsvg_font font = head->drawing->font;
    double swatch = round(font.size * 1.35);
    double left = 0;
    head->top += 2;
    if (legend->title) {
        if (head->out)
            put_line(head->drawing, 0, head->top,
                     (fsvg_label_text){.text = fsvg_str_of(legend->title)});
        left = ceil(fsvg_text_width(font, fsvg_str_of(legend->title)) + font.size);
    }
    for (size_t i = 0; i < legend->len; i++) {
        fsvg_label_text label = fsvg_cut_text(font, legend->items[i].label, font.size * 24);
        double width =
            ceil(swatch + fsvg_text_width(font, label.text) + font.size * label.lacks_end);
        if (left > 0 && left + width > head->width) {
            head->top += fsvg_caption_height(head->drawing);
            left = 0;
        }
        if (head->out) {
            put_swatch(head, left, legend->items[i].color);
            put_line(head->drawing, left + swatch, head->top, label);
        }
        left += width + round(font.size * 1.1);
    }
    head->top += fsvg_caption_height(head->drawing);
}

static const fsvg_legend *legend_of(const fsvg_drawing *drawing)
{
    return drawing->graph->legend.len ? &drawing->graph->legend : &drawing->painter.legend;
}

double fsvg_put_heading(const fsvg_drawing *drawing, const fsvg_strs *notes, fsvg_output *out)
{
    heading head = {drawing, out, 8, drawing->width - 2 * drawing->margin};
    if (out)
        fsvg_put(out, "<g class=\"fgu\">");
    put_title(&head);
    put_paragraph(&head, fsvg_str_of(drawing->picture->subtitle));
    for (size_t i = 0; i < notes->len; i++)
        put_paragraph(&head, notes->items[i]);
    if (legend_of(drawing)->len > 0)
        put_legend(&head, legend_of(drawing));
    if (out)
        fsvg_put(out, "</g>");
    return head.top + (fsvg_is_treemap(drawing) ? 0 : 8);
}

static void put_element(fsvg_output *out, const char *tag, fsvg_str text)
{
    if (text.len == 0)
        return;
    fsvg_put_format(out, "<%s>", tag);
    fsvg_put_xml(out, text);
    fsvg_put_format(out, "</%s>", tag);
}

static void put_html_legend(const fsvg_drawing *drawing, const fsvg_legend *legend)
{
    fsvg_output *out = drawing->out;
    fsvg_put(out, "<div class=\"fge\">");
    put_element(out, "b", fsvg_str_of(legend->title));
    for (size_t i = 0; i < legend->len; i++) {
        fsvg_put(out, "<span><svg xmlns=\"http://www.w3.org/2000/svg\">"
                      "<rect width=\"100%\" height=\"100%\" rx=\"2\"");
        fsvg_put_paint(out, "fill", legend->items[i].color);
        fsvg_put(out, "/></svg>");
        fsvg_put_label(
            out, fsvg_cut_text(drawing->font, legend->items[i].label, drawing->font.size * 24));
        fsvg_put(out, "</span>");
    }
    fsvg_put(out, "</div>");
}

void fsvg_put_html_heading(const fsvg_drawing *drawing, const fsvg_strs *notes, fsvg_color paper)
{
    fsvg_output *out = drawing->out;
    double height = fsvg_put_heading(drawing, notes, NULL) - (fsvg_is_treemap(drawing) ? 0 : 8);
    fsvg_put(out, "<g class=\"fgh\" display=\"none\"><rect class=\"fgb\" width=\"100%\"");
    fsvg_put_pixels(out, "height", height);
    fsvg_put_paint(out, "fill", paper);
    fsvg_put(out, "/><foreignObject");
    fsvg_put_percent(out, "x", drawing->margin / drawing->width, 2);
    fsvg_put_percent(out, "width", 1 - 2 * drawing->margin / drawing->width, 2);
    fsvg_put_pixels(out, "height", height);
    fsvg_put(out, "><div xmlns=\"" FSVG_XHTML "\"><div class=\"fgx\">");
    put_element(out, "b", fsvg_str_of(fsvg_graph_title(drawing)));
    put_element(out, "span", fsvg_str_of(heading_totals(drawing).text));
    fsvg_put(out, "<a class=\"fgr\" href=\"#");
    fsvg_put_id(drawing, out, "", 0);
    fsvg_put(out, "\">Reset zoom</a></div><div class=\"fgn\">");
    put_element(out, "span", fsvg_str_of(drawing->picture->subtitle));
    for (size_t i = 0; i < notes->len; i++)
        put_element(out, "span", notes->items[i]);
    fsvg_put(out, "</div>");
    if (legend_of(drawing)->len > 0)
        put_html_legend(drawing, legend_of(drawing));
    fsvg_put(out, "</div></foreignObject></g>\n");
}
