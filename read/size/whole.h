/* For formats that need all of a file at hand, and read little of it. */
#ifndef FSVG_READ_SIZE_WHOLE_H
#define FSVG_READ_SIZE_WHOLE_H

#include "read/size/format.h"

/* Maps the reader's file, or reads all of a pipe or a compressed file, and hands that to `read`. */
fsvg_status fsvg_read_whole(fsvg_size_reader *reader,
                            fsvg_status (*read)(fsvg_size_reader *reader, fsvg_str bytes));

#endif
