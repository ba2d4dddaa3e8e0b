#include "read/profile/tables/call_table.h"

#include "read/profile/dumps/printed_frames.h"

/* Rounding to three figures explains no larger shortfall. */
#define LEAST_SHARE_LISTED 0.98

enum {
    MAX_TITLE_LINES = 40,
    MAX_TITLE_BYTES = 8 << 10,
};

static bool has_column(fsvg_str line, const char *title, size_t compared)
{
    char separator = fsvg_csv_separator(line);
    for (fsvg_str field; separator && fsvg_str_next_field(&line, separator, &field);) {
        field = fsvg_str_trim(field);
        fsvg_str_drop_prefix(&field, "\"");
        fsvg_str_drop_suffix(&field, "\"");
        if (fsvg_str_is_any_case(fsvg_str_head(fsvg_str_trim(field), compared), title))
            return true;
    }
    return false;
}

bool fsvg_call_table_sniff(fsvg_str head, const char *title, const char *start)
{
    fsvg_str line;
    head = fsvg_str_head(head, MAX_TITLE_BYTES);
    if (!fsvg_str_has_any_case(head, title))
        return false;
    for (int i = 0; i < MAX_TITLE_LINES && fsvg_str_next_line(&head, &line); i++) {
        if (has_column(line, title, SIZE_MAX) && has_column(line, start, strlen(start)))
            return true;
    }
    return false;
}

fsvg_status fsvg_call_table_open(fsvg_call_table *table, fsvg_reader *reader,
                                 const char *const *titles, size_t count, size_t *column)
{
    *table = (fsvg_call_table){.reader = reader,
                               .csv = {.in = reader->in, .arena = &reader->scratch},
                               .outline = {.reader = reader}};
    do {
        table->csv.separator = 0;
        FSVG_TRY(fsvg_csv_next(&table->csv, reader->err));
        for (size_t i = 0; i < count; i++) {
            *column = fsvg_csv_column(&table->csv, titles[i]);
            if (*column != FSVG_NOT_FOUND)
                return FSVG_OK;
        }
    } while (table->csv.fields.len);
    return fsvg_malformed(reader, "expected a header row with a \"%s\" column", titles[0]);
}

static fsvg_meaning meaning_of(const fsvg_table_measure *measure)
{
    if (strcmp(measure->unit, FSVG_UNIT_SAMPLES) == 0)
        return fsvg_sampled(measure->resource, 1);
    return strcmp(measure->unit, "calls") == 0 ? fsvg_exact(measure->resource)
                                               : fsvg_measuring(measure->resource);
}

static bool is_total_of(const fsvg_table_measure *total, const fsvg_table_measure *self)
{
    return total->is_total && !self->is_total && strcmp(total->metric, self->metric) == 0 &&
           strcmp(total->unit, self->unit) == 0;
}

fsvg_status fsvg_call_table_measure(fsvg_call_table *table, const fsvg_table_measure *measures,
                                    size_t count, const char *advice)
{
    fsvg_outline *outline = &table->outline;
    for (size_t i = 0; i < table->csv.fields.len; i++) {
        if (fsvg_str_trim(table->csv.fields.items[i]).len)
            table->width = i + 1;
    }
    for (size_t i = 0; i < count && outline->column_count < FSVG_OUTLINE_COLUMNS; i++) {
        const fsvg_table_measure *measure = &measures[i];
        size_t index = fsvg_csv_column(&table->csv, measure->title);
        if (index == FSVG_NOT_FOUND)
            continue;
        if (outline->column_count && is_total_of(measure, table->columns[0].measure))
            table->check = (fsvg_measured_column){index, measure};
        if (fsvg_profile_find_metric(table->reader->profile, fsvg_str_of(measure->metric)) !=
            FSVG_NONE)
            continue;
        table->columns[outline->column_count] = (fsvg_measured_column){index, measure};
        FSVG_TRY(fsvg_outline_column_add(outline, measure->metric, measure->unit,
                                         meaning_of(measure), measure->is_total));
    }
    if (!outline->column_count)
        return fsvg_malformed(table->reader, "expected a column such as \"%s\"; %s",
                              measures[0].title, advice);
    return FSVG_OK;
}

/* Instruments counts in powers of two whichever way it spells them. */
static const struct suffix {
    const char *word, *unit;
    int64_t factor;
} suffixes[] = {
    {"ns", FSVG_UNIT_NANOSECONDS, 1},
    {"\u00b5s", FSVG_UNIT_MICROSECONDS, 1},
    {"us", FSVG_UNIT_MICROSECONDS, 1},
    {"\u03bcs", FSVG_UNIT_MICROSECONDS, 1},
    {"ms", FSVG_UNIT_MILLISECONDS, 1},
    {"s", FSVG_UNIT_SECONDS, 1},
    {"min", FSVG_UNIT_SECONDS, 60},
    {"h", FSVG_UNIT_SECONDS, 3600},
    {"Byte", FSVG_UNIT_BYTES, 1},
    {"Bytes", FSVG_UNIT_BYTES, 1},
    {"KB", FSVG_UNIT_BYTES, 1 << 10},
    {"KiB", FSVG_UNIT_BYTES, 1 << 10},
    {"MB", FSVG_UNIT_BYTES, 1 << 20},
    {"MiB", FSVG_UNIT_BYTES, 1 << 20},
    {"GB", FSVG_UNIT_BYTES, 1 << 30},
    {"GiB", FSVG_UNIT_BYTES, 1 << 30},
    {"c", "cycles", 1},
    {"cycles", "cycles", 1},
    {"Kc", "cycles", 1000},
    {"Mc", "cycles", 1000000},
    {"Gc", "cycles", 1000000000},
    {"Tc", "cycles", 1000000000000},
    {"K", "cycles", 1000},
    {"M", "cycles", 1000000},
    {"G", "cycles", 1000000000},
    {"%", "percent", 1},
};

static bool convert(fsvg_decimal *amount, fsvg_str word, const char *unit)
{
    for (size_t i = 0; i < FSVG_COUNT(suffixes); i++) {
        int places;
        if (!fsvg_str_is_any_case(word, suffixes[i].word) ||
            !fsvg_unit_converts(suffixes[i].unit, unit, &places))
            continue;
        if (__builtin_mul_overflow(amount->digits, suffixes[i].factor, &amount->digits))
            return false;
        int scale = FSVG_MIN(FSVG_MAX(amount->scale - places, 0), FSVG_MAX_SCALE);
        if (strcmp(unit, FSVG_UNIT_BYTES) == 0)
            scale = 0;
        bool fits =
            fsvg_shift_digits(amount->digits, places + scale - amount->scale, &amount->digits);
        amount->scale = scale;
        return fits;
    }
    return false;
}

/* `1.5 s`, `12 (3.4%)` or `1.5 s  30.0%`: a share after the amount is of no use. */
static bool parse_cell(const fsvg_csv *csv, fsvg_measured_column column, fsvg_decimal *amount)
{
    const fsvg_table_measure *measure = column.measure;
    fsvg_str cell = fsvg_csv_field(csv, column.index);
    *amount = (fsvg_decimal){0};
    if (fsvg_str_is(fsvg_str_trim(cell), "-"))
        return true;
    fsvg_number_style style =
        measure->is_count ? FSVG_NUMBER_WHOLE : fsvg_number_style_for(csv->separator);
    if (!fsvg_take_local_number(&cell, style, amount))
        return false;
    fsvg_str word;
    if (!fsvg_str_next_word(&cell, &word) || word.ptr[0] == '(' ||
        (fsvg_is_digit(word.ptr[0]) && fsvg_str_ends(word, "%")))
        return true;
    return convert(amount, word, measure->unit) || amount->digits == 0;
}

static bool parse_amounts(const fsvg_call_table *table, fsvg_outline_row *row)
{
    for (size_t i = 0; i < table->outline.column_count; i++) {
        if (!parse_cell(&table->csv, table->columns[i], &row->amounts[i]))
            return false;
    }
    return true;
}

static fsvg_status read_row(fsvg_call_table *table, const fsvg_name_columns *columns,
                            fsvg_row_adder *add)
{
    fsvg_outline_row row = {.frame = FSVG_NONE};
    if (table->csv.fields.len < table->width || !parse_amounts(table, &row))
        return fsvg_reader_stray(table->reader, "a function and its numbers", table->csv.line);
    if (table->csv.lacks_line_end && !table->is_copied)
        fsvg_warn_of_cut_line(table->reader);
    uint64_t strays = table->reader->strays.count;
    FSVG_TRY(add(table, columns, &row));
    fsvg_decimal total;
    bool is_root = table->outline.path.len == 1 && table->reader->strays.count == strays;
    if (is_root && table->check.measure && parse_cell(&table->csv, table->check, &total))
        table->stated_total += fsvg_decimal_to_double(total);
    return FSVG_OK;
}

static fsvg_status check_total(const fsvg_call_table *table)
{
    const fsvg_metric *metric = fsvg_shown_metric(table->reader->profile);
    double listed = fsvg_decimal_to_double((fsvg_decimal){metric->sum, metric->scale});
    if (listed >= table->stated_total * LEAST_SHARE_LISTED)
        return FSVG_OK;
    return fsvg_reader_cut(table->reader,
                           "The rows add up to only %d%% of the table's total: it was cut "
                           "short, or some rows were collapsed or hidden.",
                           (int)(100 * listed / table->stated_total));
}

fsvg_status fsvg_call_table_read(fsvg_call_table *table, const fsvg_name_columns *columns,
                                 fsvg_row_adder *add)
{
    for (;;) {
        FSVG_TRY(fsvg_csv_next(&table->csv, table->reader->err));
        if (!table->csv.fields.len)
            break;
        FSVG_TRY(read_row(table, columns, add));
    }
    FSVG_TRY(fsvg_outline_finish(&table->outline));
    return check_total(table);
}
