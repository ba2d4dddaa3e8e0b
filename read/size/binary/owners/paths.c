#include "read/size/binary/owners/paths.h"

#include "base/map.h"

/* A library's own folder is the `depth`th after the marker, and `skipped` more lead to its files.
 */
typedef struct home {
    const char *marker;
    size_t depth, skipped;
    bool has_hash; /* after its name, where others have a version */
} home;

/* Where package managers keep sources, outside any project. */
static const home stores[] = {
    {"/registry/src/", 1, 0, false}, {"/git/checkouts/", 0, 1, true}, {"/rust/deps/", 0, 0, false},
    {"/rustc/", 2, 0, false},        {"/buildtrees/", 0, 2, false},
};

/* Where projects keep them. */
static const home copies[] = {
    {"_deps/", 0, 0, false},  {"third_party/", 0, 0, false}, {"3rdparty/", 0, 0, false},
    {"vendor/", 0, 0, false}, {"subprojects/", 0, 0, false}, {"external/", 0, 0, false},
};

static fsvg_str after_folders(fsvg_str path, size_t count)
{
    for (; count > 0; count--)
        path = fsvg_str_split(path, '/').after;
    return path;
}

/* "serde-1.0.2-rc.1", but not "sha-1". */
static void split_version(fsvg_str folder, fsvg_byte_owner *owner)
{
    owner->library = folder;
    for (size_t i = 1; i + 1 < folder.len; i++) {
        fsvg_str rest = fsvg_str_skip(folder, i + 1);
        if (folder.ptr[i] == '-' && fsvg_is_digit(rest.ptr[0]) &&
            fsvg_str_has(fsvg_str_until(fsvg_str_head(rest, 32), "-"), ".")) {
            owner->library = fsvg_str_head(folder, i);
            owner->version = rest;
            return;
        }
    }
}

static bool find_library(fsvg_str path, const home *homes, size_t count, fsvg_byte_owner *owner)
{
    for (const home *h = homes; h < homes + count; h++) {
        size_t at = fsvg_str_find(path, h->marker);
        if (at == FSVG_NOT_FOUND || (at > 0 && h->marker[0] != '/' && path.ptr[at - 1] != '/'))
            continue;
        fsvg_str rest = after_folders(fsvg_str_skip(path, at + strlen(h->marker)), h->depth);
        fsvg_str folder = fsvg_str_until(rest, "/"), inside = after_folders(rest, 1 + h->skipped);
        if (inside.len == 0)
            continue;
        if (h->has_hash && fsvg_str_has(folder, "-"))
            folder = fsvg_str_split_last(folder, '-').before;
        fsvg_str_drop_suffix(&folder, "-src");
        split_version(folder, owner);
        owner->path = inside;
        return true;
    }
    return false;
}

/* The longest folder that holds both, or is one of them; without a slash at its end. */
static fsvg_str common_folder(fsvg_str a, fsvg_str b)
{
    size_t shared = 0;
    for (size_t i = 0; i <= a.len && i <= b.len; i++) {
        if ((i == a.len || a.ptr[i] == '/') && (i == b.len || b.ptr[i] == '/'))
            shared = i;
        if (i == a.len || i == b.len || a.ptr[i] != b.ptr[i])
            break;
    }
    return fsvg_str_head(a, shared);
}

/* Holds both the source and the folder that it was compiled in, unless those are far apart. */
static fsvg_str home_of(const fsvg_compile_unit *unit)
{
    fsvg_str own = fsvg_str_split_last(unit->path, '/').before;
    fsvg_str shared = common_folder(own, unit->folder);
    return shared.len == unit->folder.len || after_folders(shared, 2).len > 0 ? shared : own;
}

/* Two folders that share only /home or /tmp are two projects. */
static bool are_near(fsvg_str a, fsvg_str b)
{
    fsvg_str shared = common_folder(a, b);
    if (!fsvg_str_starts(a, "/") || !fsvg_str_starts(b, "/"))
        return !fsvg_str_starts(a, "/") && !fsvg_str_starts(b, "/");
    return after_folders(shared, 2).len > 0 || shared.len == FSVG_MIN(a.len, b.len);
}

void fsvg_name_units(const fsvg_compile_unit *units, size_t count, uint32_t main,
                     fsvg_byte_owner *owners)
{
    for (size_t i = 0; i < count; i++) {
        owners[i] = (fsvg_byte_owner){.path = units[i].path, .is_file = true};
        if (!find_library(units[i].path, stores, FSVG_COUNT(stores), &owners[i]) &&
            main == FSVG_NONE)
            main = (uint32_t)i;
    }
    fsvg_str anchor = main == FSVG_NONE ? FSVG_STR("") : home_of(&units[main]), root = anchor;
    for (size_t i = 0; i < count; i++)
        if (owners[i].library.len == 0 && are_near(anchor, home_of(&units[i])))
            root = common_folder(root, home_of(&units[i]));
    for (size_t i = 0; i < count; i++) {
        if (owners[i].library.len > 0)
            continue;
        fsvg_str own = home_of(&units[i]);
        fsvg_str hidden = are_near(anchor, own) ? root : fsvg_str_split_last(own, '/').before;
        owners[i].path = fsvg_str_skip(units[i].path, hidden.len);
        find_library(owners[i].path, copies, FSVG_COUNT(copies), &owners[i]);
    }
}

fsvg_byte_owner fsvg_name_input(fsvg_str input)
{
    fsvg_str rest = input;
    fsvg_split parts = fsvg_str_split_last(rest, '(');
    if (!parts.found || !fsvg_str_drop_suffix(&parts.after, ")")) {
        bool is_far = fsvg_str_starts(input, "/") || fsvg_str_starts(input, "..") ||
                      fsvg_str_has(input, "\\");
        rest =
            is_far ? fsvg_str_split_last(fsvg_str_split_last(input, '/').after, '\\').after : input;
        return (fsvg_byte_owner){.path = rest, .is_file = true};
    }
    rest = fsvg_str_split_last(fsvg_str_split_last(parts.before, '/').after, '\\').after;
    if (!fsvg_str_ends(rest, ".rlib"))
        return (fsvg_byte_owner){.library = rest, .path = parts.after, .is_file = true};
    /* A crate's archive and members are named by hashes. */
    fsvg_str_drop_prefix(&rest, "lib");
    return (fsvg_byte_owner){.library = fsvg_str_until(rest, "-.")};
}
