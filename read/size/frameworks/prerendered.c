#include "read/size/frameworks/prerendered.h"

#include "read/size/web/url.h"

fsvg_status fsvg_prerendered_add(fsvg_app *app, fsvg_prerendered *so_far,
                                 const fsvg_site_file *page)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < page->loads.modules.len; i++)
        sum += ((uint64_t)page->loads.modules.items[i] + 1) * (page->loads.modules.items[i] + 7);
    if (so_far->pages++ == 0)
        so_far->first_sum = sum;
    so_far->has_client_only_part |= page->has_client_only_part;
    so_far->loads.is_error_shell |= page->loads.is_error_shell;
    so_far->loads.is_upper_bound |= sum != so_far->first_sum;
    FSVG_TRY(fsvg_app_append(app, &so_far->loads.modules, page->loads.modules));
    FSVG_TRY(fsvg_app_append(app, &so_far->loads.lazy, page->loads.lazy));
    return fsvg_app_append(app, &so_far->loads.assets, page->loads.assets);
}

fsvg_status fsvg_prerendered_give(fsvg_app *app, const fsvg_prerendered *pages, fsvg_route *route)
{
    route->is_upper_bound |= pages->loads.is_upper_bound;
    route->is_error_shell |= pages->loads.is_error_shell;
    FSVG_TRY(fsvg_app_append(app, &route->modules, pages->loads.modules));
    FSVG_TRY(fsvg_app_append(app, &route->lazy, pages->loads.lazy));
    return fsvg_app_append(app, &route->assets, pages->loads.assets);
}

void fsvg_drop_inlined_styles(fsvg_app *app, const fsvg_prerendered *pages, fsvg_route *route)
{
    fsvg_ids linked = pages->loads.lazy;
    size_t kept = 0;
    app->walk++;
    for (size_t i = 0; i < linked.len; i++)
        if (app->bundle->modules.items[linked.items[i]].kind == FSVG_MODULE_STYLE)
            app->visits.items[linked.items[i]] = app->walk;
    for (size_t i = 0; i < route->modules.len; i++)
        if (!fsvg_app_has_reached(app, route->modules.items[i]))
            route->modules.items[kept++] = route->modules.items[i];
    route->modules.len = kept;
}

typedef enum segment_kind {
    SEGMENT_TEXT,
    SEGMENT_ONE, /* [id] or :id */
    SEGMENT_ANY, /* a catch-all, or an optional one */
} segment_kind;

/* Takes the next part of a path, passing over (groups). */
static bool next_segment(fsvg_str *pattern, fsvg_str *segment, segment_kind *kind)
{
    do {
        if (!fsvg_str_next_field(pattern, '/', segment))
            return false;
    } while (segment->len == 0 || (fsvg_str_starts(*segment, "(") && fsvg_str_ends(*segment, ")")));
    if (fsvg_str_has(*segment, "[...") || fsvg_str_starts(*segment, "[[") ||
        fsvg_is_one_of(segment->ptr[segment->len - 1], "*?+"))
        *kind = SEGMENT_ANY;
    else
        *kind = fsvg_str_until(*segment, "[:").len < segment->len ? SEGMENT_ONE : SEGMENT_TEXT;
    return true;
}

size_t fsvg_route_fit(fsvg_str pattern, fsvg_str path)
{
    fsvg_str after_any = {0}, resume = {0}, segment, part;
    segment_kind kind;
    size_t score = 2;
    for (fsvg_str rest = pattern; next_segment(&rest, &segment, &kind);)
        score = kind == SEGMENT_ANY ? score | 1 : score + (kind == SEGMENT_TEXT ? 4 : 2);
    for (bool has_any = false;;) {
        bool has_segment = next_segment(&pattern, &segment, &kind);
        if (has_segment && kind == SEGMENT_ANY) {
            has_any = true;
            after_any = pattern;
            resume = path;
            continue;
        }
        bool has_part = fsvg_str_next_field(&path, '/', &part);
        if (!has_segment && !has_part)
            return score ^ 1;
        if (has_segment && has_part && (kind == SEGMENT_ONE || fsvg_str_equal(segment, part)))
            continue;
        if (!has_any || !fsvg_str_next_field(&resume, '/', &part))
            return 0;
        pattern = after_any;
        path = resume;
    }
}

/* The routes by the fixed start of their pattern, so that a page is tried against few. */
typedef struct route_index {
    fsvg_intern starts;
    FSVG_VEC(fsvg_ids) routes;
} route_index;

static fsvg_status index_route(fsvg_app *app, route_index *index, uint32_t route)
{
    fsvg_str pattern = app->route_names.texts.items[route], start = FSVG_STR(""), segment;
    segment_kind kind;
    uint32_t id;
    while (next_segment(&pattern, &segment, &kind) && kind == SEGMENT_TEXT && start.len < 4096)
        FSVG_TRY(fsvg_path_join(app->arena, start, segment, &start));
    FSVG_TRY(fsvg_intern_add(app->arena, &index->starts, start, &id));
    FSVG_TRY(FSVG_EXTEND(app->arena, index->routes, (size_t)id + 1));
    return FSVG_PUSH(app->arena, index->routes.items[id], route);
}

static uint32_t find_route(const fsvg_app *app, const route_index *index, fsvg_str path,
                           bool must_be_named)
{
    uint32_t best = FSVG_NONE;
    size_t best_fit = 0;
    for (fsvg_str start = path;; start = fsvg_path_folder(start)) {
        uint32_t id = fsvg_intern_find(&index->starts, start);
        for (size_t i = 0; id < index->routes.len && i < index->routes.items[id].len; i++) {
            uint32_t route = index->routes.items[id].items[i];
            size_t score = fsvg_route_fit(app->route_names.texts.items[route], path);
            if (score > best_fit) {
                best = route;
                best_fit = score;
            }
        }
        if (best != FSVG_NONE || start.len == 0 || must_be_named)
            return best;
    }
}

/* "about.html" and "about/index.html" are both served as "about". */
static fsvg_str path_of(const fsvg_site_file *page, fsvg_str base)
{
    fsvg_str path = fsvg_str_split_last(page->address, '.').before;
    if (fsvg_str_is(fsvg_str_split_last(path, '/').after, "index"))
        path = fsvg_path_folder(path);
    bool is_inside = base.len > 0 && fsvg_common_folder(base, path).len == base.len;
    return is_inside ? fsvg_str_skip(path, base.len + 1) : path;
}

/* A shell that a host serves for any address without a page. */
static bool is_fallback(fsvg_str path)
{
    return path.len == 0 || fsvg_str_is(path, "200") || fsvg_str_is(path, "404") ||
           fsvg_str_ends(path, "fallback");
}

fsvg_status fsvg_match_prerendered(fsvg_app *app, fsvg_str base, fsvg_prerendered **by_route)
{
    route_index index = {0};
    size_t count = app->route_names.texts.len;
    FSVG_TRY(FSVG_ALLOC(app->arena, *by_route, count));
    for (uint32_t i = 0; i < count; i++)
        FSVG_TRY(index_route(app, &index, i));
    for (size_t i = 0; i < app->site->files.len; i++) {
        const fsvg_site_file *page = &app->site->files.items[i];
        if (page->role != FSVG_SITE_PAGE)
            continue;
        fsvg_str path = path_of(page, base), name;
        uint32_t found = find_route(app, &index, path, is_fallback(path));
        if (found != FSVG_NONE) {
            FSVG_TRY(fsvg_prerendered_add(app, &(*by_route)[found], page));
        } else if (!is_fallback(path)) {
            fsvg_route *route;
            FSVG_TRY(fsvg_arena_print(app->arena, &name, "/%.*s", FSVG_SPREAD(path)));
            FSVG_TRY(fsvg_app_route(app, name, &route));
            FSVG_TRY(fsvg_prerendered_give(app, &(fsvg_prerendered){.loads = page->loads}, route));
        }
    }
    return FSVG_OK;
}
