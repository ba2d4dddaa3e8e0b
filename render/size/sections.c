#include "render/size/sections.h"

#include "render/size/fillers.h"
#include "render/size/words.h"

static const struct {
    const char *id, *title;
    fsvg_scope scope;
} change_sections[] = {
    {"changed-routes", "Changed routes", FSVG_SCOPE_ROUTE},
    {"changed-entries", "Changed lazy entries", FSVG_SCOPE_LAZY},
    {"changed-packages", "Changed packages", FSVG_SCOPE_PACKAGE},
    {"changed-sections", "Changed sections", FSVG_SCOPE_SECTION},
    {"changed-sources", "Changed sources", FSVG_SCOPE_SOURCE},
    {"changed-modules", "Changed modules", FSVG_SCOPE_MODULE},
    {"changed-assets", "Changed assets", FSVG_SCOPE_ASSET},
};

static const struct {
    const char *id, *title;
    fsvg_section_filler *fill;
} build_sections[] = {
    {"routes", "Routes", fsvg_fill_routes},
    {"entries", "Lazy entries", fsvg_fill_entries},
    {"modules", "Modules", fsvg_fill_loaded},
    {"packages", "Packages", fsvg_fill_packages},
    {"duplicates", "Duplicates", fsvg_fill_duplicates},
    {"sources", "Largest sources", fsvg_fill_sources},
    {"largest", "Largest", fsvg_fill_largest},
    {"contents", "Contents", fsvg_fill_contents},
    {"lazy", "Lazy files", fsvg_fill_lazy},
    {"assets", "Assets", fsvg_fill_assets},
    {"unused", "Unused files", fsvg_fill_unused},
};

static fsvg_size_section start(const fsvg_size_view *view, const char *id, const char *title)
{
    return (fsvg_size_section){.view = view,
                               .id = id,
                               .title = title,
                               .table = {.arena = view->document->arena},
                               .most_rows = view->rows};
}

static fsvg_status keep(const fsvg_size_section *section, fsvg_size_sections *sections)
{
    FSVG_TRY(section->table.status);
    return section->rows > 0 ? FSVG_PUSH(section->table.arena, *sections, *section) : FSVG_OK;
}

fsvg_status fsvg_fill_size_sections(const fsvg_size_view *view, fsvg_section_group group,
                                    fsvg_size_sections *sections)
{
    fsvg_size_section section = start(view, "budgets", "Budgets");
    if (group == FSVG_SECTIONS_BUDGETS) {
        FSVG_TRY(fsvg_fill_budgets(&section));
        FSVG_TRY(keep(&section, sections));
    }
    for (size_t i = 0; group == FSVG_SECTIONS_CHANGES && i < FSVG_COUNT(change_sections); i++) {
        section = start(view, change_sections[i].id, change_sections[i].title);
        FSVG_TRY(fsvg_fill_changes(&section, change_sections[i].scope));
        FSVG_TRY(keep(&section, sections));
    }
    for (size_t i = 0; group == FSVG_SECTIONS_BUILD && i < FSVG_COUNT(build_sections); i++) {
        section = start(view, build_sections[i].id, build_sections[i].title);
        FSVG_TRY(build_sections[i].fill(&section));
        FSVG_TRY(keep(&section, sections));
    }
    return FSVG_OK;
}

static void say_what_is_left_out(const fsvg_size_section *section)
{
    const fsvg_size_summary *summary = section->view->summary;
    fsvg_document *document = section->view->document;
    if (section->left_out + section->slight == 0)
        return;
    fsvg_document_add(document, FSVG_BLOCK_CAPTION, FSVG_STR("Not shown: "));
    if (section->left_out > 0)
        fsvg_document_append(document, "%s", fsvg_count_text(section->left_out, "more row").text);
    if (section->left_out_bytes > 0)
        fsvg_document_append(document, ", of %s",
                             fsvg_size_text(summary, section->left_out_bytes).text);
    if (section->slight > 0)
        fsvg_document_append(document, "%s%s of a few bytes", section->left_out > 0 ? ", and " : "",
                             fsvg_count_text(section->slight, "change").text);
    fsvg_document_append(document, ". --top lists more.");
}

void fsvg_add_size_section(const fsvg_size_section *section, fsvg_output *figure)
{
    fsvg_document *document = section->view->document;
    fsvg_document_section(document, section->id, section->title);
    if (section->caption)
        fsvg_document_add(document, FSVG_BLOCK_CAPTION, fsvg_str_of(section->caption));
    if (figure)
        fsvg_document_figure(document, figure);
    fsvg_document_table(document, &section->table);
    say_what_is_left_out(section);
    fsvg_document_end(document);
}
