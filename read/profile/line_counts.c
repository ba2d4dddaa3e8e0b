#include "read/profile/line_counts.h"

fsvg_status fsvg_count_line(fsvg_arena *arena, fsvg_line_counts *all, fsvg_counted_lines *lines,
                            uint32_t line, int64_t count)
{
    if (count <= 0)
        return FSVG_OK;
    if (lines->len == 0 || lines->first + lines->len != all->len)
        *lines = (fsvg_counted_lines){.first = (uint32_t)all->len};
    fsvg_line_count added = {.line = line, .count = (uint32_t)FSVG_MIN(count, UINT32_MAX)};
    added.sum = added.count + (lines->len > 0 ? all->items[all->len - 1].sum : 0);
    FSVG_TRY(FSVG_PUSH(arena, *all, added));
    lines->len++;
    return FSVG_OK;
}

static uint32_t common_divisor(uint32_t a, uint32_t b)
{
    while (b != 0) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* A stride with no divisor in common visits every turn once, and the golden ratio scatters them. */
uint32_t fsvg_deal_line(const fsvg_line_counts *all, fsvg_counted_lines *lines)
{
    if (lines->len == 0 || lines->samples == 0)
        return 0;
    if (lines->stride == 0) {
        lines->stride = (uint32_t)(lines->samples * 0.618) + 1;
        while (common_divisor(lines->stride, lines->samples) != 1)
            lines->stride++;
    }
    lines->turn = (uint32_t)(((uint64_t)lines->turn + lines->stride) % lines->samples);

    const fsvg_line_count *counts = all->items + lines->first;
    size_t low = 0, high = lines->len - 1;
    double wanted = (lines->turn + 0.5) / lines->samples * (double)counts[high].sum;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((double)counts[middle].sum <= wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return counts[low].line;
}
