#include "render/color/palette.h"

#include <math.h>

#include "base/hash.h"
#include "base/utf8.h"

/* Three numbers from 0 to 1, which pick a colour within a palette. */
typedef struct shade {
    double first, second, third;
} shade;

fsvg_palette fsvg_picture_palette(const fsvg_picture *picture)
{
    if (picture->palette != FSVG_PALETTE_DEFAULT)
        return picture->palette;
    bool is_classic = picture->color_by_ends || picture->color_by_name || picture->random_seed ||
                      picture->keeps_palette;
    return is_classic ? FSVG_PALETTE_HOT : FSVG_PALETTE_WARM;
}

/* What drand48 first returns when seeded with the sum of the name's code points. */
static shade shade_by_sum(fsvg_str name)
{
    uint32_t sum = 0;
    while (name.len > 0)
        sum += fsvg_utf8_next(&name);
    uint64_t state = ((uint64_t)sum << 16 | 0x330e) * 0x5deece66d + 0xb;
    double value = ldexp((double)(state & 0xffffffffffff), -48);
    return (shade){value, value, value};
}

/* Weighs the three characters at one end of a name, not counting a module before a backquote. */
static double weigh_end(fsvg_str name, bool from_back)
{
    size_t quote = from_back ? fsvg_str_find_last(name, "`") : fsvg_str_find(name, "`");
    if (quote != FSVG_NOT_FOUND && quote != (from_back ? name.len - 1 : 0))
        name = from_back ? fsvg_str_head(name, quote) : fsvg_str_skip(name, quote + 1);
    double sum = 0;
    double weights = 1;
    double weight = 1;
    for (unsigned i = 0; i < 3 && i < name.len; i++) {
        unsigned code = (unsigned char)name.ptr[from_back ? name.len - 1 - i : i];
        sum += (double)(code % (10 + i)) / (9 + i) * weight;
        weights += weight;
        weight *= 0.7;
    }
    return 1 - sum / weights;
}

static shade shade_by_hash(fsvg_str name, uint64_t seed)
{
    uint64_t hash = XXH3_64bits_withSeed(name.ptr, name.len, seed);
    return (shade){(double)(hash & 0xffff) / 0x10000, (double)(hash >> 16 & 0xffff) / 0x10000,
                   (double)(hash >> 32 & 0xffff) / 0x10000};
}

static shade shade_of(const fsvg_picture *picture, fsvg_str name)
{
    if (picture->color_by_ends)
        return (shade){weigh_end(name, false), weigh_end(name, true), weigh_end(name, true)};
    if (picture->color_by_name || picture->random_seed)
        return shade_by_hash(name, picture->random_seed);
    return shade_by_sum(name);
}

static fsvg_palette java_hue(fsvg_str name, char mark)
{
    static const char *const roots[] = {"java/", "javax/", "jdk/", "net/",
                                        "org/",  "com/",   "io/",  "sun/"};
    if (mark == 'j' || mark == 'i')
        return mark == 'j' ? FSVG_PALETTE_GREEN : FSVG_PALETTE_AQUA;
    fsvg_str_drop_prefix(&name, "L");
    for (size_t i = 0; i < FSVG_COUNT(roots); i++)
        if (fsvg_str_starts(name, roots[i]))
            return FSVG_PALETTE_GREEN;
    if (fsvg_str_has(name, "::"))
        return fsvg_str_has(name, ":::") ? FSVG_PALETTE_GREEN : FSVG_PALETTE_YELLOW;
    return mark == 'k' ? FSVG_PALETTE_ORANGE : FSVG_PALETTE_RED;
}

static fsvg_palette js_hue(fsvg_str name, char mark)
{
    fsvg_split path = fsvg_str_split(name, '/');
    if (mark == 'j')
        return path.found ? FSVG_PALETTE_GREEN : FSVG_PALETTE_AQUA;
    if (fsvg_str_has(name, "::"))
        return FSVG_PALETTE_YELLOW;
    if ((path.found && fsvg_str_has(path.after, ".js")) || fsvg_str_is(name, " "))
        return FSVG_PALETTE_GREEN;
    if (fsvg_str_has(name, ":"))
        return FSVG_PALETTE_AQUA;
    return mark == 'k' ? FSVG_PALETTE_ORANGE : FSVG_PALETTE_RED;
}

static fsvg_palette perl_hue(fsvg_str name, char mark)
{
    if (fsvg_str_has(name, "::"))
        return FSVG_PALETTE_YELLOW;
    if (fsvg_str_has(name, "Perl") || fsvg_str_has(name, ".pl"))
        return FSVG_PALETTE_GREEN;
    return mark == 'k' ? FSVG_PALETTE_ORANGE : FSVG_PALETTE_RED;
}

static fsvg_palette python_hue(fsvg_str name)
{
    if (fsvg_str_has(name, "site-packages"))
        return FSVG_PALETTE_AQUA;
    bool is_standard = fsvg_str_has(name, "/python") || fsvg_str_has(name, "\\Python") ||
                       fsvg_str_has(name, "<built-in") || fsvg_str_has(name, "<method") ||
                       fsvg_str_has(name, "<frozen");
    return is_standard ? FSVG_PALETTE_YELLOW : FSVG_PALETTE_RED;
}

static fsvg_palette rust_hue(fsvg_str name)
{
    name = fsvg_str_split_last(name, '`').after;
    bool is_future = fsvg_str_starts(name, "<core::future::from_generator::");
    fsvg_str_drop_prefix(&name, "<");
    if (!is_future && (fsvg_str_starts(name, "core::") || fsvg_str_starts(name, "std::") ||
                       fsvg_str_starts(name, "alloc::")))
        return FSVG_PALETTE_ORANGE;
    return fsvg_str_has(name, "::") ? FSVG_PALETTE_AQUA : FSVG_PALETTE_YELLOW;
}

/* A language's palette picks one of the plain ones for each name. */
static fsvg_palette hue_of(fsvg_palette palette, fsvg_str name)
{
    char mark = fsvg_name_mark(name);
    switch (palette) {
    case FSVG_PALETTE_JAVA:
        return java_hue(name, mark);
    case FSVG_PALETTE_JS:
        return js_hue(name, mark);
    case FSVG_PALETTE_PERL:
        return perl_hue(name, mark);
    case FSVG_PALETTE_PYTHON:
        return python_hue(name);
    case FSVG_PALETTE_RUST:
        return rust_hue(name);
    case FSVG_PALETTE_WAKEUP:
        return FSVG_PALETTE_AQUA;
    case FSVG_PALETTE_CHAIN:
        return mark == 'w' ? FSVG_PALETTE_AQUA : FSVG_PALETTE_BLUE;
    default:
        return palette;
    }
}

static fsvg_color classic_color(fsvg_palette hue, shade v)
{
    static const struct {
        uint8_t least[3], range[3];
    } hues[] = {
        [FSVG_PALETTE_HOT] = {{205, 0, 0}, {50, 230, 55}},
        [FSVG_PALETTE_MEM] = {{0, 190, 0}, {0, 50, 210}},
        [FSVG_PALETTE_IO] = {{80, 80, 190}, {60, 60, 55}},
        [FSVG_PALETTE_RED] = {{200, 50, 50}, {55, 80, 80}},
        [FSVG_PALETTE_GREEN] = {{50, 200, 50}, {60, 55, 60}},
        [FSVG_PALETTE_BLUE] = {{80, 80, 205}, {60, 60, 50}},
        [FSVG_PALETTE_AQUA] = {{50, 165, 165}, {60, 55, 55}},
        [FSVG_PALETTE_YELLOW] = {{175, 175, 50}, {55, 55, 20}},
        [FSVG_PALETTE_PURPLE] = {{190, 80, 190}, {65, 60, 65}},
        [FSVG_PALETTE_ORANGE] = {{190, 90, 0}, {65, 65, 0}},
    };
    double parts[3] = {
        hue == FSVG_PALETTE_HOT ? v.third : v.first,
        hue == FSVG_PALETTE_MEM ? v.second : v.first,
        hue == FSVG_PALETTE_HOT || hue == FSVG_PALETTE_IO ? v.second : v.first,
    };
    fsvg_color color = 0;
    for (size_t i = 0; i < 3; i++)
        color = color << 8 | (hues[hue].least[i] + (fsvg_color)(hues[hue].range[i] * parts[i]));
    return color;
}

/* What relatives share: the name up to its last separator, or else its first word. */
static fsvg_str family_of(fsvg_str name)
{
    size_t end = 0;
    size_t word_end = 0;
    for (size_t i = 1; i < name.len && name.ptr[i] != '<' && name.ptr[i] != ' '; i++) {
        if (name.ptr[i] == '.' || name.ptr[i] == ':')
            end = i;
        else if (name.ptr[i] == '_' && name.ptr[i - 1] != '_' && word_end == 0)
            word_end = i;
    }
    end = end ? end : word_end;
    return end ? fsvg_str_head(name, end) : name;
}

/* From coral to gold by family, so that related frames form bands, and lighter or darker by name.
 */
static fsvg_color warm_color(const fsvg_picture *picture, fsvg_str name)
{
    static const fsvg_color stops[] = {0xf2705a, 0xf7924a, 0xfab142, 0xf7cf58};
    if (name.len == 0)
        return FSVG_NEUTRAL;
    shade own = shade_by_hash(name, picture->random_seed);
    shade family = shade_by_hash(family_of(name), picture->random_seed);
    size_t last_stop = FSVG_COUNT(stops) - 1;
    double place = (0.85 * family.first + 0.15 * own.second) * (double)last_stop;
    size_t stop = (size_t)place;
    fsvg_color hue = fsvg_mix_colors(stops[stop], stops[stop + 1], place - (double)stop);
    return fsvg_mix_colors(hue, 0xfff3dc, 0.04 + 0.26 * own.third);
}

fsvg_color fsvg_name_color(const fsvg_picture *picture, fsvg_str name)
{
    if (fsvg_str_is(name, "-"))
        return fsvg_rgb(200, 200, 200);
    if (fsvg_str_is(name, "--"))
        return fsvg_rgb(160, 160, 160);
    fsvg_palette palette = fsvg_picture_palette(picture);
    if (palette < FSVG_PALETTE_HOT)
        return warm_color(picture, name);
    return classic_color(hue_of(palette, name), shade_of(picture, name));
}

fsvg_color fsvg_width_color(double share)
{
    return fsvg_mix_colors(0xf9dc7c, 0xea5440, sqrt(share));
}

fsvg_color fsvg_own_change_color(int64_t change, int64_t largest)
{
    if (change == 0)
        return fsvg_unchanged_color();
    unsigned pale = (unsigned)(210 * ((double)largest - fabs((double)change)) / (double)largest);
    return change > 0 ? fsvg_rgb(255, pale, pale) : fsvg_rgb(pale, pale, 255);
}

static const fsvg_background yellow = {true, 0xeeeeee, 0xeeeeb0}, blue = {true, 0xeeeeee, 0xe0e0ff},
                             green = {true, 0xeef2ee, 0xe0ffe0}, grey = {true, 0xf8f8f8, 0xe8e8e8};

bool fsvg_parse_background(fsvg_str text, fsvg_background *background)
{
    static const struct {
        const char *name;
        const fsvg_background *background;
    } names[] = {{"yellow", &yellow}, {"blue", &blue}, {"green", &green}, {"grey", &grey}};
    for (size_t i = 0; i < FSVG_COUNT(names); i++) {
        if (fsvg_str_is(text, names[i].name)) {
            *background = *names[i].background;
            return true;
        }
    }
    background->is_set = fsvg_parse_color(text, &background->top);
    background->bottom = background->top;
    return background->is_set;
}

fsvg_background fsvg_palette_background(fsvg_palette palette)
{
    if (palette < FSVG_PALETTE_HOT)
        return (fsvg_background){0};
    if (palette == FSVG_PALETTE_MEM)
        return green;
    if (palette >= FSVG_PALETTE_IO && palette <= FSVG_PALETTE_CHAIN)
        return blue;
    return palette >= FSVG_PALETTE_RED ? grey : yellow;
}
