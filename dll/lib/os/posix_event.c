/* A client's event is a descriptor from eventfd. */
#define _GNU_SOURCE
#include "lib/os/event.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

os_event os_event_share(uintptr_t clients_handle)
{
    struct stat file;

    /* An eventfd has no file type. A file, pipe or socket must not be written to by mistake. */
    if (clients_handle > INT_MAX || fstat((int)clients_handle, &file) != 0 ||
        (file.st_mode & S_IFMT) != 0)
        return 0;

    const int shared = fcntl((int)clients_handle, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

    return shared < 0 ? 0 : (os_event)shared;
}

void os_event_close(os_event event)
{
    close((int)event);
}

void os_event_set(os_event event)
{
    eventfd_write((int)event, 1);
}

/*
 * A client's thread may take the count at any moment, and the descriptor blocks if the client chose
 * so. A read that waited would do so with the table locked.
 */
static bool read_without_waiting(int descriptor)
{
    struct pollfd readable = {.fd = descriptor, .events = POLLIN};
    eventfd_t count;

    if (preadv2(descriptor, &(struct iovec){&count, sizeof count}, 1, -1, RWF_NOWAIT) > 0)
        return true;
    /* An old kernel refuses the flag, and leaves only this. */
    return errno != EAGAIN && poll(&readable, 1, 0) == 1 && eventfd_read(descriptor, &count) == 0;
}

void os_event_reset(os_event event)
{
    /* One read empties it, unless it counts like a semaphore. */
    for (bool was_set = true; was_set;)
        was_set = read_without_waiting((int)event);
}
