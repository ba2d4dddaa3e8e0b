/* What fills each table that render/size/sections.c lists. */
#ifndef FSVG_RENDER_SIZE_FILLERS_H
#define FSVG_RENDER_SIZE_FILLERS_H

#include "render/size/rows.h"

/* sections_changes.c */
fsvg_section_filler fsvg_fill_budgets;
fsvg_status fsvg_fill_changes(fsvg_size_section *section, fsvg_scope scope);

/* sections_files.c */
fsvg_section_filler fsvg_fill_routes, fsvg_fill_entries, fsvg_fill_loaded, fsvg_fill_lazy,
    fsvg_fill_unused, fsvg_fill_assets;

/* sections_packages.c */
fsvg_section_filler fsvg_fill_packages, fsvg_fill_duplicates;

/* sections_sources.c */
fsvg_section_filler fsvg_fill_sources, fsvg_fill_largest, fsvg_fill_contents;

#endif
