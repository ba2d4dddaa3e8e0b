/* du's output: a size, a tab and a path, where a folder's size includes all that is in it. */
#include "read/size/lists/amount.h"
#include "read/size/lists/rows.h"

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
        (du_line){amount.bytes, amount.has_unit, without_time(fsvg_str_skip(line, length + 1))};
    if (line.ptr[length] == '\t')
        return true;
    /* Copied from a terminal, the tab has become spaces. */
    parsed->path = fsvg_str_trim_start(parsed->path);
    return fsvg_str_starts(parsed->path, ".") || fsvg_str_starts(parsed->path, "/");
}

/* du pads nothing with zeros, as `nm` does, and a second number makes it a table. */
bool fsvg_is_du_line(fsvg_str line)
{
    du_line parsed;
    fsvg_amount second;
    line = fsvg_str_trim_start(line);
    return parse_line(line, &parsed) && !(line.ptr[0] == '0' && fsvg_is_digit(line.ptr[1])) &&
           !fsvg_str_starts(parsed.path, "\"") && !fsvg_str_has(parsed.path, "\t") &&
           !fsvg_parse_amount(parsed.path, 1, &second);
}

fsvg_status fsvg_read_du(fsvg_size_list *list)
{
    for (fsvg_str line; fsvg_input_next_line(list->reader->in, &line);) {
        du_line parsed;
        uint32_t row;
        if (!parse_line(line, &parsed)) {
            if (fsvg_str_trim(line).len > 0)
                FSVG_TRY(fsvg_list_stray(list, line));
            continue;
        }
        list->has_unit |= parsed.has_unit;
        FSVG_TRY(fsvg_list_find(list, parsed.path, &row));
        *fsvg_list_size_of(list, row) = 0; /* du may be given a path twice */
        FSVG_TRY(fsvg_list_weigh(list, row, parsed.size));
    }
    return fsvg_list_settle(list, true);
}
