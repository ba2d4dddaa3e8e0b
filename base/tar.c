#include "base/tar.h"

static bool is_tar(fsvg_str head)
{
    return fsvg_str_starts(fsvg_str_skip(head, 257), "ustar");
}

/* xz, bzip2, lzip, LZ4 and compress. */
static bool is_compressed(fsvg_str head)
{
    return fsvg_str_starts(head, "\xfd"
                                 "7zXZ") ||
           fsvg_str_starts(head, "LZIP") ||
           (fsvg_str_starts(head, "BZh") && fsvg_str_starts(fsvg_str_skip(head, 4), "1AY&SY")) ||
           fsvg_str_starts(head, "\x04\x22\x4d\x18") || fsvg_str_starts(head, "\x1f\x9d");
}

bool fsvg_may_be_tar(fsvg_str head)
{
    return is_tar(head) || is_compressed(head);
}

#ifdef FSVG_HAVE_ARCHIVE

#include "base/library.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <sys/stat.h>

/* clang-format off */
#define FUNCTIONS(F) \
    F(archive_entry_filetype) F(archive_entry_hardlink) F(archive_entry_pathname) \
    F(archive_entry_size) F(archive_errno) F(archive_error_string) F(archive_filter_bytes) \
    F(archive_read_data) F(archive_read_free) F(archive_read_new) F(archive_read_next_header) \
    F(archive_read_open) F(archive_read_support_filter_bzip2) \
    F(archive_read_support_filter_compress) F(archive_read_support_filter_gzip) \
    F(archive_read_support_filter_lz4) F(archive_read_support_filter_lzip) \
    F(archive_read_support_filter_xz) F(archive_read_support_filter_zstd) \
    F(archive_read_support_format_tar)
/* clang-format on */

enum {
    BLOCK_SIZE = 128 << 10,
    TAR_BLOCK = 512,
    SMALL_BITE = 1024, /* of compressed data, so that it cannot become too much before a check */
};

typedef struct lister {
    struct {
        FUNCTIONS(FSVG_FUNCTION_POINTER)
    } lib;
    fsvg_input *in;
    const fsvg_tar_visitor *visitor;
    fsvg_error *err;
    fsvg_arena arena;
    struct archive *outer;
    bool needs_filter, is_open;
    fsvg_status refusal;
    uint64_t stored_size; /* of the file; 0 for a pipe */
    uint64_t unpacked;    /* the sizes so far */
    char *block;          /* of a layer */
    size_t unread;
    fsvg_buffer path;
    size_t prefix_length;
} lister;

/* A pipe's length is not known, so what has come of it is set against what that has become. */
static la_ssize_t read_input(struct archive *archive, void *context, const void **bytes)
{
    lister *l = context;
    uint64_t unpacked =
        (uint64_t)FSVG_MAX(l->is_open ? l->lib.archive_filter_bytes(archive, 0) : 0, 0);
    l->refusal = fsvg_check_expansion(fsvg_input_name(l->in), fsvg_buffer_text(&l->path), unpacked,
                                      fsvg_input_stored_offset(l->in), l->err);
    if (l->refusal != FSVG_OK)
        return ARCHIVE_FATAL;
    fsvg_str window =
        fsvg_str_head(fsvg_input_peek(l->in, 1), l->needs_filter ? SMALL_BITE : SIZE_MAX);
    fsvg_input_skip(l->in, window.len);
    *bytes = window.ptr;
    return (la_ssize_t)window.len;
}

static la_ssize_t read_layer(struct archive *archive, void *context, const void **bytes)
{
    lister *l = context;
    la_ssize_t length = (la_ssize_t)l->unread;
    (void)archive;
    *bytes = l->block;
    l->unread = 0;
    return length > 0 ? length : l->lib.archive_read_data(l->outer, l->block, BLOCK_SIZE);
}

static fsvg_status fail(lister *l, struct archive *archive)
{
    const char *cause = l->lib.archive_error_string(archive);
    FSVG_TRY(l->refusal);
    FSVG_TRY(fsvg_input_status(l->in, l->err));
    if (l->lib.archive_errno(archive) == ENOMEM)
        return FSVG_ERR_MEMORY;
    return fsvg_fail(l->err, FSVG_ERR_SYNTAX,
                     "%s: at byte %" PRId64 ": the archive is cut off or damaged%s%.*s: %s",
                     fsvg_input_name(l->in),
                     (int64_t)FSVG_MAX(l->lib.archive_filter_bytes(l->outer, 0), 0),
                     l->path.len > 0 ? ", at or after " : "",
                     FSVG_EXCERPT(fsvg_buffer_text(&l->path)), cause ? cause : "it cannot be read");
}

/* Headers give the sizes, so a file is refused before it is unpacked. */
static fsvg_status check_expansion(lister *l, int64_t size)
{
    l->unpacked += FSVG_MIN((uint64_t)size, UINT64_MAX - l->unpacked);
    return l->stored_size == 0
               ? FSVG_OK
               : fsvg_check_expansion(fsvg_input_name(l->in), fsvg_buffer_text(&l->path),
                                      l->unpacked, l->stored_size, l->err);
}

static struct archive *new_tar_reader(lister *l)
{
    struct archive *archive = l->lib.archive_read_new();
    if (!archive)
        return NULL;
    l->lib.archive_read_support_filter_bzip2(archive);
    l->lib.archive_read_support_filter_compress(archive);
    l->lib.archive_read_support_filter_gzip(archive);
    l->lib.archive_read_support_filter_lz4(archive);
    l->lib.archive_read_support_filter_lzip(archive);
    l->lib.archive_read_support_filter_xz(archive);
    l->lib.archive_read_support_filter_zstd(archive);
    l->lib.archive_read_support_format_tar(archive);
    return archive;
}

/* Moves to the next regular file, and leaves its name in `path`. `*file_size` is -1 at the end. */
static fsvg_status next_file(lister *l, struct archive *archive, int64_t *file_size)
{
    struct archive_entry *entry;
    *file_size = -1;
    for (int outcome;
         (outcome = l->lib.archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
        /* A warning is of a name in some other encoding. */
        if (outcome != ARCHIVE_OK && outcome != ARCHIVE_WARN)
            return fail(l, archive);
        const char *name = l->lib.archive_entry_pathname(entry);
        int64_t size = FSVG_MAX(l->lib.archive_entry_size(entry), 0);
        l->path.len = l->prefix_length;
        FSVG_TRY(fsvg_buffer_append(&l->arena, &l->path,
                                    fsvg_str_of(name ? name : "[unreadable name]")));
        FSVG_TRY(check_expansion(l, size));
        if (l->lib.archive_entry_filetype(entry) == AE_IFREG &&
            !l->lib.archive_entry_hardlink(entry)) {
            *file_size = size;
            break;
        }
    }
    return FSVG_OK;
}

static fsvg_status visit(lister *l, int64_t size)
{
    return l->visitor->visit(l->visitor->context, fsvg_buffer_text(&l->path), size);
}

static fsvg_status list_layer(lister *l, struct archive *layer)
{
    if (l->lib.archive_read_open(layer, l, NULL, read_layer, NULL) != ARCHIVE_OK)
        return fail(l, layer);
    for (int64_t size;;) {
        FSVG_TRY(next_file(l, layer, &size));
        if (size < 0)
            return FSVG_OK;
        FSVG_TRY(visit(l, size));
    }
}

/* A container image, as `docker save` writes it, is a tar of tars and JSON files. */
static fsvg_status try_layer(lister *l, fsvg_str path, bool *is_layer)
{
    fsvg_str_drop_prefix(&path, "./");
    *is_layer = fsvg_str_ends(path, "/layer.tar") || fsvg_str_starts(path, "blobs/sha256/");
    if (!*is_layer)
        return FSVG_OK;
    if (!l->block)
        FSVG_TRY(FSVG_ALLOC(&l->arena, l->block, BLOCK_SIZE));
    la_ssize_t length = l->lib.archive_read_data(l->outer, l->block, BLOCK_SIZE);
    if (length < 0)
        return fail(l, l->outer);
    fsvg_str head = {l->block, l->unread = (size_t)length};
    *is_layer = is_tar(head) || fsvg_str_starts(head, "\x1f\x8b") ||
                fsvg_str_starts(head, "\x28\xb5\x2f\xfd");
    if (!*is_layer)
        return FSVG_OK;
    FSVG_TRY(FSVG_PUSH(&l->arena, l->path, '/'));
    l->prefix_length = l->path.len;
    struct archive *layer = new_tar_reader(l);
    fsvg_status status = layer ? list_layer(l, layer) : FSVG_ERR_MEMORY;
    l->lib.archive_read_free(layer);
    l->prefix_length = 0;
    return status;
}

static fsvg_status list_files(lister *l)
{
    for (int64_t size;;) {
        bool is_layer;
        FSVG_TRY(next_file(l, l->outer, &size));
        if (size < 0)
            return FSVG_OK;
        FSVG_TRY(try_layer(l, fsvg_buffer_text(&l->path), &is_layer));
        if (!is_layer)
            FSVG_TRY(visit(l, size));
    }
}

static fsvg_status list_tar(lister *l)
{
    l->needs_filter = is_compressed(fsvg_input_peek(l->in, TAR_BLOCK));
    l->outer = new_tar_reader(l);
    if (!l->outer)
        return FSVG_ERR_MEMORY;
    if (l->lib.archive_read_open(l->outer, l, NULL, read_input, NULL) == ARCHIVE_OK) {
        l->is_open = true;
        return list_files(l);
    }
    if (!l->needs_filter || l->lib.archive_errno(l->outer) != EILSEQ)
        return fail(l, l->outer);
    return fsvg_fail(
        l->err, FSVG_ERR_FORMAT,
        "%s: at byte 0: expected a tar archive inside this compression; unpack anything "
        "else first, as in `xz -dc FILE | flamesvg size -`",
        fsvg_input_name(l->in));
}

fsvg_status fsvg_list_tar(fsvg_input *in, const fsvg_tar_visitor *visitor, int64_t *stored_size,
                          fsvg_error *err)
{
    lister l = {.in = in, .visitor = visitor, .err = err};
    struct stat facts;
    FSVG_TRY(fsvg_load_library(FSVG_LIBARCHIVE_SONAME, "libarchive, which reads tar archives",
                               FUNCTIONS(FSVG_FUNCTION_NAME), &l.lib, err));
    if (fsvg_input_path(in) && stat(fsvg_input_path(in), &facts) == 0 && S_ISREG(facts.st_mode))
        l.stored_size = (uint64_t)facts.st_size;
    *stored_size = (int64_t)l.stored_size;
    /* libarchive turns names into the locale's encoding, and drops those that it cannot. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), hosts = uselocale(utf8);
    fsvg_status status = list_tar(&l);
    l.lib.archive_read_free(l.outer);
    uselocale(hosts);
    if (utf8)
        freelocale(utf8);
    fsvg_arena_free(&l.arena);
    return status;
}

#else

fsvg_status fsvg_list_tar(fsvg_input *in, const fsvg_tar_visitor *visitor, int64_t *stored_size,
                          fsvg_error *err)
{
    *stored_size = 0;
    (void)visitor;
    return fsvg_fail(
        err, FSVG_ERR_USAGE,
        "cannot read %s: this flamesvg was built without libarchive; unpack it, and give "
        "the folder",
        fsvg_input_name(in));
}

#endif
