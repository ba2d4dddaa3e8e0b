/* A web build: a framework's folder, a folder of pages, scripts, stylesheets and wasm, or single
 * files of one. Given a project, this finds its build; given something that is no site, it hands
 * the folder to the reader of plain files. */
#include "read/size/formats.h"
#include "read/size/frameworks/frameworks.h"
#include "read/size/web/build.h"
#include "read/size/web/file_types.h"
#include "read/size/web/url.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct listed_folder {
    fsvg_folder folder;
    fsvg_folder_entries entries;
    const fsvg_framework *framework;
} listed_folder;

static bool is_code(fsvg_str name)
{
    return fsvg_module_kind_of(name) != FSVG_MODULE_OTHER;
}

static bool is_site_page(fsvg_str name)
{
    return fsvg_is_page(name) && !fsvg_str_ends(name, "flamesvg-analyze.html");
}

static bool is_web_evidence(fsvg_str name)
{
    return is_code(name) || is_site_page(name);
}

static bool has_any(fsvg_folder_entries entries, bool (*wants)(fsvg_str name))
{
    for (size_t i = 0; i < entries.len; i++)
        if (!entries.items[i].is_apart && wants(entries.items[i].name))
            return true;
    return false;
}

static fsvg_status read_one_file(fsvg_size_reader *reader)
{
    /* A link that the user names is followed, wherever it leads. */
    char real[PATH_MAX];
    struct stat facts;
    bool is_link =
        lstat(reader->path, &facts) == 0 && S_ISLNK(facts.st_mode) && realpath(reader->path, real);
    fsvg_split parts = fsvg_str_split_last(fsvg_str_of(is_link ? real : reader->path), '/');
    fsvg_str parent = FSVG_STR(".");
    fsvg_site site = {.reader = reader};
    if (fsvg_str_ends(parts.after, ".map"))
        return FSVG_OK; /* it is read with the file that it describes */
    if (!is_code(parts.after))
        return fsvg_fail(reader->err, FSVG_ERR_USAGE,
                         "%s: expected a script, a stylesheet or a folder; for a page, give the "
                         "folder that it is served from",
                         fsvg_input_name(reader->in));
    if (parts.found)
        FSVG_TRY(fsvg_arena_print(&reader->scratch, &parent, "%.*s/", FSVG_SPREAD(parts.before)));
    FSVG_TRY(fsvg_folder_open(parent.ptr, &reader->scratch, &site.folder, reader->err));
    fsvg_folder_entry entry = {.name = parts.after, .is_link = true};
    return fsvg_read_site(&site, (fsvg_folder_entries){&entry, 1, 1});
}

static fsvg_status list(fsvg_size_reader *reader, const char *path, listed_folder *listed)
{
    FSVG_TRY(fsvg_folder_open(path, &reader->scratch, &listed->folder, reader->err));
    FSVG_TRY(
        fsvg_folder_list(&listed->folder, reader->warnings, &reader->scratch, &listed->entries));
    listed->framework = fsvg_framework_of(listed->entries);
    return FSVG_OK;
}

/* Lives as long as the bundle. */
static fsvg_status path_in(fsvg_size_reader *reader, const char *folder, fsvg_str name,
                           const char **path)
{
    fsvg_str whole;
    bool is_here = strcmp(folder, ".") == 0;
    FSVG_TRY(fsvg_arena_print(&reader->bundle->arena, &whole, "%s%s%.*s", is_here ? "" : folder,
                              is_here || fsvg_str_ends(fsvg_str_of(folder), "/") ? "" : "/",
                              FSVG_SPREAD(name)));
    *path = whole.ptr;
    return FSVG_OK;
}

/* Angular writes to a folder in `dist` that is named after the app. */
static fsvg_status list_build(fsvg_size_reader *reader, const char *path, listed_folder *build)
{
    FSVG_TRY(list(reader, path, build));
    if (build->framework || build->entries.len == 0)
        return FSVG_OK;
    fsvg_str first = build->entries.items[0].name;
    fsvg_split top = fsvg_str_split(first, '/');
    if (!top.found ||
        fsvg_entries_under(build->entries, fsvg_str_head(first, top.before.len + 1)).len <
            build->entries.len)
        return FSVG_OK;
    fsvg_folder_entries inside = {0};
    for (size_t i = 0; i < build->entries.len; i++) {
        fsvg_folder_entry entry = build->entries.items[i];
        entry.name = fsvg_str_skip(entry.name, top.before.len + 1);
        FSVG_TRY(FSVG_PUSH(&reader->scratch, inside, entry));
    }
    if (fsvg_framework_of(inside) != &fsvg_framework_angular)
        return FSVG_OK;
    FSVG_TRY(path_in(reader, path, top.before, &path));
    return list(reader, path, build);
}

/* The first of these names that is in the folder; `*path` is NULL if none is. A folder must be no
 * link. */
static fsvg_status find_first(fsvg_size_reader *reader, const char *const *names, bool is_folder,
                              const char **path)
{
    for (; *names; names++) {
        struct stat facts;
        FSVG_TRY(path_in(reader, reader->path, fsvg_str_of(*names), path));
        if (lstat(*path, &facts) == 0 && (!is_folder || S_ISDIR(facts.st_mode)))
            return FSVG_OK;
    }
    *path = NULL;
    return FSVG_OK;
}

/* A build has a framework's manifests or a page. A library's has only code, as does an unpacked
 * package, which lacks the signs of work. Only a framework's build counts in a folder that is no
 * project, such as `.svelte-kit`. `*build` stays zero if there is none. */
static fsvg_status find_build(fsvg_size_reader *reader, listed_folder *build)
{
    static const char *const projects[] = {"package.json", "deno.json", "Gemfile", NULL};
    static const char *const builds[] = {
        ".next",  ".output",       "dist", "build", "out", "_site", ".svelte-kit/output",
        "output", ".vercel/output"};
    static const char *const signs_of_work[] = {
        "node_modules",   ".git", "package-lock.json", "yarn.lock", "bun.lock",
        "pnpm-lock.yaml", NULL};
    const char *project, *work, *page, *path;
    FSVG_TRY(find_first(reader, projects, false, &project));
    FSVG_TRY(find_first(reader, signs_of_work, false, &work));
    FSVG_TRY(find_first(reader, (const char *const[]){"index.html", NULL}, false, &page));
    int best = 0;
    for (size_t i = 0; (project || !page) && i < FSVG_COUNT(builds) && best < 3; i++) {
        listed_folder listed;
        FSVG_TRY(find_first(reader, (const char *const[]){builds[i], NULL}, true, &path));
        if (!path)
            continue;
        FSVG_TRY(list_build(reader, path, &listed));
        int rank = listed.framework && listed.framework->name                  ? 3
                   : !project                                                  ? 0
                   : listed.framework || has_any(listed.entries, is_site_page) ? 2
                   : work && !page && has_any(listed.entries, is_code)         ? 1
                                                                               : 0;
        if (rank > best) {
            best = rank;
            *build = listed;
        }
    }
    return FSVG_OK;
}

/* NULL for a site. */
static const char *why_no_site(fsvg_folder_entries entries)
{
    uint64_t web = 0, other = 0, in_package = 0;
    for (size_t i = 0; i < entries.len; i++) {
        fsvg_folder_entry entry = entries.items[i];
        if (entry.is_apart || (fsvg_is_page(entry.name) && !is_site_page(entry.name)))
            continue;
        *(fsvg_is_web_content(entry.name) ? &web : &other) += entry.size;
        in_package += fsvg_str_starts(entry.name, "package/");
    }
    bool is_package =
        fsvg_entries_have(entries, "package.json") ||
        (in_package == entries.len && fsvg_entries_have(entries, "package/package.json"));
    if (is_package && !fsvg_entries_have(entries, "index.html"))
        return "it has a package.json, but no index.html and no build";
    return other > web ? "most of its bytes are no part of a site" : NULL;
}

static void count_left_out(const fsvg_site *site, fsvg_folder_entries entries)
{
    fsvg_left_out *left = &site->reader->bundle->left_out;
    left->is_known = true;
    left->files += (int64_t)entries.len;
    for (size_t i = 0; i < entries.len; i++)
        left->raw += (int64_t)entries.items[i].size;
    for (size_t i = 0; i < site->files.len; i++) {
        const fsvg_site_file *file = &site->files.items[i];
        if ((file->id == FSVG_NONE && !file->is_report) ||
            fsvg_str_starts(file->stored.name, "../"))
            continue;
        left->files--;
        left->raw -= file->stored.is_link ? 0 : (int64_t)file->stored.size;
    }
}

static fsvg_status read_folder(fsvg_size_reader *reader)
{
    listed_folder build = {0};
    FSVG_TRY(find_build(reader, &build));
    if (!build.folder.path)
        FSVG_TRY(list_build(reader, reader->path, &build));
    bool is_found = build.folder.path != reader->path;
    bool is_forced = fsvg_str_is(fsvg_str_of(reader->options->from), fsvg_size_format_web.name);
    const char *why = build.framework || is_forced || is_found ? NULL : why_no_site(build.entries);
    if (why) {
        FSVG_TRY(fsvg_bundle_note(reader->bundle,
                                  "The folder is weighed as files, as %s; --from web reads it as a "
                                  "site",
                                  why));
        return fsvg_size_format_files.read(reader);
    }
    if (is_found)
        reader->bundle->found_folder = fsvg_str_of(build.folder.path);
    fsvg_site site = {.reader = reader, .folder = build.folder, .listing = build.entries};
    if (!build.framework)
        reader->site_folder = build.folder.path;
    FSVG_TRY(build.framework ? fsvg_read_app(&site, build.framework, build.entries)
                             : fsvg_read_site(&site, build.entries));
    count_left_out(&site, build.entries);
    return FSVG_OK;
}

static fsvg_status read_web(fsvg_size_reader *reader)
{
    return reader->in ? read_one_file(reader) : read_folder(reader);
}

static bool sniff_web(const char *path, fsvg_str head)
{
    (void)head;
    fsvg_str name = fsvg_str_of(path);
    fsvg_str_drop_suffix(&name, ".map");
    return is_code(name) || fsvg_is_page(name);
}

static fsvg_status sniff_web_folder(const char *path, bool *is_ours)
{
    fsvg_arena arena = {0};
    fsvg_folder folder;
    fsvg_error ignored;
    *is_ours = false;
    fsvg_status status = fsvg_folder_open(path, &arena, &folder, &ignored);
    if (status == FSVG_OK)
        status = fsvg_folder_has(&folder, is_web_evidence, is_ours);
    fsvg_arena_free(&arena);
    return status == FSVG_ERR_MEMORY ? status : FSVG_OK;
}

const fsvg_size_format fsvg_size_format_web = {
    .name = "web",
    .summary = "a web build: pages, scripts, stylesheets, wasm and maps, or a framework's folder",
    .sniff = sniff_web,
    .sniff_folder = sniff_web_folder,
    .read = read_web,
};
