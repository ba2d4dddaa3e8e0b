#include "read/size/lists/list.h"

#include "base/json/json.h"
#include "read/reader.h"
#include "read/size/formats.h"
#include "read/size/lists/rows.h"

#include <inttypes.h>

enum {
    SNIFFED_LINES = 200,
    /* Stacks make long lines, and every folded file is looked at here first. */
    SNIFFED_BYTES = 8192,
    FEWEST_LINES = 4,
    LATEST_HEADER = 30, /* lines from the top */
};

/* What the first lines of a text look like. */
typedef struct census {
    size_t lines, du, rows;
    /* Rows with a unit, with a file's name, with that in a folder, and with only a word and number.
     */
    size_t sized_rows, file_rows, path_rows, word_rows;
    size_t counted_rows; /* they end in a blank and a number, as folded stacks do */
    size_t counted_paths, counted_stacks;
    fsvg_row_look header; /* or else the last row of titles before the data */
} census;

static bool has_header(const census *seen)
{
    return seen->header.kind == FSVG_ROW_HEADER;
}

static void count_evidence(census *seen, fsvg_row_look look)
{
    seen->sized_rows += look.has_unit;
    seen->file_rows += look.has_extension;
    seen->path_rows += look.has_extension && look.has_slash;
    seen->word_rows += look.texts + look.amounts == 2 && look.texts == 1 &&
                       (!look.has_blank || look.has_extension);
}

static void count_row(census *seen, fsvg_str line)
{
    fsvg_str name = fsvg_str_trim_end(line);
    while (name.len > 0 && (fsvg_is_digit(name.ptr[name.len - 1]) || name.ptr[name.len - 1] == '.'))
        name.len--;
    seen->rows++;
    if (name.len == 0 || !fsvg_is_space(name.ptr[name.len - 1]))
        return;
    seen->counted_rows++;
    while (name.len > 0 &&
           (fsvg_is_digit(name.ptr[name.len - 1]) || fsvg_is_space(name.ptr[name.len - 1])))
        name.len--; /* the rest of a number such as 1 500 */
    fsvg_str_drop_suffix(&name, ";");
    if (fsvg_str_has(name, ";"))
        seen->counted_stacks++;
    else
        seen->counted_paths += fsvg_str_has(name, "/") || fsvg_str_has(name, "\\");
}

/* Takes the next line that may be a row, until enough were seen. `start` is where they began. */
static bool next_sniffed(fsvg_str *head, const char *start, size_t seen, fsvg_str *line)
{
    while (seen < SNIFFED_LINES && fsvg_str_next_line(head, line)) {
        if (seen >= FEWEST_LINES && line->ptr - start > SNIFFED_BYTES)
            break;
        if (fsvg_str_trim(*line).len > 0 && !fsvg_str_starts(*line, "du: "))
            return true;
    }
    return false;
}

static fsvg_str whole_lines(fsvg_str head)
{
    return head.len >= FSVG_SNIFF_SIZE ? fsvg_str_split_last(head, '\n').before : head;
}

/* Far quicker than a census, which takes every frame of a stack for a field. */
static bool is_mostly_stacks(fsvg_str head)
{
    census seen = {0};
    for (fsvg_str rest = whole_lines(head), line; next_sniffed(&rest, head.ptr, seen.rows, &line);)
        count_row(&seen, line);
    return seen.counted_stacks * 2 > seen.rows;
}

static census take_census(fsvg_str head)
{
    census seen = {0};
    for (fsvg_str rest = whole_lines(head), line;
         next_sniffed(&rest, head.ptr, seen.lines, &line);) {
        fsvg_row_look look = fsvg_look_at_row(line);
        bool is_early = seen.lines < LATEST_HEADER && seen.rows <= 2 && !has_header(&seen);
        if (is_early &&
            (look.kind == FSVG_ROW_HEADER || (look.kind == FSVG_ROW_TITLES && seen.rows == 0)))
            seen.header = look;
        seen.lines++;
        seen.du += fsvg_is_du_line(line);
        if (look.kind == FSVG_ROW_DATA) {
            count_evidence(&seen, look);
            count_row(&seen, line);
        }
    }
    return seen;
}

static bool is_du(const census *seen)
{
    return !has_header(seen) && seen->du * 2 >= seen->lines && seen->du >= seen->rows &&
           seen->du > 0;
}

/* Numbers beside names may be times, counts or codes. Something must say that they are sizes: a
 * title, a unit or the names of files. With no titles at all, a word and a number are enough for a
 * user who asked for sizes. */
static bool is_table(const census *seen, bool beside_folded)
{
    const fsvg_row_look *header = &seen->header;
    size_t half = seen->rows / 2;
    if (has_header(seen) && header->titles_size && (header->titles_path || header->texts == 2))
        return seen->rows > 0 || seen->lines == 1 || !beside_folded;
    if (seen->rows == 0 || (seen->rows * 2 < seen->lines && !has_header(seen)))
        return false;
    if (seen->sized_rows > half || seen->path_rows > half)
        return true;
    if (has_header(seen))
        return header->titles_path && seen->file_rows > half;
    return header->kind == FSVG_ROW_OTHER && seen->word_rows > half &&
           (!beside_folded || seen->file_rows > half || seen->counted_paths > half);
}

static bool is_d3(fsvg_str head)
{
    static const char *const keys[] = {"name", "value"};
    return fsvg_json_head_find(head, "children", NULL) == FSVG_JSON_ARRAY ||
           fsvg_json_head_find(head, "0.children", NULL) == FSVG_JSON_ARRAY ||
           (fsvg_json_head_find(head, "0.name", NULL) == FSVG_JSON_STRING &&
            fsvg_json_head_find(head, "0.value", NULL) == FSVG_JSON_NUMBER) ||
           fsvg_json_head_keys(head, keys, FSVG_COUNT(keys)) == 3;
}

static bool is_json(fsvg_str head)
{
    fsvg_str text = fsvg_str_trim_start(head);
    fsvg_str_drop_prefix(&text, "[");
    text = fsvg_str_trim_start(text);
    return fsvg_str_drop_prefix(&text, "{") && fsvg_str_starts(fsvg_str_trim_start(text), "\"");
}

static bool has_bare_cr_endings(fsvg_str head)
{
    return !fsvg_str_has(head, "\n") && fsvg_str_has(fsvg_str_trim_end(head), "\r");
}

bool fsvg_sniff_size_list(fsvg_str head, bool beside_folded)
{
    if (is_json(head))
        return is_d3(head);
    if ((beside_folded && is_mostly_stacks(head)) || fsvg_str_split(head, '\0').found)
        return false;
    /* Such a list is taken, to be refused with the cause. */
    census seen = take_census(has_bare_cr_endings(head) ? fsvg_str_until(head, "\r") : head);
    if (beside_folded && seen.counted_stacks * 2 > seen.rows)
        return false;
    if (is_du(&seen))
        return true;
    if (!is_table(&seen, beside_folded))
        return false;
    return !beside_folded || has_header(&seen) || seen.counted_rows * 2 <= seen.rows ||
           seen.counted_paths * 2 > seen.rows;
}

static fsvg_status read_text(fsvg_size_list *list, fsvg_str head, bool is_from_du)
{
    fsvg_size_reader *reader = list->reader;
    const char *name = fsvg_input_name(reader->in);
    if (has_bare_cr_endings(head))
        return fsvg_fail(reader->err, FSVG_ERR_FORMAT,
                         "%s: its lines end in a carriage return (CR) alone; convert those line "
                         "endings with `tr '\\r' '\\n'`",
                         name);
    census seen = take_census(head);
    if (is_from_du || is_du(&seen))
        FSVG_TRY(fsvg_read_du(list));
    else
        FSVG_TRY(fsvg_read_size_table(list, has_header(&seen)));
    if (list->rows == 0)
        return fsvg_fail(reader->err, FSVG_ERR_EMPTY, "%s has no line with a path and a size",
                         name);
    if (list->strays == 0)
        return FSVG_OK;
    return fsvg_bundle_note(reader->bundle, "%s; skipped %" PRIu64 " such line%s",
                            list->first_stray.message, list->strays, list->strays == 1 ? "" : "s");
}

static fsvg_status read_list(fsvg_size_list *list, int64_t du_unit, int *scale)
{
    FSVG_TRY(fsvg_hierarchy_begin(list->reader, &list->tree));
    fsvg_str head =
        fsvg_str_head(fsvg_input_peek(list->reader->in, FSVG_SNIFF_SIZE), FSVG_SNIFF_SIZE);
    FSVG_TRY(is_json(head) ? fsvg_read_d3(list, scale)
                           : read_text(list, head, du_unit != FSVG_DU_UNKNOWN));
    FSVG_TRY(
        fsvg_hierarchy_add(&list->tree, FSVG_NONE, FSVG_STR(FSVG_ITSELF), (uint64_t)list->top, 0));
    FSVG_TRY(fsvg_hierarchy_finish(&list->tree, FSVG_STR(FSVG_ITSELF)));
    if (list->has_unit)
        return FSVG_OK;
    list->tree.module->has_no_unit = true;
    return du_unit == FSVG_DU_UNKNOWN ? FSVG_OK : fsvg_module_give_unit(list->tree.module, du_unit);
}

fsvg_status fsvg_read_size_list(fsvg_size_reader *reader, int64_t du_unit, int *scale)
{
    fsvg_size_list list = {.reader = reader};
    fsvg_status status = read_list(&list, du_unit, scale);
    if (status != FSVG_ERR_OVERFLOW)
        return status;
    return fsvg_fail_at(reader->err, reader->in, FSVG_ERR_LIMIT,
                        "sizes add up past the limit of 2^60 bytes");
}

static bool sniff_sizes(const char *path, fsvg_str head)
{
    (void)path;
    return fsvg_sniff_size_list(head, false);
}

static bool sniff_nothing(const char *path, fsvg_str head)
{
    (void)path, (void)head;
    return false;
}

static fsvg_status read_sizes(fsvg_size_reader *reader)
{
    return fsvg_read_size_list(reader, FSVG_DU_UNKNOWN, NULL);
}

static fsvg_status read_du_ab(fsvg_size_reader *reader)
{
    return fsvg_read_size_list(reader, FSVG_DU_BYTES, NULL);
}

static fsvg_status read_du_ak(fsvg_size_reader *reader)
{
    return fsvg_read_size_list(reader, FSVG_DU_KIBIBYTES, NULL);
}

const fsvg_size_format fsvg_size_format_sizes = {
    .name = "sizes",
    .summary = FSVG_SIZES_SUMMARY,
    .sniff = sniff_sizes,
    .read = read_sizes,
};

const fsvg_size_format fsvg_size_format_du_ab = {
    .name = "du-ab",
    .summary = FSVG_DU_AB_SUMMARY,
    .sniff = sniff_nothing,
    .read = read_du_ab,
};

const fsvg_size_format fsvg_size_format_du_ak = {
    .name = "du-ak",
    .summary = FSVG_DU_AK_SUMMARY,
    .sniff = sniff_nothing,
    .read = read_du_ak,
};
