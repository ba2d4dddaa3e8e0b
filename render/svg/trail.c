#include "render/svg/trail.h"

#include <math.h>

#include "render/svg/markup.h"
#include "render/svg/words.h"

enum {
    MAX_TRAIL = 6,
    LONGEST_NAME = 50, /* in the font's size */
};

static void put_name(const fsvg_drawing *drawing, uint32_t index, double width)
{
    const fsvg_look *look = fsvg_look_of(drawing, &drawing->plots[0], index);
    fsvg_label_text label = fsvg_cut_text(drawing->font, look->forms.telling, width);
    fsvg_put_label(drawing->out, label.text.len ? label : (fsvg_label_text){.lacks_end = true});
}

/* Links to the root and to the nearest ancestors that have screens. */
static void put_links(const fsvg_drawing *drawing, const fsvg_screens *screens,
                      const fsvg_screen *screen)
{
    const fsvg_visible_node *nodes = drawing->plots[0].visible.items;
    uint32_t trail[MAX_TRAIL];
    size_t len = 0;
    bool is_cut = false;
    uint32_t nearest = fsvg_opens_others(screen) ? screen->top : nodes[screen->top].parent;
    for (uint32_t i = nearest; i > 0 && !is_cut; i = nodes[i].parent) {
        is_cut = screens->has_screen[i] && len == MAX_TRAIL - 1;
        if (screens->has_screen[i] && !is_cut)
            trail[len++] = i;
    }
    trail[len++] = 0;
    while (len > 0) {
        fsvg_open_link(drawing, trail[--len]);
        put_name(drawing, trail[len], drawing->font.size * LONGEST_NAME / 2);
        fsvg_put(drawing->out, is_cut && trail[len] == 0 ? "</a>› … ›" : "</a>›");
    }
}

/* For viewers that only draw, and so only see the first screen. */
static void draw_root(const fsvg_drawing *drawing, fsvg_str amount)
{
    fsvg_output *out = drawing->out;
    fsvg_put(out, "<text fill=\"currentColor\"");
    fsvg_put_pixels(out, "x", drawing->margin);
    fsvg_put_pixels(out, "y", drawing->plots[0].top + round(drawing->font.size * 1.35));
    fsvg_put(out, "><tspan font-weight=\"bold\">");
    put_name(drawing, 0, (drawing->width - fsvg_text_width(drawing->font, amount)) * 0.8);
    fsvg_put(out, "</tspan> <tspan dx=\"4\" fill-opacity=\".72\">");
    fsvg_put_xml(out, amount);
    fsvg_put(out, "</tspan></text>");
}

fsvg_status fsvg_put_trail(fsvg_drawing *drawing, const fsvg_screens *screens,
                           const fsvg_screen *screen, fsvg_str amount)
{
    fsvg_output *out = drawing->out;
    fsvg_put(out, "<g class=\"fgc\"><title>");
    FSVG_TRY(fsvg_put_tooltip(drawing, &drawing->plots[0], screen->top));
    fsvg_put(out, "</title>");
    if (screen->id == 0)
        draw_root(drawing, amount);
    fsvg_put(out, "<foreignObject display=\"none\" height=\"2em\"");
    fsvg_put_pixels(out, "y", drawing->plots[0].top);
    fsvg_put(out, drawing->margin > 0 ? " x=\".8%\" width=\"98.4%\">" : " width=\"100%\">");
    fsvg_put(out, "<div xmlns=\"" FSVG_XHTML "\">");
    if (screen->id != 0)
        put_links(drawing, screens, screen);
    fsvg_put(out, "<b>");
    if (fsvg_opens_others(screen))
        fsvg_put(out, "others");
    else
        put_name(drawing, screen->top, drawing->font.size * LONGEST_NAME);
    fsvg_put(out, "</b><span>");
    fsvg_put_xml(out, amount);
    fsvg_put(out, "</span></div></foreignObject></g>\n");
    return FSVG_OK;
}
