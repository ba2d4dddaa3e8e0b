#include "render/svg/markup.h"

#include "render/svg/attributes.h"

void fsvg_put_digits(fsvg_output *out, uint64_t number)
{
    if (number >= 10000 || out->pending.cap - out->pending.len < 4) {
        fsvg_put_int(out, (int64_t)number);
        return;
    }
    size_t len = 1U + (number >= 10) + (number >= 100) + (number >= 1000);
    char *digits = out->pending.items + out->pending.len;
    out->pending.len += len;
    for (unsigned rest = (unsigned)number; len > 0; rest /= 10)
        digits[--len] = (char)('0' + rest % 10);
}

void fsvg_put_short_number(fsvg_output *out, double number, int decimals)
{
    if (number >= 0 && number < 1e9 && number == (uint32_t)number)
        fsvg_put_digits(out, (uint32_t)number);
    else
        fsvg_put_number(out, number, decimals);
}

void fsvg_put_text_attribute(fsvg_output *out, const char *name, fsvg_str value)
{
    fsvg_put_attribute_start(out, name);
    fsvg_put_xml(out, value);
    fsvg_put_char(out, '"');
}

void fsvg_put_id(const fsvg_drawing *drawing, fsvg_output *out, const char *kind, uint32_t number)
{
    char digits[8];
    size_t start = sizeof digits;
    do {
        digits[--start] = "0123456789abcdefghijklmnopqrstuvwxyz"[number % 36];
        number /= 36;
    } while (number > 0);
    fsvg_put_str(out, drawing->id);
    fsvg_put(out, kind);
    fsvg_put_str(out, (fsvg_str){digits + start, sizeof digits - start});
}

void fsvg_put_target(const fsvg_drawing *drawing, uint32_t number, double top)
{
    fsvg_put(drawing->out, "<path id=\"");
    fsvg_put_id(drawing, drawing->out, "", number);
    fsvg_put(drawing->out, "\" d=\"M0 ");
    fsvg_put_short_number(drawing->out, top, 0);
    fsvg_put(drawing->out, "\"/>");
}

void fsvg_open_link(const fsvg_drawing *drawing, uint32_t number)
{
    fsvg_put(drawing->out, "<a href=\"#");
    fsvg_put_id(drawing, drawing->out, "", number);
    fsvg_put(drawing->out, "\">");
}

void fsvg_put_stroke(const fsvg_drawing *drawing)
{
    if (!drawing->picture->stroke_color.is_set)
        return;
    fsvg_put_paint(drawing->out, "stroke", drawing->picture->stroke_color.value);
    fsvg_put(drawing->out, " vector-effect=\"non-scaling-stroke\"");
}

void fsvg_put_label_paint(fsvg_output *out, fsvg_color fill)
{
    if (fsvg_color_is_dark(fill))
        fsvg_put(out, " fill=\"#fff\"");
}

void fsvg_put_label(fsvg_output *out, fsvg_label_text label)
{
    if (label.lacks_start)
        fsvg_put(out, "&#8230;");
    fsvg_put_xml(out, label.text);
    if (label.lacks_end)
        fsvg_put(out, "&#8230;");
}

void fsvg_put_wordings(fsvg_output *out, const fsvg_wordings *wordings, bool needs_escaping,
                       bool is_white)
{
    for (size_t i = 0; i < wordings->len; i++) {
        fsvg_put(out, i + 1 < wordings->len ? "<h:o" : "<h:l");
        fsvg_put(out, i == 0 && is_white ? " class=\"fgk\">" : ">");
    }
    for (size_t i = 0; i < wordings->len; i++) {
        if (i > 0)
            fsvg_put(out, "<h:l>");
        if (needs_escaping)
            fsvg_put_xml(out, wordings->items[i]);
        else
            fsvg_put_str(out, wordings->items[i]);
        fsvg_put(out, i > 0 ? "</h:l></h:o>" : "</h:l>");
    }
}

void fsvg_put_weights(fsvg_output *out, const fsvg_tree *tree, uint32_t node)
{
    fsvg_put_digits(out, tree->total[node]);
    if (tree->before_total) {
        fsvg_put_char(out, ' ');
        fsvg_put_digits(out, tree->before_total[node]);
    }
}

/* An id goes only to the first of the frames that share a name. */
static void put_attributes(fsvg_output *out, const fsvg_attribute_list *list, bool with_id)
{
    for (size_t i = 0; i < list->len; i++)
        if (with_id || !fsvg_str_is(list->items[i].name, "id"))
            fsvg_put_text_attribute(out, list->items[i].name.ptr, list->items[i].value);
}

static bool has_own_link(const fsvg_look *look)
{
    return look->attributes && look->attributes->href.len > 0;
}

void fsvg_open_frame(const fsvg_drawing *drawing, fsvg_look *look, uint32_t target)
{
    fsvg_output *out = drawing->out;
    if (has_own_link(look)) {
        fsvg_put(out, "<a");
        fsvg_put_text_attribute(out, "href", look->attributes->href);
        put_attributes(out, &look->attributes->link, !look->has_used_id);
        if (target != FSVG_NONE) {
            fsvg_put(out, " data-fg-zoom=\"#");
            fsvg_put_id(drawing, out, "", target);
            fsvg_put_char(out, '"');
        }
        fsvg_put_char(out, '>');
    } else if (target != FSVG_NONE) {
        fsvg_open_link(drawing, target);
    }
    if (look->attributes) {
        fsvg_put(out, "<g");
        put_attributes(out, &look->attributes->group, !look->has_used_id);
        fsvg_put_char(out, '>');
        look->has_used_id = true;
    }
}

void fsvg_close_frame(const fsvg_drawing *drawing, const fsvg_look *look, uint32_t target)
{
    if (look->attributes)
        fsvg_put(drawing->out, "</g>");
    if (has_own_link(look) || target != FSVG_NONE)
        fsvg_put(drawing->out, "</a>");
}
