/* Writes log lines, limits how many a neighbour can cause, and prints addresses for them. */
#include "log.h"

#include "system.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    COMPLAINTS_PER_PERIOD = 30,
    COMPLAINT_PERIOD_MS = 60 * 1000,
};

static _Atomic LogLevel chosen_level = LOG_EVENTS;

AddressText address_text(Address address)
{
    const IN_ADDR network_order = {.s_addr = htonl(address)};
    AddressText result = {{0}};

    inet_ntop(AF_INET, &network_order, result.text, sizeof result.text);
    return result;
}

AddressText prefix_text(Prefix prefix)
{
    AddressText result = address_text(prefix.address);
    const size_t used = strlen(result.text);

    snprintf(result.text + used, sizeof result.text - used, "/%u", prefix.length);
    return result;
}

void log_set_level(LogLevel level)
{
    chosen_level = level;
}

__attribute__((format(printf, 2, 0))) static void write_line(LogLevel level, const char *format,
                                                             va_list arguments)
{
    char text[200];
    char line[sizeof text + sizeof "rip: error: \n"];
    DWORD written;

    if (level > chosen_level)
        return;
    vsnprintf(text, sizeof text, format, arguments);
    /* One write, so that two threads' lines do not mix. rtmhost's log reads the severity here. */
    const int size =
        snprintf(line, sizeof line, "rip: %s%s\n", level == LOG_ERRORS ? "error: " : "", text);
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, (DWORD)size, &written, NULL);
}

void log_line(LogLevel level, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_line(level, format, arguments);
    va_end(arguments);
}

void log_rate_limited(const char *format, ...)
{
    static ULONGLONG period_end;
    static unsigned count;
    va_list arguments;

    if (GetTickCount64() >= period_end) {
        period_end = GetTickCount64() + COMPLAINT_PERIOD_MS;
        count = 0;
    }
    if (count == COMPLAINTS_PER_PERIOD)
        return;
    va_start(arguments, format);
    write_line(LOG_EVENTS, format, arguments);
    va_end(arguments);
    if (++count == COMPLAINTS_PER_PERIOD)
        log_line(LOG_EVENTS, "no more bad packets are reported for up to a minute");
}
