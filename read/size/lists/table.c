/* Tables of paths and sizes as spreadsheets save them, and Bloaty's. */
#include "base/csv.h"
#include "base/decimal.h"
#include "read/size/lists/amount.h"
#include "read/size/lists/rows.h"

#include <inttypes.h>

enum {
    MOST_TITLES = 32
};

/* A row whose number can be read two ways, until another row shows the decimal mark. */
typedef struct doubt {
    uint32_t row;
    uint64_t line;
    fsvg_str text;
    fsvg_amount amount;
} doubt;

typedef struct table {
    fsvg_size_list *list;
    fsvg_csv csv;
    size_t path, size, width;   /* columns; a width of 0 means that they are not known yet */
    int64_t units[MOST_TITLES]; /* what the titles last seen name; 0 for none */
    bool has_point, has_comma;  /* before a fraction */
    bool is_rounded;
    int64_t bloaty_sum; /* of file sizes so far, to know a row that a spreadsheet has added */
    FSVG_VEC(doubt) doubts;
} table;

typedef struct title {
    bool names_size, names_value;
    int64_t unit;
} title;

static bool is_letter(char c)
{
    return fsvg_to_lower(c) >= 'a' && fsvg_to_lower(c) <= 'z';
}

static bool is_one_of(fsvg_str word, const char *const *words)
{
    while (*words && !fsvg_str_is_any_case(word, *words))
        words++;
    return *words != NULL;
}

/* The surest come first. */
static const char *const path_titles[] = {"path", "full path", "fullname",  "file path", "filepath",
                                          "file", "filename",  "file name", "name",      NULL};

/* The letters up to the next word of a name such as sizeInBytes, unless they are a unit, as KiB. */
static fsvg_str first_word(fsvg_str text)
{
    size_t length = 0, hump = 1;
    while (length < text.len && is_letter(text.ptr[length]))
        length++;
    while (hump < length &&
           !(fsvg_is_capital(text.ptr[hump]) && !fsvg_is_capital(text.ptr[hump - 1])))
        hump++;
    fsvg_str letters = fsvg_str_head(text, length);
    return fsvg_bytes_in_unit(letters) > 0 ? letters : fsvg_str_head(letters, hump);
}

/* "size", "File size (KiB)", "total_bytes", "megabytes". */
static title read_title(fsvg_str text)
{
    static const char *const sizes[] = {"size", "filesize", NULL};
    static const char *const values[] = {"length", "value", "weight", NULL};
    static const char *const multiples[] = {"thousands", "millions", "billions", NULL};
    title found = {0};
    int64_t multiple = 1;
    if (text.len > 40 || fsvg_str_has(text, "/") || fsvg_str_has(text, "."))
        return found;
    for (fsvg_str word; text.len > 0; text = fsvg_str_skip(text, FSVG_MAX(word.len, 1))) {
        word = first_word(text);
        if (word.len > 1 && found.unit <= 1)
            found.unit = FSVG_MAX(found.unit, fsvg_bytes_in_unit(word));
        found.names_size |= found.unit > 0 || is_one_of(word, sizes);
        found.names_value |= is_one_of(word, values);
        for (int i = 0; multiples[i]; i++)
            if (fsvg_str_is_any_case(word, multiples[i]))
                multiple = fsvg_power_of_ten(3 * (i + 1));
    }
    if (__builtin_mul_overflow(found.unit, multiple, &found.unit))
        found.unit = 0;
    return found;
}

static bool parse_any_sign(fsvg_str field, fsvg_amount *amount)
{
    field = fsvg_str_trim(field);
    fsvg_str_drop_prefix(&field, "-");
    return fsvg_parse_amount(field, 1, amount);
}

static bool is_amount(fsvg_str field)
{
    return parse_any_sign(field, &(fsvg_amount){0});
}

static bool has_extension(fsvg_str name)
{
    fsvg_split parts = fsvg_str_split_last(name, '.');
    bool has_letter = false;
    for (size_t i = 0; parts.found && i < parts.after.len; i++) {
        if (i > 6 || !(is_letter(parts.after.ptr[i]) || fsvg_is_digit(parts.after.ptr[i])))
            return false;
        has_letter |= is_letter(parts.after.ptr[i]);
    }
    return has_letter;
}

static void count_field(fsvg_row_look *seen, fsvg_str field)
{
    fsvg_amount amount;
    field = fsvg_str_trim(field);
    if (field.len == 0)
        return;
    seen->ends_in_count = false;
    if (parse_any_sign(field, &amount)) {
        seen->amounts++;
        seen->has_unit |= amount.has_unit;
        return;
    }
    title as_title = read_title(field);
    seen->texts++;
    seen->ends_in_count = fsvg_is_digit(field.ptr[field.len - 1]);
    seen->titles_size |= as_title.names_size;
    seen->titles_value |= as_title.names_value;
    seen->titles_path |= is_one_of(field, path_titles) || fsvg_str_is_any_case(field, "vmsize");
    seen->has_extension |= has_extension(field);
    seen->has_slash |= fsvg_str_has(field, "/") || fsvg_str_has(field, "\\");
    seen->has_blank |= fsvg_str_has(field, " ");
}

static fsvg_row_look with_kind(fsvg_row_look seen)
{
    if (seen.amounts > 0 && seen.amounts + seen.texts > 1)
        seen.kind = FSVG_ROW_DATA;
    else if (seen.texts > 1 && (seen.titles_size || seen.titles_value) && !seen.ends_in_count)
        seen.kind = FSVG_ROW_HEADER;
    else if (seen.texts > 1)
        seen.kind = FSVG_ROW_TITLES;
    return seen;
}

fsvg_row_look fsvg_look_at_row(fsvg_str line)
{
    char separator = fsvg_csv_separator(line);
    fsvg_row_look seen = {0};
    bool is_quoted = false;
    for (size_t start = 0, end = 0; separator && end <= line.len; end++) {
        is_quoted ^= end < line.len && line.ptr[end] == '"';
        if (end < line.len && (is_quoted || line.ptr[end] != separator))
            continue;
        fsvg_str field = fsvg_str_trim((fsvg_str){line.ptr + start, end - start});
        if (fsvg_str_drop_prefix(&field, "\""))
            fsvg_str_drop_suffix(&field, "\"");
        count_field(&seen, field);
        start = end + 1;
    }
    return with_kind(seen);
}

static fsvg_str field_at(const table *t, size_t column)
{
    return fsvg_str_trim(fsvg_csv_field(&t->csv, column));
}

static size_t first_text_column(const table *t)
{
    size_t column = 0;
    while (column == t->size || (column < t->csv.fields.len && field_at(t, column).len == 0))
        column++;
    return column;
}

static void take_header(table *t)
{
    t->size = fsvg_csv_column(&t->csv, "size");
    for (size_t i = 0; t->size == FSVG_NOT_FOUND && i < t->csv.fields.len; i++)
        if (read_title(field_at(t, i)).names_size)
            t->size = i;
    for (size_t i = 0; t->size == FSVG_NOT_FOUND && i < t->csv.fields.len; i++)
        if (read_title(field_at(t, i)).names_value)
            t->size = i;
    t->path = FSVG_NOT_FOUND;
    for (size_t i = 0; t->path == FSVG_NOT_FOUND && path_titles[i]; i++)
        t->path = fsvg_csv_column(&t->csv, path_titles[i]);
    if (t->path == FSVG_NOT_FOUND)
        t->path = first_text_column(t);
    t->width = t->csv.fields.len;
}

/* With no header, the size is the one number of a row, or the second of just two fields. */
static fsvg_status take_first_row(table *t, fsvg_row_look seen)
{
    if (seen.amounts > 1 && seen.amounts + seen.texts > 2)
        return fsvg_size_malformed(t->list->reader,
                                   "\"%.*s\" has several numbers; add a header that names the path "
                                   "and size columns, and quote any number with a comma in it",
                                   FSVG_EXCERPT(t->csv.line));
    t->width = t->csv.fields.len;
    for (size_t i = 0; i < t->width; i++)
        if (is_amount(field_at(t, i)))
            t->size = i;
    t->path = first_text_column(t);
    for (size_t i = t->width; i-- > 0;)
        if (fsvg_str_has(field_at(t, i), "/") || fsvg_str_has(field_at(t, i), "\\"))
            t->path = fsvg_is_digit(field_at(t, i).ptr[0]) ? t->path : i; /* not a date */
    return FSVG_OK;
}

static fsvg_status refuse_size(const table *t, fsvg_str text)
{
    return fsvg_size_malformed(
        t->list->reader,
        "expected a size of 0 or more whole bytes, found \"%.*s\"; to compare two "
        "lists, give one as --baseline",
        FSVG_EXCERPT(text));
}

static fsvg_status add_row(table *t)
{
    fsvg_size_reader *reader = t->list->reader;
    fsvg_str path = field_at(t, t->path), text = field_at(t, t->size);
    int64_t unit = t->size < MOST_TITLES ? t->units[t->size] : 0;
    doubt row = {.line = fsvg_input_line(reader->in)};
    for (size_t i = t->width; i < t->csv.fields.len; i++)
        if (field_at(t, i).len > 0)
            return fsvg_size_malformed(reader,
                                       "\"%.*s\" has more fields than the first row; quote a path "
                                       "or a number that holds the separator",
                                       FSVG_EXCERPT(t->csv.line));
    if (!fsvg_parse_amount(text, FSVG_MAX(unit, 1), &row.amount) || path.len == 0)
        return path.len > 0 && is_amount(text) ? refuse_size(t, text)
                                               : fsvg_list_stray(t->list, t->csv.line);
    if (row.amount.has_fraction && row.amount.is_in_bytes)
        return fsvg_size_malformed(reader,
                                   "%.*s is not a whole number of bytes; write its unit after it, "
                                   "as in 1.5 MB, or in the header, as in \"size (MB)\"",
                                   FSVG_EXCERPT(text));
    t->has_point |= row.amount.decimal_mark == '.';
    t->has_comma |= row.amount.decimal_mark == ',';
    t->list->has_unit |= unit > 0 || row.amount.has_unit;
    t->is_rounded |= !row.amount.is_in_bytes;
    FSVG_TRY(fsvg_list_find(t->list, path, &row.row));
    if (!row.amount.doubtful_mark)
        return fsvg_list_weigh(t->list, row.row, row.amount.bytes);
    FSVG_TRY(fsvg_arena_copy(&reader->scratch, text, &row.text));
    return FSVG_PUSH(&reader->scratch, t->doubts, row);
}

/* The other rows decide. Failing that, bytes are whole, so a mark that the file's kind of
 * spreadsheet puts between thousands is taken for that. */
static fsvg_status settle_doubt(const table *t, const doubt *d)
{
    fsvg_size_reader *reader = t->list->reader;
    char mark = d->amount.doubtful_mark;
    bool is_known = t->has_point != t->has_comma;
    bool is_fraction = is_known ? mark == (t->has_point ? '.' : ',')
                                : mark == (t->csv.separator == ';' ? ',' : '.');
    if (d->amount.is_in_bytes ? !is_fraction : is_known)
        return fsvg_list_weigh(t->list, d->row,
                               is_fraction ? d->amount.bytes_if_fraction : d->amount.bytes);
    return fsvg_fail(reader->err, FSVG_ERR_SYNTAX,
                     "%s:%" PRIu64
                     ": \"%.*s\" is ambiguous: its %s may separate thousands or start a fraction; "
                     "save the sizes as whole bytes, with no separators",
                     fsvg_input_name(reader->in), d->line, FSVG_EXCERPT(d->text),
                     mark == '.' ? "point" : "comma");
}

/* Each column but the sizes is one of Bloaty's data sources, and so a level. */
static fsvg_status add_bloaty_row(table *t, size_t file_column, size_t memory_column)
{
    fsvg_hierarchy *tree = &t->list->tree;
    fsvg_str texts[] = {field_at(t, file_column), field_at(t, memory_column)};
    fsvg_amount sizes[FSVG_COUNT(texts)];
    uint32_t source = FSVG_NONE;
    for (size_t i = 0; i < FSVG_COUNT(texts); i++)
        if (!fsvg_parse_amount(texts[i], 1, &sizes[i]) || sizes[i].has_fraction)
            return is_amount(texts[i]) ? refuse_size(t, texts[i])
                                       : fsvg_list_stray(t->list, t->csv.line);
    if (fsvg_str_is_any_case(field_at(t, 0), "total") && sizes[0].bytes == t->bloaty_sum)
        return FSVG_OK;
    for (size_t i = 0; i < t->csv.fields.len; i++)
        if (i != file_column && i != memory_column && field_at(t, i).len > 0)
            FSVG_TRY(fsvg_hierarchy_descend(tree, field_at(t, i), &source));
    if (source == FSVG_NONE)
        FSVG_TRY(fsvg_hierarchy_leaf(tree, FSVG_STR(FSVG_UNNAMED), &source));
    t->list->rows++;
    if (__builtin_add_overflow(t->bloaty_sum, sizes[0].bytes, &t->bloaty_sum))
        return FSVG_ERR_OVERFLOW;
    return fsvg_hierarchy_weigh(tree, source, (uint64_t)sizes[0].bytes,
                                tree->module->has[FSVG_SIZE_MEMORY] ? (uint64_t)sizes[1].bytes : 0);
}

static fsvg_status read_bloaty(table *t)
{
    size_t file_column = fsvg_csv_column(&t->csv, "filesize");
    size_t memory_column = fsvg_csv_column(&t->csv, "vmsize");
    t->list->has_unit = true;
    t->list->tree.module->has[FSVG_SIZE_MEMORY] =
        fsvg_wants_metric(t->list->reader->options, FSVG_SIZE_MEMORY);
    for (;;) {
        FSVG_TRY(fsvg_csv_next(&t->csv, t->list->reader->err));
        if (t->csv.fields.len == 0)
            return FSVG_OK;
        FSVG_TRY(add_bloaty_row(t, file_column, memory_column));
    }
}

static bool is_bloaty_header(const fsvg_csv *csv)
{
    return fsvg_csv_column(csv, "vmsize") != FSVG_NOT_FOUND &&
           fsvg_csv_column(csv, "filesize") != FSVG_NOT_FOUND;
}

/* Passes titles and the header, and stops at the first row of data, Bloaty's header or the end. */
static fsvg_status find_columns(table *t, bool has_header)
{
    for (char separator = 0;; t->csv.separator = separator) {
        FSVG_TRY(fsvg_csv_next(&t->csv, t->list->reader->err));
        if (t->csv.fields.len == 0 || is_bloaty_header(&t->csv))
            return FSVG_OK;
        fsvg_row_look seen = {0};
        for (size_t i = 0; i < t->csv.fields.len; i++)
            count_field(&seen, t->csv.fields.items[i]);
        fsvg_row_kind look = with_kind(seen).kind;
        if (look == FSVG_ROW_DATA && (t->width > 0 || !has_header))
            return t->width > 0 ? FSVG_OK : take_first_row(t, seen);
        if (look != FSVG_ROW_HEADER && t->width > 0) {
            FSVG_TRY(fsvg_list_stray(t->list, t->csv.line));
            continue;
        }
        for (size_t i = 0; i < MOST_TITLES; i++)
            t->units[i] = seen.texts > 1 ? read_title(field_at(t, i)).unit : 0;
        if (look == FSVG_ROW_HEADER) {
            take_header(t);
            separator = t->csv.separator;
        }
    }
}

fsvg_status fsvg_read_size_table(fsvg_size_list *list, bool has_header)
{
    table t = {.list = list, .csv = {.in = list->reader->in, .arena = &list->reader->scratch}};
    list->splits_at_backslash = true;
    FSVG_TRY(find_columns(&t, has_header));
    if (is_bloaty_header(&t.csv))
        return read_bloaty(&t);
    while (t.csv.fields.len > 0) {
        FSVG_TRY(add_row(&t));
        FSVG_TRY(fsvg_csv_next(&t.csv, list->reader->err));
    }
    for (size_t i = 0; i < t.doubts.len; i++)
        FSVG_TRY(settle_doubt(&t, &t.doubts.items[i]));
    return fsvg_list_settle(list, t.is_rounded);
}
