#include "job/annotate.h"

#include "analyze/profile/match.h"
#include "base/sort.h"
#include "job/output.h"
#include "job/overwrite.h"
#include "job/writers.h"
#include "read/symbols/sources.h"

typedef struct lister {
    fsvg_job *job;
    const fsvg_summary *summary;
    fsvg_annotations *lines;
    fsvg_file_finder finder;
    fsvg_intern paths;
    FSVG_VEC(fsvg_source_file) files; /* by path */
    fsvg_map file_by_listing;
} lister;

static fsvg_status add_file(lister *at, uint32_t row, const fsvg_listing *listing)
{
    const fsvg_function *function = &at->summary->functions.items[row];
    fsvg_arena *arena = &at->job->arena;
    fsvg_owner owner = fsvg_function_owner(at->summary, function);
    fsvg_source_file file = {.path = fsvg_listing_file(at->summary, row, listing),
                             .package = fsvg_package_name(&at->summary->owners, owner.package),
                             .is_library = owner.origin != FSVG_ORIGIN_APPLICATION &&
                                           owner.origin != FSVG_ORIGIN_NONE};
    uint32_t id;
    FSVG_TRY(fsvg_find_java_source(&at->finder, function->name, &file.path));
    FSVG_TRY(fsvg_intern_add(arena, &at->paths, file.path, &id));
    if (id == at->files.len)
        FSVG_TRY(FSVG_PUSH(arena, at->files, file));
    at->files.items[id].is_library &= file.is_library;
    return fsvg_map_set(arena, &at->file_by_listing, fsvg_pair(row, listing->file), id);
}

static fsvg_source_file *file_of(const lister *at, uint32_t row, const fsvg_listing *listing)
{
    return &at->files.items[fsvg_map_get(&at->file_by_listing, fsvg_pair(row, listing->file))];
}

static bool has_source(const lister *at, uint32_t row)
{
    const fsvg_annotation *of = &at->lines->by_function[row];
    bool has = false;
    for (size_t i = 0; i < of->listings.len; i++)
        has |= file_of(at, row, &of->listings.items[i])->found.file.path != NULL;
    return has;
}

static uint32_t first_line(const lister *at, uint32_t row)
{
    const fsvg_summary *summary = at->summary;
    return summary->profile->frames.list.items[summary->functions.items[row].frame].line;
}

static fsvg_status list_first_line(lister *at, uint32_t row)
{
    fsvg_arena *arena = &at->job->arena;
    fsvg_listing listing = {0};
    FSVG_TRY(FSVG_PUSH(arena, listing.lines, (fsvg_listed_line){.line = first_line(at, row)}));
    return FSVG_PUSH(arena, at->lines->by_function[row].listings, listing);
}

/* A function without lines, as in a minified script, is listed where it starts if it has source. */
static fsvg_status find_files(lister *at)
{
    fsvg_ids lineless = {0};
    fsvg_job *job = at->job;
    at->finder = (fsvg_file_finder){.arena = &job->arena, .warnings = &job->warnings};
    FSVG_TRY(fsvg_folder_open(job->settings.source, &job->arena, &at->finder.folder, &job->err));
    for (uint32_t row = 0; row < at->summary->functions.len; row++) {
        const fsvg_annotation *of = &at->lines->by_function[row];
        if (of->listings.len == 0 && first_line(at, row) > 0) {
            FSVG_TRY(FSVG_PUSH(&job->arena, lineless, row));
            FSVG_TRY(list_first_line(at, row));
        }
        for (size_t i = 0; i < of->listings.len; i++)
            FSVG_TRY(add_file(at, row, &of->listings.items[i]));
    }
    FSVG_TRY(fsvg_match_sources(&at->finder, at->files.items, at->files.len));
    for (size_t i = 0; i < lineless.len; i++)
        at->lines->by_function[lineless.items[i]].listings.len = has_source(at, lineless.items[i]);
    return FSVG_OK;
}

static int heavier_first(const void *context, uint32_t a, uint32_t b)
{
    const int64_t *weights = context;
    return FSVG_COMPARE(weights[b], weights[a]);
}

/* The line to change is often a call of a library. So a sample counts for the innermost function
 * that has source. */
static fsvg_status choose_hottest(lister *at, size_t most)
{
    const fsvg_functions *functions = &at->summary->functions;
    const fsvg_tree *tree = &at->summary->tree;
    fsvg_ids *shown = &at->lines->shown;
    fsvg_arena *arena = &at->job->arena;
    bool *is_found;
    int64_t *weights;
    uint32_t *innermost; /* by node */
    FSVG_TRY(FSVG_ALLOC(arena, is_found, functions->len));
    FSVG_TRY(FSVG_ALLOC(arena, weights, functions->len));
    FSVG_TRY(FSVG_ALLOC(arena, innermost, tree->count));
    for (uint32_t row = 0; row < functions->len; row++)
        is_found[row] = has_source(at, row);
    innermost[FSVG_ROOT] = FSVG_NONE;
    for (size_t node = 1; node < tree->count; node++) {
        uint32_t row = functions->by_frame[tree->frame[node]];
        innermost[node] = row != FSVG_NONE && is_found[row] ? row : innermost[tree->parent[node]];
        if (innermost[node] != FSVG_NONE)
            weights[innermost[node]] += tree->self[node];
    }
    for (uint32_t row = 0; row < functions->len; row++)
        if (is_found[row])
            FSVG_TRY(FSVG_PUSH(arena, *shown, row));
    FSVG_TRY(fsvg_sort_ids(shown->items, shown->len, heavier_first, weights));
    shown->len = FSVG_MIN(shown->len, most);
    return FSVG_OK;
}

static fsvg_status refuse_pattern(const lister *at)
{
    fsvg_job *job = at->job;
    const fsvg_functions *functions = &at->summary->functions;
    fsvg_str *names, suggestion;
    FSVG_TRY(FSVG_ALLOC(&job->arena, names, functions->len));
    for (size_t row = 0; row < functions->len; row++)
        names[row] = functions->items[row].name;
    FSVG_TRY(fsvg_suggest(fsvg_str_of(job->settings.annotate), names, functions->len, &job->arena,
                          &suggestion));
    return fsvg_fail(&job->err, FSVG_ERR_USAGE, "--annotate \"%s\" matches no function%s",
                     job->settings.annotate,
                     suggestion.len ? suggestion.ptr : "; --format text lists them");
}

static fsvg_status choose_matching(lister *at, const uint32_t *order, size_t most)
{
    fsvg_job *job = at->job;
    const fsvg_functions *functions = &at->summary->functions;
    bool *matches;
    FSVG_TRY(fsvg_match_frames(&at->summary->profile->frames, "--annotate", job->settings.annotate,
                               &job->arena, &matches, &job->err));
    for (size_t i = 0; i < functions->len; i++) {
        if (!matches[functions->items[order[i]].frame])
            continue;
        if (at->lines->shown.len == most)
            at->lines->left_out++;
        else
            FSVG_TRY(FSVG_PUSH(&job->arena, at->lines->shown, order[i]));
    }
    return at->lines->shown.len > 0 ? FSVG_OK : refuse_pattern(at);
}

static bool is_javascript(const char *path)
{
    return fsvg_is_known(&fsvg_known_javascript_extensions,
                         fsvg_str_split_last(fsvg_str_of(path), '.').after);
}

static fsvg_status add_source(lister *at, uint32_t row, fsvg_listing *listing)
{
    fsvg_job *job = at->job;
    fsvg_source_file *file = file_of(at, row, listing);
    const char *path = file->found.file.path;
    if (!file->is_read)
        FSVG_TRY(fsvg_job_protect(job, path, true));
    FSVG_TRY(fsvg_read_source(&at->finder, file));
    uint32_t start = listing->file ? 0 : first_line(at, row);
    uint32_t last = listing->lines.items[listing->lines.len - 1].line;
    /* V8 gives a function some lines of what it inlined from other files. */
    if (path && start > 0 && is_javascript(path))
        last = start;
    if (file->lines.len == 0)
        return FSVG_OK;
    if (last > file->lines.len) {
        fsvg_warn(&job->warnings,
                  "%s is not shown: it ends at line %zu, and the profile has its line %u; is it "
                  "another version?",
                  path, file->lines.len, last);
        file->lines.len = 0;
        return FSVG_OK;
    }
    return fsvg_add_source(listing, &file->lines, start, job->writer->listing.context, &job->arena);
}

static void warn_of_missing(const lister *at, uint32_t row)
{
    const fsvg_annotation *of = &at->lines->by_function[row];
    fsvg_str path = file_of(at, row, &of->listings.items[0])->path;
    fsvg_warn(&at->job->warnings, "--source %s: no one file there matches the end of %.*s",
              at->job->settings.source,
              FSVG_SPREAD(path.len > 0 ? path : at->summary->functions.items[row].name));
}

static fsvg_status add_sources(lister *at)
{
    const fsvg_ids *shown = &at->lines->shown;
    uint32_t missing = FSVG_NONE;
    for (size_t i = shown->len; i-- > 0;) {
        fsvg_annotation *of = &at->lines->by_function[shown->items[i]];
        for (size_t k = 0; k < of->listings.len; k++)
            FSVG_TRY(add_source(at, shown->items[i], &of->listings.items[k]));
        if (of->listings.len > 0 && !has_source(at, shown->items[i]))
            missing = shown->items[i];
    }
    if (missing != FSVG_NONE)
        warn_of_missing(at, missing);
    return fsvg_job_check_outputs(at->job);
}

/* Without its source, a hot function still has lines to show. */
static fsvg_status choose_any(lister *at, size_t most)
{
    for (uint32_t row = 0; row < at->summary->functions.len && at->lines->shown.len < most; row++)
        if (at->lines->by_function[row].listings.len > 0)
            FSVG_TRY(FSVG_PUSH(&at->job->arena, at->lines->shown, row));
    return FSVG_OK;
}

static fsvg_status refuse_lineless(const lister *at)
{
    const fsvg_profile *profile = at->summary->profile;
    for (size_t row = 0; row < at->summary->functions.len; row++)
        if (at->lines->by_function[row].listings.len > 0)
            return FSVG_OK;
    return fsvg_fail(&at->job->err, FSVG_ERR_USAGE,
                     "--%s needs line numbers, and this %s%sprofile has none%s",
                     at->job->settings.annotate ? "annotate" : "source",
                     profile->format ? profile->format : "", profile->format ? " " : "",
                     profile->traits.is_folded ? "; give the profiler's own file" : "");
}

fsvg_status fsvg_job_annotate(fsvg_job *job, fsvg_answer *answer)
{
    const fsvg_settings *settings = &job->settings;
    lister at = {.job = job, .summary = &answer->summary, .lines = &answer->lines};
    if (!fsvg_asks_for_lines(settings))
        return FSVG_OK;
    if (answer->summary.profile->is_diff)
        return fsvg_fail(&job->err, FSVG_ERR_USAGE,
                         "lines move between versions, so --%s takes one profile and no comparison",
                         settings->annotate ? "annotate" : "source");
    FSVG_TRY(fsvg_annotate(at.summary, &job->arena, at.lines));
    if (settings->source)
        FSVG_TRY(find_files(&at));
    FSVG_TRY(refuse_lineless(&at));
    size_t usual =
        settings->annotate ? job->writer->listing.matching : job->writer->listing.hottest;
    size_t most = settings->top ? settings->top : usual;
    FSVG_TRY(settings->annotate ? choose_matching(&at, answer->order, most)
                                : choose_hottest(&at, most));
    if (at.lines->shown.len == 0)
        FSVG_TRY(choose_any(&at, most));
    for (size_t i = 0; i < at.lines->shown.len; i++)
        at.lines->by_function[at.lines->shown.items[i]].is_shown = true;
    return settings->source ? add_sources(&at) : FSVG_OK;
}
