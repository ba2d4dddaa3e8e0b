/* How a picture looks: our own options, and those of flamegraph.pl and inferno-flamegraph. */
#include "job/options/option.h"

#include <time.h>
#include <unistd.h>

#include "render/color/palette.h"
#include "render/svg/attributes.h"

/* Each in the order of its enum. */
static const char *const layouts[] = {"", "flame", "icicle", "treemap", "heatmap", NULL};
static const char *const orders[] = {"name", "weight", "time", NULL};
static const char *const themes[] = {"auto", "light", "dark", NULL};
static const char *const palettes[] = {"",       "warm",   "package", "origin", "hot",  "mem",
                                       "io",     "wakeup", "chain",   "java",   "js",   "perl",
                                       "python", "rust",   "red",     "green",  "blue", "aqua",
                                       "yellow", "purple", "orange",  NULL};
static const char *const backgrounds[] = {"yellow", "blue", "green", "grey", "#rrggbb", NULL};

static fsvg_status expected(fsvg_job *job, const char *what, const char *value)
{
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "expected %s, found \"%s\"", what, value);
}

static fsvg_status invert(fsvg_job *job, void *field, const char *value)
{
    (void)job, (void)value;
    *(fsvg_layout *)field = FSVG_LAYOUT_ICICLE;
    return FSVG_OK;
}

static fsvg_status order_by_time(fsvg_job *job, void *field, const char *value)
{
    (void)job, (void)value;
    *(fsvg_order *)field = FSVG_ORDER_TIME;
    return FSVG_OK;
}

static fsvg_status seed_from_clock(fsvg_job *job, void *field, const char *value)
{
    (void)job, (void)value;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *(uint64_t *)field =
        (uint64_t)now.tv_sec << 32 ^ (uint64_t)now.tv_nsec << 1 ^ (uint64_t)getpid() << 40;
    return FSVG_OK;
}

/* Scripts escape headings beforehand, since flamegraph.pl does not. */
static fsvg_status store_heading(fsvg_job *job, void *field, const char *value)
{
    fsvg_str text;
    FSVG_TRY(fsvg_decode_entities(&job->arena, fsvg_str_of(value), &text));
    *(const char **)field = text.ptr;
    return FSVG_OK;
}

static fsvg_status store_pixels(fsvg_job *job, void *field, const char *value)
{
    uint64_t pixels;
    if (!fsvg_parse_uint(fsvg_str_of(value), &pixels) || pixels == 0 || pixels > 1000000)
        return expected(job, "a whole number of pixels from 1 to 1000000", value);
    *(size_t *)field = (size_t)pixels;
    return FSVG_OK;
}

static fsvg_status store_font_measure(fsvg_job *job, void *field, const char *value)
{
    double *number = field;
    if (!fsvg_parse_double(fsvg_str_of(value), number) || *number <= 0 || *number > 1000)
        return expected(job, "a number above 0, up to 1000", value);
    return FSVG_OK;
}

static fsvg_status store_min_width(fsvg_job *job, void *field, const char *value)
{
    fsvg_min_width *width = field;
    fsvg_str text = fsvg_str_of(value);
    width->is_set = true;
    width->is_percent = fsvg_str_drop_suffix(&text, "%");
    if (!fsvg_parse_double(text, &width->value) || width->value < 0)
        return expected(job, "pixels or a percentage, such as 0.5 or 1%", value);
    return FSVG_OK;
}

static fsvg_status store_total(fsvg_job *job, void *field, const char *value)
{
    fsvg_decimal *total = field;
    if (!fsvg_parse_decimal(fsvg_str_of(value), total) || total->digits < 0)
        return expected(job, "a count", value);
    return FSVG_OK;
}

static fsvg_status store_byte_count(fsvg_job *job, void *field, const char *value)
{
    static const struct {
        const char *suffix;
        double bytes;
    } units[] = {{"", 1},    {"k", 1e3},  {"kb", 1e3},    {"kib", 0x1p10},
                 {"m", 1e6}, {"mb", 1e6}, {"mib", 0x1p20}};
    size_t digits = strspn(value, "0123456789.");
    fsvg_str suffix = fsvg_str_trim(fsvg_str_of(value + digits));
    double count;
    for (size_t i = 0; i < FSVG_COUNT(units); i++) {
        if (fsvg_str_is_any_case(suffix, units[i].suffix) &&
            fsvg_parse_double((fsvg_str){value, digits}, &count) && count * units[i].bytes >= 1) {
            *(size_t *)field = (size_t)FSVG_MIN(count * units[i].bytes, (double)(SIZE_MAX / 2));
            return FSVG_OK;
        }
    }
    return expected(job, "a size, such as 500000, 500kB or 2MiB", value);
}

static fsvg_status store_background(fsvg_job *job, void *field, const char *value)
{
    if (!fsvg_parse_background(fsvg_str_of(value), field))
        return expected(job, "yellow, blue, green, grey or #rrggbb", value);
    return FSVG_OK;
}

static fsvg_status store_color(fsvg_job *job, void *field, const char *value)
{
    fsvg_optional_color *color = field;
    color->is_set = strcmp(value, "none") != 0;
    if (color->is_set && !fsvg_parse_color(fsvg_str_of(value), &color->value))
        return expected(job, "a colour, such as #e600e6", value);
    return FSVG_OK;
}

static fsvg_status store_encoding(fsvg_job *job, void *field, const char *value)
{
    const char *allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    if (value[strspn(value, allowed)] != '\0' || (value[0] && fsvg_to_lower(value[0]) < 'a'))
        return expected(job, "the name of an encoding, such as UTF-8", value);
    *(const char **)field = value[0] ? value : NULL;
    return FSVG_OK;
}

#define PICTURE(field) FSVG_SETTING(picture.field)
#define CUSTOM(function) .kind = FSVG_OPTION_CUSTOM, .apply = (function)

static const fsvg_option options[] = {
    {.name = "layout",
     .value = "LAYOUT",
     .help = "how to draw it; heatmap shows activity over time",
     .acts_on = FSVG_OUTPUT_GRAPHS,
     .kind = FSVG_OPTION_CHOICE,
     .choices = layouts,
     PICTURE(layout)},
    {.name = "order",
     .value = "ORDER",
     .help = "the order of siblings; weight puts the heaviest at the left",
     .acts_on = FSVG_OUTPUT_ROWS,
     .kind = FSVG_OPTION_CHOICE,
     .choices = orders,
     PICTURE(order)},
    {.name = "inverted",
     .letter = 'i',
     .help = "the same as --layout icicle",
     .acts_on = FSVG_OUTPUT_GRAPHS,
     CUSTOM(invert),
     PICTURE(layout),
     .abbreviates = true},
    {.name = "flamechart",
     .help = "the same as --order time",
     .acts_on = FSVG_OUTPUT_ROWS,
     CUSTOM(order_by_time),
     PICTURE(order),
     .abbreviates = true},
    {.name = "title",
     .value = "TEXT",
     .help = "the heading",
     .acts_on = FSVG_OUTPUT_TITLE,
     CUSTOM(store_heading),
     PICTURE(title),
     .abbreviates = true},
    {.name = "subtitle",
     .value = "TEXT",
     .help = "a line under the heading",
     .acts_on = FSVG_OUTPUT_SUBTITLE,
     CUSTOM(store_heading),
     PICTURE(subtitle),
     .abbreviates = true},
    {.name = "width",
     .value = "PIXELS",
     .help = "a fixed width; otherwise 1200, following the window",
     .acts_on = FSVG_OUTPUT_SVG_GRAPHS,
     CUSTOM(store_pixels),
     PICTURE(width),
     .abbreviates = true},
    {.name = "height",
     .value = "PIXELS",
     .help = "the height of a row (16)",
     .acts_on = FSVG_OUTPUT_ROWS,
     CUSTOM(store_pixels),
     PICTURE(row_height),
     .abbreviates = true},
    {.name = "image-height",
     .value = "PIXELS",
     .help = "the height of a treemap or a heat map",
     .acts_on = FSVG_OUTPUT_AREA,
     CUSTOM(store_pixels),
     PICTURE(image_height)},
    {.name = "minwidth",
     .value = "N[%]",
     .help = "leave out frames under N pixels (0.1) or N percent",
     .acts_on = FSVG_OUTPUT_GRAPHS | FSVG_OUTPUT_TREE,
     CUSTOM(store_min_width),
     PICTURE(min_width),
     .abbreviates = true},
    {.name = "colors",
     .letter = 'c',
     .value = "PALETTE",
     .help = "how to colour frames",
     .acts_on = FSVG_OUTPUT_GRAPHS | FSVG_OUTPUT_PALETTE | FSVG_OUTPUT_TREE,
     .kind = FSVG_OPTION_CHOICE,
     .choices = palettes,
     PICTURE(palette),
     .abbreviates = true},
    {.name = "theme",
     .value = "THEME",
     .help = "light or dark; auto follows the viewer",
     .acts_on = FSVG_OUTPUT_GRAPHS,
     .kind = FSVG_OPTION_CHOICE,
     .choices = themes,
     PICTURE(theme)},
    {.name = "no-javascript",
     .help = "leave out the script; zoom needs none",
     .acts_on = FSVG_OUTPUT_GRAPHS,
     .kind = FSVG_OPTION_FLAG,
     PICTURE(no_javascript)},
    {.name = "fragment",
     .help = "write an SVG to paste into a web page",
     .acts_on = FSVG_OUTPUT_SVG_FILE,
     .kind = FSVG_OPTION_FLAG,
     PICTURE(is_fragment)},
    {.name = "css",
     .value = "FILE",
     .help = "also write the styles here, for viewers that block inline ones",
     .acts_on = FSVG_OUTPUT_GRAPHS,
     .kind = FSVG_OPTION_PATH,
     PICTURE(css_file)},
    {.name = "max-bytes",
     .value = "N",
     .help = "join the smallest frames until the output fits",
     .acts_on = FSVG_OUTPUT_GRAPHS,
     CUSTOM(store_byte_count),
     PICTURE(max_bytes)},
    {.name = "countname",
     .value = "TEXT",
     .help = "the unit to show, such as ms; for size, that of a list of bare numbers",
     .acts_on = FSVG_OUTPUT_UNIT,
     .kind = FSVG_OPTION_TEXT,
     PICTURE(count_name),
     .abbreviates = true},
    {.name = "factor",
     .value = "N",
     .help = "multiply the counts shown",
     .acts_on = FSVG_OUTPUT_COUNTS,
     .kind = FSVG_OPTION_NUMBER,
     PICTURE(factor),
     .abbreviates = true},
    {.name = "total",
     .value = "N",
     .help = "the count that fills the width",
     .acts_on = FSVG_OUTPUT_SVG_FILE | FSVG_OUTPUT_TREE,
     CUSTOM(store_total),
     PICTURE(total),
     .abbreviates = true},
    {.name = "negate",
     .help = "show a comparison's changes the other way round",
     .acts_on = FSVG_OUTPUT_GRAPHS | FSVG_OUTPUT_TREE,
     .kind = FSVG_OPTION_FLAG,
     PICTURE(negate),
     .abbreviates = true},
    {.name = "nametype",
     .value = "TEXT",
     .help = "what starts the details line (Function:)",
     .acts_on = FSVG_OUTPUT_SVG_FILE | FSVG_OUTPUT_TREE,
     .kind = FSVG_OPTION_TEXT,
     PICTURE(name_type),
     .abbreviates = true},
    {.name = "nameattr",
     .value = "FILE",
     .help = "links, tooltips and attributes for frames, by name",
     .acts_on = FSVG_OUTPUT_SVG_FILE | FSVG_OUTPUT_TREE,
     .kind = FSVG_OPTION_PATH,
     PICTURE(attribute_file),
     .abbreviates = true},
    {.name = "fonttype",
     .value = "FONT",
     .help = "the font family",
     .acts_on = FSVG_OUTPUT_SVG_GRAPHS,
     .kind = FSVG_OPTION_TEXT,
     PICTURE(font),
     .abbreviates = true},
    {.name = "fontsize",
     .value = "PIXELS",
     .help = "the size of text (12)",
     .acts_on = FSVG_OUTPUT_SVG_GRAPHS,
     CUSTOM(store_font_measure),
     PICTURE(font_size),
     .abbreviates = true},
    {.name = "fontwidth",
     .value = "N",
     .help = "the mean width of a character over the font size",
     .acts_on = FSVG_OUTPUT_SVG_GRAPHS,
     CUSTOM(store_font_measure),
     PICTURE(font_width),
     .abbreviates = true},
    {.name = "truncate-text-right",
     .help = "label frames with the start of their whole name",
     .acts_on = FSVG_OUTPUT_SVG_GRAPHS | FSVG_OUTPUT_TREE,
     .kind = FSVG_OPTION_FLAG,
     PICTURE(cuts_right)},
    {.name = "bgcolors",
     .value = "COLOR",
     .help = "the background",
     .acts_on = FSVG_OUTPUT_SVG_FILE,
     CUSTOM(store_background),
     .choices = backgrounds,
     PICTURE(background),
     .abbreviates = true},
    {.name = "hash",
     .help = "colour by the ends of each name",
     .acts_on = FSVG_OUTPUT_GRAPHS | FSVG_OUTPUT_PALETTE | FSVG_OUTPUT_TREE,
     .kind = FSVG_OPTION_FLAG,
     PICTURE(color_by_ends),
     .abbreviates = true},
    {.name = "deterministic",
     .help = "colour by a hash of each whole name",
     .acts_on = FSVG_OUTPUT_GRAPHS | FSVG_OUTPUT_PALETTE | FSVG_OUTPUT_TREE,
     .kind = FSVG_OPTION_FLAG,
     PICTURE(color_by_name)},
    {.name = "random",
     .help = "pick new colours on every run",
     .acts_on = FSVG_OUTPUT_GRAPHS | FSVG_OUTPUT_PALETTE | FSVG_OUTPUT_TREE,
     CUSTOM(seed_from_clock),
     PICTURE(random_seed),
     .abbreviates = true},
    {.name = "colordiffusion",
     .help = "colour wider frames redder",
     .acts_on = FSVG_OUTPUT_SVG_GRAPHS | FSVG_OUTPUT_PALETTE | FSVG_OUTPUT_TREE,
     .kind = FSVG_OPTION_FLAG,
     PICTURE(color_by_width)},
    {.name = "cp",
     .help = "keep each name's colour in ./palette.map",
     .acts_on = FSVG_OUTPUT_SVG_FILE | FSVG_OUTPUT_PALETTE | FSVG_OUTPUT_TREE,
     .kind = FSVG_OPTION_FLAG,
     PICTURE(keeps_palette),
     .abbreviates = true},
    {.name = "search-color",
     .value = "COLOR",
     .help = "the fill of frames that a search finds",
     .acts_on = FSVG_OUTPUT_SVG_FILE | FSVG_OUTPUT_TREE,
     CUSTOM(store_color),
     PICTURE(search_color)},
    {.name = "stroke-color",
     .value = "COLOR",
     .help = "the outline of frames (none)",
     .acts_on = FSVG_OUTPUT_SVG_GRAPHS | FSVG_OUTPUT_TREE,
     CUSTOM(store_color),
     PICTURE(stroke_color)},
    {.name = "uicolor",
     .value = "COLOR",
     .help = "the colour of text outside the frames",
     .acts_on = FSVG_OUTPUT_SVG_FILE,
     CUSTOM(store_color),
     PICTURE(text_color)},
    {.name = "notes",
     .value = "TEXT",
     .help = "a comment to keep inside the file",
     .acts_on = FSVG_OUTPUT_SVG_FILE,
     .kind = FSVG_OPTION_TEXT,
     PICTURE(comment),
     .abbreviates = true},
    {.name = "encoding",
     .value = "NAME",
     .help = "the encoding to declare; the bytes stay UTF-8",
     .acts_on = FSVG_OUTPUT_SVG_FILE,
     CUSTOM(store_encoding),
     PICTURE(encoding),
     .abbreviates = true},
    {.name = "no-sort",
     .help = "ignored: input in any order is as fast",
     .kind = FSVG_OPTION_IGNORED},
    {.name = "pretty-xml", .help = "ignored", .kind = FSVG_OPTION_IGNORED},
};

const fsvg_option_group fsvg_picture_option_group = {
    .title = "Picture", .options = options, .count = FSVG_COUNT(options)};
