/* Opens inputs: files, pipes and memory, and the codecs stacked on them. */
#include "base/source.h"

#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_WRAPPINGS = 4,
    PIPE_SIZE = 1 << 20,
};

static fsvg_input *new_input(const char *name)
{
    fsvg_input *in = calloc(1, sizeof *in);
    fsvg_str copy;
    if (!in || fsvg_arena_copy(&in->arena, fsvg_str_of(name), &copy) != FSVG_OK) {
        free(in);
        return NULL;
    }
    in->name = copy.ptr;
    in->window = FSVG_STR("");
    return in;
}

void fsvg_input_close(fsvg_input *in)
{
    while (in) {
        fsvg_input *wrapped = in->wrapped;
        if (in->decoder)
            in->codec->close(in->decoder);
        if (in->owns_fd)
            close(in->fd);
        fsvg_arena_free(&in->arena);
        free(in);
        in = wrapped;
    }
}

int64_t fsvg_input_modified_at(const fsvg_input *in)
{
    while (in->wrapped)
        in = in->wrapped;
    return in->modified_at;
}

bool fsvg_input_has_trailer(const fsvg_input *in)
{
    while (in && !in->has_trailer)
        in = in->wrapped;
    return in != NULL;
}

static size_t read_stream(fsvg_input *in, char *to, size_t room)
{
    ssize_t got;
    do
        got = read(in->fd, to, room);
    while (got < 0 && errno == EINTR);
    if (got < 0) {
        fsvg_input_break(in, FSVG_ERR_IO, "cannot read %s: %s", in->name, strerror(errno));
        return 0;
    }
    if (in->progress.advance)
        in->progress.advance(in->progress.context, in->name, in->produced + (size_t)got, in->size);
    return (size_t)got;
}

static bool expands_too_far(fsvg_input *in)
{
    if (in->produced <= FSVG_FREE_EXPANSION || !fsvg_input_expands_steeply(in))
        return false;
    fsvg_input_break(in, FSVG_ERR_LIMIT,
                     "%s: the %s data expands more than 1,000-fold, the limit past the first GiB; "
                     "if that is right, unpack it first",
                     in->name, in->codec->name);
    return true;
}

/* Runs the codec once, and says whether running it again could give more. */
static bool step_codec(fsvg_input *in, fsvg_codec_step *step)
{
    fsvg_input *wrapped = in->wrapped;
    fsvg_str given = step->from = fsvg_input_peek(wrapped, FSVG_CODEC_LOOKAHEAD);
    if (wrapped->status != FSVG_OK) {
        fsvg_input_break(in, wrapped->status, "%s", wrapped->failure.message);
        return false;
    }
    if (in->has_trailer || (given.len == 0 && in->is_complete))
        return false;

    size_t room = step->room;
    fsvg_codec_state state = in->codec->step(in->decoder, step);
    fsvg_input_skip(wrapped, given.len - step->from.len);
    in->has_trailer = state == FSVG_CODEC_TRAILER;
    in->is_complete = state == FSVG_CODEC_COMPLETE || in->has_trailer;
    bool is_stuck = step->from.len == given.len && step->room == room;
    if (state == FSVG_CODEC_NO_MEMORY)
        fsvg_input_break(in, FSVG_ERR_MEMORY, "out of memory");
    else if (state == FSVG_CODEC_CORRUPT || (is_stuck && !in->is_complete))
        fsvg_input_break(in, FSVG_ERR_SYNTAX, "%s: at byte %" PRIu64 ": the %s data is %s",
                         in->name, fsvg_input_offset(wrapped), in->codec->name,
                         state == FSVG_CODEC_CORRUPT ? "corrupt" : "cut off");
    return in->status == FSVG_OK && !is_stuck;
}

static size_t read_unwrapped(fsvg_input *in, char *to, size_t room)
{
    fsvg_codec_step step = {.room = room};
    step.to = to;
    if (expands_too_far(in))
        return 0;
    while (step.room == room && step_codec(in, &step))
        continue;
    return room - step.room;
}

static fsvg_status stack_codec(fsvg_input **in, const fsvg_codec *codec)
{
    fsvg_input *outer = new_input((*in)->name);
    if (!outer)
        return FSVG_ERR_MEMORY;
    outer->path = (*in)->path;
    outer->produce = read_unwrapped;
    outer->wrapped = *in;
    outer->codec = codec;
    outer->decoder = codec->open(codec);
    *in = outer;
    return outer->decoder ? FSVG_OK : FSVG_ERR_MEMORY;
}

/* Stacks a codec on `*in` for each wrapping that it turns out to have. */
static fsvg_status unwrap(fsvg_input **in, fsvg_error *err)
{
    for (int i = 0; i < MOST_WRAPPINGS; i++) {
        const fsvg_codec *codec = fsvg_codec_for(fsvg_input_peek(*in, FSVG_CODEC_LOOKAHEAD));
        if (!codec)
            break;
        FSVG_TRY(stack_codec(in, codec));
    }
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    if (fsvg_str_starts(fsvg_input_peek(*in, strlen(utf8_mark)), utf8_mark))
        fsvg_input_skip(*in, strlen(utf8_mark));
    return fsvg_input_status(*in, err);
}

static fsvg_status close_on_failure(fsvg_input **in, fsvg_status status)
{
    if (status != FSVG_OK) {
        fsvg_input_close(*in);
        *in = NULL;
    }
    return status;
}

static fsvg_status attach(fsvg_input *in, fsvg_error *err)
{
    in->produce = read_stream;
    struct stat facts;
    if (in->fd < 0 || fstat(in->fd, &facts) != 0)
        return fsvg_fail_errno(err, "read", in->name);

    in->size = S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0;
    in->modified_at = S_ISREG(facts.st_mode) ? facts.st_mtime : 0;
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(facts.st_mode)) /* so that the writer runs on while we parse */
        fcntl(in->fd, F_SETPIPE_SZ, PIPE_SIZE);
#endif
    return FSVG_OK;
}

static fsvg_status open_stored(const char *path, fsvg_input **opened, fsvg_error *err)
{
    bool is_stdin = strcmp(path, "-") == 0;
    fsvg_input *in = *opened = new_input(is_stdin ? "standard input" : path);
    if (!in)
        return FSVG_ERR_MEMORY;
    in->path = is_stdin ? NULL : in->name;
    in->fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    in->owns_fd = !is_stdin && in->fd >= 0;
    return attach(in, err);
}

fsvg_status fsvg_input_open(const char *path, fsvg_input **in, fsvg_error *err)
{
    fsvg_status status = open_stored(path, in, err);
    return close_on_failure(in, status == FSVG_OK ? unwrap(in, err) : status);
}

fsvg_status fsvg_input_from_descriptor(const char *name, int fd, fsvg_input **in, fsvg_error *err)
{
    *in = new_input(name);
    if (!*in)
        return FSVG_ERR_MEMORY;
    (*in)->fd = fd;
    fsvg_status status = attach(*in, err);
    return close_on_failure(in, status == FSVG_OK ? unwrap(in, err) : status);
}

fsvg_status fsvg_input_from_memory(const char *name, fsvg_str bytes, fsvg_input **in,
                                   fsvg_error *err)
{
    *in = new_input(name);
    if (!*in)
        return FSVG_ERR_MEMORY;
    if (bytes.len > 0)
        (*in)->window = bytes;
    (*in)->produced = bytes.len;
    return close_on_failure(in, unwrap(in, err));
}

fsvg_status fsvg_decompress(const char *name, const fsvg_codec *codec, fsvg_arena *arena,
                            fsvg_str *bytes, fsvg_error *err)
{
    fsvg_input *in = new_input(name);
    fsvg_str plain;
    if (!in)
        return FSVG_ERR_MEMORY;
    in->window = *bytes;
    in->produced = bytes->len;
    fsvg_status status = stack_codec(&in, codec);
    if (status == FSVG_OK)
        status = fsvg_input_rest(in, &plain, err);
    if (status == FSVG_OK)
        status = fsvg_arena_copy(arena, plain, bytes);
    fsvg_input_close(in);
    return status;
}

static fsvg_status copy_rest(fsvg_input *in, int fd, uint64_t *size, fsvg_error *err)
{
    for (fsvg_str part; (part = fsvg_input_peek(in, 1)).len > 0;) {
        ssize_t written = write(fd, part.ptr, part.len);
        if (written < 0 && errno != EINTR)
            return fsvg_fail_errno(err, "write a temporary copy of", in->name);
        fsvg_input_skip(in, (size_t)FSVG_MAX(written, 0));
        *size += (size_t)FSVG_MAX(written, 0);
    }
    return fsvg_input_status(in, err);
}

static fsvg_status move_to_file(fsvg_input *in, fsvg_error *err)
{
    int fd;
    uint64_t size = 0;
    FSVG_TRY(fsvg_open_nameless_file(&fd, err));
    fsvg_status status = copy_rest(in, fd, &size, err);
    if (in->owns_fd)
        close(in->fd);
    lseek(fd, 0, SEEK_SET);
    in->fd = fd;
    in->owns_fd = true;
    in->size = size;
    in->produced = 0;
    in->produce = status == FSVG_OK ? read_stream : NULL;
    return status;
}

fsvg_status fsvg_input_read_at(fsvg_input *in, uint64_t offset, size_t size, fsvg_arena *arena,
                               fsvg_str *bytes, fsvg_error *err)
{
    if (!in->produce) {
        fsvg_str rest = fsvg_str_skip(in->window, (size_t)FSVG_MIN(offset, in->window.len));
        return fsvg_arena_copy(arena, fsvg_str_head(rest, size), bytes);
    }
    if (in->size == 0)
        FSVG_TRY(move_to_file(in, err));
    /* Standard input need not have been at the start of its file. */
    uint64_t start = (uint64_t)lseek(in->fd, 0, SEEK_CUR) - in->window.len;
    uint64_t left = in->size - FSVG_MIN(start, in->size);
    size = offset < left ? (size_t)FSVG_MIN(size, left - offset) : 0;
    char *copy;
    FSVG_TRY(FSVG_ALLOC(arena, copy, size));
    ssize_t got = size > 0 ? pread(in->fd, copy, size, (off_t)(start + offset)) : 0;
    *bytes = (fsvg_str){copy, (size_t)FSVG_MAX(got, 0)};
    return got < 0 ? fsvg_fail_errno(err, "read", in->name) : FSVG_OK;
}

fsvg_status fsvg_read_file(const char *path, fsvg_arena *arena, fsvg_str *bytes, fsvg_error *err)
{
    fsvg_input *in;
    fsvg_buffer whole = {0};
    fsvg_status status = open_stored(path, &in, err);
    for (size_t got = 1; status == FSVG_OK && got > 0; whole.len += got) {
        /* One byte for the NUL, and one so that the read that finds the end has room. */
        size_t wanted = FSVG_MAX((size_t)in->size, whole.len) + 2;
        status = FSVG_RESERVE(arena, whole, wanted);
        if (status != FSVG_OK)
            break;
        got = read_stream(in, whole.items + whole.len, whole.cap - whole.len - 1);
        whole.items[whole.len + got] = '\0';
        status = fsvg_input_status(in, err);
    }
    fsvg_input_close(in);
    *bytes = fsvg_buffer_text(&whole);
    return status;
}
