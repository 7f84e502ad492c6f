/* The native library's lines go to standard error. */
#define _GNU_SOURCE
#include "lib/os/log.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-non-const-parameter): the other implementation writes it
void os_log_open(const char *channel, log_classes *classes)
{
    (void)channel;
    (void)classes;
}

bool os_log_header(enum log_class class, const char *function)
{
    (void)class;
    (void)function;
    return false;
}

/* Not through stdio, whose lock a blocked callback may hold. */
void os_log_write(const char *line)
{
    const int error = errno;

    while (write(STDERR_FILENO, line, strlen(line)) < 0 && errno == EINTR) {
    }
    errno = error;
}
