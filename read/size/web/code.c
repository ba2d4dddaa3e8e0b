/* Reads the scripts, stylesheets and wasm files of a site, and divides each among its sources. */
#include "read/size/web/steps.h"

#include "base/compress/gzip.h"
#include "base/decimal.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/sort.h"
#include "read/size/binary/wasm.h"
#include "read/size/web/file_types.h"
#include "read/size/web/source_names.h"
#include "read/size/web/url.h"
#include "read/symbols/source_map.h"

#include <pthread.h>
#include <stdlib.h>

/* One file on one thread. Everything here lives in `arena` until it is kept. */
typedef struct code_file {
    const fsvg_site *site;
    fsvg_site_file file;
    fsvg_module module;
    fsvg_str text;
    bool was_packed;
    fsvg_arena arena;
    fsvg_error err;
} code_file;

static fsvg_status add_part(code_file *a, fsvg_str name, size_t length)
{
    FSVG_TRY(fsvg_module_add_source(&a->arena, &a->module, name, FSVG_NONE));
    return fsvg_module_add_run(&a->arena, &a->module, (uint32_t)a->module.sources.len - 1, length);
}

static fsvg_status try_map(code_file *a, fsvg_str folder, fsvg_str path, fsvg_folder_file *found)
{
    static const char *const packings[] = {"", ".gz", ".br", ".zst"};
    FSVG_TRY(fsvg_path_join(&a->arena, folder, path, &path));
    if (a->site->listing.len > 0 && !a->site->has_links &&
        fsvg_entries_under(a->site->listing, path).len == 0)
        return FSVG_OK;
    for (size_t i = 0; i < FSVG_COUNT(packings) && !found->path; i++) {
        fsvg_str name;
        FSVG_TRY(fsvg_arena_print(&a->arena, &name, "%s%s", path.ptr, packings[i]));
        FSVG_TRY(fsvg_folder_find(&a->site->folder, name, &a->arena, found));
    }
    return FSVG_OK;
}

/* Where the comment says, under whatever prefix; or else beside the file, as hidden maps are. */
static fsvg_status find_map(code_file *a, fsvg_str url, fsvg_folder_file *found)
{
    fsvg_str folder = fsvg_path_folder(a->file.stored.name), path, beside;
    *found = (fsvg_folder_file){0};
    FSVG_TRY(fsvg_percent_decode(&a->arena, fsvg_url_parse(url).path, &path));
    bool is_absolute = fsvg_str_starts(path, "/");
    if (path.len > 0)
        FSVG_TRY(try_map(a, is_absolute ? FSVG_STR("") : folder, path, found));
    FSVG_TRY(fsvg_arena_print(&a->arena, &beside, "%.*s.map",
                              FSVG_SPREAD(fsvg_unpacked_name(a->file.stored.name))));
    FSVG_TRY(try_map(a, FSVG_STR(""), beside, found));
    while (is_absolute && path.len < 4096 && fsvg_path_descend(&path))
        FSVG_TRY(try_map(a, FSVG_STR(""), path, found));
    return FSVG_OK;
}

/* Leaves `*in` NULL when there is no map. */
static fsvg_status open_map(code_file *a, fsvg_str url, fsvg_input **in)
{
    fsvg_str contents;
    a->file.map_folder = fsvg_path_folder(a->file.stored.name);
    if (fsvg_str_starts(url, "data:")) {
        FSVG_TRY(fsvg_data_url_decode(&a->arena, url, &contents));
        return fsvg_input_from_memory("its inline map", contents, in, &a->err);
    }
    fsvg_folder_file found;
    FSVG_TRY(find_map(a, url, &found));
    if (!found.path) {
        FSVG_TRY(fsvg_url_without_secrets(&a->arena, url, &url));
        a->file.lacks_its_map = url.len > 0;
        return url.len == 0
                   ? FSVG_OK
                   : fsvg_fail(&a->err, FSVG_ERR_IO, "%.*s is not in the build", FSVG_EXCERPT(url));
    }
    a->file.map_folder = fsvg_path_folder(found.real_name);
    if (!fsvg_str_ends(fsvg_str_of(found.path), ".br"))
        return fsvg_input_open(found.path, in, &a->err);
    FSVG_TRY(fsvg_read_served_file(found.path, &a->arena, &contents, &(bool){0}, &a->err));
    return fsvg_input_from_memory(found.path, contents, in, &a->err);
}

static fsvg_status apply_map(code_file *a, fsvg_str code, fsvg_str url)
{
    fsvg_input *in = NULL;
    FSVG_TRY(open_map(a, url, &in));
    if (!in)
        return FSVG_OK;
    fsvg_source_map map;
    fsvg_status status = fsvg_read_source_map(in, &a->arena, &map, &a->err);
    fsvg_input_close(in);
    FSVG_TRY(status);
    fsvg_long_run suspect;
    FSVG_TRY(fsvg_apply_source_map(&map, code, &a->arena, &a->module, &suspect, &a->err));
    a->file.has_map = true;
    if (suspect.bytes == 0)
        return FSVG_OK;
    a->file.has_long_runs = true;
    return fsvg_arena_print(&a->arena, &a->file.warning,
                            "%s: %s is given %s bytes in long unmapped runs, which may belong to "
                            "something that the source map leaves out, such as imported JSON",
                            a->module.name.ptr,
                            fsvg_name_in_place(a->module.sources.items[suspect.source].name).ptr,
                            fsvg_decimal_grouped((fsvg_decimal){(int64_t)suspect.bytes, 0}).text);
}

static fsvg_status divide_text(code_file *a)
{
    fsvg_map_comment comment = fsvg_find_map_comment(a->text);
    fsvg_str code = a->text;
    if (comment.whole.len > 0)
        code.len = (size_t)(comment.whole.ptr - code.ptr);
    fsvg_status status = apply_map(a, code, comment.url);
    if (status == FSVG_ERR_MEMORY)
        return status;
    if (status != FSVG_OK)
        FSVG_TRY(fsvg_arena_print(&a->arena, &a->file.warning,
                                  "%s is counted whole, as its source map cannot be used: %s",
                                  a->module.name.ptr, a->err.message));
    if (!a->file.has_map) {
        a->module.sources.len = a->module.runs.len = 0;
        FSVG_TRY(add_part(a, FSVG_STR(FSVG_NO_SOURCE_MAP), code.len));
    }
    FSVG_TRY(add_part(a, FSVG_STR("[source map comment]"), comment.whole.len));
    /* Either way the first source is the one for bytes with no owner. */
    return fsvg_module_add_run(&a->arena, &a->module, 0,
                               a->text.len - code.len - comment.whole.len);
}

static fsvg_status divide_wasm(code_file *a)
{
    fsvg_wasm_file file = {
        .name = a->module.name.ptr, .bytes = a->text, .options = a->site->reader->options};
    fsvg_hierarchy tree = {.arena = &a->arena, .module = &a->module};
    fsvg_status status = fsvg_divide_wasm(&file, &tree, &a->err);
    if (status != FSVG_ERR_SYNTAX)
        return status;
    a->module.sources.len = a->module.runs.len = 0;
    FSVG_TRY(fsvg_arena_print(&a->arena, &a->file.warning, "%s, so it is counted whole",
                              a->err.message));
    return add_part(a, FSVG_STR(FSVG_UNNAMED), a->text.len);
}

static fsvg_status read_code(code_file *a)
{
    FSVG_TRY(fsvg_read_served_file(a->file.path, &a->arena, &a->text, &a->was_packed, &a->err));
    if (a->module.kind == FSVG_MODULE_WASM)
        return divide_wasm(a);
    if (a->module.kind == FSVG_MODULE_STYLE) {
        FSVG_TRY(fsvg_scan_style(a->text, &a->arena, &a->file.references));
    } else {
        FSVG_TRY(fsvg_scan_script(a->text, &a->arena, &a->file.references));
        a->file.is_loader = fsvg_is_chunk_loader(a->text);
        a->file.is_chunk = fsvg_is_chunk(a->text);
    }
    return divide_text(a);
}

/* Copies the sources that own bytes, and their runs, into the bundle. */
static fsvg_status keep_sources(code_file *a, fsvg_arena *arena, fsvg_module *module)
{
    uint32_t *ids;
    FSVG_TRY(fsvg_module_add_up(&a->module));
    FSVG_TRY(FSVG_ALLOC(&a->arena, ids, a->module.sources.len));
    for (size_t i = 0; i < a->module.sources.len; i++) {
        fsvg_source source = a->module.sources.items[i];
        if (source.size.in[FSVG_SIZE_RAW] == 0)
            continue;
        ids[i] = (uint32_t)module->sources.len;
        source.parent = source.parent == FSVG_NONE ? FSVG_NONE : ids[source.parent];
        FSVG_TRY(fsvg_arena_copy(arena, source.name, &source.name));
        FSVG_TRY(FSVG_PUSH(arena, module->sources, source));
    }
    for (size_t i = 0; i < a->module.runs.len; i++) {
        fsvg_run run = a->module.runs.items[i];
        FSVG_TRY(FSVG_PUSH(arena, module->runs, (fsvg_run){run.end, ids[run.source]}));
    }
    module->size = a->module.size;
    return FSVG_OK;
}

static fsvg_status keep(code_file *a, fsvg_status status, fsvg_site_file *file)
{
    fsvg_size_reader *reader = a->site->reader;
    *file = a->file;
    file->references = (fsvg_references){0};
    if (status != FSVG_OK)
        a->file.warning = fsvg_str_of(fsvg_explain(status, &a->err));
    FSVG_TRY(fsvg_arena_copy(&reader->scratch, a->file.warning, &file->warning));
    FSVG_TRY(status);
    FSVG_TRY(fsvg_arena_copy(&reader->scratch, a->file.map_folder, &file->map_folder));
    for (size_t i = 0; i < a->file.references.len; i++) {
        fsvg_reference reference = a->file.references.items[i];
        FSVG_TRY(fsvg_arena_copy(&reader->scratch, reference.url, &reference.url));
        FSVG_TRY(FSVG_PUSH(&reader->scratch, file->references, reference));
    }
    fsvg_module *module = fsvg_site_module(a->site, file);
    if (a->was_packed)
        FSVG_TRY(fsvg_arena_copy(&reader->bundle->arena, a->text, &module->bytes));
    return keep_sources(a, &reader->bundle->arena, module);
}

typedef struct chore {
    fsvg_site_file *file;
    fsvg_module *module; /* to compress; NULL to read the file */
    uint64_t effort;
} chore;

typedef struct team {
    fsvg_site *site;
    FSVG_VEC(chore) chores; /* the longest first, so that no thread is left with one at the end */
    pthread_mutex_t lock;   /* of the bundle, and of the reader's arena */
} team;

static void read_one(team *shared, fsvg_site_file *file)
{
    const fsvg_module *module = fsvg_site_module(shared->site, file);
    code_file a = {.site = shared->site,
                   .file = *file,
                   .module = {.name = module->name, .kind = module->kind}};
    fsvg_status status = read_code(&a);
    pthread_mutex_lock(&shared->lock);
    status = keep(&a, status, file);
    file->status = status;
    pthread_mutex_unlock(&shared->lock);
    fsvg_arena_free(&a.arena);
}

/* Compressing takes longer than all the rest, so it starts now. If it fails here, it is tried
 * again, and reported, when the module is weighed. */
static void deflate_one(team *shared, fsvg_module *module)
{
    fsvg_arena arena = {0};
    fsvg_error ignored;
    fsvg_str text, kept;
    fsvg_buffer packed = {0};
    if (fsvg_read_served_file(module->file, &arena, &text, &(bool){0}, &ignored) == FSVG_OK &&
        fsvg_deflate_best(FSVG_STR(""), text, &arena, &packed) == FSVG_OK) {
        pthread_mutex_lock(&shared->lock);
        if (fsvg_arena_copy(&shared->site->reader->bundle->arena, fsvg_buffer_text(&packed),
                            &kept) == FSVG_OK)
            module->deflated = kept;
        pthread_mutex_unlock(&shared->lock);
    }
    fsvg_arena_free(&arena);
}

static void do_chore(void *context, size_t index)
{
    team *shared = context;
    chore next = shared->chores.items[index];
    if (next.module)
        deflate_one(shared, next.module);
    else
        read_one(shared, next.file);
}

static int longest_first(const void *left, const void *right)
{
    return FSVG_COMPARE(((const chore *)right)->effort, ((const chore *)left)->effort);
}

/* Maps are often taken out of a build before it is deployed, which needs one warning. So does a
 * bundler that maps no JSON, after the first few files. */
static fsvg_status pass_on_troubles(fsvg_site *site)
{
    fsvg_size_reader *reader = site->reader;
    enum {
        MOST_LONG_RUNS = 3
    };
    size_t lacking = 0, with_runs = 0;
    for (size_t i = 0; i < site->files.len; i++) {
        const fsvg_site_file *file = &site->files.items[i];
        if (file->status == FSVG_ERR_MEMORY)
            return file->status;
        if (file->status != FSVG_OK)
            return fsvg_fail(reader->err, file->status, "%s", file->warning.ptr);
        if (file->warning.len > 0 && !(file->lacks_its_map && lacking++ > 0) &&
            !(file->has_long_runs && with_runs++ >= MOST_LONG_RUNS))
            FSVG_TRY(fsvg_bundle_note(reader->bundle, "%s", file->warning.ptr));
    }
    if (with_runs > MOST_LONG_RUNS)
        FSVG_TRY(fsvg_bundle_note(reader->bundle, "%zu files in all have long unmapped runs",
                                  with_runs));
    if (lacking <= 1)
        return FSVG_OK;
    return fsvg_bundle_note(reader->bundle, "%zu files name a source map that is not in the build",
                            lacking);
}

fsvg_status fsvg_site_read_code(fsvg_site *site)
{
    fsvg_size_reader *reader = site->reader;
    team shared = {.site = site, .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < site->files.len; i++) {
        fsvg_site_file *file = &site->files.items[i];
        if (file->role != FSVG_SITE_CODE)
            continue;
        FSVG_TRY(
            FSVG_PUSH(&reader->scratch, shared.chores, (chore){file, NULL, file->stored.size}));
        FSVG_TRY(FSVG_PUSH(&reader->scratch, shared.chores,
                           (chore){file, fsvg_site_module(site, file), file->stored.size * 3}));
    }
    if (shared.chores.len > 0)
        qsort(shared.chores.items, shared.chores.len, sizeof(chore), longest_first);
    fsvg_run_parallel(reader->options->jobs, shared.chores.len, do_chore, &shared);
    pthread_mutex_destroy(&shared.lock);
    return pass_on_troubles(site);
}

/* Parcel and others write paths from the project's root in every map, wherever it lies, so a path
 * must show that it is relative: by a first dot, or by being the file's own original. */
static bool is_relative(fsvg_str place, const fsvg_site_file *file)
{
    fsvg_str own = fsvg_str_split(fsvg_str_split_last(file->address, '/').after, '.').before;
    return fsvg_str_starts(place, "./") || fsvg_str_starts(place, "../") ||
           fsvg_str_equal(fsvg_str_split(place, '.').before, own);
}

/* Gives the place of each source, as seen from the site's folder, a number in `ids`. */
static fsvg_status number_places(fsvg_site *site, fsvg_arena *arena, fsvg_intern *places,
                                 fsvg_strs *names, fsvg_ids *ids)
{
    for (size_t i = 0; i < site->files.len; i++) {
        const fsvg_site_file *file = &site->files.items[i];
        for (size_t j = 0; file->has_map && j < fsvg_site_module(site, file)->sources.len; j++) {
            fsvg_str written = fsvg_site_module(site, file)->sources.items[j].name, place = written;
            uint32_t id;
            if (!fsvg_str_drop_prefix(&place, "/") && is_relative(place, file))
                FSVG_TRY(fsvg_path_resolve(arena, file->map_folder, place, &place));
            FSVG_TRY(fsvg_intern_add(arena, places, place, &id));
            if (id == names->len)
                FSVG_TRY(FSVG_PUSH(arena, *names, fsvg_name_in_place(written)));
            FSVG_TRY(FSVG_PUSH(arena, *ids, id));
        }
    }
    return FSVG_OK;
}

static fsvg_status name_sources(fsvg_site *site, fsvg_arena *arena)
{
    fsvg_intern places = {0};
    fsvg_strs names = {0};
    fsvg_ids ids = {0};
    FSVG_TRY(number_places(site, arena, &places, &names, &ids));
    FSVG_TRY(fsvg_tell_sources_apart(arena, places.texts, names.items));
    for (size_t i = 0; i < names.len; i++)
        FSVG_TRY(fsvg_arena_copy(&site->reader->bundle->arena, names.items[i], &names.items[i]));
    for (size_t i = 0, next = 0; i < site->files.len && next < ids.len; i++) {
        const fsvg_site_file *file = &site->files.items[i];
        for (size_t j = 0; file->has_map && j < fsvg_site_module(site, file)->sources.len; j++)
            fsvg_site_module(site, file)->sources.items[j].name = names.items[ids.items[next++]];
    }
    return FSVG_OK;
}

fsvg_status fsvg_site_name_sources(fsvg_site *site)
{
    fsvg_arena arena = {0};
    fsvg_status status = name_sources(site, &arena);
    fsvg_arena_free(&arena);
    return status;
}
