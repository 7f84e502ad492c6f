/* Messages go to standard error. Running out of memory ends the program. */
#include "rtm-run/base/common.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/text/printable.h"

/* In one write, since the program shares the stream. */
__attribute__((format(printf, 1, 0))) static void say_list(const char *format, va_list arguments)
{
    char text[2048];
    char line[PIPE_BUF] = "rtm-run: ";
    size_t length = strlen(line);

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
        die("out of memory; the next rtm-run will remove the routes that are left");
    return resized;
}

const char *wine_prefix(void)
{
    static char path[PATH_MAX];
    const char *named = getenv("WINEPREFIX");
    const char *home = getenv("HOME");

    if (named && *named)
        return named;
    if (!home) {
        const struct passwd *account = getpwuid(getuid());

        home = account ? account->pw_dir : "~";
    }
    snprintf(path, sizeof path, "%s/.wine", home);
    return path;
}

bool prefix_is_32_bit(void)
{
    char path[PATH_MAX];
    char head[256] = "";
    const char *wanted = getenv("WINEARCH");

    snprintf(path, sizeof path, "%s/system.reg", wine_prefix());

    const int registry = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (registry < 0)
        return wanted && strcmp(wanted, "win32") == 0;

    const bool found = read(registry, head, sizeof head - 1) > 0 && strstr(head, "\n#arch=win32");

    close(registry);
    return found;
}

uint64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
