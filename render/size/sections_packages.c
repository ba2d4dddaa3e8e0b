/* The tables of packages, and of what is there more than once. */
#include "render/size/fillers.h"

#include "analyze/size/ranking.h"
#include "render/size/words.h"

static void add_versions(fsvg_size_section *section, const fsvg_package_summary *package)
{
    size_t count = 0, listed = 0;
    for (size_t i = 0; i < package->copies.len; i++)
        count += package->copies.items[i].version.len > 0;
    fsvg_table_add(&section->table, FSVG_STR(""));
    for (size_t i = 0; i < package->copies.len; i++) {
        fsvg_str version = package->copies.items[i].version;
        if (version.len > 0 && !fsvg_section_list(section, listed++, count, version, NULL))
            break;
    }
}

fsvg_status fsvg_fill_packages(fsvg_size_section *section)
{
    const fsvg_size_view *view = section->view;
    const fsvg_size_summary *summary = view->summary;
    bool names_modules = view->notation == FSVG_HTML && summary->bundle->modules.len > 1;
    fsvg_section_column(section, "Package", FSVG_COLUMN_CODE, false);
    fsvg_section_size_columns(section);
    fsvg_section_column(section, "Copies", FSVG_COLUMN_NUMBER, true);
    fsvg_section_column(section, "Version", FSVG_COLUMN_TEXT, true);
    if (names_modules)
        fsvg_section_column(section, "In", FSVG_COLUMN_TEXT, true);
    for (uint32_t i = 0; i < summary->packages.len; i++) {
        const fsvg_package_summary *package = &summary->packages.items[i];
        fsvg_table_cell *name =
            fsvg_section_row(section, package->name, package->size.in[summary->metric]);
        if (!name)
            continue;
        name->id = fsvg_id_among(view->package_ids, i);
        fsvg_section_sizes(section, &package->size);
        fsvg_section_count(section, package->copies.len > 1 ? package->copies.len : 0);
        add_versions(section, package);
        if (names_modules)
            fsvg_section_modules(section, package->modules);
    }
    if (summary->lazy.len + summary->unused.len > 0)
        section->caption = "Over all files, whether or not a route loads them at start.";
    return FSVG_OK;
}

/* One of the three kinds of duplicate. */
typedef struct waste {
    fsvg_str name;
    const fsvg_sizes *wasted;
    const fsvg_copies *copies;
    const fsvg_package_summary *package;
    bool is_file;
} waste;

static fsvg_rank rank_waste(const void *summary, const void *item)
{
    const waste *row = item;
    return (fsvg_rank){row->wasted->in[((const fsvg_size_summary *)summary)->metric], row->name};
}

static void add_package_copies(fsvg_size_section *section, const fsvg_package_summary *package)
{
    fsvg_table_print(&section->table, "package, %zu copies", package->copies.len);
    fsvg_table_add(&section->table, FSVG_STR(""));
    for (size_t i = 0; i < package->copies.len; i++) {
        const fsvg_package_copy *copy = &package->copies.items[i];
        if (!fsvg_section_list(section, i, package->copies.len,
                               copy->version.len > 0 ? copy->version : copy->folder, NULL))
            break;
    }
}

static void add_module_copies(fsvg_size_section *section, fsvg_ids modules, bool is_file)
{
    fsvg_table_print(&section->table, "%s %zu %s", is_file ? "same bytes," : "source in",
                     modules.len, is_file ? "names" : "files");
    /* The first of equal files is the row's name. */
    fsvg_section_modules(section, (fsvg_ids){modules.items + is_file, modules.len - is_file, 0});
}

fsvg_status fsvg_fill_duplicates(fsvg_size_section *section)
{
    const fsvg_size_summary *summary = section->view->summary;
    fsvg_arena *arena = section->table.arena;
    FSVG_VEC(waste) rows = {0};
    for (size_t i = 0; i < summary->twins.len; i++) {
        const fsvg_copies *twins = &summary->twins.items[i];
        FSVG_TRY(FSVG_PUSH(arena, rows, (waste){twins->name, &twins->wasted, twins, NULL, true}));
    }
    for (size_t i = 0; i < summary->packages.len; i++) {
        const fsvg_package_summary *p = &summary->packages.items[i];
        if (p->copies.len > 1)
            FSVG_TRY(FSVG_PUSH(arena, rows, (waste){p->name, &p->wasted, NULL, p, false}));
    }
    for (size_t i = 0; i < summary->repeats.len; i++) {
        const fsvg_copies *repeat = &summary->repeats.items[i];
        fsvg_str name = fsvg_short_source_name(repeat->name);
        FSVG_TRY(FSVG_PUSH(arena, rows, (waste){name, &repeat->wasted, repeat, NULL, false}));
    }
    FSVG_TRY(FSVG_RANK(rows, rank_waste, summary));

    section->caption = "The bytes wasted: those of every copy but the largest.";
    fsvg_section_column(section, "Duplicate", FSVG_COLUMN_CODE, false);
    fsvg_section_size_columns(section);
    fsvg_section_column(section, "Kind", FSVG_COLUMN_TEXT, false);
    fsvg_section_column(section, "Copies", FSVG_COLUMN_TEXT, true);
    for (size_t i = 0; i < rows.len; i++) {
        const waste *row = &rows.items[i];
        if (!fsvg_section_row(section, row->name, row->wasted->in[summary->metric]))
            continue;
        fsvg_section_sizes(section, row->wasted);
        if (row->package)
            add_package_copies(section, row->package);
        else
            add_module_copies(section, row->copies->modules, row->is_file);
    }
    return FSVG_OK;
}
