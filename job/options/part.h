/* The parts that an output may have. An option names the one that it acts on, and a writer those
 * that it has, so that no option is ignored in silence. */
#ifndef FSVG_JOB_OPTIONS_PART_H
#define FSVG_JOB_OPTIONS_PART_H

typedef enum fsvg_output_part {
    FSVG_OUTPUT_TITLE = 1 << 0,
    FSVG_OUTPUT_SUBTITLE = 1 << 1,
    FSVG_OUTPUT_COUNTS = 1 << 2, /* weights that the user may scale */
    FSVG_OUTPUT_TABLES = 1 << 3,
    FSVG_OUTPUT_GRAPHS = 1 << 4,
    FSVG_OUTPUT_ROWS = 1 << 5,       /* of a flame graph */
    FSVG_OUTPUT_AREA = 1 << 6,       /* of a graph whose height does not follow its depth */
    FSVG_OUTPUT_SVG_GRAPHS = 1 << 7, /* graphs that no script draws again */
    FSVG_OUTPUT_SVG_FILE = 1 << 8,
    FSVG_OUTPUT_UNIT = 1 << 9,       /* numbers whose unit the user may name */
    FSVG_OUTPUT_FUNCTIONS = 1 << 10, /* a table of them */
    FSVG_OUTPUT_TREE = 1 << 11,      /* the frames or cells of one, which a heat map has not */
    FSVG_OUTPUT_PALETTE = 1 << 12,   /* frames that are coloured by what they are, not by change */
} fsvg_output_part;

#endif
