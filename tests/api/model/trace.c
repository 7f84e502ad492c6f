#define _POSIX_C_SOURCE 200809L
#include "api/model/trace.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    UNTOUCHED_ERROR = 0x5eed,
    TEXTS = 32,
    TEXT_SIZE = 320,
};

bool tracing;
const char *auditing;

static void print_line(const char *lead, const char *format, va_list arguments)
{
    fputs(lead, stdout);
    vprintf(format, arguments);
    putchar('\n');
    fflush(stdout);
}

void say(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line("    ", format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    print_line(auditing ? text("  ! reading back %s: ", auditing) : "  ! ", format, arguments);
    va_end(arguments);
    _exit(EXIT_FAILURE); /* not exit: what a broken-off sequence leaks is no news */
}

const char *text(const char *format, ...)
{
    static char texts[TEXTS][TEXT_SIZE];
    static uint32_t used;
    char *result = texts[used++ % TEXTS];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(result, TEXT_SIZE, format, arguments);
    va_end(arguments);
    return result;
}

const char *address_text(const RTM_NET_ADDRESS *address)
{
    char digits[INET6_ADDRSTRLEN];

    if (!address)
        return "NULL";
    if (!inet_ntop(address->AddressFamily, address->AddrBits, digits, sizeof digits))
        return text("(family %u)", address->AddressFamily);
    return text("%s/%u", digits, address->NumBits);
}

void before_call(void)
{
    SetLastError(UNTOUCHED_ERROR);
}

bool check_result(DWORD actual, DWORD expected, const char *call, const char *where)
{
    if (actual != expected)
        fail("%s: %.*s gave %u, and the model %u", where, (int)strcspn(call, "("), call, actual,
             expected);
    check_same(GetLastError(), expected == NO_ERROR ? UNTOUCHED_ERROR : expected, "the last error",
               where);
    return expected == NO_ERROR;
}

void check_same(uint64_t actual, uint64_t expected, const char *what, const char *where)
{
    if (actual != expected)
        fail("%s: %s is %#" PRIx64 ", and in the model %#" PRIx64, where, what, actual, expected);
}
