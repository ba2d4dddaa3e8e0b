#include "read/profile/outline.h"

fsvg_status fsvg_outline_column_add(fsvg_outline *outline, const char *metric, const char *unit,
                                    fsvg_meaning meaning, bool is_total)
{
    fsvg_outline_column *column = &outline->columns[outline->column_count++];
    column->is_total = is_total;
    return fsvg_reader_metric(outline->reader, metric, unit, meaning, &column->metric);
}

fsvg_decimal fsvg_decimal_remainder(fsvg_decimal whole, fsvg_decimal part)
{
    for (int scale = FSVG_MAX(whole.scale, part.scale); scale >= 0; scale--) {
        int64_t from, taken;
        if (fsvg_shift_digits(whole.digits, scale - whole.scale, &from) &&
            fsvg_shift_digits(part.digits, scale - part.scale, &taken))
            return (fsvg_decimal){FSVG_MAX(from - taken, 0), scale};
    }
    return (fsvg_decimal){0};
}

static fsvg_status record_side(fsvg_outline *outline, const fsvg_outline_node *node, fsvg_side side)
{
    fsvg_weight weights[FSVG_OUTLINE_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < outline->column_count; i++) {
        if (outline->columns[i].side == side && node->row.amounts[i].digits)
            weights[count++] = (fsvg_weight){outline->columns[i].metric, node->row.amounts[i]};
    }
    if (!count)
        return FSVG_OK;
    return fsvg_profile_record(
        outline->reader->profile,
        (fsvg_sample){node->sample.stack, node->row.labels, side, node->sample.lines}, FSVG_NO_TIME,
        weights, count);
}

static fsvg_status close_rows_from(fsvg_outline *outline, size_t depth)
{
    while (outline->path.len && outline->path.items[outline->path.len - 1].row.depth >= depth) {
        const fsvg_outline_node *node = &outline->path.items[--outline->path.len];
        FSVG_TRY(record_side(outline, node, FSVG_AFTER));
        FSVG_TRY(record_side(outline, node, FSVG_BEFORE));
    }
    return FSVG_OK;
}

fsvg_status fsvg_outline_add(fsvg_outline *outline, const fsvg_outline_row *row)
{
    FSVG_TRY(close_rows_from(outline, row->depth));
    fsvg_outline_node node = {.row = *row};
    if (outline->path.len) {
        fsvg_outline_node *parent = &outline->path.items[outline->path.len - 1];
        node.sample = parent->sample;
        if (row->labels == FSVG_NO_LABELS)
            node.row.labels = parent->row.labels;
        for (size_t i = 0; i < outline->column_count; i++) {
            fsvg_decimal *own = &parent->row.amounts[i];
            if (outline->columns[i].is_total)
                *own = fsvg_decimal_remainder(*own, row->amounts[i]);
        }
    }
    if (row->frame != FSVG_NONE)
        FSVG_TRY(fsvg_reader_enter(outline->reader, (fsvg_located){row->frame, row->location},
                                   &node.sample));
    return FSVG_PUSH(&outline->reader->scratch, outline->path, node);
}

fsvg_status fsvg_outline_finish(fsvg_outline *outline)
{
    return close_rows_from(outline, 0);
}
