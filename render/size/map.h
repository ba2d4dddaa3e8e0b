/* The picture of some modules: its tree, colours and tooltips. */
#ifndef FSVG_RENDER_SIZE_MAP_H
#define FSVG_RENDER_SIZE_MAP_H

#include "analyze/size/tree.h"
#include "render/size/report.h"
#include "render/svg/graph.h"

enum {
    FSVG_MOST_MAP_CELLS = 300,
    FSVG_MOST_HIGHLIGHTS = 5,
};

/* Must not move once prepared. Its caller draws `graph`. */
typedef struct fsvg_size_map {
    fsvg_graph graph;
    fsvg_size_tree sizes;
    const fsvg_size_report *report;
    fsvg_color *fills;                            /* by node */
    uint32_t (*highlights)[FSVG_MOST_HIGHLIGHTS]; /* by node: nodes, largest first, then 0 */
    const char *module_table, *source_table;      /* ids on its page */
    fsvg_legend_entry legend[FSVG_CATEGORY_COUNT];
} fsvg_size_map;

/* The plan's comparison is the report's. `picture` must outlive the map. */
fsvg_status fsvg_prepare_size_map(const fsvg_size_report *report, fsvg_size_tree_plan plan,
                                  const fsvg_picture *picture, fsvg_arena *arena,
                                  fsvg_size_map *map);

/* Makes it one of a page's: at first it shows the packages in its modules but not their insides,
 * and `[N others]` that cannot open leads to one of these tables. */
fsvg_status fsvg_place_size_map(fsvg_size_map *map, const char *module_table,
                                const char *source_table, fsvg_arena *arena);

#endif
