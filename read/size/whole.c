#include "read/size/whole.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* NULL unless the path leads to a regular file. */
static void *map_file(const char *path, size_t *size)
{
    struct stat facts;
    void *bytes = MAP_FAILED;
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0)
        return NULL;
    if (fstat(fd, &facts) == 0 && S_ISREG(facts.st_mode)) {
        *size = (size_t)facts.st_size;
        bytes = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, fd, 0);
    }
    close(fd);
    return bytes == MAP_FAILED ? NULL : bytes;
}

fsvg_status fsvg_read_whole(fsvg_size_reader *reader,
                            fsvg_status (*read)(fsvg_size_reader *reader, fsvg_str bytes))
{
    size_t size = 0;
    void *mapped =
        fsvg_input_is_unpacked(reader->in) ? NULL : map_file(fsvg_input_path(reader->in), &size);
    fsvg_str bytes = {mapped, size};
    reader->was_mapped = mapped != NULL;
    if (!mapped)
        FSVG_TRY(fsvg_input_rest(reader->in, &bytes, reader->err));
    fsvg_status status = read(reader, bytes);
    if (mapped)
        munmap(mapped, size);
    return status;
}
