/* The state that all files share, and the log. */
#include "rip.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    COMPLAINTS_PER_PERIOD = 30,
    COMPLAINT_PERIOD_MS = 60 * 1000,
};

struct router router = {.lock = SRWLOCK_INIT};
_Atomic enum log_level log_threshold = LOG_EVENTS;

PRINTF_LIKE(2, 0) static void write_line(enum log_level level, const char *format, va_list values)
{
    char text[200];
    char line[sizeof text + sizeof "rip: error: \n"];
    DWORD written;

    if (level > log_threshold)
        return;
    vsnprintf(text, sizeof text, format, values);
    /* One write, so that two threads' lines do not mix. rtmhost's log reads the severity here. */
    const int size =
        snprintf(line, sizeof line, "rip: %s%s\n", level == LOG_ERRORS ? "error: " : "", text);
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, (DWORD)size, &written, NULL);
}

void log_line(enum log_level level, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    write_line(level, format, values);
    va_end(values);
}

void log_rate_limited(const char *format, ...)
{
    static uint64_t period_end;
    static unsigned count;
    va_list values;

    if (GetTickCount64() >= period_end) {
        period_end = GetTickCount64() + COMPLAINT_PERIOD_MS;
        count = 0;
    }
    if (count == COMPLAINTS_PER_PERIOD)
        return;
    va_start(values, format);
    write_line(LOG_EVENTS, format, values);
    va_end(values);
    if (++count == COMPLAINTS_PER_PERIOD)
        log_line(LOG_EVENTS, "no more bad packets are reported for up to a minute");
}
