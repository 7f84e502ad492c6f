#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "lib/os/fifo.h"

bool os_path_exists(const char *path)
{
    return path[0] == '/' && access(path, F_OK) == 0;
}

bool os_fifo_open(const char *path, enum os_fifo_end end, struct os_fifo *fifo)
{
    const int mode =
        end == OS_FIFO_READING || end == OS_FIFO_BLOCKING_READING ? O_RDONLY : O_WRONLY;

    fifo->file = path[0] == '/' ? open(path, mode | O_NONBLOCK | O_CLOEXEC) : -1;
    return fifo->file >= 0;
}

/* Gives the error, or 0. */
static int write_all(int file, const uint8_t *bytes, uint32_t size, const atomic_bool *give_up)
{
    struct pollfd room = {.fd = file, .events = POLLOUT};

    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, bytes + done, size - done);

        if (written >= 0)
            done += (size_t)written;
        else if (errno != EAGAIN)
            return errno;
        else if (poll(&room, 1, OS_FIFO_POLL_MS) == 0 && atomic_load(give_up))
            return EAGAIN;
    }
    return 0;
}

bool os_fifo_write(const struct os_fifo *fifo, const uint8_t *bytes, uint32_t size,
                   const atomic_bool *give_up)
{
    sigset_t broken_pipe;
    sigset_t previous;

    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &previous);

    const int error = write_all((int)fifo->file, bytes, size, give_up);

    if (error == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return error == 0;
}

bool os_fifo_read(const struct os_fifo *fifo, uint8_t *bytes, uint32_t *size, uint32_t timeout_ms,
                  const struct os_interrupt *interrupt)
{
    struct pollfd awaited[] = {{.fd = (int)fifo->file, .events = POLLIN},
                               {.fd = (int)interrupt->event, .events = POLLIN}};
    const uint64_t deadline = os_monotonic_ms() + timeout_ms;
    ssize_t count;

    /* The program's signals may cut a wait short. */
    while ((count = read(awaited[0].fd, bytes, *size)) < 0 && errno == EAGAIN) {
        const uint64_t now = os_monotonic_ms();

        if (awaited[1].revents || (timeout_ms != OS_FOREVER && now >= deadline)) {
            *size = 0;
            return true;
        }
        poll(awaited, 2, timeout_ms == OS_FOREVER ? -1 : (int)(deadline - now));
    }
    *size = count > 0 ? (uint32_t)count : 0;
    return count > 0;
}

void os_fifo_close(const struct os_fifo *fifo)
{
    close((int)fifo->file);
}

bool os_interrupt_create(struct os_interrupt *interrupt)
{
    interrupt->event = eventfd(0, EFD_CLOEXEC);
    return interrupt->event >= 0;
}

void os_interrupt_raise(const struct os_interrupt *interrupt)
{
    eventfd_write((int)interrupt->event, 1);
}

void os_interrupt_destroy(const struct os_interrupt *interrupt)
{
    close((int)interrupt->event);
}
