/* The tables of a profile or a comparison, for text, Markdown and the report alike. */
#ifndef FSVG_RENDER_ANSWER_TABLES_H
#define FSVG_RENDER_ANSWER_TABLES_H

#include "analyze/profile/breakdown.h"
#include "analyze/profile/findings.h"
#include "render/document/table.h"

/* The first `count` functions of `order`: their costs, or in a comparison their changes. */
fsvg_table fsvg_function_table(const fsvg_summary *summary, const uint32_t *order, size_t count,
                               fsvg_arena *arena);

/* How the total divides, with a row for each share. `weight` is the title of the amounts. */
fsvg_table fsvg_share_table(const fsvg_summary *summary, fsvg_label_shares shares,
                            const char *weight, fsvg_column_kind kind, fsvg_arena *arena);

#endif
