#include "read/size/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

fsvg_status fsvg_folder_open(const char *path, fsvg_arena *arena, fsvg_folder *folder,
                             fsvg_error *err)
{
    char real[PATH_MAX];
    if (!realpath(path, real) || access(real, R_OK | X_OK) != 0)
        return fsvg_fail_errno(err, "open", path);
    folder->path = path;
    return fsvg_arena_print(arena, &folder->real, "%s%s", real, real[1] ? "/" : "");
}

fsvg_status fsvg_folder_path(const fsvg_folder *folder, fsvg_str name, fsvg_arena *arena,
                             const char **path)
{
    const char *slash = fsvg_str_ends(fsvg_str_of(folder->path), "/") ? "" : "/";
    fsvg_str whole;
    FSVG_TRY(fsvg_arena_print(arena, &whole, "%s%s%.*s", folder->path, slash, FSVG_SPREAD(name)));
    *path = whole.ptr;
    return FSVG_OK;
}

fsvg_status fsvg_folder_find(const fsvg_folder *folder, fsvg_str name, fsvg_arena *arena,
                             fsvg_folder_file *file)
{
    char real[PATH_MAX];
    struct stat facts;
    const char *path;
    *file = (fsvg_folder_file){0};
    if (name.len >= PATH_MAX)
        return FSVG_OK;
    FSVG_TRY(fsvg_folder_path(folder, name, arena, &path));
    if (!realpath(path, real) || stat(real, &facts) != 0 || !S_ISREG(facts.st_mode))
        return FSVG_OK;
    fsvg_str inside = fsvg_str_of(real);
    if (!fsvg_str_drop_prefix(&inside, folder->real.ptr))
        return FSVG_OK;
    file->path = path;
    file->size = (uint64_t)facts.st_size;
    return fsvg_arena_copy(arena, inside, &file->real_name);
}

typedef struct listing {
    const fsvg_folder *folder;
    bool (*wants)(fsvg_str name); /* NULL for every entry; else the first that it accepts */
    const fsvg_warnings *warnings;
    fsvg_arena *arena;
    fsvg_folder_entries entries;
    fsvg_folder_entries folders; /* each name empty or ending in a slash */
} listing;

static fsvg_status list_entry(listing *list, fsvg_folder_entry parent, int fd, const char *name)
{
    struct stat facts;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return FSVG_OK;
    if (fstatat(fd, name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
        facts.st_mode = 0;
    fsvg_folder_entry entry = {.size = S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0,
                               .is_link = !S_ISREG(facts.st_mode),
                               .is_apart = parent.is_apart || strcmp(name, "node_modules") == 0 ||
                                           strcmp(name, ".git") == 0};
    if (list->wants && entry.is_apart)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_print(list->arena, &entry.name, "%s%s%s", parent.name.ptr, name,
                              S_ISDIR(facts.st_mode) ? "/" : ""));
    if (S_ISDIR(facts.st_mode))
        return FSVG_PUSH(list->arena, list->folders, entry);
    if (list->wants && !list->wants(entry.name))
        return FSVG_OK;
    return FSVG_PUSH(list->arena, list->entries, entry);
}

static fsvg_status list_folder(listing *list, fsvg_folder_entry parent)
{
    const char *path;
    FSVG_TRY(fsvg_folder_path(list->folder, parent.name, list->arena, &path));
    DIR *stream = opendir(path);
    if (!stream && errno == ENOMEM)
        return FSVG_ERR_MEMORY;
    if (!stream) {
        fsvg_error why;
        fsvg_describe_errno(&why, "open", path);
        fsvg_warn(list->warnings, "%s", why.message);
        return FSVG_OK;
    }
    fsvg_status status = FSVG_OK;
    for (const struct dirent *entry; status == FSVG_OK && (entry = readdir(stream)) != NULL;)
        status = list_entry(list, parent, dirfd(stream), entry->d_name);
    closedir(stream);
    return status;
}

static fsvg_status list_folders(listing *list)
{
    FSVG_TRY(FSVG_PUSH(list->arena, list->folders, (fsvg_folder_entry){.name = FSVG_STR("")}));
    for (size_t i = 0; i < list->folders.len && !(list->wants && list->entries.len > 0); i++)
        FSVG_TRY(list_folder(list, list->folders.items[i]));
    return FSVG_OK;
}

static int by_name(const void *a, const void *b)
{
    return fsvg_str_compare(((const fsvg_folder_entry *)a)->name,
                            ((const fsvg_folder_entry *)b)->name);
}

fsvg_status fsvg_folder_list(const fsvg_folder *folder, const fsvg_warnings *warnings,
                             fsvg_arena *arena, fsvg_folder_entries *entries)
{
    listing list = {.folder = folder, .warnings = warnings, .arena = arena};
    FSVG_TRY(list_folders(&list));
    *entries = list.entries;
    if (entries->len > 1)
        qsort(entries->items, entries->len, sizeof *entries->items, by_name);
    return FSVG_OK;
}

fsvg_status fsvg_folder_has(const fsvg_folder *folder, bool (*wants)(fsvg_str name), bool *has)
{
    fsvg_arena arena = {0};
    listing list = {
        .folder = folder, .wants = wants, .warnings = &(fsvg_warnings){0}, .arena = &arena};
    fsvg_status status = list_folders(&list);
    *has = list.entries.len > 0;
    fsvg_arena_free(&arena);
    return status;
}

/* The first entry whose start is past `prefix`, or with a `bias` of 1 not before it. */
static size_t bound(fsvg_folder_entries entries, fsvg_str prefix, int bias)
{
    size_t low = 0;
    for (size_t high = entries.len; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = fsvg_str_compare(fsvg_str_head(entries.items[middle].name, prefix.len), prefix);
        if (order < 0 || (order == 0 && bias == 0))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

fsvg_folder_entries fsvg_entries_under(fsvg_folder_entries entries, fsvg_str prefix)
{
    size_t first = bound(entries, prefix, 1), count = bound(entries, prefix, 0) - first;
    return (fsvg_folder_entries){count > 0 ? entries.items + first : NULL, count, count};
}
