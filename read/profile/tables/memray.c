/* What `memray transform csv` writes: a row for each stack, as `leaf;FILE;LINE|caller;FILE;LINE`,
 * with what it held at the peak, or leaked. */
#include "base/csv.h"
#include "model/labels.h"
#include "read/formats.h"
#include "read/profile/dumps/printed_frames.h"
#include "read/profile/tables/local_number.h"

enum {
    COUNT,
    SIZE,
    TID,
    THREAD,
    STACK,
    COLUMN_COUNT,
};

static const char *const titles[COLUMN_COUNT] = {"num_allocations", "size", "tid", "thread_name",
                                                 "stack_trace"};

typedef struct memray {
    fsvg_reader *reader;
    fsvg_csv csv;
    size_t columns[COLUMN_COUNT];
    fsvg_weight bytes, allocations;
    fsvg_frame_memo memo;
    fsvg_located_list leaf_first;
} memray;

static bool sniff_memray(fsvg_str head)
{
    head = fsvg_str_head(head, 512);
    return fsvg_str_has_any_case(head, titles[COUNT]) &&
           fsvg_str_has_any_case(head, titles[STACK]) &&
           fsvg_str_has_any_case(head, titles[THREAD]);
}

static fsvg_status parse_frame(fsvg_reader *reader, fsvg_str text, fsvg_located *frame)
{
    fsvg_split name = fsvg_str_split(text, ';'), place = fsvg_str_split_last(name.after, ';');
    fsvg_frame_text parts = {
        .name = name.before, .file = place.before, .line = fsvg_line_number(place.after)};
    return fsvg_reader_locate_running(reader, parts, frame);
}

static fsvg_str field(const memray *table, size_t column)
{
    return fsvg_str_trim(fsvg_csv_field(&table->csv, table->columns[column]));
}

static bool parse_amount(fsvg_str text, fsvg_weight *weight)
{
    return fsvg_take_local_number(&text, FSVG_NUMBER_WHOLE, &weight->amount) && text.len == 0;
}

static fsvg_status read_row(memray *table)
{
    fsvg_reader *reader = table->reader;
    fsvg_sample sample = {0};
    if (table->csv.fields.len <= table->columns[STACK] ||
        !parse_amount(field(table, SIZE), &table->bytes) ||
        !parse_amount(field(table, COUNT), &table->allocations))
        return fsvg_reader_stray(reader, "a count, a size and a stack", table->csv.line);
    if (field(table, STACK).len == 0 && field(table, THREAD).len == 0) /* a spreadsheet's total */
        return FSVG_OK;
    table->leaf_first.len = 0;
    for (fsvg_str rest = field(table, STACK), text; fsvg_str_next_field(&rest, '|', &text);) {
        fsvg_located frame;
        FSVG_TRY(fsvg_memo_frame(reader, &table->memo, text, parse_frame, &frame));
        FSVG_TRY(fsvg_list_frame(reader, &table->leaf_first, frame));
    }
    FSVG_TRY(fsvg_reader_enter_leaf_first(reader, table->leaf_first.items, table->leaf_first.len,
                                          &sample));
    FSVG_TRY(fsvg_label_thread(reader->profile, FSVG_STR(""), field(table, THREAD),
                               field(table, TID), &sample.labels));
    return fsvg_profile_record(reader->profile, sample, FSVG_NO_TIME,
                               (fsvg_weight[]){table->bytes, table->allocations}, 2);
}

/* Lines before the titles are skipped. */
static fsvg_status find_titles(memray *table)
{
    do {
        table->csv.separator = 0;
        FSVG_TRY(fsvg_csv_next(&table->csv, table->reader->err));
        for (size_t i = 0; i < COLUMN_COUNT; i++)
            table->columns[i] = fsvg_csv_column(&table->csv, titles[i]);
    } while (table->csv.fields.len > 0 && table->columns[STACK] == FSVG_NOT_FOUND);
    if (table->columns[SIZE] == FSVG_NOT_FOUND || table->columns[COUNT] == FSVG_NOT_FOUND)
        return fsvg_malformed(table->reader,
                              "expected the columns num_allocations, size and stack_trace");
    return FSVG_OK;
}

static fsvg_status read_memray(fsvg_reader *reader)
{
    memray table = {.reader = reader, .csv = {.in = reader->in, .arena = &reader->scratch}};
    fsvg_meaning live = fsvg_exact(FSVG_RESOURCE_LIVE);
    FSVG_TRY(fsvg_reader_metric(reader, "bytes", FSVG_UNIT_BYTES, live, &table.bytes.metric));
    FSVG_TRY(
        fsvg_reader_metric(reader, "allocations", "allocations", live, &table.allocations.metric));
    FSVG_TRY(find_titles(&table));
    for (;;) {
        FSVG_TRY(fsvg_csv_next(&table.csv, reader->err));
        if (table.csv.fields.len == 0)
            return FSVG_OK;
        if (table.csv.lacks_line_end)
            fsvg_warn_of_cut_line(reader);
        FSVG_TRY(read_row(&table));
    }
}

const fsvg_format fsvg_format_memray = {
    .name = "memray",
    .summary = "Memray's stacks: memray transform csv",
    .sniff = sniff_memray,
    .read = read_memray,
    .is_lines = true,
};
