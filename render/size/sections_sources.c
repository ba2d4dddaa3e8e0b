/* The tables of what is inside modules: a list for bundled files, and an outline for the rest. */
#include "render/size/fillers.h"

#include "analyze/size/largest.h"
#include "render/size/words.h"

#define INDENT "\xC2\xA0\xC2\xA0" /* no-break spaces, which Markdown and HTML keep */

static bool is_bundled_source(const fsvg_module *module, const fsvg_source *source)
{
    return fsvg_is_bundled(module) && source->parent == FSVG_NONE &&
           !fsvg_is_bracketed(source->name);
}

/* The ranking skips most sources, so those left out are counted apart. */
static void count_left_out(fsvg_size_section *section, int64_t shown_bytes)
{
    const fsvg_size_summary *summary = section->view->summary;
    for (size_t i = 0; i < summary->bundle->modules.len; i++) {
        const fsvg_module *module = &summary->bundle->modules.items[i];
        for (size_t j = 0; fsvg_is_bundled(module) && j < module->sources.len; j++) {
            const fsvg_source *source = &module->sources.items[j];
            int64_t bytes =
                is_bundled_source(module, source) ? source->size.in[summary->metric] : 0;
            section->left_out += bytes > 0;
            section->left_out_bytes += bytes;
        }
    }
    section->left_out -= section->rows;
    section->left_out_bytes -= shown_bytes;
}

fsvg_status fsvg_fill_sources(fsvg_size_section *section)
{
    const fsvg_size_view *view = section->view;
    const fsvg_size_summary *summary = view->summary;
    fsvg_source_ids largest;
    int64_t shown_bytes = 0;
    FSVG_TRY(fsvg_largest_sources(summary->bundle, summary->metric, view->sample_rows,
                                  is_bundled_source, section->table.arena, &largest));
    fsvg_section_column(section, "Source", FSVG_COLUMN_CODE, false);
    fsvg_section_size_columns(section);
    fsvg_section_column(section, "Est. saving", FSVG_COLUMN_NUMBER, true);
    fsvg_section_column(section, "Module", FSVG_COLUMN_CODE, true);
    fsvg_section_column(section, "Imported by", FSVG_COLUMN_TEXT, true);
    for (size_t i = 0; i < largest.len; i++) {
        const fsvg_source *source = fsvg_source_at(summary->bundle, largest.items[i]);
        fsvg_output chain = fsvg_output_to_memory(section->table.arena);
        fsvg_str text;
        shown_bytes += source->size.in[summary->metric];
        fsvg_section_row(section, fsvg_short_source_name(source->name), 0);
        fsvg_section_sizes(section, &source->size);
        fsvg_section_size(section, source->saved_if_removed);
        if (source->saved_if_removed > 0)
            section->caption = "The saving is an estimate of the gzip bytes that removing a source "
                               "would take off its file.";
        fsvg_section_modules(
            section, (fsvg_ids){&largest.items[i].module, summary->bundle->modules.len > 1, 0});
        fsvg_put_import_chain(&chain, source->provenance, view->notation == FSVG_HTML ? 6 : 3);
        FSVG_TRY(fsvg_output_text(&chain, &text));
        fsvg_table_add(&section->table, text);
    }
    count_left_out(section, shown_bytes);
    return FSVG_OK;
}

static void add_sizes_and_share(fsvg_size_section *section, const fsvg_sizes *size)
{
    const fsvg_size_summary *summary = section->view->summary;
    fsvg_section_sizes(section, size);
    fsvg_table_print(
        &section->table, "%s%%",
        fsvg_percent_text(size->in[summary->metric], summary->total.in[summary->metric], 1).text);
}

fsvg_status fsvg_fill_largest(fsvg_size_section *section)
{
    const fsvg_size_view *view = section->view;
    fsvg_singles largest;
    fsvg_str title;
    FSVG_TRY(fsvg_find_largest(view->summary, view->sample_rows, section->table.arena, &largest));
    FSVG_TRY(fsvg_arena_print(section->table.arena, &title, "Largest %s",
                              fsvg_kind_of_singles(view->summary)));
    section->title = title.ptr;
    fsvg_section_column(section, "Name", FSVG_COLUMN_CODE, false);
    fsvg_section_size_columns(section);
    fsvg_section_column(section, "Of total", FSVG_COLUMN_NUMBER, false);
    fsvg_section_column(section, "In", FSVG_COLUMN_CODE, true);
    for (size_t i = 0; i < largest.len && fsvg_section_row(section, largest.items[i].name, 0);
         i++) {
        add_sizes_and_share(section, largest.items[i].size);
        fsvg_table_add(&section->table, largest.items[i].place);
    }
    return FSVG_OK;
}

static bool is_part(const fsvg_module *module, const fsvg_source *source)
{
    (void)source;
    return !fsvg_is_bundled(module) && module->use == FSVG_USE_LOADED &&
           fsvg_module_is_mapped(module);
}

static bool is_top_part(const fsvg_module *module, const fsvg_source *source)
{
    return source->parent == FSVG_NONE && is_part(module, source);
}

/* A group ends in a slash, as a folder does. */
static void add_part(fsvg_size_section *section, size_t depth, const fsvg_source *part)
{
    fsvg_section_row(section, FSVG_STR(""), 0);
    for (size_t i = 0; i < depth; i++)
        fsvg_table_append(&section->table, FSVG_STR(INDENT), NULL);
    fsvg_table_append(&section->table, part->name, NULL);
    if (part->has_children)
        fsvg_table_append(&section->table, FSVG_STR("/"), NULL);
    add_sizes_and_share(section, &part->size);
}

/* The chosen sources of a module, and under each parent one more for the rest. Those start
 * at `*first_rest`. */
static fsvg_status excerpt_of(const fsvg_module *module, const bool *is_chosen,
                              fsvg_size_metric metric, fsvg_arena *arena, fsvg_module *excerpt,
                              uint32_t *first_rest)
{
    typedef struct rest {
        fsvg_source sum;
        size_t count, chosen;
    } rest;
    uint32_t *ids;
    rest *rests; /* by parent in the excerpt, plus one */
    FSVG_TRY(FSVG_ALLOC(arena, ids, module->sources.len));
    for (size_t i = 0; i < module->sources.len; i++) {
        fsvg_source source = module->sources.items[i];
        ids[i] = is_chosen[i] ? (uint32_t)excerpt->sources.len : FSVG_NONE;
        source.parent = source.parent == FSVG_NONE ? FSVG_NONE : ids[source.parent];
        if (is_chosen[i])
            FSVG_TRY(FSVG_PUSH(arena, excerpt->sources, source));
    }
    size_t count = excerpt->sources.len;
    *first_rest = (uint32_t)count;
    FSVG_TRY(FSVG_ALLOC(arena, rests, count + 1));
    for (size_t i = 0; i < module->sources.len; i++) {
        const fsvg_source *source = &module->sources.items[i];
        if (source->parent != FSVG_NONE && !is_chosen[source->parent])
            continue;
        rest *others = &rests[source->parent == FSVG_NONE ? 0 : ids[source->parent] + 1];
        others->chosen += is_chosen[i];
        if (is_chosen[i] || source->size.in[metric] == 0)
            continue;
        others->count++;
        others->sum.name = source->name;
        others->sum.has_children = source->has_children && others->count == 1;
        fsvg_sizes_add(&others->sum.size, &source->size);
    }
    for (size_t i = 0; i <= count; i++) {
        if (rests[i].count == 0 || rests[i].chosen == 0)
            continue;
        rests[i].sum.parent = i == 0 ? FSVG_NONE : (uint32_t)i - 1;
        if (rests[i].count > 1)
            FSVG_TRY(fsvg_arena_print(arena, &rests[i].sum.name, "[%s]",
                                      fsvg_count_text(rests[i].count, "other").text));
        FSVG_TRY(FSVG_PUSH(arena, excerpt->sources, rests[i].sum));
    }
    return FSVG_OK;
}

/* However large, the rest comes after the rows that are named. */
static void put_rests_last(fsvg_source_order *order, const fsvg_module *excerpt,
                           uint32_t first_rest)
{
    for (uint32_t rest = first_rest; rest < excerpt->sources.len; rest++) {
        uint32_t parent = excerpt->sources.items[rest].parent;
        uint32_t *link = parent == FSVG_NONE ? &order->first : &order->first_child[parent];
        while (*link != FSVG_NONE) {
            if (*link == rest)
                *link = order->next[rest];
            else
                link = &order->next[*link];
        }
        *link = rest;
        order->next[rest] = FSVG_NONE;
    }
}

static fsvg_status add_outline(fsvg_size_section *section, const fsvg_module *module,
                               const bool *is_chosen, size_t depth)
{
    fsvg_arena *arena = section->table.arena;
    fsvg_module excerpt = {0};
    fsvg_source_order order;
    fsvg_size_metric metric = section->view->summary->metric;
    uint32_t first_rest;
    FSVG_TRY(excerpt_of(module, is_chosen, metric, arena, &excerpt, &first_rest));
    FSVG_TRY(fsvg_order_sources(&excerpt, metric, arena, &order));
    put_rests_last(&order, &excerpt, first_rest);
    for (uint32_t at = order.first; at < excerpt.sources.len;) {
        const fsvg_source *sources = excerpt.sources.items;
        add_part(section, depth, &sources[at]);
        if (order.first_child[at] != FSVG_NONE) {
            at = order.first_child[at];
            depth++;
            continue;
        }
        for (; order.next[at] == FSVG_NONE && sources[at].parent != FSVG_NONE; depth--)
            at = sources[at].parent;
        at = order.next[at];
    }
    return FSVG_OK;
}

static fsvg_status choose(const fsvg_size_summary *summary, size_t count,
                          bool (*accepts)(const fsvg_module *, const fsvg_source *),
                          fsvg_arena *arena, bool **is_chosen)
{
    fsvg_source_ids largest;
    FSVG_TRY(
        fsvg_largest_sources(summary->bundle, summary->metric, count, accepts, arena, &largest));
    for (size_t i = 0; i < largest.len; i++) {
        fsvg_source_id id = largest.items[i];
        if (!is_chosen[id.module])
            FSVG_TRY(FSVG_ALLOC(arena, is_chosen[id.module],
                                summary->bundle->modules.items[id.module].sources.len));
        is_chosen[id.module][id.source] = true;
    }
    return FSVG_OK;
}

/* The largest parts at the top, and the largest at any depth, which come with their parents. */
fsvg_status fsvg_fill_contents(fsvg_size_section *section)
{
    const fsvg_size_summary *summary = section->view->summary;
    fsvg_arena *arena = section->table.arena;
    size_t count = FSVG_MIN(section->view->sample_rows, SIZE_MAX / 2);
    bool **is_chosen;
    FSVG_TRY(FSVG_ALLOC(arena, is_chosen, summary->bundle->modules.len));
    FSVG_TRY(choose(summary, count, is_top_part, arena, is_chosen));
    FSVG_TRY(
        choose(summary, summary->routes.len > 0 ? count : count * 2, is_part, arena, is_chosen));
    section->most_rows = SIZE_MAX;
    fsvg_section_column(section, "Part", FSVG_COLUMN_CODE, false);
    fsvg_section_size_columns(section);
    fsvg_section_column(section, "Of total", FSVG_COLUMN_NUMBER, false);
    bool names_modules = summary->bundle->modules.len > 1;
    for (size_t i = 0; i < summary->loaded.len; i++) {
        uint32_t id = summary->loaded.items[i];
        const fsvg_module *module = &summary->bundle->modules.items[id];
        if (!is_chosen[id])
            continue;
        if (names_modules)
            add_part(
                section, 0,
                &(fsvg_source){.name = module->name, .size = module->size, .has_children = true});
        FSVG_TRY(add_outline(section, module, is_chosen[id], names_modules));
    }
    return FSVG_OK;
}
