/* The tables of a size report, filled once for the terminal, Markdown and HTML alike. */
#ifndef FSVG_RENDER_SIZE_SECTIONS_H
#define FSVG_RENDER_SIZE_SECTIONS_H

#include "render/size/rows.h"

typedef enum fsvg_section_group {
    FSVG_SECTIONS_BUDGETS,
    FSVG_SECTIONS_CHANGES,
    FSVG_SECTIONS_BUILD,
} fsvg_section_group;

typedef FSVG_VEC(fsvg_size_section) fsvg_size_sections;

/* Appends those of a group that have something to say. */
fsvg_status fsvg_fill_size_sections(const fsvg_size_view *view, fsvg_section_group group,
                                    fsvg_size_sections *sections);

/* Adds one to its view's document. `figure` goes above the table, unless it is NULL. */
void fsvg_add_size_section(const fsvg_size_section *section, fsvg_output *figure);

#endif
