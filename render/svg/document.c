#include "render/svg/document.h"

#include "render/color/palette.h"
#include "render/svg/heading.h"
#include "render/svg/markup.h"
#include "render/svg/style.h"
#include "render/svg/words.h"

/* Of what read/profile/svg/svg.c and the script read back: the `data-` attributes and the metadata.
 */
#define FORMAT_VERSION "1"

/* The same as in templates/svg/heading.css. */
#define LIGHT_PAPER 0xfdfcfau
#define LIGHT_INK 0x1f1d1au
#define DARK_PAPER 0x17181bu
#define DARK_INK 0xece9e4u

enum {
    TOOLBAR_HEIGHT = 34 /* the same as in templates/svg/place.js */
};

double fsvg_header_height(const fsvg_drawing *drawing, const fsvg_svg_file *document)
{
    return drawing->graph->is_bare ? 0 : fsvg_put_heading(drawing, &document->notes, NULL);
}

double fsvg_footer_height(const fsvg_drawing *drawing)
{
    return drawing->has_script ? TOOLBAR_HEIGHT + 2 : drawing->margin;
}

static fsvg_background background_of(const fsvg_picture *picture)
{
    if (picture->background.is_set)
        return picture->background;
    if (picture->theme == FSVG_THEME_DARK)
        return (fsvg_background){true, DARK_PAPER, DARK_PAPER};
    fsvg_background classic = fsvg_palette_background(picture->palette);
    return classic.is_set ? classic : (fsvg_background){true, LIGHT_PAPER, LIGHT_PAPER};
}

static void put_classes(const fsvg_drawing *drawing)
{
    const fsvg_picture *picture = drawing->picture;
    bool has_own_colors = picture->background.is_set || picture->text_color.is_set;
    fsvg_put(drawing->out, " class=\"fg");
    if (picture->width == 0 || drawing->graph->is_bare)
        fsvg_put(drawing->out, " fgf");
    if (picture->theme == FSVG_THEME_AUTO && !has_own_colors && !drawing->graph->is_bare)
        fsvg_put(drawing->out, " fga");
    fsvg_put_char(drawing->out, '"');
}

static void put_size(const fsvg_drawing *drawing, double height)
{
    fsvg_output *out = drawing->out;
    if (drawing->graph->is_bare)
        fsvg_put(out, " width=\"100%\"");
    else
        fsvg_put_pixels(out, "width", drawing->width);
    fsvg_put_pixels(out, "height", height);
    if (fsvg_is_standalone(drawing)) { /* for the rest of the window */
        fsvg_put(out, " style=\"background:");
        fsvg_put_color(out, background_of(drawing->picture).bottom);
        fsvg_put_char(out, '"');
    }
    /* Themes for documentation tend to set `height: auto` on every SVG. */
    if (drawing->picture->is_fragment && !drawing->graph->is_bare)
        fsvg_put_format(out, " style=\"height:%lldpx;max-width:100%%\"", (long long)height);
}

static void put_data(const fsvg_drawing *drawing, const fsvg_svg_file *document)
{
    fsvg_output *out = drawing->out;
    const fsvg_graph *graph = drawing->graph;
    const char *kind = graph->activity ? "heatmap" : fsvg_is_treemap(drawing) ? "treemap" : "flame";
    fsvg_put_format(out, " data-flamesvg=\"" FORMAT_VERSION "\" data-kind=\"%s\" data-scale=\"%d\"",
                    graph->callers ? "sandwich" : kind, graph->tree->scale);
    fsvg_put_text_attribute(out, "data-unit", fsvg_str_of(graph->tree->unit));
    if (graph->metric)
        fsvg_put_text_attribute(out, "data-metric", fsvg_str_of(graph->metric));
    fsvg_put_format(out, " data-total=\"%lld\"", (long long)drawing->whole_count);
    if (graph->tree->before_total)
        fsvg_put(out, " data-diff=\"1\"");
    /* Only where the earlier side is drawn whole. */
    if (graph->tree->before_total &&
        drawing->plots[0].widths.total != drawing->plots[0].tree->total)
        fsvg_put_format(out, " data-before-total=\"%lld\"",
                        (long long)graph->tree->before_total[0]);
    if (document->left_out > 0)
        fsvg_put_format(out, " data-left-out=\"%zu\"", document->left_out);
    if (!drawing->has_script)
        return;
    const char *name_type = graph->activity ? "--range" : drawing->picture->name_type;
    if (name_type || !graph->path_separator)
        fsvg_put_text_attribute(out, "data-name-type",
                                fsvg_str_of(name_type ? name_type : "Function:"));
    if (drawing->picture->search_color.is_set)
        fsvg_put_paint(out, "data-search-color", drawing->picture->search_color.value);
}

static void open_root(const fsvg_drawing *drawing, const fsvg_svg_file *document)
{
    fsvg_output *out = drawing->out;
    const fsvg_picture *picture = drawing->picture;
    fsvg_put(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" id=\"");
    fsvg_put_id(drawing, out, "R", 0);
    fsvg_put(out, "\" xmlns:h=\"" FSVG_XHTML "\"");
    put_classes(drawing);
    put_size(drawing, document->height);
    const char *font = picture->font ? picture->font : "Helvetica, Arial, sans-serif";
    fsvg_put_text_attribute(out, "font-family", fsvg_str_of(font));
    fsvg_put_pixels(out, "font-size", drawing->font.size);
    if (!drawing->graph->is_bare) {
        fsvg_color ink = fsvg_color_is_dark(background_of(picture).top) ? DARK_INK : LIGHT_INK;
        fsvg_put_paint(out, "color", picture->text_color.is_set ? picture->text_color.value : ink);
        put_data(drawing, document);
    }
    fsvg_put(out, " role=\"group\"");
    fsvg_put_text_attribute(out, "aria-label", fsvg_str_of(fsvg_graph_title(drawing)));
    fsvg_put(out, " aria-describedby=\"");
    fsvg_put_id(drawing, out, "", 0);
    fsvg_put(out, "\">\n");
}

/* The visible node with the most weight of its own. */
static uint32_t find_heaviest(const fsvg_plot *plot)
{
    const fsvg_visible_node *nodes = plot->visible.items;
    uint32_t heaviest = 0;
    int64_t most = 0;
    for (uint32_t i = 1; i < plot->visible.len; i++) {
        if (nodes[i].weight > most && plot->tree->self[nodes[i].node] > most) {
            heaviest = i;
            most = plot->tree->self[nodes[i].node];
        }
    }
    return heaviest;
}

/* The description is also where links to the unzoomed graph lead. */
static void put_description(const fsvg_drawing *drawing)
{
    fsvg_output *out = drawing->out;
    const fsvg_plot *plot = &drawing->plots[0];
    const fsvg_tree *tree = plot->tree;
    fsvg_put(out, "<desc id=\"");
    fsvg_put_id(drawing, out, "", 0);
    fsvg_put(out, drawing->graph->activity   ? "\">A heat map of "
                  : fsvg_is_treemap(drawing) ? "\">A treemap of "
                                             : "\">A flame graph of ");
    fsvg_put_xml(out, fsvg_str_of(fsvg_amount_text(drawing, tree->total[0]).text));
    if (tree->before_total) {
        fsvg_put(out, ", compared with ");
        fsvg_put_xml(out, fsvg_str_of(fsvg_amount_text(drawing, tree->before_total[0]).text));
        fsvg_put(out, " before");
    }
    uint32_t heaviest = find_heaviest(plot);
    if (heaviest > 0) {
        int64_t weight = tree->self[plot->visible.items[heaviest].node];
        fsvg_put(out, ". The largest single part is ");
        fsvg_put_xml(out, fsvg_look_of(drawing, plot, heaviest)->forms.telling);
        fsvg_put(out, ", with ");
        fsvg_put_xml(out, fsvg_str_of(fsvg_amount_text(drawing, weight).text));
    }
    fsvg_put(out, ".</desc>\n");
}

static fsvg_status put_style(const fsvg_drawing *drawing, double height)
{
    fsvg_str scope = FSVG_STR(".fg");
    if (!fsvg_is_standalone(drawing))
        FSVG_TRY(fsvg_arena_print(drawing->arena, &scope, "#%.*sR0", FSVG_SPREAD(drawing->id)));
    fsvg_put(drawing->out, "<style>");
    fsvg_put_own_style(drawing, drawing->out, scope, height);
    fsvg_put(drawing->out, "</style>\n");
    if (drawing->stylesheet)
        fsvg_put_own_style(drawing, drawing->stylesheet, scope, height);
    return FSVG_OK;
}

static void put_background(const fsvg_drawing *drawing)
{
    fsvg_output *out = drawing->out;
    fsvg_background background = background_of(drawing->picture);
    if (background.top == background.bottom) {
        fsvg_put(out, "<rect");
        fsvg_put_paint(out, "fill", background.top);
    } else {
        fsvg_put(out, "<linearGradient x2=\"0\" y2=\"1\" id=\"");
        fsvg_put_id(drawing, out, "B", 0);
        fsvg_put(out, "\"><stop offset=\"5%\"");
        fsvg_put_paint(out, "stop-color", background.top);
        fsvg_put(out, "/><stop offset=\"95%\"");
        fsvg_put_paint(out, "stop-color", background.bottom);
        fsvg_put(out, "/></linearGradient><rect fill=\"url(#");
        fsvg_put_id(drawing, out, "B", 0);
        fsvg_put(out, ")\"");
    }
    fsvg_put(out, " class=\"fgb\" width=\"100%\" height=\"100%\"/>\n");
}

static void put_prologue(const fsvg_drawing *drawing)
{
    fsvg_output *out = drawing->out;
    fsvg_put(out, "<?xml version=\"1.0\"");
    if (drawing->picture->encoding)
        fsvg_put_text_attribute(out, "encoding", fsvg_str_of(drawing->picture->encoding));
    fsvg_put(out, "?>\n");
    if (drawing->graph->stylesheet_link) {
        fsvg_put(out, "<?xml-stylesheet type=\"text/css\"");
        fsvg_put_text_attribute(out, "href", fsvg_str_of(drawing->graph->stylesheet_link));
        fsvg_put(out, "?>\n");
    }
}

fsvg_status fsvg_open_document(const fsvg_drawing *drawing, const fsvg_svg_file *document)
{
    fsvg_output *out = drawing->out;
    if (fsvg_is_standalone(drawing))
        put_prologue(drawing);
    open_root(drawing, document);
    if (drawing->graph->is_bare) {
        put_description(drawing);
        return FSVG_OK;
    }
    fsvg_put(out, "<title>");
    fsvg_put_xml(out, fsvg_str_of(fsvg_graph_title(drawing)));
    fsvg_put(out, "</title>\n");
    put_description(drawing);
    if (drawing->picture->comment) {
        fsvg_put(out, "<!-- NOTES: ");
        fsvg_put_xml_comment(out, fsvg_str_of(drawing->picture->comment));
        fsvg_put(out, " -->\n");
    }
    /* Or a phone lays the picture out 980 pixels wide, and shrinks it. */
    if (fsvg_is_standalone(drawing) && drawing->picture->width == 0)
        fsvg_put(out, "<metadata><h:meta name=\"viewport\" content=\"width=device-width\"/>"
                      "</metadata>\n");
    FSVG_TRY(put_style(drawing, document->height));
    put_background(drawing);
    fsvg_put_heading(drawing, &document->notes, out);
    fsvg_put(out, "<g class=\"fgy\">");
    return FSVG_OK;
}

void fsvg_close_document(const fsvg_drawing *drawing, const fsvg_svg_file *document)
{
    /* After the frames, over which it floats. */
    if (!drawing->graph->is_bare) {
        fsvg_put(drawing->out, "</g>");
        fsvg_put_html_heading(drawing, &document->notes, background_of(drawing->picture).top);
    }
    if (drawing->has_script) {
        fsvg_put(drawing->out, "<script><![CDATA[\n");
        fsvg_put_script(drawing);
        fsvg_put(drawing->out, "]]></script>\n");
    }
    fsvg_put(drawing->out, "</svg>\n");
}
