/* Finding a row of the dictionary by what it holds. */
#ifndef FSVG_HISTORY_LOOKUP_H
#define FSVG_HISTORY_LOOKUP_H

#include "history/dictionary.h"

/* Each finds its entry, or adds it. */
fsvg_status fsvg_lookup_text(fsvg_dictionary *dictionary, fsvg_str text, uint32_t *id);
fsvg_status fsvg_lookup_row(fsvg_dictionary *dictionary, fsvg_part part, const uint32_t *row,
                            uint32_t *id);

/* Enters the new rows in the database's index. */
fsvg_status fsvg_lookup_save(fsvg_dictionary *dictionary);

#endif
