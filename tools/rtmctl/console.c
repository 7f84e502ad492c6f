/* Messages go to standard error. Output that is lost, and running out of memory, end the program.
 */
#include "console.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/text/printable.h"

PRINTF_LIKE(1, 0) static void say_list(const char *format, va_list arguments)
{
    char line[2 * MAX_LINE];
    char shown[sizeof line];

    vsnprintf(line, sizeof line, format, arguments);
    printable_copy(shown, sizeof shown, line);
    fprintf(stderr, "rtmctl: %s\n", shown);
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
    /* What the callers hold is not a leak, though the sanitizer would find no pointer to it. */
    _Exit(EXIT_FAILURE);
}

void *allocated(void *memory)
{
    if (!memory)
        die("out of memory");
    return memory;
}

/* The array is full when the count is a power of two. */
void *with_room(void *items, size_t count, size_t item_size)
{
    if ((count & (count - 1)) != 0)
        return items;
    return allocated(reallocarray(items, count > 0 ? 2 * count : 1, item_size));
}

void output_check(void)
{
    if (!ferror(stdout))
        return;
    if (errno == EPIPE)
        output_abandon();
    die("cannot write the output: %s", strerror(errno));
}

void output_flush(void)
{
    fflush(stdout);
    output_check();
}

void output_abandon(void)
{
    kill(getpid(), SIGPIPE); /* returns if the signal is ignored */
    _Exit(128 + SIGPIPE);
}
