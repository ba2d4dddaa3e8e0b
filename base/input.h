/* Buffered, streaming input. gzip and zstd are unpacked, and text with a byte-order mark becomes
 * UTF-8 without one. A failure sticks and looks like the end of the input: ask
 * fsvg_input_status. A slice handed out lasts until the next call that reads. */
#ifndef FSVG_BASE_INPUT_H
#define FSVG_BASE_INPUT_H

#include "base/arena.h"
#include "base/compress/codec.h"

#define FSVG_MAX_LINE ((size_t)64 << 20)
#define FSVG_LONG_LINE "a line is longer than the limit of 64 MiB"

typedef struct fsvg_input fsvg_input;

/* "-" is standard input. */
fsvg_status fsvg_input_open(const char *path, fsvg_input **in, fsvg_error *err);
/* From where the descriptor stands. It stays the caller's to close. */
fsvg_status fsvg_input_from_descriptor(const char *name, int fd, fsvg_input **in, fsvg_error *err);
/* `bytes` must outlive the input. `name` is for messages. */
fsvg_status fsvg_input_from_memory(const char *name, fsvg_str bytes, fsvg_input **in,
                                   fsvg_error *err);
void fsvg_input_close(fsvg_input *in); /* accepts NULL */

const char *fsvg_input_name(const fsvg_input *in);
const char *fsvg_input_path(const fsvg_input *in); /* NULL for standard input and memory */
uint64_t fsvg_input_offset(const fsvg_input *in);  /* bytes consumed, counted after unpacking */
uint64_t fsvg_input_line(const fsvg_input *in);    /* of the line last taken; 0 before any */
uint64_t fsvg_input_stored_offset(fsvg_input *in); /* bytes consumed, counted as stored */
bool fsvg_input_is_unpacked(const fsvg_input *in); /* its bytes are not those stored */

/* Seconds since 1970 at which its file was last written; 0 for a pipe and memory. */
int64_t fsvg_input_modified_at(const fsvg_input *in);

/* Everything buffered, not consumed: at least `count` bytes unless the input ends first. */
fsvg_str fsvg_input_peek(fsvg_input *in, size_t count);
/* Consumes bytes that a peek showed. Slices stay valid. */
void fsvg_input_skip(fsvg_input *in, size_t count);
/* Consumes up to `room` bytes straight into `to`, and returns how many: 0 only at the end. */
size_t fsvg_input_read(fsvg_input *in, char *to, size_t room);
/* Consumes all that is left, for formats that cannot be streamed. */
fsvg_status fsvg_input_rest(fsvg_input *in, fsvg_str *bytes, fsvg_error *err);

/* For a format that keeps tables at its end: a copy of up to `size` bytes from `offset` on, before
 * anything is consumed. A pipe or an archive is first written out to a temporary file. */
fsvg_status fsvg_input_read_at(fsvg_input *in, uint64_t offset, size_t size, fsvg_arena *arena,
                               fsvg_str *bytes, fsvg_error *err);

/* The next line, without its LF or CRLF. */
bool fsvg_input_next_line(fsvg_input *in, fsvg_str *line);
/* For files that people edit: the next line that is not blank, where a lone CR ends one too. `rest`
 * starts empty, and holds what was read ahead. */
bool fsvg_input_next_entry(fsvg_input *in, fsvg_str *rest, fsvg_str *line);
/* For readers that split lines themselves. */
void fsvg_input_count_lines(fsvg_input *in, uint64_t count);

/* The failure so far, if any. */
fsvg_status fsvg_input_status(const fsvg_input *in, fsvg_error *err);
/* Reads to the end first, so that a cut-off or corrupt archive is noticed. */
fsvg_status fsvg_input_finish(fsvg_input *in, fsvg_error *err);

/* Whether, after the end, other bytes followed its compressed data and were left unread. */
bool fsvg_input_has_trailer(const fsvg_input *in);

/* Like fsvg_fail, after "NAME:LINE: " if lines were read and "NAME: at byte N: " otherwise. */
#define fsvg_fail_at(err, in, status, ...) (fsvg_describe_at((err), (in), __VA_ARGS__), (status))
void fsvg_describe_at(fsvg_error *err, const fsvg_input *in, const char *format, ...)
    FSVG_PRINTF(3, 4);

/* Told of stored bytes as they are read, on the reading thread. `total` is 0 when unknown. */
typedef struct fsvg_progress {
    void (*advance)(void *context, const char *name, uint64_t done, uint64_t total);
    void *context;
} fsvg_progress;

void fsvg_input_watch(fsvg_input *in, fsvg_progress progress);

/* The limit on how far input may expand, for an archive whose headers add up to `unpacked` bytes
 * with the file `path`. */
fsvg_status fsvg_check_expansion(const char *name, fsvg_str path, uint64_t unpacked,
                                 uint64_t stored, fsvg_error *err);

/* A whole file exactly as stored, nothing unpacked, followed by a NUL. */
fsvg_status fsvg_read_file(const char *path, fsvg_arena *arena, fsvg_str *bytes, fsvg_error *err);
/* Replaces `*bytes` with what one codec makes of them, followed by a NUL. */
fsvg_status fsvg_decompress(const char *name, const fsvg_codec *codec, fsvg_arena *arena,
                            fsvg_str *bytes, fsvg_error *err);

#endif
