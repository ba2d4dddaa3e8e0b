/* Pieces back into a profile. Only the rows of the dictionary that they use are copied. */
#ifndef FSVG_HISTORY_EXPORT_H
#define FSVG_HISTORY_EXPORT_H

#include "history/history.h"
#include "model/labels.h"

typedef struct fsvg_exporter {
    fsvg_dictionary *dictionary;
    const fsvg_stream *shape;
    fsvg_profile *profile;
    fsvg_arena *arena;
    const char *id_key; /* labels each sample with its id in the dictionary; may be NULL */
    bool keeps_lines;

    /* By part, the profile's ids by the dictionary's; 0 until needed. */
    uint32_t *ids[FSVG_PART_COUNT];
    fsvg_ids path;
    uint32_t tags;   /* the label set that every sample starts from */
    fsvg_map labels; /* label sets, by `tags` and the dictionary's id */
    fsvg_label_draft draft;
    fsvg_weight *weights;
} fsvg_exporter;

/* Set the first six fields. Gives the profile, which is empty, the metrics of `shape`. */
fsvg_status fsvg_export_start(fsvg_exporter *exporter);
/* Labels the pieces that follow. */
fsvg_status fsvg_export_tags(fsvg_exporter *exporter, const fsvg_tags *tags);
fsvg_status fsvg_export_piece(fsvg_exporter *exporter, const fsvg_piece *piece, int64_t time);

#endif
