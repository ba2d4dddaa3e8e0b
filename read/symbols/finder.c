#include "read/symbols/finder.h"

#include "read/size/web/url.h"

enum {
    LONGEST_PATH = 4096
};

/* Relative, with forward slashes. `*is_rooted` says that it started at the top of a disk. */
static fsvg_status plain_path(fsvg_arena *arena, fsvg_str wanted, fsvg_str *path, bool *is_rooted)
{
    *is_rooted = fsvg_str_starts(wanted, "/") || fsvg_str_starts(wanted, "file:");
    if (fsvg_str_has(wanted, "://"))
        FSVG_TRY(fsvg_percent_decode(arena, fsvg_url_parse(wanted).path, &wanted));
    char *slashed;
    FSVG_TRY(FSVG_ALLOC(arena, slashed, wanted.len));
    for (size_t i = 0; i < wanted.len; i++)
        slashed[i] = (char)(wanted.ptr[i] == '\\' ? '/' : wanted.ptr[i]);
    return fsvg_path_join(arena, FSVG_STR(""), (fsvg_str){slashed, wanted.len}, path);
}

/* Takes the parts that the two paths end in off `*path`, and counts them. */
static size_t take_common_end(fsvg_str *path, fsvg_str other)
{
    size_t count = 0;
    for (; path->len > 0; count++) {
        fsvg_split a = fsvg_str_split_last(*path, '/'), b = fsvg_str_split_last(other, '/');
        if (!fsvg_str_equal(a.after, b.after))
            break;
        *path = a.found ? a.before : FSVG_STR("");
        other = b.found ? b.before : FSVG_STR("");
    }
    return count;
}

static fsvg_status list(fsvg_file_finder *finder)
{
    finder->is_listed = true;
    FSVG_TRY(fsvg_folder_list(&finder->folder, finder->warnings, finder->arena, &finder->entries));
    for (uint32_t i = 0; i < finder->entries.len; i++) {
        uint32_t name;
        FSVG_TRY(fsvg_intern_add(finder->arena, &finder->base_names,
                                 fsvg_str_split_last(finder->entries.items[i].name, '/').after,
                                 &name));
        FSVG_TRY(FSVG_EXTEND(finder->arena, finder->last_by_name, (size_t)name + 1));
        FSVG_TRY(
            FSVG_PUSH(finder->arena, finder->earlier_by_entry, finder->last_by_name.items[name]));
        finder->last_by_name.items[name] = i + 1;
    }
    return FSVG_OK;
}

/* Counts the files that end in `path`, and gives one. Installed copies count only by themselves. */
static size_t find_below(const fsvg_file_finder *finder, fsvg_str path, fsvg_str *name)
{
    size_t counts[2] = {0, 0};
    uint32_t base = fsvg_intern_find(&finder->base_names, fsvg_str_split_last(path, '/').after);
    uint32_t at = base == FSVG_NONE ? 0 : finder->last_by_name.items[base];
    for (; at > 0; at = finder->earlier_by_entry.items[at - 1]) {
        const fsvg_folder_entry *entry = &finder->entries.items[at - 1];
        fsvg_str rest = path;
        take_common_end(&rest, entry->name);
        if (rest.len > 0)
            continue;
        counts[entry->is_apart]++;
        if (!entry->is_apart || counts[false] == 0)
            *name = entry->name;
    }
    return counts[false] > 0 ? counts[false] : counts[true];
}

static fsvg_status find_file(fsvg_file_finder *finder, fsvg_str path, bool is_rooted,
                             fsvg_str *name, fsvg_folder_file *file)
{
    *name = path;
    FSVG_TRY(fsvg_folder_find(&finder->folder, path, finder->arena, file));
    if (!file->path && !is_rooted) {
        if (!finder->is_listed)
            FSVG_TRY(list(finder));
        size_t count = find_below(finder, path, name);
        if (count > 0)
            return count > 1 ? FSVG_OK
                             : fsvg_folder_find(&finder->folder, *name, finder->arena, file);
    }
    while (!file->path && fsvg_path_descend(name))
        FSVG_TRY(fsvg_folder_find(&finder->folder, *name, finder->arena, file));
    return FSVG_OK;
}

fsvg_status fsvg_find_by_end(fsvg_file_finder *finder, fsvg_str wanted, fsvg_found_file *found)
{
    fsvg_str path, name;
    bool is_rooted;
    *found = (fsvg_found_file){0};
    if (wanted.len == 0 || wanted.len > LONGEST_PATH || memchr(wanted.ptr, '\0', wanted.len))
        return FSVG_OK;
    FSVG_TRY(plain_path(finder->arena, wanted, &path, &is_rooted));
    FSVG_TRY(find_file(finder, path, is_rooted, &name, &found->file));
    if (!found->file.path)
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_print(finder->arena, &name, "%s%.*s", finder->folder.real.ptr,
                              FSVG_SPREAD(name)));
    found->parts = take_common_end(&path, name);
    found->is_whole = path.len == 0;
    return FSVG_OK;
}
