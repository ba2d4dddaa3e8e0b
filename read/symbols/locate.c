#include "read/symbols/locate.h"

#include "base/compress/gzip.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef __linux__
#include <elf.h>
#include <linux/fs.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#endif

#define SYSTEM_FOLDER "/usr/lib/debug"

enum {
    BREAKPAD_DIGITS = 32
};

typedef struct search {
    fsvg_locator *locator;
    fsvg_image_files *files;
    fsvg_str build_id;
    bool has_checksum; /* a debug link's, which stands in for a build id */
    uint64_t checksum;
    fsvg_strs paths; /* still to be tried */
} search;

/* Old versions of perf pad an id with zeros, and Breakpad's keep only its first 16 bytes. */
bool fsvg_is_same_build(fsvg_str recorded, fsvg_str found)
{
    if (found.len == 0 || recorded.len < FSVG_MIN(found.len, BREAKPAD_DIGITS))
        return false;
    for (size_t i = 0; i < recorded.len; i++)
        if (fsvg_to_lower(recorded.ptr[i]) != (i < found.len ? found.ptr[i] : '0'))
            return false;
    return true;
}

bool fsvg_is_regular_file(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* Passes over a file that is not ELF or cannot be read. A build without libelf reads none, which
 * matters only to a user who gave --symbols. */
static fsvg_status keep_if_open(const fsvg_locator *locator, fsvg_status status, fsvg_elf **elf)
{
    if (status == FSVG_OK)
        return FSVG_OK;
    fsvg_elf_close(*elf);
    *elf = NULL;
    return status == FSVG_ERR_MEMORY || (status == FSVG_ERR_USAGE && locator->folder) ? status
                                                                                      : FSVG_OK;
}

static fsvg_status open_if_elf(const fsvg_locator *locator, const char *path, fsvg_elf **elf)
{
    *elf = NULL;
    return fsvg_is_regular_file(path)
               ? keep_if_open(locator, fsvg_elf_open(path, elf, locator->err), elf)
               : FSVG_OK;
}

FSVG_PRINTF(3, 4)
static fsvg_status add_path(fsvg_arena *arena, fsvg_strs *paths, const char *format, ...)
{
    fsvg_str path;
    va_list args;
    va_start(args, format);
    fsvg_status status = fsvg_arena_print_list(arena, &path, format, args);
    va_end(args);
    return status == FSVG_OK ? FSVG_PUSH(arena, *paths, path) : status;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static fsvg_status list_paths(fsvg_locator *locator)
{
    if (fsvg_is_regular_file(locator->folder))
        return FSVG_PUSH(locator->arena, locator->listed_paths, fsvg_str_of(locator->folder));
    struct dirent **entries;
    int count = scandir(locator->folder, &entries, NULL, by_name);
    if (count < 0)
        return fsvg_fail_errno(locator->err, "list the --symbols folder", locator->folder);
    fsvg_status status = FSVG_OK;
    for (int i = 0; i < count; i++) {
        if (status == FSVG_OK)
            status = add_path(locator->arena, &locator->listed_paths, "%s/%s", locator->folder,
                              entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

/* So that a file is found under any name. */
static fsvg_status list_folder(fsvg_locator *locator)
{
    if (locator->has_listed_folder)
        return FSVG_OK;
    FSVG_TRY(list_paths(locator));
    FSVG_TRY(FSVG_EXTEND(locator->arena, locator->listed_build_ids, locator->listed_paths.len));
    for (size_t i = 0; i < locator->listed_paths.len; i++) {
        fsvg_elf *elf;
        FSVG_TRY(open_if_elf(locator, locator->listed_paths.items[i].ptr, &elf));
        fsvg_status status = elf ? fsvg_arena_copy(locator->arena, fsvg_elf_build_id(elf),
                                                   &locator->listed_build_ids.items[i])
                                 : FSVG_OK;
        fsvg_elf_close(elf);
        FSVG_TRY(status);
    }
    locator->has_listed_folder = true;
    return FSVG_OK;
}

static fsvg_status add_by_id(fsvg_arena *arena, const char *root, const char *below,
                             fsvg_str build_id, const char *suffix, fsvg_strs *paths)
{
    if (!root || build_id.len <= 2)
        return FSVG_OK;
    return add_path(arena, paths, "%s%s/.build-id/%.2s/%.*s%s", root, below, build_id.ptr,
                    FSVG_SPREAD(fsvg_str_skip(build_id, 2)), suffix);
}

fsvg_status fsvg_list_cached_paths(fsvg_locator *locator, fsvg_str build_id, const char *name,
                                   fsvg_strs *paths)
{
    fsvg_str suffix;
    FSVG_TRY(fsvg_arena_print(locator->arena, &suffix, "/%s", name));
    FSVG_TRY(add_by_id(locator->arena, locator->folder, "", build_id, suffix.ptr, paths));
    const char *cache = getenv("PERF_BUILDID_DIR");
    return add_by_id(locator->arena, cache ? cache : getenv("HOME"), cache ? "" : "/.debug",
                     build_id, suffix.ptr, paths);
}

static fsvg_status add_from_folder(search *s, fsvg_str path)
{
    fsvg_locator *locator = s->locator;
    fsvg_arena *arena = locator->arena;
    const char *folder = locator->folder;
    if (!folder)
        return FSVG_OK;
    FSVG_TRY(list_folder(locator));
    FSVG_TRY(add_by_id(arena, folder, "", s->build_id, ".debug", &s->paths));
    FSVG_TRY(add_by_id(arena, folder, SYSTEM_FOLDER, s->build_id, ".debug", &s->paths));
    FSVG_TRY(add_path(arena, &s->paths, "%s/%.*s.debug", folder,
                      FSVG_SPREAD(fsvg_str_split_last(path, '/').after)));
    for (fsvg_str tail = path.len < PATH_MAX ? path : FSVG_STR(""); tail.len > 0;
         tail = fsvg_str_split(tail, '/').after)
        if (tail.ptr[0] != '/')
            FSVG_TRY(add_path(arena, &s->paths, "%s/%.*s", folder, FSVG_SPREAD(tail)));
    for (size_t i = 0; i < locator->listed_paths.len; i++)
        if (fsvg_is_same_build(s->build_id, locator->listed_build_ids.items[i]))
            FSVG_TRY(FSVG_PUSH(arena, s->paths, locator->listed_paths.items[i]));
    return FSVG_OK;
}

static fsvg_status add_from_system(search *s)
{
    static const char *const cached[] = {"elf", "vdso", "debug"};
    FSVG_TRY(add_by_id(s->locator->arena, SYSTEM_FOLDER, "", s->build_id, ".debug", &s->paths));
    for (size_t i = 0; i < FSVG_COUNT(cached); i++)
        FSVG_TRY(fsvg_list_cached_paths(s->locator, s->build_id, cached[i], &s->paths));
    return FSVG_OK;
}

/* .gnu_debuglink holds a file's name and, in its last four bytes, that file's CRC-32. */
static fsvg_status add_from_link(search *s, const char *path)
{
    const fsvg_elf *code = s->files->code;
    fsvg_arena *arena = s->locator->arena;
    fsvg_str link = fsvg_elf_section_bytes(code, fsvg_elf_find_section(code, ".gnu_debuglink"));
    fsvg_str name = fsvg_str_split(link, '\0').before;
    if (link.len < name.len + 4)
        return FSVG_OK;
    s->has_checksum = true;
    s->checksum = fsvg_elf_number(code, link, link.len - 4, 4);
    if (s->locator->folder)
        FSVG_TRY(add_path(arena, &s->paths, "%s/%.*s", s->locator->folder, FSVG_SPREAD(name)));
    char real[PATH_MAX];
    if (!path || !realpath(path, real))
        return FSVG_OK;
    fsvg_str folder = fsvg_str_split_last(fsvg_str_of(real), '/').before;
    static const char *const places[][2] = {{"", ""}, {"", "/.debug"}, {SYSTEM_FOLDER, ""}};
    for (size_t i = 0; i < FSVG_COUNT(places); i++)
        FSVG_TRY(add_path(arena, &s->paths, "%s%.*s%s/%.*s", places[i][0], FSVG_SPREAD(folder),
                          places[i][1], FSVG_SPREAD(name)));
    return FSVG_OK;
}

typedef enum detail {
    NOTHING,
    EXPORTED_NAMES,
    ALL_NAMES,
    DEBUG_INFORMATION,
} detail;

static detail detail_of(const fsvg_elf *elf)
{
    if (!elf)
        return NOTHING;
    if (fsvg_elf_has_dwarf(elf))
        return DEBUG_INFORMATION;
    return fsvg_elf_layout_of(elf)->is_stripped ? EXPORTED_NAMES : ALL_NAMES;
}

static void keep_if_better(fsvg_image_files *files, fsvg_elf *elf)
{
    if (!files->code && !fsvg_elf_is_debug_only(elf))
        files->code = elf;
    fsvg_elf *spare = elf;
    if (detail_of(elf) > detail_of(files->symbols)) {
        spare = files->symbols;
        files->symbols = elf;
    }
    if (spare != files->code)
        fsvg_elf_close(spare);
}

/* With no id and no link, only the user's --symbols vouches for a file. */
static bool belongs(const search *s, const fsvg_elf *elf)
{
    fsvg_str bytes = fsvg_elf_bytes(elf);
    if (s->build_id.len > 0)
        return fsvg_is_same_build(s->build_id, fsvg_elf_build_id(elf));
    return !s->has_checksum || fsvg_crc32(bytes) == s->checksum;
}

static fsvg_status try_paths(search *s)
{
    fsvg_image_files *files = s->files;
    for (size_t i = 0; i < s->paths.len; i++) {
        if (files->code && detail_of(files->symbols) == DEBUG_INFORMATION)
            break;
        fsvg_elf *elf;
        FSVG_TRY(open_if_elf(s->locator, s->paths.items[i].ptr, &elf));
        if (elf && belongs(s, elf)) {
            keep_if_better(files, elf);
            if (s->build_id.len == 0)
                FSVG_TRY(fsvg_arena_copy(s->locator->arena, fsvg_elf_build_id(files->symbols),
                                         &s->build_id));
        } else if (elf) {
            files->other_build = s->paths.items[i].ptr;
            fsvg_elf_close(elf);
        }
    }
    s->paths.len = 0;
    return FSVG_OK;
}

/* The file with the code knows its whole build id, and may name its debug file. */
static fsvg_status follow_code(search *s, const char *path)
{
    s->build_id = fsvg_elf_build_id(s->files->code);
    FSVG_TRY(add_from_link(s, path));
    FSVG_TRY(add_from_folder(s, fsvg_str_of(path)));
    FSVG_TRY(add_from_system(s));
    return try_paths(s);
}

fsvg_status fsvg_locate_symbols(fsvg_locator *locator, fsvg_elf *code, const char *path,
                                fsvg_image_files *files)
{
    *files = (fsvg_image_files){.code = code, .symbols = code};
    search s = {.locator = locator, .files = files};
    if (locator->folder && fsvg_is_regular_file(locator->folder))
        FSVG_TRY(FSVG_PUSH(locator->arena, s.paths, fsvg_str_of(locator->folder)));
    return follow_code(&s, path);
}

bool fsvg_runs_same_release(const fsvg_image *image)
{
    struct utsname system;
    return image->recorded_at != 0 && uname(&system) == 0 &&
           (image->kernel_release.len == 0 || fsvg_str_is(image->kernel_release, system.release));
}

/* The kernel maps the same vDSO into every process, ours too. Its section headers come last. */
static fsvg_str own_vdso(void)
{
#if defined(__linux__) && UINTPTR_MAX == UINT64_MAX
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel hands it over */
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (header)
        return (fsvg_str){(const char *)header,
                          header->e_shoff + (size_t)header->e_shnum * header->e_shentsize};
#endif
    return FSVG_STR("");
}

static fsvg_status try_own_vdso(search *s, const fsvg_image *image)
{
    fsvg_locator *locator = s->locator;
    fsvg_str bytes;
    fsvg_elf *elf;
    if (s->build_id.len == 0 && !fsvg_runs_same_release(image))
        return FSVG_OK;
    FSVG_TRY(fsvg_arena_copy(locator->arena, own_vdso(), &bytes));
    FSVG_TRY(
        keep_if_open(locator, fsvg_elf_open_bytes("[vdso]", bytes, 0, &elf, locator->err), &elf));
    if (elf && belongs(s, elf))
        keep_if_better(s->files, elf);
    else
        fsvg_elf_close(elf);
    return FSVG_OK;
}

/* A new file often gets the inode of the one that it replaces, but never its generation. */
static bool has_generation(const char *path, uint32_t generation)
{
    union {
        long room;
        uint32_t number;
    } found = {.number = generation};
#ifdef __linux__
    int fd = generation != 0 && fsvg_is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        ioctl(fd, FS_IOC_GETVERSION, &found);
        close(fd);
    }
#else
    (void)path;
#endif
    return found.number == generation;
}

/* An overlay file system keeps more in the upper half of an inode's number. */
static bool is_unchanged(const fsvg_image *image, const struct stat *facts)
{
    return facts->st_mtime <= image->recorded_at &&
           (image->inode == 0 || (uint32_t)facts->st_ino == (uint32_t)image->inode) &&
           has_generation(image->path.ptr, image->generation);
}

static fsvg_status add_mapped_path(search *s, const fsvg_image *image)
{
    struct stat facts;
    if (s->build_id.len == 0 && (image->recorded_at == 0 || stat(image->path.ptr, &facts) != 0))
        return FSVG_OK;
    if (s->build_id.len > 0 || is_unchanged(image, &facts))
        return FSVG_PUSH(s->locator->arena, s->paths, image->path);
    s->files->other_build = image->path.ptr;
    return FSVG_OK;
}

fsvg_status fsvg_locate_image(fsvg_locator *locator, const fsvg_image *image,
                              fsvg_image_files *files)
{
    *files = (fsvg_image_files){0};
    search s = {.locator = locator, .files = files, .build_id = image->build_id};
    if (image->kind == FSVG_IMAGE_VDSO)
        FSVG_TRY(try_own_vdso(&s, image));
    else
        FSVG_TRY(add_mapped_path(&s, image));
    FSVG_TRY(try_paths(&s));
    if (!files->code) {
        FSVG_TRY(add_from_folder(&s, image->path));
        FSVG_TRY(add_from_system(&s));
        FSVG_TRY(try_paths(&s));
    } else if (locator->folder) {
        FSVG_TRY(list_folder(locator));
    }
    bool is_whole = detail_of(files->symbols) == DEBUG_INFORMATION;
    return files->code && !is_whole ? follow_code(&s, fsvg_elf_path(files->code)) : FSVG_OK;
}

void fsvg_image_files_close(fsvg_image_files *files)
{
    if (files->symbols != files->code)
        fsvg_elf_close(files->symbols);
    fsvg_elf_close(files->code);
    *files = (fsvg_image_files){0};
}
