/* du's output: a size, a tab and a path, where a folder's size includes all that is in it. */
#include "read/size/lists/amount.h"
#include "read/size/lists/rows.h"

enum {
    BLOCK_BYTES = 4096,
    BLOCK_KIBIBYTES = 4,
    BLOCK_SECTORS = 8,
    SMALL_FILE = 64,
    TOO_MANY_FOR_CHANCE = 8, /* different sizes that are all multiples of a block */
};

typedef struct du_line {
    int64_t size;
    bool has_unit; /* du -h */
    fsvg_str path;
} du_line;

/* du --time puts a column like "2031-05-17 09:30" before the path. */
static fsvg_str without_time(fsvg_str path)
{
    if (path.len < 11 || path.ptr[4] != '-' || path.ptr[7] != '-' || !fsvg_is_digit(path.ptr[0]))
        return path;
    fsvg_split parts = fsvg_str_split(path, '\t');
    return parts.found ? parts.after : path;
}

static bool parse_line(fsvg_str line, du_line *parsed)
{
    fsvg_amount amount;
    line = fsvg_str_trim_start(line);
    size_t length = 0;
    while (length < line.len && !fsvg_is_space(line.ptr[length]))
        length++;
    if (length == 0 || length + 1 >= line.len ||
        !fsvg_parse_amount(fsvg_str_head(line, length), 1, &amount) || amount.doubtful_mark ||
        (amount.has_fraction && amount.is_in_bytes))
        return false;
    *parsed =
        (du_line){amount.bytes, !amount.is_in_bytes, without_time(fsvg_str_skip(line, length + 1))};
    if (line.ptr[length] == '\t')
        return true;
    /* Copied from a terminal, the tab has become spaces. */
    parsed->path = fsvg_str_trim_start(parsed->path);
    return fsvg_str_starts(parsed->path, ".") || fsvg_str_starts(parsed->path, "/");
}

bool fsvg_is_du_line(fsvg_str line)
{
    du_line parsed;
    return parse_line(line, &parsed) && !fsvg_str_starts(parsed.path, "\"") &&
           !fsvg_str_has(parsed.path, "\t");
}

/* What tells bytes from KiB, since files on disk take whole blocks, and so do most folders. */
typedef struct clues {
    bool has_odd_size, has_one_block, has_odd_sectors;
    int64_t distinct[TOO_MANY_FOR_CHANCE];
    size_t distinct_count;
    size_t files, small_files;
    size_t folders, folders_like_bytes, folders_like_kibibytes;
} clues;

static void note_size(clues *seen, int64_t size)
{
    seen->has_odd_size |= size % BLOCK_KIBIBYTES != 0;
    seen->has_odd_sectors |= size % BLOCK_SECTORS != 0;
    seen->has_one_block |= size == BLOCK_KIBIBYTES;
    if (size == 0 || seen->distinct_count == TOO_MANY_FOR_CHANCE)
        return;
    for (size_t i = 0; i < seen->distinct_count; i++)
        if (seen->distinct[i] == size)
            return;
    seen->distinct[seen->distinct_count++] = size;
}

static void note_folder(clues *seen, int64_t own_size)
{
    seen->folders += own_size > 0;
    seen->folders_like_bytes += own_size == BLOCK_BYTES;
    seen->folders_like_kibibytes += own_size == BLOCK_KIBIBYTES;
}

static fsvg_status gather_clues(fsvg_size_list *list, clues *seen)
{
    const fsvg_sources *sources = &list->tree.module->sources;
    bool *is_folder;
    FSVG_TRY(FSVG_ALLOC(&list->reader->scratch, is_folder, sources->len));
    note_folder(seen, list->top);
    for (size_t i = sources->len; i-- > 0;) {
        const fsvg_source *source = &sources->items[i];
        if (source->parent != FSVG_NONE)
            is_folder[source->parent] = true;
        int64_t size = source->size.in[FSVG_SIZE_RAW];
        if (is_folder[i])
            note_folder(seen, size);
        seen->files += !is_folder[i] && size > 0;
        seen->small_files += !is_folder[i] && size > 0 && size < SMALL_FILE;
        note_size(seen, size);
    }
    return FSVG_OK;
}

static bool are_all_round(const clues *seen)
{
    for (size_t i = 0; i < seen->distinct_count; i++)
        if (seen->distinct[i] % 100 != 0 && seen->distinct[i] % 256 != 0)
            return false;
    return true;
}

static fsvg_status work_out_unit(fsvg_size_list *list, int64_t *unit)
{
    clues seen = {0};
    const char *name = fsvg_input_name(list->reader->in);
    FSVG_TRY(gather_clues(list, &seen));
    *unit = FSVG_DU_BYTES;
    if (seen.folders_like_bytes * 2 > seen.folders || seen.distinct_count == 0)
        return FSVG_OK;
    const char *sectors =
        seen.has_odd_sectors ? "" : "; on macOS, du counts half KiB unless it has -k";
    bool is_in_blocks = !seen.has_odd_size &&
                        (seen.has_one_block ||
                         (seen.distinct_count == TOO_MANY_FOR_CHANCE && !are_all_round(&seen)));
    if (seen.folders_like_kibibytes * 2 > seen.folders || is_in_blocks) {
        *unit = FSVG_DU_KIBIBYTES;
        return fsvg_bundle_note(list->reader->bundle,
                                "The sizes in %s come in disk blocks, so they are read as KiB, as "
                                "`du -ak` writes them; if they are bytes, give --from du-ab%s",
                                name, sectors);
    }
    /* A file system that compresses has no blocks, but in KiB its files are mostly tiny numbers. */
    if (seen.has_odd_size && seen.small_files * 2 <= seen.files)
        return FSVG_OK;
    return fsvg_bundle_note(
        list->reader->bundle,
        "%s does not show whether its sizes are bytes or KiB; they are read as bytes, so give "
        "--from du-ak if du had -k, or --from du-ab if it had -b%s",
        name, sectors);
}

static fsvg_status multiply(int64_t *size, int64_t unit)
{
    if (*size > FSVG_MAX_BUNDLE_BYTES / unit)
        return FSVG_ERR_OVERFLOW;
    *size *= unit;
    return FSVG_OK;
}

fsvg_status fsvg_read_du(fsvg_size_list *list, int64_t unit)
{
    for (fsvg_str line; fsvg_input_next_line(list->reader->in, &line);) {
        du_line parsed;
        uint32_t row;
        if (!parse_line(line, &parsed)) {
            if (fsvg_str_trim(line).len > 0)
                FSVG_TRY(fsvg_list_stray(list, line));
            continue;
        }
        unit = parsed.has_unit ? FSVG_DU_BYTES : unit;
        FSVG_TRY(fsvg_list_find(list, parsed.path, &row));
        *fsvg_list_size_of(list, row) = 0; /* du may be given a path twice */
        FSVG_TRY(fsvg_list_weigh(list, row, parsed.size));
    }
    FSVG_TRY(fsvg_list_settle(list, true));
    if (unit == FSVG_DU_UNKNOWN)
        FSVG_TRY(work_out_unit(list, &unit));
    for (uint32_t i = 0; unit > 1 && i < list->tree.module->sources.len; i++)
        FSVG_TRY(multiply(fsvg_list_size_of(list, i), unit));
    return multiply(&list->top, unit);
}
