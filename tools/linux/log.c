#include "linux/log.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/text/printable.h"

enum {
    EXIT_USAGE = 2
};

/* A line is one write that fits a pipe, because Wine's processes write to the same stream. */
PRINTF_LIKE(1, 0) static void say_list(const char *format, va_list arguments)
{
    char text[PIPE_BUF];
    char line[PIPE_BUF];
    size_t length = (size_t)snprintf(line, sizeof line, "%s: ", program_name);

    vsnprintf(text, sizeof text, format, arguments);
    printable_copy(line + length, sizeof line - length, text);
    length = strlen(line);
    line[length++] = '\n';
    fwrite(line, 1, length, stderr);
}

void say(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...)
{
    va_list arguments;

    fflush(stdout);
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    exit_in_failure();
}

void die_of_usage(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", program_name);
    exit(EXIT_USAGE);
}

const char *last_error(void)
{
    return strerror(errno);
}

int close_keeping_errno(int descriptor)
{
    const int error = errno;

    close(descriptor);
    errno = error;
    return -1;
}
