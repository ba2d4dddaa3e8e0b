#include "base/source.h"

#include <inttypes.h>
#include <stdio.h>

/* Small enough to be parsed while it is still in the processor's cache. */
#define BLOCK_SIZE ((size_t)128 << 10)

const char *fsvg_input_name(const fsvg_input *in)
{
    return in->name;
}

const char *fsvg_input_path(const fsvg_input *in)
{
    return in->path;
}

uint64_t fsvg_input_offset(const fsvg_input *in)
{
    return in->produced - in->window.len;
}

uint64_t fsvg_input_line(const fsvg_input *in)
{
    return in->line;
}

bool fsvg_input_next_entry(fsvg_input *in, fsvg_str *rest, fsvg_str *line)
{
    do {
        if (rest->len > 0)
            fsvg_input_count_lines(in, 1);
        else if (!fsvg_input_next_line(in, rest))
            return false;
    } while (!fsvg_str_next_field(rest, '\r', line) || fsvg_str_trim(*line).len == 0);
    return true;
}

void fsvg_input_count_lines(fsvg_input *in, uint64_t count)
{
    in->line += count;
}

void fsvg_input_break(fsvg_input *in, fsvg_status status, const char *format, ...)
{
    in->produce = NULL;
    if (in->status != FSVG_OK)
        return;
    in->status = status;
    va_list args;
    va_start(args, format);
    vsnprintf(in->failure.message, sizeof in->failure.message, format, args);
    va_end(args);
}

static fsvg_input *innermost(fsvg_input *in)
{
    while (in->wrapped)
        in = in->wrapped;
    return in;
}

void fsvg_input_watch(fsvg_input *in, fsvg_progress progress)
{
    innermost(in)->progress = progress;
}

uint64_t fsvg_input_stored_offset(fsvg_input *in)
{
    return fsvg_input_offset(innermost(in));
}

bool fsvg_input_is_unpacked(const fsvg_input *in)
{
    return in->wrapped != NULL;
}

fsvg_status fsvg_check_expansion(const char *name, fsvg_str path, uint64_t unpacked,
                                 uint64_t stored, fsvg_error *err)
{
    if (unpacked <= FSVG_FREE_EXPANSION || unpacked / FSVG_MOST_EXPANSION <= stored)
        return FSVG_OK;
    return fsvg_fail(err, FSVG_ERR_LIMIT,
                     "%s: with %.*s, the archive expands more than 1,000-fold, the limit past the "
                     "first GiB; if that is right, unpack it first",
                     name, FSVG_EXCERPT(path));
}

bool fsvg_input_expands_steeply(fsvg_input *in)
{
    return in->produced / FSVG_MOST_EXPANSION > fsvg_input_stored_offset(in);
}

/* Ends the input for want of memory. If the cause is an archive that expands past the limit, the
 * failure says that instead. */
static void exhaust(fsvg_input *in)
{
    /* Memory can end before the first GiB does. Unpacking on, and keeping nothing, needs none. */
    char dropped[16 << 10];
    while (in->wrapped && fsvg_input_expands_steeply(in) &&
           fsvg_input_read(in, dropped, sizeof dropped) > 0)
        continue;
    fsvg_input_break(in, FSVG_ERR_MEMORY, "out of memory");
}

/* Leaves the window at the start of storage or within it, with room for a block after it. */
static bool make_room(fsvg_input *in)
{
    size_t start = in->window.len ? (size_t)(in->window.ptr - in->storage.items) : 0;
    /* Moving the window is worth it only when that frees as much as it copies. */
    if (start >= in->window.len && start > 0) {
        memcpy(in->storage.items, in->window.ptr, in->window.len);
        start = 0;
    }
    if (FSVG_RESERVE(&in->arena, in->storage, start + in->window.len + BLOCK_SIZE) != FSVG_OK) {
        in->window.len = 0;
        exhaust(in);
        return false;
    }
    in->window.ptr = in->storage.items + start;
    return true;
}

static size_t produce(fsvg_input *in, char *to, size_t room)
{
    size_t got = in->produce ? in->produce(in, to, room) : 0;
    in->produced += got;
    if (got == 0)
        in->produce = NULL;
    return got;
}

size_t fsvg_input_read(fsvg_input *in, char *to, size_t room)
{
    size_t buffered = FSVG_MIN(in->window.len, room);
    if (buffered == 0)
        return produce(in, to, room);
    memcpy(to, in->window.ptr, buffered);
    fsvg_input_skip(in, buffered);
    return buffered;
}

static bool fill(fsvg_input *in)
{
    if (!in->produce || !make_room(in))
        return false;
    char *end = in->storage.items + (in->window.ptr - in->storage.items) + in->window.len;
    size_t got = produce(in, end, BLOCK_SIZE);
    in->window.len += got;
    return got > 0;
}

fsvg_str fsvg_input_peek(fsvg_input *in, size_t count)
{
    while (in->window.len < count && fill(in))
        continue;
    return in->window;
}

void fsvg_input_skip(fsvg_input *in, size_t count)
{
    in->window = fsvg_str_skip(in->window, count);
}

fsvg_status fsvg_input_rest(fsvg_input *in, fsvg_str *bytes, fsvg_error *err)
{
    *bytes = fsvg_input_peek(in, SIZE_MAX);
    fsvg_input_skip(in, bytes->len);
    return fsvg_input_status(in, err);
}

/* Buffers the next line, and returns its length with its ending: 0 when there is none. */
static size_t buffer_line(fsvg_input *in)
{
    size_t searched = 0;
    const char *ending;
    while (!(ending = memchr(in->window.ptr + searched, '\n', in->window.len - searched))) {
        searched = in->window.len;
        if (searched > FSVG_MAX_LINE || !fill(in))
            break;
    }
    size_t len = ending ? (size_t)(ending - in->window.ptr) : in->window.len;
    if (len > FSVG_MAX_LINE) {
        fsvg_input_break(in, FSVG_ERR_LIMIT, "%s:%" PRIu64 ": " FSVG_LONG_LINE, in->name,
                         in->line + 1);
        return 0;
    }
    if (ending)
        return len + 1;
    return in->status == FSVG_OK ? len : 0;
}

bool fsvg_input_next_line(fsvg_input *in, fsvg_str *line)
{
    size_t len = buffer_line(in);
    if (len == 0)
        return false;
    *line = fsvg_str_head(in->window, len);
    fsvg_input_skip(in, len);
    line->len -= line->ptr[line->len - 1] == '\n';
    line->len -= line->len > 0 && line->ptr[line->len - 1] == '\r';
    in->line++;
    return true;
}

fsvg_status fsvg_input_status(const fsvg_input *in, fsvg_error *err)
{
    if (in->status != FSVG_OK)
        *err = in->failure;
    return in->status;
}

fsvg_status fsvg_input_finish(fsvg_input *in, fsvg_error *err)
{
    do
        fsvg_input_skip(in, in->window.len);
    while (fill(in));
    return fsvg_input_status(in, err);
}

void fsvg_describe_at(fsvg_error *err, const fsvg_input *in, const char *format, ...)
{
    char problem[FSVG_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(problem, sizeof problem, format, args);
    va_end(args);
    if (in->line > 0)
        fsvg_describe(err, "%s:%" PRIu64 ": %s", in->name, in->line, problem);
    else
        fsvg_describe(err, "%s: at byte %" PRIu64 ": %s", in->name, fsvg_input_offset(in), problem);
}
