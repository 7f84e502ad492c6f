/* Messages go to standard error. Running out of memory ends the program. */
#include "common.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* In one write, since the program shares the stream. */
__attribute__((format(printf, 1, 0))) static void say_list(const char *format, va_list arguments)
{
    char line[2048];

    vsnprintf(line, sizeof line, format, arguments);
    fprintf(stderr, "rtm-run: %s\n", line);
}

void say(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

const char *last_error(void)
{
    return strerror(errno);
}

void *allocate(size_t size)
{
    return memset(reallocate(NULL, 1, size), 0, size);
}

void *reallocate(void *memory, size_t count, size_t size)
{
    void *resized = reallocarray(memory, count, size);

    if (!resized)
        fail("out of memory; the next rtm-run will remove the routes that are left");
    return resized;
}

uint64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

bool parse_number(const char *text, uint32_t *number)
{
    if (!text || !*text || text[strspn(text, "0123456789")])
        return false;

    const unsigned long long value = strtoull(text, NULL, 10);

    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}
