/* Lists of sizes: du's output, tables, Bloaty's CSV and d3's JSON. */
#ifndef FSVG_READ_SIZE_LISTS_LIST_H
#define FSVG_READ_SIZE_LISTS_LIST_H

#include "read/size/hierarchy.h"

#define FSVG_SIZES_SUMMARY                                                                         \
    "a list of sizes: du's output, a path,size table, Bloaty's CSV or d3's JSON"
#define FSVG_DU_AB_SUMMARY "du's output, known to be in bytes"
#define FSVG_DU_AK_SUMMARY "du's output, known to be in KiB"

/* What a folder weighs beyond the parts that are listed in it. */
#define FSVG_ITSELF "[itself]"

enum {
    FSVG_DU_UNKNOWN = 0, /* du prints no unit, so none is claimed */
    FSVG_DU_BYTES = 1,
    FSVG_DU_KIBIBYTES = 1024,
};

/* With `beside_folded`, lines that are also folded stacks must look more like paths. */
bool fsvg_sniff_size_list(fsvg_str head, bool beside_folded);

/* Adds one module. With `scale`, JSON keeps its fractions: sizes are in 10^-scale bytes. */
fsvg_status fsvg_read_size_list(fsvg_size_reader *reader, int64_t du_unit, int *scale);

#endif
