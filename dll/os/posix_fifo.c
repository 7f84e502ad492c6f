/* For the library's own threads, which block SIGPIPE. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "os/fifo.h"

enum os_file_outcome os_file_create(const char *path)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (file < 0)
        return errno == EEXIST ? OS_FILE_EXISTS : OS_FILE_FAILED;
    close(file);
    return OS_FILE_DONE;
}

enum os_file_outcome os_fifo_open(const char *path, struct os_fifo *fifo)
{
    fifo->file = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (fifo->file < 0)
        return errno == ENOENT ? OS_FILE_MISSING : OS_FILE_FAILED;
    return OS_FILE_DONE;
}

bool os_fifo_write(const struct os_fifo *fifo, const uint8_t *bytes, uint32_t size,
                   const atomic_bool *give_up)
{
    struct pollfd room = {.fd = (int)fifo->file, .events = POLLOUT};

    for (size_t done = 0; done < size;) {
        const ssize_t written = write(room.fd, bytes + done, size - done);

        if (written >= 0)
            done += (size_t)written;
        else if (errno != EAGAIN || atomic_load(give_up))
            return false;
        else
            poll(&room, 1, OS_FIFO_POLL_MS);
    }
    return true;
}

void os_fifo_close(const struct os_fifo *fifo)
{
    close((int)fifo->file);
}
