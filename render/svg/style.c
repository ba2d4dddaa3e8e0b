#include "render/svg/style.h"

extern const fsvg_str fsvg_template_svg_graph_css, fsvg_template_svg_flame_css,
    fsvg_template_svg_treemap_css, fsvg_template_svg_heading_css, fsvg_template_svg_toolbar_css,
    fsvg_template_svg_frames_js, fsvg_template_svg_search_js, fsvg_template_svg_toolbar_js,
    fsvg_template_svg_place_js, fsvg_template_svg_main_js, fsvg_template_svg_heat_css,
    fsvg_template_svg_heat_js;

/* The next line that is neither blank nor a comment, without its indentation. Comments in the
 * templates have lines to themselves. */
static bool next_code(fsvg_str *rest, fsvg_str *line)
{
    bool is_in_comment = false;
    while (fsvg_str_next_line(rest, line)) {
        *line = fsvg_str_trim(*line);
        is_in_comment |= fsvg_str_starts(*line, "/*");
        if (!is_in_comment && line->len > 0 && !fsvg_str_starts(*line, "//"))
            return true;
        is_in_comment &= !fsvg_str_ends(*line, "*/");
    }
    return false;
}

static bool is_among(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

/* Without the spaces beside its braces, and after its colons, commas and semicolons. */
static void put_tight_rule(fsvg_output *out, fsvg_str line)
{
    for (size_t i = 0; i < line.len; i++) {
        bool is_spare = line.ptr[i] == ' ' && i > 0 && i + 1 < line.len &&
                        (is_among(line.ptr[i - 1], "{:;,") || is_among(line.ptr[i + 1], "{}"));
        if (!is_spare)
            fsvg_put_char(out, line.ptr[i]);
    }
}

static void put_rules(fsvg_output *out, fsvg_str scope, fsvg_str template)
{
    for (fsvg_str line; next_code(&template, &line);) {
        if (fsvg_str_drop_prefix(&line, ".fg"))
            fsvg_put_str(out, scope);
        put_tight_rule(out, line);
    }
    fsvg_put_char(out, '\n');
}

/* The labels of a narrow band show once a zoom comes within reach of it. */
static void put_band_rules(fsvg_output *out, fsvg_str scope, int last_band)
{
    fsvg_put(out, "@supports selector(:has(a)){");
    for (int band = 1; band <= last_band && last_band >= FSVG_LABELLED_BANDS; band++) {
        if (band >= FSVG_LABELLED_BANDS)
            fsvg_put_format(out, "%.*s .fgl%d{display:var(--fg%d,var(--fg-all,none))}",
                            FSVG_SPREAD(scope), band, band);
        fsvg_put_format(out, "%.*s .fgz%d:has(>:target){", FSVG_SPREAD(scope), band);
        for (int shown = FSVG_MAX(band, FSVG_LABELLED_BANDS);
             shown < band + FSVG_LABELLED_BANDS && shown <= last_band; shown++)
            fsvg_put_format(out, "--fg%d:inline;", shown);
        fsvg_put_char(out, '}');
    }
    fsvg_put(out, "}\n");
}

/* Where no script scrolls, a window that is too short starts at its foot only if lines of text run
 * upwards. Everything inside runs as usual. An <object> cuts the root to its own height and cannot
 * scroll, so there the tops of the towers give way to the base. */
static void put_foot_rules(fsvg_output *out, double height, double base)
{
    fsvg_put_format(out,
                    "@media screen and (max-height:%lldpx){"
                    ".fg:root:not(.fgj){writing-mode:vertical-lr;direction:rtl;--fg-way:reverse}"
                    ".fg:root>*{writing-mode:horizontal-tb;direction:ltr}"
                    ".fg:not(.fgj) .fgy{transform:translateY(min(0px,100%% - %lldpx))}}\n",
                    (long long)height - 1, (long long)base);
}

void fsvg_put_own_style(const fsvg_drawing *drawing, fsvg_output *out, fsvg_str scope,
                        double height)
{
    put_rules(out, scope, fsvg_template_svg_graph_css);
    put_rules(out, scope, fsvg_template_svg_heading_css);
    if (drawing->has_script)
        put_rules(out, scope, fsvg_template_svg_toolbar_css);
    if (drawing->graph->activity || fsvg_is_treemap(drawing)) {
        put_rules(out, scope,
                  drawing->graph->activity ? fsvg_template_svg_heat_css
                                           : fsvg_template_svg_treemap_css);
        return;
    }
    int last_band = 0;
    for (size_t i = 0; i < drawing->plot_count; i++) {
        const fsvg_plot *plot = &drawing->plots[i];
        last_band = FSVG_MAX(last_band, fsvg_band(plot->visible.min_weight, plot->whole));
    }
    put_rules(out, scope, fsvg_template_svg_flame_css);
    put_band_rules(out, scope, last_band);
    const fsvg_plot *first = &drawing->plots[0];
    double base = first->is_icicle ? first->top : first->top + first->height;
    if (fsvg_is_standalone(drawing) && base > height / 2)
        put_foot_rules(out, height, base + drawing->margin);
}

void fsvg_put_graph_style(fsvg_output *out)
{
    put_rules(out, FSVG_STR(".fg"), fsvg_template_svg_graph_css);
    put_rules(out, FSVG_STR(".fg"), fsvg_template_svg_treemap_css);
    put_rules(out, FSVG_STR(".fg"), fsvg_template_svg_heat_css);
    put_rules(out, FSVG_STR(".fg"), fsvg_template_svg_flame_css);
    put_band_rules(out, FSVG_STR(".fg"), FSVG_MAX_BAND);
}

/* Without its type casts, or the spaces beside its punctuation. From the first pattern or template
 * on, only a parser could tell which spaces matter. */
static void put_tight_code(fsvg_output *out, fsvg_str line)
{
    static const char punctuation[] = "=,;:?&|<>(){}[]";
    bool is_quoted = false, is_unsure = false;
    for (size_t i = 0; i < line.len; i++) {
        fsvg_str rest = fsvg_str_skip(line, i);
        if (line.ptr[i] == '/' && fsvg_str_starts(rest, "/** @type")) {
            i += fsvg_str_find(rest, "*/ ") + 2;
            continue;
        }
        is_quoted ^= line.ptr[i] == '\'';
        is_unsure |= !is_quoted && (line.ptr[i] == '/' || line.ptr[i] == '`');
        if (line.ptr[i] != ' ' || is_quoted || is_unsure ||
            !(is_among(line.ptr[i - 1], punctuation) || is_among(line.ptr[i + 1], punctuation)))
            fsvg_put_char(out, line.ptr[i]);
    }
    fsvg_put_char(out, '\n');
}

void fsvg_put_script(const fsvg_drawing *drawing)
{
    fsvg_output *out = drawing->out;
    bool is_heat_map = drawing->graph->activity;
    const fsvg_str modules[] = {
        fsvg_template_svg_frames_js, is_heat_map ? FSVG_STR("") : fsvg_template_svg_search_js,
        fsvg_template_svg_toolbar_js, fsvg_template_svg_place_js,
        is_heat_map ? fsvg_template_svg_heat_js : fsvg_template_svg_main_js};
    fsvg_put(out, "(() => {\n");
    for (size_t i = 0; i < FSVG_COUNT(modules); i++) {
        for (fsvg_str line, rest = modules[i]; next_code(&rest, &line);) {
            if (fsvg_str_starts(line, "import "))
                continue;
            fsvg_str_drop_prefix(&line, "export ");
            put_tight_code(out, line);
        }
    }
    fsvg_put(out, "})();\n");
}
