#include "analyze/size/largest.h"

static bool is_single(const fsvg_module *module, const fsvg_source *source)
{
    if (module->division == FSVG_BY_FILE)
        return source->is_file;
    if (source->has_children || fsvg_is_bracketed(source->name))
        return false;
    return module->division == FSVG_BY_SYMBOL ? source->parent != FSVG_NONE
                                              : module->kind == FSVG_MODULE_OTHER;
}

static fsvg_status describe(const fsvg_bundle *bundle, fsvg_source_id id, fsvg_arena *arena,
                            fsvg_single *single)
{
    const fsvg_module *module = &bundle->modules.items[id.module];
    const fsvg_source *source = fsvg_source_at(bundle, id), *top = source;
    fsvg_buffer path = {0};
    *single = (fsvg_single){source->name, bundle->modules.len > 1 ? module->name : FSVG_STR(""),
                            &source->size};
    if (module->division != FSVG_BY_SYMBOL) {
        FSVG_TRY(fsvg_append_source_path(module, id.source, arena, &path));
        single->name = fsvg_buffer_text(&path);
        return FSVG_OK;
    }
    while (top->parent != FSVG_NONE)
        top = &module->sources.items[top->parent];
    return fsvg_arena_print(arena, &single->place, "%.*s%s%.*s", FSVG_SPREAD(single->place),
                            single->place.len > 0 ? "/" : "", FSVG_SPREAD(top->name));
}

fsvg_status fsvg_find_largest(const fsvg_size_summary *summary, size_t count, fsvg_arena *arena,
                              fsvg_singles *largest)
{
    fsvg_source_ids ids;
    *largest = (fsvg_singles){0};
    if (summary->routes.len > 0)
        return FSVG_OK;
    FSVG_TRY(fsvg_largest_sources(summary->bundle, summary->metric, count, is_single, arena, &ids));
    FSVG_TRY(FSVG_EXTEND(arena, *largest, ids.len));
    for (size_t i = 0; i < ids.len; i++)
        FSVG_TRY(describe(summary->bundle, ids.items[i], arena, &largest->items[i]));
    return FSVG_OK;
}

const char *fsvg_kind_of_singles(const fsvg_size_summary *summary)
{
    size_t by_symbol = 0, count = summary->bundle->modules.len;
    for (size_t i = 0; i < count; i++)
        by_symbol += summary->bundle->modules.items[i].division == FSVG_BY_SYMBOL;
    return by_symbol == 0 ? "files" : by_symbol == count ? "symbols" : "symbols and files";
}
