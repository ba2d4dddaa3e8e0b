/* Files that people bring and no reader takes. */
#ifndef FSVG_READ_UNSUPPORTED_H
#define FSVG_READ_UNSUPPORTED_H

#include "base/str.h"

/* What a file that starts with `head` seems to be and the command that converts or handles it, as
 * static text to follow "NAME: "; NULL when it is nothing known. */
const char *fsvg_unsupported_advice(fsvg_str head);

/* What other text seems to be, by the shape of most of its lines; or NULL. */
const char *fsvg_kind_of_text(fsvg_str head);

/* Advice on a folder, by its name: Instruments and VTune keep their recordings in folders. */
const char *fsvg_unsupported_folder_advice(fsvg_str path);

#endif
