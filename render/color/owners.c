#include "render/color/owners.h"

#include "base/hash.h"
#include "base/sort.h"

typedef struct package_weights {
    const fsvg_owners *owners;
    int64_t *weights;
} package_weights;

static int heaviest_package_first(const void *context, uint32_t a, uint32_t b)
{
    const package_weights *packages = context;
    if (packages->weights[a] != packages->weights[b])
        return FSVG_COMPARE(packages->weights[b], packages->weights[a]);
    return fsvg_str_compare(fsvg_package_name(packages->owners, a),
                            fsvg_package_name(packages->owners, b));
}

/* A package weighs the area of its frames in a flame graph, so colours go where they are seen. */
static void weigh_packages(const fsvg_tree *tree, const package_weights *packages)
{
    for (size_t node = 1; node < tree->count; node++) {
        int64_t *weight = &packages->weights[packages->owners->by_frame[tree->frame[node]].package];
        if (__builtin_add_overflow(*weight, tree->total[node], weight))
            *weight = INT64_MAX;
    }
    packages->weights[0] = 0;
}

typedef struct coloring {
    const fsvg_owners *owners;
    const uint32_t *packages; /* those to colour */
    size_t count;
    fsvg_color *by_package;
    bool is_taken[FSVG_CATEGORY_COUNT];
} coloring;

/* Gives each package that has no colour the one `skip` places after its first choice, if free. */
static void offer_colors(coloring *state, size_t skip)
{
    for (size_t i = 0; i < state->count; i++) {
        uint32_t package = state->packages[i];
        fsvg_str name = fsvg_package_name(state->owners, package);
        size_t choice = (fsvg_hash(name) + skip) % FSVG_CATEGORY_COUNT;
        if (state->by_package[package] == FSVG_NEUTRAL && !state->is_taken[choice]) {
            state->is_taken[choice] = true;
            state->by_package[package] = fsvg_category_color(choice);
        }
    }
}

fsvg_status fsvg_color_packages(const fsvg_tree *tree, const fsvg_owners *owners, fsvg_arena *arena,
                                fsvg_owner_colors *colors)
{
    size_t count = owners->packages.texts.len;
    package_weights packages = {.owners = owners};
    coloring state = {.owners = owners};
    uint32_t *ranked;
    fsvg_legend_entry *entries;
    FSVG_TRY(FSVG_ALLOC(arena, packages.weights, count));
    FSVG_TRY(FSVG_ALLOC(arena, ranked, count));
    FSVG_TRY(FSVG_ALLOC(arena, state.by_package, count));
    FSVG_TRY(FSVG_ALLOC(arena, entries, FSVG_CATEGORY_COUNT + 1));
    weigh_packages(tree, &packages);
    for (uint32_t package = 0; package < count; package++) {
        state.by_package[package] = FSVG_NEUTRAL;
        if (packages.weights[package] > 0)
            ranked[state.count++] = package;
    }
    FSVG_TRY(fsvg_sort_ids(ranked, state.count, heaviest_package_first, &packages));
    state.packages = ranked;
    state.count = FSVG_MIN(state.count, FSVG_CATEGORY_COUNT);
    for (size_t skip = 0; skip < FSVG_CATEGORY_COUNT; skip++)
        offer_colors(&state, skip);

    for (size_t i = 0; i < state.count; i++)
        entries[i] =
            (fsvg_legend_entry){state.by_package[ranked[i]], fsvg_package_name(owners, ranked[i])};
    entries[state.count] = (fsvg_legend_entry){FSVG_NEUTRAL, FSVG_STR("other")};
    *colors = (fsvg_owner_colors){owners, state.by_package, {"Package", entries, state.count + 1}};
    return FSVG_OK;
}

static fsvg_color origin_color(fsvg_origin origin)
{
    static const size_t categories[FSVG_ORIGIN_COUNT] = {
        [FSVG_ORIGIN_APPLICATION] = 1,
        [FSVG_ORIGIN_DEPENDENCY] = 0,
        [FSVG_ORIGIN_RUNTIME] = 2,
        [FSVG_ORIGIN_KERNEL] = 3,
    };
    return origin == FSVG_ORIGIN_NONE ? FSVG_NEUTRAL : fsvg_category_color(categories[origin]);
}

fsvg_status fsvg_color_origins(const fsvg_owners *owners, fsvg_arena *arena,
                               fsvg_owner_colors *colors)
{
    fsvg_legend_entry *entries;
    FSVG_TRY(FSVG_ALLOC(arena, entries, FSVG_ORIGIN_COUNT));
    for (size_t i = 0; i < FSVG_ORIGIN_COUNT; i++) {
        fsvg_origin origin = (fsvg_origin)((i + 1) % FSVG_ORIGIN_COUNT); /* "other" comes last */
        entries[i] =
            (fsvg_legend_entry){origin_color(origin), fsvg_str_of(fsvg_origin_name(origin))};
    }
    *colors = (fsvg_owner_colors){owners, NULL, {"Origin", entries, FSVG_ORIGIN_COUNT}};
    return FSVG_OK;
}

fsvg_color fsvg_owner_color(const fsvg_owner_colors *colors, uint32_t frame)
{
    fsvg_owner owner = colors->owners->by_frame[frame];
    return colors->by_package ? colors->by_package[owner.package] : origin_color(owner.origin);
}
