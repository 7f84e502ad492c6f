#define _GNU_SOURCE
#include "os/event.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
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

void os_event_reset(os_event event)
{
    struct pollfd readable = {.fd = (int)event, .events = POLLIN};
    eventfd_t count;

    /* One read empties it, unless it counts like a semaphore. */
    while (poll(&readable, 1, 0) == 1) {
        if (eventfd_read(readable.fd, &count) != 0)
            return;
    }
}
