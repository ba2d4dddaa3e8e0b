#include "render/svg/label.h"

#include "base/utf8.h"

#define ELLIPSIS 0x2026u

static double glyph_width(fsvg_font font, uint32_t code)
{
    /* Hundredths of the size, rounded up, from the space to the tilde. */
    static const uint8_t widths[] = {
        28, 28, 36, 56, 56, 89, 67, 20, 34, 34, 39, 59, 28, 34,  28, 28, 56, 56, 56,
        56, 56, 56, 56, 56, 56, 56, 28, 28, 59, 59, 59, 56, 102, 67, 67, 73, 73, 67,
        62, 78, 73, 28, 50, 67, 56, 84, 73, 78, 67, 78, 73, 67,  62, 73, 67, 95, 67,
        67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28,  56, 56, 23, 23, 50,
        23, 84, 56, 56, 56, 56, 34, 50, 28, 56, 50, 73, 50, 50,  50, 34, 26, 34, 59,
    };
    bool is_wide = code >= 0x2e80 || (code >= 0x1100 && code < 0x1160) ||
                   (code == ELLIPSIS && font.glyph_width == 0);
    if (is_wide)
        return font.size * (code >= 0x1f000 ? 1.3 : 1);
    if (font.glyph_width > 0)
        return font.size * font.glyph_width;
    return font.size * (code >= ' ' && code <= '~' ? widths[code - ' '] : 65) / 100;
}

double fsvg_text_width(fsvg_font font, fsvg_str text)
{
    double width = 0;
    while (text.len > 0)
        width += glyph_width(font, fsvg_utf8_next(&text));
    return width;
}

/* The longest start of `text` that fits. */
static fsvg_str fitting_start(fsvg_font font, fsvg_str text, double width)
{
    for (fsvg_str rest = text; rest.len > 0;) {
        size_t len = text.len - rest.len;
        width -= glyph_width(font, fsvg_utf8_next(&rest));
        if (width < 0)
            return fsvg_str_head(text, len);
    }
    return text;
}

static bool fits(fsvg_font font, fsvg_str text, double width)
{
    return fitting_start(font, text, width).len == text.len;
}

fsvg_label_text fsvg_cut_text(fsvg_font font, fsvg_str text, double width)
{
    if (fits(font, text, width))
        return (fsvg_label_text){.text = text};
    fsvg_str start = fitting_start(font, text, width - glyph_width(font, ELLIPSIS));
    if (start.len < 3)
        return (fsvg_label_text){0};
    return (fsvg_label_text){.text = start, .lacks_end = true};
}

fsvg_label_text fsvg_fit_name(fsvg_font font, const fsvg_name_forms *forms, double width)
{
    enum {
        MIN_QUALIFIER = 6 /* fewer bytes of it say nothing */
    };
    if (fits(font, forms->whole, width))
        return (fsvg_label_text){.text = forms->whole};
    if (fits(font, forms->telling, width))
        return (fsvg_label_text){.text = forms->telling};
    fsvg_str end = forms->telling;
    double excess = fsvg_text_width(font, end) + glyph_width(font, ELLIPSIS) - width;
    while (excess > 0 && end.len > forms->last.len)
        excess -= glyph_width(font, fsvg_utf8_next(&end));
    if (excess <= 0 && end.len >= forms->last.len + MIN_QUALIFIER)
        return (fsvg_label_text){.text = end, .lacks_start = true};
    return fsvg_cut_text(font, forms->last, width);
}

fsvg_wordings fsvg_choose_wordings(fsvg_font font, const fsvg_name_forms *forms, double width,
                                   bool can_widen)
{
    fsvg_wordings chosen = {{forms->last}, 1};
    const fsvg_str longer[] = {forms->telling, forms->whole};
    for (size_t i = 0; i < FSVG_COUNT(longer); i++) {
        if (longer[i].len <= chosen.items[chosen.len - 1].len)
            continue;
        if (fits(font, longer[i], width * FSVG_NARROWEST_WINDOW - font.size))
            chosen = (fsvg_wordings){{longer[i]}, 1};
        else if ((i == 0 && can_widen) || fits(font, longer[i], width * FSVG_WIDEST_WINDOW))
            chosen.items[chosen.len++] = longer[i];
    }
    return chosen;
}
