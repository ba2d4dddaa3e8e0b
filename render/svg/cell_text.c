#include "render/svg/cell_text.h"

#include <math.h>

#include "render/svg/markup.h"

enum {
    INSET = 5 /* pixels between a cell's edge and its text */
};

/* In the font's size, and the same as in templates/svg/treemap.css. */
static const double LINE = 1.25, LEAST_NAME = 1.7, LEAST_CAPTION = 6;

static size_t count_lines(const fsvg_drawing *drawing, const fsvg_cell_text *text)
{
    double size = drawing->font.size;
    return text->height < size * LINE ? 0
                                      : FSVG_MAX((size_t)((text->height / size - 0.3) / LINE), 1);
}

/* "1,234 samples" may lose its word. */
static fsvg_str brief_amount(fsvg_str amount)
{
    return fsvg_str_ends(amount, " samples") ? fsvg_str_split(amount, ' ').before : amount;
}

/* Lesser text is paler, except on mid-tones, which have no contrast to spare. */
static bool can_mute(fsvg_color fill)
{
    return !fsvg_color_is_dark(fsvg_mix_colors(fill, FSVG_BLACK, 0.3));
}

/* The room for an amount that follows `name` on its line. */
static double room_after(fsvg_font font, fsvg_str name, double width)
{
    return width - fsvg_text_width(font, name) - font.size * 0.6;
}

static void open_line(const fsvg_drawing *drawing, const fsvg_cell_text *text, size_t line)
{
    double size = drawing->font.size;
    double first = FSVG_MIN(text->height, fsvg_cell_header_height(drawing)) / 2 + size * 0.33;
    fsvg_put(drawing->out, "<text");
    fsvg_put_pixels(drawing->out, "x", INSET);
    fsvg_put_pixels(drawing->out, "y", round(first + (double)line * size * LINE));
    fsvg_put_label_paint(drawing->out, text->fill);
    fsvg_put(drawing->out, line > 0 && can_mute(text->fill) ? " fill-opacity=\".72\">" : ">");
}

static void draw_line(const fsvg_drawing *drawing, const fsvg_cell_text *text, size_t line,
                      fsvg_label_text label)
{
    if (label.text.len == 0)
        return;
    open_line(drawing, text, line);
    fsvg_put_label(drawing->out, label);
    fsvg_put(drawing->out, "</text>");
}

void fsvg_draw_cell_text(const fsvg_drawing *drawing, const fsvg_cell_text *text)
{
    fsvg_font font = drawing->font;
    size_t lines = count_lines(drawing, text);
    double width = text->width - 2 * INSET;
    fsvg_label_text name = fsvg_fit_name(font, &text->name, width);
    if (name.text.len == 0 || lines == 0)
        return;
    double room = lines > 1 ? width : room_after(font, name.text, width) - font.size;
    fsvg_str amount =
        fsvg_text_width(font, text->amount) <= room ? text->amount : brief_amount(text->amount);
    amount.len = fsvg_text_width(font, amount) <= room ? amount.len : 0;
    open_line(drawing, text, 0);
    fsvg_put_label(drawing->out, name);
    if (lines == 1 && amount.len > 0) {
        fsvg_put(drawing->out, can_mute(text->fill) ? " <tspan dx=\"4\" fill-opacity=\".72\">"
                                                    : " <tspan dx=\"4\">");
        fsvg_put_xml(drawing->out, amount);
        fsvg_put(drawing->out, "</tspan>");
    }
    fsvg_put(drawing->out, "</text>");
    if (lines > 1)
        draw_line(drawing, text, 1, (fsvg_label_text){.text = amount});
    fsvg_str rest = width >= font.size * LEAST_CAPTION ? text->caption : FSVG_STR(""), caption;
    for (size_t line = 2; line < lines && fsvg_str_next_line(&rest, &caption); line++)
        draw_line(drawing, text, line, fsvg_cut_text(font, caption, width));
}

static void put_tagged(fsvg_output *out, const char *start, fsvg_str text, const char *end)
{
    fsvg_put(out, start);
    fsvg_put_xml(out, text);
    fsvg_put(out, end);
}

/* Each wording from the one that fits the picture's own width on may be followed by the amount. */
static void put_one_line(const fsvg_drawing *drawing, const fsvg_cell_text *text,
                         const fsvg_wordings *names, double width)
{
    fsvg_font font = drawing->font;
    size_t first = names->len - 1, end;
    while (first > 0 && fsvg_text_width(font, names->items[first]) > width)
        first--;
    fsvg_str amount = text->amount;
    if (fsvg_text_width(font, amount) > room_after(font, names->items[first], width))
        amount = brief_amount(amount);
    for (end = first; end < names->len && amount.len > 0; end++) {
        if (fsvg_text_width(font, amount) >
            room_after(font, names->items[end], width * FSVG_WIDEST_WINDOW))
            break;
        fsvg_put(drawing->out, "<h:o>");
    }
    fsvg_put_wordings(drawing->out, names, true, false);
    for (size_t i = first; i < end; i++) {
        put_tagged(drawing->out, "<h:l>", names->items[i], " ");
        put_tagged(drawing->out, "<h:n>", amount, "</h:n></h:l></h:o>");
    }
}

static void put_amount_line(const fsvg_drawing *drawing, fsvg_str amount, double width)
{
    fsvg_str brief = brief_amount(amount);
    double needed = fsvg_text_width(drawing->font, amount);
    bool has_brief = brief.len < amount.len && needed > width * FSVG_NARROWEST_WINDOW;
    bool has_whole = !has_brief || needed <= width * FSVG_WIDEST_WINDOW;
    if (has_brief)
        put_tagged(drawing->out, has_whole ? "<h:o><h:m>" : "<h:m>", brief, "</h:m>");
    if (has_whole)
        put_tagged(drawing->out, "<h:m>", amount, has_brief ? "</h:m></h:o>" : "</h:m>");
}

void fsvg_put_cell_html(const fsvg_drawing *drawing, const fsvg_cell_text *text)
{
    fsvg_output *out = drawing->out;
    size_t lines = count_lines(drawing, text);
    double width = text->width - 2 * INSET;
    if (lines == 0 || text->width * FSVG_WIDEST_WINDOW < 2 * drawing->font.size * LEAST_NAME)
        return;
    fsvg_wordings names = fsvg_choose_wordings(drawing->font, &text->name, text->width, false);
    fsvg_put(out, FSVG_LABELS_START);
    if (!can_mute(text->fill))
        fsvg_put(out, fsvg_color_is_dark(text->fill) ? " class=\"fgd fgk\"" : " class=\"fgd\"");
    fsvg_put_char(out, '>');
    if (lines == 1) {
        put_one_line(drawing, text, &names, width);
    } else {
        fsvg_put_wordings(out, &names, true, false);
        put_amount_line(drawing, text->amount, width);
    }
    fsvg_str rest = text->caption, caption;
    for (size_t line = 2; line < lines && fsvg_str_next_line(&rest, &caption); line++)
        put_tagged(out, "<h:c>", caption, "</h:c>");
    fsvg_put(out, "</foreignObject>");
}
