#include "render/size/rows.h"

#include "render/size/words.h"

#include <stdio.h>

void fsvg_section_column(fsvg_size_section *section, const char *title, fsvg_column_kind kind,
                         bool is_optional)
{
    fsvg_table_column(&section->table, title, kind, is_optional ? FSVG_COLUMN_OPTIONAL : 0);
}

void fsvg_section_metric_column(fsvg_size_section *section, fsvg_size_metric metric,
                                const char *more, bool is_optional)
{
    fsvg_str title;
    if (fsvg_arena_copy(section->table.arena, fsvg_str_of(fsvg_metric_title(metric, more).text),
                        &title) == FSVG_OK)
        fsvg_section_column(section, title.ptr, FSVG_COLUMN_NUMBER, is_optional);
    else
        section->table.status = FSVG_ERR_MEMORY;
}

void fsvg_section_size_columns(fsvg_size_section *section)
{
    for (fsvg_size_metric metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        if (section->view->summary->has[metric])
            fsvg_section_metric_column(section, metric, "", false);
}

void fsvg_section_sizes(fsvg_size_section *section, const fsvg_sizes *size)
{
    const fsvg_size_summary *summary = section->view->summary;
    for (int metric = 0; metric < FSVG_SIZE_METRICS; metric++)
        if (summary->has[metric])
            fsvg_table_print(&section->table, "%s", fsvg_size_text(summary, size->in[metric]).text);
}

fsvg_table_cell *fsvg_section_row(fsvg_size_section *section, fsvg_str name, int64_t bytes)
{
    if (section->rows == section->most_rows) {
        section->left_out++;
        section->left_out_bytes += bytes;
        return NULL;
    }
    section->rows++;
    return fsvg_table_add(&section->table, name);
}

void fsvg_section_size(fsvg_size_section *section, int64_t bytes)
{
    fsvg_table_print(&section->table, "%s",
                     bytes != 0 ? fsvg_size_text(section->view->summary, bytes).text : "");
}

void fsvg_section_count(fsvg_size_section *section, size_t count)
{
    if (count > 0)
        fsvg_table_count(&section->table, (int64_t)count);
    else
        fsvg_table_add(&section->table, FSVG_STR(""));
}

/* How many names a cell lists. */
static size_t most_names(const fsvg_size_section *section)
{
    return section->view->notation == FSVG_HTML ? 3 : 2;
}

bool fsvg_section_list(fsvg_size_section *section, size_t index, size_t count, fsvg_str name,
                       const char *link)
{
    if (index == most_names(section)) {
        char more[64];
        (void)snprintf(more, sizeof more, " and %.30s more",
                       fsvg_decimal_grouped((fsvg_decimal){(int64_t)(count - index), 0}).text);
        fsvg_table_append(&section->table, fsvg_str_of(more), NULL);
        return false;
    }
    fsvg_table_append(&section->table, fsvg_str_of(index > 0 ? ", " : ""), NULL);
    fsvg_table_append(&section->table, name, link);
    return true;
}

void fsvg_section_routes(fsvg_size_section *section, fsvg_ids routes)
{
    const fsvg_size_view *view = section->view;
    bool is_every = routes.len > 1 && routes.len == view->summary->routes.len;
    fsvg_table_add(&section->table, fsvg_str_of(is_every ? "every route" : ""))->link =
        is_every ? "routes" : NULL;
    for (size_t i = 0; i < routes.len && !is_every; i++)
        if (!fsvg_section_list(section, i, routes.len,
                               view->summary->bundle->routes.items[routes.items[i]].name,
                               fsvg_id_among(view->route_ids, routes.items[i])))
            break;
}

void fsvg_section_modules(fsvg_size_section *section, fsvg_ids modules)
{
    const fsvg_size_view *view = section->view;
    fsvg_table_add(&section->table, FSVG_STR(""));
    for (size_t i = 0; i < modules.len; i++)
        if (!fsvg_section_list(section, i, modules.len,
                               view->summary->bundle->modules.items[modules.items[i]].name,
                               fsvg_id_among(view->module_ids, modules.items[i])))
            break;
}

void fsvg_section_packages(fsvg_size_section *section, fsvg_package_parts parts)
{
    const fsvg_size_view *view = section->view;
    fsvg_table_add(&section->table, FSVG_STR(""));
    for (size_t i = 0; i < parts.len; i++)
        if (!fsvg_section_list(section, i, parts.len,
                               view->summary->packages.items[parts.items[i].package].name,
                               fsvg_id_among(view->package_ids, parts.items[i].package)))
            break;
}
