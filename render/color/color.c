#include "render/color/color.h"

#include <math.h>

static unsigned channel(fsvg_color color, int index)
{
    return color >> (16 - 8 * index) & 0xff;
}

static bool parse_hex_color(fsvg_str digits, fsvg_color *color)
{
    uint64_t value;
    if ((digits.len != 3 && digits.len != 6) || fsvg_to_lower(digits.ptr[1]) == 'x' ||
        !fsvg_parse_hex(digits, &value))
        return false;
    *color = (fsvg_color)value;
    if (digits.len == 3)
        *color = fsvg_rgb(*color >> 8, *color >> 4 & 15, *color & 15) * 17;
    return true;
}

bool fsvg_parse_color(fsvg_str text, fsvg_color *color)
{
    text = fsvg_str_trim(text);
    if (fsvg_str_drop_prefix(&text, "#"))
        return parse_hex_color(text, color);
    if (!fsvg_str_drop_prefix(&text, "rgb(") || !fsvg_str_drop_suffix(&text, ")"))
        return false;
    size_t count = 0;
    *color = 0;
    for (fsvg_str field; fsvg_str_next_field(&text, ',', &field); count++) {
        uint64_t value;
        if (!fsvg_parse_uint(fsvg_str_trim(field), &value) || value > 255)
            return false;
        *color = *color << 8 | (fsvg_color)value;
    }
    return count == 3;
}

void fsvg_put_color(fsvg_output *out, fsvg_color color)
{
    char text[7] = {'#'};
    for (int i = 0; i < 6; i++)
        text[i + 1] = "0123456789abcdef"[color >> (20 - 4 * i) & 15];
    fsvg_put_str(out, (fsvg_str){text, sizeof text});
}

fsvg_color fsvg_mix_colors(fsvg_color from, fsvg_color to, double share)
{
    fsvg_color mixed = 0;
    for (int i = 0; i < 3; i++)
        mixed = mixed << 8 |
                (fsvg_color)lround(channel(from, i) * (1 - share) + channel(to, i) * share);
    return mixed;
}

/* sRGB's transfer curve, to within 0.002. A polynomial rounds the same way in every C library. */
static double linear_light(unsigned value)
{
    double x = value * (1 / 255.0);
    return x * (x * (x * 0.305306 + 0.682171) + 0.012523);
}

bool fsvg_color_is_dark(fsvg_color color)
{
    /* Where WCAG's contrast with black equals that with white. */
    const double midpoint = 0.1791;
    return channel(color, 1) < 138 && /* that much green is light whatever the rest */
           0.2126 * linear_light(channel(color, 0)) + 0.7152 * linear_light(channel(color, 1)) +
                   0.0722 * linear_light(channel(color, 2)) <
               midpoint;
}

fsvg_color fsvg_category_color(size_t index)
{
    /* After Paul Tol's "light" scheme, which was made for labelled cells. */
    static const fsvg_color colors[FSVG_CATEGORY_COUNT] = {
        0x77aadd, 0xee8866, 0xeedd88, 0x44bb99, 0xff99aa, 0x99ddff, 0xbbcc33, 0xaa9900,
    };
    return colors[index % FSVG_CATEGORY_COUNT];
}

const double fsvg_heat_shades[FSVG_HEAT_SHADES] = {0.16, 0.28, 0.4, 0.52, 0.64, 0.76, 0.88, 1};

#define STEP(color, label)                                                                         \
    {                                                                                              \
        color,                                                                                     \
        {                                                                                          \
            label, sizeof(label) - 1                                                               \
        }                                                                                          \
    }

/* Blue against red, each darkening away from the middle, survives every common colour blindness. */
static const fsvg_legend_entry change_steps[FSVG_CHANGE_STEPS] = {
    STEP(0x2563a8, "removed"), STEP(0x5b9fd3, "−50%"), STEP(0x93c2e4, "−20%"),
    STEP(0xc6def0, "−5%"),     STEP(0xe0deda, "same"), STEP(0xfbd3bc, "+5%"),
    STEP(0xf6a680, "+20%"),    STEP(0xe8704f, "+50%"), STEP(0xb3262e, "new"),
};

const int fsvg_change_percents[FSVG_CHANGE_SHADES] = {5, 20, 50};

int fsvg_change_step(int64_t before, int64_t after)
{
    int steps = 0;
    if (before != after && (before == 0 || after == 0)) {
        steps = FSVG_CHANGE_SHADES + 1;
    } else if (before != after) {
        double percent = fabs((double)(after - before)) * 100 / (double)before;
        while (steps < FSVG_CHANGE_SHADES && percent >= fsvg_change_percents[steps])
            steps++;
    }
    return after > before ? steps : -steps;
}

fsvg_color fsvg_unchanged_color(void)
{
    return change_steps[FSVG_CHANGE_STEPS / 2].color;
}

fsvg_legend fsvg_change_legend(bool negate, fsvg_legend_entry steps[FSVG_CHANGE_STEPS])
{
    for (size_t i = 0; i < FSVG_CHANGE_STEPS; i++)
        steps[i] = (fsvg_legend_entry){change_steps[negate ? FSVG_CHANGE_STEPS - 1 - i : i].color,
                                       change_steps[i].label};
    return (fsvg_legend){FSVG_CHANGE_TITLE, steps, FSVG_CHANGE_STEPS};
}
