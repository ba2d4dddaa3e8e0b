/* A tar or zip archive, as the folder that it would unpack to. A zip's packed sizes stand as its
 * gzip sizes, and with its headers add up to its length. */
#include "base/tar.h"
#include "read/reader.h"
#include "read/size/archives/zip.h"
#include "read/size/formats.h"
#include "read/size/hierarchy.h"
#include "read/size/whole.h"

static fsvg_status add_file(fsvg_hierarchy *tree, fsvg_str path, int64_t size, int64_t packed_size)
{
    uint32_t source = FSVG_NONE;
    FSVG_TRY(fsvg_hierarchy_follow(tree, path, &source));
    if (source == FSVG_NONE)
        FSVG_TRY(fsvg_hierarchy_leaf(tree, FSVG_STR(FSVG_UNNAMED), &source));
    /* Of two files with one path, the later replaces the earlier. */
    tree->module->sources.items[source].size.in[FSVG_SIZE_RAW] = 0;
    return fsvg_hierarchy_weigh_all(
        tree, source, &(fsvg_sizes){{[FSVG_SIZE_RAW] = size, [FSVG_SIZE_GZIP] = packed_size}});
}

static fsvg_status add_tar_file(void *tree, fsvg_str path, int64_t size)
{
    return add_file(tree, path, size, 0);
}

static fsvg_status read_tar(fsvg_size_reader *reader)
{
    fsvg_hierarchy tree;
    FSVG_TRY(fsvg_hierarchy_begin(reader, &tree));
    FSVG_TRY(fsvg_list_tar(reader->in, &(fsvg_tar_visitor){add_tar_file, &tree},
                           &tree.module->packed_bytes, reader->err));
    return fsvg_hierarchy_finish(&tree, FSVG_STR(FSVG_UNNAMED));
}

static fsvg_status read_zip(fsvg_size_reader *reader, fsvg_str bytes)
{
    const char *name = fsvg_input_name(reader->in);
    fsvg_hierarchy tree;
    fsvg_zip_files files = {0};
    uint64_t unpacked = 0, headers = bytes.len;
    uint32_t source = FSVG_NONE;
    FSVG_TRY(fsvg_list_zip(name, bytes, &reader->scratch, &files, reader->err));
    FSVG_TRY(fsvg_hierarchy_begin(reader, &tree));
    tree.module->has[FSVG_SIZE_GZIP] = true;
    for (size_t i = 0; i < files.len; i++) {
        const fsvg_zip_file *file = &files.items[i];
        unpacked += FSVG_MIN(file->size, (uint64_t)FSVG_MAX_BUNDLE_BYTES);
        headers -= file->packed_size;
        FSVG_TRY(fsvg_check_expansion(name, file->path, unpacked, bytes.len, reader->err));
        FSVG_TRY(add_file(&tree, file->path, (int64_t)file->size, (int64_t)file->packed_size));
    }
    FSVG_TRY(fsvg_hierarchy_leaf(&tree, FSVG_STR("[zip headers]"), &source));
    FSVG_TRY(fsvg_hierarchy_weigh_all(&tree, source,
                                      &(fsvg_sizes){{[FSVG_SIZE_GZIP] = (int64_t)headers}}));
    return fsvg_hierarchy_finish(&tree, FSVG_STR(FSVG_UNNAMED));
}

static fsvg_status read_archive(fsvg_size_reader *reader)
{
    fsvg_status status = fsvg_is_zip(fsvg_input_peek(reader->in, FSVG_SNIFF_SIZE))
                             ? fsvg_read_whole(reader, read_zip)
                             : read_tar(reader);
    return status == FSVG_ERR_OVERFLOW ? fsvg_fail_at(reader->err, reader->in, FSVG_ERR_LIMIT,
                                                      "sizes add up past the limit of 2^60 bytes")
                                       : status;
}

static bool sniff_archive(const char *path, fsvg_str head)
{
    (void)path;
    return fsvg_is_zip(head) || fsvg_may_be_tar(head);
}

const fsvg_size_format fsvg_size_format_archive = {
    .name = "archive",
    .summary = "a tar or zip archive: also a jar, wheel, npm package, container layer or image",
    .sniff = sniff_archive,
    .read = read_archive,
};
