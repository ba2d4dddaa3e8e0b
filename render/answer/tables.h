/* The tables of an answer, each with its heading and with a word on the rows left out. */
#ifndef FSVG_RENDER_ANSWER_TABLES_H
#define FSVG_RENDER_ANSWER_TABLES_H

#include "render/answer.h"

void fsvg_write_function_table(const fsvg_answer *answer, fsvg_document *document);
void fsvg_write_change_table(const fsvg_answer *answer, fsvg_document *document);
fsvg_status fsvg_write_label_table(const fsvg_answer *answer, const fsvg_label_shares *label,
                                   fsvg_document *document);
/* The callers, and then the callees, of the sandwiched frames. */
fsvg_status fsvg_write_neighbour_tables(const fsvg_answer *answer, fsvg_document *document);

#endif
