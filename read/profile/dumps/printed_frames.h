/* Frames that profilers print as text, one on each line. */
#ifndef FSVG_READ_PROFILE_DUMPS_PRINTED_FRAMES_H
#define FSVG_READ_PROFILE_DUMPS_PRINTED_FRAMES_H

#include "read/reader.h"

/* For output that ends every line, and so has been cut if it does not. */
void fsvg_warn_of_cut_line(const fsvg_reader *reader);
/* The next line of such output. A last one that has no end is given too, after that warning. */
bool fsvg_next_whole_line(fsvg_reader *reader, fsvg_str *line);

/* The frame that each distinct line became. The zero value is empty. */
typedef struct fsvg_frame_memo {
    fsvg_intern lines;
    fsvg_located_list frames;
} fsvg_frame_memo;

typedef fsvg_status fsvg_frame_parser(fsvg_reader *reader, fsvg_str line, fsvg_located *frame);

/* Calls `parse` only the first time that it sees `line`. */
fsvg_status fsvg_memo_frame(fsvg_reader *reader, fsvg_frame_memo *memo, fsvg_str line,
                            fsvg_frame_parser *parse, fsvg_located *frame);

/* Demangles the name, and puts it after "MODULE`", unless --no-modules is given, and before
 * `suffix`. */
fsvg_status fsvg_qualify_frame(fsvg_reader *reader, fsvg_frame_text *text, fsvg_str suffix);

/* Replaces `*stack` with that stack plus a frame that stands for a thread or a key. */
fsvg_status fsvg_push_group(fsvg_profile *profile, fsvg_str name, uint32_t *stack);
/* Adds to a stack that is still being listed, and refuses it as soon as it is too deep. */
fsvg_status fsvg_list_frame(fsvg_reader *reader, fsvg_located_list *frames, fsvg_located frame);

/* 0 if the text is no line number. */
uint32_t fsvg_line_number(fsvg_str text);
/* Names code without a symbol as perf does: `[libc.so.6]`, or else `[unknown]`. */
fsvg_status fsvg_name_after_module(fsvg_reader *reader, fsvg_frame_text *text);

/* Splits `symbol+0x1f` or `symbol+31` before the plus. */
fsvg_split fsvg_split_offset(fsvg_str text);

static inline size_t fsvg_indent_of(fsvg_str line)
{
    return line.len - fsvg_str_trim_start(line).len;
}

#endif
