/* How far two runs of bytes agree. */
#ifndef FSVG_BASE_MISMATCH_H
#define FSVG_BASE_MISMATCH_H

#include "base/str.h"

/* The length of the longest prefix that both have. */
size_t fsvg_common_prefix(fsvg_str a, fsvg_str b);
size_t fsvg_common_prefix_portable(fsvg_str a, fsvg_str b);

#endif
